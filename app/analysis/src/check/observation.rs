//! Observations made during exploration, each with the first route that produced it.

use std::hash::BuildHasherDefault;

use indexmap::IndexMap;
use picnic_compiler::source_format;
use picnic_story::diagnostic::Span;
use picnic_story::model::{Invariant, NodeKind};
use picnic_story::tree::{self, RunningNode, Trace, TraceMark};
use picnic_story::{
    Id, Line, RandomSource, State, Sticker, Story, StoryArc, StoryEvent, StoryObject, Transition,
};
use rustc_hash::FxHasher;

use super::conflict::{self, Conflict};
use super::finding::{Finding, FindingBuilder, FindingKind};
use super::route::Route;
use super::route_store::{RouteStore, StoredRoute};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Observation {
    Step(TraceMark, Span),
    ArcPlayed(Id<StoryArc>),
    /// The first arc waits for the second, which claims the object if one is given.
    ArcPreempted(Id<StoryArc>, Id<StoryArc>, Option<Id<StoryObject>>),
    LineSpoken(Id<StoryObject>, Id<Line>),
    EndingReached(Id<()>),
    EndingReachedByTaps(Id<()>),
    StickerEarned(Id<Sticker>),
    RuleViolated(Id<Invariant>),
    Conflict(Conflict),
    /// The `Dominoes` step at this span could not deal a hand.
    DealFailed(Span),
}

impl Observation {
    pub fn from_event(story: &Story, event: &StoryEvent) -> Option<Self> {
        match event {
            StoryEvent::ArcStarted(arc) => Some(Self::ArcPlayed(*arc)),
            StoryEvent::LineStarted(speaker, line) => Some(Self::LineSpoken(*speaker, *line)),
            StoryEvent::RuleViolated(name) => story.rules.find(name).map(Self::RuleViolated),
            StoryEvent::StickerEarned(sticker) => Some(Self::StickerEarned(*sticker)),
            StoryEvent::StoryEnded(name) => story.endings.find(name).map(Self::EndingReached),
            _ => None,
        }
    }
}

/// Applies moves and holds the observations of the last one.
#[derive(Clone, Default)]
pub(super) struct Observer {
    pub observations: Vec<Observation>,
    pub events: Vec<StoryEvent>,
    trace: Trace,
}

impl Observer {
    pub fn apply_move(
        &mut self,
        story: &Story,
        state: &mut State,
        next_move: Transition,
        random_source: &mut dyn RandomSource,
    ) {
        self.events.clear();
        self.observations.clear();
        state.apply_transition(
            story,
            next_move,
            random_source,
            &mut self.events,
            Some(&mut self.trace),
        );
        let has_deal_failed = self
            .events
            .iter()
            .any(|event| matches!(event, StoryEvent::DealFailed(_)));
        if has_deal_failed {
            let mut failed_steps = self
                .trace
                .iter()
                .filter(|entry| entry.0 == TraceMark::Failed);
            let mut running_nodes = RunningNode::iter_all(story, state).map(|entry| entry.node);
            let dealer = running_nodes.find(|entry| matches!(entry.kind, NodeKind::Dominoes));
            let span = dealer
                .map(|entry| entry.origin)
                .or(failed_steps.next().map(|entry| entry.1));
            self.observations
                .push(Observation::DealFailed(span.unwrap_or_default()));
        }
        (self.observations).extend(
            self.trace
                .drain(..)
                .map(|(mark, step_span)| Observation::Step(mark, step_span)),
        );
        (self.observations).extend(
            self.events
                .iter()
                .filter_map(|event| Observation::from_event(story, event)),
        );
    }

    /// Adds the rules that `state` violates, and the arcs that it blocks among those for which
    /// `is_relevant` holds.
    pub fn observe_conditions(
        &mut self,
        story: &Story,
        state: &State,
        is_relevant: impl Fn(Id<StoryArc>) -> bool,
    ) {
        self.observations.extend(
            state
                .iter_violated_rules(story)
                .map(Observation::RuleViolated),
        );
        for (arc, _) in story.arcs.iter().filter(|entry| is_relevant(entry.0)) {
            let preemption = tree::find_blocking_arc(story, state, arc);
            (self.observations).extend(preemption.map(|(blocking_arc, object)| {
                Observation::ArcPreempted(arc, blocking_arc, object)
            }));
        }
    }

    /// Adds the conflicts between the running steps of `state`.
    pub fn observe_conflicts(&mut self, story: &Story, state: &State) {
        conflict::find_conflicts(story, state, &mut |conflict| {
            self.observations.push(Observation::Conflict(conflict))
        });
    }
}

/// All observations, in order of first occurrence.
#[derive(Default)]
pub(super) struct ObservationLog {
    observations: IndexMap<Observation, Option<StoredRoute>, BuildHasherDefault<FxHasher>>,
    routes: RouteStore,
}

impl ObservationLog {
    pub fn record(&mut self, observations: &[Observation], build_route: impl Fn() -> Route) {
        let mut handle = None;
        for &observation in observations {
            let store_route =
                || Some(*handle.get_or_insert_with(|| self.routes.insert(&build_route())));
            self.observations
                .entry(observation)
                .or_insert_with(store_route);
        }
    }

    /// Records `observation` without a route that reproduces it.
    pub fn record_without_route(&mut self, observation: Option<Observation>) {
        observation.map(|observation| self.observations.entry(observation).or_default());
    }

    pub fn contains(&self, observation: Observation) -> bool {
        self.observations.contains_key(&observation)
    }

    pub fn iter(&self) -> impl Iterator<Item = Observation> {
        self.observations.keys().copied()
    }

    pub fn find_route(&self, story: &Story, observation: Observation) -> Option<Route> {
        let route = self
            .routes
            .get_route((*self.observations.get(&observation)?)?);
        Some(route.minimize_for_observation(story, observation))
    }
}

/// Returns a problem for each observation that is a defect: a violated rule, a conflict, a failed
/// step or a failed deal.
pub(super) fn report_violations(story: &Story, observations: &ObservationLog) -> Vec<Finding> {
    let create_finding = |observation| {
        let find_route = || observations.find_route(story, observation);
        let builder = match observation {
            Observation::RuleViolated(rule) => {
                let message = format!("this rule is broken: {}", story.rules.name(rule));
                FindingBuilder::new(FindingKind::BrokenRule, story.rules[rule].origin, message)
            }
            Observation::Conflict(conflict) => conflict.to_finding_builder(story),
            Observation::Step(TraceMark::Failed, step)
                if !observations.contains(Observation::DealFailed(step)) =>
            {
                let reason = observations
                    .iter()
                    .find_map(|observation| match observation {
                        Observation::Step(TraceMark::MoveFailed(object, place), step_span)
                            if step_span == step =>
                        {
                            Some(format!(
                                ", because {}",
                                source_format::describe_location(story, object, place)
                            ))
                        }
                        _ => None,
                    });
                let message = format!("this step fails{}", reason.unwrap_or_default());
                FindingBuilder::new(FindingKind::FailedStep, step, message).with_help(
                    "satisfy the step's precondition first, or guard the step with an `If`",
                )
            }
            Observation::DealFailed(step) => {
                let simulation =
                    super::route::Simulation::replay_route(story, &find_route()?, |simulation| {
                        simulation.observer.observations.contains(&observation)
                    });
                let reason = simulation
                    .observer
                    .events
                    .iter()
                    .find_map(|event| match event {
                        StoryEvent::DealFailed(reason) => Some(reason),
                        _ => None,
                    });
                FindingBuilder::new(
                    FindingKind::DealFailed,
                    step,
                    format!("dealing fails: {}", reason?),
                )
            }
            _ => return None,
        };
        Some(builder.with_route(find_route()).build_problem(story))
    };
    observations.iter().filter_map(create_finding).collect()
}
