//! Lays out the cut-out cards in rows.

use picnic_locale::tr;

use crate::bezier_path::BezierPath;
use crate::canvas::{COCOA, Canvas, EmbeddedImage, INK, TextStyle};
use crate::illustrations;
use crate::paper::PRINTABLE_AREA_MM;

/// White margin between an image and its cut line, to tolerate inaccurate cutting.
const BORDER_MM: f32 = 5.0;
const LABEL_HEIGHT_MM: f32 = 7.0;
/// Spacing between cut lines, which holds the scissors icon.
const GAP_MM: f32 = 10.0;
const HEADING_HEIGHT_MM: f32 = 20.0;

/// Maximum width and height of a card's image.
pub const MAX_IMAGE_SIZE_MM: [f32; 2] = [
    PRINTABLE_AREA_MM[0] - 2.0 * BORDER_MM,
    PRINTABLE_AREA_MM[1] - HEADING_HEIGHT_MM - GAP_MM - 2.0 * BORDER_MM - LABEL_HEIGHT_MM,
];

/// A card at its printed size.
pub struct PrintedCard<'a> {
    /// Caption under the image.
    pub label: &'a str,
    /// The card's marker image.
    pub image: EmbeddedImage,
    /// The image's width in millimetres.
    pub width: f32,
}

/// One row of cards on a page.
pub type CardRow<'a> = &'a [PrintedCard<'a>];

impl PrintedCard<'_> {
    fn compute_outer_width(&self) -> f32 {
        self.width + 2.0 * BORDER_MM
    }

    fn compute_outer_height(&self) -> f32 {
        self.width * self.image.aspect_ratio + 2.0 * BORDER_MM + LABEL_HEIGHT_MM
    }

    fn draw_card(&self, canvas: &mut Canvas) {
        let (width, height) = (self.compute_outer_width(), self.compute_outer_height());
        canvas.stroke_dashed_path(
            &BezierPath::from_rounded_rect([0.0, 0.0, width, height], 4.0),
            INK,
            0.35,
            1.8,
        );
        canvas.with_transform(
            [(width / 2.0).min(18.0), 0.0],
            0.36,
            0.0,
            illustrations::draw_scissors,
        );
        canvas.image(self.image, [BORDER_MM, BORDER_MM], self.width);
        canvas.draw_text(
            self.label,
            [width / 2.0, height - 4.2],
            TextStyle::centred(5.4, INK).with_max_width(self.width),
        );
    }
}

fn compute_row_width(row: CardRow) -> f32 {
    row.iter()
        .map(|card| card.compute_outer_width() + GAP_MM)
        .sum::<f32>()
        - GAP_MM
}

fn compute_row_height(row: CardRow) -> f32 {
    row.iter()
        .map(PrintedCard::compute_outer_height)
        .fold(0.0, f32::max)
        + GAP_MM
}

/// Splits `cards` into pages of rows. The first page always exists, and its top `used_height`
/// millimetres are occupied.
pub fn paginate_cards<'a>(
    mut cards: &'a [PrintedCard<'a>],
    used_height: f32,
) -> Vec<Vec<CardRow<'a>>> {
    let (mut pages, mut rows) = (Vec::new(), Vec::new());
    let mut bottom = used_height + HEADING_HEIGHT_MM;
    while !cards.is_empty() {
        let extra_count = (2..=cards.len())
            .take_while(|&count| compute_row_width(&cards[..count]) <= PRINTABLE_AREA_MM[0])
            .count();
        let (row, remaining_cards) = cards.split_at(1 + extra_count);
        if bottom + compute_row_height(row) > PRINTABLE_AREA_MM[1] {
            pages.push(std::mem::take(&mut rows));
            bottom = HEADING_HEIGHT_MM;
        }
        bottom += compute_row_height(row);
        rows.push(row);
        cards = remaining_cards;
    }
    pages.push(rows);
    pages
}

/// Draws one page's rows, from `top` down.
pub fn draw_rows(canvas: &mut Canvas, rows: &[CardRow], top: f32) {
    if rows.is_empty() {
        return;
    }
    let centre_x = PRINTABLE_AREA_MM[0] / 2.0;
    canvas.draw_text(
        &tr!(canvas, "Cut out and play"),
        [centre_x, top + 10.0],
        TextStyle::centred(7.5, INK).with_max_width(PRINTABLE_AREA_MM[0]),
    );
    let hint = &tr!(
        canvas,
        "Lay a card on or beside the mat, and see what happens."
    );
    canvas.draw_text(
        hint,
        [centre_x, top + 17.0],
        TextStyle::centred(3.9, COCOA).with_max_width(PRINTABLE_AREA_MM[0]),
    );
    let mut y = top + HEADING_HEIGHT_MM;
    for row in rows {
        let mut x = centre_x - compute_row_width(row) / 2.0;
        for card in *row {
            canvas.with_transform([x, y + GAP_MM - 0.5], 1.0, 0.0, |canvas| {
                card.draw_card(canvas)
            });
            x += card.compute_outer_width() + GAP_MM;
        }
        y += compute_row_height(row);
    }
}
