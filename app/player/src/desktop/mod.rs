//! The desktop entry point: a webcam, a video or the simulated camera, with keys in place of
//! motion.

mod camera_rig;
mod feed;
mod foreground_keys;
mod keyboard;
mod navigation;

mod speaker;

use anyhow::Result;
use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
pub(crate) use camera_rig::SimulatedCameraRig;
pub(crate) use feed::CameraFeed;
use picnic_platform::desktop::FramePacing;
use picnic_platform::{DefaultSpeaker, DirectoryStore, QuarterRotation, TrackedFrame};
use picnic_story::Script;
pub(crate) use speaker::attach_speaker;

use crate::app::{build_app, get_exit_result};
use crate::engine_plugins::create_engine_plugins;
use crate::input::{ButtonId, ButtonPressed};
use crate::persistence;
use crate::render::CameraBackground;
use crate::scene::FramingController;
use crate::schedule::{
    AppScreen, AppSystems, DeviceErrorToast, FatalErrorSender, ScreenOptions, StoryState,
    enter_state,
};
use crate::session::{
    AppConfig, CameraSource, SessionControl, StoryCatalog, StorySession, TranscriptSink,
};
use crate::tracking::{TrackingState, is_tile_tracking_needed};

/// Returns true if a window can be opened.
pub fn has_display() -> bool {
    let needs_x11 = cfg!(all(unix, not(target_vendor = "apple")));
    !needs_x11 || std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty())
}

/// Plays in a window until it is closed, and calls `transcript` with each transcript line. With
/// several stories it starts on the opening screen.
pub fn play(
    config: AppConfig,
    script: Option<Script>,
    transcript: impl Fn(&str) + Send + Sync + 'static,
) -> Result<()> {
    let feed = CameraFeed::start(&config, FramePacing::Live)?;
    let size = config
        .window_size
        .map_or(feed.compute_window_size(), UVec2::from);
    let window = Window {
        title: "Picnic".into(),
        resolution: size.into(),
        ..default()
    };
    run_app(
        &config,
        feed,
        create_window_plugins(window),
        transcript,
        |app| {
            app.add_plugins(foreground_keys::plugin);
            if script.is_none() && config.episode.is_none() && config.stories.len() > 1 {
                app.add_plugins(navigation::plugin);
            }
            SessionControl::scope(app.world_mut(), |session| session.set_script(script));
        },
    )
}

/// Returns the engine's plugins, with `window` as the primary window.
pub(crate) fn create_window_plugins(window: Window) -> PluginGroupBuilder {
    create_engine_plugins().set(WindowPlugin {
        primary_window: Some(window),
        ..default()
    })
}

/// Builds and runs the desktop app. `configure` is called last, before the app runs.
pub(crate) fn run_app(
    config: &AppConfig,
    feed: CameraFeed,
    plugins: PluginGroupBuilder,
    transcript: impl Fn(&str) + Send + Sync + 'static,
    configure: impl FnOnce(&mut App),
) -> Result<()> {
    let (mut app, failures) = build_app(plugins, config)?;
    app.world_mut()
        .resource_mut::<StoryCatalog>()
        .config
        .device_languages = picnic_platform::desktop::list_languages();
    attach_camera_feed(&mut app, feed);
    attach_storage(&mut app, config);
    attach_speaker(&mut app, DefaultSpeaker::default());
    app.insert_resource(TranscriptSink(Box::new(transcript)))
        .add_plugins(keyboard::plugin)
        .add_systems(Startup, disable_msaa_on_software_renderer)
        .add_systems(
            Update,
            update_virtual_table_offer.in_set(AppSystems::HandleButtons),
        );
    configure(&mut app);
    let exit = app.run();
    get_exit_result(&failures, Some(exit))
}

pub(crate) fn attach_storage(app: &mut App, config: &AppConfig) {
    if let Some(directory) = config.data_directory.clone() {
        persistence::install_persistence(app, DirectoryStore::new(directory));
    }
}

/// Adds `feed` as the app's source of frames.
pub(crate) fn attach_camera_feed(app: &mut App, feed: CameraFeed) {
    #[cfg(feature = "designer")]
    app.add_observer(reload_markers);
    app.insert_resource(feed)
        .init_resource::<SimulatedCameraRig>()
        .add_systems(
            Update,
            (receive_frame, update_director_control).in_set(AppSystems::ReceiveFrame),
        );
}

fn update_director_control(
    (time, feed): (Res<Time>, Res<CameraFeed>),
    mut camera_rig: ResMut<SimulatedCameraRig>,
    mut director: ResMut<FramingController>,
) {
    director.has_simulated_camera =
        camera_rig.advance_idle_timer(time.delta_secs()) && feed.is_simulated();
}

fn receive_frame(
    mut commands: Commands,
    (time, camera_rig, session, screen): (
        Res<Time>,
        Res<SimulatedCameraRig>,
        Res<StorySession>,
        Res<State<AppScreen>>,
    ),
    mut feed: ResMut<CameraFeed>,
    mut tracking: ResMut<TrackingState>,
    mut backdrop: CameraBackground,
    failure: Res<FatalErrorSender>,
    mut exit: MessageWriter<AppExit>,
) {
    if *screen.get() == AppScreen::Opening {
        feed.discard_pending_frame();
        return tracking.reset();
    }
    feed.set_tile_tracking(is_tile_tracking_needed(&session));
    let can_fall_back = feed.pacing() == FramePacing::Live && !feed.is_simulated();
    match feed.poll_frame(time.elapsed_secs_f64(), &camera_rig) {
        Ok(Some(TrackedFrame {
            camera_frame,
            tracking_result,
        })) => {
            let result = std::mem::take(tracking_result);
            backdrop.upload_frame(camera_frame);
            tracking.set_frame_result(camera_frame, QuarterRotation::default(), result);
        }
        Ok(None) => {}
        Err(error) if can_fall_back => {
            eprintln!("The camera source failed; falling back to the simulated camera: {error:#}");
            commands.write_message(DeviceErrorToast::CameraLost);
            commands.queue(switch_to_virtual_table);
        }
        Err(error) => failure.report_error(error, &mut exit),
    }
}

/// Offers the virtual table until a mat has been seen. On the desktop the switch cannot be undone.
fn update_virtual_table_offer(
    mut commands: Commands,
    (tracking, feed): (Res<TrackingState>, Res<CameraFeed>),
    mut options: ResMut<ScreenOptions>,
    mut button_presses: MessageReader<ButtonPressed>,
) {
    if button_presses
        .read()
        .any(|press| press.button == ButtonId::VirtualTable)
    {
        commands.queue(switch_to_virtual_table);
    }
    options.offers_virtual_table = !tracking.has_detected_mat() && !feed.is_simulated();
}

/// Replaces the camera with the simulated one, showing the current story's mat.
fn switch_to_virtual_table(world: &mut World) -> bevy::prelude::Result {
    let mut catalog = world.resource_mut::<StoryCatalog>();
    catalog.config.camera_source = CameraSource::Simulated;
    let (feed, story_index) = (
        CameraFeed::start(&catalog.config, FramePacing::Live)?,
        catalog.get_index_and_count().0,
    );
    world.insert_resource(feed);
    world
        .resource_mut::<SimulatedCameraRig>()
        .select_mat(story_index);
    enter_state(world, StoryState::Loaded);
    Ok(())
}

/// Disables MSAA on a software renderer, where frame rate matters more than smooth edges.
fn disable_msaa_on_software_renderer(
    adapter: Res<RenderAdapterInfo>,
    mut msaa_query: Query<&mut Msaa>,
) {
    // Bevy does not export the type of this field.
    if format!("{:?}", adapter.device_type) == "Cpu" {
        msaa_query.iter_mut().for_each(|mut msaa| *msaa = Msaa::Off);
    }
}

/// Restarts the tracker with the catalog's current markers.
#[cfg(feature = "designer")]
fn reload_markers(
    _: On<crate::schedule::MarkersChanged>,
    catalog: Res<StoryCatalog>,
    mut feed: ResMut<CameraFeed>,
    mut tracking: ResMut<TrackingState>,
) {
    match feed.reload_markers(&catalog.config) {
        Ok(()) => tracking.reset(),
        Err(error) => error!("{error:#}"),
    }
}
