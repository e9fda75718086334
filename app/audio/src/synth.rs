//! Additive and noise synthesis primitives for effects and tunes.

use std::f32::consts::{PI, TAU};

use crate::Clip;
use crate::clip::SAMPLE_RATE;

/// A partial of a note: its frequency ratio and its amplitude.
pub type Partial = (f32, f32);

/// Partials of a rubber-like timbre. The overtones keep low notes audible on a phone's speaker.
pub const RUBBER: &[Partial] = &[(1.0, 1.0), (2.0, 0.35), (3.0, 0.12)];
/// Partials of a marimba-like timbre.
pub const WOOD: &[Partial] = &[(1.0, 1.0), (2.0, 0.08), (3.9, 0.12)];
/// Partials of a bell timbre.
pub const BELL: &[Partial] = &[(1.0, 1.0), (2.0, 0.12)];
/// Partials of a soft horn timbre.
pub const HORN: &[Partial] = &[(1.0, 1.0), (2.0, 0.5), (3.0, 0.25), (4.0, 0.1)];

/// Attack time of a struck note. A shorter one clicks.
const ATTACK_SECONDS: f32 = 0.005;

/// Returns the cubic Hermite step of `progress`, clamped to 0 to 1.
pub fn smoothstep(progress: f32) -> f32 {
    let progress = progress.clamp(0.0, 1.0);
    progress * progress * (3.0 - 2.0 * progress)
}

pub fn lerp(from: f32, to: f32, progress: f32) -> f32 {
    from + (to - from) * progress
}

pub fn semitones_to_ratio(steps: f32) -> f32 {
    (steps / 12.0).exp2()
}

/// A zero-initialised sample buffer that notes are added to.
pub struct SynthBuffer(Vec<f32>);

/// A note's start and duration in seconds, and its amplitude.
#[derive(Clone, Copy)]
pub struct NoteSpan {
    pub start: f32,
    pub seconds: f32,
    pub level: f32,
}

pub fn create_span(start: f32, seconds: f32, level: f32) -> NoteSpan {
    NoteSpan {
        start,
        seconds,
        level,
    }
}

impl SynthBuffer {
    pub fn new(seconds: f32) -> Self {
        Self(vec![0.0; (seconds * SAMPLE_RATE).round() as usize])
    }

    /// Returns the buffer as a clip whose largest magnitude is `peak`.
    pub fn into_clip(self, peak: f32) -> Clip {
        Clip::new(self.0, peak)
    }

    /// Returns the samples of `span`, truncated to the buffer.
    pub fn samples_mut(&mut self, span: NoteSpan) -> &mut [f32] {
        let index = |seconds: f32| ((seconds * SAMPLE_RATE).round() as usize).min(self.0.len());
        let range = index(span.start)..index(span.start + span.seconds);
        &mut self.0[range]
    }

    /// Adds `wave`, which is called for each sample in order with the progress from 0 to 1.
    pub fn add_waveform(&mut self, span: NoteSpan, mut wave: impl FnMut(f32) -> f32) {
        let samples = self.samples_mut(span);
        let sample_count = samples.len() as f32;
        for (index, sample) in samples.iter_mut().enumerate() {
            *sample += span.level * wave(index as f32 / sample_count);
        }
    }

    /// Adds a note that decays exponentially, its higher partials first. `pitch` maps progress from
    /// 0 to 1 to hertz.
    pub fn add_struck_note(
        &mut self,
        span: NoteSpan,
        timbre: &[Partial],
        pitch: impl Fn(f32) -> f32,
    ) {
        let mut phase = 0.0;
        self.add_waveform(span, |progress| {
            phase += TAU * pitch(progress) / SAMPLE_RATE;
            let partial = |&(ratio, amplitude): &Partial| {
                amplitude * (-progress * (2.5 + ratio)).exp() * (ratio * phase).sin()
            };
            let envelope = smoothstep(progress * span.seconds / ATTACK_SECONDS)
                * smoothstep((1.0 - progress) * 4.0);
            envelope * timbre.iter().map(partial).sum::<f32>()
        });
    }

    /// Adds a sustained note at `pitch` hertz, with slight vibrato.
    pub fn add_sustained_note(&mut self, span: NoteSpan, timbre: &[Partial], pitch: f32) {
        let mut phase = 0.0;
        self.add_waveform(span, |progress| {
            let time = progress * span.seconds;
            phase +=
                TAU * pitch * (1.0 + 0.006 * smoothstep(time * 3.0) * (TAU * 5.5 * time).sin())
                    / SAMPLE_RATE;
            let partial = |&(ratio, amplitude): &Partial| amplitude * (ratio * phase).sin();
            smoothstep(time / 0.02)
                * smoothstep((1.0 - progress) * 2.0)
                * timbre.iter().map(partial).sum::<f32>()
        });
    }

    /// Adds band-pass noise centred on `pitch`, which is loudest at progress `peak_position`.
    pub fn add_noise_burst(
        &mut self,
        span: NoteSpan,
        peak_position: f32,
        pitch: impl Fn(f32) -> f32,
    ) {
        let mut noise = fastrand::Rng::with_seed(u64::from(span.start.to_bits()));
        let mut filters = [BandPassFilter::default(); 2];
        self.add_waveform(span, |progress| {
            let frequency_coefficient = 2.0 * (PI * pitch(progress) / SAMPLE_RATE).sin();
            let white_noise = 2.0 * noise.f32() - 1.0;
            let filtered_noise = filters.iter_mut().fold(white_noise, |input, filter| {
                filter.process_sample(input, frequency_coefficient)
            });
            filtered_noise
                * smoothstep(progress / peak_position)
                * smoothstep((1.0 - progress) / (1.0 - peak_position))
        });
    }
}

/// A state-variable band-pass filter.
#[derive(Clone, Copy, Default)]
struct BandPassFilter {
    low_pass: f32,
    band_pass: f32,
}

impl BandPassFilter {
    fn process_sample(&mut self, input: f32, frequency_coefficient: f32) -> f32 {
        const DAMPING: f32 = 0.55;
        self.low_pass += frequency_coefficient * self.band_pass;
        self.band_pass +=
            frequency_coefficient * (input - self.low_pass - DAMPING * self.band_pass);
        self.band_pass
    }
}
