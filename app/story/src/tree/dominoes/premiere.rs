//! The premiere: a finished game's scenes in sequence, between titles.

use super::{take_cursors, wrap_cursors};
use crate::event::StoryEvent;
use crate::model::{Action, DominoConfig};
use crate::state::{Cursor, DominoGameState, GamePhase, GameStatus, Titles};
use crate::time::TICKS_PER_SECOND;
use crate::tree::Status::{Failure, Running, Success};
use crate::tree::{Status, TickContext};

const CURTAIN_TICKS: u32 = TICKS_PER_SECOND;
const TITLE_TICKS: u32 = 4 * TICKS_PER_SECOND;

impl TickContext<'_> {
    /// Fails if no game has been dealt. If `is_replay`, the game's existing signature is retained.
    pub(in crate::tree) fn tick_premiere(
        &mut self,
        cursor: &mut Cursor,
        is_replay: bool,
    ) -> Status {
        let Some(mut game) = self.board.domino_game.clone() else {
            return Failure;
        };
        let resumed_cursors = take_cursors(cursor).filter(|_| game.is_premiere());
        let mut cursors = resumed_cursors.unwrap_or_else(|| {
            if !is_replay {
                let signature = &self.story.dominoes.settings.signature;
                game.signature = signature.resolve(&self.board.variables);
            }
            game.status = GameStatus {
                is_premiere: true,
                ..GameStatus::default()
            };
            game.current_scene_index = 0;
            self.events.push(StoryEvent::PremiereStarted);
            self.enter_phase(&mut game, GamePhase::Curtain)
        });
        game.status.is_director_active = true;
        while game.is_premiere() && self.tick_cursors(&mut game, &mut cursors) != Running {
            let next_phase = match game.status.phase {
                GamePhase::Curtain => GamePhase::Titles(Titles::Opening),
                GamePhase::Titles(Titles::Closing) => GamePhase::Finished,
                GamePhase::Transition => GamePhase::Acting,
                GamePhase::Acting if game.current_scene_index + 1 == game.played_scenes.len() => {
                    GamePhase::Titles(Titles::Closing)
                }
                phase => {
                    game.current_scene_index += usize::from(phase == GamePhase::Acting);
                    self.announce_scene(&game);
                    GamePhase::Transition
                }
            };
            cursors = self.enter_phase(&mut game, next_phase);
        }
        let status = if game.is_premiere() { Running } else { Success };
        self.board.domino_game = Some(game);
        *cursor = wrap_cursors(cursors);
        status
    }

    /// Replays a saved episode, and then ends the story.
    pub(in crate::tree) fn tick_replay(&mut self, cursor: &mut Cursor) {
        if self.board.ending.is_none()
            && self.tick_premiere(cursor, true) != Running
            && let Some(ending) = self.story.endings.find(DominoConfig::REPLAY_ENDING)
        {
            self.tick_action(&Action::End(ending), &mut Cursor::NotStarted, &[]);
        }
    }

    pub(super) fn show_titles(&mut self, game: &DominoGameState) -> Cursor {
        match game.status.phase {
            GamePhase::Curtain => return Cursor::Waiting(CURTAIN_TICKS),
            GamePhase::Titles(Titles::Opening) => _ = self.set_up_scene(game),
            _ => {}
        }
        Cursor::Waiting(TITLE_TICKS)
    }
}
