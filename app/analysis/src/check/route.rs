//! Routes: replayable sequences of inputs and random outcomes.

use std::sync::Arc;

use picnic_compiler::Command;
use picnic_story::random::{RecordingRng, ScriptedRng};
use picnic_story::{Input, PlayHistory, SeededRng, State, Story, TICKS_PER_SECOND, Transition};

use super::observation::{Observation, Observer};

/// Maximum number of replays used to minimise a route.
const MAX_SHRINK_ATTEMPTS: usize = 60;
const MAX_INPUT_DELAY_TICKS: u64 = 300 * TICKS_PER_SECOND as u64;

#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    /// What earlier plays have left.
    pub history: Arc<PlayHistory>,
    /// Each input with the tick on which it is given.
    pub inputs: Vec<(u64, Input)>,
    pub random_outcomes: Vec<u64>,
    pub ticks: u64,
    /// True if the route comes from a random game, so that some inputs may be irrelevant.
    pub is_random: bool,
}

impl Route {
    /// Returns the empty route of a play that starts with `history`.
    pub fn from_history(history: &Arc<PlayHistory>) -> Self {
        Self {
            history: history.clone(),
            ..Self::default()
        }
    }

    pub fn push_move(&mut self, next_move: Transition) {
        match next_move {
            Transition::Input(input) => self.inputs.push((self.ticks, input)),
            Transition::Wait(ticks) => self.ticks += u64::from(ticks),
        }
    }

    pub fn create_replay_rng(&self) -> ScriptedRng {
        ScriptedRng {
            scripted_draws: self.random_outcomes.clone().into(),
            rng: SeededRng::new(0),
        }
    }

    pub fn to_script(&self, story: &Story) -> String {
        let commands =
            (self.inputs.iter()).map(|&(tick, input)| (tick, Command::from_input(story, input)));
        let commands: Vec<_> = commands.collect();
        let script = picnic_compiler::record_script_with_rng(
            story,
            (self.create_replay_rng(), &self.history),
            &commands,
            self.ticks,
        );
        script.unwrap_or_else(|diagnostics| {
            format!("// {}", diagnostics.to_string().replace('\n', "\n// "))
        })
    }

    /// Delta debugging: removes each input without which `reproduce` still returns a route.
    pub fn minimize(mut self, mut reproduce: impl FnMut(&Self) -> Option<Self>) -> Self {
        if !self.is_random {
            return self;
        }
        let with_inputs = |route: &Self, inputs: Vec<(u64, Input)>| Self {
            inputs,
            ..route.clone()
        };
        // Usually no input or a single input suffices, either on its original tick or as early as
        // it has an effect.
        let isolate_input = |&(tick, input): &(u64, Input)| {
            let ticks = self.ticks - tick + 1;
            let immediate_route = Self {
                ticks,
                ..with_inputs(&self, vec![(1, input)])
            };
            [immediate_route, with_inputs(&self, vec![(tick, input)])]
        };
        let single_input_routes = self
            .inputs
            .iter()
            .rev()
            .take(MAX_SHRINK_ATTEMPTS / 2)
            .flat_map(isolate_input);
        let mut simple_candidates = [with_inputs(&self, Vec::new())]
            .into_iter()
            .chain(single_input_routes);
        if let Some(minimal_route) = simple_candidates.find_map(|candidate| reproduce(&candidate)) {
            return minimal_route;
        }
        let (mut chunk_size, mut attempt_count) = (self.inputs.len() / 2, 0);
        while chunk_size > 0 {
            let mut start = 0;
            while start < self.inputs.len() && attempt_count < MAX_SHRINK_ATTEMPTS {
                let mut inputs = self.inputs.clone();
                inputs.drain(start..inputs.len().min(start + chunk_size));
                match reproduce(&with_inputs(&self, inputs)) {
                    Some(shorter_route) => self = shorter_route,
                    None => start += chunk_size,
                }
                attempt_count += 1;
            }
            chunk_size /= 2;
        }
        self
    }

    /// Minimises a route that ends in `observation`.
    pub fn minimize_for_observation(self, story: &Story, observation: Observation) -> Self {
        self.minimize(|route| {
            let mut route = route.clone();
            route.ticks += 60 * u64::from(TICKS_PER_SECOND);
            let simulation = Simulation::replay_route(story, &route, |simulation| {
                simulation.observer.observations.contains(&observation)
            });
            simulation
                .observer
                .observations
                .contains(&observation)
                .then_some(simulation.route)
        })
    }
}

/// A state together with the route that produced it.
#[derive(Clone)]
pub(super) struct Simulation<'a> {
    story: &'a Story,
    pub state: State,
    pub route: Route,
    pub rng: ScriptedRng,
    /// Holds the observations of the last move.
    pub observer: Observer,
}

impl<'a> Simulation<'a> {
    pub fn new(story: &'a Story, history: &Arc<PlayHistory>, rng: ScriptedRng) -> Self {
        Self {
            story,
            state: history.create_initial_state(story),
            route: Route::from_history(history),
            rng,
            observer: Observer::default(),
        }
    }

    /// Replays `route` until its end or until `should_stop` holds. In a minimised route an input
    /// may have no effect on its tick; it is then delayed until it has one, or dropped.
    pub fn replay_route(
        story: &'a Story,
        route: &Route,
        should_stop: impl Fn(&Self) -> bool,
    ) -> Self {
        let mut simulation = Self::new(story, &route.history, route.create_replay_rng());
        // The accumulated delay relative to `route`, in ticks.
        let mut delay = 0;
        for &(tick, input) in &route.inputs {
            simulation.wait_until(tick + delay, &should_stop);
            let (mut lookahead, current_tick) = (simulation.clone(), simulation.route.ticks);
            let is_ready = |simulation: &Self| {
                should_stop(simulation) || simulation.state.has_handler_for(story, input)
            };
            lookahead.wait_until(current_tick + MAX_INPUT_DELAY_TICKS, &is_ready);
            if should_stop(&lookahead) {
                return lookahead;
            } else if is_ready(&lookahead) {
                (delay, simulation) = (delay + lookahead.route.ticks - current_tick, lookahead);
                simulation.apply_move(Transition::Input(input));
            }
        }
        simulation.wait_until(route.ticks + delay, &should_stop);
        simulation
    }

    fn wait_until(&mut self, tick: u64, should_stop: &impl Fn(&Self) -> bool) {
        while self.route.ticks < tick && !should_stop(self) {
            let remaining_ticks = u32::try_from(tick - self.route.ticks).unwrap_or(u32::MAX);
            self.apply_move(Transition::Wait(
                self.state
                    .ticks_until_event()
                    .map_or(remaining_ticks, |ticks| ticks.min(remaining_ticks)),
            ));
        }
    }

    pub fn apply_move(&mut self, next_move: Transition) {
        let chance = &mut RecordingRng(&mut self.rng, &mut self.route.random_outcomes);
        self.observer
            .apply_move(self.story, &mut self.state, next_move, chance);
        self.observer
            .observe_conditions(self.story, &self.state, |_| true);
        self.observer.observe_conflicts(self.story, &self.state);
        self.route.push_move(next_move);
    }
}
