//! The room's landmarks, and the Kalman update from them.
//!
//! A landmark is the ray through a patch of a keyframe, with an inverse depth.

mod corner_selection;
mod keyframe_creation;
mod landmark;

use nalgebra::{Matrix2, Vector3};

use super::filter::{Filter, StateVector, add_scaled};
use super::state::{
    CAMERA_SIZE, CameraState, KEYFRAME_COUNT, KEYFRAMES, LANDMARK_COUNT, LANDMARKS, ViewJacobian,
};
use super::view::View;
use crate::homography::Point;
use crate::patch_tracking::PatchTemplate;
use crate::pyramid::ImagePyramid;
use landmark::{Landmark, Prediction, SearchResult};

/// A landmark that has not been matched for this many frames can be replaced.
const MAX_UNMATCHED_COUNT: u32 = 2;
/// The number of cells searched for new landmarks.
const MAX_CANDIDATES: usize = 128;
/// The factor on a match's predicted variance.
const VARIANCE_INFLATION: f64 = 2.0;
/// A patch that fits badly is also biased, by about this many pixels per squared pixel of variance.
const BIAS_PER_VARIANCE: f64 = 30.0;
/// The error of a match that its residual does not show, in focal lengths.
const MEASUREMENT_SIGMA: f64 = 7e-4;
/// A match whose structure tensor has a smaller ratio of eigenvalues is on a straight edge.
const MIN_CORNER_RATIO: f64 = 0.05;
/// The squared normalised innovation above which a match is an outlier.
const OUTLIER_INNOVATION: f64 = 9.0;

#[derive(Clone, Copy)]
struct Match {
    landmark_index: usize,
    prediction: Prediction,
    offset: Point,
    information: Matrix2<f64>,
}

/// The number of landmarks that agreed and disagreed with the filter in one frame.
#[derive(Clone, Copy, Default, Debug)]
pub struct RoomEvidence {
    pub inlier_count: usize,
    pub outlier_count: usize,
}

pub struct RoomMap {
    landmarks: Vec<Option<Landmark>>,
    /// The motion during each keyframe's readout. The filter has their poses.
    keyframe_views: [Option<View>; KEYFRAME_COUNT],
    template: PatchTemplate,
    matches: Vec<Match>,
    /// The frame pixels of the landmarks that are being tracked.
    occupied_pixels: Vec<Point>,
    /// The square root of this frame's decrease in the covariance.
    update_factors: Vec<StateVector>,
    candidates: Vec<(f32, Point)>,
    /// The forward axis at the last search for landmarks, and the number of frames since.
    last_search: (Vector3<f64>, u32),
}

impl RoomMap {
    pub fn new() -> Self {
        Self {
            landmarks: (0..LANDMARK_COUNT).map(|_| None).collect(),
            keyframe_views: [None; _],
            template: PatchTemplate::new(),
            matches: Vec::with_capacity(LANDMARK_COUNT),
            occupied_pixels: Vec::with_capacity(2 * LANDMARK_COUNT),
            update_factors: Vec::with_capacity(2 * LANDMARK_COUNT),
            candidates: Vec::with_capacity(MAX_CANDIDATES),
            last_search: Default::default(),
        }
    }

    pub fn clear(&mut self) {
        self.landmarks.fill_with(|| None);
        self.last_search = Default::default();
    }

    /// Matches the landmarks within `search_radius` level pixels, and updates `filter` with them.
    pub fn update_filter(
        &mut self,
        filter: &mut Filter,
        pyramid: ImagePyramid,
        search_radius: usize,
    ) -> RoomEvidence {
        let (view, view_jacobian) = filter
            .camera
            .linearise_view(CameraState::compute_world_view);
        self.match_landmarks(filter, &view, pyramid, search_radius);
        // The first matches decide which of the others are outliers, so the most typical go first.
        let median_offset = Point::from_fn(|axis, _| {
            self.matches
                .sort_unstable_by(|a, b| a.offset[axis].total_cmp(&b.offset[axis]));
            (self.matches.get(self.matches.len() / 2)).map_or(0.0, |middle| middle.offset[axis])
        });
        let compute_deviation =
            |landmark_match: &Match| (landmark_match.offset - median_offset).norm_squared();
        (self.matches)
            .sort_unstable_by(|a, b| compute_deviation(a).total_cmp(&compute_deviation(b)));

        let (mut evidence, mut step) = (RoomEvidence::default(), StateVector::zeros());
        let min_variance = (MEASUREMENT_SIGMA * view.intrinsics.focal_length).powi(2);
        self.update_factors.clear();
        for index in 0..self.matches.len() {
            let landmark_match = self.matches[index];
            let is_inlier = self.apply_match(
                filter,
                &view_jacobian,
                &landmark_match,
                min_variance,
                &mut step,
            );
            if let Some(landmark) = &mut self.landmarks[landmark_match.landmark_index] {
                landmark.unmatched_count = if is_inlier {
                    0
                } else {
                    landmark.unmatched_count + 1
                };
            }
            evidence.inlier_count += usize::from(is_inlier);
            evidence.outlier_count += usize::from(!is_inlier);
        }
        if evidence.inlier_count > 0 {
            filter.apply_update(&step, &self.update_factors);
        }
        evidence
    }

    fn match_landmarks(
        &mut self,
        filter: &Filter,
        view: &View,
        pyramid: ImagePyramid,
        search_radius: usize,
    ) {
        self.matches.clear();
        self.occupied_pixels.clear();
        for (landmark_index, slot) in self.landmarks.iter_mut().enumerate() {
            let Some(landmark) = slot else { continue };
            let Some(mut keyframe) = self.keyframe_views[landmark.keyframe_index] else {
                continue;
            };
            keyframe.pose = filter.keyframe_poses[landmark.keyframe_index];
            keyframe.intrinsics = view.intrinsics;
            (keyframe.distortion.radial, keyframe.distortion.readout) =
                (view.distortion.radial, view.distortion.readout);
            landmark.unmatched_count += 1;
            let Some(prediction) =
                landmark.predict(&keyframe, filter.inverse_depths[landmark_index], view)
            else {
                continue;
            };
            match landmark.search_frame(pyramid, &prediction, search_radius, &mut self.template) {
                SearchResult::OutOfView => landmark.unmatched_count += MAX_UNMATCHED_COUNT,
                SearchResult::NotFound => {}
                SearchResult::Found(offset, information) => {
                    self.matches.push(Match {
                        landmark_index,
                        prediction,
                        offset,
                        information,
                    });
                }
            }
            if landmark.unmatched_count <= MAX_UNMATCHED_COUNT {
                self.occupied_pixels.push(prediction.pixel);
            }
        }
    }

    /// Adds the scalar update along each constrained direction of `landmark_match` to `step` and
    /// `update_factors`. Returns false, and adds nothing, if it is an outlier.
    fn apply_match(
        &mut self,
        filter: &Filter,
        view_jacobian: &ViewJacobian,
        landmark_match: &Match,
        min_variance: f64,
        step: &mut StateVector,
    ) -> bool {
        let Match {
            landmark_index,
            prediction,
            offset,
            information,
        } = landmark_match;
        let Some(landmark) = &self.landmarks[*landmark_index] else {
            return false;
        };
        let eigen = information.symmetric_eigen();
        let (initial_step, initial_count) = (*step, self.update_factors.len());
        for (&information, direction) in eigen
            .eigenvalues
            .iter()
            .zip(eigen.eigenvectors.column_iter())
        {
            if information < MIN_CORNER_RATIO * eigen.eigenvalues.max() {
                continue;
            }
            let mut row = StateVector::zeros();
            (row.fixed_rows_mut::<CAMERA_SIZE>(0))
                .copy_from(&view_jacobian.tr_mul(&prediction.view_jacobian.tr_mul(&direction)));
            (row.fixed_rows_mut::<6>(KEYFRAMES + 6 * landmark.keyframe_index))
                .copy_from(&prediction.keyframe_jacobian.tr_mul(&direction));
            row[LANDMARKS + landmark_index] = prediction.inverse_depth_jacobian.dot(&direction);
            let mut cross_covariance = filter.multiply_covariance((0..).zip(row.iter().copied()));
            for factor in &self.update_factors {
                add_scaled(&mut cross_covariance, factor, -factor.dot(&row));
            }
            let variance = cross_covariance.dot(&row).max(0.0)
                + VARIANCE_INFLATION / information
                + (BIAS_PER_VARIANCE / information).powi(2)
                + min_variance;
            let innovation = offset.dot(&direction) - row.dot(step);
            let is_inlier = innovation * innovation < OUTLIER_INNOVATION * variance;
            if !is_inlier {
                *step = initial_step;
                self.update_factors.truncate(initial_count);
                return false;
            }
            add_scaled(step, &cross_covariance, innovation / variance);
            self.update_factors.push(cross_covariance / variance.sqrt());
        }
        true
    }
}
