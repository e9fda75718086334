//! Formant synthesis: harmonics weighted by two vocal-tract resonances.

use std::f32::consts::TAU;

use crate::clip::SAMPLE_RATE;
use crate::synth::{NoteSpan, SynthBuffer, lerp, smoothstep};

/// The first two formant frequencies, in hertz.
pub type Formants = [f32; 2];

pub const AH: Formants = [950.0, 1450.0];
pub const EH: Formants = [650.0, 2150.0];
pub const EE: Formants = [400.0, 2700.0];
pub const OH: Formants = [600.0, 1000.0];
pub const OO: Formants = [400.0, 900.0];
/// Formants of a labial consonant, such as "b", "m" or "w".
pub const LABIAL: Formants = [280.0, 750.0];
/// Formants of an alveolar consonant, such as "d", "n" or "l".
pub const ALVEOLAR: Formants = [320.0, 1800.0];

const MAX_HARMONICS: usize = 20;
/// Harmonics roll off to zero at this frequency.
const CUTOFF_HZ: f32 = 4200.0;
/// Samples between updates of pitch and formants: 4 ms.
const CONTROL_BLOCK_SIZE: usize = 96;

/// The synthesis parameters of one syllable.
pub struct VoicedSyllable {
    pub span: NoteSpan,
    /// Pitch in hertz at the syllable's start, middle and end.
    pub pitch: [f32; 3],
    /// Formants at the onset, the nucleus and the coda.
    pub formants: [Formants; 3],
    /// Vibrato depth, as a fraction of the pitch.
    pub vibrato_depth: f32,
}

impl VoicedSyllable {
    pub fn render_into(&self, buffer: &mut SynthBuffer) {
        let samples = buffer.samples_mut(self.span);
        let sample_count = samples.len() as f32;
        let mut amplitudes = [0.0; MAX_HARMONICS];
        let (mut sin, mut cos) = (0.0_f32, 1.0_f32);
        for (index, block) in samples.chunks_mut(CONTROL_BLOCK_SIZE).enumerate() {
            let progress = (index * CONTROL_BLOCK_SIZE + block.len()) as f32 / sample_count;
            let pitch = self.compute_pitch(progress);
            let target_amplitudes = compute_harmonics(
                pitch,
                self.compute_formants(progress),
                self.compute_level(progress),
            );
            let audible_count = ((CUTOFF_HZ / pitch) as usize + 2).min(MAX_HARMONICS);
            let slopes: [f32; MAX_HARMONICS] = std::array::from_fn(|k| {
                (target_amplitudes[k] - amplitudes[k]) / block.len() as f32
            });
            let (step_sin, step_cos) = (TAU * pitch / SAMPLE_RATE).sin_cos();
            for sample in block {
                (sin, cos) = (
                    sin * step_cos + cos * step_sin,
                    cos * step_cos - sin * step_sin,
                );
                // The Chebyshev recurrence gives each harmonic from the previous two, without a
                // call to `sin`.
                let (mut previous_wave, mut wave) = (0.0, sin);
                for (amplitude, slope) in amplitudes[..audible_count].iter_mut().zip(&slopes) {
                    *amplitude += slope;
                    *sample += *amplitude * wave;
                    (previous_wave, wave) = (wave, 2.0 * cos * wave - previous_wave);
                }
            }
            amplitudes = target_amplitudes;
            let magnitude = sin.hypot(cos);
            (sin, cos) = (sin / magnitude, cos / magnitude);
        }
    }

    fn compute_pitch(&self, progress: f32) -> f32 {
        let [start, middle, end] = self.pitch;
        let pitch = lerp(
            lerp(start, middle, smoothstep(2.0 * progress)),
            end,
            smoothstep(2.0 * progress - 1.0),
        );
        let time = self.span.start + progress * self.span.seconds;
        pitch * (1.0 + self.vibrato_depth * (TAU * 9.0 * time).sin())
    }

    fn compute_formants(&self, progress: f32) -> Formants {
        let [onset, nucleus, coda] = self.formants;
        [0, 1].map(|k| {
            lerp(
                lerp(onset[k], nucleus[k], smoothstep(progress * 3.0)),
                coda[k],
                smoothstep(progress * 2.0 - 1.0),
            )
        })
    }

    fn compute_level(&self, progress: f32) -> f32 {
        let attack = (0.04 / self.span.seconds).min(0.3);
        self.span.level * smoothstep(progress / attack) * smoothstep((1.0 - progress) / 0.45)
    }
}

/// Returns each harmonic's amplitude, normalised to constant power so that all vowels and pitches
/// are equally loud.
fn compute_harmonics(pitch: f32, formants: Formants, level: f32) -> [f32; MAX_HARMONICS] {
    let amplitudes: [f32; MAX_HARMONICS] = std::array::from_fn(|index| {
        let harmonic_number = (index + 1) as f32;
        let hertz = pitch * harmonic_number;
        let resonance = |centre: f32, width: f32| 1.0 / (1.0 + ((hertz - centre) / width).powi(2));
        let source_level = 0.6 / (harmonic_number * harmonic_number);
        let vowel = resonance(formants[0], 190.0) + 0.35 * resonance(formants[1], 260.0);
        (source_level + vowel) * smoothstep((CUTOFF_HZ - hertz) / 2500.0)
    });
    let power: f32 = amplitudes
        .iter()
        .map(|amplitude| amplitude * amplitude)
        .sum();
    amplitudes.map(|amplitude| level * amplitude / power.sqrt().max(f32::EPSILON))
}
