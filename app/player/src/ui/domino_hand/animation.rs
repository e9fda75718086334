//! Animates the hand: rising, sinking, dealing, dragging and the flight of a laid tile.

use bevy::prelude::*;
use picnic_gestures::Gesture;
use picnic_story::{StoryEvent, Tile};

use super::layout::HandLayout;
use crate::input::{GestureState, HitTargets};
use crate::scene::{StageContext, Tray};
use crate::session::{ModalState, StoryEventMessage};

/// Durations of the hand's rise, a laid tile's flight and the feedback for a rejected tile.
const RISE_SECONDS: f32 = 0.3;
pub(super) const FLIGHT_SECONDS: f32 = 0.45;
pub(super) const REJECTION_SECONDS: f32 = 2.2;

#[derive(Resource, Default)]
pub(crate) struct DominoHand {
    pub(super) tiles: Vec<HandTile>,
    pub(super) tile_size: Vec2,
    /// The centre of the match target.
    pub(super) match_target: Vec2,
    pub free_area: Rect,
    /// From 0 (hidden) to 1 (fully shown).
    pub(super) rise_fraction: f32,
    pub is_open: bool,
    /// Seconds for which the hand has been open since the deal.
    pub(super) seconds_since_deal: f32,
    /// The last laid tile, and the seconds since it was laid.
    pub(super) flying_tile: Option<(HandTile, f32)>,
    /// The last rejected tile, which may be a printed one, and the seconds since its rejection.
    pub(super) rejected_tile: Option<(Tile, f32)>,
}

#[derive(Clone, Copy)]
pub(super) struct HandTile {
    pub tile: Tile,
    pub slot: Vec2,
    pub position: Vec2,
    pub is_dragged: bool,
}

impl DominoHand {
    /// Returns true if the hand occupies the edge of the screen.
    pub fn is_visible(&self) -> bool {
        self.rise_fraction > 0.0
    }

    /// Returns the part of `area` that has no tiles.
    pub fn compute_free_area(&self, area: Rect) -> Rect {
        if self.is_open {
            area.intersect(self.free_area)
        } else {
            area
        }
    }
}

/// The hand and the tray share the bottom row.
pub(super) fn lower_tray(hand: Res<DominoHand>, mut tray: ResMut<Tray>) {
    tray.lowered_fraction = hand.rise_fraction;
}

pub(super) fn animate_hand(
    context: StageContext,
    (gestures, targets, modal): (Res<GestureState>, Res<HitTargets>, ModalState),
    mut events: MessageReader<StoryEventMessage>,
    mut hand: ResMut<DominoHand>,
) {
    let hand = &mut *hand;
    let delta_seconds = context.time.delta_secs();
    hand.flying_tile = (hand
        .flying_tile
        .map(|(entry, age)| (entry, age + delta_seconds)))
    .filter(|entry| entry.1 < FLIGHT_SECONDS);
    hand.rejected_tile = (hand
        .rejected_tile
        .map(|(entry, age)| (entry, age + delta_seconds)))
    .filter(|entry| entry.1 < REJECTION_SECONDS);
    for event in events.read() {
        match **event {
            StoryEvent::HandDealt => (hand.seconds_since_deal, hand.rejected_tile) = (0.0, None),
            StoryEvent::TileRejected(tile) => hand.rejected_tile = Some((tile, 0.0)),
            StoryEvent::TilePlaced(tile) | StoryEvent::TilePlacedByDirector(tile) => {
                let laid_index = hand
                    .tiles
                    .iter()
                    .position(|hand_tile| hand_tile.tile == tile);
                hand.flying_tile = laid_index.map(|index| (hand.tiles.remove(index), 0.0));
                hand.rejected_tile = None;
            }
            _ => {}
        }
    }

    let stage = context.session.view();
    let projection = &*context.projection;
    let tiles = stage
        .domino_game()
        .map_or(&[][..], |game_state| game_state.hand());
    let is_unobstructed =
        stage.choices().is_empty() && !context.tracking.is_lost() && !modal.is_open();
    hand.is_open = is_unobstructed
        && !tiles.is_empty()
        && stage
            .domino_game()
            .is_some_and(|game_state| game_state.is_open());
    hand.rise_fraction = (hand.rise_fraction
        + if hand.is_open {
            delta_seconds
        } else {
            -delta_seconds
        } / RISE_SECONDS)
        .clamp(0.0, 1.0);
    if !hand.is_open {
        // Keep the layout while the hand sinks; it is recomputed when the hand next opens.
        if !hand.is_visible() {
            hand.tiles.clear();
        }
        return;
    }
    hand.seconds_since_deal += delta_seconds;

    let layout = HandLayout::new(
        tiles.len(),
        projection.safe_area(),
        projection.safe_area().max.y,
        projection.ui_unit(),
    );
    (hand.tile_size, hand.match_target, hand.free_area) =
        (layout.tile_size, layout.match_target, layout.free_area);
    let previous_tiles = std::mem::take(&mut hand.tiles);
    for (&tile, slot) in tiles.iter().zip(layout.slots) {
        let position = (previous_tiles
            .iter()
            .find(|hand_tile| hand_tile.tile == tile))
        .map_or(slot, |hand_tile| hand_tile.position);
        hand.tiles.push(HandTile {
            tile,
            slot,
            position: position.lerp(slot, context.compute_smoothing(12.0)),
            is_dragged: false,
        });
    }
    if let Some(Gesture::Dragging { prop, position, .. }) =
        gestures.get_gesture(context.time.elapsed_secs_f64())
        && let Some(tile) = targets.find_tile_by_name(prop)
        && let Some(hand_tile) = hand
            .tiles
            .iter_mut()
            .find(|hand_tile| hand_tile.tile == tile)
    {
        (hand_tile.position, hand_tile.is_dragged) = (position.into(), true);
    }
}
