//! Two bounded searches forward from a state: a graph of its successors, and a random game.

use std::collections::HashSet;
use std::hash::BuildHasherDefault;

use indexmap::IndexSet;
use rustc_hash::FxHasher;

use crate::event::StoryEvent;
use crate::explore::ChoiceEnumerator;
use crate::model::{Input, Story};
use crate::random::{RandomSource, SeededRng};
use crate::random_player::{COMPLETION_INPUT_PERIODS, RandomPlayer};
use crate::state::State;
use crate::tree::Transition;

/// A work unit is about a microsecond. A move costs `MOVE_WORK`, one more for each
/// `BYTES_PER_WORK_UNIT` of its state, and `SEARCH_WORK` for each deal or plan that it makes.
const MOVE_WORK: u64 = 2;
const BYTES_PER_WORK_UNIT: u64 = 512;
const SEARCH_WORK: u64 = 300;
/// The work for one graph, which also bounds its states to about 20 MB.
const GRAPH_WORK: u64 = 40_000;
/// A game is abandoned after this many moves with no new line or beat.
const MAX_MOVES_WITHOUT_PROGRESS: usize = 1500;

/// The work that a search may still do.
pub(super) struct Budget {
    work_left: u64,
    /// The events of the last transition.
    events: Vec<StoryEvent>,
}

impl Budget {
    pub fn new(work: u64) -> Self {
        Self {
            work_left: work,
            events: Vec::new(),
        }
    }

    pub fn work_left(&self) -> u64 {
        self.work_left
    }

    pub fn is_exhausted(&self) -> bool {
        self.work_left == 0
    }

    /// Applies `transition` to `state`, and deducts its cost.
    fn apply_transition(
        &mut self,
        story: &Story,
        state: &mut State,
        transition: Transition,
        rng: &mut dyn RandomSource,
    ) {
        self.events.clear();
        state.apply_transition(story, transition, rng, &mut self.events, None);
        let is_search = |event: &&StoryEvent| {
            matches!(
                event,
                StoryEvent::HandDealt | StoryEvent::PlanComputed(_) | StoryEvent::DealFailed(_)
            )
        };
        let work = MOVE_WORK
            + state.estimate_bytes() / BYTES_PER_WORK_UNIT
            + SEARCH_WORK * self.events.iter().filter(is_search).count() as u64;
        self.work_left = self.work_left.saturating_sub(work);
    }
}

/// The states that can follow a state, with every input tried between every two events.
pub(super) struct StateGraph {
    states: IndexSet<State, BuildHasherDefault<FxHasher>>,
    /// For each state, the indices of those that lead to it.
    predecessors: Vec<Vec<usize>>,
    /// The states from which some move was not tried.
    frontier: Vec<usize>,
    /// True if a dealer or a planner drew a seed, of which only some were tried.
    pub has_seeds: bool,
}

impl StateGraph {
    /// Explores depth first, following offered choices and waiting before any other input.
    pub fn explore(story: &Story, start: &State, budget: &mut Budget) -> Self {
        let mut graph = Self {
            states: IndexSet::from_iter([start.clone()]),
            predecessors: vec![Vec::new()],
            frontier: vec![0],
            has_seeds: false,
        };
        let work_floor = budget.work_left.saturating_sub(GRAPH_WORK);
        while let Some(index) = graph.frontier.pop() {
            let state = graph.states[index].clone();
            for transition in list_transitions(story, &state) {
                let (mut rng, mut has_more) = (ChoiceEnumerator::default(), true);
                while has_more {
                    if budget.work_left <= work_floor {
                        graph.frontier.push(index);
                        return graph;
                    }
                    let mut successor = state.clone();
                    budget.apply_transition(story, &mut successor, transition, &mut rng);
                    successor.board.clear_cosmetic_state(story);
                    graph.add_edge(index, successor);
                    graph.has_seeds |= rng.has_drawn_seed;
                    has_more = rng.advance();
                }
            }
        }
        graph
    }

    fn add_edge(&mut self, from_index: usize, successor: State) {
        let (index, is_new) = self.states.insert_full(successor);
        if is_new {
            self.predecessors.push(Vec::new());
            self.frontier.push(index);
        }
        self.predecessors[index].push(from_index);
    }

    pub fn is_complete(&self) -> bool {
        self.frontier.is_empty()
    }

    pub fn has_ending(&self) -> bool {
        self.iter_endings().next().is_some()
    }

    /// Returns true if some state leads to neither an ending nor the frontier.
    pub fn has_dead_end(&self) -> bool {
        let goals = self.iter_endings().chain(self.frontier.iter().copied());
        self.mark_ancestors(goals.collect()).contains(&false)
    }

    /// Iterates over the states that are known to lead to an ending.
    pub fn iter_finishable_states(&self) -> impl Iterator<Item = &State> {
        let is_finishable = self.mark_ancestors(self.iter_endings().collect());
        (self.states.iter().zip(is_finishable))
            .filter_map(|(state, is_finishable)| is_finishable.then_some(state))
    }

    fn iter_endings(&self) -> impl Iterator<Item = usize> {
        (0..self.states.len()).filter(|&index| self.states[index].board.ending.is_some())
    }

    /// Returns, for each state, whether it is in `pending` or leads to one that is.
    fn mark_ancestors(&self, mut pending: Vec<usize>) -> Vec<bool> {
        let mut is_marked = vec![false; self.states.len()];
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_marked[index], true) {
                pending.extend(&self.predecessors[index]);
            }
        }
        is_marked
    }
}

/// Lists the moves from `state`, with those that are likeliest to advance the story last.
fn list_transitions(story: &Story, state: &State) -> Vec<Transition> {
    if state.board.ending.is_some() {
        return Vec::new();
    }
    let inputs = state
        .list_effective_inputs(story)
        .into_iter()
        .map(Transition::Input);
    let mut transitions: Vec<_> = inputs
        .chain(state.ticks_until_event().map(Transition::Wait))
        .collect();
    transitions.sort_by_key(|transition| {
        matches!(
            transition,
            Transition::Input(Input::Choose(_) | Input::Tile(_))
        )
    });
    transitions
}

/// Plays from `start` until an ending, a stall or the end of `budget`, and returns the last state.
/// `game_index` selects the seed and the kind of player, and `visit` sees every state.
pub(super) fn play_random_game(
    story: &Story,
    start: &State,
    game_index: usize,
    budget: &mut Budget,
    mut visit: impl FnMut(&State),
) -> State {
    let seed = game_index as u64;
    let mut player = RandomPlayer::new(
        story,
        seed,
        COMPLETION_INPUT_PERIODS[game_index % COMPLETION_INPUT_PERIODS.len()],
    );
    let (mut state, mut rng) = (start.clone(), SeededRng::new(!seed));
    let (mut lines, mut beats, mut idle_move_count) = (HashSet::new(), HashSet::new(), 0);
    while state.board.ending.is_none()
        && !budget.is_exhausted()
        && idle_move_count < MAX_MOVES_WITHOUT_PROGRESS
    {
        let event_ticks = state.ticks_until_event();
        let transition = match (player.choose_input(&state), event_ticks) {
            (Some(input), _) => {
                let delay = rng.next_below(event_ticks.unwrap_or(1) as usize) as u32;
                budget.apply_transition(story, &mut state, Transition::Wait(delay), &mut rng);
                Transition::Input(input)
            }
            (None, Some(ticks)) => Transition::Wait(ticks),
            (None, None) => break,
        };
        budget.apply_transition(story, &mut state, transition, &mut rng);
        idle_move_count += 1;
        for event in &budget.events {
            match *event {
                StoryEvent::LineStarted(_, line) if lines.insert(line) => idle_move_count = 0,
                StoryEvent::BeatEntered(beat) if beats.insert(beat) => idle_move_count = 0,
                _ => {}
            }
        }
        visit(&state);
    }
    state
}
