//! One-point RANSAC with local optimisation: homography hypotheses from feature matches that are
//! mostly outliers.
//!
//! Each match carries the affine transform of its synthetic view, so a single match is a minimal
//! sample. Samples are taken in order of descriptor distance, as in PROSAC. This finds a card from
//! a handful of inliers, where four-point sampling would fail.

use nalgebra::Matrix2;

use crate::correspondence::Correspondence;
use crate::homography::{Homography, Point, compute_jacobian, from_affine, transform_point};
use crate::homography_fit::fit_homography;

const MAX_SEED_MATCHES: usize = 80;
/// The expected relative error of a match's affine transform.
const SHAPE_PRIOR_SIGMA: f64 = 0.08;
const MIN_INLIERS: usize = 5;
/// The maximum reprojection error of an inlier, in search region pixels.
const INLIER_THRESHOLD: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct FeatureMatch {
    /// The marker's index within the descriptor index.
    pub marker_index: usize,
    pub marker_point: Point,
    pub image_point: Point,
    /// The local linear map from the marker to the search region.
    pub linear: Matrix2<f64>,
    /// The distance between the two descriptors, in bits.
    pub hamming_distance: u32,
}

impl FeatureMatch {
    fn has_similar_affine(&self, linear: &Matrix2<f64>) -> bool {
        (self.linear - linear).norm_squared() < 0.2 * linear.norm_squared()
    }

    fn is_consistent_with(&self, seed: &Self) -> bool {
        let offset = self.image_point - seed.image_point;
        let residual = offset - seed.linear * (self.marker_point - seed.marker_point);
        self.marker_index == seed.marker_index
            && residual.norm_squared() < 16.0 + 0.08 * offset.norm_squared()
            && self.has_similar_affine(&seed.linear)
    }
}

#[derive(Default)]
pub struct Ransac {
    /// The matches, sorted by ascending Hamming distance.
    pub matches: Vec<FeatureMatch>,
    inliers: Vec<Correspondence>,
}

impl Ransac {
    /// Clears the buffers and reserves `capacity`, so that a frame with many matches does not
    /// allocate.
    pub fn reset(&mut self, capacity: usize) {
        self.matches.clear();
        self.matches.reserve(capacity);
        self.inliers.clear();
        self.inliers.reserve(capacity);
    }

    /// Removes the largest consensus set from `matches`, and returns its marker index and fitted
    /// homography.
    pub fn next_hypothesis(&mut self) -> Option<(usize, Homography)> {
        for _ in 0..3 {
            let count_support = |seed: &FeatureMatch| {
                self.matches
                    .iter()
                    .filter(|correspondence| correspondence.is_consistent_with(seed))
                    .count()
            };
            let seeds = self
                .matches
                .iter()
                .take(MAX_SEED_MATCHES)
                .rev()
                .map(|seed| (count_support(seed), *seed));
            let (_, seed) = seeds
                .max_by_key(|&(support_count, _)| support_count)
                .filter(|best| best.0 >= MIN_INLIERS)?;
            let homography = self.refine_hypothesis(&seed);
            self.matches
                .retain(|correspondence| !correspondence.is_consistent_with(&seed));
            if let Some(homography) = homography {
                return Some((seed.marker_index, homography));
            }
        }
        None
    }

    fn refine_hypothesis(&mut self, seed: &FeatureMatch) -> Option<Homography> {
        let mut homography = from_affine(
            seed.linear,
            seed.image_point - seed.linear * seed.marker_point,
        );
        self.collect_inliers(|correspondence| correspondence.is_consistent_with(seed));
        let thresholds = [16.0, 8.0, 4.0, 2.5, 1.5].map(|factor| factor * INLIER_THRESHOLD);
        homography = fit_homography(
            &homography,
            &mut self.inliers,
            &thresholds,
            SHAPE_PRIOR_SIGMA,
        )?;
        for _ in 0..2 {
            self.collect_inliers(|correspondence| {
                correspondence.marker_index == seed.marker_index
                    && (correspondence.image_point
                        - transform_point(&homography, correspondence.marker_point))
                    .norm()
                        < 4.0 * INLIER_THRESHOLD
                    && correspondence.has_similar_affine(&compute_jacobian(
                        &homography,
                        correspondence.marker_point,
                    ))
            });
            homography = fit_homography(
                &homography,
                &mut self.inliers,
                &thresholds[2..],
                SHAPE_PRIOR_SIGMA,
            )?;
        }
        let is_within_threshold = |correspondence: &&Correspondence| {
            (correspondence.image_point - transform_point(&homography, correspondence.marker_point))
                .norm()
                < INLIER_THRESHOLD
        };
        (self.inliers.iter().filter(is_within_threshold).count() >= MIN_INLIERS)
            .then_some(homography)
    }

    fn collect_inliers(&mut self, is_inlier: impl Fn(&FeatureMatch) -> bool) {
        self.inliers.clear();
        self.inliers.extend(
            self.matches
                .iter()
                .filter(|correspondence| is_inlier(correspondence))
                .map(|correspondence| Correspondence {
                    marker_point: correspondence.marker_point,
                    image_point: correspondence.image_point,
                    information: Matrix2::identity(),
                    weight: 1.0,
                }),
        );
    }
}
