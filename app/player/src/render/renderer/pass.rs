//! Records and submits every camera's render passes.
//!
//! A camera draws directly to its target, which saves the full-screen copy of Bevy's upscaling pass.
//! It must have no custom viewport.

use std::ops::Range;

use bevy::camera::CameraOutputMode;
use bevy::core_pipeline::schedule::camera_driver;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::camera::ExtractedCamera;
use bevy::render::mesh::RenderMesh;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_phase::{TrackedRenderPass, ViewSortedRenderPhases};
use bevy::render::render_resource::{
    CommandEncoder, LoadOp, Operations, PipelineCache, RenderPassColorAttachment,
    RenderPassDepthStencilAttachment, RenderPassDescriptor, StoreOp, TextureView,
};
use bevy::render::renderer::{RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue};
use bevy::render::view::{ExtractedView, ViewTarget};
use bevy::ui_render::{TransparentUi, UiCameraView};

use super::draw_list::{CameraDrawList, DrawList};
use super::material::GpuMaterial;
use super::prepare::{FilteredTarget, PreparedCamera, PreparedFrame, PreparedShadows};
use super::view_bind_groups::ViewBindGroups;

pub(super) fn plugin(app: &mut App) {
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        // Only the studio adds `camera_driver`, for a window that shows these cameras' image.
        let system = render_cameras.in_set(RenderGraphSystems::Render);
        render_app.add_systems(RenderGraph, system.before(camera_driver));
    }
}

#[derive(SystemParam)]
struct PassResources<'w> {
    device: Res<'w, RenderDevice>,
    list: Res<'w, DrawList>,
    frame: Res<'w, PreparedFrame>,
    view_bind_groups: Res<'w, ViewBindGroups>,
    pipeline_cache: Res<'w, PipelineCache>,
    materials: Res<'w, RenderAssets<GpuMaterial>>,
    meshes: Res<'w, RenderAssets<RenderMesh>>,
    mesh_allocator: Res<'w, MeshAllocator>,
}

fn render_cameras(
    world: &World,
    resources: PassResources,
    cameras: Query<(&ExtractedCamera, &ViewTarget, Option<&UiCameraView>)>,
    queue: Res<RenderQueue>,
) {
    let (list, frame) = (&resources.list, &resources.frame);
    if list.cameras.is_empty() {
        return;
    }
    let mut encoder = resources.device.create_command_encoder(&default());
    let lit_camera = (list.cameras.iter().zip(&frame.cameras))
        .find(|(camera_list, _)| camera_list.lighting.room_weight > 0.0);
    if let (Some(shadows), Some((_, Some(camera)))) = (&frame.shadows, lit_camera) {
        resources.record_shadow_passes(&mut encoder, shadows, camera);
    }
    for (camera_list, prepared_camera) in list.cameras.iter().zip(&frame.cameras) {
        let (Ok((camera, target, ui_view)), Some(prepared_camera)) =
            (cameras.get(camera_list.entity), prepared_camera)
        else {
            continue;
        };
        // A camera receives a resized image's new size one frame late.
        let output_size = target.out_texture().map(|view| view.texture().size());
        if output_size.map(|size| UVec2::new(size.width, size.height))
            != camera.physical_target_size
        {
            continue;
        }
        let Some(output) = target.out_texture_color_attachment(None) else {
            continue;
        };
        let mut attachment = target.get_color_attachment();
        if attachment.resolve_target.is_none() {
            attachment.view = output.view;
        } else {
            // A later camera shares the multisampled buffer of a skipped one, and resolves it.
            let is_skipped = matches!(camera.output_mode, CameraOutputMode::Skip);
            attachment.resolve_target = (!is_skipped).then_some(output.view);
        }
        resources.record_mesh_passes(&mut encoder, attachment, camera_list, prepared_camera);
        if let Some(&UiCameraView(ui_view)) = ui_view {
            record_ui_pass(world, &mut encoder, output, ui_view);
        }
    }
    queue.submit([encoder.finish()]);
}

impl FilteredTarget {
    fn create_attachment(&self) -> RenderPassColorAttachment<'_> {
        let mut attachment = create_cleared_attachment(&self.texture);
        if let Some(multisampled_texture) = &self.multisampled_texture {
            attachment.resolve_target = Some(&*self.texture);
            attachment.view = multisampled_texture;
            attachment.ops.store = StoreOp::Discard;
        }
        attachment
    }
}

fn create_cleared_attachment(texture: &TextureView) -> RenderPassColorAttachment<'_> {
    RenderPassColorAttachment {
        view: texture,
        depth_slice: None,
        resolve_target: None,
        ops: Operations {
            load: LoadOp::Clear(LinearRgba::NONE.into()),
            store: StoreOp::Store,
        },
    }
}

impl PassResources<'_> {
    /// Draws and blurs the shadows, which every camera shares. `camera` provides the light.
    fn record_shadow_passes(
        &self,
        encoder: &mut CommandEncoder,
        shadows: &PreparedShadows,
        camera: &PreparedCamera,
    ) {
        let mut pass = self.begin_pass(encoder, shadows.casters.create_attachment(), None);
        self.draw_batches(&mut pass, self.list.shadow_batches.clone(), camera, None);
        drop(pass);
        let attachment = create_cleared_attachment(&shadows.blurred_texture);
        let mut pass = self.begin_pass(encoder, attachment, None);
        self.draw_filter(&mut pass, &shadows.casters, camera);
    }

    fn record_mesh_passes(
        &self,
        encoder: &mut CommandEncoder,
        attachment: RenderPassColorAttachment,
        camera_list: &CameraDrawList,
        camera: &PreparedCamera,
    ) {
        let shadows = (self.frame.shadows.as_ref()).map(|shadows| &shadows.blurred_texture);
        let Some(stage_layer) = &camera.stage_layer else {
            let mut pass = self.begin_pass(encoder, attachment, Some(&camera.depth));
            self.draw_batches(&mut pass, camera_list.get_all_batches(), camera, shadows);
            return;
        };
        let [background, stage, overlay] = camera_list.layers.clone();
        let mut pass = self.begin_pass(
            encoder,
            stage_layer.create_attachment(),
            Some(&camera.depth),
        );
        self.draw_batches(&mut pass, stage, camera, shadows);
        drop(pass);
        let mut pass = self.begin_pass(encoder, attachment, Some(&camera.depth));
        let pass_texture = Some(&stage_layer.texture);
        self.draw_batches(&mut pass, background, camera, pass_texture);
        self.draw_filter(&mut pass, stage_layer, camera);
        self.draw_batches(&mut pass, overlay, camera, pass_texture);
    }

    fn begin_pass<'a>(
        &self,
        encoder: &'a mut CommandEncoder,
        attachment: RenderPassColorAttachment,
        depth: Option<&TextureView>,
    ) -> TrackedRenderPass<'a> {
        let pass = encoder.begin_render_pass(&RenderPassDescriptor {
            label: Some("meshes"),
            color_attachments: &[Some(attachment)],
            depth_stencil_attachment: depth.map(|view| RenderPassDepthStencilAttachment {
                view,
                // A tiled GPU never writes a discarded attachment to memory.
                depth_ops: Some(Operations {
                    load: LoadOp::Clear(0.0),
                    store: StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..default()
        });
        TrackedRenderPass::new(&self.device, pass)
    }

    /// Filters `input` over the whole target. Returns `None` without drawing if its pipeline is not
    /// ready.
    fn draw_filter<'a>(
        &'a self,
        pass: &mut TrackedRenderPass<'a>,
        input: &FilteredTarget,
        camera: &PreparedCamera,
    ) -> Option<()> {
        let bind_group = self.view_bind_groups.get(Some(&input.texture))?;
        pass.set_render_pipeline(self.pipeline_cache.get_render_pipeline(input.filter)?);
        pass.set_bind_group(0, bind_group, &[camera.uniform_offset]);
        pass.draw(0..3, 0..1);
        Some(())
    }

    fn draw_batches<'a>(
        &'a self,
        pass: &mut TrackedRenderPass<'a>,
        batches: Range<usize>,
        camera: &PreparedCamera,
        pass_texture: Option<&TextureView>,
    ) {
        if let Some(bind_group) = self.view_bind_groups.get(pass_texture)
            && let Some(instances) = self.frame.instances.buffer()
        {
            pass.set_bind_group(0, bind_group, &[camera.uniform_offset]);
            pass.set_vertex_buffer(1, instances.slice(..));
            for index in batches {
                self.draw_batch(pass, index);
            }
        }
    }

    /// Returns `None` without drawing if the batch's pipeline or assets are not ready.
    fn draw_batch<'a>(&'a self, pass: &mut TrackedRenderPass<'a>, index: usize) -> Option<()> {
        let batch = &self.list.batches[index];
        let pipeline = (self.pipeline_cache).get_render_pipeline(self.frame.pipelines[index]?)?;
        let material = self.materials.get(batch.key.material)?;
        let mesh = self.meshes.get(batch.key.mesh)?;
        let vertex_slice = self.mesh_allocator.mesh_vertex_slice(&batch.key.mesh)?;
        let index_slice = self.mesh_allocator.mesh_index_slice(&batch.key.mesh)?;
        let (indices, first_index) = (batch.key.get_indices(mesh)?, index_slice.range.start);
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(1, &material.bind_group, &[]);
        pass.set_vertex_buffer(0, vertex_slice.buffer.slice(..));
        pass.set_index_buffer(index_slice.buffer.slice(..), mesh.index_format()?);
        pass.draw_indexed(
            first_index + indices.start..first_index + indices.end,
            vertex_slice.range.start as i32,
            batch.instances.clone(),
        );
        Some(())
    }
}

fn record_ui_pass(
    world: &World,
    encoder: &mut CommandEncoder,
    attachment: RenderPassColorAttachment,
    ui_view: Entity,
) {
    let phases = world.resource::<ViewSortedRenderPhases<TransparentUi>>();
    let phase = (world.get::<ExtractedView>(ui_view))
        .and_then(|view| phases.get(&view.retained_view_entity))
        .filter(|phase| !phase.items.is_empty());
    let Some(phase) = phase else {
        return;
    };
    let pass = encoder.begin_render_pass(&RenderPassDescriptor {
        label: Some("ui"),
        color_attachments: &[Some(attachment)],
        ..default()
    });
    let mut pass = TrackedRenderPass::new(world.resource(), pass);
    if let Err(error) = phase.render(&mut pass, world, ui_view) {
        error!("cannot draw the UI nodes of view {ui_view}: {error}");
    }
}
