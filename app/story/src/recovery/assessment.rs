//! Decides whether a story can be finished from a state, whatever the player does next.

use super::nearest::NearestState;
use super::search::{Budget, StateGraph, play_random_game};
use crate::model::Story;
use crate::random_player::COMPLETION_INPUT_PERIODS;
use crate::state::State;

/// The results of an assessment, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    /// An exhaustive search found no ending among the reachable states.
    NoEndingReachable,
    /// The search was incomplete, and found no ending.
    NoEndingFound,
    /// An ending can be reached, and so can a state from which none was found.
    DeadEndAhead,
    /// An ending can be reached, and no dead end was found.
    EndingFound,
}

/// Assesses `state` within `budget`, and offers to `nearest` the states that lead to an ending.
pub(super) fn assess_state(
    story: &Story,
    state: &State,
    budget: &mut Budget,
    mut nearest: Option<&mut NearestState>,
) -> Verdict {
    let graph = StateGraph::explore(story, state, budget);
    if let Some(nearest) = &mut nearest {
        graph
            .iter_finishable_states()
            .for_each(|candidate| nearest.consider_state(candidate));
        nearest.commit();
    }
    let (mut has_ending, mut has_dead_end) = (graph.has_ending(), graph.has_dead_end());
    let is_complete = graph.is_complete();
    let is_proof = is_complete && !graph.has_seeds;
    drop(graph);
    if is_proof && has_ending {
        return get_reachable_verdict(has_dead_end);
    }
    // Random games reach deeper than the graph, and also try other seeds and other input timings.
    let game_count = if is_complete {
        2
    } else {
        COMPLETION_INPUT_PERIODS.len()
    };
    let mut stalled_states = Vec::new();
    for game_index in 0..game_count {
        let visit = |candidate: &State| {
            nearest
                .iter_mut()
                .for_each(|nearest| nearest.consider_state(candidate))
        };
        let final_state = play_random_game(story, state, game_index, budget, visit);
        let has_ended = final_state.board.ending.is_some();
        has_ending |= has_ended;
        match &mut nearest {
            Some(nearest) if has_ended => nearest.commit(),
            Some(nearest) => nearest.discard(),
            None => {}
        }
        stalled_states.extend((!has_ended && !budget.is_exhausted()).then_some(final_state));
    }
    if !has_ending {
        return if is_proof {
            Verdict::NoEndingReachable
        } else {
            Verdict::NoEndingFound
        };
    }
    has_dead_end = has_dead_end
        || stalled_states
            .iter()
            .any(|candidate| is_dead_end(story, candidate, budget));
    get_reachable_verdict(has_dead_end)
}

fn get_reachable_verdict(has_dead_end: bool) -> Verdict {
    if has_dead_end {
        Verdict::DeadEndAhead
    } else {
        Verdict::EndingFound
    }
}

/// Returns true if a full attempt, within `budget`, finds no ending from `state`.
fn is_dead_end(story: &Story, state: &State, budget: &mut Budget) -> bool {
    let graph = StateGraph::explore(story, state, budget);
    if graph.has_ending() || graph.is_complete() {
        return !graph.has_ending();
    }
    let has_ending = (0..COMPLETION_INPUT_PERIODS.len()).any(|game_index| {
        let final_state = play_random_game(
            story,
            state,
            COMPLETION_INPUT_PERIODS.len() + game_index,
            budget,
            |_| {},
        );
        final_state.board.ending.is_some()
    });
    !has_ending && !budget.is_exhausted()
}
