//! Difference matting, which separates a toy from its background.

use image::{RgbImage, Rgba, RgbaImage, imageops};

/// Recovers alpha from renders on black and on white, and crops the result to its content.
pub(super) fn extract_foreground(on_black: &RgbImage, on_white: &RgbImage) -> RgbaImage {
    // The GPU blends in linear space, not in sRGB.
    let to_linear = |value: u8| (f32::from(value) / 255.0).powf(2.2);
    let matted_image = RgbaImage::from_fn(on_black.width(), on_black.height(), |x, y| {
        let (black_pixel, white_pixel) = (
            on_black[(x, y)].0.map(to_linear),
            on_white[(x, y)].0.map(to_linear),
        );
        let alpha = (1.0 - white_pixel[1] + black_pixel[1]).clamp(0.0, 1.0);
        let unpremultiply =
            |channel: f32| (channel / alpha.max(1e-3)).min(1.0).powf(2.2f32.recip());
        let [red, green, blue] = black_pixel.map(unpremultiply);
        Rgba([red, green, blue, alpha].map(|channel| (255.0 * channel).round() as u8))
    });
    let opaque_pixels = matted_image
        .enumerate_pixels()
        .filter(|(_, _, pixel)| pixel[3] > 0);
    let bounds = (opaque_pixels.map(|(x, y, _)| [x, y, x, y])).reduce(|a, b| {
        [
            a[0].min(b[0]),
            a[1].min(b[1]),
            a[2].max(b[2]),
            a[3].max(b[3]),
        ]
    });
    let [left, top, right, bottom] = bounds.unwrap_or_default();
    imageops::crop_imm(&matted_image, left, top, right + 1 - left, bottom + 1 - top).to_image()
}
