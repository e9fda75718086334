//! The tracker's web-worker binding: it takes camera frames and returns encoded [`TrackedFrame`]s.
//!
//! It also builds for the host, so that `examples/simulate_video` can time the same calls
//! natively.

mod orientation;
mod rgba;

use image::RgbImage;
use picnic_platform::{
    ClockAligner, MotionQueue, MotionSample, Plane, QuarterRotation, TrackedFrame, YuvEncoding,
    YuvFrameRef,
};
use picnic_vision::{DetectorKind, MarkerImage, Tracker, TrackerOptions};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::*;

pub use orientation::{THUMBNAIL_SIDE, measure_rotation};
pub use rgba::convert_rgba_to_yuv;

/// The markers that a worker is to track.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
#[derive(Default)]
pub struct MarkerList(Vec<MarkerImage>);

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl MarkerList {
    /// Creates an empty list.
    #[cfg_attr(target_arch = "wasm32", wasm_bindgen(constructor))]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a marker from `rgb`, which has three bytes per pixel.
    pub fn add_marker(&mut self, width: u32, height: u32, rgb: Vec<u8>) -> Result<(), String> {
        let rgb = RgbImage::from_raw(width, height, rgb)
            .ok_or_else(|| format!("RGB buffer is too small for {width}x{height} pixels"))?;
        self.0
            .push(MarkerImage::from_rgb(rgb).map_err(format_error)?);
        Ok(())
    }

    /// Marks the last added marker as a tile on the mat at `mat_index`.
    pub fn set_tile_mat(&mut self, mat_index: u32) {
        let tile = self
            .0
            .pop()
            .map(|marker| marker.with_parent_mat(mat_index as usize));
        self.0.extend(tile);
    }
}

/// Tracks one camera's frames.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct TrackerWorker {
    tracker: Tracker,
    tracked_frame: TrackedFrame,
    motion_queue: MotionQueue,
    clock_aligner: ClockAligner,
    /// The camera's planes, which the caller writes.
    input: Vec<u8>,
    /// The message header of the last tracked frame.
    header: Vec<u8>,
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl TrackerWorker {
    /// Creates a worker that tracks `markers`.
    #[cfg_attr(target_arch = "wasm32", wasm_bindgen(constructor))]
    pub fn new(markers: MarkerList) -> Result<Self, String> {
        let options = TrackerOptions {
            focal_length: None,
            detector: DetectorKind::Portable,
        };
        let tracker = Tracker::new(&markers.0, options).map_err(format_error)?;
        Ok(Self {
            tracker,
            tracked_frame: TrackedFrame::default(),
            motion_queue: MotionQueue::default(),
            clock_aligner: ClockAligner::default(),
            input: Vec::new(),
            header: Vec::new(),
        })
    }

    /// Enables or disables tracking of tiles.
    pub fn set_tile_tracking(&mut self, is_enabled: bool) {
        self.tracker.set_tile_tracking(is_enabled);
    }

    /// Queues IMU samples for the next tracked frame. See [`MotionSample::decode_web_values`].
    pub fn add_motion_samples(&mut self, values: &[f64]) {
        for sample in MotionSample::decode_web_values(values) {
            self.motion_queue.push_sample(sample);
        }
    }

    /// Returns a frame's capture time on the page's clock. See [`ClockAligner::align_timestamp`].
    pub fn align_timestamp(&mut self, capture_seconds: f64, arrival_seconds: f64) -> f64 {
        (self.clock_aligner).align_timestamp(capture_seconds, arrival_seconds)
    }

    /// Resizes the input buffer and returns its address, for a frame to be copied straight into.
    pub fn reserve_input(&mut self, length: usize) -> *mut u8 {
        self.input_mut(length).as_mut_ptr()
    }

    /// Loads the YUV 4:2:0 frame in the input buffer. `layout` holds the width and height, then the
    /// offset, row stride and pixel stride of the Y, Cb and Cr planes.
    pub fn load_yuv(
        &mut self,
        layout: &[u32],
        is_video_range: bool,
        is_bt709: bool,
    ) -> Result<(), String> {
        let Some((&size, (&[luma, blue, red], []))) =
            (layout.split_first_chunk()).map(|(size, planes)| (size, planes.as_chunks()))
        else {
            return Err(format!("layout has {} numbers; expected 11", layout.len()));
        };
        let get_plane = |[offset, row_stride, pixel_stride]: [u32; 3]| Plane {
            bytes: self.input.get(offset as usize..).unwrap_or_default(),
            row_stride: row_stride as usize,
            pixel_stride: pixel_stride as usize,
        };
        let source = YuvFrameRef {
            size,
            luma: get_plane(luma),
            blue_chroma: get_plane(blue),
            red_chroma: get_plane(red),
            encoding: YuvEncoding {
                is_video_range,
                is_bt709,
            },
            rotation: QuarterRotation::default(),
            focal_length: None,
            timestamp_seconds: 0.0,
        };
        (self.tracked_frame.camera_frame.copy_from_yuv(&source)).map_err(format_error)
    }

    /// Loads an RGBA frame of `width` by `height` pixels.
    pub fn load_rgba(&mut self, rgba: &[u8], width: u32, height: u32) -> Result<(), String> {
        convert_rgba_to_yuv(rgba, [width, height], &mut self.tracked_frame.camera_frame)
    }

    /// Returns the clockwise rotation, in degrees, that makes the loaded frame match `thumbnail`.
    /// See [`measure_rotation`].
    pub fn measure_rotation(&self, thumbnail: &[u8]) -> Result<Option<u32>, String> {
        let rotation = measure_rotation(&self.tracked_frame.camera_frame.frame, thumbnail)?;
        Ok(rotation.map(|rotation| 90 * u32::from(rotation.quarter_turns())))
    }

    /// Tracks the loaded frame, which is upright on an unrotated screen after a clockwise rotation
    /// by `rotation_degrees`.
    ///
    /// Returns the address and length of each part of the message: the header, the luma plane and
    /// the chroma plane. They are valid until the next frame is loaded.
    pub fn track_frame(&mut self, rotation_degrees: i32, timestamp_seconds: f64) -> Vec<usize> {
        let TrackedFrame {
            camera_frame,
            tracking_result,
        } = &mut self.tracked_frame;
        camera_frame.rotation = QuarterRotation::from_degrees(rotation_degrees);
        camera_frame.frame.timestamp_seconds = timestamp_seconds;
        camera_frame.frame.number += 1;
        (self.motion_queue).drain_into_tracker(&mut self.tracker, camera_frame.rotation);
        tracking_result.clone_from(self.tracker.track(&camera_frame.frame));
        self.header = self.tracked_frame.encode_header();
        let camera_frame = &self.tracked_frame.camera_frame;
        [
            &self.header,
            &camera_frame.frame.grey,
            &camera_frame.frame.chroma,
        ]
        .iter()
        .flat_map(|part| [part.as_ptr().expose_provenance(), part.len()])
        .collect()
    }

    /// Returns true if the first marker was detected in the last frame.
    pub fn is_mat_detected(&self) -> bool {
        matches!(
            self.tracked_frame.tracking_result.poses.first(),
            Some(Some(_))
        )
    }
}

impl TrackerWorker {
    /// Resizes the input buffer, and returns it.
    pub fn input_mut(&mut self, length: usize) -> &mut [u8] {
        self.input.resize(length, 0);
        &mut self.input
    }
}

fn format_error(error: impl ToString) -> String {
    error.to_string()
}
