//! Scene-Driver's dealer. It deals a hand of tiles and proves that every order of play shows only
//! new scenes and finishes the plot.

mod deal;
mod error;
mod pool;
mod proof;
#[cfg(test)]
mod published_examples_tests;
mod search;

pub use deal::Deal;
pub(crate) use deal::DealNode;
pub use error::DealError;
pub(crate) use proof::MAX_DEAL_NODES;
use search::DealSearch;

use crate::diagnostic::suggest_name;
use crate::model::{
    BoundScene, Id, Library, MatchRule, SceneTemplate, StoryObject, Theme, Tile, TileFaces,
};
use crate::random::SeededRng;

/// Maximum number of tiles in a hand.
pub const MAX_TILES: usize = 24;

/// Search step budget for a deal outside play, where latency does not matter.
const OFFLINE_STEP_BUDGET: u32 = 10_000_000;

/// Parameters of [`Library::deal_hand`].
#[derive(Clone, Debug)]
pub struct DealOptions {
    /// The rule by which tiles match scenes.
    pub game: MatchRule,
    /// Whether tiles show characters or props.
    pub faces: TileFaces,
    /// Restricts scenes to this theme. `None` allows every scene.
    pub theme: Option<String>,
    /// Number of tiles in the hand.
    pub tile_count: usize,
    /// If true, the hand has at least two paths; otherwise exactly one.
    pub has_choices: bool,
}

impl DealOptions {
    /// Returns options for `tile_count` character tiles, with no theme and no choices.
    pub fn new(game: MatchRule, tile_count: usize) -> Self {
        Self {
            game,
            faces: TileFaces::Characters,
            theme: None,
            tile_count,
            has_choices: false,
        }
    }
}

/// Deal options, with the constraints of a game in progress.
#[derive(Clone, Copy, Default)]
pub(crate) struct DealRequest<'a> {
    pub game: MatchRule,
    pub faces: TileFaces,
    pub theme: Option<Id<Theme>>,
    pub tile_count: usize,
    pub has_choices: bool,
    /// If set, the hand may contain only these tiles.
    pub deck: Option<&'a [Tile]>,
    /// The scenes played so far. The hand continues from the last one.
    pub played_scenes: &'a [Id<BoundScene>],
    pub next_scene: NextSceneConstraints<'a>,
    /// Maximum number of search steps.
    pub step_budget: u32,
}

/// Constraints on the next scene, for every tile that can lead to it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct NextSceneConstraints<'a> {
    pub guest: Option<Id<StoryObject>>,
    pub theme: Option<Id<Theme>>,
    pub excluded_scenes: &'a [Id<SceneTemplate>],
    /// If set, the tile that must lead to the next scene.
    pub tile: Option<Tile>,
}

impl Library {
    /// Deals a hand and proves it. The same seed gives the same deal.
    pub fn deal_hand(&self, options: &DealOptions, seed: u64) -> Result<Deal, DealError> {
        if !(1..=MAX_TILES).contains(&options.tile_count) {
            return Err(DealError(format!(
                "the tile count is {}; expected from 1 to {MAX_TILES} tiles",
                options.tile_count
            )));
        }
        let request = DealRequest {
            game: options.game,
            faces: options.faces,
            theme: options
                .theme
                .as_deref()
                .map(|name| self.resolve_theme(name))
                .transpose()?
                .flatten(),
            tile_count: options.tile_count,
            has_choices: options.has_choices,
            step_budget: OFFLINE_STEP_BUDGET,
            ..DealRequest::default()
        };
        self.deal_or_explain(&request, &mut SeededRng::new(seed))
    }

    /// Looks up the theme `name`. Returns `Ok(None)` if the library has no themes.
    fn resolve_theme(&self, name: &str) -> Result<Option<Id<Theme>>, DealError> {
        let theme = self.themes.find_normalized(name);
        match suggest_name(name, self.theme_names()).filter(|_| theme.is_none()) {
            Some(help) => Err(DealError(format!(
                "no scene has the theme `{name}`; {help}"
            ))),
            None => Ok(theme),
        }
    }

    pub(crate) fn deal_or_explain(
        &self,
        request: &DealRequest,
        rng: &mut SeededRng,
    ) -> Result<Deal, DealError> {
        DealSearch::find_deal(self, request, rng)
            .map_err(|failures| DealError::diagnose(self, request, failures))
    }

    pub(crate) fn try_deal(&self, request: &DealRequest, rng: &mut SeededRng) -> Option<Deal> {
        DealSearch::find_deal(self, request, rng).ok()
    }
}
