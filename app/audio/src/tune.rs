//! The built-in music: slow, sparse loops in C major, the key of the effects.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::Clip;
use crate::clip::SAMPLE_RATE;
use crate::loudness::normalise_loudness;
use crate::synth::{Partial, SynthBuffer, create_span, semitones_to_ratio};

/// A loop to play under a story.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tune {
    /// A slow marimba loop.
    Stroll,
    /// A waltz with a music box timbre.
    Breeze,
    /// A lullaby.
    Doze,
}

impl Tune {
    /// Every tune.
    pub const ALL: [Self; 3] = [Self::Stroll, Self::Breeze, Self::Doze];

    /// Returns the name used in story files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stroll => "stroll",
            Self::Breeze => "breeze",
            Self::Doze => "doze",
        }
    }

    /// Returns the clip, which is synthesised on the first call and then cached.
    pub fn get_clip(self) -> Clip {
        static CLIPS: [OnceLock<Clip>; Tune::ALL.len()] = [const { OnceLock::new() }; _];
        (CLIPS[self as usize].get_or_init(|| self.get_score().render_clip())).clone()
    }

    fn get_score(self) -> &'static Score {
        match self {
            Self::Stroll => &STROLL,
            Self::Breeze => &BREEZE,
            Self::Doze => &DOZE,
        }
    }
}

struct Score {
    step_seconds: f32,
    parts: [Part; 2],
}

struct Part {
    timbre: &'static [Partial],
    /// Duration of each note.
    note_seconds: f32,
    level: f32,
    /// A note or a `.` for each step, with `|` between bars.
    notes: &'static str,
}

const MARIMBA: &[Partial] = &[(1.0, 1.0), (2.0, 0.06), (4.0, 0.1)];
const MUSIC_BOX: &[Partial] = &[(1.0, 1.0), (2.0, 0.16), (3.0, 0.04)];
/// The overtones carry low notes on a phone's small speaker.
const HARP: &[Partial] = &[(1.0, 1.0), (2.0, 0.45), (3.0, 0.18)];

const STROLL: Score = Score {
    step_seconds: 0.3,
    parts: [
        Part {
            timbre: MARIMBA,
            note_seconds: 0.9,
            level: 1.0,
            notes: "E5 . G5 . E5 D5 C5 . | A4 . C5 . E5 . . . | F5 . A5 . F5 E5 C5 . | D5 . . . . . G4 . |
                    E5 . G5 . E5 D5 C5 . | A4 . C5 D5 E5 . A5 . | F5 . D5 . B4 . D5 . | C5 . . . . . . . |
                    . . A4 C5 F5 . . . | . . G4 C5 E5 . . . | . . F5 E5 D5 . A4 . | B4 . D5 . G5 . . . |
                    A5 . . G5 F5 . C5 . | G5 . . E5 C5 . E5 . | D5 . F5 . D5 . B4 . | C5 . . . . . . .",
        },
        Part {
            timbre: HARP,
            note_seconds: 1.1,
            level: 0.55,
            notes: "C4 . . . G4 . . . | A3 . . . E4 . . . | F3 . . . C4 . . . | G3 . B3 . D4 . . . |
                    C4 . . . G4 . . . | A3 . . . E4 . . . | D4 . . . G3 . . . | C4 . G3 . E4 . C4 . |
                    F3 . . . . . A3 . | E3 . . . . . C4 . | D4 . . . F3 . . . | G3 . . . D4 . B3 . |
                    F3 . . . A3 . . . | E3 . . . G3 . . . | D4 . . . G3 . . . | C4 . E4 . G3 . B3 .",
        },
    ],
};

const BREEZE: Score = Score {
    step_seconds: 0.36,
    parts: [
        Part {
            timbre: MUSIC_BOX,
            note_seconds: 1.8,
            level: 1.0,
            notes: "G5 . . E5 G5 . | C6 . . . B5 . | A5 . . F5 A5 . | G5 . . . . . |
                    F5 . . D5 F5 . | E5 . G5 . C5 . | D5 . E5 . F5 . | D5 . . . . . |
                    E5 . . C5 E5 . | B5 . . . G5 . | A5 . C6 . A5 . | G5 . . . E5 . |
                    F5 . A5 . D5 . | E5 . . G5 E5 . | D5 . . . B4 . | C5 . . . . .",
        },
        Part {
            timbre: HARP,
            note_seconds: 1.6,
            level: 0.45,
            notes: "C4 . G4 . . . | A3 . E4 . . . | F3 . C4 . . . | C4 . E4 . G4 . |
                    D4 . A4 . . . | C4 . E4 . . . | F3 . C4 . . . | G3 . D4 . B4 . |
                    A3 . E4 . . . | E4 . G4 . . . | F4 . A4 . . . | C4 . G4 . . . |
                    D4 . F4 . . . | G3 . C4 . . . | G3 . F4 . . . | C4 . G4 . E4 .",
        },
    ],
};

const DOZE: Score = Score {
    step_seconds: 0.55,
    parts: [
        Part {
            timbre: MUSIC_BOX,
            note_seconds: 2.6,
            level: 1.0,
            notes: "E5 . . D5 E5 . G5 . | E5 . C5 . A4 . . . | C5 . . D5 C5 . A5 . | G5 . . . D5 . . . |
                    E5 . . G5 B5 . G5 . | A5 . F5 . C5 . . . | D5 . F5 E5 D5 . G4 . | C5 . . . . . . .",
        },
        Part {
            timbre: HARP,
            note_seconds: 2.6,
            level: 0.45,
            notes: "C4 . G4 . . . E4 . | A3 . E4 . . . C4 . | F3 . C4 . . . F4 . | G3 . D4 . . . B3 . |
                    E4 . G4 . . . B3 . | F3 . C4 . . . A3 . | D4 . A3 . G3 . . . | C4 . G3 . E4 . G4 .",
        },
    ],
};

impl Score {
    fn render_clip(&self) -> Clip {
        let step_samples = (self.step_seconds * SAMPLE_RATE) as usize;
        let length = step_samples * self.parts[0].iter_steps().count();
        let mut samples = vec![0.0; length];
        // Randomises note velocity, so that the loop does not sound mechanical.
        let mut velocity_rng = fastrand::Rng::with_seed(1);
        for part in &self.parts {
            let mut note_cache = BTreeMap::new();
            for (index, note) in part.iter_steps().enumerate() {
                let Some(semitone) = parse_note(note) else {
                    continue;
                };
                let note_clip = note_cache
                    .entry(semitone)
                    .or_insert_with(|| part.render_note(semitone));
                let level = 0.8 + 0.2 * velocity_rng.f32();
                // A note's tail wraps around to the start, so the clip loops seamlessly.
                let (before, after) = samples.split_at_mut(index * step_samples);
                for (sample, note_sample) in after.iter_mut().chain(before).zip(note_clip.samples())
                {
                    *sample += level * note_sample;
                }
            }
        }
        normalise_loudness(samples)
    }
}

impl Part {
    fn iter_steps(&self) -> impl Iterator<Item = &str> {
        self.notes.split_whitespace().filter(|&step| step != "|")
    }

    fn render_note(&self, semitone: i16) -> Clip {
        let (mut buffer, pitch) = (
            SynthBuffer::new(self.note_seconds),
            440.0 * semitones_to_ratio(semitone.into()),
        );
        buffer.add_struck_note(
            create_span(0.0, self.note_seconds, 1.0),
            self.timbre,
            |_| pitch,
        );
        buffer.into_clip(self.level)
    }
}

/// Returns the semitones above A4 of `note`, or `None` for a rest.
fn parse_note(note: &str) -> Option<i16> {
    let (letter, octave) = note.split_at_checked(1)?;
    Some("C D EF G A B".find(letter)? as i16 - 9 + 12 * (octave.parse::<i16>().ok()? - 4))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_have_equal_bars_and_valid_notes() {
        assert_eq!(
            ["A4", "C5", "G3", "."].map(parse_note),
            [Some(0), Some(3), Some(-14), None]
        );
        for tune in Tune::ALL {
            let bars = |part: &Part| -> Vec<_> {
                assert!(
                    part.iter_steps()
                        .all(|step| step == "." || parse_note(step).is_some())
                );
                (part
                    .notes
                    .split('|')
                    .map(|bar| bar.split_whitespace().count()))
                .collect()
            };
            let [melody, bass] = tune.get_score().parts.each_ref().map(bars);
            assert_eq!(melody, bass, "{tune:?}");
            assert!(melody.iter().all(|&steps| steps == melody[0]), "{tune:?}");
        }
    }
}
