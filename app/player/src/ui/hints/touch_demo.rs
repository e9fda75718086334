//! An animated glove that demonstrates a touch gesture.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::render::UiLayer;
use crate::ui::drawing::UiPainter;
use crate::ui::drawing::shapes::{ShapeStyle, sample_arc};
use crate::ui::hud::touch_feedback;
use crate::ui::theme::{CREAM, DARK_BROWN, GOLD, PINK};

/// Durations of the glove's approach, its lift and the pause before it repeats.
const TOUCH_DOWN_SECONDS: f32 = 0.45;
const TOUCH_UP_SECONDS: f32 = 0.35;
const PAUSE_SECONDS: f32 = 0.5;
/// A stationary touch longer than this is drawn as a long press.
const MAX_TAP_SECONDS: f32 = 0.5;

/// A right-handed glove that points up, in UI units.
pub(super) struct GloveShape {
    /// The rounded parts as (centre, size, angle).
    pub parts: &'static [([f32; 2], [f32; 2], f32)],
    /// The centres of the lines between the fingers.
    pub creases: [[f32; 2]; 3],
    pub cuff_centre: [f32; 2],
}

/// The fingertip is at the origin.
const POINTING_GLOVE: GloveShape = GloveShape {
    parts: &[
        ([0.0, 4.6], [3.7, 11.0], 0.0),
        ([3.0, 8.6], [3.5, 6.0], 0.0),
        ([5.7, 9.2], [3.3, 6.0], 0.0),
        ([8.0, 10.2], [3.0, 5.6], 0.0),
        ([-2.4, 11.8], [3.5, 8.0], -0.75),
        ([3.7, 12.6], [11.2, 9.6], 0.0),
    ],
    creases: [[1.7, 7.6], [4.5, 8.0], [7.0, 8.8]],
    cuff_centre: [3.7, 17.6],
};

fn compute_path_length(path: &[Vec2]) -> f32 {
    path.windows(2)
        .map(|segment| segment[0].distance(segment[1]))
        .sum()
}

/// Returns the prefix of `path` that covers `fraction` of its length.
fn truncate_path(path: &[Vec2], fraction: f32) -> Vec<Vec2> {
    let mut remaining_length = fraction * compute_path_length(path);
    let mut prefix = vec![path[0]];
    for segment in path.windows(2) {
        if remaining_length > 0.0 {
            prefix.push(segment[0].move_towards(segment[1], remaining_length));
        }
        remaining_length -= segment[0].distance(segment[1]);
    }
    prefix
}

pub(super) fn draw_dotted_path(painter: &mut UiPainter, path: &[Vec2]) {
    let unit = painter.projection.ui_unit();
    let dot_count = (compute_path_length(path) / (4.2 * unit)).min(70.0) as u8;
    for dot_index in 1..=dot_count {
        let position = truncate_path(path, f32::from(dot_index) / f32::from(dot_count))
            .pop()
            .unwrap_or_default();
        painter
            .shapes
            .draw_disc(UiLayer::Menu, position, 1.35 * unit, CREAM, 1.0);
        painter
            .shapes
            .draw_disc(UiLayer::Menu, position, 0.8 * unit, PINK, 1.0);
    }
}

/// Draws a looping glove that traces `path` in `touch_seconds`. Returns the fingertip position
/// while it touches the screen.
pub(super) fn draw_touch_demo(
    painter: &mut UiPainter,
    path: &[Vec2],
    touch_seconds: f32,
    seconds: f32,
) -> Option<Vec2> {
    let unit = painter.projection.ui_unit();
    let touch_elapsed = seconds
        % (TOUCH_DOWN_SECONDS + touch_seconds + TOUCH_UP_SECONDS + PAUSE_SECONDS)
        - TOUCH_DOWN_SECONDS;
    let progress = (touch_elapsed / touch_seconds).clamp(0.0, 1.0);
    let lift_fraction = (-touch_elapsed / TOUCH_DOWN_SECONDS)
        .max((touch_elapsed - touch_seconds) / TOUCH_UP_SECONDS)
        .clamp(0.0, 1.0);
    let traced_path = truncate_path(path, progress);
    let tip = traced_path[traced_path.len() - 1];
    let trail = match path.len() {
        1 if touch_seconds > MAX_TAP_SECONDS => sample_arc(
            tip,
            touch_feedback::PRESS_RING_RADIUS * unit,
            0.0,
            TAU * progress,
        ),
        1 => sample_arc(tip, (3.0 + 6.0 * progress) * unit, 0.0, TAU),
        _ => traced_path,
    };
    let is_down = touch_elapsed > 0.0 && lift_fraction < 1.0;
    if is_down {
        let colour = if path.len() > 1 { PINK } else { GOLD };
        touch_feedback::draw_trail(&mut painter.shapes, UiLayer::Menu, &trail, unit, colour);
    }
    let hand_sign = painter.settings.get_handedness_sign();
    let lift_fraction = EaseFunction::SmoothStep.sample_clamped(lift_fraction);
    let lift_offset = Vec2::new(2.5 * hand_sign, 3.0) * lift_fraction * unit;
    // Near the bottom edge the glove comes from the side, to stay on screen.
    let is_low = path[0].y > painter.projection.screen_size.y - 18.0 * unit;
    let angle = hand_sign * if is_low { -1.25 } else { -0.5 };
    draw_glove(
        painter,
        &POINTING_GLOVE,
        tip + lift_offset,
        (1.05 + 0.14 * lift_fraction) * unit,
        angle,
    );
    is_down.then_some(tip)
}

pub(super) fn draw_glove(
    painter: &mut UiPainter,
    shape: &GloveShape,
    origin: Vec2,
    scale: f32,
    angle: f32,
) {
    let hand_sign = painter.settings.get_handedness_sign();
    let mut draw_part = |([x, y], size, tilt): ([f32; 2], [f32; 2], f32),
                         outline_width: f32,
                         colour| {
        let centre = origin + Vec2::from_angle(angle).rotate(Vec2::new(x * hand_sign, y)) * scale;
        let size = (Vec2::from(size) + outline_width) * scale;
        let style = ShapeStyle::new(colour, 1.0, 1.0);
        painter.shapes.draw_rect(
            UiLayer::Foreground,
            centre,
            size,
            angle + tilt * hand_sign,
            style,
        );
    };
    let cuff = (shape.cuff_centre, [9.0, 3.2], 0.0);
    for (outline_width, colour) in [(1.2, DARK_BROWN), (0.0, CREAM)] {
        for &part in shape.parts {
            draw_part(part, outline_width, colour);
        }
    }
    for crease in shape.creases {
        draw_part((crease, [0.45, 2.8], 0.0), 0.0, DARK_BROWN);
    }
    draw_part(cuff, 1.2, DARK_BROWN);
    draw_part(cuff, 0.0, GOLD);
}
