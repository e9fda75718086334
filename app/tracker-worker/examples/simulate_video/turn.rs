//! A camera path that turns away from the mat and back, and its IMU samples.
//!
//! It has four segments: facing the mat, turning left, facing the table, and turning back. The hand's
//! sway has one period in each, so the first and third can be looped.

use std::array;
use std::f32::consts::{PI, TAU};

use picnic_vision::Viewpoint;

use crate::{FRAME_RATE, REST_VIEWPOINT};

const SEGMENT_FRAME_COUNT: u16 = 45;
const FRAME_COUNT: u16 = 4 * SEGMENT_FRAME_COUNT;
const SAMPLES_PER_FRAME: u16 = 2;
/// The turn, in radians, which puts the whole stage out of view.
const TURN_ANGLE: f32 = 1.35;
/// The part of a segment before its turn starts. The IMU runs ahead of the camera, so the end of a
/// loop includes those samples.
const TURN_DELAY: f32 = 0.05;
const GRAVITY: f32 = 9.81;

/// Returns the viewpoint of each frame.
pub fn list_viewpoints() -> impl Iterator<Item = Viewpoint> {
    (0..FRAME_COUNT).map(|index| compute_viewpoint(index.into()))
}

/// Returns JSON with each frame's pose, and the IMU samples in the format of `picnic track --motion`.
pub fn format_ground_truth() -> String {
    let poses = list_viewpoints().map(|viewpoint| {
        let (rotation, translation) = viewpoint.compute_pose();
        format!(r#"{{"rotation": {rotation:?}, "translation": {translation:?}}}"#)
    });
    let samples = (0..FRAME_COUNT * SAMPLES_PER_FRAME)
        .map(|index| format_sample(f32::from(index) / f32::from(SAMPLES_PER_FRAME)));
    format!(
        r#"{{"poses": [{}], "samples": [{}]}}"#,
        poses.collect::<Vec<_>>().join(", "),
        samples.collect::<Vec<_>>().join(", ")
    )
}

/// Returns the viewpoint at `frame_time`, in frames. The camera's centre is fixed.
fn compute_viewpoint(frame_time: f32) -> Viewpoint {
    let phase = frame_time / f32::from(SEGMENT_FRAME_COUNT);
    let ease_from = |start: f32| {
        let progress = (phase - start - TURN_DELAY) / (1.0 - TURN_DELAY);
        (1.0 - (PI * progress.clamp(0.0, 1.0)).cos()) / 2.0
    };
    let mut viewpoint = Viewpoint {
        tilt: REST_VIEWPOINT.tilt + 0.025 * (2.0 * TAU * phase).sin(),
        orbit: TURN_ANGLE * (ease_from(1.0) - ease_from(3.0)) + 0.06 * (TAU * phase).sin(),
        ..REST_VIEWPOINT
    };
    let [rest_direction, direction] =
        [REST_VIEWPOINT, viewpoint].map(|viewpoint| viewpoint.compute_pose().0[2]);
    for axis in 0..3 {
        viewpoint.target[axis] += viewpoint.distance * (direction[axis] - rest_direction[axis]);
    }
    viewpoint
}

fn format_sample(frame_time: f32) -> String {
    const STEP_FRAMES: f32 = 0.2;
    let [before, rotation, after] = [-0.5, 0.0, 0.5].map(|offset| {
        compute_viewpoint(frame_time + offset * STEP_FRAMES)
            .compute_pose()
            .0
    });
    // Over a short step, `before * afterᵀ` is the identity plus the step's cross-product matrix.
    let compute_element = |row: usize, column: usize| -> f32 {
        let pairs = before[row].iter().zip(after[column]);
        pairs.map(|(left, right)| left * right).sum()
    };
    let angular_velocity: [f32; 3] = array::from_fn(|axis| {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        (compute_element(last, next) - compute_element(next, last)) / 2.0 * FRAME_RATE / STEP_FRAMES
    });
    let acceleration = rotation.map(|row| -GRAVITY * row[2]);
    let seconds = frame_time / FRAME_RATE;
    format!(r#"{{"t": {seconds}, "gyro": {angular_velocity:?}, "accel": {acceleration:?}}}"#)
}
