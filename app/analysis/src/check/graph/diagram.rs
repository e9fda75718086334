//! Sets of integer vectors, as reduced ordered decision diagrams with threshold tests.
//!
//! A node compares one slot with a threshold. Its `high` edge may lead to a larger threshold of the
//! same slot, so the nodes of a slot form a sorted list of intervals. Nodes are shared and never
//! freed, so two sets are equal exactly if their handles are.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::FxIndexSet;

/// The bytes of a node, with its share of the tables and their spare capacity.
const BYTES_PER_NODE: u64 = 64;
const MIN_CACHE_ENTRIES: usize = 1 << 10;
const MAX_CACHE_ENTRIES: usize = 1 << 20;
/// The slot of the two terminal nodes, which sorts after every real slot.
const TERMINAL_SLOT: u32 = u32::MAX;

/// A handle to a set of valuations. A valuation has one value for each slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct ValuationSet(u32);

impl ValuationSet {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(1);

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    slot: u32,
    threshold: u32,
    /// The set for values below `threshold`. It tests only later slots.
    low: ValuationSet,
    high: ValuationSet,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Union,
    Intersection,
    Difference,
    Projection,
}

impl Operation {
    /// Returns the result of a set operation if it needs no traversal.
    fn evaluate_trivially(self, left: ValuationSet, right: ValuationSet) -> Option<ValuationSet> {
        use Operation::{Difference, Intersection, Union};
        const EMPTY: ValuationSet = ValuationSet::EMPTY;
        const ALL: ValuationSet = ValuationSet::ALL;
        match (self, left, right) {
            (Union, ALL, _) | (Union, _, ALL) => Some(ALL),
            (Union, EMPTY, other) | (Union | Difference, other, EMPTY) => Some(other),
            (Intersection, ALL, other) | (Intersection, other, ALL) => Some(other),
            (_, EMPTY, _) | (Intersection, _, EMPTY) | (Difference, _, ALL) => Some(EMPTY),
            (Difference, ..) if left == right => Some(EMPTY),
            _ => (left == right).then_some(left),
        }
    }
}

type CacheKey = (Operation, ValuationSet, ValuationSet);

/// The storage of every [`ValuationSet`] of a search.
pub(super) struct Diagrams {
    nodes: FxIndexSet<Node>,
    /// A direct-mapped cache of results. Its length is a power of two.
    cache: Vec<Option<(CacheKey, ValuationSet)>>,
    /// The `(threshold, low)` pairs of the interval lists under construction.
    interval_stack: Vec<(u32, ValuationSet)>,
    /// The number of nodes that operations have visited.
    pub step_count: u64,
}

impl Default for Diagrams {
    fn default() -> Self {
        let terminals = [ValuationSet::EMPTY, ValuationSet::ALL].map(|set| Node {
            slot: TERMINAL_SLOT,
            threshold: 0,
            low: set,
            high: set,
        });
        Self {
            nodes: terminals.into_iter().collect(),
            cache: vec![None; MIN_CACHE_ENTRIES],
            interval_stack: Vec::new(),
            step_count: 0,
        }
    }
}

impl Diagrams {
    pub fn estimate_bytes(&self) -> u64 {
        self.nodes.len() as u64 * BYTES_PER_NODE
    }

    /// Returns the valuations of `rest` whose `slot` is at least `start` and below any `end`.
    /// `rest` must test only later slots.
    pub fn create_interval(
        &mut self,
        slot: usize,
        (start, end): (u32, Option<u32>),
        rest: ValuationSet,
    ) -> ValuationSet {
        let slot = slot as u32;
        let below_end = end.map_or(rest, |end| {
            self.create_node(slot, end, rest, ValuationSet::EMPTY)
        });
        match start {
            0 => below_end,
            _ => self.create_node(slot, start, ValuationSet::EMPTY, below_end),
        }
    }

    /// Returns the valuations that have each `(slot, value)` of `entries`, whose slots ascend.
    pub fn create_cube(
        &mut self,
        entries: impl DoubleEndedIterator<Item = (usize, u32)>,
    ) -> ValuationSet {
        entries.rfold(ValuationSet::ALL, |rest, (slot, value)| {
            self.create_interval(slot, (value, value.checked_add(1)), rest)
        })
    }

    pub fn union(&mut self, left: ValuationSet, right: ValuationSet) -> ValuationSet {
        self.combine_sets(Operation::Union, left, right)
    }

    pub fn intersection(&mut self, left: ValuationSet, right: ValuationSet) -> ValuationSet {
        self.combine_sets(Operation::Intersection, left, right)
    }

    pub fn difference(&mut self, left: ValuationSet, right: ValuationSet) -> ValuationSet {
        self.combine_sets(Operation::Difference, left, right)
    }

    /// Returns the result of assigning the values of `cube` in each valuation of `set`.
    pub fn compute_image(&mut self, set: ValuationSet, cube: ValuationSet) -> ValuationSet {
        let projection = self.project_out(set, cube);
        self.intersection(projection, cube)
    }

    /// Returns the valuations that are in `set` after the values of `cube` are assigned.
    pub fn compute_preimage(&mut self, set: ValuationSet, cube: ValuationSet) -> ValuationSet {
        let assigned_set = self.intersection(set, cube);
        self.project_out(assigned_set, cube)
    }

    /// Quantifies the slots of `cube` existentially.
    pub fn project_out(&mut self, set: ValuationSet, mut cube: ValuationSet) -> ValuationSet {
        let slot = self.get_node(set).slot;
        while slot != TERMINAL_SLOT && self.get_node(cube).slot < slot {
            cube = self.get_cube_tail(cube);
        }
        if slot == TERMINAL_SLOT || cube == ValuationSet::ALL {
            return set;
        }
        self.memoize((Operation::Projection, set, cube), |diagrams| {
            let (stack_start, mut rest) = (diagrams.interval_stack.len(), set);
            while let node = diagrams.get_node(rest)
                && node.slot == slot
            {
                let low = diagrams.project_out(node.low, cube);
                diagrams.interval_stack.push((node.threshold, low));
                rest = node.high;
            }
            let mut result = diagrams.project_out(rest, cube);
            if diagrams.get_node(cube).slot != slot {
                return diagrams.pop_intervals(slot, stack_start, result);
            }
            for index in stack_start..diagrams.interval_stack.len() {
                result = diagrams.union(result, diagrams.interval_stack[index].1);
                diagrams.step_count += 1;
            }
            diagrams.interval_stack.truncate(stack_start);
            result
        })
    }

    pub fn contains(&self, mut set: ValuationSet, valuation: &[u32]) -> bool {
        while let node = self.get_node(set)
            && node.slot != TERMINAL_SLOT
        {
            let is_low = valuation[node.slot as usize] < node.threshold;
            set = if is_low { node.low } else { node.high };
        }
        set == ValuationSet::ALL
    }

    /// Returns the lexicographically smallest valuation of the non-empty `set`.
    pub fn pick_valuation(&self, mut set: ValuationSet, slot_count: usize) -> Vec<u32> {
        let mut valuation = vec![0; slot_count];
        while let node = self.get_node(set)
            && node.slot != TERMINAL_SLOT
        {
            set = node.low;
            if set.is_empty() {
                (valuation[node.slot as usize], set) = (node.threshold, node.high);
            }
        }
        valuation
    }

    /// Changes only the slots of `cube` in `valuation`, so that `set` contains it. Returns false
    /// if that is impossible.
    pub fn adjust_valuation(
        &self,
        valuation: &mut [u32],
        set: ValuationSet,
        cube: ValuationSet,
    ) -> bool {
        self.contains(set, valuation)
            || self.search_valuation(valuation, (set, cube), &mut HashSet::default())
    }

    fn search_valuation(
        &self,
        valuation: &mut [u32],
        (set, mut cube): (ValuationSet, ValuationSet),
        visited_sets: &mut HashSet<ValuationSet>,
    ) -> bool {
        let slot = self.get_node(set).slot;
        if slot == TERMINAL_SLOT || !visited_sets.insert(set) {
            return set == ValuationSet::ALL;
        }
        while self.get_node(cube).slot < slot {
            cube = self.get_cube_tail(cube);
        }
        let is_free = self.get_node(cube).slot == slot;
        self.iter_intervals(set).any(|(start, end, rest)| {
            let value = &mut valuation[slot as usize];
            if is_free {
                *value = start;
            }
            start <= *value
                && end.is_none_or(|end| *value < end)
                && self.search_valuation(valuation, (rest, cube), visited_sets)
        })
    }

    /// Returns the total size of `sets`, saturating. Each must bound every slot.
    pub fn count_valuations(&self, sets: impl Iterator<Item = ValuationSet>) -> u64 {
        let mut counts = HashMap::from_iter([(ValuationSet::EMPTY, 0), (ValuationSet::ALL, 1)]);
        sets.fold(0, |total: u64, set| {
            total.saturating_add(self.count_set(set, &mut counts))
        })
    }

    fn count_set(&self, set: ValuationSet, counts: &mut HashMap<ValuationSet, u64>) -> u64 {
        if let Some(&count) = counts.get(&set) {
            return count;
        }
        let count = (self.iter_intervals(set)).fold(0, |total: u64, (start, end, rest)| {
            let width = end.map_or(1, |end| u64::from(end - start));
            total.saturating_add(self.count_set(rest, counts).saturating_mul(width))
        });
        counts.insert(set, count);
        count
    }

    fn get_node(&self, set: ValuationSet) -> Node {
        self.nodes[set.0 as usize]
    }

    /// Yields `(start, end, rest)` for each interval of the first slot of the non-terminal `set`.
    fn iter_intervals(
        &self,
        set: ValuationSet,
    ) -> impl Iterator<Item = (u32, Option<u32>, ValuationSet)> {
        let (slot, mut cursor) = (self.get_node(set).slot, Some((0, set)));
        std::iter::from_fn(move || {
            let (start, set) = cursor.take()?;
            let node = self.get_node(set);
            if node.slot != slot {
                return Some((start, None, set));
            }
            cursor = Some((node.threshold, node.high));
            Some((start, Some(node.threshold), node.low))
        })
    }

    /// Returns `cube` without its first slot.
    fn get_cube_tail(&self, cube: ValuationSet) -> ValuationSet {
        let mut tails = self.iter_intervals(cube).map(|interval| interval.2);
        tails
            .find(|tail| !tail.is_empty())
            .unwrap_or(ValuationSet::ALL)
    }

    /// Returns the part of `set` for the lowest values of `slot`.
    fn get_low(&self, set: ValuationSet, slot: u32) -> ValuationSet {
        let node = self.get_node(set);
        if node.slot == slot { node.low } else { set }
    }

    fn create_node(
        &mut self,
        slot: u32,
        threshold: u32,
        low: ValuationSet,
        high: ValuationSet,
    ) -> ValuationSet {
        self.step_count += 1;
        if low == self.get_low(high, slot) {
            return high;
        }
        let (index, _) = self.nodes.insert_full(Node {
            slot,
            threshold,
            low,
            high,
        });
        ValuationSet(index as u32)
    }

    /// Links the entries of `interval_stack` from `stack_start` on in front of `tail`.
    fn pop_intervals(&mut self, slot: u32, stack_start: usize, tail: ValuationSet) -> ValuationSet {
        let mut result = tail;
        while self.interval_stack.len() > stack_start
            && let Some((threshold, low)) = self.interval_stack.pop()
        {
            result = self.create_node(slot, threshold, low, result);
        }
        result
    }

    /// Merges the interval lists iteratively, so that the recursion is only as deep as the slots.
    fn combine_sets(
        &mut self,
        operation: Operation,
        left: ValuationSet,
        right: ValuationSet,
    ) -> ValuationSet {
        if let Some(result) = operation.evaluate_trivially(left, right) {
            return result;
        }
        self.memoize((operation, left, right), |diagrams| {
            let slot = (diagrams.get_node(left).slot).min(diagrams.get_node(right).slot);
            let (stack_start, mut operands) = (diagrams.interval_stack.len(), [left, right]);
            let tail = loop {
                let nodes = operands.map(|set| diagrams.get_node(set));
                let thresholds = nodes.iter().filter(|node| node.slot == slot);
                let Some(threshold) = thresholds.map(|node| node.threshold).min() else {
                    break diagrams.combine_sets(operation, operands[0], operands[1]);
                };
                let [left_low, right_low] = operands.map(|set| diagrams.get_low(set, slot));
                let low = diagrams.combine_sets(operation, left_low, right_low);
                diagrams.interval_stack.push((threshold, low));
                for (operand, node) in operands.iter_mut().zip(nodes) {
                    if (node.slot, node.threshold) == (slot, threshold) {
                        *operand = node.high;
                    }
                }
            };
            diagrams.pop_intervals(slot, stack_start, tail)
        })
    }

    fn memoize(
        &mut self,
        key: CacheKey,
        compute: impl FnOnce(&mut Self) -> ValuationSet,
    ) -> ValuationSet {
        let hash = FxBuildHasher.hash_one(key) as usize;
        if let Some((cached_key, result)) = self.cache[hash & (self.cache.len() - 1)]
            && cached_key == key
        {
            return result;
        }
        let result = compute(self);
        if self.cache.len() < self.nodes.len().min(MAX_CACHE_ENTRIES) {
            self.cache.extend_from_within(..);
        }
        let index = hash & (self.cache.len() - 1);
        self.cache[index] = Some((key, result));
        result
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    type Model = BTreeSet<[u32; 3]>;

    fn create_set(diagrams: &mut Diagrams, model: &Model) -> ValuationSet {
        model.iter().fold(ValuationSet::EMPTY, |set, valuation| {
            let cube = diagrams.create_cube(valuation.iter().copied().enumerate());
            diagrams.union(set, cube)
        })
    }

    #[test]
    fn operations_match_explicit_sets() {
        let (mut rng, diagrams) = (fastrand::Rng::with_seed(1), &mut Diagrams::default());
        for _ in 0..500 {
            let [left_model, right_model]: [Model; 2] = [(); 2].map(|()| {
                let valuations = 0..rng.usize(1..60);
                valuations.map(|_| [(); 3].map(|()| rng.u32(..4))).collect()
            });
            let [left, right] = [&left_model, &right_model].map(|set| create_set(diagrams, set));
            let slots: Vec<_> = (0..3).filter(|_| rng.bool()).collect();
            let values = [(); 3].map(|()| rng.u32(..4));
            let cube = diagrams.create_cube(slots.iter().map(|&slot| (slot, values[slot])));
            let assign = |valuation: &[u32; 3]| {
                [0, 1, 2].map(|slot| match slots.contains(&slot) {
                    true => values[slot],
                    false => valuation[slot],
                })
            };
            let mut preimage_model = left_model.clone();
            preimage_model.retain(|valuation| right_model.contains(&assign(valuation)));
            let image_model: Model = left_model.iter().map(assign).collect();
            let preimage = diagrams.compute_preimage(right, cube);
            for (actual, expected) in [
                (diagrams.union(left, right), &left_model | &right_model),
                (
                    diagrams.intersection(left, right),
                    &left_model & &right_model,
                ),
                (diagrams.difference(left, right), &left_model - &right_model),
                (diagrams.compute_image(left, cube), image_model.clone()),
                (diagrams.intersection(left, preimage), preimage_model),
            ] {
                assert_eq!(actual, create_set(diagrams, &expected));
                let count = diagrams.count_valuations([actual].into_iter());
                assert_eq!(count, expected.len() as u64);
            }
            assert_eq!(
                diagrams.pick_valuation(left, 3),
                left_model.first().unwrap()
            );
            for valuation in right_model.iter().map(assign) {
                let mut adjusted = valuation;
                let is_found = diagrams.adjust_valuation(&mut adjusted, left, cube);
                assert_eq!(is_found, image_model.contains(&valuation));
                assert_eq!(is_found, left_model.contains(&adjusted));
                assert_eq!(assign(&adjusted), valuation);
            }
        }
    }
}
