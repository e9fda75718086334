//! Random sources. The caller supplies one, so the runtime is deterministic.

use std::collections::VecDeque;
use std::ops::Range;

/// Number of dealer seeds that an exhaustive search tries.
pub(crate) const SEARCH_SEED_COUNT: usize = 4;

/// The scripted draw that keeps a hand of dominoes in place of a redeal's seed.
const KEEP_HAND_DRAW: u64 = u64::MAX;

/// Source of weighted random choices. A playthrough draws one outcome; a search enumerates all.
pub trait RandomSource {
    /// Returns an index into `weights`, which is non-empty and contains no zero.
    fn choose_index(&mut self, weights: &[u16]) -> usize;

    /// Returns an index below `count` whose bit in `excluded_mask` is clear. There must be one.
    fn choose_remaining(&mut self, count: usize, excluded_mask: usize) -> usize {
        let is_remaining = |index: &usize| excluded_mask >> index & 1 == 0;
        let indices: Vec<_> = (0..count).filter(is_remaining).collect();
        indices[self.choose_index(&vec![1; indices.len()])]
    }

    /// Returns a seed for the dealer or planner. The default is one of four values, so that a
    /// search can enumerate them.
    fn next_seed(&mut self) -> u64 {
        self.choose_index(&[1; SEARCH_SEED_COUNT]) as u64
    }

    /// Returns the seed for the first hand of a domino game.
    fn next_hand_seed(&mut self) -> u64 {
        self.next_seed()
    }

    /// Returns true if an interrupted domino game continues without a redeal. Only the checker's
    /// search and its scripts do.
    fn should_keep_hand(&mut self) -> bool {
        false
    }
}

/// A seeded SplitMix64 generator. It is implemented here because a save must produce the same
/// sequence in every release.
#[derive(Clone, Debug)]
pub struct SeededRng(u64);

impl SeededRng {
    /// Creates a generator whose sequence depends only on `seed`, on every platform.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Returns the current state. [`SeededRng::new`] continues the sequence from it.
    pub(crate) fn state(&self) -> u64 {
        self.0
    }

    fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed_bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed_bits = (mixed_bits ^ (mixed_bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed_bits ^ (mixed_bits >> 31)
    }

    /// Returns the next value in `0..bound`.
    pub fn next_below(&mut self, bound: usize) -> usize {
        (self.next_u64() % bound.max(1) as u64) as usize
    }

    /// Yields each index of `range` once, from a random offset with a random stride. Unlike a full
    /// shuffle, it is lazy and allocates nothing.
    pub(crate) fn permute_range(
        &mut self,
        range: Range<usize>,
    ) -> impl Iterator<Item = usize> + use<> {
        // Each prime is coprime with every smaller length.
        const PRIMES: [u64; 4] = [1_000_003, 1_299_709, 2_750_159, 15_485_863];
        let (length, random_bits) = (range.len() as u64, self.next_u64());
        let (offset, stride) = (random_bits >> 2, PRIMES[(random_bits & 3) as usize]);
        (0..length).map(move |step| range.start + ((offset + step * stride) % length) as usize)
    }
}

impl RandomSource for SeededRng {
    fn choose_index(&mut self, weights: &[u16]) -> usize {
        let total_weight: u64 = weights.iter().copied().map(u64::from).sum();
        let draw = self.next_u64() % total_weight.max(1);
        let mut cumulative_weight = 0;
        let exceeds_draw = |&weight: &u16| {
            cumulative_weight += u64::from(weight);
            cumulative_weight > draw
        };
        weights.iter().position(exceeds_draw).unwrap_or(0)
    }

    fn next_seed(&mut self) -> u64 {
        self.next_u64()
    }
}

/// A generator that returns `scripted_draws` before it draws from `rng`.
#[derive(Clone, Debug)]
pub struct ScriptedRng {
    /// The results to return first.
    pub scripted_draws: VecDeque<u64>,
    /// The generator used once `scripted_draws` is empty.
    pub rng: SeededRng,
}

impl From<SeededRng> for ScriptedRng {
    fn from(rng: SeededRng) -> Self {
        let scripted_draws = VecDeque::new();
        Self {
            scripted_draws,
            rng,
        }
    }
}

impl RandomSource for ScriptedRng {
    fn choose_index(&mut self, weights: &[u16]) -> usize {
        match self.scripted_draws.pop_front_if(|_| weights.len() > 1) {
            Some(draw) => (draw % weights.len() as u64) as usize,
            None => self.rng.choose_index(weights),
        }
    }

    /// A scripted draw is returned even if it is excluded, because the checker's searches ignore
    /// the exclusions among equivalent lines.
    fn choose_remaining(&mut self, count: usize, excluded_mask: usize) -> usize {
        match self.scripted_draws.pop_front() {
            Some(draw) => (draw % count as u64) as usize,
            None => self.rng.choose_remaining(count, excluded_mask),
        }
    }

    fn next_seed(&mut self) -> u64 {
        self.scripted_draws
            .pop_front()
            .unwrap_or_else(|| self.rng.next_seed())
    }

    fn should_keep_hand(&mut self) -> bool {
        (self
            .scripted_draws
            .pop_front_if(|draw| *draw == KEEP_HAND_DRAW))
        .is_some()
    }
}

/// Wraps a random source and records each draw, so that a [`ScriptedRng`] can replay it.
pub struct RecordingRng<'a>(pub &'a mut dyn RandomSource, pub &'a mut Vec<u64>);

impl RandomSource for RecordingRng<'_> {
    fn choose_index(&mut self, weights: &[u16]) -> usize {
        let draw = self.0.choose_index(weights);
        self.1.extend((weights.len() > 1).then_some(draw as u64));
        draw
    }

    fn choose_remaining(&mut self, count: usize, excluded_mask: usize) -> usize {
        let draw = self.0.choose_remaining(count, excluded_mask);
        self.1.push(draw as u64);
        draw
    }

    fn next_seed(&mut self) -> u64 {
        let draw = self.0.next_seed();
        self.1.push(draw);
        draw
    }

    fn next_hand_seed(&mut self) -> u64 {
        let draw = self.0.next_hand_seed();
        self.1.push(draw);
        draw
    }

    fn should_keep_hand(&mut self) -> bool {
        let should_keep = self.0.should_keep_hand();
        self.1.extend(should_keep.then_some(KEEP_HAND_DRAW));
        should_keep
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_matches_splitmix64_reference() {
        assert_eq!(SeededRng::new(0).next_u64(), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn choose_index_is_proportional_to_weights() {
        let mut rng = SeededRng::new(7);
        let mut counts = [0_i32; 3];
        (0..10_000).for_each(|_| counts[rng.choose_index(&[1, 3, 6])] += 1);
        for (count, expected) in counts.into_iter().zip([1000, 3000, 6000]) {
            assert!((count - expected).abs() < 200, "{counts:?}");
        }
    }
}
