//! The world tracker's state, and the steps of a frame: predict, measure the mat, measure the room
//! and report.

mod estimate;
mod mat_measurement;

use nalgebra::{Matrix6, UnitQuaternion};

use super::filter::Filter;
use super::image_flow::FlowEstimator;
use super::inertial::InertialSensors;
use super::lens_prior::LensPrior;
use super::mat_update::MatUpdater;
use super::motion_model::predict_state;
use super::noise_source::NoiseSource;
use super::process_noise::ProcessNoise;
use super::room_map::RoomMap;
use super::stabiliser::Stabiliser;
use super::state::{ANGULAR_VELOCITY, HEIGHTS, WRIST_LEVER_ARM};
use super::surface_prior::SurfacePrior;
use super::view::{HEIGHT_COUNT, MatView};
use crate::homography::Point;
use crate::imu::ImuSample;
use crate::pose::{CameraIntrinsics, RigidTransform};
use crate::pyramid::ImagePyramid;
use estimate::WorldEstimate;

/// The mean and standard deviation, in mat widths.
const WRIST_LEVER_ARM_PRIOR: (f64, f64) = (0.3, 0.3);
/// The fraction of the heights' prior variance that is added per second, as paper settles.
const HEIGHT_DRIFT: f64 = 1e-3;
/// The interval assumed between frames whose timestamps do not increase, in seconds.
const DEFAULT_FRAME_INTERVAL: f64 = 1.0 / 30.0;
/// The pose is not predicted across a longer interval between frames.
const MAX_FRAME_INTERVAL: f64 = 0.5;
/// The error in an extrapolated velocity, over the error in the position per frame interval.
const VELOCITY_ERROR_RATIO: f64 = 2.0;
/// When the mat returns, the corrections of this many frames are due to drift.
const SETTLING_FRAMES: u32 = 2;
/// Fewer landmarks than this are no evidence about the room.
const MIN_LANDMARK_COUNT: usize = 3;
/// The room is measured in one frame of this many while this fraction of the mat is in view, and the
/// phone turns at under this many rad/s.
const ROOM_INTERVAL: u32 = 3;
const MIN_DOMINANT_FRACTION: f64 = 0.7;
const MAX_STEADY_SPEED: f64 = 0.6;
/// The search radii for landmarks, in level pixels, with a precise prediction and without.
const NARROW_SEARCH_RADIUS: usize = 3;
const WIDE_SEARCH_RADIUS: usize = 10;
/// The noise scales that allow for a turn of the phone, and for a mat that is being slid.
const TURNING_ROTATION_SCALE: f64 = 5.0;
const TURNING_TRANSLATION_SCALE: f64 = 1.0;
const SLIDING_SCALE: f64 = 3.0;
/// A gyroscope whose noise has grown by this factor is still used, but is not reliable.
const MAX_RELIABLE_SCALE: f64 = 20.0;
/// The factor on the IMU's noise in a frame whose landmarks contradict it, and in one whose
/// landmarks agree.
const CONTRADICTION_FACTOR: f64 = 10.0;
const AGREEMENT_FACTOR: f64 = 0.95;

pub struct WorldTracker {
    filter: Filter,
    sensors: InertialSensors,
    process_noise: ProcessNoise,
    mat_updater: MatUpdater,
    room_map: RoomMap,
    flow_estimator: FlowEstimator,
    stabiliser: Stabiliser,
    lens_prior: LensPrior,
    surface_prior: Box<SurfacePrior>,
    /// The lens of the last estimate.
    intrinsics: CameraIntrinsics,
    half_size: Point,
    /// True from the mat's acquisition until the pose is too uncertain.
    is_tracking: bool,
    /// The number of measurements since the lens was reset.
    measurement_count: i32,
    /// The number of frames with a rejected measurement since the last that was accepted.
    rejection_count: u32,
    current: FrameRecord,
    previous: FrameRecord,
}

/// What the filter received in one frame.
#[derive(Clone, Copy, Default)]
struct FrameRecord {
    timestamp: f64,
    /// The seconds since the previous frame.
    duration: f64,
    /// The mat's pose as the gyroscope predicted it, if the gyroscope was used.
    inertial_pose: Option<RigidTransform>,
    mat: Option<MatRecord>,
    /// The number of consecutive frames, up to this one, in which the mat was measured.
    measured_count: u32,
    has_rejection: bool,
    /// True if a reliable gyroscope has predicted every frame since the mat was last measured.
    is_inertial_continuous: bool,
    /// The number of landmarks that agreed with the filter.
    landmark_count: usize,
    has_estimate: bool,
}

/// The result of measuring the mat in one frame.
#[derive(Clone, Copy)]
struct MatRecord {
    camera_rotation: UnitQuaternion<f64>,
    /// True if the IMU had predicted the mat's position to within `MAX_PRECISE_ERROR`.
    was_predicted: bool,
    /// The covariance of the pose from this frame's patches alone.
    pose_covariance: Option<Matrix6<f64>>,
    /// For a stationary camera, the last drawn view with its pose fitted to those patches.
    stationary_view: Option<MatView>,
}

impl WorldTracker {
    pub fn new() -> Self {
        Self {
            filter: Filter::new(),
            sensors: InertialSensors::new(),
            process_noise: ProcessNoise::new(),
            mat_updater: MatUpdater::new(),
            room_map: RoomMap::new(),
            flow_estimator: FlowEstimator::default(),
            stabiliser: Stabiliser::default(),
            lens_prior: LensPrior::default(),
            surface_prior: Box::new(SurfacePrior::new()),
            intrinsics: LensPrior::default().compute_intrinsics(),
            half_size: Point::zeros(),
            is_tracking: false,
            measurement_count: 0,
            rejection_count: 0,
            current: FrameRecord::default(),
            previous: FrameRecord::default(),
        }
    }

    pub fn intrinsics(&self) -> &CameraIntrinsics {
        &self.intrinsics
    }

    pub fn add_imu_sample(&mut self, sample: ImuSample) {
        self.sensors.add_sample(sample);
    }

    /// Discards everything that was estimated, for a camera with `lens_prior`.
    pub fn reset_camera(&mut self, lens_prior: LensPrior) {
        (self.lens_prior, self.intrinsics) = (lens_prior, lens_prior.compute_intrinsics());
        self.measurement_count = 0;
        self.filter.clear();
        lens_prior.reset_lens(&mut self.filter);
        self.sensors.reject_gyroscope();
        self.reset_mat(self.half_size);
    }

    /// Discards the pose and the paper's shape, for a mat of `half_size`.
    pub fn reset_mat(&mut self, half_size: Point) {
        (self.half_size, self.is_tracking, self.current.mat) = (half_size, false, None);
        let filter = &mut self.filter;
        filter.heights.fill(0.0);
        filter.reset_covariance(HEIGHTS, &[0.0; HEIGHT_COUNT]);
        filter.add_noise(HEIGHTS, &self.surface_prior.covariance, 1.0);
        filter.reset_components(WRIST_LEVER_ARM, &[WRIST_LEVER_ARM_PRIOR]);
    }

    /// Discards the previous frame, which the next does not follow.
    pub fn clear_previous_frame(&mut self) {
        self.flow_estimator.clear();
    }

    /// Returns the filter's view of the mat, unless tracking is lost.
    pub fn get_mat_view(&self) -> Option<MatView> {
        self.is_tracking.then(|| self.compute_mat_view())
    }

    /// Returns true if the IMU predicted this frame's view, and was precise in the previous frame.
    pub fn is_prediction_precise(&self) -> bool {
        self.current.inertial_pose.is_some()
            && self.previous.mat.is_some_and(|record| record.was_predicted)
    }

    /// Returns the seconds between this frame and the previous one.
    pub fn get_frame_interval(&self) -> f64 {
        self.current.duration
    }

    /// Returns true if the room's landmarks were matched in the previous frame.
    pub fn is_room_visible(&self) -> bool {
        self.previous.landmark_count >= MIN_LANDMARK_COUNT
    }

    /// Predicts the state at the frame with `timestamp`.
    pub fn begin_frame(&mut self, timestamp: f64) {
        let elapsed = timestamp - self.previous.timestamp;
        let duration = if elapsed > 0.0 {
            elapsed
        } else {
            DEFAULT_FRAME_INTERVAL
        };
        self.current = FrameRecord {
            timestamp,
            duration,
            ..FrameRecord::default()
        };
        self.is_tracking &= duration < MAX_FRAME_INTERVAL;
        if !self.is_tracking {
            return;
        }
        let (filter, noise) = (&mut self.filter, &mut self.process_noise);
        let interval =
            (self.sensors).interpolate_interval(&filter.camera, timestamp - duration, duration);
        predict_state(filter, duration, interval.as_ref());
        self.current.inertial_pose = interval
            .is_some()
            .then(|| filter.camera.compute_mat_view().pose);
        if self.previous.mat.is_none() {
            // Only the mat's innovations adapt these.
            noise.raise_scale(NoiseSource::HandRotation, TURNING_ROTATION_SCALE);
            noise.raise_scale(NoiseSource::HandTranslation, TURNING_TRANSLATION_SCALE);
            noise.reset_scales(&[NoiseSource::MatMotion]);
        }
        self.current.is_inertial_continuous = interval.is_some()
            && (self.previous.mat.is_some() || self.previous.is_inertial_continuous)
            && noise.get_scale(NoiseSource::Gyroscope) < MAX_RELIABLE_SCALE;
        noise.add_to_filter(filter, duration, interval.is_some());
        filter.add_noise(
            HEIGHTS,
            &self.surface_prior.covariance,
            HEIGHT_DRIFT * duration,
        );
    }

    /// Updates the state from the room in `pyramid`, and returns the estimate for this frame.
    /// `visible_fraction` is how much of the mat the filter expects in the frame.
    pub fn finish_frame(
        &mut self,
        pyramid: Option<ImagePyramid>,
        visible_fraction: f64,
    ) -> Option<WorldEstimate> {
        if let Some(pyramid) = pyramid {
            if self.is_room_redundant(visible_fraction) {
                self.current.landmark_count = self.previous.landmark_count;
            } else if self.is_tracking {
                self.measure_room(pyramid);
            }
            self.flow_estimator.store_frame(pyramid);
        }
        let estimate = self.compute_estimate(visible_fraction);
        self.current.has_estimate = estimate.is_some();
        self.previous = self.current;
        estimate
    }

    /// Returns true if the room can be skipped in this frame, because the whole mat is in view.
    fn is_room_redundant(&self, visible_fraction: f64) -> bool {
        let angular_speed = self.filter.camera.get_vector(ANGULAR_VELOCITY).norm();
        !self.current.measured_count.is_multiple_of(ROOM_INTERVAL)
            && visible_fraction > MIN_DOMINANT_FRACTION
            && angular_speed < MAX_STEADY_SPEED
    }

    fn measure_room(&mut self, pyramid: ImagePyramid) {
        let is_measured = self.current.mat.is_some();
        let was_observed = self.previous.mat.is_some() || self.is_room_visible();
        let is_precise = is_measured || (self.current.inertial_pose.is_some() && was_observed);
        let search_radius = if is_precise {
            NARROW_SEARCH_RADIUS
        } else {
            WIDE_SEARCH_RADIUS
        };
        let (filter, noise) = (&mut self.filter, &mut self.process_noise);
        let evidence = self.room_map.update_filter(filter, pyramid, search_radius);
        self.current.landmark_count = evidence.inlier_count;
        let is_contradicted =
            evidence.outlier_count > evidence.inlier_count.max(MIN_LANDMARK_COUNT);
        match (is_measured, is_contradicted) {
            (true, true) => noise.raise_scale(NoiseSource::MatMotion, SLIDING_SCALE),
            (false, true) => noise.scale_sensor_noise(filter, CONTRADICTION_FACTOR),
            (false, false) if evidence.inlier_count > MIN_LANDMARK_COUNT => {
                noise.scale_sensor_noise(filter, AGREEMENT_FACTOR)
            }
            _ => {}
        }
        (self.room_map).add_landmarks(filter, pyramid, is_measured.then_some(self.half_size));
    }

    fn compute_mat_view(&self) -> MatView {
        let is_extrapolated = self.current.inertial_pose.is_none() && self.previous.mat.is_some();
        let exposure_fraction =
            self.filter.camera.exposure.exposure_seconds / self.current.duration;
        MatView {
            blur_gain: if is_extrapolated {
                VELOCITY_ERROR_RATIO * exposure_fraction
            } else {
                0.0
            },
            view: self.filter.camera.compute_mat_view(),
            half_size: self.half_size,
            heights: self.filter.heights,
        }
    }
}
