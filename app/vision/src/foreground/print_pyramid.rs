//! The mat's picture in colour, at scales that fall by √2.

use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};
use wide::{f32x4, i32x4};

use super::colour::ColourPlanes;
use super::grid::{LANES, Region};
use super::mat_map::MatMap;
use crate::marker_image::MarkerImage;
use crate::yuv::convert_rgb_to_yuv;

/// Enough for a frame that shows half of the mat's width.
const MAX_LEVEL_SIDE: u32 = 724;
const MIN_LEVEL_SIDE: u32 = 16;
/// One level is chosen for each square of this many texels.
const TILE_SIDE: usize = 8;
/// The levels' pixels are Y, Cb and Cr, in three 16-bit fields of one integer.
const FIELD_MASK: u64 = 0x00ff_00ff_00ff;

struct Level {
    width: usize,
    height: usize,
    /// Y, Cb, Cr and an unused byte.
    pixels: Vec<[u8; 4]>,
}

pub struct PrintPyramid {
    levels: Vec<Level>,
    aspect_ratio: f32,
}

impl PrintPyramid {
    pub fn new(marker: &MarkerImage) -> Self {
        let mut image = marker.to_downscaled_rgb(MAX_LEVEL_SIDE);
        let mut levels = vec![Level::new(&image)];
        let mut finer_image = image.clone();
        while image.width().max(image.height()) > MIN_LEVEL_SIDE {
            let [width, height] = [image.width(), image.height()]
                .map(|side| ((side as f32 / std::f32::consts::SQRT_2).round() as u32).max(2));
            // Halving the level before the last one blurs less than two steps of √2.
            let coarser_image = imageops::resize(&finer_image, width, height, FilterType::Triangle);
            finer_image = std::mem::replace(&mut image, coarser_image);
            levels.push(Level::new(&image));
        }
        Self {
            levels,
            aspect_ratio: marker.aspect_ratio(),
        }
    }

    pub fn aspect_ratio(&self) -> f32 {
        self.aspect_ratio
    }

    /// Writes the picture as the frame would show it to `region` of `output`. `blur` is the size of
    /// the filter in texels.
    pub fn render_region(
        &self,
        region: Region,
        map: &MatMap,
        blur: f32,
        output: &mut ColourPlanes,
    ) {
        for top in region.rows().step_by(TILE_SIDE) {
            for left in region.columns().step_by(TILE_SIDE) {
                let tile = Region {
                    left,
                    top,
                    right: region.right.min(left + TILE_SIDE),
                    bottom: region.bottom.min(top + TILE_SIDE),
                };
                let footprint = map.measure_texel_area(left + 2, top + 2).sqrt();
                let scale = blur * footprint * self.levels[0].width as f32;
                let level_index = (2.0 * scale.log2()).round() as usize;
                let level = &self.levels[level_index.min(self.levels.len() - 1)];
                map.grid.visit_vectors(tile, |index| {
                    // Texels beside the mat are read as the neighbours of those on it.
                    if map.inset.load(index).simd_lt(f32x4::splat(-1.0)).all() {
                        return;
                    }
                    let [x, y] = map.load_positions(index);
                    output.store(
                        index,
                        level.sample_colours(x + 0.5, y / self.aspect_ratio + 0.5),
                    );
                });
            }
        }
    }
}

impl Level {
    fn new(image: &RgbImage) -> Self {
        let to_pixel = |&Rgb(rgb): &Rgb<u8>| {
            let [luma, blue, red] = convert_rgb_to_yuv(rgb);
            [luma, blue, red, 0]
        };
        Self {
            width: image.width() as usize,
            height: image.height() as usize,
            pixels: image.pixels().map(to_pixel).collect(),
        }
    }

    /// Interpolates bilinearly at `u` and `v`, which span the picture from 0 to 1 and are clamped.
    #[inline(always)]
    fn sample_colours(&self, u: f32x4, v: f32x4) -> [f32x4; 3] {
        // Fixed point with 8 fractional bits.
        let [x, y] = [(u, self.width), (v, self.height)].map(|(fraction, side)| {
            let position = fraction * (256 * side) as f32 - 128.0;
            let max_position = f32x4::splat((256 * (side - 1) - 1) as f32);
            (position.fast_max(f32x4::ZERO).fast_min(max_position))
                .fast_trunc_int()
                .to_array()
        });
        let interpolate = |a: u64, b: u64, position: usize| {
            let weight = (position & 255) as u64;
            a * (256 - weight) + b * weight
        };
        let (mut luma_and_red, mut blue) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            let (x, y) = (x[lane] as usize, y[lane] as usize);
            let start = (y >> 8) * self.width + (x >> 8);
            let [upper, lower] = [start, start + self.width].map(|start| {
                let [left, right] = [self.pixels[start], self.pixels[start + 1]].map(|pixel| {
                    let pixel = u64::from(u32::from_le_bytes(pixel));
                    (pixel | pixel << 24) & FIELD_MASK
                });
                interpolate(left, right, x) >> 8 & FIELD_MASK
            });
            let fields = interpolate(upper, lower, y);
            (luma_and_red[lane], blue[lane]) = (fields as i32, (fields >> 32) as i32);
        }
        let (luma_and_red, field_mask) = (i32x4::from(luma_and_red), i32x4::splat(0xffff));
        let [luma, blue, red] = [luma_and_red, i32x4::from(blue), luma_and_red >> 16_i32]
            .map(|field| (field & field_mask).round_float() * (1.0 / 256.0));
        [luma, blue - 128.0, red - 128.0]
    }
}
