//! The planner's choices together with a tray of controls.

use bevy::prelude::*;
use picnic_compiler::compile_story;
use picnic_story::Input;

use super::test_app::TestApp;
use super::test_support::stories::SCREEN_SIZE;
use crate::input::{ButtonId, HitAreas, HitTargets};

pub const STORY: &str = r#"(version: 1, title: "Plot", mat: "meadow",
    spots: { left: (-0.15, 0.2), right: (0.15, 0.2) },
    characters: { Ann: (toy: bear, size: 0.15, at: left), Bob: (toy: bear, size: 0.15, at: right) },
    props: {
        a: (toy: beach_ball, at: Player), b: (toy: beach_ball, at: Player),
        c: (toy: honey_pot, at: Player), d: (toy: honey_pot, at: Player),
    },
    variables: { playing: Flag, taps: Count(0, 9) },
    reactions: [(on: [Tap(a), Tap(b), Tap(c), Tap(d)], then: Add(taps, 1))],
    web: (choosing: Not(playing)),
    goals: {
        play: (offer: Say(Ann, "(about a) Play?"), steps: End(played)),
        eat: (cost: 2, offer: Say(Bob, "(about c) Eat?"), steps: End(ate)),
        rest: (cost: 3, offer: Say(Bob, "Rest?"), steps: End(rested)),
    },
    arcs: { Main: (steps: Web) })"#;

#[test]
fn tray_and_planner_choices_are_tappable_in_both_orientations() {
    for screen in [SCREEN_SIZE, SCREEN_SIZE.yx()] {
        let story = compile_story("plot", [("story.ron", STORY.as_bytes())]).unwrap();
        let mut app = TestApp::new(story, 0, screen);
        app.wait_for_transcript("? The pictures are a, c, Bob");
        app.run_for(0.6);
        let buttons = app.resource::<HitAreas>().iter_buttons();
        let choices: Vec<_> = (buttons
            .filter(|entry| matches!(entry.0, ButtonId::StoryInput(Input::Choose(_)))))
        .collect();
        assert_eq!(choices.len(), 3);
        // The last choice already pictures its speaker, so it has no portrait.
        assert_eq!(app.count_portraits(), 2);
        for (button, (centre, radius)) in &choices {
            let targets = app.resource::<HitTargets>().targets().iter();
            for target in targets.filter(|entry| entry.name != format!("({button:?})")) {
                let gap = centre.distance(target.centre.into()) - radius - target.radius;
                assert!(gap > 0.0, "a choice overlaps target {}", target.name);
            }
        }
        for control in ["a", "b", "c", "d"] {
            app.tap_at(app.find_target(control));
            app.run_for(0.4);
            assert!(
                app.get_transcript()
                    .contains(&format!("player taps {control}"))
            );
        }
        app.press_button(choices[1].0);
        assert!(
            app.get_transcript().contains("The end: ate"),
            "{}",
            app.get_transcript()
        );
    }
}
