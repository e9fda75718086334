//! Converts the placement of a paper tile on the mat to a story input.

use bevy::prelude::*;
use picnic_story::{ChainLink, DominoGameState, Input};
use picnic_vision::Pose;

use super::TrackingState;
use super::projection::{compute_camera_from_marker, intersect_table};
use super::tile_placement::{TileEndpoints, TilePlacementDetector};
use crate::schedule::{AppSystems, StoryState};
use crate::session::{ModalState, SessionControl, StorySession};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TilePlacementDetector>()
        .add_systems(OnEnter(StoryState::Loaded), reset_tile_detector)
        .add_systems(Update, track_tiles.in_set(AppSystems::RecognizeGestures));
}

/// Returns true if the tracker must search for tiles.
pub(crate) fn is_tile_tracking_needed(session: &StorySession) -> bool {
    get_paper_game(session).is_some()
}

/// Returns the current domino game if it uses paper tiles and its hand is not empty.
fn get_paper_game(session: &StorySession) -> Option<&DominoGameState> {
    (session.view().domino_game()).filter(|game| game.is_paper() && !game.hand().is_empty())
}

fn reset_tile_detector(session: Res<StorySession>, mut detector: ResMut<TilePlacementDetector>) {
    *detector = TilePlacementDetector::new(session.story().deck().len());
}

fn track_tiles(
    time: Res<Time>,
    tracking: Res<TrackingState>,
    modal: ModalState,
    mut detector: ResMut<TilePlacementDetector>,
    mut session: SessionControl,
) {
    let Some(game) = get_paper_game(&session) else {
        return detector.clear_pending_tiles();
    };
    let get_endpoints = |tile| {
        compute_tile_endpoints(
            tracking.get_measured_mat_pose()?,
            tracking.get_tile_pose(tile)?,
        )
    };
    detector.update(time.delta_secs(), get_endpoints);
    if !game.is_open() || modal.is_stage_hidden() {
        return;
    }
    let (story, deck) = (session.story(), session.story().deck());
    let is_playable = |tile: usize| game.matches_last_scene(story, deck[tile]);
    let is_played = |tile: usize| {
        game.build_chain(story)
            .contains(&ChainLink::Placed(deck[tile]))
    };
    if let Some(tile) = detector
        .take_placed_tile(is_playable, is_played)
        .map(|tile| deck[tile])
    {
        session.try_input(Input::Tile(tile));
    }
}

/// Intersects the rays through a tile's ends with the mat plane, so the result is independent of
/// print scale.
fn compute_tile_endpoints(mat_pose: &Pose, tile_pose: &Pose) -> Option<TileEndpoints> {
    let world_from_camera = compute_camera_from_marker(mat_pose).inverse();
    let [left, right] = [-0.5, 0.5].map(|x| {
        let direction =
            world_from_camera.rotation * (compute_camera_from_marker(tile_pose) * (Vec3::X * x));
        Some(intersect_table(world_from_camera.translation.into(), direction)?.xz())
    });
    Some([left?, right?])
}
