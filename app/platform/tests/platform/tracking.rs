use std::time::Duration;

use picnic_platform::{
    FrameSender, QuarterRotation, ThreadedTracker, TrackedFrame, TrackerBackend, YuvEncoding,
    YuvFrameRef, create_tracker_channel,
};
use picnic_vision::{CardPlacement, Frame, MarkerImage, SimulatedCamera, TileBorder, Viewpoint};

use crate::frames::{create_plane, create_yuv_frame};

const VIEWPOINT: Viewpoint = Viewpoint {
    distance: 1.6,
    tilt: 0.7,
    orbit: 0.3,
    target: [0.1, 0.05, 0.0],
};

/// Sends `yuv_frame`, and waits until its result is in `tracked_frame`.
pub fn track_frame(
    frame_sender: &FrameSender,
    tracker: &mut ThreadedTracker,
    yuv_frame: &YuvFrameRef,
    tracked_frame: &mut TrackedFrame,
) {
    frame_sender.send_yuv(yuv_frame).unwrap();
    while !tracker.poll_frame(tracked_frame).unwrap() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Returns `upright_frame` as captured by a sensor that is rotated 90° further clockwise.
fn rotate_counterclockwise(upright_frame: &Frame) -> Frame {
    let (width, height) = (upright_frame.width as usize, upright_frame.height as usize);
    let column = |x| (0..height).map(move |y| upright_frame.grey[y * width + x]);
    let grey = (0..width).rev().flat_map(column).collect();
    Frame {
        width: upright_frame.height,
        height: upright_frame.width,
        grey,
        ..Frame::default()
    }
}

#[test]
fn upright_pose_is_independent_of_sensor_rotation() {
    let mat = MarkerImage::decode(include_bytes!("../../../../markers/meadow/meadow.png")).unwrap();
    let (mut camera, mut frame) = (SimulatedCamera::new(&mat, 800, 600), Frame::default());
    camera.render_frame(&VIEWPOINT, &[], &mut frame);
    let (frame_sender, mut tracker) = create_tracker_channel();
    tracker.set_markers(&[mat]);
    let (mut tracked_frame, mut upright_corners) = (TrackedFrame::default(), None);
    for quarter_turns in 0..4 {
        let (width, neutral_chroma) = (frame.width as usize, vec![128; frame.grey.len() / 4]);
        let chroma = create_plane(&neutral_chroma, [width / 2, 1]);
        let planes = [create_plane(&frame.grey, [width, 1]), chroma, chroma];
        let yuv_frame = YuvFrameRef {
            rotation: QuarterRotation::from_degrees(90 * quarter_turns + 90),
            focal_length: Some(camera.focal_length()),
            timestamp_seconds: f64::from(quarter_turns),
            ..create_yuv_frame([frame.width, frame.height], planes)
        };
        for _ in 0..12 {
            track_frame(&frame_sender, &mut tracker, &yuv_frame, &mut tracked_frame);
        }
        assert_eq!(tracked_frame.camera_frame.frame.grey, frame.grey);
        assert_eq!(
            tracked_frame.camera_frame.frame.timestamp_seconds,
            f64::from(quarter_turns)
        );

        let (frame_rotation, result) =
            tracked_frame.rotate_upright(QuarterRotation::from_degrees(90));
        assert_eq!(
            (
                i32::from(frame_rotation.quarter_turns()),
                result.focal_length
            ),
            (quarter_turns, camera.focal_length())
        );
        let (pose, (rotation, translation)) = (result.poses[0].unwrap(), VIEWPOINT.compute_pose());
        let corners = *upright_corners.get_or_insert(pose.corners);
        let assert_near = |actual: &[f32], expected: &[f32], tolerance: f32| {
            let is_near = actual
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < tolerance);
            assert!(
                is_near,
                "after {quarter_turns} turns, {actual:?} is not {expected:?}"
            );
        };
        assert_near(pose.rotation.as_flattened(), rotation.as_flattened(), 0.01);
        assert_near(&pose.translation, &translation, 0.01);
        assert_near(pose.corners.as_flattened(), corners.as_flattened(), 0.7);
        let white_level = result.appearance.white_level;
        assert_near(&white_level, &[white_level[0]; 3], 1e-3);
        assert_near(&white_level, &[1.0; 3], 0.15);
        assert_message_round_trip(&mut tracked_frame);
        frame = rotate_counterclockwise(&frame);
    }
}

#[test]
fn tiles_are_tracked_only_while_enabled() {
    let mat = MarkerImage::decode(include_bytes!("../../../../markers/meadow/meadow.png")).unwrap();
    let tile = TileBorder::from_name("Pip | Moss").to_marker_image();
    let placed_tile = CardPlacement {
        marker: &tile,
        centre: [0.1, 0.1],
        width: TileBorder::TILE_WIDTH,
        rotation: 0.3,
    };
    let mut frame = Frame::default();
    SimulatedCamera::new(&mat, 800, 600).render_frame(&VIEWPOINT, &[placed_tile], &mut frame);
    let neutral_chroma = vec![128; frame.grey.len() / 4];
    let chroma = create_plane(&neutral_chroma, [400, 1]);
    let yuv_frame = create_yuv_frame(
        [800, 600],
        [create_plane(&frame.grey, [800, 1]), chroma, chroma],
    );
    let ((frame_sender, mut tracker), mut tracked_frame) =
        (create_tracker_channel(), TrackedFrame::default());
    tracker.set_markers(&[mat, tile.with_parent_mat(0)]);
    for is_enabled in [false, true, false] {
        tracker.set_tile_tracking(is_enabled);
        for _ in 0..20 {
            track_frame(&frame_sender, &mut tracker, &yuv_frame, &mut tracked_frame);
        }
        let detections: Vec<_> = tracked_frame
            .tracking_result
            .poses
            .iter()
            .map(Option::is_some)
            .collect();
        assert_eq!(detections, [true, is_enabled]);
    }
}

fn assert_message_round_trip(tracked_frame: &mut TrackedFrame) {
    tracked_frame.camera_frame.frame.encoding = YuvEncoding {
        is_video_range: true,
        is_bt709: false,
    };
    tracked_frame.tracking_result.poses.insert(0, None);
    let (header, mut decoded_frame) = (tracked_frame.encode_header(), TrackedFrame::default());
    let [luma, chroma] = decoded_frame.decode_header(&header).unwrap();
    luma.copy_from_slice(&tracked_frame.camera_frame.frame.grey);
    chroma.copy_from_slice(&tracked_frame.camera_frame.frame.chroma);
    assert!(tracked_frame.tracking_result.anchor.is_some());
    assert_eq!(decoded_frame.tracking_result, tracked_frame.tracking_result);
    let (actual, expected) = (&decoded_frame.camera_frame, &tracked_frame.camera_frame);
    assert_eq!(
        (actual.rotation, actual.frame.encoding),
        (expected.rotation, expected.frame.encoding)
    );
    assert!(
        actual.frame.grey == expected.frame.grey && actual.frame.chroma == expected.frame.chroma
    );
    for length in 0..header.len() {
        assert!(decoded_frame.decode_header(&header[..length]).is_err());
    }
}

#[test]
fn decoding_a_header_reuses_the_planes() {
    let (mut tracked_frame, mut decoded_frame) = (TrackedFrame::default(), TrackedFrame::default());
    tracked_frame.camera_frame.resize_planes([5, 3]).unwrap();
    tracked_frame.camera_frame.frame.timestamp_seconds = 2.5;
    decoded_frame.camera_frame.frame.rgba = vec![1, 2, 3, 4];
    let header = tracked_frame.encode_header();
    let mut decode_planes = || {
        let planes = decoded_frame.decode_header(&header).unwrap();
        planes.map(|plane| (plane.as_ptr(), plane.len()))
    };
    let planes = decode_planes();
    assert_eq!(planes.map(|(_, length)| length), [15, 12]);
    assert_eq!(decode_planes(), planes);
    assert!(decoded_frame.camera_frame.frame.rgba.is_empty());
    assert_eq!(decoded_frame.camera_frame.frame.timestamp_seconds, 2.5);
}

#[test]
fn tracks_only_newest_pending_frame() {
    let (frame_sender, mut tracker) = create_tracker_channel();
    for luma in 1..=5 {
        frame_sender
            .send_yuv(&create_yuv_frame(
                [2, 2],
                [create_plane(&[luma; 4], [2, 1]); 3],
            ))
            .unwrap();
    }
    tracker.set_markers(&[]);
    let mut tracked_frame = TrackedFrame::default();
    while !tracker.poll_frame(&mut tracked_frame).unwrap() {
        std::thread::sleep(Duration::from_millis(1));
    }
    assert_eq!(
        (
            tracked_frame.tracking_result.frame_number,
            tracked_frame.camera_frame.frame.grey[0]
        ),
        (1, 5)
    );
}

#[test]
fn set_markers_discards_results_for_previous_markers() {
    let mat = MarkerImage::decode(include_bytes!("../../../../markers/meadow/meadow.png")).unwrap();
    let card = MarkerImage::decode(include_bytes!("../../../../markers/honey/honey.png")).unwrap();
    let mut frame = Frame::default();
    SimulatedCamera::new(&mat, 800, 600).render_frame(&VIEWPOINT, &[], &mut frame);
    let neutral_chroma = vec![128; frame.grey.len() / 4];
    let chroma = create_plane(&neutral_chroma, [400, 1]);
    let yuv_frame = create_yuv_frame(
        [800, 600],
        [create_plane(&frame.grey, [800, 1]), chroma, chroma],
    );
    let ((frame_sender, mut tracker), mut tracked_frame) =
        (create_tracker_channel(), TrackedFrame::default());
    for markers in [vec![mat.clone()], vec![card, mat]] {
        tracker.set_markers(&markers);
        for _ in 0..20 {
            track_frame(&frame_sender, &mut tracker, &yuv_frame, &mut tracked_frame);
            assert_eq!(tracked_frame.tracking_result.poses.len(), markers.len());
        }
        assert!(tracked_frame.tracking_result.poses[markers.len() - 1].is_some());
        frame_sender.send_yuv(&yuv_frame).unwrap();
    }
}
