//! An AVFoundation capture session. An unsupported setting raises an Objective-C exception, which
//! Rust cannot catch, so each setting is checked first.

use std::ptr::NonNull;
use std::sync::mpsc::Sender;

use anyhow::{Context, Error, Result, anyhow, ensure};
use block2::RcBlock;
use dispatch2::{DispatchQueue, DispatchQueueAttr, DispatchRetained};
use objc2::rc::Retained;
use objc2::runtime::{AnyObject, NSObjectProtocol, ProtocolObject};
use objc2_av_foundation::{
    AVCaptureDevice, AVCaptureDeviceInput, AVCaptureDevicePosition,
    AVCaptureDeviceTypeBuiltInWideAngleCamera, AVCaptureSession, AVCaptureSessionPreset1280x720,
    AVCaptureSessionRuntimeErrorNotification, AVCaptureSessionWasInterruptedNotification,
    AVCaptureVideoDataOutput, AVCaptureVideoStabilizationMode, AVMediaType, AVMediaTypeVideo,
};
use objc2_core_media::CMTime;
use objc2_core_video::{
    kCVPixelBufferPixelFormatTypeKey, kCVPixelFormatType_420YpCbCr8BiPlanarFullRange,
};
use objc2_foundation::{NSDictionary, NSNotification, NSNotificationCenter, NSNumber, NSString};

use super::frames::{DelegateState, FrameDelegate};
use crate::FrameSender;

const FRAMES_PER_SECOND: i32 = 30;

type Observer = Retained<ProtocolObject<dyn NSObjectProtocol>>;

pub(super) fn get_video_media_type() -> &'static AVMediaType {
    // SAFETY: The static is an immutable constant.
    unsafe { AVMediaTypeVideo }.expect("AVMediaTypeVideo should exist on every iOS version")
}

/// Returns the rear wide-angle camera. A virtual multi-lens camera would switch lenses near the
/// mat.
pub(super) fn find_back_camera() -> Option<Retained<AVCaptureDevice>> {
    // SAFETY: The arguments are constants.
    unsafe {
        AVCaptureDevice::defaultDeviceWithDeviceType_mediaType_position(
            AVCaptureDeviceTypeBuiltInWideAngleCamera,
            Some(get_video_media_type()),
            AVCaptureDevicePosition::Back,
        )
    }
}

/// Delivers frames until it is dropped. Both `start` and `drop` block.
pub struct CaptureSession {
    session: Retained<AVCaptureSession>,
    output: Retained<AVCaptureVideoDataOutput>,
    observers: [Observer; 2],
    queue: DispatchRetained<DispatchQueue>,
    /// Retained here, because the output holds only a weak reference to its delegate.
    _delegate: Retained<FrameDelegate>,
}

impl CaptureSession {
    /// Starts capturing. Later errors, including a failure to start running, are sent to
    /// `error_sender`.
    pub fn start(frame_sender: FrameSender, error_sender: &Sender<Error>) -> Result<Self> {
        let camera = find_back_camera().context("device has no rear wide-angle camera")?;
        let session = create_session(&camera)?;
        let output = add_output(&session)?;
        lock_frame_rate(&camera)?;
        let frame_delegate = FrameDelegate::new(DelegateState {
            frame_sender,
            error_sender: error_sender.clone(),
            // SAFETY: These getters have no preconditions.
            field_of_view_degrees: unsafe { camera.activeFormat().videoFieldOfView() },
        });
        let observers = observe_errors(&session, error_sender);
        let delegate = ProtocolObject::from_ref(&*frame_delegate);
        let queue = DispatchQueue::new("frames", DispatchQueueAttr::SERIAL);
        // SAFETY: The queue is serial. The delegate is `Sync`, and is retained until it is unset
        // and the queue is empty. No configuration is left open.
        unsafe {
            output.setSampleBufferDelegate_queue(Some(delegate), Some(&queue));
            session.startRunning();
        }
        Ok(Self {
            session,
            output,
            observers,
            queue,
            _delegate: frame_delegate,
        })
    }
}

impl Drop for CaptureSession {
    fn drop(&mut self) {
        // SAFETY: The observers came from this notification centre, and a null delegate needs no
        // queue.
        unsafe {
            for observer in &self.observers {
                NSNotificationCenter::defaultCenter().removeObserver(observer.as_ref());
            }
            self.session.stopRunning();
            self.output.setSampleBufferDelegate_queue(None, None);
        }
        // Waits for a delegate call that may still be running.
        self.queue.exec_sync(|| {});
    }
}

fn create_session(camera: &AVCaptureDevice) -> Result<Retained<AVCaptureSession>> {
    // SAFETY: The input and the preset are checked before they are set.
    unsafe {
        let session = AVCaptureSession::new();
        session.setAutomaticallyConfiguresApplicationAudioSession(false);
        session.setAutomaticallyConfiguresCaptureDeviceForWideColor(false);
        let input = AVCaptureDeviceInput::deviceInputWithDevice_error(camera)?;
        ensure!(
            session.canAddInput(&input),
            "capture session rejected the camera input"
        );
        session.addInput(&input);
        let preset = AVCaptureSessionPreset1280x720;
        ensure!(
            session.canSetSessionPreset(preset),
            "camera does not support the 1280x720 capture preset"
        );
        session.setSessionPreset(preset);
        Ok(session)
    }
}

fn add_output(session: &AVCaptureSession) -> Result<Retained<AVCaptureVideoDataOutput>> {
    let format = NSNumber::new_u32(kCVPixelFormatType_420YpCbCr8BiPlanarFullRange);
    // SAFETY: The key takes a number, and every iOS camera has this format. The output and the
    // connection's settings are checked before they are set.
    unsafe {
        let output = AVCaptureVideoDataOutput::new();
        let key: &NSString = kCVPixelBufferPixelFormatTypeKey.as_ref();
        let settings = NSDictionary::<_, AnyObject>::from_slices(&[key], &[&format]);
        output.setVideoSettings(Some(&settings));
        output.setAlwaysDiscardsLateVideoFrames(true);
        ensure!(
            session.canAddOutput(&output),
            "capture session rejected the video data output"
        );
        session.addOutput(&output);

        let connection = (output.connectionWithMediaType(get_video_media_type()))
            .context("video data output has no video connection")?;
        // Stabilisation warps and delays frames, and disables intrinsic matrix delivery.
        if connection.isVideoStabilizationSupported() {
            connection.setPreferredVideoStabilizationMode(AVCaptureVideoStabilizationMode::Off);
        }
        if connection.isCameraIntrinsicMatrixDeliverySupported() {
            connection.setCameraIntrinsicMatrixDeliveryEnabled(true);
        }
        Ok(output)
    }
}

/// Fixes the frame rate, which would otherwise drop in low light and cause motion blur. Changing
/// the input or preset resets it.
fn lock_frame_rate(camera: &AVCaptureDevice) -> Result<()> {
    let frame_rate = f64::from(FRAMES_PER_SECOND);
    // SAFETY: The rate is set only if the active format supports it, and under the configuration
    // lock.
    unsafe {
        let ranges = camera.activeFormat().videoSupportedFrameRateRanges();
        if (ranges.iter())
            .any(|range| (range.minFrameRate()..=range.maxFrameRate()).contains(&frame_rate))
        {
            camera.lockForConfiguration()?;
            camera.setActiveVideoMinFrameDuration(CMTime::new(1, FRAMES_PER_SECOND));
            camera.setActiveVideoMaxFrameDuration(CMTime::new(1, FRAMES_PER_SECOND));
            camera.unlockForConfiguration();
        }
    }
    Ok(())
}

fn observe_errors(session: &AVCaptureSession, error_sender: &Sender<Error>) -> [Observer; 2] {
    let error_sender = error_sender.clone();
    let report_error = RcBlock::new(move |notification: NonNull<NSNotification>| {
        // SAFETY: The notification is valid for this call.
        let notification = unsafe { notification.as_ref() };
        _ = error_sender.send(anyhow!(
            "{}: {:?}",
            notification.name(),
            notification.userInfo()
        ));
    });
    let notification_centre = NSNotificationCenter::defaultCenter();
    // SAFETY: The names are constants. The block is copied, and may run and be dropped on any thread.
    unsafe {
        [
            AVCaptureSessionRuntimeErrorNotification,
            AVCaptureSessionWasInterruptedNotification,
        ]
        .map(|name| {
            notification_centre.addObserverForName_object_queue_usingBlock(
                Some(name),
                Some(session),
                None,
                &report_error,
            )
        })
    }
}
