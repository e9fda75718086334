//! A story being played.

use std::sync::Arc;

use crate::command::ResolvedCommand;
use crate::event::StoryEvent;
use crate::history::PlayHistory;
use crate::model::{Input, Story};
use crate::random::{ScriptedRng, SeededRng};
use crate::save::{Episode, Save};
use crate::state::{Cursor, State};
use crate::sticker_collection::StickerCollection;
use crate::tree::{Trace, Transition};

/// A story with its current state, random generator and tick count.
#[derive(Clone)]
pub struct Playthrough {
    story: Arc<Story>,
    /// What earlier plays left for this one, and the stickers earned since.
    history: Arc<PlayHistory>,
    state: State,
    rng: ScriptedRng,
    tick_count: u64,
    /// The execution trace, which only the checker sets.
    pub trace: Option<Trace>,
}

impl Playthrough {
    /// Starts the first play of a story. The same seed and inputs always give the same states.
    pub fn new(story: Arc<Story>, seed: u64) -> Self {
        Self::with_history(story, seed, PlayHistory::default())
    }

    /// Starts a play that follows those in `history`.
    pub fn with_history(story: Arc<Story>, seed: u64, history: PlayHistory) -> Self {
        Self {
            state: history.create_initial_state(&story),
            history: Arc::new(history),
            story,
            rng: SeededRng::new(seed).into(),
            tick_count: 0,
            trace: None,
        }
    }

    /// Resumes from `save`, which may come from an earlier version of the story.
    pub fn restore(story: Arc<Story>, save: &Save) -> Self {
        let (state, rng, tick_count) = save.restore(&story);
        Self {
            story,
            history: Arc::new(save.get_history()),
            state,
            rng: rng.into(),
            // Only a corrupt save exceeds this limit, which prevents overflow.
            tick_count: tick_count.min(u32::MAX.into()),
            trace: None,
        }
    }

    /// Replays the scenes of `episode` that the story still has, and then ends. It ignores all
    /// input. Returns `None` if no scene is left.
    pub fn replay_episode(story: Arc<Story>, episode: &Episode) -> Option<Self> {
        let game = episode.restore_game(&story)?;
        let mut playthrough = Self::new(story, 0);
        (
            playthrough.state.board.domino_game,
            playthrough.state.replay_cursor,
        ) = (Some(game), Some(Cursor::NotStarted));
        Some(playthrough)
    }

    /// Returns the last game of dominoes as an episode, once its premiere has started.
    pub fn build_episode(&self) -> Option<Episode> {
        let game = self.state.board.domino_game.as_ref()?;
        (game.status.is_premiere).then(|| Episode::from_game(&self.story, game))
    }

    /// Returns a save of the current state.
    pub fn to_save(&self) -> Save {
        Save::from_state(
            &self.story,
            (&self.state, &self.history),
            &self.rng.rng,
            self.tick_count,
        )
    }

    /// Returns the story.
    pub fn story(&self) -> &Arc<Story> {
        &self.story
    }

    /// Returns the history with which this play started, with the stickers earned since.
    pub fn history(&self) -> &PlayHistory {
        &self.history
    }

    /// Returns the history for the next play, if this one stops now.
    pub fn compute_next_history(&self) -> PlayHistory {
        self.history.with_play(&self.story, &self.state)
    }

    /// Returns true if the next play would start differently from a first play.
    pub fn has_readable_history(&self) -> bool {
        let story = &self.story;
        self.compute_next_history().create_initial_state(story)
            != PlayHistory::default().create_initial_state(story)
    }

    /// Merges `stickers` into those of this playthrough.
    pub fn merge_stickers(&mut self, stickers: &StickerCollection) {
        Arc::make_mut(&mut self.history).stickers.merge(stickers);
    }

    /// Returns to the start with `history`. The clock, the random sequence and the stickers continue.
    pub(crate) fn restart_with_history(&mut self, mut history: PlayHistory) {
        history.stickers.merge(&self.history.stickers);
        let voice_language = self.state.board.voice_language;
        self.state = history.create_initial_state(&self.story);
        self.state.board.voice_language = voice_language;
        self.history = Arc::new(history);
    }

    /// Returns the current state.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Returns the number of elapsed ticks.
    pub fn tick_count(&self) -> u64 {
        self.tick_count
    }

    /// Times the lines that start from now on by their recordings in the language with `code`. A
    /// code that the story lacks selects its own language.
    pub fn set_voice_language(&mut self, code: &str) {
        self.state.board.voice_language = self.story.find_voice_language(code).flatten();
    }

    /// Applies `input` and appends the resulting events to `events`.
    pub fn apply_input(&mut self, input: Input, events: &mut Vec<StoryEvent>) {
        self.apply_transition(Transition::Input(input), events);
    }

    /// Executes `command` without advancing time, and appends the resulting events to `events`.
    /// On error, returns the reason and leaves the state unchanged.
    pub fn execute_command(
        &mut self,
        command: &ResolvedCommand,
        events: &mut Vec<StoryEvent>,
    ) -> Result<(), String> {
        let first_index = events.len();
        command.apply(
            &self.story,
            &mut self.state,
            &mut self.rng,
            events,
            self.trace.as_mut(),
        )?;
        self.collect_stickers(events, first_index);
        Ok(())
    }

    /// Queues `draws` as the next random results.
    pub(crate) fn queue_scripted_draws(&mut self, draws: Vec<u64>) {
        self.rng.scripted_draws.extend(draws);
    }

    /// Advances one tick and appends the resulting events to `events`.
    pub fn tick(&mut self, events: &mut Vec<StoryEvent>) {
        self.apply_transition(Transition::Wait(1), events);
        self.tick_count += 1;
    }

    fn apply_transition(&mut self, transition: Transition, events: &mut Vec<StoryEvent>) {
        let first_index = events.len();
        (self.state).apply_transition(
            &self.story,
            transition,
            &mut self.rng,
            events,
            self.trace.as_mut(),
        );
        self.collect_stickers(events, first_index);
    }

    /// Records the stickers in `events[first_index..]`, and removes the events of those already held.
    fn collect_stickers(&mut self, events: &mut Vec<StoryEvent>, first_index: usize) {
        let is_repeat = |event: &mut StoryEvent| match *event {
            StoryEvent::StickerEarned(id) => {
                let stickers = &mut Arc::make_mut(&mut self.history).stickers;
                !stickers.insert(self.story.stickers.name(id))
            }
            _ => false,
        };
        events.extract_if(first_index.., is_repeat).for_each(drop);
    }
}
