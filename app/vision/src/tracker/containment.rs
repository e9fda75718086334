//! Tests whether a tracked marker is only a part of another marker's image, such as a card cropped
//! from its mat.

use nalgebra::Matrix2;

use crate::homography::{Homography, Point, compute_jacobian, transform_point};
use crate::reference::ReferenceImage;

/// The number of cells along each side of the inner marker.
const GRID_SIZE: u32 = 16;
/// Two markers of similar size may be one mat that two stories share, so neither counts as the
/// inner one.
const MAX_AREA_RATIO: f64 = 0.7;
const MIN_CORRELATION: f64 = 0.6;

/// Returns true if `outer` contains the image of `inner` at `inner`'s position in the frame. Each
/// argument is a reference image and its marker-to-frame homography.
pub fn is_printed_within(
    (inner, inner_to_frame): (&ReferenceImage, &Homography),
    (outer, outer_to_frame): (&ReferenceImage, &Homography),
) -> bool {
    let Some(frame_to_outer) = outer_to_frame.try_inverse() else {
        return false;
    };
    let inner_to_outer = frame_to_outer * inner_to_frame;
    let area_scale = compute_jacobian(&inner_to_outer, Point::zeros())
        .determinant()
        .abs();
    if area_scale * inner.half_size.product() > MAX_AREA_RATIO * outer.half_size.product() {
        return false;
    }
    let spacing = 2.0 * inner.half_size / f64::from(GRID_SIZE);
    let footprint = spacing.min() / 4.0;
    let sample_both = |point: Point| {
        let outer_point = transform_point(&inner_to_outer, point);
        let outer_grey = outer.sample_grey(outer_point, footprint * area_scale.sqrt())?;
        Some(Point::new(inner.sample_grey(point, footprint)?, outer_grey))
    };
    // Differences across each cell are correlated, so a similar layout of light and dark is no match.
    let (mut cell_count, mut covariance) = (0, Matrix2::zeros());
    for index in 0..GRID_SIZE * GRID_SIZE {
        let cell = Point::new((index % GRID_SIZE).into(), (index / GRID_SIZE).into());
        let [start, end] = [0.2, 0.8].map(|fraction| {
            sample_both(cell.add_scalar(fraction).component_mul(&spacing) - inner.half_size)
        });
        if let (Some(start), Some(end)) = (start, end) {
            cell_count += 1;
            covariance += (end - start) * (end - start).transpose();
        }
    }
    2 * cell_count > GRID_SIZE * GRID_SIZE
        && covariance.m12 > MIN_CORRELATION * (covariance.m11 * covariance.m22).sqrt()
}
