//! Declares the props that a play uses without declaring: pictures and the narrator.

use std::collections::HashSet;

use picnic_story::model::{names_match, normalize_name};

use super::objects::is_declared;
use crate::syntax::ast::{File, Object, Toy};
use crate::syntax::parser::SourceSlice;
use crate::syntax::play::pattern::{PICTURE_EXTENSIONS, has_extension, strip_article};

const NARRATOR: &str = "narrator";
/// More than a story can have objects and shapes, so that the rest can be left undeclared.
const MAX_PICTURES: usize = 2_000;

pub(super) fn declare_implicit_objects(files: &mut [File]) {
    declare_pictures(files);
    declare_narrator(files);
}

/// Declares a prop, which stays away, for each picture that names a toy or an image file.
fn declare_pictures(files: &mut [File]) {
    // In a dominoes scene, `about` may name a role.
    let plays = files.iter().filter(|file| file.templates.is_empty());
    let mut seen_names = HashSet::new();
    let stickers = files.iter().flat_map(|file| &file.stickers.0);
    let names: Vec<_> = (plays.flat_map(|file| &file.mentions.pictures))
        .chain(stickers.map(|(_, sticker)| &sticker.picture))
        .filter(|name| seen_names.insert(name.0))
        .map(|&name| strip_article(name))
        .take(MAX_PICTURES)
        .collect();
    for name in names {
        let mut toys = files.iter().flat_map(|file| &file.toys.0);
        if is_declared(files, name.0) {
            continue;
        } else if has_extension(name, PICTURE_EXTENSIONS) {
            let picture = Some(name);
            files[0].toys.0.push((
                name,
                Toy {
                    picture,
                    ..Toy::default()
                },
            ));
        } else if !toys.any(|(toy, _)| names_match(toy.name(), name.0)) {
            continue;
        }
        files[0].props.0.push((name, Object::from_toy(name)));
    }
}

/// Makes the narrator an invisible prop, unless the story has a toy for it.
fn declare_narrator(files: &mut [File]) {
    let is_invisible_narrator = |(name, object): &(SourceSlice, Object)| {
        std::ptr::eq(name.0, object.toy.0) && normalize_name(name.0) == NARRATOR
    };
    let has_toy = (files.iter().flat_map(|file| &file.toys.0))
        .any(|(toy, _)| names_match(toy.name(), NARRATOR));
    let declaration = files.iter_mut().filter(|_| !has_toy).find_map(|file| {
        let index = file.characters.0.iter().position(is_invisible_narrator)?;
        Some(file.characters.0.remove(index))
    });
    let mention = files.iter().find_map(|file| file.mentions.narrator);
    let mention = mention.filter(|_| !has_toy && !is_declared(files, NARRATOR));
    if let Some((name, object)) = declaration.or(mention.map(|name| (name, Object::from_toy(name))))
    {
        let parts = Some(Vec::new());
        files[0].toys.0.push((
            name,
            Toy {
                parts,
                ..Toy::default()
            },
        ));
        files[0].props.0.push((name, Object { at: None, ..object }));
        files[0].narrator = Some(name);
    }
}
