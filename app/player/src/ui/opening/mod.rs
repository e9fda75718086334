//! The opening screen: the story picker, the permission notes and a safety note for parents.

pub(super) mod covers;
mod start_input;
pub(super) mod story_picker;

use bevy::prelude::*;
use picnic_locale::{Message, estimate_text_length, message};
pub(crate) use start_input::{StartInput, StartTouch};

use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::schedule::{AppScreen, AppSystems, ScreenOptions, SelectStory};
use crate::session::{RecentUse, ShelfStyle, StoryCatalog};
use crate::ui::drawing::hosts::{HostPlacement, create_greeting_pose};
use crate::ui::drawing::shapes::ShapeStyle;
use crate::ui::drawing::{UiPainter, icons};
use crate::ui::hud::virtual_table::ROTATE_DEVICE_NOTE;
use crate::ui::mat_search::draw_table_button;
use crate::ui::menu::{MenuSystems, is_modal_closed};
use crate::ui::theme::{BLUE, CREAM, DARK_BROWN, GOLD};
use story_picker::{BOOK_COLOURS, StoryPicker};

const GRASS_COLOUR: [u8; 3] = [168, 214, 120];
const FAR_GRASS_COLOUR: [u8; 3] = [140, 198, 112];

const SAFETY_NOTE: Message = message!("Grown-ups: clear a space, and stay close.");
const PERMISSION_NOTES: [(icons::Icon, Message); 2] = [
    (
        icons::draw_camera,
        message!("The camera finds the mat.\nNothing leaves this phone."),
    ),
    (
        icons::draw_shake,
        message!("Motion lets you look\naround, and shake."),
    ),
];

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((story_picker::plugin, covers::plugin))
        .add_systems(
            Update,
            (
                select_default_story.in_set(MenuSystems::HandlePresses),
                draw_opening_screen
                    .run_if(is_modal_closed)
                    .in_set(AppSystems::LayoutUi),
            ),
        );
}

fn select_default_story(
    (screen, catalog, recent): (Res<State<AppScreen>>, Res<StoryCatalog>, Res<RecentUse>),
    mut start_input: StartInput,
    mut selections: MessageWriter<SelectStory>,
) {
    let touch = start_input.read_touches();
    if *screen == AppScreen::Opening && touch.should_start && !touch.is_on_book {
        selections.write_batch(recent.select_default_story(&catalog));
    }
}

fn draw_opening_screen(
    (app_screen, catalog): (Res<State<AppScreen>>, Res<StoryCatalog>),
    options: Res<ScreenOptions>,
    (picker, mut covers): (Res<StoryPicker>, ResMut<covers::BookCovers>),
    mut painter: UiPainter,
) {
    let (explains, is_asleep) = match *app_screen.get() {
        AppScreen::Opening => (options.shows_permission_notes, options.is_asleep),
        AppScreen::PermissionPrompt => (true, false),
        _ => return,
    };
    let screen = painter.projection.screen_size;
    let safe_area = painter.projection.safe_area();
    // The layout is 160 by 100 units in landscape or 100 by 200 in portrait, whichever gives the
    // larger unit.
    let compute_unit = |size: Vec2| (safe_area.size() / size).min_element();
    let landscape_unit = compute_unit(Vec2::new(160.0, 100.0));
    let portrait_unit = compute_unit(Vec2::new(100.0, 200.0));
    let is_portrait = portrait_unit > landscape_unit;
    let unit = landscape_unit.max(portrait_unit);
    let layout_centre = Vec2::new(screen.x / 2.0, safe_area.center().y);
    let to_screen = |[landscape, portrait]: [(f32, f32); 2]| {
        layout_centre + Vec2::from(if is_portrait { portrait } else { landscape }) * unit
    };
    let offset_y = if explains { 0.0 } else { 13.0 };

    let ground_y = to_screen([(0.0, 24.0 + offset_y), (0.0, 40.0 + 2.0 * offset_y)]).y;
    let style = &catalog.config.shelf_style;
    draw_background(&mut painter, style.sky_colour, ground_y, unit);
    let title_centre = to_screen([(0.0, 0.2 * offset_y - 42.5), (0.0, 0.4 * offset_y - 90.0)]);
    // The top corners are reserved for the parents' buttons.
    let max_title_width = safe_area.width() - 32.0 * painter.projection.ui_unit();
    let title_height = ((10.5 + 0.25 * offset_y) * unit).min(max_title_width / 6.6);
    if style.title == ShelfStyle::default().title {
        draw_logo(&mut painter, title_centre, title_height);
    } else {
        let max_width = max_title_width.min(90.0 * unit);
        draw_title(
            &mut painter,
            &style.title,
            title_centre,
            vec2(max_width, title_height),
        );
    }
    if *app_screen.get() == AppScreen::PermissionPrompt {
        let host_offset = if is_portrait { 26.5 } else { 48.0 } * unit;
        let height = if is_portrait { 44.0 } else { 56.0 } * unit;
        draw_hosts(
            &mut painter,
            Vec2::new(layout_centre.x, ground_y - 3.0 * unit),
            host_offset,
            height,
        );
        let radius = 19.0 * unit * (1.0 + 0.03 * painter.sample_pulse(4.0));
        let centre = to_screen([(0.0, -4.0), (0.0, -36.0)]);
        painter.draw_badge(UiLayer::Tray, icons::draw_camera, BLUE, (centre, radius));
        draw_table_button(&mut painter);
    } else {
        let top = title_centre.y + (6.0 + 0.3 * offset_y) * unit;
        let picker_area = Rect::new(safe_area.min.x, top, safe_area.max.x, ground_y + 2.0 * unit);
        picker.draw_page(&mut painter, &mut covers, &catalog, picker_area, is_asleep);
        painter.draw_button(
            ButtonId::ParentGate,
            painter.get_top_corner(),
            6.0 * painter.projection.ui_unit(),
        );
        let width = if is_portrait { 90.0 } else { 158.0 } * unit;
        painter.labels.draw_announced_text(
            painter.texts.translate(&SAFETY_NOTE),
            to_screen([(0.0, 45.5), (0.0, 80.0)]),
            width,
            3.7 * unit,
        );
        painter.labels.limit_last_height(6.0 * unit);
        if is_portrait {
            painter.labels.draw_text(
                painter.texts.translate(&ROTATE_DEVICE_NOTE),
                to_screen([(0.0, 86.5); 2]),
                screen.x,
                3.7 * unit,
            );
        }
    }
    for ((icon, text), side) in PERMISSION_NOTES
        .into_iter()
        .zip([-1.0, 1.0])
        .filter(|_| explains)
    {
        // A paired device sends its story state to the studio.
        #[cfg(feature = "designer")]
        let text = match catalog.config.designer {
            Some(_) if text == PERMISSION_NOTES[0].1 => {
                message!("The camera finds the mat.\nNo picture is sent.")
            }
            _ => text,
        };
        let centre = to_screen([(34.0 * side, 34.0), (0.0, 61.0 + 8.0 * side)]);
        let size = Vec2::new(64.0, 13.0) * unit;
        painter
            .shapes
            .draw_panel(UiLayer::Bubble, centre, size, 6.5 * unit);
        let badge = (centre - Vec2::X * 25.5 * unit, 5.8 * unit);
        painter.draw_badge(UiLayer::Tray, icon, BLUE, badge);
        painter.labels.draw_announced_text(
            painter.texts.translate(&text),
            centre + Vec2::X * 5.5 * unit,
            49.0 * unit,
            3.6 * unit,
        );
        painter.labels.limit_last_height(size.y - 2.0 * unit);
    }
}

/// Draws the app's name as toy blocks.
fn draw_logo(painter: &mut UiPainter, layout_centre: Vec2, block_size: f32) {
    let letters = ["P", "I", "C", "N", "I", "C"];
    for ((letter, block_colour), index) in letters
        .into_iter()
        .zip(BOOK_COLOURS.iter().cycle())
        .zip(0_u8..)
    {
        let angle = if index % 2 == 0 { -0.07 } else { 0.07 };
        let centre =
            layout_centre + Vec2::new(1.1 * (f32::from(index) - 2.5), 0.6 * angle) * block_size;
        for (scale, colour) in [(1.0, *block_colour), (0.78, CREAM)] {
            let size = Vec2::splat(scale * block_size);
            let style = ShapeStyle::new(colour, 1.0, 0.35);
            painter
                .shapes
                .draw_rect(UiLayer::Bubble, centre, size, angle, style);
        }
        painter
            .labels
            .draw_text(letter, centre, block_size, 0.72 * block_size);
    }
}

/// Draws a site's own `title` on a panel of at most `max_size`.
fn draw_title(painter: &mut UiPainter, title: &str, centre: Vec2, max_size: Vec2) {
    // A character is about half as wide as the font is high, and the margins are a font size each.
    let width_in_font_sizes = 0.55 * estimate_text_length(title) + 2.0;
    let font_size = (0.62 * max_size.y).min(max_size.x / width_in_font_sizes);
    let size = max_size.with_x(font_size * width_in_font_sizes);
    (painter.shapes).draw_panel(UiLayer::Bubble, centre, size, size.y / 2.0);
    (painter.labels).draw_text(title.to_owned(), centre, 2.0 * size.x, font_size);
}

/// Draws the hosts on either side of `layout_centre`.
fn draw_hosts(painter: &mut UiPainter, layout_centre: Vec2, host_offset: f32, height: f32) {
    for (index, side) in [-1.0, 1.0].into_iter().enumerate() {
        let foot_position = layout_centre + Vec2::X * host_offset * side;
        let pose = create_greeting_pose(side, painter);
        let shadow_size = Vec2::new(0.5, 0.09) * height;
        let shadow_style = ShapeStyle::new(DARK_BROWN, 0.2, 1.0);
        painter.shapes.draw_rect(
            UiLayer::Bubble,
            foot_position,
            shadow_size,
            0.0,
            shadow_style,
        );
        let layer = UiLayer::Tray;
        painter.hosts.placements[index] = Some(HostPlacement {
            layer,
            foot_position,
            height,
            pose,
        });
    }
}

/// Draws the sky, sun, clouds and hills, with the ground at `ground_y`.
fn draw_background(painter: &mut UiPainter, sky_colour: [u8; 3], ground_y: f32, unit: f32) {
    let screen = painter.projection.screen_size;
    let shapes = &mut painter.shapes;
    let create_style = |colour| ShapeStyle::new(colour, 1.0, 0.0);
    shapes.draw_rect(
        UiLayer::Bubble,
        screen / 2.0,
        screen + 4.0,
        0.0,
        create_style(sky_colour),
    );
    let sun = Vec2::new(0.94 * screen.x, 6.0 * unit);
    shapes.draw_disc(UiLayer::Bubble, sun, 20.0 * unit, CREAM, 0.45);
    shapes.draw_disc(UiLayer::Bubble, sun, 14.0 * unit, GOLD, 1.0);
    for (fraction_x, fraction_y) in [(0.1, 0.26), (0.88, 0.5)] {
        let cloud = Vec2::new(fraction_x * screen.x, fraction_y * ground_y);
        let size = Vec2::new(26.0, 8.0) * unit;
        let style = ShapeStyle::new(CREAM, 1.0, 1.0);
        shapes.draw_rect(UiLayer::Bubble, cloud, size, 0.0, style);
        shapes.draw_disc(
            UiLayer::Bubble,
            cloud + Vec2::new(-3.0, -3.5) * unit,
            6.0 * unit,
            CREAM,
            1.0,
        );
        shapes.draw_disc(
            UiLayer::Bubble,
            cloud + Vec2::new(4.5, -2.5) * unit,
            4.5 * unit,
            CREAM,
            1.0,
        );
    }
    for (fraction_x, hill_height, radius, colour) in [
        (0.08, 19.0, 80.0, FAR_GRASS_COLOUR),
        (0.95, 16.0, 90.0, FAR_GRASS_COLOUR),
        (0.5, 13.0, 700.0, GRASS_COLOUR),
    ] {
        let centre = Vec2::new(
            fraction_x * screen.x,
            ground_y + (radius - hill_height) * unit,
        );
        shapes.draw_disc(UiLayer::Bubble, centre, radius * unit, colour, 1.0);
    }
}
