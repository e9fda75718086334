//! The layout of the filter's state, and the views that it implies.
//!
//! The world frame is the mat's frame at initialisation. Lengths are in mat widths.

use nalgebra::{SMatrix, SVector, UnitQuaternion, Vector3};

use super::view::{HEIGHT_COUNT, LENS_SIZE, VIEW_SIZE, View};
use crate::frame_distortion::FrameDistortion;
use crate::homography::Point;
use crate::motion_blur::ExposureEstimator;
use crate::pose::{CameraIntrinsics, RigidTransform};

/// A rotation increment in camera coordinates.
pub const ROTATION: usize = 0;
/// The world position and velocity of the reference point: the accelerometer if that is used, and
/// otherwise the wrist, which moves more smoothly than the camera.
pub const POSITION: usize = 3;
pub const VELOCITY: usize = 6;
/// The world's angular velocity and acceleration, in camera coordinates.
pub const ANGULAR_VELOCITY: usize = 9;
pub const ANGULAR_ACCELERATION: usize = 12;
/// The mat's x, y and yaw on the table, and their derivatives.
pub const MAT_POSE: usize = 15;
pub const MAT_VELOCITY: usize = 18;
/// The components before this index change with time. The rest are calibration.
pub const DYNAMIC_SIZE: usize = 21;
/// As in a view.
pub const LENS: usize = DYNAMIC_SIZE;
pub const GYROSCOPE_BIAS: usize = LENS + LENS_SIZE;
/// The gyroscope's relative scale error.
pub const GYROSCOPE_SCALE: usize = GYROSCOPE_BIAS + 3;
/// The IMU's clock minus the camera's, in seconds.
pub const CLOCK_OFFSET: usize = GYROSCOPE_SCALE + 1;
/// In m/s².
pub const ACCELEROMETER_BIAS: usize = CLOCK_OFFSET + 1;
/// The components of gravity along a table that is not level, in mat widths/s².
pub const TABLE_SLOPE: usize = ACCELEROMETER_BIAS + 3;
pub const WIDTHS_PER_METRE: usize = TABLE_SLOPE + 2;
/// The camera's offset from the accelerometer, and its distance in front of the wrist.
pub const IMU_LEVER_ARM: usize = WIDTHS_PER_METRE + 1;
pub const WRIST_LEVER_ARM: usize = IMU_LEVER_ARM + 3;
pub const CAMERA_SIZE: usize = WRIST_LEVER_ARM + 1;

/// The camera's state is followed by the paper's heights, a pose increment for each keyframe and an
/// inverse depth for each landmark.
pub const HEIGHTS: usize = CAMERA_SIZE;
pub const KEYFRAMES: usize = HEIGHTS + HEIGHT_COUNT;
pub const KEYFRAME_COUNT: usize = 5;
pub const LANDMARKS: usize = KEYFRAMES + 6 * KEYFRAME_COUNT;
pub const LANDMARK_COUNT: usize = 31;
pub const STATE_SIZE: usize = LANDMARKS + LANDMARK_COUNT;

const DIFFERENTIATION_STEP: f64 = 1e-6;

pub type CameraVector = SVector<f64, CAMERA_SIZE>;
pub type DynamicMatrix = SMatrix<f64, DYNAMIC_SIZE, DYNAMIC_SIZE>;
pub type ViewJacobian = SMatrix<f64, VIEW_SIZE, CAMERA_SIZE>;

/// The camera's motion and calibration, and the mat's position.
#[derive(Clone, Copy)]
pub struct CameraState {
    /// The rotation from world to camera coordinates.
    pub rotation: UnitQuaternion<f64>,
    /// Every other component. Those at `ROTATION` are unused.
    pub values: CameraVector,
    pub principal_point: Point,
    pub exposure: ExposureEstimator,
    pub is_accelerometer_used: bool,
}

impl CameraState {
    pub fn new() -> Self {
        Self {
            rotation: UnitQuaternion::identity(),
            values: CameraVector::zeros(),
            principal_point: Point::zeros(),
            exposure: ExposureEstimator::default(),
            is_accelerometer_used: false,
        }
    }

    pub fn get_vector(&self, index: usize) -> Vector3<f64> {
        self.values.fixed_rows::<3>(index).into()
    }

    pub fn set_vector(&mut self, index: usize, vector: Vector3<f64>) {
        self.values.fixed_rows_mut::<3>(index).copy_from(&vector);
    }

    pub fn apply_increment(&mut self, step: &CameraVector) {
        self.values += step;
        self.rotation = UnitQuaternion::new(step.xyz()) * self.rotation;
        self.rotation.renormalize_fast();
    }

    /// Returns the dynamic components, with the rotation as an increment from `origin`.
    pub fn to_dynamic_vector(mut self, origin: &Self) -> SVector<f64, DYNAMIC_SIZE> {
        self.set_vector(ROTATION, (self.rotation / origin.rotation).scaled_axis());
        self.values.fixed_rows::<DYNAMIC_SIZE>(0).into()
    }

    /// Returns the Jacobian of `function` at this state, by forward differences.
    pub fn differentiate<const N: usize>(
        &self,
        function: impl Fn(&Self) -> SVector<f64, N>,
    ) -> SMatrix<f64, N, CAMERA_SIZE> {
        let (value, mut jacobian) = (function(self), SMatrix::<f64, N, CAMERA_SIZE>::zeros());
        for index in 0..CAMERA_SIZE {
            let mut state = *self;
            if index < POSITION {
                state.apply_increment(&CameraVector::ith(index, DIFFERENTIATION_STEP));
            } else {
                state.values[index] += DIFFERENTIATION_STEP;
            }
            jacobian.set_column(index, &((function(&state) - value) / DIFFERENTIATION_STEP));
        }
        jacobian
    }

    /// Returns the view that `compute_view` derives from this state, and its Jacobian.
    pub fn linearise_view(&self, compute_view: fn(&Self) -> View) -> (View, ViewJacobian) {
        let view = compute_view(self);
        (
            view,
            self.differentiate(|state| compute_view(state).to_vector(&view.pose)),
        )
    }

    /// Returns the camera's offset from the reference point, in camera coordinates.
    pub fn get_lever_arm(&self) -> Vector3<f64> {
        if self.is_accelerometer_used {
            self.get_vector(IMU_LEVER_ARM)
        } else {
            Vector3::z() * self.values[WRIST_LEVER_ARM]
        }
    }

    pub fn compute_world_view(&self) -> View {
        let (lever_arm, angular_velocity) =
            (self.get_lever_arm(), self.get_vector(ANGULAR_VELOCITY));
        let velocity =
            angular_velocity.cross(&lever_arm) - self.rotation * self.get_vector(VELOCITY);
        View {
            pose: RigidTransform {
                rotation: self.rotation,
                translation: -(self.rotation * self.get_vector(POSITION)) - lever_arm,
            },
            intrinsics: CameraIntrinsics {
                focal_length: self.values[LENS].exp(),
                principal_point: self.principal_point,
            },
            exposure_seconds: self.exposure.exposure_seconds,
            distortion: FrameDistortion {
                radial: self.values[LENS + 1],
                readout: [self.values[LENS + 2], self.values[LENS + 3]],
                angular_velocity: angular_velocity.into(),
                angular_acceleration: self.get_vector(ANGULAR_ACCELERATION).into(),
                velocity: velocity.into(),
            },
        }
    }

    pub fn compute_mat_view(&self) -> View {
        let mut view = self.compute_world_view();
        let (mat_pose, mat_velocity) = (self.get_vector(MAT_POSE), self.get_vector(MAT_VELOCITY));
        view.pose.translation += self.rotation * mat_pose.xy().push(0.0);
        view.pose.rotation *= UnitQuaternion::from_axis_angle(&Vector3::z_axis(), mat_pose.z);
        let spin = view.pose.normal() * mat_velocity.z;
        let velocity =
            self.rotation * mat_velocity.xy().push(0.0) - spin.cross(&view.pose.translation);
        let distortion = &mut view.distortion;
        distortion.angular_velocity = (Vector3::from(distortion.angular_velocity) + spin).into();
        distortion.velocity = (Vector3::from(distortion.velocity) + velocity).into();
        view
    }
}
