//! A simulated player who never stops giving random inputs.

use std::fmt;
use std::ops::RangeInclusive;

use indexmap::IndexSet;
use picnic_story::{Input, SeededRng, State, Story, TICKS_PER_SECOND};

/// The story time within which a [`MeddlingPlayer`] must reach an ending.
pub const TIMEOUT_MINUTES: u64 = 20;
/// [`TIMEOUT_MINUTES`] in ticks.
pub const TIMEOUT_TICKS: u64 = TIMEOUT_MINUTES * 60 * TICKS_PER_SECOND as u64;

/// The interval between two inputs: 0.3 to 2.5 s.
const INPUT_INTERVAL_TICKS: RangeInclusive<usize> =
    TICKS_PER_SECOND as usize * 3 / 10..=TICKS_PER_SECOND as usize * 5 / 2;
/// The share of inputs that a biased [`InputMix`] draws from its preferred inputs.
const BIAS_PERCENT: usize = 80;

/// The distribution of a [`MeddlingPlayer`]'s inputs. A biased mix draws its remaining inputs as
/// [`InputMix::Handled`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputMix {
    /// Uniform over the inputs that the story handles in the current state.
    Handled,
    /// Uniform over the handled inputs, and the possible ones among the story's other inputs and taps
    /// on objects.
    Unrestricted,
    /// Biased toward shakes.
    Shakes,
    /// Biased toward taps on objects.
    Taps,
    /// Biased toward one input.
    Favourite(Input),
}

/// A player who gives a random input every 0.3 to 2.5 s.
pub struct MeddlingPlayer<'a> {
    story: &'a Story,
    rng: SeededRng,
    mix: InputMix,
    /// The inputs that `mix` draws from, while they are possible, handled or not.
    mix_inputs: IndexSet<Input>,
}

impl<'a> MeddlingPlayer<'a> {
    /// Creates a player. Consecutive values of `seed` cycle through the mixes, and through the
    /// story's inputs as the favourite.
    pub fn new(story: &'a Story, seed: u64) -> Self {
        const MIX_COUNT: u64 = 5;
        let story_inputs = (story.iter_inputs()).filter(|input| !matches!(input, Input::Choose(_)));
        let mut inputs: IndexSet<_> = story_inputs.chain([Input::Shake]).collect();
        let objects = story.objects.iter().map(|(object, _)| object);
        let taps = (objects.filter(|&object| story.narrator != Some(object))).map(Input::Tap);
        let (mix, mix_inputs) = match seed % MIX_COUNT {
            0 => (InputMix::Handled, IndexSet::new()),
            1 => {
                inputs.extend(taps);
                (InputMix::Unrestricted, inputs)
            }
            2 => (InputMix::Shakes, [Input::Shake].into()),
            3 => (InputMix::Taps, taps.collect()),
            _ => {
                let input = inputs[(seed / MIX_COUNT % inputs.len() as u64) as usize];
                (InputMix::Favourite(input), [input].into())
            }
        };
        Self {
            story,
            // The story's own generator starts from `seed`.
            rng: SeededRng::new(!seed),
            mix,
            mix_inputs,
        }
    }

    /// Returns the distribution of the player's inputs.
    pub fn mix(&self) -> InputMix {
        self.mix
    }

    /// Returns the number of ticks until the next input.
    pub fn draw_interval_ticks(&mut self) -> u32 {
        let (min_ticks, max_ticks) = INPUT_INTERVAL_TICKS.into_inner();
        (min_ticks + self.rng.next_below(max_ticks - min_ticks + 1)) as u32
    }

    /// Draws an input for `state`. Returns `None` if the story would ignore it.
    pub fn draw_input(&mut self, state: &State) -> Option<Input> {
        let mut inputs = self.mix_inputs.clone();
        inputs.retain(|&input| state.is_input_possible(input));
        let is_biased = !matches!(self.mix, InputMix::Handled | InputMix::Unrestricted);
        if !is_biased || inputs.is_empty() || self.rng.next_below(100) >= BIAS_PERCENT {
            inputs.retain(|_| !is_biased);
            inputs.extend(state.list_effective_inputs(self.story));
        }
        let input = *inputs.get_index(self.rng.next_below(inputs.len()))?;
        state.would_handle(self.story, input).then_some(input)
    }
}

/// Describes the player as a noun phrase, such as "a child who mostly shakes the phone".
impl fmt::Display for MeddlingPlayer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let behaviour = match self.mix {
            InputMix::Handled => "gives any input that the story handles",
            InputMix::Unrestricted => "gives any input at all",
            InputMix::Shakes => "mostly shakes the phone",
            InputMix::Taps => "mostly taps things",
            InputMix::Favourite(input) => {
                &format!("mostly {}", input.format_description(self.story))
            }
        };
        write!(f, "a child who {behaviour}")
    }
}
