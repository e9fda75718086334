//! Builds the director's deal requests and their fallbacks.

use crate::dealer::{Deal, DealRequest, MAX_TILES, NextSceneConstraints};
use crate::event::StoryEvent;
use crate::model::{Setting, Tile, TileFaces};
use crate::random::SeededRng;
use crate::state::DominoGameState;
use crate::tree::TickContext;

/// Search step budget for a game's first hand. Each later attempt has `RETRY_STEP_BUDGET`.
const INITIAL_STEP_BUDGET: u32 = 400_000;
const RETRY_STEP_BUDGET: u32 = 20_000;

/// Maximum change in hand size in one re-deal.
const MAX_HAND_SIZE_CHANGE: usize = 3;
/// Maximum number of tiles by which re-deals can extend a game beyond its setting.
const MAX_EXTRA_TILES: usize = 2;

/// Yields valid hand sizes by distance from `tile_count`, the smaller first on ties.
fn iter_hand_sizes(tile_count: usize, max_offset: usize) -> impl Iterator<Item = usize> {
    let other_sizes = (1..=max_offset)
        .flat_map(move |offset| [tile_count.saturating_sub(offset), tile_count + offset]);
    (std::iter::once(tile_count).chain(other_sizes)).filter(|size| (1..=MAX_TILES).contains(size))
}

impl<'a> TickContext<'a> {
    /// Deals a game from the settings. On failure, emits `DealFailed` and tries other hand sizes.
    pub(super) fn deal_new_game(&mut self) -> Option<DominoGameState> {
        let (dominoes, variables) = (&self.story.dominoes, &self.board.variables);
        let (library, settings) = (&dominoes.library, &dominoes.settings);
        let deck = (dominoes.deck.as_ref()).filter(|_| settings.paper.resolve(variables));
        let base_request = DealRequest {
            game: deck.map_or(settings.game.resolve(variables), |deck| deck.0),
            faces: deck.map_or(settings.faces.resolve(variables), |_| TileFaces::Characters),
            theme: settings.theme.resolve(variables),
            tile_count: settings.tile_count.resolve(variables),
            deck: deck.map(|deck| &deck.1[..]),
            step_budget: INITIAL_STEP_BUDGET,
            ..DealRequest::default()
        };
        let guest_request = DealRequest {
            next_scene: self.take_guest_request(),
            ..base_request
        };
        let rng = &mut SeededRng::new(self.rng.next_hand_seed());
        let deal = (self.deal_preferring_choices(guest_request, rng))
            .or_else(|| self.deal_preferring_choices(base_request, rng))
            .map_or_else(|| library.deal_or_explain(&base_request, rng), Ok)
            .map_err(|error| self.events.push(StoryEvent::DealFailed(error.to_string())));
        let deal = deal.ok().or_else(|| {
            let step_budget = RETRY_STEP_BUDGET;
            (iter_hand_sizes(base_request.tile_count, MAX_TILES)).find_map(|tile_count| {
                library.try_deal(
                    &DealRequest {
                        tile_count,
                        step_budget,
                        ..base_request
                    },
                    rng,
                )
            })
        })?;
        let played_scenes = vec![deal.nodes[0].bound_scene];
        let mut game = DominoGameState::new(deal, 0, played_scenes, Vec::new());
        (game.theme, game.status.is_paper) = (base_request.theme, deck.is_some());
        Some(game)
    }

    /// Re-deals the remaining hand and returns true on success. Where the plot allows, the next
    /// scene has the requested guest and theme and differs from the previously dealt one. The hand
    /// size changes only if that satisfies more constraints.
    pub(super) fn redeal_hand(&mut self, game: &mut DominoGameState) -> bool {
        let settings = &self.story.dominoes.settings;
        let (requested_theme, guest) = (
            settings.theme.resolve(&self.board.variables),
            self.take_guest_request().guest,
        );
        let theme = requested_theme.filter(|_| requested_theme != game.theme);
        let next_scenes = game.list_next_scenes(self.story.library());
        let mut constraint_sets = Vec::new();
        for excluded_scenes in [&next_scenes[..], &[]] {
            for (guest, theme) in [(guest, theme), (guest, None), (None, theme), (None, None)] {
                let constraints = NextSceneConstraints {
                    guest,
                    theme,
                    excluded_scenes,
                    tile: None,
                };
                constraint_sets.extend(
                    Some(constraints).filter(|candidate| !constraint_sets.contains(candidate)),
                );
            }
        }
        // The guest and theme take priority over excluding the previously dealt scenes.
        constraint_sets
            .sort_by_key(|candidate| (candidate.guest.is_none(), candidate.theme.is_none()));
        let tile_count = settings.tile_count.resolve(&self.board.variables);
        let hand_sizes: Vec<_> = match game.max_remaining_tiles() {
            // A story edit has invalidated the hand.
            0 => iter_hand_sizes(
                tile_count.saturating_sub(game.placed_tiles.len()),
                MAX_TILES,
            )
            .collect(),
            remaining_count => {
                let max_count =
                    (tile_count + MAX_EXTRA_TILES).saturating_sub(game.placed_tiles.len());
                iter_hand_sizes(remaining_count, MAX_HAND_SIZE_CHANGE)
                    .filter(|&size| size <= max_count.max(remaining_count))
                    .collect()
            }
        };
        game.theme = requested_theme;
        let attempts = (constraint_sets.iter()).flat_map(|&constraints| {
            hand_sizes
                .iter()
                .map(move |&tile_count| (tile_count, constraints))
        });
        self.deal_remaining(game, game.is_paper(), attempts)
    }

    /// Places a matching paper `tile` that is not in the hand, and re-deals. The next scene advances
    /// the plot if it can, and is otherwise an interlude. Returns false if no hand can follow either.
    pub(super) fn place_undealt_tile(&mut self, game: &mut DominoGameState, tile: Tile) -> bool {
        let tile_count = (self.story.dominoes.settings.tile_count).resolve(&self.board.variables);
        let remaining_count =
            (game.max_remaining_tiles()).min(tile_count.saturating_sub(game.placed_tiles.len()));
        let rng = &mut SeededRng::new(self.rng.next_seed());
        let interludes = self.story.library().select_interludes(game, tile, rng);
        // If the deck cannot finish the plot, the hand has other tiles, which are on the screen only.
        for (uses_deck, max_offset) in [(true, MAX_HAND_SIZE_CHANGE), (false, MAX_TILES)] {
            let iter_attempts = |tile_count: usize, tile| {
                let constraints = NextSceneConstraints {
                    tile,
                    ..NextSceneConstraints::default()
                };
                iter_hand_sizes(tile_count.max(1), max_offset).map(move |size| (size, constraints))
            };
            if self.deal_remaining(game, uses_deck, iter_attempts(remaining_count, Some(tile))) {
                return game.place_tile(tile);
            }
            for &interlude in &interludes {
                let mut next_game = game.clone();
                next_game.append_scene(tile, interlude);
                let attempts = iter_attempts(remaining_count.saturating_sub(1), None);
                if self.deal_remaining(&mut next_game, uses_deck, attempts) {
                    *game = next_game;
                    return true;
                }
            }
        }
        false
    }

    /// Replaces the hand with the first of `attempts` that can be dealt, and returns true if one can.
    fn deal_remaining<'n>(
        &mut self,
        game: &mut DominoGameState,
        uses_deck: bool,
        mut attempts: impl Iterator<Item = (usize, NextSceneConstraints<'n>)>,
    ) -> bool {
        let mut deck = self.story.deck().to_vec();
        // Placed tiles are no longer available.
        deck.retain(|tile| !game.placed_tiles.contains(tile));
        let rng = &mut SeededRng::new(self.rng.next_seed());
        let deal = attempts.find_map(|(tile_count, constraints)| {
            let request = DealRequest {
                game: game.deal.game,
                faces: game.deal.faces,
                theme: game.theme,
                tile_count,
                has_choices: false,
                deck: uses_deck.then_some(&deck),
                played_scenes: &game.played_scenes,
                next_scene: constraints,
                step_budget: RETRY_STEP_BUDGET,
            };
            self.deal_preferring_choices(request, rng)
        });
        deal.map(|deal| game.replace_deal(deal)).is_some()
    }

    fn deal_preferring_choices(&self, request: DealRequest, rng: &mut SeededRng) -> Option<Deal> {
        let dominoes = &self.story.dominoes;
        let choice_request = DealRequest {
            has_choices: true,
            step_budget: request.step_budget / 2,
            ..request
        };
        (dominoes.settings.choices.resolve(&self.board.variables))
            .then(|| dominoes.library.try_deal(&choice_request, rng))
            .flatten()
            .or_else(|| dominoes.library.try_deal(&request, rng))
    }

    /// Returns the guest constraint and resets its variable, since a request applies once.
    fn take_guest_request(&mut self) -> NextSceneConstraints<'a> {
        let setting = &self.story.dominoes.settings.guest;
        let guest = setting.resolve(&self.board.variables);
        if let Setting::Variable(variable, min, _) = *setting {
            self.board.variables[variable.index()] = min;
        }
        NextSceneConstraints {
            guest,
            ..NextSceneConstraints::default()
        }
    }
}
