//! The moving average of the amplitude over 0.25 seconds.

use std::collections::VecDeque;

const WINDOW_SECONDS: f32 = 0.25;
/// Samples are merged into bins of at least this duration, which bounds memory use.
const BIN_SECONDS: f32 = 0.01;

/// The bins that overlap the window, newest first.
#[derive(Debug, Default)]
pub struct AmplitudeWindow(VecDeque<Bin>);

#[derive(Debug, Default)]
struct Bin {
    seconds: f32,
    integral: f32,
}

impl AmplitudeWindow {
    pub fn add_sample(&mut self, amplitude: f32, seconds: f32) {
        if self.0.front().is_none_or(|bin| bin.seconds >= BIN_SECONDS) {
            self.0.truncate(self.iter_integrals().count());
            self.0.push_front(Bin::default());
        }
        self.0[0].seconds += seconds;
        self.0[0].integral += amplitude * seconds;
    }

    pub fn compute_mean(&self) -> f32 {
        self.iter_integrals().sum::<f32>() / WINDOW_SECONDS
    }

    /// Returns each bin's integral inside the window. The oldest bin may overlap it only partly.
    fn iter_integrals(&self) -> impl Iterator<Item = f32> {
        self.0
            .iter()
            .scan(WINDOW_SECONDS, |remaining_seconds, bin| {
                let integral = (*remaining_seconds > 0.0)
                    .then(|| bin.integral * (*remaining_seconds / bin.seconds).min(1.0));
                *remaining_seconds -= bin.seconds;
                integral
            })
    }
}
