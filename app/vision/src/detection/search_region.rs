//! The detector's unit of work: one pyramid level, or a sub-rectangle of a large level.

use nalgebra::Matrix2;

use super::features::MARGIN;
use crate::homography::{Homography, Point, from_affine};
use crate::luma_image::LumaImage;
use crate::pyramid::{ImagePyramid, compute_level_to_frame};

/// The approximate maximum area of a region, which bounds its cost.
const MAX_REGION_PIXELS: usize = 640 * 400;
/// Adjacent regions overlap by this many pixels, so that a card on a boundary is complete in one of
/// them.
const OVERLAP: usize = 64;
/// Edge pixels are replicated this far, so that keypoints within `MARGIN` of the edge get
/// descriptors.
const PADDING: usize = MARGIN / 2;
const MAX_REGION_SIDE: usize = 560;

#[derive(Clone, Copy)]
pub struct SearchRegion {
    level: usize,
    /// The index and count of regions, horizontally and vertically.
    grid_position: [(usize, usize); 2],
    is_dense: bool,
}

impl SearchRegion {
    /// Returns the cheapest region. It detects a nearby mat even with blur or low light.
    pub fn coarse(pyramid: ImagePyramid) -> Self {
        Self {
            is_dense: true,
            ..Self::whole_level(
                (Self::find_overview_level(pyramid) + 1).min(pyramid.coarsest_level()),
            )
        }
    }

    /// Returns the finest level that fits in one region.
    pub fn overview(pyramid: ImagePyramid) -> Self {
        Self::whole_level(Self::find_overview_level(pyramid))
    }

    /// Returns the regions one level finer than the overview, for cards and distant mats.
    pub fn fine_regions(pyramid: ImagePyramid) -> impl Iterator<Item = Self> + Clone + use<> {
        let level = Self::find_overview_level(pyramid).checked_sub(1);
        let regions = Self::split_level(pyramid, level.unwrap_or(0));
        regions.filter(move |_| level.is_some())
    }

    /// Returns every region of every level, coarsest first.
    pub fn all_regions(pyramid: ImagePyramid<'_>) -> impl Iterator<Item = Self> {
        let levels = (0..=Self::coarse(pyramid).level).rev();
        levels
            .flat_map(move |level| Self::split_level(pyramid, level))
            .map(|region| Self {
                is_dense: true,
                ..region
            })
    }

    pub(super) fn features_per_cell(&self) -> usize {
        if self.is_dense { 5 } else { 3 }
    }

    /// Copies the region into `output`, and returns the homography from `output` to frame pixels.
    pub(super) fn copy_pixels(&self, pyramid: ImagePyramid, output: &mut LumaImage) -> Homography {
        let image = pyramid.level(self.level);
        let compute_span = |(index, count): (usize, usize), size: usize| {
            let length = (size + (count - 1) * OVERLAP) / count;
            (index * (size - length) / (count - 1).max(1), length)
        };
        let ((left, width), (top, height)) = (
            compute_span(self.grid_position[0], image.width),
            compute_span(self.grid_position[1], image.height),
        );
        output.resize(width + 2 * PADDING, height + 2 * PADDING);
        for y in 0..output.height {
            let source_row =
                &image.row(top + y.saturating_sub(PADDING).min(height - 1))[left..][..width];
            let row = output.row_mut(y);
            row[..PADDING].fill(source_row[0]);
            row[PADDING..][..width].copy_from_slice(source_row);
            row[PADDING + width..].fill(source_row[width - 1]);
        }
        let origin = Point::new(left as f64, top as f64).add_scalar(-(PADDING as f64));
        compute_level_to_frame(self.level) * from_affine(Matrix2::identity(), origin)
    }

    fn whole_level(level: usize) -> Self {
        Self {
            level,
            grid_position: [(0, 1); 2],
            is_dense: false,
        }
    }

    fn find_overview_level(pyramid: ImagePyramid) -> usize {
        let fits_budget = |&level: &usize| pyramid.level(level).pixels.len() <= MAX_REGION_PIXELS;
        (0..pyramid.coarsest_level())
            .find(fits_budget)
            .unwrap_or(pyramid.coarsest_level())
    }

    fn split_level(
        pyramid: ImagePyramid,
        level: usize,
    ) -> impl Iterator<Item = Self> + Clone + use<> {
        let image = pyramid.level(level);
        let [column_count, row_count] = match image.pixels.len() <= MAX_REGION_PIXELS {
            true => [1, 1],
            false => {
                [image.width, image.height].map(|side| side.div_ceil(MAX_REGION_SIDE - OVERLAP))
            }
        };
        (0..column_count * row_count).map(move |i| Self {
            level,
            grid_position: [
                (i % column_count, column_count),
                (i / column_count, row_count),
            ],
            is_dense: true,
        })
    }
}
