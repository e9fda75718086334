//! Compares the planner with exhaustive search on small random domains.

use super::{FactSet, Operator, Plan, PlanSearch, WeightedAction};

/// The range spans both `u64` words of a `FactSet`.
const FACT_RANGE: std::ops::Range<usize> = 62..66;

fn generate_actions(rng: &mut fastrand::Rng) -> Vec<WeightedAction> {
    let generate_action = |action_index: u16| {
        let (mut operator, event_index) = (Operator::default(), action_index / 2);
        let is_goal = event_index < 2;
        for fact in rng.choose_multiple(FACT_RANGE, if is_goal { 3 } else { 2 }) {
            operator.add_precondition(fact, rng.bool());
        }
        for fact in rng.choose_multiple(FACT_RANGE, 2) {
            operator.add_effect(fact, rng.bool());
        }
        WeightedAction {
            action_index,
            event_index,
            is_goal,
            operator,
            cost: rng.u32(1..20),
        }
    };
    (0..16).map(generate_action).collect()
}

/// Returns the minimum cost of an acyclic path to `goal`, or to any goal for `None`.
fn find_min_cost(
    actions: &[WeightedAction],
    path: &mut Vec<FactSet>,
    goal: Option<u16>,
) -> Option<u32> {
    let facts = *path.last().unwrap();
    let applicable_actions = actions
        .iter()
        .filter(|action| action.operator.is_applicable(facts));
    let costs = applicable_actions.filter_map(|action| {
        let next_facts = action.operator.apply(facts);
        if action.is_goal {
            return goal
                .is_none_or(|goal_event| goal_event == action.event_index)
                .then_some(action.cost);
        } else if path.contains(&next_facts) {
            return None;
        }
        path.push(next_facts);
        let remaining_cost = find_min_cost(actions, path, goal);
        path.pop();
        Some(action.cost + remaining_cost?)
    });
    costs.min()
}

fn find_min_cost_from(actions: &[WeightedAction], start: FactSet, event: u16) -> Option<u32> {
    let is_first_action = |action: &&WeightedAction| {
        action.event_index == event && action.operator.is_applicable(start)
    };
    let compute_cost = |first_action: &WeightedAction| match first_action.operator.apply(start) {
        _ if first_action.is_goal => Some(first_action.cost),
        next_facts if next_facts == start => None,
        next_facts => {
            Some(first_action.cost + find_min_cost(actions, &mut vec![next_facts], None)?)
        }
    };
    actions
        .iter()
        .filter(is_first_action)
        .filter_map(compute_cost)
        .min()
}

fn assert_plan_is_valid(actions: &[WeightedAction], mut facts: FactSet, plan: &Plan) {
    let steps: Vec<_> = plan
        .action_indices
        .iter()
        .map(|&index| actions[index as usize])
        .collect();
    for (position, action) in steps.iter().enumerate() {
        assert!(action.operator.is_applicable(facts));
        assert_eq!(action.is_goal, position + 1 == steps.len());
        facts = action.operator.apply(facts);
    }
    assert_eq!(steps.iter().map(|step| step.cost).sum::<u32>(), plan.cost);
}

#[test]
fn plans_match_brute_force_for_any_work_budget() {
    let mut rng = fastrand::Rng::with_seed(2);
    let (mut multi_plan_count, mut retained_goal_count) = (0, 0);
    for _ in 0..600 {
        let actions = generate_actions(&mut rng);
        let start: FactSet = FACT_RANGE.filter(|_| rng.bool()).collect();
        let (max_plans, previous_goal) = (rng.usize(1..=4), rng.bool().then_some(0));
        let [plans, unbudgeted_plans] = [1, usize::MAX].map(|budget| {
            let mut search = PlanSearch::new(start, actions.clone(), previous_goal);
            while !search.run_for_budget(budget) {}
            search.extract_plans(max_plans)
        });
        assert_eq!(plans, unbudgeted_plans);
        plans
            .iter()
            .for_each(|other_plan| assert_plan_is_valid(&actions, start, other_plan));

        let first_event = |plan: &Plan| actions[plan.action_indices[0] as usize].event_index;
        let previous_goal_cost =
            previous_goal.and_then(|_| find_min_cost(&actions, &mut vec![start], previous_goal));
        let used_event = previous_goal_cost.map(|_| first_event(&plans[0]));
        let mut other_costs: Vec<_> = (0..8)
            .filter(|&event| Some(event) != used_event)
            .filter_map(|event| find_min_cost_from(&actions, start, event))
            .collect();
        other_costs.sort_unstable();
        let expected = previous_goal_cost
            .iter()
            .chain(&other_costs)
            .take(max_plans)
            .copied();
        assert!(
            plans.iter().map(|other_plan| other_plan.cost).eq(expected),
            "{plans:?}"
        );
        for (position, plan) in plans.iter().enumerate() {
            assert!(
                plans[..position]
                    .iter()
                    .all(|other_plan| first_event(other_plan) != first_event(plan))
            );
        }
        if previous_goal_cost.is_some() {
            assert_eq!(
                Some(plans[0].action_indices.last().unwrap() / 2),
                previous_goal
            );
            retained_goal_count += usize::from(
                other_costs.first() < previous_goal_cost.as_ref() && !other_costs.is_empty(),
            );
        }
        multi_plan_count += usize::from(plans.len() >= 3);
    }
    assert!(
        multi_plan_count > 30 && retained_goal_count > 10,
        "{multi_plan_count} {retained_goal_count}"
    );
}

#[test]
fn irrelevant_actions_are_pruned() {
    // 40 one-shot actions, of which the last six must run in order.
    let build_action = |action_index: u16| {
        let (mut operator, fact) = (Operator::default(), usize::from(action_index));
        operator.add_precondition(fact, false);
        operator.add_effect(fact, true);
        if action_index > 34 {
            operator.add_precondition(fact - 1, true);
        }
        WeightedAction {
            action_index,
            event_index: action_index,
            is_goal: action_index == 39,
            operator,
            cost: 1,
        }
    };
    let mut search = PlanSearch::new(
        FactSet::default(),
        (0..40).map(build_action).collect(),
        None,
    );
    assert!(search.run_for_budget(1_000_000));
    assert_eq!(
        search.extract_plans(1)[0].action_indices,
        [34, 35, 36, 37, 38, 39]
    );
}
