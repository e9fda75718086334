//! Rectifies a mat to a fronto-parallel view. Tiles on it then have a known scale and no tilt, so a
//! few synthetic views of each suffice for detection.

use nalgebra::Matrix2;

use super::features::MARGIN;
use crate::homography::{Homography, Point, compute_jacobian, from_affine};
use crate::luma_image::LumaImage;
use crate::pyramid::{ImagePyramid, compute_level_to_frame};

/// The rectified mat's width in pixels.
pub const RECTIFIED_MAT_WIDTH: f64 = 560.0;
/// A tall mat is cropped at this many mat widths from its centre, to bound the cost.
const MAX_HALF_EXTENT: f64 = 0.75;
/// The margin around the mat, in mat widths, that includes tiles lying partly off it.
const MAT_MARGIN: f64 = 0.1;

/// Warps the mat located by `to_frame` into `output`, and returns the homography from `output` to
/// frame pixels.
pub fn rectify_mat(
    pyramid: ImagePyramid,
    to_frame: &Homography,
    half_size: Point,
    output: &mut LumaImage,
) -> Homography {
    let half_extent = half_size
        .inf(&Point::repeat(MAX_HALF_EXTENT))
        .add_scalar(MAT_MARGIN);
    let centre = (half_extent * RECTIFIED_MAT_WIDTH).add_scalar(MARGIN as f64);
    output.resize(2 * centre.x as usize, 2 * centre.y as usize);
    let to_frame = to_frame
        * from_affine(
            Matrix2::identity() / RECTIFIED_MAT_WIDTH,
            -centre / RECTIFIED_MAT_WIDTH,
        );
    let minification = compute_jacobian(&to_frame, centre)
        .determinant()
        .abs()
        .sqrt();
    let level = (minification.log2() as usize).min(pyramid.coarsest_level());
    let image = pyramid.level(level);
    let to_level = (compute_level_to_frame(level)
        .try_inverse()
        .unwrap_or_default()
        * to_frame)
        .cast::<f32>();
    let step = to_level.column(0).into_owned();
    for y in 0..output.height {
        let start = to_level.column(1) * y as f32 + to_level.column(2);
        for (x, pixel) in (0u16..).zip(output.row_mut(y)) {
            let projected = start + step * f32::from(x);
            let inverse_depth = 1.0 / projected.z;
            let grey =
                image.sample_bilinear(projected.x * inverse_depth, projected.y * inverse_depth);
            *pixel = grey.filter(|_| projected.z > 0.0).unwrap_or(128);
        }
    }
    to_frame
}
