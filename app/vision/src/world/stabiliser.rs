//! Turns the filter's estimate into the view that is drawn: steady while the camera is stationary,
//! and without a jump when the estimate is corrected.

use nalgebra::{Isometry3, Matrix6, Vector3};

use super::model_selection::{CalibrationPriors, ModelSelector};
use super::view::{MatView, MatViewMatrix};
use crate::pose::{JitterFilter, RigidTransform};

/// A view is new if the mat's normal has changed by this many radians. A repeated view has the same
/// errors, which would make a stationary stage creep, so the calibration is then held.
const MIN_VIEW_CHANGE: f64 = 0.01;
const MAX_VIEW_REPEATS: u32 = 8;
/// A deferred correction is spread over `BLEND_SECONDS` times the square root of its angular size:
/// 0.4 s for a hundredth of a radian.
const BLEND_SECONDS: f64 = 4.0;
const MAX_BLEND_SECONDS: f64 = 1.0;

#[derive(Default)]
pub struct Stabiliser {
    model_selector: ModelSelector,
    /// The view whose lens and heights are held.
    held_view: Option<MatView>,
    last_view_normal: Vector3<f64>,
    repeat_count: u32,
    jitter_filter: Option<JitterFilter>,
    /// The part of a correction that is not yet applied, in mat coordinates.
    pending_correction: Isometry3<f64>,
    /// The seconds over which it is applied.
    remaining_seconds: f64,
}

impl Stabiliser {
    /// Returns true if the camera has been stationary for long enough that the calibration is held.
    pub fn is_view_repeated(&self) -> bool {
        self.held_view.is_some()
    }

    /// Returns the last drawn view, if the calibration is held and `view` is stationary.
    pub fn get_stationary_view(&self, view: &MatView) -> Option<MatView> {
        let mut held_view = self.held_view.filter(|_| view.is_stationary())?;
        let distortion = &mut held_view.view.distortion;
        (
            distortion.angular_velocity,
            distortion.angular_acceleration,
            distortion.velocity,
        ) = Default::default();
        Some(held_view)
    }

    /// Spreads the change from `predicted_pose` to `corrected_pose` over the next frames.
    pub fn defer_correction(
        &mut self,
        predicted_pose: &RigidTransform,
        corrected_pose: &RigidTransform,
    ) {
        let correction = corrected_pose
            .to_isometry()
            .inv_mul(&predicted_pose.to_isometry())
            * self.pending_correction;
        // A rotation moves a toy by about half a mat width per radian.
        let displacement = correction.translation.vector.norm() + correction.rotation.angle() / 2.0;
        let angular_size = displacement / corrected_pose.translation.norm();
        self.remaining_seconds = (BLEND_SECONDS * angular_size.sqrt()).min(MAX_BLEND_SECONDS);
        self.pending_correction = correction;
    }

    /// Applies the deferred correction at once.
    pub fn finish_correction(&mut self) {
        self.remaining_seconds = 0.0;
    }

    /// Counts a repeat of the view, or releases the held calibration if `view` is new or contradicts it.
    pub fn check_repetition(&mut self, view: &MatView, covariance: &MatViewMatrix) {
        let normal = view.view.pose.normal();
        let is_outdated = (self.held_view)
            .is_some_and(|held_view| view.has_other_calibration(&held_view, covariance));
        if is_outdated || (normal - self.last_view_normal).norm() > MIN_VIEW_CHANGE {
            (self.last_view_normal, self.repeat_count, self.held_view) = (normal, 0, None);
        }
        self.repeat_count = self.repeat_count.saturating_add(1);
    }

    /// Returns `view` conditioned on the held calibration, or on the probable simpler models.
    pub fn simplify_view(
        &mut self,
        view: &MatView,
        covariance: &MatViewMatrix,
        priors: CalibrationPriors,
    ) -> MatView {
        (self.model_selector).simplify_view(view, covariance, priors, self.held_view.as_ref())
    }

    /// Returns `view` as it is drawn, `duration` seconds after the last. `pose_covariance` is that of
    /// the pose from this frame's patches, if the mat was measured.
    pub fn smooth_view(
        &mut self,
        mut view: MatView,
        pose_covariance: Option<Matrix6<f64>>,
        duration: f64,
    ) -> MatView {
        // A blurred measurement is so noisy that the filter would hold a moving pose.
        match (
            &mut self.jitter_filter,
            pose_covariance.filter(|_| !view.is_blurred()),
        ) {
            (Some(filter), Some(covariance)) => {
                view.view.pose = filter.update(&view.view.pose, &covariance)
            }
            (filter, covariance) => *filter = covariance.map(|_| JitterFilter::new(view.view.pose)),
        }
        self.held_view = (self.repeat_count >= MAX_VIEW_REPEATS).then_some(view);

        let pose = &mut view.view.pose;
        let retained_fraction = (1.0 - duration / self.remaining_seconds).max(0.0);
        self.remaining_seconds = (self.remaining_seconds - duration).max(0.0);
        self.pending_correction = Isometry3::new(
            self.pending_correction.translation.vector * retained_fraction,
            self.pending_correction.rotation.scaled_axis() * retained_fraction,
        );
        *pose = RigidTransform::from_isometry(pose.to_isometry() * self.pending_correction);
        view
    }
}
