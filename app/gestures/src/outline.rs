//! A stroke's features, normalised for size, position and speed.

mod closed;
mod dtw;

use std::array;
use std::f32::consts::TAU;

use glam::Vec2;

pub use closed::ClosedOutline;
pub use dtw::EndConstraint;

use crate::geometry::{compute_angle, compute_path_length, compute_signed_angle, resample_path};

/// Samples per outline: enough to resolve six petals.
const STEP_COUNT: usize = 48;
/// Weights of heading and curvature, relative to position, whose RMS distance from the centroid is
/// 1.
const HEADING_WEIGHT: f32 = 1.2;
const CURVATURE_WEIGHT: f32 = 0.5;
/// Curvature is measured over this many steps before and after a sample.
const CURVATURE_RADIUS_STEPS: isize = 3;
/// The sine of the bend above which curvature saturates, so that its sign matters more than its
/// magnitude.
const CURVATURE_SATURATION: f32 = 0.3;
/// Fraction of the aspect ratio that is normalised away, from 0 to 1.
const ASPECT_NORMALISATION: f32 = 0.6;

/// One value for each step. Comparing whole rows lets the compiler use SIMD.
type FeatureRow = [f32; STEP_COUNT];

/// A stroke's position, heading and curvature at equal arc-length steps.
#[derive(Clone, Debug)]
pub struct Outline {
    position: [FeatureRow; 2],
    heading: [FeatureRow; 2],
    /// Distinguishes a corner from a curve and a hook from an S, which position and heading barely
    /// do.
    curvature: FeatureRow,
}

impl Outline {
    /// Returns the outline of an open path, or `None` if the path has no extent.
    pub fn new(path: &[Vec2]) -> Option<Self> {
        Self::from_path(path, |index| index.clamp(0, STEP_COUNT as isize - 1))
    }

    /// `map_index` maps a step index beyond either end to a valid one.
    fn from_path(path: &[Vec2], map_index: fn(isize) -> isize) -> Option<Self> {
        if compute_path_length(path) <= 0.0 {
            return None;
        }
        let points = normalise_points(resample_path::<{ STEP_COUNT + 1 }>(path))?;
        let directions: [Vec2; STEP_COUNT] = array::from_fn(|index| {
            let segment = points[index + 1] - points[index];
            segment / segment.length().max(f32::EPSILON)
        });
        let mean_direction = |index: usize, first: isize, last: isize| {
            let steps =
                (first..=last).map(|step| directions[map_index(index as isize + step) as usize]);
            steps.sum::<Vec2>() / (last - first + 1) as f32
        };
        let position = |index: usize| points[index].midpoint(points[index + 1]);
        // Smoothed, to suppress tremor and tiny loops.
        let heading = |index| {
            let (before, after) = (mean_direction(index, -1, 0), mean_direction(index, 0, 1));
            HEADING_WEIGHT * before.midpoint(after)
        };
        let curvature = |index| {
            let before = mean_direction(index, -CURVATURE_RADIUS_STEPS, -1);
            let sine = before.perp_dot(mean_direction(index, 1, CURVATURE_RADIUS_STEPS));
            CURVATURE_WEIGHT * sine / sine.hypot(CURVATURE_SATURATION)
        };
        Some(Self {
            position: to_rows(position),
            heading: to_rows(heading),
            curvature: array::from_fn(curvature),
        })
    }

    /// Returns this outline and its reverse.
    pub fn into_both_directions(self) -> [Self; 2] {
        let reversed = |row: FeatureRow| array::from_fn(|index| row[STEP_COUNT - 1 - index]);
        let backward = Self {
            position: self.position.map(reversed),
            heading: self.heading.map(reversed).map(negate_row),
            curvature: negate_row(reversed(self.curvature)),
        };
        [self, backward]
    }

    /// Returns the mirror image if it is the same figure traced by another route, as for a balloon
    /// on a string.
    pub fn find_mirrored_route(&self) -> Option<Self> {
        const MAX_POINT_DISTANCE: f32 = 0.2;
        const MIN_ROUTE_DISTANCE: f32 = 0.4;
        let mirror = |[x, y]: [FeatureRow; 2]| [negate_row(x), y];
        let mirrored = Self {
            position: mirror(self.position),
            heading: mirror(self.heading),
            curvature: negate_row(self.curvature),
        };
        let is_on_self =
            |a| iter_points(&self.position).any(|b| b.distance(a) < MAX_POINT_DISTANCE);
        let is_distinct = |route: &Self| {
            route
                .compute_distance(self, EndConstraint::Fixed, MIN_ROUTE_DISTANCE)
                .is_none()
        };
        (iter_points(&mirrored.position).all(is_on_self)
            && mirrored
                .clone()
                .into_both_directions()
                .iter()
                .all(is_distinct))
        .then_some(mirrored)
    }

    /// Returns the total absolute curvature, in full turns.
    pub fn compute_total_curvature(&self) -> f32 {
        self.iter_heading_pairs()
            .map(|(from, to)| compute_angle(from, to))
            .sum::<f32>()
            / TAU
    }

    /// Returns the RMS deviation of the heading from a constant turn rate, in radians. It is 0 for
    /// a line, an arc or a circle.
    pub fn compute_heading_deviation(&self) -> f32 {
        let mut bearings = [0.0; STEP_COUNT];
        for (index, (from, to)) in self.iter_heading_pairs().enumerate() {
            bearings[index + 1] = bearings[index] + compute_signed_angle(from, to);
        }
        let mean = |value: &dyn Fn(usize) -> f32| {
            (0..STEP_COUNT).map(value).sum::<f32>() / STEP_COUNT as f32
        };
        let centred_index = |index| index as f32 - (STEP_COUNT - 1) as f32 / 2.0;
        let mean_bearing = mean(&|index| bearings[index]);
        let turn_rate = mean(&|index| centred_index(index) * bearings[index])
            / mean(&|index| centred_index(index).powi(2));
        mean(&|index| (bearings[index] - mean_bearing - turn_rate * centred_index(index)).powi(2))
            .sqrt()
    }

    /// Returns the headings of each pair of consecutive steps.
    fn iter_heading_pairs(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        iter_points(&self.heading).zip(iter_points(&self.heading).skip(1))
    }
}

fn to_rows(point: impl Fn(usize) -> Vec2) -> [FeatureRow; 2] {
    let points: [Vec2; STEP_COUNT] = array::from_fn(point);
    [0, 1].map(|axis| points.map(|point| point[axis]))
}

fn iter_points([x, y]: &[FeatureRow; 2]) -> impl Iterator<Item = Vec2> {
    x.iter().zip(y).map(|(&x, &y)| Vec2::new(x, y))
}

fn negate_row(row: FeatureRow) -> FeatureRow {
    row.map(|value| -value)
}

/// Centres `points` on their centroid, scales them to unit size, and partly normalises their aspect
/// ratio.
fn normalise_points<const N: usize>(points: [Vec2; N]) -> Option<[Vec2; N]> {
    let centroid = points.iter().sum::<Vec2>() / N as f32;
    let points = points.map(|point| point - centroid);
    let variance = points.iter().map(|point| point * point).sum::<Vec2>() / N as f32;
    let scale = compute_scale(variance)?;
    Some(points.map(|point| point / scale))
}

/// Returns the divisor that gives points of `variance` unit size and a partly normalised aspect
/// ratio, or `None` if they have no extent.
pub fn compute_scale(variance: Vec2) -> Option<Vec2> {
    let total_variance = variance.element_sum();
    let blended_variance =
        ASPECT_NORMALISATION * 2.0 * variance + (1.0 - ASPECT_NORMALISATION) * total_variance;
    (total_variance.is_normal()).then(|| blended_variance.map(f32::sqrt))
}
