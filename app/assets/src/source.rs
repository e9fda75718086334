//! The storage abstraction that story assets are loaded from.

use std::path::Path;

use anyhow::Result;
use picnic_compiler::{MAX_FILE_BYTES, MAX_FILES, MAX_TEXT_BYTES, compile_story, list_story_files};
use picnic_story::{PictureName, Story};

use crate::file_names::{get_original_path, is_image};

/// Read access to a story's files (a directory, a pack or a site) and to the built-in images.
pub trait AssetSource: Send + Sync + 'static {
    /// Returns the name that identifies this source in error messages.
    fn name(&self) -> &str;

    /// Returns the sorted, `/`-separated relative path of every file.
    fn paths(&self) -> impl Iterator<Item = &str>;

    /// Reads the file at `path`, one of [`AssetSource::paths`]. May fail if the file exceeds
    /// `max_bytes`.
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>>;

    /// Returns the names of the built-in marker images.
    fn list_built_in_images(&self) -> impl Iterator<Item = &str>;

    /// Reads the built-in marker image called `name`.
    fn read_built_in_image(&self, name: &str) -> Result<Vec<u8>>;

    /// Returns true if a user may have replaced a file since the recordings were indexed.
    fn is_editable(&self) -> bool {
        false
    }

    /// Returns false if the file at `path` is listed, but is still to be downloaded.
    fn is_downloaded(&self, _path: &str) -> bool {
        true
    }

    /// Reads the story's source files. Stops once a count or size limit is exceeded, so that the
    /// compiler reports that limit.
    fn read_story_files(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let (mut files, mut total_bytes) = (Vec::new(), 0);
        for path in list_story_files(self.paths())
            .into_iter()
            .take(MAX_FILES + 1)
        {
            let bytes = self.read(path, MAX_FILE_BYTES)?;
            total_bytes += bytes.len();
            files.push((path.to_owned(), bytes));
            if total_bytes > MAX_TEXT_BYTES {
                break;
            }
        }
        files.sort();
        Ok(files)
    }

    /// Returns the name and relative path of each input script in `scripts/`.
    fn list_scripts(&self) -> impl Iterator<Item = (&str, &str)> {
        let has_ron_manifest = self
            .paths()
            .any(|path| path.eq_ignore_ascii_case("story.ron"));
        self.paths().filter_map(move |path| {
            let (directory, file_name) = path.split_once('/')?;
            let file_name = Path::new(file_name);
            let extension = file_name.extension()?;
            // In a story that is written in RON, a text file there may be a note.
            let is_script = directory.eq_ignore_ascii_case("scripts")
                && (extension.eq_ignore_ascii_case("ron")
                    || extension.eq_ignore_ascii_case("txt") && !has_ron_manifest);
            is_script.then_some((file_name.file_stem()?.to_str()?, path))
        })
    }

    /// Compiles the story, without fitting line durations to the recordings.
    fn load_story(&self) -> Result<Story> {
        let files = self.read_story_files()?;
        let files = files.iter().map(|(path, bytes)| (&**path, &**bytes));
        Ok(compile_story(self.name(), files)?)
    }

    /// Resolves `image_name` to the name of a built-in image or to a path in this source.
    fn resolve_image(&self, story: &Story, image_name: &PictureName) -> Result<&str> {
        let image_paths = self.paths().filter(|path| is_image(path));
        let paths: Vec<_> = self.list_built_in_images().chain(image_paths).collect();
        let original_paths = paths.iter().map(|path| get_original_path(path));
        let aliases = original_paths.filter(|alias| !paths.contains(alias));
        let names: Vec<_> = paths.iter().copied().chain(aliases).collect();
        let name = story.find_picture(image_name, &names)?;
        let converted_path =
            (paths.iter()).find(|path| !paths.contains(&name) && get_original_path(path) == name);
        Ok(converted_path.map_or(name, |path| path))
    }
}
