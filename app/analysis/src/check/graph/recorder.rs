//! Concolic execution: while the runtime applies a move to one valuation, this derives the guard,
//! the set of all valuations for which it would do exactly the same, and the slots that it writes.

use std::sync::{Arc, Mutex, MutexGuard};

use picnic_story::model::{Condition, Variable};
use picnic_story::state::{Access, AccessObserver, Blackboard};
use picnic_story::{Id, Location, StoryEvent};

use super::diagram::{Diagrams, ValuationSet};
use super::layout::{ComponentSlots, SlotLayout};

/// What a move has done with a slot so far.
#[derive(Clone, Copy, Default)]
struct SlotUsage {
    /// True if the move depends on the slot's exact initial value.
    is_read: bool,
    is_written: bool,
}

impl SlotUsage {
    /// Returns true if the slot's current value is the same for every valuation of the guard.
    fn is_concrete(self) -> bool {
        self.is_read || self.is_written
    }
}

/// The record of one move.
pub(super) struct Recording {
    layout: Arc<SlotLayout>,
    /// The search's diagrams, which it swaps in for the duration of a move.
    pub diagrams: Diagrams,
    /// The conjunction of the tested conditions.
    guard: ValuationSet,
    usage: Vec<SlotUsage>,
}

pub(super) struct Recorder(Mutex<Recording>);

impl Recorder {
    pub fn new(layout: &Arc<SlotLayout>) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Recording {
            layout: layout.clone(),
            diagrams: Diagrams::default(),
            guard: ValuationSet::ALL,
            usage: vec![SlotUsage::default(); layout.slot_count],
        })))
    }

    pub fn lock(&self) -> MutexGuard<'_, Recording> {
        self.0
            .lock()
            .expect("the recorder's lock must not be poisoned")
    }
}

impl AccessObserver for Recorder {
    fn record_access(&self, board: &Blackboard, access: Access) {
        self.lock().record_access(board, access);
    }
}

impl Recording {
    /// Records that the move reads, and may write, the number of undone tiles.
    pub fn record_undo_access(&mut self) {
        if let Some(slot) = self.layout.undone_tile_count {
            self.update_slot(slot, true);
        }
    }

    /// Records the suspended and resumed arcs, and the undos and their resets, that `events` show.
    pub fn record_events(&mut self, events: &[StoryEvent]) {
        use StoryEvent::{HandDealt, PremiereStarted, TileUndone};
        for event in events {
            if matches!(event, TileUndone | HandDealt | PremiereStarted) {
                self.record_undo_access();
            }
            if let StoryEvent::ArcResumed(arc) | StoryEvent::ArcInterrupted(arc) = event {
                let slots = self.layout.suspended_arcs[arc.index()];
                self.update_component(slots, matches!(event, StoryEvent::ArcResumed(_)));
            }
        }
    }

    /// Returns the guard of the move from the valuation `source`, and the cube of the values that
    /// it wrote to reach `target`. Resets the recording.
    pub fn finish_move(
        &mut self,
        diagrams: &mut Diagrams,
        source: &[u32],
        target: &[u32],
    ) -> (ValuationSet, ValuationSet) {
        // A discarded position is overwritten without an event.
        let components = (self.layout.suspended_arcs.iter()).chain([&self.layout.suspended_game]);
        for range in components.flatten().map(|slots| slots.get_range()) {
            if source[range.clone()] != target[range.clone()] {
                (self.usage[range].iter_mut()).for_each(|usage| usage.is_written = true);
            }
        }
        let usage = || self.usage.iter().enumerate();
        let read_slots = usage().filter(|entry| entry.1.is_read);
        let read_values = diagrams.create_cube(read_slots.map(|(slot, _)| (slot, source[slot])));
        let written_slots = usage().filter(|&(slot, usage)| {
            usage.is_written && !(usage.is_read && source[slot] == target[slot])
        });
        let writes = diagrams.create_cube(written_slots.map(|(slot, _)| (slot, target[slot])));
        let guard = std::mem::replace(&mut self.guard, ValuationSet::ALL);
        self.usage.fill(SlotUsage::default());
        (diagrams.intersection(guard, read_values), writes)
    }

    fn record_access(&mut self, board: &Blackboard, access: Access) {
        match access {
            Access::Test(condition, cast) => {
                let true_set = self.translate_condition(board, condition, cast);
                self.guard = match true_set {
                    ValuationSet::EMPTY | ValuationSet::ALL => self.guard,
                    _ if board.evaluate_unobserved(condition, cast) => {
                        self.diagrams.intersection(self.guard, true_set)
                    }
                    _ => self.diagrams.difference(self.guard, true_set),
                };
            }
            Access::Assign(variable) => self.update_variable(variable, false),
            Access::Update(variable) => self.update_variable(variable, true),
            Access::MarkPlayed(beat) => {
                if let Some(slot) = self.layout.find_beat_slot(beat) {
                    self.update_slot(slot, false);
                }
            }
            Access::Dominoes => {
                self.update_component(self.layout.suspended_game, true);
                for &variable in &self.layout.clone().domino_variables {
                    self.update_variable(variable, true);
                }
            }
            Access::Planner => {
                for &variable in &self.layout.clone().planner_variables {
                    self.update_variable(variable, true);
                }
            }
            Access::Snapshot => {
                let layout = self.layout.clone();
                let variable_slots = layout.variables.iter().flatten().map(|entry| entry.slot);
                for slot in variable_slots.chain(layout.played_beats.iter().map(|entry| entry.1)) {
                    self.update_slot(slot, true);
                }
            }
        }
    }

    fn update_slot(&mut self, slot: usize, is_read_first: bool) {
        let usage = &mut self.usage[slot];
        usage.is_read |= is_read_first && !usage.is_written;
        usage.is_written = true;
    }

    fn update_variable(&mut self, variable: Id<Variable>, is_read_first: bool) {
        if let Some(variable) = self.layout.variables[variable.index()] {
            self.update_slot(variable.slot, is_read_first);
        }
    }

    fn update_component(&mut self, slots: Option<ComponentSlots>, is_read_first: bool) {
        for slot in slots.into_iter().flat_map(ComponentSlots::get_range) {
            self.update_slot(slot, is_read_first);
        }
    }

    /// Returns the initial valuations for which `condition` would hold at this point of the move.
    fn translate_condition(
        &mut self,
        board: &Blackboard,
        condition: &Condition,
        cast: &[Location],
    ) -> ValuationSet {
        match *condition {
            Condition::All(ref operands) => {
                let mut set = ValuationSet::ALL;
                for operand in operands {
                    let operand_set = self.translate_condition(board, operand, cast);
                    set = self.diagrams.intersection(set, operand_set);
                    if set.is_empty() {
                        break;
                    }
                }
                set
            }
            Condition::Any(ref operands) => {
                operands.iter().fold(ValuationSet::EMPTY, |set, operand| {
                    let operand_set = self.translate_condition(board, operand, cast);
                    self.diagrams.union(set, operand_set)
                })
            }
            Condition::Not(ref operand) => {
                let operand_set = self.translate_condition(board, operand, cast);
                self.diagrams.difference(ValuationSet::ALL, operand_set)
            }
            Condition::Within(id, min, max)
                if let Some(variable) = self.layout.variables[id.index()]
                    && !self.usage[variable.slot].is_concrete()
                    && min.max(variable.min) <= max.min(variable.max) =>
            {
                let start = min.max(variable.min).abs_diff(variable.min);
                let end = (max < variable.max).then(|| max.abs_diff(variable.min) + 1);
                (self.diagrams).create_interval(variable.slot, (start, end), ValuationSet::ALL)
            }
            Condition::Played(beat)
                if let Some(slot) = self.layout.find_beat_slot(beat)
                    && !self.usage[slot].is_concrete() =>
            {
                (self.diagrams).create_interval(slot, (1, None), ValuationSet::ALL)
            }
            _ if board.evaluate_unobserved(condition, cast) => ValuationSet::ALL,
            _ => ValuationSet::EMPTY,
        }
    }
}
