//! Uploads a frame's instances and view uniforms, and selects its pipelines and attachments.

use bevy::camera::NormalizedRenderTarget;
use bevy::ecs::system::SystemParam;
use bevy::image::ToExtents;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::mesh::RenderMesh;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{
    BufferUsages, CachedRenderPipelineId, DynamicUniformBuffer, PipelineCache, RawBufferVec,
    ShaderType, SpecializedMeshPipelines, SpecializedRenderPipelines, TextureDescriptor,
    TextureDimension, TextureFormat, TextureUsages, TextureView,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::TextureCache;
use bevy::render::view::{ExtractedView, ExtractedWindows, prepare_view_targets, prepare_windows};
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};
use bevy::ui_render::UiCameraView;

use super::draw_list::{Batch, DrawList, GpuInstance};
use super::fullscreen::FullscreenFilter;
use super::mask_texture::{MaskPlacement, MaskTexture};
use super::material::GpuMaterial;
use super::pipeline::{DEPTH_FORMAT, MeshPipelineKey, MeshTarget, Pipelines, SHADOW_FORMAT};
use super::warp_uniform::WarpUniform;
use super::{Composite, Lighting};

pub(super) fn plugin(app: &mut App) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else {
        return;
    };
    render_app.init_gpu_resource::<PreparedFrame>().add_systems(
        Render,
        (
            use_window_format
                .in_set(RenderSystems::PrepareViews)
                .after(prepare_windows)
                .before(prepare_view_targets),
            (prepare_pipelines, prepare_cameras).in_set(RenderSystems::PrepareResources),
        ),
    );
}

/// `View` in `bindings.wgsl`.
#[derive(ShaderType)]
pub(super) struct ViewUniform {
    clip_from_world: Mat4,
    world_from_view: Mat4,
    lighting: Lighting,
    mask: MaskPlacement,
    warp: WarpUniform,
    composite: Composite,
    blur_tap_count: u32,
    has_fur: u32,
}

pub(super) struct PreparedCamera {
    pub uniform_offset: u32,
    pub depth: TextureView,
    /// `None` unless the camera has a [`Composite`].
    pub stage_layer: Option<FilteredTarget>,
}

/// A texture that meshes are drawn into, and that a [`FullscreenFilter`] then reads.
pub(super) struct FilteredTarget {
    pub texture: TextureView,
    /// With MSAA, the attachment that is resolved to `texture`.
    pub multisampled_texture: Option<TextureView>,
    pub filter: CachedRenderPipelineId,
}

pub(super) struct PreparedShadows {
    pub casters: FilteredTarget,
    pub blurred_texture: TextureView,
}

/// The GPU resources of the [`DrawList`].
#[derive(Resource)]
pub(super) struct PreparedFrame {
    pub instances: RawBufferVec<GpuInstance>,
    /// One entry per camera, which is `None` if the camera has no target.
    pub cameras: Vec<Option<PreparedCamera>>,
    /// `None` if no camera shows shadows.
    pub shadows: Option<PreparedShadows>,
    /// One entry per batch, which is `None` until its assets are uploaded.
    pub pipelines: Vec<Option<CachedRenderPipelineId>>,
    pub view_uniforms: DynamicUniformBuffer<ViewUniform>,
}

impl Default for PreparedFrame {
    fn default() -> Self {
        Self {
            instances: RawBufferVec::new(BufferUsages::VERTEX),
            cameras: Vec::new(),
            shadows: None,
            pipelines: Vec::new(),
            view_uniforms: default(),
        }
    }
}

/// Bevy assumes an intermediate RGBA texture for a BGRA window, but cameras draw to the window.
fn use_window_format(
    list: Res<DrawList>,
    windows: Res<ExtractedWindows>,
    cameras: Query<(&ExtractedCamera, Option<&UiCameraView>)>,
    mut views: Query<&mut ExtractedView>,
) {
    for entity in list.cameras.iter().map(|camera| camera.entity) {
        if let Ok((camera, ui_view)) = cameras.get(entity)
            && let Some(NormalizedRenderTarget::Window(window)) = &camera.target
            && let Some(window) = windows.get(&window.entity())
            && let Some(format) = window.swap_chain_texture_view_format
        {
            for entity in [Some(entity), ui_view.map(|view| view.0)]
                .into_iter()
                .flatten()
            {
                if let Ok(mut view) = views.get_mut(entity) {
                    view.target_format = format;
                }
            }
        }
    }
}

fn prepare_pipelines(
    list: Res<DrawList>,
    views: Query<(&ExtractedView, &Msaa)>,
    (meshes, materials): (
        Res<RenderAssets<RenderMesh>>,
        Res<RenderAssets<GpuMaterial>>,
    ),
    (cache, pipelines): (Res<PipelineCache>, Res<Pipelines>),
    mut mesh_pipelines: ResMut<SpecializedMeshPipelines<Pipelines>>,
    mut frame: ResMut<PreparedFrame>,
) {
    frame.pipelines.clear();
    let camera_passes = list.cameras.iter().map(|camera| {
        let target = (views.get(camera.entity).ok()).map(|(view, msaa)| MeshTarget::Camera {
            format: view.target_format,
            sample_count: msaa.samples(),
        });
        (camera.get_all_batches(), target)
    });
    let shadow_pass = (list.shadow_batches.clone(), Some(MeshTarget::Shadows));
    for (batch_range, target) in camera_passes.chain([shadow_pass]) {
        let mut specialize = |batch: &Batch| {
            let key = MeshPipelineKey {
                options: materials.get(batch.key.material)?.options.clone(),
                target: target?,
            };
            let layout = &meshes.get(batch.key.mesh)?.layout;
            let pipeline_id = mesh_pipelines.specialize(&cache, &pipelines, key, layout);
            pipeline_id.inspect_err(|error| error!("{error}")).ok()
        };
        let has_same_assets =
            |a: &Batch, b: &Batch| (a.key.material, a.key.mesh) == (b.key.material, b.key.mesh);
        for batches in list.batches[batch_range].chunk_by(has_same_assets) {
            let pipeline_ids = std::iter::repeat_n(specialize(&batches[0]), batches.len());
            frame.pipelines.extend(pipeline_ids);
        }
    }
}

/// Provides the attachments of one frame.
#[derive(SystemParam)]
struct TargetAllocator<'w> {
    device: Res<'w, RenderDevice>,
    texture_cache: ResMut<'w, TextureCache>,
    pipeline_cache: Res<'w, PipelineCache>,
    pipelines: Res<'w, Pipelines>,
    filter_pipelines: ResMut<'w, SpecializedRenderPipelines<Pipelines>>,
}

impl TargetAllocator<'_> {
    fn allocate_texture(
        &mut self,
        size: UVec2,
        format: TextureFormat,
        sample_count: u32,
    ) -> TextureView {
        // WebGL 2 can multisample only an attachment that is never bound.
        let usage = match sample_count == 1 && format != DEPTH_FORMAT {
            true => TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            false => TextureUsages::RENDER_ATTACHMENT,
        };
        let descriptor = TextureDescriptor {
            label: Some("attachment"),
            size: size.to_extents(),
            mip_level_count: 1,
            sample_count,
            dimension: TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        };
        self.texture_cache
            .get(&self.device, descriptor)
            .default_view
    }

    fn allocate_target(&mut self, size: UVec2, filter: FullscreenFilter) -> FilteredTarget {
        let (format, sample_count) = filter.get_target_properties();
        FilteredTarget {
            texture: self.allocate_texture(size, format, 1),
            multisampled_texture: (sample_count > 1)
                .then(|| self.allocate_texture(size, format, sample_count)),
            filter: (self.filter_pipelines).specialize(
                &self.pipeline_cache,
                &self.pipelines,
                filter,
            ),
        }
    }
}

fn prepare_cameras(
    (list, mask): (Res<DrawList>, Res<MaskTexture>),
    views: Query<(&ExtractedView, &Msaa)>,
    queue: Res<RenderQueue>,
    mut allocator: TargetAllocator,
    frame: ResMut<PreparedFrame>,
) {
    let frame = frame.into_inner();
    frame.instances.values_mut().clone_from(&list.instances);
    // Growing in powers of two avoids a new buffer for each added instance.
    (frame.instances).reserve(list.instances.len().next_power_of_two(), &allocator.device);
    frame.instances.write_buffer(&allocator.device, &queue);

    let shadow_size = UVec2::splat(list.quality.shadow_size);
    frame.shadows = list.has_shadows.then(|| PreparedShadows {
        casters: allocator.allocate_target(shadow_size, FullscreenFilter::ShadowBlur),
        blurred_texture: allocator.allocate_texture(shadow_size, SHADOW_FORMAT, 1),
    });

    frame.view_uniforms.clear();
    frame.cameras.clear();
    // Each pass clears its depth texture, so cameras with equal targets share one.
    let mut shared_depth: Option<((UVec2, u32), TextureView)> = None;
    for camera in &list.cameras {
        let prepared_camera = views.get(camera.entity).ok().map(|(view, msaa)| {
            let (size, sample_count) = (view.viewport.zw(), msaa.samples());
            shared_depth.take_if(|depth| depth.0 != (size, sample_count));
            let (_, depth) = shared_depth.get_or_insert_with(|| {
                let texture = allocator.allocate_texture(size, DEPTH_FORMAT, sample_count);
                ((size, sample_count), texture)
            });
            let world_from_view = view.world_from_view.to_matrix();
            let uniform_offset = frame.view_uniforms.push(&ViewUniform {
                clip_from_world: view.clip_from_view * world_from_view.inverse(),
                world_from_view,
                lighting: camera.lighting,
                mask: camera.composite.map_or_default(|_| mask.placement),
                warp: WarpUniform::from(&camera.warp),
                composite: camera.composite.unwrap_or_default(),
                blur_tap_count: list.quality.blur_tap_count,
                has_fur: list.quality.has_fur.into(),
            });
            let filter = FullscreenFilter::Composite {
                format: view.target_format,
                sample_count,
            };
            PreparedCamera {
                uniform_offset,
                depth: depth.clone(),
                stage_layer: (camera.composite).map(|_| allocator.allocate_target(size, filter)),
            }
        });
        frame.cameras.push(prepared_camera);
    }
    frame.view_uniforms.write_buffer(&allocator.device, &queue);
}
