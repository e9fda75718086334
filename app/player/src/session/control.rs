//! Write access to the session: inputs, restarts, replays and the designer's commands.

use std::mem;
use std::ops::Deref;

use bevy::ecs::system::{SystemParam, SystemState};
use bevy::prelude::*;
use picnic_story::{
    Diagnostics, Episode, Input, InputSource, Location, LogEvent, Playthrough, Save,
    StickerCollection, StoryEvent,
};

use super::events::StoryEventQueue;
use super::resources::{Replay, SessionLog, SessionSnapshot, create_save};
use super::{EpisodeReplay, Hints, InputAccepted, ScriptPlayback, StorySession};

/// Modifies the [`StorySession`] and keeps the resources that depend on it consistent.
#[derive(SystemParam)]
pub(crate) struct SessionControl<'w> {
    session: ResMut<'w, StorySession>,
    pub hints: ResMut<'w, Hints>,
    script: ResMut<'w, ScriptPlayback>,
    replay: ResMut<'w, EpisodeReplay>,
    log: ResMut<'w, SessionLog>,
    event_queue: ResMut<'w, StoryEventQueue>,
    accepted_inputs: MessageWriter<'w, InputAccepted>,
}

impl Deref for SessionControl<'_> {
    type Target = StorySession;

    fn deref(&self) -> &StorySession {
        &self.session
    }
}

impl SessionControl<'_> {
    /// Calls `operation` with the session of `world`, for code outside a system.
    pub fn scope<T>(world: &mut World, operation: impl FnOnce(&mut SessionControl) -> T) -> T {
        let mut state = SystemState::<SessionControl>::new(world);
        let mut session = state
            .get_mut(world)
            .expect("the session plugin must be added first");
        operation(&mut session)
    }

    pub fn is_scripted(&self) -> bool {
        self.script.is_active()
    }

    pub fn is_replaying(&self) -> bool {
        self.replay.0.is_some()
    }

    /// Returns the save of the story or, during a replay, of the suspended session.
    pub fn to_save(&self) -> Save {
        create_save(&self.session, &self.log, &self.replay)
    }

    /// Sends `input` to the story if it would have an effect, and returns true if so.
    pub fn try_input(&mut self, input: Input) -> bool {
        self.try_input_from(input, InputSource::Gesture)
    }

    /// Like [`SessionControl::try_input`], and logs `source` as the input's origin.
    pub fn try_input_from(&mut self, input: Input, source: InputSource) -> bool {
        if !self.state().would_handle(self.story(), input) {
            return false;
        }
        let mut events = Vec::new();
        self.session.playthrough.apply_input(input, &mut events);
        self.accepted_inputs.write(InputAccepted(input));
        self.queue_events(events, source);
        true
    }

    /// Notifies the hint engine of a tap or press on `location` that had no effect.
    pub fn report_unhandled_tap(&mut self, location: Location) {
        let (story, state) = (self.session.story(), self.session.state());
        self.hints.handle_ignored_touch(story, state, location);
    }

    /// Notifies the hint engine of a stroke that had no effect.
    pub fn report_unhandled_stroke(&mut self) {
        let (story, state) = (self.session.story(), self.session.state());
        self.hints.handle_ignored_drawing(story, state);
    }

    /// Notifies the hint engine that tracking has been lost.
    pub fn report_tracking_loss(&mut self) {
        let (story, state) = (self.session.story(), self.session.state());
        self.hints.handle_tracking_loss(story, state);
    }

    /// Queues a log entry for `rating` on `scale`.
    pub fn add_rating(&mut self, scale: LogEvent, rating: u8) {
        let (tick, log) = (self.session.playthrough.tick_count(), &mut *self.log);
        log.logger
            .add_rating(scale, tick, rating, &mut log.pending_entries);
    }

    /// Makes the next log entries begin with a `start` at the current tick.
    pub fn restart_log(&mut self) {
        let (session, log) = match &mut self.replay.0 {
            Some(replay) => (
                &replay.suspended_session.session,
                &mut replay.suspended_session.log,
            ),
            None => (&*self.session, &mut *self.log),
        };
        log.logger.restart(session.playthrough.tick_count());
    }

    /// Takes the story's inputs from `script`, or from the user if it is `None`.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn set_script(&mut self, script: Option<picnic_story::Script>) {
        use picnic_story::{ScriptRunner, ScriptStatus};
        self.script.0 = script.map(|script| (ScriptRunner::new(script), ScriptStatus::Running));
    }

    /// Runs the script without presenting it, until `lead_ticks` before its `Picture` step or end.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn skip_to_picture(&mut self, lead_ticks: usize) {
        if let Some((runner, picnic_story::ScriptStatus::Running)) = &mut self.script.0 {
            runner.skip_to_picture(&mut self.session.playthrough, lead_ticks);
        }
    }

    /// Restarts the story or the replayed episode with the same seed. The story retains what it
    /// remembers between plays.
    pub fn restart(&mut self) {
        let playthrough = &self.replay.get_story_session(&self.session).playthrough;
        let previous_session = self.replace(SessionSnapshot::after_play(playthrough, self.seed));
        if let Some(episode) = previous_session.replay.episode() {
            self.start_replay(episode);
        }
    }

    /// Restarts the story with the next seed, and keeps the hint engine's history.
    pub fn restart_with_next_seed(&mut self) {
        self.exit_replay();
        let hints = mem::take(&mut *self.hints);
        self.session.seed = self.seed.wrapping_add(1);
        self.restart();
        *self.hints = hints;
    }

    /// Returns to the start of the story's first play, and erases its stickers.
    pub fn clear_history(&mut self) {
        self.exit_replay();
        let (story, stickers) = (
            self.playthrough.story().clone(),
            self.get_stickers().to_erased(),
        );
        self.replace(SessionSnapshot::new(story, self.seed));
        self.merge_stickers(&stickers);
    }

    /// Merges `stickers` into the story's, and returns the result.
    pub(super) fn merge_stickers(&mut self, stickers: &StickerCollection) -> StickerCollection {
        self.replay.merge_stickers(&mut self.session, stickers)
    }

    /// Suspends the story and replays `episode`. Returns false if none of its scenes still exists.
    pub(super) fn start_replay(&mut self, episode: &Episode) -> bool {
        let story = self.playthrough.story().clone();
        let Some(playthrough) = Playthrough::replay_episode(story, episode) else {
            return false;
        };
        self.exit_replay();
        let suspended_session =
            self.replace(SessionSnapshot::from_playthrough(playthrough, self.seed));
        self.replay.0 = Some(Box::new(Replay {
            episode: episode.clone(),
            suspended_session,
        }));
        true
    }

    /// Ends a replay and resumes the suspended session.
    pub(super) fn exit_replay(&mut self) {
        if let Some(replay) = self.replay.0.take() {
            self.replace(replay.suspended_session);
        }
    }

    /// Makes `snapshot` the current session, and returns the previous one.
    pub(super) fn replace(&mut self, snapshot: SessionSnapshot) -> SessionSnapshot {
        SessionSnapshot {
            session: mem::replace(&mut self.session, snapshot.session),
            hints: mem::replace(&mut self.hints, snapshot.hints),
            script: mem::replace(&mut self.script, snapshot.script),
            replay: mem::replace(&mut self.replay, snapshot.replay),
            log: mem::replace(&mut self.log, snapshot.log),
            event_queue: mem::replace(&mut self.event_queue, snapshot.event_queue),
        }
    }

    /// Advances the story and its hints by one tick. Fails if a step of the script fails.
    pub(super) fn tick(&mut self) -> Result<(), Diagnostics> {
        let (playthrough, mut events) = (&mut self.session.playthrough, Vec::new());
        let result = match &mut self.script.0 {
            Some((runner, status)) => runner
                .tick(playthrough, &mut events)
                .map(|next_status| *status = next_status),
            None => {
                playthrough.tick(&mut events);
                Ok(())
            }
        };
        self.queue_events(events, InputSource::Gesture);

        if self.is_replaying() || self.view().is_flashback() {
            self.hints.postpone_hint();
        }
        let mut hint_events = Vec::new();
        let (story, state) = (self.session.story(), self.session.state());
        self.hints.tick(story, state, &mut hint_events);
        self.queue_events(hint_events, InputSource::Gesture);
        result
    }

    fn queue_events(&mut self, events: Vec<StoryEvent>, source: InputSource) {
        let (story, state) = (self.session.story(), self.session.state());
        self.hints.handle_events(story, state, &events);
        self.event_queue
            .extend(events, self.session.playthrough.tick_count(), source);
    }
}

#[cfg(feature = "designer")]
impl SessionControl<'_> {
    pub fn execute_command(
        &mut self,
        command: &picnic_compiler::Command,
    ) -> Result<(), Diagnostics> {
        let mut events = Vec::new();
        self.exit_replay();
        command.execute(&mut self.session.playthrough, &mut events)?;
        self.sync_after_edit(events);
        Ok(())
    }

    /// Resets the hints and queues `events` after a designer has modified the playthrough.
    pub fn sync_after_edit(&mut self, events: Vec<StoryEvent>) {
        *self.hints = Hints::default();
        self.queue_events(events, InputSource::Designer);
    }

    /// Continues from the current state in `story`, a new version of the current story.
    pub(super) fn reload_story(&mut self, story: std::sync::Arc<picnic_story::Story>) {
        self.exit_replay();
        let playthrough = Playthrough::restore(story, &self.to_save());
        self.replace(SessionSnapshot::from_playthrough(playthrough, self.seed));
    }

    /// Returns the playthrough for the studio to edit. Call [`Self::sync_after_edit`] afterwards.
    #[cfg(feature = "studio")]
    pub fn playthrough_mut(&mut self) -> &mut Playthrough {
        &mut self.session.playthrough
    }
}
