//! Scripts in plain text: one sentence on each line.

use picnic_story::diagnostic::Span;
use picnic_story::{Diagnostics, Input, Script, ScriptStep, Story, TileSelector};

use crate::command::parse_jump_command;
use crate::lower::play::inputs::InputPhrase;
use crate::lower::scope::{OBJECT, Scope};
use crate::source::typography::decode_play;
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::pattern::{is_phrase, match_any};
use crate::syntax::play::rows::{split_speech, strip_bullet, strip_heading};

const SENTENCE_HELP: &str = "a script's rows are like `Tap the drum`, `Shake the phone`, `Choose the apple`, `Ann: Hello!`, `Wait 2 seconds`, `The end` and `Play again`";

pub(super) fn compile_prose_script(
    story: &Story,
    path: &str,
    bytes: &[u8],
) -> Result<Script, Diagnostics> {
    let sources = vec![decode_play(path, bytes)?];
    let mut parser = Parser::new(&sources);
    let lines = sources[0].text.lines().map(str::trim);
    let rows =
        lines.filter(|line| !line.is_empty() && !line.starts_with("//") && !line.starts_with('#'));
    let rows = rows.map(|row| SourceSlice(strip_bullet(row).unwrap_or(row)));
    let steps = Scope::new(&mut parser, story).lower_all(rows.collect(), parse_steps);
    let steps = steps.ok_or_else(|| parser.take_diagnostics())?;
    Ok(Script {
        steps: steps.into_iter().flatten().collect(),
        sources,
        ..Script::default()
    })
}

fn parse_steps<'a>(
    scope: &mut Scope<'_, 'a>,
    row: SourceSlice<'a>,
) -> Option<Vec<(ScriptStep, Span)>> {
    let sentence = SourceSlice(row.0.trim_matches(['(', ')']).trim_end_matches('.'));
    let counted_objects =
        match_any(sentence, &["count _"]).and_then(|names| scope.find_counted_objects(names));
    let steps = match counted_objects {
        Some(objects) => (objects.into_iter())
            .filter_map(|operand| operand.resolve(&[]).object())
            .map(|object| ScriptStep::Give(Input::Tap(object)))
            .collect(),
        None => vec![parse_step(scope, row, sentence)?],
    };
    let span = scope.parser.get_span(row);
    Some(steps.into_iter().map(|step| (step, span)).collect())
}

fn parse_step<'a>(
    scope: &mut Scope<'_, 'a>,
    row: SourceSlice<'a>,
    sentence: SourceSlice<'a>,
) -> Option<ScriptStep> {
    let story = scope.story;
    let step = if let Some(name) = strip_heading(sentence, "the end") {
        ScriptStep::EndsWith(scope.parser.resolve_name(name, "ending", &story.endings)?)
    } else if let Some(name) = strip_heading(sentence, "sticker") {
        ScriptStep::Earned(
            scope
                .parser
                .resolve_name(name, "sticker", &story.stickers)?,
        )
    } else if let Some(beat) =
        strip_heading(sentence, "beat").or_else(|| match_any(sentence, &["reach _"]))
    {
        ScriptStep::Reaches(scope.resolve_beat(beat)?)
    } else if let Some(name) = match_any(sentence, &["choose _"]) {
        ScriptStep::Choose(scope.resolve_choices(name)?)
    } else if let Some((speaker, text)) = split_speech(row.0) {
        let line = scope
            .parser
            .resolve_name(SourceSlice(text), "line", &story.lines);
        ScriptStep::Says(scope.resolve_object(SourceSlice(speaker), OBJECT)?, line?)
    } else if let Some(step) = find_fixed_step(sentence) {
        step
    } else if let Some(seconds) = match_any(
        sentence,
        &["wait for _ second|seconds", "wait _ second|seconds"],
    ) {
        ScriptStep::Wait(scope.parse_duration(seconds)?)
    } else if let Some(speaker) = match_any(sentence, &["wait until _ speaks", "_ speaks"]) {
        ScriptStep::Speaks(scope.resolve_object(speaker, OBJECT)?)
    } else if let Some(name) = match_any(sentence, &["wait until _ starts", "_ starts"]) {
        ScriptStep::Playing(scope.parser.resolve_name(name, "arc", &story.arcs)?)
    } else if let Some(name) = match_any(sentence, &["wait until _ happens", "_ happens"]) {
        let event = scope
            .parser
            .resolve_name(name, "event or goal", &story.planner.events)?;
        ScriptStep::Happens(story.planner.events.name(event).to_owned())
    } else if let Some(condition) = match_any(sentence, &["wait until _"]) {
        ScriptStep::Until(scope.parse_condition(condition)?)
    } else if let Some(name) = match_any(sentence, &["jump to _"]) {
        ScriptStep::Do(parse_jump_command(scope, name)?)
    } else {
        let phrase =
            InputPhrase::parse_in_voice(sentence, true).or_else(|| InputPhrase::parse(sentence));
        let phrase = phrase.or_else(|| {
            scope
                .parser
                .reject_with_help(row, "this row is not recognised", SENTENCE_HELP)
        })?;
        ScriptStep::Give(scope.lower_input(phrase.syntax)?)
    };
    Some(step)
}

fn find_fixed_step(sentence: SourceSlice) -> Option<ScriptStep> {
    let steps = [
        ("the end", ScriptStep::Ends),
        ("play again", ScriptStep::Again),
        ("take a picture", ScriptStep::Picture),
        ("lay a tile", ScriptStep::Tile(TileSelector::Fitting)),
        ("lay a wrong tile", ScriptStep::Tile(TileSelector::Wrong)),
        ("lay the tiles", ScriptStep::Tiles),
    ];
    (steps
        .into_iter()
        .find(|entry| is_phrase(sentence, &[entry.0])))
    .map(|entry| entry.1)
}
