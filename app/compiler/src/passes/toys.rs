//! Passes that define toys and the appearance of objects.

use picnic_story::model::names_match;
use picnic_story::{Appearance, ObjectKind, Part, PartShape, Pose, Story, Table, Toy};

use super::model_options::lower_model_options;
use crate::syntax::ast::{self, File};
use crate::syntax::parser::{Entries, Parser, SourceSlice};
use crate::syntax::play::objects::COLOUR_NAMES;

const MAX_PARTS: usize = 400;
const MAX_TOYS: usize = 500;

pub(super) fn define_toys<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let story_files = files.iter().filter(|file| !file.is_built_in);
    if let Some((name, _)) = story_files.flat_map(|file| &file.toys.0).nth(MAX_TOYS) {
        parser.reject::<()>(
            *name,
            format!("a story may have at most {MAX_TOYS} custom toys"),
        );
        return;
    }
    for (name, syntax) in files.iter().flat_map(|file| &file.toys.0) {
        let palette = lower_palette(parser, &syntax.colours);
        let mut toy = Toy {
            model: syntax.model.map(|slice| parser.parse_file_name(slice)),
            model_options: lower_model_options(parser, syntax),
            picture: syntax.picture.map(|slice| parser.parse_file_name(slice)),
            is_walkable: syntax.walkable,
            default_size: syntax.size.and_then(|slice| parse_size(parser, slice)),
            reference_head_pivot: syntax
                .fits
                .and_then(|slice| parse_vector3(parser, slice, 10.0)),
            ..Toy::default()
        };
        if let Some(picture) = syntax.picture.filter(|_| syntax.model.is_some()) {
            parser.reject::<()>(picture, "a toy cannot have both a `model` and a `picture`");
        }
        if toy.mesh_file().is_none() && syntax.parts.is_none() {
            parser.reject::<()>(
                *name,
                "`parts` is missing; a toy requires `parts`, `model` or `picture`",
            );
        }
        for &(joint, pivot) in &syntax.joints.0 {
            (toy.joints).extend(
                parser
                    .parse_value(joint)
                    .zip(parse_vector3(parser, pivot, 10.0)),
            );
        }
        for syntax in syntax.parts.iter().flatten() {
            let Some(part) = lower_part(parser, syntax, &palette) else {
                continue;
            };
            let part_list = match part.visibility_channel {
                Some(_) => &mut toy.pose_parts,
                None => &mut toy.parts,
            };
            part_list.extend(syntax.mirror.then(|| mirror_part(&part)));
            part_list.push(part);
        }
        if exceeds_part_limit(&toy) {
            parser.reject::<()>(*name, format!("a toy may have at most {MAX_PARTS} parts"));
        }
        parser.define_name(*name, &mut story.toys, toy);
    }
    // Only a garment's own parts are copied, so definition order and cycles are irrelevant.
    let clothed_toys: Vec<_> = (files.iter().flat_map(|file| &file.toys.0))
        .filter(|(_, syntax)| !syntax.wears.is_empty())
        .filter_map(|(name, syntax)| {
            let id = story.toys.find(name.name())?;
            Some((
                id,
                apply_clothes(parser, &story.toys[id], &syntax.wears, story)?,
            ))
        })
        .collect();
    for (id, toy) in clothed_toys {
        *story.toys.get_mut(id) = toy;
    }
}

fn parse_size<'a>(parser: &mut Parser<'a>, slice: SourceSlice<'a>) -> Option<f32> {
    parser.parse_number(slice, "a size, in mat widths,", 0.005, 3.0)
}

fn exceeds_part_limit(toy: &Toy) -> bool {
    toy.parts.len().max(toy.pose_parts.len()) > MAX_PARTS
}

fn apply_clothes<'a>(
    parser: &mut Parser<'a>,
    toy: &Toy,
    clothes: &[SourceSlice<'a>],
    story: &Story,
) -> Option<Toy> {
    let mut toy = toy.clone();
    for &garment_name in clothes {
        let garment = &story.toys[parser.resolve_name(garment_name, "toy", &story.toys)?];
        if garment.mesh_file().is_some() {
            return parser.reject(
                garment_name,
                "a toy that is a model or a picture cannot be worn",
            );
        }
        toy.attach_clothing(garment);
        if exceeds_part_limit(&toy) {
            return parser.reject(
                garment_name,
                format!(
                    "wearing `{}` gives the toy more than {MAX_PARTS} parts",
                    garment_name.name()
                ),
            );
        }
    }
    Some(toy)
}

fn lower_part<'a>(
    parser: &mut Parser<'a>,
    syntax: &ast::Part<'a>,
    palette: &Table<[u8; 3]>,
) -> Option<Part> {
    let palette_name = Some(syntax.colour.name()).filter(|name| !name.starts_with('#'));
    let size = if syntax.size.0.starts_with('(') {
        parse_vector3(parser, syntax.size, 10.0)?
    } else {
        [parser.parse_number(syntax.size, "a size", 0.001, 10.0)?; 3]
    };
    if size.iter().any(|&side| side <= 0.0) {
        return parser.reject(
            syntax.size,
            format!("a size must be above zero; found {size:?}"),
        );
    }
    let visibility_channel = match syntax.shown_by {
        Some(slice) => match Pose::CHANNELS
            .iter()
            .find(|channel| channel.0 == slice.name())
        {
            Some(&(_, get_channel)) => Some(get_channel),
            None => {
                return parser.report_unknown_name(
                    slice,
                    "channel",
                    Pose::CHANNELS.iter().map(|channel| channel.0),
                );
            }
        },
        None => None,
    };
    Some(Part {
        visibility_channel,
        form: syntax.form.unwrap_or(PartShape::Ball),
        joint: syntax.on,
        position: parse_vector3(parser, syntax.at, 10.0)?,
        size,
        rotation_degrees: (syntax.turn).map_or(Some([0.0; 3]), |rotation| {
            parse_vector3(parser, rotation, 360.0)
        })?,
        colour: match palette_name {
            Some(_) if palette.names().next().is_none() => parse_colour(parser, syntax.colour)?,
            Some(_) => palette[parser.resolve_name(syntax.colour, "colour", palette)?],
            None => parse_colour(parser, syntax.colour)?,
        },
        finish: syntax.finish,
        colour_name: palette_name.map(str::to_owned),
    })
}

fn mirror_part(part: &Part) -> Part {
    let ([x, y, z], [pitch, yaw, roll]) = (part.position, part.rotation_degrees);
    Part {
        position: [-x, y, z],
        rotation_degrees: [pitch, -yaw, -roll],
        ..part.clone()
    }
}

fn parse_vector3<'a>(
    parser: &mut Parser<'a>,
    slice: SourceSlice<'a>,
    max_magnitude: f32,
) -> Option<[f32; 3]> {
    let numbers: [f32; 3] = parser.parse_value(slice)?;
    if numbers.iter().all(|number| number.abs() <= max_magnitude) {
        return Some(numbers);
    }
    parser.reject(
        slice,
        format!(
            "each component must be from -{max_magnitude} to {max_magnitude}; found {numbers:?}"
        ),
    )
}

fn parse_colour(parser: &mut Parser, slice: SourceSlice) -> Option<[u8; 3]> {
    let named_colour = COLOUR_NAMES
        .iter()
        .find(|entry| names_match(entry.0, slice.name()));
    if let Some(&(_, colour)) = named_colour.filter(|_| parser.is_prose(slice.0)) {
        return Some(colour);
    }
    let digits = (slice.name().strip_prefix('#'))
        .filter(|digits| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
    match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
        Some(value) => value.to_be_bytes()[1..].try_into().ok(),
        None => parser.reject(slice, "expected a hexadecimal colour like \"#e8a04c\""),
    }
}

fn lower_palette(parser: &mut Parser, syntax: &Entries<SourceSlice>) -> Table<[u8; 3]> {
    let mut palette = Table::default();
    for &(name, value) in &syntax.0 {
        let colour = parse_colour(parser, value).unwrap_or_default();
        parser.define_name(name, &mut palette, colour);
    }
    palette
}

pub(super) fn lower_appearance<'a>(
    parser: &mut Parser<'a>,
    syntax: &ast::Object<'a>,
    kind: ObjectKind,
    story: &Story,
) -> Option<Appearance> {
    let toy = &story.toys[parser.resolve_name(syntax.toy, "toy", &story.toys)?];
    let mut toy = apply_clothes(parser, toy, &syntax.wears, story)?;
    for &(name, value) in &syntax.colours.0 {
        let palette_names = || {
            (toy.parts.iter().chain(&toy.pose_parts)).filter_map(|part| part.colour_name.as_deref())
        };
        let is_prose = parser.is_prose(name.0);
        let is_match = |palette_name: &str| {
            palette_name == name.name() || is_prose && names_match(palette_name, name.name())
        };
        if !palette_names().any(is_match) {
            let palette_names: std::collections::BTreeSet<_> = palette_names().collect();
            return parser.report_unknown_name(name, "colour", palette_names.into_iter());
        }
        let colour = parse_colour(parser, value)?;
        let is_named = |part: &&mut Part| part.colour_name.as_deref().is_some_and(is_match);
        let parts = toy.parts.iter_mut().chain(&mut toy.pose_parts);
        parts.filter(is_named).for_each(|part| part.colour = colour);
    }
    let stated_size = match syntax.size {
        Some(slice) => Some(parse_size(parser, slice)?),
        None => toy.default_size,
    };
    let size = match (stated_size, kind) {
        (Some(size), _) => size,
        (None, ObjectKind::Character) => 0.3,
        (None, ObjectKind::Prop) if toy.picture.is_some() => 0.18,
        (None, ObjectKind::Prop) => 0.1,
    };
    Some(Appearance {
        toy,
        size,
        has_default_size: stated_size.is_none(),
        swarm_count: (syntax.swarm).map_or(Some(0), |slice| {
            parser.parse_number(slice, "a swarm's size", 0, 24)
        })?,
        is_bouncy: syntax.bouncy,
        idle_tap_gesture: (syntax.tickled)
            .and_then(|slice| parser.resolve_name(slice, "gesture", &story.gestures)),
    })
}
