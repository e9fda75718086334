//! Synthesises the sound effects of scenery: animals, water and a whistle.

use std::f32::consts::{PI, TAU};

use crate::Clip;
use crate::formant::{AH, EE, EH, Formants, LABIAL, OH, OO, VoicedSyllable};
use crate::synth::{BELL, HORN, SynthBuffer, create_span, lerp};

/// Synthesises one syllable for each start, duration and pitch in `notes`. `contour` holds the
/// factors on that pitch at the syllable's start, middle and end. The amplitude is modulated at
/// `tremolo_hz`.
fn synthesize_call(
    notes: &[[f32; 3]],
    contour: [f32; 3],
    formants: [Formants; 3],
    tremolo_hz: f32,
) -> Clip {
    let duration = notes.last().map_or(0.0, |note| note[0] + note[1]);
    let mut buffer = SynthBuffer::new(duration);
    for &[start, seconds, pitch] in notes {
        let span = create_span(start, seconds, 1.0);
        VoicedSyllable {
            span,
            pitch: contour.map(|factor| factor * pitch),
            formants,
            vibrato_depth: 0.0,
        }
        .render_into(&mut buffer);
        let samples = buffer.samples_mut(span);
        let phase_step = TAU * tremolo_hz * seconds / samples.len() as f32;
        for (index, sample) in samples.iter_mut().enumerate() {
            *sample *= 0.6 + 0.4 * (phase_step * index as f32).cos();
        }
    }
    buffer.into_clip(0.35)
}

pub fn synthesize_baa() -> Clip {
    synthesize_call(
        &[[0.0, 0.7, 330.0]],
        [0.95, 1.05, 0.9],
        [LABIAL, AH, EH],
        11.0,
    )
}

pub fn synthesize_cluck() -> Clip {
    let notes = [[0.0, 0.08, 390.0], [0.14, 0.08, 390.0], [0.3, 0.22, 590.0]];
    synthesize_call(&notes, [0.85, 1.1, 0.95], [LABIAL, AH, OH], 0.0)
}

pub fn synthesize_croak() -> Clip {
    let notes = [[0.0, 0.18, 175.0], [0.22, 0.14, 220.0]];
    synthesize_call(&notes, [0.9, 1.0, 1.15], [OH, EH, LABIAL], 38.0)
}

pub fn synthesize_hoot() -> Clip {
    let notes = [[0.0, 0.18, 440.0], [0.26, 0.4, 392.0]];
    synthesize_call(&notes, [0.95, 1.03, 0.92], [OO; 3], 0.0)
}

pub fn synthesize_miaow() -> Clip {
    synthesize_call(&[[0.0, 0.6, 620.0]], [0.85, 1.2, 0.75], [EE, AH, OO], 0.0)
}

pub fn synthesize_quack() -> Clip {
    let notes = [[0.0, 0.17, 290.0], [0.23, 0.19, 270.0]];
    synthesize_call(&notes, [1.1, 1.0, 0.8], [OH, AH, EH], 70.0)
}

pub fn synthesize_splash() -> Clip {
    let mut buffer = SynthBuffer::new(0.5);
    buffer.add_noise_burst(create_span(0.0, 0.36, 0.8), 0.12, |progress| {
        lerp(1300.0, 600.0, progress)
    });
    for (start, pitch) in [(0.0, 330.0), (0.17, 620.0), (0.28, 480.0), (0.4, 760.0)] {
        buffer.add_struck_note(create_span(start, 0.1, 0.9 - start), BELL, |progress| {
            pitch * (1.0 + progress)
        });
    }
    buffer.into_clip(0.4)
}

pub fn synthesize_toot() -> Clip {
    let mut buffer = SynthBuffer::new(0.6);
    for (start, seconds) in [(0.0, 0.17), (0.22, 0.38)] {
        for pitch in [329.63, 392.0] {
            buffer.add_sustained_note(create_span(start, seconds, 1.0), HORN, pitch);
        }
    }
    buffer.into_clip(0.35)
}

pub fn synthesize_tweet() -> Clip {
    let mut buffer = SynthBuffer::new(0.42);
    for start in [0.0, 0.12, 0.3] {
        buffer.add_struck_note(create_span(start, 0.11, 1.0), &BELL[..1], |progress| {
            1700.0 + 800.0 * (PI * progress).sin()
        });
    }
    buffer.into_clip(0.25)
}
