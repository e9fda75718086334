//! Coarse-to-fine patch tracking: refines a marker's homography by aligning patches of its
//! reference image with the frame.

mod input;
mod layout;
mod level_alignment;
mod patch;
mod polygon;
mod template_search;

use crate::correspondence::Correspondence;
use crate::homography::{Homography, transform_point};
use crate::homography_fit::refit_homography;
use crate::motion_blur::BlurResidual;
pub use input::{AlignmentInput, DistortionModel};
pub use layout::VisibleRegion;
pub use level_alignment::MAX_PATCHES;
use level_alignment::{AlignmentTask, LevelAligner, LevelFit};
pub use patch::{PATCH_CENTRE, PATCH_SIZE, PatchTemplate};
pub use template_search::{MAX_SEARCH_RADIUS, find_best_match};

/// The search uses the coarsest pyramid level on which the marker has this area and thickness, in
/// pixels.
const MIN_SEARCH_AREA: f64 = 2800.0;
const MIN_SEARCH_THICKNESS: f64 = 26.0;
/// For a tile, the border must also be about this many pixels thick, so that it fills a patch.
const MIN_SEARCH_BORDER: f64 = 11.0;
/// The search radius around an accurate prediction, in pixels of the search level.
const NARROW_SEARCH_RADIUS: usize = 5;
const MAX_SEARCH_ITERATIONS: usize = 3;
/// The search is repeated if the fit changes the patches' warp by this fraction or more.
const MAX_WARP_CHANGE: f64 = 0.05;
/// The expected relative shape error of a homography from the detector, and from the previous
/// frame.
const DETECTED_SHAPE_SIGMA: f64 = 0.08;
const TRACKED_SHAPE_SIGMA: f64 = 0.02;
/// The longest motion blur that is aligned, in level pixels.
const MAX_BLUR_LENGTH: f64 = 8.0;
const INTERMEDIATE_PATCH_COUNT: usize = 50;
const DEFAULT_PATCH_COUNT: f64 = 110.0;
/// Motion masks subpixel jitter, so a smoothly moving marker needs fewer patches, unless they
/// must also measure the motion during the readout.
const MOVING_PATCH_COUNT: f64 = 75.0;
/// A level whose mean patch correlation exceeds this is in focus.
const SHARP_CORRELATION: f64 = 0.93;
/// A fit is accepted if it has this many inlier patches and one of the following inlier ratios.
const MIN_INLIERS: usize = 6;
const MIN_TRACKED_INLIER_RATIO: f64 = 0.2;
const MIN_DETECTED_INLIER_RATIO: f64 = 0.3;
const MIN_UNSEARCHED_INLIER_RATIO: f64 = 0.5;

/// The reliability of the initial homography, which sets the search radius and the thresholds.
#[derive(Clone, Copy, PartialEq)]
pub enum SearchMode {
    /// The IMU predicted the homography to about a pixel, so nothing is searched for.
    Inertial,
    /// The camera is stationary, so any jitter is visible.
    Stationary,
    /// The motion model predicted the homography.
    Predicted,
    /// A wide search after abrupt camera motion.
    Wide,
    /// A wide search one level finer, whose smaller patches fit between occluding fingers.
    Occluded,
    /// A hypothesis from the detector: only locally accurate, and possibly a false positive.
    Unverified,
}

/// A marker's refined homography and the correspondences that support it.
pub struct MarkerAlignment<'a> {
    pub homography: Homography,
    pub correspondences: &'a [Correspondence],
    /// `correspondences`, followed by the matches that the homography does not explain.
    pub matches: &'a [Correspondence],
    pub blur_residual: BlurResidual,
    /// The fraction of the marker's area that is in the frame.
    pub visible_fraction: f64,
    /// True if the initial homography was a hypothesis from the detector.
    pub is_detected: bool,
}

/// The pyramid level that was searched, and the result unless the mode needs no search.
#[derive(Clone, Copy)]
struct CoarseSearch {
    mode: SearchMode,
    level: usize,
    fit: Option<LevelFit>,
}

/// The patch tracker's working buffers, shared by all markers.
pub struct PatchTracker {
    aligner: LevelAligner,
    best_correspondences: Vec<Correspondence>,
}

impl PatchTracker {
    pub fn new() -> Self {
        Self {
            aligner: LevelAligner::new(),
            best_correspondences: Vec::with_capacity(MAX_PATCHES),
        }
    }

    /// Aligns the images of `input`, or returns `None` if the marker is not near
    /// `initial_homography`.
    pub fn track_marker(
        &mut self,
        mut input: AlignmentInput,
        initial_homography: &Homography,
        mode: SearchMode,
    ) -> Option<MarkerAlignment<'_>> {
        let AlignmentInput {
            reference, pyramid, ..
        } = input;
        let visible_region =
            VisibleRegion::new(reference.half_size, initial_homography, pyramid.level(0))?;
        let max_downscale = (visible_region.area / MIN_SEARCH_AREA)
            .sqrt()
            .min(visible_region.thickness / MIN_SEARCH_THICKNESS);
        let max_downscale = reference
            .border_thickness
            .map_or(max_downscale, |border_thickness| {
                max_downscale
                    .min(border_thickness * visible_region.magnification / MIN_SEARCH_BORDER)
            });
        // After abrupt motion, search range matters more than the number of patches.
        let max_downscale = if mode == SearchMode::Wide {
            1.3 * max_downscale
        } else {
            max_downscale
        };
        let search_level = (max_downscale.log2() as usize).min(pyramid.coarsest_level());
        let search_level = search_level.checked_sub(usize::from(mode == SearchMode::Occluded))?;
        let search_fit = match mode {
            SearchMode::Inertial => None,
            _ => Some(self.run_coarse_search(input, initial_homography, search_level, mode)?),
        };
        let centre = visible_region.compute_centre();
        if let Some(fit) = &search_fit {
            input.correct_blur(
                transform_point(&fit.homography, centre)
                    - transform_point(initial_homography, centre),
            );
        }

        let search = CoarseSearch {
            mode,
            level: search_level,
            fit: search_fit,
        };
        let mut fit = self.refine_alignment(input, initial_homography, &visible_region, search)?;
        // The exposure is shorter than estimated, as after a move into sunlight.
        if fit.blur_residual.is_overestimate()
            && let Some(sharp_fit) = self.refine_alignment(
                input.without_blur(),
                initial_homography,
                &visible_region,
                search,
            )
        {
            fit = LevelFit {
                blur_residual: fit.blur_residual,
                ..sharp_fit
            };
        }
        self.restore_displacement(input, fit, visible_region.visible_fraction, mode)
    }

    /// Aligns the finest useful levels after `search`, and stores the matches of the best.
    fn refine_alignment(
        &mut self,
        input: AlignmentInput,
        initial_homography: &Homography,
        visible_region: &VisibleRegion,
        search: CoarseSearch,
    ) -> Option<LevelFit> {
        let CoarseSearch {
            mode,
            level: search_level,
            fit: search_fit,
        } = search;
        // Levels finer than the reference's resolution or the motion blur add no information.
        let resolution_ratio = visible_region.magnification / input.reference.resolution() / 1.2;
        let blur_ratio =
            input.compute_blur(visible_region.compute_centre()).norm() / MAX_BLUR_LENGTH;
        let finest_level = (resolution_ratio.log2() as usize)
            .max(blur_ratio.log2().ceil() as usize)
            .min(search_level);
        let needs_few_patches = mode == SearchMode::Inertial
            || (mode == SearchMode::Predicted && input.distortion.is_none());
        // Extrapolating to corners outside the frame amplifies errors, so a partly visible marker
        // gets more patches.
        let patch_count = if needs_few_patches && visible_region.visible_fraction > 0.9 {
            MOVING_PATCH_COUNT
        } else {
            DEFAULT_PATCH_COUNT / visible_region.visible_fraction.clamp(0.4, 1.0)
        } as usize;
        let min_inlier_ratio = match mode {
            SearchMode::Inertial => MIN_UNSEARCHED_INLIER_RATIO,
            SearchMode::Unverified => MIN_DETECTED_INLIER_RATIO,
            _ => MIN_TRACKED_INLIER_RATIO,
        };

        let mut best_fit: Option<LevelFit> = None;
        // Stores and returns the fit if it is the best so far.
        let mut align_level = |level: usize, patch_count: usize| {
            let initial_homography = best_fit
                .or(search_fit)
                .map_or(*initial_homography, |fit| fit.homography);
            let fit = self.aligner.align_level(
                input,
                &initial_homography,
                level,
                AlignmentTask::Align(patch_count),
            )?;
            let is_verified = fit.inlier_count
                >= MIN_INLIERS.max((min_inlier_ratio * fit.patch_count as f64) as usize);
            if !is_verified
                || best_fit
                    .is_some_and(|best_fit| best_fit.position_variance < fit.position_variance)
            {
                return None;
            }
            std::mem::swap(
                &mut self.best_correspondences,
                &mut self.aligner.correspondences,
            );
            best_fit = Some(fit);
            best_fit
        };
        // After an ambiguous search, an intermediate level aids convergence and rejects a false
        // hypothesis cheaply.
        if search_fit.is_some_and(|fit| !has_high_inlier_ratio(&fit))
            && search_level > finest_level + 1
        {
            align_level(search_level - 1, INTERMEDIATE_PATCH_COUNT)?;
        }
        // With blur or noise, a coarser level can give a lower variance.
        let mut is_improving = false;
        for level in finest_level..=search_level.min(finest_level + 2) {
            match align_level(
                level,
                if level == finest_level {
                    patch_count
                } else {
                    patch_count * 3 / 4
                },
            ) {
                Some(fit) if fit.mean_correlation > SHARP_CORRELATION => break,
                Some(_) => is_improving = true,
                None if is_improving => break,
                None => {}
            }
        }
        best_fit
    }

    /// Adds the displacement back to the best matches, and refits the homography of `fit` to them.
    fn restore_displacement(
        &mut self,
        input: AlignmentInput,
        fit: LevelFit,
        visible_fraction: f64,
        mode: SearchMode,
    ) -> Option<MarkerAlignment<'_>> {
        let mut homography = fit.homography;
        let matches = &mut self.best_correspondences[..];
        let inlier_count = matches.partition_point(|correspondence| correspondence.weight > 0.0);
        if input.distortion.is_some() {
            for correspondence in &mut *matches {
                correspondence.image_point +=
                    input.compute_displacement(correspondence.marker_point);
            }
            homography =
                refit_homography(&homography, &matches[..inlier_count], DETECTED_SHAPE_SIGMA)?;
        }
        Some(MarkerAlignment {
            homography,
            correspondences: &matches[..inlier_count],
            matches,
            blur_residual: fit.blur_residual,
            visible_fraction,
            is_detected: mode == SearchMode::Unverified,
        })
    }

    /// Repeats the correlation search until the patches' warp agrees with the fitted homography.
    fn run_coarse_search(
        &mut self,
        input: AlignmentInput,
        initial_homography: &Homography,
        level: usize,
        mode: SearchMode,
    ) -> Option<LevelFit> {
        let shape_sigma = if mode == SearchMode::Unverified {
            DETECTED_SHAPE_SIGMA
        } else {
            TRACKED_SHAPE_SIGMA
        };
        let mut search_once = |initial_homography: &Homography, radius: usize| {
            let fit = self.aligner.align_level(
                input,
                initial_homography,
                level,
                AlignmentTask::Search {
                    radius,
                    shape_sigma,
                },
            );
            fit.filter(|fit| fit.inlier_count >= 3)
        };
        let is_wide = matches!(mode, SearchMode::Wide | SearchMode::Occluded);
        let mut fit = search_once(
            initial_homography,
            if is_wide {
                MAX_SEARCH_RADIUS
            } else {
                NARROW_SEARCH_RADIUS
            },
        )?;
        for iteration in 1..MAX_SEARCH_ITERATIONS {
            if fit.warp_change < MAX_WARP_CHANGE && (iteration > 1 || has_high_inlier_ratio(&fit)) {
                break;
            }
            fit = search_once(&fit.homography, NARROW_SEARCH_RADIUS)?;
        }
        Some(fit)
    }
}

fn has_high_inlier_ratio(fit: &LevelFit) -> bool {
    4 * fit.inlier_count >= 3 * fit.patch_count
}
