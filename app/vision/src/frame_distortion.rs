//! How one frame differs from a pinhole camera's: radial distortion and a rolling shutter.

use nalgebra::{RealField, Vector2, Vector3, convert};
use serde::{Deserialize, Serialize};

/// Points nearer to the camera's plane than this are not projected.
const MIN_DEPTH: f64 = 1e-3;
/// Each iteration reduces the error in a row's time about tenfold.
const READOUT_ITERATIONS: usize = 3;

/// The radial distortion and rolling shutter of one frame. The default is a pinhole camera.
///
/// Vectors are in camera coordinates. Image coordinates are relative to the frame's centre, in
/// focal lengths. Times are relative to the exposure of the frame's centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameDistortion<T = f32> {
    /// The coefficient `k` that scales an image point at radius `r` by `1 + k * min(r², 1)`.
    pub radial: T,
    /// The gradient of the exposure time over image coordinates, in seconds.
    pub readout: [T; 2],
    /// The scene's angular velocity about the camera, in rad/s.
    pub angular_velocity: [T; 3],
    /// The derivative of `angular_velocity`, in rad/s².
    pub angular_acceleration: [T; 3],
    /// The scene's linear velocity relative to the camera, in mat widths per second.
    pub velocity: [T; 3],
}

/// When and where a frame shows a point.
pub struct Exposure<T> {
    /// The time at which the point's pixel was exposed.
    pub time: T,
    /// The point's camera coordinates and velocity at that time.
    pub point: Vector3<T>,
    pub velocity: Vector3<T>,
    pub image_point: Vector2<T>,
}

impl<T: RealField + Copy> FrameDistortion<T> {
    /// Returns the image coordinates at which the frame shows `point`, which is in camera
    /// coordinates at time 0, or `None` if it is behind the camera.
    pub fn project_point(&self, point: [T; 3]) -> Option<[T; 2]> {
        Some(self.solve_exposure(point.into())?.image_point.into())
    }

    /// Finds the time at which `point` is in the row being exposed, by fixed-point iteration.
    #[inline]
    pub(crate) fn solve_exposure(&self, point: Vector3<T>) -> Option<Exposure<T>> {
        let (one, half) = (T::one(), convert::<f64, T>(0.5));
        let angular_velocity = Vector3::from(self.angular_velocity);
        let tangent = angular_velocity.cross(&point);
        let velocity = tangent + Vector3::from(self.velocity);
        let acceleration = Vector3::from(self.angular_acceleration).cross(&point)
            + angular_velocity.cross(&tangent);
        let expose_at = |time: T| {
            let point = point + (velocity + acceleration * (time * half)) * time;
            let ray = point.xy() * point.z.recip();
            (point.z > convert(MIN_DEPTH)).then(|| Exposure {
                time,
                point,
                velocity: velocity + acceleration * time,
                image_point: ray * (one + self.radial * ray.norm_squared().min(one)),
            })
        };
        let mut exposure = expose_at(T::zero())?;
        for _ in 0..READOUT_ITERATIONS {
            let clamped_point = (exposure.image_point).map(|value| value.clamp(-one, one));
            exposure = expose_at(clamped_point.dot(&Vector2::from(self.readout)))?;
        }
        Some(exposure)
    }
}
