//! Measures how a hand overlaps a target, as the camera sees them.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::{HandPose, HandTarget};
use crate::geometry::is_valid_point;

/// The fraction of a target's samples that a hand must hide to start covering it, and to continue.
const HIDDEN_FRACTIONS: [f32; 2] = [0.5, 0.2];
const RING_SAMPLE_COUNT: u8 = 8;
/// The radius of the ring of samples, and the heights above the centre at which a hand shelters the
/// target, in target radii.
const RING_RADIUS: f32 = 0.55;
const SHELTER_HEIGHTS: [f32; 4] = [1.0, 1.4, 1.8, 2.2];
/// The wrist is behind the palm by this fraction of the palm-to-tip distance, and at least by
/// `MIN_WRIST_DISTANCE`. The mask behind it is the arm. All the rest counts, because a tip that is
/// beyond the mat's edge may be reported at that edge.
const WRIST_DISTANCE_RATIO: f32 = 0.55;
const MIN_WRIST_DISTANCE: f32 = 0.13;

/// One hand relative to one target.
#[derive(Clone, Copy, Debug)]
pub struct Overlap {
    /// The middle of the hand, in the target's plane and in the world.
    pub offset: Vec2,
    pub position: Vec3,
    /// The distance from the target's outline to the segment from the palm to the tip.
    pub gap: f32,
    pub is_covering: bool,
    pub is_in_contact: bool,
}

/// The plane through a target's centre that faces the camera.
pub struct TargetPlane {
    camera: Vec3,
    centre: Vec3,
    radius: f32,
    /// The plane's x and y axes. The first is horizontal.
    axes: [Vec3; 2],
}

impl TargetPlane {
    pub fn new(camera: Vec3, target: &HandTarget) -> Option<Self> {
        let centre = Vec3::from(target.centre);
        let forward = (centre - camera).try_normalize()?;
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        Some(Self {
            camera,
            centre,
            radius: target.radius,
            axes: [right, right.cross(forward)],
        })
    }

    /// Returns `None` if `hand` is not finite or is behind the camera. `is_covered` selects the
    /// thresholds that continue a covering.
    pub fn measure_overlap(
        &self,
        hand: &HandPose,
        sample_coverage: &dyn Fn([f32; 3]) -> f32,
        is_covered: bool,
    ) -> Option<Overlap> {
        let (palm, tip) = (
            self.project_point(hand.palm.into())?,
            self.project_point(hand.tip.into())?,
        );
        let (direction, length) = (tip - palm).normalize_and_length();
        let wrist = palm - direction * (WRIST_DISTANCE_RATIO * length).max(MIN_WRIST_DISTANCE);
        let nearest_point = palm + direction * (-palm).dot(direction).clamp(0.0, length);
        let sample_hand = |point: Vec2| match (point - wrist).dot(direction) >= 0.0 {
            true => sample_coverage(self.unproject_point(point).into()),
            false => 0.0,
        };
        let min_fraction = HIDDEN_FRACTIONS[usize::from(is_covered)];
        let ring = (0..RING_SAMPLE_COUNT).map(|index| {
            let angle = TAU * f32::from(index) / f32::from(RING_SAMPLE_COUNT);
            Vec2::from_angle(angle) * RING_RADIUS * self.radius
        });
        let hidden_sum: f32 = ring.chain([Vec2::ZERO]).map(sample_hand).sum();
        let is_sheltering = |height: f32| {
            self.project_point(self.centre + Vec3::Y * height * self.radius)
                .is_some_and(|middle| {
                    let row =
                        [-1.0, 0.0, 1.0].map(|x| middle + Vec2::X * x * RING_RADIUS * self.radius);
                    row.into_iter().map(sample_hand).sum::<f32>() >= 3.0 * min_fraction
                })
        };
        let offset = palm.midpoint(tip);
        Some(Overlap {
            offset,
            position: self.unproject_point(offset),
            gap: nearest_point.length() - self.radius,
            is_covering: hidden_sum >= min_fraction * f32::from(RING_SAMPLE_COUNT + 1)
                || SHELTER_HEIGHTS.into_iter().any(is_sheltering),
            is_in_contact: false,
        })
    }

    /// Returns where the camera's ray through `point` meets the plane.
    fn project_point(&self, point: Vec3) -> Option<Vec2> {
        let (ray, to_centre) = (point - self.camera, self.centre - self.camera);
        let scale = to_centre.length_squared() / ray.dot(to_centre);
        let coordinates = self.axes.map(|axis| scale * ray.dot(axis));
        (scale > 0.0 && is_valid_point(coordinates)).then_some(coordinates.into())
    }

    fn unproject_point(&self, point: Vec2) -> Vec3 {
        self.centre + self.axes[0] * point.x + self.axes[1] * point.y
    }
}
