//! Fits how the printer, the light and the camera change the picture's colours.
//!
//! The frame is modelled as `gain(position) * transfer(picture) + veil(position)`. The transfer is
//! quadratic in the colour, and is learnt over many frames. The gain and the veil, which is the
//! luma that glossy paper reflects, are quadratic in the position and are fitted in each frame.

use std::ops::Mul;

use nalgebra::{SMatrix, SVector, Vector2};
use wide::f32x4;

use super::colour::{Colour, ColourPlanes};
use super::grid::Region;
use super::mat_map::MatMap;

pub const MAX_SAMPLES: usize = 600;
const MIN_SAMPLES: usize = 40;
const COLOUR_TERMS: usize = 10;
const POSITION_TERMS: usize = 6;
/// The unit of luma and chroma in the transfer's terms, and the luma about which they are centred.
const COLOUR_UNIT: f32 = 128.0;
/// The fraction of the transfer's normal equations that is carried over to the next frame.
const TRANSFER_RETENTION: f32 = 0.85;
const INITIAL_ITERATIONS: usize = 8;
/// The median of the absolute value of a normal variable, in standard deviations.
const MEDIAN_DEVIATION: f32 = 0.6745;
/// A sample with this squared residual, in variances, has a quarter of the weight.
const OUTLIER_SCALE: f32 = 12.0;
/// The weights, in samples, of the priors that the veil is zero and the gain is constant.
const VEIL_PRIOR: f32 = 0.3;
const GAIN_PRIOR: f32 = 0.03;
/// The weight of the prior that the transfer is the identity, as a fraction of the samples'.
const TRANSFER_PRIOR: f32 = 3e-5;

type LightVector = SVector<f32, { 2 * POSITION_TERMS }>;
type Transfer = SMatrix<f32, COLOUR_TERMS, 3>;

/// A texel that is thought to show the print.
pub struct ColourSample {
    pub position: Vector2<f32>,
    pub picture: Colour,
    pub observed: Colour,
    /// The picture's luma gradient there, per texel.
    pub contrast: f32,
}

/// The standard deviations of the frame about the model.
#[derive(Clone, Copy, Default)]
pub struct NoiseLevels {
    pub luma: f32,
    pub chroma: f32,
}

pub struct Photometry {
    transfer: Transfer,
    transfer_matrix: SMatrix<f32, COLOUR_TERMS, COLOUR_TERMS>,
    transfer_targets: Transfer,
    /// The gain's coefficients, then the veil's.
    light: LightVector,
    is_fitted: bool,
    pub noise: NoiseLevels,
    /// The model's mean luma.
    pub mean_luma: f32,
    residuals: Vec<Colour>,
    scratch: Vec<f32>,
}

#[inline(always)]
fn compute_colour_terms<T: Copy + Mul<Output = T>>(one: T, [y, u, v]: [T; 3]) -> [T; COLOUR_TERMS] {
    [one, y, u, v, y * y, y * u, y * v, u * u, v * v, u * v]
}

#[inline(always)]
fn compute_position_terms<T: Copy + Mul<Output = T>>(
    one: T,
    [x, y]: [T; 2],
) -> [T; POSITION_TERMS] {
    [one, x, y, x * x, x * y, y * y]
}

fn compute_median(values: &mut [f32]) -> f32 {
    *values
        .select_nth_unstable_by(values.len() / 2, f32::total_cmp)
        .1
}

fn create_identity_transfer() -> Transfer {
    let mut transfer = Transfer::zeros();
    transfer[(0, 0)] = COLOUR_UNIT;
    transfer.fixed_rows_mut::<3>(1).fill_diagonal(COLOUR_UNIT);
    transfer
}

impl ColourSample {
    fn colour_terms(&self) -> SVector<f32, COLOUR_TERMS> {
        let colour = self.picture / COLOUR_UNIT - Colour::x();
        compute_colour_terms(1.0, colour.into()).into()
    }

    fn position_terms(&self) -> SVector<f32, POSITION_TERMS> {
        compute_position_terms(1.0, self.position.into()).into()
    }
}

impl Photometry {
    pub fn new() -> Self {
        Self {
            transfer: create_identity_transfer(),
            transfer_matrix: SMatrix::zeros(),
            transfer_targets: Transfer::zeros(),
            light: LightVector::ith(0, 1.0),
            is_fitted: false,
            noise: NoiseLevels::default(),
            mean_luma: 0.0,
            residuals: Vec::with_capacity(MAX_SAMPLES),
            scratch: Vec::with_capacity(MAX_SAMPLES),
        }
    }

    pub fn reset(&mut self) {
        (self.transfer, self.light) = (create_identity_transfer(), LightVector::ith(0, 1.0));
        self.transfer_matrix.fill(0.0);
        self.transfer_targets.fill(0.0);
        self.is_fitted = false;
    }

    pub fn is_fitted(&self) -> bool {
        self.is_fitted
    }

    /// Returns the luma of the picture's mid-grey at the mat's centre, which follows the exposure.
    pub fn compute_exposure(&self) -> f32 {
        (self.light[0] * self.transfer[(0, 0)] + COLOUR_UNIT * self.light[POSITION_TERMS]).max(1.0)
    }

    /// Refits the model to `samples` by iteratively reweighted least squares. It is unchanged if
    /// there are too few.
    pub fn fit_samples(&mut self, samples: &[ColourSample]) {
        if samples.len() < MIN_SAMPLES {
            return;
        }
        self.follow_exposure(samples);
        let iteration_count = if self.is_fitted {
            1
        } else {
            INITIAL_ITERATIONS
        };
        for _ in 0..iteration_count {
            self.measure_residuals(samples);
            self.fit_light(samples);
            self.measure_residuals(samples);
            self.fit_transfer(
                samples,
                if self.is_fitted {
                    TRANSFER_RETENTION
                } else {
                    0.0
                },
            );
        }
        self.is_fitted = true;
    }

    /// Replaces the picture's colours in `region` of `colours` with the frame's expected ones.
    pub fn apply_to_region(&self, region: Region, map: &MatMap, colours: &mut ColourPlanes) {
        let grid = map.grid;
        let transfer = self.transfer.data.0.map(|column| column.map(f32x4::splat));
        let light = self.light.data.0[0].map(f32x4::splat);
        let (gain_coefficients, veil_coefficients) = light.split_at(POSITION_TERMS);
        let compute_dot = |coefficients: &[f32x4], terms: &[f32x4]| {
            (coefficients.iter().zip(terms).skip(1))
                .fold(coefficients[0], |sum, (&a, &b)| sum + a * b)
        };
        grid.visit_vectors(region, |index| {
            if map.inset.load(index).simd_lt(f32x4::splat(-1.0)).all() {
                return;
            }
            let [luma, blue, red] = colours
                .load(index)
                .map(|channel| channel * COLOUR_UNIT.recip());
            let colour_terms = compute_colour_terms(f32x4::ONE, [luma - 1.0, blue, red]);
            let position_terms = compute_position_terms(f32x4::ONE, map.load_positions(index));
            let gain = compute_dot(gain_coefficients, &position_terms);
            let veil = compute_dot(veil_coefficients, &position_terms) * COLOUR_UNIT;
            let [luma, blue, red] =
                [0, 1, 2].map(|channel| compute_dot(&transfer[channel], &colour_terms) * gain);
            let luma = (luma + veil)
                .fast_max(f32x4::ONE)
                .fast_min(f32x4::splat(255.0));
            colours.store(index, [luma, blue, red]);
        });
        colours.replicate_border(grid, region);
    }

    fn compute_gain_and_veil(&self, sample: &ColourSample) -> (f32, Colour) {
        let terms = sample.position_terms();
        let [gain, veil] = [0, POSITION_TERMS]
            .map(|start| self.light.fixed_rows::<POSITION_TERMS>(start).dot(&terms));
        (gain, Colour::x() * veil * COLOUR_UNIT)
    }

    fn predict_colour(&self, sample: &ColourSample) -> Colour {
        let (gain, veil) = self.compute_gain_and_veil(sample);
        self.transfer.tr_mul(&sample.colour_terms()) * gain + veil
    }

    /// Scales the model by the median ratio of observed to predicted luma, so that a sudden change
    /// of light does not make every sample an outlier.
    fn follow_exposure(&mut self, samples: &[ColourSample]) {
        self.scratch.clear();
        for sample in samples.iter().step_by(3) {
            let predicted_luma = self.predict_colour(sample).x.max(0.0);
            self.scratch
                .push((sample.observed.x + 1.0) / (predicted_luma + 1.0));
        }
        self.light *= compute_median(&mut self.scratch).clamp(0.1, 10.0);
    }

    fn measure_residuals(&mut self, samples: &[ColourSample]) {
        self.residuals.clear();
        let mut luma_sum = 0.0;
        for sample in samples {
            let predicted_colour = self.predict_colour(sample);
            luma_sum += predicted_colour.x;
            self.residuals.push(sample.observed - predicted_colour);
        }
        self.mean_luma = luma_sum / samples.len() as f32;
        let mut estimate_deviation = |measure: fn(&Colour) -> f32| {
            self.scratch.clear();
            self.scratch
                .extend(self.residuals.iter().step_by(2).map(measure));
            (compute_median(&mut self.scratch) / MEDIAN_DEVIATION).max(0.5)
        };
        self.noise = NoiseLevels {
            luma: estimate_deviation(|residual| residual.x.abs()),
            chroma: estimate_deviation(|residual| residual.yz().norm() * 0.57),
        };
    }

    /// Returns a redescending weight, which is lower where a small misalignment changes the colour.
    fn compute_weight(&self, sample: &ColourSample, residual: &Colour) -> f32 {
        let spread = 1.0 + (0.1 * sample.contrast / self.noise.luma).powi(2);
        let square = (residual.x / self.noise.luma).powi(2)
            + residual.yz().norm_squared() / self.noise.chroma.powi(2);
        (1.0 + square / (OUTLIER_SCALE * spread)).powi(-2) / spread
    }

    fn fit_light(&mut self, samples: &[ColourSample]) {
        // Priors keep the veil near 0 and the gain near a constant, where few samples constrain them.
        let mut priors = LightVector::repeat(VEIL_PRIOR);
        priors.fixed_rows_mut::<POSITION_TERMS>(0).fill(GAIN_PRIOR);
        (priors[0], priors[POSITION_TERMS]) = (1e-3, 3.0);
        let (mut matrix, mut target) = (SMatrix::from_diagonal(&priors), LightVector::zeros());
        for (sample, residual) in samples.iter().zip(&self.residuals) {
            let weight = self.compute_weight(sample, residual);
            let luma = self.transfer.column(0).dot(&sample.colour_terms()) / COLOUR_UNIT;
            let terms = sample.position_terms();
            let row = LightVector::from_fn(|index, _| match index {
                0..POSITION_TERMS => terms[index] * luma,
                _ => terms[index - POSITION_TERMS],
            });
            add_outer_product(&mut matrix, &row, &row, weight);
            target += row * (weight * sample.observed.x / COLOUR_UNIT);
        }
        if let Some(factors) = matrix.cholesky() {
            self.light = factors.solve(&target);
        }
    }

    fn fit_transfer(&mut self, samples: &[ColourSample], retention: f32) {
        let (mut matrix, mut targets) = (
            self.transfer_matrix * retention,
            self.transfer_targets * retention,
        );
        for (sample, residual) in samples.iter().zip(&self.residuals) {
            let (gain, veil) = self.compute_gain_and_veil(sample);
            let (weight, terms) = (self.compute_weight(sample, residual), sample.colour_terms());
            let colour = (sample.observed - veil) / gain.max(0.02);
            add_outer_product(&mut matrix, &terms, &terms, weight);
            add_outer_product(&mut targets, &terms, &colour, weight);
        }
        (self.transfer_matrix, self.transfer_targets) = (matrix, targets);
        // A weak prior toward the identity covers the colours that the samples lack.
        let prior = matrix[(0, 0)] * TRANSFER_PRIOR + 1e-3;
        if let Some(factors) = (matrix + SMatrix::identity() * prior).cholesky() {
            self.transfer = factors.solve(&(targets + create_identity_transfer() * prior));
        }
    }
}

/// Adds `weight * column * rowᵀ` to `matrix`. Unlike nalgebra's `ger`, this loop vectorises.
#[inline(always)]
fn add_outer_product<const R: usize, const C: usize>(
    matrix: &mut SMatrix<f32, R, C>,
    column: &SVector<f32, R>,
    row: &SVector<f32, C>,
    weight: f32,
) {
    for (sums, factor) in matrix.data.0.iter_mut().zip(row.data.0[0]) {
        for (sum, value) in sums.iter_mut().zip(column.data.0[0]) {
            *sum += weight * factor * value;
        }
    }
}
