//! Distinguishes a moving finger from one that only drifts.

use glam::Vec2;

/// Touch slop: the distance in logical pixels that a stationary finger may move. Mobile platforms
/// use 8 to 10.
pub const TOUCH_SLOP: f32 = 24.0;
/// The slop for a resting thumb, which rolls farther when it shifts its grip or lifts.
const RESTING_TOUCH_SLOP: f32 = 48.0;
/// Maximum drift speed, in logical pixels per second. A slow stroke is several times as fast.
const MAX_DRIFT_SPEED: f32 = 10.0;
/// A finger that is stationary for longer than this is resting.
const REST_SECONDS: f64 = 2.5;

/// A finger's reference position, which follows it at up to `MAX_DRIFT_SPEED`.
#[derive(Debug)]
pub struct Anchor {
    pub position: Vec2,
    /// Time at which the anchor was set, in seconds.
    pub start_time: f64,
}

impl Anchor {
    pub fn is_resting(&self, time: f64) -> bool {
        time - self.start_time > REST_SECONDS
    }

    /// Moves toward `finger_position` by at most `MAX_DRIFT_SPEED * delta_seconds`.
    pub fn drift_toward(&mut self, finger_position: Vec2, delta_seconds: f64) {
        let max_step = MAX_DRIFT_SPEED * delta_seconds.max(0.0) as f32;
        self.position = self.position.move_towards(finger_position, max_step);
    }

    /// Returns whether `finger_position` is beyond the touch slop that applies at `time`.
    pub fn is_outside_slop(&self, finger_position: Vec2, time: f64) -> bool {
        let slop = if self.is_resting(time) {
            RESTING_TOUCH_SLOP
        } else {
            TOUCH_SLOP
        };
        self.position.distance(finger_position) > slop
    }
}
