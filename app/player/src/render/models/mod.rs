//! glTF models on puppets. They are skinned on the CPU and uploaded as static meshes, because GPU
//! skinning is corrupt on some phones.

mod asset_cache;
mod material;
mod registry;

use std::sync::Arc;

use asset_cache::{ModelAssetCache, ModelAssets};

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use picnic_gltf::{AnimationInput, Animator, GestureInput, Model, Models, SkinningPose};
use picnic_story::{Pose, Toy};
pub(crate) use registry::ModelRegistry;

use super::MeshInstance;
use crate::schedule::{AppSystems, StoryState};

pub(super) fn plugin(app: &mut App) {
    let sets = (ModelSystems::Instantiate, ModelSystems::Animate);
    app.init_resource::<ModelRegistry>()
        .init_resource::<ModelAssetCache>()
        .add_plugins(material::plugin)
        .configure_sets(Update, sets.chain().in_set(AppSystems::SyncMeshes))
        .add_systems(Update, instantiate_models.in_set(ModelSystems::Instantiate));
}

/// Replaces the models whenever the current story changes.
pub(super) fn story_plugin(app: &mut App) {
    app.add_systems(
        OnEnter(StoryState::Loaded),
        (registry::load_story_models, asset_cache::clear_cache),
    );
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ModelSystems {
    Instantiate,
    /// Modifies puppet poses, so it runs before the systems that apply them.
    Animate,
}

/// On a puppet's root: shows its model at the midpoint of the animation with this name.
#[derive(Component)]
pub(crate) struct StaticPose(pub String);

/// On a puppet's root: the models of its story, if that may not be the current one.
#[derive(Component)]
pub(crate) struct ModelSource(pub Models);

/// Marks the entity on which a model is to be instantiated. A swarm has one per member.
#[derive(Component)]
struct PendingModel {
    root: Entity,
    toy: Toy,
}

/// The model state, on a puppet's root.
#[derive(Component)]
pub(crate) struct ModelInstance {
    pub model: Arc<Model>,
    /// One mesh per surface. A swarm's members share them, so they are skinned once.
    meshes: Vec<Handle<Mesh>>,
    pub animator: Animator,
    /// The pose to which `meshes` are currently skinned.
    skeleton_pose: SkinningPose,
    /// The last output of pose retargeting.
    pub retargeted_pose: Pose,
    pub seconds_since_tickle: f32,
}

impl ModelInstance {
    /// Advances the animation by `delta_seconds`, and skins the meshes if the pose has changed.
    pub fn animate(
        &mut self,
        input: &AnimationInput,
        delta_seconds: f32,
        meshes: &mut Assets<Mesh>,
    ) {
        let skeleton_pose = self.animator.advance(&self.model, input, delta_seconds);
        if skeleton_pose == self.skeleton_pose {
            return;
        }
        for (surface, mesh) in self.model.surfaces().iter().zip(&self.meshes) {
            if let Some(mut mesh) = meshes.get_mut(mesh) {
                asset_cache::skin_mesh(&mut mesh, surface, &skeleton_pose);
            }
        }
        self.skeleton_pose = skeleton_pose;
    }
}

/// Attaches `toy`'s model, if it has one, to the `body` bone, which rotates about `pivot`.
/// Unless `is_on_stage`, a picture that would lie flat is stood up.
pub(crate) fn attach_model(
    commands: &mut Commands,
    toy: &Toy,
    root: Entity,
    (body, pivot): (Entity, Vec3),
    is_on_stage: bool,
) {
    if toy.mesh_file().is_some() {
        let toy = toy.clone();
        let mut transform = Transform::from_translation(-pivot);
        if !is_on_stage {
            transform = transform * registry::get_upright_transform(&toy);
        }
        let node = (transform, Visibility::default());
        commands.spawn((PendingModel { root, toy }, node, ChildOf(body)));
    }
}

fn instantiate_models(
    mut commands: Commands,
    model_registry: Res<ModelRegistry>,
    static_poses: Query<&StaticPose>,
    model_sources: Query<&ModelSource>,
    mut asset_cache: ModelAssets,
    pending_models: Query<(Entity, &PendingModel)>,
) {
    let mut instances = HashMap::new();
    for (entity, pending_model) in &pending_models {
        commands.entity(entity).remove::<PendingModel>();
        let models =
            (model_sources.get(pending_model.root)).map_or(&model_registry.0, |source| &source.0);
        let Some(model) = models.get(&pending_model.toy) else {
            continue;
        };
        let instance = instances.entry(pending_model.root).or_insert_with(|| {
            let (mut animator, mut activity) = (Animator::default(), AnimationInput::default());
            activity.gestures.extend(
                static_poses
                    .get(pending_model.root)
                    .map(|static_pose| GestureInput::new(&static_pose.0, 0.5)),
            );
            // One second is longer than the animation's fade-in.
            let skeleton_pose = animator.advance(model, &activity, 1.0);
            ModelInstance {
                model: model.clone(),
                meshes: asset_cache.get_meshes(model, &skeleton_pose),
                animator,
                skeleton_pose,
                retargeted_pose: Pose::default(),
                seconds_since_tickle: f32::MAX,
            }
        });
        for (mesh, material) in instance.meshes.iter().zip(asset_cache.get_materials(model)) {
            commands.spawn((MeshInstance::new(mesh.clone(), material), ChildOf(entity)));
        }
    }
    for (root, instance) in instances {
        commands.entity(root).insert(instance);
    }
}
