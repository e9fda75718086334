//! A transparent virtual touchscreen between the player and the stage.

use glam::{EulerRot, Quat, Vec2, Vec3};

use crate::compute_smoothing_factor;

/// The centre and radius of the stage, in mat widths.
const STAGE_CENTRE: Vec3 = Vec3::new(0.0, 0.1, 0.0);
const STAGE_RADIUS: f32 = 0.5;
/// Logical pixels per mat width at `STAGE_CENTRE`, so that the stage fills the panel as it does a
/// phone's screen.
const PIXELS_PER_MAT_WIDTH: f32 = 800.0;
/// Minimum camera distance, in mat widths. Any closer, the panel would be too near to read.
const MIN_DISTANCE: f32 = 1.25;
/// Elevation range in radians. Below it, the table would force the panel too close to the head.
/// Directly overhead, the panel's roll is undefined.
const ELEVATION_RANGE: [f32; 2] = [0.3, 1.25];
/// Smoothing time constant, which keeps text steady during small head movements.
const TIME_CONSTANT_SECONDS: f32 = 0.3;

/// A pinhole camera that faces the stage from the head's position, and its image plane. Head
/// rotation does not affect it. All values are in stage coordinates.
#[derive(Clone, Copy, Debug)]
pub struct VirtualPanel {
    /// The centre of projection.
    pub camera_position: Vec3,
    /// The orientation, which rotates -z toward the stage.
    pub rotation: Quat,
    /// The focal length, in logical pixels.
    pub focal_length: f32,
    /// Distance from the camera to the panel, which stays in front of the stage and above the
    /// table.
    pub depth: f32,
}

impl Default for VirtualPanel {
    fn default() -> Self {
        Self::from_head_position(Vec3::new(0.0, 1.0, 1.0))
    }
}

impl VirtualPanel {
    /// Width and height in logical pixels.
    pub const SIZE: Vec2 = Vec2::new(1280.0, 720.0);

    pub(crate) fn from_head_position(head: Vec3) -> Self {
        let offset = head - STAGE_CENTRE;
        let distance = offset.length().max(MIN_DISTANCE);
        let elevation = (offset.y.atan2(offset.x.hypot(offset.z)))
            .clamp(ELEVATION_RANGE[0], ELEVATION_RANGE[1]);
        let rotation = Quat::from_euler(EulerRot::YXZ, offset.x.atan2(offset.z), -elevation, 0.0);
        let (camera_position, focal_length) = (
            STAGE_CENTRE + rotation * Vec3::Z * distance,
            PIXELS_PER_MAT_WIDTH * distance,
        );
        let to_bottom_edge = rotation * Vec3::new(0.0, -Self::SIZE.y / 2.0 / focal_length, -1.0);
        let table_depth = camera_position.y / -to_bottom_edge.y;
        let depth = (distance - STAGE_RADIUS).min(0.98 * table_depth);
        Self {
            camera_position,
            rotation,
            focal_length,
            depth,
        }
    }

    pub(crate) fn follow_head(&mut self, delta_seconds: f32, head: Vec3) {
        let target = Self::from_head_position(head);
        let (current_offset, target_offset) = (
            self.camera_position - STAGE_CENTRE,
            target.camera_position - STAGE_CENTRE,
        );
        // Interpolates by rotation, because a straight line to the opposite side would cross the
        // stage.
        let blend_factor = compute_smoothing_factor(delta_seconds, TIME_CONSTANT_SECONDS);
        let distance = current_offset.length()
            + blend_factor * (target_offset.length() - current_offset.length());
        let rotation = self.rotation.lerp(target.rotation, blend_factor);
        *self = Self::from_head_position(STAGE_CENTRE + rotation * Vec3::Z * distance);
    }

    /// Returns the pixel at which `point` appears. A point behind the camera projects far outside
    /// the panel.
    pub fn project(&self, point: Vec3) -> Vec2 {
        let camera_point = self.rotation.inverse() * (point - self.camera_position);
        Self::SIZE / 2.0
            + Vec2::new(camera_point.x, -camera_point.y) * self.focal_length
                / (-camera_point.z).max(1e-3)
    }

    /// Returns the position of `pixel` in stage coordinates.
    pub fn unproject(&self, pixel: Vec2) -> Vec3 {
        let slope = (pixel - Self::SIZE / 2.0) / self.focal_length;
        self.camera_position + self.rotation * Vec3::new(slope.x, -slope.y, -1.0) * self.depth
    }

    /// Returns the width of one pixel, in mat widths.
    pub fn pixel_size(&self) -> f32 {
        self.depth / self.focal_length
    }
}
