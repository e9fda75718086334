//! Creates the graph's edges, by running the runtime's own transitions on sample valuations.

use std::mem::swap;

use picnic_story::random::RecordingRng;
use picnic_story::random_player::is_tap_input;
use picnic_story::state::ObserverHandle;
use picnic_story::{Input, State, StoryEvent, Transition};

use super::diagram::ValuationSet;
use super::explorer::Explorer;
use super::hands::SearchRng;
use super::{Edge, FxIndexSet};
use crate::check::observation::Observation;

/// The work units of a deal or a plan, and the fixed cost of a move.
const SEARCH_WORK: u64 = 1000;
const MOVE_WORK: u64 = 4;
const STATE_BYTES_PER_WORK_UNIT: u64 = 1200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MoveKind {
    Wait,
    Input,
}

/// One state of a control state, on which moves are executed.
struct Sample {
    control: u32,
    valuation: Vec<u32>,
    state: State,
    /// True before the first tick, when no input is possible.
    is_initial: bool,
}

impl Explorer<'_> {
    /// Executes the moves of `kind` until the edges of `control` describe them for all of
    /// `valuations`. Returns false if the budget was exhausted first.
    pub fn cover_valuations(
        &mut self,
        control: usize,
        valuations: ValuationSet,
        kind: MoveKind,
    ) -> bool {
        let (mut sample, mut transitions) = (None, None);
        let results = &mut self.graph.controls[control].moves[kind as usize];
        let mut covered_sets = results.covered_valuations.take().unwrap_or_else(|| {
            let sample = self.load_sample(&mut sample, control, valuations);
            vec![ValuationSet::EMPTY; transitions.insert(self.list_moves(sample, kind)).len()]
        });
        for (index, covered_set) in covered_sets.iter_mut().enumerate() {
            let mut remaining_set = self.graph.diagrams.difference(valuations, *covered_set);
            while !remaining_set.is_empty() {
                if self.check_budget_exhausted() {
                    return false;
                }
                let sample = self.load_sample(&mut sample, control, remaining_set);
                let transition =
                    transitions.get_or_insert_with(|| self.list_moves(sample, kind))[index];
                let guard = self.execute_move(sample, transition, kind);
                assert!(
                    self.graph.diagrams.contains(guard, &sample.valuation),
                    "the guard of {transition:?} must contain the valuation that it was derived from"
                );
                *covered_set = self.graph.diagrams.union(*covered_set, guard);
                remaining_set = self.graph.diagrams.difference(remaining_set, guard);
            }
        }
        self.graph.controls[control].moves[kind as usize].covered_valuations = Some(covered_sets);
        true
    }

    /// Returns `sample`, after replacing it if its valuation is not in `valuations`.
    fn load_sample<'s>(
        &self,
        sample: &'s mut Option<Sample>,
        control: usize,
        valuations: ValuationSet,
    ) -> &'s Sample {
        sample.take_if(|sample| !self.graph.diagrams.contains(valuations, &sample.valuation));
        sample.get_or_insert_with(|| {
            let valuation = self.graph.pick_valuation(valuations);
            let (mut state, is_initial) = self.graph.store.load_state(control as u32, &valuation);
            state.board.observer = ObserverHandle(Some(self.recorder.clone()));
            Sample {
                control: control as u32,
                valuation,
                state,
                is_initial,
            }
        })
    }

    /// Lists the moves of `kind` that some valuation may allow. The list depends only on the
    /// control state.
    fn list_moves(&self, sample: &Sample, kind: MoveKind) -> Vec<Transition> {
        let (story, state) = (self.story, &sample.state);
        match kind {
            MoveKind::Wait => {
                let tries_every_tick = self.graph.move_options.tries_every_tick;
                let ticks = state.ticks_until_event();
                Vec::from_iter(
                    ticks.map(|ticks| Transition::Wait(if tries_every_tick { 1 } else { ticks })),
                )
            }
            MoveKind::Input if sample.is_initial => Vec::new(),
            MoveKind::Input => {
                let mut inputs: FxIndexSet<Input> = state.iter_candidate_inputs(story).collect();
                // Whether an undo is possible depends on the valuation, so it is always last.
                inputs.shift_remove(&Input::TakeBack);
                inputs.extend(state.board.open_domino_game().map(|_| Input::TakeBack));
                inputs.into_iter().map(Transition::Input).collect()
            }
        }
    }

    /// Adds an edge for each random outcome of `transition` from `sample`. Returns their common
    /// guard.
    fn execute_move(
        &mut self,
        sample: &Sample,
        transition: Transition,
        kind: MoveKind,
    ) -> ValuationSet {
        let (story, state) = (self.story, &sample.state);
        let (is_handled, is_tap) = self.run_recorded(|_| match transition {
            Transition::Wait(_) => (true, true),
            Transition::Input(input) => {
                let is_handled = state.has_handler_for(story, input);
                (is_handled, is_handled && is_tap_input(story, state, input))
            }
        });
        if transition == Transition::Input(Input::TakeBack) {
            self.recorder.lock().record_undo_access();
        }
        let (diagrams, valuation) = (&mut self.graph.diagrams, &sample.valuation);
        let (mut guard, _) = (self.recorder.lock()).finish_move(diagrams, valuation, valuation);
        if !is_handled || self.graph.move_options.is_tap_only && !is_tap {
            return guard;
        }
        let (first_edge, mut hand_seeds, mut seed_index) = (self.graph.edges.len(), vec![0], 0);
        let mut rng = SearchRng::default();
        while let Some(&hand_seed) = hand_seeds.get(seed_index) {
            rng.hand_seed = hand_seed;
            let edge =
                self.execute_outcome(sample, (transition, is_tap), &mut rng, &mut hand_seeds);
            guard = self.graph.diagrams.intersection(guard, edge.guard);
            if edge.target != edge.source || edge.writes != ValuationSet::ALL {
                self.graph.edges.push(edge);
            }
            seed_index += usize::from(!rng.enumerator.advance());
            // One move can have exponentially many outcomes.
            if self.check_budget_exhausted() {
                break;
            }
        }
        self.has_enumerated_seeds |= rng.enumerator.has_drawn_seed;
        let graph = &mut self.graph;
        graph.has_seeds |= rng.enumerator.has_drawn_seed || rng.has_dealt;
        graph.has_kept_hand |= rng.has_kept_hand;
        (graph.edges[first_edge..].iter_mut()).for_each(|edge| edge.guard = guard);
        let results = &mut graph.controls[sample.control as usize].moves[kind as usize];
        results
            .edges
            .extend(first_edge as u32..graph.edges.len() as u32);
        guard
    }

    /// Applies `transition` with the next outcome of `rng`, records its observations, and returns
    /// its edge. If it is the first outcome to deal a hand, it selects `hand_seeds`.
    fn execute_outcome(
        &mut self,
        sample: &Sample,
        (transition, is_tap): (Transition, bool),
        rng: &mut SearchRng,
        hand_seeds: &mut Vec<u64>,
    ) -> Edge {
        let (story, had_dealt) = (self.story, rng.has_dealt);
        let (mut state, mut random_outcomes) = (sample.state.clone(), Vec::new());
        self.run_recorded(|explorer| {
            let rng = &mut RecordingRng(rng, &mut random_outcomes);
            (explorer.observer).apply_move(story, &mut state, transition, rng);
            // Blocking matters only for an arc that never plays, and each test narrows the guard.
            let is_unplayed = |arc| !explorer.observations.contains(Observation::ArcPlayed(arc));
            explorer
                .observer
                .observe_conditions(story, &state, is_unplayed);
        });
        state.board.observer = ObserverHandle::default();
        if rng.has_dealt && !had_dealt {
            *hand_seeds =
                (self.hand_selector).select_seeds(story, &self.graph.store.layout, &state);
        }
        let searches = self.observer.events.iter().filter(|event| {
            use StoryEvent::{DealFailed, HandDealt, PlanComputed};
            matches!(event, HandDealt | PlanComputed(_) | DealFailed(_))
        });
        self.execution_work += MOVE_WORK
            + state.estimate_bytes() / STATE_BYTES_PER_WORK_UNIT
            + SEARCH_WORK * searches.count() as u64;
        let (mut valuation, control_count) = (sample.valuation.clone(), self.graph.controls.len());
        let target = self.insert_state((state, false), &mut valuation);
        let graph = &mut self.graph;
        if graph.controls.len() > control_count {
            (self.observer).observe_conflicts(story, &graph.store.load_state(target, &valuation).0);
        }
        let mut recording = self.recorder.lock();
        recording.record_events(&self.observer.events);
        let (guard, writes) =
            recording.finish_move(&mut graph.diagrams, &sample.valuation, &valuation);
        let label = graph.labels.insert_full((transition, random_outcomes)).0 as u32;
        self.observations.record(&self.observer.observations, || {
            graph.build_route((sample.control, sample.valuation.clone()), Some(label))
        });
        Edge {
            source: sample.control,
            target,
            guard,
            writes,
            label,
            is_tap,
        }
    }

    /// Runs `action` while the recorder holds the diagrams.
    fn run_recorded<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        swap(&mut self.graph.diagrams, &mut self.recorder.lock().diagrams);
        let result = action(self);
        swap(&mut self.graph.diagrams, &mut self.recorder.lock().diagrams);
        result
    }
}
