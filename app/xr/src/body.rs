//! The head and hand poses of one frame.

use glam::{Quat, Vec3};

/// Coordinate limit in metres, larger than any room.
const MAX_DISTANCE_METRES: f32 = 1e3;

/// The player's tracked poses. An untracked part is `None`.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrackedBody {
    /// The point between the eyes.
    pub head: Option<Pose>,
    /// The left hand, then the right hand.
    pub hands: [Option<Hand>; 2],
}

/// A bare hand or a controller.
#[derive(Clone, Copy, Debug)]
pub struct Hand {
    /// The origin and direction of the pointing ray.
    pub aim: Pose,
    /// The pinch or trigger value, from 0 (open) to 1 (closed).
    pub squeeze: f32,
}

/// A position and orientation in room coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// The position, in metres.
    pub position: Vec3,
    /// The orientation, which rotates -z to the forward direction.
    pub rotation: Quat,
}

impl Pose {
    /// Returns the forward direction.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    fn is_valid(&self) -> bool {
        self.position.length() < MAX_DISTANCE_METRES && (self.rotation.length() - 1.0).abs() < 0.01
    }
}

impl TrackedBody {
    /// Returns a copy without invalid poses. Hands are dropped too if the head is untracked.
    pub(crate) fn filter_valid(&self) -> Self {
        let head = self.head.filter(Pose::is_valid);
        let is_valid = |hand: &Hand| hand.aim.is_valid() && hand.squeeze.is_finite();
        let hands = self.hands.map(|hand| head.and(hand).filter(is_valid));
        Self { head, hands }
    }
}
