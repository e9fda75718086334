//! Parts whose visibility depends on the pose, such as a blush or a question mark.

use bevy::mesh::MeshTag;
use bevy::prelude::*;
use picnic_story::{Part, SurfaceFinish};

use super::rig::VisiblePoses;
use super::{PackedInstanceData, PuppetPose};
use crate::render::to_visibility;
use crate::schedule::AppSystems;

/// A mood decays exponentially and never reaches zero, so an emblem below this presence is hidden.
const MIN_PRESENCE: f32 = 0.1;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, update_emblems.in_set(AppSystems::SyncMeshes));
}

#[derive(Component)]
pub(crate) struct Emblem {
    /// The root entity of the emblem's puppet.
    pub root: Entity,
    part: Part,
}

impl Emblem {
    pub(super) fn new(root: Entity, part: &Part) -> Self {
        let part = part.clone();
        Self { root, part }
    }
}

fn update_emblems(
    puppet_poses: VisiblePoses,
    mut emblems: Query<
        (&Emblem, &mut Visibility, &mut Transform, &mut MeshTag),
        Without<PuppetPose>,
    >,
) {
    for (Emblem { root, part }, mut visibility, mut transform, mut tag) in &mut emblems {
        let Some(puppet_pose) = puppet_poses.get(*root) else {
            continue;
        };
        let presence = part.compute_visibility(&puppet_pose.pose);
        visibility.set_if_neq(to_visibility(presence > MIN_PRESENCE));
        if presence > MIN_PRESENCE {
            tag.set_if_neq(PackedInstanceData::from_part(part, puppet_pose).to_mesh_tag());
            // A `Mist` part fades instead of shrinking, which would move it inside the face.
            if part.finish != SurfaceFinish::Mist {
                transform.scale = Vec3::from(part.size) * presence;
            }
        }
    }
}
