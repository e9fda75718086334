//! The iterated Kalman update from the mat's patches.
//!
//! Hundreds of measurements depend on the state only through the mat's view, so they are fitted in
//! that smaller space, and the result is regressed onto the state.

use nalgebra::{Cholesky, Const, Matrix6};

use super::filter::{Filter, StateVector, add_scaled};
use super::mat_equations::MatEquations;
use super::process_noise::{NoiseAdaptation, ProcessNoise};
use super::state::{CameraState, DYNAMIC_SIZE, HEIGHTS, ViewJacobian};
use super::surface_prior::SurfacePrior;
use super::view::{HEIGHT_COUNT, MAT_VIEW_SIZE, MatView, MatViewMatrix, MatViewVector, VIEW_SIZE};
use crate::correspondence::Correspondence;
use crate::homography::Point;
use crate::patch_tracking::MAX_PATCHES;

const MAX_ITERATIONS: usize = 8;
/// Iteration stops after a step whose squared length, in standard deviations, is below this.
const CONVERGED_STEP: f64 = 10.0;
/// The projection is linear over a pose increment of this length.
const MAX_LINEAR_STEP: f64 = 0.02;
/// The maximum median squared residual of a tentative measurement.
const MAX_TENTATIVE_ERROR: f64 = 30.0;
/// The relative increase in the diagonal that lets a singular matrix be factorised.
const REGULARISATION: f64 = 1e-9;
/// The number of patches whose fit understates their error by half.
const OVERFITTING_COUNT: f64 = 12.0;
/// If a change of shape explains more than this squared residual, in variances, this fraction of the
/// heights' prior variance is added.
const MIN_RESHAPING_SCORE: f64 = 25.0;
const RESHAPING_FRACTION: f64 = 0.02;
/// Overlapping patches have correlated errors, so their variance is scaled by this factor.
const VARIANCE_INFLATION: f64 = 2.0;
/// The lower limit of observed over predicted measurement variance.
const MIN_RESIDUAL_VARIANCE: f64 = 0.02;
/// The squared residual, in medians, at which a patch has half its weight.
const OUTLIER_SCALE: f64 = 6.0;
/// The weight in the first iteration of a match that the homography does not explain.
const MIN_INITIAL_WEIGHT: f64 = 0.01;

/// The working buffers of the update.
pub struct MatUpdater {
    weights: Vec<f64>,
    squared_errors: Vec<f64>,
    /// The median of `squared_errors`, in predicted variances.
    median_error: f64,
    cross_covariance: Vec<StateVector>,
}

/// The mat's patches in one frame.
pub struct MatMeasurement<'a> {
    pub matches: &'a [Correspondence],
    pub half_size: Point,
    pub surface_prior: &'a SurfacePrior,
    /// The factor on the patches' variance.
    pub variance_factor: f64,
    /// The weight, from 0 to 1, of what the patches say beyond the pose.
    pub calibration_weight: f64,
    /// True if the mat was not measured in the last few frames.
    pub is_returning: bool,
    /// If the patches could be a false or imprecise match: the rotational standard deviation above
    /// which they are rejected.
    pub max_rotation_sigma: Option<f64>,
}

/// Why a measurement did not update the filter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UpdateError {
    /// A tentative measurement fits badly, or leaves the tilt uncertain.
    Rejected,
    Singular,
}

/// The posterior distribution of the mat's view.
struct ViewFit {
    /// The posterior mean, as an increment from the prior mean.
    step: MatViewVector,
    prior_information: MatViewMatrix,
    /// The factorised posterior information.
    posterior: Cholesky<f64, Const<MAT_VIEW_SIZE>>,
    pose_covariance: Matrix6<f64>,
    adaptation: NoiseAdaptation,
    /// True if the paper has been pressed or lifted.
    is_reshaped: bool,
}

impl MatUpdater {
    pub fn new() -> Self {
        Self {
            weights: Vec::with_capacity(MAX_PATCHES),
            squared_errors: Vec::with_capacity(MAX_PATCHES),
            median_error: 0.0,
            cross_covariance: vec![StateVector::zeros(); MAT_VIEW_SIZE],
        }
    }

    /// Returns the mat's view, its covariance and its Jacobian, and updates `cross_covariance`.
    pub fn compute_distribution(
        &mut self,
        filter: &Filter,
        half_size: Point,
    ) -> (MatView, MatViewMatrix, ViewJacobian) {
        let (view, jacobian) = filter.camera.linearise_view(CameraState::compute_mat_view);
        let mat_view = MatView {
            view,
            half_size,
            heights: filter.heights,
            blur_gain: 0.0,
        };
        (
            mat_view,
            filter.compute_mat_covariance(&jacobian, &mut self.cross_covariance),
            jacobian,
        )
    }

    /// Updates `filter` with `measurement`, and returns the covariance of the pose from that alone.
    pub fn update_filter(
        &mut self,
        filter: &mut Filter,
        process_noise: &mut ProcessNoise,
        measurement: &MatMeasurement,
    ) -> Result<Matrix6<f64>, UpdateError> {
        let fit = self.fit_view(filter, process_noise, measurement).ok_or(
            match measurement.max_rotation_sigma.is_some() {
                true => UpdateError::Rejected,
                false => UpdateError::Singular,
            },
        )?;
        let is_imprecise = |max_sigma: f64| {
            let variances =
                (0..3).map(|axis| fit.posterior.solve(&MatViewVector::ith(axis, 1.0))[axis]);
            self.median_error > MAX_TENTATIVE_ERROR
                || variances.sum::<f64>() > max_sigma * max_sigma
        };
        if measurement.max_rotation_sigma.is_some_and(is_imprecise) {
            return Err(UpdateError::Rejected);
        }
        process_noise.apply_adaptation(filter, &fit.adaptation);
        if fit.is_reshaped {
            filter.add_noise(
                HEIGHTS,
                &measurement.surface_prior.covariance,
                RESHAPING_FRACTION,
            );
        }
        if fit.is_reshaped || fit.adaptation.extra_noise.is_some() {
            self.compute_distribution(filter, measurement.half_size);
        }
        self.apply_fit(filter, &fit).ok_or(UpdateError::Singular)?;
        Ok(fit.pose_covariance)
    }

    /// Finds the most probable view by Gauss-Newton iteration, with `process_noise` adapted to it.
    fn fit_view(
        &mut self,
        filter: &Filter,
        process_noise: &ProcessNoise,
        measurement: &MatMeasurement,
    ) -> Option<ViewFit> {
        let (prior_view, mut covariance, jacobian) =
            self.compute_distribution(filter, measurement.half_size);
        self.weights.clear();
        (self.weights).extend(
            measurement
                .matches
                .iter()
                .map(|correspondence| correspondence.weight.max(MIN_INITIAL_WEIGHT)),
        );
        // The residual variance is not known before a fit, so the pose is first fitted with no prior.
        let mut step = self.fit_pose(&prior_view, measurement.matches)?;
        let view = prior_view.apply_increment(&step);
        let mut equations = self.linearise_robustly(&view, measurement)?;
        let innovation = equations.compute_pose_innovation(&step, &covariance, &jacobian)?;
        let adaptation = process_noise.explain_innovation(&innovation, measurement.is_returning);
        if let Some(noise) = &adaptation.extra_noise {
            let dynamic_jacobian = jacobian.fixed_columns::<DYNAMIC_SIZE>(0);
            let mut view_covariance = covariance.fixed_view_mut::<VIEW_SIZE, VIEW_SIZE>(0, 0);
            view_covariance += dynamic_jacobian * noise * dynamic_jacobian.transpose();
        }
        let is_reshaped = equations
            .score_reshaping(measurement.surface_prior, RESHAPING_FRACTION)?
            > MIN_RESHAPING_SCORE;
        if is_reshaped {
            let mut height_covariance =
                covariance.fixed_view_mut::<HEIGHT_COUNT, HEIGHT_COUNT>(VIEW_SIZE, VIEW_SIZE);
            height_covariance += measurement.surface_prior.covariance * RESHAPING_FRACTION;
        }

        let prior_information =
            compute_weighted_gram(&covariance.cholesky()?, &MatViewMatrix::identity())?;
        for iteration in 1.. {
            equations.scale_beyond_pose(measurement.calibration_weight)?;
            let gradient = equations.gradient - prior_information * step;
            let posterior = (equations.information + prior_information).cholesky()?;
            let change = posterior.solve(&gradient);
            step += change;
            if change.dot(&gradient) < CONVERGED_STEP || iteration == MAX_ITERATIONS {
                let pose_covariance = equations.compute_pose_covariance()?;
                return Some(ViewFit {
                    step,
                    prior_information,
                    posterior,
                    pose_covariance,
                    adaptation,
                    is_reshaped,
                });
            }
            equations = self.linearise_robustly(&prior_view.apply_increment(&step), measurement)?;
        }
        None
    }

    /// Returns the increment of the pose of `view` that fits `matches`, with their last weights.
    pub fn fit_pose(&self, view: &MatView, matches: &[Correspondence]) -> Option<MatViewVector> {
        let mut step = MatViewVector::zeros();
        for _ in 0..MAX_ITERATIONS {
            let change = MatEquations::new(&view.apply_increment(&step), matches, &self.weights)
                .solve_pose()?;
            step += change;
            if change.norm() < MAX_LINEAR_STEP {
                break;
            }
        }
        Some(step)
    }

    /// Regresses `fit` onto the state of `filter`.
    fn apply_fit(&mut self, filter: &mut Filter, fit: &ViewFit) -> Option<()> {
        let ViewFit {
            step,
            prior_information,
            posterior,
            ..
        } = fit;
        let mut state_step = StateVector::zeros();
        for (column, &factor) in self
            .cross_covariance
            .iter()
            .zip(&(prior_information * step))
        {
            add_scaled(&mut state_step, column, factor);
        }
        // The covariance decreases by C M Cᵀ, where C is the cross-covariance and M is `reduction`.
        let mut reduction =
            prior_information - compute_weighted_gram(posterior, prior_information)?;
        reduction
            .set_diagonal(&(reduction.diagonal() + prior_information.diagonal() * REGULARISATION));
        let reduction = reduction.cholesky()?.unpack_dirty();
        for index in 0..MAT_VIEW_SIZE {
            let (factor, later_columns) = self.cross_covariance[index..].split_first_mut()?;
            *factor *= reduction[(index, index)];
            for (row, column) in (index + 1..).zip(later_columns) {
                add_scaled(factor, column, reduction[(row, index)]);
            }
        }
        state_step
            .sum()
            .is_finite()
            .then(|| filter.apply_update(&state_step, &self.cross_covariance))
    }

    /// Returns the normal equations at `view`, with Cauchy weights and the measurement variance that
    /// the residuals imply.
    fn linearise_robustly(
        &mut self,
        view: &MatView,
        measurement: &MatMeasurement,
    ) -> Option<MatEquations> {
        let MatMeasurement {
            matches,
            variance_factor,
            ..
        } = *measurement;
        self.squared_errors.clear();
        self.squared_errors
            .extend(matches.iter().map(|correspondence| {
                let (point, _) = view.locate_point(correspondence.marker_point);
                (view.view.distortion.solve_exposure(point)).map_or(f64::INFINITY, |exposure| {
                    let residual =
                        correspondence.image_point - view.view.to_pixel(exposure.image_point);
                    residual.dot(&(correspondence.information * residual))
                })
            }));
        self.weights.clone_from(&self.squared_errors);
        let middle = matches.len().checked_sub(1)? / 2;
        let median = self
            .squared_errors
            .select_nth_unstable_by(middle, f64::total_cmp)
            .1
            .max(MIN_RESIDUAL_VARIANCE);
        // A fit to few patches understates their error.
        let overfitting = 1.0 + OVERFITTING_COUNT / matches.len() as f64;
        let variance = VARIANCE_INFLATION * median * overfitting.powi(2) * variance_factor;
        for weight in &mut self.weights {
            *weight = (1.0 + *weight / (OUTLIER_SCALE * median)).recip() / variance;
        }
        self.median_error = median;
        Some(MatEquations::new(view, matches, &self.weights))
    }
}

/// Returns Bᵀ A⁻¹ B, where `factorisation` is of A and `matrix` is B. nalgebra's `inverse` and
/// `tr_mul` use dot products, which are not vectorised.
fn compute_weighted_gram(
    factorisation: &Cholesky<f64, Const<MAT_VIEW_SIZE>>,
    matrix: &MatViewMatrix,
) -> Option<MatViewMatrix> {
    let whitened = factorisation.l_dirty().solve_lower_triangular(matrix)?;
    Some(whitened.transpose() * whitened)
}
