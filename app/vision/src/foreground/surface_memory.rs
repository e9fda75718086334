//! What the table, and any flat marks on the mat, looked like in earlier frames.

use nalgebra::Vector2;

use super::colour::{Colour, compute_weighted_dot};

const CELLS_PER_SIDE: usize = 168;
/// The side of the remembered square, in units of the mat's longer side.
const EXTENT: f32 = 2.8;
/// A cell's colour is a running mean over at most this many samples.
const MAX_SAMPLE_COUNT: u8 = 16;
/// From this many samples on, a cell's colour is used, and outliers do not change it.
const MIN_SAMPLE_COUNT: u8 = 3;
/// After this many consecutive outliers, which take a few seconds, a cell starts again.
const MAX_OUTLIER_COUNT: u8 = 60;
/// An outlier is more than this many standard deviations from the mean.
const OUTLIER_DEVIATIONS: f32 = 3.0;
/// The standard deviation that every cell has at least, as a fraction of the exposure.
const MIN_DEVIATION: f32 = 0.04;
/// A cell is clear once the print has been seen in it this many times.
const MIN_CLEARANCE: i8 = 2;
const MAX_CLEARANCE: i8 = 12;

/// One square of the table's plane. Colours are divided by the frame's exposure.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    colour: Colour,
    variance: f32,
    sample_count: u8,
    outlier_count: u8,
    /// Positive if the print has been seen here, and negative if a flat mark has.
    clearance: i8,
}

impl Cell {
    /// Returns the mean colour and the variance about it, if the cell has been seen.
    #[inline(always)]
    pub fn get_statistics(&self) -> Option<(Colour, f32)> {
        (self.sample_count >= MIN_SAMPLE_COUNT).then_some((self.colour, self.variance))
    }

    pub fn is_clear(&self) -> bool {
        self.clearance >= MIN_CLEARANCE
    }

    pub fn is_marked(&self) -> bool {
        self.clearance < 0
    }

    pub fn record_print(&mut self) {
        self.clearance = (self.clearance + 1).min(MAX_CLEARANCE);
    }

    /// Counts against the print, so that a faint mark that is missed in some frames is never clear.
    pub fn record_mismatch(&mut self) {
        self.clearance -= i8::from(self.clearance > 0);
    }

    pub fn record_mark(&mut self) {
        if !self.is_marked() {
            self.sample_count = 0;
        }
        self.clearance = -MAX_CLEARANCE;
    }

    /// Withdraws a mark that has proved to be an upright object.
    pub fn erase_mark(&mut self) {
        self.clearance = MAX_CLEARANCE;
    }

    #[inline(always)]
    pub fn add_sample(&mut self, colour: Colour) {
        let difference = colour - self.colour;
        let square = compute_weighted_dot(difference, difference);
        let max_square = OUTLIER_DEVIATIONS.powi(2) * (self.variance + MIN_DEVIATION.powi(2));
        if self.sample_count > 2 * MIN_SAMPLE_COUNT && square > max_square {
            self.outlier_count += 1;
            if self.outlier_count >= MAX_OUTLIER_COUNT {
                self.sample_count = 0;
            }
            return;
        }
        (self.sample_count, self.outlier_count) =
            ((self.sample_count + 1).min(MAX_SAMPLE_COUNT), 0);
        let rate = f32::from(self.sample_count).recip();
        self.colour += difference * rate;
        self.variance = (1.0 - rate) * (self.variance + rate * square);
    }
}

/// A square of cells about the mat's centre, in mat coordinates.
pub struct SurfaceMemory {
    cells: Vec<Cell>,
    cells_per_width: f32,
}

impl SurfaceMemory {
    pub fn new() -> Self {
        Self {
            cells: vec![Cell::default(); CELLS_PER_SIDE * CELLS_PER_SIDE],
            cells_per_width: 1.0,
        }
    }

    /// Clears every cell, for a mat of `half_size`.
    pub fn reset(&mut self, half_size: Vector2<f32>) {
        self.cells.fill(Cell::default());
        self.cells_per_width = CELLS_PER_SIDE as f32 / (2.0 * EXTENT * half_size.max());
    }

    #[inline(always)]
    fn find_index(&self, position: Vector2<f32>) -> Option<usize> {
        let [column, row] = [position.x, position.y].map(|value| {
            (value * self.cells_per_width + (CELLS_PER_SIDE / 2) as f32) as i32 as usize
        });
        // Truncation sends small negative coordinates to 0, so that row and column are unused.
        let range = 1..CELLS_PER_SIDE;
        (range.contains(&column) && range.contains(&row)).then(|| row * CELLS_PER_SIDE + column)
    }

    #[inline(always)]
    pub fn get_cell(&self, position: Vector2<f32>) -> Option<&Cell> {
        Some(&self.cells[self.find_index(position)?])
    }

    #[inline(always)]
    pub fn get_cell_mut(&mut self, position: Vector2<f32>) -> Option<&mut Cell> {
        let index = self.find_index(position)?;
        Some(&mut self.cells[index])
    }
}
