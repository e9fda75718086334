//! Shared spots, walkable props, turning props, the narrator's caption and a chorus.

use bevy::prelude::*;
use picnic_compiler::compile_story;

use super::test_app::TestApp;
use crate::render::PuppetPose;
use crate::scene::{Actor, ObjectTransforms};
use crate::session::StorySession;
use crate::tracking::ViewProjection;

/// Starts a play that declares `objects`, and runs `row` after one second.
fn start_story(objects: &str, row: &str) -> TestApp {
    let play = format!(
        "Title: Staging\nSpots:\n    left: -0.42, 0\n    middle: 0, 0\n    right: 0.42, 0\n    sky: 0, -0.1, 0.2\n{objects}\n\
        Dialogue: Main\nStarts: at the beginning\n(Wait 1 second.)\n{row}\n(Wait 30 seconds.)\nThe end: done"
    );
    let story = compile_story("staging", [("story.txt", play.as_bytes())]);
    let mut app = TestApp::new(story.unwrap(), 0, Vec2::new(640.0, 360.0));
    app.run_for(0.8);
    app
}

pub fn get_transform(app: &TestApp, name: &str) -> Transform {
    let id = app.resource::<StorySession>().story().objects.find(name);
    app.resource::<ObjectTransforms>()[id.unwrap()].transform
}

/// Returns the transform of the object called `name` in each of the next `frame_count` frames.
fn record_transforms(app: &mut TestApp, name: &str, frame_count: usize) -> Vec<Transform> {
    let step_frame = |_| {
        app.step_frame();
        get_transform(app, name)
    };
    (0..frame_count).map(step_frame).collect()
}

#[test]
fn walkers_stop_on_near_side_of_what_is_already_at_spot() {
    let mut app = start_story(
        "Characters:\n    Ann: goat, size 0.2, at left\n    Bob: troll, size 0.2, at right\n\
        Props:\n    bush: bush, size 0.2, at middle",
        "(Ann walks to the bush. Meanwhile, Bob walks to the bush.)",
    );
    let bush_path = record_transforms(&mut app, "bush", 120);
    assert!(
        bush_path
            .iter()
            .all(|bush| bush.translation.length() < 1e-4)
    );
    let [ann, bob] = ["Ann", "Bob"].map(|name| get_transform(&app, name));
    assert!((-0.22..-0.16).contains(&ann.translation.x), "{ann:?}");
    assert!((0.16..0.22).contains(&bob.translation.x), "{bob:?}");
    assert!(
        ann.back().x > 0.3 && bob.back().x < -0.3,
        "{ann:?} and {bob:?}"
    );
}

#[test]
fn props_at_one_spot_spread_out_and_can_each_be_tapped() {
    let app = start_story(
        "Props:\n    tree: tree, size 0.3, at middle\n    apples: 10 apples, at middle",
        "(Pause.)",
    );
    let names = Vec::from_iter((1..=10).map(|number| format!("apple {number}")));
    // An occluded object is not a target, so finding each one shows that it can be tapped.
    let targets = Vec::from_iter(names.iter().map(|name| app.find_target(name)));
    for (index, name) in names.iter().enumerate() {
        let position = get_transform(&app, name).translation;
        assert!(
            position.length() > 0.15 && position.x.abs() <= 0.5,
            "{name}: {position}"
        );
        for other_target in &targets[..index] {
            assert!(targets[index].distance(*other_target) > 15.0, "{targets:?}");
        }
    }
}

#[test]
fn character_crosses_bridge_on_its_deck_and_stands_on_it() {
    let mut app = start_story(
        "Characters:\n    Ann: goat, size 0.2, at left\nProps:\n    bridge: bridge, at middle",
        "(Ann walks to right. Wait 0.5 seconds. Ann walks to the bridge.)",
    );
    let path = record_transforms(&mut app, "Ann", 240);
    for [start, end] in path
        .array_windows()
        .map(|pair| pair.map(|ann| ann.translation))
    {
        assert!((end.y - start.y).abs() < 0.01, "{start} to {end}");
        assert!(end.x.abs() < 0.3 || end.y == 0.0, "{end}");
        assert!(end.x.abs() > 0.1 || end.y > 0.06, "{end}");
    }
    assert!(path.iter().any(|ann| ann.translation.x > 0.41));
    assert!(
        path[239].translation.distance(Vec3::Y * 0.078) < 0.01,
        "{:?}",
        path[239]
    );
}

#[test]
fn prop_turns_smoothly_by_angle_or_toward_spot() {
    for step in ["(The boat turns 90 degrees.)", "(The boat faces left.)"] {
        let mut app = start_story("Props:\n    boat: boat, at middle", step);
        let path = record_transforms(&mut app, "boat", 60);
        assert!(
            path[0].back().z > 0.999 && path[59].back().x < -0.999,
            "{step}"
        );
        let is_smooth =
            |[start, end]: &[Transform; 2]| start.rotation.angle_between(end.rotation) < 0.2;
        assert!(path.array_windows().all(is_smooth), "{step}");
    }
}

#[test]
fn narrator_caption_avoids_faces() {
    for (spot, is_at_top) in [("middle", true), ("sky", false)] {
        let mut app = start_story(
            &format!("Characters:\n    Ann: goat, size 0.25, at {spot}"),
            "Narrator: Once upon a time there was a very small goat indeed.",
        );
        app.run_for(1.2);
        let face = get_transform(&app, "Ann") * (Vec3::Y * 0.75);
        let face = app.resource::<ViewProjection>().project(face);
        let caption = app.find_text_bounds("Once upon");
        assert!(
            !caption.inflate(15.0).contains(face),
            "{caption:?} covers {face}"
        );
        let is_top_centre = caption.center().distance(Vec2::new(320.0, 0.0)) < 70.0;
        assert_eq!(is_top_centre, is_at_top, "{caption:?}");
    }
}

#[test]
fn every_speaker_of_chorus_moves_its_mouth() {
    let mut app = start_story(
        "Characters:\n    Ann: goat, at left\n    Bob: goat, at middle\n    Cy: troll, at right",
        "Ann and Bob: Trip, trap, trip, trap, over the bridge!",
    );
    let mut max_openings = [0.0_f32; 3];
    for _ in 0..45 {
        app.step_frame();
        let world = app.world_mut();
        for (actor, puppet) in world.query::<(&Actor, &PuppetPose)>().iter(world) {
            let opening = &mut max_openings[actor.0.index()];
            *opening = opening.max(puppet.pose.mouth);
        }
    }
    assert_eq!(
        max_openings.map(|opening| opening > 0.2),
        [true, true, false],
        "{max_openings:?}"
    );
}
