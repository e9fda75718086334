//! Proves a hand: enumerates every order of play and finds a scene to follow each move.

use super::DealRequest;
use super::deal::DealNode;
use super::pool::{Candidate, CandidatePool};
use crate::model::{Id, Library, PlotProgress, SceneTemplate, Tile};
use crate::random::SeededRng;

/// Limit on the game tree, because every state and save contains the deal.
pub(crate) const MAX_DEAL_NODES: usize = 200;

/// One scene on the main path, which uses every tile.
#[derive(Clone, Copy)]
pub(super) struct PathStep {
    pub candidate: Candidate,
    /// Plot progress after this scene.
    pub progress: PlotProgress,
    /// The tile that leads to this scene.
    pub incoming_tile: Option<Tile>,
}

pub(super) struct Prover<'a> {
    pub library: &'a Library,
    pub request: &'a DealRequest<'a>,
    pub pool: &'a CandidatePool,
    pub rng: &'a mut SeededRng,
    pub tiles: &'a [Tile],
    /// Number of candidate scenes that may still be tried.
    pub steps_left: u32,
    pub visited_scenes: Vec<Id<SceneTemplate>>,
    pub nodes: Vec<DealNode>,
}

impl Prover<'_> {
    /// Adds the subtree rooted at `scene` and returns true if every matching tile has a successor.
    /// `hand_mask` has a bit for each unplayed tile. Moves that follow `path` use its scenes.
    pub fn prove_subtree(
        &mut self,
        scene: Candidate,
        progress: PlotProgress,
        hand_mask: u32,
        path: &[PathStep],
    ) -> bool {
        let (game, tiles, node_index) = (self.request.game, self.tiles, self.nodes.len());
        let matching_tiles: Vec<_> = (0..tiles.len())
            .filter(|&index| {
                hand_mask >> index & 1 == 1 && game.matches(tiles[index], scene.signature)
            })
            .collect();
        if matching_tiles.is_empty() != self.library.plan.is_finished(progress)
            || node_index == MAX_DEAL_NODES
        {
            return false;
        }
        self.nodes.push(DealNode {
            bound_scene: scene.bound_scene,
            edges: Vec::new(),
        });
        self.visited_scenes.push(scene.scene);
        let is_proved = matching_tiles.into_iter().all(|tile_index| {
            let edge = (tile_index, self.nodes.len());
            self.nodes[node_index].edges.push(edge);
            let hand_mask = hand_mask & !(1 << tile_index);
            match path {
                [step, path @ ..] if step.incoming_tile == Some(tiles[tile_index]) => {
                    self.prove_subtree(step.candidate, step.progress, hand_mask, path)
                }
                _ => self.prove_any_successor(tiles[tile_index], (scene, progress), hand_mask),
            }
        });
        self.visited_scenes.pop();
        if !is_proved {
            self.nodes.truncate(node_index);
        }
        is_proved
    }

    fn prove_any_successor(
        &mut self,
        tile: Tile,
        (previous, progress): (Candidate, PlotProgress),
        hand_mask: u32,
    ) -> bool {
        let candidates = (self.pool).find_by_entry(
            self.request
                .game
                .compute_next_entry(tile, previous.signature),
        );
        let is_next_scene =
            self.visited_scenes.len() == 1 && !self.request.played_scenes.is_empty();
        for index in self.rng.permute_range(0..candidates.len()) {
            let Some(steps_left) = self.steps_left.checked_sub(1) else {
                return false;
            };
            self.steps_left = steps_left;
            let scene = candidates[index];
            if (scene.is_requested || !is_next_scene)
                && !self.visited_scenes.contains(&scene.scene)
                && let Some((_, next_progress)) = self.library.advance_plot(progress, scene.scene)
                && self.prove_subtree(scene, next_progress, hand_mask, &[])
            {
                return true;
            }
        }
        false
    }
}
