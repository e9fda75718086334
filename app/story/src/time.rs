//! Story time, in whole ticks.

/// Number of ticks per second of story time.
pub const TICKS_PER_SECOND: u32 = 30;

/// Rounds `seconds` to the nearest tick count, with a minimum of 1.
pub fn seconds_to_ticks(seconds: f32) -> u32 {
    ((seconds * TICKS_PER_SECOND as f32).round() as u32).max(1)
}

/// A countdown. It holds no absolute time, so equivalent states compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timer {
    /// The ticks until the timer expires.
    pub remaining_ticks: u32,
    pub(crate) total_ticks: u32,
}

impl Timer {
    /// Starts a timer of `total_ticks`.
    pub fn new(total_ticks: u32) -> Self {
        Self {
            remaining_ticks: total_ticks,
            total_ticks,
        }
    }

    /// Subtracts `ticks` and returns true if the timer has expired.
    pub fn advance(&mut self, ticks: u32) -> bool {
        self.remaining_ticks = self.remaining_ticks.saturating_sub(ticks);
        self.remaining_ticks == 0
    }

    pub(crate) fn is_past_halfway(self) -> bool {
        self.remaining_ticks <= self.total_ticks / 2
    }

    /// Returns the total duration in seconds.
    pub fn duration_seconds(self) -> f32 {
        self.total_ticks as f32 / TICKS_PER_SECOND as f32
    }

    /// Returns the elapsed fraction, from 0 to 1. `tick_fraction` (0 to 1) interpolates toward the
    /// next tick.
    pub fn progress(self, tick_fraction: f32) -> f32 {
        let elapsed_ticks =
            self.total_ticks.saturating_sub(self.remaining_ticks) as f32 + tick_fraction;
        (elapsed_ticks / self.total_ticks.max(1) as f32).min(1.0)
    }
}
