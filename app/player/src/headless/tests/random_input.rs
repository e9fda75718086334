//! Random input from a simulated child. The `soak` benchmark runs it for an hour.

use super::test_support::random_player::{RandomPlayer, count_inputs};
use super::test_support::stories::STORY_NAMES;

#[test]
fn every_story_responds_to_minute_of_random_input() {
    for story_name in STORY_NAMES {
        let lines = RandomPlayer::new(story_name).play_for(60);
        assert!(count_inputs(&lines) > 0, "{story_name}: {lines:?}");
    }
}
