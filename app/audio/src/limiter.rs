//! A look-ahead limiter, which keeps the mix below full scale without clipping.

/// Levels up to this are not attenuated.
const KNEE: f32 = 0.6;
const CEILING: f32 = 0.95;
const RELEASE_SECONDS: f32 = 0.15;
/// The signal is delayed by this many frames, so that the gain can fall before a peak.
const LOOK_AHEAD_FRAMES: usize = 32;

#[derive(Debug)]
pub struct Limiter {
    delay_line: [[f32; 2]; LOOK_AHEAD_FRAMES],
    gains: [f32; LOOK_AHEAD_FRAMES],
    oldest_index: usize,
    peak: f32,
    release_factor: f32,
}

impl Limiter {
    pub fn new(sample_rate: f32) -> Self {
        Self {
            delay_line: [[0.0; 2]; LOOK_AHEAD_FRAMES],
            gains: [1.0; LOOK_AHEAD_FRAMES],
            oldest_index: 0,
            peak: KNEE,
            release_factor: (-1.0 / (RELEASE_SECONDS * sample_rate)).exp(),
        }
    }

    pub fn process_frame(&mut self, frame: [f32; 2]) -> [f32; 2] {
        self.delay_line[self.oldest_index] = frame;
        let floor = (self.peak * self.release_factor).max(KNEE);
        self.peak = (self.delay_line.as_flattened().iter())
            .fold(floor, |peak, sample| peak.max(sample.abs()));
        let (excess, headroom) = (self.peak - KNEE, CEILING - KNEE);
        self.gains[self.oldest_index] =
            (KNEE + headroom * excess / (headroom + excess)) / self.peak;
        self.oldest_index = (self.oldest_index + 1) % LOOK_AHEAD_FRAMES;
        // Each of these gains was computed with the output frame in the delay line, so their mean
        // cannot overshoot.
        let gain = self.gains.iter().sum::<f32>() / LOOK_AHEAD_FRAMES as f32;
        self.delay_line[self.oldest_index].map(|sample| sample * gain)
    }
}
