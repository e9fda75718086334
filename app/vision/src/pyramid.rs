//! The image pyramid of a frame.

use nalgebra::Matrix2;

use crate::homography::{Homography, Point, from_affine};
use crate::luma_image::{LumaImage, LumaView};

/// The minimum side of a pyramid level, in pixels.
const MIN_LEVEL_SIDE: usize = 60;

/// Reusable storage for the downsampled levels of an image pyramid.
#[derive(Default)]
pub struct PyramidBuffers {
    levels: Vec<LumaImage>,
    even_sums: Vec<u16>,
    odd_sums: Vec<u16>,
}

/// An image pyramid: level 0 is the frame, and each further level has half the width and height.
#[derive(Clone, Copy)]
pub struct ImagePyramid<'a> {
    frame: LumaView<'a>,
    downsampled_levels: &'a [LumaImage],
}

impl PyramidBuffers {
    pub fn build_pyramid<'a>(&'a mut self, frame: LumaView<'a>) -> ImagePyramid<'a> {
        let level_count = (frame.width.min(frame.height) / MIN_LEVEL_SIDE)
            .max(1)
            .ilog2();
        self.levels
            .resize_with(level_count as usize, LumaImage::default);
        let mut source = frame;
        for level_image in &mut self.levels {
            downsample_by_two(source, level_image, &mut self.even_sums, &mut self.odd_sums);
            source = level_image.view();
        }
        ImagePyramid {
            frame,
            downsampled_levels: &self.levels,
        }
    }
}

impl<'a> ImagePyramid<'a> {
    pub fn coarsest_level(&self) -> usize {
        self.downsampled_levels.len()
    }

    pub fn level(&self, level: usize) -> LumaView<'a> {
        match level {
            0 => self.frame,
            _ => self.downsampled_levels[level - 1].view(),
        }
    }
}

/// Returns the homography from the pixels of pyramid `level` to frame pixels.
pub fn compute_level_to_frame(level: usize) -> Homography {
    let scale = f64::from(1 << level);
    from_affine(
        Matrix2::identity() * scale,
        Point::repeat((scale - 1.0) / 2.0),
    )
}

/// Applies a separable 1 3 3 1 filter and decimates by two. Even and odd columns use separate
/// buffers, so that both loops vectorise.
fn downsample_by_two(
    source: LumaView,
    destination: &mut LumaImage,
    even_sums: &mut Vec<u16>,
    odd_sums: &mut Vec<u16>,
) {
    let width = source.width / 2;
    destination.resize(width, source.height / 2);
    even_sums.resize(width + 1, 0);
    odd_sums.resize(width + 1, 0);
    for y in 0..destination.height {
        let rows = [
            (2 * y).max(1) - 1,
            2 * y,
            2 * y + 1,
            (2 * y + 2).min(source.height - 1),
        ];
        let [a, b, c, d] = rows.map(|y| &source.row(y).as_chunks::<2>().0[..width]);
        let (even, odd) = (&mut even_sums[..width], &mut odd_sums[1..=width]);
        for x in 0..width {
            let [a, b, c, d] = [a[x], b[x], c[x], d[x]].map(u16::from_le_bytes);
            even[x] = (a & 255) + 3 * ((b & 255) + (c & 255)) + (d & 255);
            odd[x] = (a >> 8) + 3 * ((b >> 8) + (c >> 8)) + (d >> 8);
        }
        (odd_sums[0], even_sums[width]) = (even_sums[0], odd_sums[width]);
        let (previous_odd, even) = (&odd_sums[..width], &even_sums[..width]);
        let (odd, next_even) = (&odd_sums[1..=width], &even_sums[1..=width]);
        let row = &mut destination.row_mut(y)[..width];
        for x in 0..width {
            row[x] = ((previous_odd[x] + 3 * (even[x] + odd[x]) + next_even[x] + 32) >> 6) as u8;
        }
    }
}
