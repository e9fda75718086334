//! Parses the stage directions of a play, one sentence at a time. `actions` handles those that have
//! a subject.

use picnic_story::model::{Action, Node, NodeKind, names_match};
use picnic_story::time::seconds_to_ticks;

use crate::lower::scope::Scope;
use crate::lower::steps::StepSyntax;
use crate::syntax::parser::SourceSlice;
use crate::syntax::play::mentions::strip_for_good;
use crate::syntax::play::pattern::{is_phrase, match_any, match_pattern, split_list};

const PAUSE_SECONDS: f32 = 0.8;

const MUSIC_PATTERNS: [&str; 4] = [
    "the music changes to _",
    "change the music to _",
    "play the music _",
    "music _",
];

const STICKER_PATTERNS: [&str; 6] = [
    "earn|win the|a sticker called _",
    "earn|win the|a sticker _",
    "earn|win sticker _",
    "earn|win _ sticker",
    "the player|child earns|wins the|a sticker _",
    "earn _",
];

impl<'a> Scope<'_, 'a> {
    pub(crate) fn parse_direction(&mut self, slice: SourceSlice<'a>) -> Option<Node> {
        let slice = match_any(slice, &["then|meanwhile _"]).unwrap_or(slice);
        let is_music_an_object = || self.story.objects.find_normalized("music").is_some();
        let (assignment, _) = strip_for_good(slice);
        let kind = if is_phrase(slice, &["pause"]) {
            NodeKind::Wait(seconds_to_ticks(PAUSE_SECONDS))
        } else if let Some(text) = match_any(slice, &["wait until|till _"]) {
            self.lower_wait(slice, text)?
        } else if let Some(seconds) = match_any(
            slice,
            &[
                "wait|pause for _ second|seconds",
                "wait|pause _ second|seconds",
            ],
        ) {
            self.lower_step(slice, StepSyntax::Wait(seconds))?
        } else if let Some(sound) = match_any(slice, &["sound _", "play the sound _"]) {
            self.lower_step(slice, StepSyntax::Sound(sound))?
        } else if is_phrase(slice, &["the music stops", "stop the music"]) && !is_music_an_object()
        {
            self.lower_step(slice, StepSyntax::Silence)?
        } else if let Some(track) = match_any(slice, &MUSIC_PATTERNS)
            .filter(|_| !is_music_an_object() && !self.is_playable(slice))
        {
            self.lower_step(slice, StepSyntax::Music(track))?
        } else if let Some(name) = match_any(slice, &["play _"]) {
            self.lower_call(slice, name)?
        } else if let Some(name) = match_any(slice, &STICKER_PATTERNS) {
            self.lower_step(slice, StepSyntax::Earn(name))?
        } else if let Some(memory) = match_any(slice, &["flash back to _"]) {
            self.lower_step(slice, StepSyntax::Flashback(memory))?
        } else if match_pattern::<2>(slice, "remember _ and _").is_some() {
            let message = "`remember` takes one flag; write a separate sentence for each flag";
            return self.parser.reject(slice, message);
        } else if let Some(name) = match_any(assignment, &["remember _"]) {
            NodeKind::Do(Action::Set(self.resolve_flag(name)?, 1))
        } else if let Some(name) = match_any(assignment, &["forget _"]) {
            NodeKind::Do(Action::Set(self.resolve_flag(name)?, 0))
        } else if let Some([name, value]) = match_pattern(assignment, "set _ to _") {
            self.lower_step(slice, StepSyntax::Set(name, value))?
        } else if let Some([amount, name]) = match_pattern(assignment, "add _ to _") {
            self.lower_addition(name, amount, 1)?
        } else if let Some([amount, name]) = match_pattern(assignment, "take|subtract _ from _") {
            self.lower_addition(name, amount, -1)?
        } else if let Some(names) = match_any(slice, &["count _"]).filter(|&names| {
            self.find_counted_objects(names).is_some() || self.find_subject(slice).is_none()
        }) {
            self.lower_counting(slice, None, names)?
        } else {
            return self.parse_action_sentence(slice);
        };
        Some(self.create_node(slice, kind))
    }

    fn lower_addition(
        &mut self,
        name: SourceSlice,
        amount: SourceSlice<'a>,
        sign: i32,
    ) -> Option<NodeKind> {
        let variable = self
            .parser
            .resolve_name(name, "variable", &self.story.variables)?;
        let amount = self
            .parser
            .parse_number(amount, "an amount", -i32::MAX, i32::MAX)?;
        Some(NodeKind::Do(Action::Add(variable, sign * amount)))
    }

    /// Returns true if `sentence` is `Play` and the name of a dialogue or a scene.
    fn is_playable(&self, sentence: SourceSlice) -> bool {
        match_any(sentence, &["play _"])
            .is_some_and(|name| self.story.scenes.find_normalized(name.0).is_some())
    }

    /// Lowers the `text` after `Play`: a dialogue, a director, or a scene with its cast.
    fn lower_call(&mut self, slice: SourceSlice<'a>, text: SourceSlice<'a>) -> Option<NodeKind> {
        let story = self.story;
        let (name, cast) =
            match match_pattern(text, "_ with _").filter(|_| !self.is_playable(slice)) {
                Some([name, cast]) => (name, split_list(cast, "and")),
                None => (text, Vec::new()),
            };
        let directors = [
            ("dominoes", StepSyntax::Dominoes),
            ("premiere", StepSyntax::Premiere),
            ("plot", StepSyntax::Web),
        ];
        let director = directors
            .into_iter()
            .find(|entry| names_match(entry.0, name.0));
        let dialogue = story
            .dialogues
            .find_normalized(name.0)
            .filter(|_| cast.is_empty());
        let is_scene = story.scenes.find_normalized(name.0).is_some();
        let syntax = match director {
            // A dialogue cannot play itself, so one that is named after a director means that.
            Some((_, director)) if dialogue.map_or(!is_scene, |_| dialogue == self.dialogue) => {
                director
            }
            _ if dialogue.is_some() => StepSyntax::Dialogue(name),
            _ if story.networks.find_normalized(name.0).is_some() => {
                StepSyntax::Intervals(name, cast)
            }
            _ if story.memories.find_normalized(name.0).is_some() => {
                StepSyntax::Remember(name, name, cast)
            }
            _ if is_scene || !cast.is_empty() => StepSyntax::Play(name, cast),
            _ => StepSyntax::Dialogue(name),
        };
        self.lower_step(slice, syntax)
    }
}
