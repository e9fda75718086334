//! The state of the `Web` director.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::SceneInstance;
use crate::planner::{FactSet, PlanSearch};

/// The state of the planner director.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PlannerState {
    pub(crate) progress: PlannerProgress,
    /// The running events, each with its action index. The one with priority to speak is first.
    pub(crate) running_actions: Vec<(u16, SceneInstance)>,
    /// The idle scenes that crowd members are playing.
    pub(crate) idle_scenes: Vec<SceneInstance>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PlannerProgress {
    /// Seed of this playthrough's cost noise.
    pub(crate) seed: u64,
    /// The planning inputs that the current plan assumes.
    pub(crate) inputs: PlanningInputs,
    /// Index of the last plan's goal event.
    pub(crate) goal: Option<u16>,
    pub(crate) phase: PlannerPhase,
    /// For each crowd, the ticks until another idle scene may start.
    pub(crate) crowd_cooldowns: Vec<u32>,
}

/// Every input that a plan depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PlanningInputs {
    pub facts: FactSet,
    /// Bit mask of the crowds that have an available member.
    pub(crate) available_crowds: u32,
    pub(crate) preferences: Vec<i32>,
    pub(crate) is_choosing: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum PlannerPhase {
    /// A plan is needed, as soon as the running events allow.
    #[default]
    NeedsPlan,
    Planning {
        /// Number of ticks of search so far.
        ticks: u32,
        is_due: bool,
        cache: SearchCache,
    },
    Executing {
        /// The actions that have not started, in a valid order.
        plan: Vec<u16>,
        /// True if no event has ended since the last attempt to start actions.
        is_settled: bool,
    },
    Offering {
        /// `(action index, goal event index)` for each option.
        options: Vec<(u16, u16)>,
        /// Number of options read aloud, or `None` before they are announced.
        read_count: Option<u8>,
        is_speaking: bool,
    },
    /// No goal is reachable until the planning inputs change.
    NoPlan,
}

impl PlannerPhase {
    pub(crate) fn executing(plan: Vec<u16>) -> Self {
        let is_settled = false;
        Self::Executing { plan, is_settled }
    }
}

impl PlannerState {
    /// Yields the running events, and then the crowds' idle scenes.
    pub fn iter_instances(&self) -> impl Iterator<Item = &SceneInstance> {
        self.running_actions
            .iter()
            .map(|entry| &entry.1)
            .chain(&self.idle_scenes)
    }

    /// Returns the indices of the running actions and of the planned actions.
    pub fn list_running_and_planned(&self) -> [Vec<u16>; 2] {
        let plan = match &self.progress.phase {
            PlannerPhase::Executing { plan, .. } => plan.clone(),
            _ => Vec::new(),
        };
        [
            self.running_actions.iter().map(|entry| entry.0).collect(),
            plan,
        ]
    }

    /// Advances the planner's timers by `ticks`.
    pub fn advance_timers(&mut self, ticks: u32) {
        if let PlannerPhase::Planning { is_due, .. } = &mut self.progress.phase {
            *is_due = true;
        }
        (self.progress.crowd_cooldowns.iter_mut())
            .for_each(|cooldown| *cooldown = cooldown.saturating_sub(ticks));
        self.iter_instances_mut()
            .for_each(|instance| instance.cursor.advance_timers(ticks));
    }

    /// Returns the ticks until the planner's next event, if one is pending.
    pub fn ticks_until_event(&self) -> Option<u32> {
        self.iter_instances()
            .filter_map(|instance| instance.cursor.ticks_until_event())
            .chain(
                self.progress
                    .crowd_cooldowns
                    .iter()
                    .copied()
                    .filter(|&cooldown| cooldown > 0),
            )
            .chain(matches!(self.progress.phase, PlannerPhase::Planning { .. }).then_some(1))
            .min()
    }

    pub(crate) fn iter_instances_mut(&mut self) -> impl Iterator<Item = &mut SceneInstance> {
        (self.running_actions.iter_mut().map(|entry| &mut entry.1)).chain(&mut self.idle_scenes)
    }

    pub(crate) fn is_waiting_for_input(&self) -> bool {
        self.running_actions.is_empty()
            && matches!(
                self.progress.phase,
                PlannerPhase::Offering { .. } | PlannerPhase::NoPlan
            )
    }

    /// Estimates the bytes of the search in progress, if there is one.
    pub fn estimate_search_bytes(&self) -> u64 {
        match &self.progress.phase {
            PlannerPhase::Planning { cache, .. } => cache
                .0
                .as_ref()
                .map_or(0, |cached_search| cached_search.0.estimate_bytes()),
            _ => 0,
        }
    }
}

/// A search in progress and its tick count. It is derived from the rest of the state, so it is
/// neither compared nor saved, and is recomputed if missing.
#[derive(Clone, Default)]
pub(crate) struct SearchCache(pub(crate) Option<Arc<(PlanSearch, u32)>>);

impl PartialEq for SearchCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for SearchCache {}

impl Hash for SearchCache {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for SearchCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
