//! Displaces the stage so that a pinhole projection of it matches the bent paper and the camera
//! frame's distortion. `warp_point` in `bindings.wgsl` does the same on the GPU.

use bevy::prelude::*;
use picnic_vision::{FrameDistortion, HeightField, WorldAnchor};

/// The depths in mat widths over which the warp fades in. Nearer points belong to the UI, so a prop
/// that is thrown from the tray does not jump as it reaches the stage.
const FADE_IN_DEPTHS: [f32; 2] = [0.25, 0.35];

/// On a camera: the warp of the toys that it draws.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct StageWarp {
    /// The pose of the physical camera, which the director's pan does not change.
    pub world_from_camera: Isometry3d,
    pub height_field: HeightField,
    pub distortion: FrameDistortion,
}

impl StageWarp {
    /// Converts between Bevy's camera axes and the tracker's.
    pub const AXIS_FLIP: Vec3 = Vec3::new(1.0, -1.0, -1.0);

    pub fn new(anchor: &WorldAnchor, world_from_camera: Isometry3d) -> Self {
        Self {
            world_from_camera,
            height_field: anchor.height_field,
            distortion: anchor.distortion,
        }
    }

    /// Returns the point at the same depth whose pinhole projection is where the frame shows
    /// `point`. The height of `point` is relative to the paper's surface.
    pub fn warp_point(&self, point: Vec3) -> Vec3 {
        let raised_point = point + Vec3::Y * self.height_field.sample_height(point.xz().into());
        let camera_point = Self::AXIS_FLIP
            * Vec3::from(self.world_from_camera.inverse_transform_point(raised_point));
        let image_point = self.distortion.project_point(camera_point.into());
        let offset = image_point.map_or(Vec2::ZERO, |image_point| {
            Vec2::from(image_point) * camera_point.z - camera_point.xy()
        });
        let world_offset = self.world_from_camera.rotation * (Self::AXIS_FLIP * offset.extend(0.0));
        let [start_depth, end_depth] = FADE_IN_DEPTHS;
        let weight = f32::inverse_lerp(start_depth, end_depth, camera_point.z).clamp(0.0, 1.0);
        point + weight * (raised_point - point + world_offset)
    }
}
