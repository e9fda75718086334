//! The browser adapter. Each device is a JavaScript object from `web/src` with the same methods.

mod speaker;

use anyhow::{Result, anyhow};
use picnic_locale::{Message, message};
use picnic_vision::MarkerImage;
use wasm_bindgen::prelude::*;

use self::speaker::WebSpeaker;
use crate::{
    Camera, Device, Imu, Insets, MotionSample, PermissionStatus, QuarterRotation, Screen, Store,
    TrackedFrame, TrackerBackend,
};

#[wasm_bindgen]
extern "C" {
    /// The `WebDevice` of `web/src/device.ts`.
    pub type WebDevice;
    #[wasm_bindgen(method, getter)]
    fn camera(this: &WebDevice) -> WebCamera;
    #[wasm_bindgen(method, getter)]
    fn tracker(this: &WebDevice) -> WebTracker;
    #[wasm_bindgen(method, getter)]
    fn imu(this: &WebDevice) -> WebImu;
    #[wasm_bindgen(method, getter)]
    fn speaker(this: &WebDevice) -> WebSpeaker;
    #[wasm_bindgen(method, getter)]
    fn screen(this: &WebDevice) -> WebScreen;
    #[wasm_bindgen(method, getter)]
    fn store(this: &WebDevice) -> WebStore;

    type WebCamera;
    #[wasm_bindgen(method, getter, js_name = permissionStatus)]
    fn permission_status(this: &WebCamera) -> String;
    #[wasm_bindgen(method, js_name = requestPermission)]
    fn request_permission(this: &WebCamera);
    #[wasm_bindgen(method)]
    fn open(this: &WebCamera);
    #[wasm_bindgen(method, getter, js_name = isStarting)]
    fn is_starting(this: &WebCamera) -> bool;
    #[wasm_bindgen(method, getter)]
    fn error(this: &WebCamera) -> Option<String>;
    #[wasm_bindgen(method)]
    fn close(this: &WebCamera);

    type WebTracker;
    #[wasm_bindgen(method, js_name = addMarker)]
    fn add_marker(this: &WebTracker, width: u32, height: u32, rgb: &[u8], mat_index: Option<u32>);
    #[wasm_bindgen(method, js_name = commitMarkers)]
    fn commit_markers(this: &WebTracker);
    #[wasm_bindgen(method, js_name = setTileTracking)]
    fn set_tile_tracking(this: &WebTracker, is_enabled: bool);
    #[wasm_bindgen(method, js_name = takeHeader)]
    fn take_header(this: &WebTracker) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, catch, js_name = copyPlanes)]
    fn copy_planes(this: &WebTracker, luma: &mut [u8], chroma: &mut [u8]) -> Result<(), JsValue>;

    type WebImu;
    #[wasm_bindgen(method)]
    fn start(this: &WebImu);
    #[wasm_bindgen(method, js_name = readSamples)]
    fn read_samples(this: &WebImu) -> Vec<f64>;
    #[wasm_bindgen(method)]
    fn stop(this: &WebImu);

    type WebScreen;
    #[wasm_bindgen(method, js_name = isForeground)]
    fn is_foreground(this: &WebScreen) -> bool;
    #[wasm_bindgen(method, js_name = getRotation)]
    fn get_rotation(this: &WebScreen) -> i32;
    #[wasm_bindgen(method, js_name = getInsets)]
    fn get_insets(this: &WebScreen) -> Vec<f32>;
    #[wasm_bindgen(method, js_name = setWakeLock)]
    fn set_wake_lock(this: &WebScreen, is_enabled: bool);
    #[wasm_bindgen(method, js_name = listLanguages)]
    fn list_languages(this: &WebScreen) -> Vec<String>;
    #[wasm_bindgen(method, getter)]
    fn resolution(this: &WebScreen) -> WebResolution;

    type WebResolution;
    #[wasm_bindgen(method, js_name = setScale)]
    fn set_scale(this: &WebResolution, scale: f32);
    #[wasm_bindgen(method, js_name = getLogicalWidth)]
    fn get_logical_width(this: &WebResolution) -> f32;
    #[wasm_bindgen(method, getter, js_name = isFixed)]
    fn is_fixed(this: &WebResolution) -> bool;

    type WebStore;
    #[wasm_bindgen(method, catch)]
    fn load(this: &WebStore, name: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn save(this: &WebStore, name: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn remove(this: &WebStore, name: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn download(this: &WebStore, name: &str, contents: &[u8]) -> Result<(), JsValue>;
}

/// Creates a [`Device`] from the page's JavaScript objects.
pub fn create_device(web_device: &WebDevice) -> Device {
    Device {
        camera: Box::new(web_device.camera()),
        tracker: Box::new(web_device.tracker()),
        imu: Box::new(web_device.imu()),
        speaker: Box::new(web_device.speaker()),
        screen: Box::new(web_device.screen()),
        store: Box::new(web_device.store()),
    }
}

fn convert_js_error(error: JsValue) -> anyhow::Error {
    anyhow!("{error:?}")
}

impl Camera for WebCamera {
    fn get_permission_status(&mut self) -> PermissionStatus {
        match self.permission_status().as_str() {
            "not-requested" => PermissionStatus::NotRequested,
            "pending" => PermissionStatus::Pending,
            "granted" => PermissionStatus::Granted,
            "denied" => PermissionStatus::Denied,
            _ => PermissionStatus::NoCamera,
        }
    }

    fn request_permission(&mut self) {
        WebCamera::request_permission(self);
    }

    fn open(&mut self) -> Result<()> {
        WebCamera::open(self);
        Ok(())
    }

    fn is_starting(&mut self) -> bool {
        WebCamera::is_starting(self)
    }

    fn poll_error(&mut self) -> Result<()> {
        self.error().map_or(Ok(()), |error| Err(anyhow!(error)))
    }

    fn close(&mut self) {
        WebCamera::close(self);
    }
}

impl TrackerBackend for WebTracker {
    fn set_markers(&mut self, markers: &[MarkerImage]) {
        for marker in markers {
            let (rgb, mat_index) = (
                marker.rgb(),
                marker.parent_mat().map(|mat_index| mat_index as u32),
            );
            self.add_marker(rgb.width(), rgb.height(), rgb, mat_index);
        }
        self.commit_markers();
    }

    fn set_tile_tracking(&mut self, is_enabled: bool) {
        WebTracker::set_tile_tracking(self, is_enabled);
    }

    fn poll_frame(&mut self, tracked_frame: &mut TrackedFrame) -> Result<bool> {
        let Some(header) = self.take_header() else {
            return Ok(false);
        };
        let [luma, chroma] = tracked_frame.decode_header(&header)?;
        self.copy_planes(luma, chroma).map_err(convert_js_error)?;
        Ok(true)
    }
}

impl Imu for WebImu {
    fn start(&mut self) {
        WebImu::start(self);
    }

    fn read_samples(&mut self, samples: &mut Vec<MotionSample>) {
        samples.extend(MotionSample::decode_web_values(&WebImu::read_samples(self)));
    }

    fn stop(&mut self) {
        WebImu::stop(self);
    }
}

impl Screen for WebScreen {
    fn is_foreground(&mut self) -> bool {
        WebScreen::is_foreground(self)
    }

    fn get_rotation(&mut self) -> QuarterRotation {
        QuarterRotation::from_degrees(WebScreen::get_rotation(self))
    }

    fn get_insets(&mut self) -> Insets {
        let [left, top, right, bottom] = WebScreen::get_insets(self).try_into().unwrap_or_default();
        Insets {
            left,
            top,
            right,
            bottom,
        }
    }

    fn set_wake_lock(&mut self, is_enabled: bool) {
        WebScreen::set_wake_lock(self, is_enabled);
    }

    fn set_resolution_scale(&mut self, scale: f32) {
        self.resolution().set_scale(scale);
    }

    fn get_logical_width(&mut self) -> Option<f32> {
        Some(self.resolution().get_logical_width())
    }

    fn list_languages(&mut self) -> Vec<String> {
        WebScreen::list_languages(self)
    }

    fn is_quality_fixed(&mut self) -> bool {
        self.resolution().is_fixed()
    }
}

impl Store for WebStore {
    fn load(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(WebStore::load(self, name)
            .map_err(convert_js_error)?
            .map(String::into_bytes))
    }

    fn save(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        WebStore::save(self, name, str::from_utf8(contents)?).map_err(convert_js_error)
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        WebStore::remove(self, name).map_err(convert_js_error)
    }

    fn export(&mut self, name: &str, contents: &[u8]) -> Result<Message> {
        self.download(name, contents).map_err(convert_js_error)?;
        Ok(message!(
            "Saved as {name}, with the browser's downloads.",
            name = name
        ))
    }
}
