//! The intrinsics of a pinhole camera.

use nalgebra::Matrix2;

use crate::homography::{Homography, Point, from_affine};

#[derive(Clone, Copy)]
pub struct CameraIntrinsics {
    /// The focal length in pixels.
    pub focal_length: f64,
    pub principal_point: Point,
}

impl CameraIntrinsics {
    pub fn matrix(&self) -> Homography {
        from_affine(
            Matrix2::identity() * self.focal_length,
            self.principal_point,
        )
    }
}
