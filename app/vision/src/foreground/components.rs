//! The connected components of a set of texels, as horizontal runs.

use std::ops::Range;

use super::grid::{Grid, Region};

/// Consecutive texels of one row.
#[derive(Clone, Copy)]
pub struct Run {
    pub y: u16,
    pub start: u16,
    pub end: u16,
    /// The index of an earlier run of the same component or, in the end, of its first run.
    parent: u32,
}

impl Run {
    pub fn to_indices(self, grid: Grid) -> Range<usize> {
        grid.to_index(self.start.into(), self.y.into())
            ..grid.to_index(self.end.into(), self.y.into())
    }

    /// Returns the indices of the texels that cover this run on `coarse_grid`, which is one level up.
    pub fn to_coarse_indices(self, coarse_grid: Grid) -> Range<usize> {
        Self {
            y: self.y / 2,
            start: self.start / 2,
            end: self.end.div_ceil(2),
            ..self
        }
        .to_indices(coarse_grid)
    }
}

/// A 4-connected set of texels.
#[derive(Clone, Copy)]
pub struct Blob<'a> {
    pub runs: &'a [Run],
    grid: Grid,
}

impl Blob<'_> {
    pub fn indices(self) -> impl Iterator<Item = usize> {
        self.runs
            .iter()
            .flat_map(move |run| run.to_indices(self.grid))
    }

    /// Returns the index of each run's first and last texel, which include the convex hull's.
    pub fn end_indices(self) -> impl Iterator<Item = usize> {
        let ranges = self.runs.iter().map(move |run| run.to_indices(self.grid));
        ranges.flat_map(|range| [range.start, range.end - 1])
    }

    pub fn count_texels(self) -> usize {
        self.runs
            .iter()
            .map(|run| usize::from(run.end - run.start))
            .sum()
    }

    /// Returns the mean of `get_value` over the indices of the texels.
    pub fn compute_mean(self, get_value: impl Fn(usize) -> f32) -> f32 {
        self.indices().map(get_value).sum::<f32>() / self.count_texels() as f32
    }

    pub fn compute_bounds(self) -> Region {
        self.runs.iter().fold(Region::default(), |bounds, run| {
            bounds.union(Region {
                left: run.start.into(),
                top: run.y.into(),
                right: run.end.into(),
                bottom: usize::from(run.y) + 1,
            })
        })
    }
}

#[derive(Default)]
pub struct Components {
    runs: Vec<Run>,
    grid: Grid,
}

impl Components {
    pub fn new(grid: Grid) -> Self {
        Self {
            runs: Vec::with_capacity(grid.width * grid.height / 2),
            grid,
        }
    }

    pub fn blobs(&self) -> impl Iterator<Item = Blob<'_>> {
        let grid = self.grid;
        (self.runs.chunk_by(|a, b| a.parent == b.parent)).map(move |runs| Blob { runs, grid })
    }

    /// Finds the components of the texels of `region` for whose index `is_member` holds.
    pub fn find_blobs(&mut self, region: Region, is_member: impl Fn(usize) -> bool) {
        self.runs.clear();
        let mut previous_row = 0..0;
        for y in region.rows() {
            let (row_start, origin) = (self.runs.len(), self.grid.to_index(0, y));
            let mut columns = region.columns();
            while let Some(start) = columns.find(|&x| is_member(origin + x)) {
                let end = columns
                    .find(|&x| !is_member(origin + x))
                    .unwrap_or(region.right);
                let [y, start, end] = [y, start, end].map(|value| value as u16);
                let index = self.runs.len();
                self.runs.push(Run {
                    y,
                    start,
                    end,
                    parent: index as u32,
                });
                for other_index in previous_row.clone() {
                    if self.runs[other_index].start < end && start < self.runs[other_index].end {
                        let [a, b] = [index, other_index].map(|index| self.find_root(index));
                        self.runs[a.max(b)].parent = a.min(b) as u32;
                    }
                }
            }
            previous_row = row_start..self.runs.len();
        }
        for index in 0..self.runs.len() {
            self.runs[index].parent = self.runs[self.runs[index].parent as usize].parent;
        }
        self.runs.sort_unstable_by_key(|run| run.parent);
    }

    fn find_root(&self, mut index: usize) -> usize {
        while self.runs[index].parent as usize != index {
            index = self.runs[index].parent as usize;
        }
        index
    }
}
