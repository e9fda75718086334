//! The world tracker's handling of an aligned mat: initialisation, the update, and checking the
//! IMU against it.

use super::{FrameRecord, MatRecord, SETTLING_FRAMES, WorldTracker};
use crate::correspondence::Correspondence;
use crate::homography::Point;
use crate::patch_tracking::MarkerAlignment;
use crate::pose::RigidTransform;
use crate::pyramid::ImagePyramid;
use crate::world::drift_search::list_drifted_views;
use crate::world::mat_update::{MatMeasurement, UpdateError};
use crate::world::noise_source::NoiseSource;
use crate::world::stabiliser::Stabiliser;
use crate::world::state::{ANGULAR_VELOCITY, POSITION};
use crate::world::view::MatView;

/// The standard deviation of each vector of the dynamic state at initialisation.
const INITIAL_SIGMAS: [f64; 7] = [0.2, 0.5, 1.0, 0.5, 5.0, 0.0, 0.0];
/// The standard deviation of an angular velocity from the image's flow, in rad/s.
const FLOW_SIGMA: f64 = 0.25;
/// The filter cannot converge to a measurement that is this many radians from the prediction.
const MAX_CORRECTION: f64 = 0.35;
/// With less of the mat in view, the rotation of its planar pose is unreliable.
const MIN_COMPARABLE_FRACTION: f64 = 0.7;
/// The first frames are linearised far from the true calibration, so their variance is increased by
/// this factor, which halves with each.
const INITIAL_VARIANCE_FACTOR: f64 = 30.0;
/// The readout multiplies a motion that the first frames know badly, so they overstate what they say
/// about it. Each adds a power of this fraction of its prior variance.
const READOUT_RELAXATION: f64 = 0.7;
/// A gyroscope whose noise grows by this factor in one frame had a glitch. That biases the readout
/// too, so calibration resumes as after this many frames.
const GLITCH_GROWTH: f64 = 10.0;
const GLITCH_MEASUREMENT_COUNT: i32 = 4;
/// A blurred mat is not reacquired while its rotation would be more uncertain than this many
/// radians. The limit grows by the following fraction with each rejected frame.
const MAX_TENTATIVE_SIGMA: f64 = 0.012;
const TENTATIVE_SIGMA_GROWTH: f64 = 0.07;
/// A repeated view has the same errors, so it says this much as a new one about the calibration.
const REPEATED_VIEW_WEIGHT: f64 = 0.02;
/// In pixels.
const MAX_PRECISE_ERROR: f64 = 0.7;
/// A sensor whose noise has grown by this factor predicts no better than the motion model.
const MAX_SENSOR_NOISE_SCALE: f64 = 300.0;

impl WorldTracker {
    /// Returns the views at which to look for a returning mat that is not at the predicted pose.
    pub fn list_drifted_views(&mut self) -> impl Iterator<Item = MatView> + use<> {
        let views = self.previous.mat.is_none().then(|| {
            let (view, covariance, _) =
                (self.mat_updater).compute_distribution(&self.filter, self.half_size);
            list_drifted_views(view, &covariance)
        });
        views.into_iter().flatten()
    }

    /// Prepares the filter for `alignment`, to which a pinhole camera at `planar_pose` was fitted.
    /// Returns the filter's view at that pose, or `None` if the alignment is a false match.
    pub fn acquire_mat(
        &mut self,
        alignment: &MarkerAlignment,
        planar_pose: &RigidTransform,
        pyramid: ImagePyramid,
    ) -> Option<MatView> {
        let is_near = (self.get_mat_view())
            .is_some_and(|view| is_prediction_near(&view, alignment, planar_pose));
        let is_returning = self.is_tracking && self.previous.mat.is_none();
        if is_returning && !is_near && !alignment.is_detected {
            return None;
        }
        // Without a gyroscope, a pose that did not lead to the mat has drifted beyond its covariance.
        let has_drifted =
            is_returning && alignment.is_detected && self.current.inertial_pose.is_none();
        if !is_near || has_drifted {
            self.initialise_pose(planar_pose);
            self.initialise_motion(alignment.correspondences, pyramid);
        }
        let mut mat_view = self.compute_mat_view();
        mat_view.view.pose = *planar_pose;
        Some(mat_view)
    }

    /// Updates the state from an acquired `alignment`. Returns false if it was rejected.
    pub fn measure_mat(
        &mut self,
        alignment: &MarkerAlignment,
        planar_pose: &RigidTransform,
    ) -> bool {
        let is_tentative = self.previous.mat.is_none() && self.compute_mat_view().is_blurred();
        let growth = 1.0 + TENTATIVE_SIGMA_GROWTH * f64::from(self.rejection_count);
        let measurement = MatMeasurement {
            matches: alignment.matches,
            half_size: self.half_size,
            surface_prior: &self.surface_prior,
            variance_factor: 1.0 + INITIAL_VARIANCE_FACTOR * 0.5f64.powi(self.measurement_count),
            calibration_weight: if self.stabiliser.is_view_repeated() {
                REPEATED_VIEW_WEIGHT
            } else {
                1.0
            },
            is_returning: self.previous.measured_count < SETTLING_FRAMES,
            max_rotation_sigma: is_tentative.then_some(MAX_TENTATIVE_SIGMA * growth),
        };
        self.measurement_count = self.measurement_count.saturating_add(1);
        let gyroscope_scale = self.process_noise.get_scale(NoiseSource::Gyroscope);
        let result = (self.mat_updater).update_filter(
            &mut self.filter,
            &mut self.process_noise,
            &measurement,
        );
        if result == Err(UpdateError::Rejected) {
            self.rejection_count += u32::from(!self.current.has_rejection);
            self.current.has_rejection = true;
            return false;
        }
        if result.is_err() || !self.lens_prior.is_lens_plausible(&self.filter) {
            self.reset_camera(self.lens_prior);
            self.initialise_pose(planar_pose);
        }
        let mat_view = self.compute_mat_view();
        let stationary_view = self.stabiliser.get_stationary_view(&mat_view);
        self.current.mat = Some(MatRecord {
            camera_rotation: self.filter.camera.rotation,
            was_predicted: self.current.inertial_pose.is_some_and(|pose| {
                pose.translation.angle(&mat_view.view.pose.translation)
                    * self.intrinsics.focal_length
                    < MAX_PRECISE_ERROR
            }),
            pose_covariance: result.ok(),
            stationary_view: stationary_view.and_then(|view| {
                Some(view.apply_increment(&self.mat_updater.fit_pose(&view, alignment.matches)?))
            }),
        });
        self.current.measured_count = self.previous.measured_count.saturating_add(1);
        self.rejection_count = 0;
        if self.process_noise.get_scale(NoiseSource::Gyroscope) > GLITCH_GROWTH * gyroscope_scale {
            self.measurement_count = self.measurement_count.min(GLITCH_MEASUREMENT_COUNT);
        }
        (self.lens_prior).relax_readout(
            &mut self.filter,
            READOUT_RELAXATION.powi(self.measurement_count),
        );
        (self.filter.camera.exposure).update_exposure(&alignment.blur_residual);
        self.check_sensors();
        true
    }

    /// Starts a new world frame at the mat. The lens, the paper's shape and the gyroscope's
    /// calibration are retained.
    fn initialise_pose(&mut self, pose: &RigidTransform) {
        for (index, sigma) in INITIAL_SIGMAS.into_iter().enumerate() {
            self.filter.reset_components(3 * index, &[(0.0, sigma); 3]);
        }
        let camera = &mut self.filter.camera;
        (camera.rotation, camera.is_accelerometer_used) = (pose.rotation, false);
        let lever_arm = pose.rotation.inverse() * camera.get_lever_arm();
        camera.set_vector(POSITION, pose.camera_position() - lever_arm);
        self.sensors.reject_accelerometer();
        self.process_noise.reset_scales(&NoiseSource::ALL);
        self.room_map.clear();
        self.stabiliser = Stabiliser::default();
        // A new world frame has no drift to settle.
        self.previous = FrameRecord {
            measured_count: SETTLING_FRAMES,
            ..FrameRecord::default()
        };
        self.is_tracking = true;
    }

    /// Sets the angular velocity from the image's flow at `correspondences`.
    fn initialise_motion(&mut self, correspondences: &[Correspondence], pyramid: ImagePyramid) {
        let pixels = correspondences
            .iter()
            .map(|correspondence| correspondence.image_point);
        let centre = pixels.sum::<Point>() / correspondences.len() as f64;
        if let Some(flow) = self.flow_estimator.measure_flow(pyramid, centre) {
            let view = self.filter.camera.compute_world_view();
            let [start, end] =
                [centre - flow, centre].map(|pixel| view.compute_ray(pixel).normalize());
            let angular_velocity: [f64; 3] = (start.cross(&end) / self.current.duration).into();
            (self.filter).reset_components(
                ANGULAR_VELOCITY,
                &angular_velocity.map(|mean| (mean, FLOW_SIGMA)),
            );
        }
    }

    /// Starts to use each inertial sensor that agrees with the mat, and stops using one that does not.
    fn check_sensors(&mut self) {
        use NoiseSource::{Accelerometer, FrameTiming, Gyroscope};
        let (filter, sensors, noise) =
            (&mut self.filter, &mut self.sensors, &mut self.process_noise);
        if noise.get_scale(Gyroscope) > MAX_SENSOR_NOISE_SCALE {
            sensors.reject_gyroscope();
            noise.reset_scales(&[Gyroscope, FrameTiming, Accelerometer]);
        } else if noise.get_scale(Accelerometer) > MAX_SENSOR_NOISE_SCALE {
            sensors.reject_accelerometer();
            noise.reset_scales(&[Accelerometer]);
        }
        let FrameRecord {
            timestamp,
            duration,
            ..
        } = self.current;
        if let Some(previous) = &self.previous.mat {
            let rotation = previous.camera_rotation / filter.camera.rotation;
            sensors.align_gyroscope(
                filter,
                rotation.scaled_axis() / duration,
                [timestamp - duration, timestamp],
            );
        }
        sensors.align_accelerometer(filter, timestamp);
    }
}

/// Returns true if the filter can converge from `mat_view` to `alignment`.
fn is_prediction_near(
    mat_view: &MatView,
    alignment: &MarkerAlignment,
    planar_pose: &RigidTransform,
) -> bool {
    let is_near = |correspondence: &Correspondence| {
        let (point, _) = mat_view.locate_point(correspondence.marker_point);
        point.angle(&mat_view.view.compute_ray(correspondence.image_point)) < MAX_CORRECTION
    };
    alignment.correspondences.iter().all(is_near)
        && (alignment.visible_fraction < MIN_COMPARABLE_FRACTION
            || planar_pose.rotation.angle_to(&mat_view.view.pose.rotation) < MAX_CORRECTION)
}
