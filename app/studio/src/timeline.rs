//! The branches played since the studio opened, and the current position in one of them.

use std::sync::Arc;

use anyhow::{Result, ensure};
use picnic_compiler::{Command, compile_script, record_script};
use picnic_story::{
    Diagnostics, Input, Playthrough, ScriptRunner, ScriptStatus, Story, StoryEvent,
};

use crate::history::History;

/// Maximum number of branches; the oldest is dropped beyond it.
const MAX_BRANCHES: usize = 12;

pub(crate) struct Timeline {
    /// A copy of the host's playthrough, advanced tick by tick so that every tick is recorded at
    /// any frame rate.
    playthrough: Playthrough,
    branches: Vec<History>,
    branch_index: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum SeekTarget {
    Tick(u64),
    /// The tick of the next transcript line.
    NextEvent,
    PreviousEvent,
    /// The end of the branch with this index.
    Branch(usize),
}

impl Timeline {
    pub fn new(story: Arc<Story>, seed: u64) -> Self {
        let playthrough = Playthrough::new(story, seed);
        Self {
            branches: vec![History::new(&playthrough, seed)],
            playthrough,
            branch_index: 0,
        }
    }

    pub fn playthrough(&self) -> &Playthrough {
        &self.playthrough
    }

    pub fn history(&self) -> &History {
        &self.branches[self.branch_index]
    }

    /// Returns all branches and the index of the current one.
    pub fn branches(&self) -> (&[History], usize) {
        (&self.branches, self.branch_index)
    }

    pub fn record_ticks(&mut self, stage_playthrough: &Playthrough, seed: u64, inputs: &[Input]) {
        if stage_playthrough.tick_count() < self.playthrough.tick_count() {
            // The story was restarted from the player's UI.
            self.playthrough = Playthrough::with_history(
                stage_playthrough.story().clone(),
                seed,
                stage_playthrough.history().clone(),
            );
            self.push_branch(History::new(&self.playthrough, seed));
        }
        let events = &mut Vec::new();
        while self.playthrough.tick_count() < stage_playthrough.tick_count() {
            self.tick(events);
        }
        for &input in inputs {
            // The command is formatted from the same story, so parsing it cannot fail.
            _ = self.execute_command(
                &Command::from_input(stage_playthrough.story(), input),
                events,
            );
        }
        if self.playthrough.state() != stage_playthrough.state() {
            self.handle_story_reload(stage_playthrough, true);
        }
    }

    /// Switches to the story of `stage_playthrough`, and also to its state if `adopts_state`.
    pub fn handle_story_reload(&mut self, stage_playthrough: &Playthrough, adopts_state: bool) {
        self.playthrough = match adopts_state {
            true => stage_playthrough.clone(),
            false => Playthrough::restore(
                stage_playthrough.story().clone(),
                &self.playthrough.to_save(),
            ),
        };
        if self.playthrough.tick_count() >= self.history().end_tick {
            self.branches[self.branch_index].record_snapshot(&self.playthrough);
        }
    }

    pub fn execute_command(
        &mut self,
        command: &Command,
        events: &mut Vec<StoryEvent>,
    ) -> Result<(), Diagnostics> {
        let (mut next_playthrough, event_count) = (self.playthrough.clone(), events.len());
        command.execute(&mut next_playthrough, events)?;
        self.truncate_or_fork();
        self.playthrough = next_playthrough;
        let history = &mut self.branches[self.branch_index];
        history
            .commands
            .push((self.playthrough.tick_count(), command.clone()));
        history.record_tick(&self.playthrough, &events[event_count..]);
        history.record_snapshot(&self.playthrough);
        Ok(())
    }

    fn tick(&mut self, events: &mut Vec<StoryEvent>) {
        self.truncate_or_fork();
        let event_count = events.len();
        self.playthrough.tick(events);
        self.branches[self.branch_index].record_tick(&self.playthrough, &events[event_count..]);
    }

    /// Discards the history after the current tick. If that range contains commands, the branch is
    /// preserved and a fork becomes current.
    fn truncate_or_fork(&mut self) {
        let (current_tick, history) = (self.playthrough.tick_count(), self.history());
        if current_tick >= history.end_tick {
            return;
        }
        if history
            .commands
            .last()
            .is_some_and(|command| command.0 > current_tick)
        {
            let mut fork = history.clone();
            fork.fork_tick = Some(current_tick);
            self.push_branch(fork);
        }
        self.branches[self.branch_index].truncate_after(current_tick);
    }

    fn push_branch(&mut self, history: History) {
        self.branches.push(history);
        self.branches
            .drain(..self.branches.len().saturating_sub(MAX_BRANCHES));
        self.branch_index = self.branches.len() - 1;
    }

    /// Seeks to `target`. Ticks beyond the end of the branch are simulated without input.
    pub fn seek(&mut self, target: SeekTarget, events: &mut Vec<StoryEvent>) {
        let (current_tick, history) = (self.playthrough.tick_count(), self.history());
        let mut ticks = history.lines.iter().map(|line| line.tick);
        let tick = match target {
            SeekTarget::Tick(tick) => tick,
            SeekTarget::PreviousEvent => ticks.rfind(|&tick| tick < current_tick).unwrap_or(0),
            SeekTarget::NextEvent => match ticks.find(|&tick| tick > current_tick) {
                Some(tick) => tick,
                None => history.end_tick + u64::from(self.count_ticks_to_next_line()),
            },
            SeekTarget::Branch(index) => {
                self.branch_index = index.min(self.branches.len() - 1);
                self.history().end_tick
            }
        };
        let recorded_tick = tick.min(self.history().end_tick);
        if recorded_tick != current_tick || matches!(target, SeekTarget::Branch(_)) {
            self.playthrough = self.restore_at_tick(recorded_tick);
        }
        while self.playthrough.tick_count() < tick {
            self.tick(events);
        }
    }

    fn restore_at_tick(&self, tick: u64) -> Playthrough {
        let mut playthrough = Playthrough::restore(
            self.playthrough.story().clone(),
            self.history().find_snapshot(tick),
        );
        while playthrough.tick_count() < tick {
            playthrough.tick(&mut Vec::new());
        }
        playthrough
    }

    /// Returns the number of ticks from the end of the branch to the next transcript line, up to
    /// `MAX_TICKS`.
    fn count_ticks_to_next_line(&self) -> u32 {
        const MAX_TICKS: u32 = 120 * picnic_story::TICKS_PER_SECOND;
        let (mut playthrough, mut events, mut ticks) = (
            self.restore_at_tick(self.history().end_tick),
            Vec::<StoryEvent>::new(),
            0,
        );
        while ticks < MAX_TICKS
            && playthrough.state().ticks_until_event().is_some()
            && events
                .drain(..)
                .all(|event| event.format_description(playthrough.story()).is_none())
        {
            playthrough.tick(&mut events);
            ticks += 1;
        }
        ticks
    }

    /// Returns the current branch up to the current tick as a script, after verifying it by replay.
    pub fn export_script(&self) -> Result<String> {
        let (story, current_tick, history) = (
            self.playthrough.story(),
            self.playthrough.tick_count(),
            self.history(),
        );
        let commands = &history.commands[..history
            .commands
            .partition_point(|command| command.0 <= current_tick)];
        let text = record_script(
            story,
            (history.seed, self.playthrough.history()),
            commands,
            current_tick,
        )?;
        let mut runner = ScriptRunner::new(compile_script(story, "script", text.as_bytes())?);
        let (mut playthrough, mut events) = (Playthrough::new(story.clone(), 0), Vec::new());
        while runner.tick(&mut playthrough, &mut events)? == ScriptStatus::Running {}
        ensure!(
            !events
                .iter()
                .any(|event| matches!(event, StoryEvent::InputIgnored(_)))
                || playthrough.state() == self.playthrough.state(),
            "the recorded inputs do not replay in the edited story; rewind and record them again"
        );
        Ok(text)
    }
}
