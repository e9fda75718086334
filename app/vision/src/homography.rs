//! Homographies between planes.

use nalgebra::{Matrix2, Matrix3, Vector2};

pub type Point = Vector2<f64>;
/// Unless stated otherwise, maps marker coordinates to frame pixels, with a positive third
/// coordinate in front of the camera.
pub type Homography = Matrix3<f64>;

#[inline]
pub fn transform_point(homography: &Homography, point: Point) -> Point {
    let homogeneous_point = homography * point.push(1.0);
    homogeneous_point.xy() / homogeneous_point.z
}

/// Returns the Jacobian of `homography` at `point`.
#[inline]
pub fn compute_jacobian(homography: &Homography, point: Point) -> Matrix2<f64> {
    let homogeneous_point = homography * point.push(1.0);
    let perspective_term =
        homogeneous_point.xy() / homogeneous_point.z * homography.fixed_view::<1, 2>(2, 0);
    (homography.fixed_view::<2, 2>(0, 0) - perspective_term) / homogeneous_point.z
}

pub fn from_affine(linear: Matrix2<f64>, translation: Point) -> Homography {
    let mut homography = linear.to_homogeneous();
    homography.set_column(2, &translation.push(1.0));
    homography
}

/// Returns the corners of a centred rectangle of `half_size`, clockwise from the top left.
pub fn compute_corners(half_size: Point) -> [Point; 4] {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|(x, y)| Point::new(x * half_size.x, y * half_size.y))
}
