//! Source files: their formats and size limits, and decoding to normalised text.

pub(crate) mod charset;
pub(crate) mod encoding;
pub(crate) mod text;
pub(crate) mod typography;
mod windows_1252;

use picnic_story::Diagnostics;
use picnic_story::diagnostic::SourceFile;

/// The directory of the imported files, relative to a story's.
pub const IMPORT_DIRECTORY: &str = "imports/";

/// The main file of a directory that exists only to be imported.
pub const LIBRARY_FILE_NAME: &str = "library.txt";

/// Maximum size of a story file or script, in bytes.
pub const MAX_FILE_BYTES: usize = 2 << 20;

/// Maximum number of source files in a story.
pub const MAX_FILES: usize = 500;

/// Maximum total size of a story's source files, in bytes.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

pub(crate) const STORY_VERSION: u32 = 1;

/// The names of a story's main file. If it has both, the second is not a part of the story.
pub const MAIN_FILE_NAMES: [&str; 2] = ["story.ron", "story.txt"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileFormat {
    Ron,
    Play,
    Translation,
}

impl FileFormat {
    pub fn from_path(path: &str) -> Option<Self> {
        let path = path.to_lowercase();
        // Word creates a lock file prefixed with `~$` next to an open document.
        let is_hidden = |part: &str| part.starts_with('.') || part.starts_with("~$");
        let path = split_import_path(&path).map_or(path.as_str(), |(_, rest)| rest);
        match (path.split('/').next()?, path.rsplit_once('.')?.1) {
            _ if path.split('/').any(is_hidden) => None,
            ("scripts", _) => None,
            (_, "ron") => Some(Self::Ron),
            ("dialogues" | "story.txt" | LIBRARY_FILE_NAME, "txt") => Some(Self::Play),
            ("languages", "po") => Some(Self::Translation),
            _ => None,
        }
    }
}

/// Splits a `path` under [`IMPORT_DIRECTORY`] into its import's key and the rest.
pub(crate) fn split_import_path(path: &str) -> Option<(&str, &str)> {
    path.strip_prefix(IMPORT_DIRECTORY)?.split_once('/')
}

/// Returns true if `path`, relative to the story directory and separated by `/`, can be a source
/// file: `story.txt`, a play in `dialogues/`, a translation in `languages/`, or a `.ron` file outside
/// `scripts/`. Hidden files are excluded. [`list_story_files`] decides for a whole story.
pub fn is_story_file(path: &str) -> bool {
    FileFormat::from_path(path).is_some()
}

/// Returns the source files among the `paths` of one story. The main file comes first, then the
/// story's other files and then the imported ones, each in path order.
pub fn list_story_files<'a>(paths: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let paths: Vec<_> = paths
        .into_iter()
        .filter(|path| is_story_file(path))
        .collect();
    let main_paths: Vec<_> = paths
        .iter()
        .filter(|path| is_main_path(path))
        .map(|path| path.to_lowercase())
        .collect();
    let find_main_name = |directory: &str| {
        let names = MAIN_FILE_NAMES
            .into_iter()
            .chain((!directory.is_empty()).then_some(LIBRARY_FILE_NAME));
        names
            .into_iter()
            .find(|name| main_paths.contains(&format!("{}{name}", directory.to_lowercase())))
    };
    let mut entries = Vec::new();
    for path in paths {
        let rest = split_import_path(path).map_or(path, |(_, rest)| rest);
        let directory = &path[..path.len() - rest.len()];
        let (directory, main_name) = match find_main_name(directory) {
            Some(main_name) => (directory, main_name),
            // Without a main file, the directory is no import.
            None if directory.is_empty()
                || FileFormat::from_path(path) == Some(FileFormat::Ron) =>
            {
                ("", "")
            }
            None => continue,
        };
        let is_main = rest.eq_ignore_ascii_case(main_name);
        if is_main || !is_main_path(path) {
            entries.push((directory, !is_main, path.to_lowercase(), path));
        }
    }
    entries.sort_unstable();
    entries.into_iter().map(|entry| entry.3).collect()
}

/// Returns true if `path` has the name of the main file of a story or of an import.
pub(crate) fn is_main_path(path: &str) -> bool {
    let name = split_import_path(path).map_or(path, |(_, rest)| rest);
    (MAIN_FILE_NAMES.iter().chain([&LIBRARY_FILE_NAME]))
        .any(|main_name| name.eq_ignore_ascii_case(main_name))
}

/// Decodes the story file at `path` according to its format.
pub(crate) fn decode_story_file(
    directory: &str,
    path: &str,
    bytes: &[u8],
) -> Result<SourceFile, Diagnostics> {
    let full_path = format!("{directory}/{path}");
    match FileFormat::from_path(path) {
        Some(FileFormat::Play) => typography::decode_play(&full_path, bytes),
        Some(FileFormat::Translation) => {
            text::decode_source(&full_path, bytes, FileFormat::Translation)
        }
        _ => text::decode_ron(&full_path, bytes),
    }
}
