//! Lowers the choices of a dialogue.

use picnic_story::model::{
    Action, ChoiceTarget, Condition, Node, NodeKind, Variable, normalize_name,
};
use picnic_story::{Beat, Choice, Id, Input, StoryObject, Table, Topic};

use crate::lower::scope::{OBJECT, Scope};
use crate::syntax::ast;
use crate::syntax::parser::SourceSlice;

/// The choice to lower, and its place in the dialogue.
pub(super) struct ChoiceSite<'f, 'a> {
    pub syntax: &'f ast::Choice<'a>,
    pub source_beat: Id<Beat>,
    pub target: Id<Beat>,
    /// Who reads the choice aloud, unless it names a speaker.
    pub default_speaker: Option<Id<StoryObject>>,
    /// True if a choice with other words leads to `target` too.
    pub is_target_shared: bool,
}

/// Adds the choice to `choices`, once for each version of its words, and returns their ids.
pub(super) fn lower_choice<'a>(
    scope: &mut Scope<'_, 'a>,
    choices: &mut Table<Choice>,
    site: &ChoiceSite<'_, 'a>,
) -> Option<Vec<Id<Choice>>> {
    let syntax = site.syntax;
    let triggers = syntax
        .trigger
        .map_or(Some(Vec::new()), |slice| scope.parse_triggers(slice))?;
    let picture = match syntax
        .trigger
        .filter(|trigger| std::ptr::eq(trigger.0, syntax.picture.0))
    {
        Some(slice) => get_input_picture(scope, slice, triggers.first()?.0)?,
        None => scope.resolve_picture(syntax.picture)?,
    };
    let lines = scope.parse_plain_line(syntax.say)?;
    let speaker = match syntax.by {
        Some(speaker_name) => scope.resolve_object(speaker_name, OBJECT)?,
        None => site.default_speaker.or_else(|| {
            (scope.parser).reject(
                syntax.say,
                "the dialogue has no speaker to read this choice aloud",
            )
        })?,
    };
    let mut conditions = vec![scope.parse_optional_condition(syntax.when)?];
    for &(slice, is_required) in &syntax.guards {
        let condition = scope.parse_condition(slice)?;
        conditions.push(if is_required {
            condition
        } else {
            Condition::Not(Box::new(condition))
        });
    }
    let (triggers, completions): (Vec<_>, Vec<_>) = triggers.into_iter().unzip();
    // Which of several inputs was given is not known here, so only a single input is completed.
    let mut steps: Vec<_> = completions
        .into_iter()
        .flatten()
        .filter(|_| triggers.len() == 1)
        .collect();
    if syntax.once {
        let (is_available, step) = lower_once(scope, site);
        conditions.push(is_available);
        steps.extend(step);
    }
    for &slice in syntax.then.iter().chain(&syntax.directions) {
        let step = match scope.parser.is_prose(slice.0) {
            true => scope.parse_direction(slice)?,
            false => scope.parse_step(slice)?,
        };
        let message = "a choice must be instantaneous; move this step to the choice's target beat";
        scope.check_instantaneous(&step, message, None);
        steps.push(step);
    }
    let effect = scope.create_node(syntax.say, NodeKind::Sequence(steps));
    let add_version = |(condition, line): (Condition, _)| {
        let mut name = format!(
            "{}: {}",
            scope.story.beats.name(site.source_beat),
            scope.interned.lines.name(line)
        );
        while choices.find(&name).is_some() {
            name.push('+');
        }
        let version_condition = Some(condition).filter(|condition| !condition.is_always());
        let choice = Choice {
            picture,
            line,
            speaker,
            target: ChoiceTarget::Beat(site.target),
            condition: Condition::All(
                conditions
                    .iter()
                    .cloned()
                    .chain(version_condition)
                    .collect(),
            ),
            triggers: triggers.clone(),
            effect: effect.clone(),
        };
        choices.intern(&name, choice)
    };
    Some(lines.into_iter().map(add_version).collect())
}

/// Returns the condition under which a `once` choice is still offered, and any step that records it.
fn lower_once(scope: &mut Scope, site: &ChoiceSite) -> (Condition, Option<Node>) {
    if !site.is_target_shared {
        return (
            Condition::Not(Box::new(scope.create_played_condition(site.target))),
            None,
        );
    }
    let say = site.syntax.say;
    let name = format!(
        "chosen {}: {}",
        scope.story.beats.name(site.target),
        normalize_name(say.0)
    );
    let flag = scope.intern_variable(&name, Variable::flag());
    let step = scope.create_node(SourceSlice(&say.0[..0]), NodeKind::Do(Action::Set(flag, 1)));
    (Condition::Within(flag, 0, 0), Some(step))
}

/// Returns the picture for a choice that has only an input: its shape, its object, or a phone.
fn get_input_picture(scope: &mut Scope, slice: SourceSlice, input: Input) -> Option<Topic> {
    let object = match input.subject() {
        _ if let Input::Draw(shape) = input => return Some(Topic::Shape(shape)),
        Some(subject) => subject.object(),
        None => scope.story.objects.find_normalized("phone"),
    };
    let help = "put one first, as in `(tree, when the phone is shaken)`";
    (object.map(Topic::Object)).or_else(|| {
        scope
            .parser
            .reject_with_help(slice, "this choice needs a picture", help)
    })
}
