//! A decoded or synthesised audio clip.

use std::fmt;
use std::sync::{Arc, Weak};

/// The sample rate of every clip, in Hz. The app's sounds need no more bandwidth.
pub const SAMPLE_RATE: f32 = 24_000.0;
/// Samples per loudness measurement: 20 ms.
const ENVELOPE_BLOCK_SIZE: usize = 480;

/// A mono sound. Cloning it shares the samples.
#[derive(Clone, PartialEq)]
pub struct Clip(Arc<ClipData>);

#[derive(PartialEq)]
struct ClipData {
    samples: Vec<f32>,
    /// Each block's RMS, as a fraction of the maximum.
    envelope: Vec<f32>,
}

impl Clip {
    /// Creates a clip from `samples`, scaled so that the largest magnitude is `peak`.
    pub(crate) fn new(mut samples: Vec<f32>, peak: f32) -> Self {
        normalise_peak(&mut samples, peak);
        let mut envelope: Vec<f32> = samples
            .chunks(ENVELOPE_BLOCK_SIZE)
            .map(|block| {
                block
                    .iter()
                    .map(|sample| sample * sample)
                    .sum::<f32>()
                    .sqrt()
            })
            .collect();
        normalise_peak(&mut envelope, 1.0);
        Self(Arc::new(ClipData { samples, envelope }))
    }

    /// Creates a clip that is only played: its loudness is always 0.
    pub(crate) fn without_envelope(samples: Vec<f32>) -> Self {
        let envelope = Vec::new();
        Self(Arc::new(ClipData { samples, envelope }))
    }

    pub(crate) fn downgrade(&self) -> WeakClip {
        WeakClip(Arc::downgrade(&self.0))
    }

    /// Returns the duration in seconds.
    pub fn duration_seconds(&self) -> f32 {
        self.0.samples.len() as f32 / SAMPLE_RATE
    }

    /// Returns the loudness at `time_seconds`, from 0 in silence or outside the clip to 1 at its
    /// maximum. It is interpolated, for lip sync.
    pub fn sample_loudness(&self, time_seconds: f32) -> f32 {
        if !(0.0..self.duration_seconds()).contains(&time_seconds) {
            return 0.0;
        }
        let block_position = time_seconds * SAMPLE_RATE / ENVELOPE_BLOCK_SIZE as f32 + 0.5;
        let level = |index: usize| self.0.envelope.get(index).copied().unwrap_or(0.0);
        let previous_level = (block_position as usize).checked_sub(1).map_or(0.0, level);
        (previous_level
            + (level(block_position as usize) - previous_level) * block_position.fract())
        .clamp(0.0, 1.0)
    }

    pub(crate) fn samples(&self) -> &[f32] {
        &self.0.samples
    }
}

/// Identifies a clip without keeping its samples in memory.
pub struct WeakClip(Weak<ClipData>);

impl WeakClip {
    pub fn points_to(&self, clip: &Clip) -> bool {
        self.0.as_ptr() == Arc::as_ptr(&clip.0)
    }

    pub fn is_dropped(&self) -> bool {
        self.0.strong_count() == 0
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Clip({} s)", self.duration_seconds())
    }
}

fn normalise_peak(values: &mut [f32], peak: f32) {
    let max_magnitude = values
        .iter()
        .fold(0.0, |max_magnitude, value| value.abs().max(max_magnitude));
    if max_magnitude > 0.0 {
        let gain = peak / max_magnitude;
        values.iter_mut().for_each(|value| *value *= gain);
    }
}
