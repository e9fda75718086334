//! Uploads the mask of the real things that hide the stage.

use bevy::image::ToExtents;
use bevy::prelude::*;
use bevy::render::render_resource::{
    ShaderType, TexelCopyBufferLayout, Texture, TextureDescriptor, TextureDimension, TextureFormat,
    TextureUsages, TextureView,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::{Extract, GpuResourceAppExt, RenderApp};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<StageMask>();
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app
            .init_gpu_resource::<MaskTexture>()
            .add_systems(ExtractSchedule, upload_mask);
    }
}

/// The mask for cameras with a [`Composite`](super::Composite).
#[derive(Resource, Default)]
pub(crate) struct StageMask {
    pub placement: MaskPlacement,
    /// The coverage and depth of each texel, in row-major order.
    pub texels: Vec<[u8; 2]>,
    /// True if `texels` differs from the previous frame's.
    pub has_new_texels: bool,
}

/// `MaskPlacement` in `bindings.wgsl`. The default hides nothing.
#[derive(Clone, Copy, Default, ShaderType)]
pub(crate) struct MaskPlacement {
    /// Maps a world point to its position in texels times its depth in x and y, and its depth in z.
    pub mask_from_world: Mat4,
    /// The width and height in texels.
    pub size: UVec2,
    /// The depth that a texel's maximum value stands for.
    pub max_depth: f32,
}

/// Holds the mask at its top left corner. It only grows, since the mask's size changes in every frame.
#[derive(Resource, Default)]
pub(super) struct MaskTexture {
    pub texture: Option<(Texture, TextureView)>,
    pub placement: MaskPlacement,
}

fn upload_mask(
    mask: Extract<Res<StageMask>>,
    (device, queue): (Option<Res<RenderDevice>>, Option<Res<RenderQueue>>),
    gpu_mask: Option<ResMut<MaskTexture>>,
) {
    let (Some(device), Some(queue), Some(mut gpu_mask)) = (device, queue, gpu_mask) else {
        return;
    };
    let size = mask.placement.size;
    gpu_mask.placement = mask.placement;
    let capacity = (gpu_mask.texture.as_ref()).map_or(UVec2::ZERO, |(texture, _)| {
        UVec2::new(texture.width(), texture.height())
    });
    let required_capacity = size.map(u32::next_power_of_two).max(capacity);
    gpu_mask.texture.take_if(|_| required_capacity != capacity);
    let (texture, _) = gpu_mask.texture.get_or_insert_with(|| {
        let texture = device.create_texture(&TextureDescriptor {
            label: Some("mask"),
            size: required_capacity.to_extents(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: TextureFormat::Rg8Unorm,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let view = texture.create_view(&default());
        (texture, view)
    });
    if mask.has_new_texels && !mask.texels.is_empty() {
        let layout = TexelCopyBufferLayout {
            bytes_per_row: Some(2 * size.x),
            ..default()
        };
        let bytes = mask.texels.as_flattened();
        queue.write_texture(texture.as_image_copy(), bytes, layout, size.to_extents());
    }
}
