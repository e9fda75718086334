//! Tracking of a single mat under varied camera motion and lighting.

use picnic_vision::{Frame, MarkerImage, Tracker, TrackerOptions, Viewpoint};

use crate::fixture::{
    DETECTOR_KINDS, HEAD_POSITION, HONEY, MEADOW, TrackingFixture, compute_distance,
    create_viewpoint, project_point,
};

#[test]
fn both_detectors_find_mat_within_10_frames() {
    for &detector in DETECTOR_KINDS {
        let mut fixture = TrackingFixture::with_markers(std::slice::from_ref(&MEADOW), detector);
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..16 {
            let viewpoint =
                create_viewpoint(0.8 + 3.0 * rng.f32(), 60.0 * rng.f32(), 360.0 * rng.f32());
            fixture.tracker.reset();
            fixture.render_frame(&viewpoint, &[]);
            assert!(
                (0..10).any(|_| fixture.measure_head_error(&viewpoint) < 1.5),
                "{detector:?} from {viewpoint:?}"
            );
        }
    }
}

#[test]
fn result_has_marker_corners_and_frame_number() {
    let (mut fixture, viewpoint) = (TrackingFixture::new(), create_viewpoint(1.7, 35.0, 20.0));
    fixture.render_frame(&viewpoint, &[]);
    let result = fixture.track_frame();
    assert_eq!(result.frame_number, fixture.frame.number);
    let half_height = MEADOW.aspect_ratio() / 2.0;
    let outline = [
        [-0.5, -half_height],
        [0.5, -half_height],
        [0.5, half_height],
        [-0.5, half_height],
    ];
    for (corner, [x, y]) in result.poses[0].unwrap().corners.into_iter().zip(outline) {
        assert!(
            compute_distance(
                corner,
                fixture.project_ground_truth(&viewpoint, [x, y, 0.0])
            ) < 0.25,
            "{corner:?}"
        );
    }
}

#[test]
fn tracks_mat_at_extreme_viewpoints() {
    let mut fixture = TrackingFixture::new();
    let off_centre_viewpoint = Viewpoint {
        target: [1.15, 0.0, 0.0],
        ..create_viewpoint(1.6, 35.0, 0.0)
    };
    for final_viewpoint in [
        create_viewpoint(7.0, 35.0, 30.0),
        create_viewpoint(1.6, 76.0, 0.0),
        create_viewpoint(0.6, 10.0, 0.0),
        off_centre_viewpoint,
    ] {
        fixture.tracker.reset();
        for step in 0..=24 {
            let interpolate = |start: f32, end: f32| start + (end - start) * step as f32 / 24.0;
            let viewpoint = Viewpoint {
                distance: interpolate(1.6f32.ln(), final_viewpoint.distance.ln()).exp(),
                tilt: interpolate(0.6, final_viewpoint.tilt),
                orbit: interpolate(0.0, final_viewpoint.orbit),
                target: final_viewpoint.target.map(|end| interpolate(0.0, end)),
            };
            fixture.render_frame(&viewpoint, &[]);
            let error = fixture.measure_head_error(&viewpoint);
            assert!(
                error < 1.5,
                "reprojection error is {error} px from {viewpoint:?}"
            );
        }
    }
}

#[test]
fn tracks_mat_under_low_light_glare_and_occlusion() {
    let (mut fixture, viewpoint) = (TrackingFixture::new(), create_viewpoint(1.6, 40.0, 10.0));
    let mut rng = fastrand::Rng::with_seed(2);
    let darken: &mut dyn FnMut(f32, f32, f32) -> f32 =
        &mut |x, _, grey| grey * (0.12 + x / 6000.0) + 12.0 * rng.f32();
    let add_glare = &mut |x: f32, y: f32, grey| {
        grey + 300.0 * (-((x - 450.0).hypot(y - 260.0) / 110.0).powi(2)).exp()
    };
    let occlude = &mut |x: f32, y: f32, grey| {
        if (x - 500.0).hypot(0.6 * (y - 380.0)) < 150.0 {
            160.0
        } else {
            grey
        }
    };
    for (name, degradation) in [("dark", darken), ("glare", add_glare), ("hand", occlude)] {
        fixture.tracker.reset();
        fixture.render_frame(&viewpoint, &[]);
        fixture.degrade_frame(degradation);
        let error = fixture.measure_head_error(&viewpoint);
        assert!(
            error < 1.0,
            "{name}: reprojection error is {error} px; expected under 1"
        );
    }
}

#[test]
fn recovers_from_full_occlusion_within_3_frames() {
    let mut fixture = TrackingFixture::new();
    for orbit in [0.0, 100.0, 230.0] {
        let viewpoint = create_viewpoint(1.8, 40.0, orbit);
        fixture.render_frame(&viewpoint, &[]);
        assert!(
            (0..3).any(|_| fixture.measure_head_error(&viewpoint) < 1.0),
            "from {viewpoint:?}"
        );
        fixture.degrade_frame(|x, _, _| 40.0 + x / 50.0);
        assert_eq!(fixture.track_frame().poses, [None]);
    }
}

#[test]
fn rejects_other_markers_and_mirrored_mat() {
    let mirrored_mat =
        MarkerImage::from_rgb(image::imageops::flip_horizontal(MEADOW.rgb())).unwrap();
    for &detector in DETECTOR_KINDS {
        let mut fixture =
            TrackingFixture::with_markers(&[mirrored_mat.clone(), HONEY.clone()], detector);
        for step in 0..24 {
            fixture.render_frame(
                &create_viewpoint(0.7 + 0.1 * step as f32, 30.0, 15.0 * step as f32),
                &[],
            );
            assert_eq!(
                fixture.track_frame().poses,
                [None, None],
                "{detector:?} at step {step}"
            );
        }
    }
}

#[test]
fn filter_removes_jitter_without_lag() {
    let (mut fixture, mut viewpoint) = (TrackingFixture::new(), create_viewpoint(1.9, 3.0, 0.0));
    let mut rng = fastrand::Rng::with_seed(3);
    fixture.render_frame(&viewpoint, &[]);
    let clean_frame = fixture.frame.clone();
    let head_positions = (0..40).map(|_| {
        fixture.frame.clone_from(&clean_frame);
        fixture.degrade_frame(|_, _, grey| grey - 5.0 + 10.0 * rng.f32());
        let result = fixture.track_frame();
        project_point(
            &result.poses[0].unwrap(),
            result.focal_length,
            HEAD_POSITION,
        )
    });
    let head_positions: Vec<_> = head_positions.collect();
    let max_jitter = head_positions[10..]
        .iter()
        .map(|&head_position| compute_distance(head_position, head_positions[39]))
        .fold(0.0, f32::max);
    assert!(max_jitter < 0.08, "{max_jitter}");

    viewpoint.target[0] = 0.03;
    fixture.render_frame(&viewpoint, &[]);
    assert!(fixture.measure_head_error(&viewpoint) < 0.5);
}

#[test]
fn estimates_focal_length_from_tilted_views() {
    let mut fixture = TrackingFixture::new();
    fixture.tracker =
        Tracker::new(std::slice::from_ref(&MEADOW), TrackerOptions::default()).unwrap();
    for step in 0..8 {
        fixture.render_frame(&create_viewpoint(1.6, 40.0, step as f32), &[]);
        let focal_length = fixture.track_frame().focal_length;
        assert!(
            (focal_length / fixture.camera.focal_length() - 1.0).abs() < 0.005,
            "{focal_length}"
        );
    }
}

#[test]
fn focal_length_is_stable_for_stationary_camera() {
    let mut fixture = TrackingFixture::new();
    fixture.tracker =
        Tracker::new(std::slice::from_ref(&MEADOW), TrackerOptions::default()).unwrap();
    let focal_lengths = (0..16).map(|step| {
        fixture.render_frame(&create_viewpoint(1.9, 3.0, 0.1 * step as f32), &[]);
        fixture.track_frame().focal_length
    });
    let focal_lengths: Vec<_> = focal_lengths.collect();
    assert_eq!(focal_lengths[10], focal_lengths[15]);
}

#[test]
fn noise_frames_of_any_size_yield_no_poses() {
    let mut rng = fastrand::Rng::with_seed(4);
    for &detector in DETECTOR_KINDS {
        let options = TrackerOptions {
            focal_length: None,
            detector,
        };
        let mut tracker = Tracker::new(std::slice::from_ref(&HONEY), options).unwrap();
        let mut frame = Frame::default();
        for (width, height) in [
            (0, 0),
            (1, 1),
            (17, 17),
            (3000, 2),
            (3, 900),
            (9000, 59),
            (121, 123),
            (641, 481),
        ] {
            frame.resize(width, height);
            rng.fill(&mut frame.grey);
            for _ in 0..4 {
                assert_eq!(tracker.track(&frame).poses, [None]);
            }
            assert_eq!(tracker.track_still_image(&frame).poses, [None]);
        }
        frame.grey.pop();
        assert_eq!(tracker.track(&frame).poses, [None]);
    }
}

#[test]
fn rejects_out_of_range_focal_length() {
    for focal_length in [0.0, -900.0, f32::NAN, f32::INFINITY] {
        let options = TrackerOptions {
            focal_length: Some(focal_length),
            ..TrackerOptions::default()
        };
        assert!(Tracker::new(&[], options).is_err());
    }
}
