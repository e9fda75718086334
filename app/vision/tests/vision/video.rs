//! Reading of video files.

use std::path::Path;

use opencv::core::{Mat, Size, Vec3b};
use opencv::prelude::*;
use opencv::videoio::{CAP_FFMPEG, VideoWriter};
use picnic_vision::{CaptureError, Frame, VideoSource};

/// Writes three 64x32 frames to `path`, red in the top left quadrant and black elsewhere.
fn write_test_video(path: &Path) {
    let codec = i32::from_le_bytes(*b"mp4v");
    let mut writer = VideoWriter::new_with_backend(
        path.to_str().unwrap(),
        CAP_FFMPEG,
        codec,
        25.0,
        Size::new(64, 32),
        true,
    )
    .unwrap();
    let pixel = |i: usize| Vec3b::from([0, 0, if i % 64 < 32 && i / 64 < 16 { 255 } else { 0 }]);
    let pixels: Vec<_> = (0..64 * 32).map(pixel).collect();
    for _ in 0..3 {
        writer
            .write(&Mat::new_rows_cols_with_data(32, 64, &pixels).unwrap())
            .unwrap();
    }
}

#[test]
fn reads_all_frames_and_applies_rotation_tag() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("Zoë's picnic 100%.MP4");
    write_test_video(&path);
    let mut bytes = std::fs::read(&path).unwrap();
    let matrix_offset = bytes
        .windows(4)
        .position(|box_type| box_type == b"tkhd")
        .unwrap()
        + 44;
    for ((cos, sin), size, (x, y)) in [
        ((1, 0), (64, 32), (4, 4)),
        ((0, 1), (32, 64), (28, 4)),
        ((-1, 0), (64, 32), (60, 28)),
        ((0, -1), (32, 64), (4, 60)),
    ] {
        let matrix_entries = [cos, sin, 0, -sin, cos].map(|entry: i32| (entry << 16).to_be_bytes());
        bytes[matrix_offset..][..20].copy_from_slice(matrix_entries.as_flattened());
        std::fs::write(&path, &bytes).unwrap();

        let (mut source, mut frame) = (VideoSource::open_file(&path).unwrap(), Frame::default());
        assert_eq!(source.frames_per_second(), 25.0);
        assert_eq!(
            [(); 4].map(|()| source.read_frame(&mut frame).unwrap()),
            [true, true, true, false]
        );
        assert_eq!((frame.width, frame.height), size);
        assert!((frame.timestamp_seconds - 2.0 / 25.0).abs() < 1e-6);
        let pixel_index = (y * frame.width + x) as usize;
        assert!(
            frame.rgba[4 * pixel_index] > 200
                && frame.rgba[4 * pixel_index + 2] < 50
                && frame.grey[pixel_index] > 50
        );
    }
}

#[test]
fn rejects_non_video_files_with_path_in_error() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("notes.txt");
    assert!(matches!(
        VideoSource::open_file(&path),
        Err(CaptureError::File(..))
    ));
    std::fs::write(&path, "Dear bears,\n".repeat(3000)).unwrap();
    assert!(VideoSource::open_file(&path).is_err_and(|error| {
        error
            .to_string()
            .contains("notes.txt: no decodable video frame")
    }));
    assert!(matches!(
        VideoSource::open_file(directory.path()),
        Err(CaptureError::NotAVideo(_))
    ));
}
