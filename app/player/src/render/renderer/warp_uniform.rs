//! The GPU layout of a camera's [`StageWarp`].

use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use picnic_vision::HeightField;

use crate::tracking::StageWarp;

const _: () = assert!(
    HeightField::COLUMNS == 7 && HeightField::ROWS == 5,
    "`HEIGHT_GRID_SIZE` and `heights` in `bindings.wgsl` must match `HeightField`"
);

/// `Warp` in `bindings.wgsl`.
#[derive(ShaderType)]
pub(super) struct WarpUniform {
    frame_from_world: Mat4,
    angular_velocity: Vec3,
    radial: f32,
    angular_acceleration: Vec3,
    is_enabled: u32,
    velocity: Vec3,
    readout: Vec2,
    half_size: Vec2,
    heights: [Vec4; 9],
}

impl From<&StageWarp> for WarpUniform {
    fn from(warp: &StageWarp) -> Self {
        let (distortion, height_field) = (&warp.distortion, &warp.height_field);
        let mut heights = [Vec4::ZERO; 9];
        for (index, &height) in height_field.heights.as_flattened().iter().enumerate() {
            heights[index / 4][index % 4] = height;
        }
        let camera_from_world = warp.world_from_camera.inverse();
        Self {
            frame_from_world: Mat4::from_scale(StageWarp::AXIS_FLIP)
                * Mat4::from_rotation_translation(
                    camera_from_world.rotation,
                    camera_from_world.translation.into(),
                ),
            angular_velocity: distortion.angular_velocity.into(),
            radial: distortion.radial,
            angular_acceleration: distortion.angular_acceleration.into(),
            is_enabled: u32::from(*distortion != default() || heights != [Vec4::ZERO; 9]),
            velocity: distortion.velocity.into(),
            readout: distortion.readout.into(),
            half_size: height_field.half_size.into(),
            heights,
        }
    }
}
