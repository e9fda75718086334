//! The UI's own camera, which keeps the stage's light and colour grading away from the UI.
//!
//! It follows the [`StageCamera`] and draws [`UI_RENDER_LAYER`] over its image. Both must have the
//! same target and MSAA setting, so that they share one colour buffer.

use bevy::app::{HierarchyPropagatePlugin, Propagate, PropagateSet};
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraUpdateSystems, RenderTarget};

use bevy::prelude::*;

use super::camera::STAGE_CAMERA_ORDER;

use super::renderer::DetailBias;
use super::{StageCamera, create_camera_settings};
use crate::schedule::AppSystems;
use crate::tracking::ViewProjection;

pub(crate) const UI_RENDER_LAYER: RenderLayers = RenderLayers::layer(1);
/// Makes an entity and its descendants part of the UI.
pub(crate) const IN_UI: Propagate<RenderLayers> = Propagate(UI_RENDER_LAYER);
/// The camera-space depth in mat widths that separates the UI's layers from the stage.
const MAX_UI_DEPTH: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    let ui_camera = Camera {
        order: STAGE_CAMERA_ORDER + 1,
        clear_color: ClearColorConfig::None,
        ..default()
    };
    app.world_mut().spawn((
        Name::new("UI camera"),
        UiCamera,
        Camera3d::default(),
        ui_camera,
        IsDefaultUiCamera,
        // Its few toys are flat against plain backgrounds, where an outline's corners show most.
        DetailBias(2.5),
        UI_RENDER_LAYER,
        create_camera_settings(),
    ));
    app.add_plugins(HierarchyPropagatePlugin::<RenderLayers>::new(Update))
        .configure_sets(
            Update,
            PropagateSet::<RenderLayers>::default().after(AppSystems::SyncMeshes),
        )
        .add_systems(
            Update,
            select_layers_by_depth
                .after(AppSystems::SyncMeshes)
                .before(PropagateSet::<RenderLayers>::default()),
        )
        .add_systems(
            PostUpdate,
            follow_stage_camera
                .before(CameraUpdateSystems)
                .before(TransformSystems::Propagate),
        );
}

#[derive(Component)]
pub(super) struct UiCamera;

/// Marks a root entity that is part of the UI while it is near the camera and part of the stage
/// otherwise, such as a prop thrown from the tray.
#[derive(Component)]
#[require(Propagate::<RenderLayers>(RenderLayers::default()))]
pub(crate) struct LayerByDepth;

type StageCameraData<'a> = (
    &'a Camera,
    Ref<'a, RenderTarget>,
    &'a Transform,
    &'a Projection,
);
type UiCameraData<'a> = (
    &'a mut Camera,
    &'a mut RenderTarget,
    &'a mut Transform,
    &'a mut Projection,
);

fn follow_stage_camera(
    stage_camera: Single<StageCameraData, (With<StageCamera>, Without<UiCamera>)>,
    ui_camera: Single<UiCameraData, With<UiCamera>>,
) {
    let (stage_camera, stage_target, stage_transform, stage_projection) = stage_camera.into_inner();
    let (mut camera, mut target, mut transform, mut projection) = ui_camera.into_inner();
    camera.is_active = stage_camera.is_active;
    *transform = *stage_transform;
    *projection = stage_projection.clone();
    if stage_target.is_changed() {
        target.clone_from(&stage_target);
    }
}

fn select_layers_by_depth(
    projection: Res<ViewProjection>,
    mut roots: Query<(&Transform, &mut Propagate<RenderLayers>), With<LayerByDepth>>,
) {
    for (transform, mut layers) in &mut roots {
        let depth = projection.compute_depth(transform.translation);
        layers.set_if_neq(match (0.0..MAX_UI_DEPTH).contains(&depth) {
            true => IN_UI,
            false => Propagate(RenderLayers::default()),
        });
    }
}
