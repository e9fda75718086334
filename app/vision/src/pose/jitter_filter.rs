//! An adaptive low-pass filter that removes jitter from a stationary camera's pose.
//!
//! Each pose component is averaged while its change is within its noise, so the lag is bounded by a
//! few standard deviations.

use std::ops::Range;

use nalgebra::{Matrix6, Rotation3, Vector3, Vector6};

use super::rigid_transform::RigidTransform;

/// A change well below this many standard deviations is treated as noise.
const NOISE_THRESHOLD: f64 = 4.0;
/// The gain applied to each new pose while the camera is stationary.
const MIN_GAIN: f64 = 0.025;
/// The minimum ratio of a gain to its value in the previous frame.
const MIN_GAIN_DECAY: f64 = 0.8;
/// The index ranges in a pose increment of lateral translation, tilt, in-plane rotation and
/// distance.
const COMPONENT_RANGES: [Range<usize>; 4] = [3..5, 0..2, 2..3, 5..6];

pub struct JitterFilter {
    filtered_pose: RigidTransform,
    /// The last gain of each component.
    gains: [f64; COMPONENT_RANGES.len()],
}

impl JitterFilter {
    pub fn new(filtered_pose: RigidTransform) -> Self {
        Self {
            filtered_pose,
            gains: [1.0; _],
        }
    }

    /// Returns the filtered `pose`. `covariance` is the covariance of a pose increment.
    pub fn update(&mut self, pose: &RigidTransform, covariance: &Matrix6<f64>) -> RigidTransform {
        // Express rotation in marker coordinates, and translation across and along the line of
        // sight.
        let inverse_rotation = pose.rotation.inverse();
        let view_alignment =
            Rotation3::rotation_between(&pose.translation, &Vector3::z()).unwrap_or_default();
        let mut basis = Matrix6::zeros();
        basis
            .fixed_view_mut::<3, 3>(0, 0)
            .copy_from(inverse_rotation.to_rotation_matrix().matrix());
        basis
            .fixed_view_mut::<3, 3>(3, 3)
            .copy_from(view_alignment.matrix());
        let covariance = basis * covariance * basis.transpose();
        let rotation_offset = (inverse_rotation * self.filtered_pose.rotation).scaled_axis();
        let translation_offset =
            view_alignment * (self.filtered_pose.translation - pose.translation);
        let mut offset = Vector6::new(
            rotation_offset.x,
            rotation_offset.y,
            rotation_offset.z,
            translation_offset.x,
            translation_offset.y,
            translation_offset.z,
        );

        let mut total_covariance = covariance;
        for (index, component) in COMPONENT_RANGES.into_iter().enumerate() {
            let normalised_change = component
                .clone()
                .map(|i| offset[i].powi(2) / covariance[(i, i)])
                .sum::<f64>();
            let motion_gain = 1.0
                - 1.0
                    / (1.0
                        + (normalised_change
                            / (component.len() as f64 * NOISE_THRESHOLD * NOISE_THRESHOLD))
                            .powi(3));
            // Lateral motion sets a lower bound on the gains of the other components.
            let min_gain = if index == 0 { MIN_GAIN } else { self.gains[0] };
            // Otherwise the gain decays like that of a running mean.
            let previous_gain = self.gains[index];
            let gain = motion_gain
                .max(min_gain)
                .max(previous_gain * MIN_GAIN_DECAY.max(1.0 / (1.0 + previous_gain)));
            self.gains[index] = gain;
            for i in component {
                offset[i] *= 1.0 - gain;
                total_covariance[(i, i)] +=
                    covariance[(i, i)] * gain * gain / (1.0 - gain).max(1e-6);
            }
        }
        // Moving components compensate for held ones through their covariance, so the marker's
        // projection stays aligned.
        let weighted_offset = total_covariance
            .cholesky()
            .map_or(Vector6::zeros(), |total_covariance| {
                total_covariance.solve(&offset)
            });
        self.filtered_pose = pose.apply_increment(basis.transpose() * covariance * weighted_offset);
        self.filtered_pose
    }
}
