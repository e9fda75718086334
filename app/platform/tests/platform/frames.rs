use fastrand::Rng;
use picnic_platform::{CameraFrame, Plane, QuarterRotation, YuvEncoding, YuvFrameRef};

/// Lays out `samples` with `strides` and random padding. As on Android, the buffer ends at its last
/// sample.
fn apply_strides(samples: &[u8], width: usize, strides: [usize; 2], rng: &mut Rng) -> Vec<u8> {
    let get_offset = |index: usize| index / width * strides[0] + index % width * strides[1];
    let mut bytes = vec![0; get_offset(samples.len() - 1) + 1];
    rng.fill(&mut bytes);
    for (index, &sample) in samples.iter().enumerate() {
        bytes[get_offset(index)] = sample;
    }
    bytes
}

pub fn create_plane(bytes: &[u8], [row_stride, pixel_stride]: [usize; 2]) -> Plane<'_> {
    Plane {
        bytes,
        row_stride,
        pixel_stride,
    }
}

pub fn create_yuv_frame(
    size: [u32; 2],
    [luma, blue_chroma, red_chroma]: [Plane; 3],
) -> YuvFrameRef {
    let (encoding, rotation) = (YuvEncoding::default(), QuarterRotation::default());
    YuvFrameRef {
        size,
        luma,
        blue_chroma,
        red_chroma,
        encoding,
        rotation,
        focal_length: None,
        timestamp_seconds: 0.0,
    }
}

#[test]
fn packs_any_strides_and_rejects_truncated_planes() {
    let (mut rng, mut camera_frame) = (Rng::with_seed(4), CameraFrame::default());
    for _ in 0..500 {
        let size = [rng.u32(1..40), rng.u32(1..40)];
        let chroma_size = size.map(|side| side.div_ceil(2));
        let buffers = [size, chroma_size, chroma_size].map(|[width, height]| {
            let samples: Vec<_> = (0..width * height).map(|_| rng.u8(..)).collect();
            let (width, pixel_stride) = (width as usize, rng.usize(1..=3));
            let strides = [width * pixel_stride + rng.usize(0..70), pixel_stride];
            (
                apply_strides(&samples, width, strides, &mut rng),
                strides,
                samples,
            )
        });
        let mut planes = buffers
            .each_ref()
            .map(|(bytes, strides, _)| create_plane(bytes, *strides));
        camera_frame
            .copy_from_yuv(&create_yuv_frame(size, planes))
            .unwrap();

        let plane_bytes = &mut planes[rng.usize(..3)].bytes;
        *plane_bytes = &plane_bytes[..plane_bytes.len() - 1];
        assert!(
            camera_frame
                .copy_from_yuv(&create_yuv_frame(size, planes))
                .is_err()
        );

        let pairs: Vec<_> = (buffers[1].2.iter().zip(&buffers[2].2))
            .flat_map(|(&u, &v)| [u, v])
            .collect();
        assert_eq!([camera_frame.frame.width, camera_frame.frame.height], size);
        assert_eq!(
            (&camera_frame.frame.grey, &camera_frame.frame.chroma),
            (&buffers[0].2, &pairs)
        );
    }
}

#[test]
fn reads_interleaved_chroma_in_either_order() {
    let (luma, interleaved_chroma) = (create_plane(&[0; 8], [4, 1]), [1, 2, 3, 4]);
    let (even_plane, odd_plane) = (
        create_plane(&interleaved_chroma[..3], [4, 2]),
        create_plane(&interleaved_chroma[1..], [4, 2]),
    );
    let mut camera_frame = CameraFrame::default();
    camera_frame
        .copy_from_yuv(&create_yuv_frame([4, 2], [luma, even_plane, odd_plane]))
        .unwrap();
    assert_eq!(camera_frame.frame.chroma, [1, 2, 3, 4]);
    camera_frame
        .copy_from_yuv(&create_yuv_frame([4, 2], [luma, odd_plane, even_plane]))
        .unwrap();
    assert_eq!(camera_frame.frame.chroma, [2, 1, 4, 3]);
}

#[test]
fn rejects_invalid_sizes_and_strides() {
    let (bytes, mut camera_frame) = ([0; 64], CameraFrame::default());
    for (size, strides) in [
        ([0, 4], [4, 1]),
        ([4, 4], [0, 1]),
        ([4, 4], [4, 0]),
        ([4, 4], [3, 1]),
        ([4, 4], [usize::MAX, usize::MAX]),
        ([u32::MAX, 1], [4, 1]),
    ] {
        assert!(
            camera_frame
                .copy_from_yuv(&create_yuv_frame(size, [create_plane(&bytes, strides); 3]))
                .is_err()
        );
    }
    assert!(camera_frame.resize_planes([4097, 4]).is_err());
}

#[test]
fn converts_standard_colour_bars_to_rgb() {
    let colours = [
        [1.0, 1.0, 1.0],
        [0.0, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [0.0, 0.0, 1.0],
    ];
    for (is_video_range, is_bt709, bars) in [
        (
            true,
            false,
            [
                [235, 128, 128],
                [16, 128, 128],
                [81, 90, 240],
                [145, 54, 34],
                [41, 240, 110],
            ],
        ),
        (
            true,
            true,
            [
                [235, 128, 128],
                [16, 128, 128],
                [63, 102, 240],
                [173, 42, 26],
                [32, 240, 118],
            ],
        ),
        (
            false,
            false,
            [
                [255, 128, 128],
                [0, 128, 128],
                [76, 85, 255],
                [150, 44, 21],
                [29, 255, 107u8],
            ],
        ),
    ] {
        let matrix = YuvEncoding {
            is_video_range,
            is_bt709,
        }
        .to_rgb_matrix();
        for (bar, colour) in bars.into_iter().zip(colours) {
            let [y, u, v] = bar.map(|value| f32::from(value) / 255.0);
            for (row, expected) in matrix.into_iter().zip(colour) {
                let actual = row[0] * y + row[1] * u + row[2] * v + row[3];
                assert!(
                    (actual - expected).abs() < 0.01,
                    "{bar:?} gave {actual} for {expected}"
                );
            }
        }
    }
}

#[test]
fn subtracts_screen_rotation_from_sensor_rotation() {
    let get_quarter_turns = |sensor_degrees, screen_degrees| {
        (QuarterRotation::from_degrees(sensor_degrees)
            - QuarterRotation::from_degrees(screen_degrees))
        .quarter_turns()
    };
    assert_eq!(
        [0, 90, 180, 270].map(|screen_degrees| get_quarter_turns(90, screen_degrees)),
        [1, 0, 3, 2]
    );
    assert_eq!(
        [
            get_quarter_turns(270, 90),
            get_quarter_turns(-90, 90),
            get_quarter_turns(450, 0)
        ],
        [2, 2, 1]
    );
}
