//! HEIC, the format of phones' photographs. Only builds with the `heic` feature decode it.

use image::DynamicImage;

use super::MarkerImageError;

/// Returns true if the `ftyp` box at the start of `bytes` lists a brand of HEVC images.
pub fn is_heic(bytes: &[u8]) -> bool {
    const BRANDS: [&[u8; 4]; 6] = [b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx"];
    let [length, kind, fields @ ..] = bytes.as_chunks::<4>().0 else {
        return false;
    };
    let field_count = (u32::from_be_bytes(*length) as usize / 4).saturating_sub(2);
    kind == b"ftyp" && (fields.iter().take(field_count)).any(|brand| BRANDS.contains(&brand))
}

/// Decodes the primary image to sRGB, with its tiles joined and its crop and rotation applied. The
/// EXIF orientation only repeats the container's, so it is ignored.
#[cfg(feature = "heic")]
pub fn decode_heic(bytes: &[u8]) -> Result<DynamicImage, MarkerImageError> {
    use image::{RgbImage, RgbaImage};

    let options = heifer::Options {
        max_pixels: super::MAX_MEGAPIXELS * 1_000_000,
        ..Default::default()
    };
    let image = match heifer::decode_srgb_rgba8(bytes, &options) {
        // A colour space that has no conversion, such as HDR's, is shown as it is coded.
        Err(heifer::Error::Unsupported(_)) => heifer::decode_rgba8(bytes, &options),
        result => result,
    };
    let image = image.map_err(|error| match error {
        heifer::Error::Invalid(cause) if cause.contains("too large") => {
            MarkerImageError::TooManyPixels
        }
        error => MarkerImageError::Corrupt(format!("HEIC {error}")),
    })?;
    let (width, height) = (image.width, image.height);
    super::check_size_limit(width, height)?;
    let decoded_image = match image.has_alpha {
        true => RgbaImage::from_raw(width, height, image.data).map(DynamicImage::from),
        false => RgbImage::from_raw(width, height, image.into_rgb8()).map(DynamicImage::from),
    };
    decoded_image.ok_or_else(|| {
        MarkerImageError::Corrupt(format!(
            "HEIC data does not fill {width} by {height} pixels"
        ))
    })
}

#[cfg(not(feature = "heic"))]
pub fn decode_heic(_: &[u8]) -> Result<DynamicImage, MarkerImageError> {
    Err(MarkerImageError::UnconvertedHeic)
}
