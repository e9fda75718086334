//! The parts in which two states of one story differ, and copying them from one to the other.

use crate::model::{Beat, Id, Location, Story, StoryObject};
use crate::state::{ObjectState, State};

/// A part of a state that can be copied by itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Difference {
    /// Every arc's cursor, and all actions in progress.
    Position,
    Arc(usize),
    Variable(usize),
    Played(Id<Beat>),
    Object(Id<StoryObject>),
    Memory(usize),
}

/// Lists the differences between `state` and `other` that a condition or a step could detect.
pub(super) fn list_fact_differences(
    story: &Story,
    state: &State,
    other: &State,
) -> Vec<Difference> {
    let (board, other) = (&state.board, &other.board);
    let variables = (0..board.variables.len())
        .filter(|&index| board.variables[index] != other.variables[index]);
    let played_beat = board
        .played_beats
        .iter()
        .filter(|&&beat| !other.has_played(beat))
        .chain(
            other
                .played_beats
                .iter()
                .filter(|&&beat| !board.has_played(beat)),
        );
    let objects =
        (board.iter_objects()).filter(|&(id, object)| !has_same_facts(story, object, &other[id]));
    let memories = (0..board.memories.len())
        .filter(|&index| board.memories[index].is_some() != other.memories[index].is_some());
    (variables.map(Difference::Variable))
        .chain(played_beat.copied().map(Difference::Played))
        .chain(objects.map(|(id, _)| Difference::Object(id)))
        .chain(memories.map(Difference::Memory))
        .collect()
}

/// Returns `base` with `differences` copied from `source`, unless the mixture is inconsistent.
pub(super) fn apply_differences(
    story: &Story,
    base: &State,
    source: &State,
    differences: &[Difference],
) -> Option<State> {
    let mut state = base.clone();
    for &difference in differences {
        copy_difference(story, &mut state, source, difference);
    }
    state.needs_tick = true;
    let board = &state.board;
    // A character holds at most one prop.
    let is_second_prop = |(id, object): (_, &ObjectState)| match object.location {
        Location::Object(holder) => {
            object.movement.is_none() && board.find_held_prop(holder) != Some(id)
        }
        _ => false,
    };
    let is_consistent = !board.iter_objects().any(is_second_prop)
        && (state.iter_violated_rules(story)).all(|rule| {
            base.iter_violated_rules(story)
                .any(|base_rule| base_rule == rule)
        });
    is_consistent.then_some(state)
}

fn copy_difference(story: &Story, state: &mut State, source: &State, difference: Difference) {
    let (board, source_board) = (&mut state.board, &source.board);
    match difference {
        Difference::Position => {
            let facts = list_fact_differences(story, state, source);
            let base = std::mem::replace(state, source.clone());
            facts
                .into_iter()
                .for_each(|fact| copy_difference(story, state, &base, fact));
        }
        Difference::Arc(index) => state.arcs[index] = source.arcs[index].clone(),
        Difference::Variable(index) => board.variables[index] = source_board.variables[index],
        Difference::Played(beat) if source_board.has_played(beat) => board.mark_played(beat),
        Difference::Played(beat) => board
            .played_beats
            .retain(|&played_beat| played_beat != beat),
        Difference::Object(object) => board[object] = source_board[object].clone(),
        Difference::Memory(index) => board.memories[index] = source_board.memories[index].clone(),
    }
}

fn has_same_facts(story: &Story, object: &ObjectState, other: &ObjectState) -> bool {
    let get_facts = |object: &ObjectState| {
        let tested_mood = object.mood.filter(|mood| story.tested_moods.contains(mood));
        (
            object.location,
            object.movement.map(|movement| movement.destination),
            object.attributes,
            tested_mood,
        )
    };
    get_facts(object) == get_facts(other)
}
