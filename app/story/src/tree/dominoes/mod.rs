//! The `Dominoes` director. It plays a scene, waits for a tile, and plays the scene that the tile
//! selects.
//!
//! The game state is on the blackboard. The cursor holds only the scenes of the current phase.

mod dealing;
mod interlude;
mod premiere;
mod sampling;
mod staging;

pub use sampling::{DealSample, sample_deals};

use super::Status::{Failure, Running, Success};
use super::{Status, TickContext};
use crate::event::StoryEvent;
use crate::model::{Input, Node, NodeKind, Tile};
use crate::state::{Cursor, DominoGameState, GamePhase};

/// The parallel scenes and waits of one phase. Finished ones are `None`.
type PhaseCursors = Vec<Option<Cursor>>;

/// A turn is prompted aloud only until this many tiles have been placed.
const PROMPTED_TILE_COUNT: usize = 2;

/// After this many consecutive rejected tiles, the director places a matching one.
const REJECTED_TILE_LIMIT: u8 = 3;

/// Takes the phase cursors out of `cursor`. Returns `None` if the director has not started.
fn take_cursors(cursor: &mut Cursor) -> Option<PhaseCursors> {
    match std::mem::replace(cursor, Cursor::NotStarted) {
        Cursor::InChild(_, inner) => match *inner {
            Cursor::InParallel(cursors) => Some(cursors),
            _ => None,
        },
        _ => None,
    }
}

/// The outer `InChild` marks the director as started, even if `cursors` is empty.
fn wrap_cursors(cursors: PhaseCursors) -> Cursor {
    Cursor::InChild(0, Box::new(Cursor::InParallel(cursors)))
}

/// Returns the cursor that continues the unfinished `game` in `body`, from the start of its phase.
pub(crate) fn find_game_cursor(body: &Node, game: &DominoGameState) -> Option<Cursor> {
    Cursor::find_path(body, &|kind| {
        let is_director = match game.status.is_premiere {
            true => matches!(kind, NodeKind::Premiere),
            false => matches!(kind, NodeKind::Dominoes),
        };
        (is_director && game.status.phase != GamePhase::Finished)
            .then(|| wrap_cursors(vec![Some(Cursor::NotStarted)]))
    })
}

impl TickContext<'_> {
    pub(super) fn tick_dominoes(&mut self, cursor: &mut Cursor) -> Status {
        let resumed_game = (self.board.domino_game.clone().zip(take_cursors(cursor)))
            .filter(|(game, _)| !game.status.is_premiere)
            .and_then(|(mut game, cursors)| self.resume_game(&mut game).then_some((game, cursors)));
        let Some((mut game, mut cursors)) = resumed_game.or_else(|| self.start_game()) else {
            return Failure;
        };
        game.status.is_director_active = true;
        if let Some(input) = self.pending_domino_move.take().filter(|_| game.is_open()) {
            self.halt_cursors(&mut cursors);
            cursors = self.handle_move(&mut game, input);
        }
        let status = loop {
            if self.tick_cursors(&mut game, &mut cursors) == Running {
                break Running;
            }
            let next_phase = match game.status.phase {
                GamePhase::Transition => GamePhase::Acting,
                GamePhase::Mismatch => GamePhase::Transition,
                GamePhase::Waiting => break Running,
                _ if game.is_in_progress() => GamePhase::Waiting,
                _ => GamePhase::Finished,
            };
            cursors = self.enter_phase(&mut game, next_phase);
            match next_phase {
                GamePhase::Finished => break Success,
                GamePhase::Waiting if !game.status.is_repeat => self.announce_turn(&game),
                _ => {}
            }
        };
        self.board.domino_game = Some(game);
        *cursor = wrap_cursors(cursors);
        status
    }

    /// Halts the running scenes. The next tick re-deals the remaining hand.
    pub(super) fn halt_dominoes(&mut self, cursor: &mut Cursor) {
        let Some(mut cursors) = take_cursors(cursor) else {
            return;
        };
        self.halt_cursors(&mut cursors);
        *cursor = wrap_cursors(cursors);
        if let Some(game) = &mut self.board.domino_game {
            game.status.needs_redeal |= game.is_in_progress();
            game.status.is_director_active = false;
        }
    }

    fn start_game(&mut self) -> Option<(DominoGameState, PhaseCursors)> {
        let mut game = self.deal_new_game()?;
        self.events.push(StoryEvent::HandDealt);
        self.announce_scene(&game);
        let cursors = self.enter_phase(&mut game, GamePhase::Transition);
        Some((game, cursors))
    }

    /// Re-deals after an interruption. Returns true if the game can continue.
    fn resume_game(&mut self, game: &mut DominoGameState) -> bool {
        if std::mem::take(&mut game.status.needs_redeal) {
            (self.has_changed, game.status.is_director_active) = (true, true);
            let (settings, variables) = (&self.story.dominoes.settings, &self.board.variables);
            let has_request = settings.guest.resolve(variables).is_some()
                || settings.theme.resolve(variables) != game.theme;
            if (has_request || !self.rng.should_keep_hand()) && self.redeal_hand(game) {
                self.events.push(StoryEvent::HandDealt);
            }
            if game.is_open() {
                self.announce_turn(game);
            }
        }
        let library = self.story.library();
        game.is_in_progress()
            || (library.compute_progress(&game.played_scenes))
                .is_some_and(|progress| library.plan.is_finished(progress))
    }

    fn handle_move(&mut self, game: &mut DominoGameState, input: Input) -> PhaseCursors {
        let rejected_tile_count =
            std::mem::take(&mut game.status.rejected_tile_count).saturating_add(1);
        let (is_repeat, phase) = match input {
            Input::Tile(tile) if self.place_tile(game, tile) => {
                self.events.push(StoryEvent::TilePlaced(tile));
                self.announce_scene(game);
                (false, GamePhase::Transition)
            }
            Input::Tile(tile) => {
                self.events.push(StoryEvent::TileRejected(tile));
                let matching_tile = game.iter_matching_tiles().next();
                if let Some(matching_tile) = matching_tile
                    && rejected_tile_count >= REJECTED_TILE_LIMIT
                    && game.place_tile(matching_tile)
                {
                    self.events
                        .push(StoryEvent::TilePlacedByDirector(matching_tile));
                    self.announce_scene(game);
                    (false, GamePhase::Transition)
                } else {
                    game.status.rejected_tile_count = rejected_tile_count;
                    match game.matches_last_scene(self.story, tile) {
                        true => (true, GamePhase::UnusableTile),
                        false => (true, GamePhase::Mismatch),
                    }
                }
            }
            _ => {
                game.undo_to_choice_point();
                self.events.push(StoryEvent::TileUndone);
                self.announce_scene(game);
                self.announce_turn(game);
                (true, GamePhase::Transition)
            }
        };
        game.status.is_repeat = is_repeat;
        self.enter_phase(game, phase)
    }

    /// Places `tile`. With paper tiles the player has the whole deck, so a matching tile outside
    /// the hand triggers a re-deal.
    fn place_tile(&mut self, game: &mut DominoGameState, tile: Tile) -> bool {
        game.place_tile(tile)
            || game.matches_last_scene(self.story, tile) && self.place_undealt_tile(game, tile)
    }

    fn announce_scene(&mut self, game: &DominoGameState) {
        let scene = self
            .story
            .library()
            .template_of(game.played_scenes[game.current_scene_index]);
        self.events
            .push(StoryEvent::SceneSelected(scene.name.clone()));
    }

    fn announce_turn(&mut self, game: &DominoGameState) {
        self.events.push(StoryEvent::TurnStarted(
            game.iter_matching_tiles().collect(),
        ));
    }

    fn enter_phase(&mut self, game: &mut DominoGameState, phase: GamePhase) -> PhaseCursors {
        (game.status.phase, self.has_changed) = (phase, true);
        let dominoes = &self.story.dominoes;
        let cursors = match phase {
            GamePhase::Transition => self.start_transition(game),
            GamePhase::Acting => vec![self.set_up_scene(game)],
            GamePhase::Mismatch => self.select_line(game, &dominoes.mismatch_lines),
            GamePhase::UnusableTile => self.select_line(game, &dominoes.unusable_tile_lines),
            GamePhase::Waiting if game.placed_tiles.len() < PROMPTED_TILE_COUNT => {
                self.select_line(game, &dominoes.prompt_lines)
            }
            GamePhase::Waiting | GamePhase::Finished => Vec::new(),
            GamePhase::Curtain | GamePhase::Titles(_) => vec![self.show_titles(game)],
        };
        cursors.into_iter().map(Some).collect()
    }

    fn tick_cursors(&mut self, game: &mut DominoGameState, cursors: &mut PhaseCursors) -> Status {
        // Restoring a save resets an edited scene to `NotStarted`.
        if cursors.contains(&Some(Cursor::NotStarted)) {
            self.halt_cursors(cursors);
            *cursors = match game.status.phase {
                GamePhase::Acting => self.enter_phase(game, GamePhase::Transition),
                phase => self.enter_phase(game, phase),
            };
        }
        for cursor in cursors.iter_mut() {
            cursor.take_if(|cursor| match cursor {
                Cursor::InScene(instance) => instance.tick(self) != Running,
                Cursor::Waiting(remaining_ticks) => *remaining_ticks == 0,
                _ => true,
            });
        }
        if cursors.iter().any(Option::is_some) {
            return Running;
        }
        cursors.clear();
        Success
    }

    fn halt_cursors(&mut self, cursors: &mut PhaseCursors) {
        for cursor in cursors.iter_mut().flatten() {
            if let Cursor::InScene(instance) = cursor {
                instance.halt(self);
            }
        }
    }
}
