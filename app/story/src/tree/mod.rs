//! The interactive behaviour tree: three parallel subtrees over one blackboard.
//!
//! [`input`] applies player input to the blackboard, [`monitor`] selects the active arcs, and
//! [`narrative`] plays them.

mod action;
mod control;
mod dialogue;
mod dominoes;
mod flashback;
mod input;
mod monitor;
mod narrative;
mod network;
mod planning;
mod position;
mod prompt;
mod scene;
mod trace;
mod transition;
mod variation;

pub(crate) use dominoes::find_game_cursor;
pub use dominoes::{DealSample, sample_deals};
pub(crate) use input::{
    find_room_look, find_substitute_tap, is_handled, iter_reactions, list_effective_inputs,
    list_tap_substitutes,
};
pub use monitor::find_blocking_arc;
pub use position::RunningNode;
pub use trace::{Trace, TraceMark};
pub use transition::Transition;

use crate::diagnostic::Span;
use crate::event::StoryEvent;
use crate::model::{Beat, Choice, Id, Input, Memory, Node, Story};
use crate::random::RandomSource;
use crate::state::{ArcState, Blackboard, Cursor, State};

/// Pass limit per tick. Arcs that toggle each other's conditions would otherwise loop forever.
const MAX_PASSES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Running,
    Success,
    Failure,
}

/// The context shared by all nodes during a tick.
struct TickContext<'a> {
    story: &'a Story,
    board: &'a mut Blackboard,
    rng: &'a mut dyn RandomSource,
    events: &'a mut Vec<StoryEvent>,
    /// True if this pass made a change that a condition or a waiting step could observe.
    has_changed: bool,
    /// Source position of the most recently failed step.
    failure_origin: Span,
    /// The choice just selected, until its director consumes it.
    pending_choice: Option<Id<Choice>>,
    /// The tile placement or undo just made, until the director consumes it.
    pending_domino_move: Option<Input>,
    /// The target beat of a `GoTo` that has just run.
    pending_beat: Option<Id<Beat>>,
    /// The input just applied, visible to sensors for one pass.
    sensor_input: Option<Input>,
    /// If true, another scene has priority to speak, so `Say` steps wait.
    is_speech_blocked: bool,
    /// The memories that are recording the running scenes.
    recording_memories: Vec<Id<Memory>>,
    trace: Option<&'a mut Trace>,
}

impl<'a> TickContext<'a> {
    fn new(
        story: &'a Story,
        board: &'a mut Blackboard,
        rng: &'a mut dyn RandomSource,
        events: &'a mut Vec<StoryEvent>,
    ) -> Self {
        Self {
            story,
            board,
            rng,
            events,
            has_changed: false,
            failure_origin: Span::START,
            pending_choice: None,
            pending_domino_move: None,
            pending_beat: None,
            sensor_input: None,
            is_speech_blocked: false,
            recording_memories: Vec::new(),
            trace: None,
        }
    }

    /// Emits `StepSkipped` for the step that has just failed.
    fn report_skipped_step(&mut self) {
        let step = self.format_failure();
        self.events.push(StoryEvent::StepSkipped(step));
    }

    fn format_failure(&mut self) -> String {
        self.record_trace(TraceMark::Failed, self.failure_origin);
        self.failure_origin.format_citation(&self.story.sources)
    }
}

/// Ticks the flashback, if there is one, or else the main tree.
pub(crate) fn tick_tree(
    state: &mut State,
    story: &Story,
    pending_input: Option<Input>,
    rng: &mut dyn RandomSource,
    events: &mut Vec<StoryEvent>,
    trace: Option<&mut Trace>,
) {
    if let (Some(flashback), None) = (&mut state.board.flashback, pending_input) {
        flashback.snapshot.board.voice_language = state.board.voice_language;
        if flashback.tick(story, events) {
            return;
        }
        TickContext::new(story, &mut state.board, rng, events).end_flashback();
    }
    run_passes(state, story, pending_input, rng, events, trace);
}

/// Runs the three subtrees until each waits for time or for input.
pub(crate) fn run_passes(
    state: &mut State,
    story: &Story,
    pending_input: Option<Input>,
    rng: &mut dyn RandomSource,
    events: &mut Vec<StoryEvent>,
    trace: Option<&mut Trace>,
) {
    let context = &mut TickContext::new(story, &mut state.board, rng, events);
    context.trace = trace;
    if let Some(pending_input) = pending_input {
        if state.replay_cursor.is_some() {
            return context.events.push(StoryEvent::InputIgnored(pending_input));
        } else if !input::handle_input(context, pending_input) {
            return;
        }
    }
    state.needs_tick = context.run_until_stable(&mut state.arcs, &mut state.replay_cursor);
}

/// Runs the instantaneous `step`, as a reaction does.
pub(crate) fn run_instant_step(
    state: &mut State,
    story: &Story,
    step: &Node,
    rng: &mut dyn RandomSource,
    events: &mut Vec<StoryEvent>,
) {
    let context = &mut TickContext::new(story, &mut state.board, rng, events);
    context.end_flashback();
    context.tick_node(step, &mut Cursor::NotStarted, &[]);
    state.needs_tick = context.run_until_stable(&mut state.arcs, &mut state.replay_cursor);
}

/// Redirects the active dialogue to `beat`.
pub(crate) fn redirect_dialogue(
    state: &mut State,
    story: &Story,
    beat: Id<Beat>,
    rng: &mut dyn RandomSource,
    events: &mut Vec<StoryEvent>,
) {
    let context = &mut TickContext::new(story, &mut state.board, rng, events);
    for arc in &mut state.arcs {
        if let ArcState::Playing(instance) = arc
            && story.scenes[instance.scene].has_choices
        {
            instance.halt(context);
        }
    }
    context.pending_beat = Some(beat);
    state.needs_tick = context.run_until_stable(&mut state.arcs, &mut state.replay_cursor);
}

impl TickContext<'_> {
    /// Runs passes until one changes nothing. Returns true if it reached `MAX_PASSES` first.
    fn run_until_stable(
        &mut self,
        arcs: &mut [ArcState],
        replay_cursor: &mut Option<Cursor>,
    ) -> bool {
        for _ in 0..MAX_PASSES {
            self.has_changed = false;
            self.board.clear_pass_outputs();
            if let Some(cursor) = replay_cursor {
                self.tick_replay(cursor);
            } else {
                monitor::update_active_arcs(self, arcs);
                narrative::tick_active_arcs(self, arcs);
            }
            self.sensor_input = None;
            if !self.has_changed {
                break;
            }
        }
        self.has_changed
    }
}
