//! The state of the `Intervals` director.

use super::Cursor;
use crate::intervals::Observation;
use crate::model::Network;

/// The state of an interval network.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NetworkState {
    pub(crate) status: IntervalStatus,
    /// The running actions, oldest first, and the nested networks that are waiting to start.
    pub(crate) action_cursors: Vec<(u8, Cursor)>,
}

/// Bit masks and flags for a network's intervals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct IntervalStatus {
    pub(crate) past: u64,
    pub(crate) now: u64,
    /// Sensors that caused a reset. They are ignored until they turn off or the constraints allow
    /// them.
    pub(crate) stale: u64,
    /// True if no interval has changed since the last decision.
    pub(crate) is_settled: bool,
    /// True if a proximity sensor has a moving subject, so it must be read on every tick.
    pub(crate) needs_polling: bool,
    /// True if the network reset without a sensor firing, and restarts on the next tick.
    pub(crate) is_restart_pending: bool,
}

impl NetworkState {
    /// Returns the bit masks of the past and the current intervals.
    pub fn past_and_now_masks(&self) -> [u64; 2] {
        [self.status.past, self.status.now]
    }

    /// Yields the interval index and the cursor of each running action, oldest first.
    pub fn iter_action_cursors(&self) -> impl Iterator<Item = (usize, &Cursor)> {
        self.action_cursors
            .iter()
            .map(|(interval, cursor)| (usize::from(*interval), cursor))
    }

    /// Advances the timers of the running actions by `ticks`.
    pub fn advance_timers(&mut self, ticks: u32) {
        self.status.is_restart_pending = false;
        self.action_cursors
            .iter_mut()
            .for_each(|entry| entry.1.advance_timers(ticks));
    }

    /// Returns the ticks until a timer expires or a sensor must be polled.
    pub fn ticks_until_event(&self) -> Option<u32> {
        self.action_cursors
            .iter()
            .filter_map(|entry| entry.1.ticks_until_event())
            .chain((self.status.needs_polling || self.status.is_restart_pending).then_some(1))
            .min()
    }

    pub(crate) fn take_cursor(&mut self, interval: usize) -> Cursor {
        let position = self
            .action_cursors
            .iter()
            .position(|entry| usize::from(entry.0) == interval);
        position.map_or(Cursor::NotStarted, |index| {
            self.action_cursors.remove(index).1
        })
    }
}

impl IntervalStatus {
    pub(crate) fn to_observation(self, network: &Network) -> Observation {
        Observation {
            sensors: network.sensors,
            actions: network.actions,
            past: self.past,
            now: self.now,
        }
    }

    pub(crate) fn mark_started(&mut self, intervals: u64) {
        self.now |= intervals;
        self.is_settled &= intervals == 0;
    }

    pub(crate) fn mark_ended(&mut self, intervals: u64) {
        (self.past, self.now) = (self.past | intervals, self.now & !intervals);
        self.is_settled &= intervals == 0;
    }
}
