//! Measures a frame's blur and noise.

use nalgebra::Vector2;

use crate::homography::{Homography, Point};
use crate::luma_image::LumaView;
use crate::reference::ReferenceImage;

/// The side of a patch in which the blur is measured, in pixels.
const PATCH_SIZE: usize = 20;
/// Differences span this many pixels, which keeps noise small against a blurred edge.
const LAG: usize = 2;
/// A patch whose RMS first difference is below this many luma levels has no usable edge.
const MIN_EDGE_STRENGTH: f32 = 5.0;
/// The blur variance of a rendered template, in pixels squared.
const TEMPLATE_VARIANCE: f32 = 0.3;
/// Noise is measured in a square grid of square blocks, with these sides in blocks and in pixels.
const NOISE_GRID_SIZE: usize = 7;
const NOISE_BLOCK_SIZE: usize = 6;
/// The lower quartile of the blocks' RMS responses to white noise, in its standard deviations.
const NOISE_QUARTILE_RESPONSE: f32 = 4.6;

type Patch = [f32; PATCH_SIZE * PATCH_SIZE];

/// Returns the blur variance in pixels squared that `frame` has around `pixel` beyond the print's own
/// and `motion_blur`, or `None` without an edge there. `noise_sigma` is in luma levels.
pub fn measure_blur_variance(
    frame: LumaView,
    pixel: Point,
    (reference, frame_to_marker): (&ReferenceImage, &Homography),
    motion_blur: Point,
    noise_sigma: f32,
) -> Option<f32> {
    let left = (pixel.x as usize).checked_sub(PATCH_SIZE / 2)?;
    let top = (pixel.y as usize).checked_sub(PATCH_SIZE / 2)?;
    if left >= frame.width.saturating_sub(PATCH_SIZE)
        || top >= frame.height.saturating_sub(PATCH_SIZE)
    {
        return None;
    }
    let mut patch: Patch = [0.0; _];
    for (y, row) in (top..).zip(patch.as_chunks_mut::<PATCH_SIZE>().0) {
        *row = frame.read_pixels(left, y).map(f32::from);
    }
    let observed_variance = measure_edge_variance(&patch, noise_sigma)?;
    let sampler = reference.create_sampler(frame_to_marker, pixel);
    (sampler.with_motion_blur(motion_blur)).render(&mut patch, PATCH_SIZE, (left, top));
    Some(observed_variance - measure_edge_variance(&patch, 0.0)? + TEMPLATE_VARIANCE)
}

/// Returns the blur variance of the edges in `patch`, up to a constant. Across a step with Gaussian
/// blur, the energies of the first and second derivatives have the ratio `2σ²`, whatever the step's
/// height and position.
fn measure_edge_variance(patch: &Patch, noise_sigma: f32) -> Option<f32> {
    let (mut first_energy, mut second_energy) = (0.0, 0.0);
    for y in LAG..PATCH_SIZE - LAG {
        for index in y * PATCH_SIZE + LAG..(y + 1) * PATCH_SIZE - LAG {
            for stride in [LAG, LAG * PATCH_SIZE] {
                let backward = patch[index] - patch[index - stride];
                let forward = patch[index + stride] - patch[index];
                first_energy += (backward * backward + forward * forward) / 2.0;
                second_energy += (forward - backward).powi(2);
            }
        }
    }
    let difference_count = (2 * (PATCH_SIZE - 2 * LAG).pow(2)) as f32;
    let first_energy = first_energy / difference_count - 2.0 * noise_sigma.powi(2);
    let second_energy = second_energy / difference_count - 6.0 * noise_sigma.powi(2);
    (first_energy > MIN_EDGE_STRENGTH.powi(2) && second_energy > 0.0)
        .then(|| (LAG * LAG) as f32 * first_energy / (2.0 * second_energy))
}

/// Returns the standard deviation of `frame`'s noise in luma levels, from Immerkær's operator in its
/// flattest blocks.
pub fn measure_noise_sigma(frame: LumaView) -> f32 {
    let cell_size = Vector2::new(frame.width, frame.height) / NOISE_GRID_SIZE;
    if cell_size.min() < 2 * NOISE_BLOCK_SIZE {
        return 0.0;
    }
    let differentiate = |values: &[i32]| values[0] - 2 * values[1] + values[2];
    let mut energies: [i32; NOISE_GRID_SIZE * NOISE_GRID_SIZE] = std::array::from_fn(|index| {
        let cell = Vector2::new(index % NOISE_GRID_SIZE, index / NOISE_GRID_SIZE);
        let origin = cell.component_mul(&cell_size) + cell_size / 2;
        let rows: [[i32; NOISE_BLOCK_SIZE]; NOISE_BLOCK_SIZE] =
            std::array::from_fn(|y| frame.read_pixels(origin.x, origin.y + y).map(i32::from));
        let mut energy = 0;
        for rows in rows.array_windows::<3>() {
            for x in 0..NOISE_BLOCK_SIZE - 2 {
                energy += differentiate(&rows.map(|row| differentiate(&row[x..]))).pow(2);
            }
        }
        energy
    });
    let quartile_index = energies.len() / 4;
    let energy = *energies.select_nth_unstable(quartile_index).1;
    (energy as f32).sqrt() / (NOISE_BLOCK_SIZE - 2) as f32 / NOISE_QUARTILE_RESPONSE
}
