//! Imports: what a story takes from a library or from another story.
//!
//! The imported files are among the story's own, under `imports/KEY/`. The loader puts them there,
//! so a pack holds everything that its story needs.

use picnic_story::diagnostic::SourceFile;
use picnic_story::model::{names_match, normalize_name};

use crate::source::{FileFormat, LIBRARY_FILE_NAME, decode_story_file};
use crate::syntax::ast::{Dialogue, File, Import, Object};
use crate::syntax::parser::{Entries, Parser, SourceSlice};
use crate::syntax::play::pattern::{is_phrase, split_list};
use crate::syntax::play::{PlayPart, parse_import, rows, split_rows};

/// Maximum number of libraries and stories that one story imports, directly or not.
pub const MAX_IMPORTS: usize = 16;

/// Returns the name of the directory under `imports/` for the import of `location`.
pub fn get_import_key(location: &str) -> String {
    let location = location.trim_matches('"').trim_end_matches(['/', '\\']);
    normalize_name(location.rsplit(['/', '\\']).next().unwrap_or_default())
}

/// An `Import` row, for the loader.
pub struct ImportRequest {
    /// A built-in story's name, or a directory.
    pub location: String,
    /// The name of the directory under `imports/` in which the compiler expects the sources.
    pub key: String,
    /// True if spoken lines are imported, and not only characters and props.
    pub includes_lines: bool,
}

/// Lists the `Import` rows of the story file at `path`.
pub fn list_imports(path: &str, bytes: &[u8]) -> Vec<ImportRequest> {
    let is_play = FileFormat::from_path(path) == Some(FileFormat::Play);
    let Some(source) = is_play
        .then(|| decode_story_file("", path, bytes).ok())
        .flatten()
    else {
        return Vec::new();
    };
    let declarations = split_rows(rows::get_declarations(&source.text), PlayPart::Declarations);
    let values = declarations
        .into_iter()
        .filter_map(|row| rows::strip_heading(row, "import"));
    let create_request = |value| {
        let (import, mut selection) = (parse_import(value), Selection::default());
        selection.add_import(import);
        ImportRequest {
            location: import.location.name().to_owned(),
            key: get_import_key(import.location.0),
            includes_lines: selection.has_everything
                || selection.has_scenes
                || selection.has_dominoes,
        }
    };
    values.map(create_request).collect()
}

/// The files of one directory under `imports/`.
pub(crate) struct ImportSource<'a> {
    pub key: String,
    /// True if it has a `library.txt`, and false if it is a story.
    pub is_library: bool,
    pub sources: Vec<&'a SourceFile>,
}

/// What the `Import` rows take from one source.
#[derive(Default)]
struct Selection<'a> {
    has_everything: bool,
    has_cast: bool,
    has_scenes: bool,
    has_dominoes: bool,
    object_names: Vec<SourceSlice<'a>>,
}

impl<'a> Selection<'a> {
    fn add_import(&mut self, import: Import<'a>) {
        self.has_everything |= import.selection.is_none();
        for item in import
            .selection
            .into_iter()
            .flat_map(|text| split_list(text, "and"))
        {
            let is_called =
                |name| is_phrase(item, &[name]) || is_phrase(item, &[&format!("the {name}")]);
            match () {
                () if is_called("cast|characters") => self.has_cast = true,
                () if is_called("scenes|dialogues") => self.has_scenes = true,
                () if is_called("dominoes") => self.has_dominoes = true,
                () => self.object_names.push(item),
            }
        }
    }
}

/// Appends to `files` what they import from `available`, and what that imports in turn.
pub(crate) fn resolve_imports<'a>(
    parser: &mut Parser<'a>,
    files: &mut Vec<File<'a>>,
    available: &[ImportSource<'a>],
    parse_source: impl Fn(&mut Parser<'a>, &'a SourceFile) -> Option<File<'a>>,
) {
    let mut pending: Vec<_> = files
        .iter()
        .flat_map(|file| file.imports.clone())
        .rev()
        .collect();
    let mut imported: Vec<(&ImportSource, Selection, Vec<File>)> = Vec::new();
    while let Some(import) = pending.pop() {
        let key = get_import_key(import.location.0);
        if imported.iter().all(|entry| entry.0.key != key) {
            let Some(source) = available.iter().find(|source| source.key == key) else {
                let help = format!(
                    "name a built-in story, or a directory with a `{LIBRARY_FILE_NAME}` or a story, relative to this story's; on a phone, open a pack from `picnic pack`"
                );
                parser.reject_with_help::<()>(
                    import.location,
                    format!("there is nothing to import at `{}`", import.location.name()),
                    help,
                );
                continue;
            };
            let parsed_files: Vec<_> = source
                .sources
                .iter()
                .filter_map(|file| parse_source(parser, file))
                .collect();
            pending.extend(parsed_files.iter().flat_map(|file| &file.imports));
            imported.push((source, Selection::default(), parsed_files));
        }
        let entries = imported.iter_mut().filter(|entry| entry.0.key == key);
        entries.for_each(|entry| entry.1.add_import(import));
    }
    for (source, selection, mut parsed_files) in imported {
        select_definitions(parser, &mut parsed_files, &selection, source.is_library);
        for file in &mut parsed_files {
            remove_overridden(file, files);
        }
        files.extend(parsed_files);
    }
}

fn iter_objects<'f, 'a>(
    file: &'f File<'a>,
) -> impl Iterator<Item = &'f (SourceSlice<'a>, Object<'a>)> {
    file.characters.0.iter().chain(&file.props.0)
}

/// Removes from `files` what `selection` does not include.
fn select_definitions<'a>(
    parser: &mut Parser<'a>,
    files: &mut [File<'a>],
    selection: &Selection,
    is_library: bool,
) {
    for &name in &selection.object_names {
        let iter_names = || {
            files
                .iter()
                .flat_map(iter_objects)
                .map(|entry| entry.0.name())
        };
        if !iter_names().any(|other| names_match(other, name.0)) {
            let names = iter_names().chain(["the cast", "the scenes", "the dominoes"]);
            parser.report_unknown_name::<()>(name, "character or prop to import", names);
        }
    }
    let has_plot = is_library && selection.has_everything;
    let has_scenes = selection.has_scenes || selection.has_everything;
    let has_dominoes = selection.has_dominoes || selection.has_everything;
    for file in files.iter_mut() {
        let full_file = std::mem::take(file);
        *file = match has_plot {
            true => File {
                title: None,
                mat: None,
                music: None,
                language: None,
                cover: None,
                priority: None,
                ..full_file
            },
            false => select_from_file(full_file, (has_scenes, has_dominoes)),
        };
        file.is_imported = true;
    }
    if !has_scenes && !has_dominoes {
        select_objects(files, selection);
    }
}

/// Returns the selected parts of `file`, none of which starts by itself.
fn select_from_file(mut file: File<'_>, (has_scenes, has_dominoes): (bool, bool)) -> File<'_> {
    let mut selected = File {
        spots: file.spots,
        characters: file.characters,
        props: file.props,
        shapes: file.shapes,
        toys: file.toys,
        moods: file.moods,
        gestures: file.gestures,
        attributes: file.attributes,
        ..File::default()
    };
    if !has_scenes && !has_dominoes {
        selected.mentions.attributes = file.mentions.attributes;
        return selected;
    }
    file.dialogues.0.retain(|_| has_scenes);
    // Other dialogues may refer to the beats of one that starts by itself, so it is kept.
    for (_, dialogue) in &mut file.dialogues.0 {
        let Dialogue { resume, beats, .. } = std::mem::take(dialogue);
        *dialogue = Dialogue {
            resume,
            beats,
            ..Dialogue::default()
        };
    }
    file.templates.retain(|_| has_dominoes);
    File {
        variables: file.variables,
        stickers: file.stickers,
        paths: file.paths,
        scenes: file.scenes,
        networks: file.networks,
        memories: file.memories,
        dialogues: file.dialogues,
        dominoes: file.dominoes.filter(|_| has_dominoes),
        templates: file.templates,
        mentions: file.mentions,
        ..selected
    }
}

/// Keeps only the selected objects, and the spots at which they start.
fn select_objects(files: &mut [File], selection: &Selection) {
    let is_named = |name: SourceSlice| {
        (selection.object_names.iter()).any(|other| names_match(other.0, name.name()))
    };
    for file in files.iter_mut() {
        (file.characters.0).retain(|entry| selection.has_cast || is_named(entry.0));
        file.props.0.retain(|entry| is_named(entry.0));
    }
    let spot_names: Vec<_> = files
        .iter()
        .flat_map(|file| &file.spots.0)
        .map(|entry| entry.0.name())
        .collect();
    let mut used_names = Vec::new();
    for (_, object) in files
        .iter_mut()
        .flat_map(|file| file.characters.0.iter_mut().chain(&mut file.props.0))
    {
        // These may refer to what is not imported.
        (object.lit, object.tied_to, object.affords) = (None, None, Entries::default());
        let is_location = |start: &SourceSlice| {
            let mut names = spot_names.iter().copied().chain(["Away", "Player", "tray"]);
            names.any(|name| names_match(name, start.name()))
        };
        object.at = object.at.filter(is_location);
        used_names.extend(object.at);
    }
    for file in files {
        (file.spots.0).retain(|entry| {
            used_names
                .iter()
                .any(|name| names_match(name.name(), entry.0.name()))
        });
    }
}

/// Removes from the imported `file` each definition that `earlier_files` have too. An object that
/// they declare without a toy takes the imported one's fields as its defaults.
fn remove_overridden<'a>(file: &mut File<'a>, earlier_files: &mut [File<'a>]) {
    fn retain_new<'a, T>(
        entries: &mut Entries<'a, T>,
        earlier_files: &[File<'a>],
        get_entries: for<'f> fn(&'f File<'a>) -> &'f Entries<'a, T>,
    ) {
        let iter_earlier = || earlier_files.iter().flat_map(|file| &get_entries(file).0);
        (entries.0).retain(|entry| {
            !iter_earlier().any(|other| names_match(other.0.name(), entry.0.name()))
        });
    }
    retain_new(&mut file.spots, earlier_files, |file| &file.spots);
    retain_new(&mut file.paths, earlier_files, |file| &file.paths);
    retain_new(&mut file.variables, earlier_files, |file| &file.variables);
    retain_new(&mut file.shapes, earlier_files, |file| &file.shapes);
    retain_new(&mut file.stickers, earlier_files, |file| &file.stickers);
    retain_new(&mut file.toys, earlier_files, |file| &file.toys);
    retain_new(&mut file.moods, earlier_files, |file| &file.moods);
    retain_new(&mut file.gestures, earlier_files, |file| &file.gestures);
    retain_new(&mut file.scenes, earlier_files, |file| &file.scenes);
    retain_new(&mut file.dialogues, earlier_files, |file| &file.dialogues);
    for objects in [&mut file.characters.0, &mut file.props.0] {
        for (name, defaults) in std::mem::take(objects) {
            let mut own_objects = (earlier_files.iter_mut())
                .flat_map(|file| file.characters.0.iter_mut().chain(&mut file.props.0));
            match own_objects.find(|entry| names_match(entry.0.name(), name.name())) {
                Some((own_name, object)) if std::ptr::eq(own_name.0, object.toy.0) => {
                    // The imported spelling is the one that the imported scenes use.
                    *own_name = name;
                    apply_defaults(object, defaults);
                }
                Some((own_name, _)) => *own_name = name,
                None => objects.push((name, defaults)),
            }
        }
    }
}

fn apply_defaults<'a>(object: &mut Object<'a>, defaults: Object<'a>) {
    let own = std::mem::replace(object, defaults);
    for (field, value) in [
        (&mut object.at, own.at),
        (&mut object.turn, own.turn),
        (&mut object.size, own.size),
        (&mut object.swarm, own.swarm),
        (&mut object.tickled, own.tickled),
        (&mut object.tied_to, own.tied_to),
        (&mut object.lit, own.lit),
        (&mut object.pitch, own.pitch),
        (&mut object.actor, own.actor),
        (&mut object.pace, own.pace),
        (&mut object.hum, own.hum),
    ] {
        *field = value.or(*field);
    }
    object.bouncy |= own.bouncy;
    object.is_beside = if own.at.is_some() {
        own.is_beside
    } else {
        object.is_beside
    };
    object.wears.extend(own.wears);
    object.colours.0.extend(own.colours.0);
    object.has.extend(own.has);
    object.affords.0.extend(own.affords.0);
}
