//! Turns the view of the virtual table with the phone.
//!
//! The view has a yaw and a pitch but no roll, so the horizon stays level with the screen. Both are
//! relative to however the phone is held, and return to the mat when the phone rests.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::prelude::*;
use picnic_vision::ImuSample;

use crate::tracking::DEFAULT_VIEWPOINT;

const GRAVITY: f32 = 9.81;
/// The rate per second at which gravity corrects the pitch.
const GRAVITY_GAIN: f32 = 0.7;
/// The accelerometer is ignored once its magnitude differs from gravity by this many m/s².
const MAX_LINEAR_ACCELERATION: f32 = 2.0;
/// A longer interval between samples is a gap, and is not integrated.
const MAX_SAMPLE_INTERVAL_SECONDS: f32 = 0.25;
/// Seconds without a sample after which the gyroscope counts as absent.
const GYROSCOPE_TIMEOUT_SECONDS: f32 = 1.0;
/// The view's maximum angle above or below the horizon, in radians.
const MAX_ELEVATION: f32 = 1.35;
/// The view is recentred once it has stayed within `REST_TOLERANCE` radians for `REST_SECONDS`.
const REST_TOLERANCE: f32 = 0.15;
const REST_SECONDS: f32 = 4.0;
/// The exponential rate of recentring, per second.
const RECENTRE_RATE: f32 = 3.0;

/// Angles are in radians: a leftward yaw in x, and an upward pitch in y.
#[derive(Resource, Default)]
pub(super) struct TableRotation {
    /// The view's rotation from its default.
    offset: Vec2,
    /// The part of `offset` that recentring has yet to remove.
    pending_correction: Vec2,
    /// The timestamp of the last sample, and the phone's pitch above the horizon then.
    last_estimate: Option<(f64, f32)>,
    seconds_since_sample: f32,
    rest_offset: Vec2,
    rest_seconds: f32,
}

impl TableRotation {
    pub fn get_offset(&self) -> Vec2 {
        self.offset
    }

    pub fn has_gyroscope(&self) -> bool {
        self.last_estimate.is_some()
    }

    /// Integrates `sample`, which is in the axes of the view on the screen.
    pub fn add_sample(&mut self, sample: ImuSample) {
        let angular_velocity = Vec3::from(sample.angular_velocity);
        let acceleration = Vec3::from(sample.acceleration);
        if !angular_velocity.is_finite() || !acceleration.is_finite() {
            return;
        }
        let measured_pitch = acceleration.z.atan2(-acceleration.y);
        let (interval, pitch) = (self.last_estimate)
            .map(|(timestamp, pitch)| ((sample.timestamp_seconds - timestamp) as f32, pitch))
            .filter(|(interval, _)| (0.0..MAX_SAMPLE_INTERVAL_SECONDS).contains(interval))
            .unwrap_or((0.0, measured_pitch));

        // Gravity gives no pitch while the phone accelerates, or while it is along the x axis.
        let linear_acceleration = (acceleration.length() - GRAVITY).abs();
        let gravity_weight = (1.0 - linear_acceleration / MAX_LINEAR_ACCELERATION).max(0.0)
            * (acceleration.yz().length_squared() / GRAVITY.powi(2)).min(1.0);
        let pitch_error = wrap_angle(measured_pitch - pitch - angular_velocity.x * interval);
        let pitch_rate = angular_velocity.x + GRAVITY_GAIN * gravity_weight * pitch_error;
        // This axis bisects the vertical and the screen's up, so that turning the body and turning
        // the wrist both give a yaw of their own angle.
        let yaw_axis = Vec3::new(0.0, -1.0, (pitch / 2.0).tan().clamp(-1.0, 1.0));
        self.offset += Vec2::new(angular_velocity.dot(yaw_axis), pitch_rate) * interval;
        self.limit_offset();
        self.last_estimate = Some((
            sample.timestamp_seconds,
            wrap_angle(pitch + pitch_rate * interval),
        ));
        self.seconds_since_sample = 0.0;
    }

    /// Starts to turn the view back to the mat. The phone's own rotation still adds to it.
    pub fn recentre(&mut self) {
        (self.pending_correction, self.rest_seconds) = (self.offset, 0.0);
    }

    /// Advances by `delta_seconds`. A resting view is recentred unless `should_keep_view`.
    pub fn advance(&mut self, delta_seconds: f32, should_keep_view: bool) {
        self.seconds_since_sample += delta_seconds;
        if self.seconds_since_sample > GYROSCOPE_TIMEOUT_SECONDS {
            self.last_estimate = None;
            self.recentre();
        }
        self.rest_seconds += delta_seconds;
        if should_keep_view || self.offset.distance(self.rest_offset) > REST_TOLERANCE {
            (self.rest_offset, self.rest_seconds) = (self.offset, 0.0);
        } else if self.rest_seconds > REST_SECONDS {
            self.recentre();
        }
        let correction = self.pending_correction * (1.0 - (-RECENTRE_RATE * delta_seconds).exp());
        self.pending_correction -= correction;
        self.offset -= correction;
        self.limit_offset();
    }

    fn limit_offset(&mut self) {
        let default_elevation = DEFAULT_VIEWPOINT.tilt - FRAC_PI_2;
        let [min, max] = [-MAX_ELEVATION, MAX_ELEVATION].map(|limit| limit - default_elevation);
        self.offset = Vec2::new(wrap_angle(self.offset.x), self.offset.y.clamp(min, max));
    }
}

/// Returns `angle` in the range from -π to π.
fn wrap_angle(angle: f32) -> f32 {
    angle - TAU * ((angle + PI) / TAU).floor()
}

#[cfg(test)]
mod tests {
    use super::*;

    const INTERVAL_SECONDS: f32 = 1.0 / 60.0;

    struct SimulatedPhone {
        rotation: TableRotation,
        /// From the view's axes to the room's, in which y is down.
        orientation: Quat,
        bias: Vec3,
        seconds: f64,
    }

    impl SimulatedPhone {
        fn new(pitch: f32) -> Self {
            let mut phone = Self {
                rotation: default(),
                orientation: Quat::from_rotation_x(pitch),
                bias: Vec3::ZERO,
                seconds: 0.0,
            };
            phone.rotate(Vec3::ZERO, 0.1, true);
            phone
        }

        /// Rotates at `angular_velocity`, in the room's axes, for `seconds`.
        fn rotate(&mut self, angular_velocity: Vec3, seconds: f32, should_keep_view: bool) {
            for _ in 0..(seconds / INTERVAL_SECONDS).round() as u32 {
                self.orientation =
                    Quat::from_scaled_axis(angular_velocity * INTERVAL_SECONDS) * self.orientation;
                self.seconds += f64::from(INTERVAL_SECONDS);
                let view_from_room = self.orientation.normalize().inverse();
                self.rotation.add_sample(ImuSample {
                    timestamp_seconds: self.seconds,
                    angular_velocity: (view_from_room * angular_velocity + self.bias).into(),
                    acceleration: (view_from_room * Vec3::NEG_Y * GRAVITY).into(),
                });
                self.rotation.advance(INTERVAL_SECONDS, should_keep_view);
            }
        }
    }

    #[test]
    fn view_turns_by_phone_angles_from_any_initial_pitch() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let mut phone = SimulatedPhone::new(-1.57 + 2.0 * rng.f32());
            let expected = Vec2::new(4.0 * rng.f32() - 2.0, rng.f32());
            phone.rotate(Vec3::X * expected.y, 1.0, false);
            phone.rotate(Vec3::NEG_Y * expected.x, 1.0, false);
            let offset = phone.rotation.get_offset();
            assert!(
                offset.distance(expected) < 0.01,
                "{offset}; expected {expected}"
            );
        }
    }

    #[test]
    fn gravity_bounds_pitch_drift() {
        let mut phone = SimulatedPhone::new(-0.6);
        phone.bias = Vec3::X * 0.02;
        phone.rotate(Vec3::ZERO, 60.0, true);
        assert!(phone.rotation.get_offset().length() < 0.04);
    }

    #[test]
    fn resting_view_is_recentred_unless_kept() {
        let mut phone = SimulatedPhone::new(-0.6);
        phone.rotate(Vec3::Y, 1.0, false);
        phone.rotate(Vec3::ZERO, 10.0, true);
        phone.rotate(Vec3::ZERO, 3.5, false);
        assert!(phone.rotation.get_offset().x < -0.99);
        phone.rotate(Vec3::ZERO, 2.5, false);
        assert!(phone.rotation.get_offset().length() < 0.01);
    }

    #[test]
    fn gaps_and_invalid_samples_do_not_turn_view() {
        let mut rotation = TableRotation::default();
        for (timestamp_seconds, speed) in [
            (1.0, 3.0),
            (9.0, 3.0),
            (2.0, 3.0),
            (2.01, f32::NAN),
            (f64::NAN, 3.0),
        ] {
            rotation.add_sample(ImuSample {
                timestamp_seconds,
                angular_velocity: [speed; 3],
                acceleration: [0.0, -GRAVITY, 0.0],
            });
        }
        assert!(rotation.has_gyroscope() && rotation.get_offset() == Vec2::ZERO);
        rotation.advance(1.1, false);
        assert!(!rotation.has_gyroscope());
    }
}
