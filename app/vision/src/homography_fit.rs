//! Robust fitting of a homography to point correspondences.

use nalgebra::{Matrix2, Matrix3};

use crate::correspondence::Correspondence;
use crate::homography::{Homography, Point, from_affine, transform_point};
use crate::linear_algebra::NormalEquations;

/// The ratio of the prior standard deviations of the perspective terms and the linear terms.
const PERSPECTIVE_PRIOR_RATIO: f64 = 0.35;

/// Refines `initial_homography` by iteratively reweighted least squares (IRLS) with Tukey's
/// biweight, and sets each correspondence's weight. There is one iteration per entry of
/// `thresholds`, in pixels, so decreasing values reject outliers. `shape_sigma` is the prior on
/// relative shape change, which regularises a fit to few points.
pub fn fit_homography(
    initial_homography: &Homography,
    correspondences: &mut [Correspondence],
    thresholds: &[f64],
    shape_sigma: f64,
) -> Option<Homography> {
    let mut homography = *initial_homography;
    for threshold in thresholds {
        for correspondence in correspondences.iter_mut() {
            let error_ratio = correspondence.squared_pixel_error(&homography) / threshold.powi(2);
            correspondence.weight = (1.0 - error_ratio).max(0.0).powi(2);
        }
        homography = refit_homography(initial_homography, correspondences, shape_sigma)?;
    }
    Some(homography)
}

/// Fits a homography near `initial_homography` to `correspondences`, with their present weights.
pub fn refit_homography(
    initial_homography: &Homography,
    correspondences: &[Correspondence],
    shape_sigma: f64,
) -> Option<Homography> {
    let count = correspondences.len() as f64;
    let centre = correspondences
        .iter()
        .map(|correspondence| correspondence.image_point)
        .sum::<Point>()
        / count;
    let squared_distances = correspondences
        .iter()
        .map(|correspondence| (correspondence.image_point - centre).norm_squared());
    let radius = (squared_distances.sum::<f64>() / count).sqrt().max(1.0);
    let normalised_to_frame = from_affine(Matrix2::identity() * radius, centre);
    let marker_to_normalised = normalised_to_frame.try_inverse()? * initial_homography;

    let mut equations = NormalEquations::<8>::new();
    for correspondence in correspondences {
        if correspondence.weight > 0.0 {
            let predicted = transform_point(&marker_to_normalised, correspondence.marker_point);
            let observed = (correspondence.image_point - centre) / radius;
            let (x, y) = (predicted.x, predicted.y);
            let jacobian_rows = [
                [x, y, 1.0, 0.0, 0.0, 0.0, -x * observed.x, -y * observed.x],
                [0.0, 0.0, 0.0, x, y, 1.0, -x * observed.y, -y * observed.y],
            ];
            equations.add_residual(
                jacobian_rows,
                correspondence.information * (correspondence.weight * radius * radius),
                observed - predicted,
            );
        }
    }
    let priors = [
        1.0,
        1.0,
        100.0,
        1.0,
        1.0,
        100.0,
        PERSPECTIVE_PRIOR_RATIO,
        PERSPECTIVE_PRIOR_RATIO,
    ];
    for (i, prior) in priors.into_iter().enumerate() {
        equations.matrix[(i, i)] += (prior * shape_sigma).powi(-2);
    }
    let [[a, b, c, d, e, f, g, h]] = equations.solve()?.data.0;
    let homography = normalised_to_frame
        * Matrix3::new(1.0 + a, b, c, d, 1.0 + e, f, g, h, 1.0)
        * marker_to_normalised;
    Some(homography / homography.norm())
}
