//! Uploads textures that change in every frame. Bevy would clone a modified image before uploading it.

use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::TexelCopyBufferLayout;
use bevy::render::renderer::RenderQueue;
use bevy::render::texture::GpuImage;
use bevy::render::{Extract, RenderApp};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<StreamedTextures>()
        .add_systems(First, clear_streamed_textures);
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.add_systems(ExtractSchedule, upload_streamed_textures);
    }
}

/// The images whose pixels were replaced in this frame through `Assets::get_mut_untracked`. Each has
/// one mip level and an uncompressed format.
#[derive(Resource, Default)]
pub(crate) struct StreamedTextures(pub Vec<AssetId<Image>>);

fn clear_streamed_textures(mut textures: ResMut<StreamedTextures>) {
    textures.0.clear();
}

fn upload_streamed_textures(
    textures: Extract<Res<StreamedTextures>>,
    images: Extract<Res<Assets<Image>>>,
    gpu_images: Res<RenderAssets<GpuImage>>,
    queue: Option<Res<RenderQueue>>,
) {
    for &id in &textures.0 {
        if let Some((gpu_image, queue)) = gpu_images.get(id).zip(queue.as_ref())
            && let Some(pixels) = images.get(id).and_then(|image| image.data.as_ref())
        {
            let size = gpu_image.texture_descriptor.size;
            let layout = TexelCopyBufferLayout {
                bytes_per_row: Some(pixels.len() as u32 / size.height),
                ..default()
            };
            queue.write_texture(gpu_image.texture.as_image_copy(), pixels, layout, size);
        }
    }
}
