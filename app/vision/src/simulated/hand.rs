//! The shape of a simulated hand.

use nalgebra::{Rotation3, Vector3};

use super::solid::Solid;
use crate::tracking_result::Hand;

/// Points are in hand lengths from the palm's centre: x is across the hand, y is toward the arm and
/// z is down.
const FINGERTIP: [f32; 3] = [-0.07, -0.66, 0.04];
/// The ends and radii of the capsules: the palm, four fingers, the thumb, and the arm.
const CAPSULES: [([[f32; 3]; 2], [f32; 2]); 11] = [
    ([[-0.05, 0.28, 0.0], [-0.16, -0.17, 0.0]], [0.1, 0.075]),
    ([[0.0, 0.28, -0.01], [0.0, -0.2, -0.01]], [0.11, 0.09]),
    ([[0.06, 0.28, 0.0], [0.16, -0.14, 0.0]], [0.1, 0.075]),
    ([[-0.17, -0.17, 0.0], [-0.2, -0.57, 0.04]], [0.06, 0.048]),
    ([[-0.055, -0.2, 0.0], [-0.065, -0.612, 0.04]], [0.06, 0.048]),
    ([[0.06, -0.2, 0.0], [0.07, -0.57, 0.04]], [0.06, 0.048]),
    ([[0.17, -0.14, 0.0], [0.2, -0.47, 0.04]], [0.055, 0.044]),
    ([[-0.08, 0.2, 0.01], [-0.26, 0.02, 0.03]], [0.1, 0.068]),
    ([[-0.26, 0.02, 0.03], [-0.35, -0.17, 0.04]], [0.068, 0.054]),
    ([[0.0, 0.36, -0.03], [0.0, 1.6, -0.16]], [0.15, 0.2]),
    ([[0.0, 1.6, -0.16], [0.0, 9.0, -0.4]], [0.2, 0.25]),
];

/// An open right hand, palm down, on an arm that leaves the view. Lengths are in mat widths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SimulatedHand {
    /// The point of the mat below the palm's centre.
    pub centre: [f32; 2],
    /// The height of the palm's centre above the mat.
    pub height: f32,
    /// The arm's azimuth in radians: 0 is at the mat's bottom edge and π/2 is at its right edge.
    pub azimuth: f32,
    /// The distance from the wrist to the fingertip.
    pub length: f32,
    /// The skin's colour in full light, in sRGB.
    pub colour: [u8; 3],
}

impl Default for SimulatedHand {
    /// Returns a child's hand over the mat's centre, on an arm from the bottom right.
    fn default() -> Self {
        Self {
            centre: [0.0; 2],
            height: Hand::ASSUMED_HEIGHT,
            azimuth: 0.9,
            length: 0.4,
            colour: [214, 156, 124],
        }
    }
}

impl SimulatedHand {
    pub(super) fn list_solids(&self) -> impl Iterator<Item = Solid> {
        CAPSULES.into_iter().map(|(ends, radii)| Solid::Capsule {
            ends: ends.map(|end| self.transform_point(end)),
            radii: radii.map(|radius| radius * self.length),
        })
    }

    /// Returns the hand as an exact tracker would report it from a camera at `camera_position`.
    pub(super) fn compute_true_hand(&self, camera_position: Vector3<f32>) -> Hand {
        let [tip, palm] = [FINGERTIP, [0.0; 3]].map(|point| {
            let offset = self.transform_point(point) - camera_position;
            let scale = (-Hand::ASSUMED_HEIGHT - camera_position.z) / offset.z;
            (camera_position + offset * scale).into()
        });
        Hand { tip, palm }
    }

    fn transform_point(&self, point: [f32; 3]) -> Vector3<f32> {
        let rotation = Rotation3::from_axis_angle(&Vector3::z_axis(), -self.azimuth);
        Vector3::new(self.centre[0], self.centre[1], -self.height)
            + rotation * Vector3::from(point) * self.length
    }
}
