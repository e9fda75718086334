//! The hand of dominoes, the match target and the take-back button.

mod animation;
mod layout;

use std::f32::consts::PI;

pub(crate) use animation::DominoHand;
use animation::{FLIGHT_SECONDS, HandTile, REJECTION_SECONDS};
use bevy::prelude::*;
use picnic_story::{ChainLink, HintLevel, Input, TileHalf};

use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::scene::{DominoChain, ease_out_back};
use crate::schedule::{AppSystems, StoryState};
use crate::session::SessionView;
use crate::ui::drawing::domino::{MATCH_COLOUR, OrientedRect};
use crate::ui::drawing::shapes::ShapeStyle;
use crate::ui::drawing::{UiPainter, icons};
use crate::ui::hud::touch_feedback;
use crate::ui::theme::{BLUE, CREAM, DARK_BROWN, GOLD};

/// The delay between dealing two tiles, and the duration of each tile's animation.
const DEAL_INTERVAL_SECONDS: f32 = 0.08;
const DEAL_SECONDS: f32 = 0.45;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DominoHand>()
        .add_systems(
            OnEnter(StoryState::Loaded),
            |mut hand: ResMut<DominoHand>| *hand = default(),
        )
        .add_systems(
            Update,
            (
                animation::lower_tray.in_set(AppSystems::HandleRequests),
                animation::animate_hand.in_set(AppSystems::UpdateTransforms),
            ),
        )
        .add_systems(Update, draw_hand.in_set(AppSystems::LayoutUi));
}

fn draw_hand(
    (hand, chain): (Res<DominoHand>, Res<DominoChain>),
    session: SessionView,
    mut painter: UiPainter,
) {
    let Some(game_state) = session.view().domino_game() else {
        return;
    };
    if let Some((hand_tile, age)) = hand.flying_tile {
        let progress = EaseFunction::SmoothStep.sample_clamped(age / FLIGHT_SECONDS);
        let end = chain
            .get_end_position()
            .map_or(hand_tile.position, |position| {
                painter.projection.project(position)
            });
        let arc_offset = Vec2::NEG_Y * 1.3 * hand.tile_size.y * (PI * progress).sin();
        let rect = OrientedRect {
            layer: UiLayer::Menu,
            centre: hand_tile.position.lerp(end, progress)
                + arc_offset * painter.settings.get_motion_scale(),
            size: hand.tile_size * 1.1.lerp(0.5, progress),
            angle: 0.0,
        };
        painter.draw_domino(game_state.match_rule(), hand_tile.tile, rect);
    }
    if !hand.is_visible() {
        return;
    }
    // Ignore taps until the hand has fully risen; they were aimed at the previous screen.
    let is_ready = hand.is_open && hand.rise_fraction >= 1.0;
    let hint = session.hints.hint();
    let get_hint_level =
        |input| (hint.filter(|hint| hint.action.input == input)).map(|hint| hint.level);
    for (index, hand_tile) in hand.tiles.iter().enumerate() {
        let input = Input::Tile(hand_tile.tile);
        let deal_progress = compute_deal_progress(&hand, index);
        if deal_progress <= 0.0 {
            continue;
        }
        let mut rect = compute_tile_rect(&painter, &hand, hand_tile, deal_progress);
        if let Some(hint_level) = get_hint_level(input) {
            // The highest hint level shows a large picture to tap, which here is the tile.
            if hint_level == HintLevel::OfferTap && !hand_tile.is_dragged {
                let inward_direction =
                    (painter.projection.screen_size / 2.0 - rect.centre).normalize_or_zero();
                rect.centre += 0.4 * rect.size.y * inward_direction;
                (rect.size, rect.layer) = (1.3 * rect.size, UiLayer::Menu);
            }
            draw_glow(&mut painter, rect);
        }
        painter.draw_domino(game_state.match_rule(), hand_tile.tile, rect);
        draw_deal_sparkles(&mut painter, rect, deal_progress);
        if is_ready && deal_progress >= 1.0 {
            // An animating tile keeps the hit area of its slot.
            let button = ButtonId::StoryInput(input);
            let corner_radius = 0.17 * hand.tile_size.y;
            let hinted_area = (get_hint_level(input) == Some(HintLevel::OfferTap)
                && !hand_tile.is_dragged)
                .then_some((rect.layer, rect.centre, rect.size));
            for (layer, centre, size) in [(UiLayer::Tray, hand_tile.slot, hand.tile_size)]
                .into_iter()
                .chain(hinted_area)
            {
                painter
                    .hit_areas
                    .add_rectangle(button, layer, centre, size, corner_radius);
            }
        }
    }
    let last_link = game_state.build_chain(session.story()).pop();
    if let Some(link) = last_link.filter(|_| hand.is_open) {
        let half = match link {
            ChainLink::Placed(tile) | ChainLink::SceneEnds(tile) => tile.right,
            ChainLink::Cast(half) => half,
        };
        let is_hinted = hint.is_some_and(|hint| matches!(hint.action.input, Input::Tile(_)));
        draw_match_target(&mut painter, &hand, half, is_hinted);
    }
    if game_state.can_take_back() {
        let centre = painter.get_opposite_top_corner();
        let radius = 8.5 * painter.projection.ui_unit() * ease_out_back(hand.rise_fraction);
        painter.draw_badge(UiLayer::Tray, icons::draw_undo, BLUE, (centre, radius));
        if is_ready {
            painter.hit_areas.add_disc(
                ButtonId::StoryInput(Input::TakeBack),
                UiLayer::Tray,
                centre,
                radius,
            );
        }
    }
}

/// Returns the progress of the deal animation of tile `index`; 1 or more when finished.
fn compute_deal_progress(hand: &DominoHand, index: usize) -> f32 {
    (hand.seconds_since_deal - DEAL_INTERVAL_SECONDS * index as f32) / DEAL_SECONDS
}

fn compute_tile_rect(
    painter: &UiPainter,
    hand: &DominoHand,
    hand_tile: &HandTile,
    deal_progress: f32,
) -> OrientedRect {
    let mut rect = OrientedRect {
        layer: UiLayer::Tray,
        centre: hand_tile.position
            + Vec2::Y * 1.3 * hand.tile_size.y * (1.0 - hand.rise_fraction).powi(2),
        size: hand.tile_size * ease_out_back(hand.rise_fraction.min(deal_progress)).max(0.01),
        angle: 0.0,
    };
    if !painter.settings.is_motion_reduced {
        let remaining_fraction = 1.0 - EaseFunction::CubicOut.sample_clamped(deal_progress);
        rect.centre = rect
            .centre
            .lerp(painter.projection.screen_size / 2.0, remaining_fraction);
        rect.angle = -4.0 * remaining_fraction;
    }
    if hand_tile.is_dragged {
        (rect.layer, rect.size) = (UiLayer::Menu, 1.1 * rect.size);
    } else if let Some((_, age)) = hand
        .rejected_tile
        .filter(|rejection| rejection.0 == hand_tile.tile && rejection.1 < 1.0)
    {
        // A rejected tile moves inward, wobbles and returns.
        let amplitude = (PI * age).sin() * painter.settings.get_motion_scale();
        let inward_direction =
            (painter.projection.screen_size / 2.0 - rect.centre).normalize_or_zero();
        rect.centre += 0.6 * hand.tile_size.y * amplitude * inward_direction;
        (rect.layer, rect.angle) = (UiLayer::Menu, 0.17 * amplitude * (19.0 * age).sin());
    }
    rect
}

/// Draws stars as a dealt tile settles.
fn draw_deal_sparkles(painter: &mut UiPainter, rect: OrientedRect, deal_progress: f32) {
    let length = 0.3 * rect.size.y * (PI * (deal_progress - 0.6).clamp(0.0, 1.0)).sin();
    for (corner, colour) in [
        (Vec2::new(-0.5, -0.5), GOLD),
        (Vec2::new(0.42, -0.65), CREAM),
    ] {
        if length > 0.5 {
            let position = rect.to_screen(corner);
            touch_feedback::draw_star(
                &mut painter.shapes,
                UiLayer::Foreground,
                position,
                length,
                deal_progress,
                colour,
            );
        }
    }
}

fn draw_glow(painter: &mut UiPainter, rect: OrientedRect) {
    let margin = (0.13 + 0.03 * painter.sample_pulse(5.0)) * rect.size.y;
    let centre = rect.centre + Vec2::Y * 0.035 * rect.size.y;
    for (margin_scale, colour) in [(1.35, DARK_BROWN), (1.25, CREAM), (1.0, GOLD)] {
        let style = ShapeStyle::new(colour, 1.0, 0.5);
        painter.draw_rounded_rect(
            OrientedRect { centre, ..rect },
            margin_scale * margin,
            style,
        );
    }
}

/// Draws the open end of the chain with an arrow toward the tiles. After a rejected tile it grows
/// and shows a question mark.
fn draw_match_target(painter: &mut UiPainter, hand: &DominoHand, half: TileHalf, is_hinted: bool) {
    let prompt_scale = (hand.rejected_tile).map_or(0.0, |(_, age)| {
        ease_out_back(age.min(REJECTION_SECONDS - age) / 0.3)
    });
    let side_length = hand.tile_size.y
        * ease_out_back(hand.rise_fraction).max(0.01)
        * (1.0 + 0.12 * prompt_scale);
    let rect = OrientedRect {
        layer: UiLayer::Tray,
        centre: hand.match_target - Vec2::Y * 0.1 * side_length * prompt_scale,
        size: Vec2::splat(side_length),
        angle: 0.0,
    };
    if is_hinted {
        draw_glow(painter, rect);
    }
    let arrow_tip = OrientedRect {
        centre: rect.to_screen(Vec2::X * (0.42 + 0.025 * painter.sample_pulse(5.0))),
        size: 0.36 * rect.size,
        angle: PI / 4.0,
        ..rect
    };
    painter.draw_rounded_rect(
        arrow_tip,
        0.025 * side_length,
        ShapeStyle::new(DARK_BROWN, 0.35, 0.4),
    );
    painter.draw_blank_tile(rect, [GOLD, [204, 122, 32]]);
    painter.draw_rounded_rect(arrow_tip, 0.0, ShapeStyle::new(GOLD, 1.0, 0.3));
    let size = 0.88 * rect.size;
    painter.draw_rounded_rect(
        rect,
        -0.06 * side_length,
        ShapeStyle::new(MATCH_COLOUR, 1.0, 0.28),
    );
    painter.draw_tile_half(half, OrientedRect { size, ..rect });
    if prompt_scale > 0.0 {
        let badge = (
            rect.to_screen(Vec2::new(0.3, -0.72)),
            0.32 * side_length * prompt_scale,
        );
        painter.draw_badge(UiLayer::Menu, icons::draw_question_mark, BLUE, badge);
    }
}
