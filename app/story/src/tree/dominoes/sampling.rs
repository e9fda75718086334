//! Deals and redeals a game apart from the rest of the story, for the checker.

use std::collections::HashSet;

use crate::event::StoryEvent;
use crate::model::{BoundScene, Id, Story};
use crate::random::{ScriptedRng, SeededRng};
use crate::state::{Blackboard, DominoGameState};
use crate::tree::TickContext;

/// The result of [`sample_deals`].
#[non_exhaustive]
pub struct DealSample {
    /// Every cast scene of the first hand.
    pub castings: HashSet<Id<BoundScene>>,
    /// True if no first hand of the requested size could be dealt.
    pub has_failed: bool,
    /// The number of hands that replaced an earlier one.
    pub redeal_count: usize,
    /// True if every order of play finishes the plot, in the first hand and in each redeal.
    pub is_sound: bool,
}

/// Deals the hand that the `Dominoes` director would for `seed` and the settings on `board`. Then
/// plays random matching tiles with an interruption before each, and verifies every hand.
pub fn sample_deals(story: &Story, board: &Blackboard, seed: u64) -> DealSample {
    let (mut board, mut events) = (board.clone(), Vec::new());
    let mut rng = ScriptedRng {
        scripted_draws: [seed].into(),
        rng: SeededRng::new(!seed),
    };
    let mut context = TickContext::new(story, &mut board, &mut rng, &mut events);
    let game = context.deal_new_game();
    let is_valid = |game: &DominoGameState| {
        (game.deal).is_valid(
            story.library(),
            &game.played_scenes[..game.deal_start_index],
        )
    };
    let nodes = game.iter().flat_map(|game| &game.deal.nodes);
    let mut sample = DealSample {
        castings: nodes.map(|node| node.bound_scene).collect(),
        has_failed: (context.events.iter()).any(|event| matches!(event, StoryEvent::DealFailed(_))),
        redeal_count: 0,
        is_sound: game.iter().all(is_valid),
    };
    let Some(mut game) = game else { return sample };
    while sample.is_sound && game.is_in_progress() {
        sample.redeal_count += usize::from(context.redeal_hand(&mut game));
        let tiles: Vec<_> = game.iter_matching_tiles().collect();
        sample.is_sound = is_valid(&game)
            && !tiles.is_empty()
            && game.place_tile(tiles[context.rng.choose_index(&vec![1; tiles.len()])]);
    }
    sample
}
