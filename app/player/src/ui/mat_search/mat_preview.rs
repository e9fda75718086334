//! A translucent preview of the mat that shows where to point the camera.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;

use crate::render::{CameraFeedMaterial, IN_UI, Material, MeshInstance, UiLayer, to_visibility};
use crate::schedule::{AppSystems, StoryState};
use crate::session::{RecentUse, StoryCatalog};
use crate::tracking::{TrackingState, ViewProjection};
use crate::ui::drawing::shapes::ShapeQueue;
use crate::ui::theme::CREAM;

/// Camera-space depth, large enough that no corner comes in front of a UI layer.
const DEPTH: f32 = 0.5;
/// Backward tilt of the preview.
const TILT_RADIANS: f32 = 0.85;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(StoryState::Loaded), spawn_preview)
        .add_systems(
            Update,
            (
                spawn_preview
                    .run_if(is_preview_outdated)
                    .in_set(AppSystems::Animate),
                update_preview
                    .after(AppSystems::LayoutUi)
                    .before(AppSystems::SyncMeshes),
            ),
        );
}

#[derive(Component)]
pub(super) struct MatPreview {
    /// The story whose mat is shown.
    story_index: usize,
    aspect_ratio: f32,
    /// The screen rectangle to fill in this frame, or `None` to hide the preview.
    pub bounds: Option<Rect>,
}

/// Any story plays on the most recently tracked mat, so that one is shown if it is known.
fn select_mat_story(catalog: &StoryCatalog, recent: &RecentUse) -> usize {
    (recent.find_mat_story(catalog)).unwrap_or(catalog.get_index_and_count().0)
}

fn is_preview_outdated(
    (catalog, recent, tracking): (Res<StoryCatalog>, Res<RecentUse>, Res<TrackingState>),
    previews: Query<&MatPreview>,
) -> bool {
    let is_outdated =
        |preview: &MatPreview| preview.story_index != select_mat_story(&catalog, &recent);
    tracking.is_lost() && previews.iter().any(is_outdated)
}

fn spawn_preview(
    mut commands: Commands,
    (catalog, recent): (Res<StoryCatalog>, Res<RecentUse>),
    previews: Query<Entity, With<MatPreview>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<Material>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    for entity in &previews {
        commands.entity(entity).despawn();
    }
    let story_index = select_mat_story(&catalog, &recent);
    let mat = &catalog.config.stories[story_index].mat;
    let thumbnail = image::DynamicImage::from(mat.rgb().clone()).thumbnail(560, 560);
    let thumbnail = thumbnail.brighten(35);
    let aspect_ratio = thumbnail.width() as f32 / thumbnail.height() as f32;
    let thumbnail = images.add(Image::from_dynamic(
        thumbnail,
        true,
        RenderAssetUsages::all(),
    ));
    commands.spawn((
        MatPreview {
            story_index,
            aspect_ratio,
            bounds: None,
        },
        DespawnOnExit(StoryState::Loaded),
        IN_UI,
        MeshInstance::new(
            meshes.add(Rectangle::from_length(1.0)),
            materials.add(CameraFeedMaterial::new(thumbnail).with_opacity(0.5)),
        ),
        Visibility::Hidden,
    ));
}

fn update_preview(
    projection: Res<ViewProjection>,
    mut shapes: ResMut<ShapeQueue>,
    preview: Single<(&mut MatPreview, &mut Transform, &mut Visibility)>,
) {
    let (mut preview, mut transform, mut visibility) = preview.into_inner();
    visibility.set_if_neq(to_visibility(preview.bounds.is_some()));
    let Some(bounds) = preview.bounds.take() else {
        return;
    };
    let width = bounds
        .width()
        .min(bounds.height() * preview.aspect_ratio / TILT_RADIANS.cos());
    *transform = Transform {
        translation: projection.unproject(bounds.center(), DEPTH),
        rotation: projection.camera_transform.rotation * Quat::from_rotation_x(-TILT_RADIANS),
        scale: Vec3::new(1.0, preview.aspect_ratio.recip(), 1.0)
            * 0.86
            * width
            * projection.compute_pixel_size(DEPTH),
    };
    let to_screen = |point: Vec2| projection.project_pinhole(*transform * point.extend(0.0));
    for corner in [
        Vec2::ONE,
        Vec2::NEG_ONE,
        Vec2::new(1.0, -1.0),
        Vec2::new(-1.0, 1.0),
    ] {
        let bracket = [(0.38, 0.53), (0.52, 0.53), (0.52, 0.32)];
        let bracket = bracket.map(|point| to_screen(corner * Vec2::from(point)));
        shapes.draw_line(UiLayer::Bubble, &bracket, 1.5 * projection.ui_unit(), CREAM);
    }
}
