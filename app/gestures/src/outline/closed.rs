//! Closed outlines, matched from any start point and with limited rotation.

use std::array;

use glam::Vec2;

use super::{EndConstraint, FeatureRow, Outline, STEP_COUNT, iter_points};
use crate::geometry::{compute_angle, compute_path_length, resample_path};

/// A path is closed if its ends are no farther apart than this fraction of its length.
const MAX_GAP_FRACTION: f32 = 0.13;
/// Ends that meet at a larger angle cross rather than overlap.
const MIN_CROSSING_ANGLE: f32 = 60_f32.to_radians();
/// Rotation limit: large enough to align five petals at any orientation, and small enough to
/// distinguish a square from a diamond.
const MAX_ROTATION: f32 = 35_f32.to_radians();
/// Every second step is tried as the start. Time warping absorbs the remainder.
const START_COUNT: usize = STEP_COUNT / 2;

/// An outline whose last step leads back to its first.
#[derive(Clone, Debug)]
pub struct ClosedOutline {
    outline: Outline,
    /// Position and heading at each start, repeated twice, so that one cycle from any start is a
    /// contiguous slice.
    repeated_rows: [[FeatureRow; 2]; 2],
}

impl ClosedOutline {
    /// Returns the closed outline of `path`, or `None` unless its ends nearly meet or overlap.
    pub fn new(path: &[Vec2]) -> Option<Self> {
        const POINT_COUNT: usize = 128;
        const MAX_OVERLAP: usize = POINT_COUNT / 4;
        if path.is_empty() {
            return None;
        }
        let points = resample_path::<POINT_COUNT>(path);
        // An overlap retraces the start. Ends that only cross, as in a fish's tail, do not.
        let is_retraced = |overlap: usize| {
            let start_heading = points[overlap] - points[0];
            let end_heading = points[POINT_COUNT - 1] - points[POINT_COUNT - 1 - overlap];
            compute_angle(start_heading, end_heading) < MIN_CROSSING_ANGLE
        };
        let mismatch = |overlap: usize| {
            let pairs = points.iter().zip(&points[POINT_COUNT - 1 - overlap..]);
            pairs.map(|(&start, &end)| start.distance(end)).sum::<f32>() / (overlap + 1) as f32
        };
        let (mismatch, overlap) = (0..MAX_OVERLAP)
            .filter(|&overlap| overlap == 0 || is_retraced(overlap))
            .map(|overlap| (mismatch(overlap), overlap))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        if mismatch > MAX_GAP_FRACTION * compute_path_length(&points) {
            return None;
        }
        let closed_path = [&points[..POINT_COUNT - overlap], &points[..1]].concat();
        Outline::from_path(&closed_path, |index| index.rem_euclid(STEP_COUNT as isize))
            .map(Self::from_outline)
    }

    fn from_outline(outline: Outline) -> Self {
        let repeat_row = |row: FeatureRow| array::from_fn(|index| row[2 * index % STEP_COUNT]);
        Self {
            repeated_rows: [
                outline.position.map(repeat_row),
                outline.heading.map(repeat_row),
            ],
            outline,
        }
    }

    /// Returns this outline and its reverse.
    pub fn into_both_directions(self) -> [Self; 2] {
        self.outline.into_both_directions().map(Self::from_outline)
    }

    /// Returns this outline, starting at its straightest point. Time warping pairs the starts of
    /// two outlines, which is cheap on a straight and costly at a corner.
    pub fn with_straightest_start(&self) -> Self {
        let headings: Vec<Vec2> = iter_points(&self.outline.heading).collect();
        let straightness = |start: usize| {
            let steps = (STEP_COUNT + start - 4..STEP_COUNT + start + 4)
                .map(|index| headings[index % STEP_COUNT]);
            steps.sum::<Vec2>().length()
        };
        let start = (0..STEP_COUNT).max_by(|&a, &b| straightness(a).total_cmp(&straightness(b)));
        Self::from_outline(self.to_aligned_outline(start.unwrap_or(0), Vec2::X))
    }

    /// Returns the distance to the best alignment of either of `directions`, if it is below
    /// `limit`.
    pub fn compute_distance(&self, directions: &[Self; 2], limit: f32) -> Option<f32> {
        let [forward, backward] = directions
            .each_ref()
            .map(|direction| (direction, direction.find_alignment(self)));
        let (direction, alignment) = if forward.1.correlation >= backward.1.correlation {
            forward
        } else {
            backward
        };
        let aligned = direction.to_aligned_outline(alignment.start, alignment.rotation);
        aligned.compute_distance(&self.outline, EndConstraint::Fixed, limit)
    }

    /// Returns the start and rotation that best align this outline with `other`, without time
    /// warping.
    fn find_alignment(&self, other: &Self) -> Alignment {
        // The summed dot and cross products from each start.
        let (mut dot_products, mut cross_products) = ([0.0; START_COUNT], [0.0; START_COUNT]);
        for ([x, y], other_rows) in self.repeated_rows.iter().zip(&other.repeated_rows) {
            for (step, point) in iter_points(other_rows).take(START_COUNT).enumerate() {
                let (x, y) = (&x[step..][..START_COUNT], &y[step..][..START_COUNT]);
                for start in 0..START_COUNT {
                    dot_products[start] += Vec2::new(x[start], y[start]).dot(point);
                    cross_products[start] += Vec2::new(x[start], y[start]).perp_dot(point);
                }
            }
        }
        let (max_sin, max_cos) = MAX_ROTATION.sin_cos();
        let alignments = (0..START_COUNT).map(|start| {
            let products = Vec2::new(dot_products[start], cross_products[start]);
            let magnitude = products.length();
            let rotation = if products.x > magnitude * max_cos {
                products / magnitude
            } else {
                Vec2::new(max_cos, max_sin.copysign(products.y))
            };
            Alignment {
                correlation: products.dot(rotation),
                start: 2 * start,
                rotation,
            }
        });
        alignments
            .max_by(|a, b| a.correlation.total_cmp(&b.correlation))
            .unwrap_or_default()
    }

    /// Returns the outline starting at `start`, rotated about its centroid.
    fn to_aligned_outline(&self, start: usize, rotation: Vec2) -> Outline {
        let mut outline = self.outline.clone();
        for [x, y] in [&mut outline.position, &mut outline.heading] {
            for (x, y) in x.iter_mut().zip(y.iter_mut()) {
                (*x, *y) = rotation.rotate(Vec2::new(*x, *y)).into();
            }
            x.rotate_left(start);
            y.rotate_left(start);
        }
        outline.curvature.rotate_left(start);
        outline
    }
}

/// A start index and a rotation that align one closed outline with another.
#[derive(Default)]
struct Alignment {
    correlation: f32,
    start: usize,
    /// The cosine and sine of the angle.
    rotation: Vec2,
}
