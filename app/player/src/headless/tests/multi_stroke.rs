//! Shapes drawn in several strokes.

use std::f32::consts::TAU;

use bevy::prelude::*;
use image::RgbImage;

use super::test_app::TestApp;
use super::test_support::stories::SCREEN_SIZE;
use crate::ui::theme::PINK;

fn build_circle(centre: Vec2, radius: f32) -> Vec<Vec2> {
    (0..=24_u8)
        .map(|step| centre + radius * Vec2::from_angle(TAU * f32::from(step) / 24.0))
        .collect()
}

fn has_ink_at(app: &mut TestApp, position: Vec2) -> bool {
    app.captured_frame = Some(RgbImage::default());
    app.step_frame();
    let image = app.captured_frame.take().unwrap();
    let pixel = (position * image.width() as f32 / SCREEN_SIZE.x).as_uvec2();
    (image.get_pixel(pixel.x, pixel.y).0.iter().zip(PINK))
        .all(|(&channel, expected)| channel.abs_diff(expected) < 12)
}

#[test]
fn flower_of_centre_petals_and_stem_calms_bees() {
    let mut app = TestApp::with_bears(1);
    app.run_for(3.0);
    app.is_shaking = true;
    app.run_for(1.2);
    app.is_shaking = false;
    app.wait_for_transcript("Bees love flowers");

    let centre = SCREEN_SIZE * Vec2::new(0.5, 0.4);
    let petals = [0.0, 2.0, 4.0, 1.0, 3.0].map(|index: f32| {
        let direction = Vec2::from_angle(TAU * (index / 5.0 - 0.25));
        build_circle(centre + 46.0 * direction, 24.0)
    });
    let stem = vec![centre + 22.0 * Vec2::Y, centre + 140.0 * Vec2::Y];
    let [first_petal, second_petal, other_petals @ ..] = petals;
    let ink_position = first_petal[18];
    for path in [build_circle(centre, 22.0), first_petal, second_petal, stem] {
        app.trace_path(&path, 0.7);
        app.run_for(2.0);
    }
    assert!(has_ink_at(&mut app, ink_position));
    assert!(!app.get_transcript().contains("draws flower"));

    for path in other_petals {
        app.trace_path(&path, 0.7);
        app.run_for(2.0);
    }
    app.run_for(12.0);
    assert!(!has_ink_at(&mut app, ink_position));
    let transcript = app.get_transcript();
    assert_eq!(
        transcript.matches("draws flower").count(),
        1,
        "{transcript}"
    );
    assert!(transcript.contains("Scrumptious"), "{transcript}");
    assert!(!transcript.contains("Ooh, pretty"), "{transcript}");
}
