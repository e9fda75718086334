//! Keeps a character clear of real objects: a free position, and the shortest path round them.
//! Points are in mat coordinates.

use bevy::prelude::*;
use picnic_vision::RestingObject;

/// Outlines are this far outside their obstacles, so that rounding cannot put them inside.
const EPSILON: f32 = 1e-3;
/// The extra cost of each mat width from the character's position, which keeps it on its side of an
/// obstacle, and of each mat width toward the mat's top edge, where the obstacle would hide it.
const TRAVEL_COST: f32 = 0.3;
const REAR_COST: f32 = 0.4;

/// The rectangle that a character's centre may not enter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle {
    pose: Isometry2d,
    half_size: Vec2,
}

impl Obstacle {
    /// Creates the footprint of `object`, dilated by a character's `radius`.
    pub fn new(object: &RestingObject, radius: f32) -> Self {
        Self {
            pose: Isometry2d::new(object.centre.into(), Rot2::radians(object.yaw)),
            half_size: Vec2::from(object.half_size) + radius,
        }
    }

    pub fn contains_point(&self, point: Vec2) -> bool {
        (self.pose.inverse_transform_point(point).abs())
            .cmplt(self.half_size)
            .all()
    }

    /// Returns the distance from the centre to the edge along the unit vector `direction`.
    pub fn compute_reach(&self, direction: Vec2) -> f32 {
        (self.half_size / (self.pose.rotation.inverse() * direction).abs()).min_element()
    }

    fn intersects_segment(&self, start: Vec2, end: Vec2) -> bool {
        let [start, end] = [start, end].map(|point| self.pose.inverse_transform_point(point));
        let (middle, half_segment) = (start.midpoint(end), (end - start) / 2.0);
        middle
            .abs()
            .cmplt(self.half_size + half_segment.abs())
            .all()
            && middle.perp_dot(half_segment).abs() <= self.half_size.dot(half_segment.yx().abs())
    }

    fn list_corners(&self) -> [Vec2; 4] {
        [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]
            .map(|signs| self.pose * (Vec2::from(signs) * (self.half_size + EPSILON)))
    }

    /// Returns the point of each side that is nearest to `point`.
    fn project_onto_sides(&self, point: Vec2) -> [Vec2; 4] {
        let extent = self.half_size + EPSILON;
        let point = self
            .pose
            .inverse_transform_point(point)
            .clamp(-extent, extent);
        [
            point.with_x(extent.x),
            point.with_x(-extent.x),
            point.with_y(extent.y),
            point.with_y(-extent.y),
        ]
        .map(|point| self.pose * point)
    }
}

/// Returns `target` if it is free, and otherwise a free point near it. `position` is the character's.
pub(super) fn find_free_point(obstacles: &[Obstacle], target: Vec2, position: Vec2) -> Vec2 {
    let is_free = |point: &Vec2| {
        !obstacles
            .iter()
            .any(|obstacle| obstacle.contains_point(*point))
    };
    if is_free(&target) {
        return target;
    }
    let compute_cost = |point: &Vec2| {
        point.distance(target)
            + TRAVEL_COST * point.distance(position)
            + REAR_COST * (target.y - point.y).max(0.0)
    };
    (obstacles.iter())
        .flat_map(|obstacle| [obstacle.project_onto_sides(target), obstacle.list_corners()])
        .flatten()
        .filter(is_free)
        .min_by(|a, b| compute_cost(a).total_cmp(&compute_cost(b)))
        .unwrap_or(target)
}

/// Returns the shortest polyline from `start` to `end`, by Dijkstra's algorithm on the obstacles'
/// corners. It is the straight line if either point is enclosed.
pub(super) fn find_path(obstacles: &[Obstacle], start: Vec2, end: Vec2) -> Vec<Vec2> {
    // Each entry is a point, the length of its best path, and that path without the point.
    let corners = obstacles.iter().flat_map(Obstacle::list_corners);
    let mut pending: Vec<_> = (corners.chain([end]))
        .map(|point| (point, f32::INFINITY, Vec::new()))
        .chain([(start, 0.0, Vec::new())])
        .collect();
    while let Some(index) = (0..pending.len())
        .filter(|&index| pending[index].1.is_finite())
        .min_by(|&a, &b| pending[a].1.total_cmp(&pending[b].1))
    {
        let (point, length, mut path) = pending.swap_remove(index);
        path.push(point);
        if point == end {
            return path;
        }
        for (next_point, next_length, next_path) in &mut pending {
            let candidate_length = length + point.distance(*next_point);
            if candidate_length < *next_length
                && !(obstacles.iter())
                    .any(|obstacle| obstacle.intersects_segment(point, *next_point))
            {
                (*next_length, *next_path) = (candidate_length, path.clone());
            }
        }
    }
    vec![start, end]
}

/// Returns the point at `fraction` of the length of `path`.
pub(super) fn sample_path(path: &[Vec2], fraction: f32) -> Vec2 {
    let segments = path.array_windows().map(|&[start, end]| (start, end));
    let length: f32 = segments
        .clone()
        .map(|(start, end)| start.distance(end))
        .sum();
    let mut remaining_length = fraction * length;
    for (start, end) in segments {
        if remaining_length < start.distance(end) {
            return start.move_towards(end, remaining_length.max(0.0));
        }
        remaining_length -= start.distance(end);
    }
    path[path.len() - 1]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn path_joins_free_points_and_enters_no_obstacle() {
        let mut rng = fastrand::Rng::with_seed(24);
        let mut detour_count = 0;
        for _ in 0..500 {
            // Two rectangles cannot enclose a point.
            let obstacle_count = rng.usize(1..=2);
            let mut sample_point = |extent: f32| extent * (Vec2::new(rng.f32(), rng.f32()) - 0.5);
            let create_obstacle = |_| {
                let object = RestingObject {
                    centre: sample_point(0.6).into(),
                    half_size: (sample_point(0.15) + 0.08).into(),
                    yaw: sample_point(7.0).x,
                    ..default()
                };
                Obstacle::new(&object, 0.08)
            };
            let obstacles: Vec<_> = (0..obstacle_count).map(create_obstacle).collect();
            let [start, end] =
                [(); 2].map(|()| find_free_point(&obstacles, sample_point(1.0), Vec2::ZERO));
            let path = find_path(&obstacles, start, end);
            assert!(sample_path(&path, 0.0).distance(start) < 1e-5);
            assert!(sample_path(&path, 1.0).distance(end) < 1e-5);
            for step in 0..=100_u8 {
                let point = sample_path(&path, f32::from(step) / 100.0);
                let is_free = !obstacles
                    .iter()
                    .any(|obstacle| obstacle.contains_point(point));
                assert!(is_free, "{point} of {path:?} is in one of {obstacles:?}");
            }
            detour_count += u32::from(path.len() > 2);
        }
        assert!(detour_count > 100, "{detour_count}");
    }
}
