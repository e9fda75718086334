//! Past-now-future restriction: the tenses that a network allows, and the actions to start or stop.

use super::relation::{FUTURE, NOW, PAST, TenseSet};
use super::{RelationSet, iter_set_bits};

/// Bit masks of the intervals that may be past, now and future.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Domains([u64; 3]);

impl Domains {
    pub fn get(self, interval: usize) -> TenseSet {
        (0..3).fold(0, |tenses, tense| {
            tenses | ((self.0[tense] >> interval & 1) as u8) << tense
        })
    }

    pub fn set(&mut self, interval: usize, tenses: TenseSet) {
        for (tense, mask) in self.0.iter_mut().enumerate() {
            *mask = *mask & !(1 << interval) | u64::from(tenses >> tense & 1) << interval;
        }
    }
}

/// The observed state of a network, as bit masks. A sensor or action in neither `past` nor `now` is
/// future.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Observation {
    pub sensors: u64,
    pub actions: u64,
    pub past: u64,
    pub now: u64,
}

/// Bit masks of the actions to start and to stop. A stopped action may never have started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Decision {
    pub start: u64,
    pub stop: u64,
}

/// For each interval and each of its tenses, the domains allowed for all other intervals.
#[derive(Debug, Default)]
pub struct Projection(Vec<[Domains; 3]>);

impl Projection {
    /// Projects a network's interval relations onto past, now and future.
    pub fn from_relations(
        interval_count: usize,
        relation: impl Fn(usize, usize) -> RelationSet,
    ) -> Self {
        let build_row = |from| {
            let mut row = [Domains::default(); 3];
            for to in 0..interval_count {
                let allowed = row.iter_mut().zip(relation(from, to).project_tenses());
                allowed.for_each(|(domains, tenses)| domains.set(to, tenses));
            }
            row
        };
        Self((0..interval_count).map(build_row).collect())
    }

    pub(super) fn full_mask(&self) -> u64 {
        (u64::MAX.checked_shr((u64::BITS as usize - self.0.len()) as u32)).unwrap_or(0)
    }

    /// Enforces arc consistency, starting from the intervals in `queue`. Returns `None` if a domain
    /// becomes empty.
    pub(super) fn restrict(&self, mut domains: Domains, mut queue: u64) -> Option<Domains> {
        while let Some(interval) = iter_set_bits(queue).next() {
            queue &= queue - 1;
            let own_tenses = domains.get(interval);
            for (tense, mask) in domains.0.iter_mut().enumerate() {
                let rows = iter_set_bits(own_tenses.into())
                    .map(|own_tense| self.0[interval][own_tense].0[tense]);
                let allowed = rows.fold(0, |union, row| union | row);
                queue |= *mask & !allowed;
                *mask &= allowed;
            }
        }
        let [past, now, future] = domains.0;
        (past | now | future == self.full_mask()).then_some(domains)
    }

    fn narrow_interval(
        &self,
        mut domains: Domains,
        interval: usize,
        allowed_tenses: TenseSet,
    ) -> Option<Domains> {
        domains.set(interval, domains.get(interval) & allowed_tenses);
        self.restrict(domains, 1 << interval)
    }

    /// Restricts the initial domains: a sensor keeps its tense, an action may advance, and a
    /// passive interval is unconstrained.
    pub(super) fn propagate(&self, observation: Observation) -> Option<Domains> {
        let Observation { past, now, .. } = observation;
        let passive = !(observation.sensors | observation.actions);
        let domains = [
            past | observation.actions,
            now | observation.actions & !past,
            !(past | now),
        ];
        self.restrict(
            Domains(domains.map(|mask| (mask | passive) & self.full_mask())),
            self.full_mask(),
        )
    }

    pub(crate) fn allows(&self, observation: Observation) -> bool {
        self.propagate(observation).is_some()
    }

    /// Propagates `observation` and picks one tense per action. Returns `None` if the constraints
    /// are violated.
    ///
    /// An action that may start, but need not, starts if `can_start` returns true; otherwise an
    /// action that is only ordered after another would never start. Actions in `priority_mask` are
    /// tried first.
    pub(crate) fn decide_actions(
        &self,
        observation: Observation,
        priority_mask: u64,
        mut can_start: impl FnMut(usize) -> bool,
    ) -> Option<Decision> {
        let mut desired_domains = self.propagate(observation)?;
        let running = observation.actions & observation.now;
        let future_action_mask = observation.actions & !(observation.past | observation.now);
        // Each action is narrowed given the previous ones, so that the decisions are mutually
        // consistent.
        for (actions, preferred_tenses) in [(running, NOW), (future_action_mask, NOW | FUTURE)] {
            for action in iter_set_bits(actions) {
                let narrowed_domains =
                    self.narrow_interval(desired_domains, action, preferred_tenses);
                desired_domains = narrowed_domains
                    .or_else(|| self.narrow_interval(desired_domains, action, PAST))?;
            }
        }
        for action in iter_set_bits(future_action_mask & priority_mask)
            .chain(iter_set_bits(future_action_mask & !priority_mask))
        {
            if desired_domains.get(action) == NOW | FUTURE {
                desired_domains = match self.narrow_interval(desired_domains, action, NOW) {
                    Some(started) if can_start(action) => started,
                    started => self
                        .narrow_interval(desired_domains, action, FUTURE)
                        .or(started)?,
                };
            }
        }
        // Table 1 of the interval scripts paper.
        let [past, now, _] = desired_domains.0;
        Some(Decision {
            start: future_action_mask & now,
            stop: (running | future_action_mask) & past,
        })
    }
}
