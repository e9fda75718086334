//! The stage takes the room's light and the camera's image quality, and casts shadows.

use bevy::prelude::*;
use picnic_vision::{Appearance, HeightField};

use super::stage_fixture::{FRAME_GREY, StageImage, compute_ball_centre, start_balls};
use crate::render::EffectQuality;

/// Returns the direction, in mat coordinates, of a light that is 45° above the mat's left or right.
fn create_side_light(side: f32) -> [f32; 3] {
    Vec3::new(side, 0.0, -1.0).normalize().into()
}

fn get_brightness(image: &StageImage, point: Vec3) -> f32 {
    image.get_colour(point, IVec2::ZERO).y
}

/// Returns the greatest difference between neighbours in the green of `colours`.
fn measure_steepest_step(colours: &[Vec3]) -> f32 {
    let steps = colours.array_windows().map(|[a, b]| (a.y - b.y).abs());
    steps.fold(0.0, f32::max)
}

#[test]
fn shadow_and_shading_follow_the_light_at_every_quality() {
    let mut phone = start_balls(&[Vec3::ZERO], "#ffffff", "Plush");
    for (quality, side) in EffectQuality::LEVELS
        .into_iter()
        .zip([1.0, -1.0, 1.0, -1.0])
    {
        phone.app.world_mut().insert_resource(quality);
        phone.appearance.light_direction = create_side_light(side);
        let image = StageImage::capture(&mut phone);
        let measure_sides = |centre: Vec3, x: f32| {
            [x, -x].map(|x| get_brightness(&image, centre + Vec3::X * x * side))
        };
        let [lit_ground, shaded_ground] = measure_sides(Vec3::ZERO, 0.14);
        assert_eq!(lit_ground, FRAME_GREY);
        assert!(
            shaded_ground < 0.8 * FRAME_GREY,
            "{quality:?}: {shaded_ground}"
        );
        let [lit_side, shaded_side] = measure_sides(compute_ball_centre(Vec3::ZERO), 0.055);
        assert!(
            lit_side > shaded_side + 20.0,
            "{quality:?}: {lit_side} {shaded_side}"
        );
    }
}

#[test]
fn overlapping_shadows_darken_once_and_contact_darkens_more() {
    // The first two balls are in line with the light.
    let positions = [
        Vec3::new(0.1, 0.06, 0.1),
        Vec3::new(0.24, 0.2, 0.1),
        Vec3::new(-0.2, 0.06, 0.1),
        Vec3::new(0.3, 0.0, 0.3),
    ];
    let mut phone = start_balls(&positions, "#ffffff", "Plush");
    phone.appearance.light_direction = create_side_light(1.0);
    let image = StageImage::capture(&mut phone);
    let [double, single] = [-0.04, -0.34].map(|x| get_brightness(&image, Vec3::new(x, 0.0, 0.1)));
    assert!(
        single < 0.8 * FRAME_GREY && (double - single).abs() <= 1.0,
        "{double} {single}"
    );
    let contact = get_brightness(&image, positions[3] + Vec3::new(-0.02, 0.0, 0.05));
    assert!(contact < single - 3.0, "{contact} {single}");
}

#[test]
fn shadow_rises_with_bent_paper() {
    let mut phone = start_balls(&[Vec3::ZERO], "#ffffff", "Plush");
    phone.appearance.light_direction = create_side_light(1.0);
    let [flat, raised] = [0.0, 0.06].map(|height| {
        phone.anchor.height_field = HeightField {
            half_size: [0.5, 0.35],
            heights: [[height; HeightField::COLUMNS]; HeightField::ROWS],
        };
        let image = StageImage::capture(&mut phone);
        [-0.1, -0.04, 0.0, 0.04, 0.1].map(|z| get_brightness(&image, Vec3::new(-0.14, 0.0, z)))
    });
    let is_same = flat
        .iter()
        .zip(raised)
        .all(|(flat, raised)| (flat - raised).abs() < 4.0);
    assert!(is_same && flat[2] < flat[4] - 15.0, "{flat:?} {raised:?}");
}

#[test]
fn toy_takes_the_room_colour_but_stays_visible() {
    let mut phone = start_balls(&[Vec3::ZERO], "#ffffff", "Plush");
    let [neutral, warm, dark] = [[1.0; 3], [0.8, 0.65, 0.45], [0.1; 3]].map(|white_level| {
        phone.appearance.white_level = white_level;
        StageImage::capture(&mut phone).get_colour(compute_ball_centre(Vec3::ZERO), IVec2::ZERO)
    });
    assert!(
        neutral.min_element() > 0.93 * neutral.max_element(),
        "{neutral}"
    );
    assert!(warm.x < neutral.x - 15.0 && warm.z < 0.8 * warm.x, "{warm}");
    assert!((0.5..0.7).contains(&(dark.y / neutral.y)), "{dark}");
}

#[test]
fn toy_takes_the_frame_softness_motion_blur_and_grain() {
    let mut phone = start_balls(&[Vec3::Y * 0.1], "#ffffff", "Gloss");
    let centre = compute_ball_centre(Vec3::Y * 0.1);
    let mut capture = |appearance, angular_velocity| {
        (phone.appearance, phone.anchor.distortion.angular_velocity) =
            (appearance, angular_velocity);
        StageImage::capture(&mut phone)
    };
    let measure_edges = |image: &StageImage| {
        Vec2::from(
            [IVec2::X, IVec2::Y]
                .map(|step| measure_steepest_step(&image.scan_line(centre, step, 50))),
        )
    };
    let sharp_image = capture(default(), [0.0; 3]);
    let sharp = measure_edges(&sharp_image);
    let soft = measure_edges(&capture(
        Appearance {
            blur_sigma: 1.2,
            ..default()
        },
        [0.0; 3],
    ));
    assert!(soft.cmplt(0.75 * sharp).all(), "{soft} {sharp}");
    let exposed = Appearance {
        exposure_seconds: 0.02,
        ..default()
    };
    let panned = measure_edges(&capture(exposed, [0.0, 1.0, 0.0]));
    assert!(
        panned.x < 0.5 * sharp.x && panned.y / sharp.y > 2.0 * panned.x / sharp.x,
        "{panned} {sharp}"
    );

    let grainy_image = capture(
        Appearance {
            noise_sigma: 0.02,
            ..default()
        },
        [0.0; 3],
    );
    let [smooth, grainy] =
        [&sharp_image, &grainy_image].map(|image| image.scan_line(centre, IVec2::X, 20));
    let energy: f32 = smooth
        .iter()
        .zip(&grainy)
        .map(|(a, b)| (a.y - b.y).powi(2))
        .sum();
    let sigma = (energy / smooth.len() as f32).sqrt() / 255.0;
    assert!((0.013..0.027).contains(&sigma), "{sigma}");
    assert_eq!(
        get_brightness(&grainy_image, Vec3::new(-0.3, 0.0, 0.2)),
        FRAME_GREY
    );
}

#[test]
fn plush_has_a_pile_and_plastic_a_highlight() {
    let centre = compute_ball_centre(Vec3::ZERO);
    let [plush, plastic] = ["Plush", "Gloss"].map(|finish| {
        let image = StageImage::capture(&mut start_balls(&[Vec3::ZERO], "#a02020", finish));
        let pixels = (0..2500).map(|index| IVec2::new(index % 50 - 25, index / 50 - 25));
        let highlight = pixels
            .map(|offset| image.get_colour(centre, offset).y)
            .fold(0.0, f32::max);
        let line = image.scan_line(centre + Vec3::NEG_Y * 0.02, IVec2::X, 15);
        let roughness: f32 = line
            .array_windows()
            .map(|[a, b, c]| (a.x - 2.0 * b.x + c.x).abs())
            .sum();
        (highlight, roughness)
    });
    assert!(
        plastic.0 > plush.0 + 80.0 && plush.1 > 1.5 * plastic.1,
        "{plush:?} {plastic:?}"
    );
}
