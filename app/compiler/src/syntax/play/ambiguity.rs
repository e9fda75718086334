//! Lines of a play that could be either a comment or words to speak.

use super::rows::{
    parse_ending, parse_go_to, split_conditional, strip_choice_bullet, strip_heading,
};
use crate::syntax::parser::SourceSlice;

/// Headings that accept any text, so that prose which starts with one loads without an error.
const FREE_TEXT_HEADINGS: [&str; 7] = [
    "the end", "dialogue", "scene", "theme", "themes", "episode", "actions",
];
/// The other headings whose text is not spoken.
const OTHER_HEADINGS: [&str; 16] = [
    "note", "beat", "starts", "go to", "after", "only if", "plot", "resolves", "cast", "props",
    "stays", "roles", "needs", "effects", "cost", "feels",
];

/// A line that is not spoken, although it may have been meant to be. The checker reports it.
pub(crate) struct Ambiguity<'a> {
    pub line: SourceSlice<'a>,
    pub message: &'static str,
    pub help: &'static str,
}

/// Returns true if `line` starts like a comment but continues the sentence in `row`, whose last
/// line is `previous_line`.
pub(crate) fn continues_speech(row: SourceSlice, previous_line: &str, line: &str) -> bool {
    let is_prose = is_numbered(line)
        || line.starts_with('n') && strip_heading(SourceSlice(line), "note").is_some();
    is_prose && !ends_sentence(previous_line) && is_speech(row)
}

/// Classifies `line`, which directly follows `row`, whose last line is `previous_line`. `is_joined`
/// is true if `line` is parsed as a part of `row`.
pub(crate) fn find_ambiguity<'a>(
    row: SourceSlice,
    previous_line: &str,
    line: &'a str,
    is_joined: bool,
) -> Option<Ambiguity<'a>> {
    let create_ambiguity = |message, help| Ambiguity {
        line: SourceSlice(line),
        message,
        help,
    };
    if is_joined {
        let is_row = line.contains(':')
            || parse_go_to(SourceSlice(line))
                .or(parse_ending(SourceSlice(line)))
                .is_some();
        return (is_row && strip_heading(row, "note").is_some()).then(|| {
            create_ambiguity(
                "this row is read as part of the note above it, so it is not played",
                "end the note with a full stop, or join this row to it",
            )
        });
    }
    let is_comment = line.starts_with('#') || strip_heading(SourceSlice(line), "note").is_some();
    let is_lowercase_heading = line.starts_with(char::is_lowercase)
        && row.0.starts_with(char::is_uppercase)
        && (FREE_TEXT_HEADINGS.iter())
            .any(|heading| strip_heading(SourceSlice(line), heading).is_some());
    let is_unfinished = !ends_sentence(previous_line);
    if !(is_comment || is_lowercase_heading)
        || !(is_unfinished || is_numbered(line))
        || !is_speech(row)
    {
        return None;
    }
    Some(create_ambiguity(
        "this row is not spoken, but may be the rest of the line above it",
        "if the row should be spoken, join it to that line; otherwise put an empty line between them",
    ))
}

/// Returns true if `line` starts like `#1`.
fn is_numbered(line: &str) -> bool {
    matches!(line.as_bytes(), [b'#', b'0'..=b'9', ..])
}

/// Returns false if `line` ends in a word, or in punctuation that needs more words after it.
fn ends_sentence(line: &str) -> bool {
    let line = line.trim_end_matches(['"', '\'', '»', '«', ' ']);
    // A dash that touches its word marks an interruption, which ends the line.
    let line = line
        .strip_suffix(['-', '–', '—'])
        .filter(|text| text.ends_with(' '))
        .unwrap_or(line);
    !line.ends_with(|last_character: char| {
        last_character.is_alphanumeric() || ",;:&% ".contains(last_character)
    })
}

/// Returns true if `row` ends in spoken words: a line, or a choice before its arrow.
fn is_speech(row: SourceSlice) -> bool {
    let row = split_conditional(row).map_or(row, |(_, rest)| rest);
    let row = strip_heading(row, "otherwise").unwrap_or(row);
    let mut headings = FREE_TEXT_HEADINGS.iter().chain(&OTHER_HEADINGS);
    (row.0.contains(':') || strip_choice_bullet(row).is_some())
        && !headings.any(|heading| strip_heading(row, heading).is_some())
        && !row.0.contains("->")
}
