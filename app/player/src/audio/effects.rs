//! Sound effects for story events and touches, and objects' ambient loops.

use std::task::Poll;

use bevy::prelude::*;
use picnic_audio::{Clip, Controller, Effect};
use picnic_story::{Gait, Location, ObjectKind, SoundEffect, StoryEvent, Titles};

use super::output::PendingEffect;
use super::sound_files::SoundFiles;
use super::{AudioOutput, compute_stereo_pan};
use crate::scene::{ObjectTickled, ObjectTransforms, ScenerySound, StageContext};
use crate::schedule::PlaySound;
use crate::session::{ModalState, StoryCatalog, StoryEventMessage};

/// An effect whose file arrives later than this no longer belongs to what is on the stage.
const DOWNLOAD_TIMEOUT_SECONDS: f32 = 2.0;

pub(super) fn play_requested_sounds(
    mut requests: MessageReader<PlaySound>,
    mut audio_output: ResMut<AudioOutput>,
) {
    for &PlaySound(effect) in requests.read() {
        audio_output.play_effect(effect, 0.0);
    }
}

pub(super) fn queue_sound_effects(
    stage: StageContext,
    transforms: Res<ObjectTransforms>,
    mut audio_output: ResMut<AudioOutput>,
    mut story_events: MessageReader<StoryEventMessage>,
    mut tickles: MessageReader<ObjectTickled>,
    mut scenery_sounds: MessageReader<ScenerySound>,
) {
    let story = stage.session.story();
    let get_event_sound = |event: &StoryEventMessage| {
        let (object, effect) = match **event {
            StoryEvent::SoundPlayed(sound) => return Some((None, sound)),
            StoryEvent::GestureStarted(character, gesture) => {
                return Some((Some(character), story.gestures[gesture].sound?));
            }
            StoryEvent::MovementStarted(prop, Gait::Throw | Gait::Lob, ..) => {
                (Some(prop), Effect::Whoosh)
            }
            StoryEvent::MovementFinished(prop, _, Location::Object(_) | Location::Player) => {
                (Some(prop), Effect::Catch)
            }
            StoryEvent::MovementFinished(prop, Gait::Throw, _) => (Some(prop), Effect::Bounce),
            StoryEvent::MovementStarted(character, Gait::Run, ..) => {
                (Some(character), Effect::Step)
            }
            StoryEvent::ObjectPlaced(object, Location::Spot(_)) => (Some(object), Effect::Pop),
            StoryEvent::StoryEnded(_) | StoryEvent::PremiereStarted => (None, Effect::Fanfare),
            StoryEvent::HandDealt
            | StoryEvent::FlashbackStarted(_)
            | StoryEvent::FlashbackEnded => (None, Effect::Sparkle),
            StoryEvent::ExtraPromoted(character) => (Some(character), Effect::Pop),
            StoryEvent::TilePlaced(_) | StoryEvent::TilePlacedByDirector(_) => {
                (None, Effect::Catch)
            }
            StoryEvent::TileRejected(_) | StoryEvent::ActionAborted(_) => (None, Effect::Puzzled),
            StoryEvent::TileUndone => (None, Effect::Whoosh),
            _ => return None,
        };
        Some((object, SoundEffect::BuiltIn(effect.name())))
    };
    let get_tickle_sound = |&ObjectTickled(object): &ObjectTickled| {
        let sound = match (
            story.objects[object].appearance.idle_tap_gesture,
            story.objects[object].kind,
        ) {
            (Some(gesture), _) => story.gestures[gesture].sound?,
            (None, ObjectKind::Character) => SoundEffect::BuiltIn(Effect::Giggle.name()),
            (None, ObjectKind::Prop) => SoundEffect::BuiltIn(Effect::Boing.name()),
        };
        Some((Some(object), sound))
    };
    let sounds = (story_events.read().filter_map(get_event_sound))
        .chain(tickles.read().filter_map(get_tickle_sound))
        .chain(scenery_sounds.read().map(|sound| (None, sound.0)));
    // A shake tickles every object at once, so each sound plays at most once per frame.
    for (object, sound) in sounds {
        if (audio_output.pending_effects.iter()).all(|effect| effect.sound != sound) {
            let pan = object.map_or(0.0, |object| {
                compute_stereo_pan(&stage, &transforms, object)
            });
            audio_output.pending_effects.push(PendingEffect {
                sound,
                pan,
                waited_seconds: 0.0,
            });
        }
    }
}

pub(super) fn play_pending_effects(
    (catalog, time): (Res<StoryCatalog>, Res<Time>),
    mut sound_files: ResMut<SoundFiles>,
    mut audio_output: ResMut<AudioOutput>,
) {
    let mut pending_effects = std::mem::take(&mut audio_output.pending_effects);
    pending_effects.retain_mut(|effect| {
        let clip = poll_clip(effect.sound, &audio_output, &mut sound_files, &catalog);
        if let Poll::Ready(Some(clip)) = &clip {
            audio_output.play_clip(clip, effect.pan, Controller::play_effect);
        }
        effect.waited_seconds += time.delta_secs();
        clip.is_pending() && effect.waited_seconds < DOWNLOAD_TIMEOUT_SECONDS
    });
    audio_output.pending_effects = pending_effects;
}

fn poll_clip(
    sound: SoundEffect,
    audio_output: &AudioOutput,
    sound_files: &mut SoundFiles,
    catalog: &StoryCatalog,
) -> Poll<Option<Clip>> {
    match sound {
        SoundEffect::BuiltIn(name) => Poll::Ready(audio_output.find_built_in_effect(name)),
        SoundEffect::File(effect) => sound_files.poll_effect(catalog, effect),
    }
}

pub(super) fn play_applause(
    stage: StageContext,
    mut audio_output: ResMut<AudioOutput>,
    mut was_closing: Local<bool>,
) {
    let titles = stage
        .session
        .view()
        .domino_game()
        .and_then(|game| game.titles());
    let is_closing = matches!(titles, Some(Titles::Closing));
    if !std::mem::replace(&mut *was_closing, is_closing) && is_closing {
        audio_output.play_effect(Effect::Cheer, 0.0);
    }
}

pub(super) fn update_ambient_loops(
    stage: StageContext,
    modal: ModalState,
    (transforms, catalog): (Res<ObjectTransforms>, Res<StoryCatalog>),
    mut sound_files: ResMut<SoundFiles>,
    mut audio_output: ResMut<AudioOutput>,
) {
    let mut active_loops = std::mem::take(&mut audio_output.ambient_loops);
    let objects = (stage.session.story().objects.iter()).filter(|_| !modal.is_stage_hidden());
    let audible_sounds: Vec<_> = objects
        .filter_map(|(id, object)| {
            object
                .voice
                .loop_sound
                .filter(|_| transforms[id].presence > 0.0)
        })
        .collect();
    for (_, handle) in active_loops.extract_if(.., |(sound, _)| !audible_sounds.contains(sound)) {
        audio_output.stop_playback(handle);
    }
    for sound in audible_sounds {
        if active_loops
            .iter()
            .all(|(active_sound, _)| *active_sound != sound)
            && let Poll::Ready(clip) = poll_clip(sound, &audio_output, &mut sound_files, &catalog)
        {
            let handle =
                clip.and_then(|clip| audio_output.play_clip(&clip, 0.0, Controller::play_looped));
            active_loops.push((sound, handle));
        }
    }
    audio_output.ambient_loops = active_loops;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn story_sound_names_match_effect_names() {
        let mut effects = Effect::ALL.map(Effect::name);
        effects.sort_unstable();
        let mut expected = [
            &picnic_story::SOUNDS[..],
            &picnic_story::model::SCENERY_SOUNDS,
        ]
        .concat();
        expected.sort_unstable();
        assert_eq!(effects[..], expected);
    }
}
