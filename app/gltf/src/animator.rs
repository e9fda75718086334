//! Selects an animation clip from a character's state, and cross-fades between clips.

use glam::{EulerRot, Quat};
use picnic_story::{Activity, Gait};

use crate::{Model, SkinningPose};

const FADE_SECONDS: f32 = 0.2;
const MAX_LAYERS: usize = 4;
/// A gesture whose progress decreases by more than this has restarted.
const RESTART_THRESHOLD: f32 = 0.3;
/// A gait plays at most this many times faster than it was animated, beyond which legs blur.
const MAX_GAIT_RATE: f32 = 5.0;
/// A clip that is too long for a keyframed gesture plays this much faster, and is cut short.
const MAX_GESTURE_RATE: f32 = 1.7;

/// A character's state, by story names. The first field that has a matching clip is played.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AnimationInput<'a> {
    /// The active gestures, newest last.
    pub gestures: Vec<GestureInput<'a>>,
    /// The gait, while the character is moving.
    pub gait: Option<Gait>,
    /// Whether the character is saying a line.
    pub is_speaking: bool,
    /// The mood's name.
    pub mood: Option<&'a str>,
    /// The speed over the ground in heights per second, which sets the gait's pace. It is negative
    /// when backing away. With `None` the gait plays as it was animated.
    pub speed: Option<f32>,
    /// The head's pitch, yaw and roll in degrees, added unless a gesture's clip is playing.
    pub head_degrees: [f32; 3],
}

/// A gesture in progress.
#[derive(Clone, Copy, Debug)]
pub struct GestureInput<'a> {
    /// The gesture's name.
    pub name: &'a str,
    /// The elapsed fraction, from 0 to 1.
    pub progress: f32,
    /// The duration of a keyframed gesture, whose clip is repeated or cut to keep near its own
    /// speed, and yields to a gait. With `None` the gesture exists for its clip, which is stretched
    /// to fit.
    pub keyframed_seconds: Option<f32>,
}

impl<'a> GestureInput<'a> {
    /// Creates a gesture whose clip plays once, and is at `progress`.
    pub fn new(name: &'a str, progress: f32) -> Self {
        Self {
            name,
            progress,
            keyframed_seconds: None,
        }
    }

    /// Returns the progress through a clip of `clip_seconds`.
    fn compute_clip_progress(&self, clip_seconds: f32) -> f32 {
        let cycle_count = self.keyframed_seconds.map_or(1.0, |seconds| {
            let ratio = seconds / clip_seconds.max(1e-3);
            ratio.round().max(1.0).min(ratio * MAX_GESTURE_RATE)
        });
        let cycles = self.progress.clamp(0.0, 1.0) * cycle_count;
        cycles - (cycles.ceil() - 1.0).max(0.0)
    }
}

/// The animation state of one model instance.
#[derive(Default)]
pub struct Animator {
    /// The blended clips. Each fades in over the earlier ones.
    layers: Vec<Layer>,
    motion_weight: f32,
    gesture_weight: f32,
}

struct Layer {
    /// `None` selects the rest pose.
    clip_index: Option<usize>,
    progress: f32,
    is_looping: bool,
    fade_weight: f32,
}

impl Animator {
    /// Advances by `delta_seconds`, and returns the skinning pose. `model` must be the same in
    /// every call.
    pub fn advance(
        &mut self,
        model: &Model,
        input: &AnimationInput,
        delta_seconds: f32,
    ) -> SkinningPose {
        let gait = match input.gait {
            Some(Gait::Walk) => model.get_clip(Activity::Walk),
            Some(Gait::Run) => model.get_clip(Activity::Run),
            _ => None,
        };
        let find_gesture_clip = |gesture: &GestureInput| {
            let clip_index = model.find_clip(gesture.name)?;
            let clip_seconds = model.clips[clip_index].duration_seconds;
            (gait.is_none() || gesture.keyframed_seconds.is_none())
                .then(|| (clip_index, gesture.compute_clip_progress(clip_seconds)))
        };
        let gesture = input.gestures.iter().rev().find_map(find_gesture_clip);
        let clip_index = (gesture.map(|(clip_index, _)| clip_index).or(gait))
            .or_else(|| model.get_clip(Activity::Talk).filter(|_| input.is_speaking))
            .or_else(|| model.find_clip(input.mood?))
            .or_else(|| model.get_clip(Activity::Idle));
        self.play_clip(clip_index, gesture.map(|(_, progress)| progress));

        let fade_step = delta_seconds / FADE_SECONDS;
        let has_motion_clip = gesture.is_some() || gait.is_some() && input.gestures.is_empty();
        let fade = |weight: &mut f32, is_on: bool| {
            *weight = (*weight + if is_on { fade_step } else { -fade_step }).clamp(0.0, 1.0);
        };
        fade(&mut self.motion_weight, has_motion_clip);
        fade(&mut self.gesture_weight, gesture.is_some());
        for layer in &mut self.layers {
            layer.fade_weight = (layer.fade_weight + fade_step).min(1.0);
            if let Some(clip_index) = layer.clip_index.filter(|_| layer.is_looping) {
                let clip = &model.clips[clip_index];
                let own_frequency = clip.duration_seconds.max(1e-3).recip();
                let max_frequency = MAX_GAIT_RATE * own_frequency;
                // A gait's cycle advances with distance, so that its feet do not slide.
                let frequency = (input.speed.zip(clip.stride))
                    .filter(|_| model.get_clip(Activity::Idle) != Some(clip_index))
                    .map_or(own_frequency, |(speed, stride)| {
                        (speed / stride).max(-max_frequency).min(max_frequency)
                    });
                layer.progress = (layer.progress + frequency * delta_seconds).rem_euclid(1.0);
            }
        }
        let opaque_index = self
            .layers
            .iter()
            .rposition(|layer| layer.fade_weight >= 1.0);
        let excess_count = self.layers.len().saturating_sub(MAX_LAYERS);
        self.layers
            .drain(..opaque_index.unwrap_or(0).max(excess_count));

        let sample_layer = |layer: &Layer| model.sample_pose(layer.clip_index, layer.progress);
        let mut pose = sample_layer(&self.layers[0]);
        for layer @ &Layer { fade_weight: t, .. } in &self.layers[1..] {
            pose.blend_toward(&sample_layer(layer), t * t * (3.0 - 2.0 * t));
        }
        let [pitch, yaw, roll] =
            (input.head_degrees).map(|degrees| degrees.to_radians() * (1.0 - self.gesture_weight));
        pose.head_rotation = Some(Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll));
        model.compute_skinning_pose(pose)
    }

    /// Returns the weight, from 0 to 1, with which the model's own clip animates the gesture or
    /// gait. Procedural motion should be scaled by its complement.
    pub fn motion_weight(&self) -> f32 {
        self.motion_weight
    }

    /// If `progress` is `None`, the clip loops at its own speed.
    fn play_clip(&mut self, clip_index: Option<usize>, progress: Option<f32>) {
        let is_looping = progress.is_none();
        let is_continued = |layer: &&mut Layer| {
            (layer.clip_index, layer.is_looping) == (clip_index, is_looping)
                && progress
                    .is_none_or(|new_progress| new_progress > layer.progress - RESTART_THRESHOLD)
        };
        match self.layers.last_mut().filter(is_continued) {
            Some(layer) => layer.progress = progress.unwrap_or(layer.progress),
            None => self.layers.push(Layer {
                clip_index,
                progress: progress.unwrap_or(0.0),
                is_looping,
                fade_weight: 0.0,
            }),
        }
    }
}
