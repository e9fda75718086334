//! Measures the rotation of a frame's planes, for browsers that do not report it.
//!
//! Safari gives the planes in the sensor's orientation, but draws the same frame upright on a
//! canvas. Correlating the two gives the rotation.

use std::array;

use picnic_platform::QuarterRotation;
use picnic_vision::Frame;

/// The width and height of the upright thumbnail, in pixels.
pub const THUMBNAIL_SIDE: usize = 64;
/// Images are compared as means over square cells, which hides differences in resampling.
const CELL_SIDE: usize = 4;
const GRID_SIDE: usize = THUMBNAIL_SIDE / CELL_SIDE;
/// The standard deviation of the cells, in luma levels, below which an image counts as blank.
const MIN_CONTRAST: f32 = 2.0;
/// Limits on residuals, each of which is one minus a correlation. The best rotation's must be at
/// most `MAX_RESIDUAL`. Every other's must exceed it by the factor, and then by the margin.
const MAX_RESIDUAL: f32 = 0.2;
const MIN_RESIDUAL_FACTOR: f32 = 3.0;
const MIN_RESIDUAL_MARGIN: f32 = 0.05;

type Grid = [[f32; GRID_SIDE]; GRID_SIDE];

/// Returns the clockwise rotation that makes `frame` match `thumbnail`: the upright image in RGBA,
/// stretched to a square of [`THUMBNAIL_SIDE`] pixels.
///
/// Returns `None` if the image is blank, nearly symmetric, mirrored or not of the same scene.
pub fn measure_rotation(
    frame: &Frame,
    thumbnail: &[u8],
) -> Result<Option<QuarterRotation>, String> {
    if thumbnail.len() != 4 * THUMBNAIL_SIDE * THUMBNAIL_SIDE {
        return Err(format!(
            "thumbnail has {} bytes; expected 4 for each of {THUMBNAIL_SIDE}x{THUMBNAIL_SIDE} pixels",
            thumbnail.len()
        ));
    }
    let (pixels, width, height) = (thumbnail.as_chunks().0, frame.width, frame.height);
    let to_frame = |index: usize, side: u32| (2 * index + 1) * side as usize / (2 * THUMBNAIL_SIDE);
    let frame_grid = compute_normalized_grid(|x, y| {
        let index = to_frame(y, height) * width as usize + to_frame(x, width);
        frame.grey.get(index).copied().unwrap_or_default()
    });
    let upright_grid = compute_normalized_grid(|x, y| {
        picnic_vision::compute_rgba_luma(pixels[y * THUMBNAIL_SIDE + x])
    });
    let (Some(frame_grid), Some(mut upright_grid)) = (frame_grid, upright_grid) else {
        return Ok(None);
    };

    let mut residuals = compute_residuals(frame_grid, &upright_grid);
    residuals.sort_by(|(left, _), (right, _)| left.total_cmp(right));
    let [(best_residual, rotation), (second_residual, _), ..] = residuals;
    upright_grid.reverse();
    let is_mirrored = (compute_residuals(frame_grid, &upright_grid).iter())
        .any(|&(residual, _)| residual < best_residual);
    let is_conclusive = best_residual <= MAX_RESIDUAL
        && second_residual > MIN_RESIDUAL_FACTOR * best_residual + MIN_RESIDUAL_MARGIN;
    Ok((is_conclusive && !is_mirrored).then_some(rotation))
}

/// Returns the cell means of `get_luma(x, y)` with zero mean and unit norm, or `None` if they are
/// nearly uniform.
fn compute_normalized_grid(get_luma: impl Fn(usize, usize) -> u8) -> Option<Grid> {
    let mut grid = Grid::default();
    for y in 0..THUMBNAIL_SIDE {
        for x in 0..THUMBNAIL_SIDE {
            grid[y / CELL_SIDE][x / CELL_SIDE] +=
                f32::from(get_luma(x, y)) / (CELL_SIDE * CELL_SIDE) as f32;
        }
    }
    let cells = grid.as_flattened();
    let mean = cells.iter().sum::<f32>() / cells.len() as f32;
    let squared_deviations = cells.iter().map(|cell| (cell - mean).powi(2));
    let norm = squared_deviations.sum::<f32>().sqrt();
    (norm / GRID_SIDE as f32 >= MIN_CONTRAST)
        .then(|| grid.map(|row| row.map(|cell| (cell - mean) / norm)))
}

/// Returns the residual between `upright_grid` and each rotation of `grid`.
fn compute_residuals(mut grid: Grid, upright_grid: &Grid) -> [(f32, QuarterRotation); 4] {
    [0, 90, 180, 270].map(|degrees| {
        let cell_pairs = grid.as_flattened().iter().zip(upright_grid.as_flattened());
        let correlation: f32 = cell_pairs
            .map(|(cell, upright_cell)| cell * upright_cell)
            .sum();
        grid = array::from_fn(|y| array::from_fn(|x| grid[GRID_SIDE - 1 - x][y]));
        (1.0 - correlation, QuarterRotation::from_degrees(degrees))
    })
}
