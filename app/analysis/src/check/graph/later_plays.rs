//! Converts between valuations and the histories with which later plays start.

use picnic_story::{PlayHistory, State, Story};

use super::StateGraph;
use super::diagram::ValuationSet;
use super::layout::SlotLayout;

impl SlotLayout {
    /// Returns the history that the persistent variables and ending flags of `valuation` describe.
    pub fn read_history(&self, story: &Story, valuation: &[u32]) -> PlayHistory {
        let mut state = State::new(story);
        self.restore_facts(&mut state.board, valuation);
        let mut history = PlayHistory::default().with_play(story, &state);
        let found_endings = (self.found_endings.iter()).filter(|entry| valuation[entry.1] == 1);
        (history.endings).extend(found_endings.map(|entry| story.endings.name(entry.0).to_owned()));
        history
    }

    /// Returns a valuation that has only the ending flags of `history`.
    pub fn create_valuation(&self, story: &Story, history: &PlayHistory) -> Vec<u32> {
        let mut valuation = vec![0; self.slot_count];
        for &(ending, slot) in &self.found_endings {
            valuation[slot] = history.endings.contains(story.endings.name(ending)).into();
        }
        valuation
    }
}

impl StateGraph {
    /// Returns the histories that the reached states leave, as valuations whose other slots are 0.
    /// A parent can restart a story at any time, so every state counts, and not only the endings.
    pub(super) fn project_histories(&mut self, story: &Story) -> ValuationSet {
        let (layout, diagrams) = (&self.store.layout, &mut self.diagrams);
        let persistent_slots: Vec<_> = (story.persistent_variables.iter())
            .filter_map(|variable| Some(layout.variables[variable.index()]?.slot))
            .chain(layout.found_endings.iter().map(|entry| entry.1))
            .collect();
        let transient_slots =
            (0..layout.slot_count).filter(|slot| !persistent_slots.contains(slot));
        let transient_cube = diagrams.create_cube(transient_slots.map(|slot| (slot, 0)));
        let mut histories = ValuationSet::EMPTY;
        for control in &self.controls {
            let flags =
                (layout.found_endings.iter()).filter(|entry| Some(entry.0) == control.ending);
            let ending_cube = diagrams.create_cube(flags.map(|entry| (entry.1, 1)));
            let projection = diagrams.project_out(control.reached, transient_cube);
            let image = diagrams.compute_image(projection, ending_cube);
            histories = diagrams.union(histories, image);
        }
        diagrams.intersection(histories, transient_cube)
    }
}
