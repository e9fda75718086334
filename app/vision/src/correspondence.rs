//! Point correspondences between a marker and a frame, and their reprojection errors.

use nalgebra::Matrix2;

use crate::homography::{Homography, Point, transform_point};

/// A marker point and its measured position in the frame.
#[derive(Clone, Copy)]
pub struct Correspondence {
    pub marker_point: Point,
    pub image_point: Point,
    /// The inverse covariance of `image_point`. It has rank 1 on a straight edge.
    pub information: Matrix2<f64>,
    /// The robust weight from the last fit, from 0 for an outlier to 1.
    pub weight: f64,
}

impl Correspondence {
    /// Returns the squared reprojection error in pixels, along the constrained directions only.
    pub fn squared_pixel_error(&self, homography: &Homography) -> f64 {
        self.squared_mahalanobis_error(homography) / self.information.trace()
    }

    /// Returns the squared reprojection error in standard deviations.
    pub fn squared_mahalanobis_error(&self, homography: &Homography) -> f64 {
        let residual = self.image_point - transform_point(homography, self.marker_point);
        residual.dot(&(self.information * residual))
    }
}

/// Returns the robustly weighted sum of the squared Mahalanobis errors under `homography`.
pub fn compute_reprojection_cost(
    correspondences: &[Correspondence],
    homography: &Homography,
) -> f64 {
    correspondences
        .iter()
        .map(|correspondence| {
            correspondence.weight * correspondence.squared_mahalanobis_error(homography)
        })
        .sum()
}
