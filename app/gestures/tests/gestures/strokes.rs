use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use picnic_gestures::{Shape, StrokeRecognizer};

use crate::paths::{Point, build_polyline, distort_path, offset_polar, random_range};

pub fn build_polygon(corner_count: u8, turns_per_corner: f32, start_turns: f32) -> Vec<Point> {
    let corner = |index| {
        offset_polar(
            [0.0; 2],
            1.0,
            start_turns + turns_per_corner * f32::from(index),
        )
    };
    build_polyline(&(0..=corner_count).map(corner).collect::<Vec<_>>())
}

fn build_polar_curve(start_turns: f32, radius: impl Fn(f32) -> f32) -> Vec<Point> {
    let turns = (0..=120_u8).map(|step| f32::from(step) / 120.0);
    turns
        .map(|turns| offset_polar([0.0; 2], radius(turns), start_turns + turns))
        .collect()
}

pub fn build_flower(start_turns: f32) -> Vec<Point> {
    build_polar_curve(start_turns, |turns| {
        0.5 + 0.5 * (5.0 * PI * turns).sin().abs()
    })
}

pub fn build_closed_shapes() -> Vec<(&'static str, Vec<Point>)> {
    vec![
        ("triangle", build_polygon(3, 1.0 / 3.0, 0.0)),
        ("diamond", build_polygon(4, 0.25, 0.0)),
        ("square", build_polygon(4, 0.25, 0.125)),
        ("star", build_polygon(5, 0.4, 0.0)),
        ("flower", build_flower(0.0)),
        ("circle", build_polar_curve(0.0, |_| 1.0)),
    ]
}

fn build_open_shapes() -> Vec<(&'static str, Vec<Point>)> {
    let balloon = [
        build_polar_curve(0.5, |_| 0.5),
        build_polyline(&[[0.0, 0.5], [0.0, 1.8]]),
    ]
    .concat();
    vec![
        (
            "roof",
            build_polyline(&[[-1.0, 1.0], [0.0, -1.0], [1.0, 1.0]]),
        ),
        (
            "valley",
            build_polyline(&[[-1.0, -1.0], [0.0, 1.0], [1.0, -1.0]]),
        ),
        (
            "zed",
            build_polyline(&[[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]),
        ),
        (
            "line",
            build_polyline(&[[-1.0, 0.0], [0.0, 0.0], [1.0, 0.0]]),
        ),
        ("balloon", balloon),
    ]
}

fn create_recognizer(is_included: impl Fn(&str) -> bool) -> StrokeRecognizer {
    let included_shapes = build_closed_shapes()
        .into_iter()
        .chain(build_open_shapes())
        .filter(|(name, _)| is_included(name));
    let shapes: Vec<_> = included_shapes
        .map(|(name, path)| Shape {
            name: name.into(),
            examples: vec![path],
        })
        .collect();
    StrokeRecognizer::new(&shapes)
}

#[test]
fn recognizes_shapes_at_any_scale_speed_and_direction() {
    let (recognizer, mut rng) = (create_recognizer(|_| true), Rng::with_seed(1));
    for (name, path) in build_closed_shapes().into_iter().chain(build_open_shapes()) {
        for _ in 0..40 {
            assert_eq!(
                recognizer.recognize_shape(&distort_path(&mut rng, &path)),
                Some(name)
            );
        }
    }
}

#[test]
fn recognizes_closed_shape_with_any_start_gap_or_overlap() {
    let (recognizer, mut rng) = (create_recognizer(|_| true), Rng::with_seed(2));
    for (name, path) in build_closed_shapes() {
        for start in 0..path.len() {
            let count = (path.len() as f32 * random_range(&mut rng, 0.96, 1.1)) as usize;
            let drawn_points: Vec<_> = path
                .iter()
                .copied()
                .cycle()
                .skip(start)
                .take(count)
                .collect();
            assert_eq!(
                recognizer.recognize_shape(&distort_path(&mut rng, &drawn_points)),
                Some(name),
                "from {start}"
            );
        }
    }
}

#[test]
fn recognizes_flower_at_any_rotation() {
    let (recognizer, mut rng) = (create_recognizer(|_| true), Rng::with_seed(3));
    for _ in 0..100 {
        let rotated = build_flower(rng.f32());
        assert_eq!(
            recognizer.recognize_shape(&distort_path(&mut rng, &rotated)),
            Some("flower")
        );
    }
}

#[test]
fn matches_mirror_image_of_symmetrical_shapes_only() {
    let recognizer = create_recognizer(|_| true);
    for (name, path) in build_open_shapes() {
        let mirrored: Vec<_> = path.iter().map(|&[x, y]| [-x, y]).collect();
        assert_eq!(
            recognizer.recognize_shape(&mirrored),
            (name != "zed").then_some(name)
        );
    }
}

#[test]
fn rejects_circles_and_random_scribbles() {
    let (recognizer, mut rng) = (
        create_recognizer(|name| ["flower", "triangle", "star"].contains(&name)),
        Rng::with_seed(4),
    );
    for _ in 0..100 {
        assert_eq!(
            recognizer.recognize_shape(&distort_path(&mut rng, &build_polar_curve(0.0, |_| 1.0))),
            None
        );
        let corners: Vec<_> = (0..rng.usize(9..30))
            .map(|_| [rng.f32(), rng.f32()])
            .collect();
        assert_eq!(recognizer.recognize_shape(&build_polyline(&corners)), None);
    }
}

#[test]
fn ignores_degenerate_paths_and_non_finite_points() {
    let degenerate_paths = vec![
        vec![],
        vec![[1.0, 1.0]; 9],
        vec![[f32::NAN, 0.0], [f32::MAX, 1.0]],
        vec![[0.0; 2], [1e-30; 2]],
    ];
    let empty_recognizer = StrokeRecognizer::new(&[Shape {
        name: "dud".into(),
        examples: degenerate_paths.clone(),
    }]);
    let recognizer = create_recognizer(|_| true);
    for degenerate_path in &degenerate_paths {
        assert_eq!(recognizer.recognize_shape(degenerate_path), None);
    }
    let mut path = build_flower(0.0);
    assert_eq!(empty_recognizer.recognize_shape(&path), None);
    path[30] = [f32::NAN, f32::INFINITY];
    assert_eq!(recognizer.recognize_shape(&path), Some("flower"));
}

#[test]
fn hourglass_does_not_match_triangle() {
    let hourglass = build_polyline(&[[-0.7, -1.0], [0.8, 1.0], [-0.8, 1.0], [0.7, -1.0]]);
    assert_eq!(
        create_recognizer(|_| true).recognize_shape(&hourglass),
        None
    );
}

fn create_single_shape_recognizer(example: Vec<Point>) -> StrokeRecognizer {
    StrokeRecognizer::new(&[Shape {
        name: "it".into(),
        examples: vec![example],
    }])
}

/// Returns how many of 100 distorted strokes match `example`.
fn count_matches(
    example: Vec<Point>,
    seed: u64,
    generate_path: impl Fn(&mut Rng) -> Vec<Point>,
) -> usize {
    let (recognizer, mut rng) = (
        create_single_shape_recognizer(example),
        Rng::with_seed(seed),
    );
    let is_match = |_: &u8| {
        let path = generate_path(&mut rng);
        recognizer
            .recognize_shape(&distort_path(&mut rng, &path))
            .is_some()
    };
    (0..100).filter(is_match).count()
}

/// Returns a turtle path that starts `heading` turns clockwise from straight up. Each of `segments`
/// has a length and a change of heading in turns.
fn build_turtle_path(mut heading: f32, segments: &[(f32, f32)]) -> Vec<Point> {
    let mut path = vec![[0.0; 2]];
    for &(length, turns) in segments {
        let steps = (length * 30.0).ceil();
        for _ in 0..steps as usize {
            heading += turns / steps;
            path.push(offset_polar(path[path.len() - 1], length / steps, heading));
        }
    }
    path
}

/// Returns a question mark whose head starts `curl` turns before its top.
fn build_question_mark(curl: f32, stem: f32) -> Vec<Point> {
    let head = curl + 0.4;
    build_turtle_path(
        0.25 - curl,
        &[(3.5 * head, head), (0.4, -0.15), (stem, 0.0)],
    )
}

#[test]
fn recognizes_shape_with_different_proportions() {
    let generate_variant = |rng: &mut Rng| {
        build_question_mark(random_range(rng, 0.12, 0.42), random_range(rng, 0.3, 1.0))
    };
    assert_eq!(
        count_matches(build_question_mark(0.35, 0.4), 5, generate_variant),
        100
    );
}

#[test]
fn arc_does_not_match_question_mark() {
    let arc = |rng: &mut Rng| {
        build_turtle_path(
            random_range(rng, -0.1, 0.1),
            &[(3.5, random_range(rng, 0.55, 0.75))],
        )
    };
    assert_eq!(count_matches(build_question_mark(0.3, 0.3), 6, arc), 0);
}

#[test]
fn tolerates_hook_at_touch_down() {
    let bracket = [[-0.5, -1.0], [0.5, -1.0], [0.5, 1.0], [-0.5, 1.0]];
    let hooked = |rng: &mut Rng| {
        let hook_start = offset_polar(
            bracket[0],
            random_range(rng, 0.2, 0.4),
            random_range(rng, 0.1, 0.4),
        );
        build_polyline(&[&[hook_start][..], &bracket].concat())
    };
    assert_eq!(count_matches(build_polyline(&bracket), 7, hooked), 100);
}

#[test]
fn overlapping_oval_spiral_matches_circle() {
    let spiral = |rng: &mut Rng| {
        let (start_turns, lap_count, width) = (
            rng.f32(),
            random_range(rng, 1.1, 1.3),
            random_range(rng, 0.65, 1.0),
        );
        let point = |step: u8| {
            let fraction = f32::from(step) / 150.0;
            let [x, y] = offset_polar(
                [0.0; 2],
                0.75 + 0.25 * fraction,
                start_turns + lap_count * fraction,
            );
            [width * x, y]
        };
        (0..=150).map(point).collect()
    };
    assert_eq!(
        count_matches(build_polar_curve(0.0, |_| 1.0), 8, spiral),
        100
    );
}

#[test]
fn long_crossing_ends_are_not_trimmed_as_overlap() {
    let hourglass = |rng: &mut Rng| {
        let end = |side: f32, tail: f32| [side * 1.3 * tail, -0.3 - 1.3 * tail];
        let left = end(-1.0, random_range(rng, 0.55, 0.8));
        let right = end(1.0, random_range(rng, 0.9, 1.0));
        build_polyline(&[left, [1.3, 1.0], [-1.3, 1.0], right])
    };
    assert_eq!(
        count_matches(build_polygon(3, 1.0 / 3.0, 0.0), 9, hourglass),
        0
    );
}

#[test]
fn oval_does_not_match_triangle() {
    let egg = |rng: &mut Rng| {
        let (elongation, lobe_depth) = (random_range(rng, 0.1, 0.3), random_range(rng, 0.0, 0.08));
        let wave = |count: f32, turns: f32| (count * TAU * turns).cos();
        build_polar_curve(0.0, |turns| {
            1.0 + elongation * wave(2.0, turns) + lobe_depth * wave(3.0, turns)
        })
    };
    assert_eq!(count_matches(build_polygon(3, 1.0 / 3.0, 0.0), 10, egg), 0);
}

#[test]
fn recognizes_flower_with_uneven_petals() {
    let generate_uneven_flower = |rng: &mut Rng| {
        let widths = [0; 5].map(|_| random_range(rng, 0.7, 1.3));
        let (mut path, mut start_turns) = (Vec::new(), rng.f32());
        for width in widths.map(|width| width / widths.iter().sum::<f32>()) {
            let length = random_range(rng, 0.4, 0.7);
            path.extend((0..24_u8).map(|step| {
                let fraction = f32::from(step) / 24.0;
                offset_polar(
                    [0.0; 2],
                    0.45 + length * (PI * fraction).sin(),
                    start_turns + width * fraction,
                )
            }));
            start_turns += width;
        }
        path
    };
    assert_eq!(
        count_matches(build_flower(0.0), 11, generate_uneven_flower),
        100
    );
}
