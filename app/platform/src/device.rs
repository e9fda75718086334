//! The traits that a platform adapter implements. Every method is called on the main thread, most
//! of them once per frame, and none may block on user input.

use anyhow::Result;
use picnic_audio::Controller;
use picnic_locale::{Message, message};
use picnic_vision::MarkerImage;

use crate::diagnostics::DiagnosticsSection;
use crate::frame::{QuarterRotation, TrackedFrame};
use crate::motion_sample::MotionSample;

/// The devices of one platform adapter.
#[allow(missing_docs, reason = "each field's trait is documented")]
pub struct Device {
    pub camera: Box<dyn Camera>,
    pub tracker: Box<dyn TrackerBackend>,
    pub imu: Box<dyn Imu>,
    pub speaker: Box<dyn Speaker>,
    pub screen: Box<dyn Screen>,
    pub store: Box<dyn Store>,
}

/// The state of the camera permission.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PermissionStatus {
    /// No request has been made; the system would show a prompt.
    NotRequested,
    /// The system's prompt is showing.
    Pending,
    /// Access is granted.
    Granted,
    /// Access was denied, in this run or an earlier one.
    Denied,
    /// The device has no camera.
    NoCamera,
}

/// The rear camera.
pub trait Camera {
    /// Returns the current state of the camera permission.
    fn get_permission_status(&mut self) -> PermissionStatus;

    /// Shows the system's prompt or, if the system no longer prompts, opens the app's settings.
    /// While a prompt is showing, [`Camera::get_permission_status`] returns `Pending`.
    fn request_permission(&mut self);

    /// Starts sending frames to the device's [`TrackerBackend`]. Called only when permission is
    /// granted and the camera is closed. Later errors are returned by [`Camera::poll_error`].
    fn open(&mut self) -> Result<()>;

    /// Returns true if the camera is open but the system has not yet provided the stream, as during
    /// a repeated prompt.
    fn is_starting(&mut self) -> bool {
        false
    }

    /// Returns an error if the open camera has stopped, as when another app takes it.
    fn poll_error(&mut self) -> Result<()>;

    /// Releases the camera. Called after every [`Camera::open`], even one that failed.
    fn close(&mut self);
}

/// An asynchronous marker tracker, on a thread or in a web worker.
pub trait TrackerBackend {
    /// Sets the markers to track. Called before the camera first opens, and whenever the markers
    /// change. No later frame has poses for the previous markers.
    fn set_markers(&mut self, markers: &[MarkerImage]);

    /// Enables or disables tracking of the markers that are tiles. It starts disabled.
    fn set_tile_tracking(&mut self, _is_enabled: bool) {}

    /// Replaces `tracked_frame` and returns true if a newer frame is available.
    fn poll_frame(&mut self, tracked_frame: &mut TrackedFrame) -> Result<bool>;
}

/// The accelerometer and the gyroscope. A device without an accelerometer produces no samples.
/// While it is sampling, the adapter also sends each sample to its [`TrackerBackend`].
pub trait Imu {
    /// Starts sampling, at 60 to 100 Hz.
    fn start(&mut self);

    /// Appends the samples since the previous call to `samples`, oldest first.
    fn read_samples(&mut self, samples: &mut Vec<MotionSample>);

    /// Stops sampling.
    fn stop(&mut self);
}

/// An audio output device.
pub trait Speaker {
    /// Opens the device with a new mixer, and returns the mixer's controller.
    fn open(&mut self) -> Result<Controller>;

    /// Returns true if the output stream has ended, as when headphones are unplugged.
    fn has_stopped(&mut self) -> bool {
        false
    }

    /// Returns the number of buffers that the open stream has requested, if the device counts them.
    /// A count that stops rising reveals a stream that has ended without an error.
    fn get_callback_count(&mut self) -> Option<u64> {
        None
    }

    /// Appends facts about the open stream to `section`.
    fn add_diagnostics(&self, _section: &mut DiagnosticsSection) {}

    /// Stops playback and releases the device.
    fn close(&mut self);
}

/// The safe-area insets: how much of each edge a notch or system bar may cover, in physical pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(
    missing_docs,
    reason = "the edges of the screen in its current orientation"
)]
pub struct Insets {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

/// The display, and the app's visibility on it.
pub trait Screen {
    /// Returns false during a phone call, behind another app or with the screen off.
    fn is_foreground(&mut self) -> bool;

    /// Returns the clockwise rotation of the interface from the device's natural orientation. It is
    /// 90° when the top of the phone points left, as with Android's `ROTATION_90`.
    fn get_rotation(&mut self) -> QuarterRotation;

    /// Returns the current safe-area insets.
    fn get_insets(&mut self) -> Insets;

    /// Prevents the screen from dimming while `is_enabled` is true.
    fn set_wake_lock(&mut self, is_enabled: bool);

    /// Shrinks the window's surface to `scale` times its full resolution, where that is possible.
    fn set_resolution_scale(&mut self, _scale: f32) {}

    /// Returns the window's width in logical pixels, if its surface can have another resolution
    /// than the display.
    fn get_logical_width(&mut self) -> Option<f32> {
        None
    }

    /// Returns the tags of the user's languages, most preferred first.
    fn list_languages(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// Returns true if the user forbids lowering the rendering quality.
    fn is_quality_fixed(&mut self) -> bool {
        false
    }
}

/// Persistent on-device storage for small files, keyed by file name.
pub trait Store {
    /// Returns the contents of `name`, or `None` if it does not exist.
    fn load(&mut self, name: &str) -> Result<Option<Vec<u8>>>;

    /// Replaces the contents of `name` atomically and durably.
    fn save(&mut self, name: &str, contents: &[u8]) -> Result<()>;

    /// Like [`Store::save`], but may return before the write completes, in which case
    /// [`Store::flush`] reports any error.
    fn save_in_background(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        self.save(name, contents)
    }

    /// Waits for the background write of `name`, if there is one, and returns its result.
    fn flush(&mut self, _name: &str) -> Result<()> {
        Ok(())
    }

    /// Deletes `name`. A missing file is not an error.
    fn remove(&mut self, name: &str) -> Result<()>;

    /// Blocks other processes' read-modify-write cycles until the returned file is dropped.
    /// Returns `None` on a platform that has no file lock or only one process.
    fn lock(&mut self) -> Result<Option<std::fs::File>> {
        Ok(None)
    }

    /// Writes `name` where a parent can retrieve it, and returns a sentence that gives the
    /// location.
    fn export(&mut self, name: &str, contents: &[u8]) -> Result<Message> {
        self.save(name, contents)?;
        Ok(message!("Saved as {name}.", name = name))
    }
}
