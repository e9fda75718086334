//! Expands the state graph forward from the current facts, then computes costs backward from the
//! goals. The search is incremental: it can pause after any amount of work.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::BuildHasherDefault;

use rustc_hash::FxHasher;

use super::{FactSet, WeightedAction};

/// Above this state count, actions that are irrelevant to every goal are pruned.
const PRUNING_THRESHOLD: usize = 4000;
/// Expansion stops at this state count, so only the nearest states are searched.
const MAX_STATES: usize = 50_000;
const MAX_EDGES: usize = 1_000_000;

/// Costs in work units. One unit is one precondition test.
const EDGE_WORK: usize = 20;
const SETTLING_WORK: usize = 60;
const RELAXING_WORK: usize = 8;

/// Sentinel for no state or edge. An edge with this target reaches a goal.
const NULL_INDEX: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Edge {
    source: u32,
    target: u32,
    action_index: u16,
    /// Index of the next edge with the same target.
    next_incoming: u32,
}

/// The cheapest path from each state to a goal.
#[derive(Clone)]
struct CostTable {
    /// `(cost, first edge)` for each state.
    best: Vec<(u32, u32)>,
    heap: BinaryHeap<Reverse<(u32, u32)>>,
}

/// A sequence of actions that reaches a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The action indices in order. The goal action is last.
    pub action_indices: Vec<u16>,
    pub cost: u32,
}

#[derive(Clone)]
pub(crate) struct PlanSearch {
    actions: Vec<WeightedAction>,
    previous_goal: Option<u16>,
    has_irrelevant_actions: bool,
    /// The discovered states. Index 0 is the initial state.
    states: Vec<FactSet>,
    state_indices: HashMap<FactSet, u32, BuildHasherDefault<FxHasher>>,
    /// Number of states whose outgoing edges exist.
    expanded_count: usize,
    edges: Vec<Edge>,
    /// For each state, the head of its list of incoming edges.
    incoming_heads: Vec<u32>,
    /// The edges that reach a goal.
    goal_edges: Vec<u32>,
    /// The costs to any goal, then the costs to `previous_goal`.
    cost_tables: Vec<CostTable>,
}

impl PlanSearch {
    /// Estimates the allocated bytes, including spare capacity.
    pub fn estimate_bytes(&self) -> u64 {
        96 * (self.actions.len() + self.states.len()) as u64 + 24 * self.edges.len() as u64
    }

    pub fn new(
        initial_facts: FactSet,
        actions: Vec<WeightedAction>,
        previous_goal: Option<u16>,
    ) -> Self {
        Self {
            actions,
            previous_goal,
            has_irrelevant_actions: true,
            states: vec![initial_facts],
            state_indices: [(initial_facts, 0)].into_iter().collect(),
            expanded_count: 0,
            edges: Vec::new(),
            incoming_heads: vec![NULL_INDEX],
            goal_edges: Vec::new(),
            cost_tables: Vec::new(),
        }
    }

    /// Runs about `budget` work units. Returns true if the search has finished.
    pub fn run_for_budget(&mut self, budget: usize) -> bool {
        let mut work_done = 0;
        while work_done < budget {
            let work = (self.expand_state().or_else(|| self.settle_state()))
                .or_else(|| self.start_cost_table());
            let Some(work) = work else { return true };
            work_done += work;
        }
        false
    }

    /// Restarts with only the goals and the actions that transitively enable them. A cheapest plan
    /// contains no other action.
    fn prune_irrelevant_actions(&mut self) -> usize {
        let (mut relevant_actions, mut remaining): (Vec<WeightedAction>, Vec<_>) =
            self.actions.iter().partition(|action| action.is_goal);
        let mut examined_count = 0;
        while let Some(&WeightedAction { operator, .. }) = relevant_actions.get(examined_count) {
            relevant_actions
                .extend(remaining.extract_if(.., |action| action.operator.enables(&operator)));
            examined_count += 1;
        }
        let work = relevant_actions.len() * self.actions.len();
        relevant_actions.sort_by_key(|action| action.action_index);
        *self = Self::new(self.states[0], relevant_actions, self.previous_goal);
        self.has_irrelevant_actions = false;
        work
    }

    fn expand_state(&mut self) -> Option<usize> {
        if self.has_irrelevant_actions && self.states.len() > PRUNING_THRESHOLD {
            return Some(self.prune_irrelevant_actions());
        }
        let (source, first_edge_index) = (self.expanded_count as u32, self.edges.len());
        let facts = *self.states.get(self.expanded_count)?;
        self.expanded_count += 1;
        for (index, action) in self.actions.iter().enumerate() {
            if !action.operator.is_applicable(facts) {
                continue;
            }
            let (edge, next_facts) = (self.edges.len() as u32, action.operator.apply(facts));
            let (target, next_incoming) = if action.is_goal {
                self.goal_edges.push(edge);
                (NULL_INDEX, NULL_INDEX)
            } else if next_facts == facts
                || self.states.len() >= MAX_STATES
                || first_edge_index >= MAX_EDGES
            {
                continue;
            } else {
                let target = *self.state_indices.entry(next_facts).or_insert_with(|| {
                    self.states.push(next_facts);
                    self.incoming_heads.push(NULL_INDEX);
                    self.states.len() as u32 - 1
                });
                (
                    target,
                    std::mem::replace(&mut self.incoming_heads[target as usize], edge),
                )
            };
            self.edges.push(Edge {
                source,
                target,
                action_index: index as u16,
                next_incoming,
            });
        }
        Some(self.actions.len() + EDGE_WORK * (1 + self.edges.len() - first_edge_index))
    }

    fn start_cost_table(&mut self) -> Option<usize> {
        let goal = match self.cost_tables.len() {
            0 => None,
            1 => Some(self.previous_goal?),
            _ => return None,
        };
        let mut cost_table = CostTable {
            best: vec![(u32::MAX, NULL_INDEX); self.states.len()],
            heap: BinaryHeap::new(),
        };
        for &goal_edge in &self.goal_edges {
            let (edge, action) = self.get_edge(goal_edge);
            if goal.is_none_or(|goal| goal == action.event_index) {
                cost_table.relax_edge(edge.source, action.cost, goal_edge);
            }
        }
        self.cost_tables.push(cost_table);
        Some(1 + self.states.len() + RELAXING_WORK * self.goal_edges.len())
    }

    /// Runs one step of Dijkstra's algorithm on the reversed graph.
    fn settle_state(&mut self) -> Option<usize> {
        let cost_table = self.cost_tables.last_mut()?;
        let Reverse((cost, state)) = cost_table.heap.pop()?;
        let mut work = SETTLING_WORK;
        if cost == cost_table.best[state as usize].0 {
            let mut edge_index = self.incoming_heads[state as usize];
            while let Some(edge) = self.edges.get(edge_index as usize) {
                let edge_cost = self.actions[usize::from(edge.action_index)].cost;
                cost_table.relax_edge(edge.source, cost.saturating_add(edge_cost), edge_index);
                (edge_index, work) = (edge.next_incoming, work + RELAXING_WORK);
            }
        }
        Some(work)
    }

    fn get_edge(&self, edge_index: u32) -> (Edge, &WeightedAction) {
        let edge = self.edges[edge_index as usize];
        (edge, &self.actions[usize::from(edge.action_index)])
    }

    /// Returns up to `max_plans` plans: the cheapest to `previous_goal`, if any, then the cheapest
    /// for each other first event. The search must have finished.
    pub fn extract_plans(&self, max_plans: usize) -> Vec<Plan> {
        let mut candidates = Vec::new();
        if let Some(cost_table) = self
            .cost_tables
            .get(1)
            .filter(|table| table.best[0].1 != NULL_INDEX)
        {
            candidates.push((cost_table.best[0].0, cost_table.best[0].1, cost_table));
        }
        let (previous_goal_count, cost_table) = (candidates.len(), &self.cost_tables[0]);
        for first_edge in
            (0..self.edges.len() as u32).take_while(|&index| self.get_edge(index).0.source == 0)
        {
            let (edge, action) = self.get_edge(first_edge);
            let remaining_cost = cost_table
                .best
                .get(edge.target as usize)
                .map_or(0, |entry| entry.0);
            if remaining_cost != u32::MAX {
                candidates.push((
                    remaining_cost.saturating_add(action.cost),
                    first_edge,
                    cost_table,
                ));
            }
        }
        candidates[previous_goal_count..].sort_by_key(|candidate| candidate.0);
        let mut events = Vec::new();
        candidates.retain(|candidate| {
            let event = self.get_edge(candidate.1).1.event_index;
            let is_new = !events.contains(&event);
            events.push(event);
            is_new
        });
        let build_plan = |(cost, first_edge, cost_table): (u32, u32, &CostTable)| {
            let next_edge = |&index: &u32| {
                Some(
                    cost_table
                        .best
                        .get(self.get_edge(index).0.target as usize)?
                        .1,
                )
            };
            let edges = std::iter::successors(Some(first_edge), next_edge);
            let action_indices = edges
                .map(|index| self.get_edge(index).1.action_index)
                .collect();
            Plan {
                action_indices,
                cost,
            }
        };
        candidates
            .into_iter()
            .take(max_plans)
            .map(build_plan)
            .collect()
    }
}

impl CostTable {
    fn relax_edge(&mut self, state: u32, cost: u32, edge: u32) {
        let best = &mut self.best[state as usize];
        if cost < best.0 {
            *best = (cost, edge);
            self.heap.push(Reverse((cost, state)));
        }
    }
}
