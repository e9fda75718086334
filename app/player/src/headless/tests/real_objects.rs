//! Real objects: their story inputs, and characters that walk round, hide behind and climb them.

use bevy::prelude::*;

use super::real_scene::{RealScene, create_block};
use crate::scene::Scenery;

const BLOCK_CENTRE: [f32; 2] = [0.03, 0.07];
const SET_AND_TAKE_OFF: &str =
    "(Wait until the block is set on middle.)\n(Wait until the block is taken off middle.)";

/// Returns Ann's position in each frame until the transcript has `text`. A screenshot called `name`
/// is saved every 15 frames.
fn record_positions_until(scene: &mut RealScene, text: &str, name: Option<&str>) -> Vec<Vec3> {
    let mut positions = Vec::new();
    while scene.count_lines(text) == 0 {
        assert!(
            positions.len() < 900,
            "{}",
            scene.phone.app.get_transcript()
        );
        scene.phone.app.step_frame();
        positions.push(scene.get_position());
        if let Some(name) = name.filter(|_| positions.len().is_multiple_of(15)) {
            scene.save_screenshot(&format!("{name}-{:03}", positions.len()));
        }
    }
    positions
}

#[test]
fn early_block_replaces_prop_until_it_is_taken_off() {
    let mut scene = RealScene::start("left", &format!("(Wait 4 seconds.)\n{SET_AND_TAKE_OFF}"));
    scene.set_blocks(&[create_block(BLOCK_CENTRE)], 2.0);
    assert_eq!(scene.count_lines("sets block on middle"), 0);
    scene.run_for(2.0);
    assert_eq!(scene.count_lines("sets block on middle"), 1);
    assert_eq!(scene.get_transform("block").presence, 0.0);

    scene.lose_mat_for(3.0);
    scene.set_blocks(&[], 0.4);
    scene.set_blocks(&[create_block([0.08, 0.03])], 1.0);
    assert_eq!(scene.count_lines("takes block off"), 0);
    scene.set_blocks(&[], 1.5);
    assert_eq!(scene.count_lines("takes block off middle"), 1);
    assert_eq!(scene.get_transform("block").presence, 1.0);
}

#[test]
fn distant_block_gives_no_input_and_folds_scenery() {
    let mut scene = RealScene::start("left", SET_AND_TAKE_OFF);
    let get_rise = |scene: &RealScene| {
        (scene.phone.app.resource::<Scenery>().find_state("fox"))
            .unwrap()
            .rise
    };
    scene.run_for(2.0);
    assert!(get_rise(&scene) > 0.9);
    scene.set_blocks(&[create_block([0.33, 0.2])], 1.5);
    assert_eq!(
        (get_rise(&scene), scene.count_lines("sets block")),
        (0.0, 0)
    );
}

#[test]
fn character_walks_round_block_in_story_time() {
    let rows = "(Wait 2 seconds.)\n(Ann walks to right.)\nAnn: Arrived.";
    let block = create_block([0.0, 0.06]);
    let [straight_path, bent_path] = [&[][..], &[block]].map(|blocks| {
        let mut scene = RealScene::start("left", rows);
        scene.set_blocks(blocks, 1.0);
        record_positions_until(&mut scene, "Arrived", blocks.first().map(|_| "round"))
    });
    let compute_clearance = |path: &[Vec3]| {
        (path
            .iter()
            .map(|position| block.shape.compute_footprint_distance(position.xz().into())))
        .fold(f32::MAX, f32::min)
    };
    assert!(compute_clearance(&straight_path) < 0.0);
    assert!(compute_clearance(&bent_path) > 0.08, "{bent_path:?}");
    assert!(
        straight_path
            .last()
            .unwrap()
            .distance(*bent_path.last().unwrap())
            < 0.02
    );
}

#[test]
fn character_steps_aside_from_block_and_returns() {
    let mut scene = RealScene::start("middle", "");
    let (block, start) = (create_block([0.0, 0.05]), scene.get_position());
    scene.set_blocks(&[block], 1.0);
    scene.save_screenshot("aside");
    let distance = block
        .shape
        .compute_footprint_distance(scene.get_position().xz().into());
    assert!((0.08..0.14).contains(&distance), "{distance}");
    scene.set_blocks(&[], 1.0);
    assert!(scene.get_position().distance(start) < 0.01);
}

#[test]
fn character_climbs_crosses_and_hides_behind_real_block() {
    let rows = "(Wait until the block is set on middle.)\n(Ann walks to the bridge.)\nAnn: On top.
(Ann walks to right.)\nAnn: Across.\n(Ann walks to the hideout.)\nAnn: Hidden.";
    let mut scene = RealScene::start("left", rows);
    let block = create_block(BLOCK_CENTRE);
    scene.set_blocks(&[block], 0.4);
    let mut path = record_positions_until(&mut scene, "On top", Some("climb"));
    scene.run_for(0.3);
    scene.save_screenshot("climb-top");
    let top = Vec2::from(BLOCK_CENTRE).extend(block.shape.height).xzy();
    assert!(
        scene.get_position().distance(top) < 0.01,
        "{}",
        scene.get_position()
    );

    path.extend(record_positions_until(&mut scene, "Hidden", None));
    for position in path {
        let distance = block.shape.compute_footprint_distance(position.xz().into());
        assert!(
            distance > 0.0 || position.y > 0.9 * top.y,
            "{position} is in the block"
        );
        assert!(
            distance < 0.2 || position.y < 0.01,
            "{position} is in the air"
        );
    }
    scene.run_for(0.5);
    scene.save_screenshot("hiding");
    let offset = scene.get_position() - top.with_y(0.0);
    assert!(
        offset.x.abs() < 0.06 && (-0.2..-0.12).contains(&offset.z),
        "{offset}"
    );
    assert!(scene.get_pose().sit > 0.9);
}

#[test]
fn tap_sets_toy_block_which_character_climbs() {
    let rows = "(Wait until the block is set on middle.)\n(Ann walks to the bridge.)\nAnn: On top.";
    let mut scene = RealScene::start("left", rows);
    scene.run_for(0.5);
    let app = &mut scene.phone.app;
    app.tap_at(app.find_target("block"));
    let path = record_positions_until(&mut scene, "On top", None);
    scene.run_for(0.3);
    scene.save_screenshot("climb-toy");
    assert!(
        path.iter()
            .all(|position| position.x > -0.2 || position.y == 0.0)
    );
    assert!(
        (0.08..0.09).contains(&scene.get_position().y),
        "{}",
        scene.get_position()
    );
    assert_eq!(scene.get_transform("block").presence, 1.0);
}
