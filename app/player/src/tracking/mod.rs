//! The tracker's results: the camera's pose, tracking loss, printed mats, cards and tiles, and
//! real objects.

mod cards;
mod mat_selection;
mod pan;
mod projection;
mod real_objects;
mod stage_warp;
mod tile_placement;
mod tiles;
mod tracking_state;

use bevy::prelude::*;
pub(crate) use cards::CardTracker;
pub(crate) use pan::PanZoom;
use picnic_vision::{MarkerImage, Viewpoint};
pub(crate) use projection::{ViewProjection, compute_marker_pose};
pub(crate) use real_objects::{RELEASE_TIMEOUT_SECONDS, RealObjects};
pub(crate) use stage_warp::StageWarp;
pub(crate) use tile_placement::TilePlacementDetector;
pub(crate) use tiles::is_tile_tracking_needed;
pub(crate) use tracking_state::TrackingState;

use crate::schedule::{AppSystems, StoryState, TrackingStatus};
use crate::session::StoryCatalog;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<TrackingState>()
        .init_resource::<ViewProjection>()
        .insert_resource(PanZoom::NONE)
        .add_plugins((
            mat_selection::plugin,
            cards::plugin,
            real_objects::plugin,
            tiles::plugin,
        ))
        .add_systems(OnEnter(StoryState::Loaded), set_tracked_markers)
        .add_systems(
            Update,
            tracking_state::advance_tracking_timers.in_set(AppSystems::UpdateCamera),
        )
        .add_systems(PostUpdate, publish_tracking_status);
}

/// The viewpoint of a user seated at the virtual table, for a 16:9 screen.
pub(crate) const DEFAULT_VIEWPOINT: Viewpoint = Viewpoint {
    distance: 1.2,
    tilt: 0.96,
    orbit: 0.0,
    target: [0.0, 0.04, -0.125],
};

/// Returns the factor on [`DEFAULT_VIEWPOINT`]'s distance at which the whole stage of `mat` fits
/// `screen_size`.
pub(crate) fn compute_distance_scale(mat: &MarkerImage, screen_size: Vec2) -> f32 {
    let required_extent = Vec2::new(0.9, 0.5625 * (mat.aspect_ratio() / 0.75).clamp(1.0, 2.5));
    (required_extent * screen_size.max_element() / screen_size).max_element()
}

fn set_tracked_markers(catalog: Res<StoryCatalog>, mut tracking: ResMut<TrackingState>) {
    let (marker_slots, tile_slots) =
        (catalog.current_marker_slots()).split_at(1 + catalog.current_story().cards.len());
    (tracking.marker_slots, tracking.tile_slots) = (marker_slots.to_vec(), tile_slots.to_vec());
}

fn publish_tracking_status(tracking: Res<TrackingState>, mut status: ResMut<TrackingStatus>) {
    status.is_lost = tracking.is_lost();
}
