//! The compiler driver: decodes and parses the source files, then runs the passes.

use std::collections::HashMap;
use std::hash::Hasher;

use fnv::FnvHasher;
use picnic_story::diagnostic::SourceFile;
use picnic_story::{Diagnostics, Story};

use crate::imports::{ImportSource, get_import_key, resolve_imports};
use crate::source::{
    FileFormat, LIBRARY_FILE_NAME, MAIN_FILE_NAMES, MAX_FILES, MAX_TEXT_BYTES, STORY_VERSION,
    decode_story_file, is_main_path, list_story_files, split_import_path,
};
use crate::syntax::ast::File;
use crate::syntax::parser::{MAX_SOURCE_NESTING, Parser, SourceSlice, is_play_path};
use crate::syntax::play;
use crate::syntax::po_file;
use crate::{builtin_cast, builtin_scenery, passes};

/// Compiles a story from `files`, each a path relative to the story directory and its bytes.
/// `directory` is used only in diagnostics.
pub fn compile_story<'a>(
    directory: &str,
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> Result<Story, Diagnostics> {
    let bytes_by_path: HashMap<_, _> = files.into_iter().collect();
    let paths = list_story_files(bytes_by_path.keys().copied());
    let files: Vec<_> = paths
        .iter()
        .map(|&path| (path, bytes_by_path[path]))
        .collect();
    if !paths
        .first()
        .is_some_and(|path| is_main_path(path) && !path.contains('/'))
    {
        let message = "the directory has no `story.txt` or `story.ron`";
        return Err(Diagnostics::from_file_error(directory, message));
    }
    if files.len() > MAX_FILES {
        let message = format!(
            "the story has {} story files; expected at most {MAX_FILES}",
            files.len()
        );
        return Err(Diagnostics::from_file_error(directory, message));
    }
    let total_bytes: usize = files.iter().map(|file| file.1.len()).sum();
    if total_bytes > MAX_TEXT_BYTES {
        let message = format!(
            "the story files total {total_bytes} bytes; expected at most {} MB",
            MAX_TEXT_BYTES >> 20
        );
        return Err(Diagnostics::from_file_error(directory, message));
    }
    let directory = directory.trim_end_matches('/');
    let sources = (files.into_iter())
        .map(|(path, bytes)| decode_story_file(directory, path, bytes))
        .chain(builtin_scenery::get_scenery_sources().map(Ok))
        .chain(builtin_cast::get_builtin_sources().map(Ok))
        .collect::<Result<Vec<_>, _>>()?;

    let mut parser = Parser::new(&sources);
    let (mut story, mut files) = (Story::default(), Vec::<File>::new());
    let (story_sources, builtin_sources) = sources.split_at(paths.len());
    let (scenery_sources, builtin_sources) =
        builtin_sources.split_at(builtin_scenery::SOURCE_COUNT);
    let mut hasher = FnvHasher::default();
    let mut imports = Vec::<ImportSource>::new();
    // An import's main file comes first, so the story's own files end at the second main file.
    let own_count = (1..paths.len())
        .find(|&index| is_main_path(paths[index]))
        .unwrap_or(paths.len());
    for (index, (source, &path)) in story_sources.iter().zip(&paths).enumerate() {
        let import_path = split_import_path(path).filter(|_| index >= own_count);
        if FileFormat::from_path(path) == Some(FileFormat::Translation) {
            if import_path.is_none() {
                po_file::parse_translation(&mut parser, source, &mut story);
            }
            continue;
        }
        hasher.write(source.text.as_bytes());
        match (import_path, imports.last_mut()) {
            (None, _) => files.extend(parse_source(&mut parser, source)),
            (Some(_), Some(import)) if !is_main_path(path) => import.sources.push(source),
            (Some((key, name)), _) => imports.push(ImportSource {
                key: get_import_key(key),
                is_library: name.eq_ignore_ascii_case(LIBRARY_FILE_NAME),
                sources: vec![source],
            }),
        }
    }
    resolve_imports(&mut parser, &mut files, &imports, parse_source);
    story.imported_sources = own_count..paths.len();
    parser.abort_if_errors()?;
    files.extend(builtin_scenery::parse_requested_scenery(
        &mut parser,
        &files,
        scenery_sources,
    ));
    files.extend(
        builtin_sources
            .iter()
            .filter_map(|source| parser.parse_value(SourceSlice(&source.text))),
    );
    parser.abort_if_errors()?;
    builtin_cast::remove_shadowed_definitions(&mut files);
    passes::run_passes(&mut parser, &mut files, &mut story)?;
    drop(files);
    story.fingerprint = hasher.finish();
    story.sources = sources;
    Ok(story)
}

fn parse_source<'a>(parser: &mut Parser<'a>, source: &'a SourceFile) -> Option<File<'a>> {
    match is_play_path(&source.path) {
        true => Some(play::parse_play(parser, source)),
        false => parser.parse_file(source, STORY_VERSION, MAX_SOURCE_NESTING),
    }
}

/// Compiles a story with no plot that displays the built-in cast. Each animal is a character. Each
/// prop, and each animal in each garment (named like `fox_in_cap`), is a prop.
pub fn compile_builtin_cast() -> Result<Story, Diagnostics> {
    let sources: Vec<_> = builtin_cast::get_builtin_sources().collect();
    let mut parser = Parser::new(&sources);
    let [animals, clothes, props] = [0, 1, 2].map(|index| {
        let file: Option<File> =
            parser.parse_file(&sources[index], STORY_VERSION, MAX_SOURCE_NESTING);
        let toys = file.into_iter().flat_map(|file| file.toys.0);
        toys.map(|(name, _)| name.name()).collect::<Vec<_>>()
    });
    let format_entry = |toy: &&str| format!("{toy}: (toy: {toy}, at: Away),");
    let clothed_entries = clothes.iter().flat_map(|garment| {
        let format_clothed_entry =
            move |toy| format!("{toy}_in_{garment}: (toy: {toy}, wears: [{garment}], at: Away),");
        animals.iter().map(format_clothed_entry)
    });
    let props: String = props
        .iter()
        .map(format_entry)
        .chain(clothed_entries)
        .collect();
    let animals: String = animals.iter().map(format_entry).collect();
    let text = format!(
        "(version: {STORY_VERSION}, title: \"The cast\", mat: \"meadow\",
        characters: {{{animals}}}, props: {{{props}}}, arcs: {{ Still: (steps: Wait(1)) }})"
    );
    compile_story("built-in cast", [(MAIN_FILE_NAMES[0], text.as_bytes())])
}
