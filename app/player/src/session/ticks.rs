//! Advances the story on the fixed timestep.

use bevy::prelude::*;
use picnic_story::TICKS_PER_SECOND;

use super::{ModalState, ScriptPlayback, SessionControl, Settings, StoryCatalog, StorySession};
use crate::schedule::{FatalErrorSender, TrackingStatus};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(TICKS_PER_SECOND.into()))
        .init_resource::<StoryPause>()
        .add_systems(
            FixedUpdate,
            (apply_voice_language, tick_story.run_if(is_story_running)).chain(),
        );
}

/// The reasons for which the story does not advance although its stage is in view.
#[derive(Resource, Default)]
pub(crate) struct StoryPause {
    /// True while the studio has paused the story.
    pub is_paused: bool,
    /// True while the current line's recording is being downloaded.
    pub is_awaiting_recording: bool,
    /// True while a resumed line is spoken up to the point that the story had reached.
    pub is_repeating_line: bool,
}

/// Run condition for story ticks. A scripted run ignores tracking loss, so that it is reproducible.
pub(super) fn is_story_running(
    script: Res<ScriptPlayback>,
    pause: Res<StoryPause>,
    tracking: Res<TrackingStatus>,
    modal: ModalState,
) -> bool {
    (script.is_active() || !tracking.is_lost)
        && !pause.is_paused
        && !pause.is_awaiting_recording
        && !pause.is_repeating_line
        && !modal.is_stage_hidden()
}

/// Gives the playthrough the parents' language, whose recordings set the lines' durations. A
/// restart or a restored save has none until this runs.
fn apply_voice_language(
    (catalog, settings): (Res<StoryCatalog>, Res<Settings>),
    mut session: ResMut<StorySession>,
) {
    let playthrough = &mut session.bypass_change_detection().playthrough;
    playthrough.set_voice_language(catalog.get_language(&settings));
}

pub(super) fn tick_story(
    mut session: SessionControl,
    error_sender: Res<FatalErrorSender>,
    mut exit: MessageWriter<AppExit>,
) {
    if let Err(diagnostics) = session.tick() {
        error_sender.report_error(diagnostics, &mut exit);
    }
}
