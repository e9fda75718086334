//! The schema of `NAME.save.ron`. It refers to story entries by name, so that a save survives edits
//! to its story.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::cursor::StoredSceneInstance;
use super::domino_game::StoredDominoGame;

pub(crate) const SAVE_VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SaveFile {
    pub version: u32,
    #[serde(rename = "ticks")]
    pub tick_count: u64,
    #[serde(rename = "dice")]
    pub rng: StoredRng,
    pub ending: Option<String>,
    pub variables: BTreeMap<String, String>,
    #[serde(rename = "things")]
    pub objects: BTreeMap<String, StoredObject>,
    pub speech: Option<StoredSpeech>,
    #[serde(rename = "offer", default, skip_serializing_if = "Vec::is_empty")]
    pub offered_choices: Vec<String>,
    #[serde(rename = "played", default, skip_serializing_if = "Vec::is_empty")]
    pub played_beats: Vec<String>,
    #[serde(rename = "tabletop", default, skip_serializing_if = "Option::is_none")]
    pub domino_game: Option<StoredDominoGame>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub memories: BTreeMap<String, StoredSnapshot>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flashback: Option<StoredFlashback>,
    pub arcs: BTreeMap<String, StoredArcState>,
    #[serde(rename = "restless")]
    pub needs_tick: bool,
    #[serde(
        rename = "offered_at",
        default,
        skip_serializing_if = "Option::is_none"
    )]
    pub offer_tick: Option<u64>,
    /// The fingerprint of the story that wrote the file. Saves from Picnic 0.1.0 have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub story_fingerprint: Option<u64>,
    /// The track that is playing, or an empty name for silence. `None` is the initial music.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub music: Option<String>,
    /// The persistent variables when this play started.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub earlier_variables: BTreeMap<String, String>,
    /// The endings that earlier plays reached.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub earlier_endings: BTreeSet<String>,
    /// The normalised names of the stickers that have been earned.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub stickers: BTreeSet<String>,
    /// The number of times that a parent has erased the stickers, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sticker_generation: Option<u32>,
}

/// The state of a SplitMix64 generator.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct StoredRng(pub u64);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct StoredTimer {
    #[serde(rename = "left")]
    pub remaining_ticks: u32,
    #[serde(rename = "total")]
    pub total_ticks: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredBlackboard {
    pub variables: BTreeMap<String, String>,
    #[serde(rename = "things")]
    pub objects: BTreeMap<String, StoredObject>,
    pub speech: Option<StoredSpeech>,
    #[serde(rename = "played")]
    pub played_beats: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredObject {
    #[serde(rename = "place")]
    pub location: String,
    /// The destination, the gait and the time remaining.
    #[serde(rename = "journey")]
    pub movement: Option<(String, StoredGait, StoredTimer)>,
    pub mood: Option<String>,
    pub facing: String,
    /// `None` is the initial yaw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub yaw: Option<u16>,
    pub gesture: Option<(String, StoredTimer)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overlays: Vec<(String, StoredTimer)>,
    /// Only the attributes that differ from their initial values.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, bool>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum StoredGait {
    Walk,
    Run,
    Throw,
    Lob,
    Hand,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredSpeech {
    pub speaker: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chorus: Vec<String>,
    pub text: String,
    #[serde(rename = "about")]
    pub topic: Option<String>,
    pub timer: StoredTimer,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredSnapshot {
    #[serde(rename = "run")]
    pub instance: StoredSceneInstance,
    pub board: StoredBlackboard,
    #[serde(rename = "chances")]
    pub recorded_draws: Vec<u16>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredFlashback {
    #[serde(rename = "shown")]
    pub snapshot: StoredSnapshot,
    #[serde(rename = "left")]
    pub remaining_ticks: u32,
    #[serde(rename = "pause")]
    pub pause_ticks: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum StoredArcState {
    Idle,
    Playing(StoredSceneInstance),
    Interrupted(StoredSceneInstance),
    Finished(u32),
}
