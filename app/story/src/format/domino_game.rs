//! The part of a save's schema that holds a game of dominoes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredDominoGame {
    #[serde(rename = "game")]
    pub match_rule: StoredMatchRule,
    pub faces: StoredTileFaces,
    pub theme: Option<String>,
    #[serde(rename = "takes")]
    pub played_scenes: Vec<StoredBoundScene>,
    #[serde(rename = "laid")]
    pub placed_tiles: Vec<StoredTile>,
    #[serde(rename = "dealt_at")]
    pub deal_start_index: usize,
    pub tiles: Vec<StoredTile>,
    /// The deal's game tree. Each node has a scene and its `(tile index, node index)` edges.
    #[serde(rename = "turns")]
    pub nodes: Vec<(StoredBoundScene, Vec<(usize, usize)>)>,
    #[serde(rename = "showing")]
    pub current_scene_index: usize,
    pub signature: Option<String>,
    pub status: StoredGameStatus,
}

/// A scene's name and the names of its cast.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StoredBoundScene(pub String, pub Vec<String>);

/// The object names on a tile's left and right halves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredTile(pub Vec<String>, pub Vec<String>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum StoredMatchRule {
    Explicit,
    Implicit,
    Rewrite,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum StoredTileFaces {
    Characters,
    Props,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct StoredGameStatus {
    #[serde(rename = "moment")]
    pub phase: StoredGamePhase,
    pub is_paper: bool,
    pub is_premiere: bool,
    #[serde(rename = "is_again")]
    pub is_repeat: bool,
    #[serde(rename = "is_muddled")]
    pub needs_redeal: bool,
    #[serde(rename = "is_directed")]
    pub is_director_active: bool,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub undone_tile_count: u8,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub rejected_tile_count: u8,
}

fn is_zero(count: &u8) -> bool {
    *count == 0
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum StoredGamePhase {
    #[serde(rename = "Changing")]
    Transition,
    Acting,
    Waiting,
    #[serde(rename = "Consoling")]
    Mismatch,
    #[serde(rename = "Declining")]
    UnusableTile,
    Curtain,
    Titles(StoredTitles),
    #[serde(rename = "Over")]
    Finished,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum StoredTitles {
    Opening,
    Closing,
}
