//! Triangle batches, one per draw call, and CPU skinning.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use crate::SkinningPose;

/// All of a model's triangles that have the same [`SurfaceMaterial`].
#[derive(Default)]
#[non_exhaustive]
pub struct Surface {
    /// The render state.
    pub material: SurfaceMaterial,
    /// Three vertices to a triangle, anticlockwise from the front.
    pub indices: Vec<u32>,
    /// Each vertex's texture coordinates.
    pub uvs: Vec<[f32; 2]>,
    /// Each vertex's linear RGBA colour, multiplied by the material's base colour.
    pub colours: Vec<[f32; 4]>,
    pub(crate) bind_vertices: Vertices,
    /// Each vertex's bone indices and weights, in descending weight. The weights sum to one.
    pub(crate) influences: Vec<[(u16, f32); 4]>,
    pub(crate) morph_targets: Vec<MorphTarget>,
}

/// A material's render state. Its base colour is stored in the vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SurfaceMaterial {
    /// Index of the base colour texture in [`Model::textures`](crate::Model::textures).
    pub texture: Option<usize>,
    /// How alpha is interpreted.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn.
    pub is_double_sided: bool,
}

/// How a material's alpha is interpreted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// Fragments with alpha below this cutoff are discarded.
    Mask(f32),
    /// Fragments are alpha-blended.
    Blend,
}

/// A base colour texture with mipmaps.
#[non_exhaustive]
pub struct Texture {
    /// The width and height of mip level 0.
    pub size: [u32; 2],
    /// The number of mip levels, down to one pixel.
    pub mip_level_count: u32,
    /// All mip levels, concatenated, as sRGB with alpha.
    pub rgba: Vec<u8>,
    /// The wrap modes for u and v.
    pub wrap_modes: [WrapMode; 2],
    /// Whether magnification uses nearest-neighbour filtering.
    pub is_nearest_filtered: bool,
}

/// How texture coordinates outside 0 to 1 are sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrapMode {
    /// Repeats the texture.
    Repeat,
    /// Repeats the texture, mirrored.
    Mirror,
    /// Clamps to the edge.
    Clamp,
}

/// A surface's vertex positions and normals.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Vertices {
    /// The position of each vertex.
    pub positions: Vec<[f32; 3]>,
    /// The normal of each vertex.
    pub normals: Vec<[f32; 3]>,
}

pub(crate) struct MorphTarget {
    /// Index into the pose's morph weights.
    pub weight_index: usize,
    /// The index, position delta and normal delta of each affected vertex.
    pub deltas: Vec<(usize, Vec3, Vec3)>,
}

impl Surface {
    pub(crate) fn estimate_memory_bytes(&self) -> usize {
        const BYTES_PER_VERTEX: usize = 100;
        let deltas = self
            .morph_targets
            .iter()
            .map(|morph| size_of_val(&morph.deltas[..]));
        BYTES_PER_VERTEX * self.bind_vertices.positions.len() + deltas.sum::<usize>()
    }

    /// Returns the skinned position of `vertex`, without its morph targets.
    pub(crate) fn skin_position(&self, vertex: usize, pose: &SkinningPose) -> Vec3 {
        let position = self.bind_vertices.positions[vertex].into();
        (blend_bones(&self.influences[vertex], pose)).transform_point3(position)
    }

    /// Returns the morphed and skinned vertices, which are always finite. `pose` must come from
    /// this surface's model.
    pub fn skin_vertices(&self, pose: &SkinningPose) -> Vertices {
        let mut vertices = self.bind_vertices.clone();
        let Vertices { positions, normals } = &mut vertices;
        for morph in &self.morph_targets {
            let weight = pose.morph_weights[morph.weight_index];
            for &(vertex, position, normal) in morph.deltas.iter().take_while(|_| weight != 0.0) {
                positions[vertex] = (Vec3::from(positions[vertex]) + position * weight).into();
                normals[vertex] = (Vec3::from(normals[vertex]) + normal * weight).into();
            }
        }
        for ((position, normal), influences) in
            positions.iter_mut().zip(normals).zip(&self.influences)
        {
            let transform = blend_bones(influences, pose);
            let skinned = transform.transform_point3a((*position).into());
            *position = if skinned.is_finite() {
                skinned
            } else {
                Vec3A::ZERO
            }
            .into();
            *normal = transform_normal(transform.matrix3, (*normal).into()).into();
        }
        vertices
    }
}

#[inline]
fn blend_bones(influences: &[(u16, f32); 4], pose: &SkinningPose) -> Affine3A {
    let mut transform = Affine3A::ZERO;
    for &(bone, weight) in influences.iter().take_while(|influence| influence.1 > 0.0) {
        let bone = &pose.bone_matrices[usize::from(bone)];
        transform.matrix3 += bone.matrix3 * weight;
        transform.translation += bone.translation * weight;
    }
    transform
}

/// Uses the cofactor matrix (the inverse transpose without its division), so that non-uniform scale
/// gives correct normals.
fn transform_normal(basis: Mat3A, normal: Vec3A) -> Vec3A {
    let (x, y, z) = (basis.x_axis, basis.y_axis, basis.z_axis);
    let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
    (cofactors * normal * x.dot(cofactors.x_axis).signum()).normalize_or(Vec3A::Y)
}
