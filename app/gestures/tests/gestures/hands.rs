//! Covering and stroking, by a noisy hand that is seen from random viewpoints.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use picnic_gestures::HandEvent::{self, Covered, Stroked, Uncovered};
use picnic_gestures::{HandObservation, HandPose, HandRecognizer, HandTarget};

const CASE_COUNT: u64 = 150;
const CENTRE: Vec3 = Vec3::new(0.0, 0.15, 0.0);
const RADIUS: f32 = 0.135;
const FINGER_LENGTH: f32 = 0.25;
const HAND_RADIUS: f32 = 0.09;

struct Fixture {
    rng: fastrand::Rng,
    recognizer: HandRecognizer,
    camera: Vec3,
    /// The horizontal direction from the palm toward the elbow.
    arm_direction: Vec3,
    frame_seconds: f32,
    targets: Vec<Option<HandTarget>>,
    is_tracked: bool,
}

fn create_target(centre: Vec3) -> Option<HandTarget> {
    Some(HandTarget {
        centre: centre.into(),
        radius: RADIUS,
        expects_cover: true,
        expects_stroke: true,
    })
}

/// Calls `test` with each seeded fixture, which has one target at `CENTRE`.
fn run_cases(test: impl Fn(&mut Fixture)) {
    for seed in 0..CASE_COUNT {
        println!("seed {seed}");
        let mut rng = fastrand::Rng::with_seed(seed);
        let orbit = Quat::from_rotation_y(TAU * rng.f32());
        let tilt = Quat::from_rotation_x(0.2 + 0.9 * rng.f32());
        let arm_angle = (0.9 + 0.9 * rng.f32()) * if rng.bool() { 1.0 } else { -1.0 };
        test(&mut Fixture {
            recognizer: HandRecognizer::default(),
            camera: CENTRE + orbit * tilt * Vec3::Y * (1.0 + 0.8 * rng.f32()),
            arm_direction: orbit * Quat::from_rotation_y(arm_angle) * Vec3::Z,
            frame_seconds: 1.0 / f32::from(rng.u8(15..=60)),
            targets: vec![create_target(CENTRE)],
            is_tracked: true,
            rng,
        });
    }
}

impl Fixture {
    /// Returns the position of a palm that hides the target.
    fn get_front_position(&self) -> Vec3 {
        CENTRE.move_towards(self.camera, 0.15)
    }

    /// Runs for `seconds` with the palm at `get_palm(time)`. The hand has 0.006 of noise on each
    /// axis, and is missing from one frame in 25.
    fn run_for(
        &mut self,
        seconds: f32,
        get_palm: impl Fn(f32) -> Option<Vec3>,
    ) -> Vec<(usize, HandEvent)> {
        let mut events = Vec::new();
        for frame in 0..(seconds / self.frame_seconds) as u16 {
            let noise = Vec3::from([(); 3].map(|()| 0.012 * (self.rng.f32() - 0.5)));
            let palm = get_palm(f32::from(frame) * self.frame_seconds)
                .filter(|_| frame % 25 != 24)
                .map(|palm| palm + noise);
            let hand = palm.map(|palm| HandPose {
                palm: palm.into(),
                tip: (palm - self.arm_direction * FINGER_LENGTH).into(),
            });
            // The hand and the arm are one capsule.
            let sample_coverage = |point: [f32; 3]| {
                let ray = (Vec3::from(point) - self.camera).normalize();
                f32::from(palm.is_some_and(|palm| {
                    let [offset, axis] = [self.camera - palm, self.arm_direction]
                        .map(|vector| vector.reject_from_normalized(ray));
                    let distance = offset.dot(axis) / axis.length_squared();
                    offset.distance(axis * distance.max(HAND_RADIUS - FINGER_LENGTH)) < HAND_RADIUS
                }))
            };
            let observation = self.is_tracked.then_some(HandObservation {
                camera: self.camera.into(),
                hands: hand.as_slice(),
                sample_coverage: &sample_coverage,
            });
            events.extend(
                self.recognizer
                    .update(self.frame_seconds, observation, &self.targets),
            );
        }
        events
    }

    /// Moves the palm along the arm to `position`, and holds it there for `seconds`.
    fn reach_to(&mut self, position: Vec3, seconds: f32) -> Vec<(usize, HandEvent)> {
        let start = position + self.arm_direction;
        self.run_for(1.0 + seconds, |time| {
            Some(start.move_towards(position, time))
        })
    }

    fn withdraw_from(&mut self, position: Vec3) -> Vec<(usize, HandEvent)> {
        let direction = self.arm_direction;
        self.run_for(1.5, |time| Some(position + direction * time))
    }
}

#[test]
fn resting_hand_covers_once_and_uncovers_once() {
    run_cases(|fixture| {
        let position = fixture.get_front_position();
        for _ in 0..2 {
            assert_eq!(fixture.reach_to(position, 1.4), [(0, Covered)]);
            assert_eq!(fixture.run_for(3.0, |_| Some(position)), []);
            assert_eq!(fixture.withdraw_from(position), [(0, Uncovered)]);
        }
    });
}

#[test]
fn hand_above_head_covers() {
    run_cases(|fixture| {
        let position = CENTRE + Vec3::Y * RADIUS * (1.2 + 0.8 * fixture.rng.f32());
        assert_eq!(fixture.reach_to(position, 1.4), [(0, Covered)]);
    });
}

#[test]
fn passing_hand_and_resting_arm_give_no_event() {
    run_cases(|fixture| {
        let (position, direction) = (fixture.get_front_position(), fixture.arm_direction);
        let speed = 0.3 + fixture.rng.f32();
        let start = position + direction * 0.6;
        let end = position - direction * 0.55;
        let events = fixture.run_for(8.0, |time| Some(start.move_towards(end, speed * time)));
        assert_eq!(events, []);
    });
}

#[test]
fn tracking_loss_neither_covers_nor_uncovers() {
    run_cases(|fixture| {
        let position = fixture.get_front_position();
        for is_covered in [false, true] {
            fixture.is_tracked = false;
            assert_eq!(fixture.run_for(5.0, |_| None), []);
            assert_eq!(fixture.recognizer.is_covered(0), is_covered);
            fixture.is_tracked = true;
            let events = fixture.run_for(1.5, |_| Some(position));
            assert_eq!(events.is_empty(), is_covered);
        }
        assert_eq!(fixture.run_for(0.5, |_| None), [(0, Uncovered)]);
    });
}

#[test]
fn oscillating_hand_strokes_and_covers_only_if_no_stroke_is_expected() {
    run_cases(|fixture| {
        let position = fixture.get_front_position();
        let axis = (position - CENTRE).cross(Vec3::Y).normalize();
        let amplitude = 0.08 + 0.04 * fixture.rng.f32();
        let period = 0.6 + 0.7 * fixture.rng.f32();
        let get_palm = |time: f32| Some(position + axis * amplitude * (TAU * time / period).sin());
        let events = fixture.run_for(5.0 * period, get_palm);
        assert!((3..=5).contains(&events.len()), "{events:?}");
        assert!(
            events.iter().all(|&event| event == (0, Stroked)),
            "{events:?}"
        );
        fixture.run_for(0.6, |_| Some(position + axis * 0.8));
        assert!(
            !fixture
                .recognizer
                .get_contact(0)
                .is_some_and(|contact| contact.is_stroking)
        );

        fixture.targets[0].as_mut().unwrap().expects_stroke = false;
        assert!(fixture.run_for(5.0, get_palm).contains(&(0, Covered)));
    });
}

#[test]
fn hand_over_two_targets_covers_expected_one() {
    run_cases(|fixture| {
        let position = fixture.get_front_position();
        fixture
            .targets
            .push(create_target(CENTRE.move_towards(fixture.camera, -0.1)));
        let expected_index = fixture.rng.usize(..2);
        fixture.targets[1 - expected_index]
            .as_mut()
            .unwrap()
            .expects_cover = false;
        assert_eq!(fixture.reach_to(position, 2.0), [(expected_index, Covered)]);
    });
}

#[test]
fn coverings_alternate_for_arbitrary_input() {
    run_cases(|fixture| {
        let mut is_covered = false;
        for _ in 0..30 {
            let offset = Vec3::from([(); 3].map(|()| 0.4 * (fixture.rng.f32() - 0.5)));
            let palms = [
                None,
                Some(Vec3::NAN),
                Some(fixture.camera),
                Some(CENTRE + offset),
            ];
            let palm = palms[fixture.rng.usize(..6).min(3)];
            fixture.is_tracked = fixture.rng.u8(..5) > 0;
            fixture.targets[0] = create_target(CENTRE).filter(|_| fixture.rng.u8(..8) > 0);
            let seconds = fixture.rng.f32();
            for (_, event) in fixture.run_for(seconds, |_| palm) {
                if event != Stroked {
                    is_covered = !is_covered;
                    assert_eq!(event == Covered, is_covered);
                }
            }
            assert_eq!(fixture.recognizer.is_covered(0), is_covered);
            let contact = fixture.recognizer.get_contact(0).unwrap_or_default();
            assert!(Vec3::from(contact.position).is_finite() && contact.gap.is_finite());
        }
    });
}
