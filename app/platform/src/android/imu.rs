//! Reads the IMU on a dedicated thread, because winit consumes the events of the main thread's
//! looper.

use std::thread;
use std::time::Duration;

use anyhow::Result;
use ndk::looper::ThreadLooper;

use super::sensor_events::{SensorKind, SensorMerger};
use super::sys::SensorQueue;
use crate::{FrameSender, Imu, MotionReceiver, MotionSample, MotionSender, create_motion_channel};

/// Rates above 200 Hz would need the `HIGH_SAMPLING_RATE_SENSORS` permission.
const PERIOD_MICROSECONDS: i32 = 1_000_000 / 100;
const POLL_TIMEOUT: Duration = Duration::from_millis(100);

pub struct AndroidImu {
    frame_sender: FrameSender,
    /// The sampling thread exits when this is dropped.
    receiver: Option<MotionReceiver>,
}

impl AndroidImu {
    pub fn new(frame_sender: FrameSender) -> Self {
        Self {
            frame_sender,
            receiver: None,
        }
    }
}

impl Imu for AndroidImu {
    fn start(&mut self) {
        let (sender, receiver) = create_motion_channel(self.frame_sender.clone());
        self.receiver = Some(receiver);
        let log_error = |error| log::warn!("IMU sampling failed: {error:#}");
        let thread = thread::Builder::new().name("imu".into());
        if let Err(error) =
            thread.spawn(move || run_sampling_loop(&sender).unwrap_or_else(log_error))
        {
            log_error(error.into());
        }
    }

    fn read_samples(&mut self, samples: &mut Vec<MotionSample>) {
        if let Some(receiver) = &self.receiver {
            receiver.read_samples(samples);
        }
    }

    fn stop(&mut self) {
        self.receiver = None;
    }
}

fn run_sampling_loop(sender: &MotionSender) -> Result<()> {
    let looper = ThreadLooper::prepare();
    let mut queue = SensorQueue::new(&looper)?;
    queue.register_sensor(SensorKind::Accelerometer, PERIOD_MICROSECONDS)?;
    if let Err(error) = queue.register_sensor(SensorKind::Gyroscope, PERIOD_MICROSECONDS) {
        log::info!("tracking with the camera alone: {error:#}");
    }
    let mut merger = SensorMerger::default();
    while sender.is_connected() {
        looper.poll_once_timeout(POLL_TIMEOUT)?;
        while let Some(event) = queue.poll_event()? {
            if let Some(sample) = merger.add_event(&event) {
                sender.send_sample(sample);
            }
        }
    }
    Ok(())
}
