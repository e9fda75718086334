//! Visual and audio feedback in the frame in which an interaction is recognised.

use bevy::prelude::*;
use image::RgbImage;
use picnic_gestures::TouchPhase;

use super::test_app::TestApp;
use super::test_support::stories::{SCREEN_SIZE, load_bears};
use crate::input::{ButtonId, GestureState};
use crate::scene::ObjectTransforms;
use crate::session::StorySession;
use crate::tracking::{TrackingState, ViewProjection};

/// Starts a story with no audio and the given `reactions`.
fn start_silent_story(reactions: &str) -> TestApp {
    let story = format!(
        r#"(
            version: 1, title: "Quiet", mat: "meadow",
            spots: {{ left: (-0.2, 0.1), right: (0.3, -0.1), puddle: (0.15, 0.2) }},
            characters: {{ Ann: (toy: bear, at: left) }},
            props: {{ ball: (toy: football, at: Player), pot: (toy: hive, at: right, size: 0.15) }},
            variables: {{ ready: Flag }},
            reactions: [{reactions}],
            arcs: {{ Main: (steps: Wait(3600)) }},
        )"#
    );
    let path_filter = |path: &str| path == "shapes.ron";
    let mut app = TestApp::new(
        load_bears(path_filter, &[("story.ron", &story)]),
        1,
        SCREEN_SIZE,
    );
    app.run_for(2.0);
    app
}

/// Counts pixels of the sparks' pink, which neither the mat nor the toys contain.
fn count_spark_pixels(image: &RgbImage) -> usize {
    let is_pink = |pixel: &&image::Rgb<u8>| {
        (pixel.0.iter().zip([255, 96, 136]))
            .all(|(&channel, expected)| channel.abs_diff(expected) < 5)
    };
    image.pixels().filter(is_pink).count()
}

/// Calls `perform_input` before each frame until it returns true or audio starts, then asserts that
/// the frame has both sparks and audio.
fn assert_feedback(
    app: &mut TestApp,
    case: &str,
    mut perform_input: impl FnMut(&mut TestApp) -> bool,
) {
    app.captured_frame = Some(RgbImage::default());
    for _ in 0..90 {
        let is_input_complete = perform_input(app);
        app.step_frame();
        if is_input_complete || app.frame_peak > 0.0 {
            break;
        }
    }
    let spark_pixel_count = count_spark_pixels(&app.captured_frame.take().unwrap());
    assert!(
        app.frame_peak > 0.005 && spark_pixel_count > 20,
        "{case}: expected audio and sparks; peak is {}, spark pixel count is {spark_pixel_count}",
        app.frame_peak
    );
    app.run_for(4.0);
    assert_eq!(app.frame_peak, 0.0);
}

#[test]
fn unhandled_input_gets_feedback_in_same_frame() {
    let mut app = start_silent_story("");
    app.captured_frame = Some(RgbImage::default());
    app.step_frame();
    assert!(count_spark_pixels(&app.captured_frame.take().unwrap()) < 5);
    let ann = app.find_target("Ann");
    let ball = app.find_target("ball");
    let grass = Vec2::new(90.0, 250.0);
    let zigzag =
        [0.0, 90.0, 20.0, 110.0, 10.0].map(|offset| grass - Vec2::new(offset / 3.0, offset));
    for (case, path, seconds) in [
        ("a tap on a bear", &[ann][..], 0.1),
        ("a tap on nothing", &[grass], 0.1),
        ("a press", &[ann], 1.2),
        ("a throw", &[ball, ann], 0.4),
        ("a scribble", &zigzag, 0.6),
    ] {
        app.drag_without_release(path, seconds);
        assert_eq!(app.frame_peak, 0.0, "{case}");
        assert_feedback(&mut app, case, |app| {
            app.send_touch(TouchPhase::Up, path[path.len() - 1]);
            true
        });
    }
    for is_shaking in [true, false] {
        app.is_shaking = is_shaking;
        assert_feedback(&mut app, "a shake", |app| {
            assert_ne!(
                app.resource::<GestureState>().is_shaking(),
                is_shaking,
                "shake state changed without feedback"
            );
            false
        });
    }
    app.camera_rig_mut().move_aim(Vec2::new(0.3, 0.1));
    assert_feedback(&mut app, "a look", |_| false);
    app.camera_rig_mut().move_aim(Vec2::new(0.0, -0.4));
    app.run_for(3.0);
    assert_feedback(&mut app, "walking round", |app| {
        app.camera_rig_mut().steer(0.02, 0.0, 0.0);
        false
    });
    assert_eq!(app.get_transcript().matches("The player").count(), 0);
}

#[test]
fn story_receives_spot_gaze_and_device_position_inputs() {
    let inputs =
        "Tap(puddle), Press(puddle), Press(pot), Shake, ShakeEnd, Phone(Far), Phone(Closer),
        Phone(Left), Phone(Above), Look(pot), Stare(pot, 3), Peek(pot, Left), LookAway(pot)";
    let mut app = start_silent_story(&format!("(on: [{inputs}])"));
    let puddle = app.find_target("puddle");
    let pot = app.find_target("pot");
    app.tap_at(puddle + 30.0);
    app.trace_path(&[puddle], 1.0);
    app.trace_path(&[pot], 1.0);
    for is_shaking in [true, false] {
        app.is_shaking = is_shaking;
        app.run_for(1.5);
    }
    app.camera_rig_mut().move_aim(Vec2::new(0.3, 0.1));
    app.run_for(2.0);
    assert!(!app.get_transcript().contains("for 3.0 s"));
    app.run_for(2.0);
    let mut move_camera = |frame_count, [azimuth, elevation, distance]: [f32; 3]| {
        for _ in 0..frame_count {
            app.camera_rig_mut().steer(azimuth, elevation, distance);
            app.step_frame();
        }
        app.run_for(1.0);
    };
    move_camera(50, [-0.03, 0.0, 0.0]);
    move_camera(30, [0.0, 0.0, 0.027]);
    move_camera(30, [0.0, 0.0, -0.027]);
    for yaw in [0.45, -0.35] {
        app.camera_rig_mut().move_aim(Vec2::new(yaw, -0.2));
        app.run_for(1.5);
    }
    for _ in 0..45 {
        app.camera_rig_mut().steer(0.0, 0.02, 0.0);
        app.step_frame();
    }
    app.run_for(1.0);
    let transcript = app.get_transcript();
    let received_inputs: Vec<_> = (transcript
        .lines()
        .filter_map(|line| line.split_once("The player ")))
    .map(|parts| parts.1)
    .collect();
    assert_eq!(
        received_inputs,
        [
            "taps puddle",
            "presses puddle",
            "presses pot",
            "shakes the phone",
            "stops shaking the phone",
            "looks at pot",
            "looks at pot for 3.0 s",
            "peeks at pot from the left",
            "watches from the left",
            "is far away",
            "comes closer",
            "looks away from pot",
            "watches from above",
        ]
    );
}

#[test]
fn device_distance_is_reported_once_reaction_is_enabled() {
    let mut app =
        start_silent_story("(on: Tap(pot), then: Set(ready, true)), (on: Phone(Far), when: ready)");
    for _ in 0..30 {
        app.camera_rig_mut().steer(0.0, 0.0, 0.027);
        app.step_frame();
    }
    app.run_for(2.0);
    assert!(!app.get_transcript().contains("is far away"));
    app.tap_at(app.find_target("pot"));
    app.run_for(2.0);
    assert_eq!(app.get_transcript().matches("is far away").count(), 1);
}

#[test]
fn gestures_ending_during_gate_are_reported_after_it_closes() {
    let mut app = start_silent_story("(on: [LookAway(pot), ShakeEnd])");
    app.camera_rig_mut().move_aim(Vec2::new(0.3, 0.1));
    app.run_for(2.0);
    app.press_button(ButtonId::Drawer);
    app.is_shaking = true;
    app.run_for(0.7);
    app.press_button(ButtonId::ParentGate);
    app.is_shaking = false;
    app.camera_rig_mut().move_aim(Vec2::new(-0.5, 0.0));
    app.run_for(3.0);
    assert!(!app.get_transcript().contains("The player"));
    app.press_button(ButtonId::Close);
    app.run_for(1.0);
    for expected in ["stops shaking", "looks away from pot"] {
        assert_eq!(
            app.get_transcript().matches(expected).count(),
            1,
            "{expected}"
        );
    }
}

#[test]
fn character_faces_and_retreats_from_close_camera() {
    let mut app = start_silent_story("");
    let ann = app
        .resource::<StorySession>()
        .story()
        .objects
        .find("Ann")
        .unwrap();
    let initial_position = app.resource::<ObjectTransforms>()[ann]
        .transform
        .translation;
    for _ in 0..45 {
        app.camera_rig_mut().steer(-0.02, 0.0, -0.02);
        app.step_frame();
    }
    app.run_for(1.0);
    let transform = app.resource::<ObjectTransforms>()[ann].transform;
    let camera_direction = (app
        .resource::<ViewProjection>()
        .camera_transform
        .translation
        - initial_position)
        .xz()
        .normalize();
    assert!(
        (transform.translation - initial_position)
            .xz()
            .dot(camera_direction)
            < -0.06
    );
    assert!(transform.back().xz().dot(camera_direction) > 0.9);
}

#[test]
fn shake_arc_plays_with_captions_while_tracking_is_lost() {
    let mut app = TestApp::with_bears(1);
    app.run_for(3.0);
    app.camera_rig_mut().shake_offset = Vec2::splat(4.0);
    app.run_for(3.0);
    assert!(app.resource::<TrackingState>().is_lost());
    app.is_shaking = true;
    app.run_for(1.2);
    assert!(
        !app.resource::<TrackingState>().has_pose() && app.get_transcript().contains("Bees begins")
    );
    assert!(app.list_texts().contains(&"Bees! Run!".to_owned()));
    let pip = app
        .resource::<StorySession>()
        .story()
        .objects
        .find("Pip")
        .unwrap();
    assert_eq!(app.resource::<ObjectTransforms>()[pip].presence, 1.0);
}
