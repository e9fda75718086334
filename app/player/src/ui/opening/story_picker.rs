//! The story picker: the layout of the books, one per story.

use bevy::prelude::*;
use picnic_locale::estimate_text_length;

use super::covers::{BookCover, BookCovers, COVER_IMAGE_SIZE};
use crate::input::{ButtonId, ButtonPressed};
use crate::render::UiLayer;
use crate::session::StoryCatalog;
use crate::ui::drawing::hosts::{create_greeting_pose, create_happy_pose, create_sleeping_pose};
use crate::ui::drawing::shapes::{ShapeStyle, sample_arc};
use crate::ui::drawing::{UiPainter, icons};
use crate::ui::menu::{Menu, MenuSystems};
use crate::ui::theme::{CREAM, DARK_BROWN, GOLD, GREEN, PINK, WOOD_COLOUR};

const STORIES_PER_PAGE: usize = 5;
/// Sizes in layout units of a book and its grid cell.
const BOOK_SIZE: Vec2 = Vec2::new(39.0, 52.0);
const CELL_SIZE: Vec2 = Vec2::new(42.5, 60.0);
pub(crate) const BOOK_COLOURS: [[u8; 3]; 5] = [
    [232, 88, 110],
    [52, 140, 204],
    [240, 160, 40],
    [70, 164, 96],
    [150, 96, 196],
];
const ALBUM_COLOUR: [u8; 3] = [124, 92, 214];
const ALBUM_SPINE_COLOUR: [u8; 3] = [88, 62, 164];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<StoryPicker>()
        .add_systems(Update, turn_page.in_set(MenuSystems::HandlePresses));
}

#[derive(Resource, Default)]
pub(super) struct StoryPicker {
    page_turn_count: usize,
}

impl StoryPicker {
    /// Draws the current page at the largest scale that fits `area`.
    pub fn draw_page(
        &self,
        painter: &mut UiPainter,
        covers: &mut BookCovers,
        catalog: &StoryCatalog,
        area: Rect,
        is_asleep: bool,
    ) {
        let story_count = catalog.get_index_and_count().1;
        let page_count = story_count.div_ceil(STORIES_PER_PAGE);
        let first_position = self.page_turn_count % page_count * STORIES_PER_PAGE;
        let story_indices: Vec<_> = (catalog.list_shelf_order().into_iter())
            .skip(first_position)
            .take(STORIES_PER_PAGE)
            .collect();
        // The last cell holds the album and the next-page button. An empty first cell keeps a single
        // book in the centre of a wide shelf.
        let first_cell = usize::from(story_count == 1 && area.width() > area.height());
        let cell_count = first_cell + story_count.min(STORIES_PER_PAGE) + 1;
        let compute_unit = |column_count: usize| {
            let grid_size = Vec2::new(
                column_count as f32,
                cell_count.div_ceil(column_count) as f32,
            );
            (area.size() / (grid_size * CELL_SIZE + Vec2::X * 4.0)).min_element()
        };
        let column_count =
            (1..=cell_count).max_by(|&a, &b| compute_unit(a).total_cmp(&compute_unit(b)));
        let column_count = column_count.unwrap_or(1);
        let unit = compute_unit(column_count);
        let row_count = cell_count.div_ceil(column_count);
        let compute_cell_centre = |column: f32, row: usize| {
            let grid_centre = Vec2::new(column_count as f32 - 1.0, row_count as f32 - 1.0) / 2.0;
            area.center() + (Vec2::new(column, row as f32) - grid_centre) * CELL_SIZE * unit
        };
        let compute_slot_centre = |slot_index: usize| {
            compute_cell_centre(
                (slot_index % column_count) as f32,
                slot_index / column_count,
            )
        };
        for row in 0..row_count {
            let centre = compute_cell_centre((column_count - 1) as f32 / 2.0, row);
            draw_shelf_board(
                painter,
                centre,
                column_count as f32 * CELL_SIZE.x + 3.0,
                unit,
            );
        }
        for (slot_index, &story_index) in story_indices.iter().enumerate() {
            let seconds = painter.time.elapsed_secs_wrapped();
            // The covers take turns to wave, to draw attention to each.
            let is_waving = (seconds / 2.5) as usize % story_indices.len() == slot_index;
            let poses = [-1.0, 1.0].map(|side| match is_waving {
                _ if is_asleep => create_sleeping_pose(side),
                true => create_greeting_pose(side, painter),
                false => create_happy_pose(side),
            });
            let image_bounds = draw_book(
                painter,
                catalog,
                story_index,
                BOOK_COLOURS[slot_index % BOOK_COLOURS.len()],
                compute_slot_centre(first_cell + slot_index),
                unit,
            );
            covers.push(BookCover {
                story_index,
                layer: UiLayer::Tray,
                image_bounds,
                poses,
            });
        }
        let last_centre = compute_slot_centre(cell_count - 1);
        draw_album(painter, last_centre + Vec2::Y * 5.0 * unit, unit);
        if page_count > 1 {
            let centre = last_centre - Vec2::Y * 23.0 * unit;
            painter.draw_button(ButtonId::NextPage, centre, 10.0 * unit);
        }
    }
}

/// Draws the board under the row of books centred on `centre`.
fn draw_shelf_board(painter: &mut UiPainter, centre: Vec2, width: f32, unit: f32) {
    let top = centre + Vec2::Y * (BOOK_SIZE.y / 2.0 - 2.5) * unit;
    for (offset_y, size, colour) in [
        (
            3.6,
            Vec2::new(width - 3.0, 3.4),
            WOOD_COLOUR.map(|channel| channel - channel / 3),
        ),
        (1.6, Vec2::new(width, 3.4), WOOD_COLOUR),
    ] {
        let position = top + Vec2::Y * offset_y * unit;
        let style = ShapeStyle::new(colour, 1.0, 1.0);
        painter
            .shapes
            .draw_rect(UiLayer::Bubble, position, size * unit, 0.0, style);
    }
}

/// Draws the album: a square ring binder with a star sticker on its cover.
fn draw_album(painter: &mut UiPainter, centre: Vec2, unit: f32) {
    let to_screen = |x: f32, y: f32| centre + Vec2::new(x, y) * unit;
    let (shapes, layer) = (&mut painter.shapes, UiLayer::Bubble);
    let mut draw_part = |(x, y), size: (f32, f32), style| {
        shapes.draw_rect(layer, to_screen(x, y), Vec2::from(size) * unit, 0.0, style);
    };
    draw_part(
        (0.7, 0.3),
        (39.0, 36.4),
        ShapeStyle::new(DARK_BROWN, 0.25, 0.2),
    );
    draw_part(
        (0.0, 0.0),
        (39.0, 37.0),
        ShapeStyle::new(ALBUM_SPINE_COLOUR, 1.0, 0.2),
    );
    draw_part(
        (2.2, 0.0),
        (34.6, 37.0),
        ShapeStyle::new(ALBUM_COLOUR, 1.0, 0.2),
    );
    for y in [-12.0, -4.0, 4.0, 12.0] {
        draw_part((-16.8, y), (7.4, 2.4), ShapeStyle::new(CREAM, 1.0, 1.0));
    }
    let sway = 0.06 * painter.sample_pulse(2.0);
    for ((x, y), radius, angle, colour) in [
        ((-6.3, 11.0), 3.8, 0.3, PINK),
        ((13.0, -11.6), 3.6, -0.3, GREEN),
        ((3.2, 0.6), 11.5, sway - 0.14, GOLD),
    ] {
        let disc = (to_screen(x, y), radius * unit);
        for fill in [(CREAM, (0.7 + 0.08 * radius) * unit), (colour, 0.0)] {
            icons::draw_star(&mut painter.shapes, layer, disc, angle, fill);
        }
    }
    let shapes = &mut painter.shapes;
    for x in [0.3, 5.9] {
        shapes.draw_disc(
            layer,
            to_screen(x, -0.4 - 0.14 * (x - 3.1)),
            1.05 * unit,
            DARK_BROWN,
            1.0,
        );
    }
    let smile = sample_arc(to_screen(3.3, 0.9), 2.4 * unit, 2.0, 2.0);
    let smile: Vec<_> = smile.into_iter().step_by(6).collect();
    shapes.draw_line(layer, &smile, 0.9 * unit, DARK_BROWN);
    let size = Vec2::splat(CELL_SIZE.x * unit);
    (painter.hit_areas).add_rectangle(ButtonId::Album, layer, centre, size, 0.0);
}

/// Draws a book, and returns the bounds of its cover image.
fn draw_book(
    painter: &mut UiPainter,
    catalog: &StoryCatalog,
    story_index: usize,
    book_colour: [u8; 3],
    centre: Vec2,
    unit: f32,
) -> Rect {
    let to_screen =
        |offset_x: f32, offset_y: f32| centre + Vec2::new(offset_x, offset_y - 2.5) * unit;
    for (part_centre, size, colour, opacity) in [
        (
            to_screen(0.7, 0.3),
            BOOK_SIZE - Vec2::Y * 0.6,
            DARK_BROWN,
            0.25,
        ),
        (
            to_screen(0.0, 0.0),
            BOOK_SIZE,
            book_colour.map(|channel| channel - channel / 4),
            1.0,
        ),
        (
            to_screen(1.6, 0.0),
            BOOK_SIZE - Vec2::X * 3.2,
            book_colour,
            1.0,
        ),
    ] {
        let style = ShapeStyle::new(colour, opacity, 0.12);
        painter
            .shapes
            .draw_rect(UiLayer::Bubble, part_centre, size * unit, 0.0, style);
    }
    let page_size = Vec2::new(COVER_IMAGE_SIZE.x + 1.6, BOOK_SIZE.y - 3.6) * unit;
    painter
        .shapes
        .draw_panel(UiLayer::Bubble, to_screen(1.5, 0.0), page_size, 1.2 * unit);
    let title = catalog
        .translate_title(story_index, &painter.settings)
        .to_owned();
    let size = (22.0 / estimate_text_length(&title).sqrt()).clamp(2.0, 4.9);
    painter.labels.draw_text(
        title,
        to_screen(1.5, 17.3),
        (COVER_IMAGE_SIZE.x - 1.0) * unit,
        size * unit,
    );
    painter.labels.limit_last_height(13.5 * unit);
    let button = ButtonId::Story(story_index);
    painter.hit_areas.add_rectangle(
        button,
        UiLayer::Bubble,
        to_screen(0.0, 0.0),
        BOOK_SIZE * unit,
        0.0,
    );
    let pulse_scale = 1.0 + 0.04 * painter.sample_pulse(4.0);
    let badge = (to_screen(15.5, -22.0), 5.0 * unit * pulse_scale);
    painter.draw_badge(UiLayer::Menu, icons::draw_play, book_colour, badge);
    painter.hit_areas.add_badge(UiLayer::Bubble, badge);
    Rect::from_center_size(to_screen(1.5, -6.4), COVER_IMAGE_SIZE * unit)
}

fn turn_page(
    mut presses: MessageReader<ButtonPressed>,
    menu: Res<State<Menu>>,
    mut picker: ResMut<StoryPicker>,
) {
    let page_turn_count = presses
        .read()
        .filter(|press| press.button == ButtonId::NextPage)
        .count();
    if *menu == Menu::Closed {
        picker.page_turn_count += page_turn_count;
    }
}
