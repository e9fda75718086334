//! The UI panel: the main camera renders the text and the meshes close to it into a texture, which
//! is shown between the eyes and the stage.
//!
//! The eye cameras cannot render those meshes directly. They are about 10 cm away, and are ordered
//! correctly only from the main camera's position.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{ImageRenderTarget, RenderTarget};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use picnic_vision::TrackingResult;
use picnic_xr::VirtualPanel;

use super::HeadsetState;
use crate::render::{
    BlendMode, CameraFeedMaterial, Material, MeshInstance, StageCamera, UI_RENDER_LAYER,
};
use crate::session::StoryCatalog;
use crate::tracking::{TrackingState, ViewProjection, compute_marker_pose};

const WORLD_LAYER: RenderLayers = RenderLayers::layer(0);
/// Texture pixels per logical pixel.
const SCALE_FACTOR: f32 = 1.25;

pub(super) fn plugin(app: &mut App) {
    let layer_system = assign_render_layers.after(TransformSystems::Propagate);
    app.register_required_components::<MeshInstance, RenderLayers>()
        .add_systems(Startup, spawn_ui_panel)
        .add_systems(PostUpdate, layer_system);
}

/// Marks a mesh that the eye cameras render at any distance.
#[derive(Component)]
pub(super) struct WorldSpace;

#[derive(Component)]
pub(super) struct UiPanel;

fn spawn_ui_panel(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<Material>>,
    camera: Single<Entity, With<StageCamera>>,
) {
    let (size, format) = (
        (VirtualPanel::SIZE * SCALE_FACTOR).as_uvec2(),
        TextureFormat::Rgba8UnormSrgb,
    );
    let texture = images.add(Image::new_target_texture(size.x, size.y, format, None));
    let target = RenderTarget::Image(ImageRenderTarget {
        handle: texture.clone(),
        scale_factor: SCALE_FACTOR,
    });
    // The stage camera only clears the texture. The UI camera follows its target and draws on it.
    commands
        .entity(*camera)
        .insert((target, RenderLayers::none()));

    let mut material = Material::from(CameraFeedMaterial::new(texture));
    // Blending onto a transparent target has already premultiplied the colours.
    material.options.blend_mode = BlendMode::PremultipliedOverlay;
    let mesh = meshes.add(Rectangle::from_size(VirtualPanel::SIZE));
    commands.spawn((
        UiPanel,
        WorldSpace,
        MeshInstance::new(mesh, materials.add(material)),
    ));
}

/// Moves the panel, and reports the mat pose that a camera at the panel's viewpoint would measure.
pub(super) fn update_virtual_camera(
    headset: Res<HeadsetState>,
    catalog: Res<StoryCatalog>,
    mut tracking: ResMut<TrackingState>,
    mut panel_transform: Single<&mut Transform, With<UiPanel>>,
) {
    let panel = headset.panel();
    **panel_transform = Transform {
        translation: panel.unproject(VirtualPanel::SIZE / 2.0),
        rotation: panel.rotation,
        scale: Vec3::splat(panel.pixel_size()),
    };
    if !headset.is_playing() {
        return tracking.reset();
    }
    let mut poses = vec![None; catalog.current_marker_slots()[0]];
    poses.push(Some(compute_marker_pose(Isometry3d::new(
        panel.camera_position,
        panel.rotation,
    ))));
    let result = TrackingResult {
        focal_length: panel.focal_length,
        poses,
        ..default()
    };
    tracking.set_synthetic_result(VirtualPanel::SIZE, result);
}

/// Assigns meshes nearer than the panel to its layer, so that a thrown prop passes through it into
/// the world.
fn assign_render_layers(
    headset: Res<HeadsetState>,
    projection: Res<ViewProjection>,
    mut meshes: Query<(&GlobalTransform, &mut RenderLayers, Has<WorldSpace>), With<MeshInstance>>,
) {
    for (transform, mut layers, is_world_space) in &mut meshes {
        let distance = transform
            .translation()
            .distance(projection.camera_transform.translation);
        let is_on_panel = !is_world_space && distance < headset.panel().depth;
        layers.set_if_neq(if is_on_panel {
            UI_RENDER_LAYER
        } else {
            WORLD_LAYER
        });
    }
}
