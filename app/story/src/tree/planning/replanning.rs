//! Plan invalidation, event costs, and the per-tick search budget.

use std::sync::Arc;

use super::get_action_and_event;
use crate::event::StoryEvent;
use crate::model::{Id, Story, Variable};
use crate::planner::{Plan, PlanSearch, WeightedAction};
use crate::random::SeededRng;
use crate::state::{PlannerPhase, PlannerProgress, PlannerState, PlanningInputs, SearchCache};
use crate::tree::TickContext;

/// In planner work units. Changing it changes the tick at which a plan is ready.
const WORK_PER_TICK: usize = 150_000;
/// Costs are fixed-point numbers with this many units per point.
const COST_SCALE: i64 = 10;

impl TickContext<'_> {
    /// Discards the plan if the planning inputs have changed.
    pub(super) fn invalidate_stale_plan(&mut self, planner: &mut PlannerState) {
        let (domain, board) = (&self.story.planner, &*self.board);
        let facts = domain.facts.iter().enumerate();
        let facts =
            facts.filter(|(_, (object, attribute))| board[*object].attributes.contains(*attribute));
        let crowds = domain.crowds.iter().map(|(id, crowd)| {
            u32::from(
                crowd
                    .members
                    .iter()
                    .any(|&member| self.is_available_in_crowd(member)),
            ) << id.index()
        });
        let preferences = domain
            .preference_variables
            .iter()
            .map(|variable| board.variables[variable.index()]);
        let inputs = PlanningInputs {
            facts: facts.map(|fact| fact.0).collect(),
            available_crowds: crowds.sum(),
            preferences: preferences.collect(),
            is_choosing: (domain.choice_condition.as_ref())
                .is_some_and(|condition| board.evaluate(condition, &[])),
        };
        let progress = &mut planner.progress;
        if inputs != progress.inputs {
            // Otherwise a change of preferences could never change the ending.
            progress
                .goal
                .take_if(|_| inputs.preferences != progress.inputs.preferences);
            self.stop_offering(&mut progress.phase);
            (progress.inputs, progress.phase) = (inputs, PlannerPhase::NeedsPlan);
            self.abort_invalid_actions(planner);
        }
    }

    pub(super) fn advance_search(&mut self, planner: &mut PlannerState) {
        let story = self.story;
        let mut running_actions = planner
            .running_actions
            .iter()
            .map(|entry| get_action_and_event(story, entry.0));
        let must_wait =
            running_actions.any(|(_, event)| event.is_goal || planner.progress.inputs.is_choosing);
        let (ticks, mut cache) = match &mut planner.progress.phase {
            PlannerPhase::NeedsPlan if !must_wait => (0, SearchCache::default()),
            PlannerPhase::Planning {
                ticks,
                is_due: true,
                cache,
            } => (ticks.saturating_add(1), std::mem::take(cache)),
            _ => return,
        };
        if ticks > 0 {
            let start_search = || Arc::new((build_search(story, planner), 0));
            let (search, completed_ticks) = Arc::make_mut(cache.0.get_or_insert_with(start_search));
            while *completed_ticks < ticks {
                *completed_ticks += 1;
                if search.run_for_budget(WORK_PER_TICK) {
                    return self.adopt_plans(
                        search.extract_plans(story.planner.max_choices),
                        &mut planner.progress,
                    );
                }
            }
        }
        planner.progress.phase = PlannerPhase::Planning {
            ticks,
            is_due: false,
            cache,
        };
    }

    fn adopt_plans(&mut self, mut plans: Vec<Plan>, progress: &mut PlannerProgress) {
        let domain = &self.story.planner;
        let get_goal = |plan: &Plan| {
            domain.actions[usize::from(plan.action_indices[plan.action_indices.len() - 1])].event
        };
        let goal = plans.first().map(get_goal);
        self.events.push(StoryEvent::PlanComputed(
            goal.map(|event| domain.events.name(event).to_owned()),
        ));
        progress.goal = goal.map(|event| event.index() as u16);
        progress.phase = match (plans.len(), progress.inputs.is_choosing) {
            (0, _) => PlannerPhase::NoPlan,
            (1, true) => PlannerPhase::executing(vec![plans[0].action_indices[0]]),
            (_, false) => PlannerPhase::executing(plans.swap_remove(0).action_indices),
            (_, true) => PlannerPhase::Offering {
                options: plans
                    .iter()
                    .map(|plan| (plan.action_indices[0], get_goal(plan).index() as u16))
                    .collect(),
                read_count: None,
                is_speaking: false,
            },
        };
    }
}

impl PlannerState {
    /// Runs a complete search and returns up to `max_plans` plans.
    pub fn compute_plans(&self, story: &Story, max_plans: usize) -> Vec<Plan> {
        let mut search = build_search(story, self);
        while !search.run_for_budget(WORK_PER_TICK) {}
        search.extract_plans(max_plans)
    }
}

/// Builds a search that starts from the facts after the running actions' effects.
fn build_search(
    story: &Story,
    PlannerState {
        progress,
        running_actions,
        ..
    }: &PlannerState,
) -> PlanSearch {
    let (domain, inputs) = (&story.planner, &progress.inputs);
    let get_preference = |variable: Id<Variable>| {
        let mut preferences = domain.preference_variables.iter().zip(&inputs.preferences);
        preferences
            .find(|entry| *entry.0 == variable)
            .map_or(0, |entry| i64::from(*entry.1))
    };
    let haste = domain.haste_variable.map_or(0, get_preference).max(0);
    let mut rng = SeededRng::new(progress.seed);
    let mut draw_noise =
        |scale: i64| rng.next_below(domain.cost_noise as usize * scale as usize + 1) as i64;
    let costs: Vec<_> = (domain.events.iter())
        .map(|(_, event)| {
            let preference_bonus: i64 = event
                .preference_weights
                .iter()
                .map(|&(variable, weight)| get_preference(variable) * i64::from(weight))
                .sum();
            COST_SCALE * (i64::from(event.cost) * (1 + haste) - preference_bonus)
                + draw_noise(COST_SCALE)
        })
        .collect();
    let weighted_actions = (domain.actions.iter().zip(0..)).filter_map(|(action, action_index)| {
        let event = &domain.events[action.event];
        // A smaller noise term breaks ties between casts.
        let cost = costs[action.event.index()].clamp(1, 1_000_000) + draw_noise(COST_SCALE / 5);
        let weighted_action = WeightedAction {
            action_index,
            event_index: action.event.index() as u16,
            is_goal: event.is_goal,
            operator: action.operator,
            cost: cost as u32,
        };
        event
            .crowd_role
            .is_none_or(|(_, crowd)| inputs.available_crowds >> crowd.index() & 1 == 1)
            .then_some(weighted_action)
    });
    let operators = running_actions
        .iter()
        .map(|entry| get_action_and_event(story, entry.0).0.operator);
    let initial_facts = operators.fold(inputs.facts, |facts, operator| operator.apply(facts));
    PlanSearch::new(initial_facts, weighted_actions.collect(), progress.goal)
}
