//! A set of paper tiles on the riverside mat, shared by the tile tests and the `tiles` benchmark.

use std::sync::LazyLock;

use image::imageops::{self, FilterType};
use picnic_vision::{CardPlacement, DetectorKind, MarkerImage, TileBorder};

use crate::fixture::{HONEY, RIVERSIDE, TrackingFixture, create_viewpoint};

pub const TILE_COUNT: usize = 32;
pub const TOWEL_POSITION: [f32; 2] = [-0.17, 0.235];

fn create_border(tile: usize) -> TileBorder {
    TileBorder::from_name(&format!("Bramble, Moss | Friend {tile}"))
}

/// Printed tiles with identical interiors. Those from index `TILE_COUNT` on are not registered with
/// the tracker.
static PRINTED_TILES: LazyLock<Vec<MarkerImage>> = LazyLock::new(|| {
    let face = imageops::resize(HONEY.rgb(), 190, 180, FilterType::Triangle);
    let render_tile = |tile| {
        let mut tile_image = create_border(tile).render(640);
        for left in [94, 356] {
            imageops::replace(&mut tile_image, &face, left, 70);
        }
        MarkerImage::from_rgb(tile_image).unwrap()
    };
    (0..2 * TILE_COUNT).map(render_tile).collect()
});

pub fn create_markers() -> Vec<MarkerImage> {
    let tiles =
        (0..TILE_COUNT).map(|tile| create_border(tile).to_marker_image().with_parent_mat(0));
    [RIVERSIDE.clone()].into_iter().chain(tiles).collect()
}

pub fn create_fixture(detector: DetectorKind) -> TrackingFixture {
    create_indexed_fixture(&RIVERSIDE, &create_markers(), detector)
}

/// Returns a fixture that has tracked enough frames to index every tile.
pub fn create_indexed_fixture(
    mat: &MarkerImage,
    markers: &[MarkerImage],
    detector: DetectorKind,
) -> TrackingFixture {
    let mut fixture = TrackingFixture::with_mat(mat, markers, detector);
    fixture.tracker.set_tile_tracking(true);
    fixture.render_frame(&create_viewpoint(1.5, 30.0, 0.0), &[]);
    (0..TILE_COUNT).for_each(|_| _ = fixture.track_frame());
    fixture
}

pub fn place_tile(tile: usize, centre: [f32; 2], rotation: f32) -> CardPlacement<'static> {
    CardPlacement {
        marker: &PRINTED_TILES[tile],
        centre,
        width: TileBorder::TILE_WIDTH,
        rotation,
    }
}

/// Tracks the frame and returns the indices of the tracked tiles.
pub fn track_visible_tiles(fixture: &mut TrackingFixture) -> Vec<usize> {
    let poses = fixture.track_frame().poses;
    (0..TILE_COUNT)
        .filter(|tile| poses[tile + 1].is_some())
        .collect()
}

#[derive(Clone, Copy, Debug)]
pub enum TilePosition {
    OnMat,
    /// The tile's centre is on the mat's edge.
    OnEdge,
}

/// Places `tile` at a random rotation before a moving, noisy camera. Returns the number of frames
/// until detection, or `None` after 30.
pub fn measure_detection_latency(
    fixture: &mut TrackingFixture,
    tile: usize,
    position: TilePosition,
    distance: f32,
    rng: &mut fastrand::Rng,
) -> Option<u32> {
    let mut random_in_range = |low: f32, high: f32| low + (high - low) * rng.f32();
    let mut viewpoint = create_viewpoint(
        distance,
        random_in_range(15.0, 58.0),
        random_in_range(-30.0, 30.0),
    );
    let mut centre = [random_in_range(-0.3, 0.3), random_in_range(-0.2, 0.24)];
    if let TilePosition::OnEdge = position {
        let axis = random_in_range(0.0, 2.0) as usize;
        centre[axis] = ([0.5, RIVERSIDE.aspect_ratio() / 2.0][axis]).copysign(centre[axis]);
        viewpoint.target = [centre[0] / 2.0, centre[1] / 2.0, 0.0];
    }
    let mut card = place_tile(tile, centre, random_in_range(0.0, 6.3));
    card.width *= random_in_range(0.92, 1.09);
    fixture.render_frame(&viewpoint, &[]);
    for _ in 0..random_in_range(4.0, 10.0) as u32 {
        assert_eq!(track_visible_tiles(fixture), []);
    }
    (1..=30).find(|_| {
        viewpoint.orbit += 0.004;
        fixture.render_frame(&viewpoint, &[card]);
        fixture.degrade_frame(|x, _, grey| grey * (0.5 + x / 2400.0) + 12.0 * rng.f32());
        let visible_tiles = track_visible_tiles(fixture);
        assert!(
            visible_tiles.iter().all(|&tile_index| tile_index == tile),
            "expected tile {tile}, tracked {visible_tiles:?}"
        );
        !visible_tiles.is_empty()
    })
}
