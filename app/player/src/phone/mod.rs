//! The phone entry point, shared by Android, iOS and the browser through a platform's [`Device`].

mod background;
#[cfg(feature = "designer")]
mod designer;
mod diagnostics;
mod frame_rate;
mod lifecycle;
mod quality;
mod recent;
mod story_feed;
mod table_rotation;
mod virtual_table;

use anyhow::Result;
use bevy::input::InputSystems;
use bevy::prelude::*;

use bevy::render::error_handler::{RenderError, RenderErrorHandler, RenderErrorPolicy};

use bevy::window::{ScreenEdge, WindowMode};

use picnic_platform::{Device, DeviceLifecycle};

use crate::app::{build_app, get_exit_result};
use crate::engine_plugins::create_engine_plugins;
use crate::persistence;
use crate::schedule::AppSystems;
use crate::session::{AppConfig, StoryCatalog, TranscriptSink};

/// Plays full screen from the opening screen, and calls `transcript` with each transcript line. It
/// ignores the camera source and size in `config`. In a browser it renders to the canvas `#stage`,
/// and returns once started.
pub fn play_on_phone(
    mut config: AppConfig,
    mut device: Device,
    transcript: impl Fn(&str) + Send + Sync + 'static,
) -> Result<()> {
    config.device_languages = device.screen.list_languages();
    let window = Window {
        title: "Picnic".into(),
        mode: if cfg!(target_arch = "wasm32") {
            WindowMode::Windowed
        } else {
            WindowMode::BorderlessFullscreen(MonitorSelection::Primary)
        },
        canvas: Some("#stage".into()),
        fit_canvas_to_parent: true,
        prefers_status_bar_hidden: true,
        // A throw starts at the bottom edge. Hiding the home indicator would undo this.
        preferred_screen_edges_deferring_system_gestures: ScreenEdge::Bottom,
        ..default()
    };
    let plugins = create_engine_plugins().set(WindowPlugin {
        primary_window: Some(window),
        ..default()
    });
    // Created first, so that the tracker indexes its markers while the renderer starts.
    let lifecycle = DeviceLifecycle::new(device, &config.collect_markers().0);
    let (mut app, failures) = build_app(plugins, &config)?;
    attach_device(&mut app, lifecycle);
    let exit = app
        .insert_resource(TranscriptSink(Box::new(transcript)))
        .insert_resource(RenderErrorHandler(panic_on_render_error))
        // Touches are read from `WindowEvent`, and only the desktop reads keys.
        .configure_sets(PreUpdate, InputSystems.run_if(|| false))
        .run();
    get_exit_result(&failures, Some(exit))
}

/// Connects the app's camera, sensors, audio and storage to `lifecycle`.
pub(crate) fn attach_device(app: &mut App, lifecycle: DeviceLifecycle) {
    persistence::install_persistence(app, lifecycle);
    app.world_mut()
        .resource_mut::<StoryCatalog>()
        .has_opening_screen = true;
    #[cfg(feature = "designer")]
    app.add_plugins(designer::plugin);
    let frame_systems = (
        lifecycle::update_lifecycle,
        lifecycle::read_sensors,
        virtual_table::update_rotation,
        background::update_background,
    )
        .chain();
    app.init_resource::<background::BackgroundState>()
        .init_resource::<table_rotation::TableRotation>()
        .add_plugins((lifecycle::plugin, frame_rate::plugin, quality::plugin))
        .add_plugins((diagnostics::plugin, story_feed::plugin, recent::plugin))
        .add_systems(Startup, disable_msaa)
        .add_systems(Update, frame_systems.in_set(AppSystems::ReceiveFrame));
}

/// Panics on a render error. Bevy's default is to request an exit, which freezes iOS and leaves a
/// web page without a message.
fn panic_on_render_error(error: &RenderError, _: &mut World, _: &mut World) -> RenderErrorPolicy {
    panic!(
        "the graphics device failed: {:?} {}",
        error.ty, error.description
    );
}

/// Disables MSAA, which has crashed phones and is not needed at their pixel density.
fn disable_msaa(mut cameras: Query<&mut Msaa>) {
    cameras.iter_mut().for_each(|mut msaa| *msaa = Msaa::Off);
}
