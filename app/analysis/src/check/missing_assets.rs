//! Lint for lines that have no recording or no translation.

use std::collections::HashSet;

use picnic_story::model::SpeechLanguage;
use picnic_story::{Story, Utterance};

use super::finding::{Finding, FindingBuilder, FindingKind};
use super::observation::{Observation, ObservationLog};

/// Returns the versions of a line with a variable that are never said, although another version is.
fn find_impossible_texts<'a>(
    story: &'a Story,
    utterances: &[Utterance],
    observations: &ObservationLog,
) -> HashSet<&'a str> {
    let (spoken, unspoken): (Vec<&Utterance>, Vec<_>) = utterances.iter().partition(|utterance| {
        observations.contains(Observation::LineSpoken(utterance.speaker, utterance.line))
    });
    let get_origin = |utterance: &Utterance| story.lines[utterance.line].origin;
    let spoken_origins: HashSet<_> = spoken.iter().copied().map(get_origin).collect();
    let spoken_lines: HashSet<_> = spoken.iter().map(|utterance| utterance.line).collect();
    (unspoken.into_iter())
        .filter(|utterance| {
            !story.lines[utterance.line].is_built_in()
                && spoken_origins.contains(&get_origin(utterance))
                && !spoken_lines.contains(&utterance.line)
        })
        .map(|utterance| story.line_text(utterance.line))
        .collect()
}

pub(super) fn find_missing_assets(
    story: &Story,
    observations: &ObservationLog,
    is_exhaustive: bool,
    problems: &mut Vec<Finding>,
    notes: &mut Vec<Finding>,
) {
    let mut utterances = story.list_utterances();
    let impossible_texts = match is_exhaustive {
        true => find_impossible_texts(story, &utterances, observations),
        false => HashSet::new(),
    };
    utterances.retain(|utterance| !impossible_texts.contains(story.line_text(utterance.line)));
    let create_builder = |kind, missing_utterances: &[&Utterance], count, asset_name: &str| {
        let to_observation =
            |utterance: &Utterance| Observation::LineSpoken(utterance.speaker, utterance.line);
        let example = (missing_utterances.iter()).min_by_key(|utterance| {
            (
                story.lines[utterance.line].is_built_in(),
                !observations.contains(to_observation(utterance)),
            )
        });
        let span = example.map_or(Default::default(), |utterance| {
            story.lines[utterance.line].origin
        });
        let message = match (example, count - 1) {
            (None, _) => format!("a title has no {asset_name}"),
            (Some(utterance), 0) => format!(
                "\"{}\" has no {asset_name}",
                story.line_text(utterance.line)
            ),
            (Some(utterance), other_count) => format!(
                "\"{}\" and {other_count} more have no {asset_name}",
                story.line_text(utterance.line)
            ),
        };
        FindingBuilder::new(kind, span, message).with_route(
            example.and_then(|utterance| observations.find_route(story, to_observation(utterance))),
        )
    };
    let (unrecorded_hints, unrecorded_lines): (Vec<_>, Vec<_>) = (utterances.iter())
        .filter(|utterance| !story.lines[utterance.line].is_recorded_by(utterance.speaker))
        .partition(|utterance| story.lines[utterance.line].is_built_in());
    let remedy = match SpeechLanguage::from_code(&story.language) {
        Some(_) => "until `picnic voice` records them",
        None => "until you record them; `picnic voice --list` lists them",
    };
    if !unrecorded_lines.is_empty() {
        let count = unrecorded_lines.len();
        let builder = create_builder(
            FindingKind::MissingRecording,
            &unrecorded_lines,
            count,
            "recording",
        );
        // People record a story a few lines at a time, but `picnic voice` leaves no gap, so a gap
        // means that it has not been run since an edit.
        if story.has_synthesised_voices {
            problems.push(
                builder
                    .with_help("run `picnic voice` to record the missing lines")
                    .build_problem(story),
            );
        } else {
            let subject = match unrecorded_hints.is_empty() {
                true => "these lines",
                false => "these lines and each character's built-in hints",
            };
            let help = format!("{subject} play as synthesised babble {remedy}");
            notes.push(builder.with_help(help).with_route(None).build_note(story));
        }
    } else if let Some(hint) = unrecorded_hints.first() {
        let text = format!(
            "built-in hints such as \"{}\" have no recording\n  = help: they play as synthesised babble {remedy}",
            story.line_text(hint.line)
        );
        notes.push(Finding::from_note(FindingKind::MissingRecording, &text));
    }
    for language in story.languages() {
        let is_missing = |text: &str| story.find_translation(text, language).is_none();
        let count = story
            .list_translatable_texts()
            .into_iter()
            .filter(|&phrase| is_missing(phrase) && !impossible_texts.contains(phrase))
            .count();
        if count > 0 {
            let lines: Vec<_> = utterances
                .iter()
                .filter(|utterance| is_missing(story.line_text(utterance.line)))
                .collect();
            let asset_name = format!("translation into `{language}`");
            let help = format!(
                "`picnic translate STORY {language}` lists the missing lines, with an empty `msgstr`"
            );
            problems.push(
                create_builder(FindingKind::MissingTranslation, &lines, count, &asset_name)
                    .with_help(help)
                    .build_problem(story),
            );
        }
    }
}
