//! A simulated child who taps, draws, shakes the phone and covers the camera at random.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use bevy::prelude::*;
use picnic_gestures::{RESTING_ACCELERATION, TouchPhase, simulate_shake};
use picnic_player::HeadlessApp;

use super::fake_device::FakeDevice;
use super::stories::{SCREEN_SIZE, create_config};

const FRAMES_PER_SECOND: u32 = 10;
/// For each finger, the chance in percent that it touches down in a frame.
const TOUCH_PERCENTAGES: [u32; 3] = [20, 2, 1];

pub struct RandomPlayer {
    pub app: HeadlessApp,
    device: FakeDevice,
    rng: fastrand::Rng,
    /// The position of each finger that is down.
    fingers: [Option<Vec2>; 3],
    is_shaking: bool,
    transcript: Receiver<String>,
}

impl RandomPlayer {
    /// Starts the phone app with the bundled story `story_name`.
    pub fn new(story_name: &str) -> Self {
        let device = FakeDevice::new();
        let mut app = device.create_app(&create_config(&[story_name]), SCREEN_SIZE);
        let (sender, transcript) = mpsc::channel();
        app.set_transcript_sink(move |line| _ = sender.send(line.to_owned()));
        app.set_frame_duration(Duration::from_secs(1) / FRAMES_PER_SECOND);
        Self {
            app,
            device,
            rng: fastrand::Rng::with_seed(5),
            fingers: default(),
            is_shaking: false,
            transcript,
        }
    }

    /// Plays for `seconds` of simulated time, and returns the new transcript lines.
    pub fn play_for(&mut self, seconds: u32) -> Vec<String> {
        for _ in 0..seconds * FRAMES_PER_SECOND {
            (0..self.fingers.len()).for_each(|index| self.update_finger(index));
            self.update_device();
            self.app.advance_frame().unwrap();
            if let Some(mixer) = &mut self.device.state().mixer {
                mixer.fill_buffer(&mut [0.0; 800], 1);
            }
        }
        self.transcript.try_iter().collect()
    }

    fn update_device(&mut self) {
        // The interval and the duration are in frames.
        let mut toggle_randomly = |is_active: &mut bool, mean_interval, mean_duration| {
            let mean_frames = if *is_active {
                mean_duration
            } else {
                mean_interval
            };
            *is_active ^= self.rng.u32(..mean_frames) == 0;
        };
        toggle_randomly(&mut self.is_shaking, 400, 12);
        toggle_randomly(&mut self.device.state().is_camera_covered, 300, 25);
        toggle_randomly(&mut self.device.state().is_in_background, 2000, 30);
        self.app.send_acceleration(match self.is_shaking {
            true => simulate_shake(self.app.elapsed_seconds()),
            false => RESTING_ACCELERATION,
        });
    }

    fn update_finger(&mut self, index: usize) {
        let rng = &mut self.rng;
        let random_fraction = Vec2::new(rng.f32(), rng.f32());
        let (phase, position) = match (self.fingers[index], rng.u32(..100)) {
            (None, percentile) if percentile < TOUCH_PERCENTAGES[index] => {
                let target = rng.choice(self.app.get_touch_targets());
                let position = match target.filter(|_| rng.bool()) {
                    Some(target) => target.centre.into(),
                    None => random_fraction * SCREEN_SIZE,
                };
                (TouchPhase::Down, position)
            }
            (Some(position), 0) => (TouchPhase::Cancel, position),
            (Some(position), 1..50) => (TouchPhase::Up, position),
            (Some(position), 50..80) => {
                (TouchPhase::Move, position + 300.0 * (random_fraction - 0.5))
            }
            _ => return,
        };
        self.fingers[index] =
            matches!(phase, TouchPhase::Down | TouchPhase::Move).then_some(position);
        self.app.send_touch(index as u64, phase, position);
    }
}

/// Returns the number of transcript `lines` that record a player's input.
pub fn count_inputs(lines: &[String]) -> usize {
    lines
        .iter()
        .filter(|line| line.contains("The player"))
        .count()
}
