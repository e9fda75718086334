//! The parts of the screen in which the stage is not covered.

use bevy::prelude::*;

/// Published by `ui` between `UpdateTransforms` and `Animate`, in logical pixels.
#[derive(Resource, Default)]
pub(crate) struct StageViewport {
    /// The area outside the tray and the choices, in which shots are framed.
    pub free_area: Rect,
    /// The area outside the hand of dominoes, while it is open.
    pub hand_free_area: Option<Rect>,
    /// The bounds of the choices and of the tray's props, which should cover no face.
    pub control_bounds: Vec<Rect>,
}

impl StageViewport {
    /// Returns true if the hand of dominoes covers the screen position `point`.
    pub fn is_covered_by_hand(&self, point: Vec2) -> bool {
        self.hand_free_area
            .is_some_and(|area| !area.contains(point))
    }
}
