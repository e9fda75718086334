//! What a story says about a toy's glTF model: its clips, its hidden nodes and its front.

use super::{FileName, Gesture, Id};

/// How a toy's glTF model is loaded. Clip and node names are resolved when it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelOptions {
    /// The clips that replace those that would be found by name.
    pub clips: Vec<ClipMapping>,
    /// The nodes that are left out, with their descendants.
    pub hidden_nodes: Vec<FileName>,
    /// The attachments that are drawn in place of their siblings.
    pub shown_nodes: Vec<FileName>,
    /// The yaw of the model's front in its file, from +z toward +x, or `None` to detect it.
    pub front_degrees: Option<f32>,
}

/// The clip to play for an activity, a gesture or a mood.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipMapping {
    /// The name of the [`Activity`], gesture or mood.
    pub name: String,
    /// The clip's name in the model.
    pub clip: FileName,
    /// The gesture, if only mappings define it. It then lasts as long as its longest clip.
    pub defined_gesture: Option<Id<Gesture>>,
}

/// A state of a character that has a looping clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are story keywords")]
pub enum Activity {
    Idle,
    Walk,
    Run,
    Talk,
}

impl Activity {
    /// Every activity, in the order of the discriminants.
    pub const ALL: [Self; 4] = [Self::Idle, Self::Walk, Self::Run, Self::Talk];

    /// Returns the name that a story uses.
    pub fn name(self) -> &'static str {
        ["idle", "walk", "run", "talk"][self as usize]
    }

    /// Returns the activity called `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        (Self::ALL.into_iter()).find(|activity| activity.name() == name)
    }
}
