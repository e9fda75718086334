//! Vector illustrations, each centred on the origin and designed for a stroke width of one unit.

use crate::bezier_path::BezierPath;
use crate::canvas::{COCOA, CREAM, Canvas, Colour, GOLD, INK, RED, WHITE};

const PINK: Colour = Colour(0xf9aaa4);
const STEEL: Colour = Colour(0xdfe3ea);
const SKIN: Colour = Colour(0xf0bd92);
const PLUM: Colour = Colour(0x5b2f5e);

/// Draws a bear's head, 26 units wide.
pub fn draw_bear_head(canvas: &mut Canvas, fur_colour: Colour) {
    for side in [-1.0, 1.0] {
        canvas.fill_and_outline(&BezierPath::from_circle(side * 9.0, -8.6, 4.4), fur_colour);
        canvas.fill_path(&BezierPath::from_circle(side * 9.0, -8.6, 2.2), CREAM);
    }
    canvas.fill_and_outline(&BezierPath::from_ellipse(0.0, 0.0, 12.6, 11.0), fur_colour);
    canvas.fill_path(&BezierPath::from_ellipse(0.0, 3.9, 5.4, 4.5), CREAM);
    for side in [-1.0, 1.0] {
        canvas.fill_path(&BezierPath::from_ellipse(side * 5.2, -1.6, 1.55, 1.85), INK);
        canvas.fill_path(&BezierPath::from_circle(side * 5.2 + 0.5, -2.3, 0.6), WHITE);
        canvas.fill_path(&BezierPath::from_ellipse(side * 8.4, 2.8, 2.1, 1.5), PINK);
        let smile = [[0.0, 6.0, side * 2.4, 6.4, side * 2.9, 4.6]];
        canvas.stroke_path(&BezierPath::from_curves([0.0, 2.6], &smile), INK, 0.7);
    }
    canvas.fill_path(&BezierPath::from_ellipse(0.0, 2.0, 2.0, 1.4), INK);
}

/// Draws a bear, 40 units tall, standing on the origin and waving the paw on `side` (-1 or 1).
pub fn draw_bear(canvas: &mut Canvas, fur_colour: Colour, side: f32) {
    for (position, degrees) in [
        ([side * 10.0, -16.0], side * 52.0),
        ([side * -9.0, -11.5], side * 36.0),
    ] {
        canvas.with_transform(position, 1.0, degrees, |canvas| {
            canvas.fill_and_outline(&BezierPath::from_ellipse(0.0, 0.0, 3.1, 5.8), fur_colour)
        });
    }
    canvas.fill_and_outline(&BezierPath::from_ellipse(0.0, -10.0, 8.8, 9.0), fur_colour);
    canvas.fill_path(&BezierPath::from_ellipse(0.0, -8.6, 5.0, 5.2), CREAM);
    for x in [-5.2, 5.2] {
        canvas.fill_and_outline(&BezierPath::from_ellipse(x, -2.2, 4.2, 2.9), fur_colour);
    }
    canvas.with_transform([0.0, -26.5], 1.0, side * -6.0, |canvas| {
        draw_bear_head(canvas, fur_colour)
    });
}

/// Draws two bears, `spacing` units apart.
pub fn draw_bear_pair(canvas: &mut Canvas, spacing: f32) {
    for (fur_colour, side) in [(GOLD, -1.0), (COCOA, 1.0)] {
        canvas.with_transform([side * spacing / 2.0, 0.0], 1.0, 0.0, |canvas| {
            draw_bear(canvas, fur_colour, side)
        });
    }
}

/// Draws a four-pointed star of `radius` at `position`.
pub fn draw_sparkle(canvas: &mut Canvas, position: [f32; 2], radius: f32, colour: Colour) {
    let tips = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
    let mut previous_tip = tips[3];
    let sides = tips.map(|[x, y]| {
        let [ax, ay] = std::mem::replace(&mut previous_tip, [x, y]);
        [ax * 0.25, ay * 0.25, x * 0.25, y * 0.25, x, y]
    });
    canvas.with_transform(position, radius, 0.0, |canvas| {
        canvas.fill_path(&BezierPath::from_curves(tips[3], &sides), colour)
    });
}

/// Draws open scissors that point along the x axis.
pub fn draw_scissors(canvas: &mut Canvas) {
    canvas.fill_path(
        &BezierPath::from_rounded_rect([-19.0, -2.0, 24.0, 4.0], 0.0),
        WHITE,
    );
    for side in [-1.0, 1.0] {
        canvas.with_matrix([1.0, 0.0, 0.0, side, 0.0, 0.0], |canvas| {
            let blade = [
                [2.0, -5.0, 12.0, -8.0, 20.0, -7.0],
                [12.0, -2.0, 2.0, 2.0, -8.0, 5.0],
            ];
            canvas.fill_and_outline(
                &BezierPath::from_curves([-9.0, 2.5], &blade).into_closed(),
                STEEL,
            );
            let handle = BezierPath::from_ellipse(-13.0, 6.0, 5.0, 3.8);
            canvas.stroke_path(&handle, INK, 3.8);
            canvas.stroke_path(&handle, RED, 2.0);
        });
    }
    canvas.fill_path(&BezierPath::from_circle(0.0, 0.0, 1.1), INK);
}

/// Draws a landscape phone of 68 by 38 units, and calls `draw_screen` clipped to its screen.
pub fn draw_phone(canvas: &mut Canvas, draw_screen: impl FnOnce(&mut Canvas)) {
    canvas.fill_and_outline(
        &BezierPath::from_rounded_rect([-34.0, -19.0, 68.0, 38.0], 6.0),
        PLUM,
    );
    canvas.fill_path(&BezierPath::from_circle(-31.3, 0.0, 0.9), CREAM);
    let screen_path = BezierPath::from_rounded_rect([-28.8, -16.2, 59.6, 32.4], 3.6);
    canvas.fill_path(&screen_path, CREAM);
    canvas.with_clip(&screen_path, draw_screen);
}

/// Draws a hand whose index finger touches the origin from below.
pub fn draw_pointing_hand(canvas: &mut Canvas) {
    let outline = [
        [-3.2, -3.0, 3.2, -3.0, 3.2, 1.5],
        [3.2, 5.0, 3.2, 9.0, 3.2, 12.0],
        [4.0, 8.6, 8.6, 9.0, 8.8, 13.0],
        [10.0, 10.2, 14.0, 11.0, 14.0, 14.6],
        [15.4, 12.6, 18.8, 13.4, 18.8, 17.0],
        [19.0, 24.0, 18.6, 29.0, 15.6, 34.0],
        [10.0, 34.0, 5.0, 34.0, 0.0, 34.0],
        [-3.0, 30.0, -8.0, 25.0, -10.6, 20.0],
        [-12.4, 15.6, -7.0, 14.0, -3.2, 20.4],
    ];
    canvas.fill_and_outline(
        &BezierPath::from_curves([-3.2, 1.5], &outline).into_closed(),
        SKIN,
    );
    for (x, y) in [(3.2, 12.0), (8.8, 13.0), (14.0, 14.6)] {
        canvas.stroke_path(
            &BezierPath::from_polyline([x, y], &[[x, y + 3.4]]),
            INK,
            0.8,
        );
    }
    canvas.fill_and_outline(
        &BezierPath::from_rounded_rect([-2.2, 32.0, 20.0, 30.0], 2.4),
        RED,
    );
    canvas.stroke_path(
        &BezierPath::from_polyline([-2.2, 37.4], &[[17.8, 37.4]]),
        INK,
        0.8,
    );
}
