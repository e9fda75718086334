//! The instruction page: three illustrated steps for a parent, and three more for paper tiles. Each
//! illustration is 100 units square and shows the story's mat.

use picnic_locale::{Message, message, tr};

use crate::bezier_path::BezierPath;
use crate::canvas::{COCOA, Canvas, Colour, EmbeddedImage, GOLD, INK, RED, TextStyle, WHITE};
use crate::illustrations::{
    draw_bear_head, draw_bear_pair, draw_phone, draw_pointing_hand, draw_scissors, draw_sparkle,
};
use crate::paper::PRINTABLE_AREA_MM;
use crate::qr_code::UrlQrCode;
use crate::tile::PrintedTile;

/// Height of the instructions when they share a page with cards.
pub const COMPACT_HEIGHT_MM: f32 = 132.0;
const HEADER_HEIGHT_MM: f32 = 42.0;
/// The width of a step's text, before it is scaled.
const MAX_TEXT_WIDTH: f32 = 60.0;

const TEAL: Colour = Colour(0x2b87a5);
const SKY: Colour = Colour(0xa5dde0);
const FLOOR: Colour = Colour(0xf7dca4);

struct InstructionStep {
    heading: Message,
    /// Two lines.
    detail: Message,
    background: Colour,
    draw_illustration: fn(&mut Canvas, KitContents),
}

/// The items on the other pages that the illustrations reproduce.
#[derive(Clone, Copy)]
pub struct KitContents<'a> {
    pub mat: EmbeddedImage,
    pub qr_code: Option<&'a UrlQrCode>,
    /// A sample tile, if the story has a deck.
    pub tile: Option<&'a PrintedTile<'a>>,
}

const SETUP_STEPS: [InstructionStep; 3] = [
    InstructionStep {
        heading: message!("Print and lay flat"),
        detail: message!("Actual size, one-sided.\nColour or grey."),
        background: Colour(0xfff6dd),
        draw_illustration: draw_print_step,
    },
    InstructionStep {
        heading: message!("Open Picnic"),
        detail: message!("Allow the camera.\nTurn the sound up."),
        background: Colour(0xe2f3f2),
        draw_illustration: draw_open_step,
    },
    InstructionStep {
        heading: message!("Point at the mat"),
        detail: message!("Hold the phone sideways\nand watch it wake up!"),
        background: Colour(0xf0f5cf),
        draw_illustration: draw_aim_step,
    },
];

const TILE_STEPS: [InstructionStep; 3] = [
    InstructionStep {
        heading: message!("Cut out the tiles"),
        detail: message!("Keep the patchwork whole.\nThe camera knows them by it."),
        background: Colour(0xffe9e6),
        draw_illustration: draw_cut_step,
    },
    InstructionStep {
        heading: message!("Choose paper tiles"),
        detail: message!("Look in the story’s options,\nbefore the game begins."),
        background: Colour(0xede6f7),
        draw_illustration: draw_choose_step,
    },
    InstructionStep {
        heading: message!("Lay one on the mat"),
        detail: message!("Take your hand away,\nand its scene plays!"),
        background: Colour(0xfff6dd),
        draw_illustration: draw_place_step,
    },
];

/// Draws the title and the steps: in a row if `is_compact`, otherwise in a full-page column. The
/// tile steps go below the compact row.
pub fn draw_instructions(
    canvas: &mut Canvas,
    title: &str,
    contents: KitContents,
    is_compact: bool,
) {
    let centre_x = PRINTABLE_AREA_MM[0] / 2.0;
    canvas.with_transform([centre_x, 33.0], 0.76, 0.0, |canvas| {
        draw_bear_pair(canvas, 196.0)
    });
    canvas.draw_text("Picnic", [centre_x, 20.0], TextStyle::centred(20.0, RED));
    canvas.draw_text(
        title,
        [centre_x, 31.0],
        TextStyle::centred(6.5, INK).with_max_width(116.0),
    );
    for (position, radius) in [
        ([58.0, 8.0], 3.4),
        ([53.0, 16.0], 2.0),
        ([131.0, 17.0], 3.0),
        ([136.0, 8.0], 2.0),
    ] {
        draw_sparkle(canvas, position, radius, GOLD);
    }
    let mut steps = SETUP_STEPS;
    if contents.qr_code.is_some() {
        steps[1].heading = message!("Scan the mat’s code");
        steps[1].draw_illustration = draw_scan_step;
    }
    draw_steps(canvas, &steps, 1, contents, is_compact);
    if let Some(tile) = contents.tile {
        let heading = TextStyle::centred(7.5, INK).with_max_width(PRINTABLE_AREA_MM[0]);
        canvas.draw_text(
            &tr!(canvas, "Play with paper tiles"),
            [centre_x, COMPACT_HEIGHT_MM + 14.0],
            heading,
        );
        canvas.with_transform(
            [0.0, COMPACT_HEIGHT_MM + 21.0 - HEADER_HEIGHT_MM],
            1.0,
            0.0,
            |canvas| draw_steps(canvas, &TILE_STEPS, 4, contents, true),
        );
        let rule_text = match tile.is_rewrite_game {
            true => &tr!(
                canvas,
                "Whoever is on the pink half goes, and whoever is on the green half comes."
            ),
            false => &tr!(
                canvas,
                "Match the yellow half to the scene. The blue half says who plays next."
            ),
        };
        canvas.draw_text(
            rule_text,
            [centre_x, PRINTABLE_AREA_MM[1] - 11.0],
            TextStyle::centred(4.8, INK).with_max_width(PRINTABLE_AREA_MM[0]),
        );
    }
}

fn draw_steps(
    canvas: &mut Canvas,
    steps: &[InstructionStep],
    first_number: u8,
    contents: KitContents,
    is_compact: bool,
) {
    // The longest heading sets the size of all.
    let heading_style = TextStyle::centred(6.0, INK).with_max_width(MAX_TEXT_WIDTH);
    let heading_size = (steps.iter())
        .map(|step| canvas.fit_font_size(&canvas.translate(&step.heading), heading_style))
        .fold(heading_style.size, f32::min);
    for (step, index) in steps.iter().zip(0u8..) {
        let position = f32::from(index);
        let (corner, side_length, text_origin, style, scale) = if is_compact {
            let x = position * 65.0 + 0.5;
            (
                [x, HEADER_HEIGHT_MM],
                59.0,
                [x + 29.5, HEADER_HEIGHT_MM + 68.0],
                TextStyle::centred(1.0, INK).with_max_width(MAX_TEXT_WIDTH),
                1.0,
            )
        } else {
            let y = HEADER_HEIGHT_MM + position * 73.0;
            (
                [14.0, y],
                68.0,
                [92.0, y + 29.0],
                TextStyle::left_aligned(1.0, INK).with_max_width(MAX_TEXT_WIDTH),
                1.6,
            )
        };
        canvas.with_transform(corner, side_length / 100.0, 0.0, |canvas| {
            step.draw_panel(canvas, first_number + index, contents)
        });
        canvas.with_transform(text_origin, scale, 0.0, |canvas| {
            canvas.draw_text(
                &canvas.translate(&step.heading),
                [0.0, 0.0],
                TextStyle {
                    size: heading_size,
                    ..style
                },
            );
            for (line, y) in canvas
                .translate(&step.detail)
                .splitn(2, '\n')
                .zip([6.4, 11.4])
            {
                canvas.draw_text(
                    line,
                    [0.0, y],
                    TextStyle {
                        size: 3.9,
                        colour: COCOA,
                        ..style
                    },
                );
            }
        });
    }
}

impl InstructionStep {
    fn draw_panel(&self, canvas: &mut Canvas, step_number: u8, contents: KitContents) {
        let frame = BezierPath::from_rounded_rect([0.0, 0.0, 100.0, 100.0], 10.0);
        canvas.fill_path(&frame, self.background);
        canvas.with_clip(&frame, |canvas| (self.draw_illustration)(canvas, contents));
        canvas.stroke_path(&frame, INK, 1.0);
        canvas.fill_and_outline(&BezierPath::from_circle(11.5, 11.5, 7.5), RED);
        canvas.draw_text(
            &step_number.to_string(),
            [11.5, 15.4],
            TextStyle::centred(11.0, WHITE),
        );
    }
}

/// Draws the mat on a sheet of 60 by 44 units, centred on the origin.
fn draw_mat_sheet(canvas: &mut Canvas, mat: EmbeddedImage) {
    canvas.fill_and_outline(
        &BezierPath::from_rounded_rect([-30.0, -22.0, 60.0, 44.0], 0.6),
        WHITE,
    );
    let width = (39.0 / mat.aspect_ratio).min(55.0);
    canvas.image(mat, [-width / 2.0, -width * mat.aspect_ratio / 2.0], width);
}

fn draw_floor(canvas: &mut Canvas, horizon: f32) {
    canvas.fill_and_outline(
        &BezierPath::from_rounded_rect([-5.0, horizon, 110.0, 100.0], 0.0),
        FLOOR,
    );
}

fn draw_mat_on_floor(canvas: &mut Canvas, mat: EmbeddedImage) {
    canvas.with_matrix([1.1, 0.0, -0.34, 0.62, 50.0, 80.0], |canvas| {
        draw_mat_sheet(canvas, mat)
    });
}

fn draw_print_step(canvas: &mut Canvas, KitContents { mat, .. }: KitContents) {
    draw_floor(canvas, 46.0);
    canvas.fill_and_outline(
        &BezierPath::from_rounded_rect([36.0, 9.0, 30.0, 20.0], 1.0),
        WHITE,
    );
    canvas.fill_and_outline(
        &BezierPath::from_rounded_rect([24.0, 20.0, 54.0, 30.0], 6.0),
        TEAL,
    );
    canvas.fill_and_outline(
        &BezierPath::from_rounded_rect([31.0, 24.6, 15.0, 5.6], 1.6),
        SKY,
    );
    for (x, colour) in [(62.0, WHITE), (69.0, GOLD)] {
        canvas.fill_and_outline(&BezierPath::from_circle(x, 27.4, 2.3), colour);
    }
    canvas.fill_path(
        &BezierPath::from_rounded_rect([31.0, 34.5, 40.0, 6.0], 3.0),
        INK,
    );
    canvas.with_transform([51.0, 49.0], 0.54, 0.0, |canvas| {
        draw_mat_sheet(canvas, mat)
    });
    draw_mat_on_floor(canvas, mat);
    let arrow_path = BezierPath::from_curves([72.0, 55.0], &[[80.0, 52.0, 86.0, 54.0, 86.0, 62.0]]);
    canvas.stroke_path(&arrow_path, RED, 2.0);
    canvas.stroke_path(
        &BezierPath::from_polyline([82.0, 59.0], &[[86.0, 63.0], [89.6, 58.6]]),
        RED,
        2.0,
    );
    draw_sparkle(canvas, [87.0, 16.0], 5.0, GOLD);
}

fn draw_open_step(canvas: &mut Canvas, _: KitContents) {
    canvas.with_transform([50.0, 45.0], 1.2, -7.0, |canvas| {
        draw_phone(canvas, |canvas| {
            canvas.fill_and_outline(
                &BezierPath::from_rounded_rect([-12.0, -12.5, 25.0, 25.0], 6.0),
                SKY,
            );
            canvas.with_transform([0.5, 0.8], 0.72, 0.0, |canvas| draw_bear_head(canvas, GOLD));
            draw_sparkle(canvas, [-20.0, -5.0], 4.0, GOLD);
            draw_sparkle(canvas, [21.0, -7.0], 3.0, RED);
        });
    });
    canvas.stroke_path(&BezierPath::from_circle(64.0, 55.0, 6.4), RED, 1.3);
    canvas.with_transform([64.0, 55.0], 1.0, -20.0, draw_pointing_hand);
    draw_sparkle(canvas, [20.0, 84.0], 6.0, GOLD);
    draw_sparkle(canvas, [33.0, 79.0], 3.0, TEAL);
}

fn draw_scan_step(canvas: &mut Canvas, KitContents { qr_code, .. }: KitContents) {
    canvas.with_transform([50.0, 52.0], 1.25, -7.0, |canvas| {
        draw_phone(canvas, |canvas| {
            canvas.fill_path(
                &BezierPath::from_rounded_rect([-30.0, -17.0, 62.0, 34.0], 0.0),
                WHITE,
            );
            if let Some(qr_code) = qr_code {
                qr_code.draw_modules(canvas, [-9.0, -10.0], 20.0);
            }
            for degrees in [0.0, 90.0, 180.0, 270.0] {
                let corner = BezierPath::from_polyline([8.0, 13.4], &[[13.4, 13.4], [13.4, 8.0]]);
                canvas.with_transform([1.0, 0.0], 1.0, degrees, |canvas| {
                    canvas.stroke_path(&corner, RED, 1.3)
                });
            }
        });
    });
    draw_sparkle(canvas, [83.0, 14.0], 5.0, GOLD);
    draw_sparkle(canvas, [70.0, 87.0], 5.0, GOLD);
    draw_sparkle(canvas, [82.0, 82.0], 3.0, TEAL);
}

fn draw_aim_step(canvas: &mut Canvas, KitContents { mat, .. }: KitContents) {
    draw_floor(canvas, 58.0);
    let view_frustum = BezierPath::from_polyline(
        [34.0, 48.0],
        &[[9.5, 93.6], [75.5, 93.6], [90.5, 66.4], [78.0, 48.0]],
    );
    canvas.fill_path(&view_frustum, WHITE);
    canvas.stroke_dashed_path(&view_frustum, COCOA, 0.8, 2.2);
    draw_mat_on_floor(canvas, mat);
    canvas.with_transform([56.0, 33.0], 1.08, 5.0, |canvas| {
        draw_phone(canvas, |canvas| {
            canvas.with_matrix([0.8, 0.0, -0.2, 0.36, 1.0, 8.5], |canvas| {
                draw_mat_sheet(canvas, mat)
            });
            canvas.with_transform([1.0, 11.5], 0.62, 0.0, |canvas| {
                draw_bear_pair(canvas, 31.0)
            });
            draw_sparkle(canvas, [-23.0, -8.0], 3.4, RED);
            draw_sparkle(canvas, [25.5, -10.0], 3.0, TEAL);
        });
    });
}

/// Draws the sample tile with its paper margin, centred on the origin.
fn draw_single_tile(canvas: &mut Canvas, KitContents { tile, .. }: KitContents, width: f32) {
    let paper = [-0.54, -0.29, 1.08, 0.58].map(|fraction| fraction * width);
    canvas.fill_and_outline(&BezierPath::from_rounded_rect(paper, 1.0), WHITE);
    if let Some(tile) = tile {
        tile.draw_tile(canvas, [-width / 2.0, -width / 4.0], width);
    }
}

fn draw_cut_step(canvas: &mut Canvas, contents: KitContents) {
    canvas.with_transform([50.0, 48.0], 1.0, -7.0, |canvas| {
        draw_single_tile(canvas, contents, 74.0);
        canvas.stroke_dashed_path(
            &BezierPath::from_polyline([-60.0, 30.0], &[[60.0, 30.0]]),
            INK,
            0.8,
            2.4,
        );
        canvas.with_transform([-4.0, 30.0], 0.95, 0.0, draw_scissors);
    });
    draw_sparkle(canvas, [85.0, 12.0], 5.0, GOLD);
    draw_sparkle(canvas, [84.0, 87.0], 3.4, TEAL);
}

fn draw_choose_step(canvas: &mut Canvas, contents: KitContents) {
    canvas.with_transform([50.0, 45.0], 1.2, 6.0, |canvas| {
        draw_phone(canvas, |canvas| {
            canvas.with_transform([1.0, 0.0], 1.0, 0.0, |canvas| {
                draw_single_tile(canvas, contents, 40.0)
            });
        });
    });
    canvas.stroke_path(&BezierPath::from_circle(72.0, 59.0, 6.4), RED, 1.3);
    canvas.with_transform([72.0, 59.0], 1.0, -20.0, draw_pointing_hand);
    draw_sparkle(canvas, [22.0, 82.0], 6.0, GOLD);
    draw_sparkle(canvas, [36.0, 87.0], 3.0, TEAL);
}

fn draw_place_step(canvas: &mut Canvas, contents: KitContents) {
    draw_floor(canvas, 36.0);
    canvas.with_matrix([1.3, 0.0, -0.26, 1.0, 50.0, 68.0], |canvas| {
        draw_mat_sheet(canvas, contents.mat);
        canvas.with_transform([-9.0, 11.0], 0.5, -4.0, |canvas| {
            draw_single_tile(canvas, contents, 50.0)
        });
    });
    canvas.with_transform([56.0, 62.0], 0.85, 0.0, |canvas| {
        draw_bear_pair(canvas, 31.0)
    });
    draw_sparkle(canvas, [85.0, 17.0], 5.0, GOLD);
    draw_sparkle(canvas, [56.0, 17.0], 3.4, RED);
}
