//! The schema of an episode, in its own file or in `episodes.ron`.

use serde::{Deserialize, Serialize};

use super::domino_game::StoredBoundScene;

pub(crate) const EPISODE_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct EpisodeFile {
    pub version: u32,
    #[serde(rename = "story")]
    pub story_title: String,
    pub title: String,
    pub scenes: Vec<StoredBoundScene>,
    pub signature: Option<String>,
    pub director: Option<String>,
}
