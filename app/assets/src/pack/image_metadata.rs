//! Rewrites an image with only its pixels, orientation, colour profile and copyright notices.

mod jpeg;
mod notices;
mod png;
mod webp;

use anyhow::{Result, bail};
use image::ImageFormat;

/// Returns a PNG, JPEG or WebP without its metadata. The format is detected from the content, and
/// the pixels are not re-encoded.
pub fn strip_metadata(bytes: &[u8]) -> Result<Vec<u8>> {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) => jpeg::strip_metadata(bytes),
        Ok(ImageFormat::Png) => png::strip_metadata(bytes),
        Ok(ImageFormat::WebP) => webp::strip_metadata(bytes),
        _ => bail!("unrecognised image format; expected PNG, JPEG or WebP"),
    }
}
