//! Edits to drawable shapes and their example strokes.

use picnic_story::diagnostic::Span;

use super::lists::{self, BracketedList};
use super::{SourceEdit, SourceFiles, format_number};
use crate::syntax::parser::{Parser, SourceSlice};

/// An example is resampled to about `MAX_POINTS` points and scaled to a square of side `BOX_SIZE`.
const MAX_POINTS: usize = 48;
const BOX_SIZE: f32 = 100.0;

/// An editable shape.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shape {
    /// The name that `Draw` refers to.
    pub name: String,
    /// Example strokes, with the y axis pointing down.
    pub examples: Vec<Vec<[f32; 2]>>,
    list: BracketedList,
    example_spans: Vec<Span>,
}

pub(super) fn parse_shape<'a>(
    parser: &mut Parser<'a>,
    (name, slice): (SourceSlice, SourceSlice<'a>),
) -> Option<Shape> {
    let (list, items) = lists::parse_items(parser, slice)?;
    Some(Shape {
        name: name.name().to_owned(),
        examples: items
            .iter()
            .map(|&item| parser.parse_value(item))
            .collect::<Option<_>>()?,
        example_spans: items.iter().map(|&item| parser.get_span(item)).collect(),
        list,
    })
}

impl SourceFiles {
    /// Adds `stroke`, in any units, to the shape `name`, which is created if it does not exist.
    /// Returns `None` if the stroke has no extent.
    pub fn add_example(&self, name: &str, stroke: &[[f32; 2]]) -> Option<SourceEdit> {
        let example = format_example(stroke)?;
        Some(match self.shapes.iter().find(|shape| shape.name == name) {
            Some(Shape { list, .. }) => self.create_edit(
                list.file(),
                list.append(self.get_text(list.file()), &example),
            ),
            None => self.add_to_section("shapes", name, &format!("[\n    {example},\n]")),
        })
    }

    /// Removes the example at `example_index` from `shape`.
    pub fn remove_example(&self, shape: &Shape, example_index: usize) -> SourceEdit {
        let span = shape.example_spans[example_index];
        self.create_edit(
            span.file,
            lists::remove_item(self.get_text(span.file), span),
        )
    }
}

fn format_example(stroke: &[[f32; 2]]) -> Option<String> {
    let iter_axis = |axis: usize| stroke.iter().map(move |point| point[axis]);
    let min_corner = [0, 1].map(|axis| iter_axis(axis).fold(f32::INFINITY, f32::min));
    let extents =
        [0, 1].map(|axis| iter_axis(axis).fold(f32::NEG_INFINITY, f32::max) - min_corner[axis]);
    let max_extent =
        Some(extents[0].max(extents[1])).filter(|extent| extent.is_normal() && *extent > 0.0)?;
    let distance = |a: [f32; 2], b: [f32; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
    let length: f32 = stroke
        .windows(2)
        .map(|segment| distance(segment[0], segment[1]))
        .sum();
    let (mut sampled_points, mut arc_length) = (vec![stroke[0]], 0.0);
    for (index, pair) in stroke.windows(2).enumerate() {
        arc_length += distance(pair[0], pair[1]);
        if arc_length >= length / MAX_POINTS as f32 || index + 2 == stroke.len() {
            sampled_points.push(pair[1]);
            arc_length = 0.0;
        }
    }
    let format_point = |point: &[f32; 2]| {
        let [x, y] = [0, 1]
            .map(|axis| format_number((point[axis] - min_corner[axis]) * BOX_SIZE / max_extent, 0));
        format!("({x}, {y})")
    };
    let mut points: Vec<_> = sampled_points.iter().map(format_point).collect();
    points.dedup();
    Some(format!("[{}]", points.join(", ")))
}
