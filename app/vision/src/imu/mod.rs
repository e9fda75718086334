//! Inertial measurements: their history, and their alignment with the camera.

mod alignment;
mod history;
mod sample;

pub use alignment::{GyroscopeAligner, GyroscopeAlignment};
pub use history::{ImuHistory, ImuReading};
pub use sample::ImuSample;
