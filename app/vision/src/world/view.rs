//! The measurement model: how one frame shows a rigid scene, and the Jacobians of that projection.

use nalgebra::{Matrix2, Matrix2x3, Matrix3, SMatrix, SVector, Vector3};

use crate::frame_distortion::FrameDistortion;
use crate::height_field::{HeightField, compute_node_weights};
use crate::homography::{Homography, Point, compute_corners};
use crate::patch_tracking::DistortionModel;
use crate::pose::{CameraIntrinsics, RigidTransform};

/// The offsets in a view increment. It starts with a pose increment.
pub const ANGULAR_VELOCITY: usize = 6;
pub const ANGULAR_ACCELERATION: usize = 9;
pub const VELOCITY: usize = 12;
/// The log focal length, the radial coefficient and the two readout gradients.
pub const LENS: usize = 15;
pub const LENS_SIZE: usize = 4;
pub const VIEW_SIZE: usize = LENS + LENS_SIZE;
/// A mat view's increment continues with the heights.
pub const HEIGHT_COUNT: usize = HeightField::COLUMNS * HeightField::ROWS;
pub const MAT_VIEW_SIZE: usize = VIEW_SIZE + HEIGHT_COUNT;

/// The readout is observed only where the image moves faster than this, in focal lengths per second.
const MIN_READOUT_FLOW: f64 = 0.03;

/// In standard deviations.
const MAX_DEVIATION: f64 = 8.0;

/// In pixels.
const MAX_NEGLIGIBLE_BLUR: f64 = 4.0;

/// In pixels per second.
const MAX_STATIONARY_SPEED: f64 = 30.0;

pub type ViewVector = SVector<f64, VIEW_SIZE>;
pub type MatViewVector = SVector<f64, MAT_VIEW_SIZE>;
pub type MatViewMatrix = SMatrix<f64, MAT_VIEW_SIZE, MAT_VIEW_SIZE>;
pub type Heights = SVector<f64, HEIGHT_COUNT>;

/// A scene's pose and motion relative to the camera, and the camera's lens.
#[derive(Clone, Copy)]
pub struct View {
    pub pose: RigidTransform,
    pub intrinsics: CameraIntrinsics,
    pub distortion: FrameDistortion<f64>,
    pub exposure_seconds: f64,
}

/// A projected point, with the derivatives of its pixel.
pub struct Projection {
    pub pixel: Point,
    /// With respect to the point's camera coordinates.
    pub point_jacobian: Matrix2x3<f64>,
    /// With respect to a view increment.
    pub view_jacobian: SMatrix<f64, 2, VIEW_SIZE>,
}

impl View {
    pub fn apply_increment(&self, step: &ViewVector) -> Self {
        let mut view = *self;
        view.pose = self.pose.apply_increment(step.fixed_rows::<6>(0).into());
        view.intrinsics.focal_length *= step[LENS].exp();
        let distortion = &mut view.distortion;
        distortion.radial += step[LENS + 1];
        for (values, offset) in [
            (&mut distortion.angular_velocity[..], ANGULAR_VELOCITY),
            (&mut distortion.angular_acceleration, ANGULAR_ACCELERATION),
            (&mut distortion.velocity, VELOCITY),
            (&mut distortion.readout, LENS + 2),
        ] {
            (values.iter_mut().zip(offset..)).for_each(|(value, index)| *value += step[index]);
        }
        view
    }

    /// Returns this view's parameters, with its pose as an increment from `origin`.
    pub fn to_vector(self, origin: &RigidTransform) -> ViewVector {
        let (step, distortion) = (self.pose.compute_increment_from(origin), &self.distortion);
        let parts = [
            step.as_slice(),
            &distortion.angular_velocity,
            &distortion.angular_acceleration,
            &distortion.velocity,
            &[self.intrinsics.focal_length.ln(), distortion.radial],
            &distortion.readout,
        ];
        ViewVector::from_iterator(parts.into_iter().flatten().copied())
    }

    /// Projects the homogeneous point whose camera coordinates are `point / weight`. A weight of 0
    /// is a point at infinity.
    #[inline]
    pub fn project_with_jacobians(&self, point: Vector3<f64>, weight: f64) -> Option<Projection> {
        let mut distortion = self.distortion;
        distortion.velocity = distortion.velocity.map(|speed| speed * weight);
        let exposure = distortion.solve_exposure(point)?;
        let (time, image_point) = (exposure.time, exposure.image_point);
        let inverse_depth = exposure.point.z.recip();
        let ray = exposure.point.xy() * inverse_depth;
        let radial_jacobian = Matrix2::identity() * (1.0 + distortion.radial * ray.norm_squared())
            + ray * ray.transpose() * (2.0 * distortion.radial);
        let jacobian =
            radial_jacobian * Matrix2x3::new(1.0, 0.0, -ray.x, 0.0, 1.0, -ray.y) * inverse_depth;
        // A point that moves in the image is exposed at another time, which moves it further.
        let (flow, readout) = (
            jacobian * exposure.velocity,
            Point::from(distortion.readout),
        );
        let to_pixels = (Matrix2::identity()
            + flow * readout.transpose() / (1.0 - flow.dot(&readout)).max(0.2))
            * self.intrinsics.focal_length;
        let jacobian = to_pixels * jacobian;
        let angular_velocity = Vector3::from(distortion.angular_velocity);
        let point_jacobian =
            jacobian * (Matrix3::identity() + (angular_velocity * time).cross_matrix());
        let rotation_jacobian = jacobian * (-point).cross_matrix();

        let mut view_jacobian = SMatrix::<f64, 2, VIEW_SIZE>::zeros();
        for (offset, block) in [
            (
                0,
                point_jacobian * (self.pose.translation * weight - point).cross_matrix(),
            ),
            (3, point_jacobian * weight),
            (ANGULAR_VELOCITY, rotation_jacobian * time),
            (
                ANGULAR_ACCELERATION,
                rotation_jacobian * (time * time / 2.0),
            ),
            (VELOCITY, jacobian * (time * weight)),
        ] {
            view_jacobian
                .fixed_columns_mut::<3>(offset)
                .copy_from(&block);
        }
        view_jacobian.set_column(LENS, &(image_point * self.intrinsics.focal_length));
        view_jacobian.set_column(LENS + 1, &(to_pixels * ray * ray.norm_squared()));
        // A slower flow is mostly noise, which would correlate with the residual and bias the readout.
        let flow = if flow.norm_squared() > MIN_READOUT_FLOW.powi(2) {
            flow
        } else {
            Point::zeros()
        };
        (view_jacobian.fixed_columns_mut::<2>(LENS + 2))
            .copy_from(&(to_pixels * flow * image_point.transpose()));
        Some(Projection {
            pixel: self.to_pixel(image_point),
            point_jacobian,
            view_jacobian,
        })
    }

    /// Returns the homography with which a pinhole camera would show the plane z = 0.
    pub fn to_homography(self) -> Homography {
        self.pose.to_homography(&self.intrinsics.matrix())
    }

    /// Returns the pixels that the homogeneous point `point / weight` moves during its exposure.
    pub fn compute_blur(&self, point: Vector3<f64>, weight: f64) -> Point {
        let velocity = Vector3::from(self.distortion.angular_velocity).cross(&point)
            + Vector3::from(self.distortion.velocity) * weight;
        let flow = (velocity.xy() - point.xy() * (velocity.z / point.z)) / point.z;
        flow * (self.intrinsics.focal_length * self.exposure_seconds)
    }

    pub fn to_pixel(self, image_point: Point) -> Point {
        self.intrinsics.principal_point + image_point * self.intrinsics.focal_length
    }

    /// Returns the pinhole ray through `pixel`, with a depth of 1.
    pub fn compute_ray(&self, pixel: Point) -> Vector3<f64> {
        ((pixel - self.intrinsics.principal_point) / self.intrinsics.focal_length).push(1.0)
    }
}

/// A view of the mat, with the paper's shape.
#[derive(Clone, Copy)]
pub struct MatView {
    pub view: View,
    pub half_size: Point,
    pub heights: Heights,
    /// See [`DistortionModel::get_blur_gain`].
    pub blur_gain: f64,
}

impl MatView {
    pub fn apply_increment(&self, step: &MatViewVector) -> Self {
        Self {
            view: (self.view).apply_increment(&step.fixed_rows::<VIEW_SIZE>(0).into()),
            heights: self.heights + step.fixed_rows::<HEIGHT_COUNT>(VIEW_SIZE),
            ..*self
        }
    }

    /// Returns this view's components, with a pose increment of zero.
    pub fn to_vector(self) -> MatViewVector {
        let view = self.view.to_vector(&self.view.pose);
        MatViewVector::from_iterator(view.iter().chain(&self.heights).copied())
    }

    /// Returns true if the mat has enough motion blur to bias a sharp template.
    pub fn is_blurred(&self) -> bool {
        self.compute_max_blur() > MAX_NEGLIGIBLE_BLUR
    }

    pub fn is_stationary(&self) -> bool {
        self.compute_max_blur() < MAX_STATIONARY_SPEED * self.view.exposure_seconds
    }

    /// Returns the longest blur of the points halfway from the mat's centre to its corners.
    fn compute_max_blur(&self) -> f64 {
        let blurs =
            compute_corners(self.half_size / 2.0).map(|point| self.compute_blur(point).norm());
        blurs.into_iter().fold(0.0, f64::max)
    }

    /// Returns true if the lens or the heights of `other` are implausible, given this view's
    /// `covariance`.
    pub fn has_other_calibration(&self, other: &Self, covariance: &MatViewMatrix) -> bool {
        let difference = self.to_vector() - other.to_vector();
        (LENS..MAT_VIEW_SIZE).any(|index| {
            difference[index].powi(2) > MAX_DEVIATION.powi(2) * covariance[(index, index)]
        })
    }

    /// Returns the camera coordinates of the paper at `marker_point`, and the height nodes that they
    /// depend on.
    #[inline]
    pub fn locate_point(&self, marker_point: Point) -> (Vector3<f64>, [(usize, f64); 4]) {
        let nodes = compute_node_weights(marker_point.into(), self.half_size.into());
        let height: f64 = (nodes.iter())
            .map(|&(index, weight)| self.heights[index] * weight)
            .sum();
        let pose = &self.view.pose;
        (
            pose.rotation * marker_point.push(-height) + pose.translation,
            nodes,
        )
    }
}

impl DistortionModel for MatView {
    fn get_blur_gain(&self) -> f64 {
        self.blur_gain
    }

    fn compute_blur(&self, marker_point: Point) -> Point {
        self.view
            .compute_blur(self.locate_point(marker_point).0, 1.0)
    }

    fn compute_displacement(&self, marker_point: Point) -> Point {
        let (view, pose) = (&self.view, &self.view.pose);
        let flat_point = pose.rotation * marker_point.push(0.0) + pose.translation;
        (view
            .distortion
            .solve_exposure(self.locate_point(marker_point).0))
        .map_or(Point::zeros(), |exposure| {
            (exposure.image_point - flat_point.xy() / flat_point.z) * view.intrinsics.focal_length
        })
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::UnitQuaternion;

    use super::*;

    #[test]
    fn jacobians_match_finite_differences() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut draw_vector = |range: f64| Vector3::from_fn(|_, _| range * (2.0 * rng.f64() - 1.0));
        for _ in 0..50 {
            let view = View {
                pose: RigidTransform {
                    rotation: UnitQuaternion::new(draw_vector(0.6)),
                    translation: draw_vector(0.2) + 1.5 * Vector3::z(),
                },
                intrinsics: CameraIntrinsics {
                    focal_length: 1000.0,
                    principal_point: Point::new(640.0, 360.0),
                },
                exposure_seconds: 0.01,
                distortion: FrameDistortion {
                    radial: draw_vector(0.05).x,
                    readout: draw_vector(0.03).xy().into(),
                    angular_velocity: draw_vector(1.0).into(),
                    angular_acceleration: draw_vector(5.0).into(),
                    velocity: draw_vector(1.0).into(),
                },
            };
            let point = draw_vector(0.4);
            let project = |view: View| {
                let point = view.pose.rotation * point + view.pose.translation;
                view.project_with_jacobians(point, 1.0).unwrap()
            };
            let projection = project(view);
            for (index, actual) in projection.view_jacobian.column_iter().enumerate() {
                let moved_view = view.apply_increment(&ViewVector::ith(index, 1e-6));
                let expected = (project(moved_view).pixel - projection.pixel) / 1e-6;
                assert!(
                    (actual - expected).norm() < 0.03 * expected.norm() + 0.01,
                    "column {index}: {actual} differs from {expected}"
                );
            }
        }
    }
}
