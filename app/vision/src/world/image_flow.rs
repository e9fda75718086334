//! The image's motion since the previous frame, which starts the filter when nothing predicts it.

use crate::homography::Point;
use crate::luma_image::LumaImage;
use crate::patch_tracking::{
    MAX_SEARCH_RADIUS, PATCH_CENTRE, PATCH_SIZE, PatchTemplate, find_best_match,
};
use crate::pyramid::ImagePyramid;

const MIN_CORRELATION: f64 = 0.7;

/// The coarsest pyramid level of the previous frame.
#[derive(Default)]
pub struct FlowEstimator(LumaImage);

impl FlowEstimator {
    pub fn clear(&mut self) {
        self.0.resize(0, 0);
    }

    pub fn store_frame(&mut self, pyramid: ImagePyramid) {
        let image = pyramid.level(pyramid.coarsest_level());
        self.0.resize(image.width, image.height);
        self.0.pixels.copy_from_slice(image.pixels);
    }

    /// Returns how many frame pixels the image around `pixel` has moved since the stored frame.
    pub fn measure_flow(&self, pyramid: ImagePyramid, pixel: Point) -> Option<Point> {
        let level = pyramid.coarsest_level();
        let (image, scale) = (pyramid.level(level), f64::from(1 << level));
        if (image.width, image.height) != (self.0.width, self.0.height) {
            return None;
        }
        let locate_origin = |coordinate: f64, size: usize| {
            Some(((coordinate / scale - PATCH_CENTRE) as usize).min(size.checked_sub(PATCH_SIZE)?))
        };
        let (left, top) = (
            locate_origin(pixel.x, image.width)?,
            locate_origin(pixel.y, image.height)?,
        );
        let mut template = PatchTemplate::new();
        let is_textured = template.render_with(|pixels| {
            for (y, row) in (top..).zip(pixels.as_chunks_mut().0) {
                *row = image.read_pixels::<PATCH_SIZE>(left, y).map(f32::from);
            }
        });
        let origin = is_textured.then(|| Point::new(left as f64, top as f64))?;
        let start = find_best_match(&template, self.0.view(), origin, MAX_SEARCH_RADIUS)?;
        let alignment = template.align(self.0.view(), start)?;
        (alignment.correlation > MIN_CORRELATION).then(|| (origin - alignment.origin) * scale)
    }
}
