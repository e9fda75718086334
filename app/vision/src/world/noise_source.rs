//! The causes of error in the predicted state, and their nominal covariances.

use nalgebra::SVector;

use super::state::{
    ANGULAR_ACCELERATION, ANGULAR_VELOCITY, CameraState, DYNAMIC_SIZE, DynamicMatrix, MAT_POSE,
    MAT_VELOCITY, POSITION, ROTATION, VELOCITY,
};
use NoiseSource::*;

/// Noise densities, per √Hz: of a hand's angular jerk in rad/s³, of the gyroscope in rad/s, and of
/// the acceleration of a wrist, the accelerometer and a slid mat in mat widths/s².
const HAND_JERK_DENSITY: f64 = 15.0;
const GYROSCOPE_DENSITY: f64 = 4e-4;
const WRIST_ACCELERATION_DENSITY: f64 = 0.2;
const ACCELEROMETER_DENSITY: f64 = 0.03;
const MAT_ACCELERATION_DENSITY: f64 = 0.1;
/// The densities of a jump in the rotation and the position.
const JUMP_DENSITIES: (f64, f64) = (0.003, 0.02);
/// The error of the interpolated angular velocity and acceleration: each is a constant plus a
/// multiple of the angular acceleration.
const ANGULAR_VELOCITY_ERROR: (f64, f64) = (0.004, 5e-4);
const ANGULAR_ACCELERATION_ERROR: (f64, f64) = (0.3, 0.05);
/// In seconds.
const TIMESTAMP_SIGMA: f64 = 1e-4;

/// A cause of error in the predicted pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoiseSource {
    /// The hand's angular jerk, without a gyroscope.
    HandRotation,
    /// The wrist's acceleration, without an accelerometer.
    HandTranslation,
    Gyroscope,
    Accelerometer,
    /// Jitter in the frames' timestamps.
    FrameTiming,
    /// The mat is being slid.
    MatMotion,
    /// A displacement with no lasting velocity, such as drift that accumulated out of view.
    PoseJump,
}

/// How the scale on a source's nominal covariance adapts.
pub struct ScalePolicy {
    pub min: f64,
    pub initial: f64,
    pub max: f64,
    /// The most by which one implausible innovation multiplies the scale of later frames.
    pub max_growth: f64,
    /// The largest scale that can explain one innovation.
    pub max_inflation: f64,
    /// How unlikely a sudden increase is, as twice the negative log of its probability.
    pub inflation_cost: f64,
    /// The normalised innovation at which the scale is steady. Below 1 it favours less lag.
    pub target_innovation: f64,
}

impl NoiseSource {
    pub const ALL: [Self; 7] = [
        HandRotation,
        HandTranslation,
        Gyroscope,
        Accelerometer,
        FrameTiming,
        MatMotion,
        PoseJump,
    ];

    pub fn get_policy(self) -> ScalePolicy {
        let sensor = ScalePolicy {
            min: 1.0,
            initial: 1.0,
            max: 1e4,
            max_growth: 4.0,
            max_inflation: f64::INFINITY,
            inflation_cost: 10.0,
            target_innovation: 1.0,
        };
        let hand = ScalePolicy {
            min: 0.01,
            max_growth: f64::INFINITY,
            inflation_cost: 4.0,
            ..sensor
        };
        let occasional = ScalePolicy {
            min: 0.0,
            initial: 0.0,
            max_growth: f64::INFINITY,
            ..sensor
        };
        match self {
            HandRotation => ScalePolicy {
                max: 1e3,
                target_innovation: 0.5,
                ..hand
            },
            HandTranslation => ScalePolicy {
                target_innovation: 0.4,
                ..hand
            },
            Gyroscope => ScalePolicy {
                max_growth: 20.0,
                ..sensor
            },
            Accelerometer | FrameTiming => sensor,
            MatMotion => ScalePolicy {
                max: 300.0,
                max_inflation: 300.0,
                ..occasional
            },
            PoseJump => ScalePolicy {
                max: 0.0,
                inflation_cost: 14.0,
                ..occasional
            },
        }
    }

    /// Returns the nominal covariance over `duration` seconds, or `None` if this source does not
    /// apply to the sensors in use.
    pub fn compute_covariance(
        self,
        camera: &CameraState,
        duration: f64,
        has_gyroscope: bool,
    ) -> Option<DynamicMatrix> {
        let mut covariance = DynamicMatrix::zeros();
        let mut add_noise = |indices: &[usize], density: f64| {
            add_integrated_noise(&mut covariance, indices, density * density, duration);
        };
        match (self, has_gyroscope, camera.is_accelerometer_used) {
            (HandRotation, false, _) => add_noise(
                &[ROTATION, ANGULAR_VELOCITY, ANGULAR_ACCELERATION],
                HAND_JERK_DENSITY,
            ),
            (HandTranslation, _, false) => {
                add_noise(&[POSITION, VELOCITY], WRIST_ACCELERATION_DENSITY)
            }
            (Gyroscope, true, _) => {
                add_noise(&[ROTATION], GYROSCOPE_DENSITY);
                let acceleration = camera.get_vector(ANGULAR_ACCELERATION).norm();
                for (index, (constant, factor)) in [
                    (ANGULAR_VELOCITY, ANGULAR_VELOCITY_ERROR),
                    (ANGULAR_ACCELERATION, ANGULAR_ACCELERATION_ERROR),
                ] {
                    add_noise(
                        &[index],
                        (constant + factor * acceleration) / duration.sqrt(),
                    );
                }
            }
            (Accelerometer, _, true) => add_noise(&[POSITION, VELOCITY], ACCELEROMETER_DENSITY),
            (FrameTiming, true, _) => {
                let mut error = SVector::<f64, DYNAMIC_SIZE>::zeros();
                for (index, rate_index) in [(ROTATION, ANGULAR_VELOCITY), (POSITION, VELOCITY)] {
                    (error.fixed_rows_mut::<3>(index))
                        .copy_from(&(camera.get_vector(rate_index) * TIMESTAMP_SIGMA));
                }
                covariance = error * error.transpose();
            }
            (MatMotion, ..) => add_noise(&[MAT_POSE, MAT_VELOCITY], MAT_ACCELERATION_DENSITY),
            (PoseJump, ..) => {
                add_noise(&[ROTATION], JUMP_DENSITIES.0);
                add_noise(&[POSITION], JUMP_DENSITIES.1);
            }
            _ => return None,
        }
        Some(covariance)
    }
}

/// Adds white noise of spectral `density` that drives the last of the vectors at `indices` for
/// `duration` seconds. Each earlier vector is the integral of the next.
fn add_integrated_noise(
    covariance: &mut DynamicMatrix,
    indices: &[usize],
    density: f64,
    duration: f64,
) {
    const FACTORIALS: [f64; 3] = [1.0, 1.0, 2.0];
    for (row_order, row) in indices.iter().rev().enumerate() {
        for (column_order, column) in indices.iter().rev().enumerate() {
            let power = (row_order + column_order + 1) as i32;
            let variance = density * duration.powi(power)
                / (f64::from(power) * FACTORIALS[row_order] * FACTORIALS[column_order]);
            (0..3).for_each(|axis| covariance[(row + axis, column + axis)] += variance);
        }
    }
}
