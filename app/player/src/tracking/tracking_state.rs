//! The latest tracking result, and the timers that measure tracking loss.

use std::sync::LazyLock;

use bevy::prelude::*;
use picnic_platform::{CameraFrame, QuarterRotation};
use picnic_vision::{Appearance, Foreground, OcclusionMask, Pose, TrackingResult, WorldAnchor};

use crate::schedule::GestureStatus;

/// Seconds without a pose before the stage's bubbles and hints are hidden, before its objects are
/// removed, and before the story pauses.
const INACTIVE_DELAY_SECONDS: f32 = 0.3;
const CLEAR_DELAY_SECONDS: f32 = 0.8;
const PAUSE_DELAY_SECONDS: f32 = 2.0;
/// Seconds after losing the mat within which a shake must start, since a child may lower the phone
/// first. A later shake is treated as incidental motion.
const SHAKE_WINDOW_SECONDS: f32 = 8.0;
/// Seconds for which the stage stays active after a shake, while the tracker reacquires the mat.
const SHAKE_GRACE_SECONDS: f32 = 0.7;
/// Durations of the stage's fade out and fade in. Without a pose the stage is fixed to the screen,
/// so it fades out within three camera frames.
const FADE_OUT_SECONDS: f32 = 0.1;
const FADE_IN_SECONDS: f32 = 0.15;
/// An extended pose with less confidence counts as missing, because its stage is barely visible.
const MIN_CONFIDENCE: f32 = 0.25;
/// Seconds that a newly started camera has to detect the mat before the search prompt appears.
const INITIAL_SEARCH_SECONDS: f32 = 1.0;

#[derive(Resource)]
pub(crate) struct TrackingState {
    /// Poses are in the upright frame's coordinates.
    pub(super) result: TrackingResult,
    /// Indices into `result.poses` of the story's mat, then of its cards.
    pub(super) marker_slots: Vec<usize>,
    pub(super) tile_slots: Vec<usize>,
    /// The frame size, in pixels, before `frame_rotation` is applied.
    pub frame_size: Vec2,
    pub frame_rotation: QuarterRotation,
    /// The number of camera frames so far, which wraps.
    pub frame_count: u32,
    /// Fade progress, from 0 (stage fully visible) to 1 (faded out).
    pub fade_fraction: f32,
    has_detected_mat: bool,
    /// Seconds since the mat itself was in a frame.
    seconds_unmeasured: f32,
    /// Seconds since the last measured or extended pose. A shake blurs the frames, so an accepted
    /// shake resets this and `seconds_lost`.
    seconds_missing: f32,
    /// Seconds since the story paused. Negative while it runs.
    seconds_lost: f32,
    prompt_delay_seconds: f32,
}

impl Default for TrackingState {
    fn default() -> Self {
        Self {
            result: TrackingResult::default(),
            marker_slots: Vec::new(),
            tile_slots: Vec::new(),
            frame_size: Vec2::ONE,
            frame_rotation: QuarterRotation::default(),
            frame_count: 0,
            fade_fraction: 1.0,
            has_detected_mat: false,
            seconds_unmeasured: f32::INFINITY,
            seconds_missing: f32::INFINITY,
            seconds_lost: 0.0,
            prompt_delay_seconds: INITIAL_SEARCH_SECONDS,
        }
    }
}

impl TrackingState {
    /// Stores the `result` of `camera_frame`. Call it when that frame is uploaded, so that the
    /// stage stays registered with the mat.
    pub fn set_frame_result(
        &mut self,
        camera_frame: &CameraFrame,
        frame_rotation: QuarterRotation,
        result: TrackingResult,
    ) {
        self.frame_size = UVec2::new(camera_frame.frame.width, camera_frame.frame.height).as_vec2();
        (self.frame_rotation, self.result) = (frame_rotation, result);
        self.frame_count = self.frame_count.wrapping_add(1);
    }

    /// Stores a `result` that was computed without a camera, for a screen of `screen_size` pixels.
    pub fn set_synthetic_result(&mut self, screen_size: Vec2, result: TrackingResult) {
        (self.frame_size, self.result) = (screen_size, result);
        self.frame_rotation = default();
    }

    /// Enters the lost state immediately, for when the camera stops.
    pub fn reset(&mut self) {
        *self = Self {
            marker_slots: std::mem::take(&mut self.marker_slots),
            tile_slots: std::mem::take(&mut self.tile_slots),
            has_detected_mat: self.has_detected_mat,
            ..default()
        };
    }

    /// Returns the frame size, the focal length, and the poses of the story's mat and cards.
    #[cfg(feature = "studio")]
    pub fn get_measurements(&self) -> (Vec2, f32, Vec<Option<Pose>>) {
        let poses = (0..self.marker_slots.len()).map(|slot| self.get_pose(slot).copied());
        (self.frame_size, self.result.focal_length, poses.collect())
    }

    /// Clears `has_detected_mat`, so that the next search starts as the first did.
    pub fn clear_mat_detection(&mut self) {
        self.has_detected_mat = false;
    }

    /// Returns the world anchor if it is on the mat that the stage stands on.
    pub(super) fn get_anchor(&self) -> Option<&WorldAnchor> {
        (self.result.anchor.as_ref())
            .filter(|anchor| self.marker_slots.first() == Some(&anchor.marker_index))
    }

    /// Returns the hands and objects on the stage's mat, or `None` if the newest frame cannot prove
    /// their absence, because it shows neither the mat nor a hand.
    pub fn get_foreground(&self) -> Option<&Foreground> {
        static EMPTY: LazyLock<Foreground> = LazyLock::new(default);
        let foreground = self
            .get_anchor()
            .map_or(&*EMPTY, |_| &self.result.foreground);
        (self.is_mat_measured() || !foreground.hands.is_empty()).then_some(foreground)
    }

    /// Returns the pose that the stage is drawn with, which may be extended.
    pub(super) fn get_mat_pose(&self) -> Option<&Pose> {
        let anchor_pose = self.get_anchor().map(|anchor| &anchor.pose);
        anchor_pose.or(self.get_measured_mat_pose())
    }

    pub(super) fn get_measured_mat_pose(&self) -> Option<&Pose> {
        self.get_pose(0)
    }

    /// Returns the confidence in [`TrackingState::get_mat_pose`], from 0 to 1.
    fn get_confidence(&self) -> f32 {
        (self.get_anchor()).map_or(f32::from(self.is_mat_measured()), |anchor| {
            anchor.confidence
        })
    }

    pub(super) fn get_card_pose(&self, card_index: usize) -> Option<&Pose> {
        self.get_pose(card_index + 1)
    }

    pub(super) fn get_tile_pose(&self, tile_index: usize) -> Option<&Pose> {
        (self.result.poses.get(*self.tile_slots.get(tile_index)?)?).as_ref()
    }

    fn get_pose(&self, slot: usize) -> Option<&Pose> {
        self.result
            .poses
            .get(*self.marker_slots.get(slot)?)?
            .as_ref()
    }

    /// Returns the scale at which the upright frame covers `screen_size`.
    pub fn compute_cover_scale(&self, screen_size: Vec2) -> f32 {
        let is_sideways = self.frame_rotation.quarter_turns() % 2 == 1;
        (if is_sideways {
            screen_size.yx()
        } else {
            screen_size
        } / self.frame_size)
            .max_element()
    }

    /// Returns true if the marker in tracker slot `slot` is detected, whichever story it belongs
    /// to.
    pub fn is_marker_visible(&self, slot: usize) -> bool {
        matches!(self.result.poses.get(slot), Some(Some(_)))
    }

    /// Anchors the stage to the marker in tracker slot `slot`.
    pub fn set_mat_slot(&mut self, slot: usize) {
        if let Some(mat_slot) = self.marker_slots.first_mut() {
            *mat_slot = slot;
        }
    }

    /// Returns true while there is a pose, briefly afterwards, and during a shake.
    pub fn is_stage_active(&self) -> bool {
        self.seconds_missing < INACTIVE_DELAY_SECONDS
    }

    /// Returns true if the newest frame shows the mat itself.
    pub fn is_mat_measured(&self) -> bool {
        self.get_measured_mat_pose().is_some()
    }

    /// Like [`TrackingState::is_mat_measured`], but ignores a gap of a few frames.
    pub(super) fn is_mat_in_view(&self) -> bool {
        self.seconds_unmeasured < INACTIVE_DELAY_SECONDS
    }

    /// Returns the room's light and the camera's image quality.
    pub fn appearance(&self) -> &Appearance {
        &self.result.appearance
    }

    /// Returns the newest frame's mask, if it is in front of the mat that the stage stands on.
    pub fn get_occlusion_mask(&self) -> Option<&OcclusionMask> {
        self.get_anchor().map(|_| &self.result.foreground.mask)
    }

    /// Returns the camera's estimated focal length, in pixels.
    pub fn focal_length(&self) -> f32 {
        self.result.focal_length
    }

    /// Returns true if the newest frame has a measured or extended mat pose.
    pub fn has_pose(&self) -> bool {
        self.get_confidence() >= MIN_CONFIDENCE
    }

    /// Returns the tracker slot of the mat that the stage stands on, if the newest frame has it.
    pub fn get_tracked_mat_slot(&self) -> Option<usize> {
        self.get_mat_slot().filter(|_| self.is_mat_measured())
    }

    /// Returns the tracker slot of the mat that the stage stands on.
    pub fn get_mat_slot(&self) -> Option<usize> {
        self.marker_slots.first().copied()
    }

    /// Returns true if a shake that starts now counts as a story input.
    pub fn is_shake_accepted(&self) -> bool {
        self.seconds_missing < SHAKE_WINDOW_SECONDS
    }

    /// Returns true if the pose has been missing for long enough to remove the stage's objects.
    pub fn is_stage_cleared(&self) -> bool {
        self.seconds_missing >= CLEAR_DELAY_SECONDS
    }

    /// Returns true if tracking has been lost for long enough to pause the story.
    pub fn is_lost(&self) -> bool {
        self.seconds_lost >= 0.0
    }

    /// Returns the seconds since the search prompt became due, or `None` if it is not due.
    pub fn get_search_seconds(&self) -> Option<f32> {
        Some(self.seconds_lost - self.prompt_delay_seconds).filter(|&seconds| seconds >= 0.0)
    }

    pub fn has_detected_mat(&self) -> bool {
        self.has_detected_mat
    }

    fn advance_timers(&mut self, delta_seconds: f32, is_shaking: bool) {
        let was_cleared = self.is_stage_cleared();
        self.seconds_unmeasured += delta_seconds;
        self.seconds_missing += delta_seconds;
        self.seconds_lost += delta_seconds;
        if self.is_mat_measured() {
            self.seconds_unmeasured = 0.0;
        }
        if self.has_pose() {
            (self.has_detected_mat, self.prompt_delay_seconds) = (true, 0.0);
            self.seconds_missing = 0.0;
        }
        if is_shaking && self.is_shake_accepted() {
            self.seconds_missing = -SHAKE_GRACE_SECONDS;
        }
        if self.seconds_missing <= 0.0 && (is_shaking || self.has_pose()) {
            self.seconds_lost = -PAUSE_DELAY_SECONDS;
        }
        let target_fraction = 1.0 - self.get_confidence();
        // The objects of a cleared stage scale in instead of fading in.
        self.fade_fraction = match was_cleared {
            true => target_fraction,
            false => target_fraction.clamp(
                self.fade_fraction - delta_seconds / FADE_IN_SECONDS,
                self.fade_fraction + delta_seconds / FADE_OUT_SECONDS,
            ),
        };
    }
}

pub(super) fn advance_tracking_timers(
    time: Res<Time>,
    gestures: Res<GestureStatus>,
    mut tracking: ResMut<TrackingState>,
) {
    tracking.advance_timers(time.delta_secs(), gestures.is_shaking);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_tracked_state() -> TrackingState {
        let mut tracking = TrackingState {
            marker_slots: vec![0],
            ..default()
        };
        let pose = Pose {
            rotation: default(),
            translation: default(),
            corners: default(),
        };
        tracking.result.poses = vec![Some(pose)];
        tracking.advance_timers(0.1, false);
        tracking
    }

    fn advance_without_mat(tracking: &mut TrackingState, step_count: u32, is_shaking: bool) {
        tracking.result.poses.clear();
        (0..step_count).for_each(|_| tracking.advance_timers(0.1, is_shaking));
    }

    /// Replaces the measured pose with an extended one for the marker `marker_index`.
    fn extend_pose(tracking: &mut TrackingState, marker_index: usize, confidence: f32) {
        tracking.result.anchor = Some(WorldAnchor {
            marker_index,
            pose: create_tracked_state().result.poses[0].unwrap(),
            confidence,
            height_field: default(),
            distortion: default(),
        });
    }

    #[test]
    fn extended_pose_keeps_story_running_and_fades_by_confidence() {
        let mut tracking = create_tracked_state();
        for (confidence, is_lost) in [(1.0, false), (0.5, false), (0.125, true), (0.75, false)] {
            extend_pose(&mut tracking, 0, confidence);
            advance_without_mat(&mut tracking, 50, false);
            assert_eq!(tracking.is_lost(), is_lost, "{confidence}");
            assert_eq!(tracking.fade_fraction, 1.0 - confidence);
            assert!(!tracking.is_mat_in_view());
        }
    }

    #[test]
    fn anchor_on_other_mat_is_ignored() {
        let mut tracking = create_tracked_state();
        extend_pose(&mut tracking, 1, 0.5);
        tracking.advance_timers(0.1, false);
        assert!(tracking.has_pose() && tracking.fade_fraction == 0.0);
        advance_without_mat(&mut tracking, 25, false);
        assert!(tracking.is_lost());
    }

    #[test]
    fn tracking_loss_fades_stage_at_once_then_pauses_story() {
        let mut tracking = create_tracked_state();
        advance_without_mat(&mut tracking, 1, false);
        assert!(tracking.is_stage_active() && tracking.fade_fraction == 1.0);
        advance_without_mat(&mut tracking, 4, false);
        assert!(!tracking.is_stage_active() && !tracking.is_stage_cleared());
        advance_without_mat(&mut tracking, 14, false);
        assert!(
            tracking.is_stage_cleared()
                && !tracking.is_lost()
                && tracking.get_search_seconds().is_none()
        );
        advance_without_mat(&mut tracking, 2, false);
        assert!(tracking.is_lost() && tracking.get_search_seconds().is_some());
    }

    #[test]
    fn shake_defers_tracking_loss() {
        let mut tracking = create_tracked_state();
        advance_without_mat(&mut tracking, 100, true);
        assert!(!tracking.is_lost());
        advance_without_mat(&mut tracking, 19, false);
        assert!(!tracking.is_lost());
        advance_without_mat(&mut tracking, 2, false);
        assert!(tracking.is_lost());
    }

    #[test]
    fn shake_within_window_keeps_stage_active_but_hidden() {
        for lowered_step_count in [0, 10, 25, 70] {
            let mut tracking = create_tracked_state();
            advance_without_mat(&mut tracking, lowered_step_count, false);
            advance_without_mat(&mut tracking, 30, true);
            advance_without_mat(&mut tracking, 5, false);
            assert!(
                !tracking.is_lost() && tracking.is_stage_active() && tracking.fade_fraction == 1.0
            );
        }
    }

    #[test]
    fn shake_after_window_does_not_resume_story() {
        for mut tracking in [TrackingState::default(), create_tracked_state()] {
            advance_without_mat(&mut tracking, 85, false);
            advance_without_mat(&mut tracking, 5, true);
            assert!(tracking.is_lost());
        }
    }

    #[test]
    fn reset_pauses_story_and_delays_search_prompt() {
        let mut tracking = create_tracked_state();
        tracking.reset();
        assert!(tracking.is_lost() && tracking.is_stage_cleared());
        advance_without_mat(&mut tracking, 9, false);
        assert!(tracking.get_search_seconds().is_none());
        advance_without_mat(&mut tracking, 2, false);
        assert!(tracking.get_search_seconds().is_some());
    }
}
