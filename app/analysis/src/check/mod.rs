//! The story checker: a model checker that finds dead ends, unreachable content and
//! other defects by running the runtime's own transitions from every reachable state.

mod ambiguous_rows;
mod blame;
mod conflict;
mod dead_ends;
mod finding;
mod graph;
mod histories;
mod markup;
mod missing_assets;
mod observation;
mod random_play;
mod route;
mod route_store;
mod starvation;
mod unreached;

use std::sync::Arc;

use graph::{MoveOptions, SearchStart, StateGraph};
use observation::{Observation, ObservationLog};
use picnic_story::{Playthrough, Script, ScriptRunner, ScriptStatus, Story};
use unreached::Certainty;

pub use finding::{Finding, FindingKind};
pub use graph::HandStatistics;
pub use starvation::{MeddlingStatistics, find_starvation};

/// A story whose first play has at most this many states is explored again, with inputs tried on every tick.
const MAX_STATES_FOR_PER_TICK_SEARCH: usize = 20_000;

/// The memory budget in bytes at effort 1, and the minimum budget.
const BYTES_PER_EFFORT: f32 = 1e9;
const MIN_MEMORY_BYTES: f32 = 3e7;

/// Limits on the search. Work is counted in steps rather than time, so reports are reproducible on
/// any machine.
#[derive(Clone, Copy, Debug)]
pub struct SearchBudget {
    work_units: u64,
    /// Approximate memory limit in bytes.
    memory_bytes: u64,
    game_count: u32,
}

impl SearchBudget {
    /// Returns `effort` times the default budget, which takes a few seconds.
    pub fn from_effort(effort: f32) -> Self {
        Self {
            work_units: (16e6 * effort) as u64,
            memory_bytes: (BYTES_PER_EFFORT * effort).max(MIN_MEMORY_BYTES) as u64,
            game_count: (200.0 * effort).ceil() as u32,
        }
    }

    fn divide_work(self, divisor: u64) -> Self {
        Self {
            work_units: self.work_units / divisor,
            ..self
        }
    }

    /// Returns the budget that remains while `graph` stays in memory.
    fn reserve_memory(self, graph: &StateGraph) -> Self {
        Self {
            memory_bytes: self.memory_bytes.saturating_sub(graph.estimate_bytes()),
            ..self
        }
    }
}

/// The progress of a check.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Coverage {
    /// The number of distinct states found by exhaustive search.
    pub state_count: usize,
    /// Every first play with fewer inputs than this has been explored.
    pub input_depth: usize,
    /// The number of random games played, with inputs on any tick and random dealer seeds.
    pub game_count: u32,
    /// The number of histories from which the story was explored. It is 1 for a story that
    /// remembers nothing between plays.
    pub history_count: usize,
}

/// The findings of a check, and the coverage that they are based on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Defects, in descending order of severity.
    pub problems: Vec<Finding>,
    /// Findings that may not be defects.
    pub notes: Vec<Finding>,
    /// How much of the state space was explored.
    pub coverage: Coverage,
    /// True if every move was tried from every discovered state.
    pub is_exhaustive: bool,
    /// True if inputs were tried on every tick, not only between events.
    pub is_on_every_tick: bool,
    /// True if a dealer or a planner drew a seed. Seeds can only be sampled.
    pub has_seeds: bool,
    /// The hands of dominoes that were explored, and those that were proved on their own.
    pub hands: HandStatistics,
    /// True if the search continued an interrupted domino game without a redeal.
    pub has_kept_hand: bool,
    /// The games of a player who never stops giving inputs. None is played if there is a dead end.
    pub meddling: MeddlingStatistics,
    /// The names of the arcs that played.
    pub arcs_reached: Vec<String>,
    /// The names of the endings that were reached.
    pub endings_reached: Vec<String>,
}

/// Explores `story` within `budget` and runs its `scripts`. `on_progress` is called periodically.
pub fn check_story(
    story: &Arc<Story>,
    scripts: Vec<Script>,
    budget: SearchBudget,
    on_progress: &mut dyn FnMut(Coverage),
) -> Report {
    let mut observations = ObservationLog::default();
    let analysis = analyze_plays(story, budget, &mut observations, on_progress);
    let PlayAnalysis {
        mut problems,
        mut notes,
        coverage,
        is_exhaustive,
        is_on_every_tick,
        has_seeds,
        hands,
        has_kept_hand,
    } = analysis;
    let is_complete = is_exhaustive && notes.is_empty();
    let meddling_game_count = if problems.is_empty() {
        budget.game_count
    } else {
        0
    };
    let (meddling, starvation_notes) = starvation::find_starvation(story, meddling_game_count);
    notes.extend(starvation_notes);
    let failures: Vec<_> = (scripts.into_iter())
        .filter_map(|script| run_script(story, script, &mut observations))
        .collect();
    problems.extend(observation::report_violations(story, &observations));
    let certainty = match (is_complete, has_seeds) {
        (true, false) => Certainty::Certain,
        (true, true) => Certainty::SomeSeeds,
        (false, _) => Certainty::Sampled,
    };
    unreached::find_unreached(story, &observations, certainty, &mut problems, &mut notes);
    problems.extend(failures);
    problems.extend(hands.unsound_seeds.first().map(|seed| {
        let message = format!("the hand of seed {seed}, or a redeal of it, does not finish the plot in every order of play");
        Finding::from_error(FindingKind::DealFailed, &message)
    }));
    problems.extend(markup::find_foreign_markup(story));
    problems.extend(ambiguous_rows::report_ambiguous_rows(story));
    missing_assets::find_missing_assets(
        story,
        &observations,
        is_complete && !has_seeds,
        &mut problems,
        &mut notes,
    );
    problems.sort_by_key(|finding| finding.kind);
    let arcs = story
        .arcs
        .iter()
        .filter(|entry| observations.contains(Observation::ArcPlayed(entry.0)));
    let endings = story
        .endings
        .iter()
        .filter(|entry| observations.contains(Observation::EndingReached(entry.0)));
    Report {
        problems,
        notes,
        coverage,
        is_exhaustive,
        is_on_every_tick,
        has_seeds,
        hands,
        has_kept_hand,
        meddling,
        arcs_reached: arcs
            .map(|entry| story.arcs.name(entry.0).to_owned())
            .collect(),
        endings_reached: (endings.map(|entry| story.endings.name(entry.0).to_owned())).collect(),
    }
}

/// The dead ends of the first play and the later ones, and the coverage that they are based on.
struct PlayAnalysis {
    problems: Vec<Finding>,
    notes: Vec<Finding>,
    coverage: Coverage,
    is_exhaustive: bool,
    is_on_every_tick: bool,
    has_seeds: bool,
    hands: HandStatistics,
    has_kept_hand: bool,
}

fn analyze_plays(
    story: &Story,
    budget: SearchBudget,
    observations: &mut ObservationLog,
    on_progress: &mut dyn FnMut(Coverage),
) -> PlayAnalysis {
    let (graph, incomplete_graph) = explore_story(story, budget, observations, on_progress);
    let mut coverage = graph.coverage;
    let mut report_game_count = |game_count| {
        coverage.game_count = game_count;
        on_progress(coverage);
    };
    let unfinished_routes =
        random_play::play_random_games(story, &graph, budget, observations, &mut report_game_count);
    let (notes, mut problems): (Vec<_>, Vec<_>) =
        (dead_ends::find_in_graph(story, &graph, observations).into_iter())
            .partition(|finding| finding.kind == FindingKind::NeedsTiming);
    if let Some(fine_graph) = incomplete_graph.filter(|_| problems.is_empty()) {
        problems = dead_ends::find_in_graph(story, &fine_graph, observations);
    }
    let tap_search = (graph.is_complete && notes.is_empty() && graph.has_tap_trap)
        .then(|| (graph.list_histories(), graph.move_options));
    let mut analysis = PlayAnalysis {
        problems,
        notes,
        coverage,
        is_exhaustive: graph.is_complete,
        is_on_every_tick: graph.move_options.tries_every_tick,
        has_seeds: graph.has_seeds,
        hands: graph.hands.clone(),
        has_kept_hand: graph.has_kept_hand,
    };
    // Each search below may use the whole memory budget.
    drop(graph);
    let problems = &mut analysis.problems;
    if problems.is_empty() {
        *problems = dead_ends::find_in_random_games(story, unfinished_routes, budget, observations);
    }
    if let Some(tap_search) = tap_search.filter(|_| problems.is_empty()) {
        *problems = dead_ends::find_tap_traps(story, tap_search, budget, observations);
    }
    analysis
}

/// Returns the per-tick graph if it is complete, or else the per-event graph and any incomplete
/// per-tick graph.
fn explore_story(
    story: &Story,
    budget: SearchBudget,
    observations: &mut ObservationLog,
    on_progress: &mut dyn FnMut(Coverage),
) -> (StateGraph, Option<StateGraph>) {
    let mut explore_with = |options| {
        StateGraph::explore(
            story,
            SearchStart::AllPlays,
            options,
            observations,
            on_progress,
        )
    };
    let coarse_graph = explore_with((MoveOptions::default(), budget));
    if !coarse_graph.is_complete
        || coarse_graph.first_play_state_count > MAX_STATES_FOR_PER_TICK_SEARCH
    {
        return (coarse_graph, None);
    }
    let move_options = MoveOptions {
        tries_every_tick: true,
        ..MoveOptions::default()
    };
    match explore_with((
        move_options,
        budget.divide_work(4).reserve_memory(&coarse_graph),
    )) {
        fine_graph if fine_graph.is_complete => (fine_graph, None),
        fine_graph => (coarse_graph, Some(fine_graph)),
    }
}

/// Runs `script`, and returns a finding if it fails. Records the script's coverage in `observations`.
fn run_script(
    story: &Arc<Story>,
    script: Script,
    observations: &mut ObservationLog,
) -> Option<Finding> {
    let (mut playthrough, mut events) = (Playthrough::new(story.clone(), 0), Vec::new());
    playthrough.trace = script.has_only_player_inputs().then(Vec::new);
    let mut runner = ScriptRunner::new(script);
    loop {
        let status = runner.tick(&mut playthrough, &mut events);
        if let Some(trace) = &mut playthrough.trace {
            let steps = trace
                .drain(..)
                .map(|(mark, step)| Observation::Step(mark, step));
            let new_observations = steps.chain(
                events
                    .iter()
                    .filter_map(|event| Observation::from_event(story, event)),
            );
            new_observations
                .for_each(|observation| observations.record_without_route(Some(observation)));
        }
        events.clear();
        match status {
            Ok(ScriptStatus::Finished) => return None,
            Ok(_) => {}
            Err(diagnostics) => {
                return Some(Finding::from_diagnostics(
                    FindingKind::FailingScript,
                    &diagnostics,
                ));
            }
        }
    }
}
