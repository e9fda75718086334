//! Stories and recordings that are still being downloaded while the app runs.

use bevy::prelude::*;

use super::{LoadedStory, SessionView, StoryCatalog, StoryPause};
use crate::schedule::AppSystems;

/// The host of an app that starts before all its stories have been downloaded. The host shows its
/// own shelf until [`StoryFeed::notify_ready`].
pub trait StoryFeed: Send + Sync {
    /// Called once, when the app has rendered its first frames and accepts touches.
    fn notify_ready(&self);

    /// Returns, once, a tap on the host's shelf.
    fn take_start_request(&self) -> Option<StartRequest>;

    /// Called once, when downloading the other stories no longer delays the first line.
    fn request_stories(&self);

    /// Loads and returns the stories that have been downloaded since the previous call.
    fn take_stories(&self) -> Vec<LoadedStory>;

    /// Starts the download of the audio file at `path` in the story with `save_name`, and returns
    /// true if playback should wait for it. It must return false after a timeout.
    fn is_recording_pending(&self, save_name: &str, path: &str) -> bool;
}

/// A request to leave the opening screen.
pub struct StartRequest {
    /// The save name of the story to select, or `None` for a tap outside the books.
    pub save_name: Option<String>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        pause_for_recording
            .after(AppSystems::HandleRequests)
            .before(AppSystems::UpdateAudio),
    );
}

/// Pauses the story while the current line's recording is being downloaded.
fn pause_for_recording(
    catalog: Res<StoryCatalog>,
    session: SessionView,
    mut pause: ResMut<StoryPause>,
) {
    if catalog.config.story_feed.is_none() {
        return;
    }
    let (recordings, language) = (
        &catalog.current_story().recordings,
        session.state().board.voice_language,
    );
    let paths = session.get_speech().into_iter().flat_map(|speech| {
        (speech.iter_speakers())
            .filter_map(|speaker| recordings.select_voice(language, speaker, speech.line).path)
    });
    pause.is_awaiting_recording = paths.filter(|path| catalog.request_download(path)).count() > 0;
}

impl StoryCatalog {
    /// Asks the feed for the current story's audio file at `path`. Returns true while playback
    /// should wait for it.
    pub fn request_download(&self, path: &str) -> bool {
        (self
            .config
            .story_feed
            .as_ref()
            .zip(self.current_story().save_name.as_deref()))
        .is_some_and(|(feed, save_name)| feed.is_recording_pending(save_name, path))
    }
}
