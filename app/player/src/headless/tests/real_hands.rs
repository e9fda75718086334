//! A real hand covers and strokes a toy, which reacts to it.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::real_scene::{FRAME_SECONDS, RealScene, create_hand};
use crate::ui::Demonstration;

const PEEKABOO: &str = "(Wait until Ann is covered.)\nAnn: Where am I? Can you find me anywhere?
(Wait until Ann is uncovered.)\nAnn: Boo!";

fn stroke_for(scene: &mut RealScene, seconds: f32) {
    for frame in 0..(seconds / FRAME_SECONDS) as u16 {
        let offset = 0.1 * (TAU * f32::from(frame) * FRAME_SECONDS).sin();
        scene.camera.foreground.hand = Some(create_hand(Vec2::new(0.08 + offset, -0.08)));
        scene.step_frame();
    }
}

#[test]
fn early_covering_and_uncovering_count_when_story_waits_for_them() {
    let rows = "(Wait 3 seconds.)\n(Wait until Ann is covered.)
(Wait 3 seconds.)\n(Wait until Ann is uncovered.)\nAnn: Boo!";
    let mut scene = RealScene::start("middle", rows);
    scene.hold_hand(Some(create_hand(Vec2::ZERO)), 1.2);
    assert_eq!(scene.count_lines("covers Ann"), 0);
    scene.run_for(1.5);
    assert_eq!(scene.count_lines("covers Ann"), 1);
    scene.hold_hand(None, 0.6);
    assert_eq!(scene.count_lines("uncovers Ann"), 0);
    scene.run_for(5.0);
    assert_eq!(scene.count_lines("Boo!"), 1);
}

#[test]
fn hand_over_head_covers_and_tracking_loss_does_not_uncover() {
    let mut scene = RealScene::start("middle", PEEKABOO);
    let mut hand = create_hand(Vec2::new(0.03, -0.06));
    hand.height = 0.36;
    scene.hold_hand(Some(hand), 1.5);
    scene.save_screenshot("hand-roof");
    assert_eq!(scene.count_lines("covers Ann"), 1);
    scene.lose_mat_for(5.0);
    scene.run_for(0.5);
    assert_eq!(scene.count_lines("uncovers Ann"), 0);
    scene.hold_hand(None, 0.6);
    assert_eq!(scene.count_lines("uncovers Ann"), 1);
}

#[test]
fn arm_over_toy_and_hand_on_other_mat_do_not_cover() {
    let mut scene = RealScene::start("middle", PEEKABOO);
    let mut hand = create_hand(Vec2::new(-0.5, -0.04));
    hand.azimuth = TAU / 4.0;
    scene.hold_hand(Some(hand), 3.0);
    assert_eq!(
        scene
            .phone
            .foreground
            .mask
            .sample_hand_coverage([0.0, 0.05, -0.13]),
        1.0
    );
    scene.phone.anchor.marker_index = 1;
    scene.hold_hand(Some(create_hand(Vec2::ZERO)), 1.5);
    assert_eq!(scene.count_lines("covers Ann"), 0);
}

#[test]
fn toy_watches_hand_ducks_and_pops_up() {
    let mut scene = RealScene::start("middle", "");
    for side in [-1.0, 1.0] {
        let mut hand = create_hand(Vec2::new(0.55 * side - 0.05, -0.05));
        hand.azimuth = 1.3 * side;
        scene.hold_hand(Some(hand), 1.0);
        scene.save_screenshot(&format!("hand-watching{side}"));
        let pose = scene.get_pose();
        assert!(pose.turn * side > 30.0 && pose.squash < 0.03, "{pose:?}");
    }
    scene.hold_hand(Some(create_hand(Vec2::ZERO)), 1.0);
    scene.save_screenshot("hand-ducking");
    assert!(scene.get_pose().squash > 0.2);
    scene.hold_hand(None, 0.27);
    assert!(scene.get_pose().squash < -0.03, "{:?}", scene.get_pose());
    scene.run_for(1.5);
    let pose = scene.get_pose();
    assert!(
        pose.squash.abs() < 0.02 && pose.turn.abs() < 5.0,
        "{pose:?}"
    );
}

#[test]
fn sad_toy_leans_into_stroke_which_story_receives() {
    let mut scene = RealScene::start("middle", "(Ann is sad.)\n(Wait until Ann is stroked.)");
    scene.run_for(1.0);
    assert!(scene.get_pose().smile < 0.0);
    stroke_for(&mut scene, 2.35);
    scene.save_screenshot("hand-leaning");
    let pose = scene.get_pose();
    assert!(
        pose.smile > 1.0 && pose.beam > 1.0 && pose.sway < -5.0,
        "{pose:?}"
    );
    assert_eq!(scene.count_lines("strokes Ann"), 1);
    scene.hold_hand(None, 1.5);
    assert!(scene.get_pose().smile < 0.0);
}

#[test]
fn rubbing_finger_strokes_and_taps_cover_and_uncover() {
    let mut scene = RealScene::start(
        "middle",
        &format!("(Wait until Ann is stroked.)\n{PEEKABOO}"),
    );
    scene.run_for(0.5);
    let centre = scene.phone.app.find_target("Ann");
    let path = [-1.0, 1.0, -1.0, 1.0].map(|side| centre + Vec2::X * 30.0 * side);
    scene.phone.app.trace_path(&path, 1.0);
    assert_eq!(scene.count_lines("strokes Ann"), 1);
    assert!(scene.get_pose().beam > 0.3);
    for line in ["Where am I?", "Boo!"] {
        scene.run_for(4.0);
        assert_eq!(scene.count_lines(line), 0);
        scene.phone.app.tap_at(centre);
        scene.run_for(0.2);
        assert_eq!(scene.count_lines(line), 1);
    }
}

#[test]
fn hints_demonstrate_each_real_input_on_its_target() {
    let inputs = [
        ("cover", "Ann is covered"),
        ("uncover", "Ann is uncovered"),
        ("stroke", "Ann is stroked"),
        ("set", "the block is set on middle"),
        ("lift", "the block is taken off middle"),
    ];
    let rows = inputs.map(|(_, input)| format!("(Wait until {input}.)"));
    let mut scene = RealScene::start("left", &rows.join("\n"));
    scene.run_for(0.2);
    for (index, (name, _)) in inputs.into_iter().enumerate() {
        let app = &mut scene.phone.app;
        app.skip_until(|session| {
            (session.hints.hint())
                .is_some_and(|hint| hint.level == picnic_story::HintLevel::Demonstrate)
        });
        let Some(Demonstration::Hand(_, (centre, _))) = app.get_demonstration() else {
            panic!("{name}: {:?}", app.get_demonstration());
        };
        let expected_centre = app.find_target(["Ann", "Ann", "Ann", "middle", "block"][index]);
        assert!(centre.distance(expected_centre) < 1.0, "{name}: {centre}");
        for step in 0..2 {
            scene.run_for(0.6);
            scene.save_screenshot(&format!("hint-{name}-{step}"));
        }
        scene.phone.app.tap_at(expected_centre);
        scene.run_for(1.0);
    }
    assert_eq!(scene.count_lines("takes block off middle"), 1);
}
