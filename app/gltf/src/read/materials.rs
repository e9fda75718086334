//! Reads a material's base colour and alpha mode. Other properties are ignored.

use anyhow::{Context, Result};
use glam::{Affine2, Vec2, Vec4};

use super::accessors::Accessors;
use super::files::ExternalFiles;
use super::schema::{Gltf, Material, Sampler, TextureInfo};
use super::{get_entry, textures};
use crate::limits::TEXTURE_LIMIT;
use crate::{AlphaMode, Surface, SurfaceMaterial, Texture};

pub struct ResolvedMaterial {
    pub surface_material: SurfaceMaterial,
    pub base_colour: Vec4,
    pub uv_set: usize,
    pub uv_transform: Affine2,
}

pub struct Materials<'a> {
    gltf: &'a Gltf,
    /// The image index and sampler index of each registered texture.
    used_textures: Vec<(usize, Option<usize>)>,
}

/// Returns the base colour factor and base colour texture of `material`.
pub fn get_base_colour(material: &Material) -> (Vec4, Option<&TextureInfo>) {
    let specular = material.extensions.specular_glossiness.as_ref();
    let pbr = specular.unwrap_or(&material.pbr_metallic_roughness);
    let base_colour = pbr.base_color_factor.map_or(Vec4::ONE, Vec4::from);
    (base_colour, pbr.base_color_texture.as_ref())
}

impl<'a> Materials<'a> {
    pub fn new(gltf: &'a Gltf) -> Self {
        let used_textures = Vec::new();
        Self {
            gltf,
            used_textures,
        }
    }

    pub fn resolve_material(&mut self, index: Option<usize>) -> Result<ResolvedMaterial> {
        let default_material = Material::default();
        let material = index.map_or(Ok(&default_material), |index| {
            get_entry(&self.gltf.materials, index, "material")
        })?;
        let (base_colour, texture_info) = get_base_colour(material);
        let surface_material = SurfaceMaterial {
            texture: texture_info
                .map(|texture_info| self.register_texture(texture_info.index))
                .transpose()?,
            alpha_mode: match material.alpha_mode.as_str() {
                "MASK" => AlphaMode::Mask(material.alpha_cutoff.unwrap_or(0.5)),
                "BLEND" => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            },
            is_double_sided: material.double_sided,
        };
        let default_texture_info = TextureInfo::default();
        let texture_info = texture_info.unwrap_or(&default_texture_info);
        let transform = &texture_info.extensions.transform;
        let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
        Ok(ResolvedMaterial {
            surface_material,
            base_colour,
            uv_set: transform.tex_coord.unwrap_or(texture_info.tex_coord),
            uv_transform: Affine2::from_scale_angle_translation(
                scale,
                -transform.rotation,
                transform.offset.into(),
            ),
        })
    }

    fn register_texture(&mut self, index: usize) -> Result<usize> {
        let texture = get_entry(&self.gltf.textures, index, "texture")?;
        let image = (texture.source).with_context(|| {
            format!("texture {index} has no `source`; expected a PNG or JPEG image")
        })?;
        let key = (image, texture.sampler);
        if let Some(existing_index) = self
            .used_textures
            .iter()
            .position(|&used_key| used_key == key)
        {
            return Ok(existing_index);
        }
        self.used_textures.push(key);
        TEXTURE_LIMIT.check_count(self.used_textures.len())?;
        Ok(self.used_textures.len() - 1)
    }

    /// Returns the image index and sampler index of each texture that
    /// [`Materials::resolve_material`] has registered.
    pub fn used_textures(&self) -> &[(usize, Option<usize>)] {
        &self.used_textures
    }

    /// Decodes the textures that [`Materials::resolve_material`] has registered.
    pub fn decode_textures(
        &self,
        accessors: &Accessors,
        files: &mut ExternalFiles,
    ) -> Result<Vec<Texture>> {
        let (gltf, default_sampler) = (self.gltf, Sampler::default());
        let read = |&(index, sampler): &(usize, Option<usize>)| {
            let sampler = sampler.map_or(Ok(&default_sampler), |index| {
                get_entry(&gltf.samplers, index, "sampler")
            })?;
            let image = get_entry(&gltf.images, index, "image")?;
            let texture = match (&image.uri, image.buffer_view) {
                (Some(uri), _) => textures::decode_texture(&files.read_uri(uri)?, sampler),
                (None, Some(view)) => {
                    textures::decode_texture(accessors.get_view_bytes(view)?, sampler)
                }
                (None, None) => textures::decode_texture(&[], sampler),
            };
            texture.with_context(|| match &image.uri {
                Some(uri) if !uri.starts_with("data:") => format!("image {uri:.200}"),
                _ => format!("image {index}"),
            })
        };
        self.used_textures.iter().map(read).collect()
    }
}

/// Makes fully opaque `Blend` surfaces `Opaque`. Models converted from FBX often request blending
/// without any transparency, and would otherwise be depth-sorted with transparent surfaces.
pub fn remove_unused_blending(surfaces: &mut [Surface], textures: &[Texture]) {
    let is_opaque = |texture: &Texture| {
        texture
            .rgba
            .as_chunks()
            .0
            .iter()
            .all(|&[_, _, _, a]| a == 255)
    };
    for Surface {
        material: surface_material,
        colours,
        ..
    } in surfaces
    {
        if surface_material.alpha_mode == AlphaMode::Blend
            && colours.iter().all(|colour| colour[3] >= 1.0)
            && surface_material
                .texture
                .is_none_or(|index| is_opaque(&textures[index]))
        {
            surface_material.alpha_mode = AlphaMode::Opaque;
        }
    }
}
