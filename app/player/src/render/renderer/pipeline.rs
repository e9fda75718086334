//! The render pipeline of a material, a mesh layout and a render target.

use bevy::mesh::{MeshVertexBufferLayoutRef, VertexBufferLayout};
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer_sized};
use bevy::render::render_resource::{
    BindGroupLayoutDescriptor, BindGroupLayoutEntries, BlendComponent, BlendFactor, BlendOperation,
    BlendState, ColorTargetState, ColorWrites, CompareFunction, DepthStencilState, Face,
    FragmentState, MultisampleState, PrimitiveState, RenderPipelineDescriptor, SamplerBindingType,
    ShaderStages, SpecializedMeshPipeline, SpecializedMeshPipelineError, SpecializedMeshPipelines,
    TextureFormat, TextureSampleType, VertexFormat, VertexState, VertexStepMode,
};
use bevy::render::{GpuResourceAppExt, RenderApp};

use super::{BlendMode, PipelineOptions};

pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub(super) const SHADOW_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// Overlapping shadow casters keep the maximum, so that they do not darken twice.
const MAXIMUM_BLEND: BlendComponent = BlendComponent {
    src_factor: BlendFactor::One,
    dst_factor: BlendFactor::One,
    operation: BlendOperation::Max,
};
/// The shader location of the first attribute of `Instance` in `bindings.wgsl`.
const FIRST_INSTANCE_LOCATION: u32 = 4;

pub(super) fn plugin(app: &mut App) {
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app
            .init_resource::<Pipelines>()
            .init_gpu_resource::<SpecializedMeshPipelines<Pipelines>>();
    }
}

/// Creates the descriptors of the mesh and fullscreen pipelines.
#[derive(Resource)]
pub(super) struct Pipelines {
    pub view_layout: BindGroupLayoutDescriptor,
    pub material_layout: BindGroupLayoutDescriptor,
    pub asset_server: AssetServer,
}

impl FromWorld for Pipelines {
    fn from_world(world: &mut World) -> Self {
        let texture = texture_2d(TextureSampleType::Float { filterable: true });
        let view_entries = BindGroupLayoutEntries::sequential(
            ShaderStages::FRAGMENT,
            (
                uniform_buffer_sized(true, None).visibility(ShaderStages::VERTEX_FRAGMENT),
                sampler(SamplerBindingType::Filtering),
                texture,
                texture,
            ),
        );
        let material_entries = BindGroupLayoutEntries::sequential(
            ShaderStages::FRAGMENT,
            (
                uniform_buffer_sized(false, None),
                sampler(SamplerBindingType::Filtering),
                texture,
                texture,
            ),
        );
        Self {
            view_layout: BindGroupLayoutDescriptor::new("view", &view_entries),
            material_layout: BindGroupLayoutDescriptor::new("material", &material_entries),
            asset_server: world.resource::<AssetServer>().clone(),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct MeshPipelineKey {
    pub options: PipelineOptions,
    pub target: MeshTarget,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum MeshTarget {
    Camera {
        format: TextureFormat,
        sample_count: u32,
    },
    Shadows,
}

impl SpecializedMeshPipeline for Pipelines {
    type Key = MeshPipelineKey;

    fn specialize(
        &self,
        key: MeshPipelineKey,
        layout: &MeshVertexBufferLayoutRef,
    ) -> Result<RenderPipelineDescriptor, SpecializedMeshPipelineError> {
        let attributes = [
            Mesh::ATTRIBUTE_POSITION,
            Mesh::ATTRIBUTE_NORMAL,
            Mesh::ATTRIBUTE_UV_0,
            Mesh::ATTRIBUTE_COLOR,
        ];
        let vertex_attributes: Vec<_> = (attributes.into_iter().zip(0..))
            .filter(|(attribute, _)| layout.0.contains(attribute.id))
            .map(|(attribute, location)| attribute.at_shader_location(location))
            .collect();
        let row = VertexFormat::Float32x4;
        let instance_layout = VertexBufferLayout::from_vertex_formats(
            VertexStepMode::Instance,
            [row, row, row, VertexFormat::Uint32],
        )
        .offset_locations_by(FIRST_INSTANCE_LOCATION);

        let options = key.options;
        let (blend, is_depth_written) = match options.blend_mode {
            BlendMode::Opaque => (None, true),
            BlendMode::Alpha => (Some(BlendState::ALPHA_BLENDING), false),
            BlendMode::AlphaWithDepth => (Some(BlendState::ALPHA_BLENDING), true),
            #[cfg(feature = "xr")]
            BlendMode::PremultipliedOverlay => {
                (Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), false)
            }
        };
        let is_shadow = key.target == MeshTarget::Shadows;
        let (format, sample_count, blend) = match key.target {
            MeshTarget::Camera {
                format,
                sample_count,
            } => (format, sample_count, blend),
            MeshTarget::Shadows => {
                let (color, alpha) = (MAXIMUM_BLEND, MAXIMUM_BLEND);
                (SHADOW_FORMAT, 1, Some(BlendState { color, alpha }))
            }
        };
        let shader: Handle<Shader> = self.asset_server.load(options.shader);
        let shader_defs = [
            options.has_alpha_test.then(|| "ALPHA_TEST".into()),
            is_shadow.then(|| "SHADOW_CASTER".into()),
        ];
        let shader_defs: Vec<_> = shader_defs.into_iter().flatten().collect();
        Ok(RenderPipelineDescriptor {
            label: Some(options.shader.into()),
            layout: vec![self.view_layout.clone(), self.material_layout.clone()],
            vertex: VertexState {
                shader: shader.clone(),
                shader_defs: shader_defs.clone(),
                buffers: vec![layout.0.get_layout(&vertex_attributes)?, instance_layout],
                ..default()
            },
            fragment: Some(FragmentState {
                shader,
                shader_defs,
                targets: vec![Some(ColorTargetState {
                    format,
                    blend,
                    write_mask: ColorWrites::ALL,
                })],
                ..default()
            }),
            primitive: PrimitiveState {
                cull_mode: (!options.is_double_sided && !is_shadow).then_some(Face::Back),
                ..default()
            },
            // Bevy's projections reverse the depth range.
            depth_stencil: (!is_shadow).then(|| DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(is_depth_written),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: default(),
                bias: default(),
            }),
            multisample: MultisampleState {
                count: sample_count,
                ..default()
            },
            ..default()
        })
    }
}
