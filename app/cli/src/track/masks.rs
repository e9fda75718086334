//! Writes the images of `picnic track --masks`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use image::{GrayImage, Luma};
use picnic_vision::{Frame, OcclusionMask};

use crate::output::write_image;

/// A directory with one image for each frame.
pub struct MaskDirectory(PathBuf);

impl MaskDirectory {
    /// Creates the directory at `path`, unless it exists.
    pub fn create(path: &Path) -> Result<Self> {
        std::fs::create_dir_all(path)
            .with_context(|| format!("cannot create the directory {}", path.display()))?;
        Ok(Self(path.into()))
    }

    /// Writes the coverage of `mask`, over the whole of `frame`, under the frame's number.
    pub fn write_mask(&self, frame: &Frame, mask: &OcclusionMask) -> Result<()> {
        let [width, height] =
            [frame.width, frame.height].map(|side| side.div_ceil(mask.texel_size.max(1)));
        let image = GrayImage::from_fn(width, height, |x, y| Luma([mask.get_texel(x, y).coverage]));
        write_image(&self.0.join(format!("{}.png", frame.number)), &image)
    }
}
