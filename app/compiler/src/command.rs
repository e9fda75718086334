//! Designer commands in script syntax, and their resolution against a story.

use std::fmt;

use picnic_story::diagnostic::Diagnostic;
use picnic_story::{
    Choice, Diagnostics, Input, JumpTarget, Playthrough, ResolvedCommand, Story, StoryEvent,
};
use serde::Deserialize;

use crate::lower::scope::Scope;
use crate::source::text::decode_ron;
use crate::source_format;
use crate::syntax::parser::{MAX_SOURCE_NESTING, Parser, SourceSlice};

/// An instantaneous script step: `Do(input)`, `Change(step)` or `Jump(name)`. It is stored as text,
/// so it stays valid across story edits and can be sent to another device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command(String);

impl Command {
    /// Returns the command that applies `input`.
    pub fn from_input(story: &Story, input: Input) -> Self {
        Self(format!("Do({})", source_format::format_input(story, input)))
    }

    /// Returns the command that skips to the start of the arc or beat `name`.
    pub fn jump_to(name: &str) -> Self {
        Self(format!("Jump({})", source_format::format_name(name)))
    }

    /// Returns the command in script syntax.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Executes the command on `playthrough` without advancing time, and appends the resulting
    /// events to `events`.
    pub fn execute(
        &self,
        playthrough: &mut Playthrough,
        events: &mut Vec<StoryEvent>,
    ) -> Result<(), Diagnostics> {
        let story = playthrough.story().clone();
        self.resolve_and_apply(&story, |resolved| {
            playthrough.execute_command(resolved, events)
        })
    }

    /// Resolves the command against `story` and passes it to `apply`. An error from `apply` is
    /// reported at the command's text.
    pub(crate) fn resolve_and_apply(
        &self,
        story: &Story,
        apply: impl FnOnce(&ResolvedCommand) -> Result<(), String>,
    ) -> Result<(), Diagnostics> {
        #[derive(Deserialize)]
        #[serde(bound = "'de: 'a")]
        enum CommandSyntax<'a> {
            Do(SourceSlice<'a>),
            Change(SourceSlice<'a>),
            Jump(SourceSlice<'a>),
        }
        let sources = [decode_ron("command", self.0.as_bytes())?];
        let mut parser = Parser::new(&sources);
        let span = parser.get_span(SourceSlice(&sources[0].text));
        let syntax = parser.parse_file(&sources[0], 1, MAX_SOURCE_NESTING);
        let scope = &mut Scope::new(&mut parser, story);
        let resolved = syntax.and_then(|syntax| match syntax {
            CommandSyntax::Do(input) => parse_input_command(scope, input),
            CommandSyntax::Change(step) => parse_change_command(scope, step),
            CommandSyntax::Jump(name) => parse_jump_command(scope, name),
        });
        let resolved = resolved.ok_or_else(|| parser.take_diagnostics())?;
        apply(&resolved).map_err(|message| {
            let help = None;
            Diagnostics::from_diagnostics(
                &sources,
                vec![Diagnostic {
                    span,
                    message,
                    help,
                }],
            )
        })
    }
}

impl From<String> for Command {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(crate) fn parse_input_command<'a>(
    scope: &mut Scope<'_, 'a>,
    slice: SourceSlice<'a>,
) -> Option<ResolvedCommand> {
    #[derive(Deserialize)]
    #[serde(bound = "'de: 'a")]
    enum OfferedInputSyntax<'a> {
        Choose(SourceSlice<'a>),
        Tile(String),
    }
    if !slice.0.starts_with("Choose") && !slice.0.starts_with("Tile") {
        return scope.parse_input(slice).map(ResolvedCommand::Input);
    }
    let choice_name = match scope.parser.parse_value(slice)? {
        OfferedInputSyntax::Tile(name) => return Some(ResolvedCommand::PlaceTile(name)),
        OfferedInputSyntax::Choose(choice_name) => choice_name,
    };
    let (story, text) = (scope.story, ron::from_str::<String>(choice_name.0).ok());
    let matches_exactly = |&(id, choice): &(_, &Choice)| {
        [story.choices.name(id), story.line_text(choice.line)]
            .map(Some)
            .contains(&text.as_deref())
    };
    let exact_ids: Vec<_> = story
        .choices
        .iter()
        .filter(matches_exactly)
        .map(|entry| entry.0)
        .collect();
    let matched_ids = Some(exact_ids).filter(|ids| !ids.is_empty());
    matched_ids
        .or_else(|| scope.resolve_choices(choice_name))
        .map(ResolvedCommand::Choose)
}

pub(crate) fn parse_change_command<'a>(
    scope: &mut Scope<'_, 'a>,
    slice: SourceSlice<'a>,
) -> Option<ResolvedCommand> {
    let (error_count, step) = (scope.parser.error_count(), scope.parse_step(slice)?);
    scope.check_instantaneous(
        &step,
        "a change must be instantaneous; this step has a duration",
        None,
    );
    (scope.parser.error_count() == error_count).then_some(ResolvedCommand::Change(step))
}

pub(crate) fn parse_jump_command(scope: &mut Scope, slice: SourceSlice) -> Option<ResolvedCommand> {
    let story = scope.story;
    let text = ron::from_str(slice.0).unwrap_or_else(|_| slice.0.to_owned());
    let target = (story.arcs.find(&text).map(JumpTarget::Arc))
        .or_else(|| story.beats.find(&text).map(JumpTarget::Beat))
        .or_else(|| match scope.find_beats(&text)[..] {
            [beat] => Some(JumpTarget::Beat(beat)),
            _ => None,
        });
    let names = story.arcs.names().chain(story.beats.names());
    (target.map(ResolvedCommand::Jump)).or_else(|| {
        scope
            .parser
            .report_unknown_name(slice, "arc or beat", names)
    })
}
