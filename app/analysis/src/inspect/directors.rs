//! Reports the internal state of the directors.

use picnic_story::model::{Interval, NodeKind};
use picnic_story::state::{Cursor, PlannerState};
use picnic_story::tree::RunningNode;
use picnic_story::{Beat, Id, State, Story};

/// Maximum number of planner paths reported.
const MAX_PLANNER_PATHS: usize = 4;

/// Returns the current beat of each running dialogue.
pub fn get_current_beats(story: &Story, state: &State) -> Vec<Id<Beat>> {
    let get_beat = |position: RunningNode| match position.cursor {
        Cursor::InDialogue(dialogue_state) => dialogue_state.current_beat(story),
        _ => None,
    };
    RunningNode::iter_all(story, state)
        .filter_map(get_beat)
        .collect()
}

/// One interval of a network that is playing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IntervalReport {
    /// The network's name.
    pub network: String,
    /// The interval's name.
    pub name: String,
    /// True for a sensor, false for an action.
    pub is_sensor: bool,
    /// Whether the interval has ended, is running or has not started.
    pub phase: IntervalPhase,
}

/// The position of an interval relative to the current tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum IntervalPhase {
    Past,
    Now,
    Future,
}

/// Returns the sensor and action intervals of every running network.
pub fn report_intervals(story: &Story, state: &State) -> Vec<IntervalReport> {
    let mut reports = Vec::new();
    for position in RunningNode::iter_all(story, state) {
        let (NodeKind::Intervals(id), Cursor::InNetwork(timeline)) =
            (&position.node.kind, position.cursor)
        else {
            continue;
        };
        let (network, [past, now]) = (&story.networks[*id], timeline.past_and_now_masks());
        for (index, (interval, (name, _))) in
            network.intervals.iter().zip(&network.labels).enumerate()
        {
            reports.extend(
                (!matches!(interval, Interval::Passive)).then(|| IntervalReport {
                    network: story.networks.name(*id).to_owned(),
                    name: name.clone(),
                    is_sensor: matches!(interval, Interval::Sensor(_)),
                    phase: match (past >> index & 1, now >> index & 1) {
                        (1, _) => IntervalPhase::Past,
                        (_, 1) => IntervalPhase::Now,
                        _ => IntervalPhase::Future,
                    },
                }),
            );
        }
    }
    reports
}

/// The state of the planner director. Each event is formatted with its cast.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlannerReport {
    /// The events that are playing.
    pub running_events: Vec<String>,
    /// The events that are planned to play next.
    pub plan: Vec<String>,
    /// The best paths to a goal, each with a different first event, in ascending cost.
    pub paths: Vec<PlannerPath>,
}

/// A sequence of events that reaches a goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlannerPath {
    /// The events in order, ending with the goal.
    pub events: Vec<String>,
    /// The planner's score for the path. Lower is better.
    pub cost: u32,
}

/// Returns the planner's state, or `None` if it is not running. This replans, which takes about 1
/// ms.
pub fn report_planner(story: &Story, state: &State) -> Option<PlannerReport> {
    let planner_state: &PlannerState =
        RunningNode::iter_all(story, state).find_map(|position| match position.cursor {
            Cursor::InPlanner(planner_state) => Some(planner_state),
            _ => None,
        })?;
    let format_actions = |actions: &[u16]| {
        let actions = actions
            .iter()
            .filter_map(|&index| story.planner.actions.get(usize::from(index)));
        let format_action = |action: &picnic_story::model::GroundedAction| {
            let cast: Vec<_> = action
                .cast
                .iter()
                .map(|&place| story.location_name(place))
                .collect();
            format!(
                "{} [{}]",
                story.planner.events.name(action.event),
                cast.join(", ")
            )
        };
        actions.map(format_action).collect()
    };
    let [running_events, plan] = planner_state
        .list_running_and_planned()
        .map(|actions| format_actions(&actions));
    let paths = planner_state
        .compute_plans(story, MAX_PLANNER_PATHS)
        .into_iter();
    let paths = paths.map(|path| PlannerPath {
        events: format_actions(&path.action_indices),
        cost: path.cost,
    });
    Some(PlannerReport {
        running_events,
        plan,
        paths: paths.collect(),
    })
}
