//! The pipelines that filter one texture over a whole target.

use bevy::prelude::*;
use bevy::render::render_resource::{
    BlendState, ColorTargetState, ColorWrites, CompareFunction, DepthStencilState, FragmentState,
    MultisampleState, RenderPipelineDescriptor, SpecializedRenderPipeline,
    SpecializedRenderPipelines, TextureFormat, VertexState,
};
use bevy::render::{GpuResourceAppExt, RenderApp};
use bevy::shader::load_shader_library;

use super::pipeline::{DEPTH_FORMAT, Pipelines, SHADOW_FORMAT};

const COMPOSITE_SHADER: &str = "embedded://picnic_player/render/renderer/composite.wgsl";
const SHADOW_BLUR_SHADER: &str = "embedded://picnic_player/render/renderer/shadow_blur.wgsl";

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "fullscreen.wgsl");
    load_shader_library!(app, "composite.wgsl");
    load_shader_library!(app, "shadow_blur.wgsl");
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.init_gpu_resource::<SpecializedRenderPipelines<Pipelines>>();
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum FullscreenFilter {
    ShadowBlur,
    /// Is drawn between a camera's meshes, so it has their attachments.
    Composite {
        format: TextureFormat,
        sample_count: u32,
    },
}

impl FullscreenFilter {
    /// Returns the format and sample count of the filter's target, which its input shares.
    pub fn get_target_properties(self) -> (TextureFormat, u32) {
        match self {
            Self::ShadowBlur => (SHADOW_FORMAT, 1),
            Self::Composite {
                format,
                sample_count,
            } => (format, sample_count),
        }
    }
}

impl SpecializedRenderPipeline for Pipelines {
    type Key = FullscreenFilter;

    fn specialize(&self, filter: FullscreenFilter) -> RenderPipelineDescriptor {
        let (format, sample_count) = filter.get_target_properties();
        let is_composite = filter != FullscreenFilter::ShadowBlur;
        let path = if is_composite {
            COMPOSITE_SHADER
        } else {
            SHADOW_BLUR_SHADER
        };
        let shader: Handle<Shader> = self.asset_server.load(path);
        RenderPipelineDescriptor {
            label: Some(path.into()),
            layout: vec![self.view_layout.clone()],
            vertex: VertexState {
                shader: shader.clone(),
                ..default()
            },
            fragment: Some(FragmentState {
                shader,
                targets: vec![Some(ColorTargetState {
                    format,
                    blend: is_composite.then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    write_mask: ColorWrites::ALL,
                })],
                ..default()
            }),
            depth_stencil: is_composite.then(|| DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(false),
                depth_compare: Some(CompareFunction::Always),
                stencil: default(),
                bias: default(),
            }),
            multisample: MultisampleState {
                count: sample_count,
                ..default()
            },
            ..default()
        }
    }
}
