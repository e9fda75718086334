//! Retargets puppet poses to whole-body motion, because they cannot drive a glTF model's own
//! joints.

use bevy::prelude::*;

use super::{Actor, ObjectTransforms};
use crate::render::{ModelInstance, ModelSystems, PuppetPose};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, retarget_poses.in_set(ModelSystems::Animate));
}

pub(super) fn retarget_poses(
    mut transforms: Option<ResMut<ObjectTransforms>>,
    mut puppets: Query<(&mut ModelInstance, &mut PuppetPose, Option<&Actor>)>,
) {
    for (mut instance, mut puppet_pose, actor) in &mut puppets {
        // A pose that has not been rewritten since the last frame is already retargeted.
        if puppet_pose.pose == instance.retargeted_pose {
            continue;
        }
        let pose = &mut puppet_pose.pose;
        // Head rotations move to the body, so that accessories on the head bone stay attached.
        pose.lean += 0.5 * std::mem::take(&mut pose.nod);
        pose.sway += 0.4 * std::mem::take(&mut pose.tilt);
        pose.spin += 0.7 * std::mem::take(&mut pose.turn);
        pose.squash += 0.12 * std::mem::take(&mut pose.sit) - 0.04 * pose.mouth;
        // Scales by the model's extent, so that a long model does not intersect the mat.
        let [width, _, depth] = instance.model.size();
        pose.lean /= depth.max(1.0);
        pose.sway /= width.max(1.0);
        if instance.model.is_long_bodied() {
            // Pitching would lift two of its feet, so it crouches where a biped would lean.
            pose.squash += std::mem::take(&mut pose.lean).max(0.0) / 250.0;
            pose.tip = 0.0;
            pose.sway *= 0.4;
        }

        // Attenuates procedural motion while the model plays its own animation.
        let weight = 1.0 - instance.animator.motion_weight();
        for channel in [
            &mut pose.hop,
            &mut pose.squash,
            &mut pose.lean,
            &mut pose.sway,
            &mut pose.spin,
            &mut pose.tip,
        ] {
            *channel *= weight;
        }
        instance.retargeted_pose = *pose;
        if let Some((actor, transforms)) = actor.zip(transforms.as_mut()) {
            transforms[actor.0].lift *= weight;
        }
    }
}
