//! Simulates a story forward without input.

use crate::event::StoryEvent;
use crate::model::{Id, Story, StoryArc};
use crate::random::SeededRng;
use crate::state::State;

/// Simulation length: enough for a long scene and a few iterations of its idle loop.
const MAX_EVENT_COUNT: usize = 80;

pub(super) struct Forecast {
    /// The state at the end of the simulation.
    pub state: State,
    /// The `LineStarted` and `ArcStarted` events of the simulation.
    notable_events: Vec<StoryEvent>,
    /// Number of `notable_events` in the first half of the simulation.
    first_half_count: usize,
}

impl Forecast {
    /// Simulates from `state`. `events` have just occurred and count as its first events.
    pub fn simulate(story: &Story, mut state: State, mut events: Vec<StoryEvent>) -> Self {
        let is_line_or_arc_start = |event: &StoryEvent| {
            matches!(
                event,
                StoryEvent::LineStarted(..) | StoryEvent::ArcStarted(_)
            )
        };
        let (mut rng, mut first_half_count) = (SeededRng::new(0), None);
        for step_index in 0..MAX_EVENT_COUNT {
            // Simulating the planner is expensive and says little about the next hint.
            if state.is_busy() {
                break;
            }
            let Some(ticks) = state.ticks_until_event() else {
                first_half_count = None;
                break;
            };
            state.advance_ticks(story, ticks, &mut rng, &mut events);
            events.retain(is_line_or_arc_start);
            if step_index == MAX_EVENT_COUNT / 2 {
                first_half_count = Some(events.len());
            }
        }
        events.retain(is_line_or_arc_start);
        Self {
            state,
            first_half_count: first_half_count.unwrap_or(events.len()),
            notable_events: events,
        }
    }

    pub fn reaches_ending(&self) -> bool {
        self.state.board.ending.is_some()
    }

    /// Returns true if only input can advance the story: every event of the first half repeats in
    /// the second.
    pub fn is_waiting_for_input(&self) -> bool {
        let (first_half, second_half) = self.notable_events.split_at(self.first_half_count);
        !self.reaches_ending()
            && !self.state.is_busy()
            && first_half.iter().all(|event| second_half.contains(event))
    }

    pub fn started_arcs(&self) -> impl Iterator<Item = Id<StoryArc>> {
        self.notable_events
            .iter()
            .filter_map(StoryEvent::started_arc)
    }
}
