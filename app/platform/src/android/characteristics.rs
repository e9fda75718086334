//! Selects a camera's capture parameters, and derives its focal length and rotation, from its
//! Camera2 characteristics.

use std::ops::RangeInclusive;

use crate::QuarterRotation;

const YUV_420_888: i32 = 0x23;
const STREAM_OUTPUT: i32 = 0;
const FACING_FRONT: u8 = 0;
const FACING_BACK: u8 = 1;
const CONTINUOUS_VIDEO: u8 = 3;
const CONTINUOUS_PICTURE: u8 = 4;
const TIMESTAMP_SOURCE_REALTIME: u8 = 1;

const PREFERRED_SIZE: [i32; 2] = [1280, 720];
const MAX_PIXEL_COUNT: i64 = 1 << 20;
const PREFERRED_FRAME_RATE: i32 = 30;
/// Focal length divided by frame width, for fields of view from 118° down to 28°.
const PLAUSIBLE_FOCAL_RATIOS: RangeInclusive<f32> = 0.3..=2.0;

/// A camera's characteristics in Camera2's layout. A missing entry is an empty vector.
#[derive(Default)]
pub struct CameraCharacteristics {
    pub facing: Vec<u8>,
    /// Sensor orientation, in degrees clockwise.
    pub orientation: Vec<i32>,
    /// Stream configurations, four values each: format, width, height and direction.
    pub stream_configurations: Vec<i32>,
    /// Pairs of minimum and maximum frames per second.
    pub frame_rate_ranges: Vec<i32>,
    pub focus_modes: Vec<u8>,
    /// Focal lengths, in millimetres.
    pub focal_lengths: Vec<f32>,
    /// The width and height of the whole pixel array, in millimetres.
    pub sensor_size: Vec<f32>,
    /// The width and height of the whole pixel array, in pixels.
    pub pixel_array: Vec<i32>,
    /// The active region of the pixel array: left, top, width and height.
    pub active_array: Vec<i32>,
    pub timestamp_source: Vec<u8>,
}

impl CameraCharacteristics {
    /// Returns the first usable back camera, or else the first usable camera.
    pub fn select_camera<Id>(cameras: Vec<(Id, Self)>) -> Option<(Id, Self)> {
        (cameras.into_iter())
            .filter(|(_, characteristics)| characteristics.select_size().is_some())
            .min_by_key(|(_, characteristics)| characteristics.facing != [FACING_BACK])
    }

    /// Returns the YUV size nearest to 720p within `MAX_PIXEL_COUNT`, or else the smallest size.
    pub fn select_size(&self) -> Option<[i32; 2]> {
        let stream_configurations = self.stream_configurations.as_chunks().0.iter();
        let sizes = stream_configurations.filter_map(|&[format, width, height, direction]| {
            let is_yuv_output = (format, direction) == (YUV_420_888, STREAM_OUTPUT);
            (is_yuv_output && width > 0 && height > 0).then_some([width, height])
        });
        sizes.min_by_key(|&[width, height]| {
            let excess_pixels = (i64::from(width) * i64::from(height) - MAX_PIXEL_COUNT).max(0);
            let distance = width.abs_diff(PREFERRED_SIZE[0]) + height.abs_diff(PREFERRED_SIZE[1]);
            (excess_pixels, distance)
        })
    }

    /// Returns the narrowest range whose maximum is nearest to 30 fps. A high minimum bounds the
    /// exposure time in low light, which limits motion blur.
    pub fn select_frame_rate_range(&self) -> Option<[i32; 2]> {
        let ranges = self.frame_rate_ranges.as_chunks().0.iter().copied();
        ranges.min_by_key(|&[min_rate, max_rate]| {
            (
                max_rate.abs_diff(PREFERRED_FRAME_RATE),
                max_rate.abs_diff(min_rate),
            )
        })
    }

    /// Returns a continuous autofocus mode, preferring the faster one, or `None` for a fixed-focus
    /// lens.
    pub fn select_focus_mode(&self) -> Option<u8> {
        let mut modes = [CONTINUOUS_PICTURE, CONTINUOUS_VIDEO].into_iter();
        modes.find(|mode| self.focus_modes.contains(mode))
    }

    /// Returns the focal length in pixels of a stream of `size`, or `None` if the metadata is
    /// missing or implausible.
    pub fn compute_focal_length(&self, size: [i32; 2]) -> Option<f32> {
        let [width, height] = size.map(|side| side as f32);
        let &[_, _, active_width, active_height] = self.active_array.as_slice() else {
            return None;
        };
        let pixels_per_millimetre = *self.pixel_array.first()? as f32 / self.sensor_size.first()?;
        // A stream is the largest crop of the active array that has the stream's shape.
        let scale = (width / active_width as f32).max(height / active_height as f32);
        let focal_length = self.focal_lengths.first()? * pixels_per_millimetre * scale;
        PLAUSIBLE_FOCAL_RATIOS
            .contains(&(focal_length / width))
            .then_some(focal_length)
    }

    /// Returns true if frames are timestamped with `CLOCK_BOOTTIME`, as sensor events are.
    pub fn has_imu_clock(&self) -> bool {
        self.timestamp_source == [TIMESTAMP_SOURCE_REALTIME]
    }

    /// Returns the rotation that makes a frame upright after `screen_rotation` is subtracted from
    /// it.
    pub fn compute_rotation(&self, screen_rotation: QuarterRotation) -> QuarterRotation {
        let sensor_rotation =
            QuarterRotation::from_degrees(self.orientation.first().copied().unwrap_or(0));
        if self.facing == [FACING_FRONT] {
            // A front camera rotates in the opposite direction to the screen.
            QuarterRotation::from_degrees(
                90 * i32::from(
                    sensor_rotation.quarter_turns() + 2 * screen_rotation.quarter_turns(),
                ),
            )
        } else {
            sensor_rotation
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_with_sizes(sizes: &[[i32; 2]]) -> CameraCharacteristics {
        let stream_configurations = sizes
            .iter()
            .flat_map(|&[width, height]| [YUV_420_888, width, height, STREAM_OUTPUT]);
        CameraCharacteristics {
            stream_configurations: stream_configurations.collect(),
            ..CameraCharacteristics::default()
        }
    }

    /// Returns a camera with a 4.5 mm lens, 1.5 µm pixels (a focal length of 3000 pixels) and an
    /// inactive border.
    fn create_main_camera() -> CameraCharacteristics {
        CameraCharacteristics {
            focal_lengths: vec![4.5],
            sensor_size: vec![6.3, 4.8],
            pixel_array: vec![4200, 3200],
            active_array: vec![100, 100, 4000, 3000],
            ..CameraCharacteristics::default()
        }
    }

    #[test]
    fn selects_size_nearest_720p_within_one_megapixel() {
        let size = |sizes: &[[i32; 2]]| create_with_sizes(sizes).select_size();
        let typical_sizes = [[1920, 1080], [1280, 800], [1280, 720], [640, 480]];
        assert_eq!(size(&typical_sizes), Some([1280, 720]));
        let four_by_three = [[1280, 960], [640, 480], [1024, 768]];
        assert_eq!(size(&four_by_three), Some([1024, 768]));
        assert_eq!(size(&[[4000, 3000], [1920, 1080]]), Some([1920, 1080]));
        assert_eq!(size(&[[0, 720], [1280, -1]]), None);
    }

    #[test]
    fn ignores_other_formats_input_streams_and_truncated_entries() {
        let mut characteristics = create_with_sizes(&[[640, 480]]);
        characteristics
            .stream_configurations
            .extend([0x100, 1280, 720, STREAM_OUTPUT]);
        characteristics
            .stream_configurations
            .extend([YUV_420_888, 1280, 720, 1]);
        characteristics
            .stream_configurations
            .extend([YUV_420_888, 1280, 720]);
        assert_eq!(characteristics.select_size(), Some([640, 480]));
    }

    #[test]
    fn prefers_first_usable_back_camera() {
        let camera = |facing, sizes: &[[i32; 2]]| CameraCharacteristics {
            facing: vec![facing],
            ..create_with_sizes(sizes)
        };
        let front = || ("front", camera(FACING_FRONT, &[[640, 480]]));
        let depth = || ("depth", camera(FACING_BACK, &[]));
        let back = |name| (name, camera(FACING_BACK, &[[640, 480]]));
        let select_camera_name =
            |cameras| CameraCharacteristics::select_camera(cameras).map(|(name, _)| name);
        let cameras = vec![front(), depth(), back("main"), back("wide")];
        assert_eq!(select_camera_name(cameras), Some("main"));
        assert_eq!(select_camera_name(vec![depth(), front()]), Some("front"));
        assert_eq!(select_camera_name(vec![depth()]), None);
    }

    #[test]
    fn selects_narrowest_frame_rate_range_near_30() {
        let rate = |ranges: &[[i32; 2]]| {
            let mut characteristics = create_main_camera();
            characteristics.frame_rate_ranges = ranges.concat();
            characteristics.select_frame_rate_range()
        };
        let typical_ranges = [[15, 15], [7, 30], [30, 30], [60, 60]];
        assert_eq!(rate(&typical_ranges), Some([30, 30]));
        assert_eq!(rate(&[[7, 30], [24, 24], [15, 30]]), Some([15, 30]));
        assert_eq!(rate(&[]), None);
    }

    #[test]
    fn selects_only_supported_focus_modes() {
        let mode = |modes: &[u8]| {
            let mut characteristics = create_main_camera();
            characteristics.focus_modes = modes.to_vec();
            characteristics.select_focus_mode()
        };
        assert_eq!(mode(&[0, 1, 3, 4]), Some(CONTINUOUS_PICTURE));
        assert_eq!(mode(&[0, 3]), Some(CONTINUOUS_VIDEO));
        assert_eq!(mode(&[0]), None);
    }

    #[test]
    fn only_a_realtime_timestamp_source_is_the_imu_clock() {
        for (timestamp_source, expected) in [(vec![1], true), (vec![0], false), (vec![], false)] {
            let mut characteristics = create_main_camera();
            characteristics.timestamp_source = timestamp_source;
            assert_eq!(characteristics.has_imu_clock(), expected);
        }
    }

    #[test]
    fn focal_length_accounts_for_sensor_crop() {
        // Wider streams keep the array's 4000 columns, and a square one keeps its 3000 rows.
        for (size, expected) in [([1280, 720], 960.0), ([640, 480], 480.0), ([720; 2], 720.0)] {
            let focal_length = create_main_camera().compute_focal_length(size).unwrap();
            assert!(
                (focal_length - expected).abs() < 0.01,
                "{size:?}: {focal_length}"
            );
        }
    }

    #[test]
    fn invalid_metadata_gives_no_focal_length() {
        let corruptions: [fn(&mut CameraCharacteristics); 6] = [
            |characteristics| characteristics.focal_lengths.clear(),
            |characteristics| characteristics.focal_lengths = vec![f32::NAN],
            |characteristics| characteristics.focal_lengths = vec![26.0],
            |characteristics| characteristics.sensor_size = vec![0.0; 2],
            |characteristics| characteristics.active_array = vec![0; 4],
            |characteristics| characteristics.active_array.truncate(2),
        ];
        for (index, apply_corruption) in corruptions.iter().enumerate() {
            let mut characteristics = create_main_camera();
            apply_corruption(&mut characteristics);
            assert_eq!(
                characteristics.compute_focal_length([1280, 720]),
                None,
                "corruption {index}"
            );
        }
    }

    #[test]
    fn typical_sensors_need_no_rotation_at_screen_rotation_90() {
        for (facing, degrees) in [(FACING_BACK, 90), (FACING_FRONT, 270)] {
            let mut characteristics = create_main_camera();
            (characteristics.facing, characteristics.orientation) = (vec![facing], vec![degrees]);
            let get_remaining_rotation = |screen_rotation| {
                characteristics.compute_rotation(QuarterRotation::from_degrees(screen_rotation))
                    - QuarterRotation::from_degrees(screen_rotation)
            };
            assert_eq!(
                get_remaining_rotation(0),
                QuarterRotation::from_degrees(degrees)
            );
            assert_eq!(get_remaining_rotation(90), QuarterRotation::from_degrees(0));
            assert_eq!(
                get_remaining_rotation(270),
                QuarterRotation::from_degrees(180)
            );
        }
    }
}
