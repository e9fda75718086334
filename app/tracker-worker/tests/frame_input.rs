//! Seeded property tests of the worker's colour conversion and rotation measurement.

use fastrand::Rng;
use image::imageops::{self, FilterType};
use image::{DynamicImage, GrayImage, Luma};
use picnic_platform::CameraFrame;
use picnic_tracker_worker::{THUMBNAIL_SIDE, convert_rgba_to_yuv, measure_rotation};
use picnic_vision::Frame;

/// Returns full-range BT.601 Y, Cb and Cr, from the standard's definition.
fn compute_exact_yuv(pixel: &[u8]) -> [f64; 3] {
    let [red, green, blue] = [0, 1, 2].map(|channel| f64::from(pixel[channel]));
    let luma = 0.299 * red + 0.587 * green + 0.114 * blue;
    [
        luma,
        128.0 + (blue - luma) / 1.772,
        128.0 + (red - luma) / 1.402,
    ]
}

#[test]
fn converts_any_size_to_within_one_level_of_bt601() {
    let (mut rng, mut camera_frame) = (Rng::with_seed(1), CameraFrame::default());
    for case_index in 0..400 {
        let size = [rng.u32(1..70), rng.u32(1..12)];
        let [width, height] = size.map(|side| side as usize);
        let mut rgba = vec![0; 4 * width * height];
        rng.fill(&mut rgba);
        if case_index % 4 == 0 {
            // Saturated colours reach the ends of the chroma range.
            let colour = [(); 4].map(|()| 255 * rng.u8(..2));
            rgba.as_chunks_mut().0.fill(colour);
        }
        convert_rgba_to_yuv(&rgba, size, &mut camera_frame).unwrap();

        let get_yuv = |x: usize, y: usize| {
            compute_exact_yuv(&rgba[4 * (y.min(height - 1) * width + x.min(width - 1))..])
        };
        let assert_close = |actual: u8, expected: f64| {
            let error = (f64::from(actual) - expected).abs();
            assert!(error <= 1.0, "{size:?}: {actual} for {expected}");
        };
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            assert_close(camera_frame.frame.grey[y * width + x], get_yuv(x, y)[0]);
            let block = [[0, 0], [1, 0], [0, 1], [1, 1]]
                .map(|[column, row]| get_yuv(x / 2 * 2 + column, y / 2 * 2 + row));
            let pair = &camera_frame.frame.chroma[2 * (y / 2 * width.div_ceil(2) + x / 2)..];
            for channel in [1, 2] {
                let sum: f64 = block.iter().map(|yuv| yuv[channel]).sum();
                assert_close(pair[channel - 1], sum / 4.0);
            }
        }
    }
}

#[test]
fn converted_frame_declares_the_encoding_that_restores_its_colour() {
    let (mut rng, mut camera_frame) = (Rng::with_seed(2), CameraFrame::default());
    for _ in 0..1000 {
        camera_frame.frame.encoding.is_video_range = true;
        let pixel = rng.u32(..).to_le_bytes();
        convert_rgba_to_yuv(&pixel, [1, 1], &mut camera_frame).unwrap();
        let (luma, chroma) = (&camera_frame.frame.grey, &camera_frame.frame.chroma);
        let yuv = [luma[0], chroma[0], chroma[1], 255].map(f32::from);
        for (row, expected) in camera_frame
            .frame
            .encoding
            .to_rgb_matrix()
            .iter()
            .zip(pixel)
        {
            let actual: f32 = row
                .iter()
                .zip(yuv)
                .map(|(weight, value)| weight * value)
                .sum();
            assert!(
                (actual - f32::from(expected)).abs() < 2.5,
                "{pixel:?}: {actual} for {expected}"
            );
        }
    }
}

#[test]
fn rejects_buffers_of_the_wrong_length() {
    let mut camera_frame = CameraFrame::default();
    for (length, size) in [(63, [4, 4]), (68, [4, 4]), (0, [0, 4]), (4, [u32::MAX; 2])] {
        assert!(convert_rgba_to_yuv(&vec![0; length], size, &mut camera_frame).is_err());
    }
    assert!(camera_frame.frame.chroma.is_empty());
    assert!(measure_rotation(&camera_frame.frame, &[0; 4]).is_err());
}

/// Returns smooth random shapes, from a plain gradient to a busy pattern.
fn generate_scene(rng: &mut Rng) -> GrayImage {
    let [columns, rows] = [(); 2].map(|()| rng.u32(2..14));
    let seed_image = GrayImage::from_fn(columns, rows, |_, _| Luma([rng.u8(..)]));
    let [width, height] = [(); 2].map(|()| rng.u32(90..200));
    imageops::resize(&seed_image, width, height, FilterType::Triangle)
}

/// Measures the rotation from `sensor_image`, with noise and in video range, to `upright_image`.
fn measure_quarter_turns(
    sensor_image: &GrayImage,
    upright_image: &GrayImage,
    rng: &mut Rng,
) -> Option<u8> {
    let filter = [FilterType::Nearest, FilterType::Triangle][rng.usize(..2)];
    let side = THUMBNAIL_SIDE as u32;
    let thumbnail = DynamicImage::from(imageops::resize(upright_image, side, side, filter));
    let compress_range = |&luma| (12.0 + 0.86 * f32::from(luma) + 8.0 * rng.f32()) as u8;
    let frame = Frame {
        width: sensor_image.width(),
        height: sensor_image.height(),
        grey: sensor_image.iter().map(compress_range).collect(),
        ..Frame::default()
    };
    let rotation = measure_rotation(&frame, &thumbnail.into_rgba8()).unwrap();
    rotation.map(|rotation| rotation.quarter_turns())
}

fn rotate_clockwise(image: &GrayImage, quarter_turns: u8) -> GrayImage {
    (0..quarter_turns).fold(image.clone(), |image, _| imageops::rotate90(&image))
}

#[test]
fn measures_each_rotation_and_never_a_wrong_one() {
    let (mut rng, mut conclusive_count) = (Rng::with_seed(3), 0);
    for _ in 0..400 {
        let (sensor_image, expected) = (generate_scene(&mut rng), rng.u8(..4));
        let mut upright_image = rotate_clockwise(&sensor_image, expected);
        // The thumbnail may be of the next frame, in which the camera has moved.
        let previous_image = upright_image.clone();
        imageops::overlay(
            &mut upright_image,
            &previous_image,
            rng.i64(-1..=1),
            rng.i64(-1..=1),
        );
        if let Some(actual) = measure_quarter_turns(&sensor_image, &upright_image, &mut rng) {
            assert_eq!(actual, expected);
            conclusive_count += 1;
        }
    }
    assert!(conclusive_count >= 380, "{conclusive_count} of 400");
}

#[test]
fn blank_symmetric_mirrored_and_unrelated_images_are_inconclusive() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..100 {
        let scene = generate_scene(&mut rng);
        let (width, height) = scene.dimensions();
        let blank = GrayImage::from_pixel(width, height, Luma([rng.u8(..)]));
        let symmetric = GrayImage::from_fn(width, height, |x, y| {
            Luma([scene[(x, y)][0] / 2 + scene[(width - 1 - x, height - 1 - y)][0] / 2])
        });
        let noise = GrayImage::from_fn(width, height, |_, _| Luma([rng.u8(..)]));
        for (name, sensor_image, upright_image) in [
            ("blank", &blank, &blank),
            ("symmetric", &symmetric, &symmetric),
            ("mirrored", &scene, &imageops::flip_horizontal(&scene)),
            ("unrelated", &noise, &scene),
        ] {
            let actual = measure_quarter_turns(sensor_image, upright_image, &mut rng);
            assert_eq!(actual, None, "{name}");
        }
    }
}
