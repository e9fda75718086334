//! The iOS [`Imu`]. Core Motion and the camera both timestamp with the host clock.

use super::apple::motion::MotionUpdates;
use super::conventions::convert_motion;
use crate::{FrameSender, Imu, MotionReceiver, MotionSample, create_motion_channel};

/// Core Motion's highest rate.
const SAMPLE_RATE_HZ: u16 = 100;

pub struct IosImu {
    frame_sender: FrameSender,
    session: Option<(MotionUpdates, MotionReceiver)>,
}

impl IosImu {
    pub fn new(frame_sender: FrameSender) -> Self {
        Self {
            frame_sender,
            session: None,
        }
    }
}

impl Imu for IosImu {
    fn start(&mut self) {
        // An app may have only one motion manager at a time.
        self.stop();
        let (sender, receiver) = create_motion_channel(self.frame_sender.clone());
        let send_motion = move |motion| sender.send_sample(convert_motion(&motion));
        self.session =
            MotionUpdates::start(SAMPLE_RATE_HZ, send_motion).map(|updates| (updates, receiver));
    }

    fn read_samples(&mut self, samples: &mut Vec<MotionSample>) {
        if let Some((_, receiver)) = &self.session {
            receiver.read_samples(samples);
        }
    }

    fn stop(&mut self) {
        self.session = None;
    }
}
