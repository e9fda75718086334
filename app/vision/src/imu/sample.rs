//! A sample from a phone's inertial measurement unit (IMU).

/// Simultaneous gyroscope and accelerometer readings, in the frame's axes: x right, y down and z
/// forward.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ImuSample {
    /// The time of the measurement. The clock may differ from that of
    /// [`Frame::timestamp_seconds`](crate::Frame::timestamp_seconds) by up to 0.2 s.
    pub timestamp_seconds: f64,
    /// The angular velocity in rad/s.
    pub angular_velocity: [f32; 3],
    /// The specific force in m/s², which points up while the phone is at rest. It is zero without
    /// an accelerometer.
    pub acceleration: [f32; 3],
}
