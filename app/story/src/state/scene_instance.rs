//! A running scene.

use super::Cursor;
use crate::model::{Id, Location, Operand, Scene, Story, StoryObject};

/// A running scene with its role bindings and cursor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SceneInstance {
    /// The scene being played.
    pub scene: Id<Scene>,
    /// The binding of each role.
    pub cast: Vec<Location>,
    /// The position in the scene's body.
    pub cursor: Cursor,
}

impl SceneInstance {
    /// Creates an instance of `scene` that has not started.
    pub fn new(scene: Id<Scene>, cast: Vec<Location>) -> Self {
        Self {
            scene,
            cast,
            cursor: Cursor::NotStarted,
        }
    }

    /// Creates an instance whose roles are `operands`, resolved against the caller's `cast`.
    pub(crate) fn from_operands(scene: Id<Scene>, operands: &[Operand], cast: &[Location]) -> Self {
        Self::new(
            scene,
            operands
                .iter()
                .map(|operand| operand.resolve(cast))
                .collect(),
        )
    }

    /// Yields the objects that this instance uses exclusively while it plays.
    pub fn iter_claims(&self, story: &Story) -> impl Iterator<Item = Id<StoryObject>> {
        let operands = story.scenes[self.scene].claims.iter();
        operands.filter_map(|operand| operand.resolve(&self.cast).object())
    }
}
