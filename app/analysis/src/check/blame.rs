//! Selects the source line to report for a state that cannot reach an ending.

use std::collections::HashSet;

use picnic_story::diagnostic::Span;
use picnic_story::model::{Interval, NodeKind};
use picnic_story::state::Cursor;
use picnic_story::tree::{RunningNode, TraceMark};
use picnic_story::{Input, Story, StoryEvent, Transition};

use super::observation::{Observation, ObservationLog};
use super::route::{Route, Simulation};

/// Maximum number of events simulated to find the steady state.
const MAX_SIMULATED_EVENTS: usize = 3000;

/// The state that a story reaches when the player takes each offered choice, gives each input that it
/// asks for, and gives no other.
pub(super) struct SteadyState {
    pub route: Route,
    pub span: Span,
    /// Describes what happens at `span`.
    pub description: &'static str,
    /// True if no further event occurs without input.
    pub is_idle: bool,
}

/// How likely a step is to be the cause, in ascending order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum BlameRank {
    /// A wait inside a loop, typical of background activity.
    BackgroundWait,
    InfiniteLoop,
    Director,
    Wait,
    Planner,
    UnsatisfiedWait,
}

impl SteadyState {
    pub fn from_route(story: &Story, route: &Route, observations: &ObservationLog) -> Self {
        let last_span = std::cell::Cell::new(None);
        let mut simulation = Simulation::replay_route(story, route, |simulation| {
            last_span.set(find_innermost_step(story, simulation).or(last_span.get()));
            false
        });
        let (mut visited_hashes, mut taken_choices, mut last_span) =
            (HashSet::new(), Vec::new(), last_span.get());
        let mut decisive_event = None;
        while visited_hashes.len() < MAX_SIMULATED_EVENTS && decisive_event.is_none() {
            let is_new = visited_hashes.insert(simulation.state.compute_hash());
            let untried_choice = simulation
                .state
                .board
                .offered_choices
                .iter()
                .find(|choice| !taken_choices.contains(*choice))
                .copied();
            let prompted_input = (simulation
                .state
                .board
                .prompts
                .iter()
                .map(|prompt| prompt.input))
            .find(|&input| is_new && simulation.state.has_handler_for(story, input));
            let next_move = match (simulation.state.ticks_until_event(), untried_choice) {
                (Some(ticks), _) if is_new => Transition::Wait(ticks),
                (_, Some(choice)) => {
                    taken_choices.push(choice);
                    Transition::Input(Input::Choose(choice))
                }
                _ if let Some(input) = prompted_input => Transition::Input(input),
                _ => break,
            };
            let previous = simulation.clone();
            simulation.apply_move(next_move);
            if simulation.state.board.ending.is_some() {
                simulation = previous;
                break;
            }
            decisive_event = find_decisive_event(story, &previous, &simulation);
            last_span = find_innermost_step(story, &simulation).or(last_span);
        }
        let is_idle = simulation.state.ticks_until_event().is_none()
            && simulation.state.board.offered_choices.is_empty();
        let fallback_description = if is_idle {
            "the story stops here"
        } else {
            "the story loops here"
        };
        let (span, description) = (decisive_event.or_else(|| {
            Some((
                select_blamed_span(story, &simulation, observations, is_idle)?,
                fallback_description,
            ))
        }))
        .or(last_span.map(|span| (span, "no step runs after this step")))
        .unwrap_or((Span::START, "no step runs"));
        Self {
            route: simulation.route,
            span,
            description,
            is_idle,
        }
    }
}

/// Returns the span of the current step of the highest-priority arc.
fn find_innermost_step(story: &Story, simulation: &Simulation) -> Option<Span> {
    let arc = RunningNode::iter_arc_roots(story, &simulation.state).next()?;
    Some(arc.iter_subtree(story).last()?.node.origin)
}

/// Returns an event of the last move that explains the problem better than the final position does.
fn find_decisive_event(
    story: &Story,
    previous: &Simulation,
    simulation: &Simulation,
) -> Option<(Span, &'static str)> {
    let failed_step = simulation
        .observer
        .observations
        .iter()
        .find_map(|observation| match *observation {
            Observation::Step(TraceMark::Failed, step) => Some(step),
            _ => None,
        });
    let find_web_position = || {
        RunningNode::iter_all(story, &simulation.state)
            .find(|position| matches!(position.node.kind, NodeKind::Web))
    };
    simulation
        .observer
        .events
        .iter()
        .find_map(|event| match *event {
            StoryEvent::ArcFailed(..) => Some((failed_step?, "this step fails")),
            StoryEvent::PlanComputed(None) => Some((
                find_web_position()?.node.origin,
                "the web can reach none of its goals",
            )),
            // An arc whose condition no longer holds ended normally.
            StoryEvent::ArcFinished(arc)
                if simulation
                    .state
                    .board
                    .evaluate(&story.arcs[arc].condition, &[]) =>
            {
                let arc_position = RunningNode::iter_arc_roots(story, &previous.state)
                    .find(|position| position.instance.scene == story.arcs[arc].scene);
                let scenes = arc_position?
                    .iter_subtree(story)
                    .map(|position| &story.scenes[position.instance.scene]);
                let beat = scenes.filter(|scene| scene.beat.is_some()).last()?;
                Some((
                    beat.origin,
                    "the dialogue ends after this beat and restarts",
                ))
            }
            _ => None,
        })
}

fn select_blamed_span(
    story: &Story,
    simulation: &Simulation,
    observations: &ObservationLog,
    is_idle: bool,
) -> Option<Span> {
    let mut candidates = Vec::new();
    let arcs: Vec<_> = RunningNode::iter_arc_roots(story, &simulation.state).collect();
    // `max_by_key` returns the last of equal elements, which must be the deepest step of the
    // highest-priority arc.
    for &arc in arcs.iter().rev() {
        collect_candidates(story, arc, observations, (is_idle, false), &mut candidates);
    }
    let best_candidate = candidates
        .into_iter()
        .max_by_key(|candidate| candidate.0)
        .map(|candidate| candidate.1);
    let find_arc = |arc: &RunningNode| {
        story
            .arcs
            .iter()
            .find(|entry| entry.1.scene == arc.instance.scene)
    };
    best_candidate.or(arcs.first().and_then(find_arc).map(|entry| entry.1.origin))
}

fn collect_candidates(
    story: &Story,
    position: RunningNode,
    observations: &ObservationLog,
    (is_idle, is_in_loop): (bool, bool),
    candidates: &mut Vec<(BlameRank, Span)>,
) {
    let (node, scene) = (position.node, &story.scenes[position.instance.scene]);
    let is_never_satisfied =
        |step| !observations.contains(Observation::Step(TraceMark::Passed, step));
    let demote_in_loop = |rank| {
        if is_in_loop {
            BlameRank::BackgroundWait
        } else {
            rank
        }
    };
    let is_infinite_loop = matches!(node.kind, NodeKind::Repeat(None, _));
    match (&node.kind, position.cursor) {
        (NodeKind::Until(_) | NodeKind::Await(_), _)
            if !node.is_hold() && is_never_satisfied(node.origin) =>
        {
            candidates.push((BlameRank::UnsatisfiedWait, node.origin));
        }
        (NodeKind::Until(_) | NodeKind::Await(_) | NodeKind::Shot(..), _) => {
            candidates.push((demote_in_loop(BlameRank::Wait), node.origin))
        }
        (NodeKind::Intervals(network), Cursor::InNetwork(timeline)) => {
            let (network, [past, _]) = (&story.networks[*network], timeline.past_and_now_masks());
            candidates.push((demote_in_loop(BlameRank::Director), scene.origin));
            for (index, (interval, &(_, span))) in
                network.intervals.iter().zip(&network.labels).enumerate()
            {
                if matches!(interval, Interval::Sensor(_))
                    && past >> index & 1 == 0
                    && !is_in_loop
                    && is_never_satisfied(span)
                {
                    candidates.push((BlameRank::UnsatisfiedWait, span));
                }
            }
        }
        (NodeKind::Web, _) => candidates.push((BlameRank::Planner, node.origin)),
        (NodeKind::Dominoes, _) => candidates.push((BlameRank::Director, node.origin)),
        _ if is_infinite_loop && !is_idle => {
            candidates.push((BlameRank::InfiniteLoop, node.origin))
        }
        _ if position.is_scene_root(story) && scene.beat.is_some() => {
            candidates.push((BlameRank::Director, scene.origin))
        }
        _ => {}
    }
    for child in position.list_children(story) {
        collect_candidates(
            story,
            child,
            observations,
            (is_idle, is_in_loop || is_infinite_loop),
            candidates,
        );
    }
}
