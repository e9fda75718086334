//! Maps a camera's timestamps to the IMU's clock, where the two clocks are unrelated.

/// The rate at which the clocks may drift apart, in seconds per second.
const MAX_DRIFT_RATE: f64 = 2e-4;
/// A frame that is this much later than the fastest one means that the source's clock has paused.
const MAX_EXCESS_LATENCY_SECONDS: f64 = 0.5;
/// A shorter interval between frames means that the source's clock has restarted or is absent.
const MIN_INTERVAL_SECONDS: f64 = 1e-3;

/// A minimum-latency estimate of the offset between two clocks.
///
/// Arrival times are on the right clock but have jitter, and capture times are exact but have an
/// unknown origin. The least delayed frame gives the offset, plus a constant latency that the
/// tracker estimates.
#[derive(Default)]
pub struct ClockAligner {
    /// The previous frame's capture time, and the offset that was added to it.
    previous_frame: Option<(f64, f64)>,
}

impl ClockAligner {
    /// Returns `capture_seconds` on the clock of `arrival_seconds`. After a discontinuity in the
    /// capture times, it returns `arrival_seconds`.
    pub fn align_timestamp(&mut self, capture_seconds: f64, arrival_seconds: f64) -> f64 {
        let mut offset = arrival_seconds - capture_seconds;
        if let Some((previous_seconds, previous_offset)) = self.previous_frame {
            let interval = capture_seconds - previous_seconds;
            if interval >= MIN_INTERVAL_SECONDS
                && offset - previous_offset <= MAX_EXCESS_LATENCY_SECONDS
            {
                offset = offset.min(previous_offset + MAX_DRIFT_RATE * interval);
            }
        }
        self.previous_frame = Some((capture_seconds, offset));
        capture_seconds + offset
    }
}
