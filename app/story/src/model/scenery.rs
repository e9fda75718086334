//! Regions of the mat's picture that rise or ripple. They have no story state.

use super::{Id, SoundEffect};

/// The built-in sound effects that only scenery can name, in alphabetical order. Elsewhere these
/// names refer to a story's own files.
pub const SCENERY_SOUNDS: [&str; 9] = [
    "baa", "cluck", "croak", "hoot", "miaow", "quack", "splash", "toot", "tweet",
];

/// How a piece of scenery moves while it is not tapped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SceneryMotion {
    /// No motion.
    #[default]
    Stands,
    /// Rocks about its base.
    Sways,
    /// Stretches and relaxes.
    Breathes,
    /// Jumps every few seconds.
    Hops,
    /// Drifts from side to side, within a ripple.
    Swims,
    /// Hovers above the mat.
    Flies,
    /// Hovers, and folds about its vertical axis like a pair of wings.
    Flutters,
    /// Rotates about its centre.
    Spins,
    /// Stays flat, and shows ripples.
    Ripples,
}

impl SceneryMotion {
    /// Every motion, with its keyword.
    pub const ALL: [(&str, Self); 9] = [
        ("stands", Self::Stands),
        ("sways", Self::Sways),
        ("breathes", Self::Breathes),
        ("hops", Self::Hops),
        ("swims", Self::Swims),
        ("flies", Self::Flies),
        ("flutters", Self::Flutters),
        ("spins", Self::Spins),
        ("ripples", Self::Ripples),
    ];
}

/// A region of the mat's picture. Points are in mat widths from its centre, as for a spot.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneryPiece {
    /// A closed polygon of at least three points.
    pub outline: Vec<[f32; 2]>,
    /// The idle motion.
    pub motion: SceneryMotion,
    /// The effect that a tap plays.
    pub sound: SoundEffect,
    /// The size when upright, as a factor on the printed size.
    pub scale: f32,
    /// The upright piece that this one is mounted on. It has no parent itself.
    pub parent: Option<Id<SceneryPiece>>,
    /// The centres of two printed eyes that are closed, and open after the piece has risen.
    pub eyes: Option<[[f32; 2]; 2]>,
}

impl SceneryPiece {
    /// Maximum number of pieces in a story.
    pub const MAX_COUNT: usize = 32;

    /// Returns the minimum and maximum corners of the outline.
    pub fn compute_bounds(&self) -> [[f32; 2]; 2] {
        let (mut min, mut max) = ([f32::MAX; 2], [f32::MIN; 2]);
        for &[x, y] in &self.outline {
            min = [min[0].min(x), min[1].min(y)];
            max = [max[0].max(x), max[1].max(y)];
        }
        [min, max]
    }
}
