//! The pass that defines the story's own drawable shapes.

use picnic_story::{Shape, Story};

use crate::syntax::ast::File;
use crate::syntax::parser::Parser;

const MAX_EXAMPLES: usize = 500;
const MAX_POINTS: usize = 2000;

pub(super) fn define_shapes<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let iter_definitions = || files.iter().flat_map(|file| &file.shapes.0);
    if let Some(&example) = iter_definitions()
        .flat_map(|entry| &entry.1)
        .nth(MAX_EXAMPLES)
    {
        let message = format!(
            "a story's shapes may have at most {MAX_EXAMPLES} examples in total; found {}",
            iter_definitions().flat_map(|entry| &entry.1).count()
        );
        parser.reject::<()>(example, message);
        return;
    }
    for (name, syntax) in iter_definitions() {
        let parse_example = |&slice| {
            let points: Vec<[f32; 2]> = parser.parse_value(slice)?;
            if points.len() > MAX_POINTS {
                return parser.reject(
                    slice,
                    format!(
                        "an example may have at most {MAX_POINTS} points; found {}",
                        points.len()
                    ),
                );
            }
            let is_finite = points
                .as_flattened()
                .iter()
                .all(|coordinate| coordinate.abs() < 1e6);
            if !is_finite || points.iter().all(|point| Some(point) == points.first()) {
                return parser.reject(slice, "an example needs at least two different points");
            }
            Some(points)
        };
        let examples = syntax.iter().filter_map(parse_example).collect();
        if syntax.is_empty() {
            parser.reject::<()>(*name, "a shape needs at least one example");
        }
        parser.define_name(*name, &mut story.shapes, Shape { examples });
    }
}
