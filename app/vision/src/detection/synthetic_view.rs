//! Renders the synthetic affine views of a marker from which its descriptors are extracted.

use nalgebra::Matrix2;

use super::features::MARGIN;
use crate::homography::{Homography, Point, compute_corners, from_affine};
use crate::luma_image::LumaImage;
use crate::reference::ReferenceImage;

/// Renders `reference` into `canvas` under the marker-to-view map `linear`, on a background of its
/// mean intensity. Returns the view-to-marker homography, or `None` if `linear` is singular.
pub fn render_affine_view(
    reference: &ReferenceImage,
    linear: Matrix2<f64>,
    canvas: &mut LumaImage,
) -> Option<Homography> {
    let inverse = linear.try_inverse()?;
    let view_corners = compute_corners(reference.half_size).map(|corner| linear * corner);
    let centre = view_corners
        .iter()
        .fold(Point::zeros(), |a, b| a.sup(b))
        .add_scalar(MARGIN as f64);
    let view_to_marker = from_affine(inverse, -inverse * centre);
    let sampler = reference.create_sampler(&view_to_marker, centre);

    canvas.resize(
        ((2.0 * centre.x) as usize).next_multiple_of(8),
        (2.0 * centre.y) as usize,
    );
    canvas.pixels.fill(reference.mean_intensity());
    let mut row_buffer = vec![0.0; canvas.width];
    for y in 0..canvas.height {
        // The marker covers the columns where both of its coordinates are within bounds.
        let start = inverse * (Point::new(0.0, y as f64) - centre);
        let (mut left, mut right) = (0.0, canvas.width as f64);
        for axis in 0..2 {
            let intersect_edge =
                |side: f64| (side * reference.half_size[axis] - start[axis]) / inverse[(axis, 0)];
            (left, right) = (
                intersect_edge(-1.0).min(intersect_edge(1.0)).max(left),
                intersect_edge(-1.0).max(intersect_edge(1.0)).min(right),
            );
        }
        let columns = left.ceil() as usize..right.ceil() as usize;
        if !columns.is_empty() {
            let length = columns.len().next_multiple_of(4);
            sampler.render(&mut row_buffer[..length], length, (columns.start, y));
            for (pixel, grey) in canvas.row_mut(y)[columns].iter_mut().zip(&row_buffer) {
                *pixel = (grey + 0.5) as u8;
            }
        }
    }
    Some(view_to_marker)
}
