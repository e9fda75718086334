//! Draws one paper tile, 100 units wide: its border and the figures on each half.

use picnic_vision::TileBorder;

use crate::bezier_path::BezierPath;
use crate::canvas::{Canvas, Colour, EmbeddedImage, GOLD, INK, RED, TextStyle, WHITE};
use crate::illustrations::draw_sparkle;

/// Distance from the tile's edge to a half. The tracker expects white just inside the border.
const INSET: f32 = 100.0 * TileBorder::THICKNESS + 1.0;
const HALF_SIZE: [f32; 2] = [49.4 - INSET, 50.0 - 2.0 * INSET];
const GREEN: Colour = Colour(0x3f9a4a);

/// Background colours of the two halves, matching the on-screen tiles.
const MATCHING_GAME_COLOURS: [Colour; 2] = [Colour(0xffe28a), Colour(0xc8eaf8)];
const REWRITE_GAME_COLOURS: [Colour; 2] = [Colour(0xffd0d8), Colour(0xcceebe)];

/// A character or prop on a tile.
#[derive(Clone, Copy)]
pub struct TileFigure<'a> {
    pub name: &'a str,
    pub portrait: Option<EmbeddedImage>,
}

/// A tile whose images are embedded in the document.
pub struct PrintedTile<'a> {
    pub border: EmbeddedImage,
    pub halves: [Vec<TileFigure<'a>>; 2],
    /// Whether the left half leaves and the right half arrives.
    pub is_rewrite_game: bool,
}

impl PrintedTile<'_> {
    /// Draws the tile with its top-left corner at `corner`, scaled to `width`.
    pub fn draw_tile(&self, canvas: &mut Canvas, corner: [f32; 2], width: f32) {
        canvas.with_transform(corner, width / 100.0, 0.0, |canvas| {
            canvas.image(self.border, [0.0, 0.0], 100.0);
            let colours = if self.is_rewrite_game {
                REWRITE_GAME_COLOURS
            } else {
                MATCHING_GAME_COLOURS
            };
            for (side, left) in [INSET, 100.0 - INSET - HALF_SIZE[0]]
                .into_iter()
                .enumerate()
            {
                canvas.with_transform([left, INSET], 1.0, 0.0, |canvas| {
                    draw_half(canvas, &self.halves[side], colours[side]);
                    if self.is_rewrite_game && !self.halves[side].is_empty() {
                        draw_arrow_badge(canvas, side == 0);
                    }
                });
            }
        });
    }
}

fn draw_half(canvas: &mut Canvas, figures: &[TileFigure], colour: Colour) {
    let [width, height] = HALF_SIZE;
    let frame = BezierPath::from_rounded_rect([0.0, 0.0, width, height], 3.0);
    canvas.fill_path(&frame, colour);
    let portraits: Option<Vec<_>> = figures.iter().map(|figure| figure.portrait).collect();
    canvas.with_clip(&frame, |canvas| match portraits.as_deref() {
        Some([]) => canvas.stroke_dashed_path(
            &BezierPath::from_circle(width / 2.0, height / 2.0, 9.0),
            WHITE,
            1.0,
            2.0,
        ),
        Some(portraits) => draw_portraits(canvas, portraits),
        None => draw_names(canvas, figures),
    });
    canvas.stroke_path(&frame, INK, 0.45);
}

/// Draws `portraits` side by side. The frame clips the feet of large ones.
fn draw_portraits(canvas: &mut Canvas, portraits: &[EmbeddedImage]) {
    let [width, height] = HALF_SIZE;
    let count = portraits.len() as f32;
    if portraits.len() == 1 {
        for (position, radius, colour) in [([5.0, 7.0], 2.4, WHITE), ([34.5, 11.0], 1.8, GOLD)] {
            draw_sparkle(canvas, position, radius, colour);
        }
    }
    let slot_width = width / (count + 0.2);
    // Odd-indexed portraits are drawn in front.
    let (back_row, front_row): (Vec<_>, Vec<_>) =
        (0u8..).zip(portraits).partition(|entry| entry.0 % 2 == 0);
    for (index, &portrait) in back_row.into_iter().chain(front_row) {
        let portrait_width = (1.4 * slot_width).min(1.4 * height / portrait.aspect_ratio);
        let centre_x = slot_width * (f32::from(index) + 0.6);
        let y_offset = if count > 2.0 && index % 2 == 1 {
            6.0
        } else {
            0.0
        };
        // Crops the top of a tall portrait, such as long ears, so that the face stays visible.
        let top_crop = 0.6 * portrait_width * (portrait.aspect_ratio - 1.4).max(0.0);
        let top =
            (height - 2.0 - portrait_width * portrait.aspect_ratio).max(1.2 - top_crop) + y_offset;
        canvas.image(
            portrait,
            [centre_x - portrait_width / 2.0, top],
            portrait_width,
        );
    }
}

fn draw_names(canvas: &mut Canvas, figures: &[TileFigure]) {
    let [width, height] = HALF_SIZE;
    let count = figures.len() as f32;
    let line_height = ((height - 3.0) / count).min(10.0);
    for (index, figure) in (0u8..).zip(figures) {
        let baseline = height / 2.0 + line_height * (f32::from(index) - count / 2.0 + 0.8);
        let style = TextStyle::centred(0.85 * line_height, INK).with_max_width(width - 4.0);
        canvas.draw_text(figure.name, [width / 2.0, baseline], style);
    }
}

/// Draws an arrow badge in the outer corner, pointing off the tile if `is_leaving`, otherwise onto
/// it.
fn draw_arrow_badge(canvas: &mut Canvas, is_leaving: bool) {
    let (x, colour) = if is_leaving {
        (4.2, RED)
    } else {
        (HALF_SIZE[0] - 4.2, GREEN)
    };
    canvas.with_transform([x, HALF_SIZE[1] - 4.2], 1.0, 0.0, |canvas| {
        canvas.fill_path(&BezierPath::from_circle(0.0, 0.0, 3.3), colour);
        let arrowhead = BezierPath::from_polyline([-0.2, -1.6], &[[-1.8, 0.0], [-0.2, 1.6]]);
        canvas.stroke_path(&arrowhead, WHITE, 0.9);
        canvas.stroke_path(
            &BezierPath::from_polyline([-1.8, 0.0], &[[1.8, 0.0]]),
            WHITE,
            0.9,
        );
    });
}
