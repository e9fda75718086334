//! Checks that a story's audio decodes, and reports each recording that is not matched exactly.

use anyhow::Result;
use picnic_analysis::check::{Finding, FindingKind};
use picnic_assets::AssetSource;
use picnic_assets::voice_over::{MatchKind, RecordingLocation, Recordings, UnusedCause};
use picnic_audio::Clip;

use super::FileFindings;
use super::report::format_count;
use crate::loader::{StoryAssets, iter_unused_recordings};
use crate::recording_messages::{
    FileMessage, describe_unused_recording, list_reworded_recordings, quote_line,
    remove_control_characters,
};

const MAX_LISTED_MATCHES: usize = 20;

/// Loading reads only the headers of a file, and trusts the index of generated recordings.
pub fn check_audio_files(assets: &StoryAssets) -> Vec<Finding> {
    let source = &assets.source;
    let check_file = |(path, is_generated): (&str, bool)| {
        let decode_file = || -> Result<()> {
            let bytes = source.read(path, Recordings::MAX_BYTES)?;
            match is_generated {
                true => _ = Recordings::measure_duration(&bytes)?,
                false => _ = Clip::decode(&bytes)?,
            }
            Ok(())
        };
        let message = FileMessage {
            statement: format!("cannot be played: {:#}", decode_file().err()?),
            path: path.to_owned(),
            help: match is_generated {
                true => "delete it, and `picnic voice` records it again".to_owned(),
                false => "export or copy the file again".to_owned(),
            },
        };
        let text = message.format_with_help(source.name());
        Some(Finding::from_error(FindingKind::MissingRecording, &text))
    };
    (assets.recordings.iter())
        .map(|recording| {
            (
                &*recording.path,
                recording.location == RecordingLocation::Generated,
            )
        })
        .chain(assets.sounds.paths().map(|path| (path, false)))
        .filter_map(check_file)
        .collect()
}

/// Reports the recordings that are unused, ambiguous or inexact, and the gaps in each translation's.
pub(super) fn report_matches(assets: &StoryAssets) -> FileFindings {
    let (story_name, mut findings) = (assets.source.name(), FileFindings::default());
    for (path, cause) in iter_unused_recordings(assets) {
        let text =
            describe_unused_recording(&assets.story, path, cause).format_with_help(story_name);
        if matches!(
            cause,
            UnusedCause::SeveralLines(..) | UnusedCause::SeveralFiles(..)
        ) {
            (findings.problems).push(Finding::from_error(FindingKind::AmbiguousRecording, &text));
        } else {
            (findings.notes).push(Finding::from_note(FindingKind::UnusedFile, &text));
        }
    }
    let reworded_texts = (list_reworded_recordings(assets).into_iter())
        .map(|message| message.format_with_help(story_name));
    let inexact_texts = reworded_texts.chain(describe_first_word_matches(assets));
    (findings.notes)
        .extend(inexact_texts.map(|text| Finding::from_note(FindingKind::InexactRecording, &text)));
    let gap_texts = describe_translation_gaps(assets);
    (findings.notes)
        .extend(gap_texts.map(|text| Finding::from_note(FindingKind::MissingRecording, &text)));
    findings
}

fn describe_first_word_matches(assets: &StoryAssets) -> Option<String> {
    let recordings =
        (assets.recordings.iter()).filter(|recording| recording.kind == MatchKind::FirstWords);
    let mut rows: Vec<_> = recordings
        .map(|recording| {
            format!(
                "{} is {}",
                recording.path,
                quote_line(&assets.story, &recording.line)
            )
        })
        .map(|row| remove_control_characters(&row))
        .collect();
    let heading = format!(
        "the first words of a line name {}",
        format_count(rows.len(), "recording")
    );
    if rows.len() > MAX_LISTED_MATCHES {
        rows.truncate(MAX_LISTED_MATCHES);
        rows.push("... `picnic voice --list` shows them all".to_owned());
    }
    (!rows.is_empty()).then(|| format!("{heading}\n  {}", rows.join("\n  ")))
}

/// Describes what is heard in each translation that has some recordings, but not all.
fn describe_translation_gaps(assets: &StoryAssets) -> impl Iterator<Item = String> {
    let (story, recordings) = (&assets.story, &assets.recordings);
    let utterances = story.list_utterances();
    story.languages.iter().filter_map(move |(language, _)| {
        let missing_utterances = utterances.iter().filter(|utterance| {
            (recordings.find_recording(Some(language), utterance.speaker, utterance.line)).is_none()
        });
        let missing_count = missing_utterances.clone().count();
        if missing_count == 0 || missing_count == utterances.len() {
            return None;
        }
        let hint_count = (missing_utterances.filter(|utterance| story.lines[utterance.line].is_built_in())).count();
        let code = story.languages.name(language);
        let consequence = match recordings.is_dubbed(language) {
            true => "most lines have one, so the translated lines among them play as babble",
            false => "they play as in the original until most lines have one",
        };
        Some(format!(
            "`{code}` has no recording of {} and {}; {consequence}\n  = help: `picnic voice STORY --list --language {code}` lists them",
            format_count(missing_count - hint_count, "line"),
            format_count(hint_count, "built-in hint"),
        ))
    })
}
