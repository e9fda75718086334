//! The public [`Tracker`], and the per-marker state and checks that only it uses.

mod anchor_selection;
mod border_verifier;
mod containment;
mod pipeline;
mod tile_set;
mod tracked_marker;

use std::ops::RangeInclusive;

use crate::detection::{DetectorKind, MarkerDetector};
use crate::error::TrackerError;
use crate::frame::Frame;
use crate::imu::ImuSample;
use crate::marker_image::MarkerImage;
use crate::pyramid::PyramidBuffers;
use crate::tracking_result::TrackingResult;
use pipeline::Pipeline;

const FOCAL_LENGTH_RANGE: RangeInclusive<f32> = 10.0..=100_000.0;

/// Configuration for a [`Tracker`].
#[derive(Clone, Copy, Debug, Default)]
pub struct TrackerOptions {
    /// The focal length in frame pixels, if the platform reports it. Otherwise it is estimated.
    pub focal_length: Option<f32>,
    /// The feature implementation used for detection.
    pub detector: DetectorKind,
}

/// Detects and tracks markers in the frames of one camera.
pub struct Tracker {
    pyramid_buffers: PyramidBuffers,
    pipeline: Pipeline,
}

impl Tracker {
    /// Indexes the mats and cards in `images`, which takes a few tenths of a second each. Tiles are
    /// indexed after [`Tracker::set_tile_tracking`] enables them.
    pub fn new(images: &[MarkerImage], options: TrackerOptions) -> Result<Self, TrackerError> {
        if let Some(focal_length) = options
            .focal_length
            .filter(|focal_length| !FOCAL_LENGTH_RANGE.contains(focal_length))
        {
            return Err(TrackerError::InvalidFocalLength(focal_length));
        }
        Ok(Self {
            pyramid_buffers: PyramidBuffers::default(),
            pipeline: Pipeline::new(
                images,
                MarkerDetector::new(options.detector)?,
                options.focal_length,
            ),
        })
    }

    /// Tracks the next `frame` of a video. Detection of untracked markers is spread over frames. A
    /// frame whose luma plane does not match its size yields no poses.
    pub fn track(&mut self, frame: &Frame) -> &TrackingResult {
        let pyramid = frame
            .luma_view()
            .map(|view| self.pyramid_buffers.build_pyramid(view));
        self.pipeline.process_video_frame(frame, pyramid)
    }

    /// Adds `sample`, which must be later than the previous one. Add all available samples before
    /// each frame.
    pub fn add_imu_sample(&mut self, sample: ImuSample) {
        self.pipeline.world.add_imu_sample(sample);
    }

    /// Replaces [`TrackerOptions::focal_length`], for a camera that reports it only after opening.
    /// An out-of-range value is treated as `None`.
    pub fn set_focal_length(&mut self, focal_length: Option<f32>) {
        let focal_length = focal_length.filter(|value| FOCAL_LENGTH_RANGE.contains(value));
        self.pipeline.set_focal_length(focal_length);
    }

    /// Enables or disables tile tracking, which costs nothing while disabled. The first frames
    /// after enabling index one tile each.
    pub fn set_tile_tracking(&mut self, is_enabled: bool) {
        self.pipeline.is_tile_tracking_enabled = is_enabled;
    }

    /// Clears all tracking state, such as after a pause. The estimated lens is retained.
    pub fn reset(&mut self) {
        self.pipeline.reset();
    }

    /// Resets the tracker and searches all of `frame` exhaustively.
    pub fn track_still_image(&mut self, frame: &Frame) -> &TrackingResult {
        self.track_still_image_except(frame, None)
    }

    /// Like [`Self::track_still_image`], but skips the marker at `excluded_index`.
    pub(crate) fn track_still_image_except(
        &mut self,
        frame: &Frame,
        excluded_index: Option<usize>,
    ) -> &TrackingResult {
        let pyramid = frame
            .luma_view()
            .map(|view| self.pyramid_buffers.build_pyramid(view));
        self.pipeline
            .process_still_image(frame, pyramid, excluded_index)
    }
}
