//! Low-latency pose smoothing: a Kalman filter followed by a jitter filter.

use super::jitter_filter::JitterFilter;
use super::kalman_filter::PositionKalmanFilter;
use super::pnp::PnpSolution;
use super::rigid_transform::RigidTransform;

/// The state of both filters, or `None` before the first pose.
#[derive(Default)]
pub struct PoseFilter(Option<(PositionKalmanFilter, JitterFilter)>);

impl PoseFilter {
    /// Returns the filtered pose of `solution`. `residual_variance` scales its covariance: observed
    /// over predicted measurement variance.
    pub fn filter_pose(
        &mut self,
        solution: &PnpSolution,
        residual_variance: f64,
    ) -> RigidTransform {
        let pose = solution.pose;
        let Some(covariance) = solution
            .information
            .cholesky()
            .map(|cholesky| cholesky.inverse() * residual_variance)
        else {
            self.0 = None;
            return pose;
        };
        if let Some((kalman_filter, jitter_filter)) = &mut self.0
            && let Some(smoothed_pose) = kalman_filter.update(&pose, &covariance)
        {
            return jitter_filter.update(&smoothed_pose, &covariance);
        }
        self.0 = Some((
            PositionKalmanFilter::new(&pose, &covariance),
            JitterFilter::new(pose),
        ));
        pose
    }
}
