//! Caches each model's meshes, textures and materials for all its instances.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use picnic_gltf::{Model, SkinningPose, Surface, Texture, Vertices, WrapMode};

use super::material::create_material;
use crate::render::Material;

#[derive(Resource, Default)]
pub(super) struct ModelAssetCache(Vec<CachedModel>);

pub(super) fn clear_cache(mut cache: ResMut<ModelAssetCache>) {
    cache.0.clear();
}

struct CachedModel {
    model: Arc<Model>,
    materials: Vec<Handle<Material>>,
    /// Set only for a model without animations, whose instances can share meshes.
    static_meshes: Option<Vec<Handle<Mesh>>>,
}

#[derive(SystemParam)]
pub(super) struct ModelAssets<'w> {
    cache: ResMut<'w, ModelAssetCache>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    materials: ResMut<'w, Assets<Material>>,
}

impl ModelAssets<'_> {
    /// Returns one mesh per surface of `model`, skinned to `skeleton_pose`.
    pub fn get_meshes(
        &mut self,
        model: &Arc<Model>,
        skeleton_pose: &SkinningPose,
    ) -> Vec<Handle<Mesh>> {
        (self.get_or_insert_model(model).static_meshes.clone())
            .unwrap_or_else(|| self.create_meshes(model, skeleton_pose))
    }

    /// Returns one material per surface of `model`.
    pub fn get_materials(&mut self, model: &Arc<Model>) -> Vec<Handle<Material>> {
        self.get_or_insert_model(model).materials.clone()
    }

    fn get_or_insert_model(&mut self, model: &Arc<Model>) -> &CachedModel {
        if let Some(index) =
            (self.cache.0.iter()).position(|cached_model| Arc::ptr_eq(&cached_model.model, model))
        {
            return &self.cache.0[index];
        }
        let images: Vec<_> = (model.textures().iter())
            .map(|texture| self.images.add(create_image(texture)))
            .collect();
        let cached_model = CachedModel {
            model: model.clone(),
            materials: (model.surfaces().iter())
                .map(|surface| {
                    self.materials
                        .add(create_material(surface.material, &images))
                })
                .collect(),
            static_meshes: (!model.is_animated())
                .then(|| self.create_meshes(model, &model.compute_idle_pose())),
        };
        self.cache.0.push_mut(cached_model)
    }

    fn create_meshes(&mut self, model: &Model, skeleton_pose: &SkinningPose) -> Vec<Handle<Mesh>> {
        let add_mesh = |surface: &Surface| {
            let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::all())
                .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, surface.uvs.clone())
                .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, surface.colours.clone())
                .with_inserted_indices(Indices::U32(surface.indices.clone()));
            skin_mesh(&mut mesh, surface, skeleton_pose);
            self.meshes.add(mesh)
        };
        model.surfaces().iter().map(add_mesh).collect()
    }
}

pub(super) fn skin_mesh(mesh: &mut Mesh, surface: &Surface, skeleton_pose: &SkinningPose) {
    let Vertices {
        positions, normals, ..
    } = surface.skin_vertices(skeleton_pose);
    mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, positions);
    mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, normals);
}

fn create_image(texture: &Texture) -> Image {
    let [width, height] = texture.size;
    let size = Extent3d {
        width,
        height,
        ..default()
    };
    let (format, usage) = (
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, usage);
    image.data = Some(texture.rgba.clone());
    image.texture_descriptor.mip_level_count = texture.mip_level_count;
    let mut sampler = ImageSamplerDescriptor::linear();
    [sampler.address_mode_u, sampler.address_mode_v] = texture.wrap_modes.map(|wrap| match wrap {
        WrapMode::Repeat => ImageAddressMode::Repeat,
        WrapMode::Mirror => ImageAddressMode::MirrorRepeat,
        WrapMode::Clamp => ImageAddressMode::ClampToEdge,
    });
    if texture.is_nearest_filtered {
        sampler.mag_filter = ImageFilterMode::Nearest;
    }
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}
