//! Generators for drawings in several strokes, with a child's gaps, overshoots and wobble.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;

use crate::paths::{Point, build_polyline, offset_polar, random_range};

pub type Strokes = Vec<Vec<Point>>;

#[derive(Clone, Copy, Debug)]
pub enum PetalStyle {
    /// Each petal is a closed loop beside the centre.
    Loops,
    /// Each petal is an arc that starts and ends on the centre.
    Arcs,
    /// Each petal is a teardrop from a dot.
    Teardrops,
    /// The petals are one scalloped outline.
    Scallops,
}

pub const PETAL_STYLES: [PetalStyle; 4] = [
    PetalStyle::Loops,
    PetalStyle::Arcs,
    PetalStyle::Teardrops,
    PetalStyle::Scallops,
];

pub fn sample_curve(point: impl Fn(f32) -> Point) -> Vec<Point> {
    (0..=40_u8)
        .map(|step| point(f32::from(step) / 40.0))
        .collect()
}

pub fn build_circle(centre: Point, radius: f32) -> Vec<Point> {
    sample_curve(|turns| offset_polar(centre, radius, turns))
}

/// Returns an ellipse from `start` to `length` away in the direction `turns`.
fn build_loop(start: Point, turns: f32, length: f32, width: f32) -> Vec<Point> {
    sample_curve(|fraction| {
        let (sin, cos) = (TAU * fraction).sin_cos();
        let on_axis = offset_polar(start, length * (1.0 - cos) / 2.0, turns);
        offset_polar(on_axis, width * sin / 2.0, turns + 0.25)
    })
}

/// Returns a centre and 4 to 8 petals, about 2 units across.
pub fn generate_flower_head(rng: &mut Rng, style: PetalStyle) -> Strokes {
    let (petal_count, rotation) = (rng.u8(4..=8), rng.f32());
    let (radius, width) = (random_range(rng, 0.25, 0.45), 1.0 / f32::from(petal_count));
    let mut petals = Vec::new();
    for index in 0..petal_count {
        let turns = rotation + width * (f32::from(index) + random_range(rng, -0.12, 0.12));
        let length = (1.0 - radius) * random_range(rng, 0.8, 1.2);
        let breadth = random_range(rng, 0.8, 1.05);
        let build_arc = |base: f32, length: f32, breadth: f32| {
            sample_curve(|fraction| {
                let (sin, cos) = (PI * fraction).sin_cos();
                offset_polar(
                    [0.0; 2],
                    base + length * sin,
                    turns - breadth * width * cos / 2.0,
                )
            })
        };
        petals.push(match style {
            PetalStyle::Loops => {
                let start = offset_polar([0.0; 2], radius, turns);
                build_loop(start, turns, length, (3.8 * width * breadth).min(length))
            }
            PetalStyle::Arcs => build_arc(radius, length, breadth),
            PetalStyle::Teardrops => build_arc(0.05, radius + length, 0.9 * breadth),
            PetalStyle::Scallops => build_arc(radius + 0.25, length - 0.25, 0.8),
        });
    }
    match style {
        PetalStyle::Teardrops => [vec![vec![[0.0; 2]]], petals].concat(),
        PetalStyle::Scallops => vec![build_circle([0.0; 2], radius), petals.concat()],
        _ => [vec![build_circle([0.0; 2], radius)], petals].concat(),
    }
}

/// Returns a stem for `generate_flower_head`, and up to two leaves.
pub fn generate_stem(rng: &mut Rng) -> Strokes {
    let (top, length) = (random_range(rng, 0.4, 0.9), random_range(rng, 1.5, 2.8));
    let (lean, bend) = (random_range(rng, -0.4, 0.4), random_range(rng, -0.2, 0.2));
    let stem = sample_curve(|along| {
        [
            lean * along + bend * (PI * along).sin(),
            top + length * along,
        ]
    });
    let leaves: Strokes = [0.18, -0.18][..rng.usize(0..=2)]
        .iter()
        .map(|&turns| {
            build_loop(
                stem[rng.usize(28..38)],
                turns,
                random_range(rng, 0.5, 0.8),
                0.3,
            )
        })
        .collect();
    [vec![stem], leaves].concat()
}

/// Returns a flower of any style, with a stem three times in four.
pub fn generate_flower(rng: &mut Rng) -> Strokes {
    let style = PETAL_STYLES[rng.usize(..PETAL_STYLES.len())];
    let mut strokes = generate_flower_head(rng, style);
    if rng.u8(..4) > 0 {
        strokes.extend(generate_stem(rng));
    }
    strokes
}

/// Returns two to six overlapping zigzags, curls and lines.
pub fn generate_scribbles(rng: &mut Rng) -> Strokes {
    let generate_scribble = |rng: &mut Rng| {
        let mut generate_point = || [0; 2].map(|_| random_range(rng, -1.0, 1.0));
        let mut path = vec![generate_point()];
        if rng.bool() {
            path.extend((0..rng.u8(1..8)).map(|_| [0; 2].map(|_| random_range(rng, -1.0, 1.0))));
            return build_polyline(&path);
        }
        let (mut heading, mut turn_rate) = (rng.f32(), 0.0);
        for _ in 0..rng.u8(15..90) {
            turn_rate = 0.9 * turn_rate + random_range(rng, -0.03, 0.03);
            heading += turn_rate;
            path.push(offset_polar(path[path.len() - 1], 0.08, heading));
        }
        path
    };
    (0..rng.u8(2..=6)).map(|_| generate_scribble(rng)).collect()
}

/// Returns `strokes` in logical pixels, tilted and stretched. Each is displaced and wobbles.
pub fn distort_drawing(rng: &mut Rng, strokes: &[Vec<Point>]) -> Strokes {
    let size = random_range(rng, 70.0, 110.0);
    let scale = [size * random_range(rng, 0.85, 1.15), size];
    let (sin, cos) = random_range(rng, -0.15, 0.15).sin_cos();
    let distort_stroke = |path: &Vec<Point>| {
        let shift = offset_polar([0.0; 2], 0.07 * rng.f32(), rng.f32());
        let (growth, pivot) = (random_range(rng, -0.06, 0.06), path[path.len() / 2]);
        let phases = [0; 2].map(|_| TAU * rng.f32());
        let distort_point = |point: &Point| {
            let [x, y] = [0, 1].map(|k| {
                let wobble = 0.03 * (4.0 * point[1 - k] + phases[k]).sin();
                point[k] + shift[k] + growth * (point[k] - pivot[k]) + wobble
            });
            [
                400.0 + scale[0] * (cos * x - sin * y),
                150.0 + scale[1] * (sin * x + cos * y),
            ]
        };
        path.iter().map(distort_point).collect()
    };
    strokes.iter().map(distort_stroke).collect()
}

/// Puts `strokes` in a random order, each in a random direction.
pub fn shuffle_strokes(rng: &mut Rng, strokes: &mut [Vec<Point>]) {
    rng.shuffle(strokes);
    for path in strokes.iter_mut().filter(|_| rng.bool()) {
        path.reverse();
    }
}
