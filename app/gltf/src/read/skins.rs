//! Reads skins and per-vertex bone influences.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, ensure};
use glam::{Affine3A, Mat4};

use super::accessors::Accessors;
use super::get_entry;
use super::schema::{Gltf, Primitive};
use crate::limits::JOINT_LIMIT;
use crate::skeleton::Bone;

/// The joint and primitive limits keep a bone index within 16 bits.
#[derive(Default)]
pub struct Skins {
    pub bones: Vec<Bone>,
    /// The bones of each skin that has been read.
    bone_ranges: BTreeMap<usize, Range<usize>>,
    joint_total: usize,
}

impl Skins {
    /// Returns the four largest bone influences of each vertex of `primitive`.
    pub fn read_influences(
        &mut self,
        gltf: &Gltf,
        accessors: &mut Accessors,
        node: usize,
        primitive: &Primitive,
        vertex_count: usize,
    ) -> Result<Vec<[(u16, f32); 4]>> {
        let find_attribute_set = |set_index| {
            let find_attribute = |name| primitive.attributes.get(&format!("{name}_{set_index}"));
            Some((*find_attribute("JOINTS")?, *find_attribute("WEIGHTS")?))
        };
        let Some(skin) = gltf.nodes[node]
            .skin
            .filter(|_| find_attribute_set(0).is_some())
        else {
            let (bone, inverse_bind) = (self.bones.len(), Affine3A::IDENTITY);
            self.bones.push(Bone { node, inverse_bind });
            return Ok(vec![bind_to_single_bone(bone); vertex_count]);
        };
        let bones = self.read_skin(gltf, accessors, skin)?;
        let mut influences = vec![[(0, 0.0); 4]; vertex_count];
        for (joints, weights) in (0..).map_while(find_attribute_set) {
            let joints = accessors.read_elements::<4>(joints, vertex_count)?;
            let weights = accessors.read_elements::<4>(weights, vertex_count)?;
            for ((influences, joints), weights) in influences.iter_mut().zip(joints).zip(weights) {
                for (joint, weight) in joints.into_iter().zip(weights) {
                    if weight > influences[3].1 {
                        ensure!(
                            (joint as usize) < bones.len(),
                            "skin {skin} has no joint {joint}; its joint count is {}",
                            bones.len()
                        );
                        influences[3] = ((bones.start + joint as usize) as u16, weight);
                        influences.sort_by(|a, b| b.1.total_cmp(&a.1));
                    }
                }
            }
        }
        for influences in &mut influences {
            let total: f32 = influences.iter().map(|influence| influence.1).sum();
            *influences = if total.is_normal() {
                influences.map(|(bone, weight)| (bone, weight / total))
            } else {
                bind_to_single_bone(bones.start)
            };
        }
        Ok(influences)
    }

    fn read_skin(
        &mut self,
        gltf: &Gltf,
        accessors: &mut Accessors,
        index: usize,
    ) -> Result<Range<usize>> {
        if let Some(bones) = self.bone_ranges.get(&index) {
            return Ok(bones.clone());
        }
        let skin = get_entry(&gltf.skins, index, "skin")?;
        ensure!(
            !skin.joints.is_empty(),
            "skin {index} has no joints; expected at least one"
        );
        JOINT_LIMIT.add_and_check(&mut self.joint_total, skin.joints.len())?;
        let inverse_binds = match skin.inverse_bind_matrices {
            // The accessor may have more matrices than the skin has joints.
            Some(inverse_binds) => accessors.read_elements(
                inverse_binds,
                accessors.get_count(inverse_binds)?.max(skin.joints.len()),
            )?,
            None => vec![Mat4::IDENTITY.to_cols_array(); skin.joints.len()],
        };
        let bones = self.bones.len()..self.bones.len() + skin.joints.len();
        for (&node, matrix) in skin.joints.iter().zip(&inverse_binds) {
            get_entry(&gltf.nodes, node, "node")?;
            let inverse_bind = Affine3A::from_mat4(Mat4::from_cols_array(matrix));
            self.bones.push(Bone { node, inverse_bind });
        }
        self.bone_ranges.insert(index, bones.clone());
        Ok(bones)
    }
}

fn bind_to_single_bone(bone: usize) -> [(u16, f32); 4] {
    [1.0, 0.0, 0.0, 0.0].map(|weight| (bone as u16, weight))
}
