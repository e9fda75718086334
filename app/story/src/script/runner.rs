//! Executes a script against a playthrough.

use std::collections::HashSet;

use super::{Script, ScriptStep, TileSelector};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::event::StoryEvent;
use crate::model::{Choice, Id, Input};
use crate::playthrough::Playthrough;
use crate::state::{DominoGameState, GamePhase, State};
use crate::time::TICKS_PER_SECOND;

/// A step that waits longer than this in story time fails.
const STEP_TIMEOUT_MINUTES: u64 = 30;
const STEP_TIMEOUT_TICKS: u64 = STEP_TIMEOUT_MINUTES * 60 * TICKS_PER_SECOND as u64;

/// Delay before a tile is placed, so that a recording shows the hand.
const TILE_DELAY_TICKS: u32 = 3 * TICKS_PER_SECOND / 2;

/// Returns the domino game if it is waiting for a tile and no line is playing.
fn find_waiting_game(state: &State) -> Option<&DominoGameState> {
    let game = state.board.open_domino_game()?;
    (game.status.phase == GamePhase::Waiting && state.board.speech.is_none()).then_some(game)
}

/// The status of a script after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptStatus {
    /// The script has more steps.
    Running,
    /// The script has just passed a `Picture` step.
    Screenshot,
    /// The script has no steps left.
    Finished,
}

/// Executes a [`Script`] one tick at a time.
#[derive(Clone, Debug)]
pub struct ScriptRunner {
    script: Script,
    step_index: usize,
    /// The tick at which the current step became current.
    step_start_tick: u64,
    /// Ticks for which the domino game has waited with no line playing.
    hand_idle_ticks: u32,
}

impl ScriptRunner {
    /// Creates a runner at the first step of `script`.
    pub fn new(script: Script) -> Self {
        Self {
            script,
            step_index: 0,
            step_start_tick: 0,
            hand_idle_ticks: 0,
        }
    }

    /// Advances `playthrough` one tick and executes every step that is due. Fails if a step waits
    /// for an event that cannot occur or times out.
    pub fn tick(
        &mut self,
        playthrough: &mut Playthrough,
        events: &mut Vec<StoryEvent>,
    ) -> Result<ScriptStatus, Diagnostics> {
        let mut event_cursor = events.len();
        playthrough.queue_scripted_draws(std::mem::take(&mut self.script.scripted_draws));
        if let Some(history) = self.script.history.take() {
            playthrough.restart_with_history(history);
        }
        playthrough.tick(events);
        self.hand_idle_ticks = find_waiting_game(playthrough.state())
            .map_or(0, |_| self.hand_idle_ticks.saturating_add(1));
        while let Some((step, span)) = self.script.steps.get(self.step_index) {
            let waited_ticks = playthrough
                .tick_count()
                .saturating_sub(self.step_start_tick);
            let (state, game_state) = (
                playthrough.state(),
                playthrough.state().view().domino_game(),
            );
            let mut consume_event = |is_match: &dyn Fn(&StoryEvent) -> bool| {
                let position = events[event_cursor..].iter().position(is_match);
                position
                    .inspect(|offset| event_cursor += offset + 1)
                    .is_some()
            };
            let ready_game =
                find_waiting_game(state).filter(|_| self.hand_idle_ticks >= TILE_DELAY_TICKS);
            let select_tile = |selector| {
                let game = ready_game?;
                let is_match = |tile: &&_| {
                    game.matches_last_scene(playthrough.story(), **tile)
                        == (selector == TileSelector::Fitting)
                };
                game.hand().iter().find(is_match).copied().map(Input::Tile)
            };
            let selected_input = match step {
                ScriptStep::Tile(selector) => select_tile(*selector),
                ScriptStep::Tiles => select_tile(TileSelector::Fitting),
                ScriptStep::Choose(choice_ids) => (state.board.offered_choices.iter().copied())
                    .find(|choice| choice_ids.contains(choice))
                    .map(Input::Choose),
                ScriptStep::Give(input) => Some(*input).filter(|&input| {
                    state.would_handle(playthrough.story(), input)
                        && (!state.board.is_prompted(input) || state.board.speech.is_none())
                }),
                _ => None,
            };
            let is_due = match step {
                ScriptStep::Do(_) | ScriptStep::Again | ScriptStep::Picture => true,
                ScriptStep::Wait(ticks) => waited_ticks >= u64::from(*ticks),
                ScriptStep::Until(condition) => state.board.evaluate(condition, &[]),
                ScriptStep::Playing(arc) => state.is_playing(*arc),
                ScriptStep::Ends => state.board.ending.is_some(),
                ScriptStep::EndsWith(ending) => state.board.ending == Some(*ending),
                ScriptStep::Earned(sticker) => {
                    let name = playthrough.story().stickers.name(*sticker);
                    playthrough.history().stickers.contains(name)
                }
                ScriptStep::Speaks(speaker) => consume_event(
                    &|event| matches!(event, StoryEvent::LineStarted(actual_speaker, _) if actual_speaker == speaker),
                ),
                ScriptStep::Says(speaker, line) => {
                    consume_event(&|event| *event == StoryEvent::LineStarted(*speaker, *line))
                }
                ScriptStep::Reaches(beat) => {
                    consume_event(&|event| *event == StoryEvent::BeatEntered(*beat))
                }
                ScriptStep::Happens(expected_name) => consume_event(
                    &|event| matches!(event, StoryEvent::ActionStarted(name, _) if name == expected_name),
                ),
                ScriptStep::Flashback => state.view().is_flashback(),
                ScriptStep::Choose(_) => selected_input.is_some() && state.board.speech.is_none(),
                ScriptStep::Hand => ready_game.is_some(),
                ScriptStep::Tile(_) | ScriptStep::Give(_) => selected_input.is_some(),
                ScriptStep::Tiles => game_state.is_some_and(|game| !game.is_in_progress()),
                ScriptStep::Titles => game_state.is_some_and(|game| game.titles().is_some()),
            };
            if let (ScriptStep::Tiles, Some(input)) = (step, selected_input) {
                (self.hand_idle_ticks, self.step_start_tick) = (0, playthrough.tick_count());
                playthrough.apply_input(input, events);
                return Ok(ScriptStatus::Running);
            }
            if !is_due {
                let is_delaying = find_waiting_game(state).is_some() && ready_game.is_none();
                let is_stuck = state.ticks_until_event().is_none() && !is_delaying
                    || waited_ticks > STEP_TIMEOUT_TICKS;
                if is_stuck && !matches!(step, ScriptStep::Wait(_)) {
                    return Err(self.build_timeout_error(*span, playthrough));
                }
                return Ok(ScriptStatus::Running);
            }
            (self.step_index, self.step_start_tick) =
                (self.step_index + 1, playthrough.tick_count());
            if let Some(input) = selected_input {
                (event_cursor, self.hand_idle_ticks) = (events.len(), 0);
                playthrough.apply_input(input, events);
            } else if let ScriptStep::Do(command) = step {
                (event_cursor, self.hand_idle_ticks) = (events.len(), 0);
                (playthrough.execute_command(command, events))
                    .map_err(|message| self.build_error(*span, message))?;
            } else if matches!(step, ScriptStep::Again) {
                playthrough.restart_with_history(playthrough.compute_next_history());
                return Ok(ScriptStatus::Running);
            } else if matches!(step, ScriptStep::Picture) {
                return Ok(ScriptStatus::Screenshot);
            }
        }
        Ok(ScriptStatus::Finished)
    }

    /// Advances `playthrough` to `lead_ticks` before the next `Picture` step, the script's end or
    /// its first error, and discards the events.
    pub fn skip_to_picture(&mut self, playthrough: &mut Playthrough, lead_ticks: usize) {
        let advance = |runner: &mut Self, playthrough: &mut Playthrough| {
            matches!(
                runner.tick(playthrough, &mut Vec::new()),
                Ok(ScriptStatus::Running)
            )
        };
        let (mut runner, mut fork) = (self.clone(), playthrough.clone());
        let tick_count = (0..)
            .take_while(|_| advance(&mut runner, &mut fork))
            .count();
        for _ in lead_ticks..tick_count {
            advance(self, playthrough);
        }
    }

    /// Runs the script, then continues until the story ends, waits for input, or has run for 30
    /// more minutes. Calls `on_event` with the tick and each event.
    pub fn run_to_end(
        mut self,
        playthrough: &mut Playthrough,
        mut on_event: impl FnMut(u64, &StoryEvent),
    ) -> Result<(), Diagnostics> {
        let mut events = Vec::new();
        let mut visited_states = HashSet::new();
        loop {
            let is_event = playthrough.state().ticks_until_event() == Some(1);
            let status = self.tick(playthrough, &mut events);
            let state = playthrough.state();
            let is_script_finished = matches!(status, Ok(ScriptStatus::Finished));
            let is_repeated_state =
                is_script_finished && is_event && !visited_states.insert(state.clone());
            if is_repeated_state && state.never_becomes_idle(playthrough.story()) {
                return Ok(());
            }
            events
                .drain(..)
                .for_each(|event| on_event(playthrough.tick_count(), &event));
            status?;
            // Loops of different lengths may take days to repeat a state.
            let has_timed_out = playthrough
                .tick_count()
                .saturating_sub(self.step_start_tick)
                > STEP_TIMEOUT_TICKS;
            if is_script_finished && (state.ticks_until_event().is_none() || has_timed_out) {
                return Ok(());
            }
        }
    }

    fn build_timeout_error(&self, span: Span, playthrough: &Playthrough) -> Diagnostics {
        let (story, state) = (playthrough.story(), playthrough.state());
        let reason = if let Some(ending) = state.ending(story) {
            format!("the story has ended, with `{ending}`")
        } else if !state.board.offered_choices.is_empty() {
            let target_name = |&choice: &Id<Choice>| story.get_choice_target_name(choice);
            let target_names: Vec<_> = state
                .board
                .offered_choices
                .iter()
                .map(target_name)
                .collect();
            format!("the choices lead to `{}`", target_names.join("`, `"))
        } else if let Some(game) = find_waiting_game(state) {
            let tiles: Vec<_> = game
                .hand()
                .iter()
                .map(|&tile| story.format_tile(tile))
                .collect();
            format!(
                "the story waits for a tile, and the hand is [{}]",
                tiles.join("], [")
            )
        } else if let Some(prompt) = state.board.prompts.first() {
            let description = prompt.input.format_description(story);
            format!("the story waits until the player {description}")
        } else if state.ticks_until_event().is_none() {
            "the story is waiting for the player".to_owned()
        } else {
            format!("timed out after {STEP_TIMEOUT_MINUTES} minutes of story time")
        };
        self.build_error(
            span,
            format!("the event that this script step waits for did not occur: {reason}"),
        )
    }

    fn build_error(&self, span: Span, message: String) -> Diagnostics {
        let diagnostic = Diagnostic {
            span,
            message,
            help: None,
        };
        Diagnostics::from_diagnostics(&self.script.sources, vec![diagnostic])
    }
}
