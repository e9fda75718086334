//! Converts head and hand poses to a placed mat, touches and accelerations.
//!
//! A headset has no touchscreen, so [`Headset`] places a [`VirtualPanel`] between the player and
//! the stage, and emulates the input of a phone at that position. It depends on no story and reads
//! no clock. With the feature `openxr`, `XrInput` reads the [`TrackedBody`] from a runtime.
//!
//! Room coordinates are in metres, with y up. Stage coordinates are in mat widths from the mat's
//! centre, with x to its right, y up, and z toward its bottom edge.

mod accelerometer;
mod body;
mod headset;
mod mat;
mod panel;
mod pinch;
mod pointer;
#[cfg(feature = "openxr")]
mod runtime;

pub use body::{Hand, Pose, TrackedBody};
pub use headset::{EmulatedInput, Headset};
pub use panel::VirtualPanel;
pub use pointer::{Beam, PointerTarget};
#[cfg(feature = "openxr")]
pub use runtime::{XrInput, check_headset_available, load_entry};

/// Returns the interpolation factor of an exponential filter with `time_constant`, for a step of
/// `delta_seconds`.
fn compute_smoothing_factor(delta_seconds: f32, time_constant: f32) -> f32 {
    1.0 - (-delta_seconds / time_constant).exp()
}
