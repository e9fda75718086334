//! Compares the recordings in a story directory with those that its lines need.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use picnic_assets::AssetSource;
use picnic_assets::voice_over::{
    IndexEntry, MatchKind, RecordingIndex, RecordingLocation, RecordingName, Recordings,
    SpokenLine, hash_bytes,
};
use picnic_story::Id;
use picnic_story::model::Translation;

use super::request::SynthesisRequest;
use crate::loader::{StoryAssets, iter_unused_recordings};
use crate::recording_messages::describe_unused_recording;

pub struct RecordingPlan {
    pub lines: Vec<PlannedLine>,
    /// The index, restricted to files that exist.
    pub index: RecordingIndex,
    pub index_path: String,
    /// Generated recordings that no line uses.
    pub stale_recordings: Vec<GeneratedRecording>,
    /// Each warning begins with a path relative to the story directory.
    pub warnings: Vec<String>,
}

pub struct PlannedLine {
    pub name: RecordingName,
    pub speaker: String,
    pub text: String,
    pub request: SynthesisRequest,
    pub status: RecordingStatus,
    /// What a translation plays for the line: the original's recording, if it has none of its own.
    pub fallback_path: Option<String>,
}

pub enum RecordingStatus {
    /// Holds the path of the user's recording, and how its name matches.
    UserRecorded(String, MatchKind),
    Generated(GeneratedRecording),
    /// The recording was generated with different synthesis parameters.
    Outdated(GeneratedRecording),
    Missing,
    /// The line has no pronounceable text.
    Silent,
    /// The translation leaves the line as it is, so the original's recording plays.
    Untranslated,
}

/// A file whose hash shows that this command generated it.
pub struct GeneratedRecording {
    pub name: RecordingName,
    pub path: String,
    pub entry: IndexEntry,
}

impl RecordingPlan {
    /// Plans the lines of the translation `language`, or of the story's own language if it is `None`.
    pub fn new(assets: &StoryAssets, language: Option<Id<Translation>>) -> Result<Self> {
        let source = &assets.source;
        let format_path = |path: &str| format!("{}/{path}", source.name());
        let read_file = |path| source.read(path, Recordings::MAX_BYTES);
        let index_path = source
            .paths()
            .find(|path| RecordingIndex::is_index_path(path));
        let old_index = match index_path {
            Some(path) => {
                RecordingIndex::parse(&read_file(path)?).with_context(|| format_path(path))?
            }
            None => RecordingIndex::default(),
        };
        let mut plan = Self {
            lines: list_lines(assets, language)?,
            index: RecordingIndex::default(),
            index_path: index_path.unwrap_or(RecordingIndex::PATH).to_owned(),
            stale_recordings: Vec::new(),
            warnings: Vec::new(),
        };
        let line_indices: BTreeMap<_, _> = plan
            .lines
            .iter()
            .map(|line| line.name.clone())
            .zip(0..)
            .collect();
        let played_paths: BTreeSet<_> = assets.recordings.paths().collect();
        let mut explained_paths = BTreeSet::new();
        for path in source.paths() {
            let Some((name, RecordingLocation::Generated)) = RecordingName::from_path(path) else {
                continue;
            };
            // A file with no index row is not played yet, but will be unless a user's is.
            let line =
                (line_indices.get(&name).map(|&index| &mut plan.lines[index])).filter(|line| {
                    matches!(
                        line.status,
                        RecordingStatus::Missing | RecordingStatus::Silent
                    )
                });
            let bytes = read_file(path)?;
            let generated_entry = (old_index.0.get(&name)).filter(|entry| {
                entry.request_hash.is_some() && entry.content_hash == hash_bytes(&bytes)
            });
            if let Some(&entry) = generated_entry {
                plan.index.0.insert(name.clone(), entry);
                let is_in_other_language =
                    played_paths.contains(path) && !line_indices.contains_key(&name);
                let recording = GeneratedRecording {
                    name,
                    path: path.to_owned(),
                    entry,
                };
                match line {
                    Some(line) if entry.request_hash == Some(line.request.compute_hash()) => {
                        line.status = RecordingStatus::Generated(recording)
                    }
                    Some(line) => line.status = RecordingStatus::Outdated(recording),
                    None if is_in_other_language => {}
                    None => plan.stale_recordings.push(recording),
                }
            } else if line.is_some() || played_paths.contains(path) {
                let entry = build_index_entry(&bytes, None).with_context(|| format_path(path))?;
                plan.index.0.insert(name, entry);
                if let Some(line) = line {
                    line.status = RecordingStatus::UserRecorded(path.to_owned(), MatchKind::Exact);
                    plan.warnings.push(format!(
                        "{path} does not match the index, so it is treated as a user's recording; delete it to synthesise the line"
                    ));
                }
            } else {
                continue;
            }
            explained_paths.insert(path);
        }
        for (path, cause) in iter_unused_recordings(assets) {
            if !explained_paths.contains(path.as_str()) {
                (plan.warnings)
                    .push(describe_unused_recording(&assets.story, path, cause).to_string());
            }
        }
        Ok(plan)
    }
}

/// Returns the index entry for a recording's `bytes`.
pub fn build_index_entry(bytes: &[u8], request_hash: Option<u64>) -> Result<IndexEntry> {
    Ok(IndexEntry {
        duration_ms: Recordings::measure_duration_ms(bytes)?,
        request_hash,
        content_hash: hash_bytes(bytes),
    })
}

/// Returns the distinct lines, grouped by speaker and then in story order, for a voice actor.
fn list_lines(assets: &StoryAssets, language: Option<Id<Translation>>) -> Result<Vec<PlannedLine>> {
    let (story, mut lines, mut speakers_by_name) = (&assets.story, Vec::new(), BTreeMap::new());
    let mut utterances = story.list_utterances();
    utterances.sort_by_key(|utterance| utterance.speaker.index());
    for utterance in utterances {
        let line = SpokenLine::new(story, language, utterance);
        let (name, text) = (line.name.clone(), line.get_text(story));
        let speaker = story.objects.name(utterance.speaker);
        if let Some(other_speaker) = speakers_by_name.insert(name.clone(), speaker) {
            let source_name = assets.source.name();
            ensure!(
                other_speaker == speaker,
                "{source_name}: {other_speaker} and {speaker} map to the same recording directory; rename one"
            );
            continue;
        }
        let request = SynthesisRequest::from_line(story, &line)?;
        let user_recording = (assets.recordings)
            .find_recording(language, utterance.speaker, utterance.line)
            .filter(|recording| recording.location != RecordingLocation::Generated);
        lines.push(PlannedLine {
            name,
            speaker: speaker.to_owned(),
            text: text.to_owned(),
            status: match user_recording {
                Some(recording) => {
                    RecordingStatus::UserRecorded(recording.path.clone(), recording.kind)
                }
                None if request.sentences.is_empty() => RecordingStatus::Silent,
                None if language.is_some() && text == story.line_text(utterance.line) => {
                    RecordingStatus::Untranslated
                }
                None => RecordingStatus::Missing,
            },
            request,
            fallback_path: (language.and(
                (assets.recordings)
                    .select_voice(language, utterance.speaker, utterance.line)
                    .path,
            ))
            .map(str::to_owned),
        });
    }
    Ok(lines)
}
