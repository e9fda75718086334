//! The pass that defines the mat's scenery.

use std::f32::consts::TAU;

use picnic_story::model::{SCENERY_SOUNDS, SceneryMotion, SceneryPiece, names_match};
use picnic_story::{Id, SoundEffect, Story};

use super::spots::split_point;
use crate::lower::resolve_sound;
use crate::syntax::ast::{self, File};
use crate::syntax::parser::{Parser, SourceSlice};

const MAX_OUTLINE_POINTS: usize = 100;
const OVAL_POINT_COUNT: u8 = 32;
/// The minimum width and height of a piece, in mat widths.
const MIN_EXTENT: f32 = 0.01;

pub(super) fn define_scenery<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let mut entries = Vec::<&(SourceSlice, ast::SceneryPiece)>::new();
    for file in files {
        for entry @ (name, _) in &file.scenery.pieces.0 {
            let is_defined = (entries.iter()).any(|other| names_match(other.0.name(), name.name()));
            if is_defined && !file.is_imported {
                parser.reject::<()>(*name, format!("`{}` is defined twice", name.name()));
            } else if entries.len() == SceneryPiece::MAX_COUNT {
                let message = format!(
                    "a story may have at most {} pieces of scenery, including built-in ones",
                    SceneryPiece::MAX_COUNT
                );
                let own_name = if file.is_imported {
                    entries[0].0
                } else {
                    *name
                };
                return parser.reject(own_name, message).unwrap_or_default();
            } else if !is_defined {
                entries.push(entry);
            }
        }
    }
    let imported_files = files.iter().filter(|file| file.is_imported);
    let imported_names = imported_files
        .flat_map(|file| &file.scenery.pieces.0)
        .map(|entry| entry.0.name());
    for &&(name, _) in entries.iter().filter(|entry| entry.1.flat) {
        if !imported_names
            .clone()
            .any(|other| names_match(other, name.name()))
        {
            parser.report_unknown_name::<()>(
                name,
                "built-in piece of scenery",
                imported_names.clone(),
            );
        }
    }
    let is_flat = |name: SourceSlice| {
        (entries.iter()).any(|entry| entry.1.flat && names_match(entry.0.name(), name.name()))
    };
    let (error_count, mut mounts) = (parser.error_count(), Vec::new());
    for &&(name, ref syntax) in &entries {
        if !syntax.flat
            && !syntax.on.is_some_and(is_flat)
            && let Some(piece) = lower_piece(parser, name, syntax)
            && let Some(id) = parser.define_name(name, &mut story.scenery, piece)
        {
            mounts.extend(syntax.on.map(|parent_name| (id, parent_name)));
        }
    }
    if parser.error_count() == error_count {
        resolve_parents(parser, &mounts, story);
    }
}

/// `mounts` holds each piece that is on another, with that other's name.
fn resolve_parents(
    parser: &mut Parser,
    mounts: &[(Id<SceneryPiece>, SourceSlice)],
    story: &mut Story,
) {
    for &(id, name) in mounts {
        let Some(parent) = parser.resolve_name(name, "piece of scenery", &story.scenery) else {
            continue;
        };
        let is_water = |id| story.scenery[id].motion == SceneryMotion::Ripples;
        if is_water(id) || is_water(parent) || mounts.iter().any(|mount| mount.0 == parent) {
            let message =
                "`on` joins two pieces that do not ripple, of which the second is not on a third";
            parser.reject::<()>(name, message);
        }
        story.scenery.get_mut(id).parent = Some(parent);
    }
}

fn lower_piece<'a>(
    parser: &mut Parser<'a>,
    name: SourceSlice<'a>,
    syntax: &ast::SceneryPiece<'a>,
) -> Option<SceneryPiece> {
    let motion = match syntax.motion {
        Some(slice) => parse_motion(parser, slice)?,
        None => SceneryMotion::default(),
    };
    let piece = SceneryPiece {
        outline: lower_outline(parser, name, syntax)?,
        motion,
        sound: match (syntax.sound, motion) {
            (Some(slice), _) => (SCENERY_SOUNDS.into_iter())
                .find(|sound| sound.eq_ignore_ascii_case(slice.name()))
                .map_or_else(|| resolve_sound(parser, slice), SoundEffect::BuiltIn),
            (None, SceneryMotion::Ripples | SceneryMotion::Swims) => SoundEffect::BuiltIn("splash"),
            (None, _) => SoundEffect::BuiltIn("boing"),
        },
        scale: match syntax.scale {
            Some(slice) => parser.parse_number(slice, "a scale", 0.5, 3.0)?,
            None => 1.0,
        },
        parent: None,
        eyes: match syntax.eyes.is_empty() {
            true => None,
            false => Some(parse_pair(parser, &syntax.eyes, "`eyes`")?),
        },
    };
    let [min, max] = piece.compute_bounds();
    let (width, height) = (max[0] - min[0], max[1] - min[1]);
    if width.min(height) < MIN_EXTENT {
        let message = format!(
            "this piece is {width:.3} by {height:.3} mat widths; expected at least {MIN_EXTENT} each way"
        );
        return parser.reject(name, message);
    }
    Some(piece)
}

fn parse_motion(parser: &mut Parser, slice: SourceSlice) -> Option<SceneryMotion> {
    let entry = (SceneryMotion::ALL.iter()).find(|entry| entry.0.eq_ignore_ascii_case(slice.0));
    entry.map(|entry| entry.1).or_else(|| {
        parser.report_unknown_name(
            slice,
            "motion",
            SceneryMotion::ALL.iter().map(|entry| entry.0),
        )
    })
}

fn lower_outline<'a>(
    parser: &mut Parser<'a>,
    name: SourceSlice<'a>,
    syntax: &ast::SceneryPiece<'a>,
) -> Option<Vec<[f32; 2]>> {
    match [&syntax.outline[..], &syntax.rectangle, &syntax.oval] {
        [points @ [first, ..], [], []] => {
            if !(3..=MAX_OUTLINE_POINTS).contains(&points.len()) {
                let message = format!(
                    "an outline must have from 3 to {MAX_OUTLINE_POINTS} points; found {}",
                    points.len()
                );
                return parser.reject(*first, message);
            }
            (points.iter().map(|&point| parse_point(parser, point))).collect()
        }
        [[], corners @ [_, ..], []] => {
            let [[left, top], [right, bottom]] = parse_pair(parser, corners, "a `box`")?;
            Some(vec![
                [left, top],
                [right, top],
                [right, bottom],
                [left, bottom],
            ])
        }
        [[], [], corners @ [_, ..]] => {
            let [[left, top], [right, bottom]] = parse_pair(parser, corners, "an `oval`")?;
            let compute_point = |index| {
                let (sin, cos) = (TAU * f32::from(index) / f32::from(OVAL_POINT_COUNT)).sin_cos();
                [
                    (left + right + (right - left) * cos) / 2.0,
                    (top + bottom + (bottom - top) * sin) / 2.0,
                ]
            };
            Some((0..OVAL_POINT_COUNT).map(compute_point).collect())
        }
        _ => parser.reject_with_help(
            name,
            "a piece of scenery needs exactly one of `box`, `oval` and `outline`",
            "give two opposite corners, as in `box (0.1, 0.1) to (0.2, 0.3)`",
        ),
    }
}

/// Parses exactly two points. `points` is not empty.
fn parse_pair<'a>(
    parser: &mut Parser<'a>,
    points: &[SourceSlice<'a>],
    description: &str,
) -> Option<[[f32; 2]; 2]> {
    let &[first, second] = points else {
        let message = format!("{description} must have 2 points; found {}", points.len());
        return parser.reject(points[0], message);
    };
    Some([parse_point(parser, first)?, parse_point(parser, second)?])
}

fn parse_point<'a>(parser: &mut Parser<'a>, slice: SourceSlice<'a>) -> Option<[f32; 2]> {
    let [x, y] = split_point(parser, slice)?[..] else {
        return parser.reject(slice, "a point must be `(x, y)`");
    };
    Some([
        parser.parse_number(x, "x, in mat widths from the centre,", -0.6, 0.6)?,
        parser.parse_number(y, "y, in mat widths from the centre,", -4.0, 4.0)?,
    ])
}
