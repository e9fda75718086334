//! How strongly each texel speaks for something in front of the print.
//!
//! Colour alone cannot tell a dark hand from a shadow, or a pale one from glare. Texture can: the
//! print's edges show through light and shade, but not through a hand. Costs are negative
//! log-likelihoods, and scores are log-odds of foreground.

use wide::f32x4;

use super::colour::{ColourPlanes, ColourVector, compute_weighted_squares, subtract_scaled};
use super::grid::{Grid, LANES, Plane};
use super::histogram::ColourHistogram;

use super::mat_map::MatMap;
use super::photometry::NoiseLevels;
use super::surface_memory::SurfaceMemory;

/// The normalising cost of a Gaussian in three dimensions: 1.5 ln(2π).
const GAUSSIAN_COST: f32 = 2.76;
/// The luma of full glare, which is beyond what the camera records.
const GLARE_LUMA: f32 = 280.0;
/// A shadow takes at most this fraction of the luma. Glare adds at most this fraction of the rest.
const MAX_SHADOW: f32 = 0.6;
const MAX_GLARE: f32 = 0.9;
/// The square root of the cost of each unit by which those fractions are exceeded.
const EXCESS_SLOPE: f32 = 12.0;
/// The chroma's standard deviation for each unit of luma that a shadow takes or glare adds.
const SHADOW_TINT: f32 = 0.035;
const GLARE_TINT: f32 = 0.06;
/// The prior costs of a shadow and of glare, whose strength is free.
const SHADOW_COST: f32 = 7.5;
const GLARE_COST: f32 = 9.0;
/// The cost of an unknown colour when mid-grey has a luma of 128, and its slope over the logarithm
/// of that luma.
const GENERIC_COST: f32 = 13.0;
const GENERIC_COST_SLOPE: f32 = 1.5;
/// The extra cost of a colour that the foreground's histogram lacks.
const UNSEEN_COLOUR_COST: f32 = 2.0;
/// Standard deviations that are added to the measured ones.
const MIN_LUMA_DEVIATION: f32 = 2.0;
const MIN_CHROMA_DEVIATION: f32 = 1.2;
/// Errors in chroma have heavier tails than their median suggests.
const CHROMA_NOISE_FACTOR: f32 = 1.3;
/// The standard deviation of the print's luma and of the remembered surface's, as fractions of it.
const RELATIVE_DEVIATION: f32 = 0.02;
const SURFACE_RELATIVE_DEVIATION: f32 = 0.04;
/// The fractions of the remembered variance, and of the luma's squared slope, that apply to chroma.
const SURFACE_CHROMA_FRACTION: f32 = 0.05;
const SLOPE_CHROMA_FRACTION: f32 = 0.03;
/// The standard deviation of a colour, as a fraction of its change over two texels.
const SLOPE_ERROR: f32 = 0.15;
/// A smaller change over two texels is no texture.
const MIN_TEXTURE_SLOPE: f32 = 8.0;
/// Shadows and glare leave at least this fraction of the print's contrast.
const MIN_CONTRAST_GAIN: f32 = 0.4;
/// Neighbouring texels are not independent, so differences in cost are weighted and then bounded:
/// for any colour, and for the foreground's own.
const COLOUR_WEIGHT: f32 = 0.3;
const MAX_GENERIC_SCORE: f32 = 1.0;
const MAX_SPECIFIC_SCORE: f32 = 1.5;
/// The score of an edge that is missing.
const TEXTURE_WEIGHT: f32 = 1.5;
/// The score beyond the mat, where nothing is remembered, and the bias where something is.
const UNKNOWN_SURFACE_SCORE: f32 = -0.2;
const SURFACE_BIAS: f32 = -0.1;

/// The frame beside the print as it should appear in it.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    pub grid: Grid,
    pub map: &'a MatMap,
    pub observed: &'a ColourPlanes,
    /// Valid on the mat.
    pub expected: &'a ColourPlanes,
    pub noise: NoiseLevels,
    /// The luma of the picture's mid-grey.
    pub exposure: f32,
    /// False if the pose was only extended, so that the print's edges may be anywhere.
    pub is_aligned: bool,
}

#[derive(Default)]
pub struct Evidence {
    /// The cost of each colour on the mat, as the print in light, shade or glare.
    print_costs: Plane,
    /// From -1 where the frame has the print's edges, to 1 where it lacks them.
    pub texture: Plane,
    pub scores: Plane,
}

/// Approximates the natural logarithm to within 0.03, from the bits of a positive `value`.
#[inline(always)]
fn approximate_ln(value: f32x4) -> f32x4 {
    value.to_bits().cast_signed().round_float() * (std::f32::consts::LN_2 / (1 << 23) as f32)
        - 87.99
}

#[inline(always)]
fn clamp_lanes(value: f32x4, min: f32, max: f32) -> f32x4 {
    value
        .fast_max(f32x4::splat(min))
        .fast_min(f32x4::splat(max))
}

/// Returns the cost of `observed` as a surface of the `expected` colour, under the likeliest of the
/// fitted light, a shadow and glare.
#[inline(always)]
fn compute_surface_cost(
    observed: ColourVector,
    expected: ColourVector,
    [luma_variance, chroma_variance]: [f32x4; 2],
) -> f32x4 {
    let compute_chroma_square = |scale: f32x4| {
        let [blue, red] = [1, 2].map(|channel| observed[channel] - expected[channel] * scale);
        blue * blue + red * red
    };
    let luma_residual = observed[0] - expected[0];
    let lit_cost = (luma_residual * luma_residual / luma_variance
        + compute_chroma_square(f32x4::ONE) / chroma_variance)
        * 0.5
        + approximate_ln(luma_variance.sqrt() * chroma_variance)
        + GAUSSIAN_COST;

    // A shadow scales the colour. Glare moves it toward white. Either has a tint of its own.
    let is_shadow = luma_residual.simd_lt(f32x4::ZERO);
    let target_distance = is_shadow.select(-expected[0], GLARE_LUMA - expected[0]);
    let fraction = luma_residual / target_distance;
    let max_fraction = is_shadow.select(f32x4::splat(MAX_SHADOW), f32x4::splat(MAX_GLARE));
    let excess = (fraction - max_fraction).fast_max(f32x4::ZERO) * EXCESS_SLOPE;
    let tint =
        luma_residual * is_shadow.select(f32x4::splat(SHADOW_TINT), f32x4::splat(GLARE_TINT));
    let variance = chroma_variance + tint * tint;
    let prior_cost = is_shadow.select(f32x4::splat(SHADOW_COST), f32x4::splat(GLARE_COST));
    // Glare that adds in linear light scales the chroma by `min_scale`, which for a dark colour is
    // far less than a blend's. A camera's tone curve puts it between the two.
    let max_scale = 1.0 - fraction;
    let min_scale = max_scale.fast_min(expected[0] / observed[0].fast_max(f32x4::ONE));
    let best_scale = (observed[1] * expected[1] + observed[2] * expected[2])
        / (expected[1] * expected[1] + expected[2] * expected[2] + 1e-3);
    let scale = best_scale.fast_max(min_scale).fast_min(max_scale);
    let changed_cost = compute_chroma_square(scale) / variance * 0.5
        + excess * excess
        + approximate_ln(variance)
        + prior_cost;
    lit_cost.fast_min(changed_cost)
}

/// Returns the ratio of the frame's contrast to the print's that light or shade would explain.
#[inline(always)]
pub fn compute_contrast_gain(observed_luma: f32x4, expected_luma: f32x4) -> f32x4 {
    let shadow_gain = observed_luma.fast_max(f32x4::ONE) / expected_luma;
    // The geometric mean of the gains of a blend toward white and of an addition in linear light.
    let blend_gain = (GLARE_LUMA - observed_luma) / (GLARE_LUMA - expected_luma);
    let glare_gain = blend_gain.fast_min((blend_gain / shadow_gain).sqrt());
    clamp_lanes(shadow_gain.fast_min(glare_gain), MIN_CONTRAST_GAIN, 1.0)
}

impl Comparison<'_> {
    /// Returns the cost of a colour of which nothing is known.
    fn compute_generic_cost(&self) -> f32 {
        GENERIC_COST + GENERIC_COST_SLOPE * (self.exposure / 128.0).ln()
    }

    fn compute_min_variances(&self) -> [f32; 2] {
        [
            self.noise.luma.powi(2) + MIN_LUMA_DEVIATION.powi(2),
            (CHROMA_NOISE_FACTOR * self.noise.chroma).powi(2) + MIN_CHROMA_DEVIATION.powi(2),
        ]
    }
}

impl Evidence {
    pub fn new(grid: Grid) -> Self {
        Self {
            print_costs: Plane::new(grid),
            texture: Plane::new(grid),
            scores: Plane::new(grid),
        }
    }

    /// Scores the mat's texels with no knowledge of what may be in front of them.
    pub fn compare_with_print(&mut self, comparison: &Comparison) {
        let Comparison {
            grid,
            map,
            observed,
            expected,
            ..
        } = *comparison;
        let [min_luma_variance, min_chroma_variance] = comparison.compute_min_variances();
        let generic_cost = comparison.compute_generic_cost();
        let (misalignment, texture_weight) = match comparison.is_aligned {
            true => (SLOPE_ERROR, 1.0),
            false => (1.0, 0.0),
        };
        let texture_noise = MIN_TEXTURE_SLOPE.powi(2) + 2.0 * min_luma_variance;
        grid.visit_vectors(map.region, |index| {
            let is_on_mat = map.load_mat_mask(index);
            if is_on_mat.none() {
                self.scores
                    .store(index, f32x4::splat(UNKNOWN_SURFACE_SCORE));
                return;
            }
            let (observed_colour, expected_colour) = (observed.load(index), expected.load(index));
            let gain = compute_contrast_gain(observed_colour[0], expected_colour[0]);
            let [
                mut mismatch,
                mut observed_square,
                mut luma_square,
                mut chroma_square,
            ] = [f32x4::ZERO; 4];
            for step in [1, grid.stride()] {
                let observed_slope = observed.load_difference(index + step, index - step);
                let slope @ [luma, blue, red] =
                    expected.load_difference(index + step, index - step);
                mismatch += compute_weighted_squares(subtract_scaled(observed_slope, slope, gain));
                observed_square += compute_weighted_squares(observed_slope);
                luma_square += luma * luma;
                chroma_square += blue * blue + red * red;
            }
            let texture = (mismatch - observed_square)
                / (mismatch + observed_square + texture_noise)
                * texture_weight;
            let relative_error = expected_colour[0] * RELATIVE_DEVIATION;
            let variances = [
                luma_square * (misalignment * misalignment)
                    + relative_error * relative_error
                    + min_luma_variance,
                (chroma_square + luma_square * SLOPE_CHROMA_FRACTION)
                    * (misalignment * misalignment)
                    + min_chroma_variance,
            ];
            let print_cost = compute_surface_cost(observed_colour, expected_colour, variances);
            self.print_costs.store(index, print_cost);
            self.texture.store(index, texture);
            let score = clamp_lanes(
                (print_cost - generic_cost) * COLOUR_WEIGHT,
                -MAX_GENERIC_SCORE,
                MAX_GENERIC_SCORE,
            ) + texture * TEXTURE_WEIGHT;
            self.scores.store(
                index,
                is_on_mat.select(score, f32x4::splat(UNKNOWN_SURFACE_SCORE)),
            );
        });
    }

    /// Scores the mapped region again with the foreground's own colours. The remembered surface stands in
    /// for the print beyond the mat's edge and under flat marks.
    pub fn compare_with_foreground(
        &mut self,
        comparison: &Comparison,
        histogram: &ColourHistogram,
        memory: &SurfaceMemory,
    ) {
        let Comparison {
            grid,
            map,
            observed,
            exposure,
            ..
        } = *comparison;
        let min_variances = comparison.compute_min_variances();
        let generic_cost = comparison.compute_generic_cost();
        let generic_density = (-generic_cost - UNSEEN_COLOUR_COST).exp();
        grid.visit_vectors(map.region, |index| {
            let is_on_mat = map.load_mat_mask(index);
            let (mut densities, mut remembered) = ([0.0; LANES], [[0.0; LANES]; 4]);
            for lane in 0..LANES {
                densities[lane] = histogram.compute_density(observed.get_colour(index + lane));
                let is_off_mat = !map.is_on_mat(index + lane);
                let cell = (memory.get_cell(map.get_position(index + lane)))
                    .filter(|cell| is_off_mat || cell.is_marked());
                if let Some((colour, variance)) = cell.and_then(|cell| cell.get_statistics()) {
                    for (channel, value) in [colour.x.max(0.01), colour.y, colour.z, variance]
                        .into_iter()
                        .enumerate()
                    {
                        remembered[channel][lane] = value * exposure;
                    }
                }
            }
            let foreground_cost = -approximate_ln(f32x4::from(densities) + generic_density);
            let to_score = |cost: f32x4| {
                clamp_lanes(
                    (cost - foreground_cost) * COLOUR_WEIGHT,
                    -MAX_SPECIFIC_SCORE,
                    MAX_SPECIFIC_SCORE,
                )
            };
            let print_score =
                to_score(self.print_costs.load(index)) + self.texture.load(index) * TEXTURE_WEIGHT;
            let mut score = is_on_mat.select(print_score, f32x4::splat(UNKNOWN_SURFACE_SCORE));

            let [luma, blue, red, variance] = remembered.map(f32x4::from);
            let is_remembered = luma.simd_gt(f32x4::ZERO);
            if is_remembered.any() {
                let variance =
                    variance * exposure + luma * luma * SURFACE_RELATIVE_DEVIATION.powi(2);
                let variances = [
                    variance + min_variances[0],
                    variance * SURFACE_CHROMA_FRACTION + min_variances[1],
                ];
                let cost = compute_surface_cost(observed.load(index), [luma, blue, red], variances);
                // Without the print's texture to go by, only a known colour counts as foreground.
                let memory_score =
                    to_score(cost.fast_min(f32x4::splat(generic_cost))) + SURFACE_BIAS;
                score = is_remembered.select(
                    is_on_mat.select(score.fast_min(memory_score), memory_score),
                    score,
                );
            }
            self.scores.store(index, score);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yuv::convert_rgb_to_yuv;

    #[test]
    fn glare_in_linear_light_on_dark_saturated_colours_is_explained_by_print() {
        let to_vector = |rgb: [u8; 3]| {
            let [luma, blue, red] = convert_rgb_to_yuv(rgb).map(f32::from);
            [luma, blue - 128.0, red - 128.0].map(f32x4::splat)
        };
        let mut rng = fastrand::Rng::with_seed(24);
        let mut explained_count = 0;
        for _ in 0..1000 {
            let mut print = [rng.u8(80..160), rng.u8(..60), rng.u8(..30)];
            rng.shuffle(&mut print);
            // With a gamma of 2, light adds in quadrature.
            let glare = f32::from(rng.u8(30..100));
            let observed = print.map(|channel| f32::from(channel).hypot(glare) as u8);
            let variances = [12.0, 3.0].map(f32x4::splat);
            let cost = compute_surface_cost(to_vector(observed), to_vector(print), variances);
            explained_count += u32::from(cost.to_array()[0] < GENERIC_COST);
        }
        assert!(explained_count > 750, "{explained_count} of 1000");
    }
}
