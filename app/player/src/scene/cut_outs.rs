//! The stand of a picture on the mat, and its tilt toward the camera.

use bevy::prelude::*;
use picnic_story::PartShape;

use super::{ObjectTransform, StageContext};
use crate::render::{PackedInstanceData, ToyAssets};

const STAND_COLOUR: [u8; 3] = [222, 170, 108];
const MAX_LEAN_DEGREES: f32 = 28.0;

/// Returns a wooden block for the foot of a cut-out that is `width` toy units wide.
pub(super) fn create_stand(toy_assets: &ToyAssets, width: f32) -> impl Bundle {
    let size = Vec3::new((0.45 * width).max(0.22), 0.075, 0.24);
    (
        toy_assets.create_shape(PartShape::Box),
        PackedInstanceData::from_plush(STAND_COLOUR).to_mesh_tag(),
        Transform::from_translation(Vec3::Y * size.y / 2.0).with_scale(size),
    )
}

/// Returns the `lean` that tips a cut-out away from a high camera, which would foreshorten it.
pub(super) fn compute_lean_degrees(stage: &StageContext, transform: &ObjectTransform) -> f32 {
    let camera = &stage.projection.camera_transform;
    let to_camera = (camera.translation - transform.transform.translation).normalize_or_zero();
    // The camera's down vector resolves the side when the camera is directly overhead.
    let facing = (to_camera + 0.3 * camera.down()).dot(*transform.transform.back());
    -MAX_LEAN_DEGREES * to_camera.y.max(0.0) * (4.0 * facing).clamp(-1.0, 1.0)
}
