//! Ducks the music during speech.

use crate::synth::{lerp, smoothstep};

/// Music and speech clips have the same loudness, and these gains put the music in the background.
const MUSIC_GAIN: f32 = 0.4;
const DUCKED_GAIN: f32 = 0.13;
const ATTACK_SECONDS: f32 = 0.12;
/// Longer than the pause between two lines, so that a conversation does not pump the music.
const HOLD_SECONDS: f32 = 0.7;
const RELEASE_SECONDS: f32 = 1.2;

#[derive(Debug)]
pub struct Ducker {
    /// The ducking amount, from 0 (not ducked) to 1 (fully ducked).
    depth: f32,
    hold_frames: u32,
    sample_rate: f32,
}

impl Ducker {
    pub fn new(sample_rate: f32) -> Self {
        Self {
            depth: 0.0,
            hold_frames: 0,
            sample_rate,
        }
    }

    /// Returns the music's gain for the next frame.
    pub fn next_gain(&mut self, is_speaking: bool) -> f32 {
        self.hold_frames = if is_speaking {
            (HOLD_SECONDS * self.sample_rate) as u32
        } else {
            self.hold_frames.saturating_sub(1)
        };
        let ramp_seconds = if self.hold_frames > 0 {
            ATTACK_SECONDS
        } else {
            -RELEASE_SECONDS
        };
        self.depth = (self.depth + (ramp_seconds * self.sample_rate).recip()).clamp(0.0, 1.0);
        lerp(MUSIC_GAIN, DUCKED_GAIN, smoothstep(self.depth))
    }
}
