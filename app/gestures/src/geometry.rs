//! Input validation, angles and path resampling.

use std::f32::consts::TAU;

use glam::Vec2;

/// Coordinate limit: larger than any screen or room, and small enough that squares and sums stay
/// finite.
const MAX_COORDINATE: f32 = 1e9;

/// Returns whether every coordinate is within `MAX_COORDINATE`, which excludes NaN.
pub fn is_valid_point<const N: usize>(point: [f32; N]) -> bool {
    point.iter().all(|value| value.abs() <= MAX_COORDINATE)
}

/// Returns the valid points of `points`.
pub fn to_valid_path(points: &[[f32; 2]]) -> Vec<Vec2> {
    (points.iter().copied())
        .filter(|&point| is_valid_point(point))
        .map(Vec2::from)
        .collect()
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    min: Vec2,
    max: Vec2,
}

impl Bounds {
    pub fn from_points(points: impl IntoIterator<Item = Vec2>) -> Self {
        let (min, max) = (points.into_iter()).fold((Vec2::MAX, Vec2::MIN), |(min, max), point| {
            (min.min(point), max.max(point))
        });
        Self { min, max }
    }

    pub fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn diagonal(self) -> f32 {
        self.min.distance(self.max)
    }

    /// Returns the shortest distance to `other`, which is 0 if they overlap.
    pub fn compute_gap(self, other: Self) -> f32 {
        let gap = (self.min - other.max).max(other.min - self.max);
        gap.max(Vec2::ZERO).length()
    }
}

/// Returns the angle from `a` to `b`, from -π to π. It is finite for a zero vector, such as the
/// heading of a stationary finger, for which [`Vec2::angle_to`] returns NaN.
pub fn compute_signed_angle(a: Vec2, b: Vec2) -> f32 {
    a.perp_dot(b).atan2(a.dot(b))
}

/// Returns the angle between `a` and `b`, from 0 to π.
pub fn compute_angle(a: Vec2, b: Vec2) -> f32 {
    compute_signed_angle(a, b).abs()
}

/// Returns which of `sector_count` equal sectors around the origin contains `offset`. The
/// arctangent is approximated to 0.3°, which is several times as fast.
pub fn find_sector(offset: Vec2, sector_count: usize) -> usize {
    let size = offset.abs();
    let slope = size.min_element() / size.max_element();
    let turns = slope * (0.125 + 0.0434 * (1.0 - slope));
    let turns = if size.y > size.x { 0.25 - turns } else { turns };
    let turns = if offset.x < 0.0 { 0.5 - turns } else { turns };
    let turns = if offset.y < 0.0 { 1.0 - turns } else { turns };
    ((turns * sector_count as f32) as u32 as usize).min(sector_count - 1)
}

/// Returns a closed path around the unit circle.
pub fn sample_circle() -> Vec<[f32; 2]> {
    (0..=96_u8)
        .map(|step| (TAU * f32::from(step) / 96.0).sin_cos().into())
        .collect()
}

pub fn compute_path_length(path: &[Vec2]) -> f32 {
    path.array_windows()
        .map(|&[start, end]| start.distance(end))
        .sum()
}

/// Returns `N` equally spaced points along `path`, including both ends. `path` must not be empty.
pub fn resample_path<const N: usize>(path: &[Vec2]) -> [Vec2; N] {
    let mut samples = [Vec2::ZERO; N];
    fill_path_samples(path, &mut samples);
    samples
}

/// Like [`resample_path`], with the points about `spacing` apart.
pub fn resample_path_by_spacing(path: &[Vec2], spacing: f32) -> Vec<Vec2> {
    let segment_count = (compute_path_length(path) / spacing).round() as usize;
    let mut samples = vec![Vec2::ZERO; segment_count + 1];
    fill_path_samples(path, &mut samples);
    samples
}

fn fill_path_samples(path: &[Vec2], samples: &mut [Vec2]) {
    let last_index = samples.len() - 1;
    let spacing = compute_path_length(path) / last_index as f32;
    samples.fill(path[path.len() - 1]);
    let (mut sample_count, mut arc_length) = (0, 0.0);
    for &[start, end] in path.array_windows() {
        let segment_length = start.distance(end);
        while sample_count < last_index
            && (sample_count as f32 * spacing) < arc_length + segment_length
        {
            let fraction = (sample_count as f32 * spacing - arc_length) / segment_length;
            samples[sample_count] = start + fraction * (end - start);
            sample_count += 1;
        }
        arc_length += segment_length;
    }
}
