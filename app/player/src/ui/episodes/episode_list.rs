//! The episode list. Each episode is drawn as a toy theatre with its director's picture.

use bevy::prelude::*;
use picnic_locale::{estimate_text_length, tr};
use picnic_story::{Episode, Id, StoryObject};

use super::premiere::CURTAIN_COLOUR;
use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::scene::ease_out_back;
use crate::schedule::{AppScreen, AppSystems, TrackingStatus};
use crate::session::{EpisodeLibrary, SessionView, StoryCatalog};
use crate::ui::drawing::domino::OrientedRect;
use crate::ui::drawing::mesh_page::MeshPage;
use crate::ui::drawing::shapes::ShapeStyle;
use crate::ui::drawing::{UiPainter, hosts, icons};
use crate::ui::menu::{
    Menu, MenuNavigator, MenuPressed, MenuSystems, create_menu_root, is_modal_closed, open_on_press,
};
use crate::ui::theme::{BLUE, DARK_BROWN, GOLD, GREEN, WOOD_COLOUR};

const EPISODES_PER_PAGE: usize = 6;
/// The size of one theatre with its title, in page units.
const CELL_SIZE: Vec2 = Vec2::new(50.0, 44.0);
/// An episode's colour is stable, so that a child who cannot read can recognise it.
const CURTAIN_COLOURS: [[u8; 3]; 6] = [
    CURTAIN_COLOUR,
    [52, 132, 196],
    [60, 160, 92],
    [146, 84, 190],
    [238, 124, 44],
    [232, 88, 150],
];
const SPOTLIGHT_COLOUR: [u8; 3] = [255, 240, 190];

pub(super) fn plugin(app: &mut App) {
    let draw_open_button = draw_open_button.run_if(is_modal_closed);
    let open_list = open_on_press(Menu::Episodes, |press| {
        press.button == ButtonId::Episodes && !press.is_long_press
    });
    app.add_systems(OnEnter(Menu::Episodes), spawn_episode_list)
        .add_systems(
            Update,
            (
                open_list.in_set(MenuSystems::HandlePresses),
                (draw_open_button, draw_episode_list).in_set(AppSystems::LayoutUi),
            ),
        );
}

#[derive(Component, Default)]
struct EpisodeList {
    page_turn_count: usize,
    elapsed_seconds: f32,
}

fn spawn_episode_list(mut commands: Commands) {
    commands
        .spawn((create_menu_root(Menu::Episodes), EpisodeList::default()))
        .observe(handle_press);
}

fn handle_press(
    press: On<MenuPressed>,
    mut list: Single<&mut EpisodeList>,
    mut navigator: MenuNavigator,
) {
    match press.button {
        ButtonId::NextPage => list.page_turn_count += 1,
        ButtonId::Episode(_) | ButtonId::Close => navigator.open(Menu::Closed),
        _ => {}
    }
}

/// Draws the button that opens the list, before and after a game.
fn draw_open_button(
    (session, episodes, screen): (SessionView, Res<EpisodeLibrary>, Res<State<AppScreen>>),
    tracking: Res<TrackingStatus>,
    mut painter: UiPainter,
) {
    let is_between_games =
        session.has_ended() || session.view().domino_game().is_none() && !tracking.is_lost;
    let has_episodes = episodes.iter_for_story(session.story()).next().is_some();
    if is_between_games
        && screen.has_started()
        && has_episodes
        && session.replayed_episode().is_none()
    {
        let centre = painter.get_opposite_top_corner();
        let unit = painter.projection.ui_unit();
        painter.draw_badge(
            UiLayer::Tray,
            icons::draw_clapperboard,
            CURTAIN_COLOUR,
            (centre, 8.5 * unit),
        );
        painter
            .hit_areas
            .add_disc(ButtonId::Episodes, UiLayer::Tray, centre, 8.5 * unit);
    }
}

fn draw_episode_list(
    session: SessionView,
    episodes: Res<EpisodeLibrary>,
    catalog: Res<StoryCatalog>,
    mut painter: UiPainter,
    mut list: Single<&mut EpisodeList>,
) {
    list.elapsed_seconds += painter.time.delta_secs();
    let page_turn_count = list.page_turn_count;
    let story = session.story();
    let safe_area = painter.projection.safe_area();
    let is_portrait = safe_area.height() > safe_area.width();
    let (column_count, size, grid_centre) = match is_portrait {
        true => (2, Vec2::new(108.0, 166.0), Vec2::new(0.0, 11.0)),
        false => (3, Vec2::new(182.0, 94.0), Vec2::new(-11.0, 0.0)),
    };
    let page = MeshPage::draw_background(&mut painter, size);
    let row_count = EPISODES_PER_PAGE / column_count;
    let compute_cell_centre = |column: f32, row: usize| {
        let cell = Vec2::new(column, row as f32 - (row_count - 1) as f32 / 2.0);
        let position = grid_centre + cell * CELL_SIZE;
        page.to_screen(position.x, position.y)
    };
    for row in 0..row_count {
        let board_size = Vec2::new(column_count as f32 * CELL_SIZE.x, 3.0) * page.unit;
        let position = compute_cell_centre(0.0, row) + Vec2::Y * 9.5 * page.unit;
        painter.shapes.draw_rect(
            UiLayer::Menu,
            position,
            board_size,
            0.0,
            ShapeStyle::new(WOOD_COLOUR, 1.0, 1.0),
        );
    }

    let page_count = episodes
        .iter_for_story(story)
        .count()
        .div_ceil(EPISODES_PER_PAGE)
        .max(1);
    let visible_episodes = episodes
        .iter_for_story(story)
        .enumerate()
        .skip(page_turn_count % page_count * EPISODES_PER_PAGE);
    let host = hosts::find_first_host(story);
    for (slot_index, (episode_index, episode)) in
        visible_episodes.take(EPISODES_PER_PAGE).enumerate()
    {
        let column = (slot_index % column_count) as f32 - (column_count - 1) as f32 / 2.0;
        let base_position =
            compute_cell_centre(column, slot_index / column_count) + Vec2::Y * 8.0 * page.unit;
        let picture = episode
            .signature()
            .and_then(|name| story.objects.find(name));
        let scale =
            ease_out_back(0.4 + list.elapsed_seconds / 0.3 - 0.12 * slot_index as f32).max(0.01);
        draw_theatre(
            &mut painter,
            (base_position, scale * page.unit),
            select_curtain_colour(episode),
            picture.or(host),
        );
        // The hit area covers the theatre, its badge and its title.
        let centre = base_position - Vec2::Y * 7.5 * page.unit;
        let size = Vec2::new(48.0, 41.0) * page.unit;
        painter.hit_areas.add_rectangle(
            ButtonId::Episode(episode_index),
            UiLayer::Menu,
            centre,
            size,
            0.0,
        );

        let title = catalog
            .translate_caption(episode.title(), &painter.settings)
            .to_owned();
        let lines = [
            Some(title),
            episode
                .director
                .as_ref()
                .map(|name| tr!(painter.texts, "by {name}", name = name)),
        ];
        for (text, offset_y) in lines.into_iter().flatten().zip([6.2, 10.8]) {
            let height = (88.0 / estimate_text_length(&text)).clamp(2.0, 4.2) * page.unit;
            let position = base_position + Vec2::Y * offset_y * page.unit;
            painter
                .labels
                .draw_text(text, position, 1.2 * CELL_SIZE.x * page.unit, height);
        }
    }
    let corner = size / 2.0 - 12.0;
    painter.draw_button(
        ButtonId::Close,
        page.to_screen(corner.x, -corner.y),
        8.0 * page.unit,
    );
    if page_count > 1 {
        let offset_x = if is_portrait { -corner.x } else { corner.x };
        let position = page.to_screen(offset_x, if is_portrait { -corner.y } else { corner.y });
        let icon = match (page_turn_count + 1).is_multiple_of(page_count) {
            true => icons::draw_previous_page,
            false => icons::draw_next_page,
        };
        painter.draw_badge(UiLayer::Menu, icon, BLUE, (position, 8.0 * page.unit));
        painter
            .hit_areas
            .add_disc(ButtonId::NextPage, UiLayer::Menu, position, 8.0 * page.unit);
    }
}

fn select_curtain_colour(episode: &Episode) -> [u8; 3] {
    let bytes = episode.scene_names().flat_map(str::bytes);
    CURTAIN_COLOURS[bytes.map(usize::from).sum::<usize>() % CURTAIN_COLOURS.len()]
}

fn draw_theatre(
    painter: &mut UiPainter,
    (base_position, unit): (Vec2, f32),
    curtain_colour: [u8; 3],
    portrait_object: Option<Id<StoryObject>>,
) {
    let to_screen = |x: f32, y: f32| base_position + Vec2::new(x, -y) * unit;
    let fold_colour = curtain_colour.map(|channel| channel - channel / 4);
    let mut draw_part = |(x, y), size: (f32, f32), colour, roundness| {
        let size = Vec2::from(size) * unit;
        let style = ShapeStyle::new(colour, 1.0, roundness);
        painter
            .shapes
            .draw_rect(UiLayer::Menu, to_screen(x, y), size, 0.0, style);
    };
    draw_part((0.0, 14.0), (42.0, 28.0), GOLD, 0.25);
    draw_part((0.0, 14.0), (38.0, 24.0), DARK_BROWN, 0.15);
    draw_part((0.0, 12.8), (21.5, 21.5), SPOTLIGHT_COLOUR, 1.0);
    for side in [-1.0, 1.0] {
        for (offset_x, length) in [(11.6, 13.0), (14.4, 19.0), (17.2, 24.0)] {
            let centre = (side * offset_x, 26.0 - length / 2.0);
            draw_part(centre, (3.8, length), fold_colour, 1.0);
            draw_part(centre, (2.4, length - 1.2), curtain_colour, 1.0);
        }
    }
    for scallop in -2..=2_i8 {
        draw_part(
            (7.6 * f32::from(scallop), 24.6),
            (8.0, 4.2),
            curtain_colour,
            1.0,
        );
    }
    if let Some(object) = portrait_object {
        let rect = OrientedRect {
            layer: UiLayer::Menu,
            centre: to_screen(0.0, 12.4),
            size: Vec2::splat(16.5 * unit),
            angle: 0.08 * painter.sample_pulse(3.0),
        };
        painter.draw_portrait(object, rect);
    }
    painter.draw_badge(
        UiLayer::Menu,
        icons::draw_play,
        GREEN,
        (to_screen(18.5, 4.0), 5.2 * unit),
    );
}
