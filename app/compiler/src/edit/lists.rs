//! Inserts and removes items in bracketed RON values, preserving their formatting.

use picnic_story::diagnostic::Span;

use super::{Splice, to_range};
use crate::syntax::parser::{Entries, Parser, SourceSlice};

const INDENT: &str = "    ";

/// A list, a map or a struct.
#[derive(Clone, Debug, Default)]
pub(super) struct BracketedList {
    span: Span,
    /// The span of the last value.
    last_value: Option<Span>,
}

pub(super) fn parse_items<'a>(
    parser: &mut Parser<'a>,
    slice: SourceSlice<'a>,
) -> Option<(BracketedList, Vec<SourceSlice<'a>>)> {
    let items: Vec<SourceSlice> = parser.parse_value(slice)?;
    Some((
        BracketedList::new(parser, slice, items.iter().copied()),
        items,
    ))
}

pub(super) fn parse_entries<'a>(
    parser: &mut Parser<'a>,
    slice: SourceSlice<'a>,
) -> Option<(BracketedList, Vec<(SourceSlice<'a>, SourceSlice<'a>)>)> {
    let Entries(entries) = parser.parse_value(slice)?;
    Some((
        BracketedList::new(parser, slice, entries.iter().map(|entry| entry.1)),
        entries,
    ))
}

impl BracketedList {
    pub fn new<'a>(
        parser: &Parser,
        list_slice: SourceSlice,
        values: impl Iterator<Item = SourceSlice<'a>>,
    ) -> Self {
        Self {
            span: parser.get_span(list_slice),
            last_value: values.map(|value| parser.get_span(value)).max(),
        }
    }

    pub fn file(&self) -> u16 {
        self.span.file
    }

    /// Appends `item`, on its own line if the closing bracket is on its own line.
    pub fn append(&self, text: &str, item: &str) -> Vec<Splice> {
        let close_offset = self.span.end as usize - 1;
        let (line_offset, end) = (
            find_line_start(text, close_offset),
            self.last_value.map(|span| span.end as usize),
        );
        let indent = &text[line_offset..close_offset];
        if !indent.trim().is_empty() {
            let (offset, comma) = end.map_or((close_offset, ""), |position| (position, ", "));
            let item: Vec<_> = item.lines().map(str::trim).collect();
            return vec![(offset..offset, format!("{comma}{}", item.join(" ")))];
        }
        let comma = end.filter(|&position| find_comma_after(text, position).is_none());
        let lines = item.lines().map(|line| format!("{indent}{INDENT}{line}"));
        let item = format!("{},\n", lines.collect::<Vec<_>>().join("\n"));
        (comma
            .map(|offset| (offset..offset, ",".to_owned()))
            .into_iter())
        .chain([(line_offset..line_offset, item)])
        .collect()
    }
}

fn find_line_start(text: &str, offset: usize) -> usize {
    text[..offset]
        .rfind('\n')
        .map_or(0, |newline_offset| newline_offset + 1)
}

/// Returns the offset of a comma that follows `offset` after only whitespace and comments.
fn find_comma_after(text: &str, offset: usize) -> Option<usize> {
    let mut rest = text[offset..].trim_start();
    while let Some((_, end)) = [("//", "\n"), ("/*", "*/")]
        .iter()
        .find(|delimiters| rest.starts_with(delimiters.0))
    {
        rest = rest.split_once(end)?.1.trim_start();
    }
    rest.starts_with(',').then(|| text.len() - rest.len())
}

/// Removes `item` and its comma, and its line if that becomes empty.
pub(super) fn remove_item(text: &str, item: Span) -> Vec<Splice> {
    let item = to_range(item);
    match find_comma_after(text, item.end) {
        Some(comma) if text[item.end..comma].trim().is_empty() => {
            vec![remove_range(text, item.start..comma + 1)]
        }
        Some(comma) => vec![
            remove_range(text, item),
            remove_range(text, comma..comma + 1),
        ],
        None => vec![remove_range(text, item)],
    }
}

/// Removes `range` and trailing spaces, and its line if that becomes empty.
pub(super) fn remove_range(text: &str, range: std::ops::Range<usize>) -> Splice {
    let (line_offset, rest) = (
        find_line_start(text, range.start),
        text[range.end..].trim_start_matches([' ', '\t']),
    );
    let end = text.len() - rest.len();
    match text[line_offset..range.start].trim().is_empty() && rest.starts_with('\n') {
        true => (line_offset..end + 1, String::new()),
        false => (range.start..end, String::new()),
    }
}
