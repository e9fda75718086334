//! Decodes a PNG or JPEG and generates its mipmaps.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use image::{ImageFormat, ImageReader, Rgba, RgbaImage};

use super::schema::Sampler;
use crate::limits::TEXTURE_SIZE_LIMIT;
use crate::{Texture, WrapMode};

/// Maximum texture side in pixels. A toy is never drawn larger, so a larger texture is downsampled
/// to save memory.
const MAX_STORED_SIZE: u32 = 1024;

pub fn decode_texture(bytes: &[u8], sampler: &Sampler) -> Result<Texture> {
    let format = (image::guess_format(bytes).ok())
        .filter(|format| matches!(format, ImageFormat::Png | ImageFormat::Jpeg))
        .context("unsupported image format; expected PNG or JPEG")?;
    let reader = || ImageReader::with_format(Cursor::new(bytes), format);
    let (width, height) = reader().into_dimensions().context("invalid image header")?;
    TEXTURE_SIZE_LIMIT.check_count(width.max(height) as usize)?;
    ensure!(
        width.min(height) > 0,
        "image size is {width}x{height}; expected at least 1x1"
    );

    let image = reader()
        .decode()
        .context("invalid image data")?
        .into_rgba8();
    let wrap = |code| match code {
        33071 => WrapMode::Clamp,
        33648 => WrapMode::Mirror,
        _ => WrapMode::Repeat,
    };
    let wrap_modes = [sampler.wrap_s, sampler.wrap_t].map(wrap);
    Ok(build_texture(image, wrap_modes, sampler.mag_filter == 9728))
}

/// Reduces `level` to the maximum stored size, and generates its mipmaps.
pub fn build_texture(
    mut level: RgbaImage,
    wrap_modes: [WrapMode; 2],
    is_nearest_filtered: bool,
) -> Texture {
    while level.width().max(level.height()) > MAX_STORED_SIZE {
        level = downsample_by_two(&level);
    }
    let mut texture = Texture {
        size: level.dimensions().into(),
        mip_level_count: 1,
        rgba: level.to_vec(),
        wrap_modes,
        is_nearest_filtered,
    };
    while level.dimensions() != (1, 1) {
        level = downsample_by_two(&level);
        texture.rgba.extend_from_slice(&level);
        texture.mip_level_count += 1;
    }
    texture
}

pub fn downsample_by_two(image: &RgbaImage) -> RgbaImage {
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let block = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(dx, dy)| image[((2 * x + dx).min(width - 1), (2 * y + dy).min(height - 1))]);
        let sum = |channel: usize| {
            block
                .iter()
                .map(|pixel| u16::from(pixel[channel]))
                .sum::<u16>()
        };
        Rgba([0, 1, 2, 3].map(|channel| ((sum(channel) + 2) / 4) as u8))
    })
}
