//! Passes that define attributes, affordances, standing spots and memories.

use picnic_story::model::{Affordance, Attribute, AttributeSet, LocationKind, Memory, names_match};
use picnic_story::{Location, Story, Table};

use super::objects::list_declared_objects;
use crate::syntax::ast::File;
use crate::syntax::parser::{Parser, SourceSlice};

const MAX_MEMORIES: usize = 100;

pub(super) fn define_attributes_and_memories<'a>(
    parser: &mut Parser<'a>,
    files: &[File<'a>],
    story: &mut Story,
) {
    let is_mood = |name: &&SourceSlice| {
        (files.iter().flat_map(|file| &file.moods.0))
            .any(|(mood, _)| names_match(mood.name(), name.0))
    };
    let declared_names = files.iter().flat_map(|file| &file.attributes);
    let mentioned_names =
        (files.iter().flat_map(|file| &file.mentions.attributes)).filter(|name| !is_mood(name));
    let limit = (AttributeSet::CAPACITY, "attribute", "attributes");
    story.attributes = define_names(parser, declared_names.chain(mentioned_names), limit, || {
        Attribute
    });
    let declared_names = files.iter().flat_map(|file| &file.memories);
    let mentioned_names = files.iter().flat_map(|file| &file.mentions.memories);
    story.memories = define_names(
        parser,
        declared_names.chain(mentioned_names),
        (MAX_MEMORIES, "memory", "memories"),
        || Memory,
    );
}

/// Defines each of `names`. A play may mention one any number of times.
fn define_names<'n, 'a: 'n, T>(
    parser: &mut Parser<'a>,
    names: impl Iterator<Item = &'n SourceSlice<'a>>,
    (max_count, singular, plural): (usize, &str, &str),
    create_entry: fn() -> T,
) -> Table<T> {
    let mut table = Table::default();
    for &name in names {
        if parser.is_prose(name.0) && table.find_normalized(name.0).is_some() {
            continue;
        } else if table.len() == max_count {
            let message = format!(
                "a story may have at most {max_count} {plural}; this is {singular} {}",
                max_count + 1
            );
            parser.reject::<()>(name, message);
            break;
        }
        parser.define_name(name, &mut table, create_entry());
    }
    table
}

pub(super) fn resolve_standing_spots<'a>(
    parser: &mut Parser<'a>,
    files: &[File<'a>],
    story: &mut Story,
) {
    for &name in files.iter().flat_map(|file| &file.standing) {
        story
            .standing_spots
            .extend(parser.resolve_name(name, "spot", &story.spots));
    }
    if story.standing_spots.is_empty() {
        let ground_spots = (story.spots.iter())
            .filter(|(_, spot)| spot.height == 0.0 && spot.attachment.is_none());
        story.standing_spots = ground_spots.map(|(id, _)| id).collect();
    }
}

pub(super) fn resolve_affordances<'a>(
    parser: &mut Parser<'a>,
    files: &[File<'a>],
    story: &mut Story,
) {
    for (object, syntax) in list_declared_objects(files, story) {
        for &name in &syntax.has {
            if let Some(attribute) = parser.resolve_name(name, "attribute", &story.attributes) {
                story
                    .objects
                    .get_mut(object)
                    .initial_attributes
                    .set(attribute, true);
            }
        }
        let kind = story.location_kind(Location::Object(object));
        for &(affordance, scene) in &syntax.affords.0 {
            let Some(id) = parser.resolve_name(scene, "scene", &story.scenes) else {
                continue;
            };
            let roles = story.scenes[id].roles.iter().map(|role| role.1[0]);
            if !roles.eq([LocationKind::Character, kind]) {
                let (name, kind) = (story.objects.name(object), format!("{kind:?}"));
                let message = format!(
                    "an affordance's scene needs two roles: a `Character`, and a `{kind}` for `{name}`"
                );
                parser.reject::<()>(scene, message);
            }
            let affordance = (story.affordances).intern(affordance.name(), Affordance::default());
            story.affordances.get_mut(affordance).0.push((object, id));
        }
    }
}
