//! Frame-by-frame control of a [`HeadlessApp`]: simulated input, and what the app outputs.

use std::time::Duration;

use anyhow::Result;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitSettings;
use picnic_audio::Controller;
use picnic_gestures::{Target, Touch, TouchPhase};
use picnic_platform::{Device, DeviceLifecycle};
use picnic_story::{Input, State};

use super::{HeadlessApp, create_headless_plugins};
use crate::audio::AudioOutput;
use crate::input::{HitTargets, InputSample};
use crate::render::RenderStatistics;
use crate::session::{AppConfig, SessionControl, StorySession, TranscriptSink};
use crate::{app, phone};

impl HeadlessApp {
    /// Starts the phone app on `device`, with a screen of `size` pixels.
    pub fn with_device(config: &AppConfig, device: Device, size: UVec2) -> Result<Self> {
        let (mut app, error_receiver) = app::build_app(create_headless_plugins(), config)?;
        app.world_mut().spawn(Window {
            resolution: size.into(),
            ..default()
        });
        app.init_resource::<WinitSettings>();
        let lifecycle = DeviceLifecycle::new(device, &config.collect_markers().0);
        phone::attach_device(&mut app, lifecycle);
        Self::from_app(app, error_receiver, size)
    }

    /// Returns the Bevy app, for adding systems or reading Bevy's own resources.
    pub fn app_mut(&mut self) -> &mut App {
        &mut self.app
    }

    /// Starts the clock at one story tick per frame.
    pub fn start_clock(&mut self) {
        self.set_frame_duration(self.app.world().resource::<Time<Fixed>>().timestep());
    }

    /// Makes each later frame advance the clock by `duration`.
    pub fn set_frame_duration(&mut self, duration: Duration) {
        self.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(duration));
    }

    /// Returns the time on the app's clock.
    pub fn elapsed_seconds(&self) -> f64 {
        self.app.world().resource::<Time>().elapsed_secs_f64()
    }

    /// Sends the app's audio to the mixer of `controller`.
    pub fn connect_mixer(&mut self, controller: Controller) {
        let mut audio_output = self.app.world_mut().resource_mut::<AudioOutput>();
        audio_output.connect_mixer(controller);
    }

    /// Calls `write_line` with each later line of the transcript.
    pub fn set_transcript_sink(&mut self, write_line: impl Fn(&str) + Send + Sync + 'static) {
        self.app
            .insert_resource(TranscriptSink(Box::new(write_line)));
    }

    /// Queues a touch of finger `id` at `position`, in logical pixels, for the next frame.
    pub fn send_touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) {
        let touch = Touch {
            id,
            phase,
            position: position.into(),
            time: self.elapsed_seconds(),
        };
        self.app
            .world_mut()
            .write_message(InputSample::Touch(touch));
    }

    /// Queues an accelerometer sample for the next frame.
    pub fn send_acceleration(&mut self, acceleration: [f32; 3]) {
        let sample = InputSample::Acceleration(self.elapsed_seconds(), acceleration);
        self.app.world_mut().write_message(sample);
    }

    /// Gives `input` to the story, bypassing gesture recognition.
    pub fn send_story_input(&mut self, input: Input) {
        SessionControl::scope(self.app.world_mut(), |session| session.try_input(input));
    }

    /// Returns the buttons, objects and spots that a touch can hit.
    pub fn get_touch_targets(&self) -> &[Target] {
        self.app.world().resource::<HitTargets>().targets()
    }

    /// Returns the state of the current story.
    pub fn get_story_state(&self) -> &State {
        self.app.world().resource::<StorySession>().state()
    }

    /// Renders one frame, and counts its batches, instances and triangles.
    pub fn measure_rendering(&mut self) -> Result<RenderStatistics> {
        self.run_update(true)?;
        let world = self.app.sub_app(RenderApp).world();
        Ok(RenderStatistics::from_render_world(world))
    }
}
