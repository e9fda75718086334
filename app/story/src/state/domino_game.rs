//! The state of a domino game: the hand, the played scenes and the director's phase.

use std::sync::Arc;

use crate::dealer::{Deal, DealNode};
use crate::model::{
    BoundScene, Id, Library, MatchRule, SceneTemplate, Story, StoryObject, Theme, Tile, TileHalf,
};

/// No tile can be taken back once this many have been, so that random inputs finish a game.
const UNDONE_TILE_LIMIT: u8 = 4;

/// A game of dominoes, from its deal until the next game's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DominoGameState {
    /// The dealt hand.
    pub deal: Arc<Deal>,
    /// Index in `played_scenes` of the deal's root scene.
    pub(crate) deal_start_index: usize,
    /// The theme of the deal.
    pub theme: Option<Id<Theme>>,
    /// Every scene so far. It is never empty.
    pub(crate) played_scenes: Vec<Id<BoundScene>>,
    /// The tile between each pair of played scenes.
    pub(crate) placed_tiles: Vec<Tile>,
    hand: Vec<Tile>,
    /// Index in `played_scenes` of the scene on the mat.
    pub(crate) current_scene_index: usize,
    /// The picture that signs the episode.
    pub signature: Option<Id<StoryObject>>,
    pub(crate) status: GameStatus,
}

/// The part of a game's state that has no story ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct GameStatus {
    pub phase: GamePhase,
    pub is_paper: bool,
    pub is_premiere: bool,
    /// True if the scene is being repeated, so a tile may interrupt it.
    pub is_repeat: bool,
    /// True if the game was interrupted and the remaining hand must be re-dealt.
    pub needs_redeal: bool,
    /// The director sets this in every pass in which it runs.
    pub is_director_active: bool,
    /// The number of tiles that have been taken back in this game.
    pub undone_tile_count: u8,
    /// The number of tiles that have been rejected since the last other move.
    pub rejected_tile_count: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum GamePhase {
    /// Characters enter and exit.
    #[default]
    Transition,
    Acting,
    Waiting,
    /// A character says that a tile does not match.
    Mismatch,
    /// A character says that no hand can follow a matching paper tile.
    UnusableTile,
    /// The curtains close, before the stage is set behind them.
    Curtain,
    Titles(Titles),
    Finished,
}

/// The title cards of a premiere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Titles {
    /// The title card that is shown before the first scene.
    Opening,
    /// The title card that is shown after the last scene.
    Closing,
}

/// One element of the displayed domino chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChainLink {
    /// A tile that the player placed.
    Placed(Tile),
    /// Under the explicit rule, a scene's objects at its start and at its end.
    SceneEnds(Tile),
    /// All objects of a scene.
    Cast(TileHalf),
}

impl DominoGameState {
    /// Creates the game after `played_scenes`, joined by `placed_tiles`. `deal` starts at scene
    /// `deal_start_index`.
    pub fn new(
        deal: Deal,
        deal_start_index: usize,
        played_scenes: Vec<Id<BoundScene>>,
        placed_tiles: Vec<Tile>,
    ) -> Self {
        let mut game = Self {
            deal: Arc::new(deal),
            deal_start_index,
            theme: None,
            current_scene_index: 0,
            played_scenes,
            placed_tiles,
            hand: Vec::new(),
            signature: None,
            status: GameStatus::default(),
        };
        game.refresh_hand();
        game
    }

    /// Creates a finished game with no tiles. Returns `None` if `played_scenes` is empty.
    pub(crate) fn finished(played_scenes: Vec<Id<BoundScene>>) -> Option<Self> {
        let deal = Deal::without_tiles(
            MatchRule::default(),
            Default::default(),
            *played_scenes.last()?,
        );
        let mut game = Self::new(deal, played_scenes.len() - 1, played_scenes, Vec::new());
        game.status.phase = GamePhase::Finished;
        Some(game)
    }

    /// Returns the rule by which tiles match.
    pub fn match_rule(&self) -> MatchRule {
        self.deal.game
    }

    /// Returns the unplayed tiles.
    pub fn hand(&self) -> &[Tile] {
        if self.is_in_progress() {
            &self.hand
        } else {
            &[]
        }
    }

    /// Replaces the number of tiles that have been taken back, and returns the previous number.
    /// Only [`Input::TakeBack`](crate::Input::TakeBack) depends on it, so the checker stores it apart.
    pub fn replace_undone_tile_count(&mut self, count: u8) -> u8 {
        std::mem::replace(&mut self.status.undone_tile_count, count)
    }

    /// Resets the count of consecutive rejected tiles. At its limit the director places a matching
    /// tile, which the player could also place, so the checker need not distinguish the counts.
    pub fn reset_rejected_tile_count(&mut self) {
        self.status.rejected_tile_count = 0;
    }

    /// Returns true if the `Dominoes` or `Premiere` director ran in the last pass.
    pub fn is_director_active(&self) -> bool {
        self.status.is_director_active
    }

    /// Returns true if a tile can be placed now.
    pub fn is_open(&self) -> bool {
        let GameStatus {
            phase, is_repeat, ..
        } = self.status;
        self.status.is_director_active
            && self.is_in_progress()
            && (is_repeat || phase == GamePhase::Waiting)
    }

    /// Returns true if the player can undo to the last point where several tiles matched.
    pub fn can_take_back(&self) -> bool {
        self.is_open()
            && self.status.undone_tile_count < UNDONE_TILE_LIMIT
            && self.find_last_choice_point().is_some()
    }

    /// Returns true if the hand is dealt from the printed deck.
    pub fn is_paper(&self) -> bool {
        self.status.is_paper
    }

    /// Returns true while the scenes play as one episode.
    pub fn is_premiere(&self) -> bool {
        self.status.is_premiere && self.status.phase != GamePhase::Finished
    }

    /// Returns the title card on screen.
    pub fn titles(&self) -> Option<Titles> {
        match self.status.phase {
            _ if !self.status.is_director_active => None,
            GamePhase::Curtain => Some(Titles::Opening),
            GamePhase::Titles(titles) => Some(titles),
            _ => None,
        }
    }

    /// Returns the episode name of the anchor scene, or else of any played scene, or else the
    /// story's title.
    pub fn find_title<'a>(&self, story: &'a Story) -> &'a str {
        let mut scenes = self
            .played_scenes
            .iter()
            .map(|&id| story.library().template_of(id));
        let anchor = story
            .library()
            .compute_progress(&self.played_scenes)
            .and_then(|progress| progress.anchor);
        (anchor.and_then(|anchor| story.library().scene(anchor).episode.as_deref()))
            .or_else(|| scenes.find_map(|scene| scene.episode.as_deref()))
            .unwrap_or(&story.title)
    }

    /// Returns the object that the child chose as a signature.
    pub fn signature(&self) -> Option<Id<StoryObject>> {
        self.signature
    }

    /// Returns true if `tile` matches the last scene, whether or not it is in the hand.
    pub fn matches_last_scene(&self, story: &Story, tile: Tile) -> bool {
        let last_scene = story
            .library()
            .bound_scene(self.played_scenes[self.played_scenes.len() - 1]);
        (self.match_rule()).matches(
            tile,
            last_scene.compute_signature(self.match_rule(), self.deal.faces),
        )
    }

    /// Builds the displayed chain. The next tile must match the end of its last link.
    pub fn build_chain(&self, story: &Story) -> Vec<ChainLink> {
        let mut chain = Vec::new();
        for (index, &id) in self
            .played_scenes
            .iter()
            .enumerate()
            .take(self.placed_tiles.len() + 1)
        {
            chain.extend(
                (index.checked_sub(1))
                    .map(|tile_index| ChainLink::Placed(self.placed_tiles[tile_index])),
            );
            let signature = story
                .library()
                .bound_scene(id)
                .compute_signature(self.match_rule(), self.deal.faces);
            chain.extend(match self.match_rule() {
                MatchRule::Implicit if index > 0 => None,
                MatchRule::Implicit | MatchRule::Rewrite => Some(ChainLink::Cast(signature.exit)),
                MatchRule::Explicit => Some(ChainLink::SceneEnds(Tile {
                    left: signature.entry,
                    right: signature.exit,
                })),
            });
        }
        chain
    }

    /// Returns true if tiles remain to be placed.
    pub fn is_in_progress(&self) -> bool {
        let is_active = !self.status.is_premiere && self.status.phase != GamePhase::Finished;
        is_active && !self.current_node().edges.is_empty()
    }

    /// Yields the tiles in the hand that match the last scene.
    pub(crate) fn iter_matching_tiles(&self) -> impl Iterator<Item = Tile> {
        self.current_node()
            .edges
            .iter()
            .map(|&(tile_index, _)| self.deal.tiles[tile_index])
    }

    /// Lists the scenes that the matching tiles lead to.
    pub(crate) fn list_next_scenes(&self, library: &Library) -> Vec<Id<SceneTemplate>> {
        let scene = |&(_, node_index): &(usize, usize)| {
            library
                .bound_scene(self.deal.nodes[node_index].bound_scene)
                .scene
        };
        self.current_node().edges.iter().map(scene).collect()
    }

    /// Returns the maximum number of tiles that can still be placed.
    pub(crate) fn max_remaining_tiles(&self) -> usize {
        self.deal
            .max_depth_from(self.iter_visited_nodes().last().unwrap_or(0))
    }

    /// Places `tile` and returns true, or returns false if it is not a matching tile of the hand.
    pub(crate) fn place_tile(&mut self, tile: Tile) -> bool {
        let Some(node_index) = self.deal.find_successor(self.current_node(), tile) else {
            return false;
        };
        self.append_scene(tile, self.deal.nodes[node_index].bound_scene);
        true
    }

    /// Appends `tile` and `scene` to the chain. If they are not in the deal, it must be replaced.
    pub(crate) fn append_scene(&mut self, tile: Tile, scene: Id<BoundScene>) {
        self.played_scenes.push(scene);
        self.placed_tiles.push(tile);
        self.refresh_hand();
    }

    pub(crate) fn undo_to_choice_point(&mut self) {
        if let Some(choice_point) = self.find_last_choice_point() {
            self.status.undone_tile_count += (self.placed_tiles.len() - choice_point) as u8;
            self.played_scenes.truncate(choice_point + 1);
            self.placed_tiles.truncate(choice_point);
            self.refresh_hand();
        }
    }

    /// Replaces the hand with one that starts from the last scene.
    pub(crate) fn replace_deal(&mut self, deal: Deal) {
        (self.deal, self.deal_start_index) = (Arc::new(deal), self.played_scenes.len() - 1);
        self.refresh_hand();
    }

    /// Returns true if the scenes played since the deal form a path in its game tree.
    pub(crate) fn is_consistent_with_deal(&self) -> bool {
        let played_scenes = self
            .iter_visited_nodes()
            .map(|node_index| self.deal.nodes[node_index].bound_scene);
        played_scenes.eq(self
            .played_scenes
            .iter()
            .skip(self.deal_start_index)
            .copied())
    }

    fn refresh_hand(&mut self) {
        let mut hand = self.deal.tiles.clone();
        hand.retain(|&tile| {
            self.iter_tiles_since_deal()
                .all(|placed_tile| placed_tile != tile)
        });
        (self.hand, self.current_scene_index) = (hand, self.played_scenes.len() - 1);
    }

    fn iter_tiles_since_deal(&self) -> impl Iterator<Item = Tile> {
        self.placed_tiles
            .iter()
            .skip(self.deal_start_index)
            .copied()
    }

    /// Yields the indices of the deal's nodes from the root to the current node.
    fn iter_visited_nodes(&self) -> impl Iterator<Item = usize> {
        let mut placed_tiles = self.iter_tiles_since_deal();
        std::iter::successors(Some(0), move |&node_index| {
            self.deal
                .find_successor(&self.deal.nodes[node_index], placed_tiles.next()?)
        })
    }

    fn current_node(&self) -> &DealNode {
        &self.deal.nodes[self.iter_visited_nodes().last().unwrap_or(0)]
    }

    /// Returns the index of the last earlier scene at which several tiles of this deal matched.
    fn find_last_choice_point(&self) -> Option<usize> {
        let earlier_nodes =
            (self.deal_start_index..self.played_scenes.len() - 1).zip(self.iter_visited_nodes());
        let choice_points =
            earlier_nodes.filter(|&(_, node_index)| self.deal.nodes[node_index].edges.len() > 1);
        Some(choice_points.last()?.0)
    }
}
