//! The heist's tray shows which toggles are on, and no line asks the child to tap one that is on.

use bevy::prelude::*;

use super::test_app::TestApp;
use super::test_support::stories::{SCREEN_SIZE, create_config};
use crate::session::StorySession;

const INSTRUCTION: &str = "Tap the signpost";

fn start_heist() -> TestApp {
    let mut app = TestApp::from_config(create_config(&["honey-heist"]), 0, SCREEN_SIZE);
    app.run_for(1.0);
    app
}

fn is_saying(session: &StorySession, text: &str) -> bool {
    (session.view().speech())
        .is_some_and(|speech| session.story().line_text(speech.line).contains(text))
}

/// Returns true if the slot of `prop` is yellow rather than blue.
fn is_slot_lit(app: &mut TestApp, prop: &str) -> bool {
    let pixel = (app.find_target(prop) + Vec2::new(-27.0, 0.0)).as_uvec2();
    let [red, _, blue] = app.headless.render_frame().unwrap()[(pixel.x, pixel.y)].0;
    red > blue
}

#[test]
fn enabled_toggle_is_lit_and_its_instruction_is_skipped() {
    let mut app = start_heist();
    for expected in [false, true, false] {
        assert_eq!(is_slot_lit(&mut app, "choose"), expected);
        assert!(!is_slot_lit(&mut app, "kinder"));
        app.tap_at(app.find_target("choose"));
        app.run_for(0.5);
    }
    app.tap_at(app.find_target("kinder"));
    app.skip_until(|session| is_saying(session, "Tap the hat, to make us silly"));
    assert!(is_slot_lit(&mut app, "choose") && is_slot_lit(&mut app, "kinder"));
    app.save_screenshot("signpost-lit");
    assert!(!app.get_transcript().contains(INSTRUCTION));
}

#[test]
fn toggling_during_instruction_does_not_repeat_it() {
    let mut app = start_heist();
    app.skip_until(|session| is_saying(session, INSTRUCTION));
    app.tap_at(app.find_target("choose"));
    app.skip_until(|session| !session.view().choices().is_empty());
    assert_eq!(app.get_transcript().matches(INSTRUCTION).count(), 1);
}
