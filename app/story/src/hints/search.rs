//! A shallow search over inputs for an unseen arc and for an ending.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::available_action::{list_hintable_actions, simulate_input};
use super::forecast::Forecast;
use crate::model::{AttributeSet, Beat, BoundScene, Choice, Id, Input, Location, Story, StoryArc};
use crate::state::State;

/// One forecast runs per tick, so the search finishes before a hint is due.
const MAX_FORECASTS: u32 = 180;

/// Identifies a waiting state, ignoring its position within an idle loop.
#[derive(Debug, PartialEq, Eq, Hash)]
struct IdleStateKey(
    Vec<i32>,
    Vec<Location>,
    Vec<bool>,
    Vec<AttributeSet>,
    Vec<Input>,
    Vec<Id<Choice>>,
    Vec<Id<Beat>>,
    Option<Vec<Id<BoundScene>>>,
);

impl IdleStateKey {
    fn from_state(state: &State) -> Self {
        let locations = state
            .board
            .iter_objects()
            .map(|(_, object)| object.location);
        let arcs = state.arcs.iter().map(|arc| arc.is_playing());
        let variables = state.board.variables.clone();
        Self(
            variables,
            locations.collect(),
            arcs.collect(),
            state
                .board
                .iter_objects()
                .map(|(_, object)| object.attributes)
                .collect(),
            state.board.awaited_inputs.clone(),
            state.board.offered_choices.clone(),
            state.board.played_beats.clone(),
            state
                .board
                .domino_game
                .as_ref()
                .map(|game| game.played_scenes.clone()),
        )
    }
}

/// An input to try from `parent_state`, and the first input of the path that led there.
#[derive(Debug)]
struct SearchNode {
    parent_state: Arc<State>,
    input: Input,
    first_input: Option<Input>,
}

/// A breadth-first search, so each result starts a shortest path.
#[derive(Debug)]
pub(super) struct HintSearch {
    queue: VecDeque<SearchNode>,
    visited: HashSet<IdleStateKey>,
    forecast_count: u32,
    /// First inputs that do not end the story, each with whether it starts an unseen arc.
    pub non_ending_inputs: Vec<(Input, bool)>,
    /// The first input of a path to an unseen arc that does not end the story.
    pub toward_unseen_arc: Option<Input>,
    /// The first input of a path to an ending, and whether that path starts an unseen arc.
    toward_ending: Option<(Input, bool)>,
}

impl HintSearch {
    pub fn new(state: &State, inputs: impl Iterator<Item = Input>) -> Self {
        Self {
            queue: SearchNode::expand_inputs(state.clone(), inputs, None).collect(),
            visited: HashSet::from([IdleStateKey::from_state(state)]),
            forecast_count: 0,
            non_ending_inputs: Vec::new(),
            toward_unseen_arc: None,
            toward_ending: None,
        }
    }

    pub fn toward_ending(&self) -> Option<Input> {
        self.toward_ending.map(|(input, _)| input)
    }

    pub fn is_finished(&self) -> bool {
        self.queue.front().is_none_or(|node| {
            let has_both_results = self.toward_unseen_arc.is_some() && self.toward_ending.is_some();
            self.forecast_count >= MAX_FORECASTS || has_both_results && node.first_input.is_some()
        })
    }

    /// Expands the next node in the queue.
    pub fn expand_next(&mut self, story: &Story, seen_arcs: &HashSet<Id<StoryArc>>) {
        if self.is_finished() {
            return;
        }
        let Some(node) = self.queue.pop_front() else {
            return;
        };
        self.forecast_count += 1;
        let (next_state, events) = simulate_input(story, &node.parent_state, node.input);
        let forecast = Forecast::simulate(story, next_state, events);
        let first_input = node.first_input.unwrap_or(node.input);
        let is_new = forecast.started_arcs().any(|arc| !seen_arcs.contains(&arc));
        if forecast.reaches_ending() {
            if self
                .toward_ending
                .is_none_or(|(_, was_new)| is_new && !was_new)
            {
                self.toward_ending = Some((first_input, is_new));
            }
            return;
        }
        if node.first_input.is_none() {
            self.non_ending_inputs.push((first_input, is_new));
        }
        self.toward_unseen_arc = self.toward_unseen_arc.or(is_new.then_some(first_input));
        if !forecast.state.is_busy()
            && self
                .visited
                .insert(IdleStateKey::from_state(&forecast.state))
        {
            let actions = list_hintable_actions(story, &forecast.state);
            let inputs = actions.into_iter().map(|action| action.input);
            (self.queue).extend(SearchNode::expand_inputs(
                forecast.state,
                inputs,
                Some(first_input),
            ));
        }
    }
}

impl SearchNode {
    fn expand_inputs(
        parent_state: State,
        inputs: impl IntoIterator<Item = Input>,
        first_input: Option<Input>,
    ) -> impl Iterator<Item = Self> {
        let parent_state = Arc::new(parent_state);
        inputs.into_iter().map(move |input| Self {
            parent_state: parent_state.clone(),
            input,
            first_input,
        })
    }
}
