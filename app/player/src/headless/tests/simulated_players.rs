//! Simulated players that use only what is on the screen.

use bevy::prelude::*;
use picnic_vision::SimulatedHand;

use super::test_app::TestApp;
use super::test_support::stories::SCREEN_SIZE;
use crate::input::{ButtonId, HitTargets};
use crate::session::{Hints, StorySession};
use crate::tracking::ViewProjection;
use crate::ui::{Demonstration, HandMotion};

/// The limit on story time for two plays, each beyond a child's attention span.
const TIMEOUT_SECONDS: f64 = 2.0 * 15.0 * 60.0;

/// Moves the camera's aim one step toward `screen_position`.
fn turn_camera_toward(app: &mut TestApp, screen_position: Vec2) {
    let direction = (screen_position - SCREEN_SIZE / 2.0).normalize_or_zero();
    app.camera_rig_mut()
        .move_aim(0.01 * Vec2::new(direction.x, -direction.y));
}

/// Holds a simulated hand in front of `screen_position`.
fn move_hand_to(app: &mut TestApp, screen_position: Vec2) {
    let hand = SimulatedHand::default();
    let centre =
        (app.resource::<ViewProjection>()).unproject_at_height(screen_position, hand.height);
    app.camera_rig_mut().foreground.hand = centre.map(|centre| SimulatedHand {
        centre: centre.into(),
        ..hand
    });
}

#[test]
fn following_hints_reaches_every_arc_and_ending() {
    let mut app = TestApp::with_bears(1);
    while !app.has_ended() || !app.list_unplayed_arcs().is_empty() {
        if let Some(restart_button) = app.find_button(ButtonId::Restart) {
            app.tap_at(restart_button);
            // The child sits back for the next play.
            *app.camera_rig_mut() = default();
        }
        app.camera_rig_mut().foreground.hand = None;
        match app.get_demonstration() {
            Some(Demonstration::Touch { path, seconds }) => app.trace_path(&path, seconds),
            Some(Demonstration::Shake) => {
                app.is_shaking = true;
                app.run_for(1.2);
                app.is_shaking = false;
            }
            Some(Demonstration::Walk(direction)) => {
                app.camera_rig_mut().steer(0.025 * direction, 0.0, 0.0)
            }
            Some(Demonstration::MoveDevice(direction)) => {
                // The child turns back to the characters, after looking at the mat's edge.
                let face_centre = app.resource::<ViewProjection>().project(0.13 * Vec3::Y);
                turn_camera_toward(&mut app, face_centre);
                app.camera_rig_mut()
                    .steer(0.0, 0.02 * direction.y, -0.02 * direction.x)
            }
            // The simulated table has nothing beside the mat to track.
            Some(Demonstration::Aim(_)) if let Some(arrow) = app.get_arrow() => {
                app.tap_at(arrow.centre)
            }
            Some(Demonstration::Aim(position)) => turn_camera_toward(&mut app, position),
            Some(Demonstration::Hand(HandMotion::Cover, (centre, _))) => {
                move_hand_to(&mut app, centre)
            }
            Some(Demonstration::Hand(HandMotion::Stroke, (centre, radius))) => {
                let sweep = (6.0 * app.elapsed_seconds()).sin() as f32;
                move_hand_to(&mut app, centre + Vec2::X * radius * (0.5 + 0.7 * sweep))
            }
            Some(Demonstration::Hand(..)) | None => {}
        }
        app.step_frame();
        assert!(
            app.elapsed_seconds() < TIMEOUT_SECONDS,
            "{}",
            app.get_transcript()
        );
    }
    let transcript = app.get_transcript();
    // No demonstration fell back to the tap hint.
    assert!(!transcript.contains("Just tap here"), "{transcript}");
    for expected_input in [
        "throws",
        "shakes",
        "draws flower",
        "peeks at",
        "is near",
        "puts down",
    ] {
        assert!(
            transcript.contains(expected_input),
            "{expected_input}:\n{transcript}"
        );
    }
}

/// Taps where the hint glove taps, and a random toy at the start and occasionally afterwards. Never
/// opens the drawer.
fn play_by_tapping(app: &mut TestApp, mut after_step: impl FnMut(&mut TestApp)) {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut has_reached_ending = false;
    let mut random_tap_count = 12;
    while !has_reached_ending || !app.list_unplayed_arcs().is_empty() {
        has_reached_ending |= app.has_ended();
        let targets = app.resource::<HitTargets>().targets().iter();
        let toys: Vec<_> = targets
            .filter(|target| !target.name.starts_with('('))
            .collect();
        let position = match (app.find_button(ButtonId::Restart), app.get_demonstration()) {
            (Some(restart_button), _) => Some(restart_button),
            (_, Some(Demonstration::Touch { path, .. })) => Some(path[0]),
            _ if random_tap_count > 0 => rng.choice(toys).map(|target| target.centre.into()),
            _ => None,
        };
        random_tap_count = if rng.u8(..40) == 0 {
            1
        } else {
            0.max(random_tap_count - 1)
        };
        if let Some(position) = position {
            app.tap_at(position + 30.0 * (Vec2::new(rng.f32(), rng.f32()) - 0.5));
        }
        app.run_for(2.0);
        after_step(app);
        assert!(
            app.elapsed_seconds() < TIMEOUT_SECONDS,
            "{}",
            app.get_transcript()
        );
    }
}

#[test]
fn tapping_alone_reaches_every_arc_and_ending() {
    let mut app = TestApp::with_bears(2);
    play_by_tapping(&mut app, |_| {});
    assert!(app.max_peak > 0.1);
}

#[test]
fn muted_playthrough_captions_every_line() {
    let mut app = TestApp::with_bears(3);
    app.run_for(1.0);
    app.change_settings(&[ButtonId::Captions, ButtonId::Volume(0)]);
    app.max_peak = 0.0;
    let mut caption_count = 0;
    play_by_tapping(&mut app, |app| {
        let session = app.resource::<StorySession>();
        let speech = app
            .resource::<Hints>()
            .get_current_speech(session)
            .filter(|speech| speech.timer.progress(0.0) > 0.15);
        if let Some(line) = speech.map(|speech| session.story().line_text(speech.line).to_owned()) {
            assert!(app.list_texts().contains(&line), "{line}");
            caption_count += 1;
        }
    });
    assert_eq!(app.max_peak, 0.0);
    assert!(caption_count > 20, "{caption_count}");
}
