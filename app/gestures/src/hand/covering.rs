//! Debounces the covering and uncovering of one target.

use glam::Vec2;

use super::HandEvent;

/// A hand covers once it has stayed within a box of this diagonal, in mat widths, for this time.
const MAX_REST_EXTENT: f32 = 0.045;
const REST_SECONDS: f32 = 0.6;
/// The dwell time of a hand that may keep moving.
const MOVING_DWELL_SECONDS: f32 = 2.5;
/// A shorter absence of the hand is a gap in the mask.
const ABSENCE_TIMEOUT_SECONDS: f32 = 0.35;

#[derive(Clone, Debug, Default)]
pub struct CoverDetector {
    is_covered: bool,
    dwell_seconds: f32,
    absence_seconds: f32,
    /// The corners of the box that has held the hand for `rest_seconds`.
    rest_bounds: Option<[Vec2; 2]>,
    rest_seconds: f32,
}

impl CoverDetector {
    /// `offset` is the position of the hand that is over the target, if one is. With `may_move`, it
    /// need not come to rest.
    pub fn update(
        &mut self,
        delta_seconds: f32,
        offset: Option<Vec2>,
        may_move: bool,
    ) -> Option<HandEvent> {
        let Some(offset) = offset else {
            self.absence_seconds += delta_seconds;
            let has_left = self.absence_seconds >= ABSENCE_TIMEOUT_SECONDS;
            return (has_left && std::mem::take(self).is_covered).then_some(HandEvent::Uncovered);
        };
        self.absence_seconds = 0.0;
        self.dwell_seconds += delta_seconds;
        let bounds = (self.rest_bounds)
            .map(|[min, max]| [min.min(offset), max.max(offset)])
            .filter(|[min, max]| min.distance(*max) <= MAX_REST_EXTENT);
        self.rest_seconds = bounds.map_or(0.0, |_| self.rest_seconds + delta_seconds);
        self.rest_bounds = bounds.or(Some([offset; 2]));
        let has_dwelt = self.rest_seconds >= REST_SECONDS
            || may_move && self.dwell_seconds >= MOVING_DWELL_SECONDS;
        (has_dwelt && !std::mem::replace(&mut self.is_covered, true)).then_some(HandEvent::Covered)
    }

    pub fn is_covered(&self) -> bool {
        self.is_covered
    }
}
