//! Path consistency, and extraction of a minimal conflicting set of constraints.

use super::{Projection, RelationSet};

/// Step limit of the backtracking search for contradictions that path consistency misses.
const MAX_BACKTRACKING_STEPS: u32 = 5000;

/// `(first interval, allowed relations, second interval)`.
pub type Constraint = (usize, RelationSet, usize);

/// The allowed relations between each pair of intervals, in row-major order.
#[derive(Clone)]
pub(super) struct RelationMatrix {
    interval_count: usize,
    cells: Vec<RelationSet>,
}

/// Computes the closure of `constraints` and its past-now-future projection. If they are
/// inconsistent, returns the indices of a minimal conflicting subset.
pub fn compute_closure(
    interval_count: usize,
    constraints: &[Constraint],
) -> Result<Projection, Vec<usize>> {
    let mut steps_left = MAX_BACKTRACKING_STEPS;
    let mut solve = |subset: &[usize]| {
        let subset: Vec<_> = subset.iter().map(|&index| constraints[index]).collect();
        RelationMatrix::from_constraints(interval_count, &subset)
            .filter(|matrix| matrix.may_be_satisfiable(&subset, &mut steps_left))
    };
    let mut conflict_set: Vec<_> = (0..constraints.len()).collect();
    if let Some(matrix) = solve(&conflict_set) {
        return Ok(Projection::from_relations(interval_count, |from, to| {
            matrix.get(from, to)
        }));
    }
    for position in (0..constraints.len()).rev() {
        let removed_index = conflict_set.remove(position);
        if solve(&conflict_set).is_some() {
            conflict_set.insert(position, removed_index);
        }
    }
    Err(conflict_set)
}

impl RelationMatrix {
    pub fn from_constraints(interval_count: usize, constraints: &[Constraint]) -> Option<Self> {
        let mut cells = vec![RelationSet::ANY; interval_count * interval_count];
        (0..interval_count)
            .for_each(|index| cells[index * interval_count + index] = RelationSet::EQUALS);
        let unconstrained = Self {
            interval_count,
            cells,
        };
        constraints
            .iter()
            .copied()
            .try_fold(unconstrained, Self::add_constraint)
    }

    fn get(&self, from: usize, to: usize) -> RelationSet {
        self.cells[from * self.interval_count + to]
    }

    /// Adds `constraint` and propagates it. Returns `None` on a contradiction.
    fn add_constraint(mut self, constraint: Constraint) -> Option<Self> {
        let mut queue = Vec::new();
        self.restrict_cell(constraint, &mut queue)?;
        while let Some((from, to)) = queue.pop() {
            for via in 0..self.interval_count {
                let forward = self.get(from, to).compose(self.get(to, via));
                self.restrict_cell((from, forward, via), &mut queue)?;
                let backward = self.get(via, from).compose(self.get(from, to));
                self.restrict_cell((via, backward, to), &mut queue)?;
            }
        }
        Some(self)
    }

    fn restrict_cell(
        &mut self,
        (from, allowed_relations, to): Constraint,
        queue: &mut Vec<(usize, usize)>,
    ) -> Option<()> {
        let remaining = self.get(from, to) & allowed_relations;
        if remaining != self.get(from, to) {
            self.cells[from * self.interval_count + to] = remaining;
            self.cells[to * self.interval_count + from] = remaining.inverse();
            queue.push((from, to));
        }
        (!remaining.is_empty()).then_some(())
    }

    /// Backtracks over basic relations, for which path consistency is exact. Returns true if
    /// `steps_left` reaches zero.
    fn may_be_satisfiable(&self, constraints: &[Constraint], steps_left: &mut u32) -> bool {
        let Some((&(from, _, to), other_constraints)) = constraints.split_first() else {
            return true;
        };
        self.get(from, to).iter_basic().any(|relation| {
            *steps_left = steps_left.saturating_sub(1);
            let try_relation = || self.clone().add_constraint((from, relation, to));
            *steps_left == 0
                || try_relation()
                    .is_some_and(|matrix| matrix.may_be_satisfiable(other_constraints, steps_left))
        })
    }
}
