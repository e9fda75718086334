//! The camera director: it frames shots when the app controls the camera, and guides the player
//! otherwise.

use bevy::prelude::*;
use image::imageops;
use picnic_compiler::compile_story;
use picnic_platform::FallbackReason;
use picnic_story::Location;
use picnic_vision::MarkerImage;

use super::test_app::TestApp;
use super::test_support::stories::{
    SCREEN_SIZE, create_config, load_story_assets, read_story_files,
};
use crate::render::PuppetPose;
use crate::scene::{Actor, ObjectTransforms};
use crate::schedule::{AppScreen, enter_state};
use crate::session::{LoadedStory, SessionControl, Settings, StorySession};
use crate::tracking::{PanZoom, TrackingState, ViewProjection};
use crate::ui::{ArrowTarget, OffscreenArrow};

fn start_story(steps: &str) -> TestApp {
    start_story_with_size(SCREEN_SIZE, steps)
}

fn start_story_with_size(screen: Vec2, steps: &str) -> TestApp {
    let story = format!(
        r#"(version: 1, title: "Shots", mat: "meadow",
        spots: {{ left: (-0.4, 0), beside: (-0.38, 0), middle: (0, 0), right: (0.35, 0) }},
        characters: {{
            Ann: (toy: bear, size: 0.13, at: left), Bob: (toy: bear, size: 0.13, at: middle),
            Cy: (toy: bear, size: 0.13, at: right),
        }},
        props: {{ ball: (toy: beach_ball, at: Player) }},
        variables: {{ moved: Flag }},
        reactions: [(on: [Look(Ann), Look(Cy), Phone(Near), Phone(Closer)], then: Set(moved, true))],
        arcs: {{ Main: (steps: [{steps}, Wait(60)]) }})"#
    );
    let story = compile_story("shots", [("story.ron", story.as_bytes())]);
    TestApp::new(story.unwrap(), 0, screen)
}

fn get_zoom(app: &TestApp) -> f32 {
    app.resource::<ViewProjection>().focal_length
        / app.resource::<ViewProjection>().without_pan().focal_length
}

/// Simulates a hand-held camera with negligible movement for `seconds`.
fn hold_camera(app: &mut TestApp, seconds: f32) {
    for _ in 0..(30.0 * seconds) as u32 {
        app.camera_rig_mut().steer(1e-6, 0.0, 0.0);
        app.step_frame();
    }
}

#[test]
fn scripted_shots_ease_and_frame_subjects() {
    let mut app = start_story(
        "Race([Shot(Close, [Ann]), Wait(3)]), Race([Shot(Medium, [Cy, Bob]), Wait(3)]),
        Race([Shot(Wide, [Bob]), Wait(3)])",
    );
    SessionControl::scope(app.world_mut(), |session| {
        session.set_script(Some(default()))
    });
    let mut zooms = Vec::new();
    for subjects in [&["Ann"][..], &["Cy", "Bob"], &["Bob"], &[]] {
        for _ in 0..if subjects.is_empty() { 165 } else { 90 } {
            let previous_pan = *app.resource::<PanZoom>();
            app.step_frame();
            assert!(
                previous_pan.distance(*app.resource()) < 0.12,
                "pan changed by 0.12 or more in one frame"
            );
        }
        let inner_area = Rect::new(80.0, 80.0, SCREEN_SIZE.x - 80.0, SCREEN_SIZE.y - 110.0);
        assert!(
            subjects
                .iter()
                .all(|name| inner_area.contains(app.find_target(name)))
        );
        assert!(app.resource::<TrackingState>().has_pose());
        zooms.push(get_zoom(&app));
    }
    assert!(
        zooms[0] > 2.0 && zooms.is_sorted_by(|a, b| a > b),
        "{zooms:?}"
    );
    assert_eq!(zooms[3], 1.0);
}

#[test]
fn shot_is_stable_across_small_moves_and_short_gaps() {
    let mut app = start_story(
        "Race([Shot(Medium, [Ann]), [Wait(4), Walk(Ann, beside)]]), Wait(1), Shot(Medium, [Ann])",
    );
    app.run_for(3.9);
    let settled_pan = *app.resource::<PanZoom>();
    for _ in 0..90 {
        app.step_frame();
        assert!(app.resource::<PanZoom>().distance(settled_pan) < 1e-3);
    }
}

#[test]
fn bubble_shows_portrait_of_offscreen_speaker() {
    let mut app = start_story(
        r#"Race([Shot(Close, [Ann]), [Wait(1.5), Say(Ann, "Who is there?"), Say(Cy, "It is only me!")]])"#,
    );
    for (line, portrait_count) in [("Ann: Who", 0), ("Cy: It", 1)] {
        app.wait_for_transcript(line);
        app.run_for(0.4);
        assert_eq!(app.count_portraits(), portrait_count);
    }
}

#[test]
fn director_pans_produce_no_player_input() {
    let mut app = start_story("Race([Shot(Close, [Ann]), Wait(3)]), Shot(Close, [Cy])");
    app.run_for(6.0);
    assert!(app.find_target("Cy").distance(SCREEN_SIZE / 2.0) < 60.0);
    assert!(
        !app.get_transcript().contains("> The"),
        "{}",
        app.get_transcript()
    );
    assert!(app.resource::<OffscreenArrow>().arrow.is_none());

    // The same view does produce an input when the player aims the camera.
    app.camera_rig_mut().move_aim(Vec2::new(0.35, 0.0));
    app.run_for(1.5);
    assert!(app.get_transcript().contains("> The player looks at Cy"));
}

#[test]
fn manual_control_and_reduced_motion_suspend_director() {
    let mut app = start_story("Shot(Close, [Bob])");
    app.run_for(1.5);
    hold_camera(&mut app, 0.1);
    app.run_for(5.0);
    assert_eq!(get_zoom(&app), 1.0);
    app.run_for(3.0);
    assert!(get_zoom(&app) > 2.0);

    // The virtual table has no manual camera control.
    enter_state(
        app.world_mut(),
        AppScreen::VirtualTable(FallbackReason::UserChoice),
    );
    hold_camera(&mut app, 1.0);
    assert!(get_zoom(&app) > 2.0);
    app.world_mut().resource_mut::<Settings>().is_motion_reduced = true;
    app.run_for(2.0);
    assert_eq!(get_zoom(&app), 1.0);
}

#[test]
fn offscreen_subject_shows_arrow_and_chimes_once() {
    // On a wider screen the camera is too far back for Ann to leave the view.
    let mut app = start_story_with_size(Vec2::new(704.0, 396.0), "Shot(Medium, [Ann])");
    hold_camera(&mut app, 0.5);
    let turn_camera = |app: &mut TestApp, yaw: f32| {
        for _ in 0..15 {
            app.camera_rig_mut().move_aim(Vec2::X * yaw / 15.0);
            app.step_frame();
        }
    };
    turn_camera(&mut app, 0.48);
    hold_camera(&mut app, 1.0);
    let ann = app
        .resource::<StorySession>()
        .story()
        .objects
        .find("Ann")
        .unwrap();
    let arrow = app.resource::<OffscreenArrow>().arrow.unwrap();
    let (position, direction) = (arrow.centre, arrow.direction);
    assert_eq!(arrow.target, ArrowTarget::Subject(Location::Object(ann)));
    assert!(
        direction.x < -0.9 && (40.0..110.0).contains(&position.x),
        "{position}"
    );
    assert!(app.frame_peak > 0.01);

    hold_camera(&mut app, 1.5);
    app.max_peak = 0.0;
    hold_camera(&mut app, 2.0);
    assert!(app.max_peak < 1e-3 && app.resource::<OffscreenArrow>().arrow.is_some());
    turn_camera(&mut app, -0.48);
    assert!(app.resource::<OffscreenArrow>().arrow.is_none());
}

#[test]
fn subject_is_spotlit_and_bystanders_face_it() {
    let mut app = start_story("Wait(1), Shot(Medium, [Ann])");
    let measure_lighting = |app: &mut TestApp, seconds| {
        hold_camera(app, seconds);
        let ann = app.find_target("Ann");
        let cy = app.find_target("Cy");
        let brightness = [ann, cy].map(|position| app.sample_mean_colour(position).element_sum());
        let world = app.world_mut();
        let mut heads = world.query::<(&Actor, &PuppetPose)>();
        let bob = heads
            .iter(world)
            .find(|entry| entry.0.0.index() == 1)
            .unwrap();
        (brightness, bob.1.pose.turn)
    };
    let (initial_brightness, _) = measure_lighting(&mut app, 0.8);
    let (final_brightness, head_yaw) = measure_lighting(&mut app, 1.6);
    assert!(
        final_brightness[0] > 0.95 * initial_brightness[0]
            && final_brightness[1] < 0.85 * initial_brightness[1],
        "from {initial_brightness:?} to {final_brightness:?}"
    );
    assert!(head_yaw < -25.0, "{head_yaw}");
}

#[test]
fn bubble_avoids_speaker_face_in_crowd() {
    let mut app = TestApp::from_config(create_config(&["honey-heist"]), 0, Vec2::new(800.0, 400.0));
    for (speaker, text) in [
        ("Bramble", "A picnic needs"),
        ("Mabel", "My shop has"),
        ("Pip", "But the Queen"),
        ("Juno", "Then we'll fetch"),
    ] {
        app.wait_for_transcript(text);
        // The shortest of these lines lasts 2 s, and the wait above may overrun by 0.25 s.
        app.run_for(1.6);
        let toy = app
            .resource::<StorySession>()
            .story()
            .objects
            .find(speaker)
            .unwrap();
        let face = app.resource::<ObjectTransforms>()[toy].get_point_at_height(0.7);
        let face = app.resource::<ViewProjection>().project(face);
        assert!(app.has_text_containing(text));
        let world = app.world_mut();
        // Only the bubble's text has child spans.
        let mut texts = world
            .query_filtered::<(&ComputedNode, &UiGlobalTransform), (With<Text>, With<Children>)>();
        let (node, transform) = texts.single(world).unwrap();
        let bubble = Rect::from_center_size(transform.translation, node.size());
        assert!(!bubble.contains(face), "{speaker}: {face} in {bubble:?}");
    }
}

#[test]
fn simulated_camera_frames_stage_at_any_screen_aspect() {
    for screen in [[640.0, 360.0], [1260.0, 420.0], [420.0, 840.0]].map(Vec2::from) {
        let mut app = TestApp::from_loaded_story(
            load_story_assets("bears", read_story_files("bears")),
            0,
            screen,
        );
        hold_camera(&mut app, 0.5);
        assert!(!app.resource::<TrackingState>().is_lost(), "{screen}");
        for point in [[-0.5, 0.0, 0.35], [0.5, 0.0, 0.35], [0.0, 0.4, -0.1]] {
            let position = app.resource::<ViewProjection>().project(point.into());
            let screen_bounds = Rect::from_corners(Vec2::ZERO, screen);
            assert!(screen_bounds.contains(position), "{screen}: {position}");
        }
    }
}

#[test]
fn simulated_camera_frames_and_approaches_mat_of_any_aspect() {
    let meadow = load_story_assets("bears", read_story_files("bears"));
    let rotated_mat = imageops::rotate90(meadow.mat.rgb());
    for (width, height) in [(1130, 800), (1130, 1130), (1130, 1600), (900, 1600)] {
        let mat = imageops::crop_imm(&rotated_mat, 0, 0, width, height).to_image();
        let mat = MarkerImage::from_rgb(mat).unwrap();
        let half_depth = mat.aspect_ratio() / 2.0;
        let screen = Vec2::new(960.0, 540.0);
        let loaded_story = LoadedStory::new(meadow.story.clone(), mat, Vec::new());
        let mut app = TestApp::from_loaded_story(loaded_story, 0, screen);
        hold_camera(&mut app, 0.5);
        assert!(
            !app.resource::<TrackingState>().is_lost(),
            "{width}×{height}"
        );
        for (x, z) in [
            (-0.5, -half_depth),
            (0.5, -half_depth),
            (-0.5, half_depth),
            (0.5, half_depth),
        ] {
            let corner = app
                .resource::<ViewProjection>()
                .project(Vec3::new(x, 0.0, z));
            let screen_bounds = Rect::from_corners(Vec2::ZERO, screen);
            assert!(screen_bounds.contains(corner), "{width}×{height}: {corner}");
        }
        for _ in 0..40 {
            app.camera_rig_mut().steer(0.0, 0.0, -0.025);
            app.step_frame();
        }
        let depth = app.resource::<ViewProjection>().compute_depth(Vec3::ZERO);
        assert!(depth < 0.7, "{width}×{height}: {depth}");
    }
}
