//! The built-in shapes. A story has only those that it names, so they cost other stories nothing.

use picnic_story::Shape;
use picnic_story::model::names_match;
use picnic_story::ron_text::create_ron_options;

use crate::syntax::parser::SourceSlice;

/// Each row is a shape's names, a colon, and a RON list of its examples.
const SHAPES: &str = include_str!("../cast/shapes.txt");

/// Handwriting often leans, so each example of a digit has a copy with this horizontal shear.
const DIGIT_SLANT: f32 = 0.3;

fn iter_rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = SHAPES.lines().filter(|row| !row.starts_with("//"));
    rows.filter_map(|row| row.split_once(':'))
}

/// Yields the main name of each shape.
pub(crate) fn iter_builtin_shape_names() -> impl Iterator<Item = &'static str> {
    iter_rows().filter_map(|(names, _)| names.split(", ").next())
}

/// Returns the main name and the definition of the shape that has `name` among its names.
pub(crate) fn find_builtin_shape(name: SourceSlice) -> Option<(&'static str, Shape)> {
    let name = (name.name().strip_prefix("number "))
        .or(name.name().strip_prefix("digit "))
        .unwrap_or(name.name());
    let (names, examples) =
        iter_rows().find(|(names, _)| names.split(", ").any(|entry| names_match(entry, name)))?;
    let mut examples: Vec<Vec<[f32; 2]>> =
        (create_ron_options().from_str(examples)).expect("the built-in shapes must be valid RON");
    if names.starts_with(|character: char| character.is_ascii_digit()) {
        let slant = |example: &Vec<[f32; 2]>| {
            example
                .iter()
                .map(|&[x, y]| [x - DIGIT_SLANT * y, y])
                .collect()
        };
        let slanted_examples: Vec<_> = examples.iter().map(slant).collect();
        examples.extend(slanted_examples);
    }
    Some((names.split(", ").next()?, Shape { examples }))
}
