//! The normal equations of the mat's patches, in the components of its view.

use nalgebra::{Matrix6, SMatrix};

use super::filter::add_scaled;
use super::process_noise::PoseInnovation;
use super::state::{DYNAMIC_SIZE, ViewJacobian};
use super::surface_prior::SurfacePrior;
use super::view::{
    HEIGHT_COUNT, MAT_VIEW_SIZE, MatView, MatViewMatrix, MatViewVector, VIEW_SIZE, ViewVector,
};
use crate::correspondence::Correspondence;

/// The standard deviation by which a step of the pose-only fit is damped, so that it converges on a
/// narrow strip of the mat.
const POSE_STEP_SIGMA: f64 = 0.1;

pub struct MatEquations {
    pub information: MatViewMatrix,
    pub gradient: MatViewVector,
}

impl MatEquations {
    /// Linearises `matches`, with their `weights`, at `view`.
    pub fn new(view: &MatView, matches: &[Correspondence], weights: &[f64]) -> Self {
        let (mut information, mut gradient) = (MatViewMatrix::zeros(), MatViewVector::zeros());
        // The upper blocks of `information`: the view's rows of each column.
        let mut view_columns = [ViewVector::zeros(); MAT_VIEW_SIZE];
        let up = -view.view.pose.normal();
        for (correspondence, &weight) in matches.iter().zip(weights) {
            let (point, nodes) = view.locate_point(correspondence.marker_point);
            let Some(projection) = view.view.project_with_jacobians(point, 1.0) else {
                continue;
            };
            let weight = correspondence.information * weight;
            let residual = correspondence.image_point - projection.pixel;
            let weighted_jacobian = (weight * projection.view_jacobian).transpose();
            let [weighted_x, weighted_y] =
                [0, 1].map(|axis| ViewVector::from(weighted_jacobian.column(axis)));
            for (column, derivative) in view_columns
                .iter_mut()
                .zip(projection.view_jacobian.column_iter())
            {
                add_scaled(column, &weighted_x, derivative.x);
                add_scaled(column, &weighted_y, derivative.y);
            }
            let mut view_gradient = gradient.fixed_rows_mut::<VIEW_SIZE>(0);
            view_gradient += weighted_jacobian * residual;

            let height_jacobian = projection.point_jacobian * up;
            let (coupling, weighted_height) = (
                weighted_jacobian * height_jacobian,
                weight * height_jacobian,
            );
            for (column, column_weight) in nodes.map(|(index, weight)| (VIEW_SIZE + index, weight))
            {
                add_scaled(&mut view_columns[column], &coupling, column_weight);
                gradient[column] += column_weight * weighted_height.dot(&residual);
                for (index, row_weight) in nodes {
                    information[(VIEW_SIZE + index, column)] +=
                        row_weight * column_weight * weighted_height.dot(&height_jacobian);
                }
            }
        }
        for (index, column) in view_columns.iter().enumerate() {
            information
                .fixed_view_mut::<VIEW_SIZE, 1>(0, index)
                .copy_from(column);
        }
        information.fill_lower_triangle_with_upper_triangle();
        Self {
            information,
            gradient,
        }
    }

    pub fn compute_pose_covariance(&self) -> Option<Matrix6<f64>> {
        Some(
            self.information
                .fixed_view::<6, 6>(0, 0)
                .cholesky()?
                .inverse(),
        )
    }

    /// Returns the step that fits the pose alone.
    pub fn solve_pose(&self) -> Option<MatViewVector> {
        let damping = Matrix6::identity() / POSE_STEP_SIGMA.powi(2);
        let information = self.information.fixed_view::<6, 6>(0, 0) + damping;
        let pose_step = information
            .cholesky()?
            .solve(&self.gradient.fixed_rows::<6>(0));
        Some(pose_step.fixed_resize(0.0))
    }

    /// Returns how much of the squared residual a change in the paper's shape, with `fraction` of
    /// its `prior` variance, would explain beyond what a change of pose would.
    pub fn score_reshaping(&self, prior: &SurfacePrior, fraction: f64) -> Option<f64> {
        let coupling = self.information.fixed_view::<HEIGHT_COUNT, 6>(VIEW_SIZE, 0);
        let gain = coupling * self.compute_pose_covariance()?;
        let gradient = self.gradient.fixed_rows::<HEIGHT_COUNT>(VIEW_SIZE)
            - gain * self.gradient.fixed_rows::<6>(0);
        let information = self
            .information
            .fixed_view::<HEIGHT_COUNT, HEIGHT_COUNT>(VIEW_SIZE, VIEW_SIZE)
            - gain * coupling.transpose()
            + prior.information / fraction;
        Some(gradient.dot(&information.cholesky()?.solve(&gradient)))
    }

    /// Multiplies the information that no change of pose can explain by `weight`.
    pub fn scale_beyond_pose(&mut self, weight: f64) -> Option<()> {
        if weight < 1.0 {
            let pose_rows: SMatrix<f64, 6, MAT_VIEW_SIZE> =
                self.information.fixed_rows::<6>(0).into();
            let gain = pose_rows.transpose() * self.compute_pose_covariance()? * (1.0 - weight);
            self.gradient = self.gradient * weight + gain * self.gradient.fixed_rows::<6>(0);
            self.information.gemm(1.0, &gain, &pose_rows, weight);
        }
        Some(())
    }

    /// Reduces these equations, which are linearised `step` from the prediction, to a measured pose.
    pub fn compute_pose_innovation(
        &self,
        step: &MatViewVector,
        covariance: &MatViewMatrix,
        view_jacobian: &ViewJacobian,
    ) -> Option<PoseInnovation> {
        let pose_rows = self.information.fixed_rows::<6>(0);
        let pose_covariance = self.compute_pose_covariance()?;
        let to_pose: SMatrix<f64, 6, MAT_VIEW_SIZE> = pose_covariance * pose_rows;
        Some(PoseInnovation {
            difference: to_pose * step + pose_covariance * self.gradient.fixed_rows::<6>(0),
            covariance: to_pose * covariance * to_pose.transpose() + pose_covariance,
            jacobian: to_pose.fixed_columns::<VIEW_SIZE>(0)
                * view_jacobian.fixed_columns::<DYNAMIC_SIZE>(0),
        })
    }
}
