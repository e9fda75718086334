//! Detects repeated direction reversals. Turning a phone over or putting it down is as strong as a
//! shake, but does not oscillate.

use glam::Vec3;

/// Minimum acceleration in m/s². The direction of a weaker acceleration is ignored.
const MIN_ACCELERATION: f32 = 3.0;
/// Minimum velocity change per swing, in m/s. The ringing after an impact is too brief to reach it.
const MIN_VELOCITY_CHANGE: f32 = 0.2;
/// A shake reverses twice within `FAST_WINDOW_SECONDS`, or four times within `SLOW_WINDOW_SECONDS`.
const FAST_WINDOW_SECONDS: f32 = 0.32;
const SLOW_WINDOW_SECONDS: f32 = 1.8;
/// Reversal timeout, after which any remaining motion (running, for example) is not a shake.
const REVERSAL_TIMEOUT_SECONDS: f32 = 1.2;

#[derive(Debug)]
pub struct ReversalDetector {
    swing: Option<Swing>,
    /// The velocity change accumulated against `swing`.
    opposing_velocity: Vec3,
    /// Seconds since each reversal, newest first.
    reversal_ages: [f32; 4],
}

#[derive(Debug)]
struct Swing {
    /// The velocity change, summed over the swing's samples, because the first may be perpendicular to
    /// the shake.
    velocity_change: Vec3,
    age_seconds: f32,
}

impl Default for ReversalDetector {
    fn default() -> Self {
        Self {
            swing: None,
            opposing_velocity: Vec3::ZERO,
            reversal_ages: [f32::INFINITY; 4],
        }
    }
}

impl ReversalDetector {
    pub fn add_sample(&mut self, acceleration: Vec3, seconds: f32) {
        self.advance_time(seconds);
        let opposing_velocity = std::mem::take(&mut self.opposing_velocity);
        if acceleration.length() < MIN_ACCELERATION {
            return;
        }
        match &mut self.swing {
            Some(swing) if swing.velocity_change.dot(acceleration) >= 0.0 => {
                swing.velocity_change += seconds * acceleration;
            }
            _ => self.accumulate_opposing(opposing_velocity + seconds * acceleration),
        }
    }

    pub fn is_oscillating(&self) -> bool {
        self.reversal_ages[1] <= FAST_WINDOW_SECONDS || self.reversal_ages[3] <= SLOW_WINDOW_SECONDS
    }

    pub fn has_recent_reversal(&self) -> bool {
        self.reversal_ages[0] <= REVERSAL_TIMEOUT_SECONDS
    }

    fn advance_time(&mut self, seconds: f32) {
        self.reversal_ages = self.reversal_ages.map(|age| age + seconds);
        self.swing.take_if(|swing| {
            swing.age_seconds += seconds;
            swing.age_seconds > REVERSAL_TIMEOUT_SECONDS
        });
    }

    fn accumulate_opposing(&mut self, velocity_change: Vec3) {
        if velocity_change.length() < MIN_VELOCITY_CHANGE {
            self.opposing_velocity = velocity_change;
            return;
        }
        let swing = Swing {
            velocity_change,
            age_seconds: 0.0,
        };
        if self.swing.replace(swing).is_some() {
            self.reversal_ages.rotate_right(1);
            self.reversal_ages[0] = 0.0;
        }
    }
}
