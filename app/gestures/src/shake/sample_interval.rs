//! Estimates the sampling interval. Timestamps alone do not give it, because samples often arrive
//! in batches that are stamped on delivery.

/// Time constant of the exponential average.
const TIME_CONSTANT_SECONDS: f32 = 0.5;

/// Exponentially weighted totals of elapsed time and sample count.
#[derive(Debug, Default)]
pub struct SampleIntervalEstimator {
    weighted_seconds: f32,
    weighted_count: f32,
}

impl SampleIntervalEstimator {
    /// Records a sample stamped `gap_seconds` after the previous one, and returns the mean
    /// interval.
    pub fn add_sample(&mut self, gap_seconds: f32) -> f32 {
        let decay = (-gap_seconds / TIME_CONSTANT_SECONDS).exp();
        self.weighted_seconds = decay * self.weighted_seconds + gap_seconds;
        self.weighted_count = decay * self.weighted_count + 1.0;
        self.weighted_seconds / self.weighted_count
    }
}
