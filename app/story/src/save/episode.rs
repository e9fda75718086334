//! A finished game of dominoes, stored by name so that it can be replayed.

use serde::{Deserialize, Serialize};

use super::domino_game::{restore_bound_scene, store_bound_scene};
use crate::diagnostic::Diagnostics;
use crate::format::domino_game::StoredBoundScene;
use crate::format::episode::{EPISODE_VERSION, EpisodeFile};
use crate::format::{convert_struct, parse_versioned};
use crate::model::Story;
use crate::state::DominoGameState;

/// The scenes of one finished game.
/// [`Playthrough::replay_episode`](crate::Playthrough::replay_episode) plays it. It is serialised
/// through its stored form, so other files can embed it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "EpisodeFile", into = "EpisodeFile")]
pub struct Episode {
    version: u32,
    story_title: String,
    title: String,
    scenes: Vec<StoredBoundScene>,
    signature: Option<String>,
    /// The child's name, if a parent has entered one.
    pub director: Option<String>,
}

convert_struct! { Episode, EpisodeFile: version, story_title, title, scenes, signature, director }

impl Episode {
    /// Parses the output of [`Episode::to_ron`]. `path` appears in diagnostics.
    pub fn from_bytes(path: &str, bytes: &[u8]) -> Result<Self, Diagnostics> {
        parse_versioned(path, bytes, EPISODE_VERSION)
    }

    /// Serialises the episode as RON.
    pub fn to_ron(&self) -> String {
        ron::to_string(self).expect("every field of EpisodeFile should be serialisable as RON")
    }

    /// Returns the episode's title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Returns the title of the story that contains its scenes.
    pub fn story_title(&self) -> &str {
        &self.story_title
    }

    /// Returns true if `story` has this episode's story title and at least one of its scenes.
    pub fn belongs_to(&self, story: &Story) -> bool {
        let is_in_story = |scene| restore_bound_scene(story, scene).is_some();
        self.story_title == story.title && self.scenes.iter().any(is_in_story)
    }

    /// Returns the scene names, in order.
    pub fn scene_names(&self) -> impl Iterator<Item = &str> {
        self.scenes.iter().map(|scene| scene.0.as_str())
    }

    /// Returns the name of the object chosen as the director's signature.
    pub fn signature(&self) -> Option<&str> {
        self.signature.as_deref()
    }

    pub(crate) fn from_game(story: &Story, game: &DominoGameState) -> Self {
        let store_scene = |&id| store_bound_scene(story, id);
        Self {
            version: EPISODE_VERSION,
            story_title: story.title.clone(),
            title: game.find_title(story).to_owned(),
            scenes: game.played_scenes.iter().map(store_scene).collect(),
            signature: game.signature.map(|id| story.objects.name(id).to_owned()),
            director: None,
        }
    }

    /// Rebuilds the game from the scenes that `story` still has, or returns `None` if it has none.
    pub(crate) fn restore_game(&self, story: &Story) -> Option<DominoGameState> {
        let restore_scene = |scene| restore_bound_scene(story, scene);
        let bound_scenes = self.scenes.iter().filter_map(restore_scene);
        let mut game = DominoGameState::finished(bound_scenes.collect())?;
        game.signature = self.signature().and_then(|name| story.objects.find(name));
        Some(game)
    }
}
