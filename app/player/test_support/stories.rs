//! Loads the bundled stories from the repository.

use std::path::Path;

use bevy::math::Vec2;
use picnic_assets::pack::PackFiles;
use picnic_assets::{AssetSource, StoryAssets};
use picnic_compiler::compile_story;
use picnic_player::{AppConfig, LoadedStory};
use picnic_story::Story;

/// A phone's screen in landscape, in logical pixels.
pub const SCREEN_SIZE: Vec2 = Vec2::new(844.0, 390.0);
pub const STORY_NAMES: [&str; 4] = ["bears", "dominoes", "honey-heist", "stuck-kite"];
const MARKER_NAMES: [&str; 5] = ["hilltop", "honey", "meadow", "orchard", "riverside"];

/// Loads the bears' files that pass `path_filter`, plus `extra_files`.
pub fn load_bears(path_filter: fn(&str) -> bool, extra_files: &[(&str, &str)]) -> Story {
    load_bundled_story("bears", path_filter, extra_files)
}

pub fn load_bundled_story(
    name: &str,
    path_filter: fn(&str) -> bool,
    extra_files: &[(&str, &str)],
) -> Story {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../stories")
        .join(name);
    let mut files: Vec<_> = (extra_files.iter())
        .map(|(path, text)| (path.to_string(), text.as_bytes().to_vec()))
        .collect();
    for directory in ["", "arcs/", "dialogues/", "events/"] {
        for entry in root.join(directory).read_dir().into_iter().flatten() {
            let path = format!("{directory}{}", entry.unwrap().file_name().display());
            let bytes = std::fs::read(root.join(&path))
                .ok()
                .filter(|_| path_filter(&path));
            files.extend(bytes.map(|bytes| (path, bytes)));
        }
    }
    compile_story(name, files.iter().map(|(path, bytes)| (&**path, &**bytes))).unwrap()
}

/// Reads every file in a bundled story's directory.
pub fn read_story_files(name: &str) -> PackFiles {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../stories")
        .join(name);
    let mut files = PackFiles::new();
    let mut pending_paths = vec![root.clone()];
    while let Some(path) = pending_paths.pop() {
        match std::fs::read(&path) {
            Ok(bytes) => {
                _ = files.insert(
                    path.strip_prefix(&root).unwrap().display().to_string(),
                    bytes.into(),
                )
            }
            Err(_) => {
                pending_paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()))
            }
        }
    }
    files
}

struct InMemoryFiles(String, PackFiles);

impl AssetSource for InMemoryFiles {
    fn name(&self) -> &str {
        &self.0
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        self.1.keys().map(String::as_str)
    }

    fn read(&self, path: &str, _: usize) -> anyhow::Result<Vec<u8>> {
        Ok(self.1[path].to_vec())
    }

    fn list_built_in_images(&self) -> impl Iterator<Item = &str> {
        MARKER_NAMES.into_iter()
    }

    fn read_built_in_image(&self, name: &str) -> anyhow::Result<Vec<u8>> {
        let root = env!("CARGO_MANIFEST_DIR");
        Ok(std::fs::read(format!(
            "{root}/../../markers/{name}/{name}.png"
        ))?)
    }
}

/// Loads a story with its mat, cards and recordings.
pub fn load_story_assets(name: &str, files: PackFiles) -> LoadedStory {
    let assets = StoryAssets::open(InMemoryFiles(name.into(), files)).unwrap();
    LoadedStory::from_assets(&assets, assets.load_mat_image().unwrap())
        .unwrap()
        .with_save_name(name)
}

pub fn create_config(names: &[&str]) -> AppConfig {
    let mut loaded_stories = names
        .iter()
        .map(|name| load_story_assets(name, read_story_files(name)));
    let mut config = AppConfig::new(loaded_stories.next().unwrap());
    loaded_stories.for_each(|loaded_story| config.add_story(loaded_story));
    config
}
