//! The camera permission on iOS.

use block2::RcBlock;
use objc2::MainThreadMarker;
use objc2::runtime::Bool;
use objc2_av_foundation::{AVAuthorizationStatus, AVCaptureDevice};
use objc2_foundation::{NSDictionary, NSURL};
use objc2_ui_kit::{UIApplication, UIApplicationOpenSettingsURLString};

use super::capture::{find_back_camera, get_video_media_type};
use crate::PermissionStatus;

/// Returns the authorisation status. It is never `Pending`, because iOS does not report that state.
pub fn get_status() -> PermissionStatus {
    // SAFETY: The method throws only for a media type other than video or audio.
    match unsafe { AVCaptureDevice::authorizationStatusForMediaType(get_video_media_type()) } {
        // Screen Time's restriction is lifted in the settings too.
        AVAuthorizationStatus::Denied | AVAuthorizationStatus::Restricted => {
            PermissionStatus::Denied
        }
        _ if find_back_camera().is_none() => PermissionStatus::NoCamera,
        AVAuthorizationStatus::Authorized => PermissionStatus::Granted,
        _ => PermissionStatus::NotRequested,
    }
}

/// Shows the system's prompt, and calls `on_response` when it closes.
pub fn request_access(on_response: impl Fn() + Send + Sync + 'static) {
    let handler = RcBlock::new(move |_: Bool| on_response());
    // SAFETY: The handler is copied, and may run and be dropped on any thread.
    unsafe {
        AVCaptureDevice::requestAccessForMediaType_completionHandler(
            get_video_media_type(),
            &handler,
        )
    }
}

/// Opens the app's page in Settings.
pub fn open_settings(main_thread: MainThreadMarker) {
    let application = UIApplication::sharedApplication(main_thread);
    // SAFETY: The URL is a constant, and the options dictionary is empty, so it has no mistyped
    // value.
    unsafe {
        if let Some(url) = NSURL::URLWithString(UIApplicationOpenSettingsURLString) {
            application.openURL_options_completionHandler(&url, &NSDictionary::new(), None);
        }
    }
}
