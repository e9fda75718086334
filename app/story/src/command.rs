//! Commands that a designer or a script applies to a playthrough.

use crate::event::StoryEvent;
use crate::jump::{self, JumpTarget};
use crate::model::{Choice, Id, Input, Node, Story};
use crate::random::RandomSource;
use crate::state::State;
use crate::tree::{self, Trace, Transition};

/// A command whose names are resolved against a story.
#[derive(Clone, Debug)]
pub enum ResolvedCommand {
    /// Applies a player input.
    Input(Input),
    /// Selects the first of these choices that is on offer. The list is non-empty.
    Choose(Vec<Id<Choice>>),
    /// Places the tile with this name. The name is resolved late, because the hand is dealt at run
    /// time.
    PlaceTile(String),
    /// Runs an instantaneous step.
    Change(Node),
    /// Skips to an arc or a beat.
    Jump(JumpTarget),
}

impl ResolvedCommand {
    /// Applies the command to `state`. On error, returns the reason and leaves `state` unchanged.
    pub fn apply(
        &self,
        story: &Story,
        state: &mut State,
        rng: &mut dyn RandomSource,
        events: &mut Vec<StoryEvent>,
        trace: Option<&mut Trace>,
    ) -> Result<(), String> {
        let input = match self {
            Self::Input(input) => *input,
            Self::Choose(choice_ids) => {
                let offered_choice = choice_ids
                    .iter()
                    .find(|choice| state.board.offered_choices.contains(choice));
                Input::Choose(*offered_choice.unwrap_or(&choice_ids[0]))
            }
            Self::PlaceTile(name) => {
                let is_named_tile = |input: &Input| match input {
                    Input::Tile(tile) => story.format_tile(*tile) == *name,
                    _ => false,
                };
                let tile = state
                    .list_effective_inputs(story)
                    .into_iter()
                    .find(is_named_tile);
                tile.ok_or_else(|| format!("the tile [{name}] cannot be laid now; expected a tile in the hand or the printed deck"))?
            }
            Self::Change(step) => {
                let apply_change = |state: &mut State, events: &mut _| {
                    tree::run_instant_step(state, story, step, rng, events)
                };
                state.run_checking_rules(story, events, apply_change);
                return Ok(());
            }
            Self::Jump(target) => return jump::jump_to(*target, story, state, events),
        };
        state.apply_transition(story, Transition::Input(input), rng, events, trace);
        Ok(())
    }
}
