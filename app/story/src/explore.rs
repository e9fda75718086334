//! Successor enumeration, for state-space searches.

use std::collections::HashSet;

use crate::model::Story;
use crate::random::{RandomSource, SEARCH_SEED_COUNT};
use crate::state::State;
use crate::tree::Transition;

/// A random source that enumerates every combination of choices, as a mixed-radix counter.
#[derive(Default)]
pub struct ChoiceEnumerator {
    /// `(chosen index, option count)` for each choice made.
    digits: Vec<(usize, usize)>,
    position: usize,
    /// True once a seed has been drawn. Seeds are sampled rather than enumerated.
    pub has_drawn_seed: bool,
}

impl RandomSource for ChoiceEnumerator {
    fn choose_index(&mut self, weights: &[u16]) -> usize {
        if self.position == self.digits.len() {
            self.digits.push((0, weights.len()));
        }
        self.position += 1;
        self.digits[self.position - 1].0
    }

    fn next_seed(&mut self) -> u64 {
        self.has_drawn_seed = true;
        self.choose_index(&[1; SEARCH_SEED_COUNT]) as u64
    }
}

impl ChoiceEnumerator {
    /// Advances to the next combination. Returns false if none is left.
    pub fn advance(&mut self) -> bool {
        self.position = 0;
        while let Some((index, option_count)) = self.digits.pop() {
            if index + 1 < option_count {
                self.digits.push((index + 1, option_count));
                return true;
            }
        }
        false
    }
}

impl State {
    /// Yields the state after `transition`, once for each combination of random choices.
    pub fn iter_successors(
        &self,
        story: &Story,
        transition: Transition,
    ) -> impl Iterator<Item = State> {
        let (mut enumerator, mut events) = (ChoiceEnumerator::default(), Vec::new());
        let mut has_more = true;
        std::iter::from_fn(move || {
            let mut successor = has_more.then(|| self.clone())?;
            successor.apply_transition(story, transition, &mut enumerator, &mut events, None);
            events.clear();
            has_more = enumerator.advance();
            Some(successor)
        })
    }

    /// Returns true if, without input, no random outcome leads to a state with no pending event.
    /// Also returns true after `MAX_SUCCESSORS` states without finding one.
    pub(crate) fn never_becomes_idle(&self, story: &Story) -> bool {
        const MAX_SUCCESSORS: usize = 20_000;
        let mut visited = HashSet::from([self.compute_hash()]);
        let mut stack = vec![self.clone()];
        let mut successor_count = 0;
        while let Some(state) = stack.pop() {
            let Some(ticks) = state.ticks_until_event() else {
                return false;
            };
            for successor in state.iter_successors(story, Transition::Wait(ticks)) {
                successor_count += 1;
                if successor_count > MAX_SUCCESSORS {
                    return true;
                }
                if visited.insert(successor.compute_hash()) {
                    stack.push(successor);
                }
            }
        }
        true
    }
}
