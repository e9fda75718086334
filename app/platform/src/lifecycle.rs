//! The device life cycle that phones share: when to request permission, and when to open and
//! release each device.

use anyhow::anyhow;
use picnic_audio::Controller;
use picnic_vision::MarkerImage;

use crate::device::{Camera, Device, Imu, PermissionStatus, Screen, Store, TrackerBackend};
use crate::frame::{QuarterRotation, TrackedFrame};
use crate::motion_sample::MotionSample;
use crate::speaker_retry::RetryingSpeaker;

/// After a phone call the camera is often briefly busy, so opening it is retried.
const MAX_OPEN_ATTEMPTS: u8 = 3;
const RETRY_INTERVAL_SECONDS: f64 = 1.0;
/// Seconds of rendering without a camera frame after which the camera counts as failed.
const FRAME_TIMEOUT_SECONDS: f64 = 8.0;

/// The source of the image behind the stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CameraMode {
    /// No image: the permission prompt has not been answered.
    AwaitingPermission,
    /// The live camera feed.
    Live,
    /// A rendered virtual table.
    VirtualTable(FallbackReason),
}

/// Why the camera is not used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FallbackReason {
    /// The user chose to play without a mat.
    UserChoice,
    /// The camera permission was denied.
    PermissionDenied,
    /// The camera is missing or has failed.
    Unavailable,
}

/// A state machine that opens and releases a [`Device`] to match the player's requests and the
/// system's permissions.
pub struct DeviceLifecycle {
    camera: Box<dyn Camera>,
    tracker: Box<dyn TrackerBackend>,
    imu: Box<dyn Imu>,
    speaker: RetryingSpeaker,
    screen: Box<dyn Screen>,
    store: Box<dyn Store>,
    mode: CameraMode,
    /// True between `start` and `stop`.
    is_started: bool,
    /// True while the speaker, the IMU and the wake lock are held.
    is_active: bool,
    /// True if the speaker should be open although no story has started.
    is_sound_requested: bool,
    is_speaker_in_use: bool,
    is_capturing: bool,
    failure_count: u8,
    next_attempt_seconds: f64,
    last_update_seconds: f64,
    seconds_without_frame: f64,
    /// The current markers, for restarting a failed tracker.
    markers: Vec<MarkerImage>,
    has_tracker_failed: bool,
    camera_frame_count: u64,
    last_camera_error: Option<String>,
}

impl DeviceLifecycle {
    /// Creates a stopped life cycle and starts indexing `markers`. It opens no device and requests
    /// no permission.
    pub fn new(mut device: Device, markers: &[MarkerImage]) -> Self {
        device.tracker.set_markers(markers);
        Self {
            camera: device.camera,
            tracker: device.tracker,
            imu: device.imu,
            speaker: RetryingSpeaker::new(device.speaker),
            screen: device.screen,
            store: device.store,
            mode: CameraMode::AwaitingPermission,
            is_started: false,
            is_active: false,
            is_sound_requested: false,
            is_speaker_in_use: false,
            is_capturing: false,
            failure_count: 0,
            next_attempt_seconds: f64::NEG_INFINITY,
            last_update_seconds: 0.0,
            seconds_without_frame: 0.0,
            markers: markers.to_vec(),
            has_tracker_failed: false,
            camera_frame_count: 0,
            last_camera_error: None,
        }
    }

    /// Returns the current image source, or the one that will be used after
    /// [`DeviceLifecycle::start`].
    pub fn mode(&self) -> CameraMode {
        self.mode
    }

    /// Returns true between [`DeviceLifecycle::start`] and [`DeviceLifecycle::stop`].
    pub fn is_started(&self) -> bool {
        self.is_started
    }

    /// Returns true if the story may run: started, in the foreground and not awaiting permission.
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    /// Returns the state of the camera permission.
    pub fn get_permission_status(&mut self) -> PermissionStatus {
        self.camera.get_permission_status()
    }

    /// Starts play, and requests the camera permission if it has never been requested.
    pub fn start(&mut self) {
        self.is_started = true;
        if self.mode == CameraMode::AwaitingPermission
            && self.get_permission_status() == PermissionStatus::NotRequested
        {
            self.camera.request_permission();
        }
    }

    /// Releases every device at the next update, until [`DeviceLifecycle::start`].
    pub fn stop(&mut self) {
        self.is_started = false;
    }

    /// Keeps the speaker open, and no other device, while the app is in the foreground and stopped.
    pub fn set_sound_requested(&mut self, is_requested: bool) {
        self.is_sound_requested = is_requested;
    }

    /// Switches to the virtual table at the user's request.
    pub fn use_virtual_table(&mut self) {
        self.mode = CameraMode::VirtualTable(FallbackReason::UserChoice);
    }

    /// Switches to the camera if it is available, and requests permission if necessary.
    pub fn request_camera(&mut self) {
        if !matches!(
            self.get_permission_status(),
            PermissionStatus::Granted | PermissionStatus::Pending
        ) {
            self.camera.request_permission();
        }
        if std::mem::take(&mut self.has_tracker_failed) {
            self.tracker.set_markers(&self.markers);
        }
        (self.mode, self.failure_count) = (CameraMode::AwaitingPermission, 0);
    }

    /// Opens and closes devices to match the state. Call it once per frame, and once more with
    /// `is_running` false before the system suspends the app.
    pub fn update(&mut self, now_seconds: f64, is_running: bool) {
        let is_foreground = is_running && self.screen.is_foreground();
        self.mode = match (self.mode, self.get_permission_status()) {
            (
                mode @ CameraMode::VirtualTable(
                    FallbackReason::UserChoice | FallbackReason::Unavailable,
                ),
                _,
            ) => mode,
            (_, PermissionStatus::Granted) => CameraMode::Live,
            (_, PermissionStatus::Denied) => {
                CameraMode::VirtualTable(FallbackReason::PermissionDenied)
            }
            (_, PermissionStatus::NoCamera) => {
                CameraMode::VirtualTable(FallbackReason::Unavailable)
            }
            (_, PermissionStatus::Pending) => CameraMode::AwaitingPermission,
            (_, PermissionStatus::NotRequested) if !self.is_started => {
                CameraMode::AwaitingPermission
            }
            // The prompt was dismissed, or a one-time grant has expired.
            (_, PermissionStatus::NotRequested) => {
                CameraMode::VirtualTable(FallbackReason::PermissionDenied)
            }
        };
        let should_be_active =
            self.is_started && is_foreground && self.mode != CameraMode::AwaitingPermission;
        self.update_camera(
            should_be_active && self.mode == CameraMode::Live,
            now_seconds,
        );
        if self.is_active != should_be_active {
            self.set_active(should_be_active);
        }
        let needs_speaker = should_be_active || self.is_sound_requested && is_foreground;
        let was_in_use = std::mem::replace(&mut self.is_speaker_in_use, needs_speaker);
        let speaker_result = match (was_in_use, needs_speaker) {
            (false, false) => Ok(()),
            (false, true) => self.speaker.open(now_seconds),
            (true, true) => self.speaker.reopen_if_failed(now_seconds),
            (true, false) => {
                self.speaker.close();
                Ok(())
            }
        };
        if let Err(error) = speaker_result {
            log::warn!("cannot open the audio output: {error:#}");
        }
    }

    fn update_camera(&mut self, should_capture: bool, now_seconds: f64) {
        // A long interval means that the app was paused, so it does not count towards the frame
        // timeout.
        self.seconds_without_frame +=
            (now_seconds - std::mem::replace(&mut self.last_update_seconds, now_seconds)).min(0.25);
        let camera = &mut self.camera;
        if self.is_capturing && camera.is_starting() {
            self.seconds_without_frame = 0.0;
        }
        let result = match (self.is_capturing, should_capture) {
            (true, true) if self.seconds_without_frame > FRAME_TIMEOUT_SECONDS => Err(anyhow!(
                "camera delivered no frame for {FRAME_TIMEOUT_SECONDS} s"
            )),
            (true, true) => camera.poll_error(),
            (false, true) if now_seconds >= self.next_attempt_seconds => {
                (self.is_capturing, self.seconds_without_frame) = (true, 0.0);
                camera.open()
            }
            (true, false) => return self.release_camera(),
            _ => return,
        };
        if let Err(error) = result {
            log::warn!("the camera failed: {error:#}");
            self.last_camera_error = Some(format!("{error:#}"));
            self.release_camera();
            (self.failure_count, self.next_attempt_seconds) =
                (self.failure_count + 1, now_seconds + RETRY_INTERVAL_SECONDS);
            if self.failure_count >= MAX_OPEN_ATTEMPTS {
                self.mode = CameraMode::VirtualTable(FallbackReason::Unavailable);
            }
        }
    }

    fn release_camera(&mut self) {
        self.is_capturing = false;
        self.camera.close();
    }

    fn set_active(&mut self, is_active: bool) {
        self.is_active = is_active;
        self.screen.set_wake_lock(is_active);
        if is_active {
            self.imu.start();
        } else {
            self.imu.stop();
        }
    }

    /// Returns true if play is active and the speaker cannot be opened.
    pub fn is_speaker_unavailable(&self) -> bool {
        self.is_active && !self.speaker.is_open()
    }

    /// Returns the speaker, for its diagnostics.
    pub fn speaker(&self) -> &RetryingSpeaker {
        &self.speaker
    }

    /// Returns the number of frames that [`DeviceLifecycle::poll_frame`] has returned.
    pub fn camera_frame_count(&self) -> u64 {
        self.camera_frame_count
    }

    /// Returns the most recent error of the camera or the tracker.
    pub fn last_camera_error(&self) -> Option<&str> {
        self.last_camera_error.as_deref()
    }

    /// Returns the mixer's controller, once each time that the speaker is opened.
    pub fn take_controller(&mut self) -> Option<Controller> {
        self.speaker.take_controller()
    }

    /// See [`TrackerBackend::set_markers`](crate::TrackerBackend::set_markers).
    pub fn set_markers(&mut self, markers: &[MarkerImage]) {
        self.markers = markers.to_vec();
        self.tracker.set_markers(markers);
    }

    /// See [`TrackerBackend::set_tile_tracking`](crate::TrackerBackend::set_tile_tracking).
    pub fn set_tile_tracking(&mut self, is_enabled: bool) {
        self.tracker.set_tile_tracking(is_enabled);
    }

    /// Replaces `tracked_frame` and returns true if the open camera has a newer frame.
    pub fn poll_frame(&mut self, tracked_frame: &mut TrackedFrame) -> bool {
        match self.tracker.poll_frame(tracked_frame) {
            Ok(true) if self.is_capturing => {
                (self.failure_count, self.seconds_without_frame) = (0, 0.0);
                self.camera_frame_count += 1;
                return true;
            }
            Ok(_) => {}
            Err(error) => {
                log::error!("{error:#}");
                self.last_camera_error = Some(format!("{error:#}"));
                self.has_tracker_failed = true;
                self.mode = CameraMode::VirtualTable(FallbackReason::Unavailable);
            }
        }
        false
    }

    /// Appends the IMU's samples since the previous call to `samples`.
    pub fn read_motion(&mut self, samples: &mut Vec<MotionSample>) {
        if self.is_active {
            self.imu.read_samples(samples);
        }
    }

    /// See [`Screen::get_rotation`](crate::Screen::get_rotation).
    pub fn get_screen_rotation(&mut self) -> QuarterRotation {
        self.screen.get_rotation()
    }

    /// Returns the device's screen.
    pub fn screen(&mut self) -> &mut dyn Screen {
        &mut *self.screen
    }

    /// Returns the device's persistent storage.
    pub fn store(&mut self) -> &mut dyn Store {
        &mut *self.store
    }
}

impl Drop for DeviceLifecycle {
    fn drop(&mut self) {
        self.update(0.0, false);
    }
}
