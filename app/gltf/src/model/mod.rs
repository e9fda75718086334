//! A loaded model, normalised to the size and origin of a toy.

mod locomotion;
mod normalisation;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use picnic_story::{Activity, ModelOptions};

use crate::clip::Clip;
use crate::clip_names::ClipNames;
use crate::skeleton::{Pose, Skeleton, SkinningPose};
use crate::unknown_name::UnknownNames;
use crate::{Surface, Texture};

/// Meshes and animations. In its idle pose the model is one unit tall, centred, faces +z, and stands
/// on y = 0.
pub struct Model {
    surfaces: Vec<Surface>,
    textures: Vec<Texture>,
    skeleton: Skeleton,
    pub(crate) clips: Vec<Clip>,
    clip_names: ClipNames,
    /// The clip of each [`Activity`].
    activity_clips: [Option<usize>; Activity::ALL.len()],
    /// The clips that the story maps to gestures and moods, by name.
    mapped_clips: Vec<(String, usize)>,
    pub(crate) mesh_nodes: Vec<MeshNode>,
    normalising_transform: Affine3A,
    size: Vec3,
    front_yaw: f32,
    is_long_bodied: bool,
}

/// A node of the file that has a mesh.
#[non_exhaustive]
pub struct MeshNode {
    /// The node's name, or else that of its nearest named ancestor.
    pub name: String,
    /// The number of triangles in its mesh.
    pub triangle_count: usize,
    /// Whether it is left out of the model.
    pub is_hidden: bool,
}

impl Model {
    /// Wraps a mesh that is already normalised to `size`.
    pub(crate) fn from_static_mesh(
        surfaces: Vec<Surface>,
        textures: Vec<Texture>,
        skeleton: Skeleton,
        size: Vec3,
    ) -> Self {
        Self {
            surfaces,
            textures,
            skeleton,
            clips: Vec::new(),
            clip_names: ClipNames(Vec::new()),
            activity_clips: Default::default(),
            mapped_clips: Vec::new(),
            mesh_nodes: Vec::new(),
            normalising_transform: Affine3A::IDENTITY,
            size,
            front_yaw: 0.0,
            is_long_bodied: false,
        }
    }

    /// Adds the named `clips`, and assigns them to activities, gestures and moods.
    pub(crate) fn assign_clips(
        &mut self,
        clips: Vec<(&str, Clip)>,
        options: &ModelOptions,
        unknown_names: &mut UnknownNames,
    ) {
        self.clip_names = ClipNames::new(clips.iter().map(|clip| clip.0));
        self.clips = clips.into_iter().map(|clip| clip.1).collect();
        self.activity_clips = Activity::ALL.map(|activity| self.clip_names.find_activity(activity));
        for mapping in &options.clips {
            let clip = self.clip_names.find_exact(mapping.clip.as_str());
            match (clip, Activity::from_name(&mapping.name)) {
                (Some(_), Some(activity)) => self.activity_clips[activity as usize] = clip,
                (Some(clip), None) => self.mapped_clips.push((mapping.name.clone(), clip)),
                (None, _) => {
                    // The suggestions omit the armature's name, as a story may.
                    let names: Vec<_> = (self.iter_clips())
                        .map(|(name, _)| name.split_once('|').map_or(name, |parts| parts.1))
                        .collect();
                    unknown_names.push(&mapping.clip, "clip", &names);
                }
            }
        }
    }

    /// Returns the surfaces to draw.
    pub fn surfaces(&self) -> &[Surface] {
        &self.surfaces
    }

    /// Returns the textures that the surfaces index.
    pub fn textures(&self) -> &[Texture] {
        &self.textures
    }

    /// Returns the nodes that have a mesh, including the hidden ones.
    pub fn mesh_nodes(&self) -> &[MeshNode] {
        &self.mesh_nodes
    }

    /// Returns the approximate memory use.
    pub(crate) fn estimate_memory_bytes(&self) -> usize {
        let texture_bytes = self.textures.iter().map(|texture| texture.rgba.len());
        let channels = self.clips.iter().flat_map(|clip| &clip.channels);
        let keyframe_bytes =
            channels.map(|channel| 4 * (channel.times.len() + channel.values.len()));
        let vertex_bytes = self.surfaces.iter().map(Surface::estimate_memory_bytes);
        texture_bytes
            .chain(keyframe_bytes)
            .chain(vertex_bytes)
            .sum()
    }

    /// Returns the width, height and depth in the idle pose.
    pub fn size(&self) -> [f32; 3] {
        self.size.into()
    }

    /// Returns the yaw of the model's front in its file, from +z toward +x.
    pub fn front_degrees(&self) -> f32 {
        self.front_yaw.to_degrees()
    }

    /// Returns true if the model stands on four or more legs, or is longer than it is tall.
    pub fn is_long_bodied(&self) -> bool {
        self.is_long_bodied
    }

    /// Returns true if the model has any animation clip.
    pub fn is_animated(&self) -> bool {
        !self.clips.is_empty()
    }

    /// Returns true if [`AnimationInput::head_degrees`](crate::AnimationInput) has a joint to turn.
    pub fn has_head_joint(&self) -> bool {
        self.is_animated() && self.skeleton.head_node.is_some()
    }

    /// Returns the first frame of the idle clip, or the rest pose if there is none.
    pub fn compute_idle_pose(&self) -> SkinningPose {
        self.compute_skinning_pose(self.sample_pose(self.get_clip(Activity::Idle), 0.0))
    }

    /// Yields each clip's name and its duration in seconds. A clip's index is its position here.
    pub fn iter_clips(&self) -> impl Iterator<Item = (&str, f32)> {
        (self.clip_names.0.iter().zip(&self.clips))
            .map(|(name, clip)| (&*name.original, clip.duration_seconds))
    }

    /// Returns the index of the clip for `activity`. Walking and running fall back to each other.
    pub fn get_clip(&self, activity: Activity) -> Option<usize> {
        let fallback = match activity {
            Activity::Walk => Activity::Run,
            Activity::Run => Activity::Walk,
            _ => activity,
        };
        self.activity_clips[activity as usize].or(self.activity_clips[fallback as usize])
    }

    /// Returns the index of the clip for the gesture or mood called `name`.
    pub fn find_clip(&self, name: &str) -> Option<usize> {
        let mapping = self.mapped_clips.iter().find(|mapping| mapping.0 == name);
        (mapping.map(|mapping| mapping.1)).or_else(|| self.clip_names.find_gesture_or_mood(name))
    }

    /// Returns the distance in heights that one cycle of a gait's `clip` covers, if it is known.
    pub fn get_stride(&self, clip: usize) -> Option<f32> {
        self.clips[clip].stride
    }

    /// Returns the height of the highest upward-facing triangle over the point at `x` and `z`.
    pub fn find_top_height(&self, [x, z]: [f32; 2]) -> Option<f32> {
        let (pose, point) = (self.compute_idle_pose(), Vec2::new(x, z));
        let triangles = self.surfaces.iter().flat_map(|surface| {
            let skin = |vertex: u32| surface.skin_position(vertex as usize, &pose);
            (surface.indices.as_chunks().0.iter())
                .map(move |triangle: &[u32; 3]| triangle.map(skin))
        });
        let intersect = |[a, b, c]: [Vec3; 3]| {
            let compute_area = |p: Vec3, q: Vec3| (q.xz() - point).perp_dot(p.xz() - point);
            let weights = Vec3::new(compute_area(b, c), compute_area(c, a), compute_area(a, b));
            (weights.min_element() >= 0.0 && weights.element_sum() > 0.0)
                .then(|| weights.dot(Vec3::new(a.y, b.y, c.y)) / weights.element_sum())
        };
        triangles.filter_map(intersect).reduce(f32::max)
    }

    pub(crate) fn sample_pose(&self, clip: Option<usize>, progress: f32) -> Pose {
        let mut pose = self.skeleton.rest.clone();
        if let Some(clip) = clip {
            self.clips[clip].apply_to_pose(progress, &mut pose);
        }
        pose
    }

    pub(crate) fn compute_skinning_pose(&self, pose: Pose) -> SkinningPose {
        let root_transform =
            Affine3A::from_translation(pose.root_offset) * self.normalising_transform;
        let nodes = self
            .skeleton
            .compute_world_transforms(&pose, root_transform);
        let bones = self.skeleton.bones.iter();
        SkinningPose {
            bone_matrices: bones
                .map(|bone| nodes[bone.node] * bone.inverse_bind)
                .collect(),
            morph_weights: pose.morph_weights,
        }
    }

    fn compute_bounds(&self, clip: Option<usize>, progress: f32) -> (Vec3, Vec3) {
        let skinning_pose = self.compute_skinning_pose(self.sample_pose(clip, progress));
        let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
        for surface in &self.surfaces {
            let positions = surface.skin_vertices(&skinning_pose).positions;
            for &vertex in &surface.indices {
                let position = positions[vertex as usize].into();
                (min, max) = (min.min(position), max.max(position));
            }
        }
        (min, max)
    }
}
