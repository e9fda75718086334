//! The `Intervals` director. It reads sensors, and starts and stops actions to satisfy the
//! network's constraints.

use super::Status::{Failure, Running, Success};
use super::{Status, TickContext, TraceMark};
use crate::event::StoryEvent;
use crate::intervals::iter_set_bits;
use crate::model::{Framing, Id, Input, Interval, Location, Network, Sensor};
use crate::state::{Cursor, IntervalStatus, NetworkState};

/// Returns true if any interval has started in the nested network at `cursor`.
fn has_started(cursor: &Cursor) -> bool {
    match cursor {
        Cursor::InScene(instance) => has_started(&instance.cursor),
        Cursor::InNetwork(state) => state.status.past | state.status.now != 0,
        _ => false,
    }
}

impl TickContext<'_> {
    pub(super) fn tick_network(
        &mut self,
        id: Id<Network>,
        cursor: &mut Cursor,
        cast: &[Location],
    ) -> Status {
        let network = &self.story.networks[id];
        // The input that started a network does not also trigger its sensors.
        let (mut state, received_input) = match std::mem::replace(cursor, Cursor::NotStarted) {
            Cursor::InNetwork(state) => (state, self.sensor_input),
            _ => {
                let (status, action_cursors) = Default::default();
                (
                    Box::new(NetworkState {
                        status,
                        action_cursors,
                    }),
                    None,
                )
            }
        };
        state.status.is_restart_pending &= received_input.is_none();
        if state.status.is_restart_pending {
            // Keep publishing the awaited inputs, or a hint for one would be dropped.
            self.update_sensors(network, &mut { state.status }, None, cast);
        } else {
            let previous_status = state.status;
            let NetworkState {
                status,
                action_cursors,
            } = &mut *state;
            action_cursors.retain_mut(|(interval, cursor)| {
                let interval = usize::from(*interval);
                network.find_action(interval).is_some()
                    && (status.now >> interval & 1 == 0
                        || self.tick_interval((network, interval), cursor, status, cast))
            });
            // Read sensors after the actions, since a finishing action may turn off its own sensor.
            let fired_mask = self.update_sensors(network, status, received_input, cast);
            let is_listening = action_cursors
                .iter()
                .any(|entry| status.now >> entry.0 & 1 == 0);
            if (is_listening || !status.is_settled)
                && self.apply_decision(network, &mut state, cast).is_none()
            {
                self.halt_network(id, &mut state, cast);
                state.action_cursors.clear();
                state.status = IntervalStatus {
                    stale: state.status.stale | fired_mask,
                    is_restart_pending: fired_mask == 0,
                    ..IntervalStatus::default()
                };
                let name = self.story.networks.name(id);
                self.events.push(StoryEvent::NetworkReset(name.to_owned()));
                self.has_changed = true;
            }
            self.has_changed |= (state.status.past, state.status.now)
                != (previous_status.past, previous_status.now);
            self.request_action_shot(network, &state, cast);
        }
        let is_finished = (network.sensors | network.actions) & !state.status.past == 0;
        // The last interval may have violated the constraints, so wait for a decision.
        let node_status = if is_finished && state.status.is_settled {
            Success
        } else {
            Running
        };
        *cursor = Cursor::InNetwork(state);
        node_status
    }

    /// Halts the running actions and preserves their cursors.
    pub(super) fn halt_network(
        &mut self,
        id: Id<Network>,
        state: &mut NetworkState,
        cast: &[Location],
    ) {
        let network = &self.story.networks[id];
        for (interval, cursor) in &mut state.action_cursors {
            if let Some(node) = network.find_action(usize::from(*interval)) {
                self.halt_node(node, cursor, cast);
            }
        }
        self.has_changed = true;
        // End input sensors, because a halted network would miss the terminating input.
        for interval in iter_set_bits(state.status.now & network.sensors) {
            if let Interval::Sensor(Sensor::On(_)) = network.intervals[interval] {
                state.status.mark_ended(1 << interval);
            }
        }
    }

    /// Reads the sensors, and returns the mask of those that have just turned on.
    fn update_sensors(
        &mut self,
        network: &Network,
        status: &mut IntervalStatus,
        received_input: Option<Input>,
        cast: &[Location],
    ) -> u64 {
        let (mut fired_mask, mut matching_sensors) = (0, Vec::new());
        status.needs_polling = false;
        for interval in iter_set_bits(network.sensors & !status.past) {
            let (bit, Interval::Sensor(sensor)) = (1 << interval, &network.intervals[interval])
            else {
                continue;
            };
            self.record_trace(TraceMark::Entered, network.labels[interval].1);
            let was_on = status.now & bit != 0;
            let is_on = match *sensor {
                Sensor::While(ref condition) => self.board.evaluate(condition, cast),
                Sensor::Near(first, second, max_distance) => {
                    let pair = [first, second].map(|subject| subject.resolve(cast));
                    status.needs_polling |=
                        pair.iter().any(|&subject| self.board.is_moving(subject));
                    self.board.are_near(self.story, pair, max_distance)
                }
                Sensor::On(pattern) if was_on => {
                    let terminators = pattern
                        .resolve(cast)
                        .map(Input::list_terminators)
                        .unwrap_or_default();
                    self.board.awaited_inputs.extend(&terminators);
                    received_input.is_none_or(|input_event| !terminators.contains(&input_event))
                }
                Sensor::On(pattern) => {
                    let input = pattern.resolve(cast);
                    self.board.awaited_inputs.extend(input);
                    matching_sensors
                        .extend((input.is_some() && input == received_input).then_some(bit));
                    false
                }
            };
            match (was_on, is_on) {
                (true, false) => status.mark_ended(bit),
                (false, false) => status.stale &= !bit,
                (false, true) => {
                    let mut trial_status = *status;
                    trial_status.mark_started(bit);
                    if status.stale & bit == 0
                        || network
                            .projection
                            .allows(trial_status.to_observation(network))
                    {
                        fired_mask |= bit;
                    }
                }
                (true, true) => {}
            }
        }
        status.mark_started(fired_mask);
        // An input triggers one sensor: the first that the constraints allow.
        let apply_sensor = |&bit: &u64| {
            let mut status = *status;
            match received_input
                .is_some_and(|input_event| input_event.list_terminators().is_empty())
            {
                true => status.mark_ended(bit),
                false => status.mark_started(bit),
            }
            (bit, status)
        };
        let is_allowed = |candidate: &(u64, IntervalStatus)| {
            network
                .projection
                .allows(candidate.1.to_observation(network))
        };
        let selected_sensor = (matching_sensors.iter().map(apply_sensor).find(is_allowed))
            .or(matching_sensors.first().map(apply_sensor));
        if let Some((bit, next_status)) = selected_sensor {
            (fired_mask, *status) = (fired_mask | bit, next_status);
        }
        for interval in iter_set_bits(fired_mask) {
            self.record_trace(TraceMark::Passed, network.labels[interval].1);
        }
        fired_mask
    }

    /// Ticks an action and returns true if it is still running. A failed action counts as finished.
    fn tick_interval(
        &mut self,
        (network, interval): (&Network, usize),
        cursor: &mut Cursor,
        status: &mut IntervalStatus,
        cast: &[Location],
    ) -> bool {
        let node_status = (network.find_action(interval))
            .map_or(Success, |node| self.tick_node(node, cursor, cast));
        if node_status == Failure {
            self.report_skipped_step();
        }
        if node_status != Running {
            status.mark_ended(1 << interval);
        }
        node_status == Running
    }

    /// Starts and stops actions as the constraints require. Returns `None` if they are violated.
    fn apply_decision(
        &mut self,
        network: &Network,
        state: &mut NetworkState,
        cast: &[Location],
    ) -> Option<()> {
        let (observation, mut ticked_mask) = (state.status.to_observation(network), 0);
        state.status.is_settled = true;
        // A nested network that may start is ticked, but stays future until one of its intervals
        // starts.
        let can_start = |interval: usize| {
            let bit = 1 << interval;
            ticked_mask |= network.networks & bit;
            network.networks & bit == 0 || self.start_interval((network, interval), state, cast)
        };
        let decision =
            network
                .projection
                .decide_actions(observation, network.networks, can_start)?;
        for interval in iter_set_bits(decision.stop) {
            self.halt_node(
                network.find_action(interval)?,
                &mut state.take_cursor(interval),
                cast,
            );
        }
        state.status.mark_ended(decision.stop);
        state
            .status
            .mark_started(decision.start & !state.status.past);
        for interval in iter_set_bits(decision.start & !ticked_mask) {
            self.start_interval((network, interval), state, cast);
        }
        let live_mask = state.status.now | ticked_mask;
        state
            .action_cursors
            .retain(|entry| live_mask >> entry.0 & 1 == 1);
        Some(())
    }

    /// Ticks a future action. Returns true if it has started or finished.
    fn start_interval(
        &mut self,
        action: (&Network, usize),
        state: &mut NetworkState,
        cast: &[Location],
    ) -> bool {
        let mut cursor = state.take_cursor(action.1);
        if !self.tick_interval(action, &mut cursor, &mut state.status, cast) {
            return true;
        }
        let is_started = has_started(&cursor);
        state.action_cursors.push((action.1 as u8, cursor));
        is_started
    }

    fn request_action_shot(&mut self, network: &Network, state: &NetworkState, cast: &[Location]) {
        let find_subjects =
            |&(interval, _): &(u8, _)| match network.intervals.get(usize::from(interval))? {
                Interval::Action(_, subjects) if state.status.now >> interval & 1 == 1 => {
                    Some(subjects).filter(|subjects| !subjects.is_empty())
                }
                _ => None,
            };
        if network.has_camera_tracking
            && let Some(subjects) = state.action_cursors.iter().rev().find_map(find_subjects)
        {
            let subjects = subjects.iter().map(|subject| subject.resolve(cast));
            self.board.request_shot(Framing::Medium, subjects, false);
        }
    }
}
