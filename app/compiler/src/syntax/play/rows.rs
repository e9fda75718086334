//! Splits a play into rows. A row is a heading, a spoken line, a stage direction or a choice.

use super::ambiguity::{Ambiguity, continues_speech, find_ambiguity};
use super::blocks::is_block_header;
use super::pattern::{join_slices, match_pattern, split_bracketed};
use crate::syntax::parser::SourceSlice;

/// A line of at least this many bytes may have been hard-wrapped by an editor.
const MIN_WRAPPED_LINE_LENGTH: usize = 50;
/// Bullet characters. The last is Word's private-use bullet.
const BULLETS: [char; 12] = [
    '*', '-', '+', '•', '◦', '▪', '●', '○', '·', '–', '—', '\u{f0b7}',
];

/// The parts of a play, which differ in how a row may be wrapped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PlayPart {
    /// The rows before the first dialogue, scene or event. One is wrapped only after a comma.
    Declarations,
    Body,
}

/// Returns the rows of `text`, which starts in `part`, with wrapped lines joined and comments
/// removed.
pub(crate) fn split_rows(text: &str, part: PlayPart) -> Vec<SourceSlice<'_>> {
    parse_rows(text, part).0
}

/// Returns the rows without comments, and the ambiguous lines.
pub(crate) fn parse_rows(
    text: &str,
    mut part: PlayPart,
) -> (Vec<SourceSlice<'_>>, Vec<Ambiguity<'_>>) {
    let (mut rows, mut previous_line) = (Vec::<SourceSlice>::new(), "");
    let mut ambiguities = Vec::new();
    for line in text.lines().map(str::trim) {
        let is_comment = line.starts_with("//") || line.starts_with('#');
        let is_separator = !line.contains(char::is_alphanumeric) && !line.contains([')', ']']);
        let previous_row = rows
            .last_mut()
            .filter(|_| !previous_line.is_empty() && !is_separator);
        let mut is_joined = false;
        if part == PlayPart::Declarations && starts_body(SourceSlice(line)) {
            part = PlayPart::Body;
        } else if let Some(row) = previous_row.filter(|row| !is_block_header(**row)) {
            if part == PlayPart::Declarations && strip_heading(*row, "note").is_none() {
                is_joined = !is_comment && previous_line.ends_with(',') && !line.contains(':');
            } else {
                is_joined = continues_speech(*row, previous_line, line)
                    || !is_comment && is_continuation(previous_line, line);
                ambiguities.extend(find_ambiguity(*row, previous_line, line, is_joined));
            }
            if is_joined {
                row.0 = join_slices(text, row.0, line);
            }
        }
        if !is_joined && (is_comment || is_separator) {
            previous_line = "";
            continue;
        }
        rows.extend((!is_joined).then_some(SourceSlice(line)));
        previous_line = line;
    }
    rows.retain(|row| strip_heading(*row, "note").is_none());
    (rows, ambiguities)
}

/// Returns true if `line` continues a sentence from `previous_line`. Lines after a full stop are
/// never joined, or a mistyped row would silently become speech.
fn is_continuation(previous_line: &str, line: &str) -> bool {
    let has_open_bracket =
        previous_line.matches(['(', '[']).count() > previous_line.matches([')', ']']).count();
    let is_finished = previous_line
        .trim_end_matches('"')
        .ends_with(['.', '!', '?', ')', ']'])
        || previous_line
            .split_once("->")
            .is_some_and(|(_, beat)| !beat.is_empty());
    let starts_row =
        line.contains(':') || line.starts_with(['(', '[']) || strip_bullet(line).is_some();
    (has_open_bracket || !is_finished)
        && match previous_line.len() >= MIN_WRAPPED_LINE_LENGTH {
            true => line.starts_with(char::is_lowercase) || !starts_row,
            false => {
                line.starts_with(char::is_lowercase)
                    && !starts_row
                    && parse_go_to(SourceSlice(line)).is_none()
            }
        }
}

/// Returns the name in `The end: name`, or the whole row for a plain `The end`.
pub(crate) fn parse_ending(row: SourceSlice<'_>) -> Option<SourceSlice<'_>> {
    strip_heading(row, "the end").or(match_pattern::<0>(row, "the end|end.|end!").map(|_| row))
}

/// Returns the part of `text` before its first dialogue, scene or event.
pub(crate) fn get_declarations(text: &str) -> &str {
    let first_heading = text.lines().find(|&line| starts_body(SourceSlice(line)));
    first_heading.map_or(text, |line| {
        &text[..line.as_ptr().addr() - text.as_ptr().addr()]
    })
}

fn starts_body(row: SourceSlice) -> bool {
    let headings = ["dialogue", "scene", "event", "goal"];
    (headings.iter()).any(|heading| strip_heading(row, heading).is_some())
}

/// Returns the text from the start of the first of `rows` to the end of the last. All are slices of
/// `text`.
pub(crate) fn join_rows<'a>(text: &'a str, rows: &[SourceSlice]) -> Option<SourceSlice<'a>> {
    Some(SourceSlice(join_slices(
        text,
        rows.first()?.0,
        rows.last()?.0,
    )))
}

/// Returns the text after `heading:`, or `None` if `row` has another heading.
pub(crate) fn strip_heading<'a>(row: SourceSlice<'a>, heading: &str) -> Option<SourceSlice<'a>> {
    let (head, rest) = row.0.split_once(':')?;
    (head.trim().eq_ignore_ascii_case(heading)).then_some(SourceSlice(rest.trim()))
}

/// Returns the beat name in `Go to: beat`.
pub(crate) fn parse_go_to(row: SourceSlice<'_>) -> Option<SourceSlice<'_>> {
    let arrow = row
        .0
        .strip_prefix("->")
        .map(|target| SourceSlice(target.trim()));
    arrow
        .or_else(|| strip_heading(row, "go to"))
        .or_else(|| Some(match_pattern::<1>(row, "go to _")?[0]))
}

/// Returns the condition and the target of a `Go to` row, which may start with `If` or `Otherwise`.
pub(crate) fn parse_jump(
    row: SourceSlice<'_>,
) -> Option<(Option<SourceSlice<'_>>, SourceSlice<'_>)> {
    let (condition, rest) =
        split_conditional(row).map_or((None, row), |(condition, rest)| (Some(condition), rest));
    Some((
        condition,
        parse_go_to(strip_heading(rest, "otherwise").unwrap_or(rest))?,
    ))
}

/// Splits `If condition: rest` into its condition and rest.
pub(crate) fn split_conditional(
    row: SourceSlice<'_>,
) -> Option<(SourceSlice<'_>, SourceSlice<'_>)> {
    let (head, rest) = row.0.split_once(':')?;
    let [condition] = match_pattern(SourceSlice(head), "if _")?;
    Some((condition, SourceSlice(rest.trim())))
}

/// Splits a spoken line at its colon into speaker and text.
pub(crate) fn split_speech(row: &str) -> Option<(&str, &str)> {
    let (speaker, text) = row.split_once(':')?;
    Some((speaker.trim(), text.trim()))
}

pub(crate) fn strip_bullet(row: &str) -> Option<&str> {
    let after_number = row.trim_start_matches(|character: char| character.is_ascii_digit());
    let after_number =
        (after_number.len() < row.len()).then(|| after_number.strip_prefix(['.', ')']));
    let rest = after_number
        .flatten()
        .or_else(|| row.strip_prefix(BULLETS))?;
    rest.starts_with([' ', '(', '[']).then(|| rest.trim_start())
}

/// Returns a choice row without its bullet. The bullet is optional, because pasting a list can drop
/// it.
pub(crate) fn strip_choice_bullet(row: SourceSlice<'_>) -> Option<SourceSlice<'_>> {
    let has_arrow = split_bracketed(row.0).is_some_and(|(_, rest)| rest.contains("->"));
    (strip_bullet(row.0).or(has_arrow.then_some(row.0))).map(SourceSlice)
}

/// Returns the spoken line in `Hint: Ann: Shake it!`.
pub(crate) fn parse_hint(row: SourceSlice<'_>) -> Option<SourceSlice<'_>> {
    strip_heading(row, "hint").filter(|line| line.0.contains(':'))
}
