//! A fake device whose components a test can disable.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::{Result, ensure};
use bevy::prelude::*;
use picnic_audio::{Controller, Mixer, create_mixer};
use picnic_platform::{
    Device, Imu, Insets, MotionSample, PermissionStatus, QuarterRotation, Screen, Speaker, Store,
    TrackedFrame, TrackerBackend,
};
use picnic_player::{AppConfig, HeadlessApp};
use picnic_vision::{Frame, MarkerImage, SimulatedCamera, Tracker, TrackingResult, Viewpoint};

/// The pose of the simulated camera: seated at a table, facing the mat.
const VIEWPOINT: Viewpoint = Viewpoint {
    distance: 1.2,
    tilt: 0.96,
    orbit: 0.0,
    target: [0.0, 0.04, -0.125],
};

#[derive(Clone)]
pub struct FakeDevice(Rc<RefCell<FakeDeviceState>>);

#[derive(Default)]
pub struct FakeDeviceState {
    pub access: Option<PermissionStatus>,
    pub is_camera_lost: bool,
    pub is_camera_covered: bool,
    pub is_in_background: bool,
    pub is_speaker_lost: bool,
    pub resolution_scale: Option<f32>,
    pub is_store_full: bool,
    pub is_read_only: bool,
    pub files: BTreeMap<String, Vec<u8>>,
    /// The rotation that makes a scripted frame upright.
    pub frame_rotation: QuarterRotation,
    pub mixer: Option<Mixer>,
    /// The samples that the IMU delivers next.
    pub motion_samples: Vec<MotionSample>,
    /// If set, every frame has this result, and is `scripted_frame` or else a uniform grey.
    pub scripted_result: Option<TrackingResult>,
    pub scripted_frame: Option<Frame>,
    /// A simulated camera and a tracker for the first story's mat.
    simulation: Option<(SimulatedCamera, Tracker)>,
    /// The number of frames since the view changed, and whether the camera was covered then.
    unchanged_view: (u32, bool),
}

impl FakeDevice {
    /// Creates a device with camera access granted.
    pub fn new() -> Self {
        let access = Some(PermissionStatus::Granted);
        Self(Rc::new(RefCell::new(FakeDeviceState {
            access,
            ..default()
        })))
    }

    pub fn state(&self) -> RefMut<'_, FakeDeviceState> {
        self.0.borrow_mut()
    }

    /// Creates the phone app on this device.
    pub fn create_app(&self, config: &AppConfig, screen_size: Vec2) -> HeadlessApp {
        let clone_boxed = || Box::new(self.clone());
        let device = Device {
            camera: clone_boxed(),
            tracker: clone_boxed(),
            imu: clone_boxed(),
            speaker: clone_boxed(),
            screen: clone_boxed(),
            store: clone_boxed(),
        };
        HeadlessApp::with_device(config, device, screen_size.as_uvec2()).unwrap()
    }
}

impl picnic_platform::Camera for FakeDevice {
    fn get_permission_status(&mut self) -> PermissionStatus {
        self.state()
            .access
            .unwrap_or(PermissionStatus::NotRequested)
    }

    fn request_permission(&mut self) {
        self.state().access = Some(PermissionStatus::Pending);
    }

    fn open(&mut self) -> Result<()> {
        self.state().unchanged_view.0 = 0;
        self.poll_error()
    }

    fn poll_error(&mut self) -> Result<()> {
        ensure!(
            !self.state().is_camera_lost,
            "simulated camera is disconnected"
        );
        Ok(())
    }

    fn close(&mut self) {}
}

impl TrackerBackend for FakeDevice {
    fn set_markers(&mut self, markers: &[MarkerImage]) {
        let camera = SimulatedCamera::new(&markers[0], 640, 360);
        self.state().simulation = Some((camera, Tracker::new(markers, default()).unwrap()));
    }

    /// Delivers an unchanged view only every 30th frame, for speed.
    fn poll_frame(&mut self, view: &mut TrackedFrame) -> Result<bool> {
        let state = &mut *self.state();
        if let Some(result) = &state.scripted_result {
            view.camera_frame.rotation = state.frame_rotation;
            let frame = &mut view.camera_frame.frame;
            (frame.width, frame.height) = (640, 360);
            frame.rgba = [90, 90, 90, 255].repeat(640 * 360);
            if let Some(scripted_frame) = &state.scripted_frame {
                frame.clone_from(scripted_frame);
            }
            view.tracking_result.clone_from(result);
            return Ok(true);
        }
        let unchanged_frame_count = if state.unchanged_view.1 == state.is_camera_covered {
            state.unchanged_view.0 + 1
        } else {
            0
        };
        state.unchanged_view = (unchanged_frame_count, state.is_camera_covered);
        if state.is_camera_lost
            || unchanged_frame_count > 12 && !unchanged_frame_count.is_multiple_of(30)
        {
            return Ok(false);
        }
        let (camera, tracker) = state.simulation.as_mut().unwrap();
        let frame = &mut view.camera_frame.frame;
        camera.render_frame(&VIEWPOINT, &[], frame);
        if state.is_camera_covered {
            frame.grey.fill(30);
            (frame.rgba.as_chunks_mut().0).fill([60, 20, 16, 255]);
        }
        view.tracking_result = tracker.track(frame).clone();
        Ok(true)
    }
}

impl Imu for FakeDevice {
    fn start(&mut self) {}

    fn read_samples(&mut self, samples: &mut Vec<MotionSample>) {
        samples.append(&mut self.state().motion_samples);
    }

    fn stop(&mut self) {}
}

impl Speaker for FakeDevice {
    fn open(&mut self) -> Result<Controller> {
        ensure!(!self.has_stopped(), "simulated speaker is disconnected");
        let (controller, mixer) = create_mixer(8000);
        self.state().mixer = Some(mixer);
        Ok(controller)
    }

    fn has_stopped(&mut self) -> bool {
        self.state().is_speaker_lost
    }

    fn close(&mut self) {
        self.state().mixer = None;
    }
}

impl Screen for FakeDevice {
    fn is_foreground(&mut self) -> bool {
        !self.state().is_in_background
    }

    fn get_rotation(&mut self) -> QuarterRotation {
        default()
    }

    fn get_insets(&mut self) -> Insets {
        default()
    }

    fn set_wake_lock(&mut self, _: bool) {}

    fn set_resolution_scale(&mut self, scale: f32) {
        self.state().resolution_scale = Some(scale);
    }
}

impl Store for FakeDevice {
    fn load(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.state().files.get(name).cloned())
    }

    fn save(&mut self, name: &str, text: &[u8]) -> Result<()> {
        ensure!(!self.state().is_store_full, "simulated store is full");
        self.state().files.insert(name.to_owned(), text.to_vec());
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        ensure!(!self.state().is_read_only, "simulated store is read-only");
        self.state().files.remove(name);
        Ok(())
    }
}
