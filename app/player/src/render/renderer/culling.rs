//! Culls meshes against a camera's frustum, and measures them in its pixels.

use bevy::camera::primitives::{Frustum, Sphere};
use bevy::math::Affine3A;
use bevy::prelude::*;

use super::DetailBias;
use crate::tracking::StageWarp;

/// A mesh is culled below this radius in physical pixels.
const MIN_PIXEL_RADIUS: f32 = 0.1;

pub(super) struct CameraView<'a> {
    frustum: &'a Frustum,
    warp: Option<&'a StageWarp>,
    view_from_world: Affine3A,
    /// The row of the projection that gives the clip-space w.
    w_from_view: Vec4,
    /// Pixels per world unit where w is 1, times the [`DetailBias`].
    focal_length: f32,
}

impl<'a> CameraView<'a> {
    /// Returns `None` until `camera` has a target.
    pub fn new(
        camera: &Camera,
        transform: &GlobalTransform,
        frustum: &'a Frustum,
        bias: Option<&DetailBias>,
        warp: Option<&'a StageWarp>,
    ) -> Option<Self> {
        let (clip_from_view, size) = (camera.clip_from_view(), camera.physical_target_size()?);
        Some(Self {
            frustum,
            warp,
            view_from_world: transform.affine().inverse(),
            w_from_view: clip_from_view.row(3),
            focal_length: clip_from_view.y_axis.y * size.y as f32 / 2.0
                * bias.map_or(1.0, |bias| bias.0),
        })
    }

    /// Returns the view-space z of `point`, which increases toward the camera.
    pub fn compute_view_z(&self, point: Vec3) -> f32 {
        self.view_from_world.transform_point3(point).z
    }

    /// Returns the length in pixels of each axis of a unit cube at `transform`, or `None` if the
    /// cube is culled.
    pub fn measure_unit_cube(&self, transform: &Affine3A) -> Option<Vec3A> {
        let axes = transform.matrix3;
        let scale = Vec3A::new(
            axes.x_axis.length(),
            axes.y_axis.length(),
            axes.z_axis.length(),
        );
        let bounds = Sphere {
            center: transform.translation,
            // Half the diagonal, with a margin for shear.
            radius: 0.6 * scale.length(),
        };
        let is_warped_into_view = |warp: &StageWarp| {
            let center = warp.warp_point(bounds.center.into()).into();
            self.frustum
                .intersects_sphere(&Sphere { center, ..bounds }, false)
        };
        if !self.frustum.intersects_sphere(&bounds, false)
            && !self.warp.is_some_and(is_warped_into_view)
        {
            return None;
        }
        let centre = self.view_from_world.transform_point3a(bounds.center);
        let clip_w = self.w_from_view.dot(centre.extend(1.0));
        let pixels_per_unit = self.focal_length / clip_w.max(f32::EPSILON);
        (bounds.radius * pixels_per_unit >= MIN_PIXEL_RADIUS).then(|| scale * pixels_per_unit)
    }
}
