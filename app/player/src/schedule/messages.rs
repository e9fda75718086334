//! Requests and notifications between layers.

use bevy::prelude::*;
use picnic_audio::Effect;
use picnic_locale::message;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<SelectStory>()
        .add_message::<RestartStory>()
        .add_message::<ReplayEpisode>()
        .add_message::<StopReplay>()
        .add_message::<EraseEpisodes>()
        .add_message::<LogRequest>()
        .add_message::<super::DiagnosticsRequest>()
        .add_message::<PlaySound>()
        .add_message::<DeviceErrorToast>();
}

/// Selects the story with this catalog index, and restarts it if it had ended.
#[derive(Message)]
pub(crate) struct SelectStory(pub usize);

/// Restarts the current story with the next seed.
#[derive(Message, Clone, Copy, Default)]
pub(crate) struct RestartStory {
    /// Also clears what the story remembers of earlier plays, and its stickers.
    pub should_clear_history: bool,
}

/// Replays the current story's episode with this index, newest first.
#[derive(Message)]
pub(crate) struct ReplayEpisode(pub usize);

/// Ends an episode replay.
#[derive(Message)]
pub(crate) struct StopReplay;

/// Erases every story's episodes, from memory and from the store.
#[derive(Message, Clone, Copy)]
pub(crate) struct EraseEpisodes;

/// An operation on the stored event log.
#[derive(Message, Clone, Copy)]
pub(crate) enum LogRequest {
    ExportCsv,
    ExportJson,
    Erase,
}

/// What a parent reads when an export or an erasure fails.
pub(crate) const FAILURE_MESSAGE: picnic_locale::Message =
    message!("That did not work. Is this device full?");

/// Plays a sound effect at the centre of the stereo field.
#[derive(Message)]
pub(crate) struct PlaySound(pub Effect);

/// A device failure to report to a parent while the story continues.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeviceErrorToast {
    SaveFailed,
    /// A stored file is damaged, or was written by a newer version.
    LoadFailed,
    SpeakerLost,
    CameraLost,
}

/// Triggered when a studio has changed the marker images, so that the entry point updates its
/// tracker.
#[cfg(feature = "designer")]
#[derive(Event)]
pub(crate) struct MarkersChanged;
