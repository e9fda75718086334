//! Decides whether the filter's pose can be drawn, and reports it.

use std::array::from_fn;
use std::ops::Range;

use super::{SETTLING_FRAMES, WorldTracker};
use crate::frame_distortion::FrameDistortion;
use crate::height_field::HeightField;
use crate::tracking_result::{Pose, WorldAnchor};
use crate::world::state::ANGULAR_VELOCITY;
use crate::world::view::MatView;

/// Uncertainty is the standard deviation of the mat's position over its distance. Confidence falls
/// from 1 to 0 over this range.
const UNCERTAINTY_RANGE: Range<f64> = 0.15..0.25;
/// Errors are obvious against the mat itself, so a lower range applies when this fraction of it
/// should be in view.
const MIN_NOTICEABLE_FRACTION: f64 = 0.15;
const NOTICEABLE_UNCERTAINTY_RANGE: Range<f64> = 0.06..0.1;
/// The number of landmarks that can hold the pose without a gyroscope.
const MIN_SUPPORTING_LANDMARKS: usize = 6;
/// A turn faster than this, in rad/s, blurs the landmarks and hides a correction.
const FAST_TURN_SPEED: f64 = 0.8;
/// A correction is hidden only while less than this fraction of the mat is in view.
const MAX_ENTERING_FRACTION: f64 = 0.33;

/// The view to draw, and how far it can be trusted, from 0 to 1.
pub struct WorldEstimate {
    pub mat_view: MatView,
    pub confidence: f64,
}

impl WorldTracker {
    pub(super) fn compute_estimate(&mut self, visible_fraction: f64) -> Option<WorldEstimate> {
        if !self.is_tracking {
            return None;
        }
        let (mat_view, covariance, _) =
            (self.mat_updater).compute_distribution(&self.filter, self.half_size);
        let (pose, record) = (&mat_view.view.pose, self.current.mat);
        let position_sigma = covariance.fixed_view::<3, 3>(3, 3).trace().sqrt();
        let uncertainty = record.map_or(position_sigma / pose.translation.norm(), |_| 0.0);
        let is_turning = self.filter.camera.get_vector(ANGULAR_VELOCITY).norm() > FAST_TURN_SPEED;
        let is_error_noticeable = visible_fraction > MIN_NOTICEABLE_FRACTION;
        let is_observed = self.current.inertial_pose.is_some()
            || self.current.landmark_count >= MIN_SUPPORTING_LANDMARKS;
        let is_supported = record.is_some()
            || self.current.is_inertial_continuous
            || (is_observed && !is_error_noticeable && !is_turning);
        let Range { start, end } = if is_error_noticeable {
            NOTICEABLE_UNCERTAINTY_RANGE
        } else {
            UNCERTAINTY_RANGE
        };
        self.is_tracking = uncertainty < UNCERTAINTY_RANGE.end;
        if !(is_supported && uncertainty < end) {
            self.stabiliser.finish_correction();
            return None;
        }

        if record.is_some() && is_turning && visible_fraction < MAX_ENTERING_FRACTION {
            self.stabiliser.finish_correction();
        } else if let Some(inertial_pose) = &self.current.inertial_pose
            && self.previous.has_estimate
            && self.current.measured_count <= SETTLING_FRAMES
        {
            self.stabiliser.defer_correction(inertial_pose, pose);
        }
        self.stabiliser.check_repetition(&mat_view, &covariance);
        let mat_view = match record.and_then(|record| record.stationary_view) {
            Some(stationary_view) if self.stabiliser.is_view_repeated() => stationary_view,
            _ => (self.stabiliser).simplify_view(
                &mat_view,
                &covariance,
                (&self.lens_prior, &self.surface_prior.covariance),
            ),
        };
        let pose_covariance = record.and_then(|record| record.pose_covariance);
        let mat_view =
            (self.stabiliser).smooth_view(mat_view, pose_covariance, self.current.duration);
        self.intrinsics = mat_view.view.intrinsics;
        Some(WorldEstimate {
            mat_view,
            confidence: ((end - uncertainty) / (end - start)).min(1.0),
        })
    }
}

impl MatView {
    pub fn create_anchor(&self, marker_index: usize, confidence: f32) -> WorldAnchor {
        let MatView {
            view,
            half_size,
            heights,
            ..
        } = self;
        let distortion = &view.distortion;
        let to_f32 = |value: f64| value as f32;
        WorldAnchor {
            marker_index,
            pose: Pose::new(&view.pose, &view.to_homography(), *half_size),
            confidence,
            height_field: HeightField {
                half_size: half_size.cast().into(),
                heights: from_fn(|row| {
                    from_fn(|column| heights[row * HeightField::COLUMNS + column] as f32)
                }),
            },
            distortion: FrameDistortion {
                radial: distortion.radial as f32,
                readout: distortion.readout.map(to_f32),
                angular_velocity: distortion.angular_velocity.map(to_f32),
                angular_acceleration: distortion.angular_acceleration.map(to_f32),
                velocity: distortion.velocity.map(to_f32),
            },
        }
    }
}
