//! Reopens an audio output that fails to open or stops, on every platform.

use anyhow::Result;
use picnic_audio::Controller;

use crate::device::Speaker;
use crate::diagnostics::DiagnosticsSection;

/// The minimum time between two attempts to open the device.
const RETRY_INTERVAL_SECONDS: f64 = 1.0;
/// Seconds without a callback after which a stream counts as stopped.
const STALL_TIMEOUT_SECONDS: f64 = 1.0;
/// The timeout of the first callback, which may have to wait for a Bluetooth link.
const START_TIMEOUT_SECONDS: f64 = 4.0;

/// A [`Speaker`] that is reopened after a failure, as when headphones are unplugged.
pub struct RetryingSpeaker {
    device: Box<dyn Speaker>,
    is_open: bool,
    next_attempt_seconds: f64,
    controller: Option<Controller>,
    callback_count: u64,
    /// The time by which `callback_count` must change.
    callback_deadline_seconds: f64,
    stop_count: u32,
    last_error: Option<String>,
}

impl RetryingSpeaker {
    /// Wraps `device`, without opening it.
    pub fn new(device: Box<dyn Speaker>) -> Self {
        Self {
            device,
            is_open: false,
            next_attempt_seconds: f64::NEG_INFINITY,
            controller: None,
            callback_count: 0,
            callback_deadline_seconds: f64::INFINITY,
            stop_count: 0,
            last_error: None,
        }
    }

    /// Opens the closed device at time `now_seconds`.
    pub fn open(&mut self, now_seconds: f64) -> Result<()> {
        self.next_attempt_seconds = now_seconds + RETRY_INTERVAL_SECONDS;
        let result = self.device.open();
        let record_error = |error: &_| self.last_error = Some(format!("{error:#}"));
        self.controller = Some(result.inspect_err(record_error)?);
        (self.is_open, self.callback_count) = (true, 0);
        self.callback_deadline_seconds = now_seconds + START_TIMEOUT_SECONDS;
        Ok(())
    }

    /// Reopens the device if it has failed and the retry interval has passed. Call it once per
    /// frame between [`RetryingSpeaker::open`] and [`RetryingSpeaker::close`].
    pub fn reopen_if_failed(&mut self, now_seconds: f64) -> Result<()> {
        if now_seconds < self.next_attempt_seconds
            || self.is_open && !self.device.has_stopped() && !self.has_stalled(now_seconds)
        {
            return Ok(());
        }
        self.stop_count += u32::from(self.is_open);
        self.close();
        self.open(now_seconds)
    }

    fn has_stalled(&mut self, now_seconds: f64) -> bool {
        let Some(callback_count) = self.device.get_callback_count() else {
            return false;
        };
        if std::mem::replace(&mut self.callback_count, callback_count) != callback_count {
            self.callback_deadline_seconds = now_seconds + STALL_TIMEOUT_SECONDS;
        }
        now_seconds > self.callback_deadline_seconds
    }

    /// Appends the state of the output, and its failures so far, to `section`.
    pub fn add_diagnostics(&self, section: &mut DiagnosticsSection) {
        section.add_fact("output", if self.is_open { "open" } else { "closed" });
        self.device.add_diagnostics(section);
        section.add_fact("unexpected stops", self.stop_count);
        if let Some(error) = &self.last_error {
            section.add_fact("last error", error);
        }
    }

    /// Stops playback and releases the device.
    pub fn close(&mut self) {
        self.device.close();
        (self.is_open, self.controller) = (false, None);
    }

    /// Returns true if the last attempt to open the device succeeded.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Returns the mixer's controller, once each time that the device is opened.
    pub fn take_controller(&mut self) -> Option<Controller> {
        self.controller.take()
    }
}
