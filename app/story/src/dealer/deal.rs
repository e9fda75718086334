//! A dealt hand, with the scene that follows each tile at each point where it can be placed.

use std::fmt::Write;

use serde_json::{Map, Value, json};

use super::DealRequest;
use super::pool::Candidate;
use crate::model::{
    BoundScene, Id, Library, MatchRule, PlotPart, PlotProgress, SceneTemplate, Tile, TileFaces,
};

/// A hand that is proved to have no dead end. Its ids refer to the [`Library`] that dealt it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Deal {
    /// The rule by which tiles match.
    pub game: MatchRule,
    /// What the tiles picture.
    pub faces: TileFaces,
    /// The dealt hand.
    pub tiles: Vec<Tile>,
    /// The game tree in pre-order. Index 0 is the root.
    pub(crate) nodes: Vec<DealNode>,
}

/// One node of a deal's game tree.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DealNode {
    pub bound_scene: Id<BoundScene>,
    /// `(tile index, node index)` for each matching tile.
    pub edges: Vec<(usize, usize)>,
}

impl Deal {
    /// Creates a deal with one node and no tiles.
    pub(crate) fn without_tiles(
        game: MatchRule,
        faces: TileFaces,
        bound_scene: Id<BoundScene>,
    ) -> Self {
        let edges = Vec::new();
        Self {
            game,
            faces,
            tiles: Vec::new(),
            nodes: vec![DealNode { bound_scene, edges }],
        }
    }

    /// Returns the index of the node that follows `node` after `tile`, or `None` if `tile` does not
    /// match.
    pub(crate) fn find_successor(&self, node: &DealNode, tile: Tile) -> Option<usize> {
        Some(node.edges.iter().find(|edge| self.tiles[edge.0] == tile)?.1)
    }

    /// Where the tiles allow several casts for a scene, selects the one with the fewest entrances
    /// and exits.
    pub(super) fn minimize_cast_changes(&mut self, library: &Library, request: &DealRequest) {
        for node_index in 0..self.nodes.len() {
            let previous_scene = self.nodes[node_index].bound_scene;
            for (_, target_index) in self.nodes[node_index].edges.clone() {
                let dealt_candidate =
                    Candidate::new(library, request, self.nodes[target_index].bound_scene);
                let alternatives = library.scene(dealt_candidate.scene).bound_scenes.clone();
                let alternatives =
                    alternatives.map(|index| Candidate::new(library, request, Id::new(index)));
                let is_equivalent = |candidate: &Candidate| {
                    candidate.signature == dealt_candidate.signature
                        && (node_index > 0
                            || candidate.is_requested == dealt_candidate.is_requested)
                };
                let candidates = [dealt_candidate]
                    .into_iter()
                    .chain(alternatives.filter(is_equivalent));
                let best_candidate = candidates.min_by_key(|candidate| {
                    library.count_cast_changes(previous_scene, candidate.bound_scene)
                });
                self.nodes[target_index].bound_scene =
                    best_candidate.unwrap_or(dealt_candidate).bound_scene;
            }
        }
    }

    /// Returns the maximum number of tiles that can be placed from `node_index`.
    pub(crate) fn max_depth_from(&self, node_index: usize) -> usize {
        let edges = self.nodes[node_index].edges.iter();
        edges
            .map(|&(_, target_index)| 1 + self.max_depth_from(target_index))
            .max()
            .unwrap_or(0)
    }

    /// Returns true if the deal is still free of dead ends after `played_scenes`. `library` may
    /// have been edited since the deal.
    pub(crate) fn is_valid(&self, library: &Library, played_scenes: &[Id<BoundScene>]) -> bool {
        let mut visited_scenes = played_scenes
            .iter()
            .map(|&id| library.bound_scene(id).scene)
            .collect();
        let mut in_hand = vec![true; self.tiles.len()];
        (library.compute_progress(played_scenes)).is_some_and(|progress| {
            self.is_valid_from(library, (0, progress), &mut in_hand, &mut visited_scenes)
        })
    }

    fn is_valid_from(
        &self,
        library: &Library,
        (node_index, progress): (usize, PlotProgress),
        in_hand: &mut [bool],
        visited_scenes: &mut Vec<Id<SceneTemplate>>,
    ) -> bool {
        let get_signature = |node: &DealNode| {
            library
                .bound_scene(node.bound_scene)
                .compute_signature(self.game, self.faces)
        };
        let node = &self.nodes[node_index];
        let (scene, signature) = (
            library.bound_scene(node.bound_scene).scene,
            get_signature(node),
        );
        let Some(next_progress) = library.follow_scene(progress, scene) else {
            return false;
        };
        let matching_tiles = (0..in_hand.len())
            .filter(|&index| in_hand[index] && self.game.matches(self.tiles[index], signature));
        if visited_scenes.contains(&scene) && !library.scene(scene).is_walk_on
            || !matching_tiles.eq(node.edges.iter().map(|&(tile, _)| tile))
            || node.edges.is_empty() != library.plan.is_finished(next_progress)
        {
            return false;
        }
        visited_scenes.push(scene);
        let is_valid = node.edges.iter().all(|&(tile, target_index)| {
            in_hand[tile] = false;
            let required_entry = self.game.compute_next_entry(self.tiles[tile], signature);
            let is_valid = (self.nodes.get(target_index))
                .is_some_and(|successor| Some(get_signature(successor).entry) == required_entry)
                && self.is_valid_from(
                    library,
                    (target_index, next_progress),
                    in_hand,
                    visited_scenes,
                );
            in_hand[tile] = true;
            is_valid
        });
        visited_scenes.pop();
        is_valid
    }

    /// Returns JSON with `tiles`, the opening `scene`, and under `next` the successor for each
    /// matching tile.
    pub fn to_json(&self, library: &Library) -> String {
        let tile_to_json = |tile: &Tile| {
            let [left, right] = [tile.left, tile.right].map(|half| library.list_names(half));
            json!({ "left": left, "right": right })
        };
        let mut root = self.node_to_json(library, 0);
        root["tiles"] = self.tiles.iter().map(tile_to_json).collect();
        root.to_string()
    }

    fn node_to_json(&self, library: &Library, node_index: usize) -> Value {
        let DealNode { bound_scene, edges } = &self.nodes[node_index];
        let edges: Map<_, _> = (edges.iter())
            .map(|&(tile, target_index)| {
                (tile.to_string(), self.node_to_json(library, target_index))
            })
            .collect();
        let characters =
            library.list_names(library.bound_scene(*bound_scene).characters.throughout);
        json!({ "scene": library.template_of(*bound_scene).name, "characters": characters, "next": edges })
    }

    /// Formats the hand and then each path through it as plain text.
    pub fn format_outline(&self, library: &Library) -> String {
        let mut text = String::new();
        for (tile_index, &tile) in self.tiles.iter().enumerate() {
            _ = writeln!(text, "Tile {tile_index}: {}", library.format_tile(tile));
        }
        text.push('\n');
        self.write_outline(library, 0, 0, &mut text);
        text
    }

    fn write_outline(&self, library: &Library, node_index: usize, depth: usize, text: &mut String) {
        let DealNode { bound_scene, edges } = &self.nodes[node_index];
        let scene = library.template_of(*bound_scene);
        let parts = (PlotPart::ALL.into_iter())
            .filter(|&part| scene.has_plot_part(part))
            .map(|part| part.label());
        let annotations: Vec<_> = parts
            .chain(scene.actions.iter().map(|action| &**action))
            .collect();
        _ = writeln!(text, "{} ({})", scene.name, annotations.join(", "));
        for &(tile, target_index) in edges {
            let (indent, is_choice_point) = ("    ".repeat(depth), edges.len() > 1);
            let prefix = if is_choice_point { "Or: " } else { "" };
            _ = write!(text, "{indent}{prefix}{tile} -> ");
            self.write_outline(
                library,
                target_index,
                depth + usize::from(is_choice_point),
                text,
            );
        }
    }
}
