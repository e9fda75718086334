//! Measures a marker's corner strength per cell, from the structure tensor (Shi-Tomasi).

use image::imageops::{self, FilterType};
use image::{GrayImage, Luma, RgbImage};
use nalgebra::{Matrix2, Vector2};

use crate::linear_algebra::compute_eigenvalues;
use crate::marker_image::MarkerImage;

/// The analysis size, close to a marker's size in a frame, and the cell size, in pixels.
const ANALYSIS_SIDE: u32 = 384;
const CELL_SIZE: u32 = 16;
/// The gradient, in grey levels per pixel, that a cell needs in its weakest direction.
const MIN_CORNER_GRADIENT: f32 = 1.4;
/// A marker has low contrast if its 90th percentile gradient is below this.
const LOW_CONTRAST_GRADIENT: f32 = 4.0;
const MIN_REPORTED_PLAIN_FRACTION: f32 = 0.25;
const OVERLAY_SIDE: u32 = 1024;

pub struct TextureAnalysis<'a> {
    marker: &'a MarkerImage,
    /// Each cell's gradient in its weakest direction, scaled so that `MIN_CORNER_GRADIENT` is 128.
    corner_strength: GrayImage,
    /// The 90th percentile of the cells' gradients in their strongest direction.
    high_percentile_gradient: f32,
}

impl<'a> TextureAnalysis<'a> {
    pub fn new(marker: &'a MarkerImage) -> Self {
        let grey = marker.to_downscaled_luma(ANALYSIS_SIDE);
        let [columns, rows] = [grey.width(), grey.height()].map(|side| side.div_ceil(CELL_SIZE));
        let mut max_gradients = Vec::new();
        let corner_strength = GrayImage::from_fn(columns, rows, |column, row| {
            let [min_gradient, max_gradient] = compute_principal_gradients(
                &grey,
                column * grey.width() / columns,
                row * grey.height() / rows,
            );
            max_gradients.push(max_gradient);
            Luma([(128.0 * min_gradient / MIN_CORNER_GRADIENT) as u8])
        });
        max_gradients.sort_by(f32::total_cmp);
        Self {
            marker,
            corner_strength,
            high_percentile_gradient: max_gradients[max_gradients.len() * 9 / 10],
        }
    }

    pub fn is_low_contrast(&self) -> bool {
        self.high_percentile_gradient < LOW_CONTRAST_GRADIENT
    }

    /// Returns the textureless fraction and a label for its location, if it exceeds
    /// `MIN_REPORTED_PLAIN_FRACTION`.
    pub fn find_plain_region(&self) -> Option<(f32, &'static str)> {
        const REGION_LABELS: [&str; 9] = [
            "most of all at the top left",
            "most of all at the top",
            "most of all at the top right",
            "most of all on the left",
            "most of all in the middle",
            "most of all on the right",
            "most of all at the bottom left",
            "most of all at the bottom",
            "most of all at the bottom right",
        ];
        let (columns, rows) = self.corner_strength.dimensions();
        let mut plain_counts = [0; 9];
        for (x, y, corner_strength) in self.corner_strength.enumerate_pixels() {
            plain_counts[(3 * y / rows * 3 + 3 * x / columns) as usize] +=
                u32::from(corner_strength[0] < 128);
        }
        let plain_fraction = plain_counts.iter().sum::<u32>() as f32 / (columns * rows) as f32;
        let plainest_region = (0..9).max_by_key(|&region_index| plain_counts[region_index])?;
        (plain_fraction > MIN_REPORTED_PLAIN_FRACTION).then_some((
            plain_fraction,
            if plain_fraction > 0.9 {
                "all over"
            } else {
                REGION_LABELS[plainest_region]
            },
        ))
    }

    /// Returns the marker with textureless areas striped. Stripes are visible on any colour and
    /// with colour blindness.
    pub fn render_overlay(&self) -> RgbImage {
        let (width, height) = self.marker.rgb().dimensions();
        let [width, height] = [width, height].map(|side| side * OVERLAY_SIDE / width.max(height));
        let mut overlay = imageops::resize(self.marker.rgb(), width, height, FilterType::Triangle);
        let corner_strength =
            imageops::resize(&self.corner_strength, width, height, FilterType::Gaussian);
        for ((x, y, pixel), corner_strength) in
            overlay.enumerate_pixels_mut().zip(corner_strength.iter())
        {
            let weakness = ((140.0 - f32::from(*corner_strength)) / 24.0).clamp(0.0, 1.0);
            let (overlay_colour, opacity) = if (x + y) % 18 < 7 {
                ([225.0, 35.0, 45.0], 0.85)
            } else {
                ([255.0; 3], 0.45)
            };
            for (channel, overlay_colour) in pixel.0.iter_mut().zip(overlay_colour) {
                *channel = (f32::from(*channel)
                    + (overlay_colour - f32::from(*channel)) * opacity * weakness)
                    as u8;
            }
        }
        overlay
    }
}

/// Returns the RMS gradient of the cell at `(left, top)` in its weakest and strongest directions.
fn compute_principal_gradients(grey: &GrayImage, left: u32, top: u32) -> [f32; 2] {
    let sample =
        |x: u32, y: u32| f32::from(grey[(x.min(grey.width() - 1), y.min(grey.height() - 1))][0]);
    let mut structure_tensor = Matrix2::zeros();
    for (x, y) in (0..CELL_SIZE * CELL_SIZE).map(|i| (left + i % CELL_SIZE, top + i / CELL_SIZE)) {
        let gradient_x = (sample(x + 1, y) - sample(x.saturating_sub(1), y)) / 2.0;
        let gradient_y = (sample(x, y + 1) - sample(x, y.saturating_sub(1))) / 2.0;
        let gradient = Vector2::new(gradient_x, gradient_y);
        structure_tensor += gradient * gradient.transpose();
    }
    compute_eigenvalues(&structure_tensor)
        .map(|eigenvalue| eigenvalue.max(0.0).sqrt() / CELL_SIZE as f32)
}
