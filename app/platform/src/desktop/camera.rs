//! Reads a [`FrameSource`] on request, on a capture thread that feeds the tracker thread.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::{Context, Result, bail};
use picnic_vision::{MarkerImage, SimulatedForeground};

use super::source::{FrameSource, SimulatedScene};
use crate::device::TrackerBackend;
use crate::frame::{CameraFrame, TrackedFrame};
use crate::tracker_thread::{FrameSender, ThreadedTracker, create_tracker_channel};

/// Frames of an unchanged simulated scene after which capture pauses. The tracker needs several to
/// search for every card.
const MAX_STATIC_FRAMES: u32 = 40;
/// Maximum number of video frames read per request. If more are due, playback slows down.
const MAX_FRAMES_PER_REQUEST: u64 = 8;

/// Whether the caller waits for the camera.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FramePacing {
    /// The caller never blocks, and late video frames are skipped.
    Live,
    /// The caller blocks until every frame is tracked, so that a run is deterministic.
    EveryFrame,
}

struct CaptureRequest {
    now_seconds: f64,
    scene: SimulatedScene,
}

/// The desktop's camera and tracker. At most one capture request is in flight.
pub struct DesktopCamera {
    requests: Sender<CaptureRequest>,
    /// One result for each request, sent after its frame is tracked. The mutex only makes it `Sync`.
    completions: Mutex<Receiver<Result<()>>>,
    tracker: ThreadedTracker,
    pacing: FramePacing,
    frame_size: [u32; 2],
    is_simulated: bool,
    is_request_in_flight: bool,
    /// No new frame is requested while the caller's clock is stopped.
    last_request_seconds: Option<f64>,
    /// The last simulated scene, and the number of frames captured of it.
    static_scene: (SimulatedScene, u32),
    tracked_frame: TrackedFrame,
}

impl DesktopCamera {
    /// Reads one frame of `source` to determine the frame size, and starts tracking `markers`.
    pub fn start(
        mut source: FrameSource,
        initial_scene: SimulatedScene,
        markers: &[MarkerImage],
        pacing: FramePacing,
    ) -> Result<Self> {
        let (frame_sender, mut tracker) = create_tracker_channel();
        tracker.set_markers(markers);
        let mut camera_frame = CameraFrame::default();
        source.read_frame(&initial_scene, 0.0, &mut camera_frame)?;
        let frame_size = [camera_frame.frame.width, camera_frame.frame.height];
        let is_simulated = source.is_simulated();
        let mut worker = CaptureWorker {
            source,
            frame_sender,
            camera_frame,
            pacing,
            frame_count: 0,
        };
        let (requests, request_receiver) = mpsc::channel();
        let (completion_sender, completions) = mpsc::channel();
        let serve_requests = move || {
            request_receiver
                .iter()
                .try_for_each(|request| completion_sender.send(worker.capture_frames(&request)))
        };
        thread::Builder::new()
            .name("camera".into())
            .spawn(serve_requests)
            .context("cannot spawn the camera capture thread")?;
        Ok(Self {
            requests,
            completions: Mutex::new(completions),
            tracker,
            pacing,
            frame_size,
            is_simulated,
            is_request_in_flight: false,
            last_request_seconds: None,
            static_scene: (initial_scene, 0),
            tracked_frame: TrackedFrame::default(),
        })
    }

    /// Returns the pacing that was passed to [`DesktopCamera::start`].
    pub fn pacing(&self) -> FramePacing {
        self.pacing
    }

    /// Returns the width and height of the source's frames, in pixels.
    pub fn frame_size(&self) -> [u32; 2] {
        self.frame_size
    }

    /// Returns true if the source is the simulated camera.
    pub fn is_simulated(&self) -> bool {
        self.is_simulated
    }

    /// See [`TrackerBackend::set_markers`].
    pub fn set_markers(&mut self, markers: &[MarkerImage]) {
        self.tracker.set_markers(markers);
        self.static_scene.1 = 0;
    }

    /// See [`TrackerBackend::set_tile_tracking`].
    pub fn set_tile_tracking(&mut self, is_enabled: bool) {
        self.tracker.set_tile_tracking(is_enabled);
    }

    /// Discards a frame that has arrived, and resumes the capture of an unchanged scene.
    pub fn discard_pending_frame(&mut self) {
        // A failed source returns its error again at the next request.
        _ = self.receive_frame();
        self.static_scene.1 = 0;
    }

    /// Requests the frame at `now_seconds`, and returns the newest tracked frame if it is new.
    pub fn poll_frame(
        &mut self,
        now_seconds: f64,
        scene: SimulatedScene,
    ) -> Result<Option<&mut TrackedFrame>> {
        let request = CaptureRequest { now_seconds, scene };
        let is_new = match self.pacing {
            FramePacing::EveryFrame => {
                self.send_request(request);
                self.receive_frame()?
            }
            FramePacing::Live => {
                let is_new = self.receive_frame()?;
                self.send_request(request);
                is_new
            }
        };
        Ok(is_new.then_some(&mut self.tracked_frame))
    }

    fn send_request(&mut self, request: CaptureRequest) {
        if self.is_request_in_flight
            || self.last_request_seconds.replace(request.now_seconds) == Some(request.now_seconds)
        {
            return;
        }
        // The tracker needs time to tell an object that rests from a hand that moves.
        if request.scene.foreground != SimulatedForeground::default() {
            self.static_scene.1 = 0;
        }
        if self.is_simulated {
            match &mut self.static_scene {
                (scene, MAX_STATIC_FRAMES) if *scene == request.scene => return,
                (scene, frame_count) if *scene == request.scene => *frame_count += 1,
                static_scene => *static_scene = (request.scene.clone(), 1),
            }
        }
        // If the capture thread has exited, `receive_frame` reports it.
        _ = self.requests.send(request);
        self.is_request_in_flight = true;
    }

    fn receive_frame(&mut self) -> Result<bool> {
        let completions = (self.completions.get_mut()).unwrap_or_else(PoisonError::into_inner);
        let completion = match self.pacing {
            _ if !self.is_request_in_flight => return Ok(false),
            FramePacing::Live => completions.try_recv(),
            FramePacing::EveryFrame => completions.recv().map_err(TryRecvError::from),
        };
        self.is_request_in_flight = matches!(completion, Err(TryRecvError::Empty));
        match completion {
            Ok(result) => result.and_then(|()| self.tracker.poll_frame(&mut self.tracked_frame)),
            Err(TryRecvError::Empty) => Ok(false),
            Err(TryRecvError::Disconnected) => bail!("camera capture thread has exited"),
        }
    }
}

struct CaptureWorker {
    source: FrameSource,
    frame_sender: FrameSender,
    camera_frame: CameraFrame,
    pacing: FramePacing,
    frame_count: u64,
}

impl CaptureWorker {
    /// Reads the frames that are due at `request.now_seconds`, and waits until they are tracked.
    fn capture_frames(&mut self, request: &CaptureRequest) -> Result<()> {
        let frame_rate = self.source.get_frame_rate();
        let due_count = frame_rate.map_or(self.frame_count + 1, |rate| {
            (request.now_seconds * rate + 1.5) as u64
        });
        self.frame_count = (self.frame_count).max(due_count.saturating_sub(MAX_FRAMES_PER_REQUEST));
        while self.frame_count < due_count {
            let nominal_seconds =
                frame_rate.map_or(request.now_seconds, |rate| self.frame_count as f64 / rate);
            self.source
                .read_frame(&request.scene, nominal_seconds, &mut self.camera_frame)?;
            self.frame_count += 1;
            if self.frame_count == due_count || self.pacing == FramePacing::EveryFrame {
                let focal_length = self.source.get_focal_length();
                self.frame_sender
                    .send_and_wait(&mut self.camera_frame, focal_length);
            }
        }
        Ok(())
    }
}
