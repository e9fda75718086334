//! The material for glTF model surfaces.

use bevy::prelude::*;
use bevy::shader::load_shader_library;
use picnic_gltf::{AlphaMode, SurfaceMaterial};

use crate::render::{BlendMode, Material};

const SHADER: &str = "embedded://picnic_player/render/models/material.wgsl";
/// Fragments with a lower alpha are discarded, so that they write no depth.
const MIN_ALPHA: f32 = 0.05;

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "material.wgsl");
}

/// `images` holds one handle per texture of the model.
pub(super) fn create_material(properties: SurfaceMaterial, images: &[Handle<Image>]) -> Material {
    let (blend_mode, alpha_cutoff) = match properties.alpha_mode {
        AlphaMode::Opaque => (BlendMode::Opaque, None),
        AlphaMode::Mask(alpha_cutoff) => (BlendMode::Opaque, Some(alpha_cutoff)),
        AlphaMode::Blend => (BlendMode::AlphaWithDepth, Some(MIN_ALPHA)),
    };
    let mut material = Material::new(SHADER, blend_mode);
    material.casts_shadow = true;
    material.options.is_double_sided = properties.is_double_sided;
    material.options.has_alpha_test = alpha_cutoff.is_some();
    material.parameters[0].x = alpha_cutoff.unwrap_or_default();
    material.parameters[0].y = f32::from(blend_mode != BlendMode::Opaque);
    material.textures[0] = properties.texture.map(|index| images[index].clone());
    material
}
