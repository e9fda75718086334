//! Selects, from a stream of states, the one that is most like a saved state.

use std::collections::HashSet;

use super::difference::{Difference, list_fact_differences};
use crate::model::{Node, Story};
use crate::state::State;
use crate::tree::RunningNode;

/// In order of importance: the saved state's running nodes that a state lacks, the player's changes
/// to facts that it lacks, and all facts in which the two differ.
type Distance = (usize, usize, usize);

pub(super) struct NearestState<'a> {
    story: &'a Story,
    saved: &'a State,
    saved_nodes: HashSet<*const Node>,
    /// The facts in which the saved state differs from the start of the story.
    changed_facts: HashSet<Difference>,
    /// The nearest of the states that are known to lead to an ending.
    committed: Option<(Distance, State)>,
    /// A nearer state from a random game that has not finished yet.
    pending: Option<(Distance, State)>,
}

impl<'a> NearestState<'a> {
    pub fn new(story: &'a Story, saved: &'a State) -> Self {
        let changed_facts = list_fact_differences(story, &State::new(story), saved);
        Self {
            changed_facts: changed_facts.into_iter().collect(),
            story,
            saved,
            saved_nodes: collect_running_nodes(story, saved),
            committed: None,
            pending: None,
        }
    }

    /// Retains `state` if it is nearer than every earlier one.
    pub fn consider_state(&mut self, state: &State) {
        if state.board.ending.is_some() {
            return;
        }
        let nodes = collect_running_nodes(self.story, state);
        let missing_count = self.saved_nodes.difference(&nodes).count();
        let best = (self.pending.as_ref().or(self.committed.as_ref())).map(|entry| entry.0);
        if best.is_some_and(|best| best.0 < missing_count) {
            return;
        }
        let facts = list_fact_differences(self.story, state, self.saved);
        let lost_count = facts
            .iter()
            .filter(|fact| self.changed_facts.contains(fact))
            .count();
        let distance = (missing_count, lost_count, facts.len());
        if best.is_none_or(|best| distance < best) {
            self.pending = Some((distance, state.clone()));
        }
    }

    /// Confirms that the states offered since the last commit lead to an ending.
    pub fn commit(&mut self) {
        self.committed = self.pending.take().or(self.committed.take());
    }

    /// Discards the states considered since the last commit.
    pub fn discard(&mut self) {
        self.pending = None;
    }

    pub fn into_state(self) -> Option<State> {
        self.committed.map(|(_, state)| state)
    }
}

fn collect_running_nodes(story: &Story, state: &State) -> HashSet<*const Node> {
    RunningNode::iter_all(story, state)
        .map(|running_node| std::ptr::from_ref(running_node.node))
        .collect()
}
