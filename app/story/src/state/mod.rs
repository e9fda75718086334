//! The state of a story. It has no floats and is cheap to clone, hash and save.

mod access;
mod arc;
mod blackboard;
mod cursor;
mod dialogue;
mod domino_game;
mod flashback;
mod footprint;
mod network;
mod object_state;
mod planner;
mod scene_instance;
mod shot;
mod spatial;
mod view;

pub use access::{Access, AccessObserver, ObserverHandle};
pub use arc::ArcState;
pub use blackboard::{Blackboard, Prompt};
pub use cursor::Cursor;
pub use dialogue::{DialoguePhase, DialogueState};
pub use domino_game::{ChainLink, DominoGameState, Titles};
pub(crate) use domino_game::{GamePhase, GameStatus};
pub(crate) use flashback::{BlackboardSnapshot, Flashback};
pub(crate) use network::IntervalStatus;
pub use network::NetworkState;
pub use object_state::{Chorus, Movement, ObjectState, Speech};
pub use planner::PlannerState;
pub(crate) use planner::{PlannerPhase, PlannerProgress, PlanningInputs, SearchCache};
pub use scene_instance::SceneInstance;
pub use shot::Shot;
pub use view::StateView;

use crate::event::StoryEvent;
use crate::model::{Id, Invariant, Story, StoryArc, StoryObject};

/// Everything that determines the next state, apart from input and randomness.
///
/// Its ids refer to the [`Story`] that created it. A [`Save`](crate::Save) transfers it to another version of
/// the story.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// The shared facts.
    pub board: Blackboard,
    /// The state of each arc, by index.
    pub arcs: Vec<ArcState>,
    /// The position in a replayed episode, which plays instead of the arcs.
    pub(crate) replay_cursor: Option<Cursor>,
    /// True if the tree must run on the next tick even though no timer expires.
    pub(crate) needs_tick: bool,
}

impl State {
    /// Returns the initial state, before the first tick.
    pub fn new(story: &Story) -> Self {
        Self {
            board: Blackboard::new(story),
            arcs: story.arcs.iter().map(|_| ArcState::Idle).collect(),
            replay_cursor: None,
            needs_tick: true,
        }
    }

    pub(crate) fn advance_timers(&mut self, ticks: u32, events: &mut Vec<StoryEvent>) {
        if let Some(flashback) = &mut self.board.flashback {
            flashback.advance_timers(ticks, events);
        } else {
            self.board.advance_timers(ticks, events);
            self.arcs
                .iter_mut()
                .for_each(|arc| arc.advance_timers(ticks));
            self.replay_cursor
                .iter_mut()
                .for_each(|cursor| cursor.advance_timers(ticks));
        }
    }

    /// Returns the invariants of `story` that do not hold in this state.
    pub fn iter_violated_rules(&self, story: &Story) -> impl Iterator<Item = Id<Invariant>> {
        let rules = story.rules.iter();
        rules.filter_map(|(id, rule)| (!self.board.evaluate(&rule.condition, &[])).then_some(id))
    }

    /// Returns the ticks until the next timed event, or `None` if only input can change the state.
    pub fn ticks_until_event(&self) -> Option<u32> {
        if let Some(flashback) = &self.board.flashback {
            return Some(flashback.ticks_until_event().max(1));
        }
        (self.arcs.iter().filter_map(ArcState::ticks_until_event))
            .chain(self.board.ticks_until_event())
            .chain(
                self.replay_cursor
                    .as_ref()
                    .and_then(Cursor::ticks_until_event),
            )
            .chain(self.needs_tick.then_some(1))
            .min()
            .map(|ticks| ticks.max(1))
    }

    /// Returns true if the planner or a flashback is advancing the story.
    pub(crate) fn is_busy(&self) -> bool {
        self.board.is_busy || self.board.flashback.is_some()
    }

    /// Returns true if `prop` has a `lit` condition, and it holds.
    pub fn is_lit(&self, story: &Story, prop: Id<StoryObject>) -> bool {
        let mut indicators = story.indicators.iter();
        indicators.any(|(id, condition)| *id == prop && self.board.evaluate(condition, &[]))
    }

    /// Returns true if `arc` is playing.
    pub fn is_playing(&self, arc: Id<StoryArc>) -> bool {
        self.arcs[arc.index()].is_playing()
    }

    /// Returns the name of the ending, once the story has reached one.
    pub fn ending<'a>(&self, story: &'a Story) -> Option<&'a str> {
        self.board.ending.map(|ending| story.endings.name(ending))
    }

    /// Returns a read-only view for rendering.
    pub fn view(&self) -> StateView<'_> {
        StateView::new(&self.board)
    }
}
