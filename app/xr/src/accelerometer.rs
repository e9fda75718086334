//! Estimates a hand's acceleration from its positions, by finite differences.

use std::collections::VecDeque;

use glam::Vec3;

use crate::{Pose, compute_smoothing_factor};

/// Minimum interval between differenced samples. A shorter one would amplify a millimetre of noise
/// into a shake.
const DIFFERENCE_INTERVAL_SECONDS: f64 = 0.05;
/// The position is sampled this far ahead of the hand, so that wrist rotation contributes.
const TIP_OFFSET_METRES: f32 = 0.08;
/// Maximum hand speed in m/s. A faster step is a tracking correction, and clears the history.
const MAX_SPEED: f32 = 5.0;
/// A fast reach is as strong as a shake. So acceleration is reported only if the path length over
/// `HISTORY_SECONDS` is at least `MIN_PATH_TO_RANGE_RATIO` times its extent.
const HISTORY_SECONDS: f64 = 0.5;
const MIN_PATH_TO_RANGE_RATIO: f32 = 2.2;
/// Time constant of `mean_magnitude`, in seconds.
const ACTIVITY_TIME_CONSTANT: f32 = 0.2;

#[derive(Debug, Default)]
pub struct VirtualAccelerometer {
    history: VecDeque<(f64, Vec3)>,
    /// The acceleration, in m/s², without gravity.
    pub acceleration: Vec3,
    pub mean_magnitude: f32,
}

impl VirtualAccelerometer {
    pub fn update(&mut self, time: f64, delta_seconds: f32, aim: Option<Pose>) {
        let position = aim.map(|pose| pose.position + TIP_OFFSET_METRES * pose.forward());
        let displacement = position
            .zip(self.history.back())
            .map(|(position, previous)| position.distance(previous.1));
        if displacement.is_none_or(|displacement| displacement > MAX_SPEED * delta_seconds) {
            self.history.clear();
        }
        self.history
            .extend(position.map(|position| (time, position)));
        self.history
            .retain(|sample| time - sample.0 <= HISTORY_SECONDS);
        let acceleration = self
            .estimate_acceleration()
            .filter(|_| self.is_oscillating());
        self.acceleration = acceleration.unwrap_or_default();
        self.mean_magnitude += (self.acceleration.length() - self.mean_magnitude)
            * compute_smoothing_factor(delta_seconds, ACTIVITY_TIME_CONSTANT);
    }

    fn is_oscillating(&self) -> bool {
        let positions = || self.history.iter().map(|sample| sample.1);
        let path_length: f32 = positions()
            .zip(positions().skip(1))
            .map(|(a, b)| a.distance(b))
            .sum();
        let range = positions().fold(Vec3::MIN, Vec3::max) - positions().fold(Vec3::MAX, Vec3::min);
        path_length >= MIN_PATH_TO_RANGE_RATIO * range.length()
    }

    fn estimate_acceleration(&self) -> Option<Vec3> {
        let find_earlier_index = |time: f64| {
            self.history
                .iter()
                .rposition(|sample| time - sample.0 >= DIFFERENCE_INTERVAL_SECONDS)
        };
        let last = *self.history.back()?;
        let middle = self.history[find_earlier_index(last.0)?];
        let first = self.history[find_earlier_index(middle.0)?];
        let velocity =
            |from: (f64, Vec3), to: (f64, Vec3)| (to.1 - from.1) / (to.0 - from.0) as f32;
        Some(2.0 * (velocity(middle, last) - velocity(first, middle)) / (last.0 - first.0) as f32)
    }
}
