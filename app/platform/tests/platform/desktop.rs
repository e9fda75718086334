use picnic_platform::desktop::{
    DesktopCamera, FramePacing, FrameSource, SimulatedScene, SimulatedTable,
};
use picnic_vision::{MarkerImage, Viewpoint};

fn create_scene(orbit: f32) -> SimulatedScene {
    let viewpoint = Viewpoint {
        distance: 1.6,
        tilt: 0.7,
        orbit,
        target: [0.0; 3],
    };
    SimulatedScene {
        viewpoint,
        table_index: 0,
        cards: Vec::new(),
        foreground: Default::default(),
    }
}

fn load_mat() -> MarkerImage {
    MarkerImage::decode(include_bytes!("../../../../markers/meadow/meadow.png")).unwrap()
}

fn start_camera() -> DesktopCamera {
    let (mat, cards) = (load_mat(), Vec::new());
    let source = FrameSource::simulate([SimulatedTable { mat, cards }], [640, 360]);
    DesktopCamera::start(
        source,
        create_scene(0.0),
        &[load_mat()],
        FramePacing::EveryFrame,
    )
    .unwrap()
}

#[test]
fn each_request_returns_its_own_timestamped_frame() {
    let mut camera = start_camera();
    for index in 0..12 {
        let now_seconds = f64::from(index) / 30.0;
        let scene = create_scene(0.01 * index as f32);
        let tracked_frame = camera
            .poll_frame(now_seconds, scene.clone())
            .unwrap()
            .unwrap();
        assert_eq!(
            tracked_frame.camera_frame.frame.timestamp_seconds,
            now_seconds
        );
        assert!(index < 8 || tracked_frame.tracking_result.poses[0].is_some());
        assert!(camera.poll_frame(now_seconds, scene).unwrap().is_none());
    }
}

#[test]
fn static_scene_pauses_capture_until_scene_or_markers_change() {
    let (mut camera, mut now_seconds) = (start_camera(), 0.0);
    let mut poll_pose_count = |camera: &mut DesktopCamera, orbit| {
        now_seconds += 0.1;
        let tracked_frame = camera.poll_frame(now_seconds, create_scene(orbit)).unwrap();
        tracked_frame.map(|frame| frame.tracking_result.poses.len())
    };
    let frame_count = (0..60)
        .filter_map(|_| poll_pose_count(&mut camera, 0.0))
        .count();
    assert_eq!(frame_count, 40);
    camera.set_markers(&[]);
    assert_eq!(poll_pose_count(&mut camera, 0.0), Some(0));
    (0..60).for_each(|_| _ = poll_pose_count(&mut camera, 0.0));
    assert_eq!(poll_pose_count(&mut camera, 0.0), None);
    assert_eq!(poll_pose_count(&mut camera, 0.1), Some(0));
}
