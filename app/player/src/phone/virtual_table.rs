//! The camera at a phone's virtual table. Its pose is known, so nothing is tracked.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use picnic_vision::{SimulatedCamera, TrackingResult};

use super::table_rotation::TableRotation;
use crate::input::{ButtonId, ButtonPressed};
use crate::scene::RoomTargets;
use crate::schedule::{AppScreen, GestureStatus, TableStatus};
use crate::session::{ModalState, Settings, StoryCatalog};
use crate::tracking::{DEFAULT_VIEWPOINT, compute_distance_scale, compute_marker_pose};

/// The angle in radians beyond which the player, not the camera director, aims the view.
const MANUAL_AIM_ANGLE: f32 = 0.15;

pub(super) fn update_rotation(
    (time, screen, settings): (Res<Time>, Res<State<AppScreen>>, Res<Settings>),
    (room, gestures, modal): (Res<RoomTargets>, Res<GestureStatus>, ModalState),
    mut presses: MessageReader<ButtonPressed>,
    mut rotation: ResMut<TableRotation>,
    mut status: ResMut<TableStatus>,
) {
    let is_arrow_pressed = (presses.read())
        .filter(|press| press.button == ButtonId::Recentre)
        .count()
        > 0;
    let is_table_shown =
        matches!(*screen.get(), AppScreen::VirtualTable(_)) && !modal.is_stage_hidden();
    if !is_table_shown || settings.is_motion_reduced {
        *rotation = default();
    } else if is_arrow_pressed || gestures.is_shaking {
        rotation.recentre();
    }
    rotation.advance(time.delta_secs(), room.is_any_on_screen);
    *status = TableStatus {
        can_turn: rotation.has_gyroscope(),
        is_turned: rotation.get_offset().length() > MANUAL_AIM_ANGLE,
    };
}

/// Returns the result of a camera with `screen_size` pixels that looks at the current story's mat,
/// and is then turned by `rotation`.
pub(super) fn compute_tracking_result(
    catalog: &StoryCatalog,
    screen_size: Vec2,
    rotation: &TableRotation,
) -> TrackingResult {
    let distance = DEFAULT_VIEWPOINT.distance
        * compute_distance_scale(&catalog.current_story().mat, screen_size);
    let [x, y, z] = DEFAULT_VIEWPOINT.target;
    let (pitch, offset) = (DEFAULT_VIEWPOINT.tilt - FRAC_PI_2, rotation.get_offset());
    let camera = Isometry3d::new(
        Vec3::new(x, -z, y) + Quat::from_rotation_x(pitch) * Vec3::Z * distance,
        Quat::from_rotation_y(offset.x) * Quat::from_rotation_x(pitch + offset.y),
    );
    let mut poses = vec![None; catalog.current_marker_slots()[0]];
    poses.push(Some(compute_marker_pose(camera)));
    TrackingResult {
        focal_length: SimulatedCamera::FOCAL_RATIO * screen_size.max_element(),
        poses,
        ..default()
    }
}
