//! A toy watches a hand come, ducks under it, and leans into a stroke. None of it affects the story.

use bevy::prelude::*;
use picnic_gestures::HandContact;
use picnic_story::{Id, ObjectKind, Pose, StoryObject};

use super::animation::blend_poses;
use super::{ObjectTransform, StageContext, is_standing_character, pose};

/// The gaps to the hand, in mat widths, at which a toy starts to watch it and watches it fully.
const WATCH_GAPS: [f32; 2] = [0.7, 0.4];
/// Likewise for the stretch that anticipates the duck.
const ALERT_GAPS: [f32; 2] = [0.25, 0.08];
/// The hand is watched as if it were this much nearer to the camera, which keeps the face in view.
const HAND_STANDOFF: f32 = 0.16;
/// The duck's spring, per second squared and per second. It overshoots by about a quarter, so a toy
/// pops up when the hand leaves.
const STIFFNESS: f32 = 190.0;
const DAMPING: f32 = 11.0;
/// The longest time step at which that spring is accurate.
const MAX_STEP_SECONDS: f32 = 0.04;
/// The fraction of a character's reaction that a prop has.
const PROP_WEIGHT: f32 = 0.4;

/// The hand that is nearest to each story object, by its index. `input` sets it.
#[derive(Resource, Default)]
pub(crate) struct HandContacts(pub Vec<Option<HandContact>>);

/// The filtered weights of one toy's reactions, each from 0 to 1.
#[derive(Default)]
pub(super) struct HandReaction {
    watch_weight: f32,
    alert_weight: f32,
    stroke_weight: f32,
    duck_weight: f32,
    duck_velocity: f32,
    /// The unit vector from the head to the hand, in the toy's axes.
    direction: Vec3,
}

impl HandReaction {
    /// Advances by one frame, and applies the reactions of object `id` to `pose`. Returns the weight
    /// with which its eyes leave the camera.
    pub fn apply_to_pose(
        &mut self,
        stage: &StageContext,
        id: Id<StoryObject>,
        transform: &ObjectTransform,
        contact: Option<HandContact>,
        pose: &mut Pose,
    ) -> f32 {
        let object = &stage.session.story().objects[id];
        let is_character = is_standing_character(object);
        let is_prop = object.kind == ObjectKind::Prop && !transform.footprint.is_walkable();
        let activity = self.watch_weight + self.stroke_weight + self.duck_weight.abs();
        if !is_character && !is_prop || contact.is_none() && activity < 1e-3 {
            return 0.0;
        }
        // A sleeper does not see the hand, but feels a stroke.
        let wakefulness = 1.0 - pose.doze.clamp(0.0, 1.0);
        self.advance_weights(stage, transform, contact, wakefulness);
        let Vec3 {
            x: side,
            y: elevation,
            z: forward,
        } = self.direction;
        let motion_scale = stage.settings.get_motion_scale();
        let lean = (2.0 * side).clamp(-1.0, 1.0) * self.stroke_weight;
        let body_pose = pose!(squash: 0.26) * self.duck_weight
            + pose!(squash: 0.04) * self.stroke_weight
            + pose!(sway: -12.0 * motion_scale) * lean;
        if is_prop {
            *pose = *pose + body_pose * PROP_WEIGHT;
            return 0.0;
        }

        // Without a head joint, the gaze would tilt a model's whole body.
        if !transform.footprint.has_mesh
            || stage.model_registry.can_turn_head(&object.appearance.toy)
        {
            let turn = side.atan2(forward.abs()).to_degrees().clamp(-50.0, 50.0);
            pose.turn = pose.turn.lerp(turn, self.watch_weight);
            let nod = (-0.7 * elevation.clamp(-1.0, 1.0).asin().to_degrees()).clamp(-38.0, 15.0);
            pose.nod = pose.nod.lerp(nod, self.watch_weight);
        }
        // The face of a stroked toy replaces its mood's.
        let mut happy_pose = *pose;
        (happy_pose.smile, happy_pose.beam, happy_pose.blush) = (1.2, 1.5, 1.0);
        (happy_pose.worry, happy_pose.tears, happy_pose.quiver) = (0.0, 0.0, 0.0);
        (happy_pose.ooh, happy_pose.fume, happy_pose.ears) = (0.0, 0.0, -12.0);
        happy_pose.turn *= 0.4;
        let curious_pose = pose!(brows: 0.5, ears: 8.0) * self.watch_weight
            + pose!(squash: -0.06, lean: -5.0, lids: -0.3, ears: 8.0) * self.alert_weight;
        let duck_pose =
            pose!(ears: -38.0, arms_up: 40.0, arms_forward: 30.0, lids: 0.25, smile: 0.3);
        *pose = blend_poses(*pose + curious_pose, happy_pose, self.stroke_weight)
            + duck_pose * self.duck_weight
            + pose!(tilt: -17.0) * lean
            + body_pose;
        self.watch_weight
    }

    fn advance_weights(
        &mut self,
        stage: &StageContext,
        transform: &ObjectTransform,
        contact: Option<HandContact>,
        wakefulness: f32,
    ) {
        let (mut watch, mut alert, mut duck, mut stroke) = (0.0, 0.0, 0.0, 0.0);
        if let Some(contact) = contact {
            let compute_weight = |[start, end]: [f32; 2]| {
                wakefulness * f32::inverse_lerp(start, end, contact.gap).clamp(0.0, 1.0)
            };
            stroke = f32::from(contact.is_stroking);
            duck = wakefulness * f32::from(contact.is_under_hand && !contact.is_stroking);
            (watch, alert) = (
                compute_weight(WATCH_GAPS),
                compute_weight(ALERT_GAPS) * (1.0 - duck),
            );
            let camera = stage.projection.camera_transform.translation;
            let offset = Vec3::from(contact.position).move_towards(camera, HAND_STANDOFF)
                - transform.compute_face_sphere().0;
            let direction = transform.transform.rotation.inverse() * offset.normalize_or_zero();
            self.direction = self
                .direction
                .lerp(direction, stage.compute_smoothing(12.0));
        }
        self.watch_weight = self.watch_weight.lerp(watch, stage.compute_smoothing(7.0));
        self.alert_weight = self.alert_weight.lerp(alert, stage.compute_smoothing(12.0));
        self.stroke_weight = self
            .stroke_weight
            .lerp(stroke, stage.compute_smoothing(5.0));
        let step = stage.time.delta_secs().min(MAX_STEP_SECONDS);
        let damping = DAMPING
            * if stage.settings.is_motion_reduced {
                2.0
            } else {
                1.0
            };
        self.duck_velocity +=
            (STIFFNESS * (duck - self.duck_weight) - damping * self.duck_velocity) * step;
        self.duck_weight += self.duck_velocity * step;
    }
}
