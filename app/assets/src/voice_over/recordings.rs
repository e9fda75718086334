//! Locates a story's recordings and applies their durations.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use picnic_audio::Clip;
use picnic_story::model::Translation;
use picnic_story::{Id, Line, Playthrough, Story, StoryEvent, StoryObject, TICKS_PER_SECOND};

use super::assignment::{Slot, assign_files};
use super::{MatchKind, RecordingIndex, RecordingLocation, SpokenLine, UnusedCause, hash_bytes};

const OPENING_SECONDS: u32 = 30;

/// A language, which is `None` for the story's own, with a speaker and a line.
type VoiceKey = (Option<Id<Translation>>, Id<StoryObject>, Id<Line>);

/// The recording of each line of one story, in each of its languages.
#[derive(Clone, Debug, Default)]
pub struct Recordings {
    /// Indices into `recordings`. `None` marks a line that a dubbed language lacks.
    indices: HashMap<VoiceKey, Option<usize>>,
    recordings: Vec<Recording>,
    dubbed_languages: Vec<Id<Translation>>,
    unused_files: Vec<(String, UnusedCause)>,
}

/// A file that is played for a line.
#[derive(Clone, Debug)]
pub struct Recording {
    /// The path in the story's directory.
    pub path: String,
    /// The line, or the first of several with one translation.
    pub line: SpokenLine,
    /// How the file's name refers to the line.
    pub kind: MatchKind,
    /// The kind of directory that holds the file.
    pub location: RecordingLocation,
}

/// What is heard for a line in the chosen language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VoiceSource<'a> {
    /// The recording's path, or `None` for babble.
    pub path: Option<&'a str>,
    /// True if the words are the translation's, and false if they are the original's.
    pub is_translated: bool,
}

impl Recordings {
    /// Maximum size of a recording file.
    pub const MAX_BYTES: usize = Clip::MAX_BYTES;
    /// Maximum duration of one line's recording.
    pub(crate) const MAX_LINE_SECONDS: f32 = 60.0;

    /// Finds each line's recording, preferring a user's to a generated one, and sets the line
    /// durations in `story`. `paths` lists all the story's files, `/`-separated. Only the index and
    /// the matched recordings that it does not cover are read.
    pub fn load<'a, B: AsRef<[u8]>>(
        story: &mut Story,
        paths: impl IntoIterator<Item = &'a str>,
        read_file: impl Fn(&str) -> Result<B>,
    ) -> Result<Self> {
        let paths: Vec<_> = paths.into_iter().collect();
        let index = match paths
            .iter()
            .find(|path| RecordingIndex::is_index_path(path))
        {
            Some(&path) => {
                RecordingIndex::parse(read_file(path)?.as_ref()).context(path.to_owned())?
            }
            None => RecordingIndex::default(),
        };
        let assignment = assign_files(story, &paths, &index);
        let unused_files = assignment.unused_files.into_iter();
        let mut recordings = Self {
            dubbed_languages: list_dubbed_languages(story, &assignment.slots),
            unused_files: unused_files
                .map(|(path, cause)| (path.to_owned(), cause))
                .collect(),
            ..Self::default()
        };
        for slot in assignment.slots {
            let language = slot.line.language;
            let Some(claim) = slot.claims.first() else {
                if language.is_some_and(|id| recordings.is_dubbed(id))
                    && is_translated(story, &slot)
                {
                    let keys = slot
                        .iter_utterances()
                        .map(|utterance| (language, utterance.speaker, utterance.line));
                    recordings.indices.extend(keys.map(|key| (key, None)));
                }
                continue;
            };
            let duration_ms = match claim.location {
                RecordingLocation::Generated => index.0[&slot.line.name].duration_ms,
                _ => Self::measure_duration_ms(read_file(claim.path)?.as_ref())
                    .context(claim.path.to_owned())?,
            };
            for utterance in slot.iter_utterances() {
                let key = (language, utterance.speaker, utterance.line);
                set_duration(story, key, duration_ms);
                recordings
                    .indices
                    .insert(key, Some(recordings.recordings.len()));
            }
            story.has_synthesised_voices |= claim.is_synthesised;
            recordings.recordings.push(Recording {
                path: claim.path.to_owned(),
                kind: claim.kind,
                location: claim.location,
                line: slot.line,
            });
        }
        Ok(recordings)
    }

    /// Retimes each generated recording whose hash differs from its index row, as when a user has
    /// overwritten it. Reads every recording, so it is meant for editable directories.
    /// `index_bytes` is the file at [`RecordingIndex::PATH`]. An undecodable recording keeps its
    /// duration.
    pub fn retime_replaced<B: AsRef<[u8]>>(
        &self,
        story: &mut Story,
        index_bytes: &[u8],
        read_file: impl Fn(&str) -> Result<B>,
    ) -> Result<()> {
        let index = RecordingIndex::parse(index_bytes)?;
        for &key in self.indices.keys() {
            if let Some(recording) = self.find_recording(key.0, key.1, key.2)
                && recording.location == RecordingLocation::Generated
                && let Some(entry) = index.0.get(&recording.line.name)
                && let Ok(bytes) = read_file(&recording.path)
                && hash_bytes(bytes.as_ref()) != entry.content_hash
                && let Ok(duration_ms) = Self::measure_duration_ms(bytes.as_ref())
            {
                set_duration(story, key, duration_ms);
            }
        }
        Ok(())
    }

    /// Returns the duration of the audio in `bytes`, in seconds. Fails if it exceeds 60 s.
    pub fn measure_duration(bytes: &[u8]) -> Result<f32> {
        let (seconds, max_seconds) = (Clip::read_duration(bytes)?, Self::MAX_LINE_SECONDS);
        ensure!(
            seconds <= max_seconds,
            "the recording lasts {:.0} s, over the per-line limit of {max_seconds} s",
            seconds.ceil()
        );
        Ok(seconds)
    }

    /// Like [`Recordings::measure_duration`], rounded as in the index, so that a story's directory
    /// and its pack have the same timing.
    pub fn measure_duration_ms(bytes: &[u8]) -> Result<u32> {
        Ok((Self::measure_duration(bytes)? * 1000.0).round() as u32)
    }

    /// Returns the recording of `line` by `speaker` in exactly `language`.
    pub fn find_recording(
        &self,
        language: Option<Id<Translation>>,
        speaker: Id<StoryObject>,
        line: Id<Line>,
    ) -> Option<&Recording> {
        Some(&self.recordings[(*self.indices.get(&(language, speaker, line))?)?])
    }

    /// Returns the path of the recording of `line` by `speaker` in the story's own language.
    pub fn get_path(&self, speaker: Id<StoryObject>, line: Id<Line>) -> Option<&str> {
        Some(&self.find_recording(None, speaker, line)?.path)
    }

    /// Returns what is heard when `speaker` says `line` and `language` is chosen. A line with no
    /// recording in that language has the original's, unless the language [is dubbed](Self::is_dubbed).
    pub fn select_voice(
        &self,
        language: Option<Id<Translation>>,
        speaker: Id<StoryObject>,
        line: Id<Line>,
    ) -> VoiceSource<'_> {
        let language = language.filter(|_| self.indices.contains_key(&(language, speaker, line)));
        VoiceSource {
            path: (self.find_recording(language, speaker, line)).map(|recording| &*recording.path),
            is_translated: language.is_some(),
        }
    }

    /// Returns true if most of the story's translated lines are recorded in `language`. The others
    /// are then babble, so that no character changes language and voice for one line.
    pub fn is_dubbed(&self, language: Id<Translation>) -> bool {
        self.dubbed_languages.contains(&language)
    }

    /// Yields the recordings that are played, by language and then in the story's utterance order.
    pub fn iter(&self) -> impl Iterator<Item = &Recording> {
        self.recordings.iter()
    }

    /// Yields the path of each of [`Recordings::iter`].
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|recording| recording.path.as_str())
    }

    /// Returns the audio files in `voices/` that are not played, sorted by path.
    pub fn unused_files(&self) -> &[(String, UnusedCause)] {
        &self.unused_files
    }

    /// Returns the recordings by language. Each language's start with those played in the first
    /// 30 s without input.
    pub fn list_by_priority(&self, story: Arc<Story>) -> Vec<&Recording> {
        let (mut playthrough, mut events) = (Playthrough::new(story, 0), Vec::new());
        (0..OPENING_SECONDS * TICKS_PER_SECOND).for_each(|_| playthrough.tick(&mut events));
        let (mut opening_lines, mut seen_paths) = (Vec::new(), BTreeSet::new());
        for event in events {
            match (event, opening_lines.last()) {
                (StoryEvent::LineStarted(speaker, line), _) => opening_lines.push((speaker, line)),
                (StoryEvent::LineJoined(speaker), Some(&(_, line))) => {
                    opening_lines.push((speaker, line))
                }
                _ => {}
            }
        }
        let mut recordings = Vec::new();
        for group in self
            .recordings
            .chunk_by(|a, b| a.line.language == b.line.language)
        {
            let find_recording =
                |&(speaker, line): &_| self.find_recording(group[0].line.language, speaker, line);
            let ordered_group = opening_lines.iter().filter_map(find_recording).chain(group);
            recordings
                .extend(ordered_group.filter(|&recording| seen_paths.insert(&recording.path)));
        }
        recordings
    }
}

fn set_duration(story: &mut Story, (language, speaker, line): VoiceKey, duration_ms: u32) {
    story.set_recording_duration(language, speaker, line, duration_ms as f32 / 1000.0);
}

fn is_translated(story: &Story, slot: &Slot) -> bool {
    slot.line.get_text(story) != story.line_text(slot.line.utterance.line)
}

fn list_dubbed_languages(story: &Story, slots: &[Slot]) -> Vec<Id<Translation>> {
    let groups = slots.chunk_by(|a, b| a.line.language == b.line.language);
    let find_dubbed_language = |group: &[Slot]| {
        let language = group[0].line.language?;
        let is_written = |slot: &&Slot| !story.lines[slot.line.utterance.line].is_built_in();
        let (recorded, missing): (Vec<_>, Vec<_>) = (group.iter().filter(is_written))
            .filter(|slot| is_translated(story, slot))
            .partition(|slot| !slot.claims.is_empty());
        (recorded.len() > missing.len()).then_some(language)
    };
    groups.filter_map(find_dubbed_language).collect()
}
