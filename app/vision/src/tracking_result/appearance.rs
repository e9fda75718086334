//! The room's light and the camera's image quality, as one frame shows them.

use nalgebra::Vector2;
use serde::{Deserialize, Serialize};

/// The light's horizontal offset per unit of height when the mat gives no evidence: from the left of
/// a child at the mat's bottom edge, so that shadows fall beside the toys and in view.
pub const DEFAULT_LIGHT_SLOPE: Vector2<f32> = Vector2::new(-0.65, 0.25);

/// What a renderer needs to match the camera's frames. The default is a perfect camera in white
/// light.
///
/// The camera shows a printed sRGB colour `c`, whose luma is `y`, as
/// `black_level + (white_level - black_level) * (y + saturation * (c - y))`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Appearance {
    /// The sRGB colour of white paper. It exceeds 1 if the paper is overexposed.
    pub white_level: [f32; 3],
    /// The sRGB colour of black ink.
    pub black_level: [f32; 3],
    /// The print's saturation relative to its image's, which is 0 for a grey print.
    pub saturation: f32,
    /// The mean sRGB colour of the whole frame, which stands for the light that the room reflects.
    pub surround_colour: [f32; 3],
    /// The unit vector toward the main light, in mat coordinates.
    pub light_direction: [f32; 3],
    /// The standard deviation of the blur of a stationary scene, in frame pixels.
    pub blur_sigma: f32,
    /// The exposure time, which turns a [`FrameDistortion`](crate::FrameDistortion)'s velocities into
    /// motion blur.
    pub exposure_seconds: f32,
    /// The standard deviation of the luma's noise, as a fraction of its range.
    pub noise_sigma: f32,
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            white_level: [1.0; 3],
            black_level: [0.0; 3],
            saturation: 1.0,
            surround_colour: [0.7; 3],
            light_direction: convert_slope_to_direction(DEFAULT_LIGHT_SLOPE),
            blur_sigma: 0.0,
            exposure_seconds: 0.0,
            noise_sigma: 0.0,
        }
    }
}

/// Returns the unit vector toward a light with the horizontal offset `slope` per unit of height.
pub fn convert_slope_to_direction(slope: Vector2<f32>) -> [f32; 3] {
    slope.push(-1.0).normalize().into()
}
