//! Decoding and validation of marker image files.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use picnic_vision::{MarkerImage, MarkerImageError};

/// Returns a light image whose top left quadrant is black.
fn create_test_image(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| {
        Rgb([if 2 * x < width && 2 * y < height {
            0
        } else {
            230
        }; 3])
    })
}

fn encode_image(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn encode_webp(image: &RgbImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = image_webp::WebPEncoder::new(&mut bytes);
    encoder
        .encode(
            image,
            image.width(),
            image.height(),
            image_webp::ColorType::Rgb8,
        )
        .unwrap();
    bytes
}

fn encode_in_all_formats() -> [Vec<u8>; 3] {
    [
        encode_image(create_test_image(200, 100), ImageFormat::Png),
        encode_image(create_test_image(200, 100), ImageFormat::Jpeg),
        encode_webp(&create_test_image(200, 100)),
    ]
}

#[test]
fn decodes_all_formats_with_trailing_bytes() {
    for mut bytes in encode_in_all_formats() {
        bytes.extend(b"a phone's moving picture");
        let marker = MarkerImage::decode(&bytes).unwrap();
        assert_eq!(marker.aspect_ratio(), 0.5);
        assert!(marker.rgb()[(10, 10)][0] < 10 && marker.rgb()[(190, 10)][0] > 220);
    }
}

#[test]
fn applies_exif_orientation() {
    let rotation_exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    encoder.set_exif_metadata(rotation_exif.to_vec()).unwrap();
    encoder.encode_image(&create_test_image(200, 100)).unwrap();
    let marker = MarkerImage::decode(&bytes).unwrap();
    assert_eq!(marker.aspect_ratio(), 2.0);
    assert!(marker.rgb()[(90, 10)][0] < 10);
}

#[test]
fn composites_transparency_over_white() {
    let image = RgbaImage::from_fn(90, 90, |x, _| {
        Rgba([0, 0, 0, [0, 128, 255][x as usize / 30]])
    });
    let marker = MarkerImage::decode(&encode_image(image, ImageFormat::Png)).unwrap();
    assert_eq!([0, 30, 60].map(|x| marker.rgb()[(x, 0)][0]), [255, 127, 0]);
}

#[test]
fn rejects_invalid_markers_with_specific_errors() {
    let decode_error =
        |image: RgbImage| MarkerImage::decode(&encode_image(image, ImageFormat::Png)).err();
    assert!(matches!(
        decode_error(RgbImage::new(99, 99)),
        Some(MarkerImageError::Blank)
    ));
    assert!(matches!(
        decode_error(create_test_image(200, 20)),
        Some(MarkerImageError::TooSmall(200, 20))
    ));
    assert!(matches!(
        decode_error(create_test_image(900, 70)),
        Some(MarkerImageError::TooElongated(900, 70))
    ));
    assert!(matches!(
        decode_error(create_test_image(20_000, 2)),
        Some(MarkerImageError::TooLarge(20_000, 2))
    ));
    for bytes in [&b""[..], b"Dear bears", b"%PDF-1.7"] {
        assert!(matches!(
            MarkerImage::decode(bytes),
            Err(MarkerImageError::UnsupportedFormat)
        ));
    }
}

#[test]
fn rejects_truncated_files_and_survives_corruption() {
    let mut rng = fastrand::Rng::with_seed(6);
    for bytes in encode_in_all_formats() {
        for length in (16..bytes.len() - 16).step_by(7) {
            let result = MarkerImage::decode(&bytes[..length]);
            assert!(
                matches!(result, Err(MarkerImageError::Corrupt(_))),
                "{length} of {}",
                bytes.len()
            );
        }
        for _ in 0..100 {
            let mut corrupt_bytes = bytes.clone();
            corrupt_bytes[rng.usize(..bytes.len())] = rng.u8(..);
            if let Ok(marker) = MarkerImage::decode(&corrupt_bytes) {
                assert!(marker.aspect_ratio() > 0.1);
            }
        }
    }
}

const ROTATED_GRID_HEIC: &[u8] = include_bytes!("heic/rotated-grid.heic");

#[cfg(feature = "heic")]
#[test]
fn heic_is_decoded_upright_with_its_tiles_depth_and_alpha() {
    let upright_image = create_test_image(200, 100);
    let mut over_white = upright_image.clone();
    (over_white.iter_mut().filter(|value| **value == 0)).for_each(|value| *value = 255);
    for (bytes, expected) in [
        (ROTATED_GRID_HEIC, image::imageops::rotate90(&upright_image)),
        (include_bytes!("heic/ten-bit.heic"), upright_image),
        (include_bytes!("heic/transparent.heic"), over_white),
    ] {
        let marker = MarkerImage::decode(bytes).unwrap();
        assert_eq!(marker.rgb().dimensions(), expected.dimensions());
        let pairs = marker.rgb().iter().zip(expected.iter());
        let total_error: usize = pairs.map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
        assert!(total_error < 3 * expected.len(), "{total_error}");
    }
}

#[cfg(feature = "heic")]
#[test]
fn corrupt_heic_is_an_error_and_does_not_panic() {
    let error = MarkerImage::decode(&ROTATED_GRID_HEIC[..ROTATED_GRID_HEIC.len() / 2]).err();
    assert!(matches!(error, Some(MarkerImageError::Corrupt(_))));
    let mut random = fastrand::Rng::with_seed(1);
    let error_count = (0..300)
        .filter(|_| {
            let mut bytes = ROTATED_GRID_HEIC.to_vec();
            bytes[random.usize(..ROTATED_GRID_HEIC.len())] = random.u8(..);
            MarkerImage::decode(&bytes).is_err()
        })
        .count();
    assert!(error_count > 30, "{error_count}");
}

#[cfg(not(feature = "heic"))]
#[test]
fn unconverted_heic_is_named_with_the_remedy() {
    let error = MarkerImage::decode(ROTATED_GRID_HEIC).err().unwrap();
    let message = error.to_string();
    assert!(message.contains("HEIC") && message.contains("picnic pack"));
}
