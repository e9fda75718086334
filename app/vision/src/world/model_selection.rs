//! Bayesian selection of simpler models for the view that is drawn.
//!
//! The filter allows for bent paper, an unknown lens and motion during the readout. That freedom
//! adds noise when the paper is flat, the lens is known or the camera is stationary. So the estimate
//! is conditioned on each simpler model, in proportion to that model's posterior probability.

use nalgebra::{SMatrix, SVector};

use super::lens_prior::{LensPrior, RADIAL_SIGMA};
use super::surface_prior::HeightMatrix;
use super::view::{
    ANGULAR_VELOCITY, LENS, LENS_SIZE, MAT_VIEW_SIZE, MatView, MatViewMatrix, MatViewVector,
    VIEW_SIZE,
};

/// Smaller values are within the systematic error of patch alignment, so they are no evidence
/// against a simpler model. Each is in the unit of its view component.
const NEGLIGIBLE_HEIGHT: f64 = 4e-4;
const NEGLIGIBLE_LOG_FOCAL_LENGTH: f64 = 0.01;
const NEGLIGIBLE_RADIAL: f64 = 0.002;
const NEGLIGIBLE_READOUT: f64 = 0.001;
const NEGLIGIBLE_MOTION: f64 = 0.005;
/// The standard deviations of a moving camera's angular velocity, angular acceleration and velocity.
const MOTION_SIGMAS: [f64; 3] = [0.5, 5.0, 1.0];
const READOUT_SIGMA: f64 = 0.03;
/// The log of the prior odds of each simpler model.
const PRIOR_LOG_ODDS: f64 = 3.0;
/// A model whose probability is this near to 0 or 1 is rejected or adopted entirely.
const DECISIVE_PROBABILITY: f64 = 0.1;
/// The weight of each frame in a calibration model's smoothed probability.
const PROBABILITY_GAIN: f64 = 0.25;

/// The priors of the lens and of the heights.
pub type CalibrationPriors<'a> = (&'a LensPrior, &'a HeightMatrix);

/// The smoothed probabilities of flat paper, the reported focal length, no radial distortion and a
/// global shutter.
#[derive(Default)]
pub struct ModelSelector([Option<f64>; 4]);

/// A Gaussian distribution of a mat view's components.
struct ViewDistribution {
    mean: MatViewVector,
    covariance: MatViewMatrix,
}

impl ModelSelector {
    /// Returns `view` conditioned on the simpler models, or on the calibration of `held_view`.
    pub fn simplify_view(
        &mut self,
        view: &MatView,
        covariance: &MatViewMatrix,
        priors: CalibrationPriors,
        held_view: Option<&MatView>,
    ) -> MatView {
        let mean = view.to_vector();
        let mut distribution = ViewDistribution {
            mean,
            covariance: *covariance,
        };
        match held_view {
            Some(held_view) => {
                distribution.condition(VIEW_SIZE, held_view.heights, 1.0);
                distribution.condition(
                    LENS,
                    held_view.to_vector().fixed_rows::<LENS_SIZE>(LENS).into(),
                    1.0,
                );
            }
            None => self.select_calibration(&mut distribution, priors),
        }
        let motion_variances =
            SVector::<f64, 9>::from_fn(|index, _| MOTION_SIGMAS[index / 3].powi(2));
        let spread = (
            &SMatrix::from_diagonal(&motion_variances),
            NEGLIGIBLE_MOTION,
        );
        distribution.select_model(ANGULAR_VELOCITY, SVector::zeros(), spread, &mut None);
        let mut view = view.apply_increment(&(distribution.mean - mean));
        if let Some(held_view) = held_view {
            view.view.intrinsics = held_view.view.intrinsics;
        }
        view
    }

    fn select_calibration(
        &mut self,
        distribution: &mut ViewDistribution,
        (prior, height_prior): CalibrationPriors,
    ) {
        let [flat, reported_focal_length, undistorted, global_shutter] = &mut self.0;
        distribution.select_model(
            VIEW_SIZE,
            SVector::zeros(),
            (height_prior, NEGLIGIBLE_HEIGHT),
            flat,
        );
        if let Some(focal_length) = prior.reported_focal_length {
            let spread = (
                &[prior.get_log_focal_sigma().powi(2)].into(),
                NEGLIGIBLE_LOG_FOCAL_LENGTH,
            );
            distribution.select_model::<1>(
                LENS,
                [focal_length.ln()].into(),
                spread,
                reported_focal_length,
            );
        }
        let spread = (&[RADIAL_SIGMA.powi(2)].into(), NEGLIGIBLE_RADIAL);
        distribution.select_model::<1>(LENS + 1, SVector::zeros(), spread, undistorted);
        let spread = (
            &(SMatrix::identity() * READOUT_SIGMA.powi(2)),
            NEGLIGIBLE_READOUT,
        );
        distribution.select_model::<2>(LENS + 2, SVector::zeros(), spread, global_shutter);
    }
}

impl ViewDistribution {
    /// Updates the smoothed `probability` that the components from `index` equal `values`, rather
    /// than being drawn from `prior`, by the Savage-Dickey ratio. Then conditions on that model.
    fn select_model<const N: usize>(
        &mut self,
        index: usize,
        values: SVector<f64, N>,
        (prior, negligible_value): (&SMatrix<f64, N, N>, f64),
        probability: &mut Option<f64>,
    ) {
        let difference = values - self.mean.fixed_rows::<N>(index);
        let floor = SMatrix::<f64, N, N>::identity() * negligible_value.powi(2);
        let posterior = self.covariance.fixed_view::<N, N>(index, index) + floor;
        let (Some(prior), Some(posterior)) = ((prior + floor).cholesky(), posterior.cholesky())
        else {
            return;
        };
        let log_odds = PRIOR_LOG_ODDS
            + (prior.ln_determinant()
                - posterior.ln_determinant()
                - difference.dot(&posterior.solve(&difference)))
                / 2.0;
        let latest = (1.0 + (-log_odds).exp()).recip();
        let smoothed = probability.map_or(latest, |mean| mean + (latest - mean) * PROBABILITY_GAIN);
        let weight = (*probability.insert(smoothed) - DECISIVE_PROBABILITY)
            / (1.0 - 2.0 * DECISIVE_PROBABILITY);
        self.condition(index, values, weight.clamp(0.0, 1.0));
    }

    /// Conditions on the components from `index` being `values`, to the degree `weight`. Only the
    /// covariance columns of the motion and the lens are updated.
    fn condition<const N: usize>(&mut self, index: usize, values: SVector<f64, N>, weight: f64) {
        let Some(cholesky) = self.covariance.fixed_view::<N, N>(index, index).cholesky() else {
            return;
        };
        let columns: SMatrix<f64, MAT_VIEW_SIZE, N> =
            self.covariance.fixed_columns::<N>(index).into();
        self.mean +=
            columns * cholesky.solve(&(values - self.mean.fixed_rows::<N>(index))) * weight;
        for column_index in ANGULAR_VELOCITY..VIEW_SIZE {
            let change = columns * cholesky.solve(&columns.row(column_index).transpose());
            self.covariance
                .column_mut(column_index)
                .axpy(-weight, &change, 1.0);
        }
    }
}
