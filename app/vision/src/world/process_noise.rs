//! Adaptive process noise.
//!
//! A phone on a stand, a child's hands and a faulty sensor differ by orders of magnitude, so each
//! source of noise has a scale. The scale follows the gradient of the innovation's likelihood, and
//! jumps when an innovation is implausible.

use nalgebra::{Matrix6, SMatrix, Vector6};

use super::filter::Filter;
use super::noise_source::NoiseSource::{self, Accelerometer, Gyroscope, HandRotation, PoseJump};
use super::state::{
    ACCELEROMETER_BIAS, CLOCK_OFFSET, DYNAMIC_SIZE, DynamicMatrix, GYROSCOPE_BIAS, GYROSCOPE_SCALE,
    LENS,
};

const SOURCE_COUNT: usize = NoiseSource::ALL.len();
/// The squared normalised innovation of a pose above which its cause is looked for.
const ABRUPT_INNOVATION: f64 = 20.0;
/// The factors by which a source's variance can be increased at once.
const INFLATION_FACTORS: [f64; 6] = [3.0, 15.0, 60.0, 250.0, 2e3, 3e4];
/// They apply to at least this scale, and at most this many times a frame.
const MIN_INFLATED_SCALE: f64 = 0.1;
const MAX_INFLATIONS: usize = 3;
/// How quickly the log of a scale follows its normalised gradient, per frame.
const ADAPTATION_RATE: f64 = 0.2;
const MAX_GRADIENT: f64 = 3.0;

/// The random walk of each calibration component: its index, its length, its standard deviation after
/// a second, and the source whose scale multiplies that. Autofocus changes the focal length, and
/// temperature the biases. A sensor that predicts badly may have changed its calibration.
const CALIBRATION_DRIFT: [(usize, usize, f64, Option<NoiseSource>); 7] = [
    (LENS, 1, 5e-4, None),
    (LENS + 1, 1, 5e-4, None),
    (LENS + 2, 2, 1e-4, None),
    (GYROSCOPE_BIAS, 3, 1e-4, Some(Gyroscope)),
    (GYROSCOPE_SCALE, 1, 2e-4, Some(Gyroscope)),
    (CLOCK_OFFSET, 1, 2e-4, Some(Gyroscope)),
    (ACCELEROMETER_BIAS, 3, 2e-3, Some(Accelerometer)),
];

/// The difference between the measured and predicted pose of the mat.
pub struct PoseInnovation {
    pub difference: Vector6<f64>,
    pub covariance: Matrix6<f64>,
    /// The derivative of `difference` with respect to the dynamic state.
    pub jacobian: SMatrix<f64, 6, DYNAMIC_SIZE>,
}

pub struct ProcessNoise {
    /// The factor on each source's nominal covariance.
    scales: [f64; SOURCE_COUNT],
    /// Each source's nominal covariance in this frame, if it applies.
    covariances: Vec<Option<DynamicMatrix>>,
}

/// The process noise that would explain a measurement. It is applied if that is accepted.
pub struct NoiseAdaptation {
    scales: [f64; SOURCE_COUNT],
    pub extra_noise: Option<DynamicMatrix>,
}

impl ProcessNoise {
    pub fn new() -> Self {
        Self {
            scales: NoiseSource::ALL.map(|source| source.get_policy().initial),
            covariances: vec![None; SOURCE_COUNT],
        }
    }

    pub fn get_scale(&self, source: NoiseSource) -> f64 {
        self.scales[source as usize]
    }

    /// Restores the initial scale of each of `sources`.
    pub fn reset_scales(&mut self, sources: &[NoiseSource]) {
        for &source in sources {
            self.scales[source as usize] = source.get_policy().initial;
        }
    }

    /// Raises the scale of `source` to at least `min_scale`.
    pub fn raise_scale(&mut self, source: NoiseSource, min_scale: f64) {
        self.scales[source as usize] = self.get_scale(source).max(min_scale);
    }

    /// Multiplies the scales of both inertial sensors by `factor`, within their limits, and adds any
    /// increase to `filter`.
    pub fn scale_sensor_noise(&mut self, filter: &mut Filter, factor: f64) {
        for source in [Gyroscope, Accelerometer] {
            let (policy, scale) = (source.get_policy(), self.get_scale(source));
            self.scales[source as usize] = (scale * factor).clamp(policy.min, policy.max);
            if let Some(covariance) = &self.covariances[source as usize] {
                filter.add_noise(0, covariance, (self.get_scale(source) - scale).max(0.0));
            }
        }
    }

    /// Adds the noise of the last `duration` seconds to `filter`.
    pub fn add_to_filter(&mut self, filter: &mut Filter, duration: f64, has_gyroscope: bool) {
        for (index, source) in NoiseSource::ALL.into_iter().enumerate() {
            self.covariances[index] =
                source.compute_covariance(&filter.camera, duration, has_gyroscope);
            if let Some(covariance) = &self.covariances[index] {
                filter.add_noise(0, covariance, self.scales[index]);
            }
        }
        for (start, length, sigma, source) in CALIBRATION_DRIFT {
            let sigma = sigma * source.map_or(1.0, |source| self.get_scale(source));
            (start..start + length)
                .for_each(|index| filter.covariance[index][index] += sigma * sigma * duration);
        }
    }

    /// Returns the scales that `innovation` implies and, if it is implausible, the further noise that
    /// explains it best. If the mat `is_returning` to view, the error is not this frame's.
    pub fn explain_innovation(
        &self,
        innovation: &PoseInnovation,
        is_returning: bool,
    ) -> NoiseAdaptation {
        let PoseInnovation {
            difference,
            mut covariance,
            jacobian,
        } = *innovation;
        let pose_noises: [_; SOURCE_COUNT] = std::array::from_fn(|index| {
            (self.covariances[index].as_ref()).map(|noise| jacobian * noise * jacobian.transpose())
        });
        let list_sources = || {
            (NoiseSource::ALL.into_iter().zip(&pose_noises))
                .filter_map(|(source, noise)| Some((source, noise.as_ref()?)))
        };
        // Returns the squared normalised innovation, and twice the negative log-likelihood.
        let evaluate = |covariance: Matrix6<f64>| {
            covariance
                .cholesky()
                .map_or((0.0, f64::INFINITY), |cholesky| {
                    let squared_norm = difference.dot(&cholesky.solve(&difference));
                    (squared_norm, squared_norm + cholesky.ln_determinant())
                })
        };
        let (mut scales, mut extra_noise) = (self.scales, None);
        for _ in 0..MAX_INFLATIONS {
            let (squared_norm, cost) = evaluate(covariance);
            if squared_norm < ABRUPT_INNOVATION {
                break;
            }
            let candidates = list_sources()
                .filter(|(source, _)| !is_returning || matches!(source, PoseJump | HandRotation))
                .flat_map(|(source, noise)| {
                    INFLATION_FACTORS.map(|factor| {
                        let scale = (factor * scales[source as usize].max(MIN_INFLATED_SCALE))
                            .min(source.get_policy().max_inflation);
                        let cost = evaluate(covariance + noise * scale).1;
                        (
                            cost + source.get_policy().inflation_cost,
                            source,
                            noise,
                            scale,
                        )
                    })
                });
            let best_candidate = candidates.min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, source, noise, extra_scale)) = best_candidate.filter(|best| best.0 < cost)
            else {
                break;
            };
            covariance += noise * extra_scale;
            *extra_noise.get_or_insert_with(DynamicMatrix::zeros) +=
                self.covariances[source as usize].unwrap_or_else(DynamicMatrix::zeros)
                    * extra_scale;
            let scale = &mut scales[source as usize];
            *scale = (*scale + extra_scale)
                .min(scale.max(MIN_INFLATED_SCALE) * source.get_policy().max_growth);
        }

        let information = covariance.try_inverse().unwrap_or_default();
        let weighted_difference = information * difference;
        for (source, noise) in list_sources() {
            let (policy, scale) = (source.get_policy(), &mut scales[source as usize]);
            let normalised_innovation = weighted_difference.dot(&(noise * weighted_difference))
                / information.dot(noise).max(f64::MIN_POSITIVE);
            let gradient =
                (normalised_innovation / policy.target_innovation - 1.0).min(MAX_GRADIENT);
            *scale = (*scale * (ADAPTATION_RATE * gradient).exp()).clamp(policy.min, policy.max);
        }
        NoiseAdaptation {
            scales,
            extra_noise,
        }
    }

    pub fn apply_adaptation(&mut self, filter: &mut Filter, adaptation: &NoiseAdaptation) {
        self.scales = adaptation.scales;
        if let Some(noise) = &adaptation.extra_noise {
            filter.add_noise(0, noise, 1.0);
        }
    }
}
