//! A SplitMix64 generator seeded by a name's FNV-1a hash. It is local so that no dependency update
//! can change its sequence.

use std::hash::Hasher;

use fnv::FnvHasher;

pub struct SeededRng(u64);

impl SeededRng {
    pub fn from_name(name: &str) -> Self {
        let mut hasher = FnvHasher::default();
        hasher.write(name.as_bytes());
        Self(hasher.finish())
    }

    /// Returns 16 random bits, which an `f32` represents exactly.
    fn next_u16(&mut self) -> u16 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z >> 48) as u16
    }

    pub fn next_in_range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * f32::from(self.next_u16()) / 65_536.0
    }

    pub fn next_index(&mut self, count: usize) -> usize {
        usize::from(self.next_u16()) % count
    }

    pub fn choose<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.next_index(N)]
    }
}
