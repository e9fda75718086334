//! Simulated frames with a hand and a block become story inputs, through the real tracker.

use bevy::prelude::*;

use super::real_scene::{create_block, create_hand, load_play};
use super::test_app::TestApp;

#[test]
fn tracked_hand_covers_toy_and_tracked_block_is_set_on_spot() {
    let rows = "(Wait until Ann is covered.)\n(Wait until Ann is uncovered.)\n(Ann runs to left.)
(Wait until the block is set on middle.)\n(Wait until the block is taken off middle.)";
    let mut app = TestApp::from_loaded_story(load_play("middle", rows), 1, Vec2::new(844.0, 390.0));
    let assert_last_input = |app: &TestApp, expected: &str| {
        let transcript = app.get_transcript();
        let last_input = transcript
            .lines()
            .rfind(|line| line.contains("> The player"));
        assert!(
            last_input.is_some_and(|line| line.ends_with(expected)),
            "{transcript}"
        );
    };
    app.run_for(1.5);
    for step in (0..15_u8).rev() {
        let offset = Vec2::new(0.05, 0.04) * f32::from(step);
        app.camera_rig_mut().foreground.hand = Some(create_hand(offset));
        app.step_frame();
    }
    app.run_for(1.5);
    app.save_screenshot("tracked-hand");
    assert_last_input(&app, " covers Ann");
    app.camera_rig_mut().foreground.hand = None;
    app.run_for(3.0);
    assert_last_input(&app, "uncovers Ann");

    (app.camera_rig_mut().foreground.blocks).push(create_block([0.03, 0.07]));
    app.run_for(2.5);
    app.save_screenshot("tracked-block");
    assert_last_input(&app, "sets block on middle");
    app.camera_rig_mut().foreground.blocks.clear();
    app.run_for(2.5);
    assert_last_input(&app, "takes block off middle");
}
