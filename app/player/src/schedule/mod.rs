//! The first layer: states, system sets, and the messages and statuses through which a layer
//! communicates with one that it cannot import.

mod diagnostics;
mod errors;
mod messages;
mod sets;
mod states;
mod status;

use bevy::prelude::*;
pub(crate) use diagnostics::{DiagnosticsReport, DiagnosticsRequest};
pub(crate) use errors::FatalErrorSender;
#[cfg(feature = "designer")]
pub(crate) use messages::MarkersChanged;
pub(crate) use messages::{
    DeviceErrorToast, EraseEpisodes, FAILURE_MESSAGE, LogRequest, PlaySound, ReplayEpisode,
    RestartStory, SelectStory, StopReplay,
};
pub(crate) use sets::AppSystems;
pub(crate) use sets::UpdatesSuspended;
pub(crate) use states::{
    AppScreen, ScreenOptions, StoryState, apply_state_transitions, enter_state,
    is_transition_pending,
};
pub(crate) use status::{GestureStatus, MenuStatus, TableStatus, TrackingStatus};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        sets::plugin,
        states::plugin,
        status::plugin,
        messages::plugin,
    ));
}
