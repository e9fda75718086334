//! Registers the tracker's mask of hands and objects with the displayed camera frame.

use bevy::prelude::*;
use picnic_vision::{MaskTexel, OcclusionMask};

use super::background::compute_frame_rotation;
use super::renderer::{MaskPlacement, StageMask};
use crate::schedule::AppSystems;
use crate::tracking::{TrackingState, ViewProjection};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, update_stage_mask.in_set(AppSystems::SyncMeshes));
}

fn update_stage_mask(
    tracking: Res<TrackingState>,
    projection: Res<ViewProjection>,
    mut stage_mask: ResMut<StageMask>,
    mut copied_frame_count: Local<Option<u32>>,
) {
    let mask = (tracking.get_occlusion_mask()).filter(|mask| !mask.texels.is_empty());
    let frame_count = mask.map(|_| tracking.frame_count);
    let previous_size = stage_mask.placement.size;
    stage_mask.placement = mask.map_or_default(|mask| place_mask(mask, &tracking, &projection));
    // The display is usually faster than the camera.
    stage_mask.has_new_texels = std::mem::replace(&mut *copied_frame_count, frame_count)
        != frame_count
        || stage_mask.placement.size != previous_size;
    if stage_mask.has_new_texels {
        let texels = mask.map_or_default(|mask| mask.texels.as_slice());
        stage_mask.texels.clear();
        (stage_mask.texels).extend(texels.iter().map(|texel| [texel.coverage, texel.depth]));
    }
}

/// Projects as the physical camera does, so that the director's pan moves the mask with the frame.
fn place_mask(
    mask: &OcclusionMask,
    tracking: &TrackingState,
    projection: &ViewProjection,
) -> MaskPlacement {
    let projection = projection.without_pan();
    let world_from_frame = Mat4::from_rotation_translation(
        projection.camera_transform.rotation * compute_frame_rotation(tracking),
        projection.camera_transform.translation,
    );
    let texel_size = mask.texel_size as f32;
    let focal_length =
        projection.focal_length / tracking.compute_cover_scale(projection.screen_size) / texel_size;
    let centre = tracking.frame_size / 2.0 / texel_size - UVec2::from(mask.origin).as_vec2();
    let mask_from_frame = Mat3::from_cols(
        Vec3::X * focal_length,
        Vec3::NEG_Y * focal_length,
        -centre.extend(1.0),
    );
    MaskPlacement {
        mask_from_world: Mat4::from_mat3(mask_from_frame) * world_from_frame.inverse(),
        size: mask.size.into(),
        max_depth: f32::from(u8::MAX) * MaskTexel::DEPTH_UNIT,
    }
}
