//! The real things that one frame shows in front of the anchor's mat.

use nalgebra::{Matrix4x3, Rotation2, Vector2, Vector3};
use serde::{Deserialize, Serialize};

/// The hands and objects of one frame. Positions are in the coordinates of the anchor's mat.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Foreground {
    /// The pixels that show a hand or an object.
    pub mask: OcclusionMask,
    /// The things that move over the mat.
    pub hands: Vec<Hand>,
    /// The things that rest on the mat. One that is covered or out of view remains in this list.
    pub objects: Vec<RestingObject>,
}

impl Foreground {
    /// Empties this foreground, and keeps its allocations.
    pub(crate) fn clear(&mut self) {
        self.mask.texels.clear();
        self.mask.size = [0; 2];
        self.hands.clear();
        self.objects.clear();
    }
}

/// A hand, with whatever it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hand {
    /// The end that is farthest from the arm. One camera cannot measure its height, so z is
    /// `-Hand::ASSUMED_HEIGHT`. It projects to the right pixel whatever the true height.
    pub tip: [f32; 3],
    /// The centre of the palm, at the same height.
    pub palm: [f32; 3],
}

impl Hand {
    /// The height above the mat at which a hand is reported, in mat widths.
    pub const ASSUMED_HEIGHT: f32 = 0.12;
}

/// An upright box around a thing that rests on the mat. Lengths are in mat widths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RestingObject {
    /// The same in every frame until the object is removed.
    pub id: u32,
    /// The centre of the footprint.
    pub centre: [f32; 2],
    /// Half the footprint's size along its own axes.
    pub half_size: [f32; 2],
    /// The angle from the mat's x axis to the footprint's, toward the mat's y axis, in radians.
    pub yaw: f32,
    /// The height of the top above the mat.
    pub height: f32,
}

impl RestingObject {
    /// Returns the signed distance from `point` to the footprint, which is negative inside it.
    pub fn compute_footprint_distance(&self, point: [f32; 2]) -> f32 {
        let offset =
            Rotation2::new(-self.yaw) * (Vector2::from(point) - Vector2::from(self.centre));
        let excess = offset.abs() - Vector2::from(self.half_size);
        excess.sup(&Vector2::zeros()).norm() + excess.max().min(0.0)
    }
}

/// One texel of an [`OcclusionMask`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MaskTexel {
    /// The fraction of the texel that a real thing covers, from 0 to 255.
    pub coverage: u8,
    /// That thing's z in camera coordinates, in units of [`MaskTexel::DEPTH_UNIT`]. It hides only
    /// what is farther. Texels beside a covered one also have a depth, so both can be filtered.
    pub depth: u8,
    /// True if that thing is a hand.
    pub is_hand: bool,
}

impl MaskTexel {
    /// The unit of [`MaskTexel::depth`], in mat widths.
    pub const DEPTH_UNIT: f32 = 0.02;
}

/// A rectangle of the frame, at a reduced resolution and in the frame's own orientation, outside of
/// which nothing is covered. The default is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OcclusionMask {
    /// The side of a texel, in frame pixels.
    pub texel_size: u32,
    /// The rectangle's left and top, in texels from the frame's.
    pub origin: [u32; 2],
    /// The rectangle's width and height, in texels.
    pub size: [u32; 2],
    /// The texels in row-major order. The outermost are uncovered, except at the frame's edge.
    pub texels: Vec<MaskTexel>,
    /// The 3x4 matrix from mat coordinates to the frame's pixels, in row-major order.
    pub mat_to_frame: [[f32; 4]; 3],
}

impl OcclusionMask {
    /// Returns the texel at `column` and `row`, which count from the frame's top left.
    pub fn get_texel(&self, column: u32, row: u32) -> MaskTexel {
        let [x, y] = [
            column.wrapping_sub(self.origin[0]),
            row.wrapping_sub(self.origin[1]),
        ];
        if x < self.size[0] && y < self.size[1] {
            self.texels[(y * self.size[0] + x) as usize]
        } else {
            MaskTexel::default()
        }
    }

    /// Returns how much of `point`, in mat coordinates, a hand hides from the camera, from 0 to 1.
    pub fn sample_hand_coverage(&self, point: [f32; 3]) -> f32 {
        let projected = Matrix4x3::from(self.mat_to_frame).tr_mul(&Vector3::from(point).push(1.0));
        let position = (projected.xy() / projected.z).add_scalar(0.5) / self.texel_size as f32;
        if projected.z <= 0.0 || position.min() < 0.0 {
            return 0.0;
        }
        let texel = self.get_texel(position.x as u32, position.y as u32);
        let is_in_front = f32::from(texel.depth) * MaskTexel::DEPTH_UNIT < projected.z;
        f32::from(texel.coverage * u8::from(texel.is_hand && is_in_front)) / 255.0
    }
}
