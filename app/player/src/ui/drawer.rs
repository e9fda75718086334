//! The parent's drawer: pictures of the actions available now.

use bevy::prelude::*;
use picnic_locale::tr;
use picnic_story::{AvailableAction, Input};

use super::drawing::{UiPainter, action_button, hosts};
use super::menu::{Menu, MenuNavigator, MenuPressed, MenuSystems, create_menu_root, open_on_press};
use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::scene::ease_out_back;
use crate::schedule::{AppScreen, AppSystems, StoryState};
use crate::session::{ModalState, SessionView, StoryCatalog};
use crate::tracking::{TrackingState, ViewProjection};

const COLUMN_COUNT: usize = 2;
const ROW_COUNT: usize = 3;
/// The size of one picture with its title, in layout units.
const CELL_SIZE: Vec2 = Vec2::new(30.0, 30.5);
/// Interval between refreshes of the action list. Each refresh simulates every input.
const REFRESH_SECONDS: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    // The thumb that holds the phone may rest on the button, so a long press does not count.
    let open_drawer = open_on_press(Menu::Drawer, |press| {
        press.button == ButtonId::Drawer && !press.is_long_press
    });
    app.add_systems(OnEnter(Menu::Drawer), spawn_drawer)
        .add_systems(
            Update,
            (
                open_drawer.in_set(MenuSystems::HandlePresses),
                (draw_open_button, draw_drawer).in_set(AppSystems::LayoutUi),
            ),
        );
}

#[derive(Component, Default)]
struct DrawerState {
    actions: Vec<AvailableAction>,
    page_turn_count: usize,
    elapsed_seconds: f32,
    next_refresh_seconds: f32,
}

fn spawn_drawer(mut commands: Commands) {
    commands
        .spawn((
            create_menu_root(Menu::Drawer),
            DrawerState::default(),
            // The actions refer to the current story's objects.
            DespawnOnExit(StoryState::Loaded),
        ))
        .observe(handle_press);
}

fn handle_press(
    press: On<MenuPressed>,
    mut state: Single<&mut DrawerState>,
    mut navigator: MenuNavigator,
) {
    match press.button {
        ButtonId::NextPage | ButtonId::PreviousPage => state.page_turn_count += 1,
        ButtonId::ParentGate => navigator.open(Menu::Gate),
        _ => navigator.open(Menu::Closed),
    }
}

fn draw_open_button(
    screen: Res<State<AppScreen>>,
    session: SessionView,
    modal: ModalState,
    mut painter: UiPainter,
) {
    let is_exported = session.replayed_episode().is_some() && !session.can_exit_replay();
    if !modal.is_open() && !is_exported && screen.has_started() {
        let unit = painter.projection.ui_unit();
        painter.draw_button(ButtonId::Drawer, painter.get_top_corner(), 6.0 * unit);
    }
}

/// Returns the open drawer's layout unit and its size in pixels.
pub(super) fn compute_drawer_size(projection: &ViewProjection) -> (f32, Vec2) {
    let unit = projection
        .ui_unit()
        .min(projection.safe_area().height() / 100.0);
    (
        unit,
        (CELL_SIZE * Vec2::new(COLUMN_COUNT as f32, ROW_COUNT as f32) + 4.0) * unit,
    )
}

/// Returns the area beside or below the open drawer and its buttons.
pub(super) fn compute_free_area(projection: &ViewProjection, hand_sign: f32) -> Rect {
    let (unit, size) = compute_drawer_size(projection);
    let mut free_area = projection.safe_area();
    let occupied_size = size + Vec2::new(19.0, 3.0) * unit;
    if free_area.height() > free_area.width() {
        free_area.min.y += occupied_size.y;
    } else if hand_sign > 0.0 {
        free_area.max.x -= occupied_size.x;
    } else {
        free_area.min.x += occupied_size.x;
    }
    free_area
}

/// Removes each tap action whose picture is the same as a choice's.
fn remove_duplicate_taps(mut actions: Vec<AvailableAction>) -> Vec<AvailableAction> {
    let choices = actions
        .iter()
        .filter(|action| matches!(action.input, Input::Choose(_)));
    let choice_icons: Vec<_> = choices.filter_map(|action| action.icon_object).collect();
    let has_choice_icon = |action: &AvailableAction| {
        action
            .icon_object
            .is_some_and(|object| choice_icons.contains(&object))
    };
    actions.retain(|action| !(matches!(action.input, Input::Tap(_)) && has_choice_icon(action)));
    actions
}

fn draw_drawer(
    session: SessionView,
    (catalog, tracking): (Res<StoryCatalog>, Res<TrackingState>),
    mut painter: UiPainter,
    mut state: Single<&mut DrawerState>,
) {
    let page_turn_count = state.page_turn_count;
    let story = session.story();
    if state.elapsed_seconds >= state.next_refresh_seconds {
        state.actions = remove_duplicate_taps(session.state().list_available_actions(story));
        // Sort by arc, with actions that start no arc last.
        state
            .actions
            .sort_by_key(|action| action.arc.map_or(usize::MAX, |arc| arc.index()));
        state.next_refresh_seconds = state.elapsed_seconds + REFRESH_SECONDS;
    }
    state.elapsed_seconds += painter.time.delta_secs();

    let safe_area = painter.projection.safe_area();
    let (unit, size) = compute_drawer_size(&painter.projection);
    // A story that is waiting for its mat takes no input.
    let is_waiting = tracking.is_lost() && !session.has_ended();
    let actions = if is_waiting { &[][..] } else { &state.actions };
    let pages = actions.chunks(COLUMN_COUNT * ROW_COUNT);
    let page_count = pages.len();
    let mut pages = pages.cycle();
    let page = pages
        .nth(page_turn_count % page_count.max(1))
        .unwrap_or_default();
    let is_motion_reduced = painter.settings.is_motion_reduced;
    let open_fraction = if is_motion_reduced {
        1.0
    } else {
        ease_out_back(0.4 + state.elapsed_seconds / 0.3)
    };
    let inward_direction = Vec2::NEG_X * painter.settings.get_handedness_sign();
    let edge = painter.get_edge_position(2.0, safe_area.min.y + 2.0 * unit + size.y / 2.0);
    let centre = edge + inward_direction * size.x * (open_fraction - 0.5);
    let empty_row_count = ROW_COUNT - page.len().div_ceil(COLUMN_COUNT).max(1);
    let empty_size = Vec2::Y * CELL_SIZE.y * unit * empty_row_count as f32;
    let panel_centre = centre - empty_size / 2.0;
    painter
        .shapes
        .draw_panel(UiLayer::Menu, panel_centre, size - empty_size, 6.0 * unit);

    let language = catalog.get_language(&painter.settings);
    for (index, action) in page.iter().enumerate() {
        let cell = Vec2::new(
            (index % COLUMN_COUNT) as f32 - 0.5,
            (index / COLUMN_COUNT) as f32 - 1.0,
        );
        let position = centre + cell * CELL_SIZE * unit;
        painter.draw_action_button(
            &session,
            action,
            position - Vec2::Y * 2.4 * unit,
            12.0 * unit,
        );
        let title = action_button::format_title(&session, action, language, &painter.texts);
        let title_position = position + Vec2::Y * 12.6 * unit;
        painter
            .labels
            .draw_text(title, title_position, CELL_SIZE.x * unit, 3.7 * unit);
        painter.labels.limit_last_height(5.4 * unit);
    }
    if page.is_empty() {
        let offset_from_centre = |units: f32| panel_centre + Vec2::X * units * unit;
        if let Some(host) = hosts::find_first_host(story) {
            painter.draw_framed_portrait(
                host,
                UiLayer::Menu,
                (offset_from_centre(-16.0), 11.5 * unit),
            );
        }
        painter.labels.draw_announced_text(
            if is_waiting {
                tr!(painter.texts, "Find the mat first!")
            } else {
                tr!(painter.texts, "Enjoy the show!")
            },
            offset_from_centre(13.0),
            30.0 * unit,
            5.5 * unit,
        );
        painter.labels.limit_last_height(22.0 * unit);
    }
    let compute_button_position = |offset_y: f32| {
        centre + inward_direction * (size.x / 2.0 + 8.5 * unit) + Vec2::Y * offset_y * unit
    };
    let mut buttons = vec![ButtonId::Close, ButtonId::ParentGate];
    buttons.extend(catalog.can_browse().then_some(ButtonId::StoryPicker));
    if page_count > 1 {
        let is_last = (page_turn_count + 1).is_multiple_of(page_count);
        buttons.push(if is_last {
            ButtonId::PreviousPage
        } else {
            ButtonId::NextPage
        });
    }
    let compute_offset_y = |index: usize| 17.0 * index as f32 - 41.0;
    let first_y = compute_offset_y(0);
    let last_y = compute_offset_y(buttons.len() - 1);
    let toolbar_size = Vec2::new(15.0, 15.0 + last_y - first_y) * unit;
    painter.shapes.draw_panel(
        UiLayer::Menu,
        compute_button_position(first_y.midpoint(last_y)),
        toolbar_size,
        7.5 * unit,
    );
    for (index, button) in buttons.into_iter().enumerate() {
        painter.draw_button(
            button,
            compute_button_position(compute_offset_y(index)),
            6.5 * unit,
        );
    }
}
