//! Errors from creating a tracker.

/// An error from creating a [`Tracker`](crate::Tracker).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrackerError {
    /// The supplied focal length is out of range.
    #[error("focal length {0} is out of range; expected 10 to 100000 pixels")]
    InvalidFocalLength(f32),
    /// [`DetectorKind::OpenCv`](crate::DetectorKind::OpenCv) was requested in a build without the `opencv` feature.
    #[error("this build does not include OpenCV; use `--finder portable`")]
    OpenCvUnavailable,
    /// OpenCV failed to initialise with this message.
    #[error("failed to initialise OpenCV: {0}")]
    OpenCv(String),
}
