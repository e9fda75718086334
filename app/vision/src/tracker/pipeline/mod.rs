//! The per-frame pipeline: tracks the known markers, then runs budgeted detection for the others.

mod anchor;

use super::anchor_selection::AnchorSelection;
use super::containment::is_printed_within;
use super::tile_set::{self, TileSet};
use super::tracked_marker::{MarkerKind, Observation, TrackedMarker};
use crate::appearance::AppearanceEstimator;
use crate::correspondence::Correspondence;
use crate::detection::{DetectionScheduler, DetectionTask, MarkerDetector};
use crate::foreground::ForegroundDetector;
use crate::frame::Frame;
use crate::homography::{Homography, Point};
use crate::marker_image::MarkerImage;
use crate::patch_tracking::{
    AlignmentInput, DistortionModel, MAX_PATCHES, PatchTracker, SearchMode,
};
use crate::pyramid::ImagePyramid;
use crate::tracking_result::TrackingResult;
use crate::world::{LensPrior, WorldTracker};

/// The number of hypotheses verified per tile set in each tile search.
const TILE_HYPOTHESES: usize = 3;

/// The tracker's state apart from the pyramid buffers, so that both can be borrowed at once.
pub struct Pipeline {
    markers: Vec<TrackedMarker>,
    tile_sets: Vec<TileSet>,
    pub is_tile_tracking_enabled: bool,
    detector: MarkerDetector,
    patch_tracker: PatchTracker,
    known_focal_length: Option<f32>,
    pub world: WorldTracker,
    anchor: Option<AnchorSelection>,
    /// The patches of the anchor that were matched in this frame.
    anchor_patches: Vec<Correspondence>,
    foreground_detector: ForegroundDetector,
    appearance_estimator: AppearanceEstimator,
    frame_size: (u32, u32),
    scheduler: DetectionScheduler,
    /// The indices of the mats and cards not yet tracked in this frame.
    untracked_indices: Vec<usize>,
    /// The index of a marker that is not searched for in this frame.
    excluded_index: Option<usize>,
    result: TrackingResult,
}

impl Pipeline {
    pub fn new(
        images: &[MarkerImage],
        mut detector: MarkerDetector,
        known_focal_length: Option<f32>,
    ) -> Self {
        Self {
            markers: (images.iter().enumerate())
                .map(|(index, image)| {
                    TrackedMarker::new(
                        image,
                        tile_set::find_parent_mat(images, index),
                        &mut detector,
                    )
                })
                .collect(),
            tile_sets: TileSet::group_by_mat(images),
            is_tile_tracking_enabled: false,
            detector,
            patch_tracker: PatchTracker::new(),
            known_focal_length,
            world: WorldTracker::new(),
            anchor: None,
            anchor_patches: Vec::with_capacity(MAX_PATCHES),
            foreground_detector: ForegroundDetector::new(images),
            appearance_estimator: AppearanceEstimator::new(),
            frame_size: (0, 0),
            scheduler: DetectionScheduler::default(),
            untracked_indices: Vec::with_capacity(images.len()),
            excluded_index: None,
            result: TrackingResult {
                poses: vec![None; images.len()],
                ..TrackingResult::default()
            },
        }
    }

    pub fn set_focal_length(&mut self, focal_length: Option<f32>) {
        if std::mem::replace(&mut self.known_focal_length, focal_length) != focal_length {
            self.reset_camera();
        }
    }

    fn reset_camera(&mut self) {
        self.world.reset_camera(LensPrior {
            frame_size: Point::new(self.frame_size.0.into(), self.frame_size.1.into()),
            reported_focal_length: self.known_focal_length.map(f64::from),
        });
    }

    pub fn reset(&mut self) {
        self.markers.iter_mut().for_each(TrackedMarker::reset);
        self.scheduler = DetectionScheduler::default();
        self.release_anchor();
        self.world.clear_previous_frame();
        self.foreground_detector.reset();
    }

    /// Tracks one video `frame`. `pyramid` is `None` if the frame has no valid luma plane.
    pub fn process_video_frame(
        &mut self,
        frame: &Frame,
        pyramid: Option<ImagePyramid>,
    ) -> &TrackingResult {
        self.begin_frame(frame);
        if let Some(pyramid) = pyramid {
            self.track_anchor(pyramid);
            self.track_known_markers(pyramid);
            self.detect_markers(pyramid);
            self.discard_embedded_markers();
            self.propagate_anchor_motion();
        }
        self.finish_frame(frame, pyramid);
        if let Some(pyramid) = pyramid {
            self.detect_foreground(frame, pyramid);
        }
        &self.result
    }

    /// Resets, then searches all of `frame` for every marker except the one at `excluded_index`.
    pub fn process_still_image(
        &mut self,
        frame: &Frame,
        pyramid: Option<ImagePyramid>,
        excluded_index: Option<usize>,
    ) -> &TrackingResult {
        self.reset();
        self.begin_frame(frame);
        self.excluded_index = excluded_index;
        if let Some(pyramid) = pyramid {
            for task in DetectionTask::exhaustive_tasks(pyramid) {
                self.run_detection_task(pyramid, task);
            }
            self.discard_embedded_markers();
            if self.is_tile_tracking_enabled {
                while self.index_next_tile() {}
                self.detect_tiles(pyramid);
            }
        }
        self.finish_frame(frame, None);
        if let Some(pyramid) = pyramid {
            self.foreground_detector.prepare_still_image();
            self.detect_foreground(frame, pyramid);
        }
        &self.result
    }

    fn begin_frame(&mut self, frame: &Frame) {
        if self.frame_size != (frame.width, frame.height) {
            self.frame_size = (frame.width, frame.height);
            self.reset_camera();
            self.markers.iter_mut().for_each(TrackedMarker::reset);
        }
        self.markers
            .iter_mut()
            .for_each(TrackedMarker::advance_frame);
        self.excluded_index = None;
        self.result.frame_number = frame.number;
        self.result.poses.fill(None);
        self.anchor_patches.clear();
        self.result.foreground.clear();
        self.world.begin_frame(frame.timestamp_seconds);
    }

    /// Tracks the nearest marker first, because its motion predicts the others.
    fn track_known_markers(&mut self, pyramid: ImagePyramid) {
        let anchor_index = self.find_nearest_marker(1).map(|(index, _)| index);
        let other_indices = (0..self.markers.len()).filter(|&index| Some(index) != anchor_index);
        for index in anchor_index.into_iter().chain(other_indices) {
            let poses = &self.result.poses;
            let is_enabled = match self.markers[index].kind {
                MarkerKind::Standalone(_) => true,
                MarkerKind::Tile { mat_index, .. } => {
                    self.is_tile_tracking_enabled && poses[mat_index].is_some()
                }
            };
            if poses[index].is_some() || !is_enabled {
                continue;
            }
            let anchor = self
                .find_nearest_marker(0)
                .map(|(_, observation)| observation);
            for (homography, mode) in self.markers[index].predict_homographies(anchor.as_ref()) {
                if self.align_marker(index, pyramid, (&homography, None), mode) {
                    break;
                }
            }
        }
    }

    fn detect_markers(&mut self, pyramid: ImagePyramid) {
        let was_lost = self.is_lost();
        let is_anchor_out_of_view = self.is_anchor_out_of_view(pyramid);
        if was_lost
            && let Some(coarse_task) = self
                .scheduler
                .next_coarse_task(pyramid, is_anchor_out_of_view)
        {
            self.run_detection_task(pyramid, coarse_task);
        }
        // While the anchor is known to be out of view, full searches are as rare as when it is tracked.
        let is_lost = self.is_lost() && !is_anchor_out_of_view;
        if let Some(task) = self.scheduler.next_full_task(pyramid, is_lost) {
            self.run_detection_task(pyramid, task);
        }
        // A redetected mat provides the motion that predicts its cards.
        if was_lost && !self.is_lost() {
            self.track_known_markers(pyramid);
        }
        if self.is_tile_tracking_enabled
            && !self.index_next_tile()
            && self.scheduler.poll_tile_search()
        {
            self.detect_tiles(pyramid);
        }
    }

    /// Indexes one tile. Returns false if all tiles were already indexed.
    fn index_next_tile(&mut self) -> bool {
        let Some(tile_set) = self
            .tile_sets
            .iter_mut()
            .find(|tile_set| !tile_set.is_indexed())
        else {
            return false;
        };
        tile_set.index_next_tile(&mut self.detector);
        true
    }

    fn detect_tiles(&mut self, pyramid: ImagePyramid) {
        let mut rectified_mat = None;
        for set_index in 0..self.tile_sets.len() {
            let TileSet {
                mat_index,
                tile_indices,
                descriptor_index,
                ..
            } = &self.tile_sets[set_index];
            let marker = &self.markers[*mat_index];
            let Some(observation) = marker
                .last_observation()
                .filter(|observation| observation.frames_ago == 0)
            else {
                continue;
            };
            let (to_frame, half_size) = (observation.homography, marker.reference.half_size);
            if rectified_mat.replace(*mat_index) != Some(*mat_index) {
                self.detector
                    .extract_rectified_features(pyramid, &to_frame, half_size);
            }
            self.detector.match_features(descriptor_index);
            (self.detector).discard_matches(|tile| self.result.poses[tile_indices[tile]].is_some());
            for _ in 0..TILE_HYPOTHESES {
                let Some((tile, homography)) = self.detector.next_hypothesis() else {
                    break;
                };
                let index = self.tile_sets[set_index].tile_indices[tile];
                if tile_set::is_tile_on_mat(&homography, &to_frame, half_size)
                    && self.align_marker(
                        index,
                        pyramid,
                        (&homography, None),
                        SearchMode::Unverified,
                    )
                {
                    self.detector
                        .discard_matches(|tile_index| tile_index == tile);
                }
            }
        }
    }

    fn run_detection_task(&mut self, pyramid: ImagePyramid, task: DetectionTask) {
        let poses = &self.result.poses;
        self.untracked_indices.clear();
        let is_standalone =
            |&index: &usize| matches!(self.markers[index].kind, MarkerKind::Standalone(_));
        let untracked_indices = (0..poses.len())
            .filter(|&index| poses[index].is_none() && Some(index) != self.excluded_index);
        self.untracked_indices
            .extend(untracked_indices.filter(is_standalone));
        let untracked_count = self.untracked_indices.len();
        if untracked_count > 0 {
            self.detector.extract_region_features(pyramid, task.region);
        }
        for offset in 0..untracked_count.min(task.max_markers) {
            let index =
                self.untracked_indices[task.first_marker.wrapping_add(offset) % untracked_count];
            let MarkerKind::Standalone(descriptor_index) = &self.markers[index].kind else {
                continue;
            };
            self.detector.match_features(descriptor_index);
            for _ in 0..task.max_hypotheses {
                let Some((_, homography)) = self.detector.next_hypothesis() else {
                    break;
                };
                if self.align_marker(index, pyramid, (&homography, None), SearchMode::Unverified) {
                    break;
                }
            }
        }
    }

    /// Discards each marker that was tracked in this frame before the marker whose image contains
    /// it.
    fn discard_embedded_markers(&mut self) {
        for index in 0..self.markers.len() {
            if let Some(observation) = self.markers[index]
                .last_observation()
                .filter(|observation| observation.frames_ago == 0)
                && is_part_of_another(&self.markers, index, &observation.homography)
            {
                self.markers[index].reset();
                self.result.poses[index] = None;
                if self
                    .anchor
                    .is_some_and(|anchor| anchor.marker_index == index)
                {
                    self.release_anchor();
                }
            }
        }
    }

    fn propagate_anchor_motion(&mut self) {
        if let Some((_, anchor)) = self.find_nearest_marker(0) {
            self.markers
                .iter_mut()
                .for_each(|marker| marker.apply_anchor_motion(&anchor));
        }
    }

    fn align_marker(
        &mut self,
        index: usize,
        pyramid: ImagePyramid,
        (homography, distortion): (&Homography, Option<&dyn DistortionModel>),
        mode: SearchMode,
    ) -> bool {
        let anchor = self
            .find_nearest_marker(0)
            .map(|(_, observation)| observation);
        let marker = &self.markers[index];
        let input = AlignmentInput::new(&marker.reference, pyramid, distortion);
        let alignment = self.patch_tracker.track_marker(input, homography, mode);
        let alignment = alignment.filter(|alignment| match &marker.kind {
            MarkerKind::Standalone(_) => {
                !is_part_of_another(&self.markers, index, &alignment.homography)
            }
            MarkerKind::Tile { verifier, .. } => {
                verifier.matches_frame(pyramid, &alignment.homography)
            }
        });
        let Some(alignment) = alignment else {
            self.result.poses[index] = None;
            return false;
        };
        let marker = &mut self.markers[index];
        let pose = marker.update_pose(&alignment, self.world.intrinsics(), anchor.as_ref());
        self.result.poses[index] = pose;
        let (Some(_), Some(observation), MarkerKind::Standalone(_)) =
            (pose, marker.last_observation(), &marker.kind)
        else {
            return pose.is_some();
        };
        if self
            .anchor
            .is_none_or(|anchor| anchor.marker_index != index)
        {
            if let Some((anchor, mat_view)) = self.anchor.zip(self.world.get_mat_view())
                && !anchor.is_superseded(&mat_view.view.pose, &observation.pose)
            {
                return true;
            }
            self.world.reset_mat(marker.reference.half_size);
            self.appearance_estimator.reset();
        }
        self.anchor = Some(AnchorSelection::new(index));
        let view = (self.world).acquire_mat(&alignment, &observation.pose, pyramid);
        if let Some(view) = view.filter(|view| alignment.is_detected && view.is_blurred()) {
            // The detector's alignment ignored the motion blur, which biases it.
            let (homography, mode) = (alignment.homography, SearchMode::Predicted);
            return self.align_view(index, pyramid, &view, mode)
                || self.align_marker(index, pyramid, (&homography, None), mode);
        }
        let is_accepted = view.is_some() && self.world.measure_mat(&alignment, &observation.pose);
        if is_accepted {
            self.anchor_patches.clear();
            self.anchor_patches.extend(alignment.matches);
        } else {
            self.markers[index].reset();
            self.result.poses[index] = None;
        }
        is_accepted
    }

    fn is_lost(&self) -> bool {
        self.result.poses.iter().all(Option::is_none)
    }

    /// Returns the nearest marker, in its own widths, among those last observed `frames_ago` frames
    /// ago.
    fn find_nearest_marker(&self, frames_ago: u32) -> Option<(usize, Observation)> {
        let observations = self
            .markers
            .iter()
            .enumerate()
            .filter_map(|(index, marker)| Some((index, *marker.last_observation()?)));
        let distance =
            |(_, observation): &(usize, Observation)| observation.pose.translation.norm();
        observations
            .filter(|(_, observation)| observation.frames_ago == frames_ago)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

/// Returns true if a mat or card tracked in this frame contains the image of the marker at `index`,
/// at the position given by `to_frame`.
fn is_part_of_another(markers: &[TrackedMarker], index: usize, to_frame: &Homography) -> bool {
    let is_standalone = |marker: &TrackedMarker| matches!(marker.kind, MarkerKind::Standalone(_));
    let inner = (&markers[index].reference, to_frame);
    let mut other_markers = (markers.iter().enumerate())
        .filter(|&(other_index, other_marker)| other_index != index && is_standalone(other_marker))
        .filter_map(|(_, other_marker)| {
            let observation = other_marker
                .last_observation()
                .filter(|observation| observation.frames_ago == 0)?;
            Some((&other_marker.reference, &observation.homography))
        });
    is_standalone(&markers[index]) && other_markers.any(|outer| is_printed_within(inner, outer))
}
