use picnic_gestures::Movement::{self, SideChanged};
use picnic_gestures::Side::{Behind, Front, Left, Right};

use crate::paths::random_range;
use crate::simulated_camera::{
    OrbitPose, SEATED_POSE, STAGE_CENTRE, SimulatedCamera, Vector, create_cameras, create_landmark,
};

const BEAR: Vector = [-0.3, 0.1, 0.0];
const BUSH: Vector = [0.3, 0.1, 0.0];
const SKY: Vector = [0.0, 0.9, 0.0];

fn create_look_started(name: &str) -> Movement {
    Movement::LookStarted(name.into())
}

fn create_look_ended(name: &str) -> Movement {
    Movement::LookEnded(name.into())
}

/// Returns cameras aimed at `look_at`, with a bear and a bush as landmarks.
fn create_cameras_aimed_at(look_at: Vector) -> impl Iterator<Item = SimulatedCamera> {
    create_cameras(OrbitPose {
        look_at,
        ..SEATED_POSE
    })
    .map(|mut camera| {
        camera.landmarks = vec![
            create_landmark("bear", BEAR, 0.1),
            create_landmark("bush", BUSH, 0.1),
        ];
        camera
    })
}

#[test]
fn dwell_starts_look_timed_from_first_centred_frame() {
    for mut camera in create_cameras_aimed_at(BEAR) {
        camera.hold_still(0.4).assert_movements(&[]);
        assert_eq!(camera.recognizer.gaze(), None);
        camera
            .hold_still(1.6)
            .assert_movements(&[create_look_started("bear")]);
        let gaze = camera.recognizer.gaze().unwrap();
        assert_eq!((gaze.target, gaze.side), ("bear", Front));
        assert!((1.7..2.1).contains(&gaze.duration_seconds), "{gaze:?}");
        camera
            .move_to(0.3, |pose| pose.look_at = BUSH)
            .hold_still(1.2);
        camera.assert_movements(&[create_look_ended("bear"), create_look_started("bush")]);
        camera
            .move_to(0.3, |pose| pose.look_at = SKY)
            .hold_still(1.0)
            .assert_movements(&[create_look_ended("bush")]);
        assert_eq!(camera.recognizer.gaze(), None);
    }
}

#[test]
fn look_starts_only_within_angular_tolerance() {
    for mut camera in create_cameras_aimed_at([0.55, 0.1, 0.0]) {
        camera
            .move_to(0.0, |pose| pose.look_at[0] = 0.6)
            .hold_still(2.0)
            .assert_movements(&[]);
        camera
            .move_to(0.3, |pose| pose.look_at[0] = 0.44)
            .hold_still(1.5)
            .assert_movements(&[create_look_started("bush")]);
        camera
            .move_to(0.3, |pose| pose.look_at[0] = 0.52)
            .hold_still(3.0)
            .assert_movements(&[]);
    }
}

#[test]
fn sweep_over_landmark_does_not_start_look() {
    for mut camera in create_cameras_aimed_at([-0.9, 0.1, 0.0]) {
        let seconds = random_range(&mut camera.rng, 0.5, 1.6);
        camera
            .move_to(seconds, |pose| pose.look_at[0] = 0.9)
            .hold_still(0.5)
            .assert_movements(&[]);
        camera.landmarks = vec![create_landmark("tree", STAGE_CENTRE, 0.4)];
        camera
            .move_to(seconds, |pose| pose.look_at[0] = -0.9)
            .hold_still(0.5)
            .assert_movements(&[]);
    }
}

#[test]
fn look_ends_only_after_timeout_or_landmark_removal() {
    for mut camera in create_cameras_aimed_at(BEAR) {
        camera
            .hold_still(1.2)
            .assert_movements(&[create_look_started("bear")]);
        camera.lose_tracking(0.6).hold_still(0.5);
        camera
            .move_to(0.1, |pose| pose.look_at = BUSH)
            .move_to(0.2, |pose| pose.look_at = BEAR);
        camera.hold_still(1.0).assert_movements(&[]);
        camera
            .lose_tracking(1.5)
            .assert_movements(&[create_look_ended("bear")]);
        camera
            .hold_still(1.2)
            .assert_movements(&[create_look_started("bear")]);
        camera.landmarks.remove(0);
        camera
            .hold_still(1.0)
            .assert_movements(&[create_look_ended("bear")]);
    }
}

#[test]
fn selects_best_centred_landmark_with_hysteresis() {
    for mut camera in create_cameras_aimed_at([0.07, 0.1, 0.0]) {
        camera.landmarks[0].centre[0] = -0.08;
        camera.landmarks[1].centre[0] = 0.08;
        camera
            .hold_still(1.2)
            .assert_movements(&[create_look_started("bush")]);
        camera
            .move_to(0.5, |pose| pose.look_at = STAGE_CENTRE)
            .hold_still(5.0)
            .assert_movements(&[]);
        camera
            .move_to(0.5, |pose| pose.look_at[0] = -0.09)
            .hold_still(1.5);
        camera.assert_movements(&[create_look_ended("bush"), create_look_started("bear")]);
    }
}

#[test]
fn occluded_landmark_is_not_selected() {
    let bee = [0.0, 0.1, -0.2];
    for mut camera in create_cameras(OrbitPose {
        elevation: 10.0,
        look_at: bee,
        ..SEATED_POSE
    }) {
        camera.landmarks = vec![
            create_landmark("bee", bee, 0.03),
            create_landmark("bush", STAGE_CENTRE, 0.12),
        ];
        camera
            .hold_still(2.0)
            .assert_movements(&[create_look_started("bush")]);
        camera.landmarks[0].centre[2] = 0.2;
        camera
            .move_to(0.0, |pose| pose.look_at[2] = 0.2)
            .hold_still(2.0);
        camera.assert_movements(&[create_look_ended("bush"), create_look_started("bee")]);
    }
}

#[test]
fn gaze_side_is_relative_to_landmark() {
    let bush = [0.8, 0.1, 0.5];
    for mut camera in create_cameras(OrbitPose {
        distance: 0.9,
        look_at: bush,
        ..SEATED_POSE
    }) {
        camera.landmarks = vec![create_landmark("bush", bush, 0.1)];
        camera
            .hold_still(1.5)
            .assert_movements(&[create_look_started("bush")]);
        assert_eq!(camera.recognizer.side(), Some(Front));
        assert_eq!(camera.recognizer.gaze().unwrap().side, Left);
        camera
            .move_to(3.0, |pose| pose.azimuth = 110.0)
            .hold_still(1.0)
            .assert_movements(&[SideChanged(Right)]);
        assert_eq!(camera.recognizer.gaze().unwrap().side, Behind);
    }
}
