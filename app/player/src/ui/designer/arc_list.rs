//! The list of arcs. It takes the drawer's position, so the story stays visible beside it.

use bevy::prelude::*;

use super::{PURPLE, describe_connection, get_severity_colour};
use crate::input::{ButtonId, DesignerButton};
use crate::render::UiLayer;
use crate::schedule::{AppScreen, AppSystems};
use crate::session::pairing::{ScanLoader, StudioConnection};
use crate::session::{PlayTime, StorySession};
use crate::ui::drawer;
use crate::ui::drawing::shapes::ShapeStyle;
use crate::ui::drawing::{UiPainter, icons};
use crate::ui::menu::{Menu, MenuNavigator, MenuPressed, MenuSystems, create_menu_root};
use crate::ui::theme::{BLUE, DARK_BROWN, GOLD, LIGHT_BLUE, PINK};

const COLUMN_COUNT: usize = 2;
const ROW_COUNT: usize = 5;
/// In layout units: an arc button's size and spacing, and the header and footer heights.
const BUTTON_SIZE: Vec2 = Vec2::new(28.5, 11.5);
const BUTTON_SPACING: Vec2 = Vec2::new(30.0, 13.5);
const HEADER_HEIGHT: f32 = 19.0;
const FOOTER_HEIGHT: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Menu::ArcList), spawn_arc_list)
        .add_systems(
            Update,
            (
                close_outside_story
                    .run_if(in_state(Menu::ArcList))
                    .in_set(MenuSystems::Navigate),
                draw_arc_list.in_set(AppSystems::LayoutUi),
            ),
        );
}

#[derive(Component, Default)]
struct ArcList {
    page_turn_count: usize,
}

fn spawn_arc_list(mut commands: Commands) {
    commands
        .spawn((create_menu_root(Menu::ArcList), ArcList::default()))
        .observe(handle_press);
}

fn handle_press(
    press: On<MenuPressed>,
    mut list: Single<&mut ArcList>,
    mut navigator: MenuNavigator,
) {
    match press.button {
        ButtonId::NextPage | ButtonId::PreviousPage => list.page_turn_count += 1,
        _ => navigator.open(Menu::Closed),
    }
}

/// Closes the list at bedtime and on the opening screen.
fn close_outside_story(
    play_time: Res<PlayTime>,
    screen: Res<State<AppScreen>>,
    mut navigator: MenuNavigator,
) {
    if play_time.is_expired() || !screen.has_started() {
        navigator.open(Menu::Closed);
    }
}

fn draw_arc_list(
    list: Single<&ArcList>,
    (session, screen): (Res<StorySession>, Res<State<AppScreen>>),
    (connection, scan_loader): (Option<Res<StudioConnection>>, Option<Res<ScanLoader>>),
    mut painter: UiPainter,
) {
    let page_turn_count = list.page_turn_count;
    let story = session.story();
    let (unit, panel_size) = drawer::compute_drawer_size(&painter.projection);
    let arcs: Vec<_> = story.arcs.iter().map(|entry| entry.0).collect();
    let page_count = arcs.len().div_ceil(COLUMN_COUNT * ROW_COUNT).max(1);
    let page = arcs
        .chunks(COLUMN_COUNT * ROW_COUNT)
        .nth(page_turn_count % page_count);
    let top = painter.projection.safe_area().min.y + 2.0 * unit;
    let origin = painter.get_edge_position(2.0, top)
        - Vec2::X * painter.settings.get_handedness_sign() * panel_size.x / 2.0;
    let to_screen = |offset_x: f32, offset_y: f32| origin + Vec2::new(offset_x, offset_y) * unit;

    let row_count = arcs.len().div_ceil(COLUMN_COUNT).min(ROW_COUNT) as f32;
    let height = HEADER_HEIGHT
        + row_count * BUTTON_SPACING.y
        + if page_count > 1 { FOOTER_HEIGHT } else { 1.5 };
    let background_size = Vec2::new(panel_size.x, height * unit);
    painter.shapes.draw_panel(
        UiLayer::Menu,
        to_screen(0.0, height / 2.0),
        background_size,
        6.0 * unit,
    );
    let (title, size) = fit_text(&story.title, 56.0, 5.4);
    painter
        .labels
        .draw_text(title, to_screen(0.0, 6.5), 2.0 * panel_size.x, size * unit);
    let status = connection.as_deref().map(describe_connection);
    let text = status.map_or("Tap an arc to jump to it", |status| status.1);
    if let Some((severity, _)) = status {
        let start_x = -0.25 * 3.6 * text.len() as f32;
        painter.shapes.draw_disc(
            UiLayer::Menu,
            to_screen(start_x - 1.0, 13.5),
            1.5 * unit,
            get_severity_colour(severity),
            1.0,
        );
        painter.labels.draw_left_aligned_text(
            text,
            to_screen(start_x + 2.0, 13.5),
            panel_size.x,
            3.6 * unit,
        );
    } else {
        painter
            .labels
            .draw_text(text, to_screen(0.0, 13.5), panel_size.x, 3.6 * unit);
    }

    for (index, &arc) in page.unwrap_or_default().iter().enumerate() {
        let column = (index % COLUMN_COUNT) as f32;
        let row = (index / COLUMN_COUNT) as f32;
        let centre = to_screen(
            (column - 0.5) * BUTTON_SPACING.x,
            HEADER_HEIGHT + row * BUTTON_SPACING.y + BUTTON_SIZE.y / 2.0,
        );
        let name = story.arcs.name(arc);
        let is_playing = session.state().is_playing(arc);
        draw_arc_button(&mut painter, (arc.index(), name), is_playing, centre, unit);
    }
    for page_index in (0..page_count.min(12)).filter(|_| page_count > 1) {
        let offset_x = 4.0 * (page_index as f32 - (page_count.min(12) - 1) as f32 / 2.0);
        let opacity = if page_index == page_turn_count % page_count {
            1.0
        } else {
            0.25
        };
        painter.shapes.draw_disc(
            UiLayer::Menu,
            to_screen(offset_x, height - 3.6),
            1.1 * unit,
            DARK_BROWN,
            opacity,
        );
    }

    let offset_x = -painter.settings.get_handedness_sign() * (panel_size.x / unit / 2.0 + 8.5);
    let mut button_slots =
        (0..4_u8).map(|row| (to_screen(offset_x, 6.8 + 16.0 * f32::from(row)), 6.5 * unit));
    let mut draw_side_button = |button, icon: icons::Icon, colour| {
        if let Some((centre, radius)) = button_slots.next() {
            painter.draw_badge(UiLayer::Menu, icon, colour, (centre, radius));
            painter
                .hit_areas
                .add_disc(button, UiLayer::Menu, centre, radius);
        }
    };
    draw_side_button(ButtonId::Close, icons::draw_cross, PINK);
    draw_side_button(ButtonId::Restart, icons::draw_restart, PURPLE);
    if scan_loader.is_some() && *screen.get() == AppScreen::Camera {
        draw_side_button(
            ButtonId::Designer(DesignerButton::Scan),
            icons::draw_qr_code,
            PURPLE,
        );
    }
    match (page_turn_count + 1).is_multiple_of(page_count) {
        _ if page_count == 1 => {}
        true => draw_side_button(ButtonId::PreviousPage, icons::draw_previous_page, BLUE),
        false => draw_side_button(ButtonId::NextPage, icons::draw_next_page, BLUE),
    }
}

fn draw_arc_button(
    painter: &mut UiPainter,
    (index, name): (usize, &str),
    is_playing: bool,
    position: Vec2,
    unit: f32,
) {
    let style = ShapeStyle::new(if is_playing { GOLD } else { LIGHT_BLUE }, 1.0, 1.0);
    painter
        .shapes
        .draw_rect(UiLayer::Menu, position, BUTTON_SIZE * unit, 0.0, style);
    // Add an icon, because colour alone is not accessible.
    let icon_width = if is_playing { 5.0 } else { 0.0 };
    if is_playing {
        let centre = position + Vec2::X * (4.6 - BUTTON_SIZE.x / 2.0) * unit;
        painter
            .shapes
            .draw_disc(UiLayer::Menu, centre, 2.9 * unit, PURPLE, 1.0);
        let disc = (centre, 3.2 * unit);
        icons::draw_icon(
            icons::draw_play,
            &mut painter.shapes,
            UiLayer::Menu,
            disc,
            PURPLE,
        );
    }
    let (name, size) = fit_text(name, BUTTON_SIZE.x - 4.0 - icon_width, 4.2);
    let text_centre = position + Vec2::X * 0.55 * icon_width * unit;
    painter
        .labels
        .draw_text(name, text_centre, 2.0 * BUTTON_SIZE.x * unit, size * unit);
    let button = ButtonId::Designer(DesignerButton::Jump(index));
    let size = BUTTON_SIZE * unit;
    painter
        .hit_areas
        .add_rectangle(button, UiLayer::Menu, position, size, size.y / 2.0);
}

/// Returns the text and font size that fit one line of `width`. The font shrinks first; then the
/// middle is elided, because names often share a prefix.
fn fit_text(text: &str, width: f32, size: f32) -> (String, f32) {
    const CHARACTER_WIDTH: f32 = 0.56;
    let characters: Vec<_> = text.chars().collect();
    let min_size = 0.7 * size;
    let max_length = (width / (CHARACTER_WIDTH * min_size)) as usize;
    if characters.len() <= max_length {
        let fitted_size = width / (CHARACTER_WIDTH * characters.len() as f32);
        return (text.to_owned(), size.min(fitted_size));
    }
    let prefix = &characters[..max_length / 2];
    let suffix = &characters[characters.len() + 1 - max_length / 2..];
    let truncated_text = [prefix, &['.'; 3], suffix].concat();
    (truncated_text.into_iter().collect(), min_size)
}
