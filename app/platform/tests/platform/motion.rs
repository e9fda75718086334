use picnic_platform::{
    MotionQueue, MotionSample, QuarterRotation, TrackedFrame, TrackerBackend, YuvFrameRef,
    create_motion_channel, create_tracker_channel,
};
use picnic_vision::{Frame, MarkerImage, SimulatedCamera, Viewpoint};

use crate::frames::{create_plane, create_yuv_frame};
use crate::tracking::track_frame;

fn create_sample(timestamp_seconds: f64) -> MotionSample {
    MotionSample {
        timestamp_seconds,
        acceleration: [0.0, 0.0, 9.8],
        angular_velocity: Some([1.0, 2.0, 3.0]),
    }
}

#[test]
fn a_full_queue_keeps_the_newest_samples() {
    let samples: Vec<_> = (0..1000).map(|index| create_sample(index.into())).collect();
    let mut queue = MotionQueue::default();
    samples.iter().for_each(|&sample| queue.push_sample(sample));
    let actual: Vec<_> = queue.drain_samples().collect();
    assert_eq!(actual, samples[1000 - MotionQueue::CAPACITY..]);
    assert_eq!(queue.drain_samples().count(), 0);
}

#[test]
fn the_queue_ignores_repeated_earlier_and_non_finite_samples() {
    let mut queue = MotionQueue::default();
    queue.push_sample(create_sample(2.0));
    assert_eq!(queue.drain_samples().count(), 1);
    let mut samples = [2.0, 1.0, f64::NAN, f64::INFINITY, 5.0, 6.0, 3.0].map(create_sample);
    samples[4].acceleration[1] = f32::NAN;
    samples[5].angular_velocity = Some([0.0, 0.0, f32::INFINITY]);
    samples.iter().for_each(|&sample| queue.push_sample(sample));
    assert_eq!(queue.drain_samples().collect::<Vec<_>>(), samples[6..]);
}

#[test]
fn web_samples_without_a_gyroscope_keep_their_acceleration() {
    let values = [
        [1.0, 0.0, 0.0, 9.8, 1.0, 2.0, 3.0],
        [2.0, 0.0, 0.0, 9.8, f64::NAN, f64::NAN, f64::NAN],
    ];
    let mut expected = [1.0, 2.0].map(create_sample);
    expected[1].angular_velocity = None;
    let actual: Vec<_> = MotionSample::decode_web_values(values.as_flattened()).collect();
    assert_eq!(actual, expected);
}

#[test]
fn the_player_receives_samples_without_a_camera_until_it_disconnects() {
    let (sender, receiver) = create_motion_channel(create_tracker_channel().0);
    let (expected, mut actual) = ([1.0, 2.0].map(create_sample), Vec::new());
    for sample in expected {
        sender.send_sample(sample);
        receiver.read_samples(&mut actual);
    }
    assert_eq!(actual, expected);
    assert!(sender.is_connected());
    drop(receiver);
    assert!(!sender.is_connected());
}

/// Returns a swaying camera's viewpoint at `seconds`, and its sample. The top of the phone points
/// left, and the camera's centre is fixed.
fn simulate_sway(seconds: f32) -> (Viewpoint, MotionSample) {
    let (tilt, tilt_rate) = (
        0.9 + 0.06 * (7.0 * seconds).sin(),
        0.42 * (7.0 * seconds).cos(),
    );
    let (orbit, orbit_rate) = (0.15 * (5.0 * seconds).sin(), 0.75 * (5.0 * seconds).cos());
    let viewpoint = Viewpoint {
        distance: 0.0,
        tilt,
        orbit,
        target: [0.0, 1.15, -0.9],
    };
    let (sin, cos) = tilt.sin_cos();
    let sample = MotionSample {
        timestamp_seconds: seconds.into(),
        acceleration: [9.8 * sin, 0.0, 9.8 * cos],
        angular_velocity: Some([orbit_rate * sin, -tilt_rate, orbit_rate * cos]),
    };
    (viewpoint, sample)
}

#[test]
fn the_gyroscope_moves_the_anchor_over_dropped_and_covered_frames() {
    const LAST_VISIBLE_INDEX: u16 = 270;
    let mat = MarkerImage::decode(include_bytes!("../../../../markers/meadow/meadow.png")).unwrap();
    let (mut camera, mut frame) = (SimulatedCamera::new(&mat, 640, 480), Frame::default());
    let (frame_sender, mut tracker) = create_tracker_channel();
    let (motion_sender, _receiver) = create_motion_channel(frame_sender.clone());
    tracker.set_markers(&[mat]);
    let (mut tracked_frame, neutral_chroma) = (TrackedFrame::default(), vec![128; 320 * 240]);
    // The IMU runs at 90 Hz, 30 ms ahead of the camera. The last frame follows five dropped ones.
    let last_index = LAST_VISIBLE_INDEX + 18;
    for index in 0..=last_index {
        motion_sender.send_sample(simulate_sway(f32::from(index) / 90.0 + 0.03).1);
        if index % 3 != 0 || (LAST_VISIBLE_INDEX + 1..last_index).contains(&index) {
            continue;
        }
        let (viewpoint, sample) = simulate_sway(f32::from(index) / 90.0);
        camera.render_frame(&viewpoint, &[], &mut frame);
        if index == last_index {
            frame.grey.fill(0);
        }
        let chroma = create_plane(&neutral_chroma, [320, 1]);
        let planes = [create_plane(&frame.grey, [640, 1]), chroma, chroma];
        let yuv_frame = YuvFrameRef {
            rotation: QuarterRotation::from_degrees(90),
            focal_length: Some(camera.focal_length()),
            timestamp_seconds: sample.timestamp_seconds,
            ..create_yuv_frame([640, 480], planes)
        };
        track_frame(&frame_sender, &mut tracker, &yuv_frame, &mut tracked_frame);
    }
    let actual = tracked_frame.tracking_result.anchor.unwrap().pose.rotation;
    let measure_error = |index: u16| {
        let (expected, _) = simulate_sway(f32::from(index) / 90.0).0.compute_pose();
        let pairs = actual.as_flattened().iter().zip(expected.as_flattened());
        pairs.fold(0.0, |error, (left, right)| (left - right).abs().max(error))
    };
    let errors = [last_index, LAST_VISIBLE_INDEX].map(measure_error);
    assert!(errors[0] < 0.02 && errors[1] > 0.1, "{errors:?}");
}
