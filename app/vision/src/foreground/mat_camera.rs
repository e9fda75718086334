//! The camera's geometry, relative to the mat.

use nalgebra::{Matrix3, Matrix4x3, Vector2, Vector3};

use crate::tracking_result::WorldAnchor;

/// The camera of one frame, relative to the anchor's mat.
#[derive(Clone, Copy)]
pub struct MatCamera {
    pub anchor: WorldAnchor,
    pub focal_length: f32,
    pub frame_size: [u32; 2],
    /// Half the mat's width and height.
    pub half_size: Vector2<f32>,
}

impl MatCamera {
    /// Returns the camera's position in mat coordinates. Its z is negative.
    pub fn compute_position(&self) -> Vector3<f32> {
        let pose = &self.anchor.pose;
        -(Matrix3::from(pose.rotation) * Vector3::from(pose.translation))
    }

    /// Returns the depth of `point`, in mat coordinates, along the optical axis.
    pub fn compute_depth(&self, point: Vector3<f32>) -> f32 {
        let pose = &self.anchor.pose;
        Vector3::from(pose.rotation[2]).dot(&point) + pose.translation[2]
    }

    /// Returns the row-major pinhole projection from mat coordinates to frame pixels.
    pub fn compute_projection(&self) -> [[f32; 4]; 3] {
        let [width, height] = self.frame_size;
        (self.anchor.pose).projection_matrix(self.focal_length, width, height)
    }

    /// Returns the pinhole homography from frame pixels to the mat's plane, or zeros if the camera
    /// is in that plane.
    pub fn compute_frame_to_mat(&self) -> Matrix3<f32> {
        let to_frame = Matrix4x3::from(self.compute_projection())
            .transpose()
            .remove_column(2);
        to_frame.try_inverse().unwrap_or_default()
    }

    /// Returns the speed of the mat's centre across the frame, in pixels a second.
    pub fn compute_image_speed(&self) -> f32 {
        let (distortion, centre) = (
            &self.anchor.distortion,
            Vector3::from(self.anchor.pose.translation),
        );
        let velocity = Vector3::from(distortion.angular_velocity).cross(&centre)
            + Vector3::from(distortion.velocity);
        self.focal_length * velocity.xy().norm() / centre.norm()
    }

    /// Returns the frame pixel that shows `point`, in mat coordinates.
    pub fn project_point(&self, point: Vector3<f32>) -> Option<Vector2<f32>> {
        let [width, height] = self.frame_size;
        let pixel = (self.anchor).project_point(point.into(), self.focal_length, width, height);
        pixel.map(Vector2::from)
    }
}
