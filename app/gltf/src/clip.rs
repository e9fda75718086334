//! Animation clips and keyframe sampling.

use std::ops::Range;

use glam::{Vec3, Vec4};

use crate::skeleton::{Pose, normalise_rotation};

pub(crate) struct Clip {
    pub channels: Vec<Channel>,
    /// The time of the first keyframe, which Blender puts one frame after zero.
    pub start_time: f32,
    pub duration_seconds: f32,
    /// The clip's horizontal displacement. It is cancelled, because the story positions the model.
    pub root_motion: Vec3,
    /// For a gait, the distance that one cycle covers, if it could be measured.
    pub stride: Option<f32>,
}

pub(crate) enum ChannelTarget {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    Weights(Range<usize>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each keyframe has an in-tangent, a value and an out-tangent.
    Cubic,
}

pub(crate) struct Channel {
    pub target: ChannelTarget,
    pub interpolation: Interpolation,
    /// Keyframe times, non-empty and sorted.
    pub times: Vec<f32>,
    /// [`ChannelTarget::component_count`] values per keyframe, or three times that for
    /// [`Interpolation::Cubic`].
    pub values: Vec<f32>,
}

impl ChannelTarget {
    pub fn component_count(&self) -> usize {
        match self {
            Self::Translation(_) | Self::Scale(_) => 3,
            Self::Rotation(_) => 4,
            Self::Weights(weights) => weights.len(),
        }
    }
}

impl Clip {
    /// Writes the animated properties at `progress`, from 0 to 1, into `pose`.
    pub fn apply_to_pose(&self, progress: f32, pose: &mut Pose) {
        for channel in &self.channels {
            channel.apply_to_pose(self.start_time + progress * self.duration_seconds, pose);
        }
        pose.root_offset = -self.root_motion * progress;
    }
}

impl Channel {
    fn apply_to_pose(&self, time: f32, pose: &mut Pose) {
        let next_key = self.times.partition_point(|&key_time| key_time <= time);
        let (start_key, end_key) = (
            next_key.saturating_sub(1),
            next_key.min(self.times.len() - 1),
        );
        let key_interval = self.times[end_key] - self.times[start_key];
        let t = if key_interval > 0.0 && self.interpolation != Interpolation::Step {
            (time - self.times[start_key]) / key_interval
        } else {
            0.0
        };
        let row = |row: usize| &self.values[row * self.target.component_count()..];
        let value = |component: usize| match self.interpolation {
            Interpolation::Step | Interpolation::Linear => {
                row(start_key)[component] * (1.0 - t) + row(end_key)[component] * t
            }
            Interpolation::Cubic => {
                let eased = t * t * (3.0 - 2.0 * t);
                let tangent_term =
                    row(3 * start_key + 2)[component] * (1.0 - t) - row(3 * end_key)[component] * t;
                row(3 * start_key + 1)[component] * (1.0 - eased)
                    + row(3 * end_key + 1)[component] * eased
                    + tangent_term * key_interval * t * (1.0 - t)
            }
        };
        match self.target {
            ChannelTarget::Translation(node) => {
                pose.nodes[node].translation = [0, 1, 2].map(value).into()
            }
            ChannelTarget::Scale(node) => pose.nodes[node].scale = [0, 1, 2].map(value).into(),
            ChannelTarget::Rotation(node) if self.interpolation == Interpolation::Linear => {
                let key = |key| normalise_rotation(Vec4::from_slice(row(key)));
                pose.nodes[node].rotation = key(start_key).slerp(key(end_key), t);
            }
            ChannelTarget::Rotation(node) => {
                pose.nodes[node].rotation = normalise_rotation([0, 1, 2, 3].map(value).into());
            }
            ChannelTarget::Weights(ref weights) => {
                for (component, weight) in
                    pose.morph_weights[weights.clone()].iter_mut().enumerate()
                {
                    *weight = value(component);
                }
            }
        }
    }
}
