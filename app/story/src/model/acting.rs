//! Moods and gestures: additive poses that apply to any toy.

use std::ops::{Add, Mul};

use serde::Deserialize;

use super::{FileName, Id, Toy};
use crate::time::Timer;

/// The names of the built-in sound effects.
pub const SOUNDS: [&str; 16] = [
    "aww", "boing", "bounce", "buzz", "catch", "cheer", "fanfare", "gasp", "giggle", "munch",
    "pop", "puzzled", "sparkle", "step", "tap", "whoosh",
];

/// A sound effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoundEffect {
    /// One of [`SOUNDS`] or [`SCENERY_SOUNDS`](super::SCENERY_SOUNDS).
    BuiltIn(&'static str),
    /// An entry of [`Story::sound_files`](super::Story::sound_files).
    File(Id<FileName>),
}

/// Reads one channel of a pose.
pub type ChannelGetter = fn(&Pose) -> f32;

macro_rules! pose {
    ($($(#[$doc:meta])* $channel:ident,)*) => {
        /// Offsets from the rest pose. Angles are in degrees; other channels range from 0 or -1 to
        /// 1.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct Pose {
            $($(#[$doc])* pub $channel: f32,)*
        }

        impl Pose {
            /// The name and getter of each channel.
            pub const CHANNELS: &[(&str, ChannelGetter)] =
                &[$((stringify!($channel), |pose| pose.$channel),)*];

            /// Returns true if every channel is finite.
            pub fn is_finite(&self) -> bool {
                $(self.$channel.is_finite())&&*
            }
        }

        impl Add for Pose {
            type Output = Self;

            fn add(self, other: Self) -> Self {
                Self { $($channel: self.$channel + other.$channel,)* }
            }
        }

        impl Mul<f32> for Pose {
            type Output = Self;

            fn mul(self, weight: f32) -> Self {
                Self { $($channel: self.$channel * weight,)* }
            }
        }
    };
}

pose! {
    /// Height above the mat, in toy units.
    hop,
    /// Vertical squash; a negative value stretches.
    squash,
    /// Weight of the sitting posture.
    sit,
    /// Amplitude of the trembling motion.
    tremble,
    /// Forward pitch of the body, in degrees.
    lean,
    /// Sideways roll of the body, in degrees.
    sway,
    /// Yaw of the whole toy, in degrees.
    spin,
    /// Downward pitch of the head, in degrees.
    nod,
    /// Yaw of the head, in degrees.
    turn,
    /// Roll of the head, in degrees.
    tilt,
    /// Upward rotation of the ears, in degrees; a negative value lowers them.
    ears,
    /// Sideways rotation of both arms, in degrees.
    arms_up,
    /// Forward rotation of both arms, in degrees.
    arms_forward,
    /// Inward rotation of both raised arms, in degrees.
    arms_in,
    /// Sideways rotation of one arm, in degrees.
    paw_up,
    /// Forward rotation of the `paw_up` arm, in degrees.
    paw_forward,
    /// Inward rotation of the `paw_up` arm, in degrees.
    paw_in,
    /// Upward curvature of the mouth; a negative value curves it down.
    smile,
    /// Mouth opening, from 0 (closed) to 1.
    mouth,
    /// Eyelid closure; a negative value widens the eyes.
    lids,
    /// Weight of the closed, arched eye shape.
    beam,
    /// Upward offset of the brows.
    brows,
    /// Upward tilt of the brows' inner ends; a negative value lowers them.
    worry,
    /// Visibility of the `Tear` joint's parts.
    tears,
    /// Backward pitch of the whole toy, in degrees.
    tip,
    /// Lift of one leg; a negative value lifts the other leg.
    kick,
    /// Length extension of both arms, so that they do not intersect a large head.
    arms_long,
    /// Length extension of the `paw_up` arm.
    paw_long,
    /// In a mood: the weight with which gestures and held props override the arm channels.
    arms_yield,
    /// Weight of the round mouth shape.
    ooh,
    /// Weight of the wavy mouth shape.
    quiver,
    /// Visibility of the puffed cheek parts.
    cheeks,
    /// Visibility of the blush parts.
    blush,
    /// Visibility of the red face tint and the steam parts.
    fume,
    /// Visibility of the blue face tint and the shiver marks.
    chill,
    /// Visibility of the sweat drop emblem.
    sweat,
    /// Visibility of the question mark emblem.
    query,
    /// Visibility of the exclamation mark emblem.
    exclaim,
    /// Visibility of the star thought bubble emblem.
    wish,
    /// Visibility of the medal emblem.
    medal,
    /// Visibility of the napkin, biscuit and crumb parts.
    feast,
    /// Visibility of the small "z" emblem.
    doze,
    /// Visibility of the large "Z" emblems.
    snore,
    /// Visibility of the music note emblems.
    notes,
}

impl Pose {
    /// Adds `motion` to this mood pose. `hold_weight` is 1 while the character holds a prop.
    pub fn blend_with_gesture(mut self, mut motion: Self, hold_weight: f32) -> Self {
        /// Total arm rotation at which a gesture fully overrides the mood's arms.
        const FULL_OVERRIDE_DEGREES: f32 = 30.0;
        let arm_motion: f32 = motion
            .arm_channels_mut()
            .into_iter()
            .map(|angle| angle.abs())
            .sum();
        let mood_weight = 1.0
            - (self.arms_yield * (arm_motion / FULL_OVERRIDE_DEGREES + hold_weight).min(1.0))
                .clamp(0.0, 1.0);
        self.arm_channels_mut()
            .into_iter()
            .for_each(|angle| *angle *= mood_weight);
        self + motion
    }

    fn arm_channels_mut(&mut self) -> [&mut f32; 8] {
        [
            &mut self.arms_up,
            &mut self.arms_forward,
            &mut self.arms_in,
            &mut self.arms_long,
            &mut self.paw_up,
            &mut self.paw_forward,
            &mut self.paw_in,
            &mut self.paw_long,
        ]
    }
}

/// An emotional state, which lasts until another replaces it.
#[derive(Debug)]
pub struct Mood {
    /// The posture and facial expression.
    pub pose: Pose,
    /// The intonation of lines.
    pub speaking_style: SpeakingStyle,
    /// Default gestures for a play's lines that have this mood and no gesture.
    pub gestures: Vec<Id<Gesture>>,
}

/// The intonation that a mood gives to speech.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum SpeakingStyle {
    /// Neutral intonation.
    #[default]
    Plain,
    /// Raised pitch with a wide contour.
    Happy,
    /// Low pitch with a falling contour.
    Sad,
    /// High pitch with vibrato.
    Scared,
}

/// An animation layer. Each layer plays one gesture at a time.
#[derive(Clone, Copy, Debug, Deserialize)]
#[allow(missing_docs, reason = "the variants are story keywords")]
pub enum Layer {
    Body,
    Arms,
    Head,
    Face,
}

impl Layer {
    /// Every variant, in declaration order.
    pub const ALL: [Self; 4] = [Self::Body, Self::Arms, Self::Head, Self::Face];

    /// Returns a bit mask with one bit set for each of `layers`.
    pub fn to_mask(layers: &[Self]) -> u8 {
        layers
            .iter()
            .fold(0, |mask, &layer| mask | 1 << layer as u8)
    }
}

/// A keyframed animation that is added to the mood's pose.
#[derive(Debug, Default)]
pub struct Gesture {
    /// The sound that plays at the start.
    pub sound: Option<SoundEffect>,
    /// The toy that is emitted as particles at the start.
    pub particle_toy: Option<Id<Toy>>,
    /// Additive tracks: one, or one per gesture in a macro.
    pub tracks: Vec<Track>,
    /// One bit for each [`Layer`] that the gesture occupies.
    pub layer_mask: u8,
    /// The duration of the whole gesture, in ticks.
    pub duration_ticks: u32,
}

/// A keyframed animation within a gesture.
#[derive(Debug)]
pub struct Track {
    /// The delay from the start of the gesture, in seconds.
    pub start_seconds: f32,
    /// The duration, in seconds.
    pub duration_seconds: f32,
    /// Poses at increasing fractions of the track's duration.
    pub keyframes: Vec<(f32, Pose)>,
}

impl Gesture {
    /// Returns the total duration in seconds.
    pub fn duration_seconds(&self) -> f32 {
        Timer::new(self.duration_ticks).duration_seconds()
    }

    /// Returns the pose at `progress`, from 0 to 1. Both ends are the rest pose.
    pub fn sample_pose(&self, progress: f32) -> Pose {
        let track_progress = |track: &Track| {
            (progress * self.duration_seconds() - track.start_seconds) / track.duration_seconds
        };
        let started_tracks = self
            .tracks
            .iter()
            .filter(|track| track_progress(track) >= 0.0);
        (started_tracks.map(|track| track.sample_pose(track_progress(track))))
            .fold(Pose::default(), Add::add)
    }

    /// Returns the best pose for a still image: the furthest from rest that shows the face.
    pub fn find_key_pose(&self) -> Pose {
        let score_pose = |pose: &Pose| {
            let channel_scores = Pose::CHANNELS
                .iter()
                .map(|&(name, get_channel)| match name {
                    "spin" => (get_channel(pose).to_radians().cos() - 1.0) * 4.0,
                    "hop" => get_channel(pose) * 6.0,
                    "lean" | "sway" | "tip" | "nod" | "turn" | "tilt" | "ears" => {
                        get_channel(pose).abs() / 30.0
                    }
                    "arms_up" | "arms_forward" | "arms_in" => get_channel(pose).abs() / 40.0,
                    "paw_up" | "paw_forward" | "paw_in" => get_channel(pose).abs() / 60.0,
                    _ => get_channel(pose).abs(),
                });
            channel_scores.sum::<f32>()
        };
        let poses = (1..100_u8).map(|step| self.sample_pose(f32::from(step) / 100.0));
        (poses.max_by(|a, b| score_pose(a).total_cmp(&score_pose(b)))).unwrap_or_default()
    }

    /// Returns true if the two gestures share a layer.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.layer_mask & other.layer_mask != 0
    }
}

impl Track {
    fn sample_pose(&self, progress: f32) -> Pose {
        let next_index = self
            .keyframes
            .partition_point(|(time, _)| *time <= progress);
        let (start_time, start_pose) =
            (self.keyframes[..next_index].last().copied()).unwrap_or_default();
        let (end_time, end_pose) =
            (self.keyframes.get(next_index).copied()).unwrap_or((1.0, Pose::default()));
        let fraction =
            ((progress - start_time) / (end_time - start_time).max(1e-6)).clamp(0.0, 1.0);
        let eased = fraction * fraction * (3.0 - 2.0 * fraction);
        start_pose * (1.0 - eased) + end_pose * eased
    }
}
