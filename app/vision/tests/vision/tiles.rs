//! Detection of paper tiles, which are identified only by their borders.

use std::hash::Hasher;

use picnic_vision::{CardPlacement, DetectorKind, TileBorder};

use crate::fixture::{
    DETECTOR_KINDS, HONEY, MEADOW, RIVERSIDE, TrackingFixture, compute_distance, create_viewpoint,
};
use crate::tile_fixture::{
    TILE_COUNT, TOWEL_POSITION, TilePosition, create_fixture, create_indexed_fixture,
    create_markers, measure_detection_latency, place_tile, track_visible_tiles,
};

#[test]
fn border_pixels_match_released_hash() {
    let mut hasher = fnv::FnvHasher::default();
    // These 64 names cover every motif and colour scheme.
    for tile in 0..64 {
        hasher.write(&TileBorder::from_name(&format!("Zoë, Pip | {tile}")).render(640));
    }
    assert_eq!(hasher.finish(), 17_074_363_664_650_363_406);
}

#[test]
fn detects_each_tile_within_30_frames_without_confusion() {
    for &detector in DETECTOR_KINDS {
        let (mut fixture, mut rng) = (create_fixture(detector), fastrand::Rng::with_seed(3));
        for tile in 0..TILE_COUNT {
            let distance = [1.2, 1.7][tile % 2];
            let latency = measure_detection_latency(
                &mut fixture,
                tile,
                TilePosition::OnMat,
                distance,
                &mut rng,
            );
            assert!(latency.is_some(), "{detector:?}: {tile} from {distance}");
        }
    }
}

#[test]
fn detects_tile_on_mat_edge() {
    for &detector in DETECTOR_KINDS {
        let (mut fixture, mut rng) = (create_fixture(detector), fastrand::Rng::with_seed(4));
        for tile in 0..TILE_COUNT {
            let distance = [1.2, 1.7][tile % 2];
            let latency = measure_detection_latency(
                &mut fixture,
                tile,
                TilePosition::OnEdge,
                distance,
                &mut rng,
            );
            assert!(latency.is_some(), "{detector:?}: {tile} from {distance}");
        }
    }
}

#[test]
fn detects_tile_at_any_rotation_in_still_image() {
    for &detector in DETECTOR_KINDS {
        let mut fixture = create_fixture(detector);
        for tile in 0..TILE_COUNT {
            fixture.render_frame(
                &create_viewpoint(1.3, 40.0, 11.0),
                &[place_tile(tile, TOWEL_POSITION, tile as f32)],
            );
            let poses = &fixture.tracker.track_still_image(&fixture.frame).poses[1..];
            let visible_tiles: Vec<_> = (0..TILE_COUNT)
                .filter(|&tile_index| poses[tile_index].is_some())
                .collect();
            assert_eq!(visible_tiles, [tile], "{detector:?}");
        }
    }
}

#[test]
fn covering_tile_replaces_lower_tile_and_unregistered_tile_is_ignored() {
    let viewpoint = create_viewpoint(1.3, 45.0, 0.0);
    for &detector in DETECTOR_KINDS {
        let mut fixture = create_fixture(detector);
        for lower_tile in 0..TILE_COUNT {
            for upper_tile in [(lower_tile + 1) % TILE_COUNT, lower_tile + TILE_COUNT] {
                for tile in [lower_tile, upper_tile] {
                    fixture.render_frame(&viewpoint, &[place_tile(tile, TOWEL_POSITION, 0.0)]);
                    let visible_tiles: Vec<_> = (0..8)
                        .flat_map(|_| track_visible_tiles(&mut fixture))
                        .collect();
                    assert!(
                        visible_tiles.iter().all(|&tile_index| tile_index == tile),
                        "{tile}: {visible_tiles:?}"
                    );
                    assert_eq!(
                        visible_tiles.is_empty(),
                        tile >= TILE_COUNT,
                        "{detector:?}: {tile}"
                    );
                }
            }
        }
    }
}

#[test]
fn localises_multiple_tiles() {
    let viewpoint = create_viewpoint(1.5, 40.0, 10.0);
    let centres = [TOWEL_POSITION, [0.27, 0.2], [-0.2, -0.1], [0.26, -0.15]];
    let cards = [0, 1, 2, 3].map(|tile| place_tile(tile, centres[tile], 0.0));
    let mut fixture = create_fixture(DetectorKind::default());
    fixture.render_frame(&viewpoint, &cards);
    let poses = (0..20).map(|_| fixture.track_frame().poses).last().unwrap();
    for (pose, [x, y]) in poses[1..].iter().zip(centres) {
        let corner = fixture.project_ground_truth(&viewpoint, [x - 0.2, y - 0.1, 0.0]);
        assert!(compute_distance(pose.unwrap().corners[0], corner) < 2.0);
    }
}

#[test]
fn ignores_tiles_outside_their_parent_mat() {
    let mut markers = create_markers();
    markers.push(MEADOW.clone());
    for (mat, centre) in [(&RIVERSIDE, [0.0, 0.5]), (&MEADOW, TOWEL_POSITION)] {
        let mut fixture = create_indexed_fixture(mat, &markers, DetectorKind::default());
        fixture.render_frame(
            &create_viewpoint(1.9, 30.0, 0.0),
            &[place_tile(0, centre, 0.0)],
        );
        assert!((0..20).all(|_| track_visible_tiles(&mut fixture).is_empty()));
        assert!(fixture.track_frame().poses.iter().any(Option::is_some));
    }
}

#[test]
fn tile_tracking_toggle_does_not_affect_mat_or_card_poses() {
    let markers_without_tiles = [RIVERSIDE.clone(), HONEY.clone()];
    let all_markers = [&markers_without_tiles, &create_markers()[1..]].concat();
    let mut fixtures = [&markers_without_tiles[..], &all_markers]
        .map(|markers| TrackingFixture::with_mat(&RIVERSIDE, markers, DetectorKind::default()));
    let honey = CardPlacement {
        marker: &HONEY,
        width: 0.25,
        ..place_tile(0, [0.25, 0.0], 0.4)
    };
    let mut tracked_frames = Vec::new();
    for frame in 0..70u8 {
        let cards = [place_tile(5, TOWEL_POSITION, 0.0), honey];
        let viewpoint = create_viewpoint(1.4, 40.0, 0.3 * f32::from(frame));
        fixtures[0].render_frame(&viewpoint, &cards[..if frame < 48 { 1 } else { 2 }]);
        fixtures[1].frame = fixtures[0].frame.clone();
        fixtures[1]
            .tracker
            .set_tile_tracking((10..65).contains(&frame));
        let [poses_without_tiles, poses_with_tiles] = fixtures
            .each_mut()
            .map(|fixture| fixture.track_frame().poses);
        assert_eq!(
            poses_without_tiles,
            poses_with_tiles[..2],
            "in frame {frame}"
        );
        assert!(frame < 69 || poses_without_tiles.iter().all(Option::is_some));
        tracked_frames.extend(poses_with_tiles[2 + 5].map(|_| frame));
    }
    assert!(tracked_frames[0] > 10 && tracked_frames.last() == Some(&64));
}

#[test]
fn tile_with_invalid_parent_mat_is_tracked_as_card() {
    for mat in [1, 7] {
        let markers = [MEADOW.clone(), HONEY.clone().with_parent_mat(mat)];
        let mut fixture = TrackingFixture::with_markers(&markers, DetectorKind::default());
        let mut card = place_tile(0, [0.0, 0.1], 0.0);
        card.marker = &HONEY;
        fixture.render_frame(&create_viewpoint(1.5, 30.0, 0.0), &[card]);
        assert!((0..15).any(|_| fixture.track_frame().poses[1].is_some()));
    }
}
