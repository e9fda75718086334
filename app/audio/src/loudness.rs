//! Normalises the loudness of recordings with a gated RMS measurement.

use crate::Clip;

const TARGET_RMS: f32 = 0.14;
const MAX_PEAK: f32 = 0.9;
/// Limits the amplification of background noise.
const MAX_GAIN: f32 = 60.0;
/// Samples per measurement block (50 ms).
const BLOCK_SIZE: usize = 1200;
/// Blocks below this fraction of the mean power are pauses, and are excluded.
const GATE_FRACTION: f32 = 0.1;

pub fn normalise_loudness(samples: Vec<f32>) -> Clip {
    let power = |block: &[f32]| {
        block.iter().map(|sample| sample * sample).sum::<f32>() / block.len() as f32
    };
    let mean = |powers: &[f32]| powers.iter().sum::<f32>() / powers.len().max(1) as f32;
    let mut powers: Vec<f32> = samples.chunks(BLOCK_SIZE).map(power).collect();
    let gate = GATE_FRACTION * mean(&powers);
    powers.retain(|&power| power > gate);
    // An empty sum is -0.0, which would make the gain negative infinity.
    let gain = (TARGET_RMS / mean(&powers).abs().sqrt()).min(MAX_GAIN);
    let peak = samples
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak));
    Clip::new(samples, (peak * gain).min(MAX_PEAK))
}
