//! Detects the camera approaching the toys.
//!
//! Distances are stored as natural logarithms, so that a difference is the same ratio at any range.

use std::collections::VecDeque;

/// The log distance ratio that counts as an approach: a 25 % decrease, or -ln(0.75).
const MIN_LOG_DECREASE: f32 = 0.288;
/// Maximum duration of that decrease.
const WINDOW_SECONDS: f64 = 2.0;
/// An approach ends if it advances by no more than `MIN_LOG_PROGRESS` in this time.
const STALL_TIMEOUT_SECONDS: f64 = 0.7;
const MIN_LOG_PROGRESS: f32 = 0.04;
const RETREAT_LOG_INCREASE: f32 = 0.1;
/// A median filter of this length rejects an outlier pose, even one that lasts several frames.
const MEDIAN_WINDOW_SECONDS: f64 = 0.3;
const MIN_SAMPLES: usize = 3;
/// Maximum increment across a tracking loss: enough for a dropped frame, too small for a pose jump.
const MAX_LOG_STEP_AFTER_LOSS: f32 = 0.08;
/// Bounds memory use when the clock does not advance.
const MAX_SAMPLES: usize = 1024;
/// Keeps the logarithm finite.
const MIN_DISTANCE: f32 = 0.01;

#[derive(Debug, Default)]
pub struct ApproachDetector {
    samples: VecDeque<DistanceSample>,
    is_tracked: bool,
    median: Option<f32>,
    /// Sum of the median's increments, excluding jumps across tracking losses.
    log_distance: f32,
    /// Recent pairs of time and `log_distance`.
    history: VecDeque<(f64, f32)>,
    /// Time and `log_distance` at which the current, already reported approach last advanced.
    last_progress: Option<(f64, f32)>,
}

#[derive(Debug)]
struct DistanceSample {
    time: f64,
    log_distance: f32,
    follows_loss: bool,
}

impl ApproachDetector {
    pub fn handle_tracking_loss(&mut self) {
        self.is_tracked = false;
    }

    /// Adds a sample, and returns whether it completes an approach.
    pub fn update(&mut self, now: f64, distance: f32) -> bool {
        self.log_distance += self.filter_sample(now, distance);
        if let Some((time, past_log_distance)) = self.last_progress {
            if self.log_distance < past_log_distance - MIN_LOG_PROGRESS {
                self.last_progress = Some((now, self.log_distance));
            } else if now - time > STALL_TIMEOUT_SECONDS
                || self.log_distance > past_log_distance + RETREAT_LOG_INCREASE
            {
                self.last_progress = None;
            }
            return false;
        }
        self.history
            .retain(|&(time, _)| now - time <= WINDOW_SECONDS);
        if self.history.len() == MAX_SAMPLES {
            self.history.pop_front();
        }
        self.history.push_back((now, self.log_distance));
        let has_approached = (self.history.iter()).any(|&(_, past_log_distance)| {
            past_log_distance - self.log_distance >= MIN_LOG_DECREASE
        });
        if has_approached {
            self.history.clear();
            self.last_progress = Some((now, self.log_distance));
        }
        has_approached
    }

    /// Adds a sample to the median filter, and returns the change in the filtered log distance.
    fn filter_sample(&mut self, now: f64, distance: f32) -> f32 {
        self.samples.push_back(DistanceSample {
            time: now,
            log_distance: distance.max(MIN_DISTANCE).ln(),
            follows_loss: !self.is_tracked,
        });
        self.is_tracked = true;
        while self.samples.len() > MAX_SAMPLES
            || (self.samples.len() > MIN_SAMPLES
                && now - self.samples[0].time > MEDIAN_WINDOW_SECONDS)
        {
            self.samples.pop_front();
        }
        let mut log_distances: Vec<_> = self
            .samples
            .iter()
            .map(|sample| sample.log_distance)
            .collect();
        log_distances.sort_by(f32::total_cmp);
        let median = log_distances[log_distances.len() / 2];
        let increment = median - self.median.replace(median).unwrap_or(median);
        if self.samples.iter().any(|sample| sample.follows_loss) {
            increment.clamp(-MAX_LOG_STEP_AFTER_LOSS, MAX_LOG_STEP_AFTER_LOSS)
        } else {
            increment
        }
    }
}
