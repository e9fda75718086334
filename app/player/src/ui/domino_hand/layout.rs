//! Lays out the hand's tiles at least 2 cm apart. Tiles that do not fit one row continue along the
//! screen edges, leaving the centre to the stage.

use bevy::prelude::*;

use crate::scene::MIN_TOUCH_TARGET_PIXELS;

/// In cells: the width of the match target, and the gap between two tiles.
const MATCH_TARGET_WIDTH: f32 = 0.82;
const TILE_GAP: f32 = 0.06;
/// In layout units: the height reserved for buttons at the top of the screen.
const TOP_MARGIN: f32 = 12.0;

pub(super) struct HandLayout {
    /// A tile's width and height.
    pub tile_size: Vec2,
    /// The centre of the match target.
    pub match_target: Vec2,
    pub slots: Vec<Vec2>,
    /// The area left to the stage.
    pub free_area: Rect,
}

impl HandLayout {
    /// Lays out `tile_count` tiles in `safe_area`, above `max_y`.
    pub fn new(tile_count: usize, safe_area: Rect, max_y: f32, unit: f32) -> Self {
        let cell_size =
            ((26.0 * unit).max(MIN_TOUCH_TARGET_PIXELS)).min(safe_area.size().min_element() / 3.0);
        let cell_size = cell_size.max(1.0);
        let is_portrait = safe_area.height() > safe_area.width();
        let width = safe_area.width()
            - if is_portrait {
                0.0
            } else {
                MATCH_TARGET_WIDTH * cell_size
            };
        let column_count = ((width / cell_size + 1e-3) as usize).max(1);
        let row_length = if is_portrait {
            column_count
        } else {
            column_count.min(tile_count)
        };
        let spacing = (width / row_length.max(1) as f32).min(1.42 * cell_size);
        let length = spacing - TILE_GAP * cell_size;
        let tile_size = Vec2::new(
            length,
            (length / 2.0).clamp(0.57 * cell_size, 0.66 * cell_size),
        );
        let compute_row_y = |index: usize| max_y - 0.62 * tile_size.y - index as f32 * cell_size;
        let top = safe_area.min.y + TOP_MARGIN * unit + tile_size.y / 2.0;
        let layout_row = |centre_x: f32, tile_count: usize, y: f32| {
            let compute_x = move |index: usize| {
                centre_x + (index as f32 - (tile_count as f32 - 1.0) / 2.0) * spacing
            };
            (0..tile_count).map(move |index| Vec2::new(compute_x(index), y))
        };
        let screen_centre_x = safe_area.center().x;
        let mut slots = Vec::new();
        let mut free_area = safe_area;
        free_area.max.y = compute_row_y(0) - 0.6 * tile_size.y;
        if is_portrait {
            // Three rows fit below the stage; further rows go above it.
            let bottom_slot_count = (tile_count + 1).min(3 * column_count);
            free_area.max.y -= (bottom_slot_count.div_ceil(column_count) - 1) as f32 * cell_size;
            for index in (0..bottom_slot_count.div_ceil(column_count)).rev() {
                let row_length = column_count.min(bottom_slot_count - index * column_count);
                slots.extend(layout_row(
                    screen_centre_x,
                    row_length,
                    compute_row_y(index),
                ));
            }
            for index in 0..(tile_count + 1 - bottom_slot_count).div_ceil(column_count) {
                let row_length = column_count.min(tile_count + 1 - slots.len());
                let y = top + 0.4 * cell_size + index as f32 * cell_size;
                slots.extend(layout_row(screen_centre_x, row_length, y));
                free_area.min.y = y + 0.7 * tile_size.y;
            }
        } else {
            let first_x = screen_centre_x - (row_length as f32 - 1.0) * (spacing / 2.0)
                + MATCH_TARGET_WIDTH * cell_size / 2.0;
            slots.push(Vec2::new(
                first_x - spacing / 2.0 - 0.46 * cell_size,
                compute_row_y(0),
            ));
            slots.extend(layout_row(
                screen_centre_x + MATCH_TARGET_WIDTH * cell_size / 2.0,
                row_length,
                compute_row_y(0),
            ));
            let row_count = (((compute_row_y(0) - top) / cell_size) as usize).max(1);
            for index in 0..tile_count - row_length {
                let column = index / 2 / row_count;
                let row_index = 1 + index / 2 % row_count;
                let offset_x = safe_area.width() / 2.0 - (column as f32 + 0.5) * spacing;
                let side = if index % 2 == 0 { 1.0 } else { -1.0 };
                slots.push(Vec2::new(
                    screen_centre_x + side * offset_x,
                    compute_row_y(row_index),
                ));
                let inner_offset = (offset_x - spacing / 2.0).max(0.0);
                (free_area.min.x, free_area.max.x) = (
                    screen_centre_x - inner_offset,
                    screen_centre_x + inner_offset,
                );
            }
        }
        Self {
            tile_size,
            match_target: slots.remove(0),
            slots,
            free_area,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_are_two_centimetres_apart_and_leave_centre_free() {
        // Landscape and portrait, with and without a notch.
        for (safe_area, screen) in [
            (Rect::new(0.0, 0.0, 844.0, 390.0), Vec2::new(844.0, 390.0)),
            (Rect::new(47.0, 0.0, 797.0, 369.0), Vec2::new(844.0, 390.0)),
            (Rect::new(0.0, 0.0, 390.0, 844.0), Vec2::new(390.0, 844.0)),
            (Rect::new(0.0, 47.0, 390.0, 810.0), Vec2::new(390.0, 844.0)),
        ] {
            let stage_area = Rect::from_center_size(screen / 2.0, Vec2::new(220.0, 110.0));
            for tile_count in 1..=10 {
                let layout = HandLayout::new(tile_count, safe_area, safe_area.max.y, 3.9);
                let match_target =
                    Rect::from_center_size(layout.match_target, Vec2::splat(layout.tile_size.y));
                assert_eq!(
                    (layout.slots.len(), safe_area.union(match_target)),
                    (tile_count, safe_area)
                );
                for (index, &slot) in layout.slots.iter().enumerate() {
                    let tile = Rect::from_center_size(slot, layout.tile_size);
                    let case = format!("{index} of {tile_count} in {safe_area:?}");
                    assert_eq!(safe_area.union(tile), safe_area, "{case}");
                    assert!(tile.intersect(layout.free_area).is_empty(), "{case}");
                    assert_eq!(
                        layout.free_area.union(stage_area),
                        layout.free_area,
                        "{case}"
                    );
                    assert!(tile.intersect(match_target).is_empty(), "{case}");
                    for &other_slot in &layout.slots[..index] {
                        assert!(
                            (slot - other_slot).abs().max_element() > MIN_TOUCH_TARGET_PIXELS - 0.1,
                            "{case}"
                        );
                    }
                }
            }
        }
    }
}
