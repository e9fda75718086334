//! Shows the camera feed or the virtual table behind the stage.

use bevy::prelude::*;
use picnic_platform::{CameraMode, DeviceLifecycle, TrackedFrame};

use super::table_rotation::TableRotation;
use super::virtual_table;
use crate::render::CameraBackground;
use crate::session::{StoryCatalog, StorySession};
use crate::tracking::{TrackingState, is_tile_tracking_needed};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum BackgroundSource {
    #[default]
    None,
    Camera,
    /// The virtual table, with the mat of this story index.
    VirtualTable(usize),
}

#[derive(Resource, Default)]
pub(super) struct BackgroundState {
    /// The camera's latest frame.
    pub tracked_frame: TrackedFrame,
    pub source: BackgroundSource,
}

pub(super) fn update_background(
    (window, catalog, session): (Single<&Window>, Res<StoryCatalog>, Res<StorySession>),
    table_rotation: Res<TableRotation>,
    mut lifecycle: NonSendMut<DeviceLifecycle>,
    mut tracking: ResMut<TrackingState>,
    mut backdrop: CameraBackground,
    mut state: ResMut<BackgroundState>,
) {
    let BackgroundState {
        tracked_frame,
        source,
    } = &mut *state;
    let next_source = match lifecycle.mode() {
        _ if !lifecycle.is_active() => BackgroundSource::None,
        CameraMode::AwaitingPermission => BackgroundSource::None,
        CameraMode::Live => BackgroundSource::Camera,
        CameraMode::VirtualTable(_) => {
            BackgroundSource::VirtualTable(catalog.get_index_and_count().0)
        }
    };
    let previous_source = std::mem::replace(source, next_source);
    lifecycle.set_tile_tracking(is_tile_tracking_needed(&session));
    // Polled for every source, so that a frame from before a pause is discarded.
    let is_new = lifecycle.poll_frame(tracked_frame);
    match next_source {
        BackgroundSource::VirtualTable(_) => {
            if next_source != previous_source {
                backdrop.show_virtual_table(&catalog.current_story().mat);
            }
            let screen_size = window.size().max(Vec2::ONE);
            let result =
                virtual_table::compute_tracking_result(&catalog, screen_size, &table_rotation);
            tracking.set_synthetic_result(screen_size, result);
        }
        BackgroundSource::Camera if next_source == previous_source => {
            if is_new {
                let (rotation, result) =
                    tracked_frame.rotate_upright(lifecycle.get_screen_rotation());
                backdrop.upload_frame(&mut tracked_frame.camera_frame);
                tracking.set_frame_result(&tracked_frame.camera_frame, rotation, result);
            }
        }
        BackgroundSource::Camera | BackgroundSource::None => {
            backdrop.clear();
            tracking.reset();
            if !lifecycle.is_started()
                || matches!(previous_source, BackgroundSource::VirtualTable(..))
            {
                tracking.clear_mat_detection();
            }
        }
    }
}
