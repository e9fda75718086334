//! Read access to the session.

use std::ops::Deref;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use picnic_story::{Episode, Speech};

use super::{EpisodeReplay, Hints, ScriptPlayback, StorySession};

/// The [`StorySession`], with the queries that also depend on hints, a script or a replay.
#[derive(SystemParam)]
pub(crate) struct SessionView<'w> {
    session: Res<'w, StorySession>,
    pub hints: Res<'w, Hints>,
    script: Res<'w, ScriptPlayback>,
    replay: Res<'w, EpisodeReplay>,
}

impl Deref for SessionView<'_> {
    type Target = StorySession;

    fn deref(&self) -> &StorySession {
        &self.session
    }
}

impl SessionView<'_> {
    /// Returns the story's current line, or else the current hint's.
    pub fn get_speech(&self) -> Option<&Speech> {
        self.hints.get_current_speech(&self.session)
    }

    /// Returns the story's own session, which a replay suspends.
    pub(super) fn get_story_session(&self) -> &StorySession {
        self.replay.get_story_session(&self.session)
    }

    pub fn is_scripted(&self) -> bool {
        self.script.is_active()
    }

    pub fn replayed_episode(&self) -> Option<&Episode> {
        self.replay.episode()
    }

    /// Returns true during a replay, unless it is scripted and so has no story to return to.
    pub fn can_exit_replay(&self) -> bool {
        self.replayed_episode().is_some() && !self.is_scripted()
    }

    /// Returns true during a premiere or an episode replay.
    pub fn is_premiere(&self) -> bool {
        let game = self.view().domino_game().filter(|_| !self.has_ended());
        self.replayed_episode().is_some() || game.is_some_and(|game| game.is_premiere())
    }
}
