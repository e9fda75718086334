//! Plays: stories in plain text. [`parse_play`] builds the same syntax tree as for a RON file. Its
//! English fragments are parsed later, by `lower::play`.

mod ambiguity;
mod beats;
pub(crate) mod blocks;
mod declarations;
pub(crate) mod directors;
pub(crate) mod mentions;
pub(crate) mod objects;
pub(crate) mod pattern;
pub(crate) mod rows;
mod scenery;
mod structure;

pub(crate) use declarations::parse_import;
pub(crate) use pattern::{find_inflected, match_pattern, split_commas};
pub(crate) use rows::{PlayPart, parse_jump, split_rows};
pub(crate) use structure::parse_play;

use super::parser::{Parser, SourceSlice};

/// Parses a RON list, or a play's list of names that are separated by commas and `and`.
pub(crate) fn parse_names<'a>(
    parser: &mut Parser<'a>,
    slice: SourceSlice<'a>,
) -> Option<Vec<SourceSlice<'a>>> {
    match parser.is_prose(slice.0) {
        true => Some(pattern::split_list(slice, "and|or")),
        false => parser.parse_value(slice),
    }
}
