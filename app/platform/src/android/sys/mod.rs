//! Safe wrappers for all of the Android adapter's unsafe calls.

#![warn(clippy::undocumented_unsafe_blocks)]

mod activity;
mod camera2;
mod sensor;

pub use activity::Activity;
pub use camera2::CameraManager;
pub use sensor::SensorQueue;
