//! Carries IMU samples from a sensor's thread to the player and to the tracker thread. The tracker's
//! copy bypasses the main thread, so that a slow render cannot delay it past a camera frame.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::motion_queue::MotionQueue;
use crate::motion_sample::MotionSample;
use crate::tracker_thread::FrameSender;

/// Creates a channel whose samples also go to the tracker that `frame_sender` feeds.
pub fn create_motion_channel(frame_sender: FrameSender) -> (MotionSender, MotionReceiver) {
    let receiver = MotionReceiver(Arc::default());
    let queue = Arc::downgrade(&receiver.0);
    let sender = MotionSender {
        queue,
        frame_sender,
    };
    (sender, receiver)
}

/// The sensor's end of the channel.
pub struct MotionSender {
    queue: Weak<Mutex<MotionQueue>>,
    frame_sender: FrameSender,
}

impl MotionSender {
    /// Returns false once the [`MotionReceiver`] has been dropped.
    pub fn is_connected(&self) -> bool {
        self.queue.strong_count() > 0
    }

    /// Queues `sample` for the player and the tracker, unless the channel is disconnected.
    pub fn send_sample(&self, sample: MotionSample) {
        if let Some(queue) = self.queue.upgrade() {
            self.frame_sender.send_motion(sample);
            (queue.lock().unwrap_or_else(PoisonError::into_inner)).push_sample(sample);
        }
    }
}

/// The player's end of the channel.
pub struct MotionReceiver(Arc<Mutex<MotionQueue>>);

impl MotionReceiver {
    /// See [`Imu::read_samples`](crate::Imu::read_samples).
    pub fn read_samples(&self, samples: &mut Vec<MotionSample>) {
        let mut queue = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        samples.extend(queue.drain_samples());
    }
}
