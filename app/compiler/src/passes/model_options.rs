//! Lowers what a toy says about its glTF model. Clip and node names are resolved when the model is
//! loaded.

use picnic_story::model::{Layer, normalize_name};
use picnic_story::time::seconds_to_ticks;
use picnic_story::{Activity, ClipMapping, FileName, Gesture, ModelOptions, Story, Table};

use crate::syntax::ast::{self, File};
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::pattern::find_inflected;

/// The most entries in each of a toy's `clips`, `hides` and `shows`.
const MAX_NAMES: usize = 200;
/// The duration of a gesture that a clip defines, until the model is loaded.
const DEFAULT_GESTURE_SECONDS: f32 = 1.5;
/// Each value of `faces`, with its yaw from +z toward +x.
const DIRECTIONS: [(&str, f32); 8] = [
    ("front", 0.0),
    ("forward", 0.0),
    ("forwards", 0.0),
    ("right", 90.0),
    ("back", 180.0),
    ("backward", 180.0),
    ("backwards", 180.0),
    ("left", -90.0),
];

/// Lowers everything but `clips`, whose keys may name gestures.
pub(super) fn lower_model_options<'a>(
    parser: &mut Parser<'a>,
    syntax: &ast::Toy<'a>,
) -> ModelOptions {
    let clip_keys: Vec<_> = syntax.clips.0.iter().map(|entry| entry.0).collect();
    for (field, slices) in [
        ("clips", &clip_keys[..]),
        ("hides", &syntax.hides),
        ("shows", &syntax.shows),
        ("faces", syntax.faces.as_slice()),
    ] {
        if let Some(&slice) = slices.first().filter(|_| syntax.model.is_none()) {
            parser.reject::<()>(
                slice,
                format!("only a toy that is a glTF model can have `{field}`"),
            );
        } else if let Some(&slice) = slices.get(MAX_NAMES) {
            let message = format!(
                "`{field}` may have at most {MAX_NAMES} entries; found {}",
                slices.len()
            );
            parser.reject::<()>(slice, message);
        }
    }
    let lower_names =
        |slices: &[SourceSlice]| (slices.iter().map(|&slice| lower_name(parser, slice))).collect();
    ModelOptions {
        clips: Vec::new(),
        hidden_nodes: lower_names(&syntax.hides),
        shown_nodes: lower_names(&syntax.shows),
        front_degrees: syntax
            .faces
            .and_then(|slice| parse_direction(parser, slice)),
    }
}

fn lower_name(parser: &Parser, slice: SourceSlice) -> FileName {
    FileName {
        name: slice.name().to_owned(),
        origin: parser.get_span(slice),
    }
}

fn parse_direction<'a>(parser: &mut Parser<'a>, slice: SourceSlice<'a>) -> Option<f32> {
    if !slice.name().starts_with(char::is_alphabetic) {
        return parser.parse_number(slice, "a direction, in degrees,", -360.0, 360.0);
    }
    let name = normalize_name(slice.name());
    match DIRECTIONS.iter().find(|direction| direction.0 == name) {
        Some(&(_, degrees)) => Some(degrees),
        None => parser.report_unknown_name(
            slice,
            "direction",
            ["front", "back", "left", "right"].into_iter(),
        ),
    }
}

/// Lowers each toy's `clips`. A key that names no activity, gesture or mood defines a gesture.
pub(super) fn define_clip_gestures<'a>(
    parser: &mut Parser<'a>,
    files: &[File<'a>],
    story: &mut Story,
) {
    let mut activities = Table::default();
    for activity in Activity::ALL {
        activities.intern(activity.name(), activity);
    }
    for (name, activity) in [("stand", Activity::Idle), ("speak", Activity::Talk)] {
        activities.intern(name, activity);
    }
    let first_defined_index = story.gestures.names().count();
    for (toy_name, syntax) in files.iter().flat_map(|file| &file.toys.0) {
        let mut mappings = Vec::<ClipMapping>::new();
        for &(key, clip) in &syntax.clips.0 {
            let (name, gesture) = if let Some(id) = find_inflected(key.name(), &activities) {
                (activities[id].name(), None)
            } else if let Some(id) = find_inflected(key.name(), &story.moods)
                .filter(|_| story.gestures.find_normalized(key.name()).is_none())
            {
                (story.moods.name(id), None)
            } else {
                let id = find_inflected(key.name(), &story.gestures)
                    .or_else(|| parser.define_name(key, &mut story.gestures, create_gesture()));
                let Some(id) = id else { continue };
                (story.gestures.name(id), Some(id))
            };
            if mappings.iter().any(|mapping| mapping.name == name) {
                parser.reject::<()>(key, format!("this toy already has a clip for `{name}`"));
            }
            mappings.push(ClipMapping {
                name: name.to_owned(),
                clip: lower_name(parser, clip),
                defined_gesture: gesture.filter(|id| id.index() >= first_defined_index),
            });
        }
        if let Some(toy) = story
            .toys
            .find(toy_name.name())
            .filter(|_| !mappings.is_empty())
        {
            story.toys.get_mut(toy).model_options.clips = mappings;
        }
    }
}

fn create_gesture() -> Gesture {
    Gesture {
        layer_mask: Layer::to_mask(&Layer::ALL),
        duration_ticks: seconds_to_ticks(DEFAULT_GESTURE_SECONDS),
        ..Gesture::default()
    }
}
