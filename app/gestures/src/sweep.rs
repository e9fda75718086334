//! Detects the reversals of a back-and-forth motion, such as a stroking hand or a rubbing finger.

use glam::Vec2;

/// The reversals that make a motion a stroking. Arriving and leaving again makes one.
pub const STROKE_REVERSAL_COUNT: usize = 2;

/// The current sweep of a motion.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    origin: Vec2,
    /// The point that has been farthest from `origin`.
    extreme: Vec2,
}

impl Sweep {
    pub fn new(origin: Vec2) -> Self {
        Self {
            origin,
            extreme: origin,
        }
    }

    /// Returns true, and starts the next sweep, if `position` is `min_length` back from the end of
    /// a sweep of at least that length.
    pub fn detect_reversal(&mut self, position: Vec2, min_length: f32) -> bool {
        let length = self.extreme.distance(self.origin);
        if position.distance(self.origin) > length {
            self.extreme = position;
            return false;
        }
        let is_reversal = length.min(position.distance(self.extreme)) >= min_length;
        if is_reversal {
            (self.origin, self.extreme) = (self.extreme, position);
        }
        is_reversal
    }
}
