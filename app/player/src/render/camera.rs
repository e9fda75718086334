//! The Bevy camera that renders the stage, kept equal to the `ViewProjection`.

use bevy::camera::{CameraOutputMode, RenderTarget};
use bevy::prelude::*;

use super::create_camera_settings;
use super::renderer::Composite;
use crate::schedule::AppSystems;
use crate::tracking::{PanZoom, StageWarp, TrackingState, ViewProjection};

/// The distance to the near plane, in mat widths.
const NEAR_PLANE: f32 = 0.02;
/// The stage and UI cameras render before the studio's window and a headset's eyes, which show their
/// image.
pub(super) const STAGE_CAMERA_ORDER: isize = -2;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::BLACK)).add_systems(
        Update,
        (update_view_projection, sync_stage_camera)
            .chain()
            .in_set(AppSystems::UpdateCamera),
    );
    // Spawned immediately, so that an entry point can set its render target before the app runs.
    app.world_mut().spawn((
        Name::new("Stage camera"),
        StageCamera,
        StageWarp::default(),
        Composite::default(),
        Camera3d::default(),
        Camera {
            order: STAGE_CAMERA_ORDER,
            // The UI camera resolves the multisampled buffer that the two share.
            output_mode: CameraOutputMode::Skip,
            ..default()
        },
        create_camera_settings(),
    ));
}

/// Marks the camera that renders the stage.
#[derive(Component)]
pub(crate) struct StageCamera;

fn update_view_projection(
    tracking: Res<TrackingState>,
    pan: Res<PanZoom>,
    window: Option<Single<&Window>>,
    camera: Single<(&Camera, &RenderTarget), With<StageCamera>>,
    mut view_projection: ResMut<ViewProjection>,
) {
    let (camera, target) = *camera;
    // `Camera` receives a window's new size one frame late.
    let screen_size = match (target, window) {
        (RenderTarget::Window(_), Some(window)) => Some(window.size()),
        _ => camera.logical_viewport_size(),
    };
    if let Some(screen_size) = screen_size.filter(|size| size.min_element() > 0.0) {
        view_projection.screen_size = screen_size;
    }
    view_projection.update(&tracking, *pan);
}

fn sync_stage_camera(
    view_projection: Res<ViewProjection>,
    camera: Single<(&mut Transform, &mut Projection, &mut StageWarp), With<StageCamera>>,
) {
    let (mut transform, mut projection, mut warp) = camera.into_inner();
    *warp = view_projection.warp.unwrap_or_default();
    *transform = view_projection.camera_transform;
    if let Projection::Perspective(perspective) = &mut *projection {
        let half_height = view_projection.screen_size.y / 2.0;
        perspective.fov = 2.0 * half_height.atan2(view_projection.focal_length);
        perspective.near = NEAR_PLANE;
        perspective.near_clip_plane = Vec4::new(0.0, 0.0, -1.0, -NEAR_PLANE);
    }
}
