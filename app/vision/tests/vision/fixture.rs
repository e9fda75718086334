//! A simulated camera and a tracker, with ground truth for comparison.

use std::sync::LazyLock;

use nalgebra::Vector2;
use picnic_vision::{
    CardPlacement, DetectorKind, Frame, MarkerImage, Pose, SimulatedCamera, Tracker,
    TrackerOptions, TrackingResult, Viewpoint,
};

pub const FRAME_SIZE: (u32, u32) = (960, 540);
/// A point at the height of a bear's head above the mat's centre, in mat coordinates.
pub const HEAD_POSITION: [f32; 3] = [0.0, 0.0, -0.4];
pub const DETECTOR_KINDS: &[DetectorKind] = &[
    DetectorKind::Portable,
    #[cfg(feature = "opencv")]
    DetectorKind::OpenCv,
];

pub static MEADOW: LazyLock<MarkerImage> = LazyLock::new(|| load_marker("meadow"));
pub static HONEY: LazyLock<MarkerImage> = LazyLock::new(|| load_marker("honey"));
pub static RIVERSIDE: LazyLock<MarkerImage> = LazyLock::new(|| load_marker("riverside"));

pub fn load_marker(name: &str) -> MarkerImage {
    let path = format!(
        "{}/../../markers/{name}/{name}.png",
        env!("CARGO_MANIFEST_DIR")
    );
    MarkerImage::decode(&std::fs::read(path).unwrap()).unwrap()
}

pub fn create_viewpoint(distance: f32, tilt_degrees: f32, orbit_degrees: f32) -> Viewpoint {
    Viewpoint {
        distance,
        tilt: tilt_degrees.to_radians(),
        orbit: orbit_degrees.to_radians(),
        target: [0.0; 3],
    }
}

pub struct TrackingFixture {
    pub camera: SimulatedCamera,
    pub tracker: Tracker,
    pub frame: Frame,
}

impl TrackingFixture {
    /// Renders and tracks only the meadow mat, with a known focal length.
    pub fn new() -> Self {
        Self::with_markers(std::slice::from_ref(&MEADOW), DetectorKind::default())
    }

    /// Renders the meadow mat and tracks `markers`, with a known focal length.
    pub fn with_markers(markers: &[MarkerImage], detector: DetectorKind) -> Self {
        Self::with_mat(&MEADOW, markers, detector)
    }

    pub fn with_mat(mat: &MarkerImage, markers: &[MarkerImage], detector: DetectorKind) -> Self {
        let camera = SimulatedCamera::new(mat, FRAME_SIZE.0, FRAME_SIZE.1);
        let options = TrackerOptions {
            focal_length: Some(camera.focal_length()),
            detector,
        };
        Self {
            camera,
            tracker: Tracker::new(markers, options).unwrap(),
            frame: Frame::default(),
        }
    }

    pub fn render_frame(&mut self, viewpoint: &Viewpoint, cards: &[CardPlacement]) {
        self.camera.render_frame(viewpoint, cards, &mut self.frame);
    }

    pub fn track_frame(&mut self) -> TrackingResult {
        self.frame.number += 1;
        self.tracker.track(&self.frame).clone()
    }

    /// Replaces each luma value with `degradation(x, y, value)`.
    pub fn degrade_frame(&mut self, mut degradation: impl FnMut(f32, f32, f32) -> f32) {
        for (i, grey) in (0..).zip(&mut self.frame.grey) {
            *grey = degradation(
                (i % FRAME_SIZE.0) as f32,
                (i / FRAME_SIZE.0) as f32,
                f32::from(*grey),
            ) as u8;
        }
    }

    /// Returns the true pixel position of `point`, given in mat coordinates.
    pub fn project_ground_truth(&self, viewpoint: &Viewpoint, point: [f32; 3]) -> [f32; 2] {
        let (rotation, translation) = viewpoint.compute_pose();
        let pose = Pose {
            rotation,
            translation,
            corners: [[0.0; 2]; 4],
        };
        project_point(&pose, self.camera.focal_length(), point)
    }

    /// Tracks the frame and returns the reprojection error of `HEAD_POSITION` in pixels, or
    /// infinity if the mat is lost.
    pub fn measure_head_error(&mut self, viewpoint: &Viewpoint) -> f32 {
        let result = self.track_frame();
        result.poses[0].map_or(f32::INFINITY, |pose| {
            compute_distance(
                project_point(&pose, result.focal_length, HEAD_POSITION),
                self.project_ground_truth(viewpoint, HEAD_POSITION),
            )
        })
    }
}

pub fn project_point(pose: &Pose, focal_length: f32, point: [f32; 3]) -> [f32; 2] {
    pose.project_point(point, focal_length, FRAME_SIZE.0, FRAME_SIZE.1)
}

pub fn compute_distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    Vector2::from(a).metric_distance(&Vector2::from(b))
}
