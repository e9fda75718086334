//! The transition into and out of a flashback: an overlay fades in, the scene cuts, and the overlay
//! fades out.

use bevy::prelude::*;

use crate::render::Saturation;
use crate::session::StorySession;

/// Durations of the overlay's fades. Their sum fits in the pause at the start of a flashback.
const FADE_IN_SECONDS: f32 = 0.2;
const FADE_OUT_SECONDS: f32 = 0.45;
/// Colour saturation during a flashback.
const FLASHBACK_SATURATION: f32 = 0.14;

#[derive(Resource, Default)]
pub(crate) struct FlashbackTransition {
    /// The overlay's opacity, from 0 (clear) to 1 (opaque).
    progress: f32,
    is_flashback_shown: bool,
    is_fading_in: bool,
    is_cut_frame: bool,
}

impl FlashbackTransition {
    /// Returns the overlay's opacity in `0..=1`.
    pub fn get_opacity(&self) -> f32 {
        EaseFunction::SmoothStep.sample_clamped(1.1 * self.progress)
    }

    pub fn is_flashback_shown(&self) -> bool {
        self.is_flashback_shown
    }

    /// Returns true while objects keep their transforms although the story has already switched.
    pub fn is_scene_frozen(&self) -> bool {
        self.is_fading_in
    }

    /// Returns true in the frame in which objects snap to their new transforms.
    pub fn is_cut_frame(&self) -> bool {
        self.is_cut_frame
    }

    /// Returns true if no flashback is shown or starting.
    pub fn is_present_shown(&self) -> bool {
        !self.is_flashback_shown && !self.is_fading_in
    }
}

pub(super) fn reset_transition(mut transition: ResMut<FlashbackTransition>) {
    *transition = FlashbackTransition::default();
}

pub(super) fn advance_transition(
    time: Res<Time>,
    session: Res<StorySession>,
    mut transition: ResMut<FlashbackTransition>,
) {
    let is_switch_pending = session.view().is_flashback() != transition.is_flashback_shown;
    let step = time.delta_secs()
        / if is_switch_pending {
            FADE_IN_SECONDS
        } else {
            -FADE_OUT_SECONDS
        };
    transition.progress = (transition.progress + step).clamp(0.0, 1.0);
    let is_cut_frame = is_switch_pending && transition.progress >= 1.0;
    transition.is_flashback_shown ^= is_cut_frame;
    (transition.is_cut_frame, transition.is_fading_in) =
        (is_cut_frame, is_switch_pending && !is_cut_frame);
}

pub(super) fn update_saturation(
    transition: Res<FlashbackTransition>,
    mut saturation: ResMut<Saturation>,
) {
    let value = if transition.is_flashback_shown {
        FLASHBACK_SATURATION
    } else {
        1.0
    };
    saturation.set_if_neq(Saturation(value));
}
