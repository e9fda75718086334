//! Tests of the characters that the built-in stories share.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use picnic_story::ObjectKind;

use super::actors::Actor;
use crate::loader::{self, StoryAssets};

/// One actor sounds like two people from this ratio of pitches, which is a shift of 1.2.
const MIN_PITCH_RATIO: f32 = 1.44;
/// Tuppence speaks from behind the kite.
const SHARED_VOICE_NAMES: [&str; 2] = ["Tuppence", "kite"];

fn open_stories() -> Vec<StoryAssets> {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/stories")).unwrap();
    let stories = entries.map(|entry| loader::open_story(&entry.unwrap().path()).unwrap());
    stories.collect()
}

#[test]
fn character_has_one_appearance_and_voice_in_every_story() {
    let (mut first_definitions, mut comparison_count) = (BTreeMap::new(), 0);
    for StoryAssets { story, .. } in &open_stories() {
        for (id, object) in story.objects.iter() {
            if object.kind != ObjectKind::Character {
                continue;
            }
            let (name, voice) = (story.objects.name(id), &object.voice);
            let actor = Actor::select(story, voice).unwrap();
            // The parts include the clothes and the colours.
            let parts = format!("{:?}", object.appearance.toy.parts);
            let settings = (actor, voice.pitch, voice.pace);
            let definition = (story.title.clone(), parts.clone(), settings);
            let (first_title, first_parts, first_settings) = &*first_definitions
                .entry(name.to_owned())
                .or_insert(definition);
            let context = format!("{name} in {first_title} and {}", story.title);
            assert!(*first_parts == parts, "different appearances of {context}");
            assert_eq!(*first_settings, settings, "different voices of {context}");
            comparison_count += usize::from(*first_title != story.title);
        }
    }
    assert!(comparison_count > 0);
}

#[test]
fn speakers_of_one_story_differ_in_actor_or_pitch() {
    for StoryAssets { story, .. } in &open_stories() {
        let mut seen_indices = BTreeSet::new();
        let speakers: Vec<_> = (story.list_utterances().iter())
            .filter(|utterance| seen_indices.insert(utterance.speaker.index()))
            .map(|utterance| {
                let voice = &story.objects[utterance.speaker].voice;
                let actor = Actor::select(story, voice).unwrap();
                (story.objects.name(utterance.speaker), actor, voice.pitch)
            })
            .collect();
        for (index, &(name, actor, pitch)) in speakers.iter().enumerate() {
            for &(other_name, other_actor, other_pitch) in &speakers[..index] {
                let names = [name, other_name];
                assert!(
                    actor != other_actor
                        || pitch.max(other_pitch) / pitch.min(other_pitch) >= MIN_PITCH_RATIO
                        || names.iter().all(|name| SHARED_VOICE_NAMES.contains(name)),
                    "{names:?} in {} are both {}, at {pitch} and {other_pitch} Hz",
                    story.title,
                    actor.name
                );
            }
        }
    }
}
