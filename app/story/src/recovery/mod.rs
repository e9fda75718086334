//! Repairs a restored state from which an edited story can no longer be finished.
//!
//! A bounded search first assesses the state. If that fails, the edited story is played from its
//! start to find the nearest reachable state. That state is the base of the repair, and as much of
//! the saved state is copied onto it as still passes the assessment. Work is counted in steps and
//! all randomness is seeded, so the result is the same on every device.

mod assessment;
mod difference;
mod nearest;
mod search;

use assessment::{Verdict, assess_state};
use difference::{Difference, apply_differences, list_fact_differences};
use nearest::NearestState;
use search::Budget;

use crate::model::Story;
use crate::state::State;

/// Work units for assessing the saved state. This is the largest budget, so that the state is
/// replaced only when another succeeds with less.
const SAVED_STATE_WORK: u64 = 600_000;
/// Work units for assessing the start of the story, which also finds the nearest state.
const START_WORK: u64 = 500_000;
/// Work units for assessing one repair, and all of them together.
const CANDIDATE_WORK: u64 = 200_000;
const REPAIR_WORK: u64 = 1_400_000;

/// Whether the story is known to have changed since a save was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EditStatus {
    Confirmed,
    /// The save has no story fingerprint, so it is changed only if it is provably stuck.
    Possible,
}

/// Returns `saved` if `story` can be finished from it, and otherwise the nearest state that can.
/// `start` is the state in which the saved play started.
pub(crate) fn recover_state(
    story: &Story,
    start: State,
    saved: State,
    edit_status: EditStatus,
) -> State {
    if saved.board.ending.is_some() || story.endings.names().next().is_none() || saved == start {
        return saved;
    }
    let verdict = assess_state(story, &saved, &mut Budget::new(SAVED_STATE_WORK), None);
    let is_proved_dead_end = verdict == Verdict::NoEndingReachable;
    if verdict >= Verdict::EndingFound || edit_status == EditStatus::Possible && !is_proved_dead_end
    {
        return saved;
    }
    let mut nearest = NearestState::new(story, &saved);
    let budget = &mut Budget::new(START_WORK);
    let start_verdict = assess_state(story, &start, budget, Some(&mut nearest));
    let mut repair = Repair {
        story,
        saved: &saved,
        required_verdict: start_verdict,
        work_left: REPAIR_WORK,
    };
    let base = nearest.into_state();
    if let Some(base) = &base {
        // The base is reachable and leads to an ending, so a dead end after it is the story's own.
        let base_verdict = repair.assess_candidate(base).max(Verdict::DeadEndAhead);
        repair.required_verdict = start_verdict.min(base_verdict);
    }
    if repair.required_verdict <= verdict {
        return saved;
    }
    repair.required_verdict = repair.required_verdict.max(Verdict::DeadEndAhead);
    let mut state = repair.copy_saved_progress(base.unwrap_or(start));
    // The next tick recomputes the choices on offer and wakes any step that can now run.
    state.needs_tick = true;
    state
}

struct Repair<'a> {
    story: &'a Story,
    saved: &'a State,
    required_verdict: Verdict,
    work_left: u64,
}

impl Repair<'_> {
    /// Copies the saved position and then the saved facts onto `state`, as far as is acceptable.
    fn copy_saved_progress(&mut self, mut state: State) -> State {
        if !self.try_differences(&mut state, &[Difference::Position]) {
            let differing_indices =
                (0..state.arcs.len()).filter(|&index| state.arcs[index] != self.saved.arcs[index]);
            let arcs: Vec<_> = differing_indices.map(Difference::Arc).collect();
            self.bisect_differences(&mut state, &arcs);
        }
        let facts = list_fact_differences(self.story, &state, self.saved);
        self.bisect_differences(&mut state, &facts);
        state
    }

    /// Applies all `differences` or, failing that, whatever is acceptable of each half.
    fn bisect_differences(&mut self, state: &mut State, differences: &[Difference]) {
        if differences.is_empty() || self.work_left == 0 {
            return;
        }
        if !self.try_differences(state, differences) && differences.len() > 1 {
            let (first, second) = differences.split_at(differences.len() / 2);
            self.bisect_differences(state, first);
            self.bisect_differences(state, second);
        }
    }

    /// Applies `differences` to `state` and returns true if the result is acceptable.
    fn try_differences(&mut self, state: &mut State, differences: &[Difference]) -> bool {
        let candidate = apply_differences(self.story, state, self.saved, differences);
        // The saved state has already failed, with a larger budget.
        let is_saved_state = |candidate: &State| {
            candidate.board == self.saved.board && candidate.arcs == self.saved.arcs
        };
        let candidate = candidate.filter(|candidate| !is_saved_state(candidate));
        let accepted_state =
            candidate.filter(|candidate| self.assess_candidate(candidate) >= self.required_verdict);
        accepted_state.map(|candidate| *state = candidate).is_some()
    }

    fn assess_candidate(&mut self, state: &State) -> Verdict {
        let work_limit = self.work_left.min(CANDIDATE_WORK);
        let mut budget = Budget::new(work_limit);
        let verdict = assess_state(self.story, state, &mut budget, None);
        self.work_left -= work_limit - budget.work_left();
        verdict
    }
}
