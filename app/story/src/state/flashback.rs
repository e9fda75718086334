//! The state of memories and of a running flashback.

use std::sync::Arc;

use super::{Blackboard, SceneInstance};
use crate::event::StoryEvent;

/// A scene and the blackboard at its start. A memory shares its blackboard through an `Arc`;
/// a running flashback owns a copy.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BlackboardSnapshot<B = Arc<Blackboard>> {
    pub instance: SceneInstance,
    pub board: B,
    /// The result of each `Chance` step, in order.
    pub recorded_draws: Vec<u16>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Flashback {
    /// The snapshot, advanced to the current position.
    pub snapshot: BlackboardSnapshot<Blackboard>,
    /// Ticks until the flashback ends. The scene is paused for the next `pause_ticks`.
    pub remaining_ticks: u32,
    pub pause_ticks: u32,
}

impl Flashback {
    pub fn advance_timers(&mut self, ticks: u32, events: &mut Vec<StoryEvent>) {
        self.remaining_ticks = self.remaining_ticks.saturating_sub(ticks);
        self.pause_ticks = self.pause_ticks.saturating_sub(ticks);
        self.snapshot.board.advance_timers(ticks, events);
        self.snapshot.instance.cursor.advance_timers(ticks);
    }

    pub fn ticks_until_event(&self) -> u32 {
        let next_event = (self.pause_ticks > 0)
            .then_some(self.pause_ticks)
            .or(self.ticks_until_scene_event());
        next_event
            .unwrap_or(self.remaining_ticks)
            .min(self.remaining_ticks)
    }

    pub(crate) fn ticks_until_scene_event(&self) -> Option<u32> {
        let BlackboardSnapshot {
            instance, board, ..
        } = &self.snapshot;
        instance
            .cursor
            .ticks_until_event()
            .into_iter()
            .chain(board.ticks_until_event())
            .min()
    }
}
