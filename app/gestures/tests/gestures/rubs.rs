//! A finger that rubs a target.

use std::f32::consts::TAU;

use glam::Vec2;
use picnic_gestures::{Target, TargetKind, find_rubbed_target};

#[test]
fn only_back_and_forth_path_on_target_is_rub() {
    let mut rng = fastrand::Rng::with_seed(1);
    let centre = Vec2::new(400.0, 200.0);
    let targets = [Target {
        name: "bear".into(),
        centre: centre.into(),
        radius: 60.0,
        kind: TargetKind::Plain,
        overlay: None,
    }];
    let is_rub = |get_offset: &dyn Fn(f32) -> Vec2| {
        let sample_point = |step: u8| (centre + get_offset(f32::from(step) / 60.0)).into();
        find_rubbed_target(&Vec::from_iter((0..=60).map(sample_point)), &targets).is_some()
    };
    for _ in 0..200 {
        let axis = Vec2::from_angle(TAU * rng.f32()) * (20.0 + 50.0 * rng.f32());
        let cycle_count = 1.5 + 2.0 * rng.f32();
        let oscillate = |time: f32| axis * (TAU * cycle_count * time).cos();
        assert!(is_rub(&oscillate));
        assert!(!is_rub(&|time| oscillate(time) + Vec2::X * 200.0));
        assert!(!is_rub(&|time| oscillate(time).normalize_or_zero() * 8.0));
        assert!(!is_rub(&|time| axis * (2.0 * time - 1.0)));
        assert!(!is_rub(&|time| Vec2::from_angle(TAU * time).rotate(axis)));
    }
}
