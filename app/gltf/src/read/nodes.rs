//! Reads the nodes, and validates that they form a forest.

use std::ops::Range;

use anyhow::{Result, ensure};
use glam::{Mat4, Vec3};

use super::get_entry;
use super::schema::{Gltf, Node};
use crate::limits::{MORPH_TARGET_LIMIT, NODE_DEPTH_LIMIT, NODE_LIMIT, PRIMITIVE_LIMIT};
use crate::skeleton::{LocalTransform, Pose, Skeleton, normalise_rotation};

pub struct NodeHierarchy {
    pub skeleton: Skeleton,
    /// The node index and mesh index of each node in the scene that has a mesh.
    pub mesh_nodes: Vec<(usize, usize)>,
    /// Each node's range in the pose's morph weights.
    pub weight_ranges: Vec<Range<usize>>,
}

impl NodeHierarchy {
    pub fn read(gltf: &Gltf) -> Result<Self> {
        NODE_LIMIT.check_count(gltf.nodes.len())?;
        let order = sort_breadth_first(&gltf.nodes)?;
        let mut in_scene = vec![gltf.scenes.is_empty(); order.len()];
        if !gltf.scenes.is_empty() {
            for &root in &get_entry(&gltf.scenes, gltf.scene, "scene")?.nodes {
                get_entry(&gltf.nodes, root, "node")?;
                in_scene[root] = true;
            }
        }
        let mut rest_pose = Pose {
            nodes: gltf
                .nodes
                .iter()
                .enumerate()
                .map(|(index, node)| read_local_transform(index, node))
                .collect::<Result<_>>()?,
            ..Pose::default()
        };
        let (mut mesh_nodes, mut weight_ranges, mut primitive_total) =
            (Vec::new(), vec![0..0; order.len()], 0);
        for &(index, parent) in &order {
            in_scene[index] |= parent.is_some_and(|parent| in_scene[parent]);
            let node = &gltf.nodes[index];
            let Some(mesh) = node.mesh.filter(|_| in_scene[index]) else {
                continue;
            };
            mesh_nodes.push((index, mesh));
            let mesh = get_entry(&gltf.meshes, mesh, "mesh")?;
            PRIMITIVE_LIMIT.add_and_check(&mut primitive_total, mesh.primitives.len())?;
            let target_count = mesh
                .primitives
                .iter()
                .map(|primitive| primitive.targets.len())
                .max();
            weight_ranges[index] = rest_pose.morph_weights.len()
                ..rest_pose.morph_weights.len() + target_count.unwrap_or(0);
            MORPH_TARGET_LIMIT.check_count(weight_ranges[index].end)?;
            (rest_pose.morph_weights).extend(node.weights.as_ref().unwrap_or(&mesh.weights));
            rest_pose
                .morph_weights
                .resize(weight_ranges[index].end, 0.0);
        }
        let bones = Vec::new();
        let find_joint = |name| find_joint(gltf, &order, name);
        let head_node = find_joint("head");
        let tail_node = find_joint("tail").or_else(|| find_joint("hip"));
        Ok(Self {
            skeleton: Skeleton {
                order,
                rest: rest_pose,
                bones,
                head_node,
                tail_node,
            },
            mesh_nodes,
            weight_ranges,
        })
    }
}

/// Returns the node nearest the root whose name contains `name`. Skinned meshes are skipped, because
/// their transforms have no effect, and so are a rig's controls.
fn find_joint(gltf: &Gltf, order: &[(usize, Option<usize>)], name: &str) -> Option<usize> {
    let mut is_joint = vec![gltf.skins.is_empty(); order.len()];
    for &joint in gltf.skins.iter().flat_map(|skin| &skin.joints) {
        if let Some(is_joint) = is_joint.get_mut(joint) {
            *is_joint = true;
        }
    }
    order.iter().map(|&(node, _)| node).find(|&node| {
        let node_name = gltf.nodes[node].name().to_lowercase();
        let is_control = ["ik", "target", "control", "ctrl"]
            .iter()
            .any(|word| node_name.contains(word));
        is_joint[node] && node_name.contains(name) && !is_control
    })
}

/// Returns each node with its parent, in breadth-first order.
fn sort_breadth_first(nodes: &[Node]) -> Result<Vec<(usize, Option<usize>)>> {
    let mut is_child = vec![false; nodes.len()];
    for &child in nodes.iter().flat_map(|node| &node.children) {
        get_entry(nodes, child, "node")?;
        ensure!(
            !is_child[child],
            "node {child} has two parents; expected at most one"
        );
        is_child[child] = true;
    }
    let roots = (0..nodes.len()).filter(|&node| !is_child[node]);
    let mut level: Vec<_> = roots.map(|root| (root, None)).collect();
    let (mut order, mut depth) = (Vec::new(), 0);
    while !level.is_empty() {
        NODE_DEPTH_LIMIT.add_and_check(&mut depth, 1)?;
        order.extend_from_slice(&level);
        level = (level.into_iter())
            .flat_map(|(node, _)| {
                nodes[node]
                    .children
                    .iter()
                    .map(move |&child| (child, Some(node)))
            })
            .collect();
    }
    // Nodes in a cycle are not reachable from any root.
    ensure!(
        order.len() == nodes.len(),
        "node hierarchy has a cycle: {} nodes are unreachable from any root",
        nodes.len() - order.len()
    );
    Ok(order)
}

fn read_local_transform(index: usize, node: &Node) -> Result<LocalTransform> {
    let (scale, rotation, translation) = match &node.matrix {
        Some(matrix) => {
            let (scale, rotation, translation) =
                Mat4::from_cols_array(matrix).to_scale_rotation_translation();
            (scale, rotation.into(), translation)
        }
        None => (
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.into(),
            node.translation.into(),
        ),
    };
    ensure!(
        scale.is_finite() && translation.is_finite(),
        "transform of node {index} is not finite: translation {translation}, scale {scale}"
    );
    Ok(LocalTransform {
        translation,
        rotation: normalise_rotation(rotation),
        scale,
    })
}
