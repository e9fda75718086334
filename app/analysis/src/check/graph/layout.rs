//! Assigns a slot of the valuation to each part of a state that a move reads only on demand.

use std::ops::Range;

use picnic_story::model::Variable;
use picnic_story::state::Blackboard;
use picnic_story::{Beat, Id, Story};

/// An interned component's number is spread over several slots, which keeps the interval lists of
/// a diagram short.
const DIGIT_COUNT: usize = 3;
const DIGIT_BITS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct VariableSlot {
    pub slot: usize,
    /// The variable's bounds. The slot holds its offset from `min`.
    pub min: i32,
    pub max: i32,
}

/// The slots that hold the number of an interned component, most significant digit first.
#[derive(Clone, Copy)]
pub(super) struct ComponentSlots(usize);

impl ComponentSlots {
    pub fn get_range(self) -> Range<usize> {
        self.0..self.0 + DIGIT_COUNT
    }

    pub fn read_number(self, valuation: &[u32]) -> u32 {
        (valuation[self.get_range()].iter()).fold(0, |number, digit| number << DIGIT_BITS | digit)
    }

    pub fn write_number(self, valuation: &mut [u32], mut number: u32) {
        for slot in self.get_range().skip(1).rev() {
            valuation[slot] = number % (1 << DIGIT_BITS);
            number >>= DIGIT_BITS;
        }
        valuation[self.0] = number;
    }
}

pub(super) struct SlotLayout {
    pub slot_count: usize,
    /// A flag for each ending that a condition asks about. It is set if an earlier play found it.
    pub found_endings: Vec<(Id<()>, usize)>,
    /// By variable index. A cosmetic variable has no slot, since it is cleared after each move.
    pub variables: Vec<Option<VariableSlot>>,
    /// The flag of each tracked beat, in order of id.
    pub played_beats: Vec<(Id<Beat>, usize)>,
    /// The number of dominoes that have been taken back.
    pub undone_tile_count: Option<usize>,
    /// The domino game while its director is not running.
    pub suspended_game: Option<ComponentSlots>,
    /// By arc index: the position of an arc that can resume, while it is interrupted.
    pub suspended_arcs: Vec<Option<ComponentSlots>>,
    /// The variables that the dominoes and the planner read without a condition.
    pub domino_variables: Vec<Id<Variable>>,
    pub planner_variables: Vec<Id<Variable>>,
}

impl SlotLayout {
    pub fn new(story: &Story) -> Self {
        let mut slot_count = 0;
        let mut allocate_slots = |count: usize| {
            slot_count += count;
            slot_count - count
        };
        let is_queried =
            |ending: &Id<()>| (story.ending_counters.iter()).any(|entry| entry.1.contains(ending));
        let found_endings = (story.endings.iter().map(|entry| entry.0).filter(is_queried))
            .map(|ending| (ending, allocate_slots(1)))
            .collect();
        let variables = (story.variables.iter())
            .map(|(id, &Variable { min, max, .. })| {
                (!story.cosmetic_variables.contains(&id)).then(|| VariableSlot {
                    slot: allocate_slots(1),
                    min,
                    max,
                })
            })
            .collect();
        let played_beats = (story.beats.iter().filter(|entry| entry.1.is_tracked))
            .map(|entry| (entry.0, allocate_slots(1)))
            .collect();
        let has_dominoes = !story.dominoes.layouts.is_empty();
        let undone_tile_count = has_dominoes.then(|| allocate_slots(1));
        let suspended_game = has_dominoes.then(|| ComponentSlots(allocate_slots(DIGIT_COUNT)));
        let suspended_arcs = (story.arcs.iter())
            .map(|(_, arc)| {
                (arc.resumes.unwrap_or(story.scenes[arc.scene].has_director))
                    .then(|| ComponentSlots(allocate_slots(DIGIT_COUNT)))
            })
            .collect();
        Self {
            slot_count,
            found_endings,
            variables,
            played_beats,
            undone_tile_count,
            suspended_game,
            suspended_arcs,
            domino_variables: story.dominoes.settings.list_variables(),
            planner_variables: story.planner.preference_variables.clone(),
        }
    }

    pub fn find_beat_slot(&self, beat: Id<Beat>) -> Option<usize> {
        let index =
            (self.played_beats).binary_search_by_key(&beat.index(), |entry| entry.0.index());
        Some(self.played_beats[index.ok()?].1)
    }

    /// Moves the variables, the played beats and the undone tile count from `board` to `valuation`.
    pub fn extract_facts(&self, board: &mut Blackboard, valuation: &mut [u32]) {
        for (value, variable) in std::mem::take(&mut board.variables)
            .iter()
            .zip(&self.variables)
        {
            if let Some(VariableSlot { slot, min, .. }) = *variable {
                valuation[slot] = value.abs_diff(min);
            }
        }
        for &(beat, slot) in &self.played_beats {
            valuation[slot] = board.has_played(beat).into();
        }
        board.played_beats = Vec::new();
        if let Some(slot) = self.undone_tile_count {
            valuation[slot] = board.domino_game.as_mut().map_or(0, |game| {
                game.reset_rejected_tile_count();
                game.replace_undone_tile_count(0).into()
            });
        }
    }

    /// The inverse of [`SlotLayout::extract_facts`].
    pub fn restore_facts(&self, board: &mut Blackboard, valuation: &[u32]) {
        let get_value =
            |variable: VariableSlot| variable.min.wrapping_add_unsigned(valuation[variable.slot]);
        board.variables = (self.variables.iter())
            .map(|variable| variable.map_or(0, get_value))
            .collect();
        let played_beats = (self.played_beats.iter()).filter(|entry| valuation[entry.1] == 1);
        board.played_beats = played_beats.map(|entry| entry.0).collect();
        if let Some((game, slot)) = board.domino_game.as_mut().zip(self.undone_tile_count) {
            game.replace_undone_tile_count(valuation[slot] as u8);
        }
    }
}
