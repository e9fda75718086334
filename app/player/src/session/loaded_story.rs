//! A story with its loaded assets.

use std::sync::Arc;

use anyhow::Context;
use picnic_assets::voice_over::{Recordings, hash_bytes};
use picnic_assets::{AssetSource, Sounds, StoryAssets, StoryFont};
use picnic_audio::Clip;
use picnic_gltf::Models;
use picnic_story::Story;
use picnic_vision::{MarkerImage, TileBorder};

type FileReader = dyn Fn(&str) -> anyhow::Result<Vec<u8>> + Send + Sync;

/// A story with its marker images, models and recordings.
#[derive(Clone)]
pub struct LoadedStory {
    pub(crate) story: Arc<Story>,
    pub(crate) mat: MarkerImage,
    /// True if `mat` is not the picture that the story's scenery describes.
    pub(crate) is_mat_replaced: bool,
    pub(crate) cards: Vec<MarkerImage>,
    /// The border markers of the story's paper tiles.
    pub(crate) tiles: Vec<MarkerImage>,
    pub(crate) models: Models,
    pub(crate) fonts: Vec<StoryFont>,
    pub(crate) save_name: Option<String>,
    /// The name shared by all packs with this title, which may be versions of one story.
    pub(crate) draft_group: Option<String>,
    /// The sort key on the shelf. Stories without one come first, in catalog order.
    pub(crate) shelf_position: Option<usize>,
    pub(crate) recordings: Arc<Recordings>,
    pub(crate) sounds: Arc<Sounds>,
    pub(crate) read_file: Option<Arc<FileReader>>,
}

impl LoadedStory {
    /// `mat` is the story's own mat. Recordings are read when their line starts,
    /// and a line whose file is unreadable falls back to babble.
    pub fn from_assets(
        assets: &StoryAssets<impl AssetSource>,
        mat: MarkerImage,
    ) -> anyhow::Result<Self> {
        let files = assets.source.clone();
        let loaded_story = Self::new(assets.story.clone(), mat, assets.load_card_images()?);
        let mut loaded_story = loaded_story.with_models(assets.models.clone());
        loaded_story.fonts = assets.fonts.clone();
        let loaded_story = loaded_story.with_sounds(assets.sounds.clone());
        Ok(
            loaded_story.with_recordings(assets.recordings.clone(), move |path| {
                files.read(path, Recordings::MAX_BYTES)
            }),
        )
    }

    pub(crate) fn new(story: Arc<Story>, mat: MarkerImage, cards: Vec<MarkerImage>) -> Self {
        let create_tile_marker =
            |&tile| TileBorder::from_name(&story.format_tile(tile)).to_marker_image();
        Self {
            tiles: story.deck().iter().map(create_tile_marker).collect(),
            story,
            mat,
            is_mat_replaced: false,
            cards,
            models: Models::default(),
            fonts: Vec::new(),
            save_name: None,
            draft_group: None,
            shelf_position: None,
            recordings: Arc::default(),
            sounds: Arc::default(),
            read_file: None,
        }
    }

    pub(crate) fn with_recordings(
        self,
        recordings: Recordings,
        read_file: impl Fn(&str) -> anyhow::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            recordings: Arc::new(recordings),
            read_file: Some(Arc::new(read_file)),
            ..self
        }
    }

    pub(crate) fn with_sounds(self, sounds: Sounds) -> Self {
        let sounds = Arc::new(sounds);
        Self { sounds, ..self }
    }

    /// Reads a recording, an effect or a track. Fails if a site has not downloaded it yet.
    pub(crate) fn read_audio_file(&self, path: &str) -> anyhow::Result<Vec<u8>> {
        self.read_file.as_ref().context("the story has no files")?(path)
    }

    pub(crate) fn load_recording(&self, path: &str) -> Option<Clip> {
        let clip = self.read_audio_file(path).and_then(|bytes| {
            // Loading took the duration from the index, so the file's limits are checked here.
            Recordings::measure_duration(&bytes)?;
            Ok(Clip::decode(&bytes)?)
        });
        let log_warning = |error: &_| {
            bevy::log::warn!("cannot load the recording {path}, so babble is used: {error:#}")
        };
        clip.inspect_err(log_warning).ok()
    }

    pub(crate) fn with_models(self, models: Models) -> Self {
        Self { models, ..self }
    }

    /// Plays the story on `mat` instead of its own, and so without its scenery.
    pub fn with_replaced_mat(self, mat: MarkerImage) -> Self {
        Self {
            mat,
            is_mat_replaced: true,
            ..self
        }
    }

    /// Returns the story.
    pub fn story(&self) -> &Arc<Story> {
        &self.story
    }

    /// Returns true if `other` has the same save name.
    pub(crate) fn has_same_save_as(&self, other: &Self) -> bool {
        self.save_name.is_some() && self.save_name == other.save_name
    }

    /// Sets the name under which progress is saved. Without one, it is not saved.
    pub fn with_save_name(self, save_name: &str) -> Self {
        let save_name = Some(save_name.to_owned());
        Self { save_name, ..self }
    }

    /// Sets the story's position on the shelf, whichever order the stories are added in.
    pub fn with_shelf_position(self, position: usize) -> Self {
        Self {
            shelf_position: Some(position),
            ..self
        }
    }

    /// Derives the save name from the title and the source text, so that a moved or renamed pack
    /// resumes, and two stories with one title have separate saves.
    pub fn with_pack_save_name(self) -> Self {
        let group = format!("pack-{}", hash_bytes(self.story.title.as_bytes()));
        let save_name = format!("{group}-{}", self.story.fingerprint);
        Self {
            draft_group: Some(group),
            ..self.with_save_name(&save_name)
        }
    }
}
