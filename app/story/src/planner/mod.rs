//! A forward state-space planner that finds the cheapest plans to a goal. It works on facts and
//! costs, independently of the behaviour tree.

#[cfg(test)]
mod brute_force_tests;
mod search;

pub(crate) use search::{Plan, PlanSearch};

/// Maximum number of distinct facts in preconditions.
pub const MAX_FACTS: usize = 128;

/// A bit set of facts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FactSet(pub(crate) u64, pub(crate) u64);

impl FactSet {
    fn to_bits(self) -> u128 {
        u128::from(self.0) | u128::from(self.1) << 64
    }

    fn from_bits(bits: u128) -> Self {
        Self(bits as u64, (bits >> 64) as u64)
    }
}

impl FromIterator<usize> for FactSet {
    fn from_iter<I: IntoIterator<Item = usize>>(facts: I) -> Self {
        Self::from_bits(facts.into_iter().fold(0, |mask, index| mask | 1 << index))
    }
}

/// The preconditions and effects of a grounded action.
#[derive(Clone, Copy, Debug, Default)]
pub struct Operator {
    precondition_mask: u128,
    precondition_values: u128,
    effect_mask: u128,
    effect_values: u128,
    /// True if the preconditions require a fact and its negation.
    is_contradictory: bool,
}

impl Operator {
    /// Requires the fact at index `fact` to equal `is_true`.
    pub fn add_precondition(&mut self, fact: usize, is_true: bool) {
        let (bit, value) = (1 << fact, u128::from(is_true) << fact);
        self.is_contradictory |=
            self.precondition_mask & bit != 0 && self.precondition_values & bit != value;
        (self.precondition_mask, self.precondition_values) = (
            self.precondition_mask | bit,
            self.precondition_values | value,
        );
    }

    /// Sets the fact at index `fact` to `is_true` when the operator is applied.
    pub fn add_effect(&mut self, fact: usize, is_true: bool) {
        self.effect_mask |= 1 << fact;
        self.effect_values = self.effect_values & !(1 << fact) | u128::from(is_true) << fact;
    }

    pub(crate) fn is_applicable(&self, facts: FactSet) -> bool {
        facts.to_bits() & self.precondition_mask == self.precondition_values
            && !self.is_contradictory
    }

    pub(crate) fn apply(&self, facts: FactSet) -> FactSet {
        FactSet::from_bits(facts.to_bits() & !self.effect_mask | self.effect_values)
    }

    /// Returns true if an effect of `self` satisfies a precondition of `other`.
    fn enables(&self, other: &Self) -> bool {
        self.effect_mask
            & other.precondition_mask
            & !(self.effect_values ^ other.precondition_values)
            != 0
    }

    /// Returns true if the order of `self` and `other` can affect the result.
    pub fn interferes_with(&self, other: &Self) -> bool {
        self.effect_mask & (other.precondition_mask | other.effect_mask) != 0
            || other.effect_mask & self.precondition_mask != 0
    }
}

/// A grounded action with its cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WeightedAction {
    /// The caller's index of the action.
    pub action_index: u16,
    pub event_index: u16,
    pub is_goal: bool,
    pub operator: Operator,
    /// The action's cost, which is at least 1.
    pub cost: u32,
}
