//! Finds a gyroscope's clock offset, axes and unit by correlating it with the camera's rotation.
//! A gyroscope is not used until it has been aligned.

use nalgebra::{Matrix3, Vector3};

use super::history::ImuHistory;

/// The candidate clock offsets are multiples of `OFFSET_STEP` seconds, up to 0.2 s either way.
const OFFSET_STEP: f64 = 0.005;
const OFFSET_COUNT: usize = 81;
/// The fraction of the accumulated sums retained at each frame.
const FORGETTING_FACTOR: f64 = 0.97;
/// The weight of frames needed to accept the documented axes and unit, and to accept others.
const MIN_WEIGHT: f64 = 6.0;
const MIN_REMAPPED_WEIGHT: f64 = 12.0;
/// The maximum fraction of the camera's angular velocity variance that may be unexplained.
const MAX_RESIDUAL_FRACTION: f64 = 0.4;
/// The minimum of the weight times the negative log of that fraction, so fewer frames must fit better.
const MIN_EVIDENCE: f64 = 13.0;
/// A camera whose angular velocity has a lower standard deviation, in rad/s, is uninformative.
const MIN_SIGNAL_SIGMA: f64 = 0.015;
/// Other axes or units must reduce the residual by this factor.
const REMAPPING_PENALTY: f64 = 2.0;
/// The relative scale error of a gyroscope whose unit is right.
const SCALE_SIGMA: f64 = 0.005;
const PERMUTATIONS: [[usize; 3]; 6] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
    [2, 0, 1],
    [2, 1, 0],
];

/// How a gyroscope's readings relate to the camera's angular velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GyroscopeAlignment {
    /// The signed permutation from the sensor's axes to the camera's.
    pub axes: Matrix3<f64>,
    /// The factor from the sensor's unit to rad/s.
    pub unit_factor: f64,
    /// The standard deviation of `unit_factor`, relative to it.
    pub unit_factor_sigma: f64,
    /// The sensor's clock minus the camera's, in seconds, and its standard deviation.
    pub clock_offset: f64,
    pub clock_offset_sigma: f64,
    /// The bias in rad/s, in the camera's axes.
    pub bias: Vector3<f64>,
}

/// Weighted sums of the camera's and the sensor's angular velocities, at one clock offset.
#[derive(Clone, Copy, Default)]
struct Moments {
    weight: f64,
    camera_sum: Vector3<f64>,
    sensor_sum: Vector3<f64>,
    camera_squares: f64,
    sensor_squares: f64,
    products: Matrix3<f64>,
}

/// The best axes and unit at one clock offset.
struct Candidate {
    residual_fraction: f64,
    axes: Matrix3<f64>,
    unit_factor: f64,
    /// The least-squares unit factor, which is noisy.
    fitted_factor: f64,
}

pub struct GyroscopeAligner {
    moments: Box<[Moments; OFFSET_COUNT]>,
}

impl GyroscopeAligner {
    pub fn new() -> Self {
        Self {
            moments: Box::new([Moments::default(); _]),
        }
    }

    pub fn reset(&mut self) {
        self.moments.fill(Moments::default());
    }

    /// Adds the camera's mean `angular_velocity` from `start_time` to `end_time`, and returns the
    /// alignment if the evidence is sufficient.
    pub fn add_rotation(
        &mut self,
        angular_velocity: Vector3<f64>,
        [start_time, end_time]: [f64; 2],
        history: &ImuHistory,
    ) -> Option<GyroscopeAlignment> {
        let mut residuals = [f64::INFINITY; OFFSET_COUNT];
        let mut best: Option<(usize, Candidate)> = None;
        for (index, moments) in self.moments.iter_mut().enumerate() {
            let offset = compute_offset(index);
            let Some(reading) =
                history.average_angular_velocity(start_time + offset, end_time + offset)
            else {
                continue;
            };
            moments.accumulate(angular_velocity, reading);
            let Some(candidate) = moments.find_best_candidate() else {
                continue;
            };
            residuals[index] = candidate.residual_fraction;
            if (best.as_ref()).is_none_or(|(_, best)| residuals[index] < best.residual_fraction) {
                best = Some((index, candidate));
            }
        }
        let (index, best) = best?;
        let moments = &self.moments[index];
        let is_remapped = best.axes * best.unit_factor != Matrix3::identity();
        if best.residual_fraction > MAX_RESIDUAL_FRACTION
            || moments.weight * -best.residual_fraction.ln() < MIN_EVIDENCE
            || (is_remapped && moments.weight < MIN_REMAPPED_WEIGHT)
        {
            return None;
        }
        let plausible_count = (residuals.iter())
            .filter(|&&residual| residual < 2.0 * best.residual_fraction)
            .count();
        let fit_sigma = (best.residual_fraction / moments.weight).sqrt();
        Some(GyroscopeAlignment {
            axes: best.axes,
            unit_factor: best.unit_factor,
            unit_factor_sigma: match best.unit_factor {
                1.0 => ((best.fitted_factor - 1.0).abs() - fit_sigma / 2.0).max(SCALE_SIGMA),
                _ => fit_sigma + 2.0 * SCALE_SIGMA,
            },
            clock_offset: compute_offset(index),
            clock_offset_sigma: OFFSET_STEP * (plausible_count as f64 / 2.0).max(1.0),
            bias: (best.axes * moments.sensor_sum * best.unit_factor - moments.camera_sum)
                / moments.weight,
        })
    }
}

impl Moments {
    fn accumulate(&mut self, camera: Vector3<f64>, sensor: Vector3<f64>) {
        *self = Self {
            weight: self.weight * FORGETTING_FACTOR + 1.0,
            camera_sum: self.camera_sum * FORGETTING_FACTOR + camera,
            sensor_sum: self.sensor_sum * FORGETTING_FACTOR + sensor,
            camera_squares: self.camera_squares * FORGETTING_FACTOR + camera.norm_squared(),
            sensor_squares: self.sensor_squares * FORGETTING_FACTOR + sensor.norm_squared(),
            products: self.products * FORGETTING_FACTOR + camera * sensor.transpose(),
        };
    }

    /// Means are removed, so that the sensor's bias has no effect.
    fn find_best_candidate(&self) -> Option<Candidate> {
        let camera_energy = self.camera_squares - self.camera_sum.norm_squared() / self.weight;
        if self.weight < MIN_WEIGHT || camera_energy < self.weight * MIN_SIGNAL_SIGMA.powi(2) {
            return None;
        }
        let sensor_energy = self.sensor_squares - self.sensor_sum.norm_squared() / self.weight;
        let products = self.products - self.camera_sum * self.sensor_sum.transpose() / self.weight;
        let best_axes = (PERMUTATIONS.iter())
            .map(|columns| {
                Matrix3::from_fn(|row, column| {
                    f64::from(columns[row] == column).copysign(products[(row, column)])
                })
            })
            .max_by(|a, b| a.dot(&products).total_cmp(&b.dot(&products)))?;
        let fitted_factor = best_axes.dot(&products) / sensor_energy.max(f64::MIN_POSITIVE);
        let create_candidate = |axes: Matrix3<f64>, unit_factor: f64, penalty: f64| {
            let explained_energy =
                unit_factor * (2.0 * axes.dot(&products) - unit_factor * sensor_energy);
            Candidate {
                residual_fraction: penalty * (1.0 - explained_energy / camera_energy).max(1e-4),
                axes,
                unit_factor,
                fitted_factor,
            }
        };
        [
            create_candidate(Matrix3::identity(), 1.0, 1.0),
            create_candidate(best_axes, 1.0, REMAPPING_PENALTY.sqrt()),
            create_candidate(best_axes, fitted_factor, REMAPPING_PENALTY),
        ]
        .into_iter()
        .min_by(|a, b| a.residual_fraction.total_cmp(&b.residual_fraction))
    }
}

fn compute_offset(index: usize) -> f64 {
    (index as f64 - (OFFSET_COUNT / 2) as f64) * OFFSET_STEP
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::imu::ImuSample;

    #[test]
    fn recovers_any_axes_unit_offset_and_bias() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let columns = PERMUTATIONS[rng.usize(..6)];
            let signs = Vector3::from_fn(|_, _| if rng.bool() { 1.0 } else { -1.0 });
            let axes =
                Matrix3::from_fn(|row, column| f64::from(columns[row] == column) * signs[row]);
            let unit_factor = [1.0, 1f64.to_radians(), 1f64.to_degrees()][rng.usize(..3)];
            let (clock_offset, bias) = (0.36 * rng.f64() - 0.18, Vector3::new(0.03, -0.02, 0.01));
            let frequencies = Vector3::from_fn(|axis, _| 4.0 + 5.0 * axis as f64 + 3.0 * rng.f64());
            let compute_rate =
                |time: f64| frequencies.map(|frequency| 0.2 * (frequency * time).sin());

            let mut history = ImuHistory::new();
            for time in (-50..200).map(|index| f64::from(index) / 100.0) {
                let reading = axes.transpose() * (compute_rate(time) + bias) / unit_factor;
                history.add_sample(ImuSample {
                    timestamp_seconds: time + clock_offset,
                    angular_velocity: reading.cast().into(),
                    acceleration: [0.0; 3],
                });
            }
            let mut aligner = GyroscopeAligner::new();
            let mut alignment = None;
            for time in (0..30).map(|index| f64::from(index) / 30.0) {
                alignment = aligner.add_rotation(
                    compute_rate(time),
                    [time - 1.0 / 60.0, time + 1.0 / 60.0],
                    &history,
                );
            }
            let actual = alignment.unwrap();
            assert_eq!(actual.axes, axes);
            assert!(
                (actual.unit_factor / unit_factor - 1.0).abs() < 0.03,
                "{actual:?}"
            );
            assert!(
                (actual.clock_offset - clock_offset).abs() < OFFSET_STEP,
                "{actual:?}"
            );
            assert!((actual.bias - bias).norm() < 0.005, "{actual:?}");
        }
    }
}
