//! Keys that put a simulated hand, or a block, under the mouse pointer.

use bevy::prelude::*;
use picnic_vision::{Hand, RestingObject, SimulatedBlock, SimulatedHand};

use super::SimulatedCameraRig;
use crate::scene::compute_yaw;
use crate::schedule::AppSystems;
use crate::tracking::ViewProjection;

const BLOCK: SimulatedBlock = SimulatedBlock {
    shape: RestingObject {
        id: 0,
        centre: [0.0; 2],
        half_size: [0.08, 0.055],
        yaw: 0.2,
        height: 0.09,
    },
    colour: [214, 60, 150],
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<StageCursor>()
        .add_systems(Update, move_foreground.in_set(AppSystems::ReadInput));
}

/// The mouse pointer's position. It exists only where the stage fills the window.
#[derive(Resource, Default)]
pub(super) struct StageCursor(Vec2);

fn move_foreground(
    keys: Res<ButtonInput<KeyCode>>,
    mut cursor_moves: MessageReader<CursorMoved>,
    projection: Res<ViewProjection>,
    mut camera_rig: ResMut<SimulatedCameraRig>,
    mut cursor: ResMut<StageCursor>,
) {
    cursor.0 = cursor_moves
        .read()
        .last()
        .map_or(cursor.0, |event| event.position);
    let camera = projection.camera_transform.translation;
    let find_point = |height| projection.unproject_at_height(cursor.0, height);
    let foreground = &mut camera_rig.foreground;
    let palm = find_point(Hand::ASSUMED_HEIGHT).filter(|_| keys.pressed(KeyCode::KeyH));
    foreground.hand = palm.map(|centre| {
        let hand = SimulatedHand::default();
        SimulatedHand {
            centre: centre.into(),
            azimuth: compute_yaw(camera) + hand.azimuth,
            ..hand
        }
    });
    if let Some(point) = find_point(0.0).filter(|_| keys.just_pressed(KeyCode::KeyB)) {
        let is_under_cursor = |block: &mut SimulatedBlock| {
            block.shape.compute_footprint_distance(point.into()) < block.shape.height
        };
        if foreground.blocks.extract_if(.., is_under_cursor).count() == 0 {
            let shape = RestingObject {
                centre: point.into(),
                ..BLOCK.shape
            };
            foreground.blocks.push(SimulatedBlock { shape, ..BLOCK });
        }
    }
}
