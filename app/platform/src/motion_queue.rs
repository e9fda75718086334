//! A bounded queue of IMU samples.

use std::collections::VecDeque;

use picnic_vision::Tracker;

use crate::frame::QuarterRotation;
use crate::motion_sample::MotionSample;

/// Finite samples in strictly increasing time order. It allocates only when it is created.
pub struct MotionQueue {
    samples: VecDeque<MotionSample>,
    last_timestamp_seconds: f64,
}

impl Default for MotionQueue {
    fn default() -> Self {
        Self {
            samples: VecDeque::with_capacity(Self::CAPACITY),
            last_timestamp_seconds: f64::NEG_INFINITY,
        }
    }
}

impl MotionQueue {
    /// The number of samples kept, which is over 2.5 s at 100 Hz.
    pub const CAPACITY: usize = 256;

    /// Appends `sample`, and drops the oldest one if the queue is full. A sample that is not finite
    /// or not later than the previous one is ignored.
    pub fn push_sample(&mut self, sample: MotionSample) {
        let vectors = [
            sample.acceleration,
            sample.angular_velocity.unwrap_or_default(),
        ];
        let is_finite = sample.timestamp_seconds.is_finite()
            && vectors.as_flattened().iter().all(|value| value.is_finite());
        if !is_finite || sample.timestamp_seconds <= self.last_timestamp_seconds {
            return;
        }
        if self.samples.len() == Self::CAPACITY {
            self.samples.pop_front();
        }
        self.last_timestamp_seconds = sample.timestamp_seconds;
        self.samples.push_back(sample);
    }

    /// Removes every sample, oldest first.
    pub fn drain_samples(&mut self) -> impl Iterator<Item = MotionSample> {
        self.samples.drain(..)
    }

    /// Moves the samples to `tracker`, whose next frame has `frame_rotation`.
    pub fn drain_into_tracker(&mut self, tracker: &mut Tracker, frame_rotation: QuarterRotation) {
        self.drain_samples()
            .filter_map(|sample| sample.to_camera_axes(frame_rotation))
            .for_each(|sample| tracker.add_imu_sample(sample));
    }
}
