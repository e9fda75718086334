//! A random player, for the checker and for save recovery.

use crate::model::{Input, Story};
use crate::random::SeededRng;
use crate::state::State;
use crate::tree;

/// Mean number of events per unprompted input, for each profile that tries to reach an ending.
pub const COMPLETION_INPUT_PERIODS: [usize; 6] = [400, 40, 4000, 8, 150, 20];

/// A simulated player that answers prompts and gives other inputs at random.
pub struct RandomPlayer<'a> {
    /// The story being played.
    pub story: &'a Story,
    /// The source of the player's decisions.
    pub rng: SeededRng,
    /// Mean number of events per unprompted input.
    pub input_period: usize,
    /// True if the player gives only inputs that a tap can produce.
    pub is_tap_only: bool,
}

impl<'a> RandomPlayer<'a> {
    /// Creates a player that may use any input, and gives an unprompted one about once per
    /// `input_period` events.
    pub fn new(story: &'a Story, seed: u64, input_period: usize) -> Self {
        Self {
            story,
            rng: SeededRng::new(seed),
            input_period,
            is_tap_only: false,
        }
    }

    /// Returns an input for `state`, or `None` to wait for the next event.
    pub fn choose_input(&mut self, state: &State) -> Option<Input> {
        let (board, is_idle) = (&state.board, state.ticks_until_event().is_none());
        let playable_tiles = board
            .open_domino_game()
            .into_iter()
            .flat_map(|game| game.iter_matching_tiles());
        let mut prompted_inputs: Vec<_> =
            (board.offered_choices.iter().copied().map(Input::Choose))
                .chain(playable_tiles.map(Input::Tile))
                .chain(board.awaited_inputs.iter().copied())
                .collect();
        let is_allowed = |input: &Input| {
            state.has_handler_for(self.story, *input)
                && (!self.is_tap_only || is_tap_input(self.story, state, *input))
        };
        prompted_inputs.retain(is_allowed);
        let acts_unprompted = self.rng.next_below(self.input_period) == 0;
        let answers_prompt = is_idle || self.rng.next_below(4) == 0;
        let mut inputs = match (acts_unprompted, answers_prompt) {
            (false, true) if !prompted_inputs.is_empty() => prompted_inputs,
            (false, _) if !is_idle => return None,
            _ => state.list_effective_inputs(self.story),
        };
        inputs.retain(is_allowed);
        inputs.get(self.rng.next_below(inputs.len())).copied()
    }
}

/// Returns true if `input` can be given in `state` with a tap, without the drawer. A hint counts
/// only where it is certain to offer the tap: if the story asks for `input`, or is idle and `input`
/// starts a dialogue.
pub fn is_tap_input(story: &Story, state: &State, input: Input) -> bool {
    let starts_dialogue =
        || tree::iter_reactions(story, &state.board, input).any(|entry| entry.starts_dialogue);
    match input {
        _ if state.board.is_prompted(input) => true,
        _ if state.board.offered_choices.is_empty()
            && starts_dialogue()
            && state.ticks_until_event().is_none() =>
        {
            true
        }
        _ if let Some(tap) = tree::find_substitute_tap(story, &state.board, input) => {
            !state.has_handler_for(story, tap)
                && tree::list_tap_substitutes(story, &state.board, tap).contains(&input)
        }
        Input::Tile(tile) => {
            (state.board.open_domino_game()).is_some_and(|game| game.hand().contains(&tile))
        }
        _ if input.gaze_target().is_some() => state.find_room_look(story) == Some(input),
        _ => input.is_tap() || matches!(input, Input::Choose(_) | Input::TakeBack),
    }
}
