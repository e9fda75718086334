//! Builds the Bevy app that the desktop, phone, XR and headless entry points share.

use std::sync::mpsc;

use anyhow::{Result, ensure};
use bevy::app::PluginGroupBuilder;

use bevy::prelude::*;

use crate::render::initialize_graphics;
use crate::schedule::FatalErrorSender;
use crate::session::{AppConfig, StoryCatalog};
use crate::{audio, input, render, scene, schedule, session, tracking, ui};

/// Returns the first fatal error in `error_receiver`, or an error if `exit` is a failure.
pub(crate) fn get_exit_result(
    error_receiver: &mpsc::Receiver<anyhow::Error>,
    exit: Option<AppExit>,
) -> Result<()> {
    error_receiver.try_recv().map_or(Ok(()), Err)?;
    ensure!(
        !exit.is_some_and(|exit| exit.is_error()),
        "the app exited with an error status after a graphics device failure"
    );
    Ok(())
}

/// Builds an app from `plugins` and `config`, and returns it with the receiver of its fatal errors.
pub(crate) fn build_app(
    plugins: PluginGroupBuilder,
    config: &AppConfig,
) -> Result<(App, mpsc::Receiver<anyhow::Error>)> {
    let (error_sender, error_receiver) = mpsc::channel();
    let mut app = App::new();
    initialize_graphics(|| {
        app.add_plugins(plugins);
    })?;
    app.insert_resource(FatalErrorSender(error_sender))
        .insert_resource(StoryCatalog::new(config))
        .add_plugins((
            schedule::plugin,
            session::plugin,
            tracking::plugin,
            render::plugin,
            scene::plugin,
            input::plugin,
            audio::plugin,
            ui::plugin,
        ));
    #[cfg(feature = "designer")]
    app.add_plugins(crate::designer::plugin);
    Ok((app, error_receiver))
}
