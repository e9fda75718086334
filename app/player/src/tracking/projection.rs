//! Projection between world space and screen space.
//!
//! World space is the mat's frame, in mat widths: x to its right, y up from it, z toward its bottom
//! edge.

use bevy::prelude::*;
use picnic_vision::Pose;

use super::{PanZoom, StageWarp, TrackingState};

/// The virtual camera's pose and intrinsics. Unlike Bevy's `Camera`, it is valid in the frame in
/// which it changes.
#[derive(Resource, Clone, Copy)]
pub(crate) struct ViewProjection {
    /// The screen size in logical pixels, which is also the unit of `focal_length`.
    pub screen_size: Vec2,
    pub focal_length: f32,
    /// Pixels that a notch or a system bar may hide: at the left and top, then at the right and
    /// bottom.
    pub safe_insets: [Vec2; 2],
    pub camera_transform: Transform,
    /// `None` for a pose that is not a world anchor's.
    pub warp: Option<StageWarp>,
    /// `camera_transform` and `focal_length` before the director's pan is applied.
    pub(super) unpanned: (Transform, f32),
}

impl Default for ViewProjection {
    fn default() -> Self {
        let camera_transform = Transform::from_xyz(0.0, 1.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y);
        let focal_length = 1000.0;
        Self {
            screen_size: Vec2::new(1280.0, 720.0),
            focal_length,
            safe_insets: [Vec2::ZERO; 2],
            camera_transform,
            warp: None,
            unpanned: (camera_transform, focal_length),
        }
    }
}

impl ViewProjection {
    /// Takes the pose and focal length from `tracking`, and applies `pan`. Without a mat pose, the
    /// previous one is kept.
    pub fn update(&mut self, tracking: &TrackingState, pan: PanZoom) {
        self.unpanned.1 = match tracking.result.focal_length {
            0.0 => self.screen_size.max_element(),
            focal_length => focal_length * tracking.compute_cover_scale(self.screen_size),
        };
        if let Some(pose) = tracking.get_mat_pose() {
            let world_from_camera = compute_camera_from_marker(pose).inverse();
            self.unpanned.0 = Transform::from_isometry(world_from_camera);
            self.warp =
                (tracking.get_anchor()).map(|anchor| StageWarp::new(anchor, world_from_camera));
        }
        *self = pan.apply_to(&self.without_pan());
    }

    /// Returns the projection of the physical camera, which is the one that the user aims.
    pub fn without_pan(&self) -> Self {
        let (camera_transform, focal_length) = self.unpanned;
        Self {
            camera_transform,
            focal_length,
            ..*self
        }
    }

    /// Returns the distance of `point` along the camera's forward axis.
    pub fn compute_depth(&self, point: Vec3) -> f32 {
        (point - self.camera_transform.translation).dot(*self.camera_transform.forward())
    }

    /// Returns the screen position at which a toy's `point` is drawn. A point behind the camera maps
    /// far off screen.
    pub fn project(&self, point: Vec3) -> Vec2 {
        self.project_pinhole((self.warp.as_ref()).map_or(point, |warp| warp.warp_point(point)))
    }

    /// Like [`ViewProjection::project`] without the warp, for the camera frame and the UI.
    pub fn project_pinhole(&self, point: Vec3) -> Vec2 {
        let camera_point =
            self.camera_transform.rotation.inverse() * (point - self.camera_transform.translation);
        self.screen_size / 2.0
            + Vec2::new(camera_point.x, -camera_point.y) * self.focal_length
                / (-camera_point.z).max(1e-3)
    }

    /// Returns the world point at `depth` whose pinhole projection is `pixel`.
    pub fn unproject(&self, pixel: Vec2, depth: f32) -> Vec3 {
        let slope = (pixel - self.screen_size / 2.0) / self.focal_length;
        self.camera_transform * (Vec3::new(slope.x, -slope.y, -1.0) * depth)
    }

    /// Returns the mat coordinates of the point at `height` whose pinhole projection is `pixel`.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn unproject_at_height(&self, pixel: Vec2, height: f32) -> Option<Vec2> {
        let camera = self.camera_transform.translation;
        let direction = self.unproject(pixel, 1.0) - camera;
        Some(intersect_table(camera - Vec3::Y * height, direction)?.xz())
    }

    /// Returns the world-space width of one pixel at `depth`.
    pub fn compute_pixel_size(&self, depth: f32) -> f32 {
        depth.max(1e-3) / self.focal_length
    }

    /// Returns the centre and radius, in pixels, of a sphere's projection.
    pub fn project_sphere(&self, centre: Vec3, radius: f32) -> (Vec2, f32) {
        (
            self.project(centre),
            radius / self.compute_pixel_size(self.compute_depth(centre)),
        )
    }

    /// Returns the screen rectangle that excludes `safe_insets`.
    pub fn safe_area(&self) -> Rect {
        Rect::from_corners(self.safe_insets[0], self.screen_size - self.safe_insets[1])
    }

    /// Returns the UI's unit of length in pixels: 1 % of the screen's shorter side.
    pub fn ui_unit(&self) -> f32 {
        self.screen_size.min_element() / 100.0
    }
}

/// Returns the transform from the world axes of the marker at `pose` to Bevy's camera axes.
pub(super) fn compute_camera_from_marker(pose: &Pose) -> Isometry3d {
    let axis_flip = Vec3::new(1.0, -1.0, -1.0);
    let marker_from_world = Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y);
    let rotation = Mat3::from_cols_array_2d(&pose.rotation).transpose();
    let rotation = Mat3::from_diagonal(axis_flip) * rotation * marker_from_world;
    let translation = axis_flip * Vec3::from(pose.translation);
    Isometry3d::new(translation, Quat::from_mat3(&rotation).normalize())
}

/// Returns the point at which the ray from `origin` along `direction` meets the table plane.
pub(super) fn intersect_table(origin: Vec3, direction: Vec3) -> Option<Vec3> {
    let ray = Ray3d::new(origin, Dir3::new(direction).ok()?);
    let distance = ray.intersect_plane(Vec3::ZERO, InfinitePlane3d::new(Vec3::Y))?;
    Some(ray.get_point(distance))
}

/// Returns the mat pose that puts the virtual camera at `camera_transform`.
pub(crate) fn compute_marker_pose(camera_transform: Isometry3d) -> Pose {
    let (axis_flip, camera_from_world) = (Vec3::new(1.0, -1.0, -1.0), camera_transform.inverse());
    let world_from_marker = Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y);
    let camera_rotation = Mat3::from_quat(camera_from_world.rotation);
    let rotation = Mat3::from_diagonal(axis_flip) * camera_rotation * world_from_marker;
    Pose {
        rotation: rotation.transpose().to_cols_array_2d(),
        translation: (axis_flip * Vec3::from(camera_from_world.translation)).into(),
        corners: default(),
    }
}

#[cfg(test)]
mod tests {
    use picnic_vision::Viewpoint;

    use super::*;

    #[test]
    fn projection_matches_tracker_projection() {
        let viewpoint = Viewpoint {
            distance: 1.4,
            tilt: 0.8,
            orbit: 2.1,
            target: [0.1, -0.2, 0.0],
        };
        let (rotation, translation) = viewpoint.compute_pose();
        let pose = Pose {
            rotation,
            translation,
            corners: default(),
        };
        let view_projection = ViewProjection {
            camera_transform: Transform::from_isometry(compute_camera_from_marker(&pose).inverse()),
            ..default()
        };
        let rows = pose
            .projection_matrix(view_projection.focal_length, 1280, 720)
            .map(Vec4::from);
        let [x, y, w] = rows.map(|row| row.dot(Vec4::new(0.3, 0.1, -0.4, 1.0)));
        // Pixel centres are at integers for the tracker, and at half-integers on the screen.
        let expected = Vec2::new(x, y) / w + 0.5;
        let point = Vec3::new(0.3, 0.4, 0.1);
        assert!(view_projection.project(point).distance(expected) < 0.01);
        assert!(view_projection.unproject(expected, w).distance(point) < 1e-4);
    }

    #[test]
    fn marker_pose_round_trips_to_camera_transform() {
        let camera_transform =
            Transform::from_xyz(-0.7, 0.9, 0.4).looking_at(Vec3::Z * 0.1, Vec3::Y);
        let actual =
            compute_camera_from_marker(&compute_marker_pose(camera_transform.to_isometry()))
                .inverse();
        assert!(
            camera_transform
                .translation
                .distance(actual.translation.into())
                < 1e-5
        );
        assert!(camera_transform.rotation.angle_between(actual.rotation) < 2e-3);
    }
}
