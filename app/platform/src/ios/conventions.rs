//! Converts Apple's orientations, units and intrinsics to this crate's conventions. It calls no
//! Apple API, so it is tested on the host.

use crate::{MotionSample, QuarterRotation};

const STANDARD_GRAVITY: f64 = 9.806_65;

/// Returns the rear sensor's rotation. Its frames are upright when the top of the phone points
/// left.
pub fn get_sensor_rotation() -> QuarterRotation {
    QuarterRotation::from_degrees(90)
}

/// Converts a `UIInterfaceOrientation`, whose landscape values are named for the home button's
/// side.
pub fn convert_interface_orientation(orientation: Option<isize>) -> QuarterRotation {
    const PORTRAIT: isize = 1;
    const UPSIDE_DOWN: isize = 2;
    const LANDSCAPE_LEFT: isize = 4;
    QuarterRotation::from_degrees(match orientation {
        Some(PORTRAIT) => 0,
        Some(UPSIDE_DOWN) => 180,
        Some(LANDSCAPE_LEFT) => 270,
        // Landscape right is also the launch orientation, before the scene reports one.
        _ => 90,
    })
}

/// The values of a `CMDeviceMotion`. Accelerations are in g, and the rotation rate in rad/s.
pub struct DeviceMotion {
    pub timestamp_seconds: f64,
    pub gravity: [f64; 3],
    pub user_acceleration: [f64; 3],
    pub rotation_rate: [f64; 3],
}

/// Converts `motion`, which has Android's axes. Only its acceleration has the opposite sign.
pub fn convert_motion(motion: &DeviceMotion) -> MotionSample {
    MotionSample {
        timestamp_seconds: motion.timestamp_seconds,
        acceleration: std::array::from_fn(|axis| {
            (-STANDARD_GRAVITY * (motion.gravity[axis] + motion.user_acceleration[axis])) as f32
        }),
        angular_velocity: Some(motion.rotation_rate.map(|rate| rate as f32)),
    }
}

/// The focal length in pixels, from a frame's intrinsic matrix or else its horizontal field of view.
pub fn compute_focal_length(
    matrix: Option<&[u8]>,
    field_of_view_degrees: f32,
    width: u32,
) -> Option<f32> {
    let is_valid = |focal_length: &f32| focal_length.is_finite() && *focal_length > 0.0;
    let from_field_of_view = || {
        // A format with an unknown field of view reports 0.
        (field_of_view_degrees > 0.0 && field_of_view_degrees < 180.0)
            .then(|| width as f32 / 2.0 / (field_of_view_degrees.to_radians() / 2.0).tan())
    };
    (matrix.and_then(read_focal_length).filter(is_valid)).or_else(from_field_of_view)
}

/// A `matrix_float3x3` is three columns, each padded to four floats.
fn read_focal_length(matrix: &[u8]) -> Option<f32> {
    let floats: &[[u8; 4]; 12] = matrix.as_chunks().0.try_into().ok()?;
    Some((f32::from_ne_bytes(floats[0]) + f32::from_ne_bytes(floats[5])) / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encode_matrix(focal_x: f32, focal_y: f32) -> Vec<u8> {
        let columns = [
            [focal_x, 0.0, 0.0, f32::NAN],
            [0.0, focal_y, 0.0, f32::NAN],
            [640.0, 360.0, 1.0, f32::NAN],
        ];
        let floats = columns.into_iter().flatten();
        floats.flat_map(f32::to_ne_bytes).collect()
    }

    #[test]
    fn rotation_matches_avfoundation_video_rotation_angle() {
        // Each orientation, and the `videoRotationAngle` that makes the rear camera's frames
        // upright in it.
        for (orientation, angle) in [(1, 90), (2, 270), (3, 0), (4, 180)] {
            let rotation = get_sensor_rotation() - convert_interface_orientation(Some(orientation));
            assert_eq!(
                rotation,
                QuarterRotation::from_degrees(angle),
                "orientation {orientation}"
            );
        }
    }

    #[test]
    fn unknown_orientation_defaults_to_landscape_right() {
        for orientation in [Some(3), Some(0), None] {
            assert_eq!(
                convert_interface_orientation(orientation).quarter_turns(),
                1
            );
        }
    }

    #[test]
    fn only_acceleration_is_negated_and_scaled_to_si_units() {
        let motion = DeviceMotion {
            timestamp_seconds: 3.0,
            gravity: [0.0, 0.0, -1.0],
            user_acceleration: [2.0, -0.5, 0.0],
            rotation_rate: [1.0, -2.0, 3.0],
        };
        let expected = MotionSample {
            timestamp_seconds: 3.0,
            acceleration: [-19.6133, 4.903_325, 9.806_65],
            angular_velocity: Some([1.0, -2.0, 3.0]),
        };
        assert_eq!(convert_motion(&motion), expected);
    }

    #[test]
    fn prefers_intrinsic_matrix_to_field_of_view() {
        let actual = compute_focal_length(Some(&encode_matrix(1000.0, 1002.0)), 90.0, 1280);
        assert_eq!(actual, Some(1001.0));
    }

    #[test]
    fn falls_back_to_field_of_view_for_invalid_matrix() {
        let (zero_matrix, infinite_matrix) =
            (encode_matrix(0.0, 0.0), encode_matrix(f32::INFINITY, 1.0));
        let truncated_matrix = &encode_matrix(1000.0, 1000.0)[..36];
        for matrix in [
            None,
            Some(&*zero_matrix),
            Some(&*infinite_matrix),
            Some(truncated_matrix),
        ] {
            let actual = compute_focal_length(matrix, 60.0, 1280).unwrap();
            assert!((actual - 640.0 * 3_f32.sqrt()).abs() < 0.01, "{actual}");
        }
    }

    #[test]
    fn invalid_field_of_view_gives_no_focal_length() {
        for field_of_view_degrees in [0.0, -60.0, 180.0, f32::NAN] {
            assert_eq!(
                compute_focal_length(None, field_of_view_degrees, 1280),
                None
            );
        }
    }
}
