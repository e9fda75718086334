//! Name resolution for beats and choices.

use std::collections::HashMap;

use picnic_story::model::{ChoiceTarget, Dialogue, names_match, normalize_name};
use picnic_story::{Beat, Choice, Id, Story};

use super::scope::Scope;
use crate::syntax::parser::{Parser, SourceSlice};

/// Index of all beats by normalised, unqualified name.
#[derive(Default)]
pub(crate) struct BeatIndex {
    by_name: HashMap<String, Vec<Id<Beat>>>,
    by_dialogue_and_name: HashMap<(Id<Dialogue>, String), Id<Beat>>,
}

impl BeatIndex {
    pub fn from_story(story: &Story) -> Self {
        let mut index = Self::default();
        for (id, beat) in story.beats.iter() {
            let name = normalize_name(get_unqualified_name(story, id));
            index
                .by_dialogue_and_name
                .insert((beat.dialogue, name.clone()), id);
            index.by_name.entry(name).or_default().push(id);
        }
        index
    }
}

/// Returns the name of `beat` without its `dialogue/` prefix.
fn get_unqualified_name(story: &Story, beat: Id<Beat>) -> &str {
    let dialogue = story.dialogues.name(story.beats[beat].dialogue);
    &story.beats.name(beat)[dialogue.len() + 1..]
}

fn report_unknown_beat<T>(
    parser: &mut Parser,
    slice: SourceSlice,
    story: &Story,
    beats: &[Id<Beat>],
) -> Option<T> {
    parser.report_unknown_name(
        slice,
        "beat",
        beats.iter().map(|&beat| get_unqualified_name(story, beat)),
    )
}

impl Scope<'_, '_> {
    fn get_beat_index(&self) -> &BeatIndex {
        self.beat_index
            .get_or_init(|| BeatIndex::from_story(self.story))
    }

    fn find_beat_in_dialogue(&self, dialogue: Id<Dialogue>, name: &str) -> Option<Id<Beat>> {
        self.get_beat_index()
            .by_dialogue_and_name
            .get(&(dialogue, normalize_name(name)))
            .copied()
    }

    /// Returns the beats that `name` can refer to. It is tried as `dialogue/beat`, then in the
    /// current dialogue, then in all dialogues.
    pub fn find_beats(&self, name: &str) -> Vec<Id<Beat>> {
        let qualified_match = name.split_once('/').and_then(|(dialogue, beat)| {
            self.find_beat_in_dialogue(self.story.dialogues.find_normalized(dialogue)?, beat)
        });
        match qualified_match.or_else(|| self.find_beat_in_dialogue(self.dialogue?, name)) {
            Some(beat) => vec![beat],
            None => (self
                .get_beat_index()
                .by_name
                .get(&normalize_name(name))
                .cloned())
            .unwrap_or_default(),
        }
    }

    pub fn resolve_beat(&mut self, slice: SourceSlice) -> Option<Id<Beat>> {
        let story = self.story;
        match self.find_beats(slice.name())[..] {
            [beat] => Some(beat),
            [] => {
                let beat_ids: Vec<_> = story.beats.iter().map(|(id, _)| id).collect();
                report_unknown_beat(self.parser, slice, story, &beat_ids)
            }
            [first_match, ..] => {
                let example = story.beats.name(first_match);
                let message = format!(
                    "the beat name `{}` is ambiguous; qualify it with a dialogue, as in `{example}`",
                    slice.name()
                );
                self.parser.reject(slice, message)
            }
        }
    }

    /// Resolves a beat name in the current dialogue only.
    pub(crate) fn resolve_local_beat(&mut self, slice: SourceSlice) -> Option<Id<Beat>> {
        let (story, dialogue) = (self.story, self.dialogue?);
        let local_beat = self.find_beat_in_dialogue(dialogue, slice.name());
        if local_beat.is_none()
            && let Some(&foreign_beat) = self.find_beats(slice.name()).first()
        {
            let name = story.dialogues.name(story.beats[foreign_beat].dialogue);
            let message =
                format!("this beat is in another dialogue, `{name}`; play that dialogue instead");
            return self.parser.reject(slice, message);
        }
        local_beat.or_else(|| {
            report_unknown_beat(self.parser, slice, story, &story.dialogues[dialogue].beats)
        })
    }

    /// Resolves a name to the choices whose target beat, target event, text or picture matches it.
    pub fn resolve_choices(&mut self, slice: SourceSlice) -> Option<Vec<Id<Choice>>> {
        let (story, name) = (self.story, slice.name());
        let beats = self.find_beats(name);
        let matches_name = |choice: &Choice| {
            let matches_target = match choice.target {
                ChoiceTarget::Beat(beat) => beats.contains(&beat),
                ChoiceTarget::Event(event) => names_match(story.planner.events.name(event), name),
            };
            matches_target
                || names_match(story.line_text(choice.line), name)
                || names_match(story.topic_name(choice.picture), name)
        };
        let matches = story
            .choices
            .iter()
            .filter(|(_, choice)| matches_name(choice));
        let matches: Vec<_> = matches.map(|(id, _)| id).collect();
        if matches.is_empty() {
            let beats = story.choices.iter().filter_map(|(_, choice)| choice.beat());
            let names = beats
                .map(|beat| get_unqualified_name(story, beat))
                .chain(story.planner.events.names());
            return self.parser.report_unknown_name(slice, "choice", names);
        }
        Some(matches)
    }
}
