//! Safe wrappers for the NDK's Camera2 API.

use std::ffi::{CStr, CString, c_int, c_void};
use std::marker::PhantomData;
use std::ptr::null_mut;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail, ensure};
use ndk::media::image_reader::ImageReader;
use ndk_sys::{self as ffi, acamera_metadata_tag as Tag, camera_status_t as Status};

use crate::android::characteristics::CameraCharacteristics;

// ndk-sys declares the Camera2 functions, but does not link their library.
#[link(name = "camera2ndk")]
unsafe extern "C" {}

const NO_ERROR: i32 = 0;
const DISCONNECTED: i32 = -1;
const STABILISATION_OFF: u8 = 0;

/// The open camera's last error code. It is static so that a late callback has a valid target; only
/// one camera is open at a time.
static LAST_ERROR: AtomicI32 = AtomicI32::new(NO_ERROR);

extern "C" fn on_disconnected(_: *mut c_void, _: *mut ffi::ACameraDevice) {
    LAST_ERROR.store(DISCONNECTED, Relaxed);
}

extern "C" fn on_error(_: *mut c_void, _: *mut ffi::ACameraDevice, error: c_int) {
    LAST_ERROR.store(error, Relaxed);
}

extern "C" fn on_session(_: *mut c_void, _: *mut ffi::ACameraCaptureSession) {}

/// Calls an NDK function, and returns an error with its name and status on failure.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {{
        let status = ffi::$function($($argument),*);
        ensure!(status == Status::ACAMERA_OK, "{} failed ({})", stringify!($function), status.0);
    }};
}

/// Calls an NDK function that returns a new object through its last argument. `free` is the
/// object's destructor.
macro_rules! create {
    ($function:ident($($argument:expr),*), $free:path) => {{
        let mut pointer = null_mut();
        call!($function($($argument,)* &mut pointer));
        ensure!(!pointer.is_null(), "{} returned a null pointer", stringify!($function));
        OwnedPointer(pointer, $free)
    }};
}

/// A non-null pointer and the function that releases it.
struct OwnedPointer<T, R = ()>(*mut T, unsafe extern "C" fn(*mut T) -> R);

impl<T, R> Drop for OwnedPointer<T, R> {
    fn drop(&mut self) {
        // SAFETY: The pointer is owned, and is not used again.
        unsafe { self.1(self.0) };
    }
}

/// A metadata value type and its Camera2 type code.
trait MetadataValue: Copy {
    const TYPE: u32;
}

impl MetadataValue for u8 {
    const TYPE: u32 = ffi::ACAMERA_TYPE_BYTE;
}

impl MetadataValue for i32 {
    const TYPE: u32 = ffi::ACAMERA_TYPE_INT32;
}

impl MetadataValue for f32 {
    const TYPE: u32 = ffi::ACAMERA_TYPE_FLOAT;
}

impl OwnedPointer<ffi::ACameraMetadata> {
    /// Returns the values of `tag`, or an empty vector if the entry is missing or has another type.
    fn get_values<T: MetadataValue>(&self, tag: Tag) -> Vec<T> {
        // SAFETY: A zeroed entry is valid. A populated entry points to `count` values of its type,
        // which live as long as the metadata.
        unsafe {
            let mut entry: ffi::ACameraMetadata_const_entry = std::mem::zeroed();
            let status = ffi::ACameraMetadata_getConstEntry(self.0, tag.0, &mut entry);
            if status != Status::ACAMERA_OK || u32::from(entry.type_) != T::TYPE {
                return Vec::new();
            }
            let first_value = entry.data.u8_.cast::<T>();
            let indices = 0..entry.count as usize;
            indices
                .map(|index| first_value.add(index).read_unaligned())
                .collect()
        }
    }

    fn read_characteristics(&self) -> CameraCharacteristics {
        CameraCharacteristics {
            facing: self.get_values(Tag::ACAMERA_LENS_FACING),
            orientation: self.get_values(Tag::ACAMERA_SENSOR_ORIENTATION),
            stream_configurations: self
                .get_values(Tag::ACAMERA_SCALER_AVAILABLE_STREAM_CONFIGURATIONS),
            frame_rate_ranges: self.get_values(Tag::ACAMERA_CONTROL_AE_AVAILABLE_TARGET_FPS_RANGES),
            focus_modes: self.get_values(Tag::ACAMERA_CONTROL_AF_AVAILABLE_MODES),
            focal_lengths: self.get_values(Tag::ACAMERA_LENS_INFO_AVAILABLE_FOCAL_LENGTHS),
            sensor_size: self.get_values(Tag::ACAMERA_SENSOR_INFO_PHYSICAL_SIZE),
            pixel_array: self.get_values(Tag::ACAMERA_SENSOR_INFO_PIXEL_ARRAY_SIZE),
            active_array: self.get_values(Tag::ACAMERA_SENSOR_INFO_ACTIVE_ARRAY_SIZE),
            timestamp_source: self.get_values(Tag::ACAMERA_SENSOR_INFO_TIMESTAMP_SOURCE),
        }
    }
}

/// The camera service.
pub struct CameraManager(OwnedPointer<ffi::ACameraManager>);

impl CameraManager {
    pub fn new() -> Result<Self> {
        // SAFETY: The function has no preconditions.
        let manager = unsafe { ffi::ACameraManager_create() };
        ensure!(
            !manager.is_null(),
            "ACameraManager_create returned a null pointer"
        );
        Ok(Self(OwnedPointer(manager, ffi::ACameraManager_delete)))
    }

    /// Returns the id and characteristics of each camera whose metadata can be read.
    pub fn list_cameras(&self) -> Result<Vec<(CString, CameraCharacteristics)>> {
        // SAFETY: The manager is alive. The list holds `numCameras` strings, which are copied
        // before it is deleted.
        unsafe {
            let id_list = create!(
                ACameraManager_getCameraIdList(self.0.0),
                ffi::ACameraManager_deleteCameraIdList
            );
            let ids = (0..(*id_list.0).numCameras as isize)
                .map(|index| CStr::from_ptr(*(*id_list.0).cameraIds.offset(index)));
            let cameras =
                ids.filter_map(|id| Some((id.to_owned(), self.read_characteristics(id).ok()?)));
            Ok(cameras.collect())
        }
    }

    fn read_characteristics(&self, id: &CStr) -> Result<CameraCharacteristics> {
        // SAFETY: The manager and the id are alive.
        let metadata = unsafe {
            create!(
                ACameraManager_getCameraCharacteristics(self.0.0, id.as_ptr()),
                ffi::ACameraMetadata_free
            )
        };
        Ok(metadata.read_characteristics())
    }

    /// Opens camera `id` and starts a repeating capture request into `reader`.
    pub fn open_stream<'a>(
        &'a self,
        id: &CStr,
        reader: &'a ImageReader,
        frame_rate_range: Option<[i32; 2]>,
        focus_mode: Option<u8>,
    ) -> Result<CaptureStream<'a>> {
        let window = reader.window()?;
        let mut device_callbacks = ffi::ACameraDevice_StateCallbacks {
            context: null_mut(),
            onDisconnected: Some(on_disconnected),
            onError: Some(on_error),
        };
        let session_callbacks = ffi::ACameraCaptureSession_stateCallbacks {
            context: null_mut(),
            onClosed: Some(on_session),
            onReady: Some(on_session),
            onActive: Some(on_session),
        };
        LAST_ERROR.store(NO_ERROR, Relaxed);
        // SAFETY: Every pointer refers to a live object, and each count matches the length of its
        // array. The NDK copies callbacks and values. `reader` owns the window and outlives the
        // stream.
        unsafe {
            let device = create!(
                ACameraManager_openCamera(self.0.0, id.as_ptr(), &mut device_callbacks),
                ffi::ACameraDevice_close
            );
            let output = create!(
                ACaptureSessionOutput_create(window.ptr().as_ptr()),
                ffi::ACaptureSessionOutput_free
            );
            let outputs = create!(
                ACaptureSessionOutputContainer_create(),
                ffi::ACaptureSessionOutputContainer_free
            );
            call!(ACaptureSessionOutputContainer_add(outputs.0, output.0));
            let target = create!(
                ACameraOutputTarget_create(window.ptr().as_ptr()),
                ffi::ACameraOutputTarget_free
            );
            let preview = ffi::ACameraDevice_request_template::TEMPLATE_PREVIEW;
            let mut request = create!(
                ACameraDevice_createCaptureRequest(device.0, preview),
                ffi::ACaptureRequest_free
            );
            call!(ACaptureRequest_addTarget(request.0, target.0));

            // Stabilisation crops and warps each frame, which would invalidate the focal length.
            let tag = Tag::ACAMERA_CONTROL_VIDEO_STABILIZATION_MODE.0;
            call!(ACaptureRequest_setEntry_u8(
                request.0,
                tag,
                1,
                &STABILISATION_OFF
            ));
            if let Some(mode) = focus_mode {
                let tag = Tag::ACAMERA_CONTROL_AF_MODE.0;
                call!(ACaptureRequest_setEntry_u8(request.0, tag, 1, &mode));
            }
            if let Some(range) = frame_rate_range {
                let tag = Tag::ACAMERA_CONTROL_AE_TARGET_FPS_RANGE.0;
                call!(ACaptureRequest_setEntry_i32(
                    request.0,
                    tag,
                    2,
                    range.as_ptr()
                ));
            }

            let session = create!(
                ACameraDevice_createCaptureSession(device.0, outputs.0, &session_callbacks),
                ffi::ACameraCaptureSession_close
            );
            call!(ACameraCaptureSession_setRepeatingRequest(
                session.0,
                null_mut(),
                1,
                &mut request.0,
                null_mut()
            ));
            Ok(CaptureStream {
                _session: session,
                _device: device,
                _request: (request, target),
                _outputs: (outputs, output),
                reader: PhantomData,
            })
        }
    }
}

/// An open camera. The fields are in the order in which they must be released.
pub struct CaptureStream<'a> {
    _session: OwnedPointer<ffi::ACameraCaptureSession>,
    _device: OwnedPointer<ffi::ACameraDevice, Status>,
    _request: (
        OwnedPointer<ffi::ACaptureRequest>,
        OwnedPointer<ffi::ACameraOutputTarget>,
    ),
    _outputs: (
        OwnedPointer<ffi::ACaptureSessionOutputContainer>,
        OwnedPointer<ffi::ACaptureSessionOutput>,
    ),
    reader: PhantomData<&'a ImageReader>,
}

impl CaptureStream<'_> {
    /// Returns an error if the camera has reported one.
    pub fn poll_error(&self) -> Result<()> {
        match LAST_ERROR.load(Relaxed) {
            NO_ERROR => Ok(()),
            DISCONNECTED => bail!("camera was disconnected, or is in use by another app"),
            error => bail!("camera reported error code {error}"),
        }
    }
}
