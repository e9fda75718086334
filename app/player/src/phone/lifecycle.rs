//! Synchronises the device life cycle with the app.

use bevy::prelude::*;
use bevy::window::AppLifecycle;

use picnic_platform::{
    CameraMode, DeviceLifecycle, FallbackReason, MotionSample, PermissionStatus,
};

use super::table_rotation::TableRotation;
use crate::audio::AudioOutput;
use crate::input::{ButtonId, ButtonPressed, GestureState, InputSample};
use crate::schedule::{AppScreen, AppSystems, DeviceErrorToast, ScreenOptions};
use crate::tracking::{TrackingState, ViewProjection};
use crate::ui::{BedtimeTimer, Menu, MenuSystems, StartInput, StartTouch};

/// Idle seconds before the phone sleeps: on the opening screen, while the mat is lost, and during a
/// story.
pub(super) const OPENING_IDLE_SECONDS: f32 = 30.0;
const SEARCH_IDLE_SECONDS: f32 = 60.0;
const STORY_IDLE_SECONDS: f32 = 300.0;
/// Seconds without the mat, once it has been seen, before the virtual table is offered. A shorter
/// delay would let a child leave the real mat by accident.
const TABLE_OFFER_SECONDS: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<IdleSeconds>().add_systems(
        Update,
        // Runs first, so that the tap that closes the settings does not also reach the opening
        // screen.
        handle_lifecycle_input
            .in_set(AppSystems::HandleButtons)
            .before(MenuSystems::ApplyTransition),
    );
}

/// Seconds since the last touch, press or shake.
#[derive(Resource, Default)]
pub(super) struct IdleSeconds(pub f32);

pub(super) fn update_lifecycle(
    (time, tracking, idle): (Res<Time<Real>>, Res<TrackingState>, Res<IdleSeconds>),
    mut lifecycle: NonSendMut<DeviceLifecycle>,
    mut lifecycle_events: MessageReader<AppLifecycle>,
    mut is_suspended: Local<bool>,
    mut speaker: ResMut<AudioOutput>,
    (screen, mut next_screen, mut options): (
        Res<State<AppScreen>>,
        ResMut<NextState<AppScreen>>,
        ResMut<ScreenOptions>,
    ),
    mut device_errors: MessageWriter<DeviceErrorToast>,
) {
    if let Some(event) = lifecycle_events.read().last() {
        *is_suspended = matches!(event, AppLifecycle::WillSuspend | AppLifecycle::Suspended);
    }
    lifecycle.update(time.elapsed_secs_f64(), !*is_suspended);
    if let Some(controller) = lifecycle.take_controller() {
        speaker.connect_mixer(controller);
    }
    device_errors.write_batch(
        lifecycle
            .is_speaker_unavailable()
            .then_some(DeviceErrorToast::SpeakerLost),
    );
    let lifecycle_screen = match lifecycle.mode() {
        _ if !lifecycle.is_started() => AppScreen::Opening,
        CameraMode::AwaitingPermission => AppScreen::PermissionPrompt,
        CameraMode::VirtualTable(reason) => AppScreen::VirtualTable(reason),
        CameraMode::Live => AppScreen::Camera,
    };
    if *screen.get() != lifecycle_screen {
        next_screen.set(lifecycle_screen);
    }
    *options = ScreenOptions {
        shows_permission_notes: !lifecycle.is_started()
            && lifecycle.mode() == CameraMode::AwaitingPermission
            && matches!(
                lifecycle.get_permission_status(),
                PermissionStatus::NotRequested | PermissionStatus::Pending
            ),
        is_asleep: idle.0 > OPENING_IDLE_SECONDS,
        offers_virtual_table: !tracking.has_detected_mat()
            || tracking.get_search_seconds() > Some(TABLE_OFFER_SECONDS),
    };
}

/// Reads the safe-area insets and the IMU. The sensor's clock is not the one of the
/// touches, so a frame's samples are spaced evenly over that frame.
pub(super) fn read_sensors(
    time: Res<Time>,
    window: Single<&Window>,
    mut lifecycle: NonSendMut<DeviceLifecycle>,
    mut projection: ResMut<ViewProjection>,
    mut table_rotation: ResMut<TableRotation>,
    mut readings: MessageWriter<InputSample>,
    mut samples: Local<Vec<MotionSample>>,
) {
    let insets = lifecycle.screen().get_insets();
    let corners = [
        Vec2::new(insets.left, insets.top),
        Vec2::new(insets.right, insets.bottom),
    ];
    projection.safe_insets = corners.map(|corner| corner / window.resolution.base_scale_factor());
    lifecycle.read_motion(&mut samples);
    let screen_rotation = lifecycle.get_screen_rotation();
    (samples
        .iter()
        .filter_map(|sample| sample.to_camera_axes(screen_rotation)))
    .for_each(|sample| table_rotation.add_sample(sample));
    let (sample_count, now) = (samples.len(), time.elapsed_secs_f64());
    for (sample, later_count) in samples.drain(..).zip((0..sample_count).rev()) {
        let age = time.delta_secs_f64() * later_count as f64 / sample_count as f64;
        readings.write(InputSample::Acceleration(now - age, sample.acceleration));
    }
}

fn handle_lifecycle_input(
    (time, tracking, gestures): (Res<Time>, Res<TrackingState>, Res<GestureState>),
    (bedtime_timer, menu): (Res<BedtimeTimer>, Res<State<Menu>>),
    mut lifecycle: NonSendMut<DeviceLifecycle>,
    mut start_input: StartInput,
    mut button_presses: MessageReader<ButtonPressed>,
    mut idle: ResMut<IdleSeconds>,
    (screen, mut next_screen): (Res<State<AppScreen>>, ResMut<NextState<AppScreen>>),
) {
    let StartTouch {
        is_active,
        should_start,
        ..
    } = start_input.read_touches();
    if is_active || gestures.is_shaking() {
        idle.0 = 0.0;
    } else if lifecycle.is_active() || !lifecycle.is_started() {
        idle.0 += time.delta_secs();
    }
    if should_start && !lifecycle.is_started() {
        lifecycle.start();
    }
    lifecycle.set_sound_requested(*menu == Menu::Album);
    if bedtime_timer.has_finished() {
        lifecycle.stop();
    }
    let search_seconds = tracking.get_search_seconds().unwrap_or_default();
    if idle.0 > STORY_IDLE_SECONDS || idle.0.min(search_seconds) > SEARCH_IDLE_SECONDS {
        if lifecycle.is_started() {
            idle.0 = OPENING_IDLE_SECONDS;
        }
        lifecycle.stop();
    }
    for &ButtonPressed {
        button,
        is_long_press,
    } in button_presses.read()
    {
        match button {
            ButtonId::StoryPicker => lifecycle.stop(),
            ButtonId::VirtualTable => lifecycle.use_virtual_table(),
            ButtonId::Camera => {
                // After a denial this may open the system's settings, so it requires a long press.
                if is_long_press
                    || lifecycle.mode()
                        != CameraMode::VirtualTable(FallbackReason::PermissionDenied)
                {
                    lifecycle.request_camera();
                }
                // Shows the reason again if the mode stays on the virtual table.
                next_screen.set(*screen.get());
            }
            _ => {}
        }
    }
}
