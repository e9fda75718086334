//! Starts, halts and resumes scene instances. Arcs, `Play` and directors all use these methods.

use super::{Status, TickContext};
use crate::model::{Location, ObjectKind};
use crate::state::SceneInstance;

impl SceneInstance {
    /// Starts, continues or resumes the scene.
    pub(super) fn tick(&mut self, context: &mut TickContext) -> Status {
        let body = &context.story.scenes[self.scene].body;
        context.tick_node(body, &mut self.cursor, &self.cast)
    }

    /// Stops the scene's lines and gestures, and finishes its movements. On the next tick, the
    /// interrupted steps restart.
    pub(super) fn halt(&mut self, context: &mut TickContext) {
        let body = &context.story.scenes[self.scene].body;
        context.halt_node(body, &mut self.cursor, &self.cast);
    }

    /// Halts the scene and turns its characters to face the player.
    pub(super) fn release_cast(&mut self, context: &mut TickContext) {
        self.halt(context);
        for object in self.iter_claims(context.story) {
            if context.story.objects[object].kind == ObjectKind::Character {
                context.board[object].facing = Location::Player;
            }
        }
    }
}
