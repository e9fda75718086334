//! The graph of states reachable under every input and every random outcome.
//!
//! A state is a control state and a valuation. The valuation holds what a move reads only on
//! demand: variables, played beats, interrupted arcs and a suspended domino game. Control states are
//! enumerated, and each has the exact set of its reached valuations as a decision diagram. A move is
//! executed once for all the valuations that it cannot tell apart.

mod diagram;
mod execution;
mod explorer;
mod hands;
mod later_plays;
mod layout;
mod reachability;
mod recorder;
mod store;
mod worklist;

use std::sync::Arc;

use diagram::{Diagrams, ValuationSet};
use explorer::Explorer;
use indexmap::{IndexMap, IndexSet};
use picnic_story::{Id, PlayHistory, State, Story, Transition};
use rustc_hash::FxBuildHasher;
use store::StateStore;

use super::observation::{Observation, ObservationLog};
use super::route::Route;
use super::{Coverage, SearchBudget};

pub use hands::HandStatistics;

type FxIndexSet<T> = IndexSet<T, FxBuildHasher>;

/// The bytes of each record, including spare capacity and the reachability passes.
const BYTES_PER_CONTROL: u64 = 600;
const BYTES_PER_EDGE: u64 = 56;
const BYTES_PER_ARRIVAL: u64 = 40;

/// Selects the moves to explore. The default is every input between every two events.
#[derive(Clone, Copy, Default)]
pub(super) struct MoveOptions {
    pub tries_every_tick: bool,
    pub is_tap_only: bool,
}

/// The states from which a search starts.
pub(super) enum SearchStart {
    /// A first play, and a later play from each history that can be reached.
    AllPlays,
    /// A play from each of these histories.
    Histories(Vec<Arc<PlayHistory>>),
    /// The state at the end of the route.
    EndOfRoute(Box<State>, Route),
}

/// A control state.
#[derive(Default)]
struct Control {
    reached: ValuationSet,
    /// The reached valuations from which no move has been applied.
    frontier: ValuationSet,
    /// The reached valuations from which only the wait has been applied.
    awaiting_inputs: ValuationSet,
    /// The index of the latest arrival.
    last_arrival: Option<u32>,
    ending: Option<Id<()>>,
    /// The results of the wait and of the inputs, indexed by `MoveKind`.
    moves: [MoveResults; 2],
}

#[derive(Default)]
struct MoveResults {
    /// For each move, the valuations for which `edges` has all its outcomes. It is `None` until
    /// the moves have been listed.
    covered_valuations: Option<Vec<ValuationSet>>,
    edges: Vec<u32>,
}

/// One outcome of a move, for every valuation in `guard`.
#[derive(Clone, Copy)]
struct Edge {
    source: u32,
    target: u32,
    guard: ValuationSet,
    /// The cube of the values that the move assigns.
    writes: ValuationSet,
    /// An index into `StateGraph::labels`.
    label: u32,
    /// True if the move is available with taps alone.
    is_tap: bool,
}

/// The first time that some valuations reached a control state.
#[derive(Clone, Copy)]
struct Arrival {
    control: u32,
    valuations: ValuationSet,
    /// The index of the edge that was followed, or `None` for a start.
    edge: Option<u32>,
    /// The valuations at the edge's source, all of which had arrived earlier.
    source_valuations: ValuationSet,
    /// The index of the previous arrival at `control`.
    previous: Option<u32>,
}

pub(super) struct StateGraph {
    pub move_options: MoveOptions,
    store: StateStore,
    diagrams: Diagrams,
    controls: Vec<Control>,
    edges: Vec<Edge>,
    /// Each distinct move, with the random outcomes that it drew.
    labels: FxIndexSet<(Transition, Vec<u64>)>,
    /// In order of play, and then of the minimum number of inputs.
    arrivals: Vec<Arrival>,
    /// The route to each starting state, by its valuation.
    start_routes: IndexMap<Vec<u32>, Route>,
    /// Routes to states that cannot reach an ending but whose predecessor can, shortest first.
    pub trap_routes: Vec<Route>,
    pub coverage: Coverage,
    /// The number of states that the search found before it started any later play.
    pub first_play_state_count: usize,
    pub hands: HandStatistics,
    /// True if every move was applied to every state, in every play.
    pub is_complete: bool,
    pub has_seeds: bool,
    /// True if a hand was kept that the game would have redealt.
    pub has_kept_hand: bool,
    /// True if taps reach a state from which only other inputs reach an ending.
    pub has_tap_trap: bool,
}

impl StateGraph {
    /// Explores the states reachable from `start` until `budget` is exhausted.
    pub fn explore(
        story: &Story,
        start: SearchStart,
        (move_options, budget): (MoveOptions, SearchBudget),
        observations: &mut ObservationLog,
        on_progress: &mut dyn FnMut(Coverage),
    ) -> Self {
        let graph = Self {
            move_options,
            store: StateStore::new(story),
            diagrams: Diagrams::default(),
            controls: Vec::new(),
            edges: Vec::new(),
            labels: FxIndexSet::default(),
            arrivals: Vec::new(),
            start_routes: IndexMap::new(),
            trap_routes: Vec::new(),
            coverage: Coverage::default(),
            first_play_state_count: 0,
            hands: HandStatistics::default(),
            is_complete: true,
            has_seeds: false,
            has_kept_hand: false,
            has_tap_trap: false,
        };
        let mut graph =
            Explorer::new(story, graph, budget, observations, on_progress).search(start);
        for ending in graph.analyze_reachability() {
            observations.record_without_route(Some(Observation::EndingReachedByTaps(ending)));
        }
        graph
    }

    /// Lists the histories with which the explored plays start.
    pub fn list_histories(&self) -> Vec<Arc<PlayHistory>> {
        (self
            .start_routes
            .values()
            .map(|route| route.history.clone()))
        .collect()
    }

    /// Estimates the graph's memory in bytes, identically on every machine.
    pub fn estimate_bytes(&self) -> u64 {
        self.store.estimated_bytes
            + self.diagrams.estimate_bytes()
            + self.controls.len() as u64 * BYTES_PER_CONTROL
            + self.edges.len() as u64 * BYTES_PER_EDGE
            + self.arrivals.len() as u64 * BYTES_PER_ARRIVAL
    }

    pub fn has_ending(&self) -> bool {
        self.controls.iter().any(|control| control.ending.is_some())
    }

    /// Returns true if the search reached `state`, in a play that started with `history`.
    pub fn contains_state(&self, story: &Story, state: &State, history: &PlayHistory) -> bool {
        let mut valuation = self.store.layout.create_valuation(story, history);
        let control = self.store.find_state(story, state.clone(), &mut valuation);
        control.is_some_and(|control| {
            (self.diagrams).contains(self.controls[control as usize].reached, &valuation)
        })
    }

    fn count_states(&self) -> usize {
        let sets = self.controls.iter().map(|control| control.reached);
        usize::try_from(self.diagrams.count_valuations(sets)).unwrap_or(usize::MAX)
    }

    fn pick_valuation(&self, set: ValuationSet) -> Vec<u32> {
        (self.diagrams).pick_valuation(set, self.store.layout.slot_count)
    }

    /// Returns a route with the fewest inputs to the reached state `(control, valuation)`, followed
    /// by the move at `last_label`.
    fn build_route(
        &self,
        (mut control, mut valuation): (u32, Vec<u32>),
        last_label: Option<u32>,
    ) -> Route {
        let get_arrival = |index: Option<u32>| Some(&self.arrivals[index? as usize]);
        let mut reversed_labels = Vec::from_iter(last_label);
        loop {
            let last_arrival = get_arrival(self.controls[control as usize].last_arrival);
            let arrival = std::iter::successors(last_arrival, |entry| get_arrival(entry.previous))
                .find(|entry| self.diagrams.contains(entry.valuations, &valuation))
                .expect("a reached valuation must have an arrival");
            let Some(edge) = arrival.edge.map(|index| self.edges[index as usize]) else {
                break;
            };
            let has_source = (self.diagrams).adjust_valuation(
                &mut valuation,
                arrival.source_valuations,
                edge.writes,
            );
            assert!(has_source, "an arrival's valuation must have a source");
            control = edge.source;
            reversed_labels.push(edge.label);
        }
        let mut route = self.start_routes[&valuation].clone();
        for &label in reversed_labels.iter().rev() {
            let (transition, random_outcomes) = &self.labels[label as usize];
            route.push_move(*transition);
            route.random_outcomes.extend(random_outcomes);
        }
        route
    }
}
