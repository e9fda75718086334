//! The Android adapter. `characteristics`, `permission` and `sensor_events` call no Android API, so
//! they are tested on the host.

#[cfg(target_os = "android")]
mod camera;
#[cfg(target_os = "android")]
mod capture;
mod characteristics;
#[cfg(target_os = "android")]
mod imu;
mod permission;
mod sensor_events;
#[cfg(target_os = "android")]
mod store;
#[cfg(target_os = "android")]
#[allow(unsafe_code, reason = "the NDK and JNI are C interfaces")]
mod sys;

/// Creates the [`Device`](crate::Device) for `app`, whose activity must be the `PicnicActivity` of
/// `android/`.
#[cfg(target_os = "android")]
pub fn create_device(app: android_activity::AndroidApp) -> crate::Device {
    // NativeActivity always has an internal data path. Without one, each write returns an error.
    let private_directory = app.internal_data_path().unwrap_or_default();
    let shared = app.external_data_path().map(crate::DirectoryStore::new);
    let activity = sys::Activity::new(app);
    let (frame_sender, tracker) = crate::create_tracker_channel();
    let permission_store = crate::DirectoryStore::new(&private_directory);
    crate::Device {
        camera: Box::new(camera::BackCamera::new(
            activity.clone(),
            permission_store,
            frame_sender.clone(),
        )),
        tracker: Box::new(tracker),
        imu: Box::new(imu::AndroidImu::new(frame_sender)),
        speaker: Box::<crate::DefaultSpeaker>::default(),
        screen: Box::new(activity),
        store: Box::new(store::AndroidStore {
            private: crate::DirectoryStore::new(private_directory),
            shared,
        }),
    }
}
