//! The hand of tiles, and the chain on the table.

use bevy::prelude::*;
use picnic_story::{ChainLink, HintLevel, Input};

use super::test_app::TestApp;
use super::test_support::stories::SCREEN_SIZE;
use crate::input::{ButtonId, HitAreas};
use crate::scene::DominoChain;
use crate::session::{SessionView, StorySession};
use crate::ui::Demonstration;

const PORTRAIT_SIZE: Vec2 = Vec2::new(390.0, 844.0);

fn start_game(options: &[&str]) -> TestApp {
    let mut app = TestApp::with_dominoes(SCREEN_SIZE);
    app.start_domino_game(options);
    app
}

fn list_laid_tiles(app: &TestApp) -> Vec<ButtonId> {
    let chain = app
        .get_game_state()
        .build_chain(app.resource::<StorySession>().story());
    let to_button = |link| match link {
        ChainLink::Placed(tile) => Some(ButtonId::StoryInput(Input::Tile(tile))),
        _ => None,
    };
    chain.into_iter().filter_map(to_button).collect()
}

#[test]
fn tile_is_laid_by_tap_or_drag_and_drag_can_be_cancelled() {
    let mut app = start_game(&[]);
    let first_tile = app.find_tile_button(true);
    let slot = app.find_button(first_tile).unwrap();
    app.trace_path(&[slot, SCREEN_SIZE / 2.0, slot], 0.6);
    app.run_for(0.5);
    assert_eq!(list_laid_tiles(&app), []);

    let chain_end = app.resource::<DominoChain>().get_end_position();
    app.trace_path(&[slot, SCREEN_SIZE / 2.0], 0.4);
    app.run_for(1.0);
    assert_eq!(list_laid_tiles(&app), [first_tile]);
    assert_ne!(app.resource::<DominoChain>().get_end_position(), chain_end);
    let buttons: Vec<_> = app
        .resource::<HitAreas>()
        .iter_buttons()
        .map(|entry| entry.0)
        .collect();
    assert_eq!(
        buttons,
        [ButtonId::Drawer],
        "expected the hand to be hidden after a tile is laid"
    );

    app.wait_for_hand();
    let second_tile = app.find_tile_button(true);
    app.press_button(second_tile);
    assert_eq!(list_laid_tiles(&app), [first_tile, second_tile]);
}

#[test]
fn rejected_tile_stays_in_hand_and_hint_shows_valid_tile() {
    let mut app = start_game(&[]);
    let hand = app.list_hand_tiles();
    let invalid_tile = app.find_tile_button(false);
    app.press_button(invalid_tile);
    assert!(app.get_transcript().contains("That tile does not fit"));
    assert_eq!(
        (app.list_hand_tiles(), list_laid_tiles(&app)),
        (hand, vec![])
    );
    assert!(app.find_button(invalid_tile).is_some());

    let get_hint_level = |session: &SessionView| session.hints.hint().map(|hint| hint.level);
    app.skip_until(|session| get_hint_level(session) > Some(HintLevel::Mention));
    let Some(Demonstration::Touch { path, seconds }) = app.get_demonstration() else {
        panic!(
            "expected a touch demonstration; transcript:\n{}",
            app.get_transcript()
        );
    };
    app.trace_path(&path, seconds);
    assert_eq!(list_laid_tiles(&app).len(), 1);
}

#[test]
fn drawer_lays_tile_and_take_back_undoes_it() {
    let mut app = start_game(&["seven_tiles", "ten_tiles"]);
    let tile = app.find_tile_button(true);
    let take_back_button = ButtonId::StoryInput(Input::TakeBack);
    assert!(app.find_button(take_back_button).is_none());
    app.press_button(ButtonId::Drawer);
    while app.find_button(tile).is_none() {
        app.press_button(ButtonId::NextPage);
    }
    app.press_button(tile);
    assert_eq!(list_laid_tiles(&app), [tile]);
    app.wait_for_hand();
    while app.find_button(take_back_button).is_none() {
        app.press_button(app.find_tile_button(true));
        app.wait_for_hand();
    }
    let previous_count = list_laid_tiles(&app).len();
    app.press_button(take_back_button);
    app.wait_for_hand();
    assert!(list_laid_tiles(&app).len() < previous_count);
}

#[test]
fn ten_tiles_are_tappable_in_both_orientations_and_all_games() {
    for (screen, options) in [
        (SCREEN_SIZE, &["matching_tiles", "matching_tiles"][..]),
        (
            PORTRAIT_SIZE,
            &["matching_tiles", "swap_tile", "face_tile", "toy_tile"],
        ),
        (PORTRAIT_SIZE, &["paper_tile", "paper_tile"]),
    ] {
        let mut app = TestApp::with_dominoes(screen);
        app.start_domino_game(&[&["seven_tiles", "ten_tiles"], options].concat());
        assert_eq!(app.list_hand_tiles().len(), 10);
        for tile in app.list_hand_tiles() {
            let position = app
                .find_button(ButtonId::StoryInput(Input::Tile(tile)))
                .unwrap();
            assert!(Rect::from_corners(Vec2::ZERO, screen).contains(position));
        }
        let tile = app.find_tile_button(true);
        app.press_button(tile);
        assert_eq!(list_laid_tiles(&app), [tile]);
    }
}
