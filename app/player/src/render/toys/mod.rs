//! Toys: rigid parts that share one mesh and two materials.
//!
//! A part's colour, finish and expression are packed into its `MeshTag`, so any number of toys
//! takes a few instanced draw calls.

mod emblems;
mod instance_data;
mod meshes;
mod portrait;
mod rig;

use std::sync::Arc;

use bevy::prelude::*;
use bevy::shader::load_shader_library;
pub(crate) use emblems::Emblem;
pub(crate) use instance_data::PackedInstanceData;
use picnic_story::{Part, PartShape, SurfaceFinish};
pub(crate) use portrait::{get_main_colour, spawn_portrait};
pub(crate) use rig::{PuppetPose, spawn_puppet};

use super::renderer::LevelOfDetail;
use super::{BlendMode, Material, MeshInstance};

const SHADER: &str = "embedded://picnic_player/render/toys/toy.wgsl";

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "toy.wgsl");
    app.add_plugins((rig::plugin, emblems::plugin))
        .init_resource::<ToyAssets>();
}

/// The shared mesh and materials.
#[derive(Resource)]
pub(crate) struct ToyAssets {
    mesh: Handle<Mesh>,
    form_levels: [(PartShape, Arc<[LevelOfDetail]>); meshes::ALL_FORMS.len()],
    /// One level, so that the depth-sorted shadows and eyes stay in one batch.
    blob_levels: Arc<[LevelOfDetail]>,
    quad_levels: Arc<[LevelOfDetail]>,
    opaque_material: Handle<Material>,
    blended_material: Handle<Material>,
}

impl FromWorld for ToyAssets {
    fn from_world(world: &mut World) -> Self {
        let mut builder = meshes::MeshBuilder::default();
        let form_levels = meshes::ALL_FORMS.map(|form| (form, builder.add_levels(form).into()));
        Self {
            form_levels,
            blob_levels: [builder.add_blob()].into(),
            quad_levels: [builder.add_quad()].into(),
            mesh: world.add_asset(builder.build()),
            opaque_material: world.add_asset(Material {
                casts_shadow: true,
                ..Material::new(SHADER, BlendMode::Opaque)
            }),
            blended_material: world.add_asset(Material::new(SHADER, BlendMode::Alpha)),
        }
    }
}

impl ToyAssets {
    /// Returns the bundle for `part`, positioned relative to `pivot`.
    pub fn create_part(&self, part: &Part, pivot: Vec3) -> impl Bundle {
        let [pitch, yaw, roll] = part.rotation_degrees.map(f32::to_radians);
        let is_blended = matches!(part.finish, SurfaceFinish::Mist | SurfaceFinish::Eye);
        let instance = match part.form {
            PartShape::Ball if is_blended => self.create_blob(),
            form if is_blended => {
                self.create_instance(self.get_form_levels(form), &self.blended_material)
            }
            form => self.create_shape(form),
        };
        (
            instance,
            PackedInstanceData::from_part(part, &PuppetPose::default()).to_mesh_tag(),
            Transform {
                translation: Vec3::from(part.position) - pivot,
                rotation: Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll),
                scale: part.size.into(),
            },
        )
    }

    /// Returns an opaque `form`.
    pub fn create_shape(&self, form: PartShape) -> MeshInstance {
        self.create_instance(self.get_form_levels(form), &self.opaque_material)
    }

    /// Returns a soft-edged blob that faces +z.
    pub fn create_blob(&self) -> MeshInstance {
        self.create_instance(&self.blob_levels, &self.blended_material)
    }

    /// Returns a quad that faces +z, for [`PackedInstanceData::from_panel`].
    pub fn create_panel(&self) -> MeshInstance {
        self.create_instance(&self.quad_levels, &self.blended_material)
    }

    fn get_form_levels(&self, form: PartShape) -> &Arc<[LevelOfDetail]> {
        let entry = self.form_levels.iter().find(|entry| entry.0 == form);
        &entry.unwrap_or(&self.form_levels[0]).1
    }

    fn create_instance(
        &self,
        levels: &Arc<[LevelOfDetail]>,
        material: &Handle<Material>,
    ) -> MeshInstance {
        MeshInstance::new(self.mesh.clone(), material.clone()).with_levels(levels.clone())
    }
}
