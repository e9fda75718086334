//! The app without a window, on a fixed timestep, for reproducible screenshots and videos.

mod automation;
mod contact_sheet;
mod recorder;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};

use bevy::camera::RenderTarget;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
pub use contact_sheet::{ContactSheet, ContactSheetRenderer};
use image::RgbImage;
use picnic_platform::desktop::FramePacing;
use picnic_story::{Script, ScriptStatus, TICKS_PER_SECOND};
use recorder::VideoRecorder;

use crate::app;
use crate::desktop::{self, CameraFeed, SimulatedCameraRig};
use crate::render::StageCamera;
use crate::schedule::UpdatesSuspended;
use crate::session::{AppConfig, ScriptPlayback, SessionControl};
use crate::tracking::TrackingState;

/// Minimum length in frames of a screenshot run and of a recording.
const MIN_SCREENSHOT_FRAMES: u32 = 5 * TICKS_PER_SECOND / 2;
const MIN_RECORDING_FRAMES: u32 = 6 * TICKS_PER_SECOND;

/// Frames that run after a script's last step, so that its effect is visible.
const TRAILING_FRAMES: u32 = TICKS_PER_SECOND;

/// Frames that run before a `Picture` step, so that animations and effects are in progress.
const PICTURE_LEAD_FRAMES: usize = 6 * TICKS_PER_SECOND as usize;

/// Renders the app offscreen, at one story tick per frame.
pub struct HeadlessApp {
    app: App,
    error_receiver: Receiver<anyhow::Error>,
    render_target: Handle<Image>,
    size: UVec2,
}

impl HeadlessApp {
    /// Opens the camera source and the graphics device, which may be a software renderer.
    pub fn new(config: &AppConfig) -> Result<Self> {
        let feed = CameraFeed::start(config, FramePacing::EveryFrame)?;
        let size = config
            .window_size
            .map_or(feed.compute_window_size(), UVec2::from);
        let (mut app, error_receiver) = app::build_app(create_headless_plugins(), config)?;
        desktop::attach_camera_feed(&mut app, feed);
        Self::from_app(app, error_receiver, size)
    }

    /// Redirects `app`'s camera to an offscreen texture of `size` pixels.
    fn from_app(
        mut app: App,
        error_receiver: Receiver<anyhow::Error>,
        size: UVec2,
    ) -> Result<Self> {
        let world = app.world_mut();
        let format = TextureFormat::Rgba8UnormSrgb;
        let render_target =
            world.add_asset(Image::new_target_texture(size.x, size.y, format, None));
        let camera = world
            .query_filtered::<Entity, With<StageCamera>>()
            .single(world)?;
        world
            .entity_mut(camera)
            .insert(RenderTarget::from(render_target.clone()));
        app.finish();
        app.cleanup();
        // A single-threaded executor runs unordered systems in a deterministic order, and spends no
        // time on waking other threads.
        for sub_app in app.sub_apps_mut().iter_mut() {
            for (_, schedule) in sub_app.world_mut().resource_mut::<Schedules>().iter_mut() {
                // The render world applies the extraction's commands itself, later in the frame.
                let should_apply_commands = schedule.label() != ExtractSchedule.intern();
                schedule
                    .set_executor(SingleThreadedExecutor::new())
                    .set_apply_final_deferred(should_apply_commands);
            }
        }
        let mut headless_app = Self {
            app,
            error_receiver,
            render_target,
            size,
        };
        headless_app.warm_up()?;
        Ok(headless_app)
    }

    /// Runs `script` from the start of the story, and returns its last frame.
    pub fn capture_screenshot(&mut self, script: Script) -> Result<RgbImage> {
        self.start_script(script);
        self.capture_screenshot_when(|_| false)
    }

    /// Like [`HeadlessApp::capture_screenshot`], but stops early at a `Picture` step, and presents
    /// only the last seconds before it.
    pub fn capture_marked_screenshot(&mut self, script: Script) -> Result<RgbImage> {
        self.start_script(script);
        // The first frame sets the voice language, which determines the lines' durations.
        self.advance_frame()?;
        SessionControl::scope(self.app.world_mut(), |session| {
            session.skip_to_picture(PICTURE_LEAD_FRAMES)
        });
        self.capture_screenshot_when(|progress| progress == ScriptStatus::Screenshot)
    }

    fn capture_screenshot_when(
        &mut self,
        should_stop: fn(ScriptStatus) -> bool,
    ) -> Result<RgbImage> {
        let mut frame_counter = FrameCounter::with_min_frames(MIN_SCREENSHOT_FRAMES);
        while !should_stop(self.get_script_progress())
            && frame_counter.advance_and_continue(self.get_script_progress())
        {
            self.advance_frame()?;
        }
        self.render_frame()
    }

    /// Runs `script` from the start of the story, writes an MP4 file with audio to `path`, and
    /// returns the last frame. `on_second` is called with the count of each completed second.
    pub fn record_video(
        &mut self,
        script: Script,
        path: &Path,
        on_second: impl Fn(u32),
    ) -> Result<RgbImage> {
        let (mut recorder, controller) = VideoRecorder::start(path, self.size)?;
        self.connect_mixer(controller);
        self.start_script(script);
        let mut frame_counter = FrameCounter::with_min_frames(MIN_RECORDING_FRAMES);
        loop {
            self.apply_camera_sway(frame_counter.frame_count);
            let frame = self.render_frame()?;
            recorder.add_frame(&frame)?;
            if !frame_counter.advance_and_continue(self.get_script_progress()) {
                return recorder.finish().map(|()| frame);
            }
            if frame_counter.frame_count.is_multiple_of(TICKS_PER_SECOND) {
                on_second(frame_counter.frame_count / TICKS_PER_SECOND);
            }
        }
    }

    /// Returns true if the tracker has detected the mat in any frame.
    pub fn has_detected_mat(&self) -> bool {
        self.app
            .world()
            .resource::<TrackingState>()
            .has_detected_mat()
    }

    fn get_script_progress(&self) -> ScriptStatus {
        self.app.world().resource::<ScriptPlayback>().get_status()
    }

    fn start_script(&mut self, script: Script) {
        SessionControl::scope(self.app.world_mut(), |session| {
            session.restart();
            session.set_script(Some(script));
        });
        self.start_clock();
    }

    /// Renders with time frozen until the shaders are loaded and every pipeline is compiled.
    fn warm_up(&mut self) -> Result<()> {
        self.set_frame_duration(Duration::ZERO);
        for _ in 0..3 {
            self.render_frame()?;
        }
        Ok(())
    }

    /// Simulates hand-held motion, so that a recording shows the stage staying registered with the
    /// mat.
    fn apply_camera_sway(&mut self, frame_index: u32) {
        let seconds = frame_index as f32 / TICKS_PER_SECOND as f32;
        let mut camera_rig = self.app.world_mut().resource_mut::<SimulatedCameraRig>();
        camera_rig.move_by(
            0.003 * (0.5 * seconds).cos(),
            0.0006 * (0.8 * seconds).cos(),
            0.0,
        );
    }

    /// Advances one tick without rendering, which is much faster.
    pub fn advance_frame(&mut self) -> Result<()> {
        self.run_update(false)
    }

    fn run_update(&mut self, should_render: bool) -> Result<()> {
        let world = self.app.world_mut();
        world
            .query_filtered::<&mut Camera, With<StageCamera>>()
            .single_mut(world)?
            .is_active = should_render;
        self.app.update();
        app::get_exit_result(&self.error_receiver, self.app.should_exit())
    }

    /// Advances one tick and returns the rendered frame.
    pub fn render_frame(&mut self) -> Result<RgbImage> {
        let (sender, receiver) = mpsc::channel();
        let send_image = move |event: On<ScreenshotCaptured>| _ = sender.send(event.image.clone());
        let screenshot = Screenshot::image(self.render_target.clone());
        self.app.world_mut().spawn(screenshot).observe(send_image);
        self.run_update(true)?;

        // The screenshot arrives in a later update, so time is frozen until then.
        let frozen_time = TimeUpdateStrategy::ManualDuration(Duration::ZERO);
        let time_strategy =
            std::mem::replace(&mut *self.app.world_mut().resource_mut(), frozen_time);
        let mut image = None;
        for attempt in 0..1000 {
            // Even a zero-length frame changes floating-point rounding, so systems run only in the
            // first attempt.
            if attempt == 1 {
                self.app.insert_resource(UpdatesSuspended);
            }
            let device = self.app.world().resource::<RenderDevice>();
            device.poll(PollType::wait_indefinitely())?;
            self.advance_frame()?;
            image = receiver.try_recv().ok();
            if image.is_some() {
                break;
            }
        }
        self.app.world_mut().remove_resource::<UpdatesSuspended>();
        self.app.insert_resource(time_strategy);
        let image =
            image.context("the graphics device returned no screenshot within 1000 updates")?;
        Ok(image.try_into_dynamic()?.into_rgb8())
    }
}

fn create_headless_plugins() -> bevy::app::PluginGroupBuilder {
    crate::engine_plugins::create_engine_plugins()
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<WinitPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
}

/// Counts frames until a run ends.
struct FrameCounter {
    frame_count: u32,
    end_frame: u32,
}

impl FrameCounter {
    fn with_min_frames(min_frames: u32) -> Self {
        Self {
            frame_count: 0,
            end_frame: min_frames,
        }
    }

    fn advance_and_continue(&mut self, script_progress: ScriptStatus) -> bool {
        self.frame_count += 1;
        if script_progress != ScriptStatus::Finished {
            self.end_frame = self.end_frame.max(self.frame_count + TRAILING_FRAMES);
        }
        self.frame_count < self.end_frame
    }
}
