//! The border of a paper tile, generated from the tile's name.
//!
//! Printed tiles outlive releases, so a name must produce identical pixels in every release and on
//! every platform. This module therefore has its own random generator and uses only operations that
//! IEEE 754 specifies exactly: no trigonometry and no powers. A test pins the output's hash.
//!
//! Its vector arithmetic is scalar for the same reason: a library may reorder operations.

mod motif;
mod patches;
mod random;

use image::RgbImage;

use crate::marker_image::MarkerImage;
use patches::BorderPatch;

/// The width in pixels of the tracker's reference image, which resolves all of a border's detail.
const TRACKED_WIDTH: u32 = 320;
const MAX_WIDTH: u32 = 4096;

/// A 2:1 frame of coloured patches around a white interior that the tracker ignores.
pub struct TileBorder(Vec<BorderPatch>);

impl TileBorder {
    /// A tile's width, in widths of its mat.
    pub const TILE_WIDTH: f32 = 0.4;
    /// The border's thickness, in tile widths.
    pub const THICKNESS: f32 = 0.09;

    /// Generates the border of the tile called `name`.
    pub fn from_name(name: &str) -> Self {
        Self(patches::generate_patches(name))
    }

    /// Renders the border at `width` pixels, rounded down to an even number and clamped to
    /// 128..=4096.
    pub fn render(&self, width: u32) -> RgbImage {
        let height = width.clamp(128, MAX_WIDTH) / 2;
        let mut image = RgbImage::from_pixel(2 * height, height, [255; 3].into());
        self.0.iter().for_each(|patch| patch.render(&mut image));
        image
    }

    /// Returns the border's tracking target. See [`MarkerImage::with_parent_mat`].
    pub fn to_marker_image(&self) -> MarkerImage {
        MarkerImage::from_rgb_unchecked(self.render(TRACKED_WIDTH))
    }
}
