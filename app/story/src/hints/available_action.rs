//! The inputs that have an effect in the current state.

use crate::event::StoryEvent;
use crate::model::{Id, Input, Location, Story, StoryArc, StoryObject};
use crate::random::SeededRng;
use crate::state::State;
use crate::time::TICKS_PER_SECOND;
use crate::tree::find_substitute_tap;

/// Events within this many ticks of an input are attributed to it. A throw lands within this
/// window.
const EFFECT_WINDOW_TICKS: u32 = 3 * TICKS_PER_SECOND / 2;

/// An action that the player can take now. Inputs with the same effect form one action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AvailableAction {
    /// The preferred input. It is a tap only if there is no alternative.
    pub input: Input,
    /// An object or spot that can be tapped for the same effect.
    pub tap_target: Option<Location>,
    /// The arc that the action starts.
    pub arc: Option<Id<StoryArc>>,
    /// The object that represents the action: the one it reveals, or else its subject.
    pub icon_object: Option<Id<StoryObject>>,
    /// True if the action produces any event.
    has_visible_effect: bool,
}

impl State {
    /// Lists the available actions, in the source order of their reactions. Of inputs with the same
    /// kind, subject and arc, only the first is listed.
    pub fn list_available_actions(&self, story: &Story) -> Vec<AvailableAction> {
        let mut actions = list_all_actions(story, self);
        if actions.iter().any(|action| action.has_visible_effect) {
            actions.retain(|action| action.has_visible_effect);
        }
        let get_key = |action: &AvailableAction| {
            let kind = std::mem::discriminant(&action.input);
            (action.input.subject()).map(|subject| (kind, subject, action.arc))
        };
        let mut distinct_actions: Vec<AvailableAction> = Vec::new();
        for action in actions {
            if get_key(&action).is_none()
                || distinct_actions
                    .iter()
                    .all(|other| get_key(other) != get_key(&action))
            {
                distinct_actions.push(action);
            }
        }
        distinct_actions
    }
}

/// Returns the state and events after `input`, with a fixed random seed.
pub(super) fn simulate_input(
    story: &Story,
    state: &State,
    input: Input,
) -> (State, Vec<StoryEvent>) {
    let (mut next_state, mut events) = (state.clone(), Vec::new());
    next_state.apply_input(story, input, &mut SeededRng::new(0), &mut events);
    events.retain(|event| !matches!(event, StoryEvent::InputHandled(_)));
    (next_state, events)
}

/// Lists the actions worth hinting: only choices while choices are offered, and only tiles during a
/// domino turn.
pub(super) fn list_hintable_actions(story: &Story, state: &State) -> Vec<AvailableAction> {
    let mut actions = list_all_actions(story, state);
    actions.retain(|action| {
        state.board.offered_choices.is_empty() || matches!(action.input, Input::Choose(_))
    });
    let is_tile = |action: &AvailableAction| matches!(action.input, Input::Tile(_));
    actions.retain(|action| state.board.open_domino_game().is_none() || is_tile(action));
    actions
}

/// Lists one action for each distinct successor state.
pub(super) fn list_all_actions(story: &Story, state: &State) -> Vec<AvailableAction> {
    let simulate_window = |mut state: State, mut events: Vec<StoryEvent>| {
        state.advance_ticks(
            story,
            EFFECT_WINDOW_TICKS,
            &mut SeededRng::new(0),
            &mut events,
        );
        events
    };
    let baseline_events = simulate_window(state.clone(), Vec::new());
    let mut outcomes: Vec<(State, AvailableAction)> = Vec::new();
    let can_advance = |input: &Input| match *input {
        Input::Tile(tile) => (state.board.open_domino_game()).is_some_and(|game| {
            game.iter_matching_tiles()
                .any(|candidate| candidate == tile)
        }),
        other => other != Input::TakeBack,
    };
    for input in state
        .list_effective_inputs(story)
        .into_iter()
        .filter(can_advance)
    {
        let (next_state, events) = simulate_input(story, state, input);
        let tap_target = input.subject().filter(|_| {
            input.is_tap()
                || state.find_room_look(story) == Some(input)
                || find_substitute_tap(story, &state.board, input)
                    .is_some_and(|tap| !state.has_handler_for(story, tap))
        });
        if let Some((_, existing_action)) = outcomes
            .iter_mut()
            .find(|(known_state, _)| *known_state == next_state)
        {
            existing_action.tap_target = existing_action.tap_target.or(tap_target);
            let is_low_priority = |input: Input| input.is_tap() || matches!(input, Input::Lift(_));
            if is_low_priority(existing_action.input) && !is_low_priority(input) {
                existing_action.input = input;
            }
        } else if next_state != *state {
            let revealed_object = events.iter().find_map(|event| match *event {
                StoryEvent::ObjectPlaced(object, Location::Spot(_)) => Some(object),
                _ => None,
            });
            let mut events = simulate_window(next_state.clone(), events);
            events.retain(|event| !baseline_events.contains(event));
            let speaker = events.iter().find_map(|event| match *event {
                StoryEvent::LineStarted(speaker, _) => Some(speaker),
                _ => None,
            });
            let subject = input.subject().and_then(Location::object);
            let icon_object = match input {
                Input::Choose(choice) => story.choices[choice].picture.object(),
                // A drawing is identified by its shape, not by the character who responds.
                Input::Draw(_) => revealed_object,
                _ => revealed_object.or(subject).or(speaker),
            };
            let action = AvailableAction {
                input,
                tap_target,
                arc: events.iter().find_map(StoryEvent::started_arc),
                icon_object,
                has_visible_effect: !events.is_empty() || state.board.is_prompted(input),
            };
            outcomes.push((next_state, action));
        }
    }
    outcomes.into_iter().map(|(_, action)| action).collect()
}
