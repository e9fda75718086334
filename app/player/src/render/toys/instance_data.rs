//! A part's surface parameters, packed into 32 bits. `toy.wgsl` unpacks them in the same order.

use bevy::mesh::MeshTag;
use picnic_story::{Part, Pose, SurfaceFinish};

use super::PuppetPose;

#[derive(Clone, Copy)]
pub(crate) struct PackedInstanceData {
    bits: u32,
    bit_count: u32,
}

impl PackedInstanceData {
    fn new(kind: u32, colour: [u8; 3], bits_per_channel: u32) -> Self {
        let data = Self {
            bits: kind,
            bit_count: 3,
        };
        let append_channel =
            |data: Self, value| data.with_unsigned(f32::from(value) / 255.0, bits_per_channel);
        colour.into_iter().fold(data, append_channel)
    }

    /// Appends `value` in `0..=1`, quantised to `bit_width` bits.
    fn with_unsigned(self, value: f32, bit_width: u32) -> Self {
        let max_value = ((1 << bit_width) - 1) as f32;
        Self {
            bits: self.bits
                | ((value.clamp(0.0, 1.0) * max_value).round() as u32) << self.bit_count,
            bit_count: self.bit_count + bit_width,
        }
    }

    /// Appends `value` in `-1..=1`, quantised to `bit_width` bits so that zero is exact.
    fn with_signed(self, value: f32, bit_width: u32) -> Self {
        let max_magnitude = ((1 << (bit_width - 1)) - 1) as f32;
        self.with_unsigned(
            (value.clamp(-1.0, 1.0) + 1.0) * max_magnitude / (2.0 * max_magnitude + 1.0),
            bit_width,
        )
    }

    pub(super) fn from_part(part: &Part, puppet_pose: &PuppetPose) -> Self {
        let pose = &puppet_pose.pose;
        match part.finish {
            SurfaceFinish::Plush => Self::from_plush(part.colour),
            SurfaceFinish::Gloss => Self::from_gloss(part.colour),
            SurfaceFinish::Mist => {
                Self::from_mist(part.colour, 0.75 * part.compute_visibility(pose))
            }
            SurfaceFinish::Eye => Self::new(3, part.colour, 4)
                .with_signed(pose.lids, 6)
                .with_signed(pose.worry * part.position[0].signum(), 4)
                .with_unsigned(pose.beam, 1)
                .with_unsigned(pose.tears, 2)
                .with_unsigned(puppet_pose.gaze_weight, 3),
            SurfaceFinish::Mouth | SurfaceFinish::Lips if pose.ooh.max(pose.quiver) > 0.5 => {
                Self::new(7, part.colour, 6)
                    .with_unsigned(f32::from(part.finish == SurfaceFinish::Mouth), 1)
                    .with_unsigned(f32::from(pose.ooh > 0.5), 5)
                    .with_unsigned(pose.mouth, 5)
            }
            SurfaceFinish::Mouth => Self::new(4, part.colour, 6).with_smile(pose),
            SurfaceFinish::Lips => Self::new(6, part.colour, 6).with_smile(pose),
        }
    }

    /// Appends the mouth shape. The offset gives the neutral pose a slight smile.
    fn with_smile(self, pose: &Pose) -> Self {
        self.with_signed(0.45 + pose.smile, 6)
            .with_unsigned(pose.mouth, 5)
    }

    pub fn from_plush(colour: [u8; 3]) -> Self {
        Self::new(0, colour, 6)
    }

    pub fn from_gloss(colour: [u8; 3]) -> Self {
        Self::new(1, colour, 6)
    }

    /// A surface whose alpha falls from `opacity` to zero at its silhouette.
    pub fn from_mist(colour: [u8; 3], opacity: f32) -> Self {
        Self::new(2, colour, 6).with_unsigned(opacity, 6)
    }

    /// An unlit rectangle. With a `roundness` of 1 its ends are semicircles.
    pub fn from_panel(colour: [u8; 3], opacity: f32, roundness: f32) -> Self {
        Self::new(5, colour, 6)
            .with_unsigned(opacity, 5)
            .with_unsigned(roundness, 6)
    }

    pub fn to_mesh_tag(self) -> MeshTag {
        MeshTag(self.bits)
    }
}
