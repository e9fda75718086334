//! The simulated hand and blocks agree with their ground truth.

use picnic_vision::{RestingObject, SimulatedBlock, SimulatedForeground, SimulatedHand};

use crate::fixture::{FRAME_SIZE, TrackingFixture, compute_distance, create_viewpoint};

#[test]
fn the_true_mask_marks_the_pixels_of_the_hand_and_the_block() {
    let (mut fixture, mut rng) = (TrackingFixture::new(), fastrand::Rng::with_seed(1));
    for _ in 0..4 {
        let viewpoint = create_viewpoint(1.4, 60.0 * rng.f32(), 360.0 * rng.f32());
        let hand = SimulatedHand {
            centre: [0.2 * rng.f32(), 0.1],
            height: 0.15 + 0.1 * rng.f32(),
            colour: [255, 0, 0],
            ..SimulatedHand::default()
        };
        let shape = RestingObject {
            id: 1,
            centre: [-0.3, 0.1],
            half_size: [0.08, 0.05],
            yaw: 3.0 * rng.f32(),
            height: 0.08,
        };
        let colour = [0, 0, 255];
        fixture.camera.foreground = SimulatedForeground {
            hand: Some(hand),
            blocks: vec![SimulatedBlock { shape, colour }],
        };
        fixture.render_frame(&viewpoint, &[]);
        let truth = fixture.camera.compute_true_foreground(&viewpoint, 1);

        for (texel, [red, green, blue, _]) in
            (truth.mask.texels.iter()).zip(fixture.frame.rgba.as_chunks().0)
        {
            match (texel.coverage, texel.is_hand) {
                (255, true) => assert!(*green <= 1 && *blue <= 1 && *red > 100),
                (255, false) => assert!(*green <= 1 && *red <= 1 && *blue > 100),
                (0, _) => assert!(*green > 1),
                _ => {}
            }
        }
        assert_eq!(truth.mask.size, [FRAME_SIZE.0, FRAME_SIZE.1]);
        let project_point = |point| fixture.project_ground_truth(&viewpoint, point);
        let palm = [hand.centre[0], hand.centre[1], -hand.height];
        assert!(compute_distance(project_point(truth.hands[0].palm), project_point(palm)) < 0.1);
        assert_eq!(truth.mask.sample_hand_coverage(truth.hands[0].palm), 1.0);
        let [column, row] = project_point([-0.3, 0.1, -shape.height]);
        assert_eq!(
            truth.mask.get_texel(column as u32, row as u32).coverage,
            255
        );
    }
}
