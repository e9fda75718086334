//! The library of episodes that children have directed.

use bevy::prelude::*;
use picnic_story::{Episode, Story, StoryEvent};

use super::events::publish_events;
use super::{SessionControl, SessionView, Settings, StoryCatalog, StoryEventMessage};
use crate::schedule::{AppSystems, EraseEpisodes, ReplayEpisode, StopReplay};

pub(super) fn plugin(app: &mut App) {
    let world = app.world_mut();
    if let Some(episode) = world.resource::<StoryCatalog>().config.episode.clone() {
        SessionControl::scope(world, |session| session.start_replay(&episode));
    }
    app.init_resource::<EpisodeLibrary>().add_systems(
        Update,
        (
            (start_requested_replay, stop_replay)
                .chain()
                .in_set(AppSystems::SelectStory),
            (record_episode, erase_episodes)
                .chain()
                .in_set(AppSystems::HandleRequests)
                .after(publish_events),
        ),
    );
}

/// The episodes of every story on one device.
#[derive(Resource, Debug, Default, PartialEq)]
pub struct EpisodeLibrary {
    /// All episodes, newest first.
    episodes: Vec<Episode>,
    /// Episodes that have not been written to the store, oldest first.
    unsaved: Vec<Episode>,
}

impl EpisodeLibrary {
    /// Creates a library of stored `episodes`, newest first.
    pub(crate) fn new(episodes: Vec<Episode>) -> Self {
        Self {
            episodes,
            unsaved: Vec::new(),
        }
    }

    /// Returns the episodes, newest first.
    pub fn episodes(&self) -> &[Episode] {
        &self.episodes
    }

    /// Inserts `episode` at the front.
    pub(crate) fn add_episode(&mut self, episode: Episode) {
        // A story resumed just before its premiere produces the same episode again.
        self.episodes
            .retain(|existing_episode| *existing_episode != episode);
        self.episodes.insert(0, episode.clone());
        self.unsaved.push(episode);
    }

    pub(crate) fn has_unsaved(&self) -> bool {
        !self.unsaved.is_empty()
    }

    pub(crate) fn mark_saved(&mut self) {
        self.unsaved.clear();
    }

    /// Replaces the library with `latest` from the store, and adds the unsaved episodes to it.
    pub(crate) fn merge(&mut self, latest: Self) {
        for episode in std::mem::replace(self, latest).unsaved {
            self.add_episode(episode);
        }
    }

    pub(crate) fn iter_for_story<'a>(
        &'a self,
        story: &'a Story,
    ) -> impl Iterator<Item = &'a Episode> {
        self.episodes
            .iter()
            .filter(|episode| episode.belongs_to(story))
    }
}

/// Adds the episode that has just been directed, unless it is a replay or a script directed it.
fn record_episode(
    session: SessionView,
    settings: Res<Settings>,
    mut story_events: MessageReader<StoryEventMessage>,
    mut library: ResMut<EpisodeLibrary>,
) {
    let premieres = story_events
        .read()
        .filter(|event| matches!(***event, StoryEvent::PremiereStarted));
    if premieres.count() == 0 || session.is_scripted() || session.replayed_episode().is_some() {
        return;
    }
    if let Some(mut episode) = session.playthrough.build_episode() {
        episode.director = settings.get_director_name();
        library.add_episode(episode);
    }
}

fn erase_episodes(mut requests: MessageReader<EraseEpisodes>, mut library: ResMut<EpisodeLibrary>) {
    if requests.read().last().is_some() {
        *library = EpisodeLibrary::default();
    }
}

fn start_requested_replay(
    library: Res<EpisodeLibrary>,
    mut requests: MessageReader<ReplayEpisode>,
    mut session: SessionControl,
) {
    for &ReplayEpisode(index) in requests.read() {
        let episode = library.iter_for_story(session.story()).nth(index).cloned();
        if episode.is_some_and(|episode| !session.start_replay(&episode)) {
            warn!("cannot replay episode {index}: the story no longer has any of its scenes");
        }
    }
}

/// Ends a replay on request or at its ending. A scripted one has no story to return to.
fn stop_replay(mut requests: MessageReader<StopReplay>, mut session: SessionControl) {
    let is_requested = requests.read().last().is_some();
    if session.is_replaying() && (is_requested || session.has_ended() && !session.is_scripted()) {
        session.exit_replay();
    }
}
