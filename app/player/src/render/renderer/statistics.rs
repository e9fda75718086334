//! Counts a frame's draw calls, instances and triangles.

use bevy::prelude::*;
use bevy::render::mesh::RenderMesh;
use bevy::render::render_asset::RenderAssets;

use super::draw_list::{Batch, DrawList};

/// The meshes that all cameras drew in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct RenderStatistics {
    /// The number of draw calls, without those of `bevy_ui`.
    pub draw_call_count: usize,
    /// The number of opaque mesh instances.
    pub opaque_count: usize,
    /// The number of transparent mesh instances.
    pub transparent_count: usize,
    /// The number of triangles in all instances, including the shadow casters.
    pub triangle_count: usize,
}

impl RenderStatistics {
    pub(crate) fn from_render_world(world: &World) -> Self {
        let list = world.resource::<DrawList>();
        let meshes = world.resource::<RenderAssets<RenderMesh>>();
        let count_triangles = |batch: &Batch| {
            let indices = batch.key.get_indices(meshes.get(batch.key.mesh)?)?;
            Some(indices.len() / 3 * batch.instances.len())
        };
        let composite_count = list
            .cameras
            .iter()
            .filter(|camera| camera.composite.is_some())
            .count();
        Self {
            draw_call_count: list.batches.len() + usize::from(list.has_shadows) + composite_count,
            opaque_count: list.opaque_count,
            transparent_count: list.transparent_count,
            triangle_count: list.batches.iter().filter_map(count_triangles).sum(),
        }
    }
}
