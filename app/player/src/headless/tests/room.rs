//! Looks into the room with a camera: the arrows there and back, and the route by tapping.

use bevy::prelude::*;

use super::scripted_phone::ScriptedPhone;
use super::test_app::TestApp;
use super::test_support::stories::{load_story_assets, read_story_files};
use crate::ui::{ArrowTarget, Demonstration};

const LOST_BALL_POSITION: Vec3 = Vec3::new(1.2, 0.05, 0.05);

/// Throws the football to Pip twice, and waits for the request to find it.
pub fn lose_ball(app: &mut TestApp) {
    for expected_line in ["the player catches football", "Can you find it?"] {
        app.run_for(1.0);
        app.trace_path(&[app.find_target("football"), app.find_target("Pip")], 0.5);
        app.wait_for_transcript(expected_line);
    }
    app.run_for(1.0);
    let arrow = app.get_arrow().unwrap();
    assert!(matches!(arrow.target, ArrowTarget::Look(_)) && arrow.direction.x > 0.9);
}

fn start_with_lost_ball() -> ScriptedPhone {
    let mut phone = ScriptedPhone::start(load_story_assets("bears", read_story_files("bears")));
    lose_ball(&mut phone.app);
    phone
}

#[test]
fn ball_is_found_with_extended_pose_and_arrow_leads_back() {
    let mut phone = start_with_lost_ball();
    phone.aim_at(LOST_BALL_POSITION + Vec3::X * 0.15);
    phone.is_mat_measured = false;
    phone.run_for(1.5);
    assert!(phone.app.get_transcript().contains("looks at football"));
    assert!(phone.app.get_arrow().is_none() && phone.app.has_text_containing("You found it!"));
    phone.app.wait_for_transcript("What sharp eyes");
    phone.run_for(1.0);
    let arrow = phone.app.get_arrow().unwrap();
    assert!(arrow.target == ArrowTarget::Mat && arrow.direction.x < -0.8);
    assert!(!phone.app.find_text_bounds("What").contains(arrow.centre));
    phone.aim_at_mat();
    phone.run_for(0.1);
    assert!(phone.app.get_arrow().is_none());
}

#[test]
fn tracking_loss_during_search_offers_tap_on_arrow() {
    let mut phone = start_with_lost_ball();
    (phone.has_anchor, phone.is_mat_measured) = (false, false);
    phone.run_for(3.0);
    assert!(phone.app.has_text_containing("Where did the mat go?"));
    (phone.has_anchor, phone.is_mat_measured) = (true, true);
    phone.run_for(3.0);
    phone.app.save_screenshot("room-tap-offer");
    let Some(Demonstration::Touch { path, .. }) = phone.app.get_demonstration() else {
        panic!(
            "expected a tap demonstration after:\n{}",
            phone.app.get_transcript()
        );
    };
    assert_eq!(path, [phone.app.get_arrow().unwrap().centre]);
    phone.app.tap_at(path[0]);
    phone.app.wait_for_transcript("LostBall is over");
}

#[test]
fn arrow_points_to_mat_behind_camera() {
    let mut phone = ScriptedPhone::start(load_story_assets("bears", read_story_files("bears")));
    for (target, expected) in [
        (Vec3::new(0.0, 3.0, 0.5), Vec2::Y),
        (Vec3::new(-2.0, 0.0, 3.0), Vec2::X),
    ] {
        phone.aim_at(target);
        phone.run_for(1.5);
        let arrow = phone.app.get_arrow().unwrap();
        assert!(
            arrow.target == ArrowTarget::Mat && arrow.direction.dot(expected) > 0.5,
            "{arrow:?}"
        );
    }
}
