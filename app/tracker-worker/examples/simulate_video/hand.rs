//! A hand that covers a toy at the mat's centre, and leaves again.
//!
//! The take has four segments: no hand, arriving, resting and leaving. The camera's sway has one
//! period in each, so the first and third can be looped.

use std::f32::consts::TAU;

use picnic_vision::{SimulatedHand, Viewpoint};

use crate::{FRAME_COUNT, compute_hand_held_viewpoint};

const SEGMENT_FRAME_COUNT: u16 = FRAME_COUNT / 2;
/// The resting palm's position and height, on the camera's ray to a toy 0.27 mat widths tall.
const REST_CENTRE: [f32; 2] = [0.05, 0.1];
const HEIGHT: f32 = 0.19;
/// The distance along the arm at which the hand is out of view, in mat widths.
const TRAVEL_DISTANCE: f32 = 1.3;

/// Returns the viewpoint and the hand of each frame.
pub fn list_scenes() -> impl Iterator<Item = (Viewpoint, Option<SimulatedHand>)> {
    (0..4 * SEGMENT_FRAME_COUNT).map(|index| {
        let phase = f32::from(index) / f32::from(SEGMENT_FRAME_COUNT);
        let absence = (2.0 - phase).max(phase - 3.0).max(0.0);
        let distance = TRAVEL_DISTANCE * absence.powi(2) + 0.005 * (TAU * phase).sin();
        let hand = SimulatedHand::default();
        let (sin, cos) = hand.azimuth.sin_cos();
        let hand = SimulatedHand {
            centre: [
                REST_CENTRE[0] + distance * sin,
                REST_CENTRE[1] + distance * cos,
            ],
            height: HEIGHT,
            ..hand
        };
        (
            compute_hand_held_viewpoint(2 * index),
            (absence < 1.0).then_some(hand),
        )
    })
}
