//! The invisible surface of the mat and the table, which shows the stage's shadows.

use bevy::prelude::*;
use bevy::shader::load_shader_library;

use super::scenery::GROUND_SORT_BIAS;
use super::{BlendMode, Material, MeshInstance, to_visibility};
use crate::schedule::AppSystems;
use crate::tracking::TrackingState;

const SHADER: &str = "embedded://picnic_player/render/ground.wgsl";
/// The inner vertices along each side, with which the surface follows bent paper.
const SUBDIVISION_COUNT: u32 = 19;

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "ground.wgsl");
    app.add_systems(Startup, spawn_ground)
        .add_systems(Update, update_visibility.in_set(AppSystems::SyncMeshes));
}

#[derive(Component)]
struct Ground;

fn spawn_ground(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<Material>>,
) {
    // The shader maps this square of the shadow texture to the table.
    let plane = Plane3d::new(Vec3::Y, Vec2::ONE);
    let mesh = meshes.add(plane.mesh().subdivisions(SUBDIVISION_COUNT));
    let material = materials.add(Material {
        sort_bias: GROUND_SORT_BIAS,
        ..Material::new(SHADER, BlendMode::Alpha)
    });
    commands.spawn((Ground, MeshInstance::new(mesh, material)));
}

/// An empty stage skips the shadow and composite passes.
fn update_visibility(
    tracking: Res<TrackingState>,
    mut visibility: Single<&mut Visibility, With<Ground>>,
) {
    visibility.set_if_neq(to_visibility(!tracking.is_stage_cleared()));
}
