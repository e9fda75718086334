//! The messages between the controller and the mixer.

use crate::Clip;

/// Maximum sounds that the mixer owns at once: queued, playing, fading or being returned.
pub const MAX_IN_FLIGHT: usize = 64;

/// Identifies one playback. Stopping it after it has finished has no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlaybackId(pub(crate) u64);

#[derive(Debug)]
pub enum Command {
    Play(Playback),
    Stop(PlaybackId),
}

#[derive(Debug)]
pub struct Playback {
    pub id: PlaybackId,
    pub clip: Clip,
    pub pan: f32,
    pub kind: SoundKind,
}

/// A sound's category, in ascending priority for voice stealing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SoundKind {
    Effect,
    Loop,
    Music,
    Speech,
}

impl SoundKind {
    /// Every kind, in the order of its discriminant.
    pub const ALL: [Self; 4] = [Self::Effect, Self::Loop, Self::Music, Self::Speech];
}

/// Delivers a controller's commands to a mixer, without blocking.
pub trait CommandSink: Send {
    fn start_playback(&mut self, playback: Playback);

    fn stop_playback(&mut self, id: PlaybackId);

    /// `volume` is from 0 to 1.
    fn set_volume(&mut self, volume: f32);
}
