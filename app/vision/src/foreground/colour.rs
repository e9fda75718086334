//! Colours as full-range Y, Cb and Cr, with the chroma centred on zero. Scaling one dims it.

use nalgebra::Vector3;
use wide::f32x4;

use super::grid::{Grid, LANES, Plane, Region};
use crate::luma_image::LumaView;
use crate::yuv::YuvEncoding;

pub type Colour = Vector3<f32>;
/// The colours of [`LANES`] texels, by channel.
pub type ColourVector = [f32x4; 3];

/// Cameras compress and denoise chroma, so a difference in it counts this many times one in luma.
pub const CHROMA_WEIGHT: f32 = 2.0;

/// Returns the dot product of two colour differences, with [`CHROMA_WEIGHT`].
#[inline(always)]
pub fn compute_weighted_dot(a: Colour, b: Colour) -> f32 {
    a.x * b.x + CHROMA_WEIGHT * CHROMA_WEIGHT * (a.y * b.y + a.z * b.z)
}

/// Returns the squared lengths of colour differences, with [`CHROMA_WEIGHT`].
#[inline(always)]
pub fn compute_weighted_squares([luma, blue, red]: ColourVector) -> f32x4 {
    luma * luma + (blue * blue + red * red) * (CHROMA_WEIGHT * CHROMA_WEIGHT)
}

/// Returns `a - b * scale`.
#[inline(always)]
pub fn subtract_scaled(a: ColourVector, b: ColourVector, scale: f32x4) -> ColourVector {
    [
        a[0] - b[0] * scale,
        a[1] - b[1] * scale,
        a[2] - b[2] * scale,
    ]
}

/// An image with one plane for each channel.
#[derive(Default)]
pub struct ColourPlanes([Plane; 3]);

impl ColourPlanes {
    pub fn new(grid: Grid) -> Self {
        Self(std::array::from_fn(|_| Plane::new(grid)))
    }

    #[inline(always)]
    pub fn get_colour(&self, index: usize) -> Colour {
        let [luma, blue, red] = &self.0;
        Colour::new(luma[index], blue[index], red[index])
    }

    #[inline(always)]
    pub fn load(&self, index: usize) -> ColourVector {
        let [luma, blue, red] = &self.0;
        [luma.load(index), blue.load(index), red.load(index)]
    }

    /// Returns the colours at `index` minus those at `other_index`.
    #[inline(always)]
    pub fn load_difference(&self, index: usize, other_index: usize) -> ColourVector {
        let (a, b) = (self.load(index), self.load(other_index));
        [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
    }

    #[inline(always)]
    pub fn store(&mut self, index: usize, colours: ColourVector) {
        for (plane, channel) in self.0.iter_mut().zip(colours) {
            plane.store(index, channel);
        }
    }

    /// See [`Plane::replicate_border`].
    pub fn replicate_border(&mut self, grid: Grid, region: Region) {
        for plane in &mut self.0 {
            plane.replicate_border(grid, region);
        }
    }

    /// Fills `region` from `source`. Texels beyond the frame repeat its edge.
    pub fn read_frame(&mut self, grid: Grid, region: Region, source: &FramePlanes) {
        let (black_level, luma_scale, chroma_scale) = source.encoding.get_range();
        let block_side = grid.texel_size() / 2;
        let chroma_scale = chroma_scale / 4.0;
        // The mean of the four central pairs of each block, or the only one.
        let offsets = [(block_side - 1) / 2, block_side / 2];
        let last_column = source.luma.width - 1;
        for y in region.rows() {
            let source_y = y.min(source.luma.height - 1);
            let luma_row = source.luma.row(source_y);
            let [upper, lower] = offsets.map(|offset| {
                &source.chroma[(source_y * block_side + offset) * source.chroma_width..]
                    [..source.chroma_width]
            });
            for x in region.vector_columns() {
                let (mut luma, mut sums) = ([0; LANES], [0; LANES]);
                for lane in 0..LANES {
                    let column = (x + lane).min(last_column);
                    luma[lane] = i32::from(luma_row[column]);
                    let [left, right] = offsets.map(|offset| column * block_side + offset);
                    for [blue, red] in [upper[left], upper[right], lower[left], lower[right]] {
                        sums[lane] += i32::from(blue) | i32::from(red) << 16;
                    }
                }
                let sums = wide::i32x4::from(sums);
                let colours = [
                    (wide::i32x4::from(luma).round_float() - black_level) * luma_scale,
                    ((sums & wide::i32x4::splat(0xffff)).round_float() - 512.0) * chroma_scale,
                    ((sums >> 16_i32).round_float() - 512.0) * chroma_scale,
                ];
                self.store(grid.to_index(x, y), colours);
            }
        }
        self.replicate_border(grid, region);
    }
}

/// A frame's luma at a grid's level, and its whole chroma plane.
pub struct FramePlanes<'a> {
    pub luma: LumaView<'a>,
    pub chroma: &'a [[u8; 2]],
    pub chroma_width: usize,
    pub encoding: YuvEncoding,
}
