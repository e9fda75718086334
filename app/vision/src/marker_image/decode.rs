//! Decodes PNG, JPEG, WebP and HEIC files to upright pixels.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage, RgbaImage};

use super::heic::{decode_heic, is_heic};
use super::{MarkerImageError, check_size_limit};

/// Decodes an image and applies its orientation. Detects the format from `bytes`, because an image
/// saved from a web page is often a WebP with another extension.
pub fn decode_image(bytes: &[u8]) -> Result<DynamicImage, MarkerImageError> {
    let (mut image, orientation) = match image::guess_format(bytes) {
        _ if is_heic(bytes) => return decode_heic(bytes),
        Ok(ImageFormat::Jpeg) if !is_jpeg_complete(bytes) => {
            return Err(to_corrupt_error("the JPEG end-of-image marker is missing"));
        }
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => decode_png_or_jpeg(bytes, format)?,
        Ok(ImageFormat::WebP) => decode_webp(bytes)?,
        _ => return Err(MarkerImageError::UnsupportedFormat),
    };
    image.apply_orientation(orientation);
    Ok(image)
}

/// Decodes an image, and composites its transparency over white.
pub(crate) fn decode_rgb(bytes: &[u8]) -> Result<RgbImage, MarkerImageError> {
    let image = decode_image(bytes)?;
    if !image.color().has_alpha() {
        return Ok(image.into_rgb8());
    }
    let rgba = image.into_rgba8();
    Ok(RgbImage::from_fn(rgba.width(), rgba.height(), |x, y| {
        let [r, g, b, alpha] = rgba.get_pixel(x, y).0.map(u32::from);
        let over_white = |channel: u32| (255 - ((255 - channel) * alpha + 127) / 255) as u8;
        [r, g, b].map(over_white).into()
    }))
}

type DecodeResult = Result<(DynamicImage, Orientation), MarkerImageError>;

fn decode_png_or_jpeg(bytes: &[u8], format: ImageFormat) -> DecodeResult {
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut decoder = reader.into_decoder().map_err(to_corrupt_error)?;
    let (width, height) = decoder.dimensions();
    check_size_limit(width, height)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let image = DynamicImage::from_decoder(decoder).map_err(to_corrupt_error)?;
    Ok((image, orientation))
}

fn decode_webp(bytes: &[u8]) -> DecodeResult {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(to_corrupt_error)?;
    let (width, height) = decoder.dimensions();
    check_size_limit(width, height)?;
    let exif = decoder.exif_metadata().ok().flatten();
    let orientation = exif.and_then(|exif| Orientation::from_exif_chunk(&exif));
    let image = if decoder.has_alpha() {
        let mut rgba = RgbaImage::new(width, height);
        decoder.read_image(&mut rgba).map(|()| rgba.into())
    } else {
        let mut rgb = RgbImage::new(width, height);
        decoder.read_image(&mut rgb).map(|()| rgb.into())
    };
    let orientation = orientation.unwrap_or(Orientation::NoTransforms);
    Ok((image.map_err(to_corrupt_error)?, orientation))
}

/// Returns true if the JPEG has an end-of-image marker; the decoder silently pads a truncated file
/// with grey. Segments are skipped, because an embedded thumbnail has its own end marker.
fn is_jpeg_complete(bytes: &[u8]) -> bool {
    let mut remaining_bytes = &bytes[2..];
    loop {
        let skip_length = match *remaining_bytes {
            [] => return false,
            [0xff, 0xd9, ..] => return true,
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                2 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => 1,
        };
        remaining_bytes = remaining_bytes.get(skip_length..).unwrap_or_default();
    }
}

fn to_corrupt_error(cause: impl ToString) -> MarkerImageError {
    MarkerImageError::Corrupt(cause.to_string())
}
