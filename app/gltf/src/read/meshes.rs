//! Merges the scene's triangles into one surface per distinct material.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use glam::{Affine3A, Vec3, Vec4};

use super::accessors::Accessors;
use super::materials::{Materials, ResolvedMaterial};
use super::nodes::NodeHierarchy;
use super::schema::{Gltf, Primitive};
use super::skins::Skins;
use crate::limits::{TRIANGLE_LIMIT, VERTEX_LIMIT};
use crate::surface::MorphTarget;
use crate::{MeshNode, Surface};

/// Many nodes can inherit one name, so its length is bounded.
const MAX_NAME_LENGTH: usize = 200;
const TRIANGLE_LIST: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// Returns the surfaces, and stores their bones in `hierarchy`.
pub fn read_surfaces(
    gltf: &Gltf,
    hierarchy: &mut NodeHierarchy,
    accessors: &mut Accessors,
    materials: &mut Materials,
) -> Result<Vec<Surface>> {
    let rest_transforms = hierarchy
        .skeleton
        .compute_world_transforms(&hierarchy.skeleton.rest, Affine3A::IDENTITY);
    let (mut surfaces, mut skins) = (Vec::<Surface>::new(), Skins::default());
    let (mut triangle_total, mut vertex_total) = (0, 0);
    for &(node, mesh) in &hierarchy.mesh_nodes {
        for primitive in &gltf.meshes[mesh].primitives {
            // Points and lines are not drawn.
            let mode @ TRIANGLE_LIST..=TRIANGLE_FAN = primitive.mode.unwrap_or(TRIANGLE_LIST)
            else {
                continue;
            };
            let Some(&positions) = primitive.attributes.get("POSITION") else {
                continue;
            };
            let vertex_count = accessors.get_count(positions)?;
            let triangle_indices = read_triangle_indices(
                accessors,
                primitive,
                mode,
                vertex_count,
                &mut triangle_total,
            )?;
            if triangle_indices.is_empty() {
                continue;
            }
            VERTEX_LIMIT.add_and_check(&mut vertex_total, vertex_count)?;
            let reader = PrimitiveReader::new(primitive, vertex_count, triangle_indices);

            let material = materials.resolve_material(primitive.material)?;
            let existing_index = surfaces
                .iter()
                .position(|surface| surface.material == material.surface_material);
            let surface = existing_index.unwrap_or(surfaces.len());
            surfaces.extend(existing_index.is_none().then(Surface::default));
            let surface = &mut surfaces[surface];

            let influences = reader.select_vertices(&skins.read_influences(
                gltf,
                accessors,
                node,
                primitive,
                vertex_count,
            )?);
            let bone = &skins.bones[usize::from(influences[0][0].0)];
            let is_mirrored = (rest_transforms[bone.node] * bone.inverse_bind)
                .matrix3
                .determinant()
                < 0.0;
            let first_vertex = surface.influences.len();
            for &[a, b, c] in reader.triangle_indices.as_chunks().0 {
                let triangle_indices = if is_mirrored { [a, c, b] } else { [a, b, c] };
                (surface.indices)
                    .extend(triangle_indices.map(|index| (first_vertex + index) as u32));
            }
            surface.influences.extend(influences);
            reader.append_geometry(accessors, positions, surface)?;
            reader.append_colours_and_uvs(accessors, &material, surface)?;
            reader.append_morph_targets(
                accessors,
                hierarchy.weight_ranges[node].clone(),
                first_vertex,
                surface,
            )?;
        }
    }
    ensure!(
        !surfaces.is_empty(),
        "the default scene has no triangles; expected at least one triangle mesh that is not hidden"
    );
    hierarchy.skeleton.bones = skins.bones;
    Ok(surfaces)
}

fn count_indices_and_triangles(
    accessors: &Accessors,
    primitive: &Primitive,
) -> Result<(usize, usize)> {
    let accessor = (primitive.indices).or(primitive.attributes.get("POSITION").copied());
    let index_count = accessor.map_or(Ok(0), |index| accessors.get_count(index))?;
    let triangle_count = match primitive.mode.unwrap_or(TRIANGLE_LIST) {
        TRIANGLE_LIST => index_count / 3,
        TRIANGLE_STRIP | TRIANGLE_FAN => index_count.saturating_sub(2),
        _ => 0,
    };
    Ok((index_count, triangle_count))
}

/// Describes each mesh node of `hierarchy`. `is_hidden` has an entry for every node.
pub fn list_mesh_nodes(
    gltf: &Gltf,
    hierarchy: &NodeHierarchy,
    accessors: &Accessors,
    is_hidden: &[bool],
) -> Vec<MeshNode> {
    let mut names = vec![""; gltf.nodes.len()];
    for &(node, parent) in &hierarchy.skeleton.order {
        names[node] = match gltf.nodes[node].name() {
            "" => parent.map_or("", |parent| names[parent]),
            name => name,
        };
    }
    let count_triangles =
        |primitive| count_indices_and_triangles(accessors, primitive).map_or(0, |counts| counts.1);
    let describe_node = |&(node, mesh): &(usize, usize)| MeshNode {
        name: names[node].chars().take(MAX_NAME_LENGTH).collect(),
        triangle_count: (gltf.meshes[mesh].primitives.iter().map(count_triangles))
            .fold(0, usize::saturating_add),
        is_hidden: is_hidden[node],
    };
    hierarchy.mesh_nodes.iter().map(describe_node).collect()
}

/// Returns three vertex indices per triangle, each below `vertex_count`, and adds the triangle
/// count to `total`.
fn read_triangle_indices(
    accessors: &mut Accessors,
    primitive: &Primitive,
    mode: u32,
    vertex_count: usize,
    total: &mut usize,
) -> Result<Vec<usize>> {
    let (index_count, triangle_count) = count_indices_and_triangles(accessors, primitive)?;
    TRIANGLE_LIMIT.add_and_check(total, triangle_count)?;
    let indices: Vec<_> = match primitive.indices {
        Some(index) => (accessors
            .read_elements(index, index_count)?
            .iter()
            .map(|&[n]| n as usize))
        .collect(),
        None => (0..vertex_count).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index >= vertex_count) {
        bail!("vertex index {index} is out of range for a primitive with {vertex_count} vertices");
    }
    let triangle = |n: usize| match mode {
        TRIANGLE_STRIP => [n, n + 1 + n % 2, n + 2 - n % 2],
        TRIANGLE_FAN => [0, n + 1, n + 2],
        _ => [3 * n, 3 * n + 1, 3 * n + 2],
    };
    Ok((0..triangle_count)
        .flat_map(triangle)
        .map(|index| indices[index])
        .collect())
}

/// Copies one primitive's attributes into a surface.
struct PrimitiveReader<'a> {
    primitive: &'a Primitive,
    /// The vertex count in the file.
    vertex_count: usize,
    /// The source vertex of each output vertex.
    source_indices: Vec<usize>,
    /// Three output vertex indices per triangle.
    triangle_indices: Vec<usize>,
}

impl<'a> PrimitiveReader<'a> {
    fn new(primitive: &'a Primitive, vertex_count: usize, triangle_indices: Vec<usize>) -> Self {
        // Without normals the faces are flat-shaded, so they cannot share vertices.
        let (source_indices, triangle_indices) = if primitive.attributes.contains_key("NORMAL") {
            ((0..vertex_count).collect(), triangle_indices)
        } else {
            let sequential_indices = (0..triangle_indices.len()).collect();
            (triangle_indices, sequential_indices)
        };
        Self {
            primitive,
            vertex_count,
            source_indices,
            triangle_indices,
        }
    }

    fn select_vertices<T: Copy>(&self, attribute: &[T]) -> Vec<T> {
        self.source_indices
            .iter()
            .map(|&index| attribute[index])
            .collect()
    }

    fn read_attribute<const N: usize>(
        &self,
        accessors: &mut Accessors,
        index: usize,
    ) -> Result<Vec<[f32; N]>> {
        Ok(self.select_vertices(&accessors.read_elements(index, self.vertex_count)?))
    }

    fn append_geometry(
        &self,
        accessors: &mut Accessors,
        positions: usize,
        surface: &mut Surface,
    ) -> Result<()> {
        let positions = self.read_attribute(accessors, positions)?;
        let face_normals = |triangle: &[[f32; 3]; 3]| {
            let [a, b, c] = triangle.map(Vec3::from);
            [(b - a).cross(c - a).normalize_or_zero().to_array(); 3]
        };
        surface
            .bind_vertices
            .normals
            .extend(match self.primitive.attributes.get("NORMAL") {
                Some(&normals) => self.read_attribute(accessors, normals)?,
                None => positions
                    .as_chunks()
                    .0
                    .iter()
                    .flat_map(face_normals)
                    .collect(),
            });
        surface.bind_vertices.positions.extend(positions);
        Ok(())
    }

    fn append_colours_and_uvs(
        &self,
        accessors: &mut Accessors,
        material: &ResolvedMaterial,
        surface: &mut Surface,
    ) -> Result<()> {
        let attributes = &self.primitive.attributes;
        let uvs = match attributes.get(&format!("TEXCOORD_{}", material.uv_set)) {
            Some(&uvs) if material.surface_material.texture.is_some() => {
                self.read_attribute(accessors, uvs)?
            }
            _ => vec![[0.0; 2]; self.source_indices.len()],
        };
        let colours = match attributes.get("COLOR_0") {
            Some(&rgb) if accessors.get_component_count(rgb)? == 3 => {
                let rgb = self.read_attribute(accessors, rgb)?.into_iter();
                rgb.map(|[r, g, b]| [r, g, b, 1.0]).collect()
            }
            Some(&rgba) => self.read_attribute(accessors, rgba)?,
            None => vec![[1.0; 4]; self.source_indices.len()],
        };
        let transform_uv =
            |uv: [f32; 2]| material.uv_transform.transform_point2(uv.into()).to_array();
        let apply_base_colour = |colour| {
            (Vec4::from(colour) * material.base_colour)
                .max(Vec4::ZERO)
                .min(Vec4::ONE)
        };
        surface.material = material.surface_material;
        surface.uvs.extend(uvs.into_iter().map(transform_uv));
        (surface.colours).extend(
            colours
                .into_iter()
                .map(|colour| apply_base_colour(colour).to_array()),
        );
        Ok(())
    }

    fn append_morph_targets(
        &self,
        accessors: &mut Accessors,
        weights: Range<usize>,
        first_vertex: usize,
        surface: &mut Surface,
    ) -> Result<()> {
        for (weight_index, target) in weights.zip(&self.primitive.targets) {
            let Some(&positions) = target.get("POSITION") else {
                continue;
            };
            // Flat shading duplicates vertices, which count toward the limit too.
            accessors.reserve_components(
                3 * self.source_indices.len().saturating_sub(self.vertex_count),
            )?;
            let positions = self.read_attribute(accessors, positions)?;
            let normals = match target.get("NORMAL") {
                Some(&normals) => self.read_attribute(accessors, normals)?,
                None => vec![[0.0; 3]; positions.len()],
            };
            let deltas = ((first_vertex..).zip(positions).zip(normals))
                .map(|((vertex, position), normal)| (vertex, position.into(), normal.into()))
                .filter(|&(_, position, normal)| [position, normal] != [Vec3::ZERO; 2])
                .collect();
            surface.morph_targets.push(MorphTarget {
                weight_index,
                deltas,
            });
        }
        Ok(())
    }
}
