//! Detects newly placed paper tiles from their per-frame positions.

use bevy::prelude::*;

/// A tile is placed once it stays within `STATIONARY_TOLERANCE` mat widths for this many seconds,
/// which a hand-held tile does not.
const PLACEMENT_DELAY_SECONDS: f32 = 0.3;
const STATIONARY_TOLERANCE: f32 = 0.015;
/// Seconds undetected after which a tile may have been removed. A passing hand occludes it for
/// less.
const REMOVAL_DELAY_SECONDS: f32 = 1.2;
/// A tile that reappears within this many mat widths was occluded, not placed again.
const SAME_POSITION_TOLERANCE: f32 = 0.01;

/// The midpoints of a tile's short edges, in mat coordinates.
pub(super) type TileEndpoints = [Vec2; 2];

#[derive(Resource, Default)]
pub(crate) struct TilePlacementDetector {
    tiles: Vec<TrackedTile>,
    /// Indices of placed tiles that have not been sent to the story, oldest first.
    pending_tiles: Vec<usize>,
}

#[derive(Clone, Default)]
struct TrackedTile {
    /// Endpoints at which the tile was last stationary.
    last_placement: Option<TileEndpoints>,
    /// Endpoints of a possible placement, and the seconds for which the tile has stayed there.
    candidate: Option<(TileEndpoints, f32)>,
    is_placed: bool,
    undetected_seconds: f32,
}

impl TilePlacementDetector {
    pub fn new(tile_count: usize) -> Self {
        Self {
            tiles: vec![TrackedTile::default(); tile_count],
            pending_tiles: Vec::new(),
        }
    }

    pub fn update(
        &mut self,
        delta_seconds: f32,
        get_endpoints: impl Fn(usize) -> Option<TileEndpoints>,
    ) {
        for (tile, tracked_tile) in self.tiles.iter_mut().enumerate() {
            if tracked_tile.update(delta_seconds, get_endpoints(tile)) {
                self.pending_tiles
                    .retain(|&pending_tile| pending_tile != tile);
                self.pending_tiles.push(tile);
            }
        }
    }

    /// Yields the centre and radius of a disc about each tile that lies on the mat.
    pub fn iter_placed_discs(&self) -> impl Iterator<Item = (Vec2, f32)> {
        let placed_tiles = self.tiles.iter().filter(|tile| tile.is_placed);
        (placed_tiles.filter_map(|tile| tile.last_placement))
            .map(|[left, right]| (left.midpoint(right), left.distance(right) / 2.0))
    }

    /// Discards pending placements, so that they do not carry over to the next game.
    pub fn clear_pending_tiles(&mut self) {
        self.pending_tiles.clear();
    }

    /// Returns the oldest visible pending tile for which `is_playable` holds. Otherwise clears the
    /// visible pending tiles and returns the newest, so that several wrong tiles count as one
    /// misfit. Tiles for which `is_played` holds were only moved or uncovered, and are never a
    /// misfit.
    pub fn take_placed_tile(
        &mut self,
        is_playable: impl Fn(usize) -> bool,
        is_played: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let is_visible = |&tile: &usize| self.tiles[tile].candidate.is_some();
        let playable_index =
            (self.pending_tiles.iter()).position(|tile| is_visible(tile) && is_playable(*tile));
        if let Some(index) = playable_index {
            return self.pending_tiles.drain(..=index).next_back();
        }
        let mut visible_tiles = self.pending_tiles.iter().copied().filter(is_visible);
        let unplayable_tile = visible_tiles.rfind(|&tile| !is_played(tile));
        self.pending_tiles.retain(|tile| !is_visible(tile));
        unplayable_tile
    }
}

impl TrackedTile {
    /// Advances by `delta_seconds`, and returns true if the tile has just been placed.
    fn update(&mut self, delta_seconds: f32, endpoints: Option<TileEndpoints>) -> bool {
        let Some(endpoints) = endpoints else {
            self.undetected_seconds += delta_seconds;
            self.is_placed &= self.undetected_seconds < REMOVAL_DELAY_SECONDS;
            self.candidate = self
                .candidate
                .filter(|_| self.undetected_seconds < PLACEMENT_DELAY_SECONDS);
            return false;
        };
        let candidate = self
            .candidate
            .filter(|(anchor, _)| compute_max_distance(*anchor, endpoints) < STATIONARY_TOLERANCE);
        let (anchor, stationary_seconds) = candidate
            .map_or((endpoints, 0.0), |(anchor, stationary_seconds)| {
                (anchor, stationary_seconds + delta_seconds)
            });
        (self.candidate, self.undetected_seconds) = (Some((anchor, stationary_seconds)), 0.0);
        if stationary_seconds < PLACEMENT_DELAY_SECONDS {
            return false;
        }
        let has_moved = (self.last_placement.replace(endpoints)).is_none_or(|last_placement| {
            compute_max_distance(last_placement, endpoints) > SAME_POSITION_TOLERANCE
        });
        !std::mem::replace(&mut self.is_placed, true) && has_moved
    }
}

fn compute_max_distance(a: TileEndpoints, b: TileEndpoints) -> f32 {
    (a[0].distance(b[0])).max(a[1].distance(b[1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAYABLE_TILE: usize = 0;
    const PLAYED_TILE: usize = 1;
    const UNPLAYABLE_TILES: [usize; 2] = [2, 3];

    /// Runs `step_count` steps of 0.1 s in which `tiles`, as (index, x) pairs, are detected.
    fn observe_tiles(
        detector: &mut TilePlacementDetector,
        step_count: u32,
        tiles: &[(usize, f32)],
    ) {
        let get_endpoints = |tile| {
            let &(_, x) = tiles.iter().find(|entry| entry.0 == tile)?;
            Some([Vec2::X * (x - 0.2), Vec2::X * (x + 0.2)])
        };
        (0..step_count).for_each(|_| detector.update(0.1, get_endpoints));
    }

    /// Like `observe_tiles`, but takes placements after each step and returns them.
    fn collect_placements(
        detector: &mut TilePlacementDetector,
        step_count: u32,
        tiles: &[(usize, f32)],
    ) -> Vec<usize> {
        let run_step = |_| {
            observe_tiles(detector, 1, tiles);
            detector.take_placed_tile(|tile| tile == PLAYABLE_TILE, |tile| tile == PLAYED_TILE)
        };
        (0..step_count).filter_map(run_step).collect()
    }

    #[test]
    fn reports_tile_once_per_placement() {
        for tile in [PLAYABLE_TILE, UNPLAYABLE_TILES[0]] {
            let mut detector = TilePlacementDetector::new(4);
            assert_eq!(
                collect_placements(&mut detector, 100, &[(tile, 0.0)]),
                [tile]
            );
            observe_tiles(&mut detector, 20, &[]);
            assert_eq!(
                collect_placements(&mut detector, 100, &[(tile, 0.02)]),
                [tile]
            );
        }
    }

    #[test]
    fn ignores_slid_or_occluded_tile() {
        let mut detector = TilePlacementDetector::new(4);
        assert_eq!(
            collect_placements(&mut detector, 10, &[(PLAYABLE_TILE, 0.0)]),
            [PLAYABLE_TILE]
        );
        observe_tiles(&mut detector, 8, &[]);
        assert!(collect_placements(&mut detector, 10, &[(PLAYABLE_TILE, 0.3)]).is_empty());
        observe_tiles(&mut detector, 600, &[]);
        assert!(collect_placements(&mut detector, 10, &[(PLAYABLE_TILE, 0.304)]).is_empty());
    }

    #[test]
    fn ignores_moving_or_briefly_detected_tile() {
        let mut detector = TilePlacementDetector::new(4);
        for step in 0..30u8 {
            let moving_tile = (PLAYABLE_TILE, 0.01 * f32::from(step));
            assert!(collect_placements(&mut detector, 1, &[moving_tile]).is_empty());
        }
        for _ in 0..10 {
            observe_tiles(&mut detector, 5, &[]);
            assert!(collect_placements(&mut detector, 2, &[(PLAYABLE_TILE, 0.0)]).is_empty());
        }
    }

    #[test]
    fn queues_early_placement_until_tile_is_removed() {
        let mut detector = TilePlacementDetector::new(4);
        observe_tiles(&mut detector, 10, &[(UNPLAYABLE_TILES[0], 0.0)]);
        observe_tiles(&mut detector, 200, &[(PLAYABLE_TILE, 0.0)]);
        observe_tiles(&mut detector, 30, &[]);
        assert!(collect_placements(&mut detector, 10, &[]).is_empty());
        assert_eq!(
            collect_placements(&mut detector, 10, &[(PLAYABLE_TILE, 0.0)]),
            [PLAYABLE_TILE]
        );
        // The first tile is not reported when it is uncovered.
        assert!(collect_placements(&mut detector, 10, &[(UNPLAYABLE_TILES[0], 0.0)]).is_empty());
    }

    #[test]
    fn reports_one_unplayable_tile_and_ignores_played_tiles() {
        let mut detector = TilePlacementDetector::new(4);
        let scattered_tiles = [
            (UNPLAYABLE_TILES[0], -0.3),
            (UNPLAYABLE_TILES[1], 0.3),
            (PLAYED_TILE, 0.0),
        ];
        assert_eq!(
            collect_placements(&mut detector, 50, &scattered_tiles),
            [UNPLAYABLE_TILES[1]]
        );
        observe_tiles(&mut detector, 20, &[]);
        assert!(collect_placements(&mut detector, 50, &[(PLAYED_TILE, 0.2)]).is_empty());
    }

    #[test]
    fn clears_pending_tiles_between_games() {
        let mut detector = TilePlacementDetector::new(4);
        observe_tiles(&mut detector, 10, &[(PLAYABLE_TILE, 0.0)]);
        detector.clear_pending_tiles();
        assert!(collect_placements(&mut detector, 50, &[(PLAYABLE_TILE, 0.0)]).is_empty());
    }
}
