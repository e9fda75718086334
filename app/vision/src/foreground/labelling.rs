//! Labels texels as foreground or background, by belief propagation on a binary Markov random field.
//!
//! Each texel has a score, the log-odds of foreground, and each pair of neighbours has a cost for
//! differing. A message is then a running sum of scores, clamped to each cost that it passes.

use wide::f32x4;

use super::cut_costs::CutCosts;
use super::grid::{Grid, LANES, Plane, Region};

/// Each iteration passes messages along all rows, and then along all columns.
const ITERATION_COUNT: usize = 2;

/// One position on four parallel lines.
#[derive(Clone, Copy, Default)]
struct Link {
    score: f32x4,
    /// The cost of a cut between this position and the next.
    cut_cost: f32x4,
    /// The sum of the messages from both ends of the line.
    message: f32x4,
}

#[derive(Default)]
pub struct Labeller {
    row_messages: Plane,
    /// The messages along the columns and, at the end, each texel's belief: positive for foreground.
    pub beliefs: Plane,
    links: Vec<Link>,
}

impl Labeller {
    pub fn new(grid: Grid) -> Self {
        Self {
            row_messages: Plane::new(grid),
            beliefs: Plane::new(grid),
            links: vec![Link::default(); grid.width.max(grid.height)],
        }
    }

    /// Computes `beliefs` in `region`.
    pub fn propagate_beliefs(
        &mut self,
        grid: Grid,
        region: Region,
        scores: &Plane,
        cut_costs: &CutCosts,
    ) {
        self.beliefs.fill_region(grid, region, 0.0);
        for iteration in 1..=ITERATION_COUNT {
            self.sweep_rows(grid, region, scores, &cut_costs.right);
            self.sweep_columns(
                grid,
                region,
                scores,
                &cut_costs.down,
                iteration == ITERATION_COUNT,
            );
        }
    }

    fn sweep_rows(&mut self, grid: Grid, region: Region, scores: &Plane, cut_costs: &Plane) {
        let links = &mut self.links[region.columns()];
        for y in region.rows().step_by(LANES) {
            let to_indices = |x| [0, 1, 2, 3].map(|row| grid.to_index(x, y + row));
            for (x, block) in region
                .vector_columns()
                .zip(links.as_chunks_mut::<LANES>().0)
            {
                let indices = to_indices(x);
                let scores = f32x4::transpose(
                    indices.map(|index| scores.load(index) + self.beliefs.load(index)),
                );
                let cut_costs = f32x4::transpose(indices.map(|index| cut_costs.load(index)));
                for (offset, link) in block.iter_mut().enumerate() {
                    (link.score, link.cut_cost) = (scores[offset], cut_costs[offset]);
                }
            }
            pass_messages(links);
            for (x, block) in region.vector_columns().zip(links.as_chunks::<LANES>().0) {
                let messages = f32x4::transpose(block.map(|link| link.message));
                for (index, message) in to_indices(x).into_iter().zip(messages) {
                    self.row_messages.store(index, message);
                }
            }
        }
    }

    fn sweep_columns(
        &mut self,
        grid: Grid,
        region: Region,
        scores: &Plane,
        cut_costs: &Plane,
        is_last: bool,
    ) {
        let links = &mut self.links[region.rows()];
        for x in region.vector_columns() {
            for (y, link) in region.rows().zip(links.iter_mut()) {
                let index = grid.to_index(x, y);
                link.score = scores.load(index) + self.row_messages.load(index);
                link.cut_cost = cut_costs.load(index);
            }
            pass_messages(links);
            for (y, link) in region.rows().zip(links.iter()) {
                let value = if is_last {
                    link.message + link.score
                } else {
                    link.message
                };
                self.beliefs.store(grid.to_index(x, y), value);
            }
        }
    }
}

/// Computes each link's `message`. The two directions share a loop, so that their dependency
/// chains overlap.
fn pass_messages(links: &mut [Link]) {
    let limit = |value: f32x4, cut_cost: f32x4| value.fast_min(cut_cost).fast_max(-cut_cost);
    links.iter_mut().for_each(|link| link.message = f32x4::ZERO);
    let (mut forward, mut backward) = (f32x4::ZERO, f32x4::ZERO);
    for next in 1..links.len() {
        let previous = links.len() - 1 - next;
        forward = limit(forward + links[next - 1].score, links[next - 1].cut_cost);
        backward = limit(
            backward + links[previous + 1].score,
            links[previous].cut_cost,
        );
        links[next].message += forward;
        links[previous].message += backward;
    }
}
