//! Rigid transforms and their increments.

use nalgebra::{Isometry3, UnitQuaternion, Vector3, Vector6};

use crate::homography::Homography;

/// An SE(3) transform from marker coordinates to camera coordinates.
#[derive(Clone, Copy, Default)]
pub struct RigidTransform {
    pub rotation: UnitQuaternion<f64>,
    pub translation: Vector3<f64>,
}

impl RigidTransform {
    /// Returns the marker-to-frame homography for the 3x3 `camera_matrix`.
    pub fn to_homography(self, camera_matrix: &Homography) -> Homography {
        let mut extrinsics = self.rotation.to_rotation_matrix().into_inner();
        extrinsics.set_column(2, &self.translation);
        camera_matrix * extrinsics
    }

    /// Returns the marker's z axis, which points into the table, in camera coordinates.
    pub fn normal(&self) -> Vector3<f64> {
        self.rotation * Vector3::z()
    }

    /// Returns the camera's position in marker coordinates.
    pub fn camera_position(&self) -> Vector3<f64> {
        -(self.rotation.inverse() * self.translation)
    }

    /// Applies `step`: a rotation vector about the marker's centre, then a translation, both in
    /// camera coordinates.
    pub fn apply_increment(&self, step: Vector6<f64>) -> Self {
        let mut rotation = UnitQuaternion::new(step.fixed_rows::<3>(0)) * self.rotation;
        rotation.renormalize_fast();
        Self {
            rotation,
            translation: self.translation + step.fixed_rows::<3>(3),
        }
    }

    /// Returns the step for [`Self::apply_increment`] that leads from `origin` to this pose.
    pub fn compute_increment_from(&self, origin: &Self) -> Vector6<f64> {
        let mut step = Vector6::zeros();
        step.fixed_rows_mut::<3>(0)
            .copy_from(&(self.rotation / origin.rotation).scaled_axis());
        step.fixed_rows_mut::<3>(3)
            .copy_from(&(self.translation - origin.translation));
        step
    }

    pub fn to_isometry(self) -> Isometry3<f64> {
        Isometry3::from_parts(self.translation.into(), self.rotation)
    }

    pub fn from_isometry(isometry: Isometry3<f64>) -> Self {
        Self {
            rotation: isometry.rotation,
            translation: isometry.translation.vector,
        }
    }
}
