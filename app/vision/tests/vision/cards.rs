//! Detection and tracking of cards on and beside the mat.

use image::imageops;
use picnic_vision::{CardPlacement, DetectorKind, MarkerImage, Viewpoint, find_confusable_pairs};

use crate::fixture::{
    DETECTOR_KINDS, HONEY, MEADOW, TrackingFixture, compute_distance, create_viewpoint,
    project_point,
};

fn place_honey_card(centre: [f32; 2], rotation: f32) -> CardPlacement<'static> {
    CardPlacement {
        marker: &HONEY,
        centre,
        width: 0.25,
        rotation,
    }
}

#[test]
fn detects_card_within_15_frames_and_drops_it_when_removed() {
    for &detector in DETECTOR_KINDS {
        let mut fixture = TrackingFixture::with_markers(&[MEADOW.clone(), HONEY.clone()], detector);
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..12 {
            let viewpoint = create_viewpoint(
                1.4 + 0.6 * rng.f32(),
                20.0 + 35.0 * rng.f32(),
                40.0 * rng.f32() - 20.0,
            );
            let card = place_honey_card(
                [1.2 * rng.f32() - 0.6, 0.4 * rng.f32() - 0.2],
                6.3 * rng.f32(),
            );
            fixture.render_frame(&viewpoint, &[card]);
            let pose = (0..15).find_map(|_| fixture.track_frame().poses[1]);
            let pose = pose
                .unwrap_or_else(|| panic!("{detector:?} from {viewpoint:?} at {:?}", card.centre));
            // Project a point one card width above the card, the height of the honey pot.
            let projected_top =
                project_point(&pose, fixture.camera.focal_length(), [0.0, 0.0, -1.0]);
            let error = compute_distance(
                projected_top,
                fixture.project_ground_truth(
                    &viewpoint,
                    [card.centre[0], card.centre[1], -card.width],
                ),
            );
            assert!(
                error < 3.0,
                "reprojection error is {error} px; expected under 3"
            );

            fixture.render_frame(&viewpoint, &[]);
            let poses = fixture.track_frame().poses;
            assert!(poses[0].is_some() && poses[1].is_none());
        }
    }
}

#[test]
fn tracks_card_through_abrupt_camera_motion() {
    let mut fixture =
        TrackingFixture::with_markers(&[HONEY.clone(), MEADOW.clone()], Default::default());
    let (mut viewpoint, card) = (
        create_viewpoint(1.7, 45.0, 0.0),
        place_honey_card([0.2, 0.1], 0.4),
    );
    fixture.render_frame(&viewpoint, &[card]);
    assert!((0..15).any(|_| fixture.track_frame().poses.iter().all(Option::is_some)));
    for target_x in [0.1, -0.05, 0.12, 0.0] {
        viewpoint.target[0] = target_x;
        fixture.render_frame(&viewpoint, &[card]);
        assert!(
            fixture.track_frame().poses.iter().all(Option::is_some),
            "aimed at {target_x}"
        );
    }
}

#[test]
fn detects_only_visible_markers_among_decoys() {
    let create_decoy = |left: u32| {
        let crop = imageops::crop_imm(MEADOW.rgb(), left, 300, 200, 200).to_image();
        MarkerImage::from_rgb(imageops::flip_horizontal(&crop)).unwrap()
    };
    let mut markers: Vec<_> = (0..5).map(|i| create_decoy(250 * i)).collect();
    markers.extend([HONEY.clone(), MEADOW.clone()]);
    let mut fixture = TrackingFixture::with_markers(&markers, DetectorKind::default());
    fixture.render_frame(
        &create_viewpoint(2.2, 40.0, 0.0),
        &[place_honey_card([0.7, 0.1], 2.0)],
    );
    let poses = (0..33).map(|_| fixture.track_frame().poses).last().unwrap();
    let is_tracked: Vec<_> = poses.iter().map(Option::is_some).collect();
    assert_eq!(is_tracked, [false, false, false, false, false, true, true]);
}

#[test]
fn simulated_camera_is_deterministic() {
    let (mut fixture, viewpoint) = (TrackingFixture::new(), create_viewpoint(1.5, 60.0, 30.0));
    fixture.render_frame(&viewpoint, &[place_honey_card([0.0, 0.0], 1.0)]);
    let first_frame = fixture.frame.clone();
    for other_viewpoint in [
        create_viewpoint(0.0, 90.0, 0.0),
        create_viewpoint(2.0, 89.0, 0.0),
        create_viewpoint(f32::NAN, 170.0, 0.0),
    ] {
        fixture.render_frame(&other_viewpoint, &[place_honey_card([0.3, 0.0], 0.0)]);
        assert!(fixture.frame.rgba != first_frame.rgba);
    }
    fixture.render_frame(&viewpoint, &[place_honey_card([0.0, 0.0], 1.0)]);
    assert!(fixture.frame.rgba == first_frame.rgba && fixture.frame.grey == first_frame.grey);
}

fn crop_meadow(left: u32, top: u32, side: u32) -> MarkerImage {
    MarkerImage::from_rgb(imageops::crop_imm(MEADOW.rgb(), left, top, side, side).to_image())
        .unwrap()
}

#[test]
fn card_cropped_from_mat_is_not_detected_inside_mat() {
    let mut rng = fastrand::Rng::with_seed(11);
    let (width, height) = MEADOW.rgb().dimensions();
    let side = width / 4;
    for mat_index in [0, 1, 0, 1, 0, 1, 0, 1] {
        let card = crop_meadow(rng.u32(..width - side), rng.u32(..height - side), side);
        let mut markers = [card.clone(), card.clone()];
        markers[mat_index] = MEADOW.clone();
        let mut fixture = TrackingFixture::with_markers(&markers, DetectorKind::default());
        let viewpoint = create_viewpoint(1.6, 40.0 * rng.f32(), 40.0 * rng.f32() - 20.0);
        fixture.render_frame(&viewpoint, &[]);
        for frame_index in 0..20 {
            let poses = fixture.track_frame().poses;
            assert!(poses[mat_index].is_some(), "frame {frame_index}");
            assert_eq!(poses[1 - mat_index], None, "frame {frame_index}");
        }

        let centre = [0.66, 0.0];
        let placement = CardPlacement {
            marker: &card,
            centre,
            width: 0.25,
            rotation: 1.0,
        };
        fixture.render_frame(&viewpoint, &[placement]);
        let pose = (0..60)
            .find_map(|_| fixture.track_frame().poses[1 - mat_index])
            .unwrap();
        let projected_centre = project_point(&pose, fixture.camera.focal_length(), [0.0; 3]);
        assert!(
            compute_distance(
                projected_centre,
                fixture.project_ground_truth(&viewpoint, [centre[0], centre[1], 0.0])
            ) < 3.0
        );
    }
}

#[test]
fn detects_card_sharing_low_frequencies_with_mat() {
    let (width, height) = MEADOW.rgb().dimensions();
    let side = width / 4;
    let mat_crop = crop_meadow((width - side) / 2, (height - side) / 2, side);
    let resize = |image, side| imageops::resize(image, side, side, imageops::FilterType::Triangle);
    let low_frequencies = resize(mat_crop.rgb(), 4);
    let (mut blend, high_frequencies) = (resize(&low_frequencies, side), resize(HONEY.rgb(), side));
    for (blended_value, detail_value) in blend.iter_mut().zip(high_frequencies.iter()) {
        *blended_value = blended_value.midpoint(*detail_value);
    }
    let card = MarkerImage::from_rgb(blend).unwrap();
    let mut fixture =
        TrackingFixture::with_markers(&[MEADOW.clone(), card.clone()], DetectorKind::default());
    let placement = CardPlacement {
        marker: &card,
        centre: [0.0; 2],
        width: 0.25,
        rotation: 0.0,
    };
    fixture.render_frame(&create_viewpoint(1.5, 20.0, 0.0), &[placement]);
    assert!((0..15).any(|_| fixture.track_frame().poses.iter().all(Option::is_some)));
}

#[test]
fn finds_confusable_pairs_with_shared_content() {
    let rotated_honey = MarkerImage::from_rgb(imageops::rotate90(HONEY.rgb())).unwrap();
    let markers = [
        MEADOW.clone(),
        HONEY.clone(),
        crop_meadow(500, 300, 300),
        rotated_honey,
    ];
    assert_eq!(find_confusable_pairs(&markers).unwrap(), [[0, 2], [1, 3]]);
    assert!(find_confusable_pairs(&markers[..2]).unwrap().is_empty());
}

#[test]
fn mat_replaces_card_as_anchor_and_is_not_replaced_by_it() {
    let mut fixture =
        TrackingFixture::with_markers(&[HONEY.clone(), MEADOW.clone()], DetectorKind::Portable);
    let card = place_honey_card([0.9, 0.0], 0.0);
    let mut anchor_indices = Vec::new();
    // The camera starts over the card alone, moves across to the mat, and stays there.
    for step in 0..70 {
        let progress = (step as f32 / 40.0).min(1.0);
        let viewpoint = Viewpoint {
            target: [1.2 - 0.8 * progress, 0.0, 0.0],
            ..create_viewpoint(0.9 + 0.7 * progress, 30.0, 0.0)
        };
        fixture.render_frame(&viewpoint, &[card]);
        anchor_indices.extend(
            fixture
                .track_frame()
                .anchor
                .map(|anchor| anchor.marker_index),
        );
    }
    assert!(fixture.track_frame().poses.iter().all(Option::is_some));
    anchor_indices.dedup();
    assert_eq!(anchor_indices, [0, 1]);
}
