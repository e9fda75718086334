//! Controls a mixer in another address space, such as an `AudioWorklet`, by one-way messages.
//!
//! A clip's samples are sent before its first playback. The remote mixer holds them until the
//! controller's side has dropped the clip.

use crate::clip::WeakClip;
use crate::command::{CommandSink, Playback, PlaybackId, SoundKind};
use crate::queue::{CommandQueue, create_queue};
use crate::{Clip, Mixer};

/// An opcode and its operands. Unused operands are 0.
pub type MessageHeader = [f64; 5];

/// Operand: a clip slot. The message's samples replace that slot's, and no samples free it.
const SET_CLIP: f64 = 0.0;
/// Operands: a playback id, a clip slot, the pan and the sound kind.
const PLAY: f64 = 1.0;
/// Operand: a playback id.
const STOP: f64 = 2.0;
/// Operand: the volume.
const SET_VOLUME: f64 = 3.0;

pub struct MessageEncoder<F> {
    send_message: F,
    /// The clip in each slot of the remote mixer.
    clip_slots: Vec<Option<WeakClip>>,
    volume: Option<f32>,
}

impl<F: FnMut(MessageHeader, &[f32])> MessageEncoder<F> {
    pub fn new(send_message: F) -> Self {
        Self {
            send_message,
            clip_slots: Vec::new(),
            volume: None,
        }
    }

    fn send_operand(&mut self, opcode: f64, operand: f64, samples: &[f32]) {
        (self.send_message)([opcode, operand, 0.0, 0.0, 0.0], samples);
    }

    fn free_dropped_clips(&mut self) {
        for slot in 0..self.clip_slots.len() {
            if (self.clip_slots[slot].take_if(|clip| clip.is_dropped())).is_some() {
                self.send_operand(SET_CLIP, slot as f64, &[]);
            }
        }
    }

    /// Returns the slot of `clip`, after sending its samples if the remote mixer lacks them.
    fn upload_clip(&mut self, clip: &Clip) -> usize {
        let slots = &mut self.clip_slots;
        let has_clip =
            |slot: &Option<WeakClip>| slot.as_ref().is_some_and(|weak| weak.points_to(clip));
        if let Some(slot) = slots.iter().position(has_clip) {
            return slot;
        }
        let slot = slots.iter().position(Option::is_none).unwrap_or_else(|| {
            slots.push(None);
            slots.len() - 1
        });
        slots[slot] = Some(clip.downgrade());
        self.send_operand(SET_CLIP, slot as f64, clip.samples());
        slot
    }
}

impl<F: FnMut(MessageHeader, &[f32]) + Send> CommandSink for MessageEncoder<F> {
    fn start_playback(&mut self, playback: Playback) {
        self.free_dropped_clips();
        let slot = self.upload_clip(&playback.clip) as f64;
        let (id, kind) = (playback.id.0 as f64, f64::from(playback.kind as u8));
        (self.send_message)([PLAY, id, slot, playback.pan.into(), kind], &[]);
    }

    fn stop_playback(&mut self, id: PlaybackId) {
        self.send_operand(STOP, id.0 as f64, &[]);
    }

    fn set_volume(&mut self, volume: f32) {
        if self.volume.replace(volume) != Some(volume) {
            self.send_operand(SET_VOLUME, volume.into(), &[]);
        }
    }
}

/// A [`Mixer`] that executes the messages of [`Controller::new_remote`](crate::Controller::new_remote).
pub struct RemoteMixer {
    queue: CommandQueue,
    mixer: Mixer,
    clip_slots: Vec<Clip>,
}

impl RemoteMixer {
    /// Creates a mixer for a device that runs at `sample_rate` Hz.
    pub fn new(sample_rate: u32) -> Self {
        let (queue, mixer) = create_queue(sample_rate);
        Self {
            queue,
            mixer,
            clip_slots: Vec::new(),
        }
    }

    /// Executes one message. It ignores one whose opcode, clip slot or sound kind is unknown.
    pub fn execute_message(&mut self, header: MessageHeader, samples: Vec<f32>) {
        match header {
            [SET_CLIP, slot, ..] => {
                let (slot, clip) = (slot as usize, Clip::without_envelope(samples));
                if slot == self.clip_slots.len() {
                    self.clip_slots.push(clip);
                } else if let Some(slot_clip) = self.clip_slots.get_mut(slot) {
                    *slot_clip = clip;
                }
            }
            [PLAY, id, slot, pan, kind] => {
                if let Some(clip) = self.clip_slots.get(slot as usize)
                    && let Some(&kind) = SoundKind::ALL.get(kind as usize)
                {
                    self.queue.start_playback(Playback {
                        id: PlaybackId(id as u64),
                        clip: clip.clone(),
                        pan: pan as f32,
                        kind,
                    });
                }
            }
            [STOP, id, ..] => self.queue.stop_playback(PlaybackId(id as u64)),
            [SET_VOLUME, volume, ..] => self.queue.set_volume(volume as f32),
            _ => {}
        }
    }

    /// See [`Mixer::fill_buffer`].
    pub fn fill_buffer(&mut self, output: &mut [f32], channel_count: usize) {
        self.mixer.fill_buffer(output, channel_count);
    }
}
