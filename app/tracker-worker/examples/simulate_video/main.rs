//! Writes a Y4M video of a mat from the simulated camera, for a browser's fake capture device, and
//! prints the native time of the worker's calls on those frames.
//!
//!     simulate_video OUTPUT.y4m MAT [CARD...]
//!
//! With `--turn`, the camera turns away from the mat and back, and the ground truth is printed.
//!
//!     simulate_video --turn OUTPUT.y4m MAT
//!
//! With `--hand`, a hand covers the mat's centre and leaves again, and nothing is printed.

mod hand;
mod turn;

use std::error::Error;
use std::f32::consts::TAU;
use std::time::Instant;

use picnic_tracker_worker::{MarkerList, TrackerWorker};
use picnic_vision::{Frame, MarkerImage, SimulatedCamera, SimulatedHand, Viewpoint};

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;
const FRAME_COUNT: u16 = 60;
const FRAME_RATE: f32 = 30.0;
const REST_VIEWPOINT: Viewpoint = Viewpoint {
    distance: 1.45,
    tilt: 0.92,
    orbit: 0.0,
    target: [0.0, 0.04, -0.125],
};
const Y4M_HEADER: &str = "YUV4MPEG2 W1280 H720 F30:1 Ip A1:1 C420jpeg\n";
const FRAME_HEADER: &[u8] = b"FRAME\n";
const FRAME_BYTES: usize = FRAME_HEADER.len() + (WIDTH * HEIGHT * 3 / 2) as usize;

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [is_turning, has_hand] =
        ["--turn", "--hand"].map(|flag| paths.extract_if(.., |path| path == flag).count() > 0);
    let [output_path, mat, card_paths @ ..] = paths.as_slice() else {
        return Err("usage: simulate_video [--turn | --hand] OUTPUT.y4m MAT [CARD...]".into());
    };
    let (mat, mut markers) = (
        MarkerImage::decode(&std::fs::read(mat)?)?,
        MarkerList::new(),
    );
    let mut add_marker = |marker: &MarkerImage| {
        markers.add_marker(
            marker.rgb().width(),
            marker.rgb().height(),
            marker.rgb().to_vec(),
        )
    };
    add_marker(&mat)?;
    for card_path in card_paths {
        add_marker(&MarkerImage::decode(&std::fs::read(card_path)?)?)?;
    }
    let frames = if is_turning {
        render_frames(
            &mat,
            turn::list_viewpoints().map(|viewpoint| (viewpoint, None)),
        )
    } else if has_hand {
        render_frames(&mat, hand::list_scenes())
    } else {
        render_frames(
            &mat,
            (0..FRAME_COUNT).map(|index| (compute_hand_held_viewpoint(index), None)),
        )
    };
    std::fs::write(output_path, [Y4M_HEADER.as_bytes(), &frames].concat())?;
    if is_turning {
        println!("{}", turn::format_ground_truth());
    }
    if is_turning || has_hand {
        return Ok(());
    }

    let (pixel_count, chroma_width) = (WIDTH * HEIGHT, WIDTH / 2);
    let planes = [
        [0, WIDTH, 1],
        [pixel_count, chroma_width, 1],
        [pixel_count * 5 / 4, chroma_width, 1],
    ];
    let layout = [&[WIDTH, HEIGHT], planes.as_flattened()].concat();
    let (mut worker, mut durations_ms, mut detection_count) =
        (TrackerWorker::new(markers)?, Vec::new(), 0);
    for (frame_index, frame) in (0..FRAME_COUNT).zip(frames.chunks(FRAME_BYTES)) {
        let planes = &frame[FRAME_HEADER.len()..];
        worker.input_mut(planes.len()).copy_from_slice(planes);
        let start = Instant::now();
        worker.load_yuv(&layout, true, false)?;
        worker.track_frame(0, (f32::from(frame_index) / FRAME_RATE).into());
        durations_ms.push(start.elapsed().as_secs_f64() * 1e3);
        detection_count += u32::from(worker.is_mat_detected());
    }
    println!(r#"{{"detectionCount": {detection_count}, "milliseconds": {durations_ms:.3?}}}"#);
    Ok(())
}

/// Returns one viewpoint of a looping hand-held camera path.
fn compute_hand_held_viewpoint(frame_index: u16) -> Viewpoint {
    let (sin, cos) = (TAU * f32::from(frame_index) / f32::from(FRAME_COUNT)).sin_cos();
    let [_, y, z] = REST_VIEWPOINT.target;
    Viewpoint {
        distance: REST_VIEWPOINT.distance + 0.01 * cos,
        tilt: REST_VIEWPOINT.tilt + 0.01 * sin,
        orbit: 0.02 * cos,
        target: [0.006 * sin, y, z],
    }
}

/// Renders `scenes` with sensor noise, as BT.601 Y4M frames.
fn render_frames(
    mat: &MarkerImage,
    scenes: impl Iterator<Item = (Viewpoint, Option<SimulatedHand>)>,
) -> Vec<u8> {
    let (mut camera, mut frame) = (SimulatedCamera::new(mat, WIDTH, HEIGHT), Frame::default());
    let (mut rng, mut bytes) = (fastrand::Rng::with_seed(1), Vec::new());
    for (viewpoint, hand) in scenes {
        camera.foreground.hand = hand;
        camera.render_frame(&viewpoint, &[], &mut frame);
        let (pixels, _) = frame.rgba.as_chunks::<4>();
        let compute_weighted_sum = |pixel: &[u8; 4], weights: [f32; 3]| -> f32 {
            (pixel.iter().zip(weights))
                .map(|(&value, weight)| f32::from(value) * weight)
                .sum()
        };
        bytes.extend(FRAME_HEADER);
        let compute_luma =
            |pixel| 14.5 + compute_weighted_sum(pixel, [0.257, 0.504, 0.098]) + 4.0 * rng.f32();
        bytes.extend(pixels.iter().map(compute_luma).map(|value| value as u8));
        for weights in [[-0.148, -0.291, 0.439], [0.439, -0.368, -0.071]] {
            let rows = pixels.chunks(WIDTH as usize).step_by(2);
            let subsampled_pixels = rows.flat_map(|row| row.iter().step_by(2));
            bytes.extend(
                subsampled_pixels.map(|pixel| (128.5 + compute_weighted_sum(pixel, weights)) as u8),
            );
        }
    }
    bytes
}
