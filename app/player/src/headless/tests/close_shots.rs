//! Nothing hides a face: not the tray, the choices, the hand, or a bystander in a close shot.

use bevy::prelude::*;
use picnic_compiler::compile_story;

use super::test_app::TestApp;
use crate::input::{ButtonId, HitAreas};
use crate::scene::{ObjectTransforms, Tray};
use crate::session::StorySession;
use crate::tracking::{PanZoom, ViewProjection};

const SCREEN_SIZES: [Vec2; 2] = [Vec2::new(750.0, 342.0), Vec2::new(844.0, 390.0)];

/// Starts a story in which Ann and Bob stand at `positions`, and the tray holds four props.
fn start_story(screen: Vec2, [ann, bob]: [&str; 2], sections: &str) -> TestApp {
    let story = format!(
        r#"(version: 1, title: "Faces", mat: "meadow", spots: {{ first: {ann}, second: {bob} }},
        characters: {{ Ann: (toy: bear, size: 0.16, at: first), Bob: (toy: fox, size: 0.2, at: second) }},
        props: {{ a: (toy: apple, at: Player), b: (toy: bun, at: Player),
            c: (toy: drum, at: Player), d: (toy: kite, at: Player) }}, {sections})"#
    );
    let story = compile_story("faces", [("story.ron", story.as_bytes())]);
    let mut app = TestApp::new(story.unwrap(), 0, screen);
    app.run_for(3.5);
    app
}

/// Returns the centre and radius in pixels of the face of the character called `name`.
fn find_face(app: &TestApp, name: &str) -> (Vec2, f32) {
    let id = app
        .resource::<StorySession>()
        .story()
        .objects
        .find(name)
        .unwrap();
    let (centre, radius) = app.resource::<ObjectTransforms>()[id].compute_face_sphere();
    app.resource::<ViewProjection>()
        .project_sphere(centre, radius)
}

fn list_choice_discs(app: &TestApp) -> Vec<(Vec2, f32)> {
    let buttons = app.resource::<HitAreas>().iter_buttons();
    let choices = buttons.filter(|entry| matches!(entry.0, ButtonId::StoryInput(_)));
    choices.map(|entry| entry.1).collect()
}

fn are_overlapping(first: (Vec2, f32), second: (Vec2, f32)) -> bool {
    first.0.distance(second.0) < 0.9 * (first.1 + second.1)
}

#[test]
fn close_shot_keeps_every_face_clear_of_the_tray_and_its_subject_in_view() {
    let mut rng = fastrand::Rng::with_seed(1);
    for screen in SCREEN_SIZES.repeat(3) {
        let bob = format!("({}, {})", 0.3 * rng.f32() - 0.15, 0.03 + 0.15 * rng.f32());
        let app = start_story(
            screen,
            ["(0, -0.12)", &bob],
            "arcs: { Main: (steps: Shot(Close, [Ann])) }",
        );
        assert!(app.resource::<PanZoom>().width_fraction < 0.8, "{bob}");
        let radius = app.resource::<Tray>().compute_slot_radius(app.resource());
        for face in ["Ann", "Bob"].map(|name| find_face(&app, name)) {
            for slot in ["a", "b", "c", "d"].map(|name| (app.find_target(name), radius)) {
                assert!(!are_overlapping(face, slot), "{screen} {bob}: {face:?}");
            }
        }
        assert!(
            Rect::from_corners(Vec2::ZERO, screen)
                .inflate(-40.0)
                .contains(find_face(&app, "Ann").0)
        );
    }
}

#[test]
fn bystander_steps_out_of_a_close_shot_only() {
    for (step, is_hidden) in [("Hold", true), ("Shot(Close, [Ann])", false)] {
        let arcs = format!("arcs: {{ Main: (steps: {step}) }}");
        let mut app = start_story(SCREEN_SIZES[0], ["(0, -0.1)", "(0, 0.03)"], &arcs);
        app.save_screenshot(&format!("bystander-{is_hidden}"));
        let (centre, radius) = find_face(&app, "Bob");
        let head = (centre, 1.8 * radius);
        assert_eq!(are_overlapping(head, find_face(&app, "Ann")), is_hidden);
    }
}

#[test]
fn planner_choices_cover_no_face_at_the_top_of_a_phone() {
    let sections = r#"variables: { playing: Flag }, web: (choosing: Not(playing)),
        goals: {
            play: (offer: Say(Bob, "(about a) Play?"), steps: End(played)),
            eat: (cost: 2, offer: Say(Bob, "(about b) Eat?"), steps: End(ate)),
            rest: (cost: 3, offer: Say(Bob, "Rest?"), steps: End(rested)),
        },
        arcs: { Main: (steps: Web) }"#;
    for screen in SCREEN_SIZES {
        let mut app = start_story(screen, ["(0, -0.25, 0.2)", "(0, 0.1)"], sections);
        app.save_screenshot("planner-choices");
        let choices = list_choice_discs(&app);
        assert_eq!(choices.len(), 3);
        for face in ["Ann", "Bob"].map(|name| find_face(&app, name)) {
            assert!(choices.iter().all(|&choice| !are_overlapping(choice, face)));
        }
    }
}

#[test]
fn choices_use_the_bottom_row_while_the_tray_is_empty() {
    let screen = SCREEN_SIZES[0];
    for (steps, is_at_bottom) in [
        ("", false),
        (
            "Put(a, Away), Put(b, Away), Put(c, Away), Put(d, Away),",
            true,
        ),
    ] {
        let sections = format!(
            r#"dialogues: {{ tea: (opens: true, beats: {{ hello: (steps: [{steps} Say(Ann, "Hi!")],
                choices: [(picture: a, say: "An apple?", to: hello)]) }}) }}"#
        );
        let app = start_story(screen, ["(-0.1, 0)", "(0.1, 0)"], &sections);
        let (centre, radius) = list_choice_discs(&app)[0];
        assert_eq!(centre.y + 1.5 * radius > screen.y, is_at_bottom);
    }
}

#[test]
fn tray_sinks_while_the_hand_is_open() {
    let mut app = TestApp::from_loaded_story(
        super::shared_store::load_domino_story("Boats"),
        1,
        SCREEN_SIZES[0],
    );
    app.wait_for_hand();
    app.run_for(0.8);
    let tile_button = app.find_tile_button(true);
    assert!(app.find_button(tile_button).unwrap().y > 0.75 * SCREEN_SIZES[0].y);
    assert!(app.find_target("ball").y > SCREEN_SIZES[0].y + 30.0);
    app.press_button(tile_button);
    assert!(app.find_target("ball").y < SCREEN_SIZES[0].y - 30.0);
}
