//! Summaries that a later layer publishes for earlier ones to read.

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TrackingStatus>()
        .init_resource::<GestureStatus>()
        .init_resource::<MenuStatus>()
        .init_resource::<TableStatus>();
}

/// Published by `tracking` at the end of each frame.
#[derive(Resource)]
pub(crate) struct TrackingStatus {
    /// True if the mat has been missing for long enough to pause the story.
    pub is_lost: bool,
}

impl Default for TrackingStatus {
    fn default() -> Self {
        Self { is_lost: true }
    }
}

/// Published by `input` after gesture recognition.
#[derive(Resource, Default)]
pub(crate) struct GestureStatus {
    pub is_shaking: bool,
    /// True while a gesture is in progress.
    pub is_busy: bool,
}

/// Published by `ui` whenever the open menu may have changed.
#[derive(Resource, Default)]
pub(crate) struct MenuStatus {
    pub is_open: bool,
    /// True if the open menu covers the whole stage.
    pub is_stage_hidden: bool,
    pub is_drawer_open: bool,
    /// True shortly after a menu opens or closes, while taps are ignored.
    pub is_debouncing: bool,
}

/// Published by `phone` before the camera is updated.
#[derive(Resource, Default)]
pub(crate) struct TableStatus {
    /// True if the virtual table is shown and turns with the phone.
    pub can_turn: bool,
    /// True while the player has turned its view away from the mat's centre.
    pub is_turned: bool,
}
