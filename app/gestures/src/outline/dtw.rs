//! The distance between two outlines, by dynamic time warping.

use super::{FeatureRow, Outline, STEP_COUNT};

/// Width of the Sakoe-Chiba band, in steps.
const BAND_WIDTH: usize = 16;
/// The steps that may be skipped at a relaxed end, and the cost of each.
const MAX_SKIPPED_STEPS: usize = 3;
const SKIP_COST: f32 = 0.3;

/// Whether the ends of two outlines must be paired with each other.
#[derive(Clone, Copy, Debug)]
pub enum EndConstraint {
    Fixed,
    /// Either outline may have a few extra steps, such as the hook at touch-down or touch-up.
    Relaxed,
}

impl Outline {
    /// Returns the root of the summed squared differences of paired steps over `STEP_COUNT`, if it
    /// is below `limit`.
    pub fn compute_distance(
        &self,
        other: &Self,
        end_constraint: EndConstraint,
        limit: f32,
    ) -> Option<f32> {
        let max_skipped = match end_constraint {
            EndConstraint::Fixed => 0,
            EndConstraint::Relaxed => MAX_SKIPPED_STEPS,
        };
        let skip_cost = |skipped_count: usize| {
            if skipped_count <= max_skipped {
                skipped_count as f32 * SKIP_COST
            } else {
                f32::INFINITY
            }
        };
        let max_cost = limit * limit * STEP_COUNT as f32;
        // `totals[j]` is the minimum cost of pairing the steps so far with the first `j` steps of
        // `other`.
        let mut totals: [f32; STEP_COUNT + 1] = std::array::from_fn(skip_cost);
        let mut best_cost = max_cost;
        for index in 0..STEP_COUNT {
            let band_start = index
                .saturating_sub(BAND_WIDTH / 2 - 1)
                .min(STEP_COUNT - BAND_WIDTH);
            let costs = self.compute_costs(index, other, band_start);
            let boundary_cost = if band_start == 0 {
                skip_cost(index + 1)
            } else {
                f32::INFINITY
            };
            let mut diagonal_total = std::mem::replace(&mut totals[band_start], boundary_cost);
            let (mut left_total, mut row_minimum) = (f32::INFINITY, boundary_cost);
            for (total, cost) in totals[band_start + 1..][..BAND_WIDTH].iter_mut().zip(costs) {
                // A diagonal move consumes a step of each outline, so its cost counts twice.
                left_total =
                    cost + select_min(left_total, select_min(diagonal_total + cost, *total));
                diagonal_total = std::mem::replace(total, left_total);
                row_minimum = select_min(row_minimum, left_total);
            }
            best_cost = select_min(
                best_cost,
                totals[STEP_COUNT] + skip_cost(STEP_COUNT - 1 - index),
            );
            if row_minimum >= best_cost {
                break;
            }
            if index == STEP_COUNT - 1 {
                let end_costs =
                    (0..=max_skipped).map(|steps| totals[STEP_COUNT - steps] + skip_cost(steps));
                best_cost = end_costs.fold(best_cost, select_min);
            }
        }
        (best_cost < max_cost).then(|| (best_cost / STEP_COUNT as f32).sqrt())
    }

    /// Returns the squared differences between step `index` and the steps of `other` from
    /// `band_start`.
    fn compute_costs(&self, index: usize, other: &Self, band_start: usize) -> [f32; BAND_WIDTH] {
        let mut costs = [0.0; BAND_WIDTH];
        for (own_row, other_row) in self.features().into_iter().zip(other.features()) {
            for (cost, other_value) in costs.iter_mut().zip(&other_row[band_start..][..BAND_WIDTH])
            {
                *cost += (own_row[index] - other_value).powi(2);
            }
        }
        costs
    }

    fn features(&self) -> [&FeatureRow; 5] {
        let ([x, y], [dx, dy]) = (&self.position, &self.heading);
        [x, y, dx, dy, &self.curvature]
    }
}

/// Faster than `f32::min`, which must handle NaN.
fn select_min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
