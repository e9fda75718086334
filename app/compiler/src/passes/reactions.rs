//! The pass that reads reactions and their hints.

use picnic_story::model::{Action, Node, NodeKind, Reaction, Remark};
use picnic_story::{Input, Story};

use crate::lower::scope::{Scope, with_scope};
use crate::syntax::ast::{self, File};
use crate::syntax::parser::{Parser, SourceSlice};

pub(super) fn lower_reactions<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let reactions: Vec<_> = with_scope(parser, story, |scope| {
        let syntax = files.iter().flat_map(|file| &file.reactions);
        syntax
            .filter_map(|reaction| lower_reaction(scope, reaction))
            .flatten()
            .collect()
    });
    story.reactions.extend(reactions);
}

fn lower_reaction<'a>(
    scope: &mut Scope<'_, 'a>,
    syntax: &ast::Reaction<'a>,
) -> Option<Vec<Reaction>> {
    let triggers = scope.parse_triggers(syntax.on);
    let when = scope.parse_optional_condition(syntax.when);
    let hint = syntax.hint.and_then(|slice| lower_hint(scope, slice));
    let body = match syntax.then {
        Some(body_slice) => scope.parse_step(body_slice)?,
        None => Node::empty(scope.parser.get_span(syntax.on)),
    };
    let help = match scope.parser.is_prose(syntax.on.0) {
        true => {
            "write a dialogue that starts with this input, as in `Starts: when the drum is tapped`"
        }
        false => "set a variable here, and move this step to an arc that waits for the variable",
    };
    scope.check_instantaneous(
        &body,
        "a reaction must be instantaneous; this step has a duration",
        Some(help),
    );
    let reaction = Reaction {
        triggers: Vec::new(),
        condition: when?,
        body,
        hint,
        starts_dialogue: false,
        origin: scope.parser.get_span(syntax.on),
    };
    Some(create_reactions(triggers?, reaction))
}

/// Returns `reaction` with `triggers`. A trigger that needs a step of its own gets a copy.
pub(super) fn create_reactions(
    triggers: Vec<(Input, Option<Node>)>,
    mut reaction: Reaction,
) -> Vec<Reaction> {
    let mut reactions = Vec::new();
    for (input, completion) in triggers {
        let Some(completion) = completion else {
            reaction.triggers.push(input);
            continue;
        };
        let mut copy = reaction.clone();
        copy.triggers = vec![input];
        copy.body.kind = NodeKind::Sequence(vec![completion, reaction.body.clone()]);
        reactions.push(copy);
    }
    if reactions.is_empty() || !reaction.triggers.is_empty() {
        reactions.push(reaction);
    }
    reactions
}

pub(super) fn lower_hint<'a>(scope: &mut Scope<'_, 'a>, slice: SourceSlice<'a>) -> Option<Remark> {
    let is_prose = scope.parser.is_prose(slice.0);
    let message = match is_prose {
        true => "a hint must be one line by one speaker, such as `Ann: Over here!`",
        false => "a hint must be a single `Say` step, such as `Say(Ann, \"Over here!\")`",
    };
    if !is_prose && !slice.0.starts_with("Say") {
        return scope.parser.reject(slice, message);
    }
    let NodeKind::Do(ref action @ Action::Say(_, _, ref directions)) =
        scope.parse_step(slice)?.kind
    else {
        return scope.parser.reject(slice, message);
    };
    if !is_prose && (directions.mood.is_some() || directions.addressee.is_some()) {
        let message =
            "a hint cannot set a mood or an addressee; expected only a gesture or `about`";
        return scope.parser.reject(slice, message);
    }
    Remark::from_say_action(action, &[])
}
