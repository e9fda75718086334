//! The built-in toys, moods and gestures. A story's definitions shadow those of the same name.

use picnic_story::diagnostic::SourceFile;

use crate::syntax::ast::File;
use crate::syntax::parser::{Entries, SourceSlice};

macro_rules! include_cast_files {
    ($($name:literal),*) => {
        [$((concat!("built-in cast/", $name), include_str!(concat!("../cast/", $name)))),*]
    };
}

const BUILTIN_FILES: [(&str, &str); 6] = include_cast_files![
    "animals.ron",
    "clothes.ron",
    "props.ron",
    "emblems.ron",
    "moods.ron",
    "gestures.ron"
];

pub(crate) fn get_builtin_sources() -> impl Iterator<Item = SourceFile> {
    BUILTIN_FILES.into_iter().map(|(path, text)| SourceFile {
        path: path.to_owned(),
        text: text.to_owned(),
    })
}

/// Removes from the built-in files, which come last in `files`, every definition that the story
/// shadows.
pub(crate) fn remove_shadowed_definitions(files: &mut [File]) {
    fn iter_names<'a, T>(entries: &Entries<'a, T>) -> impl Iterator<Item = &'a str> {
        entries.0.iter().map(|(name, _)| name.name())
    }
    let (story_files, builtin_files) = files.split_at_mut(files.len() - BUILTIN_FILES.len());
    let toys: Vec<_> = story_files
        .iter()
        .flat_map(|file| iter_names(&file.toys))
        .collect();
    let animation_names = (story_files.iter())
        .flat_map(|file| iter_names(&file.moods).chain(iter_names(&file.gestures)));
    let animation_names: Vec<_> = animation_names.collect();
    let is_unshadowed = |name: &SourceSlice| !animation_names.contains(&name.name());
    let gestures = story_files.iter().flat_map(|file| &file.gestures.0);
    let simple_gestures: Vec<_> = (gestures.filter(|(_, gesture)| gesture.mix.is_empty()))
        .map(|(name, _)| name.name())
        .collect();
    // A built-in macro cannot use a story's macro, which is defined later, or a story's mood.
    let is_usable =
        |name: &SourceSlice| is_unshadowed(name) || simple_gestures.contains(&name.name());
    for file in builtin_files {
        file.is_built_in = true;
        (file.toys.0).retain(|(name, _)| !toys.contains(&name.name()));
        // A story's toy that shadows the built-in emblems must not be worn by built-in toys.
        for (_, toy) in &mut file.toys.0 {
            toy.wears.retain(|garment| !toys.contains(&garment.name()));
        }
        file.moods.0.retain(|(name, _)| is_unshadowed(name));
        for (_, mood) in &mut file.moods.0 {
            mood.gestures.retain(is_usable);
        }
        file.gestures.0.retain(|(name, _)| is_unshadowed(name));
        for (_, gesture) in &mut file.gestures.0 {
            gesture.mix.retain(|part| is_usable(&part.gesture));
        }
    }
}
