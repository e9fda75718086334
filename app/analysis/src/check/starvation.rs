//! Starvation: an ending stays reachable, but continual input keeps the story from reaching it.

use std::cmp::Reverse;
use std::mem::discriminant;
use std::sync::Arc;

use indexmap::IndexMap;
use picnic_story::diagnostic::Span;
use picnic_story::random::RecordingRng;
use picnic_story::{
    Id, Input, PlayHistory, SeededRng, State, Story, StoryArc, StoryEvent, Transition,
};

use super::finding::{Finding, FindingBuilder, FindingKind};
use super::route::Route;
use crate::meddling::{MeddlingPlayer, TIMEOUT_MINUTES, TIMEOUT_TICKS};

/// The number of consecutive games that share a history, as one child's plays do.
const PLAYS_PER_HISTORY: u32 = 3;
const MAX_DESCRIBED_ENTRIES: usize = 4;

/// The results of the games of a [`MeddlingPlayer`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MeddlingStatistics {
    /// The duration in ticks of each game that reached an ending, in ascending order.
    pub durations: Vec<u64>,
    /// The number of games that timed out. An input mix is not played again after a timeout.
    pub timeout_count: usize,
}

impl MeddlingStatistics {
    /// Returns the median and the maximum of `durations`, or `None` if no game reached an ending.
    pub fn get_median_and_max(&self) -> Option<[u64; 2]> {
        let max_ticks = *self.durations.last()?;
        Some([self.durations[self.durations.len() / 2], max_ticks])
    }
}

/// One game of a [`MeddlingPlayer`].
struct Game {
    state: State,
    route: Route,
    /// The approximate ticks for which each arc was the playing arc of highest priority.
    arc_ticks: IndexMap<Id<StoryArc>, u64>,
    /// The number of times that each input started or stopped an arc, caused a new plan, or
    /// repeated a domino scene.
    disruption_counts: IndexMap<Input, u64>,
}

/// Plays up to `game_count` games, and returns a note for each input mix that times out.
pub fn find_starvation(story: &Story, game_count: u32) -> (MeddlingStatistics, Vec<Finding>) {
    let (mut statistics, mut notes) = (MeddlingStatistics::default(), Vec::new());
    let (mut history, mut starved_mixes) = (Arc::default(), Vec::new());
    for seed in 0..game_count {
        if seed.is_multiple_of(PLAYS_PER_HISTORY) {
            history = Arc::default();
        }
        let mut player = MeddlingPlayer::new(story, seed.into());
        if starved_mixes.contains(&discriminant(&player.mix())) {
            continue;
        }
        let game = play_game(story, &mut player, &history, seed.into());
        history = Arc::new(history.with_play(story, &game.state));
        if game.state.board.ending.is_some() {
            statistics.durations.push(game.route.ticks);
        } else {
            starved_mixes.push(discriminant(&player.mix()));
            notes.push(create_finding(story, &player, game));
        }
    }
    statistics.durations.sort_unstable();
    statistics.timeout_count = notes.len();
    (statistics, notes)
}

fn play_game(
    story: &Story,
    player: &mut MeddlingPlayer,
    history: &Arc<PlayHistory>,
    seed: u64,
) -> Game {
    let mut game = Game {
        state: history.create_initial_state(story),
        route: Route::from_history(history),
        arc_ticks: IndexMap::new(),
        disruption_counts: IndexMap::new(),
    };
    let (mut rng, mut events) = (SeededRng::new(seed), Vec::new());
    let mut remaining_ticks = player.draw_interval_ticks();
    while game.state.board.ending.is_none() && game.route.ticks < TIMEOUT_TICKS {
        let transition = if remaining_ticks > 0 {
            let ticks = (game.state.ticks_until_event().unwrap_or(u32::MAX)).min(remaining_ticks);
            remaining_ticks -= ticks;
            if let Some((arc, _)) = (story.arcs.iter()).find(|arc| game.state.is_playing(arc.0)) {
                *game.arc_ticks.entry(arc).or_default() += u64::from(ticks);
            }
            Transition::Wait(ticks)
        } else {
            let input = player.draw_input(&game.state);
            remaining_ticks = player.draw_interval_ticks();
            let Some(input) = input else { continue };
            Transition::Input(input)
        };
        let rng = &mut RecordingRng(&mut rng, &mut game.route.random_outcomes);
        (game.state).apply_transition(story, transition, rng, &mut events, None);
        game.route.push_move(transition);
        let is_disrupted = events.drain(..).any(|event| {
            use StoryEvent::{ArcFinished, ArcInterrupted, ArcStarted, PlanComputed};
            matches!(
                event,
                ArcStarted(_)
                    | ArcInterrupted(_)
                    | ArcFinished(_)
                    | PlanComputed(_)
                    | StoryEvent::TileRejected(_)
                    | StoryEvent::TileUndone
            )
        });
        if let (Transition::Input(input), true) = (transition, is_disrupted) {
            *game.disruption_counts.entry(input).or_default() += 1;
        }
    }
    game
}

/// Returns the entries of `counts` with the highest values, in descending order.
fn list_largest<K>(counts: IndexMap<K, u64>) -> Vec<(K, u64)> {
    let mut entries = Vec::from_iter(counts);
    entries.sort_by_key(|entry| Reverse(entry.1));
    entries.truncate(MAX_DESCRIBED_ENTRIES);
    entries
}

fn create_finding(story: &Story, player: &MeddlingPlayer, mut game: Game) -> Finding {
    let mut verb = "interrupt most often";
    if game.disruption_counts.is_empty() {
        verb = "are handled most often";
        for &(_, input) in &game.route.inputs {
            *game.disruption_counts.entry(input).or_default() += 1;
        }
    }
    let inputs: Vec<_> = (list_largest(game.disruption_counts).into_iter())
        .map(|(input, count)| format!("{} ({count})", input.format_description(story)))
        .collect();
    let arcs = list_largest(game.arc_ticks);
    let format_share = |&(arc, ticks): &(Id<StoryArc>, u64)| {
        let percent = ticks * 100 / game.route.ticks;
        format!("`{}` ({percent}%)", story.arcs.name(arc))
    };
    let help = [
        (format!("the inputs that {verb}"), inputs),
        (
            "the arcs that play longest".to_owned(),
            arcs.iter().map(format_share).collect(),
        ),
    ];
    let help = (help.iter().filter(|entry| !entry.1.is_empty()))
        .map(|(label, entries)| format!("{label}: {}\n", entries.join(", ")));
    let help = help.collect::<String>()
        + "limit how often an interruption can occur, or let the story progress during it";
    let span = (arcs.first()).map_or(Span::START, |entry| story.arcs[entry.0].origin);
    let message =
        format!("{player}, every 0.3 to 2.5 s, reaches no ending in {TIMEOUT_MINUTES} minutes");
    FindingBuilder::new(FindingKind::Starvation, span, message)
        .with_help(help)
        .with_route(Some(game.route))
        .build_note(story)
}
