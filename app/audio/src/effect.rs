//! The sound effects.

use std::f32::consts::{PI, TAU};
use std::sync::OnceLock;

use crate::formant::{AH, EE, EH, LABIAL, OH, OO, VoicedSyllable};
use crate::synth::{
    BELL, HORN, RUBBER, SynthBuffer, WOOD, create_span, lerp, semitones_to_ratio, smoothstep,
};
use crate::{Clip, scenery_effects};

/// Base pitch in Hz. All effects and tunes are in C major, so that any two are consonant.
const C5: f32 = 523.25;

/// A built-in synthesised sound effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// A bubble pop, for an object that appears or vanishes.
    Pop,
    /// A spring, for a jump.
    Boing,
    /// A rush of air, for a throw.
    Whoosh,
    /// A soft impact, for a catch.
    Catch,
    /// The impact of a bouncing ball.
    Bounce,
    /// A sequence of three bite sounds.
    Munch,
    /// A bee buzz that loops seamlessly.
    Buzz,
    /// Rising bells, for a wish.
    Sparkle,
    /// A synthesised giggle, for a tickled toy.
    Giggle,
    /// A cheer of several synthesised voices.
    Cheer,
    /// A disappointed sigh.
    Aww,
    /// A startled "oh!".
    Gasp,
    /// A wooden tick, as touch feedback.
    Tap,
    /// A two-syllable questioning hum.
    Puzzled,
    /// A soft footstep.
    Step,
    /// A horn fanfare, for an ending.
    Fanfare,
    /// A sheep's bleat.
    Baa,
    /// A hen's call.
    Cluck,
    /// A frog's call.
    Croak,
    /// An owl's call.
    Hoot,
    /// A cat's call.
    Miaow,
    /// A duck's call.
    Quack,
    /// A splash with droplets.
    Splash,
    /// Two blasts of a whistle.
    Toot,
    /// A small bird's call.
    Tweet,
}

impl Effect {
    /// Every effect.
    pub const ALL: [Self; 25] = [
        Self::Pop,
        Self::Boing,
        Self::Whoosh,
        Self::Catch,
        Self::Bounce,
        Self::Munch,
        Self::Buzz,
        Self::Sparkle,
        Self::Giggle,
        Self::Cheer,
        Self::Aww,
        Self::Gasp,
        Self::Tap,
        Self::Puzzled,
        Self::Step,
        Self::Fanfare,
        Self::Baa,
        Self::Cluck,
        Self::Croak,
        Self::Hoot,
        Self::Miaow,
        Self::Quack,
        Self::Splash,
        Self::Toot,
        Self::Tweet,
    ];

    /// Returns the variant's name in lower case.
    pub fn name(self) -> &'static str {
        self.get_definition().0
    }

    /// Returns the clip, which is synthesised on the first call and then cached.
    pub fn get_clip(self) -> Clip {
        static CLIPS: [OnceLock<Clip>; Effect::ALL.len()] = [const { OnceLock::new() }; _];
        CLIPS[self as usize]
            .get_or_init(self.get_definition().1)
            .clone()
    }

    fn get_definition(self) -> (&'static str, fn() -> Clip) {
        match self {
            Self::Pop => ("pop", synthesize_pop),
            Self::Boing => ("boing", synthesize_boing),
            Self::Whoosh => ("whoosh", synthesize_whoosh),
            Self::Catch => ("catch", synthesize_catch),
            Self::Bounce => ("bounce", synthesize_bounce),
            Self::Munch => ("munch", synthesize_munch),
            Self::Buzz => ("buzz", synthesize_buzz),
            Self::Sparkle => ("sparkle", synthesize_sparkle),
            Self::Giggle => ("giggle", synthesize_giggle),
            Self::Cheer => ("cheer", synthesize_cheer),
            Self::Aww => ("aww", synthesize_aww),
            Self::Gasp => ("gasp", synthesize_gasp),
            Self::Tap => ("tap", synthesize_tap),
            Self::Puzzled => ("puzzled", synthesize_puzzled),
            Self::Step => ("step", synthesize_step),
            Self::Fanfare => ("fanfare", synthesize_fanfare),
            Self::Baa => ("baa", scenery_effects::synthesize_baa),
            Self::Cluck => ("cluck", scenery_effects::synthesize_cluck),
            Self::Croak => ("croak", scenery_effects::synthesize_croak),
            Self::Hoot => ("hoot", scenery_effects::synthesize_hoot),
            Self::Miaow => ("miaow", scenery_effects::synthesize_miaow),
            Self::Quack => ("quack", scenery_effects::synthesize_quack),
            Self::Splash => ("splash", scenery_effects::synthesize_splash),
            Self::Toot => ("toot", scenery_effects::synthesize_toot),
            Self::Tweet => ("tweet", scenery_effects::synthesize_tweet),
        }
    }
}

fn synthesize_pop() -> Clip {
    let mut buffer = SynthBuffer::new(0.12);
    buffer.add_struck_note(create_span(0.0, 0.12, 1.0), BELL, |progress| {
        lerp(380.0, 1150.0, smoothstep(progress * 1.6))
    });
    buffer.into_clip(0.5)
}

fn synthesize_boing() -> Clip {
    let mut buffer = SynthBuffer::new(0.6);
    buffer.add_struck_note(create_span(0.0, 0.6, 1.0), HORN, |progress| {
        let vibrato = 0.16 * (1.0 - progress) * (TAU * 8.0 * progress).sin();
        lerp(190.0, 440.0, progress.sqrt()) * (1.0 + vibrato)
    });
    buffer.into_clip(0.5)
}

fn synthesize_whoosh() -> Clip {
    let mut buffer = SynthBuffer::new(0.42);
    buffer.add_noise_burst(create_span(0.0, 0.42, 1.0), 0.4, |progress| {
        lerp(380.0, 1150.0, (PI * progress).sin().powi(2))
    });
    buffer.into_clip(0.35)
}

fn synthesize_catch() -> Clip {
    let mut buffer = SynthBuffer::new(0.26);
    buffer.add_struck_note(create_span(0.0, 0.12, 1.0), RUBBER, |progress| {
        lerp(330.0, 190.0, progress)
    });
    buffer.add_noise_burst(create_span(0.0, 0.06, 0.6), 0.15, |_| 800.0);
    buffer.add_struck_note(create_span(0.05, 0.21, 0.45), WOOD, |_| {
        C5 * semitones_to_ratio(7.0)
    });
    buffer.into_clip(0.5)
}

fn synthesize_bounce() -> Clip {
    let mut buffer = SynthBuffer::new(0.22);
    buffer.add_struck_note(create_span(0.0, 0.22, 1.0), RUBBER, |progress| {
        210.0 + 170.0 * (-12.0 * progress).exp() + 90.0 * progress
    });
    buffer.into_clip(0.45)
}

fn synthesize_munch() -> Clip {
    let mut buffer = SynthBuffer::new(0.7);
    for (start, pitch) in [(0.0, 290.0), (0.24, 320.0), (0.48, 270.0)] {
        buffer.add_noise_burst(create_span(start, 0.07, 0.9), 0.2, |progress| {
            lerp(1500.0, 800.0, progress)
        });
        let (pitch, formants) = ([pitch, pitch * 1.06, pitch * 0.85], [EH, OH, LABIAL]);
        VoicedSyllable {
            span: create_span(start + 0.03, 0.17, 0.7),
            pitch,
            formants,
            vibrato_depth: 0.0,
        }
        .render_into(&mut buffer);
    }
    buffer.into_clip(0.4)
}

/// Every pitch and vibrato completes a whole number of cycles, so the clip loops seamlessly.
fn synthesize_buzz() -> Clip {
    const SECONDS: f32 = 2.0;
    let mut buffer = SynthBuffer::new(SECONDS);
    for (hertz, vibrato_cycles, offset) in [(196.0, 3.0, 0.0), (220.5, 2.0, 2.1), (262.0, 5.0, 4.0)]
    {
        buffer.add_waveform(create_span(0.0, SECONDS, 1.0), |progress| {
            let vibrato_phase = TAU * vibrato_cycles * progress + offset;
            let phase = TAU * (hertz * SECONDS * progress).fract()
                + 22.0 / vibrato_cycles * vibrato_phase.sin();
            let harmonic = |harmonic_number: u8| {
                0.68_f32.powi(harmonic_number.into()) * (f32::from(harmonic_number) * phase).sin()
            };
            (1.0 + 0.45 * vibrato_phase.cos()) * (1..=9).map(harmonic).sum::<f32>()
        });
    }
    buffer.into_clip(0.22)
}

fn synthesize_sparkle() -> Clip {
    let mut buffer = SynthBuffer::new(0.85);
    for (index, note) in [7.0, 12.0, 16.0, 14.0, 19.0, 21.0, 24.0]
        .into_iter()
        .enumerate()
    {
        let index = index as f32;
        buffer.add_struck_note(
            create_span(0.06 * index, 0.49, 1.0 - 0.09 * index),
            BELL,
            |_| C5 * semitones_to_ratio(note),
        );
    }
    buffer.into_clip(0.32)
}

fn synthesize_giggle() -> Clip {
    let mut buffer = SynthBuffer::new(0.75);
    let notes = [
        (0.0, 560.0),
        (0.12, 660.0),
        (0.235, 620.0),
        (0.35, 570.0),
        (0.47, 520.0),
        (0.61, 600.0),
    ];
    for (start, pitch) in notes {
        let level = 1.0 - 0.6 * start;
        buffer.add_noise_burst(create_span(start, 0.04, 0.12 * level), 0.5, |_| 1700.0);
        let (pitch, formants) = ([pitch * 0.95, pitch * 1.05, pitch * 0.88], [EH, EE, EE]);
        VoicedSyllable {
            span: create_span(start + 0.02, 0.09, level),
            pitch,
            formants,
            vibrato_depth: 0.0,
        }
        .render_into(&mut buffer);
    }
    buffer.into_clip(0.38)
}

fn synthesize_cheer() -> Clip {
    let mut buffer = SynthBuffer::new(0.9);
    for (start, note, level) in [(0.0, 0.0, 1.0), (0.05, -5.0, 0.7), (0.1, 4.0, 0.6)] {
        let pitch = [-5.0, 0.0, -1.5]
            .map(|semitone_offset| C5 * semitones_to_ratio(note + semitone_offset));
        VoicedSyllable {
            span: create_span(start, 0.8, level),
            pitch,
            formants: [EE, AH, EE],
            vibrato_depth: 0.01,
        }
        .render_into(&mut buffer);
    }
    buffer.into_clip(0.5)
}

fn synthesize_aww() -> Clip {
    let mut buffer = SynthBuffer::new(0.85);
    let (pitch, formants) = ([410.0, 370.0, 270.0], [AH, OH, OO]);
    VoicedSyllable {
        span: create_span(0.0, 0.85, 1.0),
        pitch,
        formants,
        vibrato_depth: 0.008,
    }
    .render_into(&mut buffer);
    buffer.into_clip(0.36)
}

fn synthesize_gasp() -> Clip {
    let mut buffer = SynthBuffer::new(0.32);
    buffer.add_noise_burst(create_span(0.0, 0.2, 0.45), 0.6, |progress| {
        lerp(800.0, 1500.0, progress)
    });
    let (pitch, formants) = ([400.0, 560.0, 700.0], [AH, OH, OH]);
    VoicedSyllable {
        span: create_span(0.1, 0.22, 1.0),
        pitch,
        formants,
        vibrato_depth: 0.0,
    }
    .render_into(&mut buffer);
    buffer.into_clip(0.4)
}

fn synthesize_tap() -> Clip {
    let mut buffer = SynthBuffer::new(0.09);
    buffer.add_struck_note(create_span(0.0, 0.09, 1.0), WOOD, |_| {
        C5 * semitones_to_ratio(4.0)
    });
    buffer.into_clip(0.3)
}

fn synthesize_puzzled() -> Clip {
    let mut buffer = SynthBuffer::new(0.56);
    let hums = [
        (create_span(0.0, 0.17, 0.8), [370.0, 360.0, 330.0]),
        (create_span(0.2, 0.36, 1.0), [320.0, 380.0, 540.0]),
    ];
    for (span, pitch) in hums {
        VoicedSyllable {
            span,
            pitch,
            formants: [LABIAL, OO, OO],
            vibrato_depth: 0.0,
        }
        .render_into(&mut buffer);
    }
    buffer.into_clip(0.3)
}

fn synthesize_step() -> Clip {
    let mut buffer = SynthBuffer::new(0.08);
    buffer.add_struck_note(create_span(0.0, 0.08, 1.0), RUBBER, |progress| {
        lerp(270.0, 180.0, progress)
    });
    buffer.add_noise_burst(create_span(0.0, 0.05, 0.5), 0.2, |_| 550.0);
    buffer.into_clip(0.16)
}

fn synthesize_fanfare() -> Clip {
    let mut buffer = SynthBuffer::new(1.9);
    let melody = [
        (0.0, 0.14, -5.0),
        (0.14, 0.14, 0.0),
        (0.28, 0.14, 4.0),
        (0.42, 0.28, 7.0),
        (0.7, 0.14, 4.0),
    ];
    for (start, seconds, note) in melody {
        buffer.add_sustained_note(
            create_span(start, seconds, 1.0),
            HORN,
            C5 * semitones_to_ratio(note),
        );
    }
    for (note, level) in [(-12.0, 0.4), (0.0, 0.4), (4.0, 0.4), (7.0, 0.7)] {
        buffer.add_sustained_note(
            create_span(0.84, 1.0, level),
            HORN,
            C5 * semitones_to_ratio(note),
        );
    }
    for (start, note) in [(0.84, 12.0), (0.98, 16.0), (1.12, 19.0), (1.26, 24.0)] {
        buffer.add_struck_note(create_span(start, 0.64, 0.4), BELL, |_| {
            C5 * semitones_to_ratio(note)
        });
    }
    buffer.into_clip(0.55)
}
