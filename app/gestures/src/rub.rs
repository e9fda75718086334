//! Recognises a finger that rubs back and forth over a target on the screen.

use crate::geometry::to_valid_path;
use crate::sweep::{STROKE_REVERSAL_COUNT, Sweep};
use crate::target::{Target, find_target};

/// The shortest sweep, in logical pixels.
const MIN_SWEEP_LENGTH: f32 = 24.0;
/// The fraction of the path that must be in the target's hit area.
const MIN_INSIDE_FRACTION: f32 = 0.8;

/// Returns the target that a finger's path of `points` rubs. A control cannot be rubbed.
pub fn find_rubbed_target<'a>(points: &[[f32; 2]], targets: &'a [Target]) -> Option<&'a Target> {
    let path = to_valid_path(points);
    let mut sweep = Sweep::new(*path.first()?);
    let reversal_count = (path.iter())
        .filter(|&&point| sweep.detect_reversal(point, MIN_SWEEP_LENGTH))
        .count();
    let centroid = path.iter().sum::<glam::Vec2>() / path.len() as f32;
    find_target(centroid, targets).filter(|target| {
        let inside_count = (path.iter().filter(|&&point| target.is_in_hit_area(point))).count();
        reversal_count >= STROKE_REVERSAL_COUNT
            && target.overlay.is_none()
            && inside_count as f32 >= MIN_INSIDE_FRACTION * path.len() as f32
    })
}
