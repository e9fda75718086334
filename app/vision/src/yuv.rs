//! YUV 4:2:0: its encodings, and conversion from RGBA.

use serde::{Deserialize, Serialize};

use crate::luma_image::compute_luma;

/// The range and colour matrix of a YUV frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct YuvEncoding {
    /// Luma spans 16 to 235 instead of 0 to 255.
    pub is_video_range: bool,
    /// The colour matrix is BT.709 instead of BT.601.
    pub is_bt709: bool,
}

impl YuvEncoding {
    /// Returns the luma of black, and the factors that give luma and chroma their full range.
    pub(crate) fn get_range(self) -> (f32, f32, f32) {
        if self.is_video_range {
            (16.0, 255.0 / 219.0, 255.0 / 224.0)
        } else {
            (0.0, 1.0, 1.0)
        }
    }

    /// Returns the matrix that maps `[Y, Cb, Cr, 1]` to RGB, with all channels from 0 to 1.
    pub fn to_rgb_matrix(self) -> [[f32; 4]; 3] {
        let (red_weight, blue_weight): (f32, f32) = if self.is_bt709 {
            (0.2126, 0.0722)
        } else {
            (0.299, 0.114)
        };
        let (black_level, luma_scale, chroma_scale) = self.get_range();
        let black_level = black_level / 255.0;
        let (cr_to_red, cb_to_blue) = (
            2.0 * (1.0 - red_weight) * chroma_scale,
            2.0 * (1.0 - blue_weight) * chroma_scale,
        );
        let green_weight = 1.0 - red_weight - blue_weight;
        [
            [0.0, cr_to_red],
            [
                -cb_to_blue * blue_weight / green_weight,
                -cr_to_red * red_weight / green_weight,
            ],
            [cb_to_blue, 0.0],
        ]
        .map(|[u, v]| {
            [
                luma_scale,
                u,
                v,
                -black_level * luma_scale - (u + v) * 128.0 / 255.0,
            ]
        })
    }
}

/// Fills the `luma` and interleaved `chroma` planes from `rgba`, an opaque image that is `width`
/// pixels wide, in the default [`YuvEncoding`]. The planes must already have that image's size.
pub fn convert_rgba_to_planes(rgba: &[u8], width: usize, [luma, chroma]: [&mut [u8]; 2]) {
    let row_pairs = rgba.as_chunks().0.chunks(2 * width);
    let chroma_rows = chroma.as_chunks_mut().0.chunks_mut(width.div_ceil(2));
    for (pixels, (luma, chroma)) in row_pairs.zip(luma.chunks_mut(2 * width).zip(chroma_rows)) {
        for (sample, &pixel) in luma.iter_mut().zip(pixels) {
            *sample = compute_rgba_luma(pixel);
        }
        // With an odd height or width, the last row or column stands in for its missing neighbour.
        let (upper_pairs, upper_rest) = pixels[..width].as_chunks();
        let (lower_pairs, lower_rest) = pixels[pixels.len() - width..].as_chunks();
        for (pair, (&upper, &lower)) in chroma.iter_mut().zip(upper_pairs.iter().zip(lower_pairs)) {
            *pair = compute_chroma([upper, lower]);
        }
        if let (&[upper], &[lower]) = (upper_rest, lower_rest) {
            chroma[width / 2] = compute_chroma([[upper; 2], [lower; 2]]);
        }
    }
}

/// Returns the Y, Cb and Cr of an sRGB pixel, in the default [`YuvEncoding`].
pub(crate) fn convert_rgb_to_yuv([red, green, blue]: [u8; 3]) -> [u8; 3] {
    let pixel = [red, green, blue, 255];
    let [blue_chroma, red_chroma] = compute_chroma([[pixel; 2]; 2]);
    [compute_rgba_luma(pixel), blue_chroma, red_chroma]
}

// Both functions treat a pixel as one 32-bit lane, so that the loops that call them vectorise.

/// Returns the luma of an RGBA `pixel`.
#[inline]
pub fn compute_rgba_luma(pixel: [u8; 4]) -> u8 {
    // One 32-bit load vectorises, where three byte loads do not.
    let pixel = u32::from_le_bytes(pixel);
    compute_luma([pixel as u8, (pixel >> 8) as u8, (pixel >> 16) as u8])
}

/// Returns the mean Cb and Cr of a 2x2 block.
fn compute_chroma(
    [[top_left, top_right], [bottom_left, bottom_right]]: [[[u8; 4]; 2]; 2],
) -> [u8; 2] {
    let (mut red_and_blue, mut green) = (0, 0);
    for pixel in [top_left, top_right, bottom_left, bottom_right] {
        let pixel = i32::from_le_bytes(pixel);
        red_and_blue += pixel & 0x00ff_00ff;
        green += pixel >> 8 & 0xff;
    }
    let (red, blue) = (red_and_blue & 0xffff, red_and_blue >> 16);
    // The weights are in 256ths and the sums are of four pixels. Rounding halves down keeps 255.5
    // from overflowing.
    let offset = (128 << 10) + 511;
    let blue_chroma = (offset - 43 * red - 85 * green + 128 * blue) >> 10;
    let red_chroma = (offset + 128 * red - 107 * green - 21 * blue) >> 10;
    ((blue_chroma | red_chroma << 8) as u16).to_le_bytes()
}
