//! The positions of the album's parts, in logical pixels.

use bevy::math::USizeVec2;
use bevy::prelude::*;

/// The least size of the layout, and the length of the part that holds the cover, in layout units.
const MIN_SIZE: Vec2 = Vec2::new(180.0, 100.0);
const COVER_LENGTH: f32 = 48.0;
const BUTTON_RADIUS: f32 = 9.5;
/// The greatest size of a sticker, in layout units.
const MAX_CELL_SIZE: f32 = 52.0;

pub(super) struct AlbumLayout {
    /// Logical pixels per layout unit.
    pub unit: f32,
    pub sheet: Rect,
    pub cover_centre: Vec2,
    pub cell_size: f32,
    pub sticker_centres: Vec<Vec2>,
    pub button_radius: f32,
    pub previous_button: Vec2,
    pub next_button: Vec2,
    pub close_button: Vec2,
    /// The direction from the cover to the sheet: right in landscape, and down in portrait.
    axis: Vec2,
}

impl AlbumLayout {
    pub fn new(area: Rect, sticker_count: usize) -> Self {
        let is_portrait = area.height() > area.width();
        let unit = (area.size() / if is_portrait { MIN_SIZE.yx() } else { MIN_SIZE }).min_element();
        let button_area = area.inflate(-(BUTTON_RADIUS + 2.5) * unit);
        let mut sheet = area.inflate(-3.0 * unit);
        let (axis, cover_centre) = if is_portrait {
            sheet.min.y += (COVER_LENGTH + 16.0) * unit;
            let cover_centre = Vec2::new(area.center().x, area.min.y + 25.0 * unit);
            (Vec2::Y, cover_centre)
        } else {
            sheet.min.x += COVER_LENGTH * unit;
            let cover_centre = Vec2::new(area.min.x + 24.0 * unit, area.center().y - 17.0 * unit);
            (Vec2::X, cover_centre)
        };
        // The buttons overlap the far edge of the sheet, and the rings its near edge.
        let mut grid = sheet.inflate(-2.0 * unit);
        (grid.min, grid.max) = (grid.min + 4.0 * unit * axis, grid.max - 17.0 * unit * axis);
        sheet.max -= 8.0 * unit * axis;

        let get_counts = |column_count: usize| {
            USizeVec2::new(column_count, sticker_count.div_ceil(column_count).max(1))
        };
        let compute_cell_size =
            |column_count| (grid.size() / get_counts(column_count).as_vec2()).min_element();
        // Of equal sizes, the fewest columns fill the rows most evenly.
        let counts = get_counts(
            ((1..=sticker_count).rev())
                .max_by(|&a, &b| compute_cell_size(a).total_cmp(&compute_cell_size(b)))
                .unwrap_or(1),
        );
        let cell_size = compute_cell_size(counts.x).min(MAX_CELL_SIZE * unit);
        let spacing = (grid.size() / counts.as_vec2()).min(Vec2::splat(1.2 * cell_size));
        let compute_centre = |index: usize| {
            let row = index / counts.x;
            let row_length = counts.x.min(sticker_count - row * counts.x);
            let cell = USizeVec2::new(index % counts.x, row).as_vec2() + 0.5;
            grid.center() + (cell - counts.with_x(row_length).as_vec2() / 2.0) * spacing
        };
        Self {
            unit,
            sheet,
            cover_centre,
            cell_size,
            sticker_centres: (0..sticker_count).map(compute_centre).collect(),
            button_radius: BUTTON_RADIUS * unit,
            previous_button: button_area.max.with_x(button_area.min.x),
            next_button: button_area.max,
            close_button: button_area.max.with_y(button_area.min.y),
            axis,
        }
    }

    /// Yields the two ends of each ring that binds the sheet. The second is on the sheet.
    pub fn iter_rings(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let edge = self.sheet.size() * self.axis.yx();
        (1..=6_u8).map(move |index| {
            let centre = self.sheet.min + edge * f32::from(index) / 7.0;
            (
                centre - 2.0 * self.unit * self.axis,
                centre + 4.0 * self.unit * self.axis,
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stickers_and_buttons_are_on_screen_and_do_not_overlap() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let size = UVec2::new(rng.u32(320..1400), rng.u32(320..1400)).as_vec2();
            let area = Rect::from_corners(Vec2::ZERO, size);
            let layout = AlbumLayout::new(area, rng.usize(..=super::super::MAX_STICKERS_PER_PAGE));
            let buttons = [
                layout.previous_button,
                layout.next_button,
                layout.close_button,
            ];
            let squares: Vec<_> = (layout.sticker_centres.iter())
                .map(|&centre| (centre, layout.cell_size))
                .chain(buttons.map(|centre| (centre, 2.0 * layout.button_radius)))
                .map(|(centre, side)| Rect::from_center_size(centre, Vec2::splat(side - 0.1)))
                .collect();
            for (index, &square) in squares.iter().enumerate() {
                assert_eq!(area.union(square), area, "{size}");
                let overlaps = |other: &Rect| !other.intersect(square).is_empty();
                assert!(!squares[..index].iter().any(overlaps), "{size}: {index}");
            }
        }
    }
}
