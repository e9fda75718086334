//! Temporal constraint reasoning over intervals, independent of the behaviour tree.

mod closure;
#[cfg(test)]
mod published_examples_tests;
mod relation;
mod restriction;

pub use closure::{Constraint, compute_closure};
pub use relation::RelationSet;
pub(crate) use restriction::Observation;
pub use restriction::Projection;

/// A set of one network's intervals is a `u64` bit mask.
pub const MAX_INTERVALS: usize = u64::BITS as usize;

/// Yields the indices of the set bits of `mask`, in ascending order.
pub(crate) fn iter_set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest_index = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest_index
    })
}
