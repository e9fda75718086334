//! Touch recognition with concurrent thumb and palm contacts.

use std::assert_matches;
use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use picnic_gestures::TouchPhase::{Cancel, Down, Move, Up};
use picnic_gestures::{Gesture, Interaction, Touch};

use crate::paths::{Point, build_polyline, offset_polar, random_range};
use crate::simulated_phone::{
    BACKGROUND, BALL, BEAR, CUB, Contact, EDGE, HIVE, SimulatedPhone, VEE,
};

const NO_INTERACTIONS: [&str; 0] = [];
/// Touch-down time of the intended action, in seconds.
const ACTION_START_TIME: f32 = 10.0;

fn build_vee_path(from: Point) -> Vec<Point> {
    build_polyline(&VEE.map(|position| [from[0] + position[0], from[1] + position[1]]))
}

/// Returns a random tap, press, throw or stroke, often after a hesitation, and its expected
/// description.
fn generate_action(rng: &mut Rng) -> (Contact, String) {
    let touch_down_near = |rng: &mut Rng, centre| {
        Contact::down(
            0,
            offset_polar(centre, 60.0 * rng.f32(), rng.f32()),
            ACTION_START_TIME,
        )
    };
    let positions = [
        (BACKGROUND, "nothing"),
        (CUB, "cub"),
        (HIVE, "hive"),
        (BALL, "ball"),
    ];
    let (centre, name) = rng.choice(positions).unwrap();
    let hesitation_seconds = rng.choice([0.0, 1.5, 6.0]).unwrap() * rng.f32();
    let (contact, expected) = match rng.u8(..4) {
        0 => {
            let seconds = random_range(rng, 0.02, 0.6);
            (
                touch_down_near(rng, centre).drift(rng, seconds, 25.0, 0.3),
                format!("tap {name}"),
            )
        }
        1 => {
            let seconds = random_range(rng, 0.8, if centre == HIVE { 6.0 } else { 2.4 });
            (
                touch_down_near(rng, centre).drift(rng, seconds, 6.0, 0.6),
                format!("press {name}"),
            )
        }
        2 => {
            let (catcher_centre, name) = rng.choice([(CUB, "cub"), (BEAR, "bear")]).unwrap();
            let contact = touch_down_near(rng, BALL).hold(rng, hesitation_seconds);
            let (from, fraction) = (contact.last().position, random_range(rng, 0.4, 1.3));
            let catcher_centre = offset_polar(catcher_centre, 30.0 * rng.f32(), rng.f32());
            let end = [0, 1].map(|k| from[k] + fraction * (catcher_centre[k] - from[k]));
            let path = build_polyline(&[from, end, offset_polar(end, 5.0, rng.f32())]);
            (
                contact.move_along(&path, random_range(rng, 0.05, 2.0)),
                format!("throw ball to {name}"),
            )
        }
        _ => {
            let centre = rng.choice([BACKGROUND, CUB]).unwrap();
            let contact = touch_down_near(rng, centre).hold(rng, hesitation_seconds);
            let path = build_vee_path(contact.last().position);
            (
                contact.move_along(&path, random_range(rng, 0.3, 6.0)),
                "draw vee".into(),
            )
        }
    };
    (contact.release(), expected)
}

/// Returns a thumb contact that drifts for several seconds and rolls at touch-up.
fn generate_thumb(rng: &mut Rng, centre: Point, time: f32) -> Contact {
    let (seconds, speed, direction_turns) =
        (random_range(rng, 2.6, 12.0), 7.0 * rng.f32(), rng.f32());
    let contact = Contact::down(1, centre, time).drift(rng, seconds, speed, direction_turns);
    let roll_end = offset_polar(contact.last().position, 35.0 * rng.f32(), rng.f32());
    contact.move_along(&[roll_end], 0.05).release()
}

/// Returns three to five contacts that move together and last from 0.15 to 8 seconds.
fn generate_palm(rng: &mut Rng, centre: Point, time: f32) -> Vec<Contact> {
    let (speed, direction_turns) = (rng.choice([0.0, 80.0]).unwrap(), rng.f32());
    let max_seconds = rng.choice([0.3, 2.0, 8.0]).unwrap();
    (2..rng.u64(5..=7))
        .map(|id| {
            let position = offset_polar(centre, 55.0 * rng.f32(), rng.f32());
            let seconds = random_range(rng, 0.15, max_seconds);
            let contact = Contact::down(id, position, time + 0.12 * rng.f32());
            contact
                .drift(rng, seconds, speed, direction_turns)
                .release()
        })
        .collect()
}

#[test]
fn ignores_resting_thumb_and_palm_on_any_target() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..100 {
        for centre in [EDGE, CUB, BALL] {
            assert_eq!(
                SimulatedPhone::new().recognize_contacts(&[generate_thumb(&mut rng, centre, 0.0)]),
                NO_INTERACTIONS
            );
        }
        for centre in [EDGE, CUB, BALL, HIVE] {
            for mut phone in [
                SimulatedPhone::new(),
                SimulatedPhone::with_presses_everywhere(),
            ] {
                assert_eq!(
                    phone.recognize_contacts(&generate_palm(&mut rng, centre, 0.0)),
                    NO_INTERACTIONS
                );
            }
        }
    }
}

#[test]
fn thumb_and_palm_contacts_do_not_change_interaction() {
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let (action, expected) = generate_action(&mut rng);
        let (down_position, up_time) = (action.0[0].position, action.last().time);
        let random_time = |rng: &mut Rng| {
            ACTION_START_TIME + rng.choice([0.3, 3.0, 9.0]).unwrap() * random_range(rng, -1.0, 1.0)
        };
        let (thumb_time, palm_time) = (random_time(&mut rng), random_time(&mut rng));
        let mut contacts = vec![action];
        if rng.bool() {
            // A thumb that has only just touched a target is indistinguishable from a finger.
            let is_settled = thumb_time < ACTION_START_TIME - 2.6;
            let centre = rng
                .choice([BEAR, BALL])
                .filter(|_| is_settled)
                .unwrap_or(EDGE);
            contacts.push(generate_thumb(&mut rng, centre, thumb_time));
        }
        if rng.bool() {
            contacts.extend(generate_palm(&mut rng, [780.0, 330.0], palm_time));
        }
        let mut baseline = HashMap::new();
        let actual =
            SimulatedPhone::new().recognize_with_observer(&contacts[..1], |time, gesture| {
                baseline.insert(time.to_bits(), format!("{gesture:?}"));
            });
        assert_eq!(actual, [expected.as_str()], "seed {seed}, alone");

        let actual = SimulatedPhone::new().recognize_with_observer(&contacts, |time, gesture| {
            // A stationary finger on the background has no feedback to compare.
            let is_comparable = |description: &&String| {
                !description.contains("target: None") && *description != "None"
            };
            let is_during_action = f64::from(ACTION_START_TIME) < time && time < up_time;
            if let Some(baseline) = baseline
                .get(&time.to_bits())
                .filter(is_comparable)
                .filter(|_| is_during_action)
            {
                assert_eq!(
                    &format!("{gesture:?}"),
                    baseline,
                    "seed {seed}, from {down_position:?}"
                );
            }
        });
        assert_eq!(actual, [expected], "seed {seed}");
    }
}

#[test]
fn ignores_background_touch_during_stroke() {
    let mut rng = Rng::with_seed(2);
    for (time, seconds) in [(0.5, 0.1), (0.0, 1.0), (1.5, 1.0), (1.9, 0.3)] {
        let drawing = Contact::down(0, BACKGROUND, 0.1)
            .move_along(&build_vee_path(BACKGROUND), 2.0)
            .release();
        let brief_touch = Contact::down(1, EDGE, time)
            .hold(&mut rng, seconds)
            .release();
        assert_eq!(
            SimulatedPhone::new().recognize_contacts(&[drawing, brief_touch]),
            ["draw vee"]
        );
    }
}

#[test]
fn final_rest_discards_only_unrecognized_stroke() {
    let mut rng = Rng::with_seed(3);
    let unrecognized_stroke = Contact::down(1, EDGE, 0.0).move_along(&[[25.0, 250.0]], 0.2);
    let unrecognized_stroke = unrecognized_stroke.hold(&mut rng, 8.0).release();
    let press = Contact::down(0, HIVE, 4.0).hold(&mut rng, 1.0).release();
    let actual = SimulatedPhone::new().recognize_with_observer(
        &[unrecognized_stroke, press],
        |time, gesture| {
            assert!(
                !(4.0..4.6).contains(&time)
                    || matches!(gesture, Some(Gesture::Pressing { position: HIVE, .. }))
            );
        },
    );
    assert_eq!(actual, ["press hive"]);
    let shape = Contact::down(0, BACKGROUND, 0.0).move_along(&build_vee_path(BACKGROUND), 1.0);
    assert_eq!(
        SimulatedPhone::new().recognize_contacts(&[shape.hold(&mut rng, 4.0).release()]),
        ["draw vee"]
    );
}

#[test]
fn only_expected_press_reports_progress_and_fires_before_touch_up() {
    let mut rng = Rng::with_seed(4);
    let mut hold_on = |centre| [Contact::down(0, centre, 0.0).hold(&mut rng, 1.0)];
    assert_eq!(
        SimulatedPhone::new().recognize_contacts(&hold_on(HIVE)),
        ["press hive"]
    );
    assert_eq!(
        SimulatedPhone::with_presses_everywhere().recognize_contacts(&hold_on(BACKGROUND)),
        ["press nothing"]
    );

    let mut phone = SimulatedPhone::new();
    assert_eq!(phone.recognize_contacts(&hold_on(CUB)), NO_INTERACTIONS);
    assert_matches!(
        phone.recognizer.get_gesture(1.0),
        Some(Gesture::Pressing { progress: 0.0, .. })
    );
    phone.recognizer.set_expected_presses(&["cub"]);
    assert_eq!(
        phone.recognizer.advance(3.0),
        None,
        "a finger held before the press was expected should not fire"
    );
    assert_eq!(phone.recognizer.get_gesture(3.0), None);

    for (centre, should_fire) in [(CUB, true), (HIVE, false)] {
        let mut phone = SimulatedPhone::new();
        phone.recognize_contacts(&[Contact::down(0, centre, 0.0)]);
        phone.recognizer.set_expected_presses(&["cub"]);
        assert_eq!(phone.recognizer.advance(1.0).is_some(), should_fire);
    }
}

#[test]
fn merges_adjacent_fingers_but_not_distant_ones() {
    let mut rng = Rng::with_seed(5);
    let mut touch_pair = |a, b, seconds| {
        let contacts = [(0, a, 0.0), (1, b, 0.05)];
        SimulatedPhone::new().recognize_contacts(&contacts.map(|(id, position, time)| {
            Contact::down(id, position, time)
                .hold(&mut rng, seconds)
                .release()
        }))
    };
    assert_eq!(
        touch_pair(BEAR, offset_polar(BEAR, 50.0, 0.5), 0.2),
        ["tap bear"]
    );
    assert_eq!(
        touch_pair(HIVE, offset_polar(HIVE, 50.0, 0.5), 1.0),
        ["press hive"]
    );
    assert_eq!(touch_pair(BEAR, CUB, 0.2), ["tap bear", "tap cub"]);
    let drawings = [(0, BACKGROUND), (1, [160.0, 250.0])].map(|(id, position)| {
        Contact::down(id, position, 0.0)
            .move_along(&build_vee_path(position), 1.0)
            .release()
    });
    assert_eq!(
        SimulatedPhone::new().recognize_contacts(&drawings),
        ["draw vee"]
    );
}

#[test]
fn palm_contacts_do_not_evict_stationary_finger() {
    let mut contacts: Vec<_> = (1..15).map(|id| Contact::down(id, EDGE, 0.1)).collect();
    contacts.push(Contact::down(0, CUB, 0.0).move_along(&[CUB], 0.3).release());
    assert_eq!(
        SimulatedPhone::new().recognize_contacts(&contacts),
        ["tap cub"]
    );
}

#[test]
fn minimum_hit_area_is_two_centimetres_across() {
    for (offset, expected) in [(60.5, "tap hive"), (62.0, "tap nothing")] {
        let tap = Contact::down(0, offset_polar(HIVE, offset, 0.25), 0.0).release();
        assert_eq!(SimulatedPhone::new().recognize_contacts(&[tap]), [expected]);
    }
}

#[test]
fn flick_prefers_aligned_catcher_to_adjacent_one() {
    for (end, expected) in [([420.0, 250.0], "bear"), ([455.0, 255.0], "cub")] {
        let mut phone = SimulatedPhone::new();
        (phone.targets[1].centre, phone.targets[2].centre) = ([470.0, 240.0], [420.0, 80.0]);
        let flick = Contact::down(0, BALL, 0.0).move_along(&build_polyline(&[BALL, end]), 0.1);
        assert_eq!(
            phone.recognize_contacts(&[flick.release()]),
            [format!("throw ball to {expected}")]
        );
    }
}

#[test]
fn random_events_give_at_most_one_interaction_per_touch() {
    let mut kinds = HashSet::new();
    for seed in 0..400 {
        let (mut phone, mut rng) = (
            SimulatedPhone::with_presses_everywhere(),
            Rng::with_seed(seed),
        );
        // The touches that may still produce an interaction. Each has a unique touch-down position.
        let mut pending_touches: HashMap<u64, Point> = HashMap::new();
        let (mut clock, max_step_seconds) = (0.0, rng.choice([0.05, 0.3, 2.0]).unwrap());
        let mut touch = Touch {
            id: 0,
            phase: Cancel,
            position: EDGE,
            time: clock,
        };
        for step in 0..400_u16 {
            clock += match rng.u8(..60) {
                0 => rng.choice([-100.0, -0.5, 100.0]).unwrap(),
                _ => max_step_seconds * rng.f64(),
            };
            if seed % 2 == 0 && rng.u8(..20) == 0 {
                phone
                    .recognizer
                    .set_expected_presses(&["hive", "ball", "cub"][..rng.usize(..=3)]);
            }
            let is_repeat = rng.u8(..8) == 0;
            if !is_repeat {
                let centre = rng
                    .choice([BALL, CUB, HIVE, BACKGROUND, [f32::NAN; 2]])
                    .unwrap();
                touch.id = rng.u64(..=seed % 15);
                touch.phase = rng
                    .choice([Down, Down, Move, Move, Up, Up, Cancel])
                    .unwrap();
                touch.position = [centre[0] + f32::from(step) / 64.0, centre[1]];
            }
            let invalid_time = rng.choice([f64::NAN, f64::INFINITY, f64::MAX, f64::MIN]);
            touch.time = invalid_time.filter(|_| rng.u8(..40) == 0).unwrap_or(clock);
            if is_repeat && touch.phase == Down {
                touch.position[1] += 0.125;
            }

            let released_position = match touch.phase {
                Down => pending_touches.insert(touch.id, touch.position).and(None),
                Move => None,
                Up => pending_touches.remove(&touch.id),
                Cancel => pending_touches.remove(&touch.id).and(None),
            };
            if let Some(interaction) = phone.recognizer.handle_touch(touch, &phone.targets) {
                let down_position =
                    released_position.unwrap_or_else(|| panic!("seed {seed}: {interaction:?}"));
                if let Interaction::Tap { position, .. } | Interaction::LongPress { position, .. } =
                    interaction
                {
                    assert_eq!(position, down_position, "seed {seed}");
                }
                assert!(!format!("{interaction:?}").contains("NaN"));
                kinds.insert(std::mem::discriminant(&interaction));
            }
            while let Some(interaction) = phone.recognizer.advance(touch.time) {
                let Interaction::LongPress { position, .. } = interaction else {
                    panic!("seed {seed}: {interaction:?}");
                };
                let previous_count = pending_touches.len();
                pending_touches.retain(|_, down_position| *down_position != position);
                assert_eq!(pending_touches.len() + 1, previous_count, "seed {seed}");
            }
            assert!(!format!("{:?}", phone.recognizer.get_gesture(touch.time)).contains("NaN"));
        }
        // Some fingers never received an `Up` event.
        for time in [-1e4, -1e3] {
            while phone.recognizer.advance(time).is_some() {}
        }
        assert_eq!(phone.recognizer.get_gesture(0.0), None, "seed {seed}");
        phone.recognizer.set_expected_presses(&["hive"]);
        let (action, expected) = generate_action(&mut rng);
        assert_eq!(
            phone.recognize_contacts(&[action]),
            [expected],
            "seed {seed}"
        );
    }
    assert_eq!(kinds.len(), 4);
}

#[test]
fn new_thumb_contact_does_not_replace_drag_feedback() {
    let mut phone = SimulatedPhone::new();
    let drag = Contact::down(0, BALL, 0.0).move_along(&[BACKGROUND], 0.5);
    phone.recognize_contacts(&[drag, Contact::down(1, EDGE, 5.0)]);
    assert_matches!(
        phone.recognizer.get_gesture(5.0),
        Some(Gesture::Dragging { .. })
    );
}

#[test]
fn stationary_thumb_becomes_idle_and_then_hidden() {
    for (seconds, is_busy, is_shown) in [(1.0, true, true), (4.0, false, true), (7.0, false, false)]
    {
        let mut phone = SimulatedPhone::new();
        let slip = Contact::down(1, EDGE, 0.0).move_along(&[[25.0, 250.0]], 0.2);
        phone.recognize_contacts(&[slip.hold(&mut Rng::with_seed(1), seconds)]);
        let gesture = phone.recognizer.get_gesture(seconds.into());
        assert_eq!(
            (phone.recognizer.is_busy(), gesture.is_some()),
            (is_busy, is_shown)
        );
    }
}
