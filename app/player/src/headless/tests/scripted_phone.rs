//! A phone whose tracking results the test dictates.

use bevy::prelude::*;
use picnic_vision::{Appearance, Foreground, Frame, TrackingResult, WorldAnchor};

use super::test_app::TestApp;
use super::test_support::fake_device::FakeDevice;
use crate::input::ButtonId;
use crate::session::{AppConfig, LoadedStory};
use crate::tracking::compute_marker_pose;

/// The size of the fake camera's frames, and of the screen.
pub const FRAME_SIZE: Vec2 = Vec2::new(640.0, 360.0);
const CAMERA_POSITION: Vec3 = Vec3::new(0.0, 0.8, 1.0);

pub struct ScriptedPhone {
    pub app: TestApp,
    pub device: FakeDevice,
    pub appearance: Appearance,
    pub anchor: WorldAnchor,
    pub has_anchor: bool,
    pub is_mat_measured: bool,
    /// If true, the story's first card is at the mat's centre.
    pub is_card_measured: bool,
    pub foreground: Foreground,
}

impl ScriptedPhone {
    /// Starts `story` with the mat in view.
    pub fn start(story: LoadedStory) -> Self {
        Self::start_with_config(&AppConfig::new(story))
    }

    /// Starts the first story of `config`, with its mat in view.
    pub fn start_with_config(config: &AppConfig) -> Self {
        let device = FakeDevice::new();
        let mut phone = Self {
            app: device.start_app(config, FRAME_SIZE),
            device,
            appearance: default(),
            anchor: WorldAnchor {
                marker_index: 0,
                pose: compute_marker_pose(default()),
                confidence: 1.0,
                height_field: default(),
                distortion: default(),
            },
            has_anchor: true,
            is_mat_measured: true,
            is_card_measured: false,
            foreground: default(),
        };
        phone.aim_at_mat();
        phone.run_for(0.0);
        phone.app.press_button(ButtonId::Story(0));
        phone.run_for(0.5);
        phone
    }

    pub fn aim_at_mat(&mut self) {
        self.aim_at(Vec3::Y * 0.1);
    }

    pub fn aim_at(&mut self, target: Vec3) {
        let camera = Transform::from_translation(CAMERA_POSITION).looking_at(target, Vec3::Y);
        self.anchor.pose = compute_marker_pose(camera.to_isometry());
    }

    /// Replaces the uniform grey of later frames with `frame`, of [`FRAME_SIZE`].
    pub fn set_frame(&mut self, frame: Frame) {
        self.device.state().scripted_frame = Some(frame);
    }

    /// Mixes the next `seconds` of the speaker's output, at 8 kHz, and returns its peak amplitude.
    pub fn mix_audio(&mut self, seconds: f32) -> f32 {
        let mut samples = vec![0.0; (8000.0 * seconds) as usize];
        (self.device.state().mixer.as_mut().unwrap()).fill_buffer(&mut samples, 1);
        (samples.iter()).fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// Makes every later frame report the current fields, and runs for `seconds`.
    pub fn run_for(&mut self, seconds: f32) {
        let poses = [self.is_mat_measured, self.is_card_measured]
            .map(|is_measured| is_measured.then_some(self.anchor.pose));
        self.device.state().scripted_result = Some(TrackingResult {
            focal_length: 0.85 * FRAME_SIZE.x,
            appearance: self.appearance,
            poses: poses.into(),
            anchor: self.has_anchor.then_some(self.anchor),
            foreground: self.foreground.clone(),
            ..default()
        });
        self.app.run_for(seconds);
    }
}
