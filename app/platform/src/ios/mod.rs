//! The adapter for iPhones and iPads.

#[allow(unsafe_code, reason = "Apple's frameworks are foreign code")]
mod apple;
mod camera;
mod conventions;
mod imu;
mod screen;
mod speaker;
mod store;

use objc2::MainThreadMarker;

use crate::{Device, create_tracker_channel};

/// Creates the iOS [`Device`]. It opens nothing and makes no UIKit call, so it may run before the
/// application starts.
///
/// # Panics
///
/// Panics if it is not called on the main thread.
pub fn create_device() -> Device {
    let main_thread =
        MainThreadMarker::new().expect("create_device should be called on the main thread");
    let (frame_sender, tracker) = create_tracker_channel();
    Device {
        camera: Box::new(camera::BackCamera::new(frame_sender.clone(), main_thread)),
        tracker: Box::new(tracker),
        imu: Box::new(imu::IosImu::new(frame_sender)),
        speaker: Box::<speaker::IosSpeaker>::default(),
        screen: Box::new(screen::IosScreen(main_thread)),
        store: Box::new(store::IosStore::new()),
    }
}
