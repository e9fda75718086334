//! Finds the lines that a recording's file name may refer to.
//!
//! The result never depends on which lines have other recordings, so removing one file cannot move
//! another to a different line.

use std::collections::HashMap;

use picnic_story::{Id, Story, StoryObject};
use unicode_normalization::UnicodeNormalization;

use super::naming::{build_file_stem, iter_ascii_words, parse_file_stem, restore_last_stem_word};
use super::phrase::{Coverage, Phrase, WORD_COST};

/// How a file name refers to its line, in descending order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchKind {
    /// The name has the line's hash, or all its words.
    Exact,
    /// The name is the start of the line.
    FirstWords,
    /// The name is a few edits away from the line or its start.
    Reworded,
}

/// One text by which a line may be named: as it is written, or as it is translated.
pub struct LineText<'a> {
    /// Identifies the recording that the line needs.
    pub slot_index: usize,
    pub speaker: Id<StoryObject>,
    pub text: &'a str,
    /// True for a hint that the writer did not write.
    pub is_built_in: bool,
}

/// The slots that a name matches equally well. It is ambiguous if there are several.
pub struct Candidates {
    pub kind: MatchKind,
    /// The best candidate's rewording cost.
    pub cost: u32,
    pub slot_indices: Vec<usize>,
}

struct IndexedLine<'a> {
    line: LineText<'a>,
    phrase: Phrase,
    /// The words as a hashed name spells them.
    ascii_phrase: Phrase,
}

/// One way to read a file name.
struct Query<'a> {
    speaker: Option<Id<StoryObject>>,
    text: &'a str,
    phrase: Phrase,
}

pub struct LineFinder<'a> {
    /// Sorted by [`Phrase::key`].
    lines: Vec<IndexedLine<'a>>,
    indices_by_stem: HashMap<String, Vec<usize>>,
    speakers_by_key: HashMap<String, Id<StoryObject>>,
}

impl<'a> LineFinder<'a> {
    pub fn new(story: &Story, texts: impl Iterator<Item = LineText<'a>>) -> Self {
        let index_line = |line: LineText<'a>| IndexedLine {
            phrase: Phrase::from_text(line.text),
            ascii_phrase: Phrase::from_text(
                &iter_ascii_words(line.text).collect::<Vec<_>>().join(" "),
            ),
            line,
        };
        let mut lines: Vec<_> = texts.map(index_line).collect();
        lines.sort_by(|a, b| a.phrase.key.cmp(&b.phrase.key));
        let mut indices_by_stem: HashMap<_, Vec<_>> = HashMap::new();
        for (index, entry) in lines.iter().enumerate() {
            (indices_by_stem
                .entry(build_file_stem(entry.line.text))
                .or_default())
            .push(index);
        }
        let get_key = |(id, _)| (Phrase::from_text(story.objects.name(id)).key, id);
        Self {
            lines,
            indices_by_stem,
            speakers_by_key: story.objects.iter().map(get_key).collect(),
        }
    }

    /// Returns the best matches for a file's `stem`. `speaker` is the one that its directory names.
    pub fn find_lines(&self, stem: &str, speaker: Option<Id<StoryObject>>) -> Option<Candidates> {
        let queries = self.list_queries(stem, speaker);
        self.find_quoted_lines(&queries)
            .or_else(|| self.find_reworded_lines(&queries))
    }

    /// Like [`Self::find_lines`], for any speaker and without rewordings.
    pub fn find_lines_of_anyone(&self, stem: &str) -> Option<Candidates> {
        self.find_quoted_lines(&self.list_queries(stem, None))
    }

    /// Reads `stem` as it is, and without a leading track number, a trailing copy number such as
    /// ` (2)`, or a speaker's name at either end.
    fn list_queries<'s>(&self, stem: &'s str, speaker: Option<Id<StoryObject>>) -> Vec<Query<'s>> {
        let mut texts = vec![stem, strip_numbering(stem)];
        texts.dedup();
        let mut readings = Vec::new();
        for text in texts {
            readings.push((speaker, text));
            let separators = text.match_indices(|character: char| !character.is_alphanumeric());
            for (offset, separator) in separators {
                let (start, end) = (&text[..offset], &text[offset + separator.len()..]);
                // Many lines end with a name, so a space alone does not set off a trailing speaker.
                let is_set_off =
                    matches!(separator, "(" | "[") || separator != " " && start.ends_with(' ');
                for (name, rest) in [(start, end)]
                    .into_iter()
                    .chain(is_set_off.then_some((end, start)))
                {
                    let named_speaker = self.find_speaker(name);
                    if named_speaker.is_some_and(|id| speaker.is_none_or(|expected| expected == id))
                    {
                        readings.push((named_speaker, rest));
                    }
                }
            }
        }
        let to_query = |(speaker, text): (_, &'s str)| Query {
            speaker,
            text: text.trim(),
            phrase: Phrase::from_text(text),
        };
        readings.into_iter().map(to_query).collect()
    }

    fn find_speaker(&self, name: &str) -> Option<Id<StoryObject>> {
        const MAX_NAME_BYTES: usize = 48;
        let key = (name.len() <= MAX_NAME_BYTES).then(|| Phrase::from_text(name).key)?;
        self.speakers_by_key.get(&key).copied()
    }

    fn find_quoted_lines(&self, queries: &[Query]) -> Option<Candidates> {
        // A lower rank wins: the hash, the text with its punctuation, all the words, the first words
        // of a written line, and those of a built-in hint.
        const FIRST_WORDS_RANK: u32 = 3;
        let mut matches = Vec::new();
        for query in queries {
            let hashed_indices = self.indices_by_stem.get(&query.text.to_ascii_lowercase());
            let hashed_lines = hashed_indices
                .into_iter()
                .flatten()
                .map(|&index| (0, &self.lines[index]));
            let key = &query.phrase.key;
            let start = self.lines.partition_point(|entry| entry.phrase.key < *key);
            let literal_text = fold_literal(query.text);
            let quoted_lines = (self.lines[start..].iter())
                .take_while(|entry| !key.is_empty() && entry.phrase.key.starts_with(key))
                .filter(|entry| entry.phrase.starts_with(&query.phrase))
                .map(|entry| match entry.phrase.key == *key {
                    true => (
                        2 - u32::from(fold_literal(entry.line.text) == literal_text),
                        entry,
                    ),
                    false => (FIRST_WORDS_RANK + u32::from(entry.line.is_built_in), entry),
                });
            let lines = hashed_lines
                .chain(quoted_lines)
                .filter(|(_, entry)| query.accepts(entry));
            matches.extend(lines.map(|(rank, entry)| (rank, entry.line.slot_index)));
        }
        let (rank, slot_indices) = select_best(matches, 1)?;
        let kind = match rank < FIRST_WORDS_RANK {
            true => MatchKind::Exact,
            false => MatchKind::FirstWords,
        };
        Some(Candidates {
            kind,
            cost: 0,
            slot_indices,
        })
    }

    fn find_reworded_lines(&self, queries: &[Query]) -> Option<Candidates> {
        let mut matches = Vec::new();
        for query in queries {
            let hashed_name = parse_file_stem(query.text)
                .map(|(words, coverage)| (Phrase::from_text(words), coverage));
            let lines =
                (self.lines.iter()).filter(|entry| query.accepts(entry) && !entry.line.is_built_in);
            matches.extend(lines.filter_map(|entry| {
                let cost = match &hashed_name {
                    Some((phrase, coverage)) => {
                        (phrase.measure_rewording(&entry.ascii_phrase, *coverage)).or_else(|| {
                            let is_close = phrase.differs_only_in_last_word(&entry.ascii_phrase);
                            let old_text = is_close
                                .then(|| restore_last_stem_word(query.text, entry.line.text))??;
                            Phrase::from_text(&old_text)
                                .measure_rewording(&entry.phrase, Coverage::WholeLine)
                        })
                    }
                    None => query
                        .phrase
                        .measure_rewording(&entry.phrase, Coverage::FirstWords),
                };
                Some((cost?, entry.line.slot_index))
            }));
        }
        let (cost, slot_indices) = select_best(matches, WORD_COST)?;
        Some(Candidates {
            kind: MatchKind::Reworded,
            cost,
            slot_indices,
        })
    }
}

impl Query<'_> {
    fn accepts(&self, entry: &IndexedLine) -> bool {
        self.speaker
            .is_none_or(|speaker| speaker == entry.line.speaker)
    }
}

/// Returns the lowest cost in `matches`, and the distinct slots that exceed it by under `margin`.
fn select_best(matches: Vec<(u32, usize)>, margin: u32) -> Option<(u32, Vec<usize>)> {
    let best_cost = matches.iter().map(|entry| entry.0).min()?;
    let close_matches = matches.iter().filter(|entry| entry.0 < best_cost + margin);
    let mut slot_indices: Vec<_> = close_matches.map(|entry| entry.1).collect();
    slot_indices.sort_unstable();
    slot_indices.dedup();
    Some((best_cost, slot_indices))
}

fn fold_literal(text: &str) -> String {
    text.nfkc()
        .collect::<String>()
        .to_lowercase()
        .replace(['‘', '’'], "'")
}

/// Removes a track number (`01 `, `3. `, `3 - `) and a copy number (` (2)`). A bare number, as in
/// `3 apples`, is one of the words.
fn strip_numbering(stem: &str) -> &str {
    let is_digit = |character: char| character.is_ascii_digit();
    let without_copy =
        (stem.strip_suffix(')')).and_then(|text| text.trim_end_matches(is_digit).strip_suffix('('));
    let stem = without_copy.unwrap_or(stem);
    let rest = stem.trim_start_matches(is_digit);
    let is_track_number = match stem.len() - rest.len() {
        0 => false,
        2.. if stem.starts_with('0') => true,
        _ => [". ", " - ", ") "]
            .iter()
            .any(|separator| rest.starts_with(separator)),
    };
    match is_track_number {
        true => rest.trim_start_matches([' ', '.', '-', '_', ')']),
        false => stem,
    }
}
