//! Aligns a set of patches on one pyramid level and fits a homography to them.

use nalgebra::Matrix2;

use super::input::AlignmentInput;
use super::layout::VisibleRegion;
use super::patch::{PATCH_CENTRE, PatchAlignment, PatchTemplate};
use super::template_search;
use crate::correspondence::Correspondence;
use crate::homography::{Homography, Point, compute_jacobian, from_affine, transform_point};
use crate::homography_fit::fit_homography;
use crate::motion_blur::BlurResidual;
use crate::pyramid::compute_level_to_frame;

const SEARCH_PATCH_COUNT: usize = 20;
/// The expected relative shape error of the homography after the search.
const ALIGN_SHAPE_SIGMA: f64 = 0.02;
/// The minimum standard deviation of a patch's position, in level pixels. It is higher after a
/// search, which can match similar texture.
const ALIGN_NOISE_FLOOR: f64 = 0.03;
const SEARCH_NOISE_FLOOR: f64 = 0.2;
pub const MAX_PATCHES: usize = 512;
/// A patch with a lower correlation is occluded or has a specular highlight.
const MIN_CORRELATION: f64 = 0.5;
/// A correlation above this at the fitted position is unlikely to be coincidental.
const INLIER_CORRELATION: f64 = 0.7;

#[derive(Clone, Copy)]
pub enum AlignmentTask {
    /// Search within `radius` pixels for a few patches. `shape_sigma` is the homography's expected
    /// relative shape error.
    Search { radius: usize, shape_sigma: f64 },
    /// Align about this many patches, starting at their predicted positions.
    Align(usize),
}

/// The fitted homography and quality statistics of one pyramid level.
#[derive(Clone, Copy)]
pub struct LevelFit {
    pub homography: Homography,
    /// The number of patches that have texture in the reference.
    pub patch_count: usize,
    /// The number of those patches that fit the homography and correlate well.
    pub inlier_count: usize,
    /// The mean blur-compensated correlation of the patches that fit.
    pub mean_correlation: f64,
    /// The variance of the marker's position.
    pub position_variance: f64,
    /// The relative change in the patches' warp from the initial to the fitted homography.
    pub warp_change: f64,
    pub blur_residual: BlurResidual,
}

/// The working buffers for aligning one level.
pub struct LevelAligner {
    patch: PatchTemplate,
    pub correspondences: Vec<Correspondence>,
    alignments: Vec<PatchAlignment>,
    blur_residual: BlurResidual,
}

impl LevelAligner {
    pub fn new() -> Self {
        Self {
            patch: PatchTemplate::new(),
            correspondences: Vec::with_capacity(MAX_PATCHES),
            alignments: Vec::with_capacity(MAX_PATCHES),
            blur_residual: BlurResidual::default(),
        }
    }

    /// Aligns `level` starting from `initial_homography`, and leaves the matches in
    /// `correspondences`, with the predicted displacement subtracted and the outliers last.
    pub fn align_level(
        &mut self,
        input: AlignmentInput,
        initial_homography: &Homography,
        level: usize,
        task: AlignmentTask,
    ) -> Option<LevelFit> {
        let patch_count = self.match_patches(input, initial_homography, level, task)?;
        let pixel_size = f64::from(1 << level);
        let homography = if let AlignmentTask::Search { shape_sigma, .. } = task {
            let start = from_affine(
                Matrix2::identity(),
                self.find_dominant_shift(initial_homography, pixel_size)?,
            ) * initial_homography;
            let thresholds = [5.0, 3.0, 2.0, 1.2].map(|factor| factor * pixel_size);
            fit_homography(&start, &mut self.correspondences, &thresholds, shape_sigma)?
        } else {
            let thresholds = [2.5, 1.2, 0.9].map(|factor| factor * pixel_size);
            fit_homography(
                initial_homography,
                &mut self.correspondences,
                &thresholds,
                ALIGN_SHAPE_SIGMA,
            )?
        };
        let weighted_alignments = self.correspondences.iter().zip(&self.alignments);
        let inlier_alignments = weighted_alignments
            .filter(|(correspondence, _)| correspondence.weight > 0.3)
            .map(|(_, alignment)| alignment);
        let inlier_count = inlier_alignments
            .clone()
            .filter(|alignment| alignment.correlation > INLIER_CORRELATION)
            .count();
        let mean_correlation = inlier_alignments
            .clone()
            .map(|alignment| alignment.compensated_correlation)
            .sum::<f64>()
            / inlier_alignments.count().max(1) as f64;
        let mut fitted_count = 0;
        for index in 0..self.correspondences.len() {
            if self.correspondences[index].weight > 0.0 {
                self.correspondences.swap(index, fitted_count);
                fitted_count += 1;
            }
        }
        let fitted_correspondences = &self.correspondences[..fitted_count];
        let weighted_sum = |term: &dyn Fn(&Correspondence) -> f64| {
            fitted_correspondences
                .iter()
                .map(|correspondence| correspondence.weight * term(correspondence))
                .sum::<f64>()
        };
        let residual_variance =
            weighted_sum(&|correspondence| correspondence.squared_mahalanobis_error(&homography))
                / (2.0 * weighted_sum(&|_| 1.0) - 8.0).max(0.1);
        // Weakly correlated patches stay at their initial positions, so their residuals understate
        // the variance.
        let position_variance = residual_variance
            / weighted_sum(&|correspondence| correspondence.information.trace())
            / mean_correlation.powi(6);
        let compute_warp_change = |correspondence: &Correspondence| {
            let (initial_jacobian, fitted_jacobian) = (
                compute_jacobian(initial_homography, correspondence.marker_point),
                compute_jacobian(&homography, correspondence.marker_point),
            );
            initial_jacobian.try_inverse().map_or(1.0, |inverse| {
                (fitted_jacobian * inverse - Matrix2::identity()).norm()
            })
        };
        let end_points = [
            fitted_correspondences.first()?,
            fitted_correspondences.last()?,
        ];
        Some(LevelFit {
            warp_change: compute_warp_change(end_points[0]).max(compute_warp_change(end_points[1])),
            homography,
            patch_count,
            inlier_count,
            mean_correlation,
            position_variance,
            blur_residual: self.blur_residual,
        })
    }

    /// Fills `correspondences` from `level`, and returns the number of textured patches.
    fn match_patches(
        &mut self,
        input: AlignmentInput,
        initial_homography: &Homography,
        level: usize,
        task: AlignmentTask,
    ) -> Option<usize> {
        let AlignmentInput {
            reference, pyramid, ..
        } = input;
        let (image, to_frame) = (pyramid.level(level), compute_level_to_frame(level));
        let marker_to_level = to_frame.try_inverse()? * initial_homography;
        let level_to_marker = marker_to_level.try_inverse()?;
        let visible_region = VisibleRegion::new(reference.half_size, &marker_to_level, image)?;
        let (requested_count, min_spacing, noise_floor) = match task {
            AlignmentTask::Search { .. } => (SEARCH_PATCH_COUNT, 7.0, SEARCH_NOISE_FLOOR),
            AlignmentTask::Align(requested_count) => (requested_count, 8.0, ALIGN_NOISE_FLOOR),
        };
        let max_origin = Point::new(image.width as f64, image.height as f64)
            .add_scalar(-2.0 * PATCH_CENTRE - 3.0);
        self.correspondences.clear();
        self.alignments.clear();
        self.blur_residual = BlurResidual::default();
        let mut patch_count = 0;
        let (mut grid, mut ring);
        let patches: &mut dyn Iterator<Item = Point> =
            if let Some(border_thickness) = reference.border_thickness {
                ring = visible_region.layout_ring(
                    reference.half_size,
                    border_thickness,
                    marker_to_level,
                    requested_count,
                    min_spacing,
                );
                &mut ring
            } else {
                grid = visible_region.layout_grid(
                    reference.half_size,
                    marker_to_level,
                    requested_count,
                    (
                        min_spacing,
                        input.compute_blur(visible_region.compute_centre()) / to_frame.m11,
                    ),
                );
                &mut grid
            };
        for requested_origin in patches.take(MAX_PATCHES) {
            let planar_centre = requested_origin.add_scalar(PATCH_CENTRE);
            let Some((displacement, to_planar)) =
                input.linearise_displacement(&level_to_marker, planar_centre, level)
            else {
                continue;
            };
            let requested_origin = requested_origin + displacement.map(f64::round);
            let origin = requested_origin.inf(&max_origin).sup(&Point::repeat(1.0));
            let planar_origin = planar_centre + to_planar * (origin - planar_centre - displacement);
            let patch_to_marker = level_to_marker * from_affine(to_planar, planar_origin);
            let marker_point = transform_point(&patch_to_marker, Point::repeat(PATCH_CENTRE));
            let blur = input.compute_blur(marker_point) / to_frame.m11;
            if (origin - requested_origin).amax() > 3.0
                || !self.patch.render(reference, &patch_to_marker, blur)
            {
                continue;
            }
            patch_count += 1;
            let start = match task {
                AlignmentTask::Search { radius, .. } => {
                    template_search::find_best_match(&self.patch, image, origin, radius)
                }
                AlignmentTask::Align(_) => Some(origin),
            };
            let alignment = start.and_then(|start| self.patch.align(image, start));
            if let Some(alignment) =
                alignment.filter(|alignment| alignment.correlation > MIN_CORRELATION)
            {
                self.blur_residual
                    .add_patch(blur, &alignment.blur_covariance);
                let image_point =
                    transform_point(&to_frame, alignment.origin.add_scalar(PATCH_CENTRE));
                self.alignments.push(alignment);
                self.correspondences.push(Correspondence {
                    marker_point,
                    image_point: image_point - input.compute_displacement(marker_point),
                    information: apply_noise_floor(alignment.information, noise_floor)
                        / f64::from(1 << (2 * level)),
                    weight: 1.0,
                });
            }
        }
        (self.correspondences.len() >= 3).then_some(patch_count)
    }

    /// Returns the mode of the patches' displacements from `initial_homography`.
    fn find_dominant_shift(
        &self,
        initial_homography: &Homography,
        pixel_size: f64,
    ) -> Option<Point> {
        let shifts = || {
            self.correspondences.iter().map(|correspondence| {
                correspondence.image_point
                    - transform_point(initial_homography, correspondence.marker_point)
            })
        };
        let support = |shift: Point| {
            let kernel = |other_shift: Point| {
                1.0 / (1.0 + (other_shift - shift).norm_squared() / (2.0 * pixel_size).powi(2))
            };
            shifts().map(kernel).sum::<f64>()
        };
        let scored_shifts = shifts().map(|shift| (support(shift), shift));
        scored_shifts
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, shift)| shift)
    }
}

/// Returns `information` after adding isotropic noise with a standard deviation of `noise_floor`
/// pixels.
fn apply_noise_floor(information: Matrix2<f64>, noise_floor: f64) -> Matrix2<f64> {
    let attenuation = Matrix2::identity() + information * noise_floor.powi(2);
    information * attenuation.try_inverse().unwrap_or_default()
}
