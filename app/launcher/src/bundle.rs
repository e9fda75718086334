//! The stories that ship with the app, keyed by project path: `stories/NAME/…` and
//! `markers/NAME/NAME.png`. In a browser a story's paths are added when it is downloaded, and its
//! recordings follow later.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use picnic_assets::{AssetSource, StoryAssets};
use picnic_player::{AppConfig, LoadedStory};
use picnic_story::Diagnostics;

type Bytes = Cow<'static, [u8]>;

/// Clones share the file map, because recordings arrive during play.
#[derive(Clone)]
pub struct Bundle {
    paths: Arc<BTreeSet<String>>,
    /// The files that have been loaded so far.
    files: Arc<Mutex<BTreeMap<String, Bytes>>>,
}

/// The files of one story in a bundle.
struct StoryDirectory {
    name: String,
    bundle: Bundle,
}

/// Returns a configuration that offers `stories`, or the first of their errors.
pub fn collect_app_config(
    mut stories: impl Iterator<Item = Result<LoadedStory>>,
) -> Result<AppConfig> {
    let mut config = AppConfig::new(stories.next().context("the bundle contains no story")??);
    for story in stories {
        config.add_story(story?);
    }
    Ok(config)
}

impl Bundle {
    pub fn new(paths: impl IntoIterator<Item = String>) -> Self {
        Self {
            paths: Arc::new(paths.into_iter().collect()),
            files: Arc::default(),
        }
    }

    /// Adds `paths` to this bundle, and not to its earlier clones.
    #[cfg(target_arch = "wasm32")]
    pub fn add_paths(&mut self, paths: Vec<String>) {
        Arc::make_mut(&mut self.paths).extend(paths);
    }

    pub fn insert_file(&self, path: String, bytes: Bytes) {
        self.lock_files().insert(path, bytes);
    }

    /// Loads every story into an app configuration.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn create_app_config(&self, seed: u64) -> Result<AppConfig> {
        let names = self.list_story_names().into_iter();
        let mut config = collect_app_config(names.map(|name| self.load_built_in_story(name)))?;
        config.seed = seed;
        Ok(config)
    }

    /// Loads the story in `stories/NAME`, with `name` as its save name.
    pub fn load_built_in_story(&self, name: &str) -> Result<LoadedStory> {
        Ok(self.load_story(name)?.with_save_name(name))
    }

    /// Loads a story from `files`, which may refer to the built-in markers. `name` appears in error
    /// messages.
    pub fn load_external_story(
        &self,
        name: &str,
        files: picnic_assets::pack::PackFiles,
    ) -> Result<LoadedStory> {
        let mut all_files = BTreeMap::new();
        for (_, path) in self.list_markers() {
            all_files.insert(path.to_owned(), self.read_file(path)?);
        }
        for (path, bytes) in files {
            all_files.insert(format!("stories/{name}/{path}"), bytes.to_vec().into());
        }
        let bundle = Self::new(all_files.keys().cloned());
        *bundle.lock_files() = all_files;
        bundle.load_story(name)
    }

    /// Loads the story in `pack`.
    pub fn open_pack(&self, name: &str, pack: &[u8]) -> Result<LoadedStory> {
        let files = picnic_assets::pack::read_pack(pack).with_context(|| name.to_owned())?;
        Ok(self.load_external_story(name, files)?.with_pack_save_name())
    }

    fn lock_files(&self) -> MutexGuard<'_, BTreeMap<String, Bytes>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read_file(&self, path: &str) -> Result<Bytes> {
        let bytes = self.lock_files().get(path).cloned();
        bytes.with_context(|| format!("{path} is missing"))
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn list_story_names(&self) -> BTreeSet<&str> {
        self.list_directory("stories")
            .filter_map(|(relative_path, _)| Some(relative_path.split_once('/')?.0))
            .collect()
    }

    /// Returns the relative path and the bundle path of each file under `directory`.
    fn list_directory(&self, directory: &str) -> impl Iterator<Item = (&str, &str)> + use<'_> {
        let directory = format!("{directory}/");
        (self.paths.iter())
            .filter_map(move |path| Some((path.strip_prefix(&directory)?, path.as_str())))
    }

    /// Returns the name and path of each built-in marker. The site stores them as WebP.
    fn list_markers(&self) -> impl Iterator<Item = (&str, &str)> {
        self.list_directory("markers")
            .filter_map(|(relative_path, path)| {
                let (marker_name, file_name) = relative_path.split_once('/')?;
                matches!(file_name.strip_prefix(marker_name)?, ".png" | ".webp")
                    .then_some((marker_name, path))
            })
    }

    fn get_story_directory(&self, name: &str) -> StoryDirectory {
        let (name, bundle) = (name.to_owned(), self.clone());
        StoryDirectory { name, bundle }
    }

    fn load_story(&self, name: &str) -> Result<LoadedStory> {
        // Diagnostics are self-contained, so they are shown without the error's context.
        let strip_diagnostics_context = |error: anyhow::Error| {
            error
                .downcast::<Diagnostics>()
                .map_or_else(|error| error, Into::into)
        };
        let assets =
            StoryAssets::open(self.get_story_directory(name)).map_err(strip_diagnostics_context)?;
        LoadedStory::from_assets(&assets, assets.load_mat_image()?.into_working_size())
    }
}

impl StoryDirectory {
    fn to_bundle_path(&self, path: &str) -> String {
        format!("stories/{}/{path}", self.name)
    }
}

impl AssetSource for StoryDirectory {
    fn name(&self) -> &str {
        &self.name
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        (self
            .bundle
            .list_directory(&format!("stories/{}", self.name)))
        .map(|entry| entry.0)
    }

    // The size limit is unused: the bytes are already in memory, and each file type's decoder
    // enforces its own limit.
    fn read(&self, path: &str, _: usize) -> Result<Vec<u8>> {
        Ok(self
            .bundle
            .read_file(&self.to_bundle_path(path))?
            .into_owned())
    }

    fn is_downloaded(&self, path: &str) -> bool {
        (self.bundle.lock_files()).contains_key(&self.to_bundle_path(path))
    }

    fn list_built_in_images(&self) -> impl Iterator<Item = &str> {
        self.bundle.list_markers().map(|entry| entry.0)
    }

    fn read_built_in_image(&self, name: &str) -> Result<Vec<u8>> {
        let marker_name = self.bundle.list_markers().find(|entry| entry.0 == name);
        let (_, path) = marker_name.with_context(|| format!("{name} is not a built-in picture"))?;
        Ok(self.bundle.read_file(path)?.into_owned())
    }
}
