//! A hand-held phone in a room: a ray caster with a rolling shutter, radial distortion and bent
//! paper, and an IMU with bias, noise and its own clock.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use image::GrayImage;
use image::imageops::{self, FilterType};
use nalgebra::{Isometry3, Rotation3, Vector2, Vector3};
use picnic_vision::{
    DetectorKind, Frame, ImuSample, MarkerImage, Tracker, TrackerOptions, TrackingResult,
};

use crate::fixture::MEADOW;

pub const FRAME_RATE: f64 = 30.0;
pub const FOCAL_LENGTH: f64 = 560.0;
pub const READOUT_SECONDS: f64 = 0.028;
pub const FRAME_HEIGHT: u32 = 360;
const FRAME_WIDTH: u32 = 640;
const SAMPLE_RATE: f64 = 100.0;
const METRES_PER_WIDTH: f64 = 0.25;
/// The distance to the ceiling and the walls, in mat widths.
const ROOM_RADIUS: f64 = 6.0;

static MAT_TEXTURE: LazyLock<GrayImage> = LazyLock::new(|| {
    let height = (420.0 * MEADOW.aspect_ratio()).round() as u32;
    imageops::resize(
        &imageops::grayscale(MEADOW.rgb()),
        420,
        height,
        FilterType::CatmullRom,
    )
});

static ROOM_TEXTURE: LazyLock<GrayImage> = LazyLock::new(|| {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise = GrayImage::from_fn(128, 128, |_, _| [rng.u8(70..190)].into());
    imageops::resize(&noise, 1024, 1024, FilterType::CatmullRom)
});

/// What happens in a take. Each function takes the time in seconds.
#[derive(Clone, Copy)]
pub struct Take {
    /// The amplitude of the hand's tremor, in radians.
    pub tremor: fn(f64) -> f64,
    /// How far the phone has turned to the side, in radians.
    pub pan: fn(f64) -> f64,
    /// The height of the crease down the mat's middle, in mat widths.
    pub fold_height: fn(f64) -> f64,
    /// How far the mat has been slid and turned, from 0 to 1.
    pub slide: fn(f64) -> f64,
    pub is_lens_covered: fn(f64) -> bool,
    pub is_mat_present: fn(f64) -> bool,
}

pub const HAND_HELD: Take = Take {
    tremor: |_| 0.015,
    pan: |_| 0.0,
    fold_height: |_| 0.0,
    slide: |_| 0.0,
    is_lens_covered: |_| false,
    is_mat_present: |_| true,
};

/// Rises smoothly from 0 at `start` to 1 at `end`.
pub fn ease(time: f64, start: f64, end: f64) -> f64 {
    let fraction = ((time - start) / (end - start)).clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

impl Take {
    /// Returns the transform from camera coordinates to the table's. The phone turns about a wrist.
    fn compute_camera_pose(&self, time: f64) -> Isometry3<f64> {
        let tremor = Vector3::from_fn(|axis, _| {
            let shift = axis as f64;
            (TAU * (0.7 + 0.2 * shift) * time + shift).sin()
                + 0.4 * (TAU * (2.9 - 0.5 * shift) * time + 2.0 * shift).sin()
        });
        let aim = Rotation3::new(Vector3::z() * 0.1 * time) * Rotation3::new(Vector3::x() * 0.75);
        let rotation = aim
            * Rotation3::new(Vector3::y() * (self.pan)(time))
            * Rotation3::new(tremor * (self.tremor)(time));
        let position = aim * Vector3::z() * -1.9 + rotation * Vector3::z() * 0.4;
        Isometry3::from_parts(position.into(), rotation.into())
    }

    fn compute_mat_pose(&self, time: f64) -> Isometry3<f64> {
        let slide = (self.slide)(time);
        Isometry3::new(
            Vector3::new(0.25, 0.1, 0.0) * slide,
            Vector3::z() * 0.4 * slide,
        )
    }

    fn compute_paper_height(&self, time: f64, x: f64) -> f64 {
        (self.fold_height)(time) * (1.0 - 2.0 * x.abs()).max(0.0)
    }

    pub fn render_frame(&self, index: u32) -> Frame {
        let timestamp_seconds = f64::from(index) / FRAME_RATE;
        let mut frame = Frame {
            timestamp_seconds,
            ..Frame::default()
        };
        frame.resize(FRAME_WIDTH, FRAME_HEIGHT);
        frame.rgba.clear();
        if (self.is_lens_covered)(timestamp_seconds) {
            return frame;
        }
        for (y, row) in (0..).zip(frame.grey.chunks_mut(FRAME_WIDTH as usize)) {
            let time = compute_row_time(timestamp_seconds, f64::from(y));
            let camera_pose = self.compute_camera_pose(time);
            let camera_to_mat = self.compute_mat_pose(time).inv_mul(&camera_pose);
            for (x, grey) in (0..).zip(row) {
                let ray = compute_ray(Vector2::new(f64::from(x), f64::from(y)));
                *grey = (self.sample_mat(time, &camera_to_mat, ray))
                    .unwrap_or_else(|| sample_room(&camera_pose, ray));
            }
        }
        frame
    }

    fn sample_mat(
        &self,
        time: f64,
        camera_to_mat: &Isometry3<f64>,
        ray: Vector3<f64>,
    ) -> Option<u8> {
        let (origin, ray) = (camera_to_mat.translation.vector, camera_to_mat * ray);
        let intersect_at = |height: f64| origin + ray * (-height - origin.z) / ray.z;
        let point = (0..3).fold(intersect_at(0.0), |point, _| {
            intersect_at(self.compute_paper_height(time, point.x))
        });
        let (u, v) = (
            point.x as f32 + 0.5,
            point.y as f32 / MEADOW.aspect_ratio() + 0.5,
        );
        let is_visible = ray.z > 0.0 && (self.is_mat_present)(time);
        Some(imageops::sample_bilinear(&*MAT_TEXTURE, u, v).filter(|_| is_visible)?[0])
    }

    /// Returns the pixel that shows `point`, whose z is relative to the paper, if it is in the frame.
    fn project_point(&self, timestamp: f64, point: [f32; 3]) -> Option<Vector2<f64>> {
        let mut point = Vector3::from(point).cast::<f64>();
        point.z -= self.compute_paper_height(timestamp, point.x);
        let mut pixel = compute_frame_centre();
        for _ in 0..10 {
            let time = compute_row_time(timestamp, pixel.y);
            let mat_to_camera = self
                .compute_camera_pose(time)
                .inv_mul(&self.compute_mat_pose(time));
            let camera_point = mat_to_camera.transform_point(&point.into()).coords;
            let error = (camera_point / camera_point.z - compute_ray(pixel)).xy();
            pixel += error * FOCAL_LENGTH;
            if camera_point.z < 0.1 || pixel.amax() > 2.0 * f64::from(FRAME_WIDTH) {
                return None;
            }
        }
        let margins = compute_frame_centre() - (pixel - compute_frame_centre()).abs();
        (margins.min() > 0.0).then_some(pixel)
    }

    /// Returns the largest error in pixels of those `points` that are in the frame, or `None` if
    /// `result` has no anchor.
    pub fn measure_error(
        &self,
        index: usize,
        result: &TrackingResult,
        points: &[[f32; 3]],
    ) -> Option<f64> {
        let anchor = result.anchor?;
        let errors = points.iter().filter_map(|&point| {
            let expected = self.project_point(index as f64 / FRAME_RATE, point)?;
            let actual =
                anchor.project_point(point, result.focal_length, FRAME_WIDTH, FRAME_HEIGHT);
            Some(actual.map_or(f64::INFINITY, |actual| {
                (Vector2::from(actual).cast() - expected).norm()
            }))
        });
        Some(errors.fold(0.0, f64::max))
    }

    pub fn simulate_imu(&self, frame_count: u32) -> Vec<ImuSample> {
        const STEP: f64 = 1e-3;
        let mut rng = fastrand::Rng::with_seed(2);
        let mut draw_noise = |range: f64| Vector3::from_fn(|_, _| range * (2.0 * rng.f64() - 1.0));
        let sample_count = ((f64::from(frame_count) / FRAME_RATE + 0.5) * SAMPLE_RATE) as u32;
        let samples = (0..sample_count).map(|index| {
            let time = f64::from(index) / SAMPLE_RATE - 0.25;
            let [before, now, after] =
                [-STEP, 0.0, STEP].map(|step| self.compute_camera_pose(time + step));
            let angular_velocity = before.inv_mul(&after).rotation.scaled_axis() / (2.0 * STEP);
            let curvature =
                before.translation.vector + after.translation.vector - 2.0 * now.translation.vector;
            let force: Vector3<f64> =
                curvature * METRES_PER_WIDTH / (STEP * STEP) - 9.81 * Vector3::z();
            ImuSample {
                timestamp_seconds: time + 0.045,
                angular_velocity: (angular_velocity.add_scalar(0.01) + draw_noise(0.004))
                    .cast()
                    .into(),
                acceleration: ((now.rotation.inverse() * force).add_scalar(0.01)
                    + draw_noise(0.06))
                .cast()
                .into(),
            }
        });
        samples.collect()
    }

    pub fn render_frames(&self, frame_count: u32) -> Vec<Frame> {
        (0..frame_count)
            .map(|index| self.render_frame(index))
            .collect()
    }

    /// Tracks `frame_count` frames with a working IMU.
    pub fn track_with_imu(&self, frame_count: u32) -> Vec<TrackingResult> {
        track_frames(
            &self.render_frames(frame_count),
            &self.simulate_imu(frame_count),
        )
    }
}

pub fn create_tracker(markers: &[MarkerImage]) -> Tracker {
    let options = TrackerOptions {
        focal_length: None,
        detector: DetectorKind::Portable,
    };
    Tracker::new(markers, options).unwrap()
}

/// Gives `tracker` the `samples` that have arrived by the time of `frame`, and removes them.
pub fn deliver_samples(tracker: &mut Tracker, frame: &Frame, samples: &mut &[ImuSample]) {
    let count =
        samples.partition_point(|sample| sample.timestamp_seconds < frame.timestamp_seconds + 0.1);
    (samples.split_off(..count).unwrap().iter()).for_each(|&sample| tracker.add_imu_sample(sample));
}

/// Tracks the meadow through `frames`, with an unknown lens.
pub fn track_frames(frames: &[Frame], mut samples: &[ImuSample]) -> Vec<TrackingResult> {
    let mut tracker = create_tracker(std::slice::from_ref(&MEADOW));
    let track_frame = |frame| {
        deliver_samples(&mut tracker, frame, &mut samples);
        tracker.track(frame).clone()
    };
    frames.iter().map(track_frame).collect()
}

fn compute_frame_centre() -> Vector2<f64> {
    Vector2::new(f64::from(FRAME_WIDTH - 1), f64::from(FRAME_HEIGHT - 1)) / 2.0
}

fn compute_row_time(timestamp: f64, row: f64) -> f64 {
    timestamp + READOUT_SECONDS * (row - compute_frame_centre().y) / f64::from(FRAME_HEIGHT)
}

/// Returns the ray through `pixel` of a lens with barrel distortion.
fn compute_ray(pixel: Vector2<f64>) -> Vector3<f64> {
    let point = (pixel - compute_frame_centre()) / FOCAL_LENGTH;
    (point * (1.0 + 0.05 * point.norm_squared())).push(1.0)
}

/// Returns the grey where `ray` meets the table, or else the dome over it.
fn sample_room(camera_pose: &Isometry3<f64>, ray: Vector3<f64>) -> u8 {
    let (origin, ray) = (
        camera_pose.translation.vector,
        (camera_pose * ray).normalize(),
    );
    let along_ray = origin.dot(&ray);
    let dome_distance =
        (along_ray.powi(2) + ROOM_RADIUS.powi(2) - origin.norm_squared()).sqrt() - along_ray;
    let table_distance = if ray.z > 0.0 {
        -origin.z / ray.z
    } else {
        f64::INFINITY
    };
    let point = origin + ray * table_distance.min(dome_distance);
    let [u, v] = [point.x, point.y + point.z]
        .map(|value| (value / ROOM_RADIUS / 2.0 + 0.5).rem_euclid(1.0) as f32);
    imageops::sample_bilinear(&*ROOM_TEXTURE, u, v).map_or(0, |pixel| pixel[0])
}
