//! The stories on offer and the one being played: its ticks, hints, replays and play time.

mod catalog;
mod config;
mod control;
mod episodes;
mod events;
mod language;
mod loaded_story;
mod modal;
#[cfg(feature = "designer")]
pub(crate) mod pairing;
mod play_time;
mod recent;
mod resources;
mod settings;
mod story_feed;
mod ticks;
mod ui_host;
mod view;

use bevy::prelude::*;
#[cfg(feature = "designer")]
pub(crate) use catalog::reload_story;
pub(crate) use catalog::{StoryCatalog, switch_story};
pub use config::{AppConfig, CameraSource, PackImport, ShelfStyle};
pub(crate) use control::SessionControl;
pub use episodes::EpisodeLibrary;
pub(crate) use events::{InputAccepted, LogEntryMessage, StoryEventMessage, TranscriptSink};
pub(crate) use language::{AppTexts, is_language_stale};
pub use loaded_story::LoadedStory;
pub(crate) use modal::ModalState;
pub(crate) use play_time::PlayTime;
pub(crate) use recent::RecentUse;
pub(crate) use resources::{EpisodeReplay, Hints, ScriptPlayback, StorySession};
pub(crate) use settings::Settings;
pub use story_feed::{StartRequest, StoryFeed};
pub(crate) use ticks::StoryPause;
pub use ui_host::UiHost;
pub(crate) use view::SessionView;

/// Starts the current story of the [`StoryCatalog`] resource, which must exist.
pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Settings>().add_plugins((
        events::plugin,
        resources::plugin,
        catalog::plugin,
        language::plugin,
        ticks::plugin,
        story_feed::plugin,
        play_time::plugin,
        recent::plugin,
        episodes::plugin,
    ));
}
