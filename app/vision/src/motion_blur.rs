//! Motion blur: its synthesis in a template, and the exposure time that causes it.

use nalgebra::Matrix2;

use crate::homography::Point;

/// The maximum distance in pixels between the samples of a blurred template, and their maximum
/// number.
const MAX_TAP_SPACING: f64 = 1.7;
const MAX_TAP_COUNT: usize = 8;
/// Patch alignment compensates for a shorter blur than this, so a template needs none.
const MIN_SYNTHESISED_BLUR: f64 = 3.0;
/// A shorter blur than this is within the error of the templates.
const MIN_MEASURABLE_BLUR: f64 = 1.5;
/// The fraction of a template's blur variance that the image may lack.
const MAX_OVERESTIMATE: f64 = 0.6;
/// A typical exposure indoors, and the range of all, in seconds.
const DEFAULT_EXPOSURE: f64 = 1.0 / 60.0;
const EXPOSURE_RANGE: (f64, f64) = (0.002, 1.0 / 15.0);
/// A frame whose blur is this many level pixels long moves the estimate by half of `MAX_GAIN`.
const INFORMATIVE_BLUR: f64 = 3.0;
const MAX_GAIN: f64 = 0.6;

/// Returns the offsets of equally weighted samples that have the variance of a streak along `blur`.
pub fn list_blur_taps(blur: Point) -> impl ExactSizeIterator<Item = Point> + Clone {
    let tap_count = match blur.norm() {
        ..MIN_SYNTHESISED_BLUR => 1,
        length => ((length / MAX_TAP_SPACING).ceil() as usize).clamp(1, MAX_TAP_COUNT),
    };
    let step = blur / ((tap_count * tap_count - 1).max(1) as f64).sqrt();
    (0..tap_count).map(move |tap| step * (tap as f64 - (tap_count - 1) as f64 / 2.0))
}

/// How much longer or shorter the observed blur is than the predicted, over a frame's patches.
#[derive(Clone, Copy, Default)]
pub struct BlurResidual {
    products: f64,
    weight: f64,
    patch_count: f64,
}

impl BlurResidual {
    /// Returns true if the image is much sharper than the templates.
    pub fn is_overestimate(&self) -> bool {
        self.products < -MAX_OVERESTIMATE * self.weight
    }

    /// Adds a patch with the predicted `blur`, whose image had the blur `covariance` beyond its template.
    pub fn add_patch(&mut self, blur: Point, covariance: &Matrix2<f64>) {
        let squared_length = blur.norm_squared();
        let Some(direction) = blur.try_normalize(MIN_MEASURABLE_BLUR) else {
            return;
        };
        // Defocus is isotropic, so the variance across the streak is subtracted.
        let excess_variance = 2.0 * direction.dot(&(covariance * direction)) - covariance.trace();
        let omitted_blur = if list_blur_taps(blur).len() == 1 {
            squared_length
        } else {
            0.0
        };
        self.products += (12.0 * excess_variance.clamp(-2.0, 2.0) - omitted_blur) * squared_length;
        self.weight += squared_length * squared_length;
        self.patch_count += 1.0;
    }
}

/// Estimates the camera's exposure time, which no platform reports with every frame.
#[derive(Clone, Copy)]
pub struct ExposureEstimator {
    pub exposure_seconds: f64,
}

impl Default for ExposureEstimator {
    fn default() -> Self {
        Self {
            exposure_seconds: DEFAULT_EXPOSURE,
        }
    }
}

impl ExposureEstimator {
    pub fn update_exposure(&mut self, residual: &BlurResidual) {
        let prior_weight = residual.patch_count.max(1.0) * INFORMATIVE_BLUR.powi(4);
        let relative_change = MAX_GAIN * residual.products / (residual.weight + prior_weight);
        let factor = (1.0 + relative_change.clamp(-0.5, 1.0)).sqrt();
        self.exposure_seconds =
            (self.exposure_seconds * factor).clamp(EXPOSURE_RANGE.0, EXPOSURE_RANGE.1);
    }
}
