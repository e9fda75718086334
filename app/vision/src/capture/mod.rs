//! Frames from a video file or a webcam, through OpenCV.

mod rotation;

use std::path::{Path, PathBuf};

use opencv::core::{LogLevel, Mat};
use opencv::prelude::*;
use opencv::videoio::{self, VideoCapture};

use crate::frame::Frame;

const WEBCAM_SIZE: (f64, f64) = (1280.0, 720.0);
const DEFAULT_FRAMES_PER_SECOND: f32 = 30.0;

/// An error from opening or reading a [`VideoSource`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CaptureError {
    /// The file cannot be opened.
    #[error("{0}: {1}")]
    File(PathBuf, std::io::Error),
    /// The file holds no frame that can be decoded.
    #[error("{0}: no decodable video frame; the file is corrupt, truncated or not a video")]
    NotAVideo(PathBuf),
    /// No webcam with this index could be opened.
    #[error("webcam {0} does not exist or is in use by another program")]
    WebcamUnavailable(u32),
    /// Reading a frame failed with this message.
    #[error("failed to read a video frame: {0}")]
    Read(String),
}

impl From<opencv::Error> for CaptureError {
    fn from(error: opencv::Error) -> Self {
        Self::Read(error.message)
    }
}

/// A video file or a webcam.
pub struct VideoSource {
    source: VideoCapture,
    bgr: Mat,
    /// True if `bgr` holds a frame that `read_frame` has not returned yet.
    has_pending_frame: bool,
    /// The `cv::rotate` code that makes a frame upright.
    rotate_code: Option<i32>,
    rotated_bgr: Mat,
    last_timestamp: Option<f64>,
}

impl VideoSource {
    /// Opens the local file at `path` and applies its rotation tag. URLs are never fetched.
    pub fn open_file(path: &Path) -> Result<Self, CaptureError> {
        let to_file_error = |error| CaptureError::File(path.into(), error);
        // An absolute path cannot be mistaken for a protocol or a pipeline.
        let absolute_path = path.canonicalize().map_err(to_file_error)?;
        let not_a_video = || CaptureError::NotAVideo(path.into());
        let name = absolute_path
            .to_str()
            .filter(|_| absolute_path.is_file())
            .ok_or_else(not_a_video)?;
        let rotate_code =
            rotation::read_rotate_code(&mut std::fs::File::open(name).map_err(to_file_error)?);
        opencv::core::set_log_level(LogLevel::LOG_LEVEL_SILENT)?;
        let mut source = VideoCapture::from_file(name, videoio::CAP_FFMPEG)?;
        // FFmpeg decodes a text file as ANSI terminal video.
        if source.get(videoio::CAP_PROP_FOURCC)? == f64::from(u32::from_le_bytes(*b"ansi")) {
            return Err(not_a_video());
        }
        source.set(videoio::CAP_PROP_ORIENTATION_AUTO, 0.0)?;
        Self::from_capture(source, rotate_code).ok_or_else(not_a_video)
    }

    /// Opens the webcam with the zero-based `index`.
    pub fn open_webcam(index: u32) -> Result<Self, CaptureError> {
        // OpenCV interprets the hundreds digit of `index` as a backend ID.
        if index >= 100 {
            return Err(CaptureError::WebcamUnavailable(index));
        }
        opencv::core::set_log_level(LogLevel::LOG_LEVEL_SILENT)?;
        let backend = if cfg!(target_os = "linux") {
            videoio::CAP_V4L2
        } else {
            videoio::CAP_ANY
        };
        let mut source = VideoCapture::new(index as i32, backend)?;
        // Without compression, most webcams deliver only 10 fps at this size.
        source.set(
            videoio::CAP_PROP_FOURCC,
            u32::from_le_bytes(*b"MJPG").into(),
        )?;
        source.set(videoio::CAP_PROP_FRAME_WIDTH, WEBCAM_SIZE.0)?;
        source.set(videoio::CAP_PROP_FRAME_HEIGHT, WEBCAM_SIZE.1)?;
        Self::from_capture(source, None).ok_or(CaptureError::WebcamUnavailable(index))
    }

    /// Overwrites every field of `frame` except `number`. Returns false at the end of the stream.
    pub fn read_frame(&mut self, frame: &mut Frame) -> Result<bool, CaptureError> {
        if !std::mem::take(&mut self.has_pending_frame) && !self.source.read(&mut self.bgr)? {
            return Ok(false);
        }
        if self.bgr.typ() != opencv::core::CV_8UC3 {
            return Err(CaptureError::Read(
                "unsupported pixel format; expected 8-bit BGR".into(),
            ));
        }
        let mut bgr = &self.bgr;
        if let Some(rotate_code) = self.rotate_code {
            opencv::core::rotate(bgr, &mut self.rotated_bgr, rotate_code)?;
            bgr = &self.rotated_bgr;
        }
        frame.resize(bgr.cols() as u32, bgr.rows() as u32);
        for (rgba, &[b, g, r]) in frame
            .rgba
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(bgr.data_bytes()?.as_chunks().0)
        {
            *rgba = [r, g, b, 255];
        }
        frame.compute_yuv_planes();
        frame.timestamp_seconds = self.read_timestamp()?;
        Ok(true)
    }

    /// Returns the source's reported frame rate, or 30 if that is outside 1..=1000.
    pub fn frames_per_second(&self) -> f32 {
        let reported_rate = self.source.get(videoio::CAP_PROP_FPS).unwrap_or(0.0) as f32;
        if (1.0..=1000.0).contains(&reported_rate) {
            reported_rate
        } else {
            DEFAULT_FRAMES_PER_SECOND
        }
    }

    /// Returns the last frame's presentation time in seconds. A phone's video has a variable frame
    /// rate, but OpenCV reports no time for the frames that it flushes at the end.
    fn read_timestamp(&mut self) -> Result<f64, CaptureError> {
        let reported_time = self.source.get(videoio::CAP_PROP_POS_MSEC)? / 1000.0;
        let timestamp = match self.last_timestamp {
            Some(last_time) if reported_time <= last_time => {
                last_time + 1.0 / f64::from(self.frames_per_second())
            }
            _ => reported_time,
        };
        Ok(*self.last_timestamp.insert(timestamp))
    }

    /// Reads the first frame, because OpenCV can open a source that it cannot decode.
    fn from_capture(mut source: VideoCapture, rotate_code: Option<i32>) -> Option<Self> {
        let mut bgr = Mat::default();
        source.read(&mut bgr).ok()?.then_some(Self {
            source,
            bgr,
            has_pending_frame: true,
            rotate_code,
            rotated_bgr: Mat::default(),
            last_timestamp: None,
        })
    }
}
