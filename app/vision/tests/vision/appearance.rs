//! The estimates of the light and the image quality, on degraded frames of the simulated camera.

use image::{GrayImage, imageops};
use nalgebra::{Vector2, Vector3};
use picnic_vision::Appearance;

use crate::fixture::{FRAME_SIZE, TrackingFixture, create_viewpoint};

/// Renders the mat from above, and replaces each sRGB colour with `degradation(position, colour)`.
/// `position` is in mat coordinates.
fn render_mat(
    fixture: &mut TrackingFixture,
    mut degradation: impl FnMut(Vector2<f32>, Vector3<f32>) -> Vector3<f32>,
) {
    let distance = 1.4;
    fixture.render_frame(&create_viewpoint(distance, 0.0, 0.0), &[]);
    let centre = Vector2::new(FRAME_SIZE.0, FRAME_SIZE.1).cast::<f32>() / 2.0;
    let pixel_size = distance / fixture.camera.focal_length();
    for (index, pixel) in (0..).zip(fixture.frame.rgba.as_chunks_mut::<4>().0) {
        let offset = Vector2::new(index % FRAME_SIZE.0, index / FRAME_SIZE.0).cast() - centre;
        let colour = Vector3::new(pixel[0], pixel[1], pixel[2]).cast::<f32>() / 255.0;
        let colour = degradation(offset * pixel_size, colour).map(|value| (value * 255.0).round());
        *pixel = [colour.x as u8, colour.y as u8, colour.z as u8, 255];
    }
    fixture.frame.compute_yuv_planes();
}

/// Resets the tracker, and returns its estimate after a second of the same frame.
fn estimate_appearance(fixture: &mut TrackingFixture) -> Appearance {
    fixture.tracker.reset();
    let result = (0..30).map(|_| fixture.track_frame()).last().unwrap();
    assert!(result.poses[0].is_some());
    result.appearance
}

fn assert_near(actual: [f32; 3], expected: Vector3<f32>, tolerance: f32) {
    let error = (Vector3::from(actual) - expected).amax();
    assert!(error < tolerance, "{actual:?} is not {expected:?}");
}

#[test]
fn recovers_random_levels_and_saturations() {
    let (mut fixture, mut rng) = (TrackingFixture::new(), fastrand::Rng::with_seed(1));
    for saturation in [0.0, 0.4, 0.7, 0.9, 1.0] {
        let white_level = Vector3::from_fn(|_, _| 0.45 + 0.5 * rng.f32());
        let black_level = white_level * 0.2 * rng.f32();
        render_mat(&mut fixture, |_, colour| {
            let luma = Vector3::repeat(colour.dot(&Vector3::new(0.299, 0.587, 0.114)));
            black_level + (white_level - black_level).component_mul(&luma.lerp(&colour, saturation))
        });
        let appearance = estimate_appearance(&mut fixture);
        assert_near(appearance.white_level, white_level, 0.04);
        assert_near(appearance.black_level, black_level, 0.08);
        assert!(
            (appearance.saturation - saturation).abs() < 0.12,
            "{appearance:?}"
        );
    }
}

#[test]
fn an_occluder_does_not_tint_the_light() {
    let mut fixture = TrackingFixture::new();
    render_mat(&mut fixture, |position, colour| {
        match (position - Vector2::new(0.1, 0.1)).norm() < 0.2 {
            true => Vector3::new(0.4, 0.22, 0.15),
            false => colour,
        }
    });
    let appearance = estimate_appearance(&mut fixture);
    assert_near(appearance.white_level, Vector3::repeat(1.0), 0.05);
    assert_near(
        appearance.light_direction,
        Appearance::default().light_direction.into(),
        0.1,
    );
}

#[test]
fn a_change_of_light_is_followed_gradually() {
    let mut fixture = TrackingFixture::new();
    render_mat(&mut fixture, |_, colour| colour);
    estimate_appearance(&mut fixture);
    let gain = Vector3::new(0.8, 0.6, 0.35);
    render_mat(&mut fixture, |_, colour| colour.component_mul(&gain));
    let result = (0..3).map(|_| fixture.track_frame()).last().unwrap();
    assert!((0.65..0.95).contains(&result.appearance.white_level[2]));
    let result = (0..30).map(|_| fixture.track_frame()).last().unwrap();
    assert_near(result.appearance.white_level, gain, 0.04);
}

#[test]
fn the_light_is_on_the_brighter_side() {
    let mut fixture = TrackingFixture::new();
    for angle in [0.0f32, 1.3, 2.9, 4.4] {
        let direction = Vector2::new(angle.cos(), angle.sin());
        render_mat(&mut fixture, |position, colour| {
            colour * 0.7 * (1.0 + 0.45 * position.dot(&direction))
        });
        let light = Vector3::from(estimate_appearance(&mut fixture).light_direction);
        assert!(light.xy().angle(&direction) < 0.3, "{angle}: {light:?}");
        assert!((-0.9..-0.7).contains(&light.z), "{angle}: {light:?}");
    }
}

#[test]
fn the_light_is_at_the_mirror_image_of_glare() {
    let mut fixture = TrackingFixture::new();
    render_mat(&mut fixture, |position, colour| {
        (colour * 0.5).lerp(&Vector3::repeat(1.0), (0.25 + 0.5 * position.x).max(0.0))
    });
    // The camera is 1.4 above the centre, and the glare is at the right edge.
    let expected_direction = Vector3::new(0.5, 0.0, -1.4).normalize();
    assert_near(
        estimate_appearance(&mut fixture).light_direction,
        expected_direction,
        0.25,
    );
}

#[test]
fn measures_blur_and_noise_together() {
    let (mut fixture, mut rng) = (TrackingFixture::new(), fastrand::Rng::with_seed(2));
    for (blur_sigma, noise_sigma) in [(0.3f32, 0.0), (1.0, 5.0), (1.5, 2.0), (2.2, 0.0)] {
        render_mat(&mut fixture, |_, colour| colour);
        let luma = GrayImage::from_raw(FRAME_SIZE.0, FRAME_SIZE.1, fixture.frame.grey.clone());
        fixture.frame.grey = imageops::blur(&luma.unwrap(), blur_sigma).into_raw();
        // The sum of three uniform variables from -1 to 1 has unit variance.
        fixture.degrade_frame(|_, _, luma| {
            luma + noise_sigma * (2.0 * (rng.f32() + rng.f32() + rng.f32()) - 3.0)
        });
        let appearance = estimate_appearance(&mut fixture);
        // The simulated camera's texture filter has a blur of its own.
        let expected_blur = blur_sigma.hypot(0.5);
        let message = format!("{blur_sigma}, {noise_sigma}: {appearance:?}");
        assert!(
            (appearance.blur_sigma / expected_blur - 1.0).abs() < 0.25,
            "{message}"
        );
        assert!(
            (255.0 * appearance.noise_sigma - noise_sigma).abs() < 0.8,
            "{message}"
        );
    }
}
