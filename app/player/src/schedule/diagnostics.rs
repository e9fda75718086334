//! The diagnostics that a phone's entry point collects for the parents' settings.

use bevy::prelude::*;
use picnic_platform::DiagnosticsSection;

/// Present only on a phone.
#[derive(Resource, Default)]
pub(crate) struct DiagnosticsReport {
    /// The facts at the last [`DiagnosticsRequest::Show`].
    pub sections: Vec<DiagnosticsSection>,
    /// The result of the last export, as text for a parent.
    pub status_message: Option<picnic_locale::Message>,
}

#[derive(Message, Clone, Copy)]
pub(crate) enum DiagnosticsRequest {
    /// Updates the [`DiagnosticsReport`] and, in a browser, opens the page's dialog.
    Show,
    /// Writes the report where a parent can retrieve it.
    Export,
}
