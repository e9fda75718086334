//! Passes that declare and lower dialogues, from RON or from plays.

use std::collections::{HashMap, HashSet};

use picnic_story::model::{
    Action, Condition, Dialogue, MAX_CHOICES, Node, NodeKind, names_match, normalize_name,
};
use picnic_story::{Beat, Choice, Id, Story, StoryObject, Table};

use super::choices::{ChoiceSite, lower_choice};
use super::scenes::create_empty_scene;
use crate::lower::scope::{InternTables, Scope};
use crate::syntax::ast::{self, File};
use crate::syntax::parser::{Parser, SourceSlice};

const MAX_BEATS: usize = 50_000;

pub(super) fn iter_dialogues<'f, 'a>(
    files: &'f [File<'a>],
) -> impl Iterator<Item = (SourceSlice<'a>, &'f ast::Dialogue<'a>)> {
    let entries = files.iter().flat_map(|file| &file.dialogues.0);
    entries.map(|(name, dialogue)| (*name, dialogue))
}

/// Declares every dialogue and beat with an empty body, so that steps can use forward references.
pub(super) fn declare_dialogues<'a>(
    parser: &mut Parser<'a>,
    files: &[File<'a>],
    story: &mut Story,
) {
    if let Some((name, _)) = iter_dialogues(files)
        .flat_map(|(_, dialogue)| &dialogue.beats.0)
        .nth(MAX_BEATS)
    {
        parser.reject::<()>(
            *name,
            format!(
                "a story may have at most {MAX_BEATS} beats; found {}",
                iter_dialogues(files)
                    .flat_map(|(_, dialogue)| &dialogue.beats.0)
                    .count()
            ),
        );
        return;
    }
    let mut seen_names = HashSet::new();
    for (slice, syntax) in iter_dialogues(files) {
        let name = slice.name();
        if !check_unique_name(parser, slice, &mut seen_names) {
            continue;
        }
        if syntax.beats.0.is_empty() {
            parser.reject::<()>(
                slice,
                format!("dialogue `{name}` is empty; it needs at least one beat"),
            );
        }
        // User-defined scene names cannot contain parentheses, so this name cannot collide.
        let scene = (story.scenes).intern(&format!("({name})"), create_empty_scene(parser, slice));
        let dialogue = Dialogue {
            scene,
            beats: Vec::new(),
            open_beats: Vec::new(),
            resume_lines: Vec::new(),
        };
        let dialogue = story.dialogues.intern(name, dialogue);
        story.scenes.get_mut(scene).body.kind = NodeKind::Dialogue(dialogue);
        let mut seen_names = HashSet::new();
        for (slice, syntax) in &syntax.beats.0 {
            if check_unique_name(parser, *slice, &mut seen_names) {
                declare_beat(parser, story, dialogue, *slice, syntax);
            }
        }
    }
}

fn check_unique_name(
    parser: &mut Parser,
    slice: SourceSlice,
    seen_names: &mut HashSet<String>,
) -> bool {
    let name = slice.name();
    let message = match normalize_name(name) {
        normalized_name if normalized_name.is_empty() => {
            format!("expected a name with a letter or a digit; found `{name}`")
        }
        _ if name.contains('/') => format!("the name `{name}` cannot contain `/`"),
        normalized_name if !seen_names.insert(normalized_name.clone()) => {
            format!("`{name}` is defined twice")
        }
        _ => return true,
    };
    parser.reject::<()>(slice, message).is_some()
}

fn declare_beat(
    parser: &Parser,
    story: &mut Story,
    dialogue: Id<Dialogue>,
    slice: SourceSlice,
    syntax: &ast::Beat,
) {
    let name = format!("{}/{}", story.dialogues.name(dialogue), slice.name());
    let mut scene = create_empty_scene(parser, syntax.steps.unwrap_or(slice));
    scene.origin = parser.get_span(slice);
    let scene = story.scenes.intern(&format!("({name})"), scene);
    let beat = story
        .beats
        .intern(&name, Beat::without_edges(dialogue, scene));
    story.scenes.get_mut(scene).beat = Some(beat);
    let dialogue = story.dialogues.get_mut(dialogue);
    dialogue.beats.push(beat);
    dialogue
        .open_beats
        .extend((!syntax.after.is_empty()).then_some(beat));
}

/// Lowers one dialogue's beats against a story that holds only their declarations.
struct DialogueBuilder<'d, 's, 'a> {
    scope: &'d mut Scope<'s, 'a>,
    choices: &'d mut Table<Choice>,
    /// The dialogue's first speaker, who reads the choices of beats that have no speaker.
    first_speaker: Option<Id<StoryObject>>,
    /// The normalised names of the beats to which choices with different words lead.
    shared_targets: HashSet<String>,
    /// The beats that are the target of an edge.
    reachable_beats: HashSet<Id<Beat>>,
}

pub(super) fn lower_dialogues<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let interned = InternTables::take_from(story);
    let mut scope = Scope::new(parser, story);
    scope.interned = interned;
    let (mut choices, mut beats, mut resume_lines) = (Table::default(), Vec::new(), Vec::new());
    for ((id, dialogue), (_, syntax)) in story.dialogues.iter().zip(iter_dialogues(files)) {
        (scope.dialogue, scope.last_speaker) = (Some(id), None);
        let mut builder = DialogueBuilder {
            scope: &mut scope,
            choices: &mut choices,
            first_speaker: None,
            shared_targets: find_shared_targets(syntax),
            reachable_beats: HashSet::from([dialogue.beats[0]]),
        };
        beats.extend(builder.lower_beats(dialogue, syntax));
        let lines = syntax
            .resume
            .iter()
            .filter_map(|&slice| builder.lower_resume_line(slice));
        resume_lines.push((id, lines.collect()));
    }
    scope.interned.restore_to(story);
    story.choices = choices;
    for (id, beat, body) in beats {
        story.scenes.get_mut(beat.scene).body = body;
        *story.beats.get_mut(id) = beat;
    }
    for (id, resume_lines) in resume_lines {
        story.dialogues.get_mut(id).resume_lines = resume_lines;
    }
}

fn find_shared_targets(syntax: &ast::Dialogue) -> HashSet<String> {
    let iter_choices = || syntax.beats.0.iter().flat_map(|(_, beat)| &beat.choices);
    let (mut first_texts, mut shared_targets) = (HashMap::new(), HashSet::new());
    // Only `once` depends on the result.
    let has_once = iter_choices().any(|choice| choice.once);
    for choice in iter_choices().filter(|_| has_once) {
        let target = normalize_name(choice.to.map_or("", SourceSlice::name));
        if !names_match(
            first_texts.entry(target.clone()).or_insert(choice.say.0),
            choice.say.0,
        ) {
            shared_targets.insert(target);
        }
    }
    shared_targets
}

fn collect_speakers(body: &Node) -> Vec<Id<StoryObject>> {
    let mut speakers = Vec::new();
    body.visit_subtree(&mut |node| {
        if let NodeKind::Do(Action::Say(actor, ..)) = &node.kind {
            speakers.extend(actor.resolve(&[]).object());
        }
    });
    speakers
}

impl<'a> DialogueBuilder<'_, '_, 'a> {
    fn lower_beats(
        &mut self,
        dialogue: &Dialogue,
        syntax: &ast::Dialogue<'a>,
    ) -> Vec<(Id<Beat>, Beat, Node)> {
        let initial_error_count = self.scope.parser.error_count();
        let iter_beats = || dialogue.beats.iter().zip(&syntax.beats.0);
        let bodies: Vec<_> = iter_beats()
            .map(|(_, (name, beat))| self.lower_beat_body(*name, beat))
            .collect();
        self.first_speaker =
            (bodies.iter()).find_map(|body| collect_speakers(body).first().copied());
        let beats = (iter_beats().zip(bodies))
            .map(|((&id, (_, syntax)), body)| (id, self.lower_beat(id, syntax, &body), body))
            .collect();
        // Reachability is only reported without other errors: a misspelt target also makes a beat
        // unreachable.
        let is_error_free = self.scope.parser.error_count() == initial_error_count;
        for (id, (name, beat)) in iter_beats() {
            if is_error_free && beat.after.is_empty() && !self.reachable_beats.contains(id) {
                let help = "a beat does not fall through to the next beat: link to it with a choice, `Go to` or `After`";
                let parser = &mut *self.scope.parser;
                parser.report_error(
                    parser.get_span(*name),
                    "this beat is unreachable",
                    Some(help.into()),
                );
            }
        }
        beats
    }

    fn lower_beat_body(&mut self, name: SourceSlice, syntax: &ast::Beat<'a>) -> Node {
        let span = self.scope.parser.get_span(name);
        let steps = match syntax.steps {
            _ if self.scope.parser.is_prose(name.0) => self.scope.lower_play_rows(&syntax.lines),
            None => Vec::new(),
            Some(steps) => match self.scope.parse_step(steps) {
                Some(Node {
                    kind: NodeKind::Sequence(steps),
                    ..
                }) => steps,
                step => step.into_iter().collect(),
            },
        };
        let kind = NodeKind::LenientSequence(steps);
        Node { kind, origin: span }
    }

    fn lower_beat(&mut self, id: Id<Beat>, syntax: &ast::Beat<'a>, body: &Node) -> Beat {
        let declaration = &self.scope.story.beats[id];
        let mut beat = Beat::without_edges(declaration.dialogue, declaration.scene);
        beat.last_speaker = collect_speakers(body)
            .last()
            .copied()
            .or(self.first_speaker);
        body.visit_subtree(&mut |node| {
            if let NodeKind::GoTo(target) = node.kind {
                self.reachable_beats.insert(target);
            }
        });
        beat.next = self.lower_edges(&syntax.next);
        beat.otherwise = self.lower_edges(&syntax.otherwise);
        if let Some(first_excess) = syntax.choices.get(MAX_CHOICES) {
            let message = format!(
                "a beat may have at most {MAX_CHOICES} choices; found {}",
                syntax.choices.len()
            );
            self.scope.parser.reject::<()>(first_excess.say, message);
        }
        for choice in &syntax.choices {
            let Some(target) = choice.to else {
                self.scope
                    .parser
                    .reject::<()>(choice.say, "this choice has no target beat");
                continue;
            };
            let target = self.scope.resolve_local_beat(target);
            self.reachable_beats.extend(target);
            beat.choices.extend(
                target
                    .and_then(|target| self.lower_choice(id, choice, target, beat.last_speaker))
                    .unwrap_or_default(),
            );
        }
        if syntax.after.is_empty() {
            let misplaced_field = syntax.when.or(syntax.offer.as_ref().map(|offer| offer.say));
            let message = "`when` and `offer` require a beat with `after`";
            misplaced_field.and_then(|slice| self.scope.parser.reject::<()>(slice, message));
            return beat;
        }
        let prerequisites: Vec<_> = (syntax
            .after
            .iter()
            .filter_map(|&prerequisite| self.scope.resolve_beat(prerequisite)))
        .collect();
        let mut ready_conditions: Vec<_> = prerequisites
            .into_iter()
            .map(|prerequisite| self.scope.create_played_condition(prerequisite))
            .collect();
        ready_conditions.push(Condition::Not(Box::new(
            self.scope.create_played_condition(id),
        )));
        ready_conditions.extend(self.scope.parse_optional_condition(syntax.when));
        beat.ready_condition = Condition::All(ready_conditions);
        beat.offer = syntax.offer.as_ref().and_then(|offer| {
            match self.lower_choice(id, offer, id, self.first_speaker)?[..] {
                [choice] => Some(choice),
                _ => (self.scope.parser).reject(offer.say, "an offer cannot contain a variable"),
            }
        });
        beat
    }

    fn lower_edges(&mut self, syntax: &[ast::Edge<'a>]) -> Vec<(Condition, Id<Beat>)> {
        let lower_edge = |lower_edge: &ast::Edge<'a>| {
            let target = self.scope.resolve_local_beat(lower_edge.to);
            self.reachable_beats.extend(target);
            self.scope
                .parse_optional_condition(lower_edge.when)
                .zip(target)
        };
        syntax.iter().filter_map(lower_edge).collect()
    }

    fn lower_choice(
        &mut self,
        source_beat: Id<Beat>,
        syntax: &ast::Choice<'a>,
        target: Id<Beat>,
        default_speaker: Option<Id<StoryObject>>,
    ) -> Option<Vec<Id<Choice>>> {
        let is_shared =
            |name: SourceSlice| self.shared_targets.contains(&normalize_name(name.name()));
        let site = ChoiceSite {
            syntax,
            source_beat,
            target,
            default_speaker,
            is_target_shared: syntax.once && syntax.to.is_some_and(is_shared),
        };
        lower_choice(self.scope, self.choices, &site)
    }

    fn lower_resume_line(&mut self, slice: SourceSlice<'a>) -> Option<Action> {
        let scope = &mut *self.scope;
        match scope.parse_step(slice)?.kind {
            NodeKind::Do(line @ Action::Say(..)) => Some(line),
            _ => scope.parser.reject(
                slice,
                "expected a single spoken line for resuming the dialogue",
            ),
        }
    }
}
