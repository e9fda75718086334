//! The iOS [`Camera`]. Starting and stopping a session both block, so each session runs on its own
//! thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, bail};
use objc2::MainThreadMarker;
use objc2::rc::autoreleasepool;

use super::apple::capture::CaptureSession;
use super::apple::permission;
use crate::{Camera, FrameSender, PermissionStatus};

/// How long the permission status is cached. Reading it is an inter-process call.
const STATUS_CACHE_DURATION: Duration = Duration::from_millis(500);

pub struct BackCamera {
    frame_sender: FrameSender,
    main_thread: MainThreadMarker,
    is_request_pending: Arc<AtomicBool>,
    cached_status: Option<(PermissionStatus, Instant)>,
    session: Option<SessionHandle>,
    /// The thread of the latest session, which may still be stopping.
    thread: Option<JoinHandle<()>>,
}

/// A handle to a capture session. Dropping it stops the session.
struct SessionHandle {
    error_receiver: Receiver<Error>,
    _stop_sender: Sender<()>,
}

impl BackCamera {
    pub fn new(frame_sender: FrameSender, main_thread: MainThreadMarker) -> Self {
        Self {
            frame_sender,
            main_thread,
            is_request_pending: Arc::default(),
            cached_status: None,
            session: None,
            thread: None,
        }
    }
}

impl Camera for BackCamera {
    fn get_permission_status(&mut self) -> PermissionStatus {
        if self.is_request_pending.load(Ordering::Acquire) {
            return PermissionStatus::Pending;
        }
        self.cached_status
            .take_if(|(_, fetch_time)| fetch_time.elapsed() > STATUS_CACHE_DURATION);
        let fetch_status = || (permission::get_status(), Instant::now());
        self.cached_status.get_or_insert_with(fetch_status).0
    }

    fn request_permission(&mut self) {
        match self.get_permission_status() {
            PermissionStatus::NotRequested => {
                let is_request_pending = self.is_request_pending.clone();
                is_request_pending.store(true, Ordering::Release);
                self.cached_status = None;
                permission::request_access(move || {
                    is_request_pending.store(false, Ordering::Release)
                });
            }
            PermissionStatus::Denied => permission::open_settings(self.main_thread),
            PermissionStatus::Pending | PermissionStatus::Granted | PermissionStatus::NoCamera => {}
        }
    }

    fn open(&mut self) -> Result<()> {
        let ((error_sender, error_receiver), (_stop_sender, stop_receiver)) =
            (channel(), channel());
        let (frame_sender, previous_thread) = (self.frame_sender.clone(), self.thread.take());
        let run_session = move || {
            // A new session would interrupt, or be interrupted by, one that is still stopping.
            _ = previous_thread.map(JoinHandle::join);
            autoreleasepool(
                |_| match CaptureSession::start(frame_sender, &error_sender) {
                    Ok(_session) => _ = stop_receiver.recv(),
                    Err(error) => _ = error_sender.send(error),
                },
            );
        };
        let thread = thread::Builder::new()
            .name("camera".into())
            .spawn(run_session);
        self.thread = Some(thread.context("cannot spawn the camera capture thread")?);
        self.session = Some(SessionHandle {
            error_receiver,
            _stop_sender,
        });
        Ok(())
    }

    fn poll_error(&mut self) -> Result<()> {
        let session = self.session.as_ref().context("camera is not open")?;
        match session.error_receiver.try_recv() {
            Ok(error) => Err(error),
            Err(TryRecvError::Empty) => Ok(()),
            Err(TryRecvError::Disconnected) => bail!("camera capture thread has exited"),
        }
    }

    fn close(&mut self) {
        self.session = None;
    }
}
