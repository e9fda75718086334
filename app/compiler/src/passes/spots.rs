//! Passes that define spots and paths.

use picnic_story::model::names_match;
use picnic_story::{Location, Spot, Story};

use super::attached_spots::is_attached_spot;
use super::objects::iter_objects;
use crate::lower::scope::{LOCATED, Scope};
use crate::syntax::ast::{File, NumberTuple};
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::objects::split_coordinates;

/// The spots that a story with a `story.txt` has without declaring them: x, y and height.
const DEFAULT_SPOTS: [(&str, [f32; 3]); 12] = [
    ("middle", [0.0, 0.02, 0.0]),
    ("left", [-0.22, 0.02, 0.0]),
    ("right", [0.22, 0.02, 0.0]),
    ("far left", [-0.44, -0.04, 0.0]),
    ("far right", [0.44, -0.04, 0.0]),
    ("front", [0.0, 0.2, 0.0]),
    ("front left", [-0.3, 0.2, 0.0]),
    ("front right", [0.3, 0.2, 0.0]),
    ("back", [0.0, -0.2, 0.0]),
    ("back left", [-0.3, -0.2, 0.0]),
    ("back right", [0.3, -0.2, 0.0]),
    ("sky", [0.0, -0.15, 0.32]),
];

/// Returns the coordinates of the default spot called `name`.
pub(crate) fn find_default_spot(name: &str) -> Option<[f32; 3]> {
    Some(
        DEFAULT_SPOTS
            .iter()
            .find(|entry| names_match(entry.0, name))?
            .1,
    )
}

fn create_spot([x, y, height]: [f32; 3]) -> Spot {
    Spot::new([x, y], height)
}

/// Reports `name` if it is taken. Spots, characters and props share one namespace.
pub(super) fn check_name_available(parser: &mut Parser, name: SourceSlice, story: &Story) -> bool {
    let is_taken = parser.find_name(name.name(), &story.spots).is_some()
        || parser.find_name(name.name(), &story.objects).is_some();
    let message = match story.find_location(name.name()) {
        Some(Location::Player | Location::Away) => "is a reserved name",
        _ if is_taken => "already names a spot, a character or a prop",
        _ => return true,
    };
    parser.reject::<()>(name, format!("`{}` {message}", name.name()));
    false
}

pub(super) fn define_spots<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    for &(name, slice) in files.iter().flat_map(|file| &file.spots.0) {
        if let Some(coordinates) = parse_spot(parser, slice)
            && check_name_available(parser, name, story)
        {
            parser.define_name(name, &mut story.spots, create_spot(coordinates));
        }
    }
    for (name, coordinates) in DEFAULT_SPOTS.into_iter().filter(|_| files[0].is_play) {
        let is_object = iter_objects(files).any(|(object, ..)| names_match(object.name(), name));
        if !is_object && story.spots.find_normalized(name).is_none() {
            story.spots.intern(name, create_spot(coordinates));
        }
    }
}

/// Splits a point such as `(0.1, -0.2)`, in a play or in RON, into its numbers.
pub(super) fn split_point<'a>(
    parser: &mut Parser<'a>,
    slice: SourceSlice<'a>,
) -> Option<Vec<SourceSlice<'a>>> {
    match parser.is_prose(slice.0) {
        true => Some(split_coordinates(slice)),
        false => Some(parser.parse_value::<NumberTuple>(slice)?.0),
    }
}

fn parse_spot<'a>(parser: &mut Parser<'a>, slice: SourceSlice<'a>) -> Option<[f32; 3]> {
    // `resolve_attached_spots` positions it, once the props are defined.
    if is_attached_spot(parser, slice) {
        return Some([0.0; 3]);
    }
    if parser.is_prose(slice.0) && slice.0.starts_with(char::is_alphabetic) {
        let names = DEFAULT_SPOTS.iter().map(|entry| entry.0);
        return find_default_spot(slice.0)
            .or_else(|| parser.report_unknown_name(slice, "position", names));
    }
    let numbers = split_point(parser, slice)?;
    let (&[x, y] | &[x, y, _]) = &numbers[..] else {
        return parser.reject(slice, "a spot must be `(x, y)` or `(x, y, height)`");
    };
    let height = (numbers.get(2))
        .and_then(|&slice| parser.parse_number(slice, "a height, in mat widths,", 0.0, 5.0));
    let [x, y] =
        [x, y].map(|slice| parser.parse_number(slice, "a position, in mat widths,", -5.0, 5.0));
    Some([x, y, height].map(Option::unwrap_or_default))
}

pub(super) fn define_paths<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let mut paths = Default::default();
    for (name, stops) in files.iter().flat_map(|file| &file.paths.0) {
        let stops = Scope::new(parser, story).lower_all(stops.clone(), |scope, stop| {
            scope.resolve_place(stop, LOCATED)
        });
        parser.define_name(*name, &mut paths, stops.unwrap_or_default());
    }
    parser.symbols.paths = paths;
}
