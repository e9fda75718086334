use std::array;

use picnic_platform::{MotionSample, QuarterRotation, TrackedFrame};
use picnic_vision::{FrameDistortion, HeightField, Pose, Viewpoint, WorldAnchor};

fn generate_vector<const N: usize>(rng: &mut fastrand::Rng, limit: f32) -> [f32; N] {
    array::from_fn(|_| limit * (2.0 * rng.f32() - 1.0))
}

fn generate_anchor(rng: &mut fastrand::Rng) -> WorldAnchor {
    let viewpoint = Viewpoint {
        distance: 1.2 + rng.f32(),
        tilt: rng.f32(),
        orbit: 6.0 * rng.f32(),
        target: generate_vector(rng, 0.2),
    };
    let (rotation, translation) = viewpoint.compute_pose();
    WorldAnchor {
        marker_index: 0,
        pose: Pose {
            rotation,
            translation,
            corners: array::from_fn(|_| generate_vector(rng, 500.0)),
        },
        confidence: 1.0,
        height_field: HeightField {
            half_size: [0.5, 0.35],
            heights: array::from_fn(|_| generate_vector(rng, 0.03)),
        },
        distortion: FrameDistortion {
            radial: 0.2 * rng.f32() - 0.1,
            readout: generate_vector(rng, 0.04),
            angular_velocity: generate_vector(rng, 2.0),
            angular_acceleration: generate_vector(rng, 40.0),
            velocity: generate_vector(rng, 2.0),
        },
    }
}

#[test]
fn anchor_projection_commutes_with_upright_rotation() {
    let mut rng = fastrand::Rng::with_seed(1);
    for case_index in 0..400 {
        let (anchor, point) = (generate_anchor(&mut rng), generate_vector(&mut rng, 0.4));
        let (mut width, mut height) = (rng.u32(300..1300), rng.u32(300..1300));
        let mut tracked_frame = TrackedFrame::default();
        let camera_frame = &mut tracked_frame.camera_frame;
        (camera_frame.frame.width, camera_frame.frame.height) = (width, height);
        camera_frame.rotation = QuarterRotation::from_degrees(90 * rng.i32(0..4));
        tracked_frame.tracking_result.anchor = Some(anchor);
        tracked_frame.tracking_result.poses = vec![Some(anchor.pose)];
        let (rotation, result) =
            tracked_frame.rotate_upright(QuarterRotation::from_degrees(90 * rng.i32(0..4)));

        let [mut x, mut y] = anchor.project_point(point, 900.0, width, height).unwrap();
        for _ in 0..rotation.quarter_turns() {
            (x, y, width, height) = (height as f32 - 1.0 - y, x, height, width);
        }
        let rotated_anchor = result.anchor.unwrap();
        let actual = rotated_anchor.project_point(point, 900.0, width, height);
        let [actual_x, actual_y] = actual.unwrap();
        assert!(
            (actual_x - x).hypot(actual_y - y) < 0.01,
            "case {case_index}: {actual:?} is not [{x}, {y}]"
        );
        assert_eq!(result.poses, [Some(rotated_anchor.pose)]);
    }
}

#[test]
fn a_level_phone_panning_left_gives_the_same_sample_in_any_orientation() {
    // Each screen rotation, and the phone's axis that then points up.
    for (degrees, up) in [
        (0, [0.0, 1.0, 0.0]),
        (90, [1.0, 0.0, 0.0]),
        (180, [0.0, -1.0, 0.0]),
        (270, [-1.0, 0.0, 0.0]),
    ] {
        let sample = MotionSample {
            timestamp_seconds: 2.0,
            acceleration: up.map(|component| 9.8 * component),
            angular_velocity: Some(up),
        };
        let actual = (sample.to_camera_axes(QuarterRotation::from_degrees(degrees))).unwrap();
        assert_eq!(actual.acceleration, [0.0, -9.8, 0.0], "at {degrees}°");
        assert_eq!(actual.angular_velocity, [0.0, -1.0, 0.0], "at {degrees}°");
        assert_eq!(actual.timestamp_seconds, 2.0);
    }
}

#[test]
fn the_rear_camera_faces_away_from_the_screen() {
    let mut sample = MotionSample {
        timestamp_seconds: 0.0,
        acceleration: [0.0, 0.0, 9.8],
        angular_velocity: Some([0.0, 0.0, 1.0]),
    };
    let rotation = QuarterRotation::from_degrees(90);
    let actual = sample.to_camera_axes(rotation).unwrap();
    assert_eq!(actual.acceleration, [0.0, 0.0, -9.8]);
    assert_eq!(actual.angular_velocity, [0.0, 0.0, -1.0]);
    sample.angular_velocity = None;
    assert_eq!(sample.to_camera_axes(rotation), None);
}
