//! Finished drawings of several strokes, matched against one-stroke examples.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use picnic_gestures::{DrawingRecognizer, Shape};

use crate::child_drawings::{
    PETAL_STYLES, Strokes, build_circle, distort_drawing, generate_flower, generate_flower_head,
    generate_scribbles, generate_stem, sample_curve, shuffle_strokes,
};
use crate::paths::{Point, build_polyline, offset_polar};
use crate::strokes::{build_closed_shapes, build_polygon};

pub const SQUARE: [Point; 5] = [
    [-1.0, -1.0],
    [1.0, -1.0],
    [1.0, 1.0],
    [-1.0, 1.0],
    [-1.0, -1.0],
];
pub const ROOF: [Point; 3] = [[-1.0, -1.0], [0.0, -2.2], [1.0, -1.0]];

fn build_heart_half(side: f32) -> Vec<Point> {
    sample_curve(|fraction| {
        let cos = |multiple: f32| (multiple * PI * fraction).cos();
        let height = 13.0 * cos(1.0) - 5.0 * cos(2.0) - 2.0 * cos(3.0) - cos(4.0);
        [side * (PI * fraction).sin().powi(3), -height / 16.0]
    })
}

/// Returns the shapes in `names`, or all if it is empty. Each has one example of one stroke.
pub fn build_shapes(names: &[&str]) -> Vec<Shape> {
    let heart = (build_heart_half(1.0).into_iter()).chain(build_heart_half(-1.0).into_iter().rev());
    let cross = vec![[0.0, -1.0], [0.0, 1.0], [0.0, 0.0], [-1.0, 0.0], [1.0, 0.0]];
    let waves = sample_curve(|x| [3.0 * x, 0.4 * (2.5 * TAU * x).sin()]);
    // Its 24 straight segments have vertices that resemble corners.
    let spiral = (0..=24_u8)
        .map(|step| f32::from(step) / 12.0)
        .map(|turns| offset_polar([0.0; 2], 0.1 + 0.45 * turns, turns));
    (build_closed_shapes().into_iter())
        .chain([
            ("heart", heart.collect()),
            ("cross", cross),
            ("house", [&SQUARE[..], &ROOF[1..]].concat()),
            ("waves", waves),
            ("spiral", spiral.collect()),
        ])
        .filter(|(name, _)| names.is_empty() || names.contains(name))
        .map(|(name, example)| Shape {
            name: name.into(),
            examples: vec![example],
        })
        .collect()
}

/// Returns a stroke for each segment between `corners`.
pub fn split_sides(corners: &[Point]) -> Strokes {
    corners.windows(2).map(build_polyline).collect()
}

/// Returns how many of 100 distorted and shuffled drawings give `expected`.
fn count_results(
    names: &[&str],
    expected: Option<&str>,
    generate_strokes: impl Fn(&mut Rng) -> Strokes,
) -> usize {
    let (recognizer, mut rng) = (
        DrawingRecognizer::new(&build_shapes(names)),
        Rng::with_seed(1),
    );
    let is_expected = |_: &u8| {
        let strokes = generate_strokes(&mut rng);
        let mut strokes = distort_drawing(&mut rng, &strokes);
        shuffle_strokes(&mut rng, &mut strokes);
        recognizer.recognize_drawing(&strokes) == expected
    };
    (0..100).filter(is_expected).count()
}

#[test]
fn recognizes_flowers_of_every_style_from_one_five_petal_outline() {
    for style in PETAL_STYLES {
        for has_stem in [false, true] {
            let count = count_results(&[], Some("flower"), |rng| {
                let stem = if has_stem {
                    generate_stem(rng)
                } else {
                    Vec::new()
                };
                [generate_flower_head(rng, style), stem].concat()
            });
            assert!(
                count >= 95,
                "{style:?}, has_stem {has_stem}: {count} of 100"
            );
        }
    }
}

#[test]
fn recognizes_other_shapes_drawn_in_parts() {
    let split_polygon =
        |path: Vec<Point>| split_sides(&path.into_iter().step_by(20).collect::<Vec<_>>());
    let split_in_two = |path: &[Point]| {
        vec![
            path[..=path.len() / 3].to_vec(),
            path[path.len() / 3..].to_vec(),
        ]
    };
    let door = build_polyline(&[[-0.3, 1.0], [-0.3, 0.1], [0.3, 0.1], [0.3, 1.0]]);
    let star_outline: Vec<_> = (0..=10_u8)
        .map(|index| {
            offset_polar(
                [0.0; 2],
                [1.0, 0.4][usize::from(index % 2)],
                f32::from(index) / 10.0,
            )
        })
        .collect();
    let cases = [
        ("square", split_sides(&SQUARE)),
        ("diamond", split_polygon(build_polygon(4, 0.25, 0.0))),
        ("triangle", split_polygon(build_polygon(3, 1.0 / 3.0, 0.0))),
        ("star", split_polygon(build_polygon(5, 0.4, 0.0))),
        (
            "star",
            star_outline
                .windows(3)
                .step_by(2)
                .map(build_polyline)
                .collect(),
        ),
        ("heart", [1.0, -1.0].map(build_heart_half).into()),
        ("circle", split_in_two(&build_circle([0.0; 2], 1.0))),
        (
            "waves",
            split_in_two(&build_shapes(&["waves"])[0].examples[0]),
        ),
        (
            "cross",
            [[[0.0, -1.0], [0.0, 1.0]], [[-1.0, 0.0], [1.0, 0.0]]]
                .map(|ends| build_polyline(&ends))
                .into(),
        ),
        ("house", [split_sides(&SQUARE), split_sides(&ROOF)].concat()),
        (
            "house",
            vec![build_polyline(&SQUARE), build_polyline(&ROOF), door],
        ),
    ];
    let counts =
        cases.map(|(name, strokes)| (name, count_results(&[], Some(name), |_| strokes.clone())));
    assert!(counts.iter().all(|&(_, count)| count >= 95), "{counts:?}");
}

#[test]
fn rejects_scribbles() {
    let count = count_results(&[], None, generate_scribbles);
    assert!(count >= 97, "{count} of 100");
}

#[test]
fn rejects_unfinished_drawings() {
    for strokes in [
        split_sides(&SQUARE[..4]),
        split_sides(&SQUARE[..3]),
        split_sides(&ROOF),
    ] {
        assert_eq!(count_results(&[], None, |_| strokes.clone()), 100);
    }
    for style in &PETAL_STYLES[..3] {
        let take_two_petals = |rng: &mut Rng| generate_flower_head(rng, *style)[..3].to_vec();
        assert_eq!(count_results(&["flower"], None, take_two_petals), 100);
    }
}

#[test]
fn result_does_not_depend_on_stroke_order_or_direction() {
    let (recognizer, mut rng) = (
        DrawingRecognizer::new(&build_shapes(&[])),
        Rng::with_seed(2),
    );
    let mut match_count = 0;
    for _ in 0..60 {
        // Leaving strokes out brings many drawings close to the tolerance.
        let mut strokes = generate_flower(&mut rng);
        rng.shuffle(&mut strokes);
        strokes.truncate(strokes.len().saturating_sub(rng.usize(..3)).max(2));
        let mut strokes = distort_drawing(&mut rng, &strokes);
        let expected = recognizer.recognize_drawing(&strokes);
        match_count += usize::from(expected.is_some());
        for _ in 0..4 {
            shuffle_strokes(&mut rng, &mut strokes);
            assert_eq!(recognizer.recognize_drawing(&strokes), expected);
        }
    }
    assert!((10..55).contains(&match_count), "{match_count} of 60");
}

#[test]
fn ignores_degenerate_strokes_and_refuses_too_many() {
    let degenerate = vec![
        vec![],
        vec![[0.5; 2]; 9],
        vec![[f32::NAN, 0.0], [f32::MAX, 1.0]],
        vec![[0.0; 2], [1e-30; 2]],
    ];
    let dud = Shape {
        name: "dud".into(),
        examples: degenerate.clone(),
    };
    let recognizer = DrawingRecognizer::new(&[build_shapes(&[]), vec![dud]].concat());
    assert_eq!(recognizer.recognize_drawing(&[]), None);
    assert_eq!(recognizer.recognize_drawing(&degenerate), None);
    let distant_specks = [0.0, 1e6].map(|x| vec![[x, 0.0], [x, 1e-3]]);
    assert_eq!(recognizer.recognize_drawing(&distant_specks), None);
    let mut strokes = [split_sides(&SQUARE), degenerate].concat();
    strokes.resize(DrawingRecognizer::MAX_STROKES, Vec::new());
    assert_eq!(recognizer.recognize_drawing(&strokes), Some("square"));
    strokes.push(Vec::new());
    assert_eq!(recognizer.recognize_drawing(&strokes), None);
}
