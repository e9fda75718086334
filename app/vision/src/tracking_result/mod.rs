//! The tracker's output types. Their fields are plain arrays, so that users need no nalgebra.

mod appearance;
mod foreground;

use nalgebra::{Matrix3, Matrix3x4, Vector2, Vector3};
use serde::{Deserialize, Serialize};

use crate::frame_distortion::FrameDistortion;
use crate::height_field::HeightField;
use crate::homography::{Homography, Point, compute_corners, transform_point};
use crate::pose::RigidTransform;
pub use appearance::{Appearance, DEFAULT_LIGHT_SLOPE, convert_slope_to_direction};
pub use foreground::{Foreground, Hand, MaskTexel, OcclusionMask, RestingObject};

/// The tracker's output for one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TrackingResult {
    /// The number of the frame.
    pub frame_number: u64,
    /// The focal length in pixels, given or estimated. The principal point is the frame's centre.
    pub focal_length: f32,
    /// The pose of each marker, in order, or `None` if it was not measured in this frame. These are
    /// fitted to flat paper and a pinhole camera, so they are consistent with each other.
    pub poses: Vec<Option<Pose>>,
    /// The mat that the world frame is attached to, or `None` if tracking is lost.
    pub anchor: Option<WorldAnchor>,
    /// The real things in front of the anchor's mat.
    pub foreground: Foreground,
    /// The light and the image quality, as of the last frame that showed the anchor's mat.
    pub appearance: Appearance,
}

/// The nearest mat, whose pose is extended from the room and the IMU while it is out of view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorldAnchor {
    /// The mat's index in [`TrackingResult::poses`], which has a pose only if it was measured in
    /// this frame.
    pub marker_index: usize,
    /// The pose at the exposure of the frame's centre.
    pub pose: Pose,
    /// How far the pose can be trusted: 1 while its uncertainty is small, falling to 0 as tracking
    /// is lost.
    pub confidence: f32,
    /// The mat's shape.
    pub height_field: HeightField,
    /// The frame's radial distortion and rolling shutter.
    pub distortion: FrameDistortion,
}

impl WorldAnchor {
    /// Returns the pixel of a `width` by `height` frame over which `point` is drawn, or `None` if it
    /// is behind the camera. `point` is in mat coordinates, with z relative to the paper's surface.
    pub fn project_point(
        &self,
        point: [f32; 3],
        focal_length: f32,
        width: u32,
        height: u32,
    ) -> Option<[f32; 2]> {
        let mut point = Vector3::from(point);
        point.z -= self.height_field.sample_height([point.x, point.y]);
        let camera_point =
            Matrix3::from(self.pose.rotation).tr_mul(&point) + Vector3::from(self.pose.translation);
        let image_point = Vector2::from(self.distortion.project_point(camera_point.into())?);
        Some((image_point * focal_length + compute_principal_point(width, height)).into())
    }
}

/// A marker's pose: `rotation * point + translation` maps marker coordinates to camera coordinates,
/// with x right, y down and z forward. The unit is the marker's width.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// The rotation matrix, in row-major order.
    pub rotation: [[f32; 3]; 3],
    /// The marker's centre in camera coordinates.
    pub translation: [f32; 3],
    /// The outer corners in pixels: top left, top right, bottom right, bottom left.
    pub corners: [[f32; 2]; 4],
}

impl Pose {
    pub(crate) fn new(
        transform: &RigidTransform,
        marker_to_frame: &Homography,
        half_size: Point,
    ) -> Self {
        let rotation = transform.rotation.to_rotation_matrix();
        Self {
            rotation: rotation.matrix().cast::<f32>().transpose().into(),
            translation: transform.translation.cast::<f32>().into(),
            corners: compute_corners(half_size).map(|corner| {
                transform_point(marker_to_frame, corner)
                    .cast::<f32>()
                    .into()
            }),
        }
    }

    /// Returns the 3x4 matrix from marker coordinates to the pixels of a `width` by `height` frame.
    pub fn projection_matrix(&self, focal_length: f32, width: u32, height: u32) -> [[f32; 4]; 3] {
        self.compute_projection(focal_length, width, height)
            .transpose()
            .into()
    }

    /// Projects `point`, in marker coordinates, to the pixels of a `width` by `height` frame.
    pub fn project_point(
        &self,
        point: [f32; 3],
        focal_length: f32,
        width: u32,
        height: u32,
    ) -> [f32; 2] {
        let projected =
            self.compute_projection(focal_length, width, height) * Vector3::from(point).push(1.0);
        (projected.xy() / projected.z).into()
    }

    fn compute_projection(&self, focal_length: f32, width: u32, height: u32) -> Matrix3x4<f32> {
        let principal_point = compute_principal_point(width, height);
        let camera_matrix = Matrix3::new_scaling(focal_length).append_translation(&principal_point);
        let mut extrinsics = Matrix3::from(self.rotation)
            .transpose()
            .insert_column(3, 0.0);
        extrinsics.set_column(3, &Vector3::from(self.translation));
        camera_matrix * extrinsics
    }
}

fn compute_principal_point(width: u32, height: u32) -> Vector2<f32> {
    Vector2::new(width as f32, height as f32).add_scalar(-1.0) / 2.0
}
