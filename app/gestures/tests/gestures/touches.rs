use std::assert_matches;
use std::collections::HashSet;

use fastrand::Rng;
use picnic_gestures::TouchPhase::{Cancel, Down, Move, Up};
use picnic_gestures::{
    Gesture, GestureRecognizer, Interaction, Shape, Target, TargetKind, Touch, TouchPhase,
    simulate_shake,
};

use crate::paths::{Point, build_polyline, offset_polar, random_range};

const BALL: Point = [500.0, 650.0];
const LEFT: Point = [300.0, 300.0];
const RIGHT: Point = [700.0, 300.0];
const POT: Point = [1000.0, 500.0];
const BACKGROUND: Point = [100.0, 500.0];
const VEE: [Point; 3] = [BACKGROUND, [160.0, 620.0], [220.0, 500.0]];

/// A simulated screen with a clock, which records interactions.
struct SimulatedScreen {
    recognizer: GestureRecognizer,
    targets: Vec<Target>,
    time: f64,
    interactions: Vec<Interaction>,
}

impl SimulatedScreen {
    fn new() -> Self {
        let targets = [
            ("left", LEFT, 70.0, TargetKind::Catcher),
            ("right", RIGHT, 70.0, TargetKind::Catcher),
            ("ball", BALL, 40.0, TargetKind::Throwable),
            ("pot", POT, 10.0, TargetKind::Plain),
        ];
        Self {
            recognizer: GestureRecognizer::new(&[Shape {
                name: "vee".into(),
                examples: vec![VEE.to_vec()],
            }]),
            targets: targets
                .map(|(name, centre, radius, kind)| Target {
                    name: name.into(),
                    centre,
                    radius,
                    kind,
                    overlay: None,
                })
                .into(),
            time: 100.0,
            interactions: Vec::new(),
        }
    }

    fn send_touch(&mut self, id: u64, phase: TouchPhase, position: Point) {
        self.interactions.extend(self.recognizer.handle_touch(
            Touch {
                id,
                phase,
                position,
                time: self.time,
            },
            &self.targets,
        ));
    }

    fn advance_time(&mut self, seconds: f32) {
        self.time += f64::from(seconds);
        self.interactions.extend(self.recognizer.advance(self.time));
    }

    /// Moves finger 1 along `path` and releases it, with `interval_seconds` between events.
    fn drag_and_release(&mut self, path: &[Point], interval_seconds: f32) {
        for &position in path {
            self.send_touch(1, Move, position);
            self.advance_time(interval_seconds);
        }
        self.send_touch(1, Up, path[path.len() - 1]);
    }

    fn get_gesture(&self) -> Option<Gesture<'_>> {
        self.recognizer.get_gesture(self.time)
    }

    /// Drags the ball through `corners`, and returns the name of its catcher.
    fn throw_ball(mut self, corners: &[Point], interval_seconds: f32) -> Option<String> {
        self.send_touch(1, Down, corners[0]);
        self.drag_and_release(&build_polyline(corners), interval_seconds);
        match &self.interactions[..] {
            [Interaction::Throw { prop, catcher, .. }] if prop == "ball" => catcher.clone(),
            interactions => panic!("{interactions:?} from {corners:?}"),
        }
    }
}

#[test]
fn taps_and_presses_hit_target_within_touch_slop() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        for (centre, name) in [
            (LEFT, Some("left")),
            (BALL, Some("ball")),
            (POT, Some("pot")),
            (BACKGROUND, None),
        ] {
            let (mut screen, is_long) = (SimulatedScreen::new(), rng.bool());
            let position = offset_polar(centre, random_range(&mut rng, 0.0, 50.0), rng.f32());
            let seconds = if is_long {
                random_range(&mut rng, 0.8, 5.0)
            } else {
                random_range(&mut rng, 0.0, 0.6)
            };
            let jitter_path: Vec<_> = (0..5)
                .map(|_| offset_polar(position, 20.0 * rng.f32(), rng.f32()))
                .collect();
            screen.send_touch(1, Down, position);
            screen.drag_and_release(&jitter_path, seconds / 5.0);
            let target = name.map(str::to_owned);
            let expected = if is_long {
                Interaction::LongPress { target, position }
            } else {
                Interaction::Tap { target, position }
            };
            assert_eq!(screen.interactions, [expected]);
        }
    }
}

#[test]
fn long_press_reports_progress_and_fires_before_touch_up() {
    let mut screen = SimulatedScreen::new();
    screen.send_touch(1, Down, POT);
    screen.advance_time(0.35);
    let Some(Gesture::Pressing {
        progress,
        target: Some("pot"),
        position: POT,
    }) = screen.get_gesture()
    else {
        panic!("{:?}", screen.get_gesture());
    };
    assert!((progress - 0.5).abs() < 0.01);
    screen.advance_time(0.4);
    assert_eq!(
        screen.interactions,
        [Interaction::LongPress {
            target: Some("pot".into()),
            position: POT
        }]
    );
    assert_eq!(screen.get_gesture(), None);
    screen.drag_and_release(&build_polyline(&VEE), 0.01);
    assert_eq!(screen.interactions.len(), 1);
}

#[test]
fn small_target_wins_over_enclosing_target() {
    let mut screen = SimulatedScreen::new();
    screen.targets[3].centre = [305.0, 305.0];
    for (position, name) in [(LEFT, "pot"), ([330.0, 300.0], "left")] {
        screen.send_touch(1, Down, position);
        screen.send_touch(1, Up, position);
        assert_eq!(
            screen.interactions.pop(),
            Some(Interaction::Tap {
                target: Some(name.into()),
                position
            })
        );
    }
}

#[test]
fn flick_selects_catcher_at_any_length_and_speed() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        for (name, turns) in [("left", -0.083), ("right", 0.083)] {
            let flick_length = random_range(&mut rng, 50.0, 650.0);
            let end = offset_polar(
                BALL,
                flick_length,
                turns + random_range(&mut rng, -0.04, 0.04),
            );
            let hook = offset_polar(end, 5.0, rng.f32());
            let interval_seconds = if rng.bool() { 0.0 } else { 0.02 };
            assert_eq!(
                SimulatedScreen::new()
                    .throw_ball(&[BALL, end, hook], interval_seconds)
                    .as_deref(),
                Some(name),
                "{end:?}"
            );
        }
    }
}

#[test]
fn throw_uses_final_heading() {
    let throw_through = |corners: &[Point]| SimulatedScreen::new().throw_ball(corners, 0.01);
    assert_eq!(throw_through(&[BALL, RIGHT, LEFT]).as_deref(), Some("left"));
    assert_eq!(
        throw_through(&[BALL, [450.0, 300.0], [560.0, 300.0]]).as_deref(),
        Some("right")
    );
    assert_eq!(
        throw_through(&[BALL, LEFT, [480.0, 615.0]]),
        None,
        "put back"
    );
    assert_eq!(
        throw_through(&[BALL, [500.0, 900.0], [500.0, 620.0]]),
        None,
        "put back from below"
    );
    assert_eq!(throw_through(&[BALL, [900.0, 680.0]]), None, "flung away");
    assert_eq!(
        throw_through(&[BALL, LEFT, [50.0, 500.0]]),
        None,
        "carried past"
    );
}

#[test]
fn flick_away_from_adjacent_catcher_selects_other() {
    let mut screen = SimulatedScreen::new();
    screen.targets[2].centre = [330.0, 300.0];
    assert_eq!(
        screen
            .throw_ball(&[[330.0, 300.0], [385.0, 300.0]], 0.0)
            .as_deref(),
        Some("right")
    );
}

#[test]
fn throws_prop_after_long_hold() {
    let mut screen = SimulatedScreen::new();
    screen.send_touch(1, Down, BALL);
    screen.advance_time(3.0);
    let position = [440.0, 550.0];
    screen.send_touch(1, Move, position);
    assert_eq!(
        screen.get_gesture(),
        Some(Gesture::Dragging {
            prop: "ball",
            position,
            catcher: Some("left")
        })
    );
    screen.send_touch(1, Up, position);
    assert_eq!(
        screen.interactions,
        [Interaction::Throw {
            prop: "ball".into(),
            catcher: Some("left".into()),
            position
        }]
    );
}

#[test]
fn resting_thumb_does_not_block_stroke() {
    let mut screen = SimulatedScreen::new();
    screen.send_touch(1, Down, BACKGROUND);
    screen.send_touch(1, Move, build_polyline(&VEE)[5]);
    screen.send_touch(9, Down, [5.0, 5.0]);
    assert_matches!(screen.get_gesture(), Some(Gesture::Drawing { points }) if points.len() == 2);
    screen.drag_and_release(&build_polyline(&VEE)[6..], 0.05);
    screen.send_touch(9, Up, [5.0, 5.0]);
    assert!(
        matches!(&screen.interactions[..], [Interaction::Stroke { shape: Some(shape), .. }] if shape == "vee")
    );
}

#[test]
fn long_stroke_is_bounded_and_cancel_discards_it() {
    let mut screen = SimulatedScreen::new();
    screen.send_touch(1, Down, BACKGROUND);
    for step in 0..10_000 {
        screen.send_touch(1, Move, offset_polar(BACKGROUND, 90.0, step as f32 / 50.0));
    }
    assert_matches!(screen.get_gesture(), Some(Gesture::Drawing { points }) if points.len() <= 2048);
    screen.send_touch(1, Cancel, BACKGROUND);
    screen.send_touch(1, Up, BACKGROUND);
    assert_eq!(
        (screen.get_gesture(), &screen.interactions[..]),
        (None, &[][..])
    );
}

#[test]
fn random_events_give_bounded_interactions_and_recover() {
    for seed in 0..200 {
        let (mut screen, mut rng) = (SimulatedScreen::new(), Rng::with_seed(seed));
        let (mut active_ids, mut down_count, mut clock) = (HashSet::new(), 0, 0.0);
        for _ in 0..400 {
            clock += rng.f64() * 0.1;
            screen.time = match rng.u8(..40) {
                0 => rng
                    .choice([f64::NAN, f64::INFINITY, f64::MAX, f64::MIN, clock - 5.0])
                    .unwrap(),
                _ => clock,
            };
            let position = match rng.u8(..20) {
                0 => [
                    rng.choice([f32::NAN, f32::INFINITY, f32::MAX]).unwrap(),
                    0.0,
                ],
                _ => rng.choice([BALL, LEFT, POT, BACKGROUND]).unwrap(),
            };
            let (id, phase) = (
                rng.u64(..=seed % 15),
                rng.choice([Down, Move, Move, Up, Cancel]).unwrap(),
            );
            let previous_count = screen.interactions.len();
            screen.send_touch(id, phase, position);
            let was_down = match phase {
                Down => !active_ids.insert(id),
                Move => active_ids.contains(&id),
                Up | Cancel => active_ids.remove(&id),
            };
            assert!(screen.interactions.len() == previous_count || (phase == Up && was_down));
            down_count += usize::from(phase == Down);
            screen.interactions.extend(
                screen
                    .recognizer
                    .handle_acceleration(screen.time, simulate_shake(clock)),
            );
            screen.advance_time(0.0);
        }
        screen.time = clock;
        (0..20).for_each(|_| screen.advance_time(10.0));
        assert_eq!(screen.get_gesture(), None);
        let count = |kind: Interaction| {
            screen
                .interactions
                .iter()
                .filter(|&interaction| *interaction == kind)
                .count()
        };
        let shake_count = count(Interaction::ShakeStart);
        assert_eq!(shake_count, count(Interaction::ShakeEnd));
        assert!(screen.interactions.len() - 2 * shake_count <= down_count);
        assert!(!format!("{:?}", screen.interactions).contains("NaN"));

        screen.send_touch(0, Down, POT);
        screen.send_touch(0, Up, POT);
        assert_eq!(
            screen.interactions.pop(),
            Some(Interaction::Tap {
                target: Some("pot".into()),
                position: POT
            })
        );
    }
}
