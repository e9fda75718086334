//! The mask of a hand, and the things that must not be taken for one.

use std::f32::consts::TAU;

use picnic_vision::{
    CardPlacement, Foreground, Frame, MarkerImage, SimulatedCamera, SimulatedHand, Tracker,
    TrackerOptions,
};

use crate::fixture::{HONEY, MEADOW, compute_distance, create_viewpoint, load_marker};
use crate::foreground_fixture::{
    ForegroundScene, SKIN_COLOURS, count_covered_texels, create_reaching_hand, edit_meadow,
};

/// Films the empty mat and then a hand that reaches for its centre. Returns the last foreground.
fn reach_for_centre(scene: &mut ForegroundScene, colour: [u8; 3]) -> Foreground {
    scene.fixture.camera.foreground.hand = None;
    scene.run_frames(12);
    let mut foreground = Foreground::default();
    for step in 0..=16 {
        scene.fixture.camera.foreground.hand = Some(create_reaching_hand(step, colour));
        foreground = scene.run_frame();
    }
    foreground
}

/// Returns the meadow with four patches of crayon. One is faint, and one crosses its edge.
fn create_crayoned_meadow() -> MarkerImage {
    let patches = [
        ([-0.25, 0.0], [200, 30, 40]),
        ([0.05, 0.0], [215, 190, 150]),
        ([0.3, -0.15], [40, 50, 170]),
        ([-0.1, 0.33], [30, 30, 30]),
    ];
    edit_meadow(|position @ [x, y], colour| {
        let is_on_stroke = (60.0 * (x + 2.0 * y)).sin() > -0.5;
        let patch = patches
            .iter()
            .find(|(centre, _)| compute_distance(*centre, position) < 0.1);
        patch
            .filter(|_| is_on_stroke)
            .map_or(colour, |&(_, crayon_colour)| crayon_colour)
    })
}

#[test]
fn hand_of_every_skin_tone_is_masked_on_and_beyond_mat() {
    let grey_print = edit_meadow(|_, [red, green, blue]| [red / 4 + green / 2 + blue / 4; 3]);
    for (case, print, tint) in [
        ("daylight", &*MEADOW, [1.0; 3]),
        ("lamp", &*MEADOW, [0.5, 0.4, 0.28]),
        ("grey print", &grey_print, [0.9; 3]),
    ] {
        let mut scene = ForegroundScene::new(print);
        scene.light = Some(Box::new(move |_, colour| {
            [0, 1, 2].map(|channel| colour[channel] * tint[channel])
        }));
        for colour in SKIN_COLOURS {
            let foreground = reach_for_centre(&mut scene, colour);
            let iou = scene.measure_iou(&foreground);
            assert!(iou > 0.85, "{case}, skin {colour:?}: IoU {iou}");
            assert_eq!(
                (foreground.hands.len(), foreground.objects.len()),
                (1, 0),
                "{case}, skin {colour:?}"
            );
        }
    }
}

#[test]
fn hand_has_tip_and_hides_toy_under_it() {
    let mut scene = ForegroundScene::new(&MEADOW);
    let actual = reach_for_centre(&mut scene, SKIN_COLOURS[2]);
    let (hand, expected) = (actual.hands[0], scene.compute_truth(&actual).hands[0]);
    for (point, expected_point, tolerance) in [
        (hand.tip, expected.tip, 0.06),
        (hand.palm, expected.palm, 0.08),
    ] {
        let error = compute_distance([point[0], point[1]], [expected_point[0], expected_point[1]]);
        assert!(error < tolerance, "{hand:?}, expected {expected:?}");
    }
    assert_eq!(actual.mask.sample_hand_coverage(expected.palm), 1.0);
    assert_eq!(actual.mask.sample_hand_coverage([-0.3, 0.0, -0.1]), 0.0);
}

#[test]
fn mask_of_resting_hand_is_soft_and_steady() {
    let mut scene = ForegroundScene::new(&MEADOW);
    scene.orbit_step = 0.0;
    let first = reach_for_centre(&mut scene, SKIN_COLOURS[3]);
    let partial_count = (first.mask.texels.iter())
        .filter(|texel| (32..224).contains(&texel.coverage))
        .count();
    assert!(partial_count > 100, "{partial_count}");
    let mut previous = scene.run_frames(3).mask;
    for index in 0..90 {
        let foreground = scene.run_frame();
        let texels = (0..135).flat_map(|row| (0..240).map(move |column| (column, row)));
        let flipped_count = texels
            .filter(|&(x, y)| {
                foreground
                    .mask
                    .get_texel(x, y)
                    .coverage
                    .abs_diff(previous.get_texel(x, y).coverage)
                    > 127
            })
            .count();
        assert!(
            100 * flipped_count < count_covered_texels(&foreground),
            "frame {index}: {flipped_count} texels"
        );
        assert_eq!(
            (foreground.hands.len(), foreground.objects.len()),
            (1, 0),
            "frame {index}"
        );
        previous = foreground.mask;
    }
}

#[test]
fn hand_that_is_there_from_start_is_masked_once_it_moves() {
    let mut scene = ForegroundScene::new(&MEADOW);
    let mut hand = create_reaching_hand(16, SKIN_COLOURS[1]);
    for _ in 0..30 {
        hand.centre[0] -= 0.01;
        scene.fixture.camera.foreground.hand = Some(hand);
        scene.run_frame();
    }
    let foreground = scene.run_frame();
    let iou = scene.measure_iou(&foreground);
    assert!(
        iou > 0.6
            && foreground
                .mask
                .sample_hand_coverage(scene.compute_truth(&foreground).hands[0].palm)
                == 1.0,
        "IoU {iou}"
    );
}

#[test]
fn shadows_and_glare_are_not_masked() {
    let mut scene = ForegroundScene::new(&MEADOW);
    scene.run_frames(8);
    let mut rng = fastrand::Rng::with_seed(7);
    for case_index in 0..24 {
        let centre = [250.0 + 460.0 * rng.f32(), 150.0 + 240.0 * rng.f32()];
        let (radius, strength) = (40.0 + 90.0 * rng.f32(), 0.25 + 0.35 * rng.f32());
        // Shadows have edges from hard to soft. Glare fades over its whole radius.
        let (target, penumbra, strength) = match case_index % 2 {
            0 => ([0.0, 0.0, 8.0], 3.0 + 30.0 * rng.f32(), strength),
            _ => ([255.0; 3], radius, 1.6 * strength),
        };
        scene.light = Some(Box::new(move |[x, y], colour| {
            let distance = ((x - centre[0]).powi(2) + (y - centre[1]).powi(2)).sqrt();
            let weight = strength * ((radius - distance) / penumbra).clamp(0.0, 1.0);
            [0, 1, 2].map(|channel| colour[channel] + (target[channel] - colour[channel]) * weight)
        }));
        scene.assert_empty_frames(3, &format!("case {case_index}"));
    }
}

#[test]
fn old_crayon_is_not_masked_even_beside_hand() {
    let mut scene = ForegroundScene::new(&create_crayoned_meadow());
    scene.orbit_step = 0.5;
    scene.assert_empty_frames(50, "crayon");
    let foreground = reach_for_centre(&mut scene, SKIN_COLOURS[1]);
    let iou = scene.measure_iou(&foreground);
    assert!(iou > 0.85, "IoU {iou}");
}

#[test]
fn known_and_unknown_cards_are_not_masked() {
    let unknown_card = Box::leak(Box::new(load_marker("orchard")));
    for (case, marker) in [("known card", &*HONEY), ("unknown card", unknown_card)] {
        let mut scene = ForegroundScene::new(&MEADOW);
        scene.run_frames(8);
        scene.cards.push(CardPlacement {
            marker,
            centre: [-0.2, 0.05],
            width: 0.25,
            rotation: 0.3,
        });
        scene.run_frames(12);
        scene.assert_empty_frames(30, case);
    }
}

#[test]
fn frame_without_colour_has_no_mask() {
    let mut scene = ForegroundScene::new(&MEADOW);
    reach_for_centre(&mut scene, SKIN_COLOURS[0]);
    scene.fixture.frame.chroma.clear();
    let result = scene.fixture.track_frame();
    assert!(result.poses[0].is_some() && result.foreground.mask.texels.is_empty());
}

#[test]
fn photograph_of_any_size_and_viewpoint_has_mask_on_hand() {
    let mut rng = fastrand::Rng::with_seed(11);
    let mut tracker =
        Tracker::new(std::slice::from_ref(&MEADOW), TrackerOptions::default()).unwrap();
    for _ in 0..10 {
        let [width, height] = [rng.u32(400..1400), rng.u32(400..1000)];
        let viewpoint =
            create_viewpoint(1.0 + 0.5 * rng.f32(), 50.0 * rng.f32(), 360.0 * rng.f32());
        let (mut camera, mut frame) = (
            SimulatedCamera::new(&MEADOW, width, height),
            Frame::default(),
        );
        camera.foreground.hand = Some(SimulatedHand {
            azimuth: TAU * rng.f32(),
            ..SimulatedHand::default()
        });
        camera.render_frame(&viewpoint, &[], &mut frame);
        let mask = &tracker.track_still_image(&frame).foreground.mask;
        let case = format!("{width}x{height}, {viewpoint:?}");
        assert_eq!(
            mask.texels.len() as u32,
            mask.size[0] * mask.size[1],
            "{case}"
        );
        for (axis, side) in [width, height].into_iter().enumerate() {
            assert!(
                mask.origin[axis] + mask.size[axis] <= side.div_ceil(mask.texel_size),
                "{case}"
            );
        }
        let expected = camera
            .compute_true_foreground(&viewpoint, mask.texel_size)
            .mask;
        let (mut masked_count, mut hand_count) = (0, 0);
        for (index, _) in (0..)
            .zip(&mask.texels)
            .filter(|(_, texel)| texel.coverage > 127)
        {
            let [x, y] = [index % mask.size[0], index / mask.size[0]];
            masked_count += 1;
            hand_count += u32::from(
                expected
                    .get_texel(mask.origin[0] + x, mask.origin[1] + y)
                    .coverage
                    > 127,
            );
        }
        assert!(
            hand_count > 1000 && 5 * hand_count > 4 * masked_count,
            "{case}: {hand_count} of {masked_count} masked texels are on the hand"
        );
    }
}
