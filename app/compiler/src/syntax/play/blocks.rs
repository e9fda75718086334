//! Blocks: a row that ends in a colon, and the rows that are indented below it.

use picnic_story::model::VariantOrder;

use super::mentions::strip_for_good;
use super::pattern::{is_phrase, match_any, match_pattern};
use crate::syntax::parser::{Parser, SourceSlice};

/// Maximum nesting depth of blocks.
pub(crate) const MAX_BLOCK_DEPTH: usize = 8;

/// The text before a row's first colon, if that governs the rest of the row or a block.
#[derive(Clone, Copy)]
pub(crate) enum Header<'a> {
    If(SourceSlice<'a>),
    OtherwiseIf(SourceSlice<'a>),
    Otherwise,
    /// The flag is true if the order continues in the next play.
    Variants(VariantOrder, bool),
    Together,
    /// The operand is the number of times.
    Repeat(SourceSlice<'a>),
    /// The operands are the framing and the subjects.
    Shot(SourceSlice<'a>, SourceSlice<'a>),
}

impl<'a> Header<'a> {
    /// Returns the header of `row`, and the text after its colon. Only a conditional header may
    /// have any, so that the others remain usable as speakers' names.
    pub fn parse(row: SourceSlice<'a>) -> Option<(Self, SourceSlice<'a>)> {
        let (head, rest) = row.0.split_once(':')?;
        let (head, rest) = (SourceSlice(head), SourceSlice(rest.trim()));
        let header = if let Some([condition]) = match_pattern(head, "if _") {
            Self::If(condition)
        } else if let Some([condition]) = match_pattern(head, "otherwise if _") {
            Self::OtherwiseIf(condition)
        } else if is_phrase(head, &["otherwise"]) {
            Self::Otherwise
        } else if !rest.0.is_empty() {
            return None;
        } else if let Some(header) = Self::parse_variants(head) {
            header
        } else if is_phrase(head, &["together", "at once"]) {
            Self::Together
        } else if let Some(count) = match_any(head, &["repeat _ times"]) {
            Self::Repeat(count)
        } else {
            let [framing, subjects] = match_pattern(head, "_ shot of _")?;
            Self::Shot(framing, subjects)
        };
        Some((header, rest))
    }

    fn parse_variants(head: SourceSlice) -> Option<Self> {
        let orders: [(&[&str], _); 3] = [
            (
                &["one of", "one of these", "shuffle"],
                VariantOrder::Shuffle,
            ),
            (&["in turn", "cycle"], VariantOrder::Cycle),
            (&["in order"], VariantOrder::Stopping),
        ];
        let (head, is_persistent) = strip_for_good(head);
        let (_, order) = orders.into_iter().find(|entry| is_phrase(head, entry.0))?;
        Some(Self::Variants(order, is_persistent))
    }
}

/// Returns true if the rows indented below `row` belong to it.
pub(crate) fn is_block_header(row: SourceSlice) -> bool {
    row.0.ends_with(':') && Header::parse(row).is_some_and(|(_, rest)| rest.0.is_empty())
}

/// Returns the number of rows at the start of `rows` that are indented more than `header`.
pub(crate) fn count_indented(parser: &Parser, header: SourceSlice, rows: &[SourceSlice]) -> usize {
    let indentation = parser.get_indentation(header);
    let is_indented = |row: &&SourceSlice| parser.get_indentation(**row) > indentation;
    rows.iter().take_while(is_indented).count()
}
