//! Levels of detail and adaptive quality, at a phone's resolution.

use std::time::Duration;

use bevy::prelude::*;
use image::RgbImage;

use super::test_app::TestApp;
use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::{SCREEN_SIZE, create_config};
use crate::input::ButtonId;
use crate::render::{EffectQuality, TriangleBudget};

/// An iPhone's viewport at the site's maximum pixel ratio.
const PHONE_RESOLUTION: Vec2 = Vec2::new(1500.0, 684.0);
const MAX_TRIANGLES: usize = 150_000;

/// Returns the fraction of pixels in which a channel differs by more than an eighth of its range.
fn measure_difference(a: &RgbImage, b: &RgbImage) -> f32 {
    let pixel_pairs = a.pixels().zip(b.pixels());
    let different_count = pixel_pairs
        .filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 32))
        .count();
    different_count as f32 / (a.width() * a.height()) as f32
}

#[test]
fn honey_heist_fits_triangle_budget_and_looks_like_finest_meshes() {
    let mut app = TestApp::from_config(create_config(&["honey-heist"]), 1, PHONE_RESOLUTION);
    app.run_for(2.0);
    app.headless.set_frame_duration(Duration::ZERO);
    let mut render = |triangle_budget, name| {
        app.world_mut().insert_resource(triangle_budget);
        app.save_screenshot(name);
        let statistics = app.headless.measure_rendering().unwrap();
        (statistics, app.headless.render_frame().unwrap())
    };
    let (finest, finest_image) = render(TriangleBudget(u32::MAX), "detail-finest");
    let (_, coarsest_image) = render(TriangleBudget(0), "detail-coarsest");
    let (statistics, image) = render(TriangleBudget::default(), "detail-default");
    assert!(finest.triangle_count > 2 * MAX_TRIANGLES, "{finest:?}");
    assert!(statistics.triangle_count <= MAX_TRIANGLES, "{statistics:?}");
    let [difference, coarsest_difference] =
        [image, coarsest_image].map(|image| measure_difference(&image, &finest_image));
    // The pixels that differ lie along outlines, which move by less than one pixel.
    assert!(
        difference < 0.01 && coarsest_difference > 0.01,
        "{difference} of the pixels differ, and {coarsest_difference} at the coarsest level"
    );
}

#[test]
fn phone_has_no_msaa_and_lowers_quality_only_while_stage_is_slow() {
    let phone = FakeDevice::new();
    let mut app = phone.start_app(&create_config(&["bears"]), SCREEN_SIZE);
    let world = app.world_mut();
    let settings: Vec<Msaa> = world.query::<&Msaa>().iter(world).copied().collect();
    assert_eq!(settings, [Msaa::Off; 2]);

    app.headless.set_frame_duration(Duration::from_millis(60));
    app.run_for(3.0);
    assert_eq!(phone.state().resolution_scale, None);

    app.headless.start_clock();
    app.press_button(ButtonId::Story(0));
    app.run_for(4.0);
    assert_eq!(phone.state().resolution_scale, None);
    app.headless.set_frame_duration(Duration::from_millis(60));
    app.run_for(5.0);
    assert_eq!(phone.state().resolution_scale, Some(0.5));
    assert!(app.resource::<TriangleBudget>().0 < TriangleBudget::default().0);
    assert_eq!(*app.resource::<EffectQuality>(), EffectQuality::LEVELS[3]);
}
