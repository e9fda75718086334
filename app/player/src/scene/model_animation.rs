//! Plays each glTF model's animations to match its character's state in the story.

use bevy::prelude::*;
use picnic_gltf::{AnimationInput, GestureInput};
use picnic_story::{Gait, Id, StoryObject};

use super::retargeting::retarget_poses;
use super::{Actor, ObjectTickled, ObjectTransform, ObjectTransforms, StageContext};
use crate::render::{ModelInstance, ModelSystems, PuppetPose};

/// The stepping speed from which a character that is not travelling walks, in mat widths per second.
const MIN_WALKING_SPEED: f32 = 0.03;
/// The fraction of a puppet's head rotation that a model's head follows. Its neck is less forgiving.
const HEAD_WEIGHT: f32 = 0.75;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        animate_models
            .in_set(ModelSystems::Animate)
            .before(retarget_poses),
    );
}

fn animate_models(
    stage: StageContext,
    mut tickles: MessageReader<ObjectTickled>,
    transforms: Res<ObjectTransforms>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut puppets: Query<(
        &mut ModelInstance,
        &mut PuppetPose,
        &Visibility,
        Option<&Actor>,
    )>,
) {
    let delta_seconds = stage.time.delta_secs();
    let tickled_objects: Vec<_> = tickles.read().map(|tickle| tickle.0).collect();
    for (mut instance, mut puppet_pose, visibility, actor) in &mut puppets {
        instance.seconds_since_tickle += delta_seconds;
        if actor.is_some_and(|actor| tickled_objects.contains(&actor.0)) {
            instance.seconds_since_tickle = 0.0;
        }
        if visibility == Visibility::Hidden || !instance.model.is_animated() {
            continue;
        }
        // A portrait has no actor, so it plays only the idle animation.
        let activity = actor.map(|&Actor(id)| {
            let mut activity =
                get_activity(&stage, id, &transforms[id], instance.seconds_since_tickle);
            let toy = &stage.session.story().objects[id].appearance.toy;
            if stage.model_registry.can_turn_head(toy) {
                let pose = &mut puppet_pose.pose;
                activity.head_degrees = [&mut pose.nod, &mut pose.turn, &mut pose.tilt]
                    .map(|degrees| HEAD_WEIGHT * std::mem::take(degrees));
            }
            activity
        });
        instance.animate(&activity.unwrap_or_default(), delta_seconds, &mut meshes);
    }
}

fn get_activity<'a>(
    stage: &'a StageContext,
    id: Id<StoryObject>,
    transform: &ObjectTransform,
    seconds_since_tickle: f32,
) -> AnimationInput<'a> {
    let (story, object_state) = (stage.session.story(), stage.session.view().object(id));
    let tickle = (story.objects[id].appearance.idle_tap_gesture)
        .map(|gesture| {
            (
                gesture,
                seconds_since_tickle / story.gestures[gesture].duration_seconds(),
            )
        })
        .filter(|&(_, progress)| progress < 1.0);
    let gestures =
        (object_state.iter_gestures()).map(|(gesture, timer)| (gesture, stage.get_progress(timer)));
    let mut activity = AnimationInput::default();
    activity.gestures = (tickle.into_iter().chain(gestures))
        .map(|(id, progress)| {
            let gesture = &story.gestures[id];
            let has_keyframes = gesture
                .tracks
                .iter()
                .any(|track| !track.keyframes.is_empty());
            GestureInput {
                keyframed_seconds: has_keyframes.then(|| gesture.duration_seconds()),
                ..GestureInput::new(story.gestures.name(id), progress)
            }
        })
        .collect();
    let is_stepping = transform.stepping_speed.abs() > MIN_WALKING_SPEED;
    activity.gait =
        (object_state.movement.map(|movement| movement.gait)).or(is_stepping.then_some(Gait::Walk));
    activity.speed = Some(transform.stepping_speed / story.objects[id].appearance.size);
    activity.is_speaking = (stage.session.get_speech())
        .is_some_and(|speech| speech.iter_speakers().any(|speaker| speaker == id));
    activity.mood = object_state.mood.map(|mood| story.moods.name(mood));
    activity
}
