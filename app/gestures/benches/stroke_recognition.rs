//! Benchmarks stroke recognition with 48 templates, against a $1 recogniser on the same strokes,
//! and the recognition of drawings in several strokes.

use std::f32::consts::{FRAC_PI_4, TAU};
use std::hint::black_box;
use std::time::Instant;

use fastrand::Rng;
use glam::Vec2;
use picnic_gestures::{
    DrawingRecognizer, GestureRecognizer, Shape, StrokeRecognizer, Touch, TouchPhase,
};

type Point = [f32; 2];

fn main() {
    benchmark_single_strokes();
    benchmark_drawings();
}

fn benchmark_single_strokes() {
    let mut rng = Rng::with_seed(1);
    // Closed shapes are the slowest, because every start is tried.
    for (kind, turn_count) in [("open", 0.7), ("closed", 1.0)] {
        let mut generate_curves = |count| {
            (0..count)
                .map(|index| generate_curve(index % 16, turn_count, &mut rng))
                .collect::<Vec<_>>()
        };
        let (examples, strokes) = (generate_curves(48), generate_curves(240));
        let dollar_templates: Vec<_> = examples
            .iter()
            .map(|example| normalise_for_dollar(example))
            .collect();
        let recogniser = StrokeRecognizer::new(&[Shape {
            name: kind.into(),
            examples,
        }]);
        let recogniser_micros =
            measure_median_micros(&strokes, |stroke| recogniser.recognize_shape(stroke));
        let dollar_micros = measure_median_micros(&strokes, |stroke| {
            compute_dollar_distance(stroke, &dollar_templates)
        });
        let frame_percent = recogniser_micros * 60.0 / 1e4;
        println!(
            "48 {kind} templates: {recogniser_micros:.0} µs, {frame_percent:.2} % of a 60 Hz frame; $1: {dollar_micros:.0} µs"
        );
    }
}

/// Times one drawing, and the slowest touch-up: one that tries every suffix of a full drawing.
fn benchmark_drawings() {
    let mut rng = Rng::with_seed(2);
    let mut generate_curves = |count, turn_count| {
        (0..count)
            .map(|index| generate_curve(index % 16, turn_count, &mut rng))
            .collect::<Vec<_>>()
    };
    let shapes = [Shape {
        name: "closed".into(),
        examples: generate_curves(48, 1.0),
    }];
    let recogniser = DrawingRecognizer::new(&shapes);
    let drawing_micros = measure_median_micros(&generate_curves(48, 1.0), |curve| {
        let strokes: Vec<_> = curve.chunks(8).map(<[Point]>::to_vec).collect();
        recogniser.recognize_drawing(&strokes).is_some()
    });
    println!("48 templates, a drawing of 8 strokes: {drawing_micros:.0} µs");

    let mut gestures = GestureRecognizer::new(&shapes);
    gestures.set_expected_shapes(&["closed"]);
    let mut draw_stroke = |points: &[Point]| {
        let moves = points.iter().map(|&point| (TouchPhase::Move, point));
        let events = (std::iter::once((TouchPhase::Down, points[0])).chain(moves))
            .chain([(TouchPhase::Up, points[points.len() - 1])]);
        for (phase, position) in events {
            let touch = Touch {
                id: 0,
                phase,
                position,
                time: 0.0,
            };
            black_box(gestures.handle_touch(touch, &[]));
        }
        gestures.pending_strokes().len()
    };
    // Random lines rarely match, so they keep the drawing at its stroke limit.
    let mut generate_line = || [0; 2].map(|_| [0; 2].map(|_| 400.0 * rng.f32()));
    let mut micros = Vec::new();
    while micros.len() < 200 {
        let (line, start_time) = (generate_line(), Instant::now());
        if draw_stroke(&line) == DrawingRecognizer::MAX_STROKES {
            micros.push(start_time.elapsed().as_secs_f64() * 1e6);
        }
    }
    micros.sort_by(f64::total_cmp);
    println!(
        "48 templates, a touch-up after {} unmatched strokes: median {:.0} µs, fastest {:.0} µs",
        DrawingRecognizer::MAX_STROKES,
        micros[micros.len() / 2],
        micros[0]
    );
}

/// Returns the median time per stroke, in microseconds. Each stroke counts its fastest of five
/// runs, to reject scheduling noise.
fn measure_median_micros<T>(strokes: &[Vec<Point>], recognise: impl Fn(&[Point]) -> T) -> f64 {
    let measure_once = |stroke: &Vec<Point>| {
        let start_time = Instant::now();
        black_box(recognise(black_box(stroke)));
        start_time.elapsed().as_secs_f64() * 1e6
    };
    let measure_best = |stroke| {
        (0..5)
            .map(|_| measure_once(stroke))
            .fold(f64::INFINITY, f64::min)
    };
    let mut times: Vec<f64> = strokes.iter().map(measure_best).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Returns a 64-point lobed curve of `family`, with random lobe depth and tilt.
fn generate_curve(family: u8, turn_count: f32, rng: &mut Rng) -> Vec<Point> {
    let lobe_count = f32::from(2 + family % 4);
    let lobe_depth = 0.12 * f32::from(1 + family / 4) + 0.05 * rng.f32();
    let tilt = 0.3 * rng.f32();
    let point_at_step = |step: u8| {
        let angle = TAU * turn_count * f32::from(step) / 63.0;
        let radius = 100.0 * (1.0 + lobe_depth * (lobe_count * angle).cos());
        (radius * Vec2::from_angle(angle + tilt)).into()
    };
    (0..64).map(point_at_step).collect()
}

fn rotate_points(points: &[Vec2], angle: f32) -> impl Iterator<Item = Vec2> {
    let rotation = Vec2::from_angle(angle);
    points.iter().map(move |&point| rotation.rotate(point))
}

/// Returns the $1 recogniser's normal form. Resampling is skipped, because the curves already have
/// 64 points.
fn normalise_for_dollar(points: &[Point]) -> Vec<Vec2> {
    let points = points.iter().copied().map(Vec2::from);
    let centroid = points.clone().sum::<Vec2>() / points.len() as f32;
    let centred_points: Vec<_> = points.map(|point| point - centroid).collect();
    let aligned: Vec<_> = rotate_points(&centred_points, -centred_points[0].to_angle()).collect();
    let min = aligned.iter().copied().fold(Vec2::MAX, Vec2::min);
    let max = aligned.iter().copied().fold(Vec2::MIN, Vec2::max);
    aligned.iter().map(|point| point / (max - min)).collect()
}

/// Returns the distance to the nearest template, each at its best angle by golden-section search.
fn compute_dollar_distance(stroke: &[Point], templates: &[Vec<Vec2>]) -> f32 {
    let stroke = normalise_for_dollar(stroke);
    let distance_at_best_angle = |template: &Vec<Vec2>| {
        let probe = |from: f32, to: f32| {
            let angle = from + 0.618 * (to - from);
            let distances = rotate_points(&stroke, angle)
                .zip(template)
                .map(|(a, &b)| a.distance(b));
            (angle, distances.sum::<f32>())
        };
        let (mut low, mut high) = (-FRAC_PI_4, FRAC_PI_4);
        let (mut lower, mut upper) = (probe(high, low), probe(low, high));
        while high - low > 2_f32.to_radians() {
            if lower.1 < upper.1 {
                high = upper.0;
                (lower, upper) = (probe(high, low), lower);
            } else {
                low = lower.0;
                (lower, upper) = (upper, probe(low, high));
            }
        }
        lower.1.min(upper.1)
    };
    templates
        .iter()
        .map(distance_at_best_angle)
        .fold(f32::MAX, f32::min)
}
