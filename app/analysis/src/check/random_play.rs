//! Random playthroughs, which sample what the state graph omits: inputs between events, other
//! dealer seeds, and states beyond the frontier.

use std::sync::Arc;

use indexmap::IndexSet;
use picnic_story::random_player::{COMPLETION_INPUT_PERIODS, RandomPlayer};
use picnic_story::{SeededRng, Story, Transition};

use super::SearchBudget;
use super::graph::StateGraph;
use super::histories::has_memory;
use super::observation::{Observation, ObservationLog};
use super::route::{Route, Simulation};

const MAX_RANDOM_INPUTS: usize = 24;
/// Maximum number of moves in which a random player must reach an ending.
const MAX_MOVES_PER_GAME: usize = 5000;
/// Unfinished games are slow to play, so sampling stops after this many.
const MAX_UNFINISHED_GAMES: usize = 3;
/// Mean number of events per unprompted input, for each player profile.
const EXPLORATION_INPUT_PERIODS: [usize; 4] = [3, 12, 50, 200];

/// Plays `budget.game_count` random first plays, and as many later plays if the story has a memory.
/// Returns the routes after which no ending was found.
pub(super) fn play_random_games(
    story: &Story,
    graph: &StateGraph,
    budget: SearchBudget,
    observations: &mut ObservationLog,
    on_progress: &mut dyn FnMut(u32),
) -> Vec<Route> {
    let mut unfinished_routes = Vec::new();
    let mut histories = IndexSet::<_>::from_iter(graph.list_histories());
    for game in 0..budget.game_count * if has_memory(story) { 2 } else { 1 } {
        let mut rng = SeededRng::new(game.into());
        let history = match game < budget.game_count {
            true => Arc::default(),
            false => histories[rng.next_below(histories.len())].clone(),
        };
        let mut simulation =
            Simulation::new(story, &history, SeededRng::new(!u64::from(game)).into());
        simulation.route.is_random = true;
        let (input_count, is_tap_only) = (1 + rng.next_below(MAX_RANDOM_INPUTS), game % 5 == 0);
        let mut player = RandomPlayer {
            story,
            rng,
            input_period: EXPLORATION_INPUT_PERIODS
                [game as usize % EXPLORATION_INPUT_PERIODS.len()],
            is_tap_only,
        };
        let mut record_observations = |simulation: &Simulation| {
            observations.record(&simulation.observer.observations, || {
                simulation.route.clone()
            })
        };
        simulation.apply_move(Transition::Wait(1));
        play_until(&mut player, &mut simulation, &mut |simulation| {
            record_observations(simulation);
            simulation.route.inputs.len() >= input_count
        });
        let perturbed_simulation = simulation.clone();
        // States in a complete graph have already been analysed, but not with every seed.
        let is_known = |simulation: &Simulation| {
            graph.is_complete
                && !graph.has_seeds
                && graph.contains_state(story, &simulation.state, &history)
        };
        player.input_period = COMPLETION_INPUT_PERIODS[0];
        let has_finished = play_until(&mut player, &mut simulation, &mut |simulation| {
            record_observations(simulation);
            is_known(simulation)
        });
        histories.insert(Arc::new(history.with_play(story, &simulation.state)));
        let ending = simulation.state.board.ending.filter(|_| is_tap_only);
        observations.record_without_route(ending.map(Observation::EndingReachedByTaps));
        if !has_finished && !can_reach_ending(story, &perturbed_simulation) {
            unfinished_routes.push(perturbed_simulation.route);
        } else if !has_finished && !can_reach_ending(story, &simulation) {
            unfinished_routes.push(simulation.route);
        }
        on_progress(game + 1);
        if unfinished_routes.len() == MAX_UNFINISHED_GAMES {
            break;
        }
    }
    unfinished_routes
}

/// Returns true if any random player profile reaches an ending from `start`.
pub(super) fn can_reach_ending(story: &Story, start: &Simulation) -> bool {
    COMPLETION_INPUT_PERIODS
        .into_iter()
        .zip(0..)
        .any(|(input_period, seed)| {
            let mut player = RandomPlayer::new(story, seed, input_period);
            let mut simulation = start.clone();
            simulation.rng = SeededRng::new(seed).into();
            play_until(&mut player, &mut simulation, &mut |_| false)
        })
}

/// Returns true if the story ends or `should_stop` holds within `MAX_MOVES_PER_GAME` moves.
fn play_until(
    player: &mut RandomPlayer,
    simulation: &mut Simulation,
    should_stop: &mut dyn FnMut(&Simulation) -> bool,
) -> bool {
    for _ in 0..MAX_MOVES_PER_GAME {
        if should_stop(simulation) || simulation.state.board.ending.is_some() {
            return true;
        }
        let (ticks_until_event, input) = (
            simulation.state.ticks_until_event(),
            player.choose_input(&simulation.state),
        );
        let Some(input) = input else {
            let Some(ticks) = ticks_until_event else {
                break;
            };
            simulation.apply_move(Transition::Wait(ticks));
            continue;
        };
        let delay_ticks = player
            .rng
            .next_below(ticks_until_event.unwrap_or(1) as usize) as u32;
        if delay_ticks > 0 {
            simulation.apply_move(Transition::Wait(delay_ticks));
        }
        simulation.apply_move(Transition::Input(input));
    }
    false
}
