//! Steps resolution, mesh detail and effects down while frames are slow, and back up when they are fast.

use std::ops::Range;

use bevy::prelude::*;
use picnic_platform::DeviceLifecycle;

use super::frame_rate::is_stage_in_view;
use crate::render::{EffectQuality, TriangleBudget};
use crate::schedule::AppSystems;
use crate::tracking::TrackingState;

/// Each level's fraction of the full resolution, and of the default [`TriangleBudget`].
const LEVELS: [(f32, f32); EffectQuality::LEVELS.len()] =
    [(1.0, 1.0), (0.8, 0.75), (0.65, 0.55), (0.5, 0.4)];
/// The duration over which frame intervals are averaged.
const WINDOW_SECONDS: f32 = 2.0;
/// A longer interval counts as this long, so that one stall while loading changes nothing.
const MAX_INTERVAL_SECONDS: f32 = 0.1;
/// The mean intervals above which quality falls, and below which it may rise.
const SLOW_INTERVAL_SECONDS: f32 = 0.022;
const FAST_INTERVAL_SECONDS: f32 = 0.0175;
/// A steady 30 Hz keeps up with the camera. A phone in low-power mode runs at it whatever the load.
const HALF_RATE_INTERVAL_SECONDS: Range<f32> = 0.0325..0.0345;
/// The number of fast windows before the first step up. It doubles with each step up, so that a
/// phone between two levels settles on the lower.
const INITIAL_RECOVERY_WINDOWS: u32 = 10;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<QualityController>().add_systems(
        Update,
        (
            match_logical_size.before(AppSystems::ReceiveFrame),
            adapt_quality.in_set(AppSystems::SyncMeshes),
        ),
    );
}

#[derive(Resource, Default)]
pub(super) struct QualityController {
    /// An index into [`LEVELS`].
    level: usize,
    window_seconds: f32,
    window_frame_count: u16,
    fast_window_count: u32,
    recovery_count: u32,
}

impl QualityController {
    /// Records a frame's interval, and returns true if the level has changed.
    fn record_frame(&mut self, interval_seconds: f32) -> bool {
        self.window_seconds += interval_seconds.min(MAX_INTERVAL_SECONDS);
        self.window_frame_count = self.window_frame_count.saturating_add(1);
        if self.window_seconds < WINDOW_SECONDS {
            return false;
        }
        let mean_seconds = self.window_seconds / f32::from(self.window_frame_count);
        (self.window_seconds, self.window_frame_count) = (0.0, 0);
        self.fast_window_count = match mean_seconds < FAST_INTERVAL_SECONDS && self.level > 0 {
            true => self.fast_window_count + 1,
            false => 0,
        };

        let previous_level = self.level;
        if mean_seconds > SLOW_INTERVAL_SECONDS
            && !HALF_RATE_INTERVAL_SECONDS.contains(&mean_seconds)
        {
            self.level = (self.level + 1).min(LEVELS.len() - 1);
        } else if self.fast_window_count >= INITIAL_RECOVERY_WINDOWS << self.recovery_count {
            self.level -= 1;
            self.recovery_count += 1;
            self.fast_window_count = 0;
        }
        self.level != previous_level
    }
}

fn adapt_quality(
    (time, tracking): (Res<Time<Real>>, Res<TrackingState>),
    mut lifecycle: NonSendMut<DeviceLifecycle>,
    mut controller: ResMut<QualityController>,
    mut triangle_budget: ResMut<TriangleBudget>,
    mut effect_quality: ResMut<EffectQuality>,
) {
    // Other screens run at a lower frame rate on purpose.
    if is_stage_in_view(&lifecycle, &tracking)
        && !lifecycle.screen().is_quality_fixed()
        && controller.record_frame(time.delta_secs())
    {
        let (resolution_scale, budget_scale) = LEVELS[controller.level];
        lifecycle.screen().set_resolution_scale(resolution_scale);
        triangle_budget.0 = (TriangleBudget::default().0 as f32 * budget_scale) as u32;
        *effect_quality = EffectQuality::LEVELS[controller.level];
    }
}

/// Keeps logical pixels the same size when the screen changes the window's resolution.
fn match_logical_size(
    mut lifecycle: NonSendMut<DeviceLifecycle>,
    mut window: Single<&mut Window>,
    mut previous_size: Local<UVec2>,
) {
    let size = window.physical_size();
    if size != std::mem::replace(&mut *previous_size, size)
        && let Some(logical_width) = lifecycle.screen().get_logical_width()
        && size.x > 0
    {
        let scale_factor = size.x as f32 / logical_width.max(1.0);
        window
            .resolution
            .set_scale_factor_override(Some(scale_factor));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs for `seconds` with the frame interval of each level, and returns each new level.
    fn simulate(
        controller: &mut QualityController,
        seconds: f32,
        intervals_ms: [f32; 4],
    ) -> Vec<usize> {
        let (mut elapsed_seconds, mut levels) = (0.0, Vec::new());
        while elapsed_seconds < seconds {
            let interval_seconds = intervals_ms[controller.level] / 1e3;
            elapsed_seconds += interval_seconds;
            if controller.record_frame(interval_seconds) {
                levels.push(controller.level);
            }
        }
        levels
    }

    #[test]
    fn slow_frames_step_down_until_fast_and_recover_later() {
        let mut controller = QualityController::default();
        assert_eq!(
            simulate(&mut controller, 15.0, [45.0, 27.0, 16.7, 16.7]),
            [1, 2]
        );
        assert_eq!(simulate(&mut controller, 120.0, [16.7; 4]), [1, 0]);
    }

    #[test]
    fn low_power_mode_and_single_stall_keep_full_quality() {
        let mut controller = QualityController::default();
        assert!(!controller.record_frame(3.0));
        assert!(simulate(&mut controller, 10.0, [16.7; 4]).is_empty());
        let mut controller = QualityController::default();
        assert!(simulate(&mut controller, 60.0, [33.3; 4]).is_empty());
    }

    #[test]
    fn phone_between_two_levels_settles_on_the_lower() {
        let mut controller = QualityController::default();
        let intervals_ms = [25.0, 16.7, 16.7, 16.7];
        simulate(&mut controller, 400.0, intervals_ms);
        assert_eq!(controller.level, 1);
        assert!(simulate(&mut controller, 200.0, intervals_ms).is_empty());
    }
}
