//! The edges that the frame has and the print lacks, along which an outline is likely.

use super::colour::{compute_weighted_dot, compute_weighted_squares, subtract_scaled};
use super::components::Blob;
use super::evidence::{Comparison, compute_contrast_gain};
use super::grid::{Grid, Plane};

/// A step of this size halves the cost of a cut: one part follows the exposure, and one is noise.
const EDGE_STEP: f32 = 6.0;
const NOISE_STEP: f32 = 3.0;
/// The cost of a cut is this where there is no step, plus `MIN_CUT_COST` everywhere.
const SMOOTH_CUT_COST: f32 = 4.0;
const MIN_CUT_COST: f32 = 0.5;
/// A step of this fraction of the exposure, over two texels, is sharp.
const SHARP_STEP: f32 = 0.12;

/// The costs of giving neighbours different labels.
#[derive(Default)]
pub struct CutCosts {
    /// Between each texel and the one to its right.
    pub right: Plane,
    /// Between each texel and the one below it.
    pub down: Plane,
}

impl CutCosts {
    pub fn new(grid: Grid) -> Self {
        Self {
            right: Plane::new(grid),
            down: Plane::new(grid),
        }
    }

    /// Returns the fraction of the interior of `blob` that has edges of its own.
    pub fn measure_edge_density(&self, blob: Blob, grid: Grid) -> f32 {
        let ranges = blob.runs.iter().map(|run| run.to_indices(grid));
        let (mut edge_count, mut count) = (0.0, 0.0);
        for index in ranges.flat_map(|range| range.start + 1..range.end - 2) {
            edge_count += f32::from(self.right[index] < MIN_CUT_COST + SMOOTH_CUT_COST / 2.0);
            count += 1.0;
        }
        edge_count / (count + 1.0)
    }

    /// Computes the costs in the mapped region.
    pub fn compute_costs(&mut self, comparison: &Comparison) {
        let Comparison {
            grid,
            map,
            observed,
            expected,
            ..
        } = *comparison;
        let edge_square = (EDGE_STEP * comparison.exposure / 128.0).powi(2) + NOISE_STEP.powi(2);
        grid.visit_vectors(map.region, |index| {
            let is_on_mat = map.load_mat_mask(index);
            let gain = compute_contrast_gain(observed.load(index)[0], expected.load(index)[0]);
            for (step, cut_costs) in [(1, &mut self.right), (grid.stride(), &mut self.down)] {
                let observed_step = observed.load_difference(index + step, index);
                let residual_step = subtract_scaled(
                    observed_step,
                    expected.load_difference(index + step, index),
                    gain,
                );
                let observed_square = compute_weighted_squares(observed_step);
                let square = is_on_mat.select(
                    observed_square.fast_min(compute_weighted_squares(residual_step)),
                    observed_square,
                );
                cut_costs.store(
                    index,
                    (SMOOTH_CUT_COST * edge_square) / (square + edge_square) + MIN_CUT_COST,
                );
            }
        });
    }
}

/// Returns the fraction of the outline of `blob`, on the mat, across which the frame has a step
/// that the print lacks. A solid thing has one; glare and most shadows fade in.
pub fn measure_outline_sharpness(blob: Blob, comparison: &Comparison) -> f32 {
    let Comparison {
        map,
        observed,
        expected,
        exposure,
        ..
    } = *comparison;
    let min_square = (SHARP_STEP * exposure).powi(2);
    let (mut sharp_count, mut count) = (0.0, 0.0);
    for indices in blob.runs.iter().map(|run| run.to_indices(map.grid)) {
        for [inner, outer] in [
            [(indices.start + 1).min(indices.end - 1), indices.start - 1],
            [(indices.end - 2).max(indices.start), indices.end],
        ] {
            if map.is_on_mat(outer) {
                let observed_step = observed.get_colour(inner) - observed.get_colour(outer);
                let print_step = expected.get_colour(inner) - expected.get_colour(outer);
                // Glare or shade may have weakened the print's own step by any factor.
                let gain = compute_weighted_dot(observed_step, print_step)
                    / (compute_weighted_dot(print_step, print_step) + 1.0);
                let step = observed_step - print_step * gain.clamp(0.0, 1.0);
                sharp_count += f32::from(compute_weighted_dot(step, step) > min_square);
                count += 1.0;
            }
        }
    }
    sharp_count / (count + 1.0)
}
