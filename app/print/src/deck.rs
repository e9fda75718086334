//! Lays out a story's paper tiles in a grid that straight cuts separate.

use std::collections::BTreeMap;

use anyhow::Result;
use image::RgbaImage;
use picnic_locale::tr;
use picnic_vision::TileBorder;

use crate::bezier_path::BezierPath;
use crate::canvas::{COCOA, Canvas, INK, TextStyle};
use crate::document::{MAX_PIXELS_PER_MM, PdfDocument};
use crate::illustrations::{draw_bear_pair, draw_scissors};
use crate::paper::{PRINTABLE_AREA_MM, PaperSize};
use crate::tile::{PrintedTile, TileFigure};

/// White margin between a tile's border and the cut lines. The caption is in the bottom margin.
const MARGIN_MM: f32 = 3.0;
const CAPTION_HEIGHT_MM: f32 = 2.0;
const HEADING_HEIGHT_MM: f32 = 12.0;
/// Length by which a cut line extends beyond the grid.
const CUT_LINE_OVERHANG_MM: f32 = 2.5;
/// Printable area in landscape orientation.
const PAGE_SIZE_MM: [f32; 2] = [PRINTABLE_AREA_MM[1], PRINTABLE_AREA_MM[0]];

/// The key of a portrait, and a label. Two figures may have one translated label.
pub type Figure = (usize, String);

/// The tiles to print.
#[derive(Default)]
pub struct Deck {
    /// For each tile, the name that seeds its border and the figures on its two halves.
    pub tiles: Vec<(String, [Vec<Figure>; 2])>,
    /// Portraits by key. A half is printed as text unless all its figures have one.
    pub portraits: BTreeMap<usize, RgbaImage>,
    /// True if a tile's left half leaves the scene and its right half arrives.
    pub is_rewrite_game: bool,
}

impl Deck {
    /// Embeds the portraits and borders in `document`, for tiles that are `width` millimetres wide.
    pub fn embed_tiles(
        &self,
        document: &mut PdfDocument,
        width: f32,
    ) -> Result<Vec<PrintedTile<'_>>> {
        let portraits: BTreeMap<_, _> = (self.portraits.iter())
            .map(|(key, image)| (key, document.embed_transparent_image(image)))
            .collect();
        let mut tiles = Vec::new();
        for (name, halves) in &self.tiles {
            let border = TileBorder::from_name(name).render((width * MAX_PIXELS_PER_MM) as u32);
            tiles.push(PrintedTile {
                border: document.embed_image(&border, width)?,
                halves: halves.each_ref().map(|names| {
                    let faces = names.iter().map(|(key, name)| TileFigure {
                        name,
                        portrait: portraits.get(key).copied(),
                    });
                    faces.collect()
                }),
                is_rewrite_game: self.is_rewrite_game,
            });
        }
        Ok(tiles)
    }
}

/// Adds as many pages as the tiles need.
pub fn add_pages(
    document: &mut PdfDocument,
    title: &str,
    tiles: &[PrintedTile],
    width: f32,
    paper: PaperSize,
) {
    let cell_size = [
        width + 2.0 * MARGIN_MM,
        width / 2.0 + 2.0 * MARGIN_MM + CAPTION_HEIGHT_MM,
    ];
    let grid_size = [
        PAGE_SIZE_MM[0] - 2.0 * CUT_LINE_OVERHANG_MM,
        PAGE_SIZE_MM[1] - HEADING_HEIGHT_MM - CUT_LINE_OVERHANG_MM,
    ];
    let [column_count, row_count] =
        [0, 1].map(|axis| ((grid_size[axis] / cell_size[axis]) as usize).max(1));
    let [short_side, long_side] = paper.size_mm();
    let pages = tiles.chunks(column_count * row_count);
    let page_count = pages.len();
    for (tiles, page_number) in pages.zip(1..) {
        document.add_page([long_side, short_side], PAGE_SIZE_MM, |canvas| {
            let left = (PAGE_SIZE_MM[0] - cell_size[0] * column_count as f32) / 2.0;
            let heading = tr!(
                canvas,
                "{title}: tiles, page {number} of {count}",
                title = title,
                number = page_number,
                count = page_count
            );
            let style = TextStyle::left_aligned(5.4, INK).with_max_width(0.55 * PAGE_SIZE_MM[0]);
            canvas.draw_text(&heading, [left, 5.0], style);
            let mut style = TextStyle::left_aligned(3.9, COCOA)
                .with_max_width(0.43 * PAGE_SIZE_MM[0] - 2.0 * left);
            style.anchor = 1.0;
            canvas.draw_text(
                &tr!(canvas, "Cut along the dashed lines."),
                [PAGE_SIZE_MM[0] - left, 5.0],
                style,
            );
            if left > 20.0 {
                let spacing = (PAGE_SIZE_MM[0] - left + CUT_LINE_OVERHANG_MM) / 0.55;
                canvas.with_transform([PAGE_SIZE_MM[0] / 2.0, 44.0], 0.55, 0.0, |canvas| {
                    draw_bear_pair(canvas, spacing)
                });
            }
            canvas.with_transform([left, HEADING_HEIGHT_MM], 1.0, 0.0, |canvas| {
                draw_cut_lines(
                    canvas,
                    [column_count, tiles.len().div_ceil(column_count)],
                    cell_size,
                );
                for (index, tile) in tiles.iter().enumerate() {
                    let [column, row] = [index % column_count, index / column_count]
                        .map(|coordinate| coordinate as f32);
                    let corner = [
                        column * cell_size[0] + MARGIN_MM,
                        row * cell_size[1] + MARGIN_MM,
                    ];
                    canvas.with_transform(corner, 1.0, 0.0, |canvas| {
                        draw_captioned_tile(canvas, tile, width)
                    });
                }
            });
        });
    }
}

fn draw_cut_lines(canvas: &mut Canvas, [column_count, row_count]: [usize; 2], cell_size: [f32; 2]) {
    let [right, bottom] = [
        column_count as f32 * cell_size[0],
        row_count as f32 * cell_size[1],
    ]
    .map(|extent| extent + CUT_LINE_OVERHANG_MM);
    for x in (0..=column_count).map(|column| column as f32 * cell_size[0]) {
        canvas.stroke_dashed_path(
            &BezierPath::from_polyline([x, -CUT_LINE_OVERHANG_MM], &[[x, bottom]]),
            INK,
            0.25,
            1.8,
        );
    }
    for y in (0..=row_count).map(|row| row as f32 * cell_size[1]) {
        canvas.stroke_dashed_path(
            &BezierPath::from_polyline([-CUT_LINE_OVERHANG_MM, y], &[[right, y]]),
            INK,
            0.25,
            1.8,
        );
    }
    canvas.with_transform([14.0, 0.0], 0.26, 0.0, draw_scissors);
}

fn draw_captioned_tile(canvas: &mut Canvas, tile: &PrintedTile, width: f32) {
    tile.draw_tile(canvas, [0.0, 0.0], width);
    for (faces, x_fraction) in tile.halves.iter().zip([0.3, 0.7]) {
        let names: Vec<_> = faces.iter().map(|face| face.name).collect();
        let style = TextStyle::centred(2.8, COCOA).with_max_width(0.38 * width);
        canvas.draw_text(
            &names.join(", "),
            [x_fraction * width, width / 2.0 + 3.3],
            style,
        );
    }
}
