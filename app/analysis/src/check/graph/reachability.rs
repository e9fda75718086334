//! Finds the states that cannot reach an ending, with any input or with taps alone.

use picnic_story::Id;

use super::StateGraph;
use super::diagram::ValuationSet;
use super::worklist::Worklist;
use crate::check::route::Route;

/// Many routes lead to the same trap, so only this many are built.
const MAX_TRAP_ROUTES: usize = 200;

/// A set of states, as the valuations of each control state.
type StateSet = Vec<ValuationSet>;

impl StateGraph {
    /// Sets `trap_routes` and `has_tap_trap`, and returns the endings that taps alone reach.
    pub(super) fn analyze_reachability(&mut self) -> Vec<Id<()>> {
        let mut incoming_edges = vec![Vec::new(); self.controls.len()];
        for (index, edge) in self.edges.iter().enumerate() {
            incoming_edges[edge.target as usize].push(index as u32);
        }
        // A state that has not been expanded is assumed to finish.
        let goals = self.controls.iter().map(|control| match control.ending {
            Some(_) => control.reached,
            None => (self.diagrams).union(control.awaiting_inputs, control.frontier),
        });
        let mut finishing_states: StateSet = goals.collect();
        self.propagate_backward(&mut finishing_states, &incoming_edges, true);
        let tap_finishing_states = finishing_states.clone();
        self.propagate_backward(&mut finishing_states, &incoming_edges, false);
        self.trap_routes = self.list_trap_routes(&finishing_states);
        let tap_states = self.compute_tap_states();
        self.has_tap_trap = (0..self.controls.len()).any(|index| {
            let diagrams = &mut self.diagrams;
            let traps = diagrams.difference(finishing_states[index], tap_finishing_states[index]);
            !diagrams.intersection(traps, tap_states[index]).is_empty()
        });
        (self.controls.iter().zip(tap_states))
            .filter_map(|(control, valuations)| control.ending.filter(|_| !valuations.is_empty()))
            .collect()
    }

    /// Adds to `states` every reached state that has a path to one of them.
    fn propagate_backward(
        &mut self,
        states: &mut StateSet,
        incoming_edges: &[Vec<u32>],
        is_tap_only: bool,
    ) {
        let mut worklist = Worklist::from_states(states, true);
        while let Some(target) = worklist.pop() {
            for &index in &incoming_edges[target] {
                let edge = self.edges[index as usize];
                let (source, diagrams) = (edge.source as usize, &mut self.diagrams);
                let reached = self.controls[source].reached;
                if states[source] == reached || is_tap_only && !edge.is_tap {
                    continue;
                }
                let preimage = diagrams.compute_preimage(states[target], edge.writes);
                let enabled = diagrams.intersection(reached, edge.guard);
                let predecessors = diagrams.intersection(enabled, preimage);
                let valuations = diagrams.union(states[source], predecessors);
                worklist.update_state(states, source, valuations);
            }
        }
    }

    /// Returns the states that taps alone reach from the start of a play.
    fn compute_tap_states(&mut self) -> StateSet {
        let mut states = vec![ValuationSet::EMPTY; self.controls.len()];
        for arrival in self.arrivals.iter().filter(|entry| entry.edge.is_none()) {
            let valuations = &mut states[arrival.control as usize];
            *valuations = self.diagrams.union(*valuations, arrival.valuations);
        }
        let mut worklist = Worklist::from_states(&states, false);
        while let Some(source) = worklist.pop() {
            for &index in self.controls[source]
                .moves
                .iter()
                .flat_map(|moves| &moves.edges)
            {
                let edge = self.edges[index as usize];
                let (target, diagrams) = (edge.target as usize, &mut self.diagrams);
                if edge.is_tap && states[target] != self.controls[target].reached {
                    let enabled = diagrams.intersection(states[source], edge.guard);
                    let image = diagrams.compute_image(enabled, edge.writes);
                    let valuations = diagrams.union(states[target], image);
                    worklist.update_state(&mut states, target, valuations);
                }
            }
        }
        states
    }

    /// Returns routes to states that cannot finish but whose predecessor can, shortest first.
    fn list_trap_routes(&mut self, finishing_states: &StateSet) -> Vec<Route> {
        let mut routes = Vec::new();
        for index in 0..self.arrivals.len() {
            let (arrival, diagrams) = (self.arrivals[index], &mut self.diagrams);
            let control = arrival.control as usize;
            if finishing_states[control] == self.controls[control].reached {
                continue;
            }
            let mut valuations = diagrams.difference(arrival.valuations, finishing_states[control]);
            let edge = arrival.edge.map(|index| self.edges[index as usize]);
            if let Some(edge) = edge {
                let preimage = diagrams.compute_preimage(valuations, edge.writes);
                let sources = diagrams.intersection(preimage, arrival.source_valuations);
                valuations = diagrams.intersection(sources, finishing_states[edge.source as usize]);
            }
            if valuations.is_empty() {
                continue;
            }
            let valuation = self.pick_valuation(valuations);
            let last_control = edge.map_or(arrival.control, |edge| edge.source);
            routes.push(self.build_route((last_control, valuation), edge.map(|edge| edge.label)));
            if routes.len() == MAX_TRAP_ROUTES {
                break;
            }
        }
        routes
    }
}
