//! RON helpers that the reader of stored files shares with the compiler.

use std::ops::Range;

use ron::error::{Error, Position, SpannedError};
use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

/// Maximum bracket depth in stored files. A save uses about three brackets per level of steps.
pub(crate) const MAX_STORED_NESTING: usize = 128;

/// Applies [`normalize_text`] and replaces no-break spaces with spaces.
pub fn normalize_source(text: &str) -> String {
    // Web pages and word processors indent with no-break spaces.
    normalize_text(text).replace('\u{a0}', " ")
}

/// Strips the byte-order mark, converts line endings to LF, and applies NFC.
pub fn normalize_text(text: &str) -> String {
    let text = (text.trim_start_matches('\u{feff}'))
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    if text.is_ascii() {
        text
    } else {
        text.nfc().collect()
    }
}

/// Returns the parser options for every RON file.
pub fn create_ron_options() -> ron::Options {
    // `find_excess_nesting` has already bounded the depth. RON counts several recursion levels per
    // bracket.
    ron::Options::default()
        .with_recursion_limit(4 * MAX_STORED_NESTING)
        .with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Returns the offset of the first bracket deeper than `max_depth`, ignoring strings and comments.
pub fn find_excess_nesting(text: &str, max_depth: usize) -> Option<usize> {
    let mut depth = 0_usize;
    let mut bytes = text.bytes().enumerate().peekable();
    while let Some((position, byte)) = bytes.next() {
        match byte {
            b'(' | b'[' | b'{' if depth == max_depth => return Some(position),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'/' if bytes.next_if(|(_, next)| *next == b'/').is_some() => {
                bytes.find(|(_, byte)| *byte == b'\n');
            }
            b'/' if bytes.next_if(|(_, next)| *next == b'*').is_some() => {
                let mut comment_depth = 1;
                while comment_depth > 0 {
                    match bytes.next()?.1 {
                        b'/' if bytes.next_if(|next| next.1 == b'*').is_some() => {
                            comment_depth += 1
                        }
                        b'*' if bytes.next_if(|next| next.1 == b'/').is_some() => {
                            comment_depth -= 1
                        }
                        _ => {}
                    }
                }
            }
            b'"' => {
                while let Some((_, byte)) = bytes.next_if(|(_, byte)| *byte != b'"') {
                    bytes.next_if(|_| byte == b'\\');
                }
                bytes.next();
            }
            _ => {}
        }
    }
    None
}

/// Converts a one-based line and column to a byte offset in `text`.
fn to_byte_offset(text: &str, position: Position) -> usize {
    let lines = text.split_inclusive('\n');
    let line_start: usize = lines
        .take(position.line.saturating_sub(1))
        .map(str::len)
        .sum();
    let mut columns = text[line_start..].char_indices();
    let column = columns.nth(position.col.saturating_sub(1));
    column.map_or(text.len(), |(column_offset, _)| line_start + column_offset)
}

fn describe_ron_error(error: &Error) -> String {
    match error {
        Error::MissingStructField { field, .. } => format!("required field `{field}` is missing"),
        Error::DuplicateStructField { field, .. } => format!("duplicate field `{field}`"),
        Error::Eof => "unexpected end of file; expected a closing bracket".to_owned(),
        Error::TrailingCharacters => "unexpected text after the last closing bracket".to_owned(),
        Error::ExpectedNamedStructLike(_) => "expected opening `(`".to_owned(),
        Error::ExpectedDifferentLength { expected, found } => {
            let count = expected.split(' ').find(|word| word.parse::<u8>().is_ok());
            format!("expected {} values, found {found}", count.unwrap_or("more"))
        }
        other => {
            let mut message = other.to_string();
            message.get_mut(..1).map(str::make_ascii_lowercase);
            message
        }
    }
}

/// Returns the source text of the top-level `version` field of `text`, as a subslice of it.
pub fn find_version(text: &str) -> Option<&str> {
    #[derive(Deserialize)]
    struct VersionHeader<'a> {
        #[serde(borrow)]
        version: &'a RawValue,
    }
    let header: VersionHeader = create_ron_options().from_str(text).ok()?;
    Some(header.version.trim().get_ron())
}

/// Returns the byte range in `text` at which to report `error`, and the message.
pub fn explain_ron_error(text: &str, error: &SpannedError) -> (Range<usize>, String) {
    let start = to_byte_offset(text, error.span.start);
    let end = to_byte_offset(text, error.span.end);
    match &error.code {
        Error::NoSuchEnumVariant { found, .. } | Error::NoSuchStructField { found, .. } => {
            let position = text[..end].rfind(found.as_str()).unwrap_or(start.min(end));
            let range = position..end.min(position + found.len());
            (range, format!("unknown keyword or field `{found}`"))
        }
        code => {
            let next_length = text[end..].chars().next().map_or(0, char::len_utf8);
            (end..end + next_length, describe_ron_error(code))
        }
    }
}
