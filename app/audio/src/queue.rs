//! The lock-free queues to and from a mixer in the same address space.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use rtrb::{Consumer, Producer, RingBuffer};

use crate::Mixer;
use crate::command::{Command, CommandSink, MAX_IN_FLIGHT, Playback, PlaybackId};

pub fn create_queue(sample_rate: u32) -> (CommandQueue, Mixer) {
    let (commands, command_consumer) = RingBuffer::new(2 * MAX_IN_FLIGHT);
    let (finished_producer, finished_queue) = RingBuffer::new(MAX_IN_FLIGHT);
    let volume = Arc::new(AtomicU32::new(1_f32.to_bits()));
    let queue = CommandQueue {
        volume: volume.clone(),
        commands,
        finished_queue,
        stoppable_ids: Vec::new(),
        in_flight_count: 0,
    };
    (
        queue,
        Mixer::new(sample_rate, command_consumer, finished_producer, volume),
    )
}

pub struct CommandQueue {
    commands: Producer<Command>,
    /// Finished sounds are returned here to be freed outside the audio callback.
    finished_queue: Consumer<Playback>,
    /// The stoppable sounds. Each has a slot reserved in `commands`, so that no stop command is lost.
    stoppable_ids: Vec<PlaybackId>,
    /// Sounds sent to the mixer and not yet returned.
    in_flight_count: usize,
    /// The master volume as `f32` bits. It bypasses the command queue, so that a full queue cannot
    /// drop it.
    volume: Arc<AtomicU32>,
}

impl CommandQueue {
    fn reclaim_finished(&mut self) {
        while let Ok(playback) = self.finished_queue.pop() {
            self.in_flight_count -= 1;
            self.stoppable_ids.retain(|&id| id != playback.id);
        }
    }
}

impl CommandSink for CommandQueue {
    fn start_playback(&mut self, playback: Playback) {
        self.reclaim_finished();
        let id = playback.id;
        let has_capacity = self.in_flight_count < MAX_IN_FLIGHT
            && self.commands.slots() >= self.stoppable_ids.len() + 2;
        if has_capacity && self.commands.push(Command::Play(playback)).is_ok() {
            self.in_flight_count += 1;
            self.stoppable_ids.push(id);
        }
    }

    fn stop_playback(&mut self, id: PlaybackId) {
        self.reclaim_finished();
        if self.stoppable_ids.contains(&id) && self.commands.push(Command::Stop(id)).is_ok() {
            self.stoppable_ids.retain(|&other_id| other_id != id);
        }
    }

    fn set_volume(&mut self, volume: f32) {
        self.volume.store(volume.to_bits(), Ordering::Relaxed);
    }
}
