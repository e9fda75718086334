//! The platform abstraction: camera, IMU, speaker, screen, storage and life cycle.
//!
//! Each adapter provides a platform's devices and holds no policy. [`DeviceLifecycle`] decides when
//! to request permission, and when to open and release each device. Nothing here depends on Bevy or
//! a story.

#[cfg(any(target_os = "android", test))]
pub mod android;
mod clock_aligner;
#[cfg(not(target_arch = "wasm32"))]
pub mod desktop;
mod device;
mod diagnostics;
#[cfg(not(target_arch = "wasm32"))]
mod directory_store;
mod frame;
#[cfg(target_os = "ios")]
pub mod ios;
#[cfg(all(test, not(target_os = "ios")))]
#[path = "ios/conventions.rs"]
mod ios_conventions;
mod lifecycle;
#[cfg(not(target_arch = "wasm32"))]
mod motion_channel;
mod motion_queue;
mod motion_sample;
#[cfg(not(target_arch = "wasm32"))]
mod speaker;
mod speaker_retry;
#[cfg(any(target_os = "ios", test))]
mod speaker_session;
#[cfg(not(target_arch = "wasm32"))]
mod tracker_thread;
#[cfg(target_arch = "wasm32")]
pub mod web;
mod worker_message;

pub use clock_aligner::ClockAligner;
pub use device::{
    Camera, Device, Imu, Insets, PermissionStatus, Screen, Speaker, Store, TrackerBackend,
};
pub use diagnostics::DiagnosticsSection;
#[cfg(target_arch = "wasm32")]
pub use diagnostics::show_diagnostics_dialog;
#[cfg(not(target_arch = "wasm32"))]
pub use directory_store::DirectoryStore;
pub use frame::{CameraFrame, Plane, QuarterRotation, TrackedFrame, YuvFrameRef};
pub use lifecycle::{CameraMode, DeviceLifecycle, FallbackReason};
#[cfg(not(target_arch = "wasm32"))]
pub use motion_channel::{MotionReceiver, MotionSender, create_motion_channel};
pub use motion_queue::MotionQueue;
pub use motion_sample::MotionSample;
pub use picnic_vision::YuvEncoding;
#[cfg(not(target_arch = "wasm32"))]
pub use speaker::DefaultSpeaker;
pub use speaker_retry::RetryingSpeaker;
#[cfg(not(target_arch = "wasm32"))]
pub use tracker_thread::{FrameSender, ThreadedTracker, create_tracker_channel};
