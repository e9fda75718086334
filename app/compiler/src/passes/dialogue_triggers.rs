//! The pass that generates an arc and a reaction for each dialogue that starts automatically.

use picnic_story::model::{Action, Condition, Dialogue, Node, NodeKind, Reaction, Variable};
use picnic_story::{Id, Story, StoryArc};

use super::dialogues::iter_dialogues;
use super::reactions::{create_reactions, lower_hint};
use super::scenes::list_priority_names;
use crate::lower::scope::{Scope, with_scope};
use crate::syntax::ast::{self, File, InterruptPolicy};
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::pattern::match_any;

/// The values of the variable that a dialogue has if it starts once, or is ranked in a play.
const IDLE: i32 = 0;
const RUNNING: i32 = 1;
const FINISHED: i32 = 2;

/// Returns the names of the dialogues that rank highest by default.
pub(super) fn iter_interrupting<'a>(files: &[File<'a>]) -> impl Iterator<Item = SourceSlice<'a>> {
    iter_dialogues(files).filter_map(|(name, dialogue)| {
        (dialogue.on.is_some() || dialogue.interrupts).then_some(name)
    })
}

/// Returns the names of the dialogues that start with the story.
pub(super) fn iter_opening_dialogues<'a>(
    files: &[File<'a>],
) -> impl Iterator<Item = SourceSlice<'a>> {
    iter_dialogues(files).filter_map(|(name, dialogue)| {
        (dialogue.opens && dialogue.on.is_none() && !dialogue.interrupts).then_some(name)
    })
}

/// A variable, and its values while a dialogue is running and after it has finished.
#[derive(Clone, Copy)]
struct Latch {
    variable: Id<Variable>,
    running_value: i32,
    final_value: i32,
}

impl Latch {
    fn create_test(self, value: i32) -> Condition {
        Condition::Within(self.variable, value, value)
    }
}

struct TriggeredDialogue<'f, 'a> {
    name: SourceSlice<'a>,
    syntax: &'f ast::Dialogue<'a>,
    dialogue: Id<Dialogue>,
    arc: Id<StoryArc>,
    /// The inputs that start it, if any do.
    inputs: Option<SourceSlice<'a>>,
    /// The condition that starts it when it first holds, if one does.
    condition: Option<SourceSlice<'a>>,
    /// True if a play's `Priority` lists it, so that it can interrupt another that an input started.
    is_ranked: bool,
    latch: Option<Latch>,
}

pub(super) fn lower_dialogue_triggers<'a>(
    parser: &mut Parser<'a>,
    files: &[File<'a>],
    story: &mut Story,
) {
    let (reactions, arcs): (Vec<_>, Vec<_>) = with_scope(parser, story, |scope| {
        let mut dialogues = list_triggered_dialogues(scope, files);
        assign_latches(scope, &mut dialogues);
        (dialogues
            .iter()
            .map(|entry| lower_trigger(scope, entry, &dialogues)))
        .unzip()
    });
    story.reactions.extend(reactions.into_iter().flatten());
    for (id, condition, resumes, body) in arcs {
        let arc = story.arcs.get_mut(id);
        (arc.condition, arc.resumes) = (condition, resumes);
        story.scenes.get_mut(arc.scene).body = body;
    }
}

fn list_triggered_dialogues<'f, 'a>(
    scope: &mut Scope<'_, 'a>,
    files: &'f [File<'a>],
) -> Vec<TriggeredDialogue<'f, 'a>> {
    let story = scope.story;
    let ranked_arcs: Vec<_> = (list_priority_names(scope.parser, files)
        .into_iter()
        .flatten())
    .filter(|name| scope.parser.is_prose(name.0))
    .filter_map(|name| story.arcs.find_normalized(name.0))
    .collect();
    let create_entry = |(name, syntax): (SourceSlice<'a>, &'f ast::Dialogue<'a>)| {
        if let Some(slice) = syntax.hint.filter(|_| syntax.on.is_none()) {
            scope.parser.reject::<()>(
                slice,
                "`Hint` must directly follow a wait for the player, or a `Starts` with an input",
            );
        }
        if syntax.on.is_none() && !syntax.opens {
            let message = "`when` requires a dialogue with a start trigger (`on` or `opens`)";
            return scope.parser.reject(syntax.when?, message);
        }
        let condition = (syntax.on.filter(|slice| scope.parser.is_prose(slice.0)))
            .and_then(|slice| match_any(slice, &["when|once _"]))
            .filter(|&text| !scope.is_input_phrase(text));
        let arc = story.arcs.find(name.name())?;
        Some(TriggeredDialogue {
            name,
            syntax,
            dialogue: story.dialogues.find(name.name())?,
            arc,
            inputs: syntax.on.filter(|_| condition.is_none()),
            condition,
            is_ranked: ranked_arcs.contains(&arc),
            latch: None,
        })
    };
    iter_dialogues(files).filter_map(create_entry).collect()
}

/// The dialogues that an input starts share one variable, so that only one of them runs at a time.
/// One that is ranked, or that a condition starts, has its own.
fn assign_latches(scope: &mut Scope, dialogues: &mut [TriggeredDialogue]) {
    let is_exclusive = |entry: &TriggeredDialogue| entry.inputs.is_some() && !entry.is_ranked;
    let names = dialogues
        .iter()
        .filter(|entry| is_exclusive(entry))
        .map(|entry| entry.name.name());
    let value_names: Vec<_> = [""].into_iter().chain(names).map(str::to_owned).collect();
    let max = value_names.len() as i32 - 1;
    let shared_variable = (max > 0).then(|| {
        scope.intern_variable(
            "started",
            Variable {
                min: 0,
                max,
                value_names,
            },
        )
    });
    let mut values = 1..;
    for entry in dialogues
        .iter_mut()
        .filter(|entry| entry.syntax.on.is_some())
    {
        entry.latch = Some(match shared_variable.filter(|_| is_exclusive(entry)) {
            Some(variable) => Latch {
                variable,
                running_value: values.next().unwrap_or_default(),
                final_value: IDLE,
            },
            None => Latch {
                variable: scope.intern_variable(
                    &format!("started {}", entry.name.name()),
                    Variable::with_range(IDLE, FINISHED),
                ),
                running_value: RUNNING,
                final_value: if entry.inputs.is_some() {
                    IDLE
                } else {
                    FINISHED
                },
            },
        });
    }
}

/// An arc, with its condition, whether it resumes, and its steps.
type ArcDefinition = (Id<StoryArc>, Condition, Option<bool>, Node);

fn lower_trigger<'a>(
    scope: &mut Scope<'_, 'a>,
    entry: &TriggeredDialogue<'_, 'a>,
    dialogues: &[TriggeredDialogue],
) -> (Vec<Reaction>, ArcDefinition) {
    let (syntax, origin) = (entry.syntax, scope.parser.get_span(entry.name));
    scope.dialogue = Some(entry.dialogue);
    let mut condition = (scope.parse_optional_condition(syntax.when)).unwrap_or(Condition::ALWAYS);
    let create_node = |kind| Node { kind, origin };
    let assign = |variable, value| create_node(NodeKind::Do(Action::Set(variable, value)));
    let mut steps = vec![create_node(NodeKind::Play(
        scope.story.dialogues[entry.dialogue].scene,
        Vec::new(),
    ))];
    let mut reactions = Vec::new();
    if let Some(latch) = entry.latch {
        let mut conditions = vec![latch.create_test(IDLE), condition];
        conditions.extend(syntax.during_choices.then_some(Condition::Choosing));
        condition = latch.create_test(latch.running_value);
        steps.push(assign(latch.variable, latch.final_value));
        if let Some(slice) = entry.inputs {
            // An input is ignored, not queued, while a dialogue that it cannot interrupt is running.
            let higher_dialogues = dialogues
                .iter()
                .filter(|other| other.arc.index() < entry.arc.index() && other.inputs.is_some());
            let higher_latches = higher_dialogues
                .filter_map(|other| other.latch.filter(|other| other.variable != latch.variable));
            conditions.extend(higher_latches.map(|other| other.create_test(IDLE)));
            let has_started = syntax
                .once
                .then(|| scope.generate_variable("once", entry.name, 1));
            conditions.extend(has_started.map(|variable| Condition::Within(variable, 0, 0)));
            let mut body = assign(latch.variable, latch.running_value);
            if let Some(variable) = has_started {
                body = create_node(NodeKind::Sequence(vec![body, assign(variable, 1)]));
            }
            let reaction = Reaction {
                triggers: Vec::new(),
                condition: Condition::All(conditions),
                body,
                hint: syntax.hint.and_then(|line| lower_hint(scope, line)),
                starts_dialogue: true,
                origin: scope.parser.get_span(slice),
            };
            reactions = create_reactions(scope.parse_triggers(slice).unwrap_or_default(), reaction);
        } else {
            conditions.extend(
                entry
                    .condition
                    .and_then(|slice| scope.parse_condition(slice)),
            );
            condition = Condition::Any(vec![condition, Condition::All(conditions)]);
            steps.insert(0, assign(latch.variable, latch.running_value));
        }
    }
    let resumes = syntax
        .interrupted
        .map(|policy| policy == InterruptPolicy::Resume);
    (
        reactions,
        (
            entry.arc,
            condition,
            resumes,
            create_node(NodeKind::Sequence(steps)),
        ),
    )
}
