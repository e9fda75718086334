//! Measures the frame time of tile tracking, and the rate and latency of tile detection.
//!
//!     cargo bench --profile dev --workspace --bench tiles

#[expect(dead_code, reason = "the tests use the remaining helpers")]
#[path = "../tests/vision/fixture.rs"]
mod fixture;
#[path = "../tests/vision/tile_fixture.rs"]
mod tile_fixture;

use std::time::Instant;

use picnic_vision::{CardPlacement, DetectorKind, MarkerImage};

use fixture::{DETECTOR_KINDS, RIVERSIDE, TrackingFixture, create_viewpoint};
use tile_fixture::{
    TILE_COUNT, TOWEL_POSITION, TilePosition, create_fixture, create_markers,
    measure_detection_latency, place_tile,
};

const RUN_COUNT: usize = 5;
const TIMED_FRAMES: usize = 36;
/// Enough frames to index every tile and to detect a visible one.
const WARMUP_FRAMES: usize = TILE_COUNT + 12;

fn main() {
    DETECTOR_KINDS.iter().copied().for_each(print_frame_times);
    DETECTOR_KINDS
        .iter()
        .copied()
        .for_each(print_detection_rates);
}

/// Returns the time in milliseconds of each of `frame_count` frames. Each is the minimum over
/// `RUN_COUNT` runs, because system load only increases a time.
fn measure_frame_times(
    frame_count: usize,
    prepare_fixture: impl Fn() -> TrackingFixture,
) -> Vec<f32> {
    let mut min_times = vec![f32::INFINITY; frame_count];
    for _ in 0..RUN_COUNT {
        let mut fixture = prepare_fixture();
        for min_time in &mut min_times {
            let start = Instant::now();
            fixture.track_frame();
            *min_time = min_time.min(1000.0 * start.elapsed().as_secs_f32());
        }
    }
    min_times
}

fn print_frame_times(detector: DetectorKind) {
    let markers = create_markers();
    let prepare_fixture =
        |warmup_frames, markers: &[MarkerImage], is_enabled, cards: &[CardPlacement]| {
            let mut fixture = TrackingFixture::with_mat(&RIVERSIDE, markers, detector);
            fixture.render_frame(&create_viewpoint(1.4, 45.0, 0.0), cards);
            assert!(fixture.track_frame().poses[0].is_some());
            fixture.tracker.set_tile_tracking(is_enabled);
            (0..warmup_frames).for_each(|_| _ = fixture.track_frame());
            fixture
        };
    let tile = [place_tile(0, TOWEL_POSITION, 0.0)];
    for (case, warmup_frames, markers, is_enabled, cards) in [
        ("mat only", WARMUP_FRAMES, &markers[..1], false, &[][..]),
        ("tiles disabled", WARMUP_FRAMES, &markers, false, &[]),
        ("indexing", 0, &markers, true, &[]),
        ("no tile", WARMUP_FRAMES, &markers, true, &[]),
        ("one tile", WARMUP_FRAMES, &markers, true, &tile),
    ] {
        // Without a warm-up, time exactly the frames that index a tile.
        let frame_count = if warmup_frames == 0 {
            TILE_COUNT
        } else {
            TIMED_FRAMES
        };
        let times = measure_frame_times(frame_count, || {
            prepare_fixture(warmup_frames, markers, is_enabled, cards)
        });
        let mean_ms = times.iter().sum::<f32>() / frame_count as f32;
        let max_ms = times.into_iter().fold(0.0, f32::max);
        println!("{detector:?}, {case}: mean {mean_ms:.1} ms, max {max_ms:.1} ms");
    }
}

/// Prints the detection count and latency in frames at each distance. Panics on a false positive.
fn print_detection_rates(detector: DetectorKind) {
    let mut fixture = create_fixture(detector);
    let mut rng = fastrand::Rng::with_seed(8);
    let mut unregistered_tiles = (TILE_COUNT..2 * TILE_COUNT).cycle();
    for position in [TilePosition::OnMat, TilePosition::OnEdge] {
        for distance in [1.2, 1.7, 2.2, 2.8] {
            let mut measure_latency =
                |tile| measure_detection_latency(&mut fixture, tile, position, distance, &mut rng);
            let false_positive = unregistered_tiles
                .by_ref()
                .take(8)
                .find_map(&mut measure_latency);
            assert_eq!(false_positive, None);
            let tiles = (0..TILE_COUNT).chain(0..TILE_COUNT);
            let mut latencies: Vec<_> = tiles.filter_map(measure_latency).collect();
            latencies.sort_unstable();
            let (count, max) = (latencies.len(), latencies.last());
            let median = latencies.get(count / 2);
            println!(
                "{detector:?}, {position:?}, {distance}: {count} detected, median {median:?}, max {max:?}"
            );
        }
    }
}
