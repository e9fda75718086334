//! Vector icons, drawn in cream on a disc of radius 1.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::shapes::{ShapeQueue, ShapeStyle, sample_arc};
use crate::render::UiLayer;
use crate::ui::theme::CREAM;

pub(crate) type Icon = fn(&mut IconPainter);

pub(crate) struct IconPainter<'a> {
    shapes: &'a mut ShapeQueue,
    layer: UiLayer,
    centre: Vec2,
    radius: f32,
    /// The disc's colour, used to draw cut-outs.
    background: [u8; 3],
}

pub(crate) fn draw_icon(
    icon: Icon,
    shapes: &mut ShapeQueue,
    layer: UiLayer,
    (centre, radius): (Vec2, f32),
    background: [u8; 3],
) {
    icon(&mut IconPainter {
        shapes,
        layer,
        centre,
        radius,
        background,
    });
}

impl IconPainter<'_> {
    fn draw_line(&mut self, points: impl IntoIterator<Item = impl Into<Vec2>>, width: f32) {
        let to_screen = |point: Vec2| self.centre + point * self.radius;
        let points: Vec<_> = points
            .into_iter()
            .map(|point| to_screen(point.into()))
            .collect();
        self.shapes
            .draw_line(self.layer, &points, width * self.radius, CREAM);
    }

    fn draw_rect(
        &mut self,
        position: [f32; 2],
        size: [f32; 2],
        angle: f32,
        roundness: f32,
        colour: [u8; 3],
    ) {
        let position = Vec2::from(position) * self.radius;
        let size = Vec2::from(size) * self.radius;
        let style = ShapeStyle::new(colour, 1.0, roundness);
        self.shapes
            .draw_rect(self.layer, self.centre + position, size, angle, style);
    }

    fn draw_dot(&mut self, position: [f32; 2], width: f32, colour: [u8; 3]) {
        self.draw_rect(position, [width; 2], 0.0, 1.0, colour);
    }
}

pub(crate) fn draw_play(painter: &mut IconPainter) {
    let corners = [(-0.17, -0.29), (0.33, 0.0), (-0.17, 0.29), (-0.17, -0.29)];
    painter.draw_line(corners, 0.24);
    painter.draw_dot([0.0, 0.0], 0.4, CREAM);
}

pub(crate) fn draw_restart(painter: &mut IconPainter) {
    let arrow = sample_arc(Vec2::ZERO, 0.46, 0.2 * TAU, 0.82 * TAU);
    let tip = arrow[arrow.len() - 1] + Vec2::X * 0.1;
    let head = [Vec2::new(-0.17, -0.2), Vec2::ZERO, Vec2::new(-0.22, 0.17)];
    painter.draw_line(arrow, 0.17);
    painter.draw_line(head.map(|point| tip + point), 0.17);
}

pub(crate) fn draw_camera(painter: &mut IconPainter) {
    painter.draw_rect([0.0, -0.3], [0.46, 0.28], 0.0, 0.7, CREAM);
    painter.draw_rect([0.0, 0.06], [1.1, 0.74], 0.0, 0.4, CREAM);
    painter.draw_dot([0.0, 0.06], 0.52, painter.background);
    painter.draw_dot([0.0, 0.06], 0.3, CREAM);
    painter.draw_dot([0.39, -0.15], 0.11, painter.background);
}

pub(crate) fn draw_shake(painter: &mut IconPainter) {
    painter.draw_rect([0.0, 0.0], [0.56, 0.98], 0.22, 0.45, CREAM);
    painter.draw_rect([0.008, -0.035], [0.4, 0.7], 0.22, 0.25, painter.background);
    for side in [0.25, 0.75] {
        painter.draw_line(
            sample_arc(Vec2::ZERO, 0.58, side * TAU - 0.2, 0.84)
                .into_iter()
                .step_by(4),
            0.1,
        );
    }
}

/// Draws a bear's head above a table.
pub(crate) fn draw_table(painter: &mut IconPainter) {
    for side in [-1.0, 1.0] {
        painter.draw_dot([0.24 * side, -0.45], 0.25, CREAM);
        painter.draw_line([(0.34 * side, 0.2), (0.4 * side, 0.5)], 0.13);
    }
    painter.draw_rect([0.0, -0.2], [0.64, 0.56], 0.0, 1.0, CREAM);
    painter.draw_dot([-0.12, -0.24], 0.09, painter.background);
    painter.draw_dot([0.12, -0.24], 0.09, painter.background);
    painter.draw_rect([0.0, -0.11], [0.13, 0.09], 0.0, 1.0, painter.background);
    painter.draw_line([(-0.52, 0.19), (0.52, 0.19)], 0.15);
}

/// Draws a 2 by 2 grid.
pub(crate) fn draw_drawer(painter: &mut IconPainter) {
    for position in [[-0.24, -0.24], [0.24, -0.24], [-0.24, 0.24], [0.24, 0.24]] {
        painter.draw_rect(position, [0.38; 2], 0.0, 0.6, CREAM);
    }
}

/// Draws three books on a shelf.
pub(crate) fn draw_books(painter: &mut IconPainter) {
    for (position, height, angle) in [
        ([-0.33, -0.06], 0.78, 0.0),
        ([-0.04, 0.0], 0.66, 0.0),
        ([0.31, -0.03], 0.72, -0.22),
    ] {
        painter.draw_rect(position, [0.22, height], angle, 0.4, CREAM);
    }
    painter.draw_line([(-0.5, 0.45), (0.5, 0.45)], 0.11);
}

pub(crate) fn draw_next_page(painter: &mut IconPainter) {
    painter.draw_line([(-0.34, -0.13), (0.0, 0.22), (0.34, -0.13)], 0.2);
}

pub(crate) fn draw_previous_page(painter: &mut IconPainter) {
    painter.draw_line([(-0.34, 0.13), (0.0, -0.22), (0.34, 0.13)], 0.2);
}

pub(crate) fn draw_right_chevron(painter: &mut IconPainter) {
    painter.draw_line([(-0.13, -0.34), (0.22, 0.0), (-0.13, 0.34)], 0.2);
}

pub(crate) fn draw_left_chevron(painter: &mut IconPainter) {
    painter.draw_line([(0.13, -0.34), (-0.22, 0.0), (0.13, 0.34)], 0.2);
}

pub(crate) fn draw_backspace(painter: &mut IconPainter) {
    painter.draw_line([(-0.36, 0.0), (0.4, 0.0)], 0.18);
    painter.draw_line([(-0.08, -0.3), (-0.38, 0.0), (-0.08, 0.3)], 0.18);
}

pub(crate) fn draw_cog(painter: &mut IconPainter) {
    for tooth in 0..4_u8 {
        painter.draw_rect(
            [0.0; 2],
            [1.14, 0.25],
            f32::from(tooth) * TAU / 8.0,
            0.6,
            CREAM,
        );
    }
    painter.draw_dot([0.0; 2], 0.86, CREAM);
    painter.draw_dot([0.0; 2], 0.38, painter.background);
}

pub(crate) fn draw_check_mark(painter: &mut IconPainter) {
    painter.draw_line([(-0.36, 0.02), (-0.1, 0.28), (0.37, -0.26)], 0.21);
}

pub(crate) fn draw_cross(painter: &mut IconPainter) {
    for side in [-0.28, 0.28] {
        painter.draw_line([(-side, -0.28), (side, 0.28)], 0.2);
    }
}

/// Draws a hand with one finger raised.
pub(crate) fn draw_tap(painter: &mut IconPainter) {
    painter.draw_line([(-0.12, -0.5), (-0.12, 0.1)], 0.26);
    painter.draw_rect([0.08, 0.24], [0.66, 0.62], 0.0, 0.7, CREAM);
    painter.draw_line([(-0.44, 0.1), (-0.18, 0.38)], 0.22);
}

pub(crate) fn draw_open_hand(painter: &mut IconPainter) {
    for (x, tip_y) in [(-0.2, -0.42), (0.0, -0.52), (0.2, -0.45), (0.37, -0.26)] {
        painter.draw_line([(x, tip_y), (0.8 * x, 0.1)], 0.16);
    }
    painter.draw_rect([0.07, 0.24], [0.62, 0.6], 0.0, 0.7, CREAM);
    painter.draw_line([(-0.48, 0.04), (-0.18, 0.36)], 0.18);
}

/// Draws an arrow that points down at a line.
pub(crate) fn draw_set_down(painter: &mut IconPainter) {
    painter.draw_line([(0.0, -0.48), (0.0, 0.12)], 0.18);
    painter.draw_line([(-0.28, -0.12), (0.0, 0.16), (0.28, -0.12)], 0.18);
    painter.draw_line([(-0.36, 0.44), (0.36, 0.44)], 0.16);
}

/// Draws a partial progress ring.
pub(crate) fn draw_long_press(painter: &mut IconPainter) {
    painter.draw_dot([0.0; 2], 0.44, CREAM);
    painter.draw_line(
        sample_arc(Vec2::ZERO, 0.5, 0.0, 0.75 * TAU)
            .into_iter()
            .step_by(3),
        0.16,
    );
}

pub(crate) fn draw_throw(painter: &mut IconPainter) {
    painter.draw_line([(-0.32, 0.32), (0.3, -0.3)], 0.2);
    painter.draw_line([(-0.14, -0.32), (0.32, -0.32), (0.32, 0.14)], 0.2);
}

pub(crate) fn draw_pencil(painter: &mut IconPainter) {
    painter.draw_rect([0.1, -0.1], [0.86, 0.34], -TAU / 8.0, 0.3, CREAM);
    painter.draw_line([(-0.3, 0.14), (-0.4, 0.4), (-0.14, 0.3)], 0.1);
}

pub(crate) fn draw_eye(painter: &mut IconPainter) {
    painter.draw_rect([0.0; 2], [1.2, 0.76], 0.0, 1.0, CREAM);
    painter.draw_dot([0.0; 2], 0.54, painter.background);
    painter.draw_dot([0.09, -0.09], 0.18, CREAM);
}

pub(crate) fn draw_footprints(painter: &mut IconPainter) {
    for side in [-1.0, 1.0] {
        let [x, y] = [0.24 * side, -0.1 * side];
        painter.draw_rect([x, y - 0.14], [0.34, 0.52], 0.12 * side, 1.0, CREAM);
        painter.draw_dot([x - 0.04 * side, y + 0.31], 0.26, CREAM);
    }
}

/// Draws a U-turn arrow.
pub(crate) fn draw_undo(painter: &mut IconPainter) {
    let bend = sample_arc(Vec2::new(0.14, 0.1), 0.3, 0.0, TAU / 2.0);
    painter.draw_line([(-0.4, -0.2), (0.14, -0.2)], 0.18);
    painter.draw_line(
        bend.into_iter().step_by(4).chain([Vec2::new(-0.15, 0.4)]),
        0.18,
    );
    painter.draw_line([(-0.18, -0.44), (-0.44, -0.2), (-0.18, 0.04)], 0.18);
}

pub(crate) fn draw_question_mark(painter: &mut IconPainter) {
    let hook = sample_arc(Vec2::new(0.0, -0.24), 0.24, -0.22 * TAU, 0.66 * TAU);
    painter.draw_line(
        hook.into_iter().step_by(3).chain([Vec2::new(0.0, 0.1)]),
        0.18,
    );
    painter.draw_dot([0.0, 0.44], 0.23, CREAM);
}

pub(crate) fn draw_minus(painter: &mut IconPainter) {
    painter.draw_line([(-0.38, 0.0), (0.38, 0.0)], 0.26);
}

pub(crate) fn draw_plus(painter: &mut IconPainter) {
    draw_minus(painter);
    painter.draw_line([(0.0, -0.38), (0.0, 0.38)], 0.26);
}

pub(crate) fn draw_clapperboard(painter: &mut IconPainter) {
    const CLAPPER_ANGLE: f32 = -0.26;
    painter.draw_rect([0.0, 0.22], [1.0, 0.6], 0.0, 0.25, CREAM);
    painter.draw_rect([-0.03, -0.33], [1.0, 0.24], CLAPPER_ANGLE, 0.3, CREAM);
    for offset in [-0.26, 0.0, 0.26] {
        let position = Vec2::new(-0.03, -0.33) + Vec2::from_angle(CLAPPER_ANGLE) * offset;
        painter.draw_rect(
            position.into(),
            [0.1, 0.34],
            CLAPPER_ANGLE + 0.5,
            0.0,
            painter.background,
        );
    }
    painter.draw_dot([0.0, 0.22], 0.3, painter.background);
}

pub(crate) fn draw_heart(painter: &mut IconPainter) {
    for side in [-1.0, 1.0] {
        painter.draw_dot([0.22 * side, -0.14], 0.6, CREAM);
    }
    painter.draw_rect([0.0, 0.08], [0.6; 2], TAU / 8.0, 0.2, CREAM);
}

pub(crate) fn draw_thumb_down(painter: &mut IconPainter) {
    painter.draw_rect([0.14, -0.16], [0.68, 0.6], 0.0, 0.5, CREAM);
    painter.draw_rect([-0.4, -0.18], [0.22, 0.58], 0.0, 0.4, CREAM);
    painter.draw_line([(-0.08, 0.05), (0.05, 0.42)], 0.24);
}

#[cfg(feature = "designer")]
pub(crate) fn draw_skip(painter: &mut IconPainter) {
    let corners = [(-0.32, -0.25), (0.1, 0.0), (-0.32, 0.25), (-0.32, -0.25)];
    painter.draw_line(corners, 0.2);
    painter.draw_dot([-0.17, 0.0], 0.34, CREAM);
    painter.draw_line([(0.35, -0.28), (0.35, 0.28)], 0.17);
}

#[cfg(feature = "designer")]
pub(crate) fn draw_qr_code(painter: &mut IconPainter) {
    for position in [[-0.26, -0.26], [0.26, -0.26], [-0.26, 0.26]] {
        painter.draw_rect(position, [0.44; 2], 0.0, 0.4, CREAM);
        painter.draw_rect(position, [0.2; 2], 0.0, 0.3, painter.background);
    }
    for position in [[0.14, 0.14], [0.38, 0.38]] {
        painter.draw_rect(position, [0.2; 2], 0.0, 0.4, CREAM);
    }
}

/// Draws a rounded five-pointed star, enlarged on every side by `border_width` pixels.
pub(crate) fn draw_star(
    shapes: &mut ShapeQueue,
    layer: UiLayer,
    (centre, radius): (Vec2, f32),
    angle: f32,
    (colour, border_width): ([u8; 3], f32),
) {
    let get_point = |step: u8| {
        let direction = Vec2::from_angle(angle + TAU * (0.4 * f32::from(step) - 0.25));
        centre + 0.84 * radius * direction
    };
    let pentagram = [0, 1, 2, 3, 4, 5].map(get_point);
    shapes.draw_line(
        layer,
        &pentagram,
        0.32 * radius + 2.0 * border_width,
        colour,
    );
    shapes.draw_disc(layer, centre, 0.4 * radius, colour, 1.0);
}
