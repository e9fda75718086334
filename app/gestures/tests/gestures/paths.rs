//! Generators for hand-drawn paths.

use std::f32::consts::TAU;

use fastrand::Rng;

pub type Point = [f32; 2];

pub fn random_range(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

/// Returns the point at `radius` from `origin`, `turns` clockwise from straight up.
pub fn offset_polar(origin: Point, radius: f32, turns: f32) -> Point {
    let (sin, cos) = (TAU * turns).sin_cos();
    [origin[0] + radius * sin, origin[1] - radius * cos]
}

/// Returns twenty points on each segment between `corners`.
pub fn build_polyline(corners: &[Point]) -> Vec<Point> {
    let interpolate = |ends: &[Point], step: u8| {
        [0, 1].map(|k| ends[0][k] + (ends[1][k] - ends[0][k]) * f32::from(step) / 20.0)
    };
    let segments = corners
        .windows(2)
        .flat_map(|ends| (0..20).map(move |step| interpolate(ends, step)));
    segments.chain(corners.last().copied()).collect()
}

/// Returns `path`, which is about 2 units across, with random scale, offset, speed, direction and
/// wobble.
pub fn distort_path(rng: &mut Rng, path: &[Point]) -> Vec<Point> {
    let size = random_range(rng, 30.0, 400.0);
    let scale = [size * random_range(rng, 0.85, 1.15), size];
    let offset = [0; 2].map(|_| random_range(rng, 0.0, 900.0));
    let length: f32 = path
        .windows(2)
        .map(|segment| (segment[1][0] - segment[0][0]).hypot(segment[1][1] - segment[0][1]))
        .sum();
    let waves = [0; 2].map(|_| (length * random_range(rng, 0.2, 0.75), rng.f32()));
    let mut distorted = Vec::new();
    let mut index = 0;
    while let Some(point) = path.get(index) {
        let fraction = index as f32 / path.len() as f32;
        let wobble =
            waves.map(|(cycle_count, phase)| 0.04 * (TAU * (cycle_count * fraction + phase)).sin());
        distorted.push([0, 1].map(|k| offset[k] + scale[k] * (point[k] + wobble[k])));
        index += rng.usize(0..3);
    }
    if rng.bool() {
        distorted.reverse();
    }
    distorted
}
