//! An instanced forward renderer, in place of `bevy_pbr` and Bevy's core pipeline.
//!
//! Picnic computes its own lighting and shadows. Those crates' systems would still run in every frame,
//! and their code would be in the site's download.
//!
//! In each frame, `draw_list` culls, sorts and batches every camera's meshes, `prepare` uploads the
//! result, and `pass` draws the shadows, the meshes and each camera's `bevy_ui` nodes.

mod culling;
mod draw_list;
mod fullscreen;
mod level_of_detail;
mod mask_texture;
mod material;
mod pass;
mod pipeline;
mod prepare;
#[cfg(not(target_arch = "wasm32"))]
mod statistics;
mod texture_stream;
mod view_bind_groups;
mod view_effects;
mod warp_uniform;

use std::sync::Arc;

use bevy::camera::visibility::VisibilitySystems;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::mesh::{Indices, MeshTag};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::camera::CameraRenderGraph;
use bevy::shader::load_shader_library;
pub(crate) use level_of_detail::{DetailBias, LevelOfDetail, TriangleBudget};
pub(crate) use mask_texture::{MaskPlacement, StageMask};
pub(crate) use material::{BlendMode, DrawLayer, Material, PipelineOptions};
#[cfg(not(target_arch = "wasm32"))]
pub use statistics::RenderStatistics;
pub(crate) use texture_stream::StreamedTextures;
pub(crate) use view_effects::{ColourResponse, Composite, EffectQuality, Lighting};

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "bindings.wgsl");
    // `draw_list` does its own culling, so nothing reads `ViewVisibility`.
    let culling_sets = (
        VisibilitySystems::CalculateBounds,
        VisibilitySystems::CheckVisibility,
        VisibilitySystems::MarkNewlyHiddenEntitiesInvisible,
    );
    app.configure_sets(PostUpdate, culling_sets.run_if(|| false));
    app.init_resource::<TriangleBudget>()
        .init_resource::<EffectQuality>()
        .add_plugins((
            material::plugin,
            texture_stream::plugin,
            draw_list::plugin,
            pipeline::plugin,
            fullscreen::plugin,
            mask_texture::plugin,
            prepare::plugin,
            view_bind_groups::plugin,
            pass::plugin,
        ));
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.init_schedule(EmptySchedule);
    }
}

/// Bevy requires a schedule for every camera, but `pass` draws them all in one system.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct EmptySchedule;

/// Returns the components with which a `Camera3d` is drawn by this renderer.
pub(crate) fn create_camera_settings() -> impl Bundle {
    (Lighting::default(), CameraRenderGraph::new(EmptySchedule))
}

/// Draws an indexed triangle list at the entity's transform. The shader receives its `MeshTag`.
#[derive(Component, Clone)]
#[require(Transform, Visibility, MeshTag)]
pub(crate) struct MeshInstance {
    mesh: Handle<Mesh>,
    pub material: Handle<Material>,
    levels: Option<Arc<[LevelOfDetail]>>,
}

impl MeshInstance {
    /// Creates an instance of the whole of `mesh`, which is never culled.
    pub fn new(mesh: Handle<Mesh>, material: Handle<Material>) -> Self {
        Self {
            mesh,
            material,
            levels: None,
        }
    }

    /// Draws one of `levels`, which are ordered from coarse to fine, and enables culling. Each must
    /// fit in a unit cube about the origin.
    pub fn with_levels(self, levels: Arc<[LevelOfDetail]>) -> Self {
        Self {
            levels: Some(levels),
            ..self
        }
    }

    /// Calls `visitor` with each triangle of the middle level of detail, in local space.
    pub fn visit_triangles(&self, meshes: &Assets<Mesh>, mut visitor: impl FnMut([Vec3; 3])) {
        let Some(mesh) = meshes.get(&self.mesh) else {
            return;
        };
        let attribute = mesh.attribute(Mesh::ATTRIBUTE_POSITION);
        let positions = attribute.and_then(|values| values.as_float3());
        let Some((positions, indices)) = positions.zip(mesh.indices()) else {
            return;
        };
        let range = (self.levels.as_ref()).map_or(0..indices.len() as u32, |levels| {
            levels[levels.len() / 2].indices.clone()
        });
        let get_position = |offset: u32| {
            Vec3::from(match indices {
                Indices::U16(values) => positions[usize::from(values[offset as usize])],
                Indices::U32(values) => positions[values[offset as usize] as usize],
            })
        };
        for offset in range.step_by(3) {
            visitor([offset, offset + 1, offset + 2].map(get_position));
        }
    }
}
