//! Chooses the marker that the world frame is attached to.

use crate::pose::RigidTransform;

/// A parallel marker replaces the anchor if its distance, in its own widths, is below this fraction
/// of the anchor's. It is then much the larger, as a mat is than a card.
const LARGER_DISTANCE_RATIO: f64 = 0.6;
const MIN_PARALLEL_COSINE: f64 = 0.97;
/// A marker within this many of its widths replaces an anchor that has been unmeasured for this many
/// seconds, as when a child moves to another mat.
const MAX_REPLACEMENT_DISTANCE: f64 = 3.0;
const REPLACEMENT_SECONDS: f64 = 1.0;
/// An anchor that is missing from plain view for this many seconds has been taken away.
const REMOVAL_SECONDS: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct AnchorSelection {
    pub marker_index: usize,
    unmeasured_seconds: f64,
    missing_seconds: f64,
}

impl AnchorSelection {
    pub fn new(marker_index: usize) -> Self {
        Self {
            marker_index,
            unmeasured_seconds: 0.0,
            missing_seconds: 0.0,
        }
    }

    /// Returns true if another marker at `pose` is a better anchor than this one at `anchor_pose`.
    pub fn is_superseded(&self, anchor_pose: &RigidTransform, pose: &RigidTransform) -> bool {
        let distance = pose.translation.norm();
        let is_larger = distance < LARGER_DISTANCE_RATIO * anchor_pose.translation.norm()
            && pose.normal().dot(&anchor_pose.normal()) > MIN_PARALLEL_COSINE;
        is_larger
            || (self.unmeasured_seconds > REPLACEMENT_SECONDS
                && distance < MAX_REPLACEMENT_DISTANCE)
    }

    /// Counts `duration` seconds without a measurement. `is_in_plain_view` is true if the marker's
    /// position is visible. Returns false once the marker counts as taken away.
    pub fn count_absence(&mut self, duration: f64, is_in_plain_view: bool) -> bool {
        self.unmeasured_seconds += duration;
        self.missing_seconds += if is_in_plain_view { duration } else { 0.0 };
        self.missing_seconds < REMOVAL_SECONDS
    }
}
