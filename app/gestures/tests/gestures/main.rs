//! Gesture and movement recognition, driven by synthetic input.

mod child_drawings;
mod drawings;
mod gaze;
mod hands;
mod movements;
mod multi_touch;
mod occupancy;
mod paths;
mod rubs;
mod shakes;
mod simulated_camera;
mod simulated_phone;
mod stroke_groups;
mod strokes;
mod touches;
