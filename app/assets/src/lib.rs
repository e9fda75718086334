//! A story with its recordings, models and images. Directories, packs and sites all load through
//! [`StoryAssets::open`], so a story that opens on one platform opens on every other.

#[cfg(not(target_arch = "wasm32"))]
pub mod atomic_write;
pub mod file_names;
mod fonts;
pub mod pack;
mod sounds;
mod source;
pub mod voice_over;

use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result};
pub use fonts::StoryFont;
use picnic_gltf::Models;
use picnic_story::{PictureName, Story};
use picnic_vision::{MarkerImage, MarkerImageError, decode_image};
pub use sounds::{Music, Sounds};
pub use source::AssetSource;
use voice_over::{RecordingIndex, Recordings};

/// Maximum size of an image file.
pub const MAX_IMAGE_BYTES: usize = 256 << 20;

/// A compiled story with its assets, and the source that they were loaded from.
#[non_exhaustive]
pub struct StoryAssets<S> {
    /// The story, with line durations fitted to the recordings.
    pub story: Arc<Story>,
    /// The paths of the recordings in `source`.
    pub recordings: Recordings,
    /// The sources of the music and of the story's own sound effects.
    pub sounds: Sounds,
    /// The glTF models and cut-out pictures of the story's toys.
    pub models: Models,
    /// The story's own fonts.
    pub fonts: Vec<StoryFont>,
    /// The storage from which images and recordings are read on demand.
    pub source: Arc<S>,
}

impl<S> Clone for StoryAssets<S> {
    fn clone(&self) -> Self {
        Self {
            story: self.story.clone(),
            recordings: self.recordings.clone(),
            sounds: self.sounds.clone(),
            models: self.models.clone(),
            fonts: self.fonts.clone(),
            source: self.source.clone(),
        }
    }
}

/// Error context for a picture that does not exist.
#[derive(Debug)]
#[non_exhaustive]
pub struct MissingImageError;

impl fmt::Display for MissingImageError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a picture is missing")
    }
}

impl<S: AssetSource> StoryAssets<S> {
    /// Loads the story in `source`. Image names are resolved, but only toys' pictures are decoded.
    pub fn open(source: S) -> Result<Self> {
        let mut story = source.load_story()?;
        let paths: Vec<_> = source.paths().collect();
        let read_file = |path: &str| source.read(path, Recordings::MAX_BYTES);
        let recordings = Recordings::load(&mut story, source.paths(), read_file)
            .with_context(|| source.name().to_owned())?;
        if source.is_editable()
            && let Some(index_path) = source
                .paths()
                .find(|path| RecordingIndex::is_index_path(path))
        {
            recordings.retime_replaced(&mut story, &read_file(index_path)?, read_file)?;
        }
        let sounds = Sounds::resolve(&story, &paths)?;
        for path in sounds.paths().filter(|path| source.is_downloaded(path)) {
            (sounds.validate_file(path, &read_file(path)?))
                .with_context(|| source.name().to_owned())?;
        }
        let read_file = |path: &str| source.read(path, picnic_gltf::MAX_BYTES);
        let mut models = Models::load(&story, source.name(), &paths, read_file)?;
        for image_name in story.iter_picture_names() {
            (source.resolve_image(&story, image_name)).context(MissingImageError)?;
        }
        models.load_pictures(&story, |image_name| {
            decode_named_image(&source, &story, image_name, |bytes| {
                Ok(decode_image(bytes)?.into_rgba8())
            })
        })?;
        models.fit_story(&mut story);
        Ok(Self {
            fonts: fonts::load_fonts(&story, &source)?,
            story: Arc::new(story),
            recordings,
            sounds,
            models,
            source: Arc::new(source),
        })
    }

    /// Decodes the mat image at full resolution, for printing.
    pub fn load_mat_image(&self) -> Result<MarkerImage> {
        self.load_image(&self.story.mat)
    }

    /// Decodes each card's image, in story order, downscaled for tracking.
    pub fn load_card_images(&self) -> Result<Vec<MarkerImage>> {
        let images = self
            .story
            .cards
            .iter()
            .map(|card| self.load_image(&card.picture));
        images
            .map(|image| image.map(MarkerImage::into_working_size))
            .collect()
    }

    /// Decodes the mat or card image called `image_name`.
    pub fn load_image(&self, image_name: &PictureName) -> Result<MarkerImage> {
        decode_named_image(&*self.source, &self.story, image_name, MarkerImage::decode)
    }
}

/// Reads the built-in image or the file called `image_name`, and passes its bytes to `decode`.
fn decode_named_image<T>(
    source: &impl AssetSource,
    story: &Story,
    image_name: &PictureName,
    decode: fn(&[u8]) -> Result<T, MarkerImageError>,
) -> Result<T> {
    let name = source.resolve_image(story, image_name)?;
    let bytes = if source
        .list_built_in_images()
        .any(|built_in_name| built_in_name == name)
    {
        source.read_built_in_image(name)?
    } else {
        source.read(name, MAX_IMAGE_BYTES)?
    };
    decode(&bytes).with_context(|| format!("{}/{name}", source.name()))
}

/// Formats `error` for a terminal, with source excerpts if it holds compiler diagnostics.
pub fn format_error(error: &anyhow::Error) -> String {
    match error.downcast_ref::<picnic_story::Diagnostics>() {
        Some(diagnostics) => diagnostics.to_string(),
        None => format!("error: {error:#}"),
    }
}
