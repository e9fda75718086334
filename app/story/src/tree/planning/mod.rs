//! The `Web` director. It plans a path to a goal, executes the plan, and replans when the facts or
//! the player's preferences change.

mod choices;
mod crowds;
mod execution;
mod replanning;

use super::Status::{Running, Success};
use super::{Status, TickContext};
use crate::model::{GroundedAction, PlannerEvent, Story};
use crate::state::{Cursor, PlannerPhase, PlannerProgress, PlannerState, SceneInstance};

impl PlannerState {
    /// Returns false if an index is out of range or inconsistent, as in a corrupt save.
    fn is_valid(&self, story: &Story) -> bool {
        let is_valid_index = |action: u16| usize::from(action) < story.planner.actions.len();
        let matches_action = |(action, instance): &(u16, SceneInstance)| {
            is_valid_index(*action)
                && get_action_and_event(story, *action).1.scene == instance.scene
        };
        let is_phase_valid = match &self.progress.phase {
            PlannerPhase::Executing { plan, .. } => {
                plan.iter().all(|&action| is_valid_index(action))
            }
            PlannerPhase::Offering { options, .. } => {
                options.iter().all(|option| is_valid_index(option.0))
            }
            _ => true,
        };
        is_phase_valid
            && self.running_actions.len() <= story.planner.max_concurrent
            && self.running_actions.iter().all(matches_action)
    }
}

fn get_action_and_event(story: &Story, action: u16) -> (&GroundedAction, &PlannerEvent) {
    let action = &story.planner.actions[usize::from(action)];
    (action, &story.planner.events[action.event])
}

impl TickContext<'_> {
    pub(super) fn tick_planner(&mut self, cursor: &mut Cursor) -> Status {
        let mut planner = match std::mem::replace(cursor, Cursor::NotStarted) {
            Cursor::InPlanner(planner) if planner.is_valid(self.story) => planner,
            _ => Box::new(PlannerState {
                progress: PlannerProgress {
                    seed: self.rng.next_seed(),
                    ..PlannerProgress::default()
                },
                running_actions: Vec::new(),
                idle_scenes: Vec::new(),
            }),
        };
        self.invalidate_stale_plan(&mut planner);
        let awaited_count = self.board.awaited_inputs.len();
        if self.tick_running_actions(&mut planner) {
            self.halt_planner(&mut planner);
            return Success;
        }
        // An event that has just ended may have had effects that the plan did not predict.
        self.invalidate_stale_plan(&mut planner);
        self.advance_search(&mut planner);
        self.offer_next_actions(&mut planner);
        self.start_ready_actions(&mut planner);
        self.tick_crowds(&mut planner);
        self.board.is_busy |=
            self.board.awaited_inputs.len() == awaited_count && self.is_advancing(&planner);
        *cursor = Cursor::InPlanner(planner);
        Running
    }

    /// Returns true if the planner is searching or an event has an action in progress. Idle scenes
    /// do not count.
    fn is_advancing(&self, planner: &PlannerState) -> bool {
        let is_active =
            |object| self.board[object].gesture.is_some() || self.board[object].movement.is_some();
        let is_in_progress = |(_, instance): &(u16, SceneInstance)| {
            self.board.speech.is_some()
                || instance.cursor.ticks_until_event().is_some()
                || instance.iter_claims(self.story).any(is_active)
        };
        matches!(planner.progress.phase, PlannerPhase::Planning { .. })
            || planner.running_actions.iter().any(is_in_progress)
    }

    /// Halts every running scene and preserves the events' cursors.
    pub(super) fn halt_planner(&mut self, planner: &mut PlannerState) {
        planner
            .iter_instances_mut()
            .for_each(|instance| instance.halt(self));
        self.stop_offering(&mut planner.progress.phase);
    }
}
