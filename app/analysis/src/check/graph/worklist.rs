//! The order in which a fixed-point iteration visits control states.

use std::collections::BinaryHeap;

use super::diagram::ValuationSet;

/// The control states whose valuations have grown. It sweeps over them in order of discovery or in
/// reverse, which approximates a topological order.
pub(super) struct Worklist {
    /// Control indices, negated if the order is ascending.
    current_sweep: BinaryHeap<isize>,
    next_sweep: BinaryHeap<isize>,
    last_priority: isize,
    is_descending: bool,
    is_queued: Vec<bool>,
}

impl Worklist {
    pub fn new(is_descending: bool) -> Self {
        Self {
            current_sweep: BinaryHeap::new(),
            next_sweep: BinaryHeap::new(),
            last_priority: isize::MAX,
            is_descending,
            is_queued: Vec::new(),
        }
    }

    pub fn from_states(states: &[ValuationSet], is_descending: bool) -> Self {
        let mut worklist = Self::new(is_descending);
        let controls = (0..states.len()).filter(|&control| !states[control].is_empty());
        controls.for_each(|control| worklist.push(control));
        worklist
    }

    pub fn push(&mut self, control: usize) {
        self.is_queued
            .resize(self.is_queued.len().max(control + 1), false);
        if !std::mem::replace(&mut self.is_queued[control], true) {
            let priority = control as isize * if self.is_descending { 1 } else { -1 };
            match priority < self.last_priority {
                true => self.current_sweep.push(priority),
                false => self.next_sweep.push(priority),
            }
        }
    }

    pub fn pop(&mut self) -> Option<usize> {
        if self.current_sweep.is_empty() {
            std::mem::swap(&mut self.current_sweep, &mut self.next_sweep);
            self.last_priority = isize::MAX;
        }
        self.last_priority = self.current_sweep.pop()?;
        let control = self.last_priority.unsigned_abs();
        self.is_queued[control] = false;
        Some(control)
    }

    /// Replaces the valuations of `control` in `states`, and queues it if they differ.
    pub fn update_state(
        &mut self,
        states: &mut [ValuationSet],
        control: usize,
        valuations: ValuationSet,
    ) {
        if std::mem::replace(&mut states[control], valuations) != valuations {
            self.push(control);
        }
    }
}
