//! A read-only view of the state, for rendering.

use super::{Blackboard, DominoGameState, ObjectState, Shot, Speech};
use crate::model::{Choice, FileName, Id, StoryObject};

/// The visible part of a state: locations, actions, speech and their progress.
#[derive(Clone, Copy)]
pub struct StateView<'a> {
    board: &'a Blackboard,
    is_flashback: bool,
}

impl<'a> StateView<'a> {
    pub(super) fn new(board: &'a Blackboard) -> Self {
        Self {
            board: (board.flashback.as_ref()).map_or(board, |flashback| &flashback.snapshot.board),
            is_flashback: board.flashback.is_some(),
        }
    }

    /// Returns true during a flashback. Each starts and ends with a pause of 2/3 s.
    pub fn is_flashback(self) -> bool {
        self.is_flashback
    }

    /// Returns the requested camera shot.
    pub fn shot(self) -> Option<&'a Shot> {
        self.board.shot.as_ref()
    }

    /// Returns the entry of [`Story::music_tracks`](crate::Story::music_tracks) that is playing.
    pub fn music(self) -> Option<Id<FileName>> {
        self.board.music
    }

    /// Returns the state of object `id`.
    pub fn object(self, id: Id<StoryObject>) -> &'a ObjectState {
        &self.board[id]
    }

    /// Yields the state of every character and prop.
    pub fn iter_objects(self) -> impl Iterator<Item = (Id<StoryObject>, &'a ObjectState)> {
        self.board.iter_objects()
    }

    /// Returns the line being spoken. At most one plays at a time.
    pub fn speech(self) -> Option<&'a Speech> {
        self.board.speech.as_ref()
    }

    /// Returns the offered choices, in the order in which they are read aloud.
    pub fn choices(self) -> &'a [Id<Choice>] {
        &self.board.offered_choices
    }

    /// Returns the current domino game, or else the previous one.
    pub fn domino_game(self) -> Option<&'a DominoGameState> {
        self.board.domino_game.as_ref()
    }

    /// Returns the prop that `character` holds.
    pub fn find_held_prop(self, character: Id<StoryObject>) -> Option<Id<StoryObject>> {
        self.board.find_held_prop(character)
    }
}
