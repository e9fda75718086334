use picnic_vision::{Frame, MarkerImage, Pose, SimulatedCamera, SimulatedHand, Viewpoint};
use serde_json::Value;

use crate::support::{TestWorkspace, get_project_path};

const VIEWPOINT: Viewpoint = Viewpoint {
    distance: 1.5,
    tilt: 0.7,
    orbit: 0.3,
    target: [0.0; 3],
};

/// Returns a workspace with `mat.png` and `photograph.png`, and the photograph's focal length.
fn create_workspace(hand: Option<SimulatedHand>) -> (TestWorkspace, f32) {
    let workspace = TestWorkspace::new();
    let bytes = std::fs::read(get_project_path("markers/meadow/meadow.png")).unwrap();
    let mut camera = SimulatedCamera::new(&MarkerImage::decode(&bytes).unwrap(), 960, 540);
    workspace.write_file("mat.png", bytes);
    camera.foreground.hand = hand;
    let mut frame = Frame::default();
    camera.render_frame(&VIEWPOINT, &[], &mut frame);
    let photograph = image::RgbaImage::from_raw(960, 540, frame.rgba).unwrap();
    photograph.save(workspace.path("photograph.png")).unwrap();
    (workspace, camera.focal_length())
}

#[test]
fn points_are_located_or_null_behind_camera() {
    let (workspace, focal_length) = create_workspace(None);
    workspace.write_file("points.json", "\u{feff}[[0.2, -0.1, -0.3],\r\n[0, 9, -9]]");
    let stdout = workspace.run_successfully(&[
        "track",
        "mat.png",
        "photograph.png",
        "--points",
        "points.json",
    ]);
    let record: Value = serde_json::from_str(&stdout).unwrap();
    let points: Vec<Option<[f32; 2]>> = serde_json::from_value(record["points"].clone()).unwrap();
    let [Some([x, y]), None] = points[..] else {
        panic!("{stdout}")
    };

    let (rotation, translation) = VIEWPOINT.compute_pose();
    let pose = Pose {
        rotation,
        translation,
        corners: [[0.0; 2]; 4],
    };
    let [expected_x, expected_y] = pose.project_point([0.2, -0.1, -0.3], focal_length, 960, 540);
    assert!((x - expected_x).hypot(y - expected_y) < 1.0, "{stdout}");
}

#[test]
fn invalid_motion_or_points_error_has_file_position_and_cause() {
    let (workspace, _) = create_workspace(None);
    for (option, content, expected_parts) in [
        (
            "--motion",
            "{\"t\": 0, \"gyro\": [0, 0, 0]}\n{\"t\": 1}",
            ["line 2", "missing field `gyro`"],
        ),
        ("--points", "[[0, 0, 0],\n[1, 2]]", ["line 2", "length 3"]),
    ] {
        workspace.write_file("input.json", content);
        let stderr = workspace.run_expecting_error(&[
            "track",
            "mat.png",
            "photograph.png",
            option,
            "input.json",
        ]);
        assert!(
            stderr.contains("input.json")
                && expected_parts.iter().all(|part| stderr.contains(part)),
            "{stderr}"
        );
    }
}

#[test]
fn mask_is_white_on_hand_and_black_on_mat() {
    let (workspace, _) = create_workspace(Some(SimulatedHand::default()));
    let arguments = ["track", "mat.png", "photograph.png", "--masks", "out/masks"];
    let record: Value = serde_json::from_str(&workspace.run_successfully(&arguments)).unwrap();
    assert_eq!(record["objects"], serde_json::json!([]));
    let mask = image::open(workspace.path("out/masks/0.png"))
        .unwrap()
        .into_luma8();
    assert_eq!(mask.dimensions(), (240, 135));
    assert_eq!([mask[(120, 58)][0], mask[(80, 70)][0]], [255, 0]);

    workspace.write_file("out/masks/0.png", "notes");
    let stderr = workspace.run_expecting_error(&arguments);
    assert!(stderr.contains("0.png already exists"), "{stderr}");
}
