//! The album: a page of stickers for each story, with an outline for each that is not yet earned.

mod celebration;
mod layout;

use bevy::prelude::*;
use layout::AlbumLayout;
use picnic_audio::Effect;
use picnic_locale::estimate_text_length;
use picnic_story::Id;

use super::drawing::UiPainter;
use super::drawing::hosts::create_happy_pose;
use super::drawing::shapes::ShapeStyle;
use super::drawing::stickers::{StickerKey, StickerPlacement};
use super::menu::{Menu, MenuNavigator, MenuPressed, MenuSystems, create_menu_root, open_on_press};
use super::opening::covers::{BookCover, BookCovers, COVER_IMAGE_SIZE};
use super::opening::story_picker::BOOK_COLOURS;
use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::scene::ease_out_back;
use crate::schedule::{AppSystems, PlaySound};
use crate::session::{SessionView, StoryCatalog};

/// A story with more stickers has several pages of about equal length.
const MAX_STICKERS_PER_PAGE: usize = 12;
const WIGGLE_SECONDS: f32 = 0.8;
const PAGE_COLOUR: [u8; 3] = [255, 236, 196];
/// A tapped sticker plays the effect at its index, modulo the length.
const STICKER_EFFECTS: [Effect; 4] = [
    Effect::Giggle,
    Effect::Boing,
    Effect::Sparkle,
    Effect::Cheer,
];

pub(super) fn plugin(app: &mut App) {
    let open_album = open_on_press(Menu::Album, |press| press.button == ButtonId::Album);
    app.add_plugins(celebration::plugin)
        .add_systems(OnEnter(Menu::Album), spawn_album)
        .add_systems(
            Update,
            (
                open_album.in_set(MenuSystems::HandlePresses),
                draw_album.in_set(AppSystems::LayoutUi),
            ),
        );
}

/// A range of the stickers of one story.
#[derive(Clone, Copy, PartialEq, Eq)]
struct AlbumPage {
    story_index: usize,
    first_index: usize,
    sticker_count: usize,
}

/// Lists the pages in the order of the shelf. A story without stickers has one empty page.
fn list_pages(catalog: &StoryCatalog) -> Vec<AlbumPage> {
    let mut pages = Vec::new();
    for story_index in catalog.list_shelf_order() {
        let total_count = catalog.config.stories[story_index].story.stickers.len();
        let page_count = total_count.div_ceil(MAX_STICKERS_PER_PAGE).max(1);
        let get_start = |page_index: usize| (total_count * page_index).div_ceil(page_count);
        pages.extend((0..page_count).map(|page_index| AlbumPage {
            story_index,
            first_index: get_start(page_index),
            sticker_count: get_start(page_index + 1) - get_start(page_index),
        }));
    }
    pages
}

#[derive(Component)]
struct Album {
    /// The page is not stored as an index, because a site's other stories arrive while it is open.
    page: AlbumPage,
    page_seconds: f32,
    /// The last tapped sticker, and the value of `page_seconds` at that tap.
    selection: Option<(StickerKey, f32)>,
}

impl Album {
    fn new(page: AlbumPage) -> Self {
        Self {
            page,
            page_seconds: 0.0,
            selection: None,
        }
    }

    /// Returns the index of the open page, or 0 if a studio has replaced its story.
    fn find_page_index(&self, pages: &[AlbumPage]) -> usize {
        (pages.iter().position(|&page| page == self.page)).unwrap_or_default()
    }
}

/// Opens the current story's page: the one with its ending's sticker, or else its first.
fn spawn_album(mut commands: Commands, catalog: Res<StoryCatalog>, session: SessionView) {
    let story_index = catalog.get_index_and_count().0;
    let sticker_index = celebration::find_ending_sticker(&session).map_or(0, Id::index);
    let page = (list_pages(&catalog).into_iter())
        .rfind(|page| page.story_index == story_index && page.first_index <= sticker_index)
        .expect("every story has a page that starts at index 0");
    (commands.spawn((create_menu_root(Menu::Album), Album::new(page)))).observe(handle_press);
}

fn handle_press(
    press: On<MenuPressed>,
    (catalog, session): (Res<StoryCatalog>, SessionView),
    mut album: Single<&mut Album>,
    mut navigator: MenuNavigator,
    mut sounds: MessageWriter<PlaySound>,
) {
    let pages = list_pages(&catalog);
    let page_offset = match press.button {
        ButtonId::NextAlbumPage => 1,
        ButtonId::PreviousAlbumPage => pages.len() - 1,
        ButtonId::Sticker(story_index, id) => {
            album.selection = Some((StickerKey(story_index, id), album.page_seconds));
            if catalog.has_sticker(story_index, id, &session) {
                sounds.write(PlaySound(
                    STICKER_EFFECTS[id.index() % STICKER_EFFECTS.len()],
                ));
            }
            return;
        }
        ButtonId::Close => return navigator.open(Menu::Closed),
        _ => return,
    };
    **album = Album::new(pages[(album.find_page_index(&pages) + page_offset) % pages.len()]);
    sounds.write(PlaySound(Effect::Whoosh));
}

fn draw_album(
    (catalog, session): (Res<StoryCatalog>, SessionView),
    mut covers: ResMut<BookCovers>,
    mut painter: UiPainter,
    mut album: Single<&mut Album>,
) {
    album.page_seconds += painter.time.delta_secs();
    let pages = list_pages(&catalog);
    let page = pages[album.find_page_index(&pages)];
    let layout = AlbumLayout::new(painter.projection.safe_area(), page.sticker_count);
    draw_binder(
        &mut painter,
        &mut covers,
        &catalog,
        page.story_index,
        &layout,
    );

    let motion_scale = painter.settings.get_motion_scale();
    for (slot_index, &centre) in layout.sticker_centres.iter().enumerate() {
        let (story_index, id) = (page.story_index, Id::new(page.first_index + slot_index));
        let key = StickerKey(story_index, id);
        let is_earned = catalog.has_sticker(story_index, id, &session);
        let tap_seconds = (album.selection.filter(|entry| entry.0 == key))
            .map(|entry| album.page_seconds - entry.1);
        let wiggle = tap_seconds.map_or(0.0, |seconds| (1.0 - seconds / WIGGLE_SECONDS).max(0.0))
            * if is_earned {
                motion_scale
            } else {
                0.3 * motion_scale
            };
        let entry_scale = ease_out_back(0.3 + album.page_seconds / 0.3 - 0.12 * slot_index as f32);
        painter.stickers.push(StickerPlacement {
            key,
            is_earned,
            layer: UiLayer::Menu,
            centre,
            side_length: layout.cell_size
                * (1.0_f32.lerp(entry_scale, motion_scale) + 0.2 * wiggle),
            angle: 0.4 * wiggle * (22.0 * wiggle).sin(),
        });
        let (button, size) = (
            ButtonId::Sticker(story_index, id),
            Vec2::splat(layout.cell_size),
        );
        (painter.hit_areas).add_rectangle(button, UiLayer::Menu, centre, size, 0.0);
        if is_earned && tap_seconds.is_some() {
            let title = catalog.translate_sticker(story_index, id, &painter.settings);
            let anchor = centre + Vec2::Y * 0.48 * layout.cell_size;
            draw_title(&mut painter, title, anchor, layout.unit);
        }
    }
    let radius = layout.button_radius;
    if pages.len() > 1 {
        painter.draw_button(ButtonId::PreviousAlbumPage, layout.previous_button, radius);
        painter.draw_button(ButtonId::NextAlbumPage, layout.next_button, radius);
    }
    painter.draw_button(ButtonId::Close, layout.close_button, radius);
}

/// Draws the open binder in the colour of the story's book, with that book's cover and title.
fn draw_binder(
    painter: &mut UiPainter,
    covers: &mut BookCovers,
    catalog: &StoryCatalog,
    story_index: usize,
    layout: &AlbumLayout,
) {
    let shelf_position =
        (catalog.list_shelf_order().iter()).position(|&index| index == story_index);
    let colour = BOOK_COLOURS[shelf_position.unwrap_or_default() % BOOK_COLOURS.len()];
    let (unit, layer, screen_size) = (layout.unit, UiLayer::Menu, painter.projection.screen_size);
    let shapes = &mut painter.shapes;
    let style = ShapeStyle::new(colour, 1.0, 0.0);
    shapes.draw_rect(layer, screen_size / 2.0, screen_size + 4.0, 0.0, style);
    let sheet = layout.sheet;
    shapes.draw_panel(layer, sheet.center(), sheet.size(), 5.0 * unit);
    let style = ShapeStyle::new(PAGE_COLOUR, 1.0, 8.0 * unit / sheet.size().min_element());
    shapes.draw_rect(layer, sheet.center(), sheet.size() - 2.0 * unit, 0.0, style);
    for (start, end) in layout.iter_rings() {
        shapes.draw_disc(
            layer,
            end,
            1.6 * unit,
            colour.map(|channel| channel / 2),
            1.0,
        );
        shapes.draw_line(layer, &[start, end], 2.0 * unit, [236, 238, 244]);
    }

    let image_bounds = Rect::from_center_size(layout.cover_centre, 1.15 * COVER_IMAGE_SIZE * unit);
    let card_size = image_bounds.size() + Vec2::new(3.0, 17.0) * unit;
    shapes.draw_panel(
        layer,
        layout.cover_centre + Vec2::Y * 7.0 * unit,
        card_size,
        2.5 * unit,
    );
    covers.push(BookCover {
        story_index,
        layer,
        image_bounds,
        poses: [-1.0, 1.0].map(create_happy_pose),
    });
    let title = catalog.translate_title(story_index, &painter.settings);
    let centre = layout.cover_centre.with_y(image_bounds.max.y + 7.8 * unit);
    (painter.labels).draw_announced_text(
        title.to_owned(),
        centre,
        image_bounds.width(),
        5.0 * unit,
    );
    painter.labels.limit_last_height(13.5 * unit);
}

/// Draws a sticker's `title` on a panel that is as near to `anchor` as the screen allows.
fn draw_title(painter: &mut UiPainter, title: &str, anchor: Vec2, unit: f32) {
    let font_size = 4.6 * unit;
    let text_width = 0.56 * font_size * estimate_text_length(title);
    let line_count = (text_width / (62.0 * unit)).ceil().max(1.0);
    let text_size = Vec2::new(
        text_width / line_count + (line_count - 1.0) * font_size,
        1.25 * font_size * line_count,
    );
    let size = text_size + Vec2::new(6.0, 2.4) * unit;
    let (area, margin) = (painter.projection.safe_area(), size / 2.0 + unit);
    let centre = anchor.min(area.max - margin).max(area.min + margin);
    (painter.shapes).draw_panel(UiLayer::Foreground, centre, size, 4.0 * unit);
    (painter.labels).draw_announced_text(title.to_owned(), centre, size.x - 2.0 * unit, font_size);
    painter.labels.limit_last_height(size.y - unit);
}
