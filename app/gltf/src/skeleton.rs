//! The node hierarchy and its animated properties.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec4};

/// A node's transform relative to its parent.
#[derive(Clone, Copy)]
pub(crate) struct LocalTransform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

/// The values of all animatable properties.
#[derive(Clone, Default)]
pub(crate) struct Pose {
    pub nodes: Vec<LocalTransform>,
    /// The morph weights of all nodes, concatenated.
    pub morph_weights: Vec<f32>,
    /// Translates the whole model, in normalised units.
    pub root_offset: Vec3,
    /// Rotates the head about its joint, in the axes of the normalised model.
    pub head_rotation: Option<Quat>,
}

/// The bone matrices and morph weights at one instant, for
/// [`Surface::skin_vertices`](crate::Surface::skin_vertices).
#[derive(PartialEq)]
pub struct SkinningPose {
    pub(crate) bone_matrices: Vec<Affine3A>,
    pub(crate) morph_weights: Vec<f32>,
}

/// A skinning joint. An unskinned mesh uses its own node as its only bone.
pub(crate) struct Bone {
    pub node: usize,
    pub inverse_bind: Affine3A,
}

pub(crate) struct Skeleton {
    /// Each node and its parent, with parents before their children.
    pub order: Vec<(usize, Option<usize>)>,
    pub rest: Pose,
    pub bones: Vec<Bone>,
    pub head_node: Option<usize>,
    /// The base of the tail, or else the hips.
    pub tail_node: Option<usize>,
}

/// Quaternions in a file are only approximately of unit length. A zero quaternion becomes the
/// identity.
pub(crate) fn normalise_rotation(components: Vec4) -> Quat {
    Quat::from_vec4(components.normalize_or(Vec4::W))
}

impl Pose {
    pub fn blend_toward(&mut self, target: &Self, fraction: f32) {
        for (node, target_value) in self.nodes.iter_mut().zip(&target.nodes) {
            node.translation = node.translation.lerp(target_value.translation, fraction);
            node.rotation = node.rotation.slerp(target_value.rotation, fraction);
            node.scale = node.scale.lerp(target_value.scale, fraction);
        }
        for (weight, target_value) in self.morph_weights.iter_mut().zip(&target.morph_weights) {
            *weight += (target_value - *weight) * fraction;
        }
        self.root_offset = self.root_offset.lerp(target.root_offset, fraction);
    }
}

impl Skeleton {
    /// Returns each node's world transform, with `root_transform` as the parent of the roots.
    pub fn compute_world_transforms(&self, pose: &Pose, root_transform: Affine3A) -> Vec<Affine3A> {
        let mut world_transforms = vec![root_transform; pose.nodes.len()];
        for &(node, parent) in &self.order {
            let local = pose.nodes[node];
            world_transforms[node] = parent
                .map_or(root_transform, |parent| world_transforms[parent])
                * Affine3A::from_scale_rotation_translation(
                    local.scale,
                    local.rotation,
                    local.translation,
                );
            if let Some(rotation) = pose.head_rotation.filter(|_| self.head_node == Some(node)) {
                let basis = &mut world_transforms[node].matrix3;
                *basis = Mat3A::from_quat(rotation) * *basis;
            }
        }
        world_transforms
    }
}
