//! The mat's pose in the room. OpenXR runtimes do not report tables, so the player places it with a
//! hand.

use glam::{Affine3A, Quat, Vec3};

use crate::{Hand, Pose, compute_smoothing_factor};

/// The mat's width in metres, which is also the unit of the offsets below. It makes a character as
/// tall as a small teddy bear.
const MAT_WIDTH: f32 = 0.5;
/// Distance from the hand to the mat's centre, so that the hand holds its near edge.
const CENTRE_OFFSET: f32 = 0.18;
/// Vertical offset from a resting hand to the table's surface.
const TABLE_OFFSET: f32 = 0.04;
/// Distances ahead of and below the head that replace an untracked hand's position.
const DEFAULT_HAND_OFFSET: [f32; 2] = [0.4, 0.36];
/// The mat switches to the other hand when that is closer to the view axis by this angle.
const HAND_SWITCH_ANGLE: f32 = 15_f32.to_radians();
/// Smoothing time constant, which suppresses the jerk of the placing pinch.
const TIME_CONSTANT_SECONDS: f32 = 0.12;

#[derive(Debug, Default)]
pub struct MatPlacement {
    /// The centre, and the rotation about the vertical axis.
    pose: Option<(Vec3, Quat)>,
    hand_index: usize,
}

impl MatPlacement {
    /// Follows the hand that the player looks toward, with its bottom edge toward the player.
    pub fn follow_hand(&mut self, delta_seconds: f32, head: Pose, hands: &[Option<Hand>; 2]) {
        let off_axis_angle = |side: usize| {
            let direction =
                hands[side].and_then(|hand| (hand.aim.position - head.position).try_normalize());
            direction.map_or(f32::INFINITY, |direction| {
                direction.angle_between(head.forward())
            })
        };
        if off_axis_angle(1 - self.hand_index) + HAND_SWITCH_ANGLE < off_axis_angle(self.hand_index)
        {
            self.hand_index = 1 - self.hand_index;
        }
        // Unlike the forward vector, the head's x axis stays horizontal when the player looks
        // straight down.
        let forward = Vec3::Y
            .cross(head.rotation * Vec3::X)
            .normalize_or(Vec3::NEG_Z);
        let default_position =
            head.position + DEFAULT_HAND_OFFSET[0] * forward - DEFAULT_HAND_OFFSET[1] * Vec3::Y;
        let hand = hands[self.hand_index].map_or(default_position, |hand| hand.aim.position);
        let outward = ((hand - head.position).with_y(0.0) + 0.05 * forward).normalize_or(forward);
        let centre = hand + CENTRE_OFFSET * outward - TABLE_OFFSET * Vec3::Y;
        let rotation = Quat::from_rotation_y(f32::atan2(-outward.x, -outward.z));

        let ((previous_centre, previous_rotation), blend_factor) = (
            self.pose.unwrap_or((centre, rotation)),
            compute_smoothing_factor(delta_seconds, TIME_CONSTANT_SECONDS),
        );
        self.pose = Some((
            previous_centre.lerp(centre, blend_factor),
            previous_rotation.lerp(rotation, blend_factor),
        ));
    }

    pub fn stage_from_room(&self) -> Affine3A {
        // The room's origin is the initial head position.
        let default_position = Vec3::new(
            0.0,
            -DEFAULT_HAND_OFFSET[1] - TABLE_OFFSET,
            -DEFAULT_HAND_OFFSET[0] - CENTRE_OFFSET,
        );
        let (centre, rotation) = self.pose.unwrap_or((default_position, Quat::IDENTITY));
        Affine3A::from_scale_rotation_translation(Vec3::splat(MAT_WIDTH), rotation, centre)
            .inverse()
    }
}
