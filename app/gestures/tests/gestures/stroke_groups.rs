//! Drawings in progress: which strokes belong together, and when a result is reported.

use fastrand::Rng;
use picnic_gestures::{DrawingRecognizer, GestureRecognizer, Interaction, Target};

use crate::child_drawings::{
    PetalStyle, Strokes, build_circle, distort_drawing, generate_flower, generate_flower_head,
    generate_scribbles, generate_stem, shuffle_strokes,
};
use crate::drawings::{ROOF, SQUARE, build_shapes, split_sides};
use crate::paths::{Point, build_polyline};
use crate::simulated_phone::{BALL, CUB, Contact, SimulatedPhone};
use crate::strokes::build_flower;

/// A child who pauses, for two seconds by default, before each stroke.
struct SlowChild {
    recognizer: GestureRecognizer,
    targets: Vec<Target>,
    time: f32,
    pause_seconds: f32,
}

impl SlowChild {
    fn new(expected_shapes: &[&str]) -> Self {
        let mut recognizer = GestureRecognizer::new(&build_shapes(&[]));
        recognizer.set_expected_presses(&[]);
        recognizer.set_expected_shapes(expected_shapes);
        Self {
            recognizer,
            targets: Vec::new(),
            time: 0.0,
            pause_seconds: 2.0,
        }
    }

    /// Draws `strokes`, and returns the finished drawings' shapes and the throws until the last
    /// touch-up.
    fn draw_strokes(&mut self, strokes: &[Vec<Point>]) -> Vec<String> {
        let mut results = Vec::new();
        for path in strokes {
            results.extend(self.wait_seconds(self.pause_seconds));
            let contact = Contact::down(0, path[0], self.time);
            for touch in contact
                .move_along(path, if path.len() > 1 { 1.5 } else { 0.1 })
                .release()
                .0
            {
                results.extend(
                    self.recognizer
                        .handle_touch(touch, &self.targets)
                        .and_then(format_result),
                );
                results.extend(self.recognizer.advance(touch.time).and_then(format_result));
                self.time = touch.time as f32;
            }
        }
        results
    }

    fn wait_seconds(&mut self, seconds: f32) -> Vec<String> {
        let advance_frame = |_| {
            self.time += 0.1;
            self.recognizer
                .advance(self.time.into())
                .and_then(format_result)
        };
        (0..(10.0 * seconds) as u32)
            .filter_map(advance_frame)
            .collect()
    }
}

fn format_result(interaction: Interaction) -> Option<String> {
    match interaction {
        Interaction::Stroke { shape, .. } => Some(shape.unwrap_or("failure".into())),
        Interaction::Throw { .. } => Some("throw".into()),
        _ => None,
    }
}

fn to_screen(strokes: &[Vec<Point>]) -> Strokes {
    distort_drawing(&mut Rng::with_seed(1), strokes)
}

#[test]
fn slow_flower_in_any_order_gives_no_failure_and_no_circle() {
    let mut rng = Rng::with_seed(1);
    let is_one_flower = |_: &u8| {
        let strokes = generate_flower(&mut rng);
        let mut strokes = distort_drawing(&mut rng, &strokes);
        shuffle_strokes(&mut rng, &mut strokes);
        let mut child = SlowChild::new(&["flower", "circle"]);
        [child.draw_strokes(&strokes), child.wait_seconds(10.0)].concat() == ["flower"]
    };
    let count = (0..60).filter(is_one_flower).count();
    assert!(count >= 57, "{count} of 60");
}

#[test]
fn flower_is_not_reported_while_child_keeps_drawing() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..20 {
        let strokes = [
            generate_flower_head(&mut rng, PetalStyle::Arcs),
            generate_stem(&mut rng),
        ];
        let strokes = distort_drawing(&mut rng, &strokes.concat());
        let mut child = SlowChild::new(&["flower"]);
        child.pause_seconds = 1.0;
        assert!(child.draw_strokes(&strokes).is_empty());
        assert_eq!(child.wait_seconds(10.0), ["flower"]);
    }
}

#[test]
fn single_stroke_is_reported_at_touch_up_unless_part_of_expected_shape() {
    let circle = to_screen(&[build_circle([0.0; 2], 1.0)]);
    assert_eq!(
        SlowChild::new(&["circle", "heart", "waves", "spiral"]).draw_strokes(&circle),
        ["circle"]
    );
    let mut child = SlowChild::new(&["circle", "flower"]);
    assert_eq!(
        child.draw_strokes(&to_screen(&[build_flower(0.0)])),
        ["flower"]
    );
    assert!(child.draw_strokes(&circle).is_empty());
    assert_eq!(child.wait_seconds(4.0), ["circle"]);
}

#[test]
fn repeated_single_stroke_is_reported_each_time() {
    let strokes = to_screen(&vec![build_flower(0.0); 3]);
    assert_eq!(
        SlowChild::new(&["flower"]).draw_strokes(&strokes),
        ["flower"; 3]
    );
}

#[test]
fn square_waits_for_roof_only_while_house_is_expected() {
    let strokes = to_screen(&[split_sides(&SQUARE), vec![build_polyline(&ROOF)]].concat());
    let mut child = SlowChild::new(&["square"]);
    assert!(child.draw_strokes(&strokes[..4]).is_empty());
    assert_eq!(child.wait_seconds(1.7), ["square"]);
    let mut child = SlowChild::new(&["square", "house"]);
    assert!(child.draw_strokes(&strokes).is_empty());
    assert_eq!(child.wait_seconds(1.7), ["house"]);
    assert!(child.wait_seconds(10.0).is_empty());
    assert!(child.draw_strokes(&strokes[..4]).is_empty());
    assert!(child.wait_seconds(2.5).is_empty());
    assert_eq!(child.wait_seconds(1.0), ["square"]);
}

#[test]
fn abandoned_drawing_keeps_its_strokes_until_it_fails_once() {
    let mut child = SlowChild::new(&["square"]);
    assert!(
        child
            .draw_strokes(&to_screen(&split_sides(&SQUARE[..4])))
            .is_empty()
    );
    assert!(child.wait_seconds(2.5).is_empty() && child.recognizer.is_busy());
    assert_eq!(child.recognizer.pending_strokes().len(), 3);
    assert_eq!(child.wait_seconds(10.0), ["failure"]);
    assert!(child.recognizer.pending_strokes().is_empty() && !child.recognizer.is_busy());
}

#[test]
fn strokes_are_not_grouped_while_no_shape_is_expected() {
    let strokes = to_screen(&split_sides(&SQUARE));
    assert_eq!(SlowChild::new(&[]).draw_strokes(&strokes), ["failure"; 4]);
    let mut child = SlowChild::new(&["square"]);
    child.draw_strokes(&strokes[..2]);
    child.recognizer.set_expected_shapes(&[]);
    assert!(child.wait_seconds(10.0).is_empty() && !child.recognizer.is_busy());
}

#[test]
fn stray_strokes_do_not_prevent_later_drawing() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..10 {
        let flower = [
            generate_flower_head(&mut rng, PetalStyle::Arcs),
            generate_stem(&mut rng),
        ];
        for (name, strokes) in [
            ("flower", flower.concat()),
            ("flower", vec![build_flower(0.0)]),
            ("square", split_sides(&SQUARE)),
        ] {
            let scribbles = generate_scribbles(&mut rng);
            let mut child = SlowChild::new(&[name]);
            child.draw_strokes(&distort_drawing(&mut rng, &scribbles));
            let results = child.draw_strokes(&distort_drawing(&mut rng, &strokes));
            // Stray ink may complete a shape early, and the remaining strokes may match again.
            let mut results = [results, child.wait_seconds(4.0)].concat();
            results.dedup();
            assert_eq!(results, [name]);
        }
    }
}

#[test]
fn strokes_may_start_on_toy_and_survive_dot_and_throw() {
    let mut child = SlowChild::new(&["square"]);
    child.targets = SimulatedPhone::new().targets;
    let sides =
        split_sides(&SQUARE.map(|[x, y]| [CUB[0] + 60.0 * (x + 1.0), CUB[1] + 60.0 * (y + 1.0)]));
    let (dot, distant_tap) = (vec![[CUB[0] + 60.0, CUB[1] + 60.0]], vec![[20.0, 20.0]]);
    assert!(
        child
            .draw_strokes(&[&sides[..3], &[dot]].concat())
            .is_empty()
    );
    assert_eq!(child.recognizer.pending_strokes().len(), 4);
    child.draw_strokes(&[distant_tap]);
    assert_eq!(child.recognizer.pending_strokes().len(), 4);
    let throw = build_polyline(&[BALL, CUB]);
    assert_eq!(child.draw_strokes(&[throw, sides[3].clone()]), ["throw"]);
    assert_eq!(child.wait_seconds(1.7), ["square"]);
}

#[test]
fn endless_scribbling_keeps_bounded_ink() {
    let mut child = SlowChild::new(&["flower"]);
    let zigzag: Vec<_> = (0..300_u16)
        .map(|step| [f32::from(step), f32::from(step % 2) * 90.0])
        .collect();
    assert!(child.draw_strokes(&vec![zigzag; 20]).is_empty());
    let strokes = child.recognizer.pending_strokes();
    assert_eq!(strokes.len(), DrawingRecognizer::MAX_STROKES);
    assert!(strokes.iter().all(|points| points.len() == 128));
}

#[test]
fn drawing_expires_after_clock_reset() {
    let mut child = SlowChild::new(&["square"]);
    child.time = 1000.0;
    child.draw_strokes(&to_screen(&split_sides(&ROOF)));
    child.time = 0.0;
    assert_eq!(child.wait_seconds(4.0), ["failure"]);
}

#[test]
fn expected_shape_is_not_hidden_by_a_similar_one() {
    let circle = build_shapes(&["circle"]).remove(0);
    let mut zero = circle.clone();
    zero.name = "0".into();
    (zero.examples[0].iter_mut()).for_each(|point| point[0] *= 0.85);
    let path: Vec<Point> = (circle.examples[0].iter())
        .map(|point| point.map(|value| 300.0 + 100.0 * value))
        .collect();
    for name in ["circle", "0"] {
        let mut child = SlowChild::new(&[]);
        child.recognizer = GestureRecognizer::new(&[circle.clone(), zero.clone()]);
        child.recognizer.set_expected_shapes(&[name]);
        assert_eq!(child.draw_strokes(std::slice::from_ref(&path)), [name]);
    }
}
