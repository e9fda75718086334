//! The Android [`Camera`]: availability, permission and the capture thread.

use anyhow::Result;

use super::capture::{self, CaptureThread};
use super::permission::CameraPermission;
use super::sys::Activity;
use crate::{Camera, DirectoryStore, FrameSender, PermissionStatus, Screen};

pub struct BackCamera {
    activity: Activity,
    permission: CameraPermission<Activity, DirectoryStore>,
    frame_sender: FrameSender,
    is_present: bool,
    capture_thread: Option<CaptureThread>,
}

impl BackCamera {
    pub fn new(
        activity: Activity,
        permission_store: DirectoryStore,
        frame_sender: FrameSender,
    ) -> Self {
        Self {
            permission: CameraPermission::new(activity.clone(), permission_store),
            activity,
            frame_sender,
            is_present: capture::has_camera(),
            capture_thread: None,
        }
    }
}

impl Camera for BackCamera {
    fn get_permission_status(&mut self) -> PermissionStatus {
        if self.is_present {
            self.permission.poll_status()
        } else {
            PermissionStatus::NoCamera
        }
    }

    fn request_permission(&mut self) {
        self.is_present = capture::has_camera();
        if self.is_present {
            self.permission.request_access();
        }
    }

    fn open(&mut self) -> Result<()> {
        self.capture_thread = Some(CaptureThread::start(
            self.frame_sender.clone(),
            self.activity.get_rotation(),
        )?);
        Ok(())
    }

    fn poll_error(&mut self) -> Result<()> {
        let screen_rotation = self.activity.get_rotation();
        (self.capture_thread.as_mut()).map_or(Ok(()), |capture_thread| {
            capture_thread.poll_error(screen_rotation)
        })
    }

    fn close(&mut self) {
        self.capture_thread = None;
    }
}
