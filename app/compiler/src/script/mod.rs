//! Compiles and records scripts of simulated player input.

mod prose;
mod recording;

pub use recording::{record_script, record_script_with_rng};

use std::collections::{BTreeMap, BTreeSet};

use picnic_story::diagnostic::Span;
use picnic_story::model::LocationKind;
use picnic_story::{Diagnostics, PlayHistory, Script, ScriptStep, Story, TileSelector};
use serde::Deserialize;

use crate::command::{parse_change_command, parse_input_command, parse_jump_command};
use crate::lower::scope::Scope;
use crate::source::text::decode_ron;
use crate::syntax::parser::{MAX_SOURCE_NESTING, Parser, SourceSlice, is_play_path};

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", rename = "File")]
struct ScriptSyntax<'a> {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    luck: Vec<u64>,
    #[serde(default)]
    remembers: BTreeMap<String, String>,
    #[serde(default)]
    found: BTreeSet<String>,
    steps: Vec<SourceSlice<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
enum ScriptStepSyntax<'a> {
    Do(SourceSlice<'a>),
    Change(SourceSlice<'a>),
    Jump(SourceSlice<'a>),
    Wait(SourceSlice<'a>),
    Until(SourceSlice<'a>),
    Playing(SourceSlice<'a>),
    Speaks(SourceSlice<'a>),
    Says(SourceSlice<'a>, SourceSlice<'a>),
    Reaches(SourceSlice<'a>),
    Choose(SourceSlice<'a>),
    Hand,
    Tile(TileSelector),
    Tiles,
    Titles,
    Happens(SourceSlice<'a>),
    Flashback,
    Ends,
    Earned(SourceSlice<'a>),
    Again,
    Picture,
}

/// Parses a script for `story`. It is in plain text if `path` ends in `.txt`, and otherwise in RON.
pub fn compile_script(story: &Story, path: &str, bytes: &[u8]) -> Result<Script, Diagnostics> {
    if is_play_path(path) {
        return prose::compile_prose_script(story, path, bytes);
    }
    let sources = vec![decode_ron(path, bytes)?];
    let mut parser = Parser::new(&sources);
    let file: Option<ScriptSyntax> = parser.parse_file(&sources[0], VERSION, MAX_SOURCE_NESTING);
    let file = file.ok_or_else(|| parser.take_diagnostics())?;
    let steps = Scope::new(&mut parser, story).lower_all(file.steps, parse_step);
    let (steps, scripted_draws) = (steps.ok_or_else(|| parser.take_diagnostics())?, file.luck);
    let history = PlayHistory {
        variables: file.remembers,
        endings: file.found,
        ..PlayHistory::default()
    };
    Ok(Script {
        steps,
        history: Some(history).filter(|history| *history != PlayHistory::default()),
        scripted_draws,
        sources,
    })
}

fn parse_step<'a>(scope: &mut Scope<'_, 'a>, slice: SourceSlice<'a>) -> Option<(ScriptStep, Span)> {
    let step = match scope.parser.parse_value(slice)? {
        ScriptStepSyntax::Do(input) => ScriptStep::Do(parse_input_command(scope, input)?),
        ScriptStepSyntax::Change(step) => ScriptStep::Do(parse_change_command(scope, step)?),
        ScriptStepSyntax::Jump(name) => ScriptStep::Do(parse_jump_command(scope, name)?),
        ScriptStepSyntax::Wait(seconds) => ScriptStep::Wait(scope.parse_duration(seconds)?),
        ScriptStepSyntax::Until(condition) => ScriptStep::Until(scope.parse_condition(condition)?),
        ScriptStepSyntax::Playing(arc) => {
            ScriptStep::Playing(scope.parser.resolve_name(arc, "arc", &scope.story.arcs)?)
        }
        ScriptStepSyntax::Speaks(speaker) => ScriptStep::Speaks(
            scope.resolve_object(speaker, &[LocationKind::Character, LocationKind::Prop])?,
        ),
        ScriptStepSyntax::Says(speaker, raw_text) => {
            let speaker =
                scope.resolve_object(speaker, &[LocationKind::Character, LocationKind::Prop])?;
            let (lines, text) = (
                &scope.story.lines,
                scope.parser.parse_value::<String>(raw_text)?,
            );
            let line = lines.find(&text);
            ScriptStep::Says(
                speaker,
                line.or_else(|| {
                    scope
                        .parser
                        .report_unknown_name(raw_text, "line", lines.names())
                })?,
            )
        }
        ScriptStepSyntax::Reaches(beat) => ScriptStep::Reaches(scope.resolve_beat(beat)?),
        ScriptStepSyntax::Choose(name) => ScriptStep::Choose(scope.resolve_choices(name)?),
        ScriptStepSyntax::Hand => ScriptStep::Hand,
        ScriptStepSyntax::Tile(selector) => ScriptStep::Tile(selector),
        ScriptStepSyntax::Tiles => ScriptStep::Tiles,
        ScriptStepSyntax::Titles => ScriptStep::Titles,
        ScriptStepSyntax::Happens(event) => {
            scope
                .parser
                .resolve_name(event, "event or goal", &scope.story.planner.events)?;
            ScriptStep::Happens(event.name().to_owned())
        }
        ScriptStepSyntax::Flashback => ScriptStep::Flashback,
        ScriptStepSyntax::Ends => ScriptStep::Ends,
        ScriptStepSyntax::Earned(name) => ScriptStep::Earned((scope.parser).resolve_name(
            name,
            "sticker",
            &scope.story.stickers,
        )?),
        ScriptStepSyntax::Again => ScriptStep::Again,
        ScriptStepSyntax::Picture => ScriptStep::Picture,
    };
    Some((step, scope.parser.get_span(slice)))
}
