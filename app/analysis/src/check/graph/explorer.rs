//! The breadth-first search, which propagates sets of valuations along the graph's edges.

use std::mem::take;
use std::sync::Arc;

use picnic_story::{PlayHistory, State, Story};

use super::diagram::ValuationSet;
use super::execution::MoveKind;
use super::hands::HandSelector;
use super::recorder::Recorder;
use super::worklist::Worklist;
use super::{Arrival, Control, SearchStart, StateGraph};
use crate::check::histories::has_memory;
use crate::check::observation::{ObservationLog, Observer};
use crate::check::route::Route;
use crate::check::{Coverage, SearchBudget};

/// One work unit is about a microsecond, or this many steps of the diagrams' operations.
const DIAGRAM_STEPS_PER_WORK_UNIT: u64 = 16;
/// Divides the memory budget of a story that plans or redeals, whose graph is rarely small enough
/// to complete.
const SEEDED_MEMORY_DIVISOR: u64 = 3;
const CONTROLS_BETWEEN_REPORTS: usize = 2000;
/// A story with more histories than this is not explored exhaustively.
const MAX_HISTORIES: usize = 5000;

pub(super) struct Explorer<'a> {
    pub story: &'a Story,
    pub graph: StateGraph,
    pub observations: &'a mut ObservationLog,
    pub observer: Observer,
    pub recorder: Arc<Recorder>,
    pub hand_selector: HandSelector,
    /// The work of executing moves. That of the diagrams is counted separately.
    pub execution_work: u64,
    /// True once the planner or a redeal has drawn a seed.
    pub has_enumerated_seeds: bool,
    budget: SearchBudget,
    on_progress: &'a mut dyn FnMut(Coverage),
    /// The control states that have a frontier.
    worklist: Worklist,
}

impl<'a> Explorer<'a> {
    pub fn new(
        story: &'a Story,
        graph: StateGraph,
        budget: SearchBudget,
        observations: &'a mut ObservationLog,
        on_progress: &'a mut dyn FnMut(Coverage),
    ) -> Self {
        Self {
            story,
            recorder: Recorder::new(&graph.store.layout),
            graph,
            observations,
            observer: Observer::default(),
            hand_selector: HandSelector::new(budget.game_count),
            execution_work: 0,
            has_enumerated_seeds: false,
            budget,
            on_progress,
            worklist: Worklist::new(false),
        }
    }

    pub fn search(mut self, start: SearchStart) -> StateGraph {
        let has_later_plays = matches!(start, SearchStart::AllPlays) && has_memory(self.story);
        match start {
            SearchStart::AllPlays => self.add_play(&Arc::default()),
            SearchStart::Histories(histories) => {
                histories.iter().for_each(|history| self.add_play(history))
            }
            SearchStart::EndOfRoute(state, route) => self.add_start(*state, route),
        }
        self.graph.coverage.input_depth = self.search_breadth_first();
        self.graph.first_play_state_count = self.graph.count_states();
        self.graph.coverage.state_count = self.graph.first_play_state_count;
        if has_later_plays && self.graph.is_complete {
            self.search_later_plays();
            self.graph.coverage.state_count = self.graph.count_states();
        }
        self.graph.coverage.history_count = self.graph.start_routes.len();
        self.graph.hands = take(&mut self.hand_selector.statistics);
        self.graph
    }

    /// Returns true if the search must stop, and then marks the graph as incomplete.
    pub fn check_budget_exhausted(&mut self) -> bool {
        let graph = &mut self.graph;
        let memory_factor = match self.has_enumerated_seeds {
            true => SEEDED_MEMORY_DIVISOR,
            false => 1,
        };
        let work = self.execution_work + graph.diagrams.step_count / DIAGRAM_STEPS_PER_WORK_UNIT;
        graph.is_complete &= work < self.budget.work_units
            && graph.estimate_bytes() * memory_factor <= self.budget.memory_bytes;
        !graph.is_complete
    }

    /// Stores `state`, writes its valuation to `valuation`, and returns its control state.
    pub fn insert_state(&mut self, state: (State, bool), valuation: &mut [u32]) -> u32 {
        let (graph, ending) = (&mut self.graph, state.0.board.ending);
        let control = graph.store.insert_state(self.story, state, valuation);
        if control as usize == graph.controls.len() {
            graph.controls.push(Control {
                ending,
                ..Control::default()
            });
            if graph
                .controls
                .len()
                .is_multiple_of(CONTROLS_BETWEEN_REPORTS)
            {
                // Counting the valuations is too slow, so this is a lower bound.
                (self.on_progress)(Coverage {
                    state_count: graph.controls.len().max(graph.coverage.state_count),
                    ..graph.coverage
                });
            }
        }
        control
    }

    /// Explores the plays that follow the explored ones, until they leave no new history. They
    /// share a second budget of work.
    fn search_later_plays(&mut self) {
        let (story, layout) = (self.story, self.graph.store.layout.clone());
        self.budget.work_units *= 2;
        let first_play = (0..layout.slot_count).map(|slot| (slot, 0));
        let mut known_histories = self.graph.diagrams.create_cube(first_play);
        while self.graph.is_complete {
            let histories = self.graph.project_histories(story);
            let mut new_histories = self.graph.diagrams.difference(histories, known_histories);
            if new_histories.is_empty() {
                return;
            }
            known_histories = self.graph.diagrams.union(known_histories, histories);
            while !new_histories.is_empty() && self.graph.start_routes.len() < MAX_HISTORIES {
                let valuation = self.graph.pick_valuation(new_histories);
                self.add_play(&Arc::new(layout.read_history(story, &valuation)));
                let cube = (self.graph.diagrams).create_cube(valuation.into_iter().enumerate());
                new_histories = self.graph.diagrams.difference(new_histories, cube);
            }
            self.search_breadth_first();
            self.graph.is_complete &= new_histories.is_empty();
        }
    }

    fn add_play(&mut self, history: &Arc<PlayHistory>) {
        let state = history.create_initial_state(self.story);
        self.add_start(state, Route::from_history(history));
    }

    fn add_start(&mut self, state: State, route: Route) {
        let mut valuation = (self.graph.store.layout).create_valuation(self.story, &route.history);
        let control = self.insert_state((state, route.ticks == 0), &mut valuation);
        let cube = (self.graph.diagrams).create_cube(valuation.iter().copied().enumerate());
        self.add_arrival(control, cube, None, ValuationSet::EMPTY);
        self.graph.start_routes.insert(valuation, route);
    }

    /// Expands states in layers, and returns the number of layers whose waits were all applied. A
    /// layer holds all states reached with the same number of inputs, after any wait.
    fn search_breadth_first(&mut self) -> usize {
        let mut layer_count = 0;
        loop {
            let mut layer = Vec::new();
            while let Some(index) = self.worklist.pop() {
                let (control, diagrams) =
                    (&mut self.graph.controls[index], &mut self.graph.diagrams);
                let valuations = take(&mut control.frontier);
                layer.extend(control.awaiting_inputs.is_empty().then_some(index));
                control.awaiting_inputs = diagrams.union(control.awaiting_inputs, valuations);
                if !self.expand_states(index, valuations, MoveKind::Wait) {
                    return layer_count;
                }
            }
            if layer.is_empty() {
                return layer_count;
            }
            layer_count += 1;
            for index in layer {
                let valuations = self.graph.controls[index].awaiting_inputs;
                if !self.expand_states(index, valuations, MoveKind::Input) {
                    return layer_count;
                }
                self.graph.controls[index].awaiting_inputs = ValuationSet::EMPTY;
            }
        }
    }

    /// Applies the moves of `kind` to `valuations` at `control`. Returns false if the budget was
    /// exhausted first.
    fn expand_states(&mut self, control: usize, valuations: ValuationSet, kind: MoveKind) -> bool {
        let is_covered = self.cover_valuations(control, valuations, kind);
        for position in 0..self.graph.controls[control].moves[kind as usize]
            .edges
            .len()
        {
            let index = self.graph.controls[control].moves[kind as usize].edges[position];
            let (edge, diagrams) = (self.graph.edges[index as usize], &mut self.graph.diagrams);
            let enabled = diagrams.intersection(valuations, edge.guard);
            let image = diagrams.compute_image(enabled, edge.writes);
            diagrams.step_count += 1;
            self.add_arrival(edge.target, image, Some(index), enabled);
        }
        is_covered && !self.check_budget_exhausted()
    }

    /// Adds those of `valuations` that are new at `control_index` to its frontier.
    fn add_arrival(
        &mut self,
        control_index: u32,
        valuations: ValuationSet,
        edge: Option<u32>,
        source_valuations: ValuationSet,
    ) {
        let (graph, index) = (&mut self.graph, control_index as usize);
        let (control, diagrams) = (&mut graph.controls[index], &mut graph.diagrams);
        let valuations = diagrams.difference(valuations, control.reached);
        if valuations.is_empty() {
            return;
        }
        control.reached = diagrams.union(control.reached, valuations);
        control.frontier = diagrams.union(control.frontier, valuations);
        let previous = control.last_arrival.replace(graph.arrivals.len() as u32);
        graph.arrivals.push(Arrival {
            control: control_index,
            valuations,
            edge,
            source_valuations,
            previous,
        });
        self.worklist.push(index);
    }
}
