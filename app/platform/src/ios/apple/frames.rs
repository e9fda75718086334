//! The video output's delegate, which passes each frame's planes to the [`FrameSender`].

use std::ptr::null_mut;
use std::slice;
use std::sync::mpsc::Sender;

use anyhow::{Context, Error, Result, bail, ensure};
use objc2::rc::Retained;
use objc2::runtime::{NSObject, NSObjectProtocol};
use objc2::{AnyThread, DefinedClass, define_class, msg_send};
use objc2_av_foundation::{
    AVCaptureConnection, AVCaptureOutput, AVCaptureVideoDataOutputSampleBufferDelegate,
};
use objc2_core_foundation::CFData;
use objc2_core_media::{
    CMGetAttachment, CMSampleBuffer, kCMSampleBufferAttachmentKey_CameraIntrinsicMatrix,
};
use objc2_core_video::{
    CVPixelBuffer, CVPixelBufferGetBaseAddressOfPlane, CVPixelBufferGetBytesPerRowOfPlane,
    CVPixelBufferGetHeight, CVPixelBufferGetHeightOfPlane, CVPixelBufferGetPixelFormatType,
    CVPixelBufferGetWidth, CVPixelBufferGetWidthOfPlane, CVPixelBufferLockBaseAddress,
    CVPixelBufferLockFlags, CVPixelBufferUnlockBaseAddress, kCVImageBufferYCbCrMatrix_ITU_R_601_4,
    kCVImageBufferYCbCrMatrixKey, kCVPixelFormatType_420YpCbCr8BiPlanarFullRange as FULL_RANGE,
    kCVPixelFormatType_420YpCbCr8BiPlanarVideoRange as VIDEO_RANGE, kCVReturnSuccess,
};

use crate::ios::conventions::{compute_focal_length, get_sensor_rotation};
use crate::{FrameSender, Plane, YuvEncoding, YuvFrameRef};

/// The delegate's state: the destinations of frames and errors, and the field of view for frames
/// without an intrinsic matrix.
pub struct DelegateState {
    pub frame_sender: FrameSender,
    pub error_sender: Sender<Error>,
    pub field_of_view_degrees: f32,
}

define_class!(
    // SAFETY: `NSObject` has no subclassing requirements, and this class does not implement `Drop`.
    #[unsafe(super(NSObject))]
    #[ivars = DelegateState]
    pub struct FrameDelegate;

    // SAFETY: The superclass `NSObject` conforms to `NSObjectProtocol`.
    unsafe impl NSObjectProtocol for FrameDelegate {}

    // SAFETY: The method has the protocol's signature.
    unsafe impl AVCaptureVideoDataOutputSampleBufferDelegate for FrameDelegate {
        #[unsafe(method(captureOutput:didOutputSampleBuffer:fromConnection:))]
        fn receive(&self, _: &AVCaptureOutput, sample: &CMSampleBuffer, _: &AVCaptureConnection) {
            if let Err(error) = self.ivars().send_frame(sample) {
                _ = self.ivars().error_sender.send(error);
            }
        }
    }
);

impl FrameDelegate {
    pub fn new(state: DelegateState) -> Retained<Self> {
        // SAFETY: This is the signature of `NSObject`'s `init`.
        unsafe { msg_send![super(Self::alloc().set_ivars(state)), init] }
    }
}

impl DelegateState {
    fn send_frame(&self, sample: &CMSampleBuffer) -> Result<()> {
        // SAFETY: The getter has no preconditions.
        let pixel_buffer =
            unsafe { sample.image_buffer() }.context("sample buffer has no image buffer")?;
        let encoding = read_encoding(&pixel_buffer)?;
        let size = [
            CVPixelBufferGetWidth(&pixel_buffer),
            CVPixelBufferGetHeight(&pixel_buffer),
        ];
        let size = [u32::try_from(size[0])?, u32::try_from(size[1])?];
        let locked_buffer = LockedPixelBuffer::new(&pixel_buffer)?;
        let (luma, blue_chroma) = (
            locked_buffer.get_plane(0, 1)?,
            locked_buffer.get_plane(1, 2)?,
        );
        let bytes = &blue_chroma.bytes[1..];
        self.frame_sender.send_yuv(&YuvFrameRef {
            size,
            luma,
            blue_chroma,
            red_chroma: Plane {
                bytes,
                ..blue_chroma
            },
            encoding,
            rotation: get_sensor_rotation(),
            // SAFETY: The getters have no preconditions.
            timestamp_seconds: unsafe { sample.presentation_time_stamp().seconds() },
            focal_length: compute_focal_length(
                read_intrinsic_matrix(sample).as_deref(),
                self.field_of_view_degrees,
                size[0],
            ),
        })
    }
}

/// Returns the encoding of `pixel_buffer`, or an error unless its format is bi-planar 4:2:0.
fn read_encoding(pixel_buffer: &CVPixelBuffer) -> Result<YuvEncoding> {
    let is_video_range = match CVPixelBufferGetPixelFormatType(pixel_buffer) {
        FULL_RANGE => false,
        VIDEO_RANGE => true,
        format => bail!("pixel buffer has format {format:#x}; expected bi-planar 4:2:0"),
    };
    // SAFETY: The key and the name are constants, and the mode's pointer may be null.
    let is_bt709 = unsafe {
        let matrix = pixel_buffer.attachment(kCVImageBufferYCbCrMatrixKey, null_mut());
        matrix.as_deref() != Some(kCVImageBufferYCbCrMatrix_ITU_R_601_4)
    };
    Ok(YuvEncoding {
        is_video_range,
        is_bt709,
    })
}

fn read_intrinsic_matrix(sample: &CMSampleBuffer) -> Option<Vec<u8>> {
    // SAFETY: A sample buffer is a `CMAttachmentBearer`, and the mode pointer may be null.
    let matrix = unsafe {
        CMGetAttachment(
            sample,
            kCMSampleBufferAttachmentKey_CameraIntrinsicMatrix,
            null_mut(),
        )
    };
    matrix?.downcast_ref().map(CFData::to_vec)
}

/// A pixel buffer whose memory stays mapped and unchanged until this guard is dropped.
struct LockedPixelBuffer<'a>(&'a CVPixelBuffer);

impl<'a> LockedPixelBuffer<'a> {
    fn new(pixel_buffer: &'a CVPixelBuffer) -> Result<Self> {
        // SAFETY: `drop` unlocks the buffer exactly once, with the same flags.
        let status =
            unsafe { CVPixelBufferLockBaseAddress(pixel_buffer, CVPixelBufferLockFlags::ReadOnly) };
        ensure!(
            status == kCVReturnSuccess,
            "cannot lock the pixel buffer: status {status}"
        );
        Ok(Self(pixel_buffer))
    }

    /// Returns plane `index`, which holds at least one whole pixel.
    fn get_plane(&self, index: usize, pixel_stride: usize) -> Result<Plane<'_>> {
        let base_address = CVPixelBufferGetBaseAddressOfPlane(self.0, index);
        let row_stride = CVPixelBufferGetBytesPerRowOfPlane(self.0, index);
        let row_length = CVPixelBufferGetWidthOfPlane(self.0, index) * pixel_stride;
        let height = CVPixelBufferGetHeightOfPlane(self.0, index);
        ensure!(
            !base_address.is_null() && height > 0 && (1..=row_stride).contains(&row_length),
            "pixel buffer has no plane {index}"
        );
        // SAFETY: The bytes end within the plane's last row, and cannot outlive the lock.
        let bytes = unsafe {
            slice::from_raw_parts(base_address.cast(), (height - 1) * row_stride + row_length)
        };
        Ok(Plane {
            bytes,
            row_stride,
            pixel_stride,
        })
    }
}

impl Drop for LockedPixelBuffer<'_> {
    fn drop(&mut self) {
        // SAFETY: The buffer was locked with the same flags.
        unsafe { CVPixelBufferUnlockBaseAddress(self.0, CVPixelBufferLockFlags::ReadOnly) };
    }
}
