//! Colour mipmaps with a scale step of √2, sampled with anisotropic filtering.

use image::RgbImage;
use image::imageops::{self, FilterType};
use nalgebra::Matrix2;

use super::SPAN_LENGTH;
use crate::homography::{Homography, Point, compute_jacobian, transform_point};
use crate::reference::compute_footprint;

/// The fixed-point value of texture coordinate 1.0.
const FIXED_POINT_ONE: i64 = 1 << 32;

/// Red, green and blue in 16-bit lanes of one number, so that one multiplication scales all three.
#[derive(Clone, Copy)]
pub struct PackedColour(u64);

/// The weight of each successive tap in a running mean, in 256ths.
const TAP_WEIGHTS: [u32; 4] = [256, 128, 85, 64];
const LANE_MASK: u64 = 0x0000_00ff_00ff_00ff;
const ROUNDING_BIAS: u64 = 0x0000_0080_0080_0080;

impl PackedColour {
    pub const fn new([r, g, b]: [u8; 3]) -> Self {
        Self(r as u64 | (b as u64) << 16 | (g as u64) << 32)
    }

    /// Interpolates towards `other` by `weight`, in 256ths.
    #[inline]
    pub fn mix(self, other: Self, weight: u32) -> Self {
        let weight = u64::from(weight);
        Self((self.0 * (256 - weight) + other.0 * weight + ROUNDING_BIAS) >> 8 & LANE_MASK)
    }

    #[inline]
    pub fn to_rgba(self) -> [u8; 4] {
        ((self.0 | self.0 >> 24) as u32 | 0xff00_0000).to_le_bytes()
    }

    #[inline]
    fn from_rgba(rgba: u32) -> Self {
        Self((u64::from(rgba) | u64::from(rgba) << 24) & LANE_MASK)
    }
}

struct MipLevel {
    /// The texels, padded with one replicated texel on each side, so that every texel has
    /// neighbours.
    texels: Vec<u32>,
    size: [u32; 2],
}

pub struct Texture {
    levels: Vec<MipLevel>,
}

impl Texture {
    pub fn new(image: RgbImage) -> Self {
        let mut images = vec![image];
        while let Some(last) = images
            .last()
            .filter(|last| last.width().min(last.height()) > 4)
        {
            let [width, height] =
                [last.width(), last.height()].map(|side| (side as f32 * 0.707).round() as u32);
            let source = &images[images.len().saturating_sub(2)];
            images.push(imageops::resize(
                source,
                width,
                height,
                FilterType::Triangle,
            ));
        }
        let levels = images.iter().map(|image| {
            let (width, height) = image.dimensions();
            let texel = |x: u32, y: u32| {
                PackedColour::new(
                    image
                        .get_pixel(x.clamp(1, width) - 1, y.clamp(1, height) - 1)
                        .0,
                )
            };
            let texels = (0..height + 2).flat_map(|y| {
                (0..width + 2).map(move |x| u32::from_le_bytes(texel(x, y).to_rgba()))
            });
            MipLevel {
                texels: texels.collect(),
                size: [width, height],
            }
        });
        Self {
            levels: levels.collect(),
        }
    }

    /// Samples the span at `start`; `frame_to_texture` maps it to texture coordinates from 0 to 1.
    /// A repeating texture uses one tap, so it blurs with distance.
    pub fn sample_span<const REPEATS: bool>(
        &self,
        frame_to_texture: &Homography,
        start: Point,
    ) -> [PackedColour; SPAN_LENGTH] {
        let jacobian = compute_jacobian(frame_to_texture, super::compute_span_centre(start));
        let size = Point::from(self.levels[0].size.map(f64::from));
        let (major_axis, minor_radius) =
            compute_footprint(Matrix2::from_diagonal(&size) * jacobian);
        let max_taps = if REPEATS { 1 } else { TAP_WEIGHTS.len() };
        let texel_size = minor_radius
            .max(major_axis.norm() / (1.6 * max_taps as f64))
            .max(1.0);
        let level =
            &self.levels[((2.0 * texel_size.log2() + 0.5) as usize).min(self.levels.len() - 1)];
        let tap_count = ((major_axis.norm() / texel_size / 1.6) as usize).min(max_taps - 1) + 1;

        let to_fixed_point = |coordinate: Point| {
            [coordinate.x, coordinate.y]
                .map(|coordinate| (coordinate.clamp(-1e6, 1e6) * FIXED_POINT_ONE as f64) as i64)
        };
        let [step_u, step_v] = to_fixed_point(jacobian.column(0).into());
        let mut span = [PackedColour(0); SPAN_LENGTH];
        for (tap, &weight) in TAP_WEIGHTS[..tap_count].iter().enumerate() {
            let tap_offset = (tap as f64 + 0.5) / tap_count as f64 - 0.5;
            let [mut u, mut v] = to_fixed_point(
                transform_point(frame_to_texture, start)
                    + major_axis.component_div(&size) * tap_offset,
            );
            for colour in &mut span {
                let wrap_or_clamp = |coordinate: i64| {
                    if REPEATS {
                        coordinate as u32
                    } else {
                        coordinate.clamp(0, FIXED_POINT_ONE - 1) as u32
                    }
                };
                let sample = level.sample_bilinear(wrap_or_clamp(u), wrap_or_clamp(v));
                *colour = if tap == 0 {
                    sample
                } else {
                    colour.mix(sample, weight)
                };
                (u, v) = (u + step_u, v + step_v);
            }
        }
        span
    }
}

impl MipLevel {
    #[inline(always)]
    fn sample_bilinear(&self, u: u32, v: u32) -> PackedColour {
        // The coordinates are in 256ths of a texel, from the centre of the padding texel.
        let to_texel_position = |coordinate: u32, size: u32| {
            (((u64::from(coordinate) * u64::from(size)) >> 24) + 128) as usize
        };
        let (x, y, stride) = (
            to_texel_position(u, self.size[0]),
            to_texel_position(v, self.size[1]),
            self.size[0] as usize + 2,
        );
        let texel_block = &self.texels[(y >> 8) * stride + (x >> 8)..][..stride + 2];
        let interpolate_row = |coordinate: usize| {
            PackedColour::from_rgba(texel_block[coordinate]).mix(
                PackedColour::from_rgba(texel_block[coordinate + 1]),
                x as u32 & 255,
            )
        };
        interpolate_row(0).mix(interpolate_row(stride), y as u32 & 255)
    }
}
