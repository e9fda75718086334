//! Jumps to an arc or a beat. It searches for an input sequence that reaches the target, so that
//! the state is consistent, and sets facts directly only if the search fails.

use std::collections::{HashSet, VecDeque};

use crate::event::StoryEvent;
use crate::model::{Beat, Condition, Id, Location, Operand, Story, StoryArc};
use crate::random::SeededRng;
use crate::state::{Blackboard, State};
use crate::tree;

/// Event limit of one search. `MAX_EVENTS_PER_INPUT` limits the wait after each input.
const MAX_SEARCH_EVENTS: usize = 120_000;
const MAX_EVENTS_PER_INPUT: usize = 1500;

/// The destination of a `Jump` command.
#[derive(Clone, Copy, Debug)]
pub enum JumpTarget {
    /// The start of an arc.
    Arc(Id<StoryArc>),
    /// The start of a beat.
    Beat(Id<Beat>),
}

/// A state, and the events of the transition that produced it.
type JumpResult = (State, Vec<StoryEvent>);

pub(crate) fn jump_to(
    target: JumpTarget,
    story: &Story,
    state: &mut State,
    events: &mut Vec<StoryEvent>,
) -> Result<(), String> {
    let find_event = |is_target: &dyn Fn(&StoryEvent) -> bool| {
        search_for_event(story, state.clone(), is_target)
            .or_else(|| search_for_event(story, State::new(story), is_target))
    };
    let (name, result) = match target {
        JumpTarget::Arc(arc) => {
            let search_result = find_event(&|event| *event == StoryEvent::ArcStarted(arc));
            (
                story.arcs.name(arc),
                search_result.or_else(|| force_arc(story, state.clone(), arc)),
            )
        }
        JumpTarget::Beat(beat) => {
            let is_in_same_dialogue = |event: &StoryEvent| match *event {
                StoryEvent::BeatEntered(other) => {
                    story.beats[other].dialogue == story.beats[beat].dialogue
                }
                _ => false,
            };
            let redirect_to_beat = |(mut state, _): JumpResult| {
                let mut events = Vec::new();
                tree::redirect_dialogue(
                    &mut state,
                    story,
                    beat,
                    &mut SeededRng::new(0),
                    &mut events,
                );
                (state, events)
            };
            let search_result = find_event(&|event| *event == StoryEvent::BeatEntered(beat));
            (
                story.beats.name(beat),
                search_result.or_else(|| find_event(&is_in_same_dialogue).map(redirect_to_beat)),
            )
        }
    };
    let (target_state, last_events) = result.ok_or_else(|| {
        format!("cannot jump to `{name}`: no input sequence that starts it was found")
    })?;
    *state = target_state;
    events.push(StoryEvent::DesignerJumped(name.to_owned()));
    events.extend(
        last_events
            .into_iter()
            .filter(|event| !matches!(event, StoryEvent::InputHandled(_))),
    );
    Ok(())
}

/// Tries each input wherever the story waits or loops, until an event satisfies `is_target`. States
/// that reached a new arc or beat are expanded first; the rest breadth first.
fn search_for_event(
    story: &Story,
    start: State,
    is_target: &dyn Fn(&StoryEvent) -> bool,
) -> Option<JumpResult> {
    let (mut rng, mut event_count) = (SeededRng::new(0), 0);
    let (mut priority_queue, mut fallback_queue) =
        (VecDeque::from([(start, None)]), VecDeque::new());
    let (mut visited, mut discovered_events) = (HashSet::new(), Vec::new());
    while event_count < MAX_SEARCH_EVENTS {
        let (mut state, input) = priority_queue
            .pop_front()
            .or_else(|| fallback_queue.pop_front())?;
        let (mut events, mut spoken_lines, discovered_count) =
            (Vec::new(), Vec::new(), discovered_events.len());
        input.inspect(|&input| state.apply_input(story, input, &mut rng, &mut events));
        let mut enqueue_inputs = |state: &State, queue: &mut VecDeque<_>| {
            let mut normalized = state.clone();
            normalized.board.clear_cosmetic_state(story);
            if visited.insert(normalized) {
                let inputs = state.list_effective_inputs(story).into_iter();
                queue.extend(inputs.map(|input| (state.clone(), Some(input))));
            }
        };
        for wait_index in 0..MAX_EVENTS_PER_INPUT {
            if events.iter().any(is_target) {
                return Some((state, events));
            }
            let mut is_looping = false;
            for event in events.drain(..) {
                match event {
                    StoryEvent::LineStarted(..) if spoken_lines.contains(&event) => {
                        is_looping = true
                    }
                    StoryEvent::LineStarted(..) => spoken_lines.push(event),
                    StoryEvent::ArcStarted(_) | StoryEvent::BeatEntered(_)
                        if !discovered_events.contains(&event) =>
                    {
                        discovered_events.push(event)
                    }
                    _ => {}
                }
            }
            let is_offering =
                !state.board.offered_choices.is_empty() || state.board.open_domino_game().is_some();
            let is_waiting = is_offering || is_looping && !state.is_busy();
            let Some(ticks) = state.ticks_until_event().filter(|_| !is_waiting) else {
                break;
            };
            if input.is_none() && wait_index < 2 {
                // Most arcs can interrupt whatever is playing.
                enqueue_inputs(&state, &mut priority_queue);
            }
            state.advance_ticks(story, ticks, &mut rng, &mut events);
            event_count += 1;
        }
        event_count += 1;
        enqueue_inputs(
            &state,
            if discovered_events.len() > discovered_count {
                &mut priority_queue
            } else {
                &mut fallback_queue
            },
        );
    }
    None
}

/// Sets facts so that the condition of `arc` is true and those of higher-priority arcs are false,
/// where possible.
fn force_arc(story: &Story, mut state: State, arc: Id<StoryArc>) -> Option<JumpResult> {
    state.board.ending = None;
    for (_, higher_arc) in story.arcs.iter().take(arc.index()) {
        force_condition(story, &mut state.board, &higher_arc.condition, false);
    }
    force_condition(story, &mut state.board, &story.arcs[arc].condition, true);
    let (was_playing, mut events) = (state.is_playing(arc), Vec::new());
    state.advance_ticks(story, 1, &mut SeededRng::new(0), &mut events);
    let has_started = events.contains(&StoryEvent::ArcStarted(arc))
        || events.contains(&StoryEvent::ArcResumed(arc));
    (has_started || was_playing).then_some((state, events))
}

fn force_condition(story: &Story, board: &mut Blackboard, condition: &Condition, expected: bool) {
    if board.evaluate(condition, &[]) == expected {
        return;
    }
    let mut move_object = |subject: Operand, destination: Option<Location>| {
        if let Some((subject, destination)) = subject.resolve(&[]).object().zip(destination) {
            board.place_object(subject, destination, &mut Vec::new());
        }
    };
    let any_spot = story
        .spots
        .iter()
        .next()
        .map(|entry| Location::Spot(entry.0));
    match *condition {
        Condition::At(subject, location) if expected => {
            move_object(subject, Some(location.resolve(&[])))
        }
        Condition::OnMat(subject) if expected => move_object(subject, any_spot),
        Condition::At(subject, _) | Condition::OnMat(subject) => {
            move_object(subject, Some(Location::Away))
        }
        Condition::Not(ref inner) => force_condition(story, board, inner, !expected),
        Condition::All(ref operands) | Condition::Any(ref operands) => {
            for operand in operands {
                if board.evaluate(condition, &[]) != expected {
                    force_condition(story, board, operand, expected);
                }
            }
        }
        Condition::Within(id, min, max) => {
            let variable = &story.variables[id];
            let mut values = variable.min..=variable.max;
            if let Some(value) = values.find(|value| (min..=max).contains(value) == expected) {
                board.variables[id.index()] = value;
            }
        }
        Condition::Played(beat) if expected => board.mark_played(beat),
        Condition::Played(beat) => board
            .played_beats
            .retain(|&played_beat| played_beat != beat),
        Condition::Has(subject, attribute) => {
            if let Some(subject) = subject.resolve(&[]).object() {
                board[subject].attributes.set(attribute, expected);
            }
        }
        Condition::Feels(subject, mood) => {
            if let Some(subject) = subject.resolve(&[]).object() {
                board[subject].mood = expected.then_some(mood);
            }
        }
        Condition::Moving(_)
        | Condition::Beside(..)
        | Condition::PlayedBy(..)
        | Condition::Choosing
        | Condition::Laying => {}
    }
}
