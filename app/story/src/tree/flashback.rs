//! Flashbacks. A flashback replays a scene on a snapshot of the blackboard while the main state is
//! paused.

use std::sync::Arc;

use super::Status::{Failure, Running, Success};
use super::{MAX_PASSES, Status, TickContext};
use crate::event::StoryEvent;
use crate::model::{Id, Memory, Story};
use crate::random::RandomSource;
use crate::state::{Access, Blackboard, BlackboardSnapshot, Cursor, Flashback, SceneInstance};
use crate::time::TICKS_PER_SECOND;

/// Length of the pause at each end of a flashback, for the dissolve.
const DISSOLVE_TICKS: u32 = 2 * TICKS_PER_SECOND / 3;
/// Time limit, because a scene that was originally halted from outside may never finish.
const MAX_FLASHBACK_TICKS: u32 = 120 * TICKS_PER_SECOND;
const MAX_RECORDED_DRAWS: usize = 1000;

/// A random source that replays recorded draws.
struct ReplayRng<'a>(&'a mut Vec<u16>);

impl RandomSource for ReplayRng<'_> {
    fn choose_index(&mut self, weights: &[u16]) -> usize {
        let draw = if self.0.is_empty() {
            0
        } else {
            self.0.remove(0)
        };
        usize::from(draw).min(weights.len() - 1)
    }

    fn choose_remaining(&mut self, count: usize, _: usize) -> usize {
        self.choose_index(&vec![1; count])
    }
}

impl Flashback {
    /// Runs the scene. Returns false once the flashback has ended.
    pub fn tick(&mut self, story: &Story, events: &mut Vec<StoryEvent>) -> bool {
        if self.pause_ticks > 0 || self.remaining_ticks == 0 {
            return self.remaining_ticks > 0;
        }
        let BlackboardSnapshot {
            instance,
            board,
            recorded_draws,
        } = &mut self.snapshot;
        let mut rng = ReplayRng(recorded_draws);
        let mut context = TickContext::new(story, board, &mut rng, events);
        let mut status = Running;
        for _ in 0..MAX_PASSES {
            context.has_changed = false;
            context.board.clear_pass_outputs();
            status = instance.tick(&mut context);
            if status != Running || !context.has_changed {
                break;
            }
        }
        board.request_scene_shot(instance);
        // A scene that waits for input would never finish.
        if status != Running || self.ticks_until_scene_event().is_none() {
            self.snapshot.board.clear_pass_outputs();
            (self.remaining_ticks, self.pause_ticks) = (DISSOLVE_TICKS, DISSOLVE_TICKS);
        }
        true
    }
}

impl TickContext<'_> {
    /// Stores a snapshot of the blackboard in `memory`, for the scene `instance` that is about to
    /// start.
    pub(super) fn record_memory(&mut self, memory: Id<Memory>, instance: SceneInstance) {
        self.board.report_access(Access::Snapshot);
        let snapshot = BlackboardSnapshot {
            instance,
            board: Arc::new(self.board.clone_at_rest(self.story)),
            recorded_draws: Vec::new(),
        };
        self.board.memories[memory.index()] = Some(snapshot);
    }

    /// Runs `action`, and records its random draws in `memory` too.
    pub(super) fn with_recording<T>(
        &mut self,
        memory: Option<Id<Memory>>,
        action: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer_count = self.recording_memories.len();
        self.recording_memories.extend(memory);
        let outcome = action(self);
        self.recording_memories.truncate(outer_count);
        outcome
    }

    pub(super) fn draw_and_record(&mut self, weights: &[u16]) -> usize {
        let draw = self.rng.choose_index(weights);
        self.record_draw(draw);
        draw
    }

    pub(super) fn record_draw(&mut self, draw: usize) {
        for memory in &self.recording_memories {
            let recorded_snapshot = self.board.memories[memory.index()].as_mut();
            if let Some(recorded_snapshot) =
                recorded_snapshot.filter(|stored| stored.recorded_draws.len() < MAX_RECORDED_DRAWS)
            {
                recorded_snapshot.recorded_draws.push(draw as u16);
            }
        }
    }

    pub(super) fn tick_flashback(&mut self, memory: Id<Memory>, cursor: &mut Cursor) -> Status {
        let is_showing = self.board.flashback.is_some();
        if *cursor == Cursor::ActionRunning {
            return if is_showing { Running } else { Success };
        }
        let recorded_snapshot = self.board.memories[memory.index()].as_ref();
        let clone_snapshot = |stored: &BlackboardSnapshot| BlackboardSnapshot {
            instance: stored.instance.clone(),
            board: Blackboard::clone(&stored.board),
            recorded_draws: stored.recorded_draws.clone(),
        };
        if recorded_snapshot.is_some() && (is_showing || self.board.speech.is_some()) {
            return Running;
        }
        let Some(snapshot) = recorded_snapshot.map(clone_snapshot) else {
            return Failure;
        };
        let (remaining_ticks, pause_ticks) = (MAX_FLASHBACK_TICKS, DISSOLVE_TICKS);
        self.board.flashback = Some(Box::new(Flashback {
            snapshot,
            remaining_ticks,
            pause_ticks,
        }));
        let name = self.story.memories.name(memory);
        self.events
            .push(StoryEvent::FlashbackStarted(name.to_owned()));
        *cursor = Cursor::ActionRunning;
        Running
    }

    pub(super) fn end_flashback(&mut self) {
        if self.board.flashback.take().is_some() {
            self.events.push(StoryEvent::FlashbackEnded);
        }
    }
}
