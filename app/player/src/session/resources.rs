//! The resources that make up a session, and the snapshot that suspends them together.

use std::sync::Arc;

use bevy::prelude::*;
use picnic_story::{
    Episode, HintEngine, LogEntry, Logger, Playthrough, Save, ScriptRunner, ScriptStatus, Speech,
    State, StateView, StickerCollection, Story,
};

use super::StoryCatalog;
use super::events::StoryEventQueue;

pub(super) fn plugin(app: &mut App) {
    let snapshot = app.world().resource::<StoryCatalog>().create_session();
    app.insert_resource(snapshot.session)
        .insert_resource(snapshot.hints)
        .insert_resource(snapshot.script)
        .insert_resource(snapshot.replay)
        .insert_resource(snapshot.log)
        .insert_resource(snapshot.event_queue);
}

/// The playthrough that is on the stage. `SessionControl` modifies it.
#[derive(Resource)]
pub(crate) struct StorySession {
    pub(super) playthrough: Playthrough,
    pub(super) seed: u64,
}

impl StorySession {
    /// Returns true if the story has earned a sticker, or remembers something for its next play.
    pub fn has_history(&self) -> bool {
        !self.get_stickers().is_empty() || self.playthrough.has_readable_history()
    }

    pub fn get_stickers(&self) -> &StickerCollection {
        &self.playthrough.history().stickers
    }

    pub fn new(story: Arc<Story>, seed: u64) -> Self {
        Self {
            playthrough: Playthrough::new(story, seed),
            seed,
        }
    }

    pub fn story(&self) -> &Story {
        self.playthrough.story()
    }

    pub fn state(&self) -> &State {
        self.playthrough.state()
    }

    pub fn view(&self) -> StateView<'_> {
        self.playthrough.state().view()
    }

    pub fn has_ended(&self) -> bool {
        self.state().ending(self.story()).is_some()
    }

    #[cfg(feature = "studio")]
    pub fn seed(&self) -> u64 {
        self.seed
    }
}

/// The hint engine of the current playthrough. It is not saved.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Hints(HintEngine);

impl Hints {
    /// Returns the current line of `session`, or else that of the current hint.
    pub fn get_current_speech<'a>(&'a self, session: &'a StorySession) -> Option<&'a Speech> {
        session.view().speech().or(self.speech())
    }
}

/// The script that supplies the story's inputs, if there is one.
#[derive(Resource, Default)]
pub(crate) struct ScriptPlayback(pub(super) Option<(ScriptRunner, ScriptStatus)>);

impl ScriptPlayback {
    pub fn is_active(&self) -> bool {
        self.0.is_some()
    }

    /// Returns the status that the script last reported, or `Finished` if there is no script.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn get_status(&self) -> ScriptStatus {
        self.0
            .as_ref()
            .map_or(ScriptStatus::Finished, |&(_, status)| status)
    }
}

/// The episode replay in progress, if there is one.
#[derive(Resource, Default)]
pub(crate) struct EpisodeReplay(pub(super) Option<Box<Replay>>);

pub(super) struct Replay {
    pub episode: Episode,
    /// The session that resumes when the replay ends.
    pub suspended_session: SessionSnapshot,
}

impl EpisodeReplay {
    pub fn episode(&self) -> Option<&Episode> {
        self.0.as_ref().map(|replay| &replay.episode)
    }

    /// Returns the session that a replay has suspended, or else `session`.
    pub(super) fn get_story_session<'a>(&'a self, session: &'a StorySession) -> &'a StorySession {
        (self.0.as_ref()).map_or(session, |replay| &replay.suspended_session.session)
    }

    /// Merges `stickers` into the session that [`Self::get_story_session`] returns, and returns the
    /// result.
    pub(super) fn merge_stickers(
        &mut self,
        session: &mut StorySession,
        stickers: &StickerCollection,
    ) -> StickerCollection {
        let session =
            (self.0.as_mut()).map_or(session, |replay| &mut replay.suspended_session.session);
        session.playthrough.merge_stickers(stickers);
        session.get_stickers().clone()
    }
}

/// Converts the current playthrough's events to log entries.
#[derive(Resource, Default)]
pub(crate) struct SessionLog {
    pub(super) logger: Logger,
    /// Entries that have not been published yet.
    pub(super) pending_entries: Vec<LogEntry>,
}

/// The session's resources, outside the world: for a story that is not current, or one that a
/// replay has suspended.
pub(super) struct SessionSnapshot {
    pub session: StorySession,
    pub hints: Hints,
    pub script: ScriptPlayback,
    pub replay: EpisodeReplay,
    pub log: SessionLog,
    pub event_queue: StoryEventQueue,
}

impl SessionSnapshot {
    /// Creates a session at the start of `story`.
    pub fn new(story: Arc<Story>, seed: u64) -> Self {
        Self::from_session(StorySession::new(story, seed))
    }

    pub fn from_playthrough(playthrough: Playthrough, seed: u64) -> Self {
        Self::from_session(StorySession { playthrough, seed })
    }

    fn from_session(session: StorySession) -> Self {
        Self {
            session,
            hints: default(),
            script: default(),
            replay: default(),
            log: default(),
            event_queue: default(),
        }
    }

    /// Creates a session at the start of the play that follows `previous`.
    pub fn after_play(previous: &Playthrough, seed: u64) -> Self {
        let (story, history) = (previous.story().clone(), previous.compute_next_history());
        Self::from_playthrough(Playthrough::with_history(story, seed, history), seed)
    }

    /// Restores `save`. A story that had ended restarts.
    pub fn from_save(story: Arc<Story>, seed: u64, save: &Save) -> Self {
        let mut snapshot = Self::from_playthrough(Playthrough::restore(story, save), seed);
        if snapshot.session.has_ended() {
            return Self::after_play(&snapshot.session.playthrough, seed);
        }
        snapshot.log.logger = Logger::resume(&snapshot.session.playthrough, save.offer_tick);
        snapshot
    }

    pub fn to_save(&self) -> Save {
        create_save(&self.session, &self.log, &self.replay)
    }
}

/// Returns the save of `session` or, during a replay, of the suspended session.
pub(super) fn create_save(
    session: &StorySession,
    log: &SessionLog,
    replay: &EpisodeReplay,
) -> Save {
    if let Some(replay) = &replay.0 {
        return replay.suspended_session.to_save();
    }
    let mut save = session.playthrough.to_save();
    save.offer_tick = log.logger.offer_tick();
    save
}
