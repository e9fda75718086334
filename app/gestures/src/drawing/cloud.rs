//! A drawing as an unordered set of oriented points, compared by an elastic chamfer distance.

use glam::Vec2;

use super::ink::Ink;
use crate::geometry::find_sector;
use crate::outline::compute_scale;

/// Sample spacing, in diagonals. It grows so that a long drawing has about `MAX_POINTS` samples.
const MIN_SPACING: f32 = 1.0 / 30.0;
const MAX_POINTS: f32 = 112.0;
/// A point is on the silhouette if it has this many adjacent sectors without ink around it.
const MIN_OPEN_SECTORS: u32 = 5;
const SECTOR_COUNT: usize = u32::BITS as usize;
/// Weight of orientation, relative to position, whose RMS distance from the centroid is 1.
const ORIENTATION_WEIGHT: f32 = 0.25;
/// The number of times that a drawing is deformed toward a template.
const DEFORMATION_STEPS: usize = 3;
/// The distance over which the deformation is smoothed.
const DEFORMATION_RADIUS: f32 = 1.0;
/// Weight of the squared displacement in the cost.
const DEFORMATION_WEIGHT: f32 = 0.15;
/// The chamfer distance below which a drawing matches.
const MAX_CHAMFER_DISTANCE: f32 = 0.225;
/// Ink in excess of the template's, in silhouette lengths, that is free, and that alone prevents a
/// match.
const FREE_EXCESS_INK: f32 = 0.3;
const MAX_EXCESS_INK: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
struct OrientedPoint {
    position: Vec2,
    /// The tangent with its angle doubled, which is the same for both drawing directions.
    orientation: Vec2,
}

/// Oriented points, normalised for the position and size of their silhouette.
#[derive(Clone, Debug)]
pub struct PointCloud {
    /// The points of the silhouette come first, then those that other ink encloses.
    points: Vec<OrientedPoint>,
    silhouette_count: usize,
    /// Length of all ink, including retraced ink, over the length of the silhouette.
    ink_ratio: f32,
    /// Low-order moments of the silhouette's orientation and position.
    moments: [Vec2; 6],
}

impl PointCloud {
    pub fn new(ink: &Ink) -> Option<Self> {
        let spacing = MIN_SPACING.max(ink.length() / MAX_POINTS);
        let strokes = ink.resample_strokes(spacing);
        let samples = sample_distinct_points(&strokes, spacing);
        let ink_points = ink.resample_strokes(spacing / 2.0).concat();
        let (mut points, enclosed): (Vec<_>, Vec<_>) = (samples.into_iter())
            .partition(|point| is_on_silhouette(point.position, &ink_points, spacing));
        let silhouette_count = points.len();
        let compute_mean = |points: &[OrientedPoint], value: &dyn Fn(&OrientedPoint) -> Vec2| {
            points[..silhouette_count].iter().map(value).sum::<Vec2>() / silhouette_count as f32
        };
        let centroid = compute_mean(&points, &|point| point.position);
        let scale = compute_scale(compute_mean(&points, &|point| {
            (point.position - centroid).map(|value| value * value)
        }))?;
        points.extend(enclosed);
        for point in &mut points {
            point.position = (point.position - centroid) / scale;
        }
        let moments = [
            compute_mean(&points, &|point| point.orientation),
            compute_mean(&points, &|point| point.orientation * point.position.x),
            compute_mean(&points, &|point| point.orientation * point.position.y),
            compute_mean(&points, &|point| {
                point.orientation * point.position.element_product()
            }),
            compute_mean(&points, &|point| point.position * point.position),
            compute_mean(&points, &|point| {
                point.position * point.position.length_squared()
            }),
        ];
        Some(Self {
            points,
            silhouette_count,
            ink_ratio: ink.length() / (silhouette_count as f32 * spacing),
            moments,
        })
    }

    /// Returns a cheap dissimilarity, for selecting the templates to compare in full.
    pub fn compute_moment_distance(&self, template: &Self) -> f32 {
        (self.moments.iter().zip(template.moments))
            .map(|(own, other)| own.distance_squared(other))
            .sum()
    }

    /// Returns the distance to `template` after a smooth deformation toward it. It is below 1 for a
    /// match. All of `template` must be drawn, but some ink inside the silhouette may be extra.
    pub fn compute_distance(&self, template: &Self) -> f32 {
        let excess_ink = (self.ink_ratio - template.ink_ratio - FREE_EXCESS_INK).max(0.0)
            / (MAX_EXCESS_INK - FREE_EXCESS_INK);
        if excess_ink >= 1.0 {
            return excess_ink;
        }
        let mut points = self.points.clone();
        for _ in 0..DEFORMATION_STEPS {
            let pairs = find_nearest_pairs(&points, self.silhouette_count, &template.points);
            // Each point's summed offset to its partners, and their count.
            let mut offsets = vec![(Vec2::ZERO, 0.0); points.len()];
            for pair in pairs.iter().flatten() {
                let offset =
                    template.points[pair.template_index].position - points[pair.index].position;
                offsets[pair.index].0 += offset;
                offsets[pair.index].1 += 1.0;
            }
            for (point, original) in points.iter_mut().zip(&self.points) {
                let (mut total_offset, mut total_weight) = (Vec2::ZERO, f32::EPSILON);
                for (other, &(offset, count)) in self.points.iter().zip(&offsets) {
                    let distance_squared = original.position.distance_squared(other.position);
                    let weight = (1.0 - distance_squared / DEFORMATION_RADIUS.powi(2)).max(0.0);
                    total_offset += weight * weight * offset;
                    total_weight += weight * weight * count;
                }
                point.position += total_offset / total_weight;
            }
        }
        // The costs are squared again, so that a missing or extra part outweighs an even wobble.
        let compute_rms_cost = |pairs: Vec<PointPair>| {
            let costs = pairs.iter().map(|pair| {
                let displacement = points[pair.index].position - self.points[pair.index].position;
                pair.cost + DEFORMATION_WEIGHT * displacement.length_squared()
            });
            (costs.map(|cost| cost * cost).sum::<f32>() / pairs.len() as f32).sqrt()
        };
        let [extra_cost, missing_cost] =
            find_nearest_pairs(&points, self.silhouette_count, &template.points)
                .map(compute_rms_cost);
        (extra_cost.max(missing_cost).sqrt() / MAX_CHAMFER_DISTANCE).hypot(excess_ink)
    }
}

/// A point of a drawing and a point of a template, one of which is the nearest to the other.
#[derive(Clone, Copy)]
struct PointPair {
    index: usize,
    template_index: usize,
    cost: f32,
}

/// Returns a pair for each of the first `silhouette_count` of `points`, and one for each of
/// `template_points`.
fn find_nearest_pairs(
    points: &[OrientedPoint],
    silhouette_count: usize,
    template_points: &[OrientedPoint],
) -> [Vec<PointPair>; 2] {
    let unpaired = PointPair {
        index: 0,
        template_index: 0,
        cost: f32::INFINITY,
    };
    let mut forward_pairs = vec![unpaired; points.len()];
    let mut backward_pairs = vec![unpaired; template_points.len()];
    for (index, (point, forward)) in points.iter().zip(&mut forward_pairs).enumerate() {
        for (template_index, (other, backward)) in
            template_points.iter().zip(&mut backward_pairs).enumerate()
        {
            let cost = point.position.distance_squared(other.position)
                + ORIENTATION_WEIGHT.powi(2)
                    * point.orientation.distance_squared(other.orientation);
            for nearest in [&mut *forward, backward] {
                if cost < nearest.cost {
                    *nearest = PointPair {
                        index,
                        template_index,
                        cost,
                    };
                }
            }
        }
    }
    forward_pairs.truncate(silhouette_count);
    [forward_pairs, backward_pairs]
}

/// Returns a point for each segment of `strokes`, except those that retrace an earlier one.
fn sample_distinct_points(strokes: &[Vec<Vec2>], spacing: f32) -> Vec<OrientedPoint> {
    let mut points: Vec<OrientedPoint> = Vec::new();
    for &[start, end] in strokes.iter().flat_map(|path| path.array_windows()) {
        let tangent = (end - start).normalize_or_zero();
        let (position, orientation) = (start.midpoint(end), tangent.rotate(tangent));
        let is_retraced = points.iter().any(|other| {
            other.position.distance_squared(position) < (0.6 * spacing).powi(2)
                && other.orientation.dot(orientation) > 0.5
        });
        if !is_retraced {
            points.push(OrientedPoint {
                position,
                orientation,
            });
        }
    }
    points
}

/// Returns whether `position` can be seen from outside, ignoring `ink_points` within `min_distance`.
fn is_on_silhouette(position: Vec2, ink_points: &[Vec2], min_distance: f32) -> bool {
    let mut open_sectors = u32::MAX;
    for offset in ink_points.iter().map(|&point| point - position) {
        if offset.length_squared() > min_distance * min_distance {
            open_sectors &= !(1 << find_sector(offset, SECTOR_COUNT));
        }
    }
    (0..MIN_OPEN_SECTORS).fold(u32::MAX, |run, shift| run & open_sectors.rotate_left(shift)) != 0
}
