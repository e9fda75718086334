//! The material of the virtual table: a mat on a wooden table in a meadow, ray-cast per pixel.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::shader::load_shader_library;
use image::{DynamicImage, RgbImage, RgbaImage};
use picnic_vision::{MarkerImage, SimulatedCamera};

use super::{BlendMode, Material};

const SHADER: &str = "embedded://picnic_player/render/table_material.wgsl";
/// The maximum side of the mat's texture in pixels, which every WebGL 2 device supports.
const MAX_TEXTURE_SIDE: u32 = 2048;

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "table_material.wgsl");
}

/// Describes a [`Material`] that shows the virtual table along the ray through each fragment.
#[derive(Clone)]
pub(super) struct TableMaterial {
    /// The mat and the wood.
    textures: [Handle<Image>; 2],
    mat_aspect_ratio: f32,
}

impl TableMaterial {
    pub fn new(mat: &MarkerImage, images: &mut Assets<Image>) -> Self {
        let textures = [
            create_mat_texture(mat),
            create_mipmapped_image(SimulatedCamera::generate_table_texture()),
        ];
        Self {
            textures: textures.map(|image| images.add(image)),
            mat_aspect_ratio: mat.aspect_ratio(),
        }
    }

    pub fn to_material(&self, saturation: f32) -> Material {
        let mut material = Material::new(SHADER, BlendMode::Opaque);
        material.textures = self.textures.clone().map(Some);
        material.parameters[0] = Vec4::new(self.mat_aspect_ratio, saturation, 0.0, 0.0);
        material
    }
}

pub(super) fn create_mat_texture(mat: &MarkerImage) -> Image {
    create_mipmapped_image(mat.to_downscaled_rgb(MAX_TEXTURE_SIDE))
}

fn create_mipmapped_image(rgb: RgbImage) -> Image {
    let mut level = DynamicImage::from(rgb).into_rgba8();
    let mut image =
        Image::from_dynamic(level.clone().into(), true, RenderAssetUsages::RENDER_WORLD);
    while level.width().min(level.height()) > 1 {
        level = halve_image(&level);
        image.data.get_or_insert_default().extend(level.as_raw());
        image.texture_descriptor.mip_level_count += 1;
    }
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        anisotropy_clamp: 4,
        ..ImageSamplerDescriptor::linear()
    });
    image
}

fn halve_image(image: &RgbaImage) -> RgbaImage {
    image::imageops::thumbnail(image, image.width() / 2, image.height() / 2)
}
