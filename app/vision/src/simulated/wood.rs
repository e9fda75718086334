//! A procedural, seamlessly tiling wood texture for the table.

use std::f32::consts::TAU;

use image::RgbImage;

/// The side of the repeating square, in mat widths.
pub const PERIOD: f64 = 3.6;
const BOARD_COUNT: u32 = 8;
/// The grain runs along x, so that axis needs fewer pixels.
const TEXTURE_SIZE: (u32, u32) = (384, 1600);
const LIGHT_COLOUR: [f32; 3] = [238.0, 205.0, 158.0];
const DARK_COLOUR: [f32; 3] = [188.0, 132.0, 82.0];

pub fn generate_wood_texture() -> RgbImage {
    RgbImage::from_fn(TEXTURE_SIZE.0, TEXTURE_SIZE.1, |x, y| {
        let u = x as f32 / TEXTURE_SIZE.0 as f32;
        let v = (y as f32 + 0.5) / TEXTURE_SIZE.1 as f32 * BOARD_COUNT as f32;
        let darkness = compute_darkness(v as u32, u, v.fract());
        [0, 1, 2]
            .map(|i| (LIGHT_COLOUR[i] + (DARK_COLOUR[i] - LIGHT_COLOUR[i]) * darkness) as u8)
            .into()
    })
}

/// Returns the darkness at `(u, v)`, which run from 0 to 1 along and across `board`.
fn compute_darkness(board: u32, u: f32, v: f32) -> f32 {
    let noise_layer = |layer: u32, cell_count: u32, row_count: f32, v: f32| {
        sample_value_noise(8 * board + layer, cell_count, u, v * row_count)
    };
    // Growth rings are sliced at a depth that varies with noise, which produces long arches.
    let pith_distance =
        v - 0.2 - 0.6 * hash_lattice_point(board, 0, 99) + 0.16 * (noise_layer(0, 4, 1.5, v) - 0.5);
    let depth = 0.12 + 0.5 * noise_layer(1, 3, 0.4, v);
    let ring = 17.0 * pith_distance.hypot(depth) + 0.5 * noise_layer(2, 22, 9.0, v);
    let late_wood = (0.5 + 0.5 * (TAU * ring + 0.7 * (TAU * ring).cos()).cos()).powi(3);
    let fibres = noise_layer(3, 60, 110.0, v) - 0.5;
    let streaks = noise_layer(4, 5, 14.0, v) - 0.5;
    let seam = (1.0 - v.min(1.0 - v) / 0.011).max(0.0);
    0.16 + 0.16 * hash_lattice_point(board, 1, 99)
        + 0.2 * late_wood * (0.4 + noise_layer(5, 7, 4.0, v))
        + 0.13 * fibres
        + 0.17 * streaks
        + 0.75 * seam
}

/// Returns value noise from 0 to 1, periodic in `x` with `cell_count` lattice cells per unit.
fn sample_value_noise(seed: u32, cell_count: u32, x: f32, y: f32) -> f32 {
    let x = x * cell_count as f32;
    let (column, row) = (x as u32, y as u32);
    let smoothstep = |start: f32, end: f32, t: f32| start + (end - start) * t * t * (3.0 - 2.0 * t);
    let interpolate_row = |row| {
        smoothstep(
            hash_lattice_point(seed, column % cell_count, row),
            hash_lattice_point(seed, (column + 1) % cell_count, row),
            x - column as f32,
        )
    };
    smoothstep(
        interpolate_row(row),
        interpolate_row(row + 1),
        y - row as f32,
    )
}

fn hash_lattice_point(seed: u32, x: u32, y: u32) -> f32 {
    fastrand::Rng::with_seed(u64::from(seed) << 40 | u64::from(x) << 20 | u64::from(y)).f32()
}
