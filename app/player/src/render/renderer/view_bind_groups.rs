//! The bind groups of the view's bindings, which differ only in `pass_texture`.

use bevy::prelude::*;
use bevy::render::render_resource::{
    BindGroup, BindGroupEntries, BufferId, PipelineCache, TextureView, TextureViewId,
};
use bevy::render::renderer::RenderDevice;
use bevy::render::texture::{DefaultImageSampler, FallbackImage};
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};

use super::mask_texture::MaskTexture;
use super::pipeline::Pipelines;
use super::prepare::PreparedFrame;

pub(super) fn plugin(app: &mut App) {
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        let system = prepare_bind_groups.in_set(RenderSystems::PrepareBindGroups);
        (render_app.init_gpu_resource::<ViewBindGroups>()).add_systems(Render, system);
    }
}

/// One bind group for each texture that this frame reads, and one for none. They are reused while
/// their resources stay the same.
#[derive(Resource, Default)]
pub(super) struct ViewBindGroups {
    /// The uniform buffer and the mask, which all entries share.
    shared_ids: Option<(BufferId, TextureViewId)>,
    entries: Vec<(Option<TextureViewId>, BindGroup)>,
}

impl ViewBindGroups {
    pub fn get(&self, pass_texture: Option<&TextureView>) -> Option<&BindGroup> {
        let id = pass_texture.map(TextureView::id);
        let entry = self.entries.iter().find(|entry| entry.0 == id);
        entry.map(|(_, bind_group)| bind_group)
    }
}

fn prepare_bind_groups(
    (frame, mask): (Res<PreparedFrame>, Res<MaskTexture>),
    (device, cache, pipelines): (Res<RenderDevice>, Res<PipelineCache>, Res<Pipelines>),
    (fallback, sampler): (Res<FallbackImage>, Res<DefaultImageSampler>),
    mut groups: ResMut<ViewBindGroups>,
) {
    let uniforms = &frame.view_uniforms;
    let (Some(buffer), Some(binding), Some((_, mask))) =
        (uniforms.buffer(), uniforms.binding(), &mask.texture)
    else {
        return;
    };
    let stage_layers = (frame.cameras.iter().flatten())
        .filter_map(|camera| Some(&camera.stage_layer.as_ref()?.texture));
    let shadow_textures = (frame.shadows.iter())
        .flat_map(|shadows| [&shadows.casters.texture, &shadows.blurred_texture]);
    let textures = (stage_layers.chain(shadow_textures).map(Some)).chain([None]);

    let shared_ids = Some((buffer.id(), mask.id()));
    let are_shared_ids_valid = std::mem::replace(&mut groups.shared_ids, shared_ids) == shared_ids;
    let is_used = |id| (textures.clone()).any(|texture| texture.map(TextureView::id) == id);
    (groups.entries).retain(|entry| are_shared_ids_valid && is_used(entry.0));
    for texture in textures {
        if groups.get(texture).is_none() {
            let entries = BindGroupEntries::sequential((
                binding.clone(),
                &**sampler,
                texture.unwrap_or(&fallback.d2.texture_view),
                mask,
            ));
            let layout = cache.get_bind_group_layout(&pipelines.view_layout);
            let bind_group = device.create_bind_group("view", &layout, &entries);
            (groups.entries).push((texture.map(TextureView::id), bind_group));
        }
    }
}
