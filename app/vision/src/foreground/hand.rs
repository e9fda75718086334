//! Finds the fingertips and the palm of a hand's blob.

use nalgebra::{Vector2, Vector3};

use super::components::Blob;
use super::mat_map::MatMap;
use crate::tracking_result::Hand;

/// The tip is the centroid of the blob within this distance of its far end, in mat widths, and the
/// palm that of the next part.
const TIP_LENGTH: f32 = 0.05;
const HAND_LENGTH: f32 = 0.45;
/// Only one texel in this many is sampled.
const SAMPLE_STEP: usize = 3;

/// Returns the hand of `blob`, whose arm crosses the edge of the mat at `mat_entry`. If the arm
/// could be followed to the frame's edge, at `frame_entry`, the fingers may be beyond the mat too.
pub fn locate_hand(
    blob: Blob,
    mat_entry: Vector2<f32>,
    frame_entry: Option<Vector2<f32>>,
    map: &MatMap,
    camera_position: Vector3<f32>,
) -> Hand {
    let entry = frame_entry.unwrap_or(mat_entry);
    let list_positions = || {
        let indices = blob.indices().step_by(SAMPLE_STEP);
        (indices.filter(|&index| frame_entry.is_some() || map.inset[index] > 0.0))
            .map(|index| map.get_position(index))
    };
    let compute_centroid = |min_distance: f32, max_distance: f32| {
        let range = min_distance.max(0.0).powi(2)..=max_distance.powi(2);
        let positions =
            list_positions().filter(|position| range.contains(&(position - entry).norm_squared()));
        let sum = positions
            .map(|position| position.push(1.0))
            .sum::<Vector3<f32>>();
        (sum.z > 0.0).then(|| sum.xy() / sum.z)
    };
    let length = (list_positions().map(|position| (position - entry).norm_squared()))
        .fold(0.0, f32::max)
        .sqrt();
    let tip = compute_centroid(length - TIP_LENGTH, f32::MAX).unwrap_or(entry);
    let palm = compute_centroid(length - HAND_LENGTH, (length - 2.0 * TIP_LENGTH).max(0.0))
        .unwrap_or(entry);
    let fraction = (Hand::ASSUMED_HEIGHT / -camera_position.z).clamp(0.0, 1.0);
    let [tip, palm] = [tip, palm].map(|position| {
        position
            .lerp(&camera_position.xy(), fraction)
            .push(-Hand::ASSUMED_HEIGHT)
            .into()
    });
    Hand { tip, palm }
}
