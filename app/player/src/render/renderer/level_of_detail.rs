//! Selects levels of detail so that every mesh has about the same geometric error on the screen, and
//! the frame stays within a triangle budget.

use std::ops::Range;

use bevy::prelude::*;

/// The range of the error in physical pixels. The minimum is far below a pixel, because the line
/// where two parts meet at a shallow angle moves several times as far as their surfaces.
const PIXEL_ERROR_RANGE: Range<f32> = 0.2..4.0;
const BISECTION_STEP_COUNT: u32 = 7;

/// One tessellation of a shape.
#[derive(Clone, Debug)]
pub(crate) struct LevelOfDetail {
    /// The level's part of the mesh's index list.
    pub indices: Range<u32>,
    /// The maximum distance from the true surface along each local axis.
    pub error: Vec3,
}

/// The maximum number of triangles in a frame's meshes that have levels of detail.
#[derive(Resource, Clone, Copy, PartialEq)]
pub(crate) struct TriangleBudget(pub u32);

impl Default for TriangleBudget {
    fn default() -> Self {
        Self(145_000)
    }
}

/// On a camera: the factor by which its meshes are more accurate than those of other cameras.
#[derive(Component, Clone, Copy)]
pub(crate) struct DetailBias(pub f32);

/// A mesh's levels, from coarse to fine, as one camera sees them.
#[derive(Clone, Copy)]
pub(super) struct ProjectedLevels<'a> {
    pub levels: &'a [LevelOfDetail],
    /// The length in pixels of each local unit axis.
    pub pixel_scale: Vec3A,
}

impl ProjectedLevels<'_> {
    /// Returns the indices of the coarsest level within `max_pixel_error`, or else of the finest.
    pub fn select_indices(&self, max_pixel_error: f32) -> Range<u32> {
        let is_accurate = |level: &&LevelOfDetail| {
            let pixel_error = Vec3A::from(level.error) * self.pixel_scale;
            pixel_error.cmple(Vec3A::splat(max_pixel_error)).all()
        };
        let level = self.levels.iter().find(is_accurate).or(self.levels.last());
        level.map_or_default(|level| level.indices.clone())
    }
}

impl TriangleBudget {
    /// Returns the smallest pixel error at which `meshes` fit this budget, or else the maximum.
    pub(super) fn fit_pixel_error<'a>(
        self,
        meshes: impl Iterator<Item = ProjectedLevels<'a>> + Clone,
    ) -> f32 {
        let is_within_budget = |pixel_error| {
            let index_counts = meshes
                .clone()
                .map(|mesh| mesh.select_indices(pixel_error).len());
            index_counts.sum::<usize>() / 3 <= self.0 as usize
        };
        let mut range = PIXEL_ERROR_RANGE;
        if is_within_budget(range.start) {
            return range.start;
        }
        for _ in 0..BISECTION_STEP_COUNT {
            let middle = (range.start * range.end).sqrt();
            match is_within_budget(middle) {
                true => range.end = middle,
                false => range.start = middle,
            }
        }
        range.end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fitted_error_is_nearly_the_smallest_within_budget() {
        let levels = [20, 80, 320, 1280].map(|triangle_count| LevelOfDetail {
            indices: 0..3 * triangle_count,
            error: Vec3::splat(2.0 / triangle_count as f32),
        });
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let create_mesh = |_| ProjectedLevels {
                levels: &levels,
                pixel_scale: Vec3A::new(rng.f32(), rng.f32(), rng.f32()) * 150.0,
            };
            let meshes: Vec<_> = (0..200).map(create_mesh).collect();
            let count_triangles = |pixel_error| -> u32 {
                let ranges = meshes.iter().map(|mesh| mesh.select_indices(pixel_error));
                ranges.map(|indices| indices.end / 3).sum()
            };
            let budget = rng.u32(count_triangles(4.0)..count_triangles(0.2));
            let pixel_error = TriangleBudget(budget).fit_pixel_error(meshes.iter().copied());
            assert!(count_triangles(pixel_error) <= budget);
            assert!(count_triangles(pixel_error / 1.03) > budget);
        }
    }
}
