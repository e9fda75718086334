//! The footprints, heights and depths of things that rest on the mat.

use picnic_vision::{MaskTexel, SimulatedHand};

use crate::fixture::{MEADOW, compute_distance, create_viewpoint};
use crate::foreground_fixture::{
    ForegroundScene, SKIN_COLOURS, count_covered_texels, create_block, edit_meadow,
};

const RED: [u8; 3] = [205, 55, 45];

#[test]
fn random_blocks_are_located_measured_and_removed() {
    let mut scene = ForegroundScene::new(&MEADOW);
    let mut rng = fastrand::Rng::with_seed(3);
    scene.run_frames(8);
    for colour in [
        RED,
        [40, 90, 200],
        [240, 205, 60],
        [70, 150, 70],
        [222, 186, 140],
        [238; 3],
        [45; 3],
        [150; 3],
    ] {
        let mut block = create_block(
            [0.6 * rng.f32() - 0.3, 0.3 * rng.f32() - 0.1],
            0.1 + 0.06 * rng.f32(),
            colour,
        );
        block.shape.yaw = 1.5 * rng.f32();
        block.shape.half_size[0] *= 1.0 + 0.3 * rng.f32();
        scene.fixture.camera.foreground.blocks = vec![block];
        let foreground = scene.run_frames(10);
        let (iou, expected) = (scene.measure_iou(&foreground), block.shape);
        let [object] = foreground.objects[..] else {
            panic!("{:?}, expected {block:?}", foreground.objects)
        };
        let is_close = compute_distance(object.centre, expected.centre) < 0.03
            && (object.height - expected.height).abs() < 0.05;
        assert!(
            is_close && iou > 0.85 && foreground.hands.is_empty(),
            "{object:?}, expected {block:?}; IoU {iou}"
        );
        scene.fixture.camera.foreground.blocks.clear();
        let foreground = scene.run_frames(9);
        assert_eq!(
            (foreground.objects.len(), count_covered_texels(&foreground)),
            (0, 0),
            "{block:?}"
        );
    }
}

#[test]
fn block_on_plain_part_of_print_is_found() {
    let print = edit_meadow(|position, colour| {
        if compute_distance(position, [0.0; 2]) < 0.25 {
            [170, 205, 235]
        } else {
            colour
        }
    });
    let mut scene = ForegroundScene::with_marker(&print, &print);
    scene.run_frames(8);
    scene.fixture.camera.foreground.blocks = vec![create_block([0.0, 0.05], 0.12, RED)];
    let foreground = scene.run_frames(10);
    assert!(
        foreground.objects.len() == 1 && scene.measure_iou(&foreground) > 0.85,
        "{:?}",
        foreground.objects
    );
}

#[test]
fn block_has_its_own_depth() {
    let mut scene = ForegroundScene::new(&MEADOW);
    scene.run_frames(8);
    scene.fixture.camera.foreground.blocks = vec![create_block([0.1, 0.0], 0.16, RED)];
    let foreground = scene.run_frames(10);
    let expected = scene.compute_truth(&foreground).mask;
    let covered_texels = (0..)
        .zip(&expected.texels)
        .filter(|(_, texel)| texel.coverage == 255);
    let errors: Vec<f32> = covered_texels
        .map(|(index, texel)| {
            let actual = foreground
                .mask
                .get_texel(index % expected.size[0], index / expected.size[0]);
            assert!(!actual.is_hand);
            f32::from(actual.depth.abs_diff(texel.depth)) * MaskTexel::DEPTH_UNIT
        })
        .collect();
    assert!(
        errors.len() > 300 && errors.iter().all(|&error| error < 0.07),
        "{errors:?}"
    );
}

#[test]
fn block_that_is_there_from_start_is_found_by_parallax() {
    let mut scene = ForegroundScene::new(&MEADOW);
    scene.fixture.camera.foreground.blocks = vec![create_block([-0.15, 0.05], 0.14, RED)];
    scene.orbit_step = 0.7;
    let foreground = scene.run_frames(40);
    assert_eq!(foreground.objects.len(), 1);
    assert!(
        compute_distance(foreground.objects[0].centre, [-0.15, 0.05]) < 0.03,
        "{:?}",
        foreground.objects
    );
    assert!(scene.measure_iou(&foreground) > 0.85);
}

#[test]
fn carried_block_is_no_object_until_hand_leaves() {
    let mut scene = ForegroundScene::new(&MEADOW);
    scene.run_frames(8);
    for step in 0..50_u8 {
        let hand_y = 0.15 + 0.04 * f32::from(step.abs_diff(20));
        let block_y = if step < 20 { hand_y - 0.2 } else { -0.05 };
        let foreground = &mut scene.fixture.camera.foreground;
        foreground.hand = Some(SimulatedHand {
            centre: [0.0, hand_y],
            azimuth: 0.2,
            height: 0.16,
            colour: SKIN_COLOURS[3],
            ..SimulatedHand::default()
        });
        foreground.blocks = vec![create_block([0.0, block_y], 0.12, RED)];
        let objects = scene.run_frame().objects;
        assert!(step > 20 || objects.is_empty(), "step {step}: {objects:?}");
    }
    let objects = scene.run_frame().objects;
    assert!(
        objects.len() == 1 && compute_distance(objects[0].centre, [0.0, -0.05]) < 0.03,
        "{objects:?}"
    );
}

#[test]
fn object_keeps_its_id_under_hand_and_out_of_view() {
    let mut scene = ForegroundScene::new(&MEADOW);
    scene.run_frames(8);
    scene.fixture.camera.foreground.blocks = vec![create_block([0.3, 0.0], 0.12, RED)];
    let id = scene.run_frames(10).objects[0].id;
    let assert_same_object = |scene: &mut ForegroundScene, case: &str| {
        let objects = scene.run_frame().objects;
        let is_same = matches!(objects[..], [object] if object.id == id && compute_distance(object.centre, [0.3, 0.0]) < 0.03);
        assert!(is_same, "{case}: {objects:?}");
    };
    for step in 0..40_u8 {
        let centre = [0.3, 0.1 + 0.04 * f32::from(step.abs_diff(20))];
        scene.fixture.camera.foreground.hand = Some(SimulatedHand {
            centre,
            height: 0.2,
            azimuth: 0.1,
            ..SimulatedHand::default()
        });
        assert_same_object(&mut scene, "under a hand");
    }
    scene.fixture.camera.foreground.hand = None;
    for step in 0..60_u8 {
        let fraction = (f32::from(step) / 40.0).min(1.0);
        scene.viewpoint = create_viewpoint(1.4 - 0.8 * fraction, 42.0, 0.0);
        scene.viewpoint.target[0] = -0.3 * fraction;
        assert_same_object(&mut scene, "out of view");
    }
}
