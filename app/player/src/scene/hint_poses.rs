//! Poses with which a character demonstrates a hint.

use picnic_story::{HintLevel, Id, Input, Pose, StoryObject};

use super::{ObjectTransforms, StageContext, pose};

/// Returns the additive pose of `character` while it gives a hint.
pub(super) fn compute_hint_pose(
    stage: &StageContext,
    transforms: &ObjectTransforms,
    character: Id<StoryObject>,
) -> Pose {
    let hints = &stage.session.hints;
    if let Some((_, gesture, timer)) = hints.gesture().filter(|entry| entry.0 == character) {
        return stage.session.story().gestures[gesture].sample_pose(stage.get_progress(timer));
    }
    let speech = hints.speech().filter(|speech| speech.speaker == character);
    let Some((speech, hint)) = speech.zip(hints.hint()) else {
        return Pose::default();
    };
    let seconds = stage.get_progress(speech.timer) * speech.timer.duration_seconds();
    let (sin, cos) = (6.0 * seconds).sin_cos();
    let get_screen_x = |point| stage.projection.project(point).x;
    let subject = (hint.action.input.subject())
        .and_then(|location| stage.get_bounding_sphere(transforms, location));
    let direction_sign = subject.map_or(0.0, |(centre, _)| {
        (get_screen_x(centre) - get_screen_x(transforms[character].get_point_at_height(0.5)))
            .signum()
    });
    let hint_pose = match hint.action.input {
        _ if hint.level != HintLevel::Demonstrate => {
            pose!(paw_forward: 85.0, spin: 35.0 * direction_sign)
        }
        Input::Shake | Input::ShakeEnd => {
            let oscillation = (19.0 * seconds).sin();
            pose!(arms_forward: 80.0 + 22.0 * oscillation, sway: 8.0 * oscillation, hop: 0.04 * oscillation.abs())
        }
        Input::Draw(_) => pose!(paw_forward: 95.0 + 24.0 * sin, paw_in: 8.0 + 24.0 * cos),
        Input::Press(_) | Input::PressSpot(_) => {
            pose!(paw_forward: 80.0, lean: 14.0, squash: 0.08, tremble: 0.6, spin: 35.0 * direction_sign)
        }
        // A beckoning motion.
        input if matches!(input, Input::Throw(..) | Input::Lay(_)) || input.is_movement() => {
            pose!(arms_forward: 85.0 + 28.0 * sin, lean: -4.0 * sin)
        }
        _ => pose!(paw_forward: 80.0 + 14.0 * sin, spin: 35.0 * direction_sign),
    };
    let strength = (4.0 * seconds.min(speech.timer.duration_seconds() - seconds)).clamp(0.0, 1.0);
    (hint_pose + pose!(brows: 0.4, ears: 8.0)) * strength
}
