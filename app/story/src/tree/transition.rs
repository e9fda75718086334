//! State transitions: the entry points that run the tree on a [`State`].

use super::Trace;
use crate::event::StoryEvent;
use crate::model::{Input, Story};
use crate::random::RandomSource;
use crate::state::State;

/// A transition from one state to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Transition {
    /// Applies a player input.
    Input(Input),
    /// Advances time by this many ticks, up to the next event.
    Wait(u32),
}

impl State {
    /// Applies `input` without advancing time.
    pub fn apply_input(
        &mut self,
        story: &Story,
        input: Input,
        rng: &mut dyn RandomSource,
        events: &mut Vec<StoryEvent>,
    ) {
        self.apply_transition(story, Transition::Input(input), rng, events, None);
    }

    /// Advances by `ticks`. The result does not depend on how the ticks are split between calls.
    pub fn advance_ticks(
        &mut self,
        story: &Story,
        ticks: u32,
        rng: &mut dyn RandomSource,
        events: &mut Vec<StoryEvent>,
    ) {
        self.apply_transition(story, Transition::Wait(ticks), rng, events, None);
    }

    /// Applies `transition`. Playthroughs and searches share this function.
    pub fn apply_transition(
        &mut self,
        story: &Story,
        transition: Transition,
        rng: &mut dyn RandomSource,
        events: &mut Vec<StoryEvent>,
        mut trace: Option<&mut Trace>,
    ) {
        let (mut pending_input, mut ticks) = match transition {
            Transition::Input(input) => (Some(input), 0),
            Transition::Wait(ticks) => (None, ticks),
        };
        while pending_input.is_some() || ticks > 0 {
            self.run_checking_rules(story, events, |state, events| {
                if ticks > 0 {
                    let step_ticks = state.ticks_until_event().unwrap_or(ticks).min(ticks);
                    ticks -= step_ticks;
                    state.advance_timers(step_ticks, events);
                }
                super::tick_tree(
                    state,
                    story,
                    pending_input.take(),
                    rng,
                    events,
                    trace.as_deref_mut(),
                );
            });
        }
    }

    /// Runs `apply_change`, and emits `RuleViolated` for each rule that it makes false.
    pub(crate) fn run_checking_rules(
        &mut self,
        story: &Story,
        events: &mut Vec<StoryEvent>,
        apply_change: impl FnOnce(&mut Self, &mut Vec<StoryEvent>),
    ) {
        let already_violated: Vec<_> = self.iter_violated_rules(story).collect();
        apply_change(self, events);
        let newly_violated = self
            .iter_violated_rules(story)
            .filter(|id| !already_violated.contains(id));
        events.extend(
            newly_violated.map(|id| StoryEvent::RuleViolated(story.rules.name(id).to_owned())),
        );
    }

    /// Lists the inputs that the story would handle now, in source order.
    pub fn list_effective_inputs(&self, story: &Story) -> Vec<Input> {
        let mut inputs = super::list_effective_inputs(story, &self.board);
        inputs.retain(|_| self.replay_cursor.is_none());
        inputs
    }

    /// Yields a superset of [`State::list_effective_inputs`], with duplicates. It evaluates no
    /// condition.
    pub fn iter_candidate_inputs(&self, story: &Story) -> impl Iterator<Item = Input> {
        super::input::iter_candidate_inputs(story, &self.board)
    }

    /// Returns true if the story would handle `input`, directly or as a tap that substitutes for
    /// another input.
    pub fn would_handle(&self, story: &Story, input: Input) -> bool {
        let has_substitute = || !super::list_tap_substitutes(story, &self.board, input).is_empty();
        self.replay_cursor.is_none() && (self.has_handler_for(story, input) || has_substitute())
    }

    /// Returns the look at a target [in the room](crate::Spot::is_in_room) that the story expects.
    /// If there are several, it is the first in source order.
    pub fn find_room_look(&self, story: &Story) -> Option<Input> {
        super::find_room_look(story, &self.board)
    }

    /// Returns true if a player can physically give `input`, whether or not the story handles it.
    /// It is false for a choice or a domino move, which exist only while they are handled.
    pub fn is_input_possible(&self, input: Input) -> bool {
        super::input::is_possible(&self.board, input)
    }

    /// Returns true if the story would handle `input` in this state.
    pub fn has_handler_for(&self, story: &Story, input: Input) -> bool {
        super::is_handled(story, &self.board, input)
    }
}
