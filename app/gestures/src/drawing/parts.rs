//! Splits an example at its corners, where a child may lift the finger.

use crate::geometry::{compute_angle, compute_path_length, resample_path, to_valid_path};

const POINT_COUNT: usize = 96;
/// A corner turns by more than `MIN_CORNER_ANGLE` between this many steps before and after it.
const CORNER_RADIUS_STEPS: usize = 2;
const MIN_CORNER_ANGLE: f32 = 30_f32.to_radians();
/// Over twice as many steps, a corner turns by less than this multiple. An arc turns by twice as much.
const MAX_TURN_GROWTH: f32 = 1.5;
/// An example with more corners, including its ends, is not split.
const MAX_CORNERS: usize = 10;
/// A section of more steps than this is nearly the whole example.
const MAX_PART_STEPS: usize = POINT_COUNT * 5 / 6;
/// A path is a loop if its ends are within this fraction of its length.
const MAX_LOOP_GAP: f32 = 0.04;

/// Returns whether the ends of `points` meet. One turn of a spiral is not a loop.
pub fn is_loop(points: &[[f32; 2]]) -> bool {
    let path = to_valid_path(points);
    matches!(path[..], [first, .., last] if first.distance(last) < MAX_LOOP_GAP * compute_path_length(&path))
}

/// Returns each section of `example` between two of its corners or ends, up to `MAX_PART_STEPS`.
/// `example` must have a valid point.
pub fn list_parts(example: &[[f32; 2]]) -> Vec<Vec<[f32; 2]>> {
    let points = resample_path::<POINT_COUNT>(&to_valid_path(example));
    let compute_turn = |index: usize, radius: usize| {
        let before = points[index] - points[index.saturating_sub(radius)];
        let after = points[(index + radius).min(POINT_COUNT - 1)] - points[index];
        compute_angle(before, after)
    };
    let is_corner = |&index: &usize| {
        let [previous, turn, next] =
            [index - 1, index, index + 1].map(|index| compute_turn(index, CORNER_RADIUS_STEPS));
        turn > MIN_CORNER_ANGLE.max(previous)
            && turn >= next
            && compute_turn(index, 2 * CORNER_RADIUS_STEPS) < MAX_TURN_GROWTH * turn
    };
    let inner_corners = (CORNER_RADIUS_STEPS..POINT_COUNT - CORNER_RADIUS_STEPS).filter(is_corner);
    let corners: Vec<usize> = (std::iter::once(0).chain(inner_corners))
        .chain([POINT_COUNT - 1])
        .collect();
    if corners.len() > MAX_CORNERS {
        return Vec::new();
    }
    (corners.iter().enumerate())
        .flat_map(|(index, &start)| corners[index + 1..].iter().map(move |&end| start..=end))
        .filter(|range| range.end() - range.start() <= MAX_PART_STEPS)
        .map(|range| points[range].iter().map(|point| point.to_array()).collect())
        .collect()
}
