//! The depths in front of the camera at which UI meshes are drawn.

use bevy::prelude::*;

use crate::tracking::ViewProjection;

/// The UI layers, from back to front.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UiLayer {
    Curtain,
    Bubble,
    Tray,
    Menu,
    Foreground,
}

impl UiLayer {
    pub fn get_depth(self) -> f32 {
        match self {
            Self::Curtain => 0.24,
            Self::Bubble => 0.2,
            Self::Tray => 0.15,
            Self::Menu => 0.11,
            Self::Foreground => 0.08,
        }
    }

    /// The stacking order of this layer's shape with the index `draw_index`.
    pub fn compute_z_index(self, draw_index: usize) -> usize {
        (self as usize) << 16 | draw_index.min(0xffff)
    }

    /// Returns the transform of a toy on this layer that is `height` pixels tall and seen slightly
    /// from above.
    pub fn compute_toy_transform(
        self,
        projection: &ViewProjection,
        centre: Vec2,
        height: f32,
    ) -> Transform {
        let depth = 0.88 * self.get_depth();
        let world_centre = projection.unproject(centre, depth);
        let ray = Transform::IDENTITY.looking_to(
            world_centre - projection.camera_transform.translation,
            projection.camera_transform.up(),
        );
        let rotation = ray.rotation * Quat::from_rotation_x(0.3);
        let scale = height * projection.compute_pixel_size(depth);
        Transform {
            translation: world_centre - rotation * Vec3::Y * scale / 2.0,
            rotation,
            scale: Vec3::splat(scale.max(1e-6)),
        }
    }
}
