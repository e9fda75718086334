//! Computes each puppet's pose from its mood and gestures, plus procedural idle and secondary
//! motion.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use picnic_story::{
    Gesture, Id, Location, ObjectKind, ObjectState, Pose, SpotRelation, Story, StoryEvent,
    StoryObject,
};

use super::hand_reactions::{HandContacts, HandReaction};
use super::platforms::compute_hop_pose;
use super::props::get_wind_up_fraction;
use super::{
    Actor, ObjectTransform, ObjectTransforms, ShotSubjects, StageContext, compute_angle_difference,
    compute_yaw, cut_outs, hint_poses, is_standing_character,
};
use crate::render::PuppetPose;
use crate::schedule::{AppSystems, StoryState};
use crate::session::StoryEventMessage;

/// An elapsed time that exceeds the duration of every reaction.
const REACTION_TIMEOUT_SECONDS: f32 = 60.0;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ObjectTickled>()
        .add_message::<CameraNoticed>()
        .init_resource::<LipSync>()
        .add_systems(OnExit(StoryState::Loaded), discard_reactions)
        .add_systems(
            Update,
            (start_reactions, animate_puppets)
                .chain()
                .in_set(AppSystems::Animate),
        );
}

/// An object was tapped and the story did not handle the tap.
#[derive(Message)]
pub(crate) struct ObjectTickled(pub Id<StoryObject>);

/// An object reacts to the camera moving or pointing at it.
#[derive(Message)]
pub(crate) struct CameraNoticed(pub Id<StoryObject>);

/// The input to the speaking character's mouth, which `audio` sets.
#[derive(Resource, Default)]
pub(crate) struct LipSync {
    /// The current loudness of the line, in `0..=1`.
    pub loudness: f32,
    /// The loudness of each speaker who has a clip. The others follow `loudness`.
    pub speaker_loudness: Vec<(Id<StoryObject>, f32)>,
}

/// A puppet's animation state between frames. It never affects the story.
#[derive(Component, Default)]
pub(crate) struct AnimationState {
    /// The slowly filtered layer: mood and gaze.
    base_pose: Pose,
    /// The quickly filtered layer: gestures and gait. Filtering hides the jump when a gesture is
    /// interrupted.
    motion_pose: Pose,
    /// Blend weight in `0..=1` of the arm pose for holding a prop.
    hold_weight: f32,
    /// Phase of the walk cycle, in radians.
    gait_phase: f32,
    seconds_since_tickle: Option<f32>,
    seconds_since_catch: Option<f32>,
    seconds_since_notice: Option<f32>,
    hand_reaction: HandReaction,
    /// A gesture that replaces the object's tickle gesture.
    preview_gesture: Option<Id<Gesture>>,
}

#[cfg(feature = "studio")]
impl AnimationState {
    /// Plays `gesture` once without changing the story state.
    pub fn start_preview(&mut self, gesture: Id<Gesture>) {
        (self.preview_gesture, self.seconds_since_tickle) = (Some(gesture), Some(0.0));
    }
}

/// Creates a pose in which only the named channels are non-zero.
macro_rules! pose {
    ($($channel:ident: $value:expr),* $(,)?) => {{
        let mut pose = picnic_story::Pose::default();
        $(pose.$channel = $value;)*
        pose
    }};
}
pub(crate) use pose;

pub(super) fn blend_poses(from: Pose, to: Pose, weight: f32) -> Pose {
    from * (1.0 - weight) + to * weight
}

/// Returns a curve that rises from 0 to 1 and back as `progress` goes from 0 to 1.
pub(super) fn compute_half_sine(progress: f32) -> f32 {
    (PI * progress.clamp(0.0, 1.0)).sin()
}

/// Returns the pose `seconds` after a tickle: `gesture`, or a default wiggle if it is `None`.
fn compute_tickle_pose(story: &Story, gesture: Option<Id<Gesture>>, seconds: f32) -> Pose {
    match gesture.map(|id| &story.gestures[id]) {
        Some(gesture) => gesture.sample_pose((seconds / gesture.duration_seconds()).min(1.0)),
        None => {
            let wiggle = (22.0 * seconds.min(1.0)).sin();
            pose!(sway: 9.0 * wiggle, squash: 0.1, beam: 2.0, smile: 1.0)
                * compute_half_sine(seconds / 0.7)
        }
    }
}

/// Unread messages hold object ids that are invalid in the next story.
fn discard_reactions(
    mut tickles: ResMut<Messages<ObjectTickled>>,
    mut notices: ResMut<Messages<CameraNoticed>>,
) {
    tickles.clear();
    notices.clear();
}

fn start_reactions(
    mut tickles: MessageReader<ObjectTickled>,
    mut notices: MessageReader<CameraNoticed>,
    mut story_events: MessageReader<StoryEventMessage>,
    mut actors: Query<(&Actor, &mut AnimationState)>,
) {
    for &CameraNoticed(object) in notices.read() {
        for (_, mut animation) in actors.iter_mut().filter(|(actor, _)| actor.0 == object) {
            animation.seconds_since_notice = Some(0.0);
        }
    }
    for &ObjectTickled(object) in tickles.read() {
        for (_, mut animation) in actors.iter_mut().filter(|(actor, _)| actor.0 == object) {
            (animation.preview_gesture, animation.seconds_since_tickle) = (None, Some(0.0));
        }
    }
    for event in story_events.read() {
        if let StoryEvent::MovementFinished(_, _, Location::Object(catcher)) = **event {
            for (_, mut animation) in actors.iter_mut().filter(|(actor, _)| actor.0 == catcher) {
                animation.seconds_since_catch = Some(0.0);
            }
        }
    }
}

impl AnimationState {
    fn advance_reactions(&mut self, delta_seconds: f32) {
        for timer in [
            &mut self.seconds_since_tickle,
            &mut self.seconds_since_catch,
            &mut self.seconds_since_notice,
        ] {
            *timer = timer
                .map(|seconds| seconds + delta_seconds)
                .filter(|&seconds| seconds < REACTION_TIMEOUT_SECONDS);
        }
    }

    /// Returns the sum of the story's gestures for `id`, its reactions, and its hint.
    fn compute_gesture_pose(
        &self,
        stage: &StageContext,
        transforms: &ObjectTransforms,
        id: Id<StoryObject>,
    ) -> Pose {
        let story = stage.session.story();
        let story_pose = (stage.session.view().object(id).iter_gestures())
            .map(|(gesture, timer)| story.gestures[gesture].sample_pose(stage.get_progress(timer)))
            .fold(Pose::default(), |sum, pose| sum + pose);
        let tickle_gesture = self
            .preview_gesture
            .or(story.objects[id].appearance.idle_tap_gesture);
        let tickle_seconds = self.seconds_since_tickle.unwrap_or(f32::MAX);
        let notice_weight = compute_half_sine(self.seconds_since_notice.unwrap_or(1.0) / 0.6);
        story_pose
            + compute_tickle_pose(story, tickle_gesture, tickle_seconds)
            + pose!(squash: -0.07, hop: 0.04, ears: 14.0, brows: 0.6, lids: -0.25) * notice_weight
            + hint_poses::compute_hint_pose(stage, transforms, id)
    }

    /// Filters the two layers toward `base_pose` and `motion_pose`, and returns their combination.
    fn blend_layers(&mut self, stage: &StageContext, base_pose: Pose, motion_pose: Pose) -> Pose {
        let previous_hop = self.motion_pose.hop;
        self.base_pose = blend_poses(self.base_pose, base_pose, stage.compute_smoothing(8.0));
        self.motion_pose =
            blend_poses(self.motion_pose, motion_pose, stage.compute_smoothing(28.0));
        let mut pose = self
            .base_pose
            .blend_with_gesture(self.motion_pose, self.hold_weight);

        // Secondary motion: the ears lag behind vertical movement.
        let hop_delta = self.motion_pose.hop - previous_hop;
        pose.ears -= (8.0 * hop_delta / stage.time.delta_secs().max(1e-3)).clamp(-12.0, 12.0);
        for channel in [
            &mut pose.hop,
            &mut pose.tremble,
            &mut pose.sway,
            &mut pose.spin,
        ] {
            *channel *= stage.settings.get_motion_scale();
        }
        pose
    }

    /// Blends the arms of `pose` toward the holding pose while `id` holds a prop.
    fn blend_holding_arms(&mut self, stage: &StageContext, id: Id<StoryObject>, pose: &mut Pose) {
        let target_weight = f32::from(stage.session.view().find_held_prop(id).is_some());
        self.hold_weight = self
            .hold_weight
            .lerp(target_weight, stage.compute_smoothing(16.0));
        pose.arms_forward = pose.arms_forward.lerp(72.0, self.hold_weight);
        pose.arms_up = pose.arms_up.lerp(-8.0, self.hold_weight);
        pose.arms_in = pose.arms_in.lerp(15.0, self.hold_weight);
    }
}

fn animate_puppets(
    stage: StageContext,
    lip_sync: Res<LipSync>,
    (subjects, hand_contacts): (Res<ShotSubjects>, Res<HandContacts>),
    mut transforms: ResMut<ObjectTransforms>,
    mut actors: Query<(&Actor, &mut AnimationState, &mut PuppetPose)>,
) {
    let delta_seconds = stage.time.delta_secs();
    let speech = stage.session.get_speech();
    for (&Actor(id), mut animation, mut puppet_pose) in &mut actors {
        let object = &stage.session.story().objects[id];
        let object_state = stage.session.view().object(id);
        let transform = transforms[id];
        // A stationary object outside the shot watches the shot's primary subject.
        let is_bystander =
            !subjects.contains_location(Location::Object(id)) && object_state.movement.is_none();
        let gaze_target = subjects
            .first()
            .filter(|_| is_bystander)
            .map(|subject| subject.centre);

        animation.advance_reactions(delta_seconds);
        let base_pose = compute_base_pose(&stage, id, &transform, gaze_target);
        let mut motion_pose = animation.compute_gesture_pose(&stage, &transforms, id);
        if is_standing_character(object) {
            let (gait_weight, speed) = (compute_gait_weight(&transform), transform.speed);
            animation.gait_phase += delta_seconds * gait_weight * (9.0 + 18.0 * speed);
            // A long body without a clip only waddles.
            let body_weight = if transform.footprint.is_long_bodied {
                0.25
            } else {
                1.0
            };
            motion_pose = motion_pose
                + compute_throw_and_catch_pose(&stage, id, animation.seconds_since_catch)
                + transform.hop_phase.map_or_default(compute_hop_pose)
                + compute_gait_pose(animation.gait_phase, speed) * (gait_weight * body_weight);
            puppet_pose.stride_degrees =
                animation.gait_phase.sin() * gait_weight * (26.0 + 30.0 * speed);
        }

        let mut pose = animation.blend_layers(&stage, base_pose, motion_pose);
        let contact = hand_contacts.0.get(id.index()).copied().flatten();
        let watch_weight =
            (animation.hand_reaction).apply_to_pose(&stage, id, &transform, contact, &mut pose);
        animation.blend_holding_arms(&stage, id, &mut pose);
        if object.kind == ObjectKind::Character {
            pose = pose
                + compute_idle_pose(stage.time.elapsed_secs_wrapped() + 1.7 * id.index() as f32);
        }
        if speech.is_some_and(|speech| speech.iter_speakers().any(|speaker| speaker == id)) {
            let entry = lip_sync.speaker_loudness.iter().find(|entry| entry.0 == id);
            let loudness = entry.map_or(lip_sync.loudness, |entry| entry.1);
            pose.mouth = 0.5 * pose.mouth + 0.6 * loudness;
            pose = pose + pose!(nod: -4.0, brows: 0.25, squash: -0.015) * loudness;
        }

        if transform.footprint.is_cut_out && object_state.location != Location::Player {
            pose.lean += cut_outs::compute_lean_degrees(&stage, &transform);
        }

        let gaze_weight = match (gaze_target, object_state.facing) {
            (Some(_), _) => 0.0,
            (None, Location::Player) => 1.0,
            (None, _) => 0.45,
        } * (1.0 - watch_weight);
        let fraction = stage.compute_smoothing(10.0);
        puppet_pose.gaze_weight = puppet_pose.gaze_weight.lerp(gaze_weight, fraction);
        puppet_pose.pose = pose;
        transforms[id].lift = pose.hop.max(0.0) * transform.height();
    }
}

/// Returns the weight of the walk cycle in `0..=1`, which rises with speed.
fn compute_gait_weight(transform: &ObjectTransform) -> f32 {
    let is_hopping = (transform.hop_phase).is_some_and(|phase| (0.0..1.0).contains(&phase));
    (transform.speed / 0.18).min(f32::from(!is_hopping))
}

/// Returns the slowly changing pose of `id`: its mood, its retreat from the camera, its crouch
/// behind a prop, and its gaze toward `gaze_target` or else the camera.
fn compute_base_pose(
    stage: &StageContext,
    id: Id<StoryObject>,
    transform: &ObjectTransform,
    gaze_target: Option<Vec3>,
) -> Pose {
    let (story, object_state) = (stage.session.story(), stage.session.view().object(id));
    let mood_pose = object_state
        .mood
        .map_or_default(|mood| story.moods[mood].pose);
    let retreat_pose = pose!(lean: -11.0, arms_up: 22.0, brows: 0.7, lids: -0.35);
    let mut pose = mood_pose + retreat_pose * transform.retreat_fraction;
    let hiding_spot = (object_state.location.spot()).filter(|_| object_state.movement.is_none());
    if is_standing_character(&story.objects[id])
        && hiding_spot
            .is_some_and(|spot| stage.find_attachment(spot, SpotRelation::Behind).is_some())
    {
        pose = pose + pose!(squash: 0.2, ears: -14.0);
        pose.sit = 1.0;
    }
    // A moving character blends out of its sitting pose.
    pose.sit *= 1.0 - compute_gait_weight(transform);

    // Without a head joint, the gaze would tilt a model's whole body.
    let object = &story.objects[id];
    let has_mesh = transform.footprint.has_mesh;
    if is_standing_character(object)
        && (!has_mesh || stage.model_registry.can_turn_head(&object.appearance.toy))
    {
        let mut gaze_pose = compute_gaze_pose(stage, object_state, transform);
        if has_mesh {
            gaze_pose.lean = 0.0;
            gaze_pose = gaze_pose * (1.0 - compute_gait_weight(transform));
        }
        pose = pose + gaze_pose;
        if let Some(gaze_target) = gaze_target {
            pose.turn = compute_head_yaw(transform, gaze_target);
        }
    }
    pose
}

/// Returns the pose that pitches the head toward the camera, so that the face is visible from
/// above.
fn compute_gaze_pose(
    stage: &StageContext,
    object_state: &ObjectState,
    transform: &ObjectTransform,
) -> Pose {
    let to_camera =
        stage.projection.camera_transform.translation - transform.get_point_at_height(0.7);
    let yaw_offset = compute_angle_difference(
        compute_yaw(*transform.transform.back()),
        compute_yaw(to_camera),
    );
    let elevation_degrees =
        to_camera.y.atan2(to_camera.xz().length()).to_degrees() * yaw_offset.cos().max(0.3);
    let turn_weight = if object_state.facing == Location::Player {
        0.5
    } else {
        0.0
    };
    pose!(
        nod: -(0.55 * elevation_degrees).min(32.0),
        lean: -(0.13 * elevation_degrees).min(10.0),
        turn: turn_weight * yaw_offset.sin() * 70.0,
    )
}

/// Returns the head yaw in degrees toward `target`, limited so that the face stays visible.
fn compute_head_yaw(transform: &ObjectTransform, target: Vec3) -> f32 {
    let target_yaw = compute_yaw(target - transform.transform.translation);
    38.0 * compute_angle_difference(compute_yaw(*transform.transform.back()), target_yaw).sin()
}

/// Returns the walk pose at `gait_phase`: a lateral sway, with a vertical bob at each step.
fn compute_gait_pose(gait_phase: f32, speed: f32) -> Pose {
    pose!(
        hop: gait_phase.cos().abs() * (0.025 + 0.09 * speed),
        squash: 0.04 * (0.6 - gait_phase.cos().abs()),
        sway: 6.0 * gait_phase.sin(),
        tilt: -4.0 * (gait_phase - 0.6).sin(),
        lean: 22.0 * speed,
    )
}

/// Returns `character`'s pose for a throw's wind-up and follow-through, and a catch's reach and
/// recoil.
fn compute_throw_and_catch_pose(
    stage: &StageContext,
    character: Id<StoryObject>,
    seconds_since_catch: Option<f32>,
) -> Pose {
    let mut pose = pose!(squash: 0.16, lean: -9.0, lids: 0.5)
        * compute_half_sine(seconds_since_catch.unwrap_or(1.0) / 0.3);
    for (_, prop) in stage.session.view().iter_objects() {
        let Some(movement) = prop.movement else {
            continue;
        };
        let (progress, wind_up_fraction) = (
            stage.get_progress(movement.timer),
            get_wind_up_fraction(&movement),
        );
        if movement.destination == Location::Object(character) {
            let reach_weight = (progress * 3.0).min(1.0);
            pose = pose
                + pose!(arms_forward: 80.0, arms_up: 10.0, brows: 0.5, nod: -6.0) * reach_weight;
        } else if prop.location == Location::Object(character) && progress < wind_up_fraction {
            let crouch = pose!(squash: 0.17, lean: 9.0)
                * compute_half_sine(0.8 * progress / wind_up_fraction);
            pose = pose + crouch + pose!(arms_forward: 62.0);
        } else if prop.location == Location::Object(character) {
            let release =
                pose!(arms_forward: 120.0, hop: 0.3 * wind_up_fraction, squash: -0.09, lean: -7.0);
            pose = pose + release * compute_half_sine(0.3 + 1.5 * (progress - wind_up_fraction));
        }
    }
    pose
}

/// Returns the breathing, swaying and blinking pose at time `seconds`.
pub(crate) fn compute_idle_pose(seconds: f32) -> Pose {
    const BLINK_SECONDS: f32 = 0.17;
    // Two different periods make the blinks irregular.
    let blink_elapsed = (seconds % 3.9).min((seconds + 1.3) % 6.7);
    let breath = (seconds * TAU / 2.8).sin();
    pose!(
        squash: 0.012 * breath,
        arms_up: -2.5 * breath,
        sway: 1.5 * (seconds * 0.9).sin(),
        tilt: 2.5 * (seconds * 0.6).sin(),
        ears: 3.0 * (seconds * 1.3).sin(),
        lids: 1.7 * (PI * (blink_elapsed / BLINK_SECONDS).min(1.0)).sin(),
    )
}
