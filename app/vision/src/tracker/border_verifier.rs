//! Verifies that a frame shows a specific tile's border pattern.
//!
//! All tiles share an outline and a white interior, so the patch tracker can keep tracking a tile
//! after another covers it. Correlating the border pattern detects that.

use crate::border::TileBorder;
use crate::homography::{Homography, Point, compute_corners, compute_jacobian, transform_point};
use crate::luma_image::LumaView;
use crate::marker_image::MarkerImage;
use crate::pyramid::{ImagePyramid, compute_level_to_frame};

/// The number of border samples per tile width.
const SAMPLES_PER_WIDTH: u32 = 80;
/// The offsets of three sampling rings, as fractions of the border's thickness.
const RING_OFFSETS: [f64; 3] = [0.3, 0.5, 0.7];
const MIN_CORRELATION: f64 = 0.5;

/// Sample points along the border, each with its reference intensity.
pub struct BorderVerifier(Vec<(Point, f64)>);

impl BorderVerifier {
    pub fn new(marker: &MarkerImage) -> Self {
        let grey = marker.to_downscaled_luma(SAMPLES_PER_WIDTH);
        let (width, height) = (grey.width() as usize, grey.height() as usize);
        let view = LumaView {
            pixels: &grey,
            width,
            height,
        };
        let half_size = Point::new(0.5, 0.5 * f64::from(marker.aspect_ratio()));
        let mut points = Vec::new();
        for ring_offset in RING_OFFSETS {
            let corners = compute_corners(
                half_size.add_scalar(-ring_offset * f64::from(TileBorder::THICKNESS)),
            );
            for side in 0..4 {
                let (start, end) = (corners[side], corners[(side + 1) % 4]);
                let step_count = ((end - start).norm() * f64::from(SAMPLES_PER_WIDTH)) as u32;
                points.extend((0..step_count).filter_map(|step| {
                    let point = start.lerp(&end, f64::from(step) / f64::from(step_count));
                    let pixel = ((point + half_size) * width as f64).add_scalar(-0.5);
                    Some((
                        point,
                        f64::from(view.sample_bilinear(pixel.x as f32, pixel.y as f32)?),
                    ))
                }));
            }
        }
        Self(points)
    }

    /// Returns true if the border under `homography` matches. Correlates intensity differences, for
    /// robustness to shadows and glare.
    pub fn matches_frame(&self, pyramid: ImagePyramid, homography: &Homography) -> bool {
        let step = compute_jacobian(homography, Point::zeros())
            .determinant()
            .abs()
            .sqrt()
            / f64::from(SAMPLES_PER_WIDTH);
        let level = (step.log2() as usize).min(pyramid.coarsest_level());
        let homography = compute_level_to_frame(level)
            .try_inverse()
            .unwrap_or_default()
            * homography;
        let image = pyramid.level(level);
        let (mut cross_product, mut reference_energy, mut observed_energy) = (0.0, 0.0, 0.0);
        let mut previous_samples = [None; 2];
        for &(point, reference_value) in &self.0 {
            let pixel = transform_point(&homography, point);
            let observed_value = image.sample_bilinear(pixel.x as f32, pixel.y as f32);
            let current =
                observed_value.map(|observed_value| (reference_value, f64::from(observed_value)));
            if let (Some(current), Some(previous)) = (current, previous_samples[0]) {
                let (reference_value, observed_value) = compute_difference(previous, current);
                cross_product += reference_value * observed_value;
                reference_energy += reference_value * reference_value;
                observed_energy += observed_value * observed_value;
            }
            previous_samples = [previous_samples[1], current];
        }
        cross_product > MIN_CORRELATION * f64::sqrt(reference_energy * observed_energy)
    }
}

fn compute_difference(previous: (f64, f64), current: (f64, f64)) -> (f64, f64) {
    (current.0 - previous.0, current.1 - previous.1)
}
