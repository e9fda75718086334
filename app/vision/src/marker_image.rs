//! A marker image to track, decoded from a file's bytes.

mod decode;
mod heic;

use std::sync::Arc;

pub use decode::decode_image;
pub(crate) use decode::decode_rgb;
pub use heic::is_heic;
use image::imageops::{self, FilterType};
use image::{GrayImage, RgbImage};

use crate::luma_image::compute_luma;

const MIN_SIDE: u32 = 64;
const MAX_SIDE: u32 = 16_384;
/// Neither the tracker nor a screen benefits from a higher resolution.
const MAX_WORKING_SIDE: u32 = 2048;
const MAX_MEGAPIXELS: u64 = 64;
/// A marker with a higher ratio of sides is too narrow to track.
const MAX_ASPECT_RATIO: u32 = 8;
/// An image whose luma range is smaller than this is blank.
const MIN_CONTRAST: u8 = 8;

/// The image of a mat, a card or a tile. Clones share their pixels.
#[derive(Clone)]
pub struct MarkerImage {
    rgb: Arc<RgbImage>,
    parent_mat: Option<usize>,
}

/// The reason that an image cannot be used as a marker. The caller adds the file name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MarkerImageError {
    /// The file is not a PNG, JPEG, WebP or HEIC.
    #[error("unsupported image format; expected PNG, JPEG, WebP or HEIC")]
    UnsupportedFormat,
    /// The file is a HEIC, and this build has no decoder for it.
    #[error(
        "this app cannot show HEIC pictures; run `picnic pack` on the story on a computer, \
         which converts them, and open that pack"
    )]
    UnconvertedHeic,
    /// The file has a valid signature, but decoding failed with this cause.
    #[error("the picture is corrupt or truncated ({0})")]
    Corrupt(String),
    /// The width or the height is below the minimum.
    #[error("the picture is only {0} by {1} pixels; each side needs at least {MIN_SIDE}")]
    TooSmall(u32, u32),
    /// The width and height exceed the size limit.
    #[error(
        "the picture is {0} by {1} pixels; the maximum is {MAX_MEGAPIXELS} megapixels, \
         and {MAX_SIDE} pixels a side"
    )]
    TooLarge(u32, u32),
    /// The decoder has refused the image for its size, without reporting that size.
    #[error("the picture has more than the maximum of {MAX_MEGAPIXELS} megapixels")]
    TooManyPixels,
    /// The width and height exceed the aspect ratio limit.
    #[error(
        "the picture is {0} by {1} pixels; \
         one side may be at most {MAX_ASPECT_RATIO} times the other"
    )]
    TooElongated(u32, u32),
    /// The image has almost no contrast.
    #[error("the picture is blank: tracking needs contrasting light and dark details")]
    Blank,
}

impl MarkerImage {
    /// Decodes a PNG, JPEG, WebP or, with the `heic` feature, HEIC. Applies its orientation, and
    /// composites transparency over white.
    pub fn decode(bytes: &[u8]) -> Result<Self, MarkerImageError> {
        Self::from_rgb(decode_rgb(bytes)?)
    }

    /// Validates the size and contrast of decoded `rgb` pixels.
    pub fn from_rgb(rgb: RgbImage) -> Result<Self, MarkerImageError> {
        let (width, height) = rgb.dimensions();
        check_size_limit(width, height)?;
        if width.min(height) < MIN_SIDE {
            return Err(MarkerImageError::TooSmall(width, height));
        }
        if width.max(height) > MAX_ASPECT_RATIO * width.min(height) {
            return Err(MarkerImageError::TooElongated(width, height));
        }
        let intensities = rgb.pixels().map(|pixel| compute_luma(pixel.0));
        let (min_luma, max_luma) = intensities.fold((255, 0), |(min_luma, max_luma), intensity| {
            (intensity.min(min_luma), intensity.max(max_luma))
        });
        if max_luma - min_luma < MIN_CONTRAST {
            return Err(MarkerImageError::Blank);
        }
        Ok(Self::from_rgb_unchecked(rgb))
    }

    /// Wraps `rgb` without validating it.
    pub(crate) fn from_rgb_unchecked(rgb: RgbImage) -> Self {
        let rgb = Arc::new(rgb);
        Self {
            rgb,
            parent_mat: None,
        }
    }

    /// Makes a [`TileBorder`](crate::TileBorder)'s image a tile of the mat at index `parent_mat`,
    /// which must precede it in the tracker's marker list. A tile is detected only on that mat, or
    /// half on it, while the mat is tracked. That costs far less than detecting a card.
    pub fn with_parent_mat(self, parent_mat: usize) -> Self {
        let parent_mat = Some(parent_mat);
        Self { parent_mat, ..self }
    }

    /// Returns the index passed to [`MarkerImage::with_parent_mat`].
    pub fn parent_mat(&self) -> Option<usize> {
        self.parent_mat
    }

    /// Downscales to at most 2048 pixels per side, because a full-size photograph can exhaust a
    /// phone's memory.
    pub fn into_working_size(self) -> Self {
        let (width, height) = self.compute_bounded_size(MAX_WORKING_SIDE);
        if width == self.rgb.width() {
            return self;
        }
        let rgb = Arc::new(imageops::thumbnail(self.rgb(), width, height));
        Self { rgb, ..self }
    }

    /// Returns height divided by width.
    pub fn aspect_ratio(&self) -> f32 {
        self.rgb.height() as f32 / self.rgb.width() as f32
    }

    /// The pixels, in sRGB.
    pub fn rgb(&self) -> &RgbImage {
        &self.rgb
    }

    /// Returns a copy with no side longer than `max_side`.
    pub fn to_downscaled_rgb(&self, max_side: u32) -> RgbImage {
        let (width, height) = self.compute_bounded_size(max_side);
        imageops::resize(self.rgb(), width, height, FilterType::Triangle)
    }

    /// Returns a luma copy with no side longer than `max_side`.
    pub(crate) fn to_downscaled_luma(&self, max_side: u32) -> GrayImage {
        let mut grey = GrayImage::new(self.rgb.width(), self.rgb.height());
        for (destination, source) in grey.iter_mut().zip(self.rgb.pixels()) {
            *destination = compute_luma(source.0);
        }
        let (width, height) = self.compute_bounded_size(max_side);
        imageops::resize(&grey, width, height, FilterType::Triangle)
    }

    pub(crate) fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rgb, &other.rgb)
    }

    fn compute_bounded_size(&self, max_side: u32) -> (u32, u32) {
        let (width, height) = self.rgb.dimensions();
        let scale = (max_side as f32 / width.max(height) as f32).min(1.0);
        let scale_side = |side: u32| ((side as f32 * scale).round() as u32).max(1);
        (scale_side(width), scale_side(height))
    }
}

fn check_size_limit(width: u32, height: u32) -> Result<(), MarkerImageError> {
    let pixel_count = u64::from(width) * u64::from(height);
    if width.max(height) > MAX_SIDE || pixel_count > MAX_MEGAPIXELS << 20 {
        return Err(MarkerImageError::TooLarge(width, height));
    }
    Ok(())
}
