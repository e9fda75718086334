//! The app's launch configuration.

use std::path::PathBuf;
use std::sync::Arc;

use picnic_locale::Message;
use picnic_story::{Episode, Playthrough};
use picnic_vision::MarkerImage;

#[cfg(feature = "designer")]
use super::pairing::DesignerConfig;
use super::{LoadedStory, StoryFeed, UiHost};

/// The source of camera frames on a desktop. All sources use the same tracker.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CameraSource {
    /// The first webcam or, where there is none, the simulated camera.
    Auto,
    /// A rendered image of the mat on a table.
    Simulated,
    /// The webcam with this index.
    Webcam(u32),
    /// A video file, which loops.
    Video(PathBuf),
}

/// The settings page on which a parent adds a story pack on a phone.
#[derive(Clone)]
pub struct PackImport {
    /// Instructions and the result of the last import, one to a line.
    pub status_lines: Vec<Message>,
    /// Opens the platform's file picker, if it has one.
    pub open_file_picker: Option<fn()>,
}

/// The heading and the colour of the opening screen.
#[derive(Clone)]
pub struct ShelfStyle {
    /// The name of the app or the site.
    pub title: String,
    /// The colour behind the books, in sRGB.
    pub sky_colour: [u8; 3],
}

impl Default for ShelfStyle {
    fn default() -> Self {
        Self {
            title: "Picnic".into(),
            sky_colour: [190, 230, 244],
        }
    }
}

/// The stories to offer, and the camera, window and storage options.
#[derive(Clone)]
pub struct AppConfig {
    /// The stories to offer. The list is never empty.
    pub(crate) stories: Vec<LoadedStory>,
    /// The source of camera frames.
    pub camera_source: CameraSource,
    /// Width and height in pixels. The default is derived from the camera's frame size.
    pub window_size: Option<[u32; 2]>,
    /// The seed of the stories' random number generators.
    pub seed: u64,
    /// The desktop directory for settings, saves and the log. With `None` nothing is persisted.
    pub data_directory: Option<PathBuf>,
    /// If true, every story starts from its beginning.
    pub should_ignore_saves: bool,
    /// A language code that overrides the parents' setting.
    pub language: Option<String>,
    /// The device's languages, most preferred first. A windowed entry point sets them.
    pub(crate) device_languages: Vec<String>,
    /// If set, the settings have a page for importing packs.
    pub pack_import: Option<PackImport>,
    /// If set, further stories and recordings arrive while a phone's app runs.
    pub story_feed: Option<Arc<dyn StoryFeed>>,
    /// If set, it presents a phone's parents' pages in place of the app.
    pub ui_host: Option<Arc<dyn UiHost>>,
    /// The look of the opening screen.
    pub shelf_style: ShelfStyle,
    /// If set, the designer overlay is enabled.
    #[cfg(feature = "designer")]
    pub designer: Option<DesignerConfig>,
    /// An episode to replay before the first story.
    pub(crate) episode: Option<Episode>,
}

impl AppConfig {
    /// Creates a configuration with one story and the simulated camera.
    pub fn new(loaded_story: LoadedStory) -> Self {
        Self {
            stories: vec![loaded_story],
            camera_source: CameraSource::Simulated,
            window_size: None,
            seed: 0,
            data_directory: None,
            should_ignore_saves: false,
            language: None,
            device_languages: Vec::new(),
            pack_import: None,
            story_feed: None,
            ui_host: None,
            shelf_style: ShelfStyle::default(),
            #[cfg(feature = "designer")]
            designer: None,
            episode: None,
        }
    }

    /// Starts with a replay of `episode`, which belongs to the first story. That story's save is
    /// not modified.
    pub fn set_initial_episode(&mut self, episode: Episode) -> anyhow::Result<()> {
        let loaded_story = &mut self.stories[0];
        anyhow::ensure!(
            Playthrough::replay_episode(loaded_story.story.clone(), &episode).is_some(),
            "cannot replay the episode: the story \"{}\" contains none of its scenes",
            loaded_story.story.title
        );
        (loaded_story.save_name, self.episode) = (None, Some(episode));
        Ok(())
    }

    /// Inserts `loaded_story` first, replacing any story with the same save name.
    pub fn prepend_story(&mut self, loaded_story: LoadedStory) {
        self.stories
            .retain(|existing_story| !loaded_story.has_same_save_as(existing_story));
        self.stories.insert(0, loaded_story);
    }

    /// Returns the stories' titles in order.
    pub fn iter_titles(&self) -> impl Iterator<Item = &str> {
        self.stories.iter().map(|story| story.story.title.as_str())
    }

    /// Appends `loaded_story`, unless a story has the same save name. Several stories may share a
    /// mat.
    pub fn add_story(&mut self, loaded_story: LoadedStory) {
        if !self
            .stories
            .iter()
            .any(|story| story.has_same_save_as(&loaded_story))
        {
            self.stories.push(loaded_story);
        }
    }

    /// Returns the distinct marker images to track, and each story's indices into them.
    pub(crate) fn collect_markers(&self) -> (Vec<MarkerImage>, Vec<Vec<usize>>) {
        let mut markers: Vec<MarkerImage> = Vec::new();
        let mut get_or_insert_slot = |marker: &MarkerImage| {
            let is_same_marker = |candidate: &MarkerImage| {
                candidate.parent_mat() == marker.parent_mat() && candidate.rgb() == marker.rgb()
            };
            let existing_slot = markers.iter().position(is_same_marker);
            existing_slot.unwrap_or_else(|| {
                markers.push(marker.clone());
                markers.len() - 1
            })
        };
        let slots = (self.stories.iter())
            .map(|story| {
                let mat_slot = get_or_insert_slot(&story.mat);
                let tiles = story
                    .tiles
                    .iter()
                    .map(|tile| tile.clone().with_parent_mat(mat_slot));
                let other_markers = story.cards.iter().cloned().chain(tiles);
                [mat_slot]
                    .into_iter()
                    .chain(other_markers.map(|marker| get_or_insert_slot(&marker)))
                    .collect()
            })
            .collect();
        (markers, slots)
    }
}
