//! A constant-velocity Kalman filter on the camera's position.
//!
//! Handheld rotation is abrupt but measured precisely, so it is not filtered. Position is measured
//! less precisely and changes smoothly.

use nalgebra::{Matrix3, Matrix3x6, Matrix6, Matrix6x3, Vector3, Vector6};

use super::rigid_transform::RigidTransform;

/// The standard deviation of the camera's velocity change per frame, as a fraction of its distance
/// from the marker.
const ACCELERATION_SIGMA: f64 = 0.0005;
/// The standard deviation of the initial velocity, in the same units.
const INITIAL_SPEED_SIGMA: f64 = 0.05;
/// The squared normalised innovation above which motion counts as abrupt.
const INNOVATION_THRESHOLD: f64 = 6.0;

/// The state and covariance of the camera's position and velocity, in marker coordinates.
pub struct PositionKalmanFilter {
    state: Vector6<f64>,
    covariance: Matrix6<f64>,
}

impl PositionKalmanFilter {
    /// Initialises from `pose`. `pose_covariance` is the covariance of a pose increment.
    pub fn new(pose: &RigidTransform, pose_covariance: &Matrix6<f64>) -> Self {
        let (position, (measurement_covariance, _)) = (
            pose.camera_position(),
            compute_position_covariance(pose, pose_covariance),
        );
        let mut covariance = Matrix6::identity() * (INITIAL_SPEED_SIGMA * position.norm()).powi(2);
        covariance
            .fixed_view_mut::<3, 3>(0, 0)
            .copy_from(&measurement_covariance);
        Self {
            state: Vector6::new(position.x, position.y, position.z, 0.0, 0.0, 0.0),
            covariance,
        }
    }

    /// Runs one predict and update step, and returns `pose` corrected within `pose_covariance`.
    pub fn update(
        &mut self,
        pose: &RigidTransform,
        pose_covariance: &Matrix6<f64>,
    ) -> Option<RigidTransform> {
        let (position, (measurement_covariance, cross_covariance)) = (
            pose.camera_position(),
            compute_position_covariance(pose, pose_covariance),
        );
        let mut transition = Matrix6::identity();
        transition.fixed_view_mut::<3, 3>(0, 3).fill_with_identity();
        let state = transition * self.state;
        let process_noise =
            |variance: f64| Matrix6::from_fn(|i, j| if i % 3 == j % 3 { variance } else { 0.0 });
        let mut covariance = transition * self.covariance * transition.transpose()
            + process_noise((ACCELERATION_SIGMA * position.norm()).powi(2));

        let innovation: Vector3<f64> = position - state.fixed_rows::<3>(0);
        let invert_innovation_covariance = |covariance: &Matrix6<f64>| {
            Some(
                (covariance.fixed_view::<3, 3>(0, 0) + measurement_covariance)
                    .cholesky()?
                    .inverse(),
            )
        };
        let normalised_innovation =
            innovation.dot(&(invert_innovation_covariance(&covariance)? * innovation));
        covariance += process_noise(
            innovation.norm_squared()
                * (1.0 - INNOVATION_THRESHOLD / normalised_innovation).max(0.0),
        );

        let innovation_information = invert_innovation_covariance(&covariance)?;
        let gain = covariance.fixed_columns::<3>(0) * innovation_information;
        let covariance = covariance - gain * covariance.fixed_rows::<3>(0);
        self.state = state + gain * innovation;
        self.covariance = (covariance + covariance.transpose()) / 2.0;
        Some(pose.apply_increment(cross_covariance * (innovation_information * -innovation)))
    }
}

/// Returns the covariance of the camera position, and its cross-covariance with a pose increment.
fn compute_position_covariance(
    pose: &RigidTransform,
    pose_covariance: &Matrix6<f64>,
) -> (Matrix3<f64>, Matrix6x3<f64>) {
    let negated_inverse_rotation = -pose.rotation.inverse().to_rotation_matrix().into_inner();
    let mut jacobian = Matrix3x6::zeros();
    jacobian
        .fixed_columns_mut::<3>(0)
        .copy_from(&(negated_inverse_rotation * pose.translation.cross_matrix()));
    jacobian
        .fixed_columns_mut::<3>(3)
        .copy_from(&negated_inverse_rotation);
    let cross_covariance = pose_covariance * jacobian.transpose();
    (jacobian * cross_covariance, cross_covariance)
}
