//! UI panels and tiles avoid covering important parts of the stage.

use bevy::prelude::*;
use picnic_compiler::compile_story;
use picnic_story::THE_END;

use super::test_app::TestApp;
use crate::render::Emblem;
use crate::scene::DominoPart;
use crate::tracking::ViewProjection;

const SCREEN_SIZE: Vec2 = Vec2::new(960.0, 540.0);

fn start_story(steps: &str) -> TestApp {
    let story = format!(
        r#"(version: 1, title: "Covering", mat: "meadow",
        spots: {{ middle: (0, 0.1), sky: (0, -0.1, 0.34), aside: (0.45, 0) }},
        characters: {{ Ann: (toy: bear, at: middle) }},
        props: {{ ball: (toy: beach_ball, at: aside) }},
        arcs: {{ Main: (steps: [{steps}]) }})"#
    );
    let story = compile_story("covering", [("story.ron", story.as_bytes())]);
    TestApp::new(story.unwrap(), 0, SCREEN_SIZE)
}

#[test]
fn bubble_avoids_speaker_emblem() {
    let mut app =
        start_story(r#"Say(Ann, "(hopeful, about ball) I wish that I had a ball."), Wait(9)"#);
    app.wait_for_transcript("I wish");
    app.run_for(1.2);
    app.save_screenshot("thought");
    let projection = *app.resource::<ViewProjection>();
    let bubble = app
        .find_text_bounds("I wish")
        .inflate(2.0 * projection.ui_unit());
    let world = app.world_mut();
    let mut emblems = world.query_filtered::<(&Visibility, &GlobalTransform), With<Emblem>>();
    let visible_emblems = emblems
        .iter(world)
        .filter(|emblem| emblem.0 != Visibility::Hidden);
    let emblem_positions: Vec<_> = visible_emblems
        .map(|emblem| projection.project(emblem.1.translation()))
        .collect();
    assert!(!emblem_positions.is_empty());
    assert!(
        emblem_positions
            .iter()
            .all(|&position| !bubble.contains(position)),
        "{bubble:?}"
    );
}

#[test]
fn ending_banner_is_centred_unless_it_covers_object() {
    for (steps, is_obstructed) in [("Wait(1)", false), ("Put(ball, sky), Wait(1)", true)] {
        let mut app = start_story(&format!("{steps}, End(done)"));
        app.wait_for_transcript("The end");
        app.run_for(2.0);
        app.save_screenshot(&format!("end-{is_obstructed}"));
        let text_bounds = app.find_text_bounds(THE_END);
        let centred_bounds = Rect::from_center_size(
            text_bounds.center().with_x(SCREEN_SIZE.x / 2.0),
            text_bounds.size(),
        );
        let ball = app.find_target("ball");
        assert_eq!(centred_bounds.contains(ball), is_obstructed, "{ball}");
        assert_eq!(
            text_bounds.center().distance(centred_bounds.center()) > 2.0,
            is_obstructed
        );
        assert!(!text_bounds.inflate(20.0).contains(ball));
    }
}

#[test]
fn domino_chain_is_hidden_while_hand_is_open() {
    let count_visible_pieces = |app: &mut TestApp| {
        let world = app.world_mut();
        let mut query = world.query_filtered::<&Visibility, With<DominoPart>>();
        query
            .iter(world)
            .filter(|visibility| **visibility != Visibility::Hidden)
            .count()
    };
    let mut app = TestApp::with_dominoes(SCREEN_SIZE);
    app.start_domino_game(&[]);
    app.run_for(0.5);
    app.save_screenshot("hand");
    assert_eq!(count_visible_pieces(&mut app), 0);
    app.press_button(app.find_tile_button(true));
    app.run_for(1.0);
    app.save_screenshot("chain");
    assert!(count_visible_pieces(&mut app) > 0);
}
