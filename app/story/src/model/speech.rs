//! Lines, their durations, and the speakers that can say them.

use std::collections::HashSet;

use picnic_locale::is_ideographic;

use super::Reward;
use super::{
    Action, Condition, Dialogue, Id, Input, Interval, Location, Network, Node, NodeKind,
    ObjectKind, Scene, Sensor, SpeakingStyle, StockLine, Story, StoryObject, Translation,
    names_match,
};
use crate::diagnostic::Span;
use crate::time::seconds_to_ticks;

/// Silence after a recorded line.
const TRAILING_PAUSE_SECONDS: f32 = 0.4;

/// A spoken line. Its table name is its text.
#[derive(Debug)]
pub struct Line {
    estimated_ticks: u32,
    /// The duration for each language and speaker. `None` is the story's own language.
    recorded_ticks: Vec<(Option<Id<Translation>>, Id<StoryObject>, u32)>,
    /// Source position of the first occurrence.
    pub origin: Span,
}

impl Line {
    /// Estimates the duration from `text`, at the pace of reading aloud plus a pause.
    pub fn from_text(text: &str, origin: Span) -> Self {
        // An ideograph is at least a syllable, which takes about three letters.
        let count_letters = |character| if is_ideographic(character) { 3 } else { 1 };
        let letter_count: usize = text.chars().map(count_letters).sum();
        Self {
            estimated_ticks: seconds_to_ticks(0.8 + 0.06 * letter_count as f32),
            recorded_ticks: Vec::new(),
            origin,
        }
    }

    /// Returns true for a line that the app supplies, such as a stock hint, which has no source.
    pub fn is_built_in(&self) -> bool {
        self.origin == Span::START
    }

    /// Returns true if the line has a recording by `speaker` in the story's own language.
    pub fn is_recorded_by(&self, speaker: Id<StoryObject>) -> bool {
        self.find_recorded_ticks(None, speaker).is_some()
    }

    /// Returns the duration in `language`, which is the original's unless it has a recording.
    pub(crate) fn duration_ticks(
        &self,
        language: Option<Id<Translation>>,
        speaker: Id<StoryObject>,
    ) -> u32 {
        (language.and_then(|_| self.find_recorded_ticks(language, speaker)))
            .or_else(|| self.find_recorded_ticks(None, speaker))
            .unwrap_or(self.estimated_ticks)
    }

    fn find_recorded_ticks(
        &self,
        language: Option<Id<Translation>>,
        speaker: Id<StoryObject>,
    ) -> Option<u32> {
        let entry =
            (self.recorded_ticks.iter()).find(|entry| (entry.0, entry.1) == (language, speaker));
        entry.map(|entry| entry.2)
    }
}

/// A line with one speaker. Each utterance has its own recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Utterance {
    /// The character or prop that speaks.
    pub speaker: Id<StoryObject>,
    /// The spoken line.
    pub line: Id<Line>,
    /// The style of the mood in the line's first occurrence.
    pub speaking_style: SpeakingStyle,
}

impl Story {
    /// Lists every reachable utterance once, including hints.
    pub fn list_utterances(&self) -> Vec<Utterance> {
        let mut traversal = SceneTraversal::from_story(self);
        for hint in self.reactions.iter().filter_map(|reaction| reaction.hint) {
            traversal.add_utterance(hint.speaker, hint.line, SpeakingStyle::Plain);
        }
        // A swarm or crowd member gives hints only when no other character is on the mat.
        let characters =
            (self.objects.iter()).filter(|(_, object)| object.kind == ObjectKind::Character);
        let speakers = characters
            .map(|(id, _)| id)
            .filter(|&id| !self.is_background(id));
        for speaker in speakers.chain(self.narrator) {
            for line in StockLine::TEXTS
                .iter()
                .filter_map(|(stock_line, _)| stock_line.find_line(self))
            {
                traversal.add_utterance(speaker, line, SpeakingStyle::Plain);
            }
        }
        let mut unique_keys = HashSet::new();
        (traversal.utterances)
            .retain(|utterance| unique_keys.insert((utterance.speaker, utterance.line)));
        traversal.utterances
    }

    /// Lists every input that a reachable sensor, wait or choice can ask for, once each.
    pub fn list_sensor_inputs(&self) -> Vec<Input> {
        let (mut sensor_inputs, mut unique_keys) = (
            SceneTraversal::from_story(self).sensor_inputs,
            HashSet::new(),
        );
        sensor_inputs.retain(|input| unique_keys.insert(*input));
        sensor_inputs
    }

    /// Returns, for each scene, whether any arc can reach it.
    pub fn mark_reachable_scenes(&self) -> Vec<bool> {
        let mut is_reachable: Vec<_> = self.scenes.iter().map(|_| false).collect();
        for (scene, _) in SceneTraversal::from_story(self).visited_scenes {
            is_reachable[scene] = true;
        }
        is_reachable
    }

    /// Lists each `End` and `Earn` step that an arc or a reaction can lead to.
    pub fn list_rewards(&self) -> Vec<Reward<'_>> {
        let mut traversal = SceneTraversal::from_story(self);
        for reaction in &self.reactions {
            traversal.visit_node(&reaction.body, &[]);
        }
        traversal.rewards
    }

    /// Sets the duration of `line` for `speaker` in `language` to `seconds` plus a trailing pause.
    pub fn set_recording_duration(
        &mut self,
        language: Option<Id<Translation>>,
        speaker: Id<StoryObject>,
        line: Id<Line>,
        seconds: f32,
    ) {
        let recorded_durations = &mut self.lines.get_mut(line).recorded_ticks;
        recorded_durations.retain(|entry| (entry.0, entry.1) != (language, speaker));
        recorded_durations.push((
            language,
            speaker,
            seconds_to_ticks(seconds + TRAILING_PAUSE_SECONDS),
        ));
    }

    /// Returns the language with `code`: `Some(None)` for the story's own, or else a translation.
    pub fn find_voice_language(&self, code: &str) -> Option<Option<Id<Translation>>> {
        match names_match(code, &self.language) {
            true => Some(None),
            false => self.languages.find_normalized(code).map(Some),
        }
    }

    /// Returns the text of `line` in `language`, or the original if it is not translated.
    pub fn get_spoken_text(&self, language: Option<Id<Translation>>, line: Id<Line>) -> &str {
        let text = self.line_text(line);
        language.map_or(text, |id| self.translate(text, self.languages.name(id)))
    }

    /// Returns the code of `language`, or of the story's own language if it is `None`.
    pub fn get_language_code(&self, language: Option<Id<Translation>>) -> &str {
        language.map_or(&self.language, |id| self.languages.name(id))
    }
}

/// A language that `picnic voice` can pronounce.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SpeechLanguage {
    /// British or American, by actor.
    #[default]
    English,
    /// Castilian.
    Spanish,
}

impl SpeechLanguage {
    /// Returns the language that `code`, such as `es-MX`, is a variety of.
    pub fn from_code(code: &str) -> Option<Self> {
        picnic_locale::find_best_language(&[code], &["en", "es"]).map(|code| match code {
            "es" => Self::Spanish,
            _ => Self::English,
        })
    }
}

/// Visits every scene that is reachable from an arc, with every possible cast.
struct SceneTraversal<'a> {
    story: &'a Story,
    utterances: Vec<Utterance>,
    sensor_inputs: Vec<Input>,
    rewards: Vec<Reward<'a>>,
    visited_scenes: HashSet<(usize, Vec<Location>)>,
}

impl<'a> SceneTraversal<'a> {
    fn from_story(story: &'a Story) -> Self {
        let mut traversal = Self {
            story,
            utterances: Vec::new(),
            sensor_inputs: Vec::new(),
            rewards: Vec::new(),
            visited_scenes: HashSet::new(),
        };
        for (_, arc) in story.arcs.iter() {
            traversal.visit_scene(arc.scene, Vec::new());
        }
        traversal
    }

    fn visit_network(&mut self, network: &Network, cast: &[Location]) {
        for interval in &network.intervals {
            match interval {
                Interval::Action(node, _) => self.visit_node(node, cast),
                Interval::Sensor(Sensor::On(pattern)) => {
                    let input = pattern.resolve(cast).into_iter();
                    (self.sensor_inputs).extend(
                        input.flat_map(|input| [input].into_iter().chain(input.list_terminators())),
                    );
                }
                _ => {}
            }
        }
    }

    fn visit_planner(&mut self) {
        let story = self.story;
        for (scene, cast) in story.planner.list_bound_scenes() {
            self.visit_scene(scene, cast);
        }
        for choice in story
            .planner
            .actions
            .iter()
            .filter_map(|action| action.choice)
        {
            self.visit_action(&story.choices[choice].build_say_action(), &[]);
        }
    }

    fn add_utterance(
        &mut self,
        speaker: Id<StoryObject>,
        line: Id<Line>,
        speaking_style: SpeakingStyle,
    ) {
        self.utterances.push(Utterance {
            speaker,
            line,
            speaking_style,
        });
    }

    fn visit_action(&mut self, action: &Action, cast: &[Location]) {
        let reward = match *action {
            Action::End(ending) => Some((self.story.endings.name(ending), false)),
            Action::Earn(secret) => Some((self.story.secrets.name(secret), true)),
            _ => None,
        };
        self.rewards.extend(reward.map(|(name, is_secret)| Reward {
            name,
            is_secret,
            last_speaker: self.utterances.last().map(|utterance| utterance.speaker),
        }));
        if let Action::Say(speaker, line, directions) = action {
            let speaking_style = directions
                .mood
                .map(|mood| self.story.moods[mood].speaking_style);
            let speakers = [speaker].into_iter().chain(&directions.chorus);
            for speaker in speakers.filter_map(|speaker| speaker.resolve(cast).object()) {
                self.add_utterance(speaker, *line, speaking_style.unwrap_or_default());
            }
        }
    }

    fn visit_dialogue(&mut self, dialogue: &Dialogue) {
        let story = self.story;
        for beat in dialogue.beats.iter().map(|&id| &story.beats[id]) {
            self.visit_scene(beat.scene, Vec::new());
            for &choice in beat.offer.iter().chain(&beat.choices) {
                self.visit_action(&story.choices[choice].build_say_action(), &[]);
                self.sensor_inputs.extend(&story.choices[choice].triggers);
                self.visit_node(&story.choices[choice].effect, &[]);
            }
        }
        dialogue
            .resume_lines
            .iter()
            .for_each(|action| self.visit_action(action, &[]));
    }

    fn visit_scene(&mut self, scene: Id<Scene>, cast: Vec<Location>) {
        if self.visited_scenes.insert((scene.index(), cast.clone())) {
            self.visit_node(&self.story.scenes[scene].body, &cast);
        }
    }

    fn visit_node(&mut self, node: &Node, cast: &[Location]) {
        let story = self.story;
        match &node.kind {
            NodeKind::Do(action) => self.visit_action(action, cast),
            NodeKind::Await(wait) => {
                let inputs = wait.inputs.iter().filter_map(|input| input.resolve(cast));
                self.sensor_inputs.extend(inputs);
                let hints = wait.hints.iter().map(|(condition, line)| (condition, line));
                filter_branches(hints, cast).for_each(|line| self.visit_action(line, cast));
            }
            NodeKind::Play(scene, operands) => {
                let cast: Vec<_> = operands
                    .iter()
                    .map(|operand| operand.resolve(cast))
                    .collect();
                self.visit_scene(*scene, cast);
            }
            NodeKind::Use(affordance, operands) => {
                let cast = operands.map(|operand| operand.resolve(cast));
                if let Some(scene) = story.affordances[*affordance].find_scene(cast[1]) {
                    self.visit_scene(scene, cast.into());
                }
            }
            NodeKind::Intervals(network) => self.visit_network(&story.networks[*network], cast),
            NodeKind::Web => self.visit_planner(),
            NodeKind::Dominoes => {
                (story.dominoes.iter_bound_scenes())
                    .for_each(|(scene, cast)| self.visit_scene(scene, cast));
            }
            NodeKind::Dialogue(dialogue) => self.visit_dialogue(&story.dialogues[*dialogue]),
            NodeKind::If(condition, children) => {
                let conditions = [condition, &Condition::ALWAYS];
                filter_branches(conditions.into_iter().zip(children), cast)
                    .for_each(|child| self.visit_node(child, cast));
            }
            NodeKind::Switch(conditions, children) => {
                filter_branches(conditions.iter().zip(children), cast)
                    .for_each(|child| self.visit_node(child, cast));
            }
            _ => (node.children().iter()).for_each(|child| self.visit_node(child, cast)),
        }
    }
}

/// Yields those of `branches` that can be the first whose condition holds, given `cast`.
fn filter_branches<'a, T>(
    branches: impl Iterator<Item = (&'a Condition, T)>,
    cast: &[Location],
) -> impl Iterator<Item = T> {
    let mut is_decided = false;
    branches.filter_map(move |(condition, branch)| {
        let value = condition.evaluate_for_cast(cast);
        let is_reachable = !is_decided && value != Some(false);
        is_decided |= value == Some(true);
        is_reachable.then_some(branch)
    })
}
