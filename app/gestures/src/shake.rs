//! Detects shakes from the mean acceleration amplitude over 0.25 seconds and from direction
//! reversals.

mod amplitude;
mod reversals;
mod sample_interval;

use std::f64::consts::TAU;

use glam::Vec3;

use crate::Interaction;
use amplitude::AmplitudeWindow;
use reversals::ReversalDetector;
use sample_interval::SampleIntervalEstimator;

/// The accelerometer reading of a device lying on a table, in m/s².
pub const RESTING_ACCELERATION: [f32; 3] = [0.0, 0.0, 9.81];

/// Mean amplitudes over the window, in m/s², that start and sustain a shake.
const START_AMPLITUDE: f32 = 3.0;
const SUSTAIN_AMPLITUDE: f32 = 2.3;
/// Grace period for which a shake continues below `SUSTAIN_AMPLITUDE`, because a low sample rate
/// may miss some peaks.
const RELEASE_SECONDS: f64 = 0.35;
/// Weight of acceleration along gravity. Running moves a phone as hard and as fast as a small
/// child's shake, but mostly vertically.
const VERTICAL_WEIGHT: f32 = 0.38;
/// Samples are clamped to this, in m/s², to limit the effect of an impact.
const MAX_AMPLITUDE: f32 = 8.0;
/// Time constant of the low-pass filter that estimates gravity, in seconds.
const GRAVITY_TIME_CONSTANT: f32 = 0.25;
/// Sample timeout, after which the sensor is assumed to have stopped.
const SAMPLE_TIMEOUT_SECONDS: f64 = 0.5;
/// Maximum valid acceleration in m/s², above the range of any phone's sensor.
const MAX_VALID_ACCELERATION: f32 = 1e4;

/// Returns the acceleration, including gravity, of a synthetic shake at `seconds_since_start`.
pub fn simulate_shake(seconds_since_start: f64) -> [f32; 3] {
    // An ellipse, so that no sample rate can hit only its zero crossings.
    let (sin, cos) = (TAU * 3.7 * seconds_since_start).sin_cos();
    [
        RESTING_ACCELERATION[0] + 18.0 * sin as f32,
        RESTING_ACCELERATION[1] + 9.0 * cos as f32,
        RESTING_ACCELERATION[2],
    ]
}

#[derive(Debug, Default)]
pub struct ShakeDetector {
    motion: Option<MotionState>,
    /// During a shake, the last time at which its amplitude was above the threshold.
    last_strong_time: Option<f64>,
}

impl ShakeDetector {
    pub fn handle_sample(&mut self, time: f64, acceleration: [f32; 3]) -> Option<Interaction> {
        let acceleration = Vec3::from(acceleration);
        let is_in_range = acceleration
            .abs()
            .cmplt(Vec3::splat(MAX_VALID_ACCELERATION))
            .all();
        if !time.is_finite() || !is_in_range {
            return None;
        }
        let Some(motion) = self
            .motion
            .as_mut()
            .filter(|motion| motion.is_current(time))
        else {
            self.motion = Some(MotionState::new(time, acceleration));
            return self.end_shake();
        };
        motion.add_sample(time, acceleration);
        let amplitude = motion.amplitude_window.compute_mean();
        match self.last_strong_time {
            None if amplitude >= START_AMPLITUDE && motion.reversals.is_oscillating() => {
                self.last_strong_time = Some(time);
                Some(Interaction::ShakeStart)
            }
            Some(_) if amplitude >= SUSTAIN_AMPLITUDE && motion.reversals.has_recent_reversal() => {
                self.last_strong_time = Some(time);
                None
            }
            Some(last_strong_time) if time - last_strong_time >= RELEASE_SECONDS => {
                self.end_shake()
            }
            _ => None,
        }
    }

    pub fn advance(&mut self, time: f64) -> Option<Interaction> {
        self.motion.take_if(|motion| !motion.is_current(time))?;
        self.end_shake()
    }

    pub fn is_shaking(&self) -> bool {
        self.last_strong_time.is_some()
    }

    fn end_shake(&mut self) -> Option<Interaction> {
        self.last_strong_time.take().map(|_| Interaction::ShakeEnd)
    }
}

/// The filter state for an uninterrupted sequence of samples.
#[derive(Debug)]
struct MotionState {
    time: f64,
    sample_interval: SampleIntervalEstimator,
    gravity: Vec3,
    amplitude_window: AmplitudeWindow,
    reversals: ReversalDetector,
}

impl MotionState {
    fn new(time: f64, gravity: Vec3) -> Self {
        Self {
            time,
            sample_interval: SampleIntervalEstimator::default(),
            gravity,
            amplitude_window: AmplitudeWindow::default(),
            reversals: ReversalDetector::default(),
        }
    }

    fn is_current(&self, time: f64) -> bool {
        (time - self.time).abs() <= SAMPLE_TIMEOUT_SECONDS
    }

    fn add_sample(&mut self, time: f64, acceleration: Vec3) {
        let seconds = self
            .sample_interval
            .add_sample((time - self.time).max(0.0) as f32);
        self.time = self.time.max(time);
        let weighted = self.remove_gravity(acceleration, seconds);
        self.amplitude_window.add_sample(weighted.length(), seconds);
        self.reversals.add_sample(weighted, seconds);
    }

    /// Returns the weighted, clamped linear part of `acceleration`, and advances the gravity
    /// estimate by `seconds`.
    fn remove_gravity(&mut self, acceleration: Vec3, seconds: f32) -> Vec3 {
        let linear_acceleration = acceleration - self.gravity;
        let vertical_component =
            linear_acceleration.dot(self.gravity) / self.gravity.length_squared().max(1.0);
        let weighted =
            linear_acceleration + (VERTICAL_WEIGHT - 1.0) * vertical_component * self.gravity;
        // The gain is clamped too, so that an impact does not disturb the gravity estimate.
        let filter_gain = (1.0 - (-seconds / GRAVITY_TIME_CONSTANT).exp()) * MAX_AMPLITUDE
            / linear_acceleration.length().max(MAX_AMPLITUDE);
        self.gravity += filter_gain * linear_acceleration;
        // Compensates for the gravity update, without which low sample rates would read stronger.
        let scale = (1.0 - filter_gain / 2.0).min(MAX_AMPLITUDE / weighted.length());
        scale * weighted
    }
}
