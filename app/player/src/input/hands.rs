//! Converts a real hand, and a finger that rubs a toy on the screen, to story inputs.

use bevy::prelude::*;
use picnic_audio::Effect;
use picnic_gestures::{
    Gesture, HandContact, HandEvent, HandObservation, HandPose, HandRecognizer, HandTarget,
};
use picnic_story::{Id, Input, Location, StoryObject};

use super::{GestureState, HitTargets, SparkleBurst};
use crate::scene::{HandContacts, ObjectTransforms, StageContext, is_standing_character};
use crate::schedule::PlaySound;
use crate::session::{ModalState, SessionControl};
use crate::tracking::{RELEASE_TIMEOUT_SECONDS, TrackingState};

/// The mask is sampled this many times farther along a toy's ray. One camera cannot measure a hand's
/// height, so a hand on that ray counts whatever depth the mask gives it.
const SAMPLE_DISTANCE_RATIO: f32 = 100.0;

#[derive(Resource, Default)]
pub(super) struct HandState {
    recognizer: HandRecognizer,
    /// The covered objects, and whether the story has accepted each covering. One that it has not is
    /// sent again each frame, so a hand that came too early need not come again.
    coverings: Vec<(Id<StoryObject>, bool)>,
    /// The objects that a hand has left, and the seconds for which that is still sent.
    uncoverings: Vec<(Id<StoryObject>, f32)>,
    rubbed_object: Option<Id<StoryObject>>,
}

/// A recognised event, and the screen position for its feedback.
pub(super) type ObjectEvent = (Id<StoryObject>, HandEvent, Vec2);

pub(super) fn reset_hand_state(mut commands: Commands) {
    commands.insert_resource(HandState::default());
    commands.insert_resource(HandContacts::default());
}

pub(super) fn detect_hand_events(
    stage: StageContext,
    (transforms, hit_targets): (Res<ObjectTransforms>, Res<HitTargets>),
    (gestures, modal): (Res<GestureState>, ModalState),
    mut hand_state: ResMut<HandState>,
    mut contacts: ResMut<HandContacts>,
) -> Vec<ObjectEvent> {
    contacts.0.clear();
    if modal.is_stage_hidden() || !stage.transition.is_present_shown() {
        return Vec::new();
    }
    let (story, state) = (stage.session.story(), stage.session.state());
    let camera = stage.projection.camera_transform.translation;
    let foreground = stage.tracking.get_foreground();
    let to_world = |[x, y, z]: [f32; 3]| [x, -z, y];
    let hands: Vec<_> = (foreground.iter().flat_map(|foreground| &foreground.hands))
        .map(|hand| HandPose {
            palm: to_world(hand.palm),
            tip: to_world(hand.tip),
        })
        .collect();
    let create_target = |(id, object): (Id<StoryObject>, &StoryObject)| {
        // A prop in a character's arms would take the hand from that character.
        let is_held = stage.session.view().object(id).location.object().is_some();
        let [expects_cover, expects_stroke] =
            [Input::Cover(id), Input::Stroke(id)].map(|input| state.has_handler_for(story, input));
        let is_touchable = expects_cover
            || expects_stroke
            || hand_state.recognizer.is_covered(id.index())
            || object.appearance.swarm_count == 0 && !is_held;
        let (centre, radius) = stage.get_bounding_sphere(&transforms, Location::Object(id))?;
        is_touchable.then_some(HandTarget {
            centre: centre.into(),
            radius,
            // A covering that the story has accepted is not lost to a neighbour.
            expects_cover: expects_cover || hand_state.coverings.contains(&(id, true)),
            expects_stroke,
        })
    };
    let targets: Vec<_> = (story.objects.iter())
        .map(|entry| (!hands.is_empty()).then(|| create_target(entry)).flatten())
        .collect();
    let sample_coverage = |point: [f32; 3]| {
        let point = camera.lerp(point.into(), SAMPLE_DISTANCE_RATIO);
        foreground.map_or(0.0, |foreground| {
            (foreground.mask).sample_hand_coverage([point.x, point.z, -point.y])
        })
    };
    let observation = foreground.map(|_| HandObservation {
        camera: camera.into(),
        hands: &hands,
        sample_coverage: &sample_coverage,
    });
    let recognizer = &mut hand_state.recognizer;
    let mut events = recognizer.update(stage.time.delta_secs(), observation, &targets);
    contacts
        .0
        .extend((0..targets.len()).map(|index| recognizer.get_contact(index)));

    let rub = match gestures.get_gesture(stage.time.elapsed_secs_f64()) {
        Some(Gesture::Drawing { points }) => {
            (hit_targets.find_rubbed_object(&stage.session, points)).zip(points.last())
        }
        _ => None,
    };
    if let Some((id, &finger)) = rub {
        let depth = stage
            .projection
            .compute_depth(transforms[id].get_point_at_height(0.5));
        contacts.0[id.index()] = Some(HandContact {
            position: stage.projection.unproject(finger.into(), depth).into(),
            is_stroking: true,
            ..default()
        });
        if hand_state.rubbed_object != Some(id) {
            events.push((id.index(), HandEvent::Stroked));
        }
    }
    hand_state.rubbed_object = rub.map(|(id, _)| id);

    let resolve_event = |(index, event)| {
        let id = Id::new(index);
        let top = transforms[id].get_point_at_height(1.0);
        (id, event, stage.projection.project(top))
    };
    events.into_iter().map(resolve_event).collect()
}

pub(super) fn handle_hand_events(
    In(events): In<Vec<ObjectEvent>>,
    (time, tracking, modal): (Res<Time>, Res<TrackingState>, ModalState),
    mut hand_state: ResMut<HandState>,
    mut session: SessionControl,
    mut sounds: MessageWriter<PlaySound>,
    mut sparkles: MessageWriter<SparkleBurst>,
) {
    if session.is_scripted() {
        return;
    }
    let HandState {
        coverings,
        uncoverings,
        ..
    } = &mut *hand_state;
    for (id, event, position) in events {
        let is_character = is_standing_character(&session.story().objects[id]);
        let effect = match event {
            HandEvent::Covered => {
                coverings.push((id, false));
                uncoverings.retain(|entry| entry.0 != id);
                Effect::Tap
            }
            HandEvent::Uncovered => {
                coverings.retain(|entry| entry.0 != id);
                uncoverings.push((id, RELEASE_TIMEOUT_SECONDS));
                Effect::Pop
            }
            HandEvent::Stroked if session.try_input(Input::Stroke(id)) => Effect::Sparkle,
            // A giggle would talk over the story's line.
            HandEvent::Stroked if is_character && session.view().speech().is_none() => {
                Effect::Giggle
            }
            HandEvent::Stroked => Effect::Step,
        };
        // A hand often rests over some prop, which should then stay quiet.
        if is_character
            || session
                .story()
                .iter_inputs()
                .any(|input| input.hand_target() == Some(id))
        {
            sounds.write(PlaySound(effect));
            sparkles.write(SparkleBurst(vec![position]));
        }
    }
    if tracking.is_lost() || modal.is_stage_hidden() {
        return;
    }
    uncoverings.retain_mut(|(id, remaining_seconds)| {
        *remaining_seconds -= time.delta_secs();
        !session.try_input(Input::Uncover(*id)) && *remaining_seconds > 0.0
    });
    for (id, is_accepted) in coverings {
        // A hint never asks for what the child is already doing.
        let input = Input::Cover(*id);
        let is_hinted = (session.hints.hint()).is_some_and(|hint| hint.action.input == input);
        if !*is_accepted || is_hinted {
            *is_accepted |= session.try_input(input);
        }
    }
}
