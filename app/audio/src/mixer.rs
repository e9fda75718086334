//! The mixer, which runs on the audio thread.

use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use rtrb::{Consumer, Producer};

use crate::clip::SAMPLE_RATE;
use crate::command::{Command, MAX_IN_FLIGHT, Playback, SoundKind};
use crate::ducking::Ducker;
use crate::limiter::Limiter;
use crate::synth::smoothstep;

/// Starting a sound beyond this count fades out the oldest voice of the lowest-priority
/// [`SoundKind`].
const MAX_VOICES: usize = 24;
const FADE_IN_SECONDS: f32 = 0.002;
const FADE_OUT_SECONDS: f32 = 0.025;
const MUSIC_FADE_SECONDS: f32 = 0.6;
/// One of a phone's two speakers may be covered, so no sound is panned fully to one side.
const STEREO_WIDTH: f32 = 0.7;

impl SoundKind {
    fn is_looping(self) -> bool {
        matches!(self, Self::Loop | Self::Music)
    }

    /// Returns the fade-in and fade-out durations.
    fn get_fade_seconds(self) -> (f32, f32) {
        match self {
            Self::Music => (MUSIC_FADE_SECONDS, MUSIC_FADE_SECONDS),
            _ => (FADE_IN_SECONDS, FADE_OUT_SECONDS),
        }
    }
}

/// Mixes the sounds that its [`Controller`](crate::Controller) has started.
#[derive(Debug)]
pub struct Mixer {
    commands: Consumer<Command>,
    finished_queue: Producer<Playback>,
    /// The active voices, oldest first. The vector never exceeds its initial capacity.
    voices: Vec<Voice>,
    ducker: Ducker,
    limiter: Limiter,
    target_volume: Arc<AtomicU32>,
    volume: f32,
    sample_rate: f32,
}

impl Mixer {
    pub(crate) fn new(
        sample_rate: u32,
        commands: Consumer<Command>,
        finished_queue: Producer<Playback>,
        target_volume: Arc<AtomicU32>,
    ) -> Self {
        let sample_rate = sample_rate.max(1) as f32;
        Self {
            commands,
            finished_queue,
            voices: Vec::with_capacity(MAX_IN_FLIGHT),
            ducker: Ducker::new(sample_rate),
            limiter: Limiter::new(sample_rate),
            target_volume,
            volume: 1.0,
            sample_rate,
        }
    }

    /// Overwrites `output` with the next interleaved frames. A single channel gets the mean of left
    /// and right. Otherwise the first two get left and right, and the rest silence. It never locks,
    /// allocates or frees.
    pub fn fill_buffer(&mut self, output: &mut [f32], channel_count: usize) {
        output.fill(0.0);
        let target_volume = f32::from_bits(self.target_volume.load(Ordering::Relaxed));
        let volume_step = (FADE_OUT_SECONDS * self.sample_rate).recip();
        if self.voices.is_empty() {
            self.volume = target_volume;
        }
        self.execute_commands();
        if channel_count == 0 {
            return;
        }
        for frame in output.chunks_exact_mut(channel_count) {
            let mut sum = [0.0; 2];
            let music_gain = self
                .ducker
                .next_gain(self.voices.iter().any(Voice::is_speaking));
            for voice in &mut self.voices {
                let is_music = voice.playback.kind == SoundKind::Music;
                let sample = voice.next_sample() * if is_music { music_gain } else { 1.0 };
                sum = [
                    sum[0] + sample * voice.gains[0],
                    sum[1] + sample * voice.gains[1],
                ];
            }
            self.volume = target_volume.clamp(self.volume - volume_step, self.volume + volume_step);
            let [left, right] = self
                .limiter
                .process_frame(sum)
                .map(|sample| sample * self.volume);
            match frame {
                [mono] => *mono = (left + right) / 2.0,
                _ => frame[..2].copy_from_slice(&[left, right]),
            }
        }
        for voice in self.voices.extract_if(.., |voice| voice.is_finished()) {
            let push_result = self.finished_queue.push(voice.playback);
            debug_assert!(
                push_result.is_ok(),
                "the return queue should have room for all MAX_IN_FLIGHT sounds"
            );
        }
    }

    fn execute_commands(&mut self) {
        while let Ok(command) = self.commands.pop() {
            match command {
                Command::Play(playback) => {
                    if playback.kind == SoundKind::Music {
                        (self.voices.iter_mut())
                            .filter(|voice| voice.playback.kind == SoundKind::Music)
                            .for_each(|voice| voice.fade_out(self.sample_rate));
                    }
                    self.steal_voice();
                    self.voices.push(Voice::new(playback, self.sample_rate));
                }
                Command::Stop(id) => {
                    if let Some(voice) =
                        self.voices.iter_mut().find(|voice| voice.playback.id == id)
                    {
                        voice.fade_out(self.sample_rate);
                    }
                }
            }
        }
    }

    fn steal_voice(&mut self) {
        if self
            .voices
            .iter()
            .filter(|voice| !voice.is_fading())
            .count()
            < MAX_VOICES
        {
            return;
        }
        let oldest = self
            .voices
            .iter_mut()
            .min_by_key(|voice| (voice.is_fading(), voice.playback.kind));
        if let Some(voice) = oldest {
            voice.fade_out(self.sample_rate);
        }
    }
}

/// A sound being played.
#[derive(Debug)]
struct Voice {
    playback: Playback,
    gains: [f32; 2],
    /// The playback position, in the clip's samples.
    position: f64,
    speed: f64,
    level: f32,
    level_step: f32,
}

impl Voice {
    fn new(playback: Playback, sample_rate: f32) -> Self {
        let pan = if playback.pan.is_nan() {
            0.0
        } else {
            playback.pan.clamp(-1.0, 1.0)
        };
        let (right, left) = (FRAC_PI_4 * (1.0 + STEREO_WIDTH * pan)).sin_cos();
        let (fade_in, _) = playback.kind.get_fade_seconds();
        Self {
            playback,
            gains: [left, right],
            position: 0.0,
            speed: f64::from(SAMPLE_RATE) / f64::from(sample_rate),
            level: 0.0,
            level_step: 1.0 / (fade_in * sample_rate),
        }
    }

    fn fade_out(&mut self, sample_rate: f32) {
        let (_, fade_out) = self.playback.kind.get_fade_seconds();
        self.level_step = -1.0 / (fade_out * sample_rate);
    }

    fn is_speaking(&self) -> bool {
        self.playback.kind == SoundKind::Speech && !self.is_finished()
    }

    fn is_fading(&self) -> bool {
        self.level_step < 0.0
    }

    fn is_finished(&self) -> bool {
        self.position >= self.playback.clip.samples().len() as f64
            || (self.is_fading() && self.level == 0.0)
    }

    fn next_sample(&mut self) -> f32 {
        if self.is_finished() {
            return 0.0;
        }
        let samples = self.playback.clip.samples();
        let (index, length) = (self.position as usize, samples.len());
        let neighbours = match samples
            .get(index.wrapping_sub(1)..)
            .and_then(<[f32]>::first_chunk)
        {
            Some(&neighbours) => neighbours,
            None if self.playback.kind.is_looping() => {
                [length - 1, 0, 1, 2].map(|offset| samples[(index + offset) % length])
            }
            None => [index.wrapping_sub(1), index, index + 1, index + 2]
                .map(|index| samples.get(index).copied().unwrap_or(0.0)),
        };
        let sample = interpolate_catmull_rom(neighbours, (self.position - index as f64) as f32)
            * smoothstep(self.level);
        self.level = (self.level + self.level_step).clamp(0.0, 1.0);
        self.position += self.speed;
        if self.playback.kind.is_looping() && self.position >= length as f64 {
            self.position %= length as f64;
        }
        sample
    }
}

/// Interpolates at `t` between the middle two of four samples.
fn interpolate_catmull_rom([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}
