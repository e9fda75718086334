//! Passes that define characters, props and cards, and place them.

use picnic_story::model::{AttributeSet, LocationKind, names_match};
use picnic_story::{Card, Id, Location, ObjectKind, Spot, Story, StoryObject, Voice};

use super::spots::check_name_available;
use super::toys;
use crate::lower::resolve_sound;
use crate::lower::scope::{CHARACTER_DESTINATIONS, PROP_DESTINATIONS, Scope};
use crate::syntax::ast::{self, File};
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::objects::strip_inflection;

const MAX_OBJECTS: usize = 500;
/// Maximum number of parts on the stage, counting each member of a swarm.
const MAX_PARTS: usize = 50_000;
const MAX_CARDS: usize = 16;
const DEFAULT_CARD_WIDTH: f32 = 0.25;
/// Where the spot on a play's card is until the card has been seen.
const CARD_SPOT_POSITION: [f32; 2] = [0.0, 0.22];
/// The characters that have no spot stand in a row, this far apart and at most this wide.
const ROW_SPACING: f32 = 0.3;
const MAX_ROW_WIDTH: f32 = 0.8;
/// How far behind a walkable prop an object stands that is not on it, in mat widths.
const OFF_SURFACE_DISTANCE: f32 = 0.18;

pub(super) fn iter_objects<'f, 'a>(
    files: &'f [File<'a>],
) -> impl Iterator<Item = (SourceSlice<'a>, ObjectKind, &'f ast::Object<'a>)> {
    files.iter().flat_map(|file| {
        let characters = (file.characters.0.iter()).map(|entry| (entry, ObjectKind::Character));
        let props = file.props.0.iter().map(|entry| (entry, ObjectKind::Prop));
        (characters.chain(props)).map(|((name, object), kind)| (*name, kind, object))
    })
}

/// Lists the names of the objects that one entry declares: `apple 1` to `apple 3` for `apples`.
fn list_object_names(name: SourceSlice, syntax: &ast::Object) -> Vec<String> {
    let format_name = |number| format!("{} {number}", strip_inflection(name).0);
    (syntax.copy_count).map_or_else(
        || vec![name.name().to_owned()],
        |count| (1..=count).map(format_name).collect(),
    )
}

/// Lists each object of `story` with the entry that declares it.
pub(super) fn list_declared_objects<'f, 'a>(
    files: &'f [File<'a>],
    story: &Story,
) -> Vec<(Id<StoryObject>, &'f ast::Object<'a>)> {
    let entries = iter_objects(files).flat_map(|(name, _, syntax)| {
        (list_object_names(name, syntax).into_iter())
            .filter_map(move |name| Some((story.objects.find(&name)?, syntax)))
    });
    entries.collect()
}

fn pluralize(noun: &str) -> String {
    match noun {
        "mouse" => "mice".to_owned(),
        _ if let Some(stem) = noun.strip_suffix("af") => format!("{stem}aves"),
        _ if ["s", "x", "sh", "ch"]
            .iter()
            .any(|suffix| noun.ends_with(suffix)) =>
        {
            format!("{noun}es")
        }
        _ => format!("{noun}s"),
    }
}

pub(super) fn define_objects<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let mut part_count = 0;
    for (name, kind, syntax) in iter_objects(files) {
        for object_name in list_object_names(name, syntax) {
            let Some(object) = lower_object(parser, syntax, kind, story)
                .filter(|_| check_name_available(parser, name, story))
            else {
                break;
            };
            let (toy, swarm_count) = (&object.appearance.toy, object.appearance.swarm_count);
            part_count +=
                (toy.parts.len() + toy.pose_parts.len()) * usize::from(swarm_count.max(1));
            if story.objects.len() == MAX_OBJECTS {
                let count: usize = iter_objects(files)
                    .map(|entry| entry.2.copy_count.unwrap_or(1))
                    .sum();
                let message = format!(
                    "a story may have at most {MAX_OBJECTS} characters and props; found {count}"
                );
                return parser.reject(name, message).unwrap_or_default();
            } else if part_count > MAX_PARTS {
                let message = format!(
                    "a story's characters and props may have at most {MAX_PARTS} parts in total; found at least {part_count}"
                );
                return parser.reject(name, message).unwrap_or_default();
            }
            let id = match syntax.copy_count {
                Some(_) if story.objects.find(&object_name).is_none() => {
                    Some(story.objects.intern(&object_name, object))
                }
                Some(_) => parser.reject(name, format!("`{object_name}` is defined twice")),
                None => parser.define_name(name, &mut story.objects, object),
            };
            let toy_name = parser
                .find_name(syntax.toy.name(), &story.toys)
                .map(|toy| story.toys.name(toy));
            let group_name = match syntax.copy_count {
                Some(_) => name.0.to_owned(),
                None => pluralize(toy_name.unwrap_or_default()),
            };
            let groups = &mut parser.symbols.groups;
            let group = groups.intern(&group_name, Vec::new());
            groups.get_mut(group).extend(id);
        }
    }
    story.narrator = (files[0].narrator).and_then(|name| story.objects.find(name.0));
}

fn lower_object<'a>(
    parser: &mut Parser<'a>,
    syntax: &ast::Object<'a>,
    kind: ObjectKind,
    story: &Story,
) -> Option<StoryObject> {
    let parse_pitch = |slice| parser.parse_number(slice, "a pitch, in hertz,", 60.0, 1000.0);
    let voice = Voice {
        pitch: syntax.pitch.and_then(parse_pitch).unwrap_or(260.0),
        actor: syntax.actor.map(|slice| parser.parse_file_name(slice)),
        pace: (syntax.pace)
            .and_then(|slice| parser.parse_number(slice, "a pace", 0.5, 2.0))
            .unwrap_or(1.0),
        loop_sound: syntax.hum.map(|slice| resolve_sound(parser, slice)),
    };
    let initial_yaw = syntax.turn.and_then(|slice| match kind {
        ObjectKind::Prop => Scope::new(parser, story).parse_angle(slice),
        ObjectKind::Character => parser.reject(
            slice,
            "only a prop can be turned; a character faces something",
        ),
    });
    Some(StoryObject {
        kind,
        appearance: toys::lower_appearance(parser, syntax, kind, story)?,
        voice,
        tied_to: None,
        initial_location: Location::Away,
        initial_yaw: initial_yaw.unwrap_or_default(),
        initial_attributes: AttributeSet::default(),
    })
}

pub(super) fn resolve_initial_places<'a>(
    parser: &mut Parser<'a>,
    files: &[File<'a>],
    story: &mut Story,
) {
    let objects = list_declared_objects(files, story);
    // The objects that start at another's spot, each with that other object.
    let mut neighbours = Vec::new();
    // Those of them that would otherwise stand on the other object.
    let mut displaced_objects = Vec::new();
    for &(id, syntax) in &objects {
        story.objects.get_mut(id).tied_to = (syntax.tied_to)
            .and_then(|slice| parser.resolve_name(slice, "character or prop", &story.objects));
        let Some(slice) = syntax.at else { continue };
        let kind = story.objects[id].kind;
        let kinds = match kind {
            _ if !parser.is_prose(slice.0) => kind.allowed_locations(),
            ObjectKind::Character => CHARACTER_DESTINATIONS,
            ObjectKind::Prop => PROP_DESTINATIONS,
        };
        let Some(start) = Scope::new(parser, story).resolve_place(slice, kinds) else {
            continue;
        };
        let can_be_held = kind
            .allowed_locations()
            .contains(&story.location_kind(start))
            && !syntax.is_beside;
        if start.object().is_some() && !can_be_held {
            neighbours.extend(start.object().map(|other| (id, other, slice)));
            let is_walkable =
                |&other: &Id<StoryObject>| story.objects[other].appearance.toy.is_walkable;
            if syntax.is_off_surface && start.object().as_ref().is_some_and(is_walkable) {
                displaced_objects.push(id);
            }
            continue;
        }
        let has_same_start = |(_, other): (_, &StoryObject)| other.initial_location == start;
        if matches!(start, Location::Object(_)) && story.objects.iter().any(has_same_start) {
            parser.reject::<()>(slice, "a character can hold only one prop at a time");
        }
        story.objects.get_mut(id).initial_location = start;
    }
    let is_unplaced = |(id, syntax): &&(_, &ast::Object)| {
        syntax.at.is_none() && story.objects[*id].kind == ObjectKind::Character
    };
    let unplaced_characters: Vec<_> = objects
        .iter()
        .filter(is_unplaced)
        .map(|entry| entry.0)
        .collect();
    place_in_row(story, &unplaced_characters);
    // Each round places at least one object, unless the rest are beside something that has no spot.
    for _ in 0..neighbours.len() {
        neighbours.retain(|&(id, other, _)| {
            let location = story.objects[other].initial_location;
            let has_spot = matches!(location, Location::Spot(_));
            story.objects.get_mut(id).initial_location =
                if has_spot { location } else { Location::Away };
            !has_spot
        });
    }
    for id in displaced_objects {
        if let Location::Spot(spot) = story.objects[id].initial_location {
            let [x, y] = story.spots[spot].position;
            place_at_own_spot(story, id, [x, y - OFF_SURFACE_DISTANCE]);
        }
    }
    for (_, other, slice) in neighbours {
        let name = story.objects.name(other);
        parser.reject_with_help::<()>(
            slice,
            format!("`{name}` does not start at a spot"),
            format!("add a spot to `{name}`, as in `at the middle`"),
        );
    }
}

/// Gives each of `characters` a spot of its own, in a row across the middle of the mat.
fn place_in_row(story: &mut Story, characters: &[Id<StoryObject>]) {
    let gap_count = characters.len().saturating_sub(1) as f32;
    let spacing = ROW_SPACING.min(MAX_ROW_WIDTH / gap_count.max(1.0));
    for (index, &id) in characters.iter().enumerate() {
        let position = [(index as f32 - gap_count / 2.0) * spacing, 0.02];
        place_at_own_spot(story, id, position);
    }
}

fn place_at_own_spot(story: &mut Story, id: Id<StoryObject>, position: [f32; 2]) {
    let name = format!("{}'s spot", story.objects.name(id));
    let spot = story.spots.intern(&name, Spot::new(position, 0.0));
    story.objects.get_mut(id).initial_location = Location::Spot(spot);
}

pub(super) fn define_cards<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let iter_definitions = || files.iter().flat_map(|file| &file.cards.0);
    if let Some((name, _)) = iter_definitions().nth(MAX_CARDS) {
        let message = format!(
            "a story may have at most {MAX_CARDS} cards; found {}",
            iter_definitions().count()
        );
        return parser.reject(*name, message).unwrap_or_default();
    }
    for (name, syntax) in iter_definitions() {
        let prop = Scope::new(parser, story).resolve_object(*name, &[LocationKind::Prop]);
        let width = syntax.width.map_or(Some(DEFAULT_CARD_WIDTH), |slice| {
            parser.parse_number(slice, "a card's width, in mat widths,", 0.1, 0.7)
        });
        let mut attached_spots: Vec<_> = (syntax.carries.iter())
            .filter_map(|&spot| parser.resolve_name(spot, "spot", &story.spots))
            .collect();
        if attached_spots.is_empty() && parser.is_prose(name.0) {
            let spot = Spot::new(CARD_SPOT_POSITION, 0.0);
            attached_spots.push(story.spots.intern(&format!("{}'s card", name.0), spot));
        }
        if story.cards.iter().any(|card| Some(card.prop) == prop) {
            parser.reject::<()>(*name, "this prop already has a card");
        }
        story
            .cards
            .extend(prop.zip(width).map(|(prop, width)| Card {
                prop,
                picture: parser.parse_file_name(syntax.picture),
                width,
                attached_spots,
            }));
    }
}

/// Returns true if `files` declare a spot, an object or a shape called `name`.
pub(super) fn is_declared(files: &[File], name: &str) -> bool {
    let names = files.iter().flat_map(|file| {
        (file.spots.0.iter().map(|entry| entry.0)).chain(file.shapes.0.iter().map(|entry| entry.0))
    });
    (iter_objects(files).map(|entry| entry.0).chain(names))
        .any(|other| names_match(other.name(), name))
}
