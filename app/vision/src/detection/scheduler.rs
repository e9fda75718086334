//! The per-frame detection budget: which region to search, and for which markers.

use super::search_region::SearchRegion;
use crate::pyramid::ImagePyramid;

/// For this many frames after the last marker is lost, every frame runs a full search.
const RECOVERY_FRAMES: usize = 12;
/// The number of frames between full searches after that, and while a marker is tracked.
const LOST_SEARCH_INTERVAL: usize = 2;
const TRACKING_SEARCH_INTERVAL: usize = 3;
/// The minimum number of frames between tile searches.
const TILE_SEARCH_INTERVAL: usize = 6;
/// The number of untracked markers matched against each region.
const MARKERS_PER_TASK: usize = 3;
/// The number of hypotheses verified per region and marker, for video and for a still image.
const VIDEO_HYPOTHESES: usize = 2;
const STILL_IMAGE_HYPOTHESES: usize = 8;

/// One search region, with limits on the work done for it.
pub struct DetectionTask {
    pub region: SearchRegion,
    /// The number of untracked markers to match, starting at `first_marker` and wrapping around.
    pub max_markers: usize,
    pub first_marker: usize,
    pub max_hypotheses: usize,
}

impl DetectionTask {
    /// Returns tasks that search every region for every marker.
    pub fn exhaustive_tasks(pyramid: ImagePyramid<'_>) -> impl Iterator<Item = Self> {
        SearchRegion::all_regions(pyramid).map(|region| Self {
            region,
            max_markers: usize::MAX,
            first_marker: 0,
            max_hypotheses: STILL_IMAGE_HYPOTHESES,
        })
    }

    /// `repetition` counts the earlier searches of `region`, so that markers are matched
    /// round-robin.
    fn for_video(region: SearchRegion, repetition: usize) -> Self {
        Self {
            region,
            max_markers: MARKERS_PER_TASK,
            first_marker: repetition.wrapping_mul(MARKERS_PER_TASK),
            max_hypotheses: VIDEO_HYPOTHESES,
        }
    }
}

#[derive(Default)]
pub struct DetectionScheduler {
    coarse_search_count: usize,
    full_search_count: usize,
    /// The number of frames since the last full search.
    frames_since_search: usize,
    /// The number of consecutive frames with no tracked marker.
    lost_frames: usize,
    frames_since_tile_search: usize,
}

impl DetectionScheduler {
    /// Returns the low-cost task for a frame in which no marker was tracked. If the mat
    /// `is_out_of_view`, there is one only in the frame after a full search.
    pub fn next_coarse_task(
        &mut self,
        pyramid: ImagePyramid,
        is_out_of_view: bool,
    ) -> Option<DetectionTask> {
        if is_out_of_view && self.frames_since_search > 0 {
            return None;
        }
        let repetition = self.coarse_search_count;
        self.coarse_search_count = repetition.wrapping_add(1);
        Some(DetectionTask::for_video(
            SearchRegion::coarse(pyramid),
            repetition,
        ))
    }

    /// Returns true if a tile search is due. Call once per frame after [`Self::next_full_task`]; no
    /// frame runs both.
    pub fn poll_tile_search(&mut self) -> bool {
        self.frames_since_tile_search += 1;
        let is_due =
            self.frames_since_tile_search >= TILE_SEARCH_INTERVAL && self.frames_since_search > 0;
        if is_due {
            self.frames_since_tile_search = 0;
        }
        is_due
    }

    /// Returns the full search that is due, if any. Call once per frame; `is_lost` is true if it
    /// has no tracked marker yet.
    pub fn next_full_task(
        &mut self,
        pyramid: ImagePyramid,
        is_lost: bool,
    ) -> Option<DetectionTask> {
        self.lost_frames = if is_lost {
            self.lost_frames.saturating_add(1)
        } else {
            0
        };
        self.frames_since_search += 1;
        let is_recovering = (1..=RECOVERY_FRAMES).contains(&self.lost_frames);
        if !is_recovering
            && self.frames_since_search
                < if is_lost {
                    LOST_SEARCH_INTERVAL
                } else {
                    TRACKING_SEARCH_INTERVAL
                }
        {
            return None;
        }
        self.frames_since_search = 0;
        // A mat that was just lost is most likely in the overview, so search that on alternate
        // frames.
        if is_recovering && self.lost_frames % 2 == 1 {
            return Some(DetectionTask::for_video(
                SearchRegion::overview(pyramid),
                self.lost_frames / 2,
            ));
        }
        let mut regions =
            SearchRegion::fine_regions(pyramid).chain([SearchRegion::overview(pyramid)]);
        let (search_index, region_count) = (self.full_search_count, regions.clone().count());
        self.full_search_count = self.full_search_count.wrapping_add(1);
        Some(DetectionTask::for_video(
            regions.nth(search_index % region_count)?,
            search_index / region_count,
        ))
    }
}
