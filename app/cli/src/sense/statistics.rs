//! Detects a trace in the wrong units, which would otherwise look like one with no gestures.

/// Minimum plausible mean acceleration, in m/s². Gravity alone measures 9.8, or 1 in a trace that
/// is in g.
const MIN_MEAN_ACCELERATION: f64 = 4.0;
/// Maximum plausible sample interval. A 100 Hz trace with timestamps in milliseconds has intervals
/// of 10.
const MAX_SAMPLE_INTERVAL_SECONDS: f64 = 0.5;

#[derive(Default)]
pub struct TraceStatistics {
    has_touch: bool,
    sample_count: u64,
    total_magnitude: f64,
    long_interval_count: u64,
    last_time: Option<f64>,
}

impl TraceStatistics {
    pub fn add_sample(&mut self, time: f64, acceleration: Option<[f32; 3]>, is_touch: bool) {
        self.has_touch |= is_touch;
        if let Some([x, y, z]) = acceleration {
            let interval = self
                .last_time
                .replace(time)
                .map_or(0.0, |last_time| time - last_time);
            self.sample_count += 1;
            self.total_magnitude += f64::from(x.hypot(y).hypot(z));
            self.long_interval_count += u64::from(interval > MAX_SAMPLE_INTERVAL_SECONDS);
        }
    }

    pub fn get_warning(&self) -> Option<&'static str> {
        if self.sample_count == 0 && !self.has_touch {
            Some("no line has `accel` or `touch`")
        } else if 2 * self.long_interval_count > self.sample_count {
            Some("`accel` is sampled far below 10 Hz; `t` must be in seconds")
        } else if self.total_magnitude < MIN_MEAN_ACCELERATION * self.sample_count as f64 {
            Some(
                "the mean magnitude of `accel` is too small to include gravity; it must be in m/s², with gravity included",
            )
        } else {
            None
        }
    }
}
