//! The one material type: a shader with its parameters and textures.

use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::prelude::*;
use bevy::render::render_asset::{PrepareAssetError, RenderAsset, RenderAssetPlugin, RenderAssets};
use bevy::render::render_resource::{
    BindGroup, BindGroupEntries, Buffer, BufferInitDescriptor, BufferUsages, PipelineCache,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::{FallbackImage, GpuImage};

use super::pipeline::Pipelines;

/// The length of `parameters` in `bindings.wgsl`.
const PARAMETER_COUNT: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<Material>()
        .add_plugins(RenderAssetPlugin::<GpuMaterial, GpuImage>::default());
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum BlendMode {
    #[default]
    Opaque,
    /// Blends by alpha and writes no depth.
    Alpha,
    /// Blends by alpha and writes depth, so that a mesh with unsorted triangles hides its far side.
    AlphaWithDepth,
    /// Like `Alpha` for premultiplied colours, and sorted after every other mesh.
    #[cfg(feature = "xr")]
    PremultipliedOverlay,
}

/// The groups in which a camera draws its meshes, in order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum DrawLayer {
    Background,
    /// The only layer that a camera's [`Composite`](super::Composite) applies to.
    #[default]
    Stage,
    Overlay,
}

/// The properties of a [`Material`] that select its pipeline.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct PipelineOptions {
    /// The asset path of a shader with the entry points `vertex` and `fragment`. Load it at start-up,
    /// or the first frames that use it lack its meshes.
    pub shader: &'static str,
    pub blend_mode: BlendMode,
    pub is_double_sided: bool,
    /// Defines `ALPHA_TEST` in the shader.
    pub has_alpha_test: bool,
}

#[derive(Asset, TypePath, Clone, PartialEq)]
pub(crate) struct Material {
    pub options: PipelineOptions,
    pub parameters: [Vec4; PARAMETER_COUNT],
    /// A missing texture is white. Both use the first one's sampler.
    pub textures: [Option<Handle<Image>>; 2],
    /// Added to a blended mesh's view-space z for sorting. A negative one draws it earlier.
    pub sort_bias: f32,
    pub layer: DrawLayer,
    /// If true, the shader is also drawn into the shadow texture, with `SHADOW_CASTER` defined.
    pub casts_shadow: bool,
}

impl Material {
    /// Creates a single-sided material without textures, whose parameters are zero.
    pub fn new(shader: &'static str, blend_mode: BlendMode) -> Self {
        Self {
            options: PipelineOptions {
                shader,
                blend_mode,
                ..default()
            },
            parameters: default(),
            textures: default(),
            sort_bias: 0.0,
            layer: default(),
            casts_shadow: false,
        }
    }

    /// Replaces `handle`'s asset with this material only if it differs, because a mutable access
    /// uploads it again.
    pub fn store_if_changed(self, materials: &mut Assets<Self>, handle: &Handle<Self>) {
        if materials.get(handle) != Some(&self)
            && let Some(mut stored_material) = materials.get_mut(handle)
        {
            *stored_material = self;
        }
    }
}

pub(super) struct GpuMaterial {
    pub options: PipelineOptions,
    pub bind_group: BindGroup,
    parameters: Buffer,
    textures: [Option<AssetId<Image>>; 2],
}

impl RenderAsset for GpuMaterial {
    type SourceAsset = Material;
    type Param = (
        SRes<RenderDevice>,
        SRes<RenderQueue>,
        SRes<PipelineCache>,
        SRes<Pipelines>,
        SRes<RenderAssets<GpuImage>>,
        SRes<FallbackImage>,
    );

    fn prepare_asset(
        material: Material,
        _: AssetId<Material>,
        (device, queue, cache, pipeline, images, fallback): &mut SystemParamItem<Self::Param>,
        previous: Option<&Self>,
    ) -> Result<Self, PrepareAssetError<Material>> {
        let textures = (material.textures.each_ref()).map(|handle| handle.as_ref().map(Handle::id));
        let contents = bytemuck::cast_slice(&material.parameters);
        if let Some(previous) = previous.filter(|previous| previous.textures == textures) {
            queue.write_buffer(&previous.parameters, 0, contents);
            return Ok(Self {
                options: material.options,
                bind_group: previous.bind_group.clone(),
                parameters: previous.parameters.clone(),
                textures,
            });
        }

        let get_image = |id: Option<AssetId<Image>>| match id {
            Some(id) => images.get(id),
            None => Some(&fallback.d2),
        };
        let [Some(first_image), Some(second_image)] = textures.map(get_image) else {
            return Err(PrepareAssetError::RetryNextUpdate(material));
        };
        let parameters = device.create_buffer_with_data(&BufferInitDescriptor {
            label: Some("material_parameters"),
            contents,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        });
        let entries = BindGroupEntries::sequential((
            parameters.as_entire_binding(),
            &first_image.sampler,
            &first_image.texture_view,
            &second_image.texture_view,
        ));
        let layout = cache.get_bind_group_layout(&pipeline.material_layout);
        Ok(Self {
            options: material.options,
            bind_group: device.create_bind_group("material", &layout, &entries),
            parameters,
            textures,
        })
    }
}
