//! Edits to spots.

use picnic_story::diagnostic::Span;

use super::{SourceEdit, SourceFiles, format_number, to_range};
use crate::passes::attached_spots::is_attached_spot;
use crate::passes::spots::find_default_spot;
use crate::syntax::ast::NumberTuple;
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::objects::split_coordinates;
use crate::syntax::play::rows::get_declarations;

/// Coordinate precision. A hundredth of a mat width is about 3 mm.
const DECIMAL_PLACES: i32 = 2;

/// An editable spot. One that is relative to a prop follows its base, and is not listed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spot {
    /// The spot's name.
    pub name: String,
    /// Offset from the mat's centre in mat widths: to the right, and toward the player.
    pub position: [f32; 2],
    /// Height above the mat, in mat widths.
    pub height: f32,
    syntax: SpotSyntax,
}

#[derive(Clone, Debug)]
enum SpotSyntax {
    /// The spans of x and y, and of any height.
    Numbers([Span; 2], Option<Span>),
    /// The span of a play's named position, such as `far left`.
    Named(Span),
}

pub(super) fn parse_spot<'a>(
    parser: &mut Parser<'a>,
    (name, slice): (SourceSlice, SourceSlice<'a>),
) -> Option<Spot> {
    if is_attached_spot(parser, slice) {
        return None;
    }
    let NumberTuple(numbers) = parser.parse_value(slice)?;
    create_spot(parser, name, &numbers, Parser::parse_value)
}

pub(super) fn parse_play_spot<'a>(
    parser: &mut Parser<'a>,
    (name, slice): (SourceSlice, SourceSlice<'a>),
) -> Option<Spot> {
    if is_attached_spot(parser, slice) {
        return None;
    }
    let Some([x, y, height]) = find_default_spot(slice.0) else {
        let parse_number = |parser: &mut Parser<'a>, number| {
            parser.parse_number(number, "a coordinate", f32::MIN, f32::MAX)
        };
        return create_spot(parser, name, &split_coordinates(slice), parse_number);
    };
    Some(Spot {
        name: name.0.to_owned(),
        position: [x, y],
        height,
        syntax: SpotSyntax::Named(parser.get_span(slice)),
    })
}

fn create_spot<'a>(
    parser: &mut Parser<'a>,
    name: SourceSlice,
    numbers: &[SourceSlice<'a>],
    parse_number: impl Fn(&mut Parser<'a>, SourceSlice<'a>) -> Option<f32>,
) -> Option<Spot> {
    let (&[x, y], height) = (numbers.first_chunk()?, numbers.get(2).copied());
    Some(Spot {
        name: name.name().to_owned(),
        position: [parse_number(parser, x)?, parse_number(parser, y)?],
        height: height.map_or(Some(0.0), |height| parse_number(parser, height))?,
        syntax: SpotSyntax::Numbers(
            [x, y].map(|number| parser.get_span(number)),
            height.map(|height| parser.get_span(height)),
        ),
    })
}

fn format_coordinates(position: [f32; 2], height: f32) -> String {
    let [x, y, height] =
        [position[0], position[1], height].map(|value| format_number(value, DECIMAL_PLACES));
    match height.as_str() {
        "0" => format!("({x}, {y})"),
        _ => format!("({x}, {y}, {height})"),
    }
}

impl SourceFiles {
    /// Moves `spot` to `position`, preserving its height.
    pub fn move_spot(&self, spot: &Spot, position: [f32; 2]) -> SourceEdit {
        let spans = match spot.syntax {
            SpotSyntax::Numbers(spans, _) => spans,
            SpotSyntax::Named(span) => {
                return self.replace_span(span, format_coordinates(position, spot.height));
            }
        };
        let format = |value| format_number(value, DECIMAL_PLACES);
        let changed_axes =
            (0..2).filter(|&axis| format(position[axis]) != format(spot.position[axis]));
        let splices = changed_axes.map(|axis| (to_range(spans[axis]), format(position[axis])));
        self.create_edit(spans[0].file, splices.collect())
    }

    /// Sets the height of `spot`, in mat widths.
    pub fn set_spot_height(&self, spot: &Spot, height: f32) -> SourceEdit {
        let text = format_number(height, DECIMAL_PLACES);
        match spot.syntax {
            SpotSyntax::Numbers(_, Some(span)) => self.replace_span(span, text),
            SpotSyntax::Numbers([_, y_span], None) => self.replace_span(
                Span {
                    start: y_span.end,
                    ..y_span
                },
                format!(", {text}"),
            ),
            SpotSyntax::Named(span) => {
                self.replace_span(span, format_coordinates(spot.position, height))
            }
        }
    }

    /// Adds a spot to `story.txt`, if the story has one, or else to the first `spots` section.
    pub fn add_spot(&self, name: &str, position: [f32; 2]) -> SourceEdit {
        let value = format_coordinates(position, 0.0);
        let Some(file) = self
            .files
            .iter()
            .position(|file| file.0.eq_ignore_ascii_case("story.txt"))
        else {
            return self.add_to_section("spots", name, &value);
        };
        let (file, text) = (file as u16, self.get_text(file as u16));
        let get_end = |spot: &Spot| match spot.syntax {
            SpotSyntax::Numbers([_, span], _) | SpotSyntax::Named(span) => {
                (span.file == file).then_some(span.end as usize)
            }
        };
        let (offset, insertion) = match self.spots.iter().rev().find_map(get_end) {
            Some(end) => {
                let line = &text[text[..end].rfind('\n').map_or(0, |offset| offset + 1)..];
                let indentation = &line[..line.len() - line.trim_start().len()];
                (
                    end + text[end..].find('\n').unwrap_or_default(),
                    format!("\n{indentation}{name}: {value}"),
                )
            }
            None => (
                get_declarations(text).trim_end().len(),
                format!("\n\nSpots:\n    {name}: {value}"),
            ),
        };
        self.create_edit(file, vec![(offset..offset, insertion)])
    }

    fn replace_span(&self, span: Span, text: String) -> SourceEdit {
        self.create_edit(span.file, vec![(to_range(span), text)])
    }
}
