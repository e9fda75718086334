//! Selects the mesh nodes that are drawn.

use picnic_story::{FileName, ModelOptions};

use super::nodes::NodeHierarchy;
use super::schema::Gltf;
use crate::clip_names::normalise_name;
use crate::unknown_name::UnknownNames;

/// Returns, for each node, whether it is hidden.
///
/// Rigid meshes with one parent are alternatives if `options` shows one of them, or if there are
/// several and the parent is a slot or socket. Alternatives are hidden unless they are shown.
pub fn find_hidden_nodes(
    gltf: &Gltf,
    hierarchy: &NodeHierarchy,
    options: &ModelOptions,
    unknown_names: &mut UnknownNames,
) -> Vec<bool> {
    let order = &hierarchy.skeleton.order;
    let mut has_mesh = vec![false; order.len()];
    for &(node, _) in &hierarchy.mesh_nodes {
        has_mesh[node] = true;
    }
    for &(node, parent) in order.iter().rev() {
        if let Some(parent) = parent {
            has_mesh[parent] |= has_mesh[node];
        }
    }
    let names: Vec<_> = (gltf.nodes.iter().map(|node| normalise_name(node.name()))).collect();
    let mut select_nodes = |requested_names: &[FileName]| {
        let mut is_selected = vec![false; order.len()];
        for requested_name in requested_names {
            let name = normalise_name(requested_name.as_str());
            let candidates =
                (0..order.len()).filter(|&node| has_mesh[node] && !names[node].is_empty());
            let matches = candidates.clone().filter(|&node| names[node] == name);
            if matches.inspect(|&node| is_selected[node] = true).count() == 0 {
                let candidates: Vec<_> = candidates.map(|node| gltf.nodes[node].name()).collect();
                unknown_names.push(requested_name, "node with a mesh", &candidates);
            }
        }
        is_selected
    };
    let mut is_hidden = select_nodes(&options.hidden_nodes);
    let is_shown = select_nodes(&options.shown_nodes);

    let is_attachment = |&&child: &&usize| {
        let node = &gltf.nodes[child];
        node.mesh.is_some() && node.skin.is_none()
    };
    for &(node, parent) in order {
        is_hidden[node] |= parent.is_some_and(|parent| is_hidden[parent]);
        let attachments = gltf.nodes[node].children.iter().filter(is_attachment);
        let is_slot = names[node].contains("slot") || names[node].contains("socket");
        if is_slot && attachments.clone().count() > 1
            || attachments.clone().any(|&child| is_shown[child])
        {
            attachments.for_each(|&child| is_hidden[child] |= !is_shown[child]);
        }
    }
    is_hidden
}
