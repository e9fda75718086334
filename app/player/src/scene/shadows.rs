//! Contact shadows under the objects that stand on a deck or a real block. The renderer's own are on
//! the mat.

use std::f32::consts::FRAC_PI_2;

use bevy::mesh::MeshTag;
use bevy::prelude::*;
use picnic_story::{Id, StoryObject};

use super::{ObjectTransforms, compute_yaw};
use crate::render::{PackedInstanceData, ToyAssets, to_visibility};
use crate::schedule::{AppSystems, StoryState};
use crate::session::StorySession;

const MAX_OPACITY: f32 = 0.65;
/// In mat widths: the surface's height at which a shadow is at full strength, and the object's height
/// above it at which the shadow is gone.
const FADE_IN_HEIGHT: f32 = 0.005;
const MAX_CLEARANCE: f32 = 0.15;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(StoryState::Loaded), spawn_shadows)
        .add_systems(Update, update_shadows.in_set(AppSystems::SyncMeshes));
}

#[derive(Component)]
struct ShadowOf(Id<StoryObject>);

fn spawn_shadows(mut commands: Commands, session: Res<StorySession>, toy_assets: Res<ToyAssets>) {
    for (object, _) in session.story().objects.iter() {
        commands.spawn((
            ShadowOf(object),
            DespawnOnExit(StoryState::Loaded),
            toy_assets.create_blob(),
        ));
    }
}

fn update_shadows(
    session: Res<StorySession>,
    transforms: Res<ObjectTransforms>,
    mut shadows: Query<(&ShadowOf, &mut Transform, &mut MeshTag, &mut Visibility)>,
) {
    for (&ShadowOf(object), mut transform, mut tag, mut visibility) in &mut shadows {
        let (appearance, object_transform) = (
            &session.story().objects[object].appearance,
            &transforms[object],
        );
        let base_position = object_transform.transform.translation;
        let ground_height = object_transform.ground_height;
        // The opacity falls with the height above the surface.
        let clearance = base_position.y - ground_height + object_transform.lift;
        let opacity = MAX_OPACITY
            * object_transform.presence
            * (ground_height / FADE_IN_HEIGHT).min(1.0)
            * (1.0 - clearance / MAX_CLEARANCE);
        let is_visible = ground_height > 0.0 && opacity > 0.0 && appearance.swarm_count == 0;
        visibility.set_if_neq(to_visibility(is_visible));
        if !is_visible {
            continue;
        }
        let width = 0.8 * appearance.size;
        let footprint = &object_transform.footprint;
        let has_own_shape = footprint.has_mesh || footprint.is_walkable();
        let (proportions, yaw) = if has_own_shape {
            let yaw = compute_yaw(*object_transform.transform.back());
            ((1.1 * footprint.size.xz()).max(Vec2::splat(0.6)), yaw)
        } else {
            (Vec2::new(1.0, 0.9), 0.0)
        };
        *transform = Transform {
            translation: Vec3::new(base_position.x, 1.04 * ground_height, base_position.z),
            rotation: Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-FRAC_PI_2),
            scale: (width * proportions).extend(0.001),
        };
        tag.set_if_neq(PackedInstanceData::from_mist([28, 24, 20], opacity).to_mesh_tag());
    }
}
