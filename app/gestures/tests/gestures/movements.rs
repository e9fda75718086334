use fastrand::Rng;
use picnic_gestures::Movement::{Approached, LookEnded, LookStarted, ReachChanged, SideChanged};
use picnic_gestures::Reach::{Far, Midway, Near};
use picnic_gestures::Side::{Above, Behind, Front, Left, Right};
use picnic_gestures::{CameraPose, MovementRecognizer};

use crate::paths::random_range;
use crate::simulated_camera::{
    OrbitPose, SEATED_POSE, STAGE_CENTRE, create_cameras, create_landmark,
};

fn create_pose_at_distance(distance: f32) -> OrbitPose {
    OrbitPose {
        distance,
        ..SEATED_POSE
    }
}

#[test]
fn first_pose_sets_reach_and_side_and_tracking_loss_retains_them() {
    let mut recognizer = MovementRecognizer::default();
    assert_eq!(recognizer.update(0.0, None, &[]), []);
    assert_eq!((recognizer.reach(), recognizer.side()), (None, None));
    for mut camera in create_cameras(OrbitPose {
        azimuth: 90.0,
        ..create_pose_at_distance(3.0)
    }) {
        for seconds in [0.0, 5.0] {
            camera.lose_tracking(seconds).assert_movements(&[]);
            assert_eq!(camera.recognizer.reach(), Some(Far));
            assert_eq!(camera.recognizer.side(), Some(Right));
        }
    }
}

#[test]
fn reports_approach_once_and_ignores_retreat() {
    for mut camera in create_cameras(SEATED_POSE) {
        let seconds = random_range(&mut camera.rng, 1.0, 3.0);
        camera
            .hold_still(0.5)
            .move_to(seconds, |pose| pose.distance = 0.4)
            .hold_still(1.0);
        camera.assert_movements(&[Approached, ReachChanged(Near)]);
        camera
            .move_to(2.0 + seconds, |pose| pose.distance = 3.0)
            .hold_still(1.0);
        camera.assert_movements(&[ReachChanged(Midway), ReachChanged(Far)]);
    }
}

#[test]
fn stall_or_retreat_resets_approach_detector() {
    for mut camera in create_cameras(create_pose_at_distance(2.0)) {
        camera
            .hold_still(0.5)
            .move_to(1.0, |pose| pose.distance = 1.3)
            .hold_still(1.5);
        camera.assert_movements(&[Approached]);
        camera
            .move_to(1.0, |pose| pose.distance = 0.8)
            .move_to(0.8, |pose| pose.distance = 1.8);
        camera.assert_movements(&[Approached]);
        camera
            .move_to(1.0, |pose| pose.distance = 0.9)
            .hold_still(3.0)
            .assert_movements(&[Approached]);
    }
}

#[test]
fn approach_ignores_drift_small_change_and_untracked_jump() {
    for mut camera in create_cameras(create_pose_at_distance(2.0)) {
        camera
            .move_to(12.0, |pose| pose.distance = 1.0)
            .assert_movements(&[]);
        camera
            .move_to(1.0, |pose| pose.distance = 2.0)
            .hold_still(1.0);
        camera
            .move_to(0.5, |pose| pose.distance = 1.7)
            .hold_still(3.0)
            .assert_movements(&[]);
        let seconds = random_range(&mut camera.rng, 0.1, 3.0);
        camera
            .lose_tracking(seconds)
            .move_to(0.0, |pose| pose.distance = 0.5);
        camera
            .hold_still(2.0)
            .assert_movements(&[ReachChanged(Near)]);
    }
}

#[test]
fn ignores_outlier_pose_lasting_several_frames() {
    for outlier_distance in [0.2, 5.0] {
        let mut recognizer = MovementRecognizer::default();
        for frame in 0..200 {
            let is_outlier = (100..106).contains(&frame);
            let pose = if is_outlier {
                create_pose_at_distance(outlier_distance)
            } else {
                SEATED_POSE
            };
            assert_eq!(
                recognizer.update(f64::from(frame) / 60.0, Some(pose.to_camera_pose()), &[]),
                []
            );
        }
    }
}

#[test]
fn orbit_reports_each_side_in_order() {
    for mut camera in create_cameras(SEATED_POSE) {
        let seconds = random_range(&mut camera.rng, 4.0, 10.0);
        camera
            .move_to(seconds, |pose| pose.azimuth = 360.0)
            .hold_still(0.5);
        camera.assert_movements(&[Right, Behind, Left, Front].map(SideChanged));
        camera
            .move_to(seconds, |pose| pose.azimuth = 0.0)
            .hold_still(0.5);
        camera.assert_movements(&[Left, Behind, Right, Front].map(SideChanged));
    }
}

#[test]
fn high_elevation_is_above_at_any_azimuth() {
    for mut camera in create_cameras(SEATED_POSE) {
        camera
            .move_to(1.5, |pose| pose.elevation = 86.0)
            .move_to(2.0, |pose| pose.azimuth = 540.0);
        camera.assert_movements(&[SideChanged(Above)]);
        camera
            .move_to(1.5, |pose| pose.elevation = 40.0)
            .assert_movements(&[SideChanged(Behind)]);
    }
}

#[test]
fn hysteresis_suppresses_changes_at_boundaries() {
    for (distance, azimuth, elevation) in [
        (0.65, 0.0, 40.0),
        (2.2, 0.0, 40.0),
        (0.5, 45.0, 40.0),
        (1.0, -135.0, 70.0),
        (0.65, 45.0, 75.0),
    ] {
        for mut camera in create_cameras(OrbitPose {
            distance,
            azimuth,
            elevation,
            ..SEATED_POSE
        }) {
            camera.hold_still(6.0).assert_movements(&[]);
        }
    }
}

fn corrupt_randomly(rng: &mut Rng, valid_value: f32) -> f32 {
    let invalid_values = [f32::NAN, f32::INFINITY, f32::MIN, 1e9, 1e-30, 0.0, -1.0];
    rng.choice(invalid_values)
        .filter(|_| rng.u8(..60) == 0)
        .unwrap_or(valid_value)
}

#[test]
fn random_poses_give_paired_look_events_and_recover() {
    let mut look_frame_count = 0;
    for seed in 0..200 {
        let (mut recognizer, mut rng) = (MovementRecognizer::default(), Rng::with_seed(seed));
        let (mut clock, mut pose, mut current_look) = (0.0, SEATED_POSE, None);
        let mut update = |time, camera_pose, landmarks: &[_]| {
            for movement in recognizer.update(time, camera_pose, landmarks) {
                match movement {
                    LookStarted(name) => assert_eq!(current_look.replace(name), None),
                    LookEnded(name) => assert_eq!(current_look.take(), Some(name)),
                    _ => {}
                }
            }
            let gaze = recognizer.gaze();
            assert_eq!(gaze.map(|gaze| gaze.target), current_look.as_deref());
            assert!(gaze.is_none_or(|gaze| (0.0..1000.0).contains(&gaze.duration_seconds)));
            (recognizer.reach(), recognizer.side(), current_look.clone())
        };
        let positions = [
            ("a", STAGE_CENTRE),
            ("b", [0.3, 0.1, 0.0]),
            ("a", [0.0, 0.1, 0.3]),
        ];
        for _ in 0..400 {
            clock += rng.f64() * 0.2;
            let invalid_values = [f64::NAN, f64::INFINITY, f64::MAX, f64::MIN, clock - 5.0];
            let time = rng.choice(invalid_values).filter(|_| rng.u8(..20) == 0);
            if rng.u8(..8) == 0 {
                pose = OrbitPose {
                    distance: rng.choice([0.0, 0.05, 1.0, 4.0]).unwrap(),
                    azimuth: 360.0 * rng.f32(),
                    elevation: random_range(&mut rng, -90.0, 90.0),
                    look_at: rng.choice(positions).unwrap().1,
                };
            }
            let camera_pose = CameraPose {
                position: pose
                    .to_camera_pose()
                    .position
                    .map(|value| corrupt_randomly(&mut rng, value)),
                forward: pose
                    .to_camera_pose()
                    .forward
                    .map(|value| corrupt_randomly(&mut rng, value)),
            };
            let zero_direction_pose = CameraPose {
                forward: [0.0; 3],
                ..camera_pose
            };
            let camera_pose = rng
                .choice([None, Some(zero_direction_pose)])
                .filter(|_| rng.u8(..8) == 0)
                .unwrap_or(Some(camera_pose));
            let landmarks = positions.map(|(name, centre)| {
                create_landmark(
                    name,
                    centre.map(|value| corrupt_randomly(&mut rng, value)),
                    corrupt_randomly(&mut rng, 0.1),
                )
            });
            look_frame_count += usize::from(
                update(time.unwrap_or(clock), camera_pose, &landmarks)
                    .2
                    .is_some(),
            );
        }
        let pot = [create_landmark("pot", STAGE_CENTRE, 0.1)];
        let mut run_valid_frames = |camera_pose| {
            let frames = (0..30).map(|frame| update(f64::from(frame) / 10.0, camera_pose, &pot));
            frames.reduce(|_, last| last).unwrap()
        };
        let expected = (Some(Midway), Some(Front), Some("pot".into()));
        assert_eq!(
            run_valid_frames(Some(SEATED_POSE.to_camera_pose())),
            expected
        );
        assert_eq!(run_valid_frames(None).2, None);
        let movements = (0..60_u8).flat_map(|frame| {
            let pose = create_pose_at_distance(2.0 - f32::from(frame.saturating_sub(40)) / 20.0);
            recognizer.update(f64::from(frame) / 10.0, Some(pose.to_camera_pose()), &[])
        });
        assert_eq!(movements.collect::<Vec<_>>(), [Approached]);
    }
    assert!(look_frame_count > 1000, "{look_frame_count}");
}
