//! Dead ends and loops: the states from which no ending can be reached.

use std::collections::HashSet;
use std::sync::Arc;

use picnic_compiler::source_format::format_seconds;
use picnic_story::{PlayHistory, Story};

use super::blame::SteadyState;
use super::finding::{Finding, FindingBuilder, FindingKind};
use super::graph::{MoveOptions, SearchStart, StateGraph};
use super::histories::describe_history;
use super::observation::ObservationLog;
use super::route::{Route, Simulation};
use super::{SearchBudget, random_play};

const MAX_FINDINGS: usize = 5;
const MAX_DESCRIBED_INPUTS: usize = 4;

/// What is known about the state at the end of a route.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Proved,
    Suspected,
    /// Only an input between two events makes progress.
    NeedsTiming,
    NeedsMoreThanTaps,
}

/// Reports the traps in `graph`. Each is first played at random, in case an input on another tick
/// escapes it.
pub(super) fn find_in_graph(
    story: &Story,
    graph: &StateGraph,
    observations: &ObservationLog,
) -> Vec<Finding> {
    let routes = graph.trap_routes.iter().cloned();
    create_findings(story, routes, observations, |route| {
        let can_escape = || {
            random_play::can_reach_ending(story, &Simulation::replay_route(story, route, |_| false))
        };
        match !graph.move_options.tries_every_tick && can_escape() {
            true => Verdict::NeedsTiming,
            false => Verdict::Proved,
        }
    })
}

/// Reports the states that taps can enter but only other inputs can leave.
pub(super) fn find_tap_traps(
    story: &Story,
    (histories, move_options): (Vec<Arc<PlayHistory>>, MoveOptions),
    budget: SearchBudget,
    observations: &ObservationLog,
) -> Vec<Finding> {
    let move_options = MoveOptions {
        is_tap_only: true,
        ..move_options
    };
    let start = SearchStart::Histories(histories);
    let tap_graph = StateGraph::explore(
        story,
        start,
        (move_options, budget),
        &mut ObservationLog::default(),
        &mut |_| {},
    );
    // If taps reach no ending from the initial state, each ending is reported separately instead.
    let routes = tap_graph
        .trap_routes
        .into_iter()
        .filter(|route| route.ticks > 0);
    create_findings(story, routes, observations, |_| Verdict::NeedsMoreThanTaps)
}

/// Minimises each unfinished random game, then explores from its last state to prove that it is a
/// trap.
pub(super) fn find_in_random_games(
    story: &Story,
    unfinished_routes: Vec<Route>,
    budget: SearchBudget,
    observations: &ObservationLog,
) -> Vec<Finding> {
    let classify = |route: Route| {
        let route = route.minimize(|route| {
            let simulation = Simulation::replay_route(story, route, |_| false);
            (!random_play::can_reach_ending(story, &simulation)).then_some(simulation.route)
        });
        let Simulation { state, route, .. } = Simulation::replay_route(story, &route, |_| false);
        let options = (MoveOptions::default(), budget.divide_work(8));
        let subgraph = StateGraph::explore(
            story,
            SearchStart::EndOfRoute(Box::new(state), route.clone()),
            options,
            &mut ObservationLog::default(),
            &mut |_| {},
        );
        let verdict = if subgraph.is_complete && !subgraph.has_kept_hand {
            Verdict::Proved
        } else {
            Verdict::Suspected
        };
        (!subgraph.has_ending()).then_some((route, verdict))
    };
    let first_trap = unfinished_routes.into_iter().find_map(classify);
    first_trap.map_or_else(Vec::new, |(route, verdict)| {
        create_findings(story, [route].into_iter(), observations, |_| verdict)
    })
}

fn create_findings(
    story: &Story,
    routes: impl Iterator<Item = Route>,
    observations: &ObservationLog,
    classify: impl Fn(&Route) -> Verdict,
) -> Vec<Finding> {
    let mut reported_spans = HashSet::new();
    let create_finding = |route: Route| {
        let steady_state = SteadyState::from_route(story, &route, observations);
        if !reported_spans.insert(steady_state.span) {
            return None;
        }
        let trap_kind = if steady_state.is_idle {
            FindingKind::DeadEnd
        } else {
            FindingKind::Loop
        };
        let (kind, conclusion) = match classify(&route) {
            Verdict::Proved => (
                trap_kind,
                "no ending can be reached, whatever the player does",
            ),
            Verdict::Suspected => (trap_kind, "no path to an ending was found"),
            Verdict::NeedsTiming => (
                FindingKind::NeedsTiming,
                "only a precisely timed input advances the story",
            ),
            Verdict::NeedsMoreThanTaps => (
                FindingKind::NeedsMoreThanTaps,
                "a child who only taps can reach no ending",
            ),
        };
        let builder = FindingBuilder::new(
            kind,
            steady_state.span,
            format!("{}, and {conclusion}", steady_state.description),
        );
        let builder = builder
            .with_help(describe_history(&route.history) + &describe_route(story, &route))
            .with_route(Some(steady_state.route));
        Some(if kind == FindingKind::NeedsTiming {
            builder.build_note(story)
        } else {
            builder.build_problem(story)
        })
    };
    routes
        .filter_map(create_finding)
        .take(MAX_FINDINGS)
        .collect()
}

fn describe_route(story: &Story, route: &Route) -> String {
    let omitted_count = route.inputs.len().saturating_sub(MAX_DESCRIBED_INPUTS);
    let descriptions: Vec<_> = route.inputs[omitted_count..]
        .iter()
        .map(|entry| entry.1.format_description(story))
        .collect();
    let omission_text = if omitted_count > 0 {
        "gives other inputs, and then "
    } else {
        ""
    };
    match route.ticks {
        0 => "the problem exists in the initial state".to_owned(),
        ticks if descriptions.is_empty() => format!(
            "the problem is unavoidable once the player has done nothing for {} s",
            format_seconds(ticks)
        ),
        ticks => format!(
            "the problem is unavoidable once the player {omission_text}{}, by {} s",
            descriptions.join(", and then "),
            format_seconds(ticks)
        ),
    }
}
