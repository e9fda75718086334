//! The capture thread, which opens the camera, forwards its frames and closes it.
//!
//! Opening blocks for too long to run on the main thread. Android also aborts if an `ImageReader`
//! is deleted while one of its images is held, which cannot happen when one thread does both.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use ndk::media::image_reader::{AcquireResult, Image, ImageFormat, ImageReader};
use rustix::time::{ClockId, clock_gettime};

use super::characteristics::CameraCharacteristics;
use super::sys::CameraManager;
use crate::{ClockAligner, FrameSender, Plane, QuarterRotation, YuvEncoding, YuvFrameRef};

/// `acquire_latest_image` needs two buffers: one held, and one to check for a newer image.
const MAX_IMAGES: i32 = 2;
const POLL_TIMEOUT: Duration = Duration::from_millis(100);
/// Maximum time between frames. Some cameras stall without reporting an error.
const FRAME_TIMEOUT: Duration = Duration::from_secs(5);

/// Returns true unless the device reports no usable camera. Needs no permission.
pub fn has_camera() -> bool {
    match CameraManager::new().and_then(|cameras| cameras.list_cameras()) {
        Ok(cameras) => CameraCharacteristics::select_camera(cameras).is_some(),
        // Opening the camera reports the error, and is retried.
        Err(_) => true,
    }
}

#[derive(Default)]
struct CaptureControl {
    should_stop: AtomicBool,
    screen_quarter_turns: AtomicU8,
}

/// A handle to the capture thread. Dropping it joins the thread, which releases the camera.
pub struct CaptureThread {
    control: Arc<CaptureControl>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl CaptureThread {
    pub fn start(frame_sender: FrameSender, screen_rotation: QuarterRotation) -> Result<Self> {
        let control = Arc::<CaptureControl>::default();
        control
            .screen_quarter_turns
            .store(screen_rotation.quarter_turns(), Relaxed);
        let thread_control = control.clone();
        let thread = thread::Builder::new().name("camera".into());
        let thread = thread.spawn(move || run_capture_loop(&frame_sender, &thread_control));
        let thread = Some(thread.context("cannot spawn the camera capture thread")?);
        Ok(Self { control, thread })
    }

    /// Sends `screen_rotation` to the thread, and returns the thread's error if it has exited.
    pub fn poll_error(&mut self, screen_rotation: QuarterRotation) -> Result<()> {
        (self.control.screen_quarter_turns).store(screen_rotation.quarter_turns(), Relaxed);
        match self.thread.take_if(|thread| thread.is_finished()) {
            Some(thread) => thread
                .join()
                .map_err(|_| anyhow!("camera capture thread panicked"))?,
            None => Ok(()),
        }
    }
}

impl Drop for CaptureThread {
    fn drop(&mut self) {
        self.control.should_stop.store(true, Relaxed);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            // The result is irrelevant once the camera is being closed.
            let _ = thread.join();
        }
    }
}

fn run_capture_loop(frame_sender: &FrameSender, control: &CaptureControl) -> Result<()> {
    let cameras = CameraManager::new()?;
    let (id, characteristics) = CameraCharacteristics::select_camera(cameras.list_cameras()?)
        .context("no usable camera was found")?;
    let [width, height] = characteristics
        .select_size()
        .context("camera has no YUV_420_888 output stream")?;
    let mut reader = ImageReader::new(width, height, ImageFormat::YUV_420_888, MAX_IMAGES)?;
    let capture_thread = thread::current();
    reader.set_image_listener(Box::new(move |_| capture_thread.unpark()))?;
    let stream = cameras.open_stream(
        &id,
        &reader,
        characteristics.select_frame_rate_range(),
        characteristics.select_focus_mode(),
    )?;

    let mut clock_aligner = ClockAligner::default();
    let mut last_frame_time = Instant::now();
    while !control.should_stop.load(Relaxed) {
        stream.poll_error()?;
        if let AcquireResult::Image(image) = reader.acquire_latest_image()? {
            let screen_rotation = QuarterRotation::from_degrees(
                90 * i32::from(control.screen_quarter_turns.load(Relaxed)),
            );
            let mut frame = borrow_yuv_frame(&image, &characteristics, screen_rotation)?;
            if !characteristics.has_imu_clock() {
                let now = Duration::try_from(clock_gettime(ClockId::Boottime))?;
                frame.timestamp_seconds =
                    clock_aligner.align_timestamp(frame.timestamp_seconds, now.as_secs_f64());
            }
            frame_sender.send_yuv(&frame)?;
            last_frame_time = Instant::now();
        }
        ensure!(
            last_frame_time.elapsed() < FRAME_TIMEOUT,
            "camera delivered no frame for {FRAME_TIMEOUT:?}"
        );
        thread::park_timeout(POLL_TIMEOUT);
    }
    Ok(())
}

fn borrow_yuv_frame<'a>(
    image: &'a Image,
    characteristics: &CameraCharacteristics,
    screen_rotation: QuarterRotation,
) -> Result<YuvFrameRef<'a>> {
    let get_plane = |index| -> Result<Plane<'a>> {
        Ok(Plane {
            bytes: image.plane_data(index)?,
            row_stride: image.plane_row_stride(index)?.try_into()?,
            pixel_stride: image.plane_pixel_stride(index)?.try_into()?,
        })
    };
    let size @ [width, height] = [image.width()?, image.height()?];
    Ok(YuvFrameRef {
        size: [width.try_into()?, height.try_into()?],
        luma: get_plane(0)?,
        blue_chroma: get_plane(1)?,
        red_chroma: get_plane(2)?,
        // Camera2's YUV is JFIF: BT.601, at full range.
        encoding: YuvEncoding::default(),
        rotation: characteristics.compute_rotation(screen_rotation),
        focal_length: characteristics.compute_focal_length(size),
        timestamp_seconds: image.timestamp()? as f64 / 1e9,
    })
}
