//! Assigns each audio file in `voices/` to at most one line, from its path alone.

use std::collections::{BTreeMap, HashMap};

use picnic_audio::AudioFormat;
use picnic_story::model::Translation;
use picnic_story::{Id, Story, StoryObject, Utterance};
use unicode_normalization::UnicodeNormalization;

use super::line_finder::{LineFinder, LineText, MatchKind};
use super::phrase::WORD_COST;
use super::{RecordingIndex, RecordingLocation, RecordingName};
use crate::file_names::split_audio_extension;

/// The most lines that an ambiguous recording lists.
const MAX_LISTED_LINES: usize = 4;

/// A line as one speaker says it in one language.
#[derive(Clone, Debug)]
pub struct SpokenLine {
    /// The hashed name of its recording.
    pub name: RecordingName,
    /// The translation, or `None` for the story's own language.
    pub language: Option<Id<Translation>>,
    /// The speaker and the original line.
    pub utterance: Utterance,
}

/// Why an audio file in `voices/` is not played.
#[derive(Clone, Debug)]
pub enum UnusedCause {
    /// Its name matches no line.
    NoMatch,
    /// A directory of its path, with this name, is neither a speaker nor a language.
    UnknownDirectory(String),
    /// Its name matches this line, but its directory is another speaker's.
    OtherSpeaker(SpokenLine),
    /// Its name matches this many lines, of which the first few are given.
    SeveralLines(usize, Vec<SpokenLine>),
    /// It and the file at this path are both rewordings of this line.
    SeveralFiles(String, SpokenLine),
    /// The file at this path matches its line better.
    Superseded(String),
    /// It is in `voices/made/`, and has the name of no line.
    Stale,
    /// It is in `voices/made/`, and has no row in the index.
    Unindexed,
}

/// The utterances that share one recording. Several lines may have one translation.
pub struct Slot<'a> {
    pub line: SpokenLine,
    pub other_utterances: Vec<Utterance>,
    /// The files that match, best first once [`assign_files`] has returned.
    pub claims: Vec<Claim<'a>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim<'a> {
    /// False for a person's recording, which takes precedence.
    pub is_synthesised: bool,
    pub kind: MatchKind,
    cost: u32,
    pub location: RecordingLocation,
    /// Of equal matches, a phone can play the one that needs no conversion.
    needs_conversion: bool,
    pub path: &'a str,
}

#[derive(Default)]
pub struct Assignment<'a> {
    pub slots: Vec<Slot<'a>>,
    pub unused_files: Vec<(&'a str, UnusedCause)>,
}

/// What the directories below `voices/` say about a file.
#[derive(Default)]
struct Scope {
    language: Option<Id<Translation>>,
    speaker: Option<Id<StoryObject>>,
}

impl SpokenLine {
    /// Names the recording of `utterance` in `language`.
    pub fn new(story: &Story, language: Option<Id<Translation>>, utterance: Utterance) -> Self {
        let text = story.get_spoken_text(language, utterance.line);
        let name = RecordingName::from_text(story, language, utterance.speaker, text);
        Self {
            name,
            language,
            utterance,
        }
    }

    /// Returns the translated text, or the original if there is none.
    pub fn get_text<'a>(&self, story: &'a Story) -> &'a str {
        story.get_spoken_text(self.language, self.utterance.line)
    }
}

impl Slot<'_> {
    pub fn iter_utterances(&self) -> impl Iterator<Item = Utterance> {
        std::iter::once(self.line.utterance).chain(self.other_utterances.iter().copied())
    }
}

/// Returns a slot for every utterance, in the story's own language and in each that has a directory.
/// There are no slots if `paths` has no recording.
pub fn assign_files<'a>(
    story: &Story,
    paths: &[&'a str],
    index: &RecordingIndex,
) -> Assignment<'a> {
    let files: Vec<_> = paths
        .iter()
        .filter_map(|path| AudioFile::from_path(path))
        .collect();
    let mut assignment = Assignment::default();
    if files.is_empty() {
        return assignment;
    }
    let slot_indices = assignment.add_slots(story, &files);
    let mut unhashed_files = Vec::new();
    for file in &files {
        let hashed_name = RecordingName::from_path(file.path);
        let slot_index = (hashed_name.as_ref()).and_then(|(name, _)| slot_indices.get(name));
        match (hashed_name, slot_index) {
            (Some((name, location)), Some(&slot_index)) => {
                let is_generated = location == RecordingLocation::Generated;
                let entry = index.0.get(&name).filter(|_| is_generated);
                if is_generated && entry.is_none() {
                    assignment
                        .unused_files
                        .push((file.path, UnusedCause::Unindexed));
                    continue;
                }
                assignment.slots[slot_index].claims.push(Claim {
                    is_synthesised: entry.is_some_and(|entry| entry.request_hash.is_some()),
                    location,
                    ..file.to_claim(MatchKind::Exact, 0)
                });
            }
            (Some((_, RecordingLocation::Generated | RecordingLocation::UserOverride)), None) => {
                assignment
                    .unused_files
                    .push((file.path, UnusedCause::Stale));
            }
            _ => unhashed_files.push(file),
        }
    }
    let ambiguous_files = assignment.match_by_words(story, &unhashed_files);
    assignment.resolve_claims();
    for (path, slot_indices) in ambiguous_files {
        let cause = assignment.describe_ambiguity(&slot_indices);
        assignment.unused_files.push((path, cause));
    }
    assignment.unused_files.sort_by_key(|entry| entry.0);
    assignment
}

impl<'a> Assignment<'a> {
    /// Adds the slots, and returns their indices by name.
    fn add_slots(&mut self, story: &Story, files: &[AudioFile]) -> BTreeMap<RecordingName, usize> {
        let mut directories: Vec<_> = files.iter().flat_map(AudioFile::iter_directories).collect();
        directories.sort_unstable();
        directories.dedup();
        let mut languages: Vec<_> = (directories.iter())
            .filter_map(|name| story.find_voice_language(name))
            .collect();
        languages.push(None);
        languages.sort_by_key(|language| language.map(Id::index));
        languages.dedup();
        let (utterances, mut slot_indices) = (story.list_utterances(), BTreeMap::new());
        for language in languages {
            for &utterance in &utterances {
                let line = SpokenLine::new(story, language, utterance);
                let slot_index = *slot_indices
                    .entry(line.name.clone())
                    .or_insert(self.slots.len());
                match self.slots.get_mut(slot_index) {
                    Some(slot) => slot.other_utterances.push(utterance),
                    None => self.slots.push(Slot {
                        line,
                        other_utterances: Vec::new(),
                        claims: Vec::new(),
                    }),
                }
            }
        }
        slot_indices
    }

    /// Adds a claim for each of `files` that matches one slot. Returns those that match several.
    fn match_by_words(
        &mut self,
        story: &Story,
        files: &[&AudioFile<'a>],
    ) -> Vec<(&'a str, Vec<usize>)> {
        let (mut finders, mut ambiguous_files) = (HashMap::new(), Vec::new());
        for file in files {
            let scope = match file.parse_scope(story) {
                Ok(scope) => scope,
                Err(cause) => {
                    self.unused_files.push((file.path, cause));
                    continue;
                }
            };
            let finder = (finders.entry(scope.language))
                .or_insert_with(|| self.build_finder(story, scope.language));
            let Some(candidates) = finder.find_lines(file.stem, scope.speaker) else {
                let other_lines = finder.find_lines_of_anyone(file.stem);
                let cause = other_lines.map_or(UnusedCause::NoMatch, |lines| {
                    UnusedCause::OtherSpeaker(self.slots[lines.slot_indices[0]].line.clone())
                });
                self.unused_files.push((file.path, cause));
                continue;
            };
            match candidates.slot_indices[..] {
                [slot_index] => (self.slots[slot_index].claims)
                    .push(file.to_claim(candidates.kind, candidates.cost)),
                _ => ambiguous_files.push((file.path, candidates.slot_indices)),
            }
        }
        ambiguous_files
    }

    fn build_finder<'s>(
        &self,
        story: &'s Story,
        language: Option<Id<Translation>>,
    ) -> LineFinder<'s> {
        let mut texts = Vec::new();
        let slots = self.slots.iter().enumerate();
        for (slot_index, slot) in slots.filter(|(_, slot)| slot.line.language == language) {
            for utterance in slot.iter_utterances() {
                let mut spellings =
                    vec![slot.line.get_text(story), story.line_text(utterance.line)];
                spellings.dedup();
                texts.extend(spellings.into_iter().map(|text| LineText {
                    slot_index,
                    speaker: utterance.speaker,
                    text,
                    is_built_in: story.lines[utterance.line].is_built_in(),
                }));
            }
        }
        LineFinder::new(story, texts.into_iter())
    }

    /// Leaves at most one claim in each slot, and lists the others as unused.
    fn resolve_claims(&mut self) {
        for slot in &mut self.slots {
            slot.claims.sort();
            if let [first, second, ..] = &slot.claims[..]
                && [first.kind, second.kind] == [MatchKind::Reworded; 2]
                && second.cost < first.cost + WORD_COST
            {
                let rival_paths = [first.path, second.path];
                for claim in slot
                    .claims
                    .extract_if(.., |claim| claim.kind == MatchKind::Reworded)
                {
                    let rival_path = rival_paths[usize::from(claim.path == rival_paths[0])];
                    let cause = UnusedCause::SeveralFiles(rival_path.to_owned(), slot.line.clone());
                    self.unused_files.push((claim.path, cause));
                }
            }
            for claim in slot.claims.split_off(slot.claims.len().min(1)) {
                let cause = UnusedCause::Superseded(slot.claims[0].path.to_owned());
                self.unused_files.push((claim.path, cause));
            }
        }
    }

    /// An ambiguity is harmless if a person has recorded every candidate in another file.
    fn describe_ambiguity(&self, slot_indices: &[usize]) -> UnusedCause {
        let slots = slot_indices.iter().map(|&index| &self.slots[index]);
        let get_recorded_path = |slot: &Slot<'a>| {
            Some(
                slot.claims
                    .first()
                    .filter(|claim| !claim.is_synthesised)?
                    .path,
            )
        };
        match slots
            .clone()
            .map(get_recorded_path)
            .collect::<Option<Vec<_>>>()
        {
            Some(paths) => UnusedCause::Superseded(paths[0].to_owned()),
            None => {
                let lines = slots.take(MAX_LISTED_LINES).map(|slot| slot.line.clone());
                UnusedCause::SeveralLines(slot_indices.len(), lines.collect())
            }
        }
    }
}

/// An audio file below `voices/`.
struct AudioFile<'a> {
    path: &'a str,
    /// The `/`-separated directories between `voices/` and the file.
    directory: &'a str,
    stem: &'a str,
    format: AudioFormat,
}

impl<'a> AudioFile<'a> {
    fn from_path(path: &'a str) -> Option<Self> {
        let (path_stem, format) = split_audio_extension(path)?;
        let (top_directory, rest) = path_stem.split_once('/')?;
        let (directory, stem) = rest.rsplit_once('/').unwrap_or(("", rest));
        (top_directory.eq_ignore_ascii_case("voices")).then_some(Self {
            path,
            directory,
            stem,
            format,
        })
    }

    fn iter_directories(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.directory.split('/').filter(|name| !name.is_empty())
    }

    /// Reads the directories as a language and a speaker, in either order. Each is optional.
    fn parse_scope(&self, story: &Story) -> Result<Scope, UnusedCause> {
        let (mut scope, mut has_language) = (Scope::default(), false);
        let directory_count = self.iter_directories().count();
        for name in self.iter_directories() {
            let speaker = story
                .objects
                .find_normalized(&name.nfc().collect::<String>());
            match (story.find_voice_language(name), speaker) {
                (Some(language), speaker)
                    if !has_language && (speaker.is_none() || directory_count > 1) =>
                {
                    (scope.language, has_language) = (language, true);
                }
                (_, Some(speaker)) if scope.speaker.is_none() => scope.speaker = Some(speaker),
                _ => return Err(UnusedCause::UnknownDirectory(name.to_owned())),
            }
        }
        Ok(scope)
    }

    fn to_claim(&self, kind: MatchKind, cost: u32) -> Claim<'a> {
        Claim {
            is_synthesised: false,
            kind,
            cost,
            location: RecordingLocation::User,
            needs_conversion: self.format.needs_conversion(),
            path: self.path,
        }
    }
}
