//! Controls the mixer from the app's thread.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::command::{CommandSink, Playback, PlaybackId, SoundKind};
use crate::queue::create_queue;
use crate::remote::{MessageEncoder, MessageHeader};
use crate::{Clip, Mixer};

/// Shared by all controllers, so that an id from a closed device never stops a sound on the next one.
static NEXT_PLAYBACK_ID: AtomicU64 = AtomicU64::new(1);

/// Returns a controller and its mixer, for a device that runs at `sample_rate` Hz.
pub fn create_mixer(sample_rate: u32) -> (Controller, Mixer) {
    let (queue, mixer) = create_queue(sample_rate);
    (Controller(Box::new(queue)), mixer)
}

/// Starts and stops a [`Mixer`]'s sounds. It never blocks: if the mixer is dropped or its queue is
/// full, new sounds are discarded.
pub struct Controller(Box<dyn CommandSink>);

impl Controller {
    /// Creates the controller of a [`RemoteMixer`](crate::RemoteMixer). `send_message` must deliver
    /// each header and its samples to that mixer, in order.
    pub fn new_remote(send_message: impl FnMut(MessageHeader, &[f32]) + Send + 'static) -> Self {
        Self(Box::new(MessageEncoder::new(send_message)))
    }

    /// Plays a clip once. `pan` runs from -1 on the left to 1 on the right.
    pub fn play_effect(&mut self, clip: &Clip, pan: f32) -> PlaybackId {
        self.start_playback(clip, pan, SoundKind::Effect)
    }

    /// Plays a line once. The music ducks under it.
    pub fn play_speech(&mut self, clip: &Clip, pan: f32) -> PlaybackId {
        self.start_playback(clip, pan, SoundKind::Speech)
    }

    /// Fades `clip` in, replacing any other music, and loops it until it is stopped.
    pub fn play_music(&mut self, clip: &Clip) -> PlaybackId {
        self.start_playback(clip, 0.0, SoundKind::Music)
    }

    /// Loops `clip` until it is stopped.
    pub fn play_looped(&mut self, clip: &Clip, pan: f32) -> PlaybackId {
        self.start_playback(clip, pan, SoundKind::Loop)
    }

    /// Fades a sound out: music slowly, and anything else quickly.
    pub fn stop_playback(&mut self, id: PlaybackId) {
        self.0.stop_playback(id);
    }

    /// Sets the master `volume`, from 0 to 1. Playing sounds ramp to it.
    pub fn set_volume(&mut self, volume: f32) {
        let volume = if volume > 0.0 { volume.min(1.0) } else { 0.0 };
        self.0.set_volume(volume);
    }

    fn start_playback(&mut self, clip: &Clip, pan: f32, kind: SoundKind) -> PlaybackId {
        let id = PlaybackId(NEXT_PLAYBACK_ID.fetch_add(1, Ordering::Relaxed));
        self.0.start_playback(Playback {
            id,
            clip: clip.clone(),
            pan,
            kind,
        });
        id
    }
}
