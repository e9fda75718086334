//! Fits a model to a toy's size, origin and facing, and measures its gaits.

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use picnic_story::Activity;

use super::Model;
use super::locomotion::{Feet, is_stride, snap_yaw};

/// Maximum ratio of width or depth to height. A flatter model would fill the room when scaled to
/// unit height.
const MAX_ASPECT_RATIO: f32 = 100.0;
/// The horizontal distance from tail to head, as a fraction of the height, that shows the front.
const MIN_SPINE_LENGTH: f32 = 0.3;

impl Model {
    /// Turns the model to face +z, scales it to unit height, and measures its gaits.
    /// `front_degrees` is the yaw of its front in the file, which is detected if it is `None`.
    pub(crate) fn normalise(&mut self, front_degrees: Option<f32>) -> Result<()> {
        const IDLE: usize = Activity::Idle as usize;
        let anonymous_clip =
            (self.clip_names.find_anonymous()).filter(|_| self.activity_clips[IDLE].is_none());
        self.activity_clips[IDLE] = self.activity_clips[IDLE].or(anonymous_clip);
        self.fit_to_unit_height()?;
        if !self.is_animated() && front_degrees.is_none() && self.skeleton.head_node.is_none() {
            self.is_long_bodied = self.size.z > self.size.y.max(self.size.x);
            return Ok(());
        }
        let feet = Feet::find(self);
        if let Some(clip) = anonymous_clip.filter(|_| self.get_clip(Activity::Walk).is_none()) {
            self.adopt_anonymous_walk(clip, &feet);
        }
        self.front_yaw =
            front_degrees.map_or_else(|| self.detect_front_yaw(&feet), f32::to_radians);
        if self.front_yaw != 0.0 || anonymous_clip.is_some() {
            self.fit_to_unit_height()?;
        }
        let gait_clips =
            [Activity::Walk, Activity::Run].map(|gait| self.activity_clips[gait as usize]);
        for clip in gait_clips.into_iter().flatten() {
            self.clips[clip].stride = self.measure_stride(clip, &feet).map(Vec2::length);
        }
        self.is_long_bodied = feet.is_long_bodied(self, self.activity_clips[IDLE]);
        Ok(())
    }

    fn fit_to_unit_height(&mut self) -> Result<()> {
        let rotation = Affine3A::from_rotation_y(-self.front_yaw);
        self.normalising_transform = rotation;
        (self.clips.iter_mut()).for_each(|clip| clip.root_motion = Vec3::ZERO);
        // Measured in the idle pose, because a rig's rest pose may be a T-pose or lie horizontally.
        let (min, max) = self.compute_bounds(self.get_clip(Activity::Idle), 0.0);
        let (size, centre) = (max - min, (min + max) / 2.0);
        ensure!(
            size.y * MAX_ASPECT_RATIO > size.max_element()
                && size.y.is_normal()
                && centre.is_finite(),
            "model is flat or empty: its size is {size}, but its height must be finite and above 1/{MAX_ASPECT_RATIO} of its width and depth"
        );
        self.size = size / size.y;
        self.normalising_transform = Affine3A::from_scale(Vec3::splat(size.y.recip()))
            * Affine3A::from_translation(-centre.with_y(min.y))
            * rotation;
        Ok(())
    }

    /// Cancels `clip`'s root motion, and returns its displacement per cycle: the root motion, or
    /// for a clip that stays in place, the distance that its feet push.
    fn measure_stride(&mut self, clip: usize, feet: &Feet) -> Option<Vec2> {
        let [start, end] = [0.0, 1.0].map(|progress| self.compute_bounds(Some(clip), progress));
        self.clips[clip].root_motion += (end.0 + end.1 - start.0 - start.1).with_y(0.0) / 2.0;
        Some(self.clips[clip].root_motion.xz())
            .filter(|&root_motion| is_stride(root_motion))
            .or_else(|| feet.measure_stride(self, clip))
    }

    /// Mixamo names every download `mixamo.com`. If that `clip` steps, it becomes the walk, and
    /// its most upright frame replaces the rest pose, which is a T-pose.
    fn adopt_anonymous_walk(&mut self, clip: usize, feet: &Feet) {
        if self.measure_stride(clip, feet).is_some() && feet.measure_stride(self, clip).is_some() {
            self.skeleton.rest =
                self.sample_pose(Some(clip), feet.find_passing_progress(self, clip));
            self.skeleton.rest.root_offset = Vec3::ZERO;
            self.activity_clips[Activity::Walk as usize] = Some(clip);
            self.activity_clips[Activity::Idle as usize] = None;
        }
        self.clips[clip].root_motion = Vec3::ZERO;
    }

    /// Returns the yaw in which the model walks, or else the yaw from its tail to its head.
    fn detect_front_yaw(&mut self, feet: &Feet) -> f32 {
        // A clip that the story maps may be a backward walk, so a recognised name is preferred.
        let gait_clip = (self.clip_names.find_activity(Activity::Walk))
            .or(self.clip_names.find_activity(Activity::Run))
            .or(self.get_clip(Activity::Walk));
        let stride = gait_clip.and_then(|clip| self.measure_stride(clip, feet));
        let measure_spine = || {
            let pose = self.sample_pose(self.get_clip(Activity::Idle), 0.0);
            let nodes = (self.skeleton).compute_world_transforms(&pose, self.normalising_transform);
            let [head, tail] = [self.skeleton.head_node?, self.skeleton.tail_node?];
            let spine = (nodes[head].translation - nodes[tail].translation).xz();
            (spine.length() > MIN_SPINE_LENGTH && spine.is_finite()).then_some(spine)
        };
        stride.or_else(measure_spine).map_or(0.0, snap_yaw)
    }
}
