//! Demonstrations of what a real hand does on the mat: cover or stroke a toy, and move a block.

use std::f32::consts::TAU;

use bevy::prelude::*;
use picnic_story::{Id, StoryObject};

use super::touch_demo::{GloveShape, draw_glove};
use crate::render::UiLayer;
use crate::ui::drawing::UiPainter;

/// An open hand from behind. The palm's centre is at the origin.
const OPEN_GLOVE: GloveShape = GloveShape {
    parts: &[
        ([-4.5, -6.0], [3.3, 11.0], -0.14),
        ([-1.4, -7.0], [3.3, 12.0], -0.04),
        ([1.7, -6.4], [3.3, 11.4], 0.06),
        ([4.6, -4.8], [3.0, 9.4], 0.18),
        ([-6.4, 1.0], [3.6, 9.0], -0.8),
        ([0.0, 0.8], [12.0, 12.0], 0.0),
    ],
    creases: [[-2.8, -5.6], [0.15, -5.8], [3.1, -5.0]],
    cuff_centre: [0.0, 7.2],
};
/// The glove's scale, per pixel of the radius of the toy that it covers.
const GLOVE_SCALE_RATIO: f32 = 0.105;
const LOOP_SECONDS: f32 = 3.2;

/// What the hand does to a toy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HandMotion {
    Cover,
    Uncover,
    Stroke,
    /// Sets down this prop, or a real object in its place.
    SetDown(Id<StoryObject>),
    Lift(Id<StoryObject>),
}

/// Draws a looping glove that performs `motion` on the disc at `centre`.
pub(super) fn draw_hand_demo(
    painter: &mut UiPainter,
    motion: HandMotion,
    (centre, radius): (Vec2, f32),
    seconds: f32,
) {
    let unit = painter.projection.ui_unit();
    let hand_sign = painter.settings.get_handedness_sign();
    let seconds = seconds % LOOP_SECONDS;
    let ease = |start: f32, end: f32| {
        EaseFunction::SmoothStep.sample_clamped(f32::inverse_lerp(start, end, seconds))
    };
    // The glove comes from the side of the screen, as the child's free hand does.
    let rest_offset = Vec2::new(hand_sign * (radius + 30.0 * unit), 6.0 * unit);
    let absence = 1.0 - ease(0.0, 0.7) + ease(2.6, 3.2);
    let scale = (GLOVE_SCALE_RATIO * radius).clamp(unit, 2.2 * unit);
    let (offset, scale, angle) = match motion {
        HandMotion::Cover => (rest_offset * absence, scale, -0.9),
        HandMotion::Uncover => (rest_offset * (ease(0.8, 1.6) - ease(2.9, 3.2)), scale, -0.9),
        HandMotion::Stroke => {
            let (sweep, scale) = ((TAU * seconds / 1.07).sin(), 0.7 * scale);
            let arc = Vec2::new(0.55 * sweep, 0.25 * sweep * sweep - 0.95) * radius;
            (
                arc + Vec2::X * hand_sign * 5.0 * scale,
                scale,
                -1.45 + 0.22 * hand_sign * sweep,
            )
        }
        HandMotion::SetDown(prop) | HandMotion::Lift(prop) => {
            let (carry, release) = match motion {
                HandMotion::SetDown(_) => (1.0 - ease(0.2, 1.3), ease(1.7, 2.4)),
                _ => (ease(1.2, 2.3), 1.0 - ease(0.1, 0.8)),
            };
            // The prop travels sideways at the top of its path, and vertically at the bottom.
            let prop_offset =
                Vec2::new(hand_sign * 30.0 * carry * carry, -22.0 * carry.sqrt()) * unit;
            let size = (2.0 * radius).clamp(16.0 * unit, 26.0 * unit);
            (painter.thumbnails).draw_thumbnail(prop, UiLayer::Menu, centre + prop_offset, size);
            let grip_offset = Vec2::new(hand_sign * (0.3 * size + 8.0 * unit), -0.3 * size);
            let release_offset = Vec2::new(hand_sign * 16.0, -8.0) * unit * release;
            (prop_offset + grip_offset + release_offset, unit, -1.8)
        }
    };
    draw_glove(
        painter,
        &OPEN_GLOVE,
        centre + offset,
        scale,
        hand_sign * angle,
    );
}
