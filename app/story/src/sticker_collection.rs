//! The stickers that a child has earned in one story.

use std::collections::BTreeSet;

use crate::model::normalize_name;

/// A set of stickers that only grows until it is erased, so that copies can be merged in any order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct StickerCollection {
    /// Normalised names, including those that the current version of the story lacks.
    pub(crate) names: BTreeSet<String>,
    /// The number of times that the collection has been erased.
    pub(crate) generation: u32,
}

impl StickerCollection {
    /// Returns true if the sticker called `name` has been earned.
    pub fn contains(&self, name: &str) -> bool {
        self.names.contains(&normalize_name(name))
    }

    /// Returns true if no sticker has been earned.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// Adds the sticker called `name`, and returns true if it is new.
    pub fn insert(&mut self, name: &str) -> bool {
        self.names.insert(normalize_name(name))
    }

    /// Returns an empty collection that supersedes this one in a merge.
    pub fn to_erased(&self) -> Self {
        Self {
            names: BTreeSet::new(),
            generation: self.generation.saturating_add(1),
        }
    }

    /// Adds the stickers of `other`. Of two generations, only the later is retained.
    pub fn merge(&mut self, other: &Self) {
        if other.generation > self.generation {
            self.clone_from(other);
        } else if other.generation == self.generation {
            self.names.extend(other.names.iter().cloned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::StickerCollection;
    use crate::random::{RandomSource, SeededRng};

    fn generate_collection(rng: &mut SeededRng) -> StickerCollection {
        let mut collection = StickerCollection::default();
        for _ in 0..6 {
            match rng.choose_index(&[1; 9]) {
                0 => collection = collection.to_erased(),
                index => _ = collection.insert(&format!("sticker {index}")),
            }
        }
        collection
    }

    fn merge_pair(first: &StickerCollection, second: &StickerCollection) -> StickerCollection {
        let mut merged = first.clone();
        merged.merge(second);
        merged
    }

    #[test]
    fn merge_is_commutative_associative_and_respects_erasure() {
        let mut rng = SeededRng::new(1);
        for _ in 0..200 {
            let [first, second, third] = [(); 3].map(|()| generate_collection(&mut rng));
            assert_eq!(merge_pair(&first, &second), merge_pair(&second, &first));
            assert_eq!(
                merge_pair(&merge_pair(&first, &second), &third),
                merge_pair(&first, &merge_pair(&second, &third))
            );
            assert_eq!(merge_pair(&first, &first), first);
            assert!(merge_pair(&first.to_erased(), &first).is_empty());
        }
    }
}
