//! A sample of the phone's inertial measurement unit (IMU), and its conversion to a camera's axes.

use picnic_vision::ImuSample;

use crate::frame::QuarterRotation;

/// One IMU sample in the phone's axes. In its natural orientation x points right, y to the top of
/// the screen and z out of the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MotionSample {
    /// The time of the measurement, on the sensor's monotonic clock.
    pub timestamp_seconds: f64,
    /// Acceleration in m/s², including gravity. z is positive when the screen faces up.
    pub acceleration: [f32; 3],
    /// Right-handed angular velocity in rad/s, or `None` without a gyroscope.
    pub angular_velocity: Option<[f32; 3]>,
}

impl MotionSample {
    /// Decodes the samples of `web/src/imu.ts`. Each is a timestamp, an acceleration and an angular
    /// velocity, which is NaN without a gyroscope.
    pub fn decode_web_values(values: &[f64]) -> impl Iterator<Item = Self> {
        let chunks = values.as_chunks::<7>().0.iter();
        chunks.map(|&[timestamp_seconds, ref components @ ..]| {
            let [x, y, z, angular_velocity @ ..] = components.map(|value| value as f32);
            let has_gyroscope = angular_velocity.iter().all(|value| value.is_finite());
            Self {
                timestamp_seconds,
                acceleration: [x, y, z],
                angular_velocity: has_gyroscope.then_some(angular_velocity),
            }
        })
    }

    /// Returns this sample in the axes of a rear camera's frame (x right, y down and z forward), or
    /// `None` if it has no angular velocity.
    ///
    /// `frame_rotation` is the frame's [`rotation`](crate::CameraFrame::rotation). For the axes of
    /// the view on screen, pass the [screen's rotation](crate::Screen::get_rotation).
    pub fn to_camera_axes(self, frame_rotation: QuarterRotation) -> Option<ImuSample> {
        let convert_vector = |[x, y, z]: [f32; 3]| (-frame_rotation).rotate_vector([x, -y, -z]);
        Some(ImuSample {
            timestamp_seconds: self.timestamp_seconds,
            angular_velocity: convert_vector(self.angular_velocity?),
            acceleration: convert_vector(self.acceleration),
        })
    }
}
