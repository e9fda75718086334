//! Synthesises wordless speech that follows a line's rhythm.

use crate::Clip;
use crate::formant::{AH, ALVEOLAR, EE, EH, LABIAL, OH, OO, VoicedSyllable};
use crate::syllables::{self, Boundary, TextSyllable};
use crate::synth::{SynthBuffer, create_span, semitones_to_ratio};

const MAX_LINE_SECONDS: f32 = 60.0;
const PITCH_RANGE_HZ: (f32, f32) = (60.0, 1200.0);
/// Duration limits of an unstressed syllable. A dense line merges syllables to stay above the
/// minimum, and a sparse line leaves gaps to stay below the maximum.
const MIN_SYLLABLE_SECONDS: f32 = 0.11;
const MAX_SYLLABLE_SECONDS: f32 = 0.3;
const PEAK_AMPLITUDE: f32 = 0.45;

/// The emotional tone of a voice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tone {
    /// Neutral pitch and volume.
    #[default]
    Plain,
    /// Raised pitch with a wide contour.
    Happy,
    /// Lowered pitch and volume, falling in each syllable.
    Sad,
    /// High pitch, short syllables and vibrato.
    Scared,
}

/// The prosody of a tone. Pitches are in semitones.
struct Prosody {
    pitch_shift: f32,
    /// Maximum random pitch deviation.
    pitch_range: f32,
    /// Pitch offsets at the start, middle and end of each syllable.
    contour: [f32; 3],
    /// Fraction of its slot for which a syllable is voiced.
    duty_cycle: f32,
    vibrato_depth: f32,
    peak: f32,
}

impl Tone {
    fn to_prosody(self) -> Prosody {
        let (pitch_shift, pitch_range, contour, duty_cycle, vibrato_depth, peak) = match self {
            Self::Plain => (0.0, 2.0, [-0.6, 0.3, -0.3], 0.95, 0.0, PEAK_AMPLITUDE),
            Self::Happy => (2.5, 3.5, [-1.5, 0.8, 0.8], 0.88, 0.0, PEAK_AMPLITUDE),
            Self::Sad => (
                -2.0,
                1.0,
                [0.8, 0.0, -1.6],
                1.0,
                0.008,
                0.75 * PEAK_AMPLITUDE,
            ),
            Self::Scared => (
                5.0,
                1.5,
                [-0.5, 0.5, 0.0],
                0.78,
                0.035,
                0.9 * PEAK_AMPLITUDE,
            ),
        };
        Prosody {
            pitch_shift,
            pitch_range,
            contour,
            duty_cycle,
            vibrato_depth,
            peak,
        }
    }
}

/// Returns a clip `seconds` long whose syllables follow the words, pauses and questions of `text`.
///
/// It is deterministic. Text with no letters is silent. `pitch_hz` is clamped to 60 to 1200 Hz (220
/// to 450 suits a toy), and `seconds` to 60.
pub fn synthesize_babble(text: &str, pitch_hz: f32, tone: Tone, seconds: f32) -> Clip {
    let clamp_or_min = |value: f32, (min, max)| {
        if value.is_nan() {
            min
        } else {
            value.clamp(min, max)
        }
    };
    let seconds = clamp_or_min(seconds, (0.0, MAX_LINE_SECONDS));
    let prosody = tone.to_prosody();
    let pitch = clamp_or_min(pitch_hz, PITCH_RANGE_HZ) * semitones_to_ratio(prosody.pitch_shift);
    let syllables = merge_syllables(
        syllables::split_syllables(text),
        seconds / MIN_SYLLABLE_SECONDS,
    );
    let unit_seconds = seconds / compute_duration(&syllables);

    let mut buffer = SynthBuffer::new(seconds);
    let mut start = 0.0;
    let mut starts_word = true;
    for phrase in syllables.split_inclusive(|syllable| syllable.boundary >= Boundary::Comma) {
        for (index, syllable) in phrase.iter().enumerate() {
            let (voiced_units, pause_units) = get_timing(syllable.boundary);
            let declination = 1.0 - 2.0 * index as f32 / phrase.len() as f32;
            let (stress, level) = if starts_word { (0.5, 1.0) } else { (-0.5, 0.8) };
            let note =
                declination + stress + prosody.pitch_range * compute_pitch_variation(syllable);
            let vowel = [AH, EH, EE, OH, OO][syllable.vowel_index];
            let onset = if syllable.first_letter as u32 % 3 == 2 {
                ALVEOLAR
            } else {
                LABIAL
            };
            VoicedSyllable {
                span: create_span(
                    start,
                    voiced_units * unit_seconds.min(MAX_SYLLABLE_SECONDS) * prosody.duty_cycle,
                    level,
                ),
                pitch: compute_pitch_contour(syllable.boundary, note, prosody.contour)
                    .map(|note| pitch * semitones_to_ratio(note)),
                formants: [onset, vowel, vowel],
                vibrato_depth: prosody.vibrato_depth,
            }
            .render_into(&mut buffer);
            start += (voiced_units + pause_units) * unit_seconds;
            starts_word = syllable.boundary != Boundary::None;
        }
    }
    buffer.into_clip(prosody.peak)
}

/// Returns the durations of a syllable and of the pause after it, in units of one plain syllable.
fn get_timing(boundary: Boundary) -> (f32, f32) {
    match boundary {
        Boundary::None => (1.0, 0.0),
        Boundary::Word => (1.0, 0.2),
        Boundary::Comma => (1.4, 0.9),
        Boundary::Stop | Boundary::Exclamation | Boundary::Question => (1.8, 1.4),
    }
}

/// Returns a line's duration in units of one plain syllable, excluding its final pause.
fn compute_duration(syllables: &[TextSyllable]) -> f32 {
    let total_units: f32 = syllables
        .iter()
        .map(|syllable| get_timing(syllable.boundary))
        .map(|(voiced_units, pause_units)| voiced_units + pause_units)
        .sum();
    total_units
        - syllables
            .last()
            .map_or(0.0, |syllable| get_timing(syllable.boundary).1)
}

/// Merges neighbouring syllables evenly until the line fits `max_units`. Each group keeps its
/// strongest boundary.
fn merge_syllables(mut syllables: Vec<TextSyllable>, max_units: f32) -> Vec<TextSyllable> {
    while syllables.len() > 1 && compute_duration(&syllables) > max_units {
        let count = syllables.len();
        let merged_count = ((count as f32 * max_units / compute_duration(&syllables)) as usize)
            .clamp(1, count - 1);
        let merge = |index: usize| {
            let group_start =
                |index: usize| (index as u64 * count as u64 / merged_count as u64) as usize;
            let group = &syllables[group_start(index)..group_start(index + 1)];
            TextSyllable {
                boundary: group.iter().fold(Boundary::None, |boundary, syllable| {
                    boundary.max(syllable.boundary)
                }),
                ..group[0]
            }
        };
        syllables = (0..merged_count).map(merge).collect();
    }
    syllables
}

/// Returns a deterministic value from -1 to 1 for `syllable`, so that a word always has the same
/// melody.
fn compute_pitch_variation(syllable: &TextSyllable) -> f32 {
    2.0 * fastrand::Rng::with_seed(
        u64::from(syllable.first_letter) * 8 + syllable.vowel_index as u64,
    )
    .f32()
        - 1.0
}

/// Returns the pitch offsets at the start, middle and end of a syllable, in semitones.
fn compute_pitch_contour(boundary: Boundary, note: f32, contour: [f32; 3]) -> [f32; 3] {
    match boundary {
        Boundary::Question => [0.0, 2.5, 8.0],
        Boundary::Exclamation => [2.0, 5.0, 1.0],
        Boundary::Stop => [0.0, -1.0, -3.5],
        Boundary::None | Boundary::Word | Boundary::Comma => contour.map(|contour| note + contour),
    }
}
