//! Errors that end the app.

use std::sync::mpsc;

use bevy::prelude::*;

/// Sends a fatal error to the entry point, which returns the first one that it receives.
#[derive(Resource)]
pub(crate) struct FatalErrorSender(pub mpsc::Sender<anyhow::Error>);

impl FatalErrorSender {
    pub fn report_error(&self, error: impl Into<anyhow::Error>, exit: &mut MessageWriter<AppExit>) {
        // Sending fails only if the entry point has already returned.
        self.0.send(error.into()).ok();
        exit.write(AppExit::error());
    }
}
