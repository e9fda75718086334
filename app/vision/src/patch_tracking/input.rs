//! The two images that the patch tracker aligns, and the known non-planar part of their warp.

use nalgebra::Matrix2;

use super::patch::PATCH_CENTRE;
use crate::homography::{Homography, Point, transform_point};
use crate::pyramid::ImagePyramid;
use crate::reference::ReferenceImage;

#[derive(Clone, Copy)]
pub struct AlignmentInput<'a> {
    pub reference: &'a ReferenceImage,
    pub pyramid: ImagePyramid<'a>,
    pub distortion: Option<&'a dyn DistortionModel>,
    /// Added to the predicted blur, in frame pixels, or `None` if templates are sharp.
    blur_correction: Option<Point>,
}

/// The predicted difference between a frame and a sharp pinhole image of flat paper. Arguments are
/// marker points, and results are in frame pixels.
pub trait DistortionModel {
    /// Returns the offset due to bent paper, lens distortion and a rolling shutter.
    fn compute_displacement(&self, marker_point: Point) -> Point;

    /// Returns how far the point moves during its exposure.
    fn compute_blur(&self, marker_point: Point) -> Point;

    /// Returns the error in the blur per unit of error in the predicted position. It is 0 unless
    /// both were extrapolated from the same velocity.
    fn get_blur_gain(&self) -> f64;
}

impl<'a> AlignmentInput<'a> {
    pub fn new(
        reference: &'a ReferenceImage,
        pyramid: ImagePyramid<'a>,
        distortion: Option<&'a dyn DistortionModel>,
    ) -> Self {
        Self {
            reference,
            pyramid,
            distortion,
            blur_correction: Some(Point::zeros()),
        }
    }

    /// Corrects the predicted blur, given that the marker was found `offset` pixels from its
    /// predicted position.
    pub(super) fn correct_blur(&mut self, offset: Point) {
        self.blur_correction =
            Some(offset * self.distortion.map_or(0.0, DistortionModel::get_blur_gain));
    }

    pub(super) fn without_blur(self) -> Self {
        Self {
            blur_correction: None,
            ..self
        }
    }

    pub(super) fn compute_displacement(&self, marker_point: Point) -> Point {
        (self.distortion).map_or(Point::zeros(), |model| {
            model.compute_displacement(marker_point)
        })
    }

    pub(super) fn compute_blur(&self, marker_point: Point) -> Point {
        (self.distortion.zip(self.blur_correction)).map_or(Point::zeros(), |(model, correction)| {
            model.compute_blur(marker_point) + correction
        })
    }

    /// Returns the displacement of the patch at `centre`, and the linear map that undoes its
    /// deformation. Both are in the pixels of `level`.
    pub(super) fn linearise_displacement(
        &self,
        level_to_marker: &Homography,
        centre: Point,
        level: usize,
    ) -> Option<(Point, Matrix2<f64>)> {
        if self.distortion.is_none() {
            return Some((Point::zeros(), Matrix2::identity()));
        }
        let [displacement, right, below] = [Point::zeros(), Point::x(), Point::y()].map(|step| {
            let marker_point = transform_point(level_to_marker, centre + step * PATCH_CENTRE / 2.0);
            self.compute_displacement(marker_point) / f64::from(1 << level)
        });
        let gradient = Matrix2::from_columns(&[right - displacement, below - displacement]);
        let deformation = Matrix2::identity() + gradient * (2.0 / PATCH_CENTRE);
        Some((displacement, deformation.try_inverse()?))
    }
}
