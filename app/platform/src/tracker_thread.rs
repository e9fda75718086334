//! The tracker thread of every native platform, fed through a one-frame mailbox.
//!
//! At most one frame is being tracked and one is pending. A new frame replaces the pending one.
//! IMU samples are queued, so those of a replaced frame are added before the next one.

use std::mem::swap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use picnic_vision::{MarkerImage, Tracker, TrackerOptions};

use crate::device::TrackerBackend;
use crate::frame::{CameraFrame, TrackedFrame, YuvFrameRef};
use crate::motion_queue::MotionQueue;
use crate::motion_sample::MotionSample;

/// Creates both ends of a tracker. Its thread starts at the first [`TrackerBackend::set_markers`].
pub fn create_tracker_channel() -> (FrameSender, ThreadedTracker) {
    let shared_state = Arc::<SharedState>::default();
    let frame_sender = FrameSender(shared_state.clone());
    let thread = None;
    (
        frame_sender,
        ThreadedTracker {
            shared_state,
            thread,
        },
    )
}

/// The state that the threads exchange. Frames are swapped in and out, so their buffers are reused.
#[derive(Default)]
struct FrameMailbox {
    /// Markers that the tracker thread has not yet indexed.
    pending_markers: Option<Vec<MarkerImage>>,
    pending_frame: CameraFrame,
    has_pending_frame: bool,
    motion_queue: MotionQueue,
    focal_length: Option<f32>,
    is_tracking_tiles: bool,
    /// True while the tracker thread holds a frame.
    is_busy: bool,
    output: TrackedFrame,
    has_output: bool,
    is_closed: bool,
}

#[derive(Default)]
struct SharedState {
    mailbox: Mutex<FrameMailbox>,
    /// Notified when a frame is sent or tracked, and when the mailbox closes.
    mailbox_changed: Condvar,
}

impl SharedState {
    fn lock_mailbox(&self) -> MutexGuard<'_, FrameMailbox> {
        self.mailbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Blocks while `predicate` holds and the mailbox is open.
    fn wait_while(&self, predicate: fn(&FrameMailbox) -> bool) -> MutexGuard<'_, FrameMailbox> {
        self.mailbox_changed
            .wait_while(self.lock_mailbox(), |mailbox| {
                !mailbox.is_closed && predicate(mailbox)
            })
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn run_tracking_loop(&self, markers: &[MarkerImage]) -> Result<()> {
        let mut tracker = Tracker::new(markers, TrackerOptions::default())?;
        let mut output = TrackedFrame::default();
        for frame_number in 1.. {
            let mut mailbox = self.wait_while(|mailbox| !mailbox.has_pending_frame);
            if mailbox.is_closed {
                break;
            }
            if let Some(markers) = mailbox.pending_markers.take() {
                drop(mailbox);
                tracker = Tracker::new(&markers, TrackerOptions::default())?;
                continue;
            }
            swap(&mut mailbox.pending_frame, &mut output.camera_frame);
            (mailbox.has_pending_frame, mailbox.is_busy) = (false, true);
            tracker.set_focal_length(mailbox.focal_length);
            tracker.set_tile_tracking(mailbox.is_tracking_tiles);
            (mailbox.motion_queue).drain_into_tracker(&mut tracker, output.camera_frame.rotation);
            drop(mailbox);

            let frame = &mut output.camera_frame.frame;
            frame.number = frame_number;
            output.tracking_result.clone_from(tracker.track(frame));

            let mut mailbox = self.lock_mailbox();
            swap(&mut mailbox.output, &mut output);
            mailbox.has_output = mailbox.pending_markers.is_none();
            mailbox.is_busy = false;
            self.mailbox_changed.notify_all();
        }
        Ok(())
    }

    fn close(&self) {
        self.lock_mailbox().is_closed = true;
        self.mailbox_changed.notify_all();
    }
}

/// Closes the mailbox when the tracker thread returns or panics, so that no sender waits for it.
struct CloseOnDrop(Arc<SharedState>);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// The producer end of the mailbox, for a camera on any thread.
#[derive(Clone)]
pub struct FrameSender(Arc<SharedState>);

impl FrameSender {
    /// Copies `source`, so that the camera can reuse its buffers. Does not wait for tracking.
    pub fn send_yuv(&self, source: &YuvFrameRef) -> Result<()> {
        let mut mailbox = self.0.lock_mailbox();
        mailbox.pending_frame.copy_from_yuv(source)?;
        self.publish_frame(mailbox, source.focal_length);
        Ok(())
    }

    /// Swaps `frame` for a recycled one, and blocks until it is tracked or the tracker has exited.
    pub fn send_and_wait(&self, frame: &mut CameraFrame, focal_length: Option<f32>) {
        let mut mailbox = self.0.lock_mailbox();
        swap(&mut mailbox.pending_frame, frame);
        self.publish_frame(mailbox, focal_length);
        drop(
            self.0
                .wait_while(|mailbox| mailbox.has_pending_frame || mailbox.is_busy),
        );
    }

    /// Queues `sample`, which the tracker receives before its next frame.
    pub(crate) fn send_motion(&self, sample: MotionSample) {
        self.0.lock_mailbox().motion_queue.push_sample(sample);
    }

    fn publish_frame(&self, mut mailbox: MutexGuard<'_, FrameMailbox>, focal_length: Option<f32>) {
        (mailbox.has_pending_frame, mailbox.focal_length) = (true, focal_length);
        self.0.mailbox_changed.notify_all();
    }
}

/// The consumer end of the mailbox. Dropping it stops the tracker thread.
pub struct ThreadedTracker {
    shared_state: Arc<SharedState>,
    thread: Option<Result<JoinHandle<Result<()>>>>,
}

impl TrackerBackend for ThreadedTracker {
    fn set_markers(&mut self, markers: &[MarkerImage]) {
        let markers = markers.to_vec();
        let mut mailbox = self.shared_state.lock_mailbox();
        mailbox.has_output = false;
        if self.thread.is_some() {
            mailbox.pending_markers = Some(markers);
            return;
        }
        (mailbox.is_closed, mailbox.is_busy) = (false, false);
        drop(mailbox);
        let shared_state = CloseOnDrop(self.shared_state.clone());
        let thread = thread::Builder::new()
            .name("tracker".into())
            .spawn(move || {
                let shared_state = shared_state;
                shared_state.0.run_tracking_loop(&markers)
            });
        self.thread = Some(thread.context("cannot spawn the tracker thread"));
    }

    fn set_tile_tracking(&mut self, is_enabled: bool) {
        self.shared_state.lock_mailbox().is_tracking_tiles = is_enabled;
    }

    fn poll_frame(&mut self, tracked_frame: &mut TrackedFrame) -> Result<bool> {
        let mut mailbox = self.shared_state.lock_mailbox();
        // Only an exiting thread closes the mailbox while this end exists.
        if let Some(thread) = self.thread.take_if(|_| mailbox.is_closed) {
            drop(mailbox);
            let result = thread?.join();
            result.map_err(|_| anyhow!("tracker thread panicked"))??;
            return Ok(false);
        }
        let is_new = std::mem::take(&mut mailbox.has_output);
        if is_new {
            swap(&mut mailbox.output, tracked_frame);
        }
        Ok(is_new)
    }
}

impl Drop for ThreadedTracker {
    fn drop(&mut self) {
        self.shared_state.close();
    }
}
