//! The desktop adapter: a webcam, a video file or the simulated camera.
//!
//! A desktop has no camera permission and no suspension, so it needs no
//! [`DeviceLifecycle`](crate::DeviceLifecycle). It shares the tracker thread, the speaker retry and
//! the directory store with the phones.

mod camera;
mod source;

pub use camera::{DesktopCamera, FramePacing};
pub use source::{CardPosition, FrameSource, SimulatedScene, SimulatedTable};

/// Returns the tags of the user's languages, most preferred first.
pub fn list_languages() -> Vec<String> {
    sys_locale::get_locales().collect()
}
