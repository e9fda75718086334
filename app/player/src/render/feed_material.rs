//! An unlit material for RGBA or YUV images. YUV is converted to RGB on the GPU.

use bevy::prelude::*;
use bevy::shader::load_shader_library;
use picnic_platform::YuvEncoding;

use super::{BlendMode, Material};

const SHADER: &str = "embedded://picnic_player/render/feed_material.wgsl";

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "feed_material.wgsl");
}

/// Describes a [`Material`] that shows an image.
#[derive(Clone)]
pub(crate) struct CameraFeedMaterial {
    /// The RGBA or luma image.
    pub(super) texture: Handle<Image>,
    pub(super) chroma: Option<(Handle<Image>, YuvEncoding)>,
    saturation: f32,
    /// `None` for an opaque material.
    opacity: Option<f32>,
}

impl CameraFeedMaterial {
    pub fn new(texture: Handle<Image>) -> Self {
        Self {
            texture,
            chroma: None,
            saturation: 1.0,
            opacity: None,
        }
    }

    pub(super) fn with_chroma(self, chroma: Handle<Image>, encoding: YuvEncoding) -> Self {
        let chroma = Some((chroma, encoding));
        Self { chroma, ..self }
    }

    pub(super) fn with_saturation(self, saturation: f32) -> Self {
        Self { saturation, ..self }
    }

    pub fn with_opacity(self, opacity: f32) -> Self {
        let opacity = Some(opacity);
        Self { opacity, ..self }
    }
}

impl From<CameraFeedMaterial> for Material {
    fn from(feed: CameraFeedMaterial) -> Self {
        let blend_mode = feed.opacity.map_or(BlendMode::Opaque, |_| BlendMode::Alpha);
        let mut material = Self::new(SHADER, blend_mode);
        material.textures[0] = Some(feed.texture);
        material.parameters[0] = Vec4::new(feed.opacity.unwrap_or(1.0), 0.0, feed.saturation, 0.0);
        if let Some((chroma, encoding)) = feed.chroma {
            material.textures[1] = Some(chroma);
            material.parameters[0].y = 1.0;
            material.parameters[1..4].copy_from_slice(&encoding.to_rgb_matrix().map(Vec4::from));
        }
        material
    }
}
