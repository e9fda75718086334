//! Converts a game of dominoes to and from its stored form.

use crate::dealer::{Deal, DealNode, MAX_DEAL_NODES, MAX_TILES};
use crate::format::domino_game::{
    StoredBoundScene, StoredDominoGame, StoredGamePhase, StoredGameStatus, StoredMatchRule,
    StoredTile, StoredTileFaces, StoredTitles,
};
use crate::format::{convert_enum, convert_struct};
use crate::model::{BoundScene, Id, MatchRule, Story, Tile, TileFaces, TileHalf};
use crate::state::{DominoGameState, GamePhase, GameStatus, Titles};

pub(super) fn store_bound_scene(story: &Story, id: Id<BoundScene>) -> StoredBoundScene {
    let library = story.library();
    let cast = library.bound_scene(id).cast.iter();
    let cast_names = cast.map(|&member| story.objects.name(member).to_owned());
    StoredBoundScene(library.template_of(id).name.clone(), cast_names.collect())
}

/// Returns the binding of the named scene that retains the most of the stored cast.
pub(super) fn restore_bound_scene(
    story: &Story,
    stored: &StoredBoundScene,
) -> Option<Id<BoundScene>> {
    let StoredBoundScene(scene_name, cast_names) = stored;
    let library = story.library();
    let scene = library
        .scenes
        .iter()
        .find(|scene| scene.name == *scene_name)?;
    let count_recast_roles = |&id: &Id<BoundScene>| {
        let cast = library.bound_scene(id).cast.iter().enumerate();
        let recast_roles = cast.filter(|&(role, &member)| {
            cast_names.get(role).map(String::as_str) != Some(story.objects.name(member))
        });
        recast_roles.count()
    };
    let bindings = scene.bound_scenes.clone().map(Id::new);
    bindings.min_by_key(count_recast_roles)
}

fn store_tiles(story: &Story, tiles: &[Tile]) -> Vec<StoredTile> {
    let store_half = |half| {
        let names = story.library().list_names(half);
        names.into_iter().map(str::to_owned).collect()
    };
    let store_tile = |tile: &Tile| StoredTile(store_half(tile.left), store_half(tile.right));
    tiles.iter().map(store_tile).collect()
}

fn restore_tiles(story: &Story, stored: &[StoredTile]) -> Vec<Tile> {
    let restore_half = |names: &[String]| {
        let objects = names.iter().filter_map(|name| story.objects.find(name));
        TileHalf::from_objects(objects).unwrap_or_default()
    };
    let restore_tile = |StoredTile(left, right): &StoredTile| Tile {
        left: restore_half(left),
        right: restore_half(right),
    };
    stored.iter().map(restore_tile).collect()
}

pub(super) fn store_game(story: &Story, game: &DominoGameState) -> StoredDominoGame {
    let store_scene = |&id: &Id<BoundScene>| store_bound_scene(story, id);
    let store_node = |node: &DealNode| (store_scene(&node.bound_scene), node.edges.clone());
    let themes = &story.library().themes;
    StoredDominoGame {
        match_rule: game.deal.game.into(),
        faces: game.deal.faces.into(),
        theme: game.theme.map(|id| themes.name(id).to_owned()),
        played_scenes: game.played_scenes.iter().map(store_scene).collect(),
        placed_tiles: store_tiles(story, &game.placed_tiles),
        deal_start_index: game.deal_start_index,
        tiles: store_tiles(story, &game.deal.tiles),
        nodes: game.deal.nodes.iter().map(store_node).collect(),
        current_scene_index: game.current_scene_index,
        signature: game.signature.map(|id| story.objects.name(id).to_owned()),
        status: game.status.into(),
    }
}

/// Restores a game. If the hand is no longer provable, the director re-deals it. If a played scene
/// no longer exists, an unfinished game is dropped.
pub(super) fn restore_game(story: &Story, stored: &StoredDominoGame) -> Option<DominoGameState> {
    let library = story.library();
    let played_scenes: Vec<_> = (stored.played_scenes.iter())
        .filter_map(|scene| restore_bound_scene(story, scene))
        .collect();
    let is_complete = played_scenes.len() == stored.played_scenes.len()
        && played_scenes.len() == stored.placed_tiles.len() + 1;
    let mut status = GameStatus::from(stored.status);
    let is_finished = status.is_premiere || status.phase == GamePhase::Finished;
    let mut game = if is_complete && library.compute_progress(&played_scenes).is_some() {
        let placed_tiles = restore_tiles(story, &stored.placed_tiles);
        let build_game = |deal, start_index| {
            DominoGameState::new(
                deal,
                start_index,
                played_scenes.clone(),
                placed_tiles.clone(),
            )
        };
        let restored = restore_deal(story, stored, &played_scenes)
            .map(|deal| build_game(deal, stored.deal_start_index))
            .filter(DominoGameState::is_consistent_with_deal);
        status.needs_redeal |= restored.is_none();
        restored.unwrap_or_else(|| {
            let last_index = placed_tiles.len();
            let last_scene = played_scenes[last_index];
            let deal =
                Deal::without_tiles(stored.match_rule.into(), stored.faces.into(), last_scene);
            build_game(deal, last_index)
        })
    } else {
        DominoGameState::finished(played_scenes).filter(|_| is_finished)?
    };
    if is_finished {
        game.current_scene_index = stored.current_scene_index.min(game.current_scene_index);
    }
    game.theme = stored
        .theme
        .as_ref()
        .and_then(|name| library.themes.find(name));
    game.signature = stored
        .signature
        .as_ref()
        .and_then(|name| story.objects.find(name));
    game.status = status;
    Some(game)
}

/// Returns `None` if the stored deal exceeds a limit or is no longer free of dead ends.
fn restore_deal(
    story: &Story,
    stored: &StoredDominoGame,
    played_scenes: &[Id<BoundScene>],
) -> Option<Deal> {
    let is_in_bounds = (1..=MAX_DEAL_NODES).contains(&stored.nodes.len())
        && stored.tiles.len() <= MAX_TILES
        && stored.deal_start_index < played_scenes.len();
    if !is_in_bounds {
        return None;
    }
    let nodes = stored.nodes.iter().map(|(scene, edges)| {
        Some(DealNode {
            bound_scene: restore_bound_scene(story, scene)?,
            edges: edges.clone(),
        })
    });
    let deal = Deal {
        game: stored.match_rule.into(),
        faces: stored.faces.into(),
        tiles: restore_tiles(story, &stored.tiles),
        nodes: nodes.collect::<Option<_>>()?,
    };
    let earlier_scenes = &played_scenes[..stored.deal_start_index];
    deal.is_valid(story.library(), earlier_scenes)
        .then_some(deal)
}

convert_enum! { MatchRule, StoredMatchRule: Explicit, Implicit, Rewrite }
convert_enum! { TileFaces, StoredTileFaces: Characters, Props }
convert_enum! { Titles, StoredTitles: Opening, Closing }
convert_enum! {
    GamePhase, StoredGamePhase:
    Transition, Acting, Waiting, Mismatch, UnusableTile, Curtain, Titles(titles), Finished
}
convert_struct! {
    GameStatus, StoredGameStatus:
    phase, is_paper, is_premiere, is_repeat, needs_redeal, is_director_active, undone_tile_count,
    rejected_tile_count
}
