use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use anyhow::{Result, ensure};
use picnic_audio::{Controller, create_mixer};
use picnic_platform::*;
use picnic_vision::MarkerImage;

/// A mock device that panics on a call that is out of order.
#[derive(Clone)]
struct MockDevice(Rc<RefCell<MockState>>);

struct MockState {
    permission: PermissionStatus,
    is_foreground: bool,
    is_camera_busy: bool,
    is_camera_stalled: bool,
    is_unplugged: bool,
    prompt_count: u32,
    /// Whether the camera, the IMU, the speaker and the wake lock are held.
    held_devices: [bool; 4],
}

const ALL_DEVICES: [bool; 4] = [true; 4];
const ALL_EXCEPT_CAMERA: [bool; 4] = [false, true, true, true];
const NO_DEVICES: [bool; 4] = [false; 4];

impl MockDevice {
    fn state_mut(&self) -> RefMut<'_, MockState> {
        self.0.borrow_mut()
    }

    fn set_held(&self, device_index: usize, is_held: bool) {
        assert_ne!(
            self.state_mut().held_devices[device_index],
            is_held,
            "device {device_index} already has is_held = {is_held}"
        );
        self.state_mut().held_devices[device_index] = is_held;
    }
}

impl Camera for MockDevice {
    fn get_permission_status(&mut self) -> PermissionStatus {
        self.state_mut().permission
    }

    fn request_permission(&mut self) {
        let mut state = self.state_mut();
        assert!(!matches!(
            state.permission,
            PermissionStatus::Granted | PermissionStatus::Pending
        ));
        state.prompt_count += 1;
        if state.permission != PermissionStatus::NoCamera {
            state.permission = PermissionStatus::Pending;
        }
    }

    fn open(&mut self) -> Result<()> {
        assert_eq!(self.get_permission_status(), PermissionStatus::Granted);
        self.set_held(0, true);
        self.poll_error()
    }

    fn poll_error(&mut self) -> Result<()> {
        assert!(self.state_mut().held_devices[0]);
        ensure!(
            !self.state_mut().is_camera_busy,
            "camera is in use by another app"
        );
        Ok(())
    }

    fn close(&mut self) {
        self.set_held(0, false);
    }
}

impl TrackerBackend for MockDevice {
    fn set_markers(&mut self, _: &[MarkerImage]) {}

    /// Models a frame that is still in flight when the camera closes.
    fn poll_frame(&mut self, _: &mut TrackedFrame) -> Result<bool> {
        Ok(!self.state_mut().is_camera_stalled)
    }
}

impl Imu for MockDevice {
    fn start(&mut self) {
        self.set_held(1, true);
    }

    fn read_samples(&mut self, _: &mut Vec<MotionSample>) {
        assert!(self.state_mut().held_devices[1]);
    }

    fn stop(&mut self) {
        self.set_held(1, false);
    }
}

impl Speaker for MockDevice {
    fn open(&mut self) -> Result<Controller> {
        self.set_held(2, true);
        Ok(create_mixer(48_000).0)
    }

    fn has_stopped(&mut self) -> bool {
        std::mem::take(&mut self.state_mut().is_unplugged)
    }

    fn close(&mut self) {
        self.set_held(2, false);
    }
}

impl Screen for MockDevice {
    fn is_foreground(&mut self) -> bool {
        self.state_mut().is_foreground
    }

    fn get_rotation(&mut self) -> QuarterRotation {
        QuarterRotation::default()
    }

    fn get_insets(&mut self) -> Insets {
        Insets::default()
    }

    fn set_wake_lock(&mut self, is_enabled: bool) {
        self.set_held(3, is_enabled);
    }
}

struct LifecycleFixture {
    mock: MockDevice,
    lifecycle: DeviceLifecycle,
    seconds: f64,
}

impl LifecycleFixture {
    fn new(permission: PermissionStatus) -> Self {
        let state = MockState {
            permission,
            is_foreground: true,
            is_camera_busy: false,
            is_camera_stalled: false,
            is_unplugged: false,
            prompt_count: 0,
            held_devices: NO_DEVICES,
        };
        let mock = MockDevice(Rc::new(RefCell::new(state)));
        let create_mock = || Box::new(mock.clone());
        let device = Device {
            camera: create_mock(),
            tracker: create_mock(),
            imu: create_mock(),
            speaker: create_mock(),
            screen: create_mock(),
            store: Box::new(DirectoryStore::new("unused")),
        };
        Self {
            lifecycle: DeviceLifecycle::new(device, &[]),
            mock,
            seconds: 0.0,
        }
    }

    fn new_started(permission: PermissionStatus) -> Self {
        let mut fixture = Self::new(permission);
        fixture.run_frames(1);
        fixture.lifecycle.start();
        fixture
    }

    /// Runs `frame_count` frames, 0.1 s apart.
    fn run_frames(&mut self, frame_count: u32) -> (CameraMode, [bool; 4]) {
        for _ in 0..frame_count {
            self.seconds += 0.1;
            self.lifecycle.update(self.seconds, true);
            self.lifecycle.read_motion(&mut Vec::new());
            let has_frame = self.lifecycle.poll_frame(&mut TrackedFrame::default());
            let state = self.mock.state_mut();
            assert_eq!(has_frame, state.held_devices[0] && !state.is_camera_stalled);
        }
        (self.lifecycle.mode(), self.mock.state_mut().held_devices)
    }
}

#[test]
fn requests_permission_once_and_only_after_start() {
    let mut fixture = LifecycleFixture::new(PermissionStatus::NotRequested);
    assert_eq!(
        fixture.run_frames(20),
        (CameraMode::AwaitingPermission, NO_DEVICES)
    );
    assert_eq!(fixture.mock.state_mut().prompt_count, 0);
    fixture.lifecycle.start();
    fixture.lifecycle.start();
    assert_eq!(
        fixture.run_frames(20),
        (CameraMode::AwaitingPermission, NO_DEVICES)
    );
    fixture.mock.state_mut().permission = PermissionStatus::Granted;
    assert_eq!(fixture.run_frames(1), (CameraMode::Live, ALL_DEVICES));
    fixture.lifecycle.stop();
    assert_eq!(fixture.run_frames(1), (CameraMode::Live, NO_DEVICES));
    fixture.lifecycle.start();
    assert_eq!(fixture.run_frames(1), (CameraMode::Live, ALL_DEVICES));
    assert_eq!(fixture.mock.state_mut().prompt_count, 1);
}

#[test]
fn previous_denial_uses_virtual_table_without_prompt() {
    let mut fixture = LifecycleFixture::new_started(PermissionStatus::Denied);
    assert_eq!(
        fixture.run_frames(5),
        (
            CameraMode::VirtualTable(FallbackReason::PermissionDenied),
            ALL_EXCEPT_CAMERA
        )
    );
    assert_eq!(fixture.mock.state_mut().prompt_count, 0);
    fixture.lifecycle.request_camera();
    assert_eq!(fixture.run_frames(5).0, CameraMode::AwaitingPermission);
    fixture.mock.state_mut().permission = PermissionStatus::Denied;
    assert_eq!(
        fixture.run_frames(1).0,
        CameraMode::VirtualTable(FallbackReason::PermissionDenied)
    );
    // Models a grant from the system's settings.
    fixture.mock.state_mut().permission = PermissionStatus::Granted;
    assert_eq!(fixture.run_frames(1), (CameraMode::Live, ALL_DEVICES));
}

#[test]
fn virtual_table_replaces_missing_camera_and_releases_open_camera() {
    let mut fixture = LifecycleFixture::new_started(PermissionStatus::NoCamera);
    assert_eq!(
        fixture.run_frames(1),
        (
            CameraMode::VirtualTable(FallbackReason::Unavailable),
            ALL_EXCEPT_CAMERA
        )
    );
    let mut fixture = LifecycleFixture::new_started(PermissionStatus::Granted);
    fixture.run_frames(1);
    fixture.lifecycle.use_virtual_table();
    assert_eq!(
        fixture.run_frames(5),
        (
            CameraMode::VirtualTable(FallbackReason::UserChoice),
            ALL_EXCEPT_CAMERA
        )
    );
    fixture.lifecycle.request_camera();
    assert_eq!(fixture.run_frames(1), (CameraMode::Live, ALL_DEVICES));
}

#[test]
fn backgrounding_releases_devices_and_busy_camera_is_retried() {
    let mut fixture = LifecycleFixture::new_started(PermissionStatus::Granted);
    for _ in 0..5 {
        assert_eq!(fixture.run_frames(15), (CameraMode::Live, ALL_DEVICES));
        assert!(fixture.lifecycle.take_controller().is_some());
        fixture.mock.state_mut().is_foreground = false;
        assert_eq!(fixture.run_frames(1), (CameraMode::Live, NO_DEVICES));
        fixture.mock.state_mut().is_foreground = true;
        fixture.mock.state_mut().is_camera_busy = true;
        assert_eq!(
            fixture.run_frames(15),
            (CameraMode::Live, ALL_EXCEPT_CAMERA)
        );
        fixture.mock.state_mut().is_camera_busy = false;
    }
    fixture.mock.state_mut().is_camera_busy = true;
    assert_eq!(
        fixture.run_frames(40),
        (
            CameraMode::VirtualTable(FallbackReason::Unavailable),
            ALL_EXCEPT_CAMERA
        )
    );
    fixture.mock.state_mut().is_camera_busy = false;
    fixture.lifecycle.request_camera();
    assert_eq!(fixture.run_frames(1), (CameraMode::Live, ALL_DEVICES));
}

#[test]
fn stalled_camera_times_out_but_app_pause_does_not() {
    let mut fixture = LifecycleFixture::new_started(PermissionStatus::Granted);
    fixture.run_frames(200);
    fixture.mock.state_mut().is_camera_stalled = true;
    fixture.seconds += 600.0;
    assert_eq!(fixture.run_frames(5), (CameraMode::Live, ALL_DEVICES));
    assert_eq!(
        fixture.run_frames(300).0,
        CameraMode::VirtualTable(FallbackReason::Unavailable)
    );
}

#[test]
fn reopens_speaker_after_stream_stops() {
    let mut fixture = LifecycleFixture::new_started(PermissionStatus::Granted);
    let mut has_new_mixer = |is_unplugged| {
        fixture.mock.state_mut().is_unplugged = is_unplugged;
        assert_eq!(fixture.run_frames(12).1, ALL_DEVICES);
        fixture.lifecycle.take_controller().is_some()
    };
    assert_eq!(
        [false, false, true].map(&mut has_new_mixer),
        [true, false, true]
    );
}

#[test]
fn random_events_balance_open_and_close_and_never_block_play() {
    use PermissionStatus::*;
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut fixture = LifecycleFixture::new(NotRequested);
        for _ in 0..80 {
            match rng.u8(..8) {
                0 => fixture.lifecycle.start(),
                1 => fixture.lifecycle.stop(),
                2 => fixture.lifecycle.use_virtual_table(),
                3 => fixture.lifecycle.request_camera(),
                4 => fixture.mock.state_mut().is_foreground = rng.bool(),
                5 => fixture.mock.state_mut().is_camera_busy = rng.bool(),
                6 => {
                    fixture.mock.state_mut().permission =
                        [NotRequested, Granted, Denied, NoCamera][rng.usize(..4)]
                }
                _ => {
                    fixture.lifecycle.update(fixture.seconds, false);
                    assert_eq!(
                        fixture.mock.state_mut().held_devices,
                        NO_DEVICES,
                        "seed {seed}"
                    );
                }
            }
            let (mode, held_devices) = fixture.run_frames(rng.u32(1..12));
            let state = fixture.mock.state_mut();
            let is_visible = state.is_foreground && fixture.lifecycle.is_started();
            assert!(is_visible || held_devices == NO_DEVICES, "seed {seed}");
            assert!(mode == CameraMode::Live || !held_devices[0], "seed {seed}");
            // Only a visible permission prompt may block the story.
            assert!(
                !is_visible || fixture.lifecycle.is_active() || state.permission == Pending,
                "seed {seed}"
            );
        }
        drop(fixture.lifecycle);
        assert_eq!(
            fixture.mock.state_mut().held_devices,
            NO_DEVICES,
            "seed {seed}"
        );
    }
}
