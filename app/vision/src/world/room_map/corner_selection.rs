//! Chooses the most distinctive patch in a cell of an image.

use nalgebra::{Matrix2, Vector3};

use crate::homography::Point;
use crate::linear_algebra::compute_eigenvalues;
use crate::luma_image::LumaView;

/// The side of a cell, and of the blocks over which gradients are summed, in pixels.
pub const CELL_SIZE: usize = 40;
const BLOCK_SIZE: usize = 4;
const BLOCK_COUNT: usize = CELL_SIZE / BLOCK_SIZE;
/// The side of the scored window, in blocks.
const WINDOW_BLOCKS: usize = 3;
/// A straight edge constrains one direction, so it scores this fraction of a corner's score.
const EDGE_WEIGHT: f32 = 0.02;
/// The minimum score, as a mean squared gradient in grey levels per pixel.
const MIN_SCORE: f32 = 0.8;

/// Returns the score and centre of the best window in the cell at `(left, top)`, by the smaller
/// eigenvalue of its structure tensor. The cell must be a pixel inside `image`.
pub fn find_best_corner(image: LumaView, left: usize, top: usize) -> Option<(f32, Point)> {
    let mut blocks = [[Vector3::<f32>::zeros(); BLOCK_COUNT]; BLOCK_COUNT];
    for (block_row, blocks) in blocks.iter_mut().enumerate() {
        let mut column_sums = [[0i32; CELL_SIZE]; 3];
        for y in (top + BLOCK_SIZE * block_row..).take(BLOCK_SIZE) {
            let [west, east, north, south] =
                [(left - 1, y), (left + 1, y), (left, y - 1), (left, y + 1)]
                    .map(|(x, y)| image.read_pixels::<CELL_SIZE>(x, y).map(i16::from));
            for x in 0..CELL_SIZE {
                let (dx, dy) = (i32::from(east[x] - west[x]), i32::from(south[x] - north[x]));
                column_sums[0][x] += dx * dx;
                column_sums[1][x] += dx * dy;
                column_sums[2][x] += dy * dy;
            }
        }
        for (index, block) in blocks.iter_mut().enumerate() {
            *block = Vector3::from_fn(|term, _| {
                column_sums[term][BLOCK_SIZE * index..][..BLOCK_SIZE]
                    .iter()
                    .sum::<i32>() as f32
            });
        }
    }
    let window_size = WINDOW_BLOCKS * BLOCK_SIZE;
    let position_count = BLOCK_COUNT + 1 - WINDOW_BLOCKS;
    let scored_windows = (0..position_count * position_count).map(|index| {
        let (column, row) = (index % position_count, index / position_count);
        let window = blocks[row..][..WINDOW_BLOCKS]
            .iter()
            .flat_map(|blocks| &blocks[column..][..WINDOW_BLOCKS]);
        // The central block counts more, so that the feature is centred.
        let sums = (window.sum::<Vector3<f32>>() + blocks[row + 1][column + 1] * 3.0)
            / (4.0 * 12.0 * (BLOCK_SIZE * BLOCK_SIZE) as f32);
        let [weak, strong] = compute_eigenvalues(&Matrix2::new(sums.x, sums.y, sums.y, sums.z));
        let origin = Point::new(
            (left + BLOCK_SIZE * column) as f64,
            (top + BLOCK_SIZE * row) as f64,
        );
        (
            weak + EDGE_WEIGHT * strong,
            origin.add_scalar((window_size - 1) as f64 / 2.0),
        )
    });
    scored_windows
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|&(score, _)| score > MIN_SCORE)
}
