//! The OpenXR entry point: the stage is on a real table, and hands replace touches.
//!
//! The other layers see a virtual phone at the user's head that points at the mat. That phone's UI
//! is rendered to a transparent panel, through which the eye cameras see the stage.

mod cameras;
mod hands;
mod mat;
mod session;
mod ui_panel;

use std::time::Duration;

use anyhow::Result;
use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;

use crate::app::{build_app, get_exit_result};
use crate::desktop::{attach_speaker, attach_storage};
use crate::engine_plugins::create_engine_plugins;
use crate::schedule::{AppScreen, AppSystems};
use crate::session::{AppConfig, TranscriptSink};

/// Limits CPU use until the OpenXR runtime starts pacing frames.
const MIN_FRAME_DURATION: Duration = Duration::from_millis(5);

#[derive(Resource, Default, Deref, DerefMut)]
struct HeadsetState(picnic_xr::Headset);

/// Returns an error with the cause if no headset is available.
pub fn check_headset_available() -> Result<()> {
    picnic_xr::check_headset_available()
}

/// Plays `config`'s first story in a headset until the session ends, and passes each transcript
/// line to `transcript`. The camera source and size in `config` are ignored.
pub fn run_xr(config: AppConfig, transcript: impl Fn(&str) + Send + Sync + 'static) -> Result<()> {
    let plugins = create_engine_plugins()
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .disable::<WinitPlugin>()
        // Pipelined rendering would make the rays lag the hands by one frame.
        .disable::<PipelinedRenderingPlugin>()
        .add(ScheduleRunnerPlugin::run_loop(MIN_FRAME_DURATION));
    let (mut app, error_receiver) = build_app(session::add_openxr_plugins(plugins), &config)?;
    session::configure_session(&mut app)?;
    attach_storage(&mut app, &config);
    attach_speaker(&mut app, picnic_platform::DefaultSpeaker::default());
    let frame_systems = (
        session::read_body_pose.pipe(hands::read_hand_input),
        ui_panel::update_virtual_camera,
    )
        .chain();
    let exit = app
        .insert_resource(TranscriptSink(Box::new(transcript)))
        .insert_state(AppScreen::Headset)
        .init_resource::<HeadsetState>()
        .add_plugins((
            cameras::plugin,
            hands::plugin,
            mat::plugin,
            ui_panel::plugin,
        ))
        .add_systems(Update, frame_systems.in_set(AppSystems::ReceiveFrame))
        .run();
    get_exit_result(&error_receiver, Some(exit))
}
