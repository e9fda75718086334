//! Compares the tracker's accuracy and frame time with OpenCV's ORB and RANSAC run on every frame,
//! on simulated video of each built-in mat.
//!
//!     cargo bench --profile dev --workspace --bench opencv_comparison

use std::error::Error;
use std::time::Instant;

use nalgebra::Vector2;
use opencv::core::{DMatch, KeyPoint, Mat, NORM_HAMMING, Point2f, Ptr, Vector, no_array};
use opencv::features2d::{BFMatcher, ORB};
use opencv::prelude::*;
use picnic_vision::{
    Frame, MarkerImage, Pose, SimulatedCamera, Tracker, TrackerOptions, Viewpoint,
};

const MAT_NAMES: [&str; 4] = ["meadow", "riverside", "orchard", "hilltop"];
const FRAME_SIZE: [u32; 2] = [1280, 720];
const FRAME_COUNT: u16 = 120;
const CORNERS: [[f32; 2]; 4] = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];

type Corners = [[f32; 2]; 4];

struct OrbBaseline {
    orb: Ptr<ORB>,
    matcher: Ptr<BFMatcher>,
    size: [f32; 2],
    reference: (Vector<KeyPoint>, Mat),
}

impl OrbBaseline {
    fn new(mat: &MarkerImage) -> opencv::Result<Self> {
        let grey = image::DynamicImage::from(mat.rgb().clone())
            .thumbnail(800, 800)
            .into_luma8();
        let mut baseline = Self {
            orb: ORB::create_def()?,
            matcher: BFMatcher::create(NORM_HAMMING, true)?,
            size: [grey.width() as f32, grey.height() as f32],
            reference: Default::default(),
        };
        baseline.orb.set_max_features(1000)?;
        baseline.reference = baseline.extract_features(&grey, grey.height())?;
        Ok(baseline)
    }

    fn extract_features(
        &mut self,
        grey: &[u8],
        rows: u32,
    ) -> opencv::Result<(Vector<KeyPoint>, Mat)> {
        let image =
            Mat::new_rows_cols_with_data(rows as i32, grey.len() as i32 / rows as i32, grey)?;
        let (mut points, mut descriptors) = (Vector::new(), Mat::default());
        (self.orb).detect_and_compute_def(&image, &no_array(), &mut points, &mut descriptors)?;
        Ok((points, descriptors))
    }

    fn track(&mut self, frame: &Frame) -> opencv::Result<Corners> {
        let (points, descriptors) = self.extract_features(&frame.grey, frame.height)?;
        let mut matches = Vector::<DMatch>::new();
        (self.matcher).train_match_def(&self.reference.1, &descriptors, &mut matches)?;
        let (mut reference_points, mut frame_points) =
            (Vector::<Point2f>::new(), Vector::<Point2f>::new());
        for feature_match in matches {
            reference_points.push(self.reference.0.get(feature_match.query_idx as usize)?.pt());
            frame_points.push(points.get(feature_match.train_idx as usize)?.pt());
        }
        let homography = opencv::calib3d::find_homography(
            &reference_points,
            &frame_points,
            &mut Mat::default(),
            opencv::calib3d::RANSAC,
            3.0,
        )?;
        let [width, height] = self.size;
        let corner =
            |[x, y]: [f32; 2]| Point2f::new((x + 0.5) * width - 0.5, (y + 0.5) * height - 0.5);
        let mut projected_corners = Vector::<Point2f>::new();
        opencv::core::perspective_transform(
            &Vector::<Point2f>::from_iter(CORNERS.map(corner)),
            &mut projected_corners,
            &homography,
        )?;
        let corners = projected_corners.as_slice();
        Ok(std::array::from_fn(|i| [corners[i].x, corners[i].y]))
    }
}

/// Returns the viewpoint at `frame` of a handheld orbit of 120 degrees with varying tilt and
/// distance.
fn compute_viewpoint(frame: u16) -> Viewpoint {
    let seconds = f32::from(frame) / 30.0;
    Viewpoint {
        distance: 1.6 + 0.4 * (1.3 * seconds).sin(),
        tilt: 0.65 + 0.3 * (0.9 * seconds).sin(),
        orbit: 0.5 * seconds,
        target: [0.02 * (5.0 * seconds).sin(), 0.0, 0.0],
    }
}

fn project_true_corners(viewpoint: &Viewpoint, focal_length: f32, aspect_ratio: f32) -> Corners {
    let (rotation, translation) = viewpoint.compute_pose();
    let pose = Pose {
        rotation,
        translation,
        corners: CORNERS,
    };
    let [width, height] = FRAME_SIZE;
    CORNERS
        .map(|[x, y]| pose.project_point([x, y * aspect_ratio, 0.0], focal_length, width, height))
}

struct FrameSample {
    elapsed_ms: f32,
    /// The mean corner error in pixels, or infinity if the mat was not tracked.
    corner_error: f32,
}

fn measure_frame(true_corners: Corners, track: impl FnOnce() -> Option<Corners>) -> FrameSample {
    let start = Instant::now();
    let tracked_corners = track();
    let elapsed_ms = 1e3 * start.elapsed().as_secs_f32();
    let corner_error = tracked_corners.map_or(f32::INFINITY, |corners| {
        let distances = corners
            .into_iter()
            .zip(true_corners)
            .map(|(a, b)| Vector2::from(a).metric_distance(&Vector2::from(b)));
        distances.sum::<f32>() / 4.0
    });
    FrameSample {
        elapsed_ms,
        corner_error,
    }
}

fn print_table_row(name: &str, mut samples: Vec<FrameSample>) {
    samples.sort_by(|a, b| a.elapsed_ms.total_cmp(&b.elapsed_ms));
    let sample_count = samples.len() as f32;
    let [within_1, within_5] = [1.0, 5.0].map(|max_error| {
        let inliers = samples
            .iter()
            .filter(|sample| sample.corner_error <= max_error);
        100.0 * inliers.count() as f32 / sample_count
    });
    let mean_ms = samples.iter().map(|sample| sample.elapsed_ms).sum::<f32>() / sample_count;
    let p99_ms = samples[samples.len() * 99 / 100].elapsed_ms;
    println!("| {name} | {within_1:.1} % | {within_5:.1} % | {mean_ms:.1} | {p99_ms:.1} |");
}

fn load_mat(name: &str) -> Result<MarkerImage, Box<dyn Error>> {
    let path = format!(
        "{}/../../markers/{name}/{name}.png",
        env!("CARGO_MANIFEST_DIR")
    );
    Ok(MarkerImage::decode(&std::fs::read(path)?)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mats: Vec<_> = MAT_NAMES
        .into_iter()
        .map(load_mat)
        .collect::<Result<_, _>>()?;
    let (mut tracker_samples, mut baseline_samples) = (Vec::new(), Vec::new());
    let mut rng = fastrand::Rng::with_seed(1);
    let mut frame = Frame::default();
    for (mat_index, mat) in mats.iter().enumerate() {
        let mut camera = SimulatedCamera::new(mat, FRAME_SIZE[0], FRAME_SIZE[1]);
        let focal_length = camera.focal_length();
        let options = TrackerOptions {
            focal_length: Some(focal_length),
            ..TrackerOptions::default()
        };
        // As in the app, the tracker searches for every mat.
        let mut tracker = Tracker::new(&mats, options)?;
        let mut baseline = OrbBaseline::new(mat)?;
        for viewpoint in (0..FRAME_COUNT).map(compute_viewpoint) {
            camera.render_frame(&viewpoint, &[], &mut frame);
            for luma in &mut frame.grey {
                *luma = luma.saturating_add_signed(rng.i8(-4..=4));
            }
            let true_corners = project_true_corners(&viewpoint, focal_length, mat.aspect_ratio());
            tracker_samples.push(measure_frame(true_corners, || {
                Some(tracker.track(&frame).poses[mat_index].as_ref()?.corners)
            }));
            baseline_samples.push(measure_frame(true_corners, || baseline.track(&frame).ok()));
        }
    }
    println!("| Tracker | Within 1 px | Within 5 px | Mean, ms | 99th, ms |");
    println!("| --- | ---: | ---: | ---: | ---: |");
    print_table_row("Picnic", tracker_samples);
    print_table_row("OpenCV's ORB on every frame", baseline_samples);
    Ok(())
}
