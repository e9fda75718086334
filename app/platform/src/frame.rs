//! Camera frames, tightly packed for the tracker and the GPU. No colour conversion happens here.

use std::ops::{Neg, Sub};

use anyhow::{Result, ensure};
use picnic_vision::{Frame, Pose, TrackingResult, YuvEncoding};
use serde::{Deserialize, Serialize};

/// The largest texture side that WebGL 2 devices are assumed to support, in pixels.
const MAX_FRAME_SIDE: u32 = 4096;

/// A clockwise rotation by a multiple of 90°.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuarterRotation(u8);

impl QuarterRotation {
    /// Returns the rotation nearest to `degrees`.
    pub fn from_degrees(degrees: i32) -> Self {
        Self(((degrees.rem_euclid(360) + 45) / 90 % 4) as u8)
    }

    /// Returns the number of 90° steps, from 0 to 3.
    pub fn quarter_turns(self) -> u8 {
        self.0
    }

    /// Rotates a vector in camera coordinates as the frame is rotated.
    pub(crate) fn rotate_vector(self, vector: [f32; 3]) -> [f32; 3] {
        (0..self.0).fold(vector, |[x, y, z], _| [-y, x, z])
    }
}

impl Neg for QuarterRotation {
    type Output = Self;

    fn neg(self) -> Self {
        Self::default() - self
    }
}

impl Sub for QuarterRotation {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self((4 + self.0 - other.0) % 4)
    }
}

/// One channel of a camera's buffer. Its last row need not be padded to the stride.
#[derive(Clone, Copy)]
pub struct Plane<'a> {
    /// The buffer, starting at the first sample.
    pub bytes: &'a [u8],
    /// The distance between rows, in bytes.
    pub row_stride: usize,
    /// The distance between samples in a row, in bytes.
    pub pixel_stride: usize,
}

impl<'a> Plane<'a> {
    /// Returns each row without its padding, or an error if the buffer is too small for `width` by
    /// `height` samples.
    fn iter_rows(self, width: usize, height: usize) -> Result<impl Iterator<Item = &'a [u8]>> {
        let row_length = ((width - 1).saturating_mul(self.pixel_stride)).saturating_add(1);
        let required_length =
            ((height - 1).saturating_mul(self.row_stride)).saturating_add(row_length);
        ensure!(
            self.pixel_stride > 0
                && row_length <= self.row_stride
                && required_length <= self.bytes.len(),
            "a plane of {} bytes, with strides of {} and {}, does not hold {width}x{height} samples",
            self.bytes.len(),
            self.row_stride,
            self.pixel_stride
        );
        Ok((self.bytes.chunks(self.row_stride).take(height))
            .map(move |padded_row| &padded_row[..row_length]))
    }
}

/// A YUV 4:2:0 frame that borrows a camera's buffers.
#[derive(Clone, Copy)]
pub struct YuvFrameRef<'a> {
    /// The width and height of the luma plane, in pixels.
    pub size: [u32; 2],
    /// The Y plane.
    pub luma: Plane<'a>,
    /// The Cb (U) plane, at half the luma size, rounded up.
    pub blue_chroma: Plane<'a>,
    /// The Cr (V) plane, at the same size as `blue_chroma`.
    pub red_chroma: Plane<'a>,
    /// The range and colour matrix of the planes.
    pub encoding: YuvEncoding,
    /// The rotation that makes the frame upright on an unrotated screen, as Android's
    /// `SENSOR_ORIENTATION`.
    pub rotation: QuarterRotation,
    /// The focal length in pixels, if the platform reports it.
    pub focal_length: Option<f32>,
    /// The capture time, on the clock of the IMU's samples.
    pub timestamp_seconds: f64,
}

/// An owned, tightly packed camera frame. Its buffers are reused between frames.
#[derive(Clone, Default)]
pub struct CameraFrame {
    /// The planes. RGBA is present only if the platform provides no YUV.
    pub frame: Frame,
    /// See [`YuvFrameRef::rotation`].
    pub rotation: QuarterRotation,
}

impl CameraFrame {
    /// Copies `source` into this frame. If a plane is too small, returns an error and changes
    /// nothing.
    pub fn copy_from_yuv(&mut self, source: &YuvFrameRef) -> Result<()> {
        let [width, height] = validate_size(source.size)?;
        let (half_width, half_height) = (width.div_ceil(2), height.div_ceil(2));
        let luma_rows = source.luma.iter_rows(width, height)?;
        let blue_rows = source.blue_chroma.iter_rows(half_width, half_height)?;
        let red_rows = source.red_chroma.iter_rows(half_width, half_height)?;

        (self.frame.encoding, self.rotation) = (source.encoding, source.rotation);
        self.frame.timestamp_seconds = source.timestamp_seconds;
        let [luma, chroma] = self.resize_planes(source.size)?;
        for (row, source_row) in luma.chunks_mut(width).zip(luma_rows) {
            match source.luma.pixel_stride {
                1 => row.copy_from_slice(source_row),
                stride => (row.iter_mut().zip(source_row.iter().step_by(stride)))
                    .for_each(|(sample, &source_sample)| *sample = source_sample),
            }
        }
        let pixel_strides = [source.blue_chroma, source.red_chroma].map(|plane| plane.pixel_stride);
        let rows = chroma.as_chunks_mut().0.chunks_mut(half_width);
        for (row, source_rows) in rows.zip(blue_rows.zip(red_rows)) {
            interleave_chroma_row(row, source_rows.into(), pixel_strides);
        }
        Ok(())
    }

    /// Makes this a YUV frame of `size` pixels, and returns its luma and interleaved chroma planes
    /// for the caller to overwrite. Planes that already have that size are neither reallocated nor
    /// cleared.
    pub fn resize_planes(&mut self, size: [u32; 2]) -> Result<[&mut [u8]; 2]> {
        let [width, height] = validate_size(size)?;
        [self.frame.width, self.frame.height] = size;
        self.frame.rgba.clear();
        self.frame.grey.resize(width * height, 0);
        self.frame
            .chroma
            .resize(2 * width.div_ceil(2) * height.div_ceil(2), 0);
        Ok([&mut self.frame.grey, &mut self.frame.chroma])
    }
}

/// A camera frame and its tracking result.
#[derive(Default)]
pub struct TrackedFrame {
    /// The frame, in the sensor's orientation.
    pub camera_frame: CameraFrame,
    /// The poses, in the sensor's orientation.
    pub tracking_result: TrackingResult,
}

impl TrackedFrame {
    /// Returns the rotation that makes the frame upright on a screen at `screen_rotation`, and the
    /// tracking result in the rotated frame's coordinates.
    pub fn rotate_upright(
        &self,
        screen_rotation: QuarterRotation,
    ) -> (QuarterRotation, TrackingResult) {
        let (rotation, mut tracking_result) = (
            self.camera_frame.rotation - screen_rotation,
            self.tracking_result.clone(),
        );
        let frame = &self.camera_frame.frame;
        for pose in tracking_result.poses.iter_mut().flatten() {
            rotate_pose(pose, rotation, frame);
        }
        if let Some(anchor) = &mut tracking_result.anchor {
            rotate_pose(&mut anchor.pose, rotation, frame);
            let distortion = &mut anchor.distortion;
            for vector in [
                &mut distortion.angular_velocity,
                &mut distortion.angular_acceleration,
                &mut distortion.velocity,
            ] {
                *vector = rotation.rotate_vector(*vector);
            }
            let [x, y] = distortion.readout;
            let [x, y, _] = rotation.rotate_vector([x, y, 0.0]);
            distortion.readout = [x, y];
        }
        (rotation, tracking_result)
    }
}

/// Converts `pose` to the coordinates that `frame` has after `rotation`.
fn rotate_pose(pose: &mut Pose, rotation: QuarterRotation, frame: &Frame) {
    pose.translation = rotation.rotate_vector(pose.translation);
    let frame_heights = [frame.height, frame.width].into_iter().cycle();
    for height in frame_heights.take(rotation.quarter_turns().into()) {
        let [x_row, y_row, z_row] = pose.rotation;
        pose.rotation = [y_row.map(|value| -value), x_row, z_row];
        pose.corners = pose.corners.map(|[x, y]| [height as f32 - 1.0 - y, x]);
    }
}

/// Fills `pairs` from one row of each chroma plane. The pixel strides of I420 and NV12 have loops of
/// their own, because a variable stride prevents vectorisation.
fn interleave_chroma_row(
    pairs: &mut [[u8; 2]],
    [blue, red]: [&[u8]; 2],
    pixel_strides: [usize; 2],
) {
    fn write_pairs<'a>(
        pairs: &mut [[u8; 2]],
        blue: impl Iterator<Item = &'a u8>,
        red: impl Iterator<Item = &'a u8>,
    ) {
        for (pair, (&blue, &red)) in pairs.iter_mut().zip(blue.zip(red)) {
            *pair = [blue, red];
        }
    }
    match pixel_strides {
        [1, 1] => write_pairs(pairs, blue.iter(), red.iter()),
        [2, 2] => {
            // A row ends at its last sample, which is therefore outside the two-byte chunks.
            let [(blue_chunks, last_blue), (red_chunks, last_red)] =
                [blue, red].map(<[u8]>::as_chunks::<2>);
            let (pairs, last_pair) = pairs.split_at_mut(blue_chunks.len());
            for (pair, (&blue, &red)) in pairs.iter_mut().zip(blue_chunks.iter().zip(red_chunks)) {
                let [blue, red] = [blue, red].map(u16::from_le_bytes);
                *pair = (blue & 0xff | red << 8).to_le_bytes();
            }
            write_pairs(last_pair, last_blue.iter(), last_red.iter());
        }
        [blue_stride, red_stride] => write_pairs(
            pairs,
            blue.iter().step_by(blue_stride),
            red.iter().step_by(red_stride),
        ),
    }
}

fn validate_size(size @ [width, height]: [u32; 2]) -> Result<[usize; 2]> {
    ensure!(
        size.iter().all(|side| (1..=MAX_FRAME_SIDE).contains(side)),
        "frame size is {width}x{height}; expected each side to be from 1 to {MAX_FRAME_SIDE}"
    );
    Ok(size.map(|side| side as usize))
}
