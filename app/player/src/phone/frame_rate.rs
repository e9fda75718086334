//! Limits the frame rate to what the current screen needs.

use std::time::Duration;

use bevy::prelude::*;
use bevy::winit::{UpdateMode, WinitSettings};
use picnic_platform::{CameraMode, DeviceLifecycle};

use super::lifecycle::{IdleSeconds, OPENING_IDLE_SECONDS};
use crate::schedule::AppSystems;
use crate::tracking::TrackingState;

/// Seconds of rendering that the sleep animation needs.
const SLEEP_ANIMATION_SECONDS: f32 = 1.0;
/// The mean frame interval below which the display is too fast to pace the frames, and the one
/// above which the timer is too slow to.
const MIN_DISPLAY_INTERVAL_SECONDS: f32 = 0.013;
const MAX_TIMER_INTERVAL_SECONDS: f32 = 0.019;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, limit_frame_rate.in_set(AppSystems::SyncMeshes));
}

/// Returns true while the app should run at its full frame rate.
pub(super) fn is_stage_in_view(lifecycle: &DeviceLifecycle, tracking: &TrackingState) -> bool {
    lifecycle.is_started() && lifecycle.is_active() && !tracking.is_lost()
}

/// Chooses between the display and a 60 Hz timer for pacing a browser's frames.
///
/// With the timer, `bevy_winit` waits a whole extra period after a frame that overruns. With the
/// display, a 120 Hz phone does twice the work.
#[derive(Default)]
struct BrowserPacing {
    mean_interval_seconds: f32,
    is_timer_used: bool,
}

impl BrowserPacing {
    /// Records the latest frame's interval, and returns true if the timer should pace the next.
    fn update(&mut self, interval_seconds: f32) -> bool {
        self.mean_interval_seconds = self
            .mean_interval_seconds
            .lerp(interval_seconds.min(0.05), 0.1);
        self.is_timer_used = self.mean_interval_seconds
            < match self.is_timer_used {
                true => MAX_TIMER_INTERVAL_SECONDS,
                false => MIN_DISPLAY_INTERVAL_SECONDS,
            };
        self.is_timer_used
    }
}

fn limit_frame_rate(
    lifecycle: NonSend<DeviceLifecycle>,
    (time, tracking, idle): (Res<Time<Real>>, Res<TrackingState>, Res<IdleSeconds>),
    mut pacing: Local<BrowserPacing>,
    mut settings: ResMut<WinitSettings>,
) {
    let create_update_mode = |seconds, wakes_on_input| UpdateMode::Reactive {
        wait: Duration::from_secs_f32(seconds),
        react_to_device_events: false,
        react_to_user_events: wakes_on_input,
        react_to_window_events: wakes_on_input,
    };
    let is_timer_used = !cfg!(target_arch = "wasm32") || pacing.update(time.delta_secs());
    let mode = match (lifecycle.is_started(), lifecycle.is_active()) {
        (false, _) if idle.0 > OPENING_IDLE_SECONDS + SLEEP_ANIMATION_SECONDS => {
            create_update_mode(3600.0, true)
        }
        // In the background, poll only for a return to the foreground.
        (true, false) if lifecycle.mode() != CameraMode::AwaitingPermission => {
            create_update_mode(0.25, true)
        }
        _ if !is_stage_in_view(&lifecycle, &tracking) => create_update_mode(1.0 / 30.0, false),
        _ if is_timer_used => create_update_mode(1.0 / 60.0, false),
        _ => UpdateMode::Continuous,
    };
    (settings.focused_mode, settings.unfocused_mode) = (mode, mode);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the frame rate after the first second, for frames that take `work_ms` each.
    fn simulate_frame_rate(display_hz: f32, work_ms: f32) -> f32 {
        let (timer_period, work_seconds) = (1.0 / 60.0, work_ms / 1e3);
        let (mut pacing, mut interval) = (BrowserPacing::default(), 1.0 / 30.0);
        let advance_frame = |_| {
            interval = match pacing.update(interval) {
                true if work_seconds > timer_period => work_seconds + timer_period,
                true => timer_period,
                false => work_seconds.max(display_hz.recip()),
            };
            interval
        };
        let intervals: Vec<_> = (0..660).map(advance_frame).collect();
        600.0 / intervals[60..].iter().sum::<f32>()
    }

    #[test]
    fn fast_frames_run_at_60_hz_on_any_display() {
        for display_hz in [60.0, 90.0, 120.0, 144.0] {
            let frame_rate = simulate_frame_rate(display_hz, 4.0);
            assert!(
                (frame_rate - 60.0).abs() < 0.5,
                "{display_hz}: {frame_rate}"
            );
        }
    }

    #[test]
    fn frames_that_overrun_cost_no_extra_period() {
        for display_hz in [60.0, 120.0] {
            let frame_rate = simulate_frame_rate(display_hz, 20.0);
            assert!(
                (frame_rate - 50.0).abs() < 0.5,
                "{display_hz}: {frame_rate}"
            );
        }
    }
}
