//! The position, colours and motif of each patch of a border. Lengths are in tile widths.

use image::RgbImage;

use super::TileBorder;
use super::motif::{Motif, vector_length};
use super::random::SeededRng;

const THICKNESS: f32 = TileBorder::THICKNESS;

/// Two dark and two light colours per scheme, with high contrast in luma.
const COLOUR_SCHEMES: [[[u32; 2]; 2]; 8] = [
    [[0x1d3566, 0x2456a3], [0xffe07a, 0xd5f5ee]],
    [[0x14524f, 0x1f6f54], [0xfff1cf, 0xdcee96]],
    [[0x5b2f5e, 0x8a2d6b], [0xffd3d0, 0xffe9a0]],
    [[0x8f2127, 0xb8322a], [0xfff1cf, 0xffd970]],
    [[0x144c66, 0x17697f], [0xffd6b0, 0xfff8e4]],
    [[0x3a2f7d, 0x5a41a0], [0xc4f2de, 0xffe3f0]],
    [[0x54301f, 0x8c4420], [0xffd970, 0xc9eef2]],
    [[0x1d3566, 0xa82a3c], [0xfff8e4, 0xbfe8f5]],
];

pub struct BorderPatch {
    /// The top left corner.
    top_left: [f32; 2],
    /// The bottom right corner.
    bottom_right: [f32; 2],
    background: u32,
    foreground: u32,
    motif: Motif,
    centre: [f32; 2],
    radius: f32,
    /// The cosine and sine of the motif's rotation angle.
    rotation: [f32; 2],
}

/// Returns the patches for tile `name`, clockwise from the top left. Each side starts with its
/// corner patch.
pub fn generate_patches(name: &str) -> Vec<BorderPatch> {
    let mut rng = SeededRng::from_name(name);
    let scheme = rng.choose(COLOUR_SCHEMES);
    let (mut patches, mut motif_index) = (Vec::new(), 0);
    let (mut is_dark, mut shade_index) = (rng.choose([true, false]), 0);
    let (right, bottom) = (1.0 - THICKNESS, 0.5 - THICKNESS);
    for side in 0..4 {
        let (side_length, patch_count) = match side % 2 {
            0 => (right, rng.choose([9, 10])),
            _ => (bottom, 4),
        };
        let step = (side_length - THICKNESS) / (patch_count - 1) as f32;
        let mut start = 0.0;
        for index in 0..patch_count {
            let end = match index {
                0 => THICKNESS,
                _ if index == patch_count - 1 => side_length,
                _ => THICKNESS + step * (index as f32 + rng.next_in_range(-0.13, 0.13)),
            };
            let (top_left, bottom_right) = match side {
                0 => ([start, 0.0], [end, THICKNESS]),
                1 => ([right, start], [1.0, end]),
                2 => ([1.0 - end, bottom], [1.0 - start, 0.5]),
                _ => ([0.0, 0.5 - end], [THICKNESS, 0.5 - start]),
            };
            // Strict alternation of dark and light would be identical on every tile, and two
            // adjacent light patches would leave a gap in the outline.
            let stays_dark = is_dark && rng.next_index(5) < 2;
            is_dark = stays_dark || !is_dark;
            shade_index = if stays_dark {
                1 - shade_index
            } else {
                rng.next_index(2)
            };
            motif_index =
                (motif_index + 1 + rng.next_index(Motif::ALL.len() - 1)) % Motif::ALL.len();
            let [backgrounds, foregrounds] =
                [!is_dark, is_dark].map(|is_light| scheme[usize::from(is_light)]);
            let tangent = rng.next_in_range(-0.9, 0.9);
            patches.push(BorderPatch {
                top_left,
                bottom_right,
                background: backgrounds[shade_index],
                foreground: rng.choose(foregrounds),
                motif: Motif::ALL[motif_index],
                centre: [0, 1].map(|i| {
                    (top_left[i] + bottom_right[i]) / 2.0 + rng.next_in_range(-0.003, 0.003)
                }),
                radius: (end - start).min(THICKNESS) * rng.next_in_range(0.37, 0.43),
                rotation: [1.0, tangent].map(|component| component / vector_length(1.0, tangent)),
            });
            start = end;
        }
    }
    patches
}

impl BorderPatch {
    pub fn render(&self, image: &mut RgbImage) {
        let scale = image.width() as f32;
        let [columns, rows] = [0, 1].map(|axis| {
            let [start, end] = [self.top_left, self.bottom_right]
                .map(|corner| (corner[axis] * scale + 0.5) as u32);
            start..end
        });
        let ([_, background @ ..], [_, foreground @ ..]) =
            (self.background.to_be_bytes(), self.foreground.to_be_bytes());
        let [cos, sin] = self.rotation;
        for row in rows {
            for column in columns.clone() {
                let from_centre = |pixel: u32, axis: usize| {
                    ((pixel as f32 + 0.5) / scale - self.centre[axis]) / self.radius
                };
                let (x, y) = (from_centre(column, 0), from_centre(row, 1));
                let signed_distance = self
                    .motif
                    .signed_distance(x * cos + y * sin, y * cos - x * sin);
                let coverage = (0.5 - signed_distance * self.radius * scale).clamp(0.0, 1.0);
                if let Some(pixel) = image.get_pixel_mut_checked(column, row) {
                    pixel.0 = [0, 1, 2].map(|i| {
                        let (background, foreground) =
                            (f32::from(background[i]), f32::from(foreground[i]));
                        (background + (foreground - background) * coverage + 0.5) as u8
                    });
                }
            }
        }
    }
}
