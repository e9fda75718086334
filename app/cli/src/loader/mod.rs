//! Loads stories with their images and scripts: built in, from a directory or from a pack.

mod imports;
pub mod scripts;
mod source;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use include_dir::{Dir, include_dir};
use picnic_assets::pack::is_pack;
use picnic_assets::voice_over::UnusedCause;
use picnic_compiler::MAIN_FILE_NAMES;
pub use source::{SITE_RECORD_PATH, StorySource};

static STORIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/stories");

pub type StoryAssets = picnic_assets::StoryAssets<StorySource>;

pub fn list_built_in_stories() -> impl Iterator<Item = PathBuf> {
    STORIES.dirs().map(|story| story.path().to_owned())
}

/// Returns the directory of the settings, saves, log and episodes.
pub fn get_config_directory() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("picnic"))
}

/// Returns true if the command-line argument `name` refers to a story rather than another file.
pub fn is_story_argument(name: &Path) -> bool {
    !name.is_file() && name.extension().is_none()
        || name.is_dir()
        || is_source_file(name)
        || is_pack(name)
}

/// Returns true if `name` is a story's directory, source file or pack, or else a built-in story's name.
pub fn is_existing_story(name: &Path) -> bool {
    let is_built_in =
        list_built_in_stories().any(|path| path.as_os_str().eq_ignore_ascii_case(name));
    has_story_manifest(name)
        || name.is_file() && (is_source_file(name) || is_pack(name))
        || is_built_in && !name.join("index.html").exists()
}

/// Returns true if `directory` contains `story.txt` or `story.ron`, ignoring case.
pub fn has_story_manifest(directory: &Path) -> bool {
    has_file(directory, &MAIN_FILE_NAMES)
}

fn has_file(directory: &Path, names: &[&str]) -> bool {
    let entries = Path::new(".").join(directory).read_dir();
    let mut entries = entries.into_iter().flatten().flatten();
    entries.any(|entry| {
        names
            .iter()
            .any(|name| entry.file_name().eq_ignore_ascii_case(name))
    })
}

/// Returns the built-in story whose name is `key` after normalisation.
fn find_built_in_story(key: &str) -> Option<&'static Dir<'static>> {
    let get_key = |story: &Dir| picnic_compiler::get_import_key(&story.path().to_string_lossy());
    STORIES.dirs().find(|story| get_key(story) == key)
}

/// Returns true if `path` names a RON file, or a play that is in a story.
fn is_source_file(path: &Path) -> bool {
    let has_extension = |expected| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case(expected))
    };
    has_extension("ron")
        || has_extension("txt") && path.ancestors().skip(1).take(2).any(has_story_manifest)
}

/// Loads the story at `name`: a directory, a source file inside one, a pack or a built-in name.
pub fn open_story(name: &Path) -> Result<StoryAssets> {
    StoryAssets::open(open_source(name)?)
}

/// Lists the files of the story that [`open_story`] would load.
pub fn open_source(name: &Path) -> Result<StorySource> {
    let has_name = |story: &&Dir| story.path().as_os_str().eq_ignore_ascii_case(name);
    let built_in_story = STORIES.dirs().find(has_name);
    let mut source = match built_in_story {
        _ if name.is_file() && is_source_file(name) => {
            let mut ancestors = name.ancestors().skip(1).take(3);
            let root = ancestors.find(|directory| has_story_manifest(directory));
            StorySource::from_directory(root.or(name.parent()).unwrap_or(name))?
        }
        Some(story) if !has_story_manifest(name) => StorySource::from_embedded(story),
        _ if name.is_dir() => StorySource::from_directory(name)?,
        _ if is_pack(name) => return StorySource::from_pack_file(name),
        _ => {
            let names: Vec<_> = list_built_in_stories()
                .map(|path| path.display().to_string())
                .collect();
            let (name, names) = (name.display(), names.join(", "));
            bail!("{name} is not a story directory, a pack or a built-in story ({names})");
        }
    };
    imports::mount_imports(&mut source)?;
    Ok(source)
}

/// Yields the story's own recordings that no line plays, each with the cause.
pub fn iter_unused_recordings(
    assets: &StoryAssets,
) -> impl Iterator<Item = &(String, UnusedCause)> {
    (assets.recordings.unused_files().iter()).filter(|(path, _)| !assets.source.is_imported(path))
}
