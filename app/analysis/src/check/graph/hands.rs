//! Selects the hands of dominoes to explore, and proves the hands of other seeds on their own.

use std::collections::{HashMap, HashSet};

use picnic_story::explore::ChoiceEnumerator;
use picnic_story::model::BoundScene;
use picnic_story::tree::{DealSample, sample_deals};
use picnic_story::{Id, RandomSource, State, Story};

use super::layout::SlotLayout;

/// The most hands that are explored for one combination of settings.
const MAX_EXPLORED_HANDS: usize = 12;
const MIN_SAMPLE_SIZE: usize = 4;

/// What a check has established about the hands of dominoes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HandStatistics {
    /// The seed of each first hand that the search plays.
    pub explored_seeds: Vec<u64>,
    /// The distinct castings of library scenes in those hands.
    pub explored_castings: HashSet<Id<BoundScene>>,
    /// The number of castings in the library.
    pub casting_count: usize,
    /// The number of first hands that finish the plot in every order of play.
    pub proved_count: usize,
    /// The number of redeals of those hands that do so too.
    pub proved_redeal_count: usize,
    /// The seeds for which a hand or a redeal does not.
    pub unsound_seeds: Vec<u64>,
}

pub(super) struct HandSelector {
    /// The seeds to explore, by the values of the variables in the settings. The first is 0.
    seeds_by_settings: HashMap<Vec<i32>, Vec<u64>>,
    /// The number of seeds to prove for the next combination of settings. It halves for each.
    sample_size: usize,
    pub statistics: HandStatistics,
}

impl HandSelector {
    pub fn new(sample_size: u32) -> Self {
        Self {
            seeds_by_settings: HashMap::default(),
            sample_size: sample_size as usize,
            statistics: HandStatistics::default(),
        }
    }

    /// Returns the seeds to explore under the settings of `state`.
    pub fn select_seeds(&mut self, story: &Story, layout: &SlotLayout, state: &State) -> Vec<u64> {
        let variables = layout.domino_variables.iter();
        let settings: Vec<_> = (variables.map(|id| state.board.variables[id.index()])).collect();
        if !self.seeds_by_settings.contains_key(&settings) {
            let samples = self.prove_hands(story, state);
            let seeds = self.cover_castings(&samples);
            self.seeds_by_settings.insert(settings.clone(), seeds);
        }
        self.seeds_by_settings[&settings].clone()
    }

    /// Returns a sample for each seed from 0, up to the first for which dealing fails.
    fn prove_hands(&mut self, story: &Story, state: &State) -> Vec<DealSample> {
        let (mut samples, statistics) = (Vec::<DealSample>::new(), &mut self.statistics);
        while samples.len() < self.sample_size.max(MIN_SAMPLE_SIZE)
            && samples.last().is_none_or(|sample| !sample.has_failed)
        {
            let seed = samples.len() as u64;
            let sample = sample_deals(story, &state.board, seed);
            if !sample.is_sound {
                statistics.unsound_seeds.push(seed);
            } else if !sample.has_failed {
                statistics.proved_count += 1;
                statistics.proved_redeal_count += sample.redeal_count;
            }
            samples.push(sample);
        }
        statistics.casting_count = story.library().bound_scenes.len();
        self.sample_size /= 2;
        samples
    }

    /// Selects seed 0 and any failing seed, and then greedily those that add most castings.
    fn cover_castings(&mut self, samples: &[DealSample]) -> Vec<u64> {
        let castings = &mut self.statistics.explored_castings;
        let mut seeds = vec![0];
        seeds.extend((seeds.len()..samples.len()).find(|&seed| samples[seed].has_failed));
        castings.extend(seeds.iter().flat_map(|&seed| &samples[seed].castings));
        while seeds.len() < MAX_EXPLORED_HANDS
            && let Some((_, seed)) = (0..samples.len())
                .map(|seed| (samples[seed].castings.difference(castings).count(), seed))
                .max()
                .filter(|entry| entry.0 > 0)
        {
            castings.extend(&samples[seed].castings);
            seeds.push(seed);
        }
        let seeds: Vec<_> = seeds.into_iter().map(|seed| seed as u64).collect();
        self.statistics.explored_seeds.extend(&seeds);
        seeds
    }
}

/// Enumerates random outcomes, but deals first hands from `hand_seed` and keeps a hand that an
/// interruption would redeal.
#[derive(Default)]
pub(super) struct SearchRng {
    pub enumerator: ChoiceEnumerator,
    pub hand_seed: u64,
    pub has_dealt: bool,
    pub has_kept_hand: bool,
}

impl RandomSource for SearchRng {
    fn choose_index(&mut self, weights: &[u16]) -> usize {
        self.enumerator.choose_index(weights)
    }

    fn next_seed(&mut self) -> u64 {
        self.enumerator.next_seed()
    }

    fn next_hand_seed(&mut self) -> u64 {
        self.has_dealt = true;
        self.hand_seed
    }

    fn should_keep_hand(&mut self) -> bool {
        self.has_kept_hand = true;
        true
    }
}
