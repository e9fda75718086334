//! A figure of similar lobes around a centre, described independently of its rotation.
//!
//! Children do not count lobes or space them evenly, so no point-by-point comparison matches them.

use std::f32::consts::TAU;

use glam::Vec2;

use super::ink::Ink;
use crate::geometry::{compute_path_length, find_sector};

/// The number of points to which the ink is resampled.
const SAMPLE_COUNT: f32 = 640.0;
/// The number of directions from the centre in which the outline is measured.
const RAY_COUNT: usize = 96;
/// The most outlying strokes, such as a stem and its leaves, that may be left out.
const MAX_OUTLYING_STROKES: usize = 4;
/// Ink farther from the centre than this many radii is a tail, and is also left out.
const TAIL_RADIUS: f32 = 1.7;
/// Minimum share of the ink that remains.
const MIN_BODY_SHARE: f32 = 0.45;
/// Minimum depth of a notch below the convex hull, in radii.
const MIN_NOTCH_DEPTH: f32 = 0.06;
/// The outline spans a gap where it is farther than this many radii from any ink.
const MAX_INK_DISTANCE: f32 = 0.05;
const MIN_LOBE_COUNT: usize = 4;
/// Lobes above this fullness are all equally round.
const MAX_FULLNESS: f32 = 1.5;
/// An example with a higher irregularity is not treated as a rosette.
const MAX_TEMPLATE_IRREGULARITY: f32 = 0.35;

/// The range of a measurement from no cost to a cost of 1, which alone prevents a match.
struct Tolerance(f32, f32);

/// The angle of the widest lobe, in turns. It is large while some lobes are still missing.
const WIDEST_LOBE: Tolerance = Tolerance(0.25, 0.43);
/// The standard deviation of the lobes' angles over their mean.
const WIDTH_VARIATION: Tolerance = Tolerance(0.0, 0.6);
/// The length of the ink over that of the outline. It is large for a scribble.
const INK_RATIO: Tolerance = Tolerance(1.6, 2.5);
/// The share of the outline that spans gaps. It is large for crossing lines.
const GAP_SHARE: Tolerance = Tolerance(0.0, 0.2);
const FULLNESS_DIFFERENCE: Tolerance = Tolerance(0.0, 0.32);
const LOBE_COUNT_DIFFERENCE: Tolerance = Tolerance(0.0, 10.0);

impl Tolerance {
    fn compute_cost(&self, value: f32) -> f32 {
        ((value - self.0).max(0.0) / (self.1 - self.0)).powi(2)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Rosette {
    lobe_count: usize,
    /// The median ratio of a lobe's area to that of its inscribed triangle: 1 for a pointed lobe,
    /// and 1.57 for a semicircle.
    fullness: f32,
    /// The summed cost of the defects that do not depend on the template.
    irregularity: f32,
}

impl Rosette {
    /// Returns the most regular rosette in `ink`, leaving out its outlying strokes one by one.
    pub fn new(ink: &Ink) -> Option<Self> {
        let mut strokes = ink.resample_strokes(ink.length() / SAMPLE_COUNT);
        let mut candidates = Vec::new();
        for _ in 0..=MAX_OUTLYING_STROKES {
            let Some(centre) = find_dense_centre(strokes.concat()) else {
                break;
            };
            candidates.extend(Self::from_strokes(&strokes, centre, ink.length()));
            let compute_reach = |path: &[Vec2]| {
                (path.iter().map(|point| point.distance_squared(centre))).fold(0.0, f32::max)
            };
            let (outlier_index, _) = (strokes.iter().map(|path| compute_reach(path)).enumerate())
                .max_by(|a, b| a.1.total_cmp(&b.1))?;
            strokes.remove(outlier_index);
        }
        (candidates.into_iter()).min_by(|a, b| a.irregularity.total_cmp(&b.irregularity))
    }

    /// Like [`Rosette::new`], for an example of a shape, which must be clearly a rosette.
    pub fn from_example(ink: &Ink) -> Option<Self> {
        Self::new(ink).filter(|rosette| rosette.irregularity < MAX_TEMPLATE_IRREGULARITY)
    }

    /// Returns the distance to `template`. It is below 1 for a match.
    pub fn compute_distance(&self, template: &Self) -> f32 {
        let fullness_difference =
            self.fullness.min(MAX_FULLNESS) - template.fullness.min(MAX_FULLNESS);
        let count_difference = self.lobe_count.abs_diff(template.lobe_count);
        (self.irregularity
            + FULLNESS_DIFFERENCE.compute_cost(fullness_difference.abs())
            + LOBE_COUNT_DIFFERENCE.compute_cost(count_difference as f32))
        .sqrt()
    }

    /// `centre` is a first estimate, and `ink_length` includes the strokes that were left out.
    fn from_strokes(strokes: &[Vec<Vec2>], mut centre: Vec2, ink_length: f32) -> Option<Self> {
        let mut body = strokes.to_vec();
        for _ in 0..2 {
            let radius = compute_radius(&trace_outline(&body, centre))?;
            body = remove_tails(strokes, centre, TAIL_RADIUS * radius);
            centre += compute_hull_centre(&trace_outline(&body, centre))?;
        }
        let outline = trace_outline(&body, centre);
        let radius = compute_radius(&outline)?;
        let body_length: f32 = body.iter().map(|path| compute_path_length(path)).sum();
        let notches = find_notches(&outline, MIN_NOTCH_DEPTH * radius);
        if notches.len() < MIN_LOBE_COUNT || body_length < MIN_BODY_SHARE * ink_length {
            return None;
        }
        let lobes: Vec<Vec<Vec2>> = (notches.iter().zip(notches.iter().cycle().skip(1)))
            .map(|(&start, &end)| slice_cyclic(&outline, start, end))
            .collect();
        let widths: Vec<f32> = (lobes.iter())
            .map(|lobe| lobe[lobe.len() - 1].to_angle() - lobe[0].to_angle())
            .map(|angle| angle.rem_euclid(TAU) / TAU)
            .collect();
        let perimeter: f32 = lobes.iter().map(|lobe| compute_path_length(lobe)).sum();
        let is_on_ink = |position: Vec2| {
            (body.iter().flatten())
                .any(|point| point.distance_squared(position) < (MAX_INK_DISTANCE * radius).powi(2))
        };
        let gap_length: f32 = (lobes.iter().flat_map(|lobe| lobe.array_windows()))
            .filter(|&&[start, end]| !is_on_ink(centre + start.midpoint(end)))
            .map(|&[start, end]| start.distance(end))
            .sum();
        Some(Self {
            lobe_count: lobes.len(),
            fullness: compute_quantile(lobes.iter().map(|lobe| compute_fullness(lobe)), 0.5)?,
            irregularity: WIDEST_LOBE.compute_cost(widths.iter().copied().fold(0.0, f32::max))
                + WIDTH_VARIATION.compute_cost(compute_variation(&widths))
                + INK_RATIO.compute_cost(body_length / perimeter)
                + GAP_SHARE.compute_cost(gap_length / perimeter),
        })
    }
}

/// Returns the centroid of the densest 60 % of `points`.
fn find_dense_centre(mut points: Vec<Vec2>) -> Option<Vec2> {
    let compute_centroid = |points: &[Vec2]| points.iter().sum::<Vec2>() / points.len() as f32;
    let dense_count = Some(points.len() * 3 / 5).filter(|&count| count > 0)?;
    let mut centre = compute_centroid(&points);
    for _ in 0..3 {
        points.select_nth_unstable_by(dense_count, |a, b| {
            (a.distance_squared(centre)).total_cmp(&b.distance_squared(centre))
        });
        centre = compute_centroid(&points[..dense_count]);
    }
    Some(centre)
}

/// Returns the offset from `centre` of the farthest ink along each ray that meets any, by angle.
fn trace_outline(strokes: &[Vec<Vec2>], centre: Vec2) -> Vec<Vec2> {
    let mut farthest = [Vec2::ZERO; RAY_COUNT];
    for offset in strokes.iter().flatten().map(|&point| point - centre) {
        let ray = find_sector(offset, RAY_COUNT);
        if offset.length_squared() > farthest[ray].length_squared() {
            farthest[ray] = offset;
        }
    }
    (farthest.into_iter())
        .filter(|&offset| offset != Vec2::ZERO)
        .collect()
}

/// Returns the typical distance of the lobes' ends from the centre.
fn compute_radius(outline: &[Vec2]) -> Option<f32> {
    compute_quantile(outline.iter().map(|point| point.length()), 0.7)
}

/// Removes the ink beyond `max_radius`, and follows each such part inward until it turns.
fn remove_tails(strokes: &[Vec<Vec2>], centre: Vec2, max_radius: f32) -> Vec<Vec<Vec2>> {
    let mut parts = Vec::new();
    for path in strokes {
        let mut samples: Vec<_> = (path.iter())
            .map(|&point| (point, point.distance(centre) > max_radius))
            .collect();
        for _ in 0..2 {
            for index in 1..samples.len() {
                let ((previous, is_tail), (point, _)) = (samples[index - 1], samples[index]);
                let approach = previous.distance(centre) - point.distance(centre);
                samples[index].1 |= is_tail && approach > 0.5 * previous.distance(point);
            }
            samples.reverse();
        }
        let runs = samples
            .split(|&(_, is_tail)| is_tail)
            .filter(|run| run.len() > 1);
        parts.extend(runs.map(|run| run.iter().map(|&(point, _)| point).collect()));
    }
    parts
}

/// Returns the indices of the convex hull's vertices in `outline`, which is sorted by angle. The
/// first is repeated at the end.
fn find_hull(outline: &[Vec2]) -> Vec<usize> {
    let count = outline.len();
    let Some(start) =
        (0..count).max_by(|&a, &b| outline[a].length().total_cmp(&outline[b].length()))
    else {
        return Vec::new();
    };
    let mut hull = Vec::new();
    for index in (start..=start + count).map(|index| index % count) {
        while let [.., a, b] = hull[..]
            && Vec2::perp_dot(outline[b] - outline[a], outline[index] - outline[b]) <= 0.0
        {
            hull.pop();
        }
        hull.push(index);
    }
    hull
}

/// Returns the centroid of the convex hull's area, or `None` if it has none.
fn compute_hull_centre(outline: &[Vec2]) -> Option<Vec2> {
    let (mut moment, mut total_area) = (Vec2::ZERO, 0.0);
    for &[a, b] in find_hull(outline).array_windows() {
        let area = outline[a].perp_dot(outline[b]);
        moment += area * (outline[a] + outline[b]) / 3.0;
        total_area += area;
    }
    (total_area > f32::EPSILON).then(|| moment / total_area)
}

/// Returns the index of the deepest point under each edge of the hull, if it exceeds `min_depth`.
fn find_notches(outline: &[Vec2], min_depth: f32) -> Vec<usize> {
    let find_notch = |&[start, end]: &[usize; 2]| {
        let edge = (outline[end] - outline[start]).normalize_or_zero();
        (slice_cyclic(outline, start, end).into_iter().enumerate())
            .map(|(step, point)| {
                (
                    (start + step) % outline.len(),
                    edge.perp_dot(point - outline[start]),
                )
            })
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|&(_, depth)| depth > min_depth)
            .map(|(index, _)| index)
    };
    find_hull(outline)
        .array_windows()
        .filter_map(find_notch)
        .collect()
}

/// Returns the points from `start` to `end` inclusive, wrapping around.
fn slice_cyclic(outline: &[Vec2], start: usize, end: usize) -> Vec<Vec2> {
    let count = (end + outline.len() - start) % outline.len() + 1;
    outline
        .iter()
        .copied()
        .cycle()
        .skip(start)
        .take(count)
        .collect()
}

/// Returns the area of `lobe` over that of the largest triangle on its base.
fn compute_fullness(lobe: &[Vec2]) -> f32 {
    let (first, last) = (lobe[0], lobe[lobe.len() - 1]);
    let area: f32 = (lobe.array_windows())
        .map(|&[a, b]| (a - first).perp_dot(b - first))
        .sum();
    let triangle_areas = lobe.iter().map(|&tip| (tip - first).perp_dot(last - first));
    area / triangle_areas.fold(f32::EPSILON, f32::max)
}

fn compute_quantile(values: impl Iterator<Item = f32>, fraction: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values
        .get((fraction * values.len() as f32) as usize)
        .copied()
}

/// Returns the standard deviation of `values` over their mean.
fn compute_variation(values: &[f32]) -> f32 {
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    let squares = values.iter().map(|value| (value / mean - 1.0).powi(2));
    (squares.sum::<f32>() / values.len() as f32).sqrt()
}
