//! The Android entry point.

use bevy::android::ANDROID_APP;
use bevy::android::android_activity::AndroidApp;

/// winit's event loop can run only once per process. When this returns or panics the activity
/// finishes, and `PicnicActivity` then ends the process, so that the next launch has a new one.
#[allow(unsafe_code, reason = "android-activity links to this symbol")]
// SAFETY: No other symbol is named `android_main`, and the signature matches android-activity's
// declaration.
#[unsafe(no_mangle)]
fn android_main(app: AndroidApp) {
    if ANDROID_APP.set(app.clone()).is_ok() {
        let instructions = picnic_locale::message!(
            "Put a story's .picnic file in this app's folder under Android/data, from a computer over USB. Then start Picnic again."
        );
        let pack_directory = app.external_data_path().map(|path| (path, instructions));
        crate::play_built_in(picnic_platform::android::create_device(app), pack_directory);
    }
}
