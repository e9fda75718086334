//! A toy's skeleton, and the systems that apply a pose to it.

use std::f32::consts::TAU;

use bevy::ecs::system::SystemParam;
use bevy::mesh::MeshTag;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use picnic_story::{Appearance, Joint, Part, Pose, SurfaceFinish, Toy};

use super::emblems::Emblem;
use super::{PackedInstanceData, ToyAssets};
use crate::render::{ModelSystems, models};
use crate::schedule::{AppSystems, StoryState};
use crate::session::Settings;

pub(super) fn plugin(app: &mut App) {
    let systems =
        (update_root_bones, update_bones, update_facial_features).after(ModelSystems::Animate);
    app.add_systems(Update, systems.in_set(AppSystems::SyncMeshes));
}

/// A puppet's pose in the current frame, on its root entity.
#[derive(Component, Default)]
pub(crate) struct PuppetPose {
    pub pose: Pose,
    /// The angle by which one leg is forward and the other back.
    pub stride_degrees: f32,
    /// A ball's rolling angle, in radians.
    pub roll: f32,
    /// Weight in `0..=1` with which the eyes track the camera.
    pub gaze_weight: f32,
}

impl PuppetPose {
    /// Returns the rest pose. A ball is tilted, so that more than one stripe is visible.
    pub fn from_appearance(appearance: &Appearance) -> Self {
        let roll = if appearance.is_bouncy { 0.8 } else { 0.0 };
        Self { roll, ..default() }
    }
}

/// The poses of the puppets that are not hidden. Posing a hidden one would also propagate the
/// transforms of all its parts. Set a root's `Visibility` before [`AppSystems::SyncMeshes`].
#[derive(SystemParam)]
pub(super) struct VisiblePoses<'w, 's>(Query<'w, 's, (&'static PuppetPose, &'static Visibility)>);

impl VisiblePoses<'_, '_> {
    pub fn get(&self, root: Entity) -> Option<&PuppetPose> {
        let (pose, visibility) = self.0.get(root).ok()?;
        (visibility != Visibility::Hidden).then_some(pose)
    }
}

/// The parent bone of one copy of the toy. A swarm has several, with `swarm_index` from 1.
#[derive(Component)]
struct RootBone {
    root: Entity,
    swarm_index: u8,
}

#[derive(Component)]
struct Bone {
    root: Entity,
    joint: Joint,
    /// The side: 1 or -1, by the sign of x.
    side: f32,
    rest_translation: Vec3,
}

/// A part whose instance data depends on the pose.
#[derive(Component)]
struct FacialFeature {
    root: Entity,
    part: Part,
}

/// Spawns `toy` one unit tall, and returns its root. `appearance` is given for a toy on the mat,
/// which may be a swarm.
pub(crate) fn spawn_puppet(
    commands: &mut Commands,
    toy_assets: &ToyAssets,
    toy: &Toy,
    appearance: Option<&Appearance>,
) -> Entity {
    let swarm_size = appearance.map_or(0, |appearance| appearance.swarm_count);
    let hidden_transform = (Transform::from_scale(Vec3::ZERO), Visibility::default());
    let root = commands
        .spawn((
            PuppetPose::default(),
            DespawnOnExit(StoryState::Loaded),
            hidden_transform,
        ))
        .id();
    for swarm_index in swarm_size.min(1)..=swarm_size {
        let node = (Transform::IDENTITY, Visibility::default(), ChildOf(root));
        let mut skeleton = SkeletonBuilder {
            toy,
            root,
            root_bone: commands.spawn((RootBone { root, swarm_index }, node)).id(),
            bones: HashMap::new(),
        };
        for part in &toy.pose_parts {
            let (bone, pivot) =
                skeleton.get_or_spawn_bone(commands, part.joint, part.position[0] >= 0.0);
            let emblem = (Emblem::new(root, part), Visibility::Hidden, ChildOf(bone));
            commands.spawn((toy_assets.create_part(part, pivot), emblem));
        }
        let body = skeleton.get_or_spawn_bone(commands, Joint::Body, true);
        models::attach_model(commands, toy, root, body, appearance.is_some());
        for part in &toy.parts {
            let (bone, pivot) =
                skeleton.get_or_spawn_bone(commands, part.joint, part.position[0] >= 0.0);
            let mut entity = commands.spawn((toy_assets.create_part(part, pivot), ChildOf(bone)));
            if matches!(
                part.finish,
                SurfaceFinish::Eye | SurfaceFinish::Mouth | SurfaceFinish::Lips
            ) {
                let part = part.clone();
                entity.insert(FacialFeature { root, part });
            }
        }
    }
    root
}

struct SkeletonBuilder<'a> {
    toy: &'a Toy,
    root: Entity,
    root_bone: Entity,
    bones: HashMap<(Joint, bool), (Entity, Vec3)>,
}

impl SkeletonBuilder<'_> {
    /// Returns the bone for `joint` and its pivot. Bones are spawned on first use.
    fn get_or_spawn_bone(
        &mut self,
        commands: &mut Commands,
        joint: Joint,
        is_right: bool,
    ) -> (Entity, Vec3) {
        let is_right = is_right || matches!(joint, Joint::Body | Joint::Head | Joint::Tail);
        if let Some(&bone) = self.bones.get(&(joint, is_right)) {
            return bone;
        }
        let (parent, parent_pivot) = match joint {
            Joint::Body | Joint::Leg => (self.root_bone, Vec3::ZERO),
            Joint::Head | Joint::Arm | Joint::Wing | Joint::Tail => {
                self.get_or_spawn_bone(commands, Joint::Body, true)
            }
            Joint::Ear | Joint::Brow | Joint::Tear => {
                self.get_or_spawn_bone(commands, Joint::Head, true)
            }
        };
        let side = if is_right { 1.0 } else { -1.0 };
        let pivot = Vec3::from(self.toy.pivot(joint)) * Vec3::new(side, 1.0, 1.0);
        let bone = Bone {
            root: self.root,
            joint,
            side,
            rest_translation: pivot - parent_pivot,
        };
        let node = (
            Transform::from_translation(bone.rest_translation),
            Visibility::default(),
        );
        let entity = commands.spawn((bone, node, ChildOf(parent))).id();
        self.bones.insert((joint, is_right), (entity, pivot));
        (entity, pivot)
    }
}

fn update_root_bones(
    time: Res<Time>,
    settings: Res<Settings>,
    puppet_poses: VisiblePoses,
    mut root_bones: Query<(&RootBone, &mut Transform), Without<Bone>>,
) {
    let elapsed_seconds = time.elapsed_secs_wrapped();
    for (root_bone, mut transform) in &mut root_bones {
        let Some(PuppetPose { pose, .. }) = puppet_poses.get(root_bone.root) else {
            continue;
        };
        // Squash and stretch preserve volume.
        let height = (1.0 - pose.squash).clamp(0.3, 2.0);
        let tremble_offset = pose.tremble * 0.012 * (elapsed_seconds * 47.0).sin();
        *transform = Transform {
            translation: Vec3::new(tremble_offset, pose.hop.max(0.0) - 0.075 * pose.sit, 0.0),
            rotation: Quat::from_rotation_y(pose.spin.to_radians())
                * Quat::from_rotation_x(-pose.tip.to_radians()),
            scale: Vec3::new(height.sqrt().recip(), height, height.sqrt().recip()),
        };
        if root_bone.swarm_index > 0 {
            let get_position = |seconds| {
                compute_swarm_position(root_bone.swarm_index, seconds * settings.get_motion_scale())
            };
            let direction = get_position(elapsed_seconds + 0.05) - get_position(elapsed_seconds);
            transform.translation += get_position(elapsed_seconds);
            transform.rotate_y(direction.x.atan2(direction.z));
        }
    }
}

/// Returns the position of swarm member `swarm_index` on its own orbit at time `seconds`, in toy
/// heights.
fn compute_swarm_position(swarm_index: u8, seconds: f32) -> Vec3 {
    let phase = f32::from(swarm_index);
    let angle = phase * 2.4 + seconds * (2.2 + 0.5 * (phase * 1.7).sin());
    let radius = 1.5 + 0.7 * (phase * 2.9).sin();
    let height = 3.5 + 1.1 * (phase * 2.1).cos() + 0.4 * (seconds * 5.0 + phase).sin();
    Vec3::new(radius * angle.sin(), height, radius * angle.cos())
}

fn update_bones(
    time: Res<Time>,
    puppet_poses: VisiblePoses,
    mut bones: Query<(&Bone, &mut Transform)>,
) {
    let elapsed_seconds = time.elapsed_secs_wrapped();
    let from_degrees = |pitch: f32, yaw: f32, roll: f32| {
        let [pitch, yaw, roll] = [pitch, yaw, roll].map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
    };
    for (
        &Bone {
            root,
            joint,
            side,
            rest_translation,
        },
        mut transform,
    ) in &mut bones
    {
        let Some(puppet_pose @ PuppetPose { pose, .. }) = puppet_poses.get(root) else {
            continue;
        };
        *transform = Transform::from_translation(rest_translation);
        transform.rotation = match joint {
            Joint::Body => {
                let roll_axis = Vec3::new(0.8, 0.3, 0.52).normalize();
                from_degrees(pose.lean, 0.0, pose.sway)
                    * Quat::from_axis_angle(roll_axis, puppet_pose.roll)
            }
            Joint::Head => from_degrees(pose.nod, pose.turn, pose.tilt),
            Joint::Ear => from_degrees(0.0, 0.0, side * pose.ears),
            Joint::Brow => {
                // A raised brow also moves back, to follow the forehead's curve.
                transform.translation += Vec3::new(0.0, 0.026, -0.022) * pose.brows;
                from_degrees(0.0, 0.0, -side * (7.0 + 24.0 * pose.worry))
            }
            Joint::Tear => {
                let fall_fraction = (elapsed_seconds * 0.7 + side * 0.23).rem_euclid(1.0);
                let tear_scale = (fall_fraction * TAU / 2.0).sin().max(0.0).sqrt();
                transform.translation.y -= 0.06 * fall_fraction;
                transform.scale = Vec3::splat(pose.tears.clamp(0.0, 1.0) * tear_scale + 1e-3);
                Quat::IDENTITY
            }
            Joint::Arm => {
                let single_arm_weight = side.max(0.0);
                let forward = pose.arms_forward + single_arm_weight * pose.paw_forward
                    - side * puppet_pose.stride_degrees;
                let inward = pose.arms_in + single_arm_weight * pose.paw_in;
                let extension =
                    (pose.arms_long + single_arm_weight * pose.paw_long).clamp(-0.5, 1.0);
                transform.scale += Vec3::new(0.35, 0.7, 0.1) * extension;
                from_degrees(
                    -forward,
                    -side * inward,
                    side * (pose.arms_up + single_arm_weight * pose.paw_up),
                )
            }
            Joint::Leg => {
                transform.translation += Vec3::new(0.0, 0.01, 0.09) * pose.sit;
                let kick = (side * pose.kick).clamp(0.0, 1.5);
                transform.translation += Vec3::new(0.05 * side, 0.07, 0.08) * kick;
                from_degrees(
                    -side * puppet_pose.stride_degrees - 78.0 * pose.sit - 55.0 * kick,
                    side * 24.0 * (pose.sit + kick),
                    0.0,
                )
            }
            Joint::Wing => from_degrees(0.0, 0.0, side * 24.0 * (elapsed_seconds * 70.0).sin()),
            // The tail droops with the `ears` channel, and wags with the `smile` channel.
            Joint::Tail => {
                let wag_degrees =
                    (3.0 + 9.0 * pose.smile.clamp(0.0, 1.0)) * (elapsed_seconds * 6.0).sin();
                from_degrees(
                    0.0,
                    wag_degrees,
                    0.6 * pose.ears * rest_translation.x.signum(),
                )
            }
        };
    }
}

fn update_facial_features(
    puppet_poses: VisiblePoses,
    mut features: Query<(&FacialFeature, &mut MeshTag)>,
) {
    for (feature, mut tag) in &mut features {
        if let Some(puppet_pose) = puppet_poses.get(feature.root) {
            tag.set_if_neq(PackedInstanceData::from_part(&feature.part, puppet_pose).to_mesh_tag());
        }
    }
}
