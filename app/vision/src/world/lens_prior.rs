//! What is known about a camera's lens and shutter before any frame.

use nalgebra::Matrix2;

use super::filter::Filter;
use super::state::LENS;
use crate::homography::Point;
use crate::pose::CameraIntrinsics;

/// The focal length of a typical phone camera and its valid range, relative to the frame's longer
/// side.
const DEFAULT_FOCAL_RATIO: f64 = 0.8;
const MIN_FOCAL_RATIO: f64 = 0.35;
const MAX_FOCAL_RATIO: f64 = 3.0;
/// The standard deviation of the log focal length, without a report from the platform and with one.
const LOG_FOCAL_SIGMA: f64 = 0.2;
const REPORTED_LOG_FOCAL_SIGMA: f64 = 0.03;
pub const RADIAL_SIGMA: f64 = 0.03;
/// The mean and standard deviation of the seconds from a sensor's first row to its last.
const READOUT_SECONDS: f64 = 0.02;
const READOUT_SIGMA: f64 = 0.012;

#[derive(Clone, Copy, Default)]
pub struct LensPrior {
    /// In pixels.
    pub frame_size: Point,
    pub reported_focal_length: Option<f64>,
}

impl LensPrior {
    pub fn compute_intrinsics(&self) -> CameraIntrinsics {
        let default_focal_length = DEFAULT_FOCAL_RATIO * self.frame_size.max().max(1.0);
        CameraIntrinsics {
            focal_length: self.reported_focal_length.unwrap_or(default_focal_length),
            principal_point: self.frame_size.add_scalar(-1.0) / 2.0,
        }
    }

    pub fn get_log_focal_sigma(&self) -> f64 {
        self.reported_focal_length
            .map_or(LOG_FOCAL_SIGMA, |_| REPORTED_LOG_FOCAL_SIGMA)
    }

    /// Sets the lens of `filter` to this prior.
    pub fn reset_lens(&self, filter: &mut Filter) {
        let intrinsics = self.compute_intrinsics();
        let [x, y] = self.compute_readout_priors();
        let log_focal_length = (intrinsics.focal_length.ln(), self.get_log_focal_sigma());
        filter.reset_components(LENS, &[log_focal_length, (0.0, RADIAL_SIGMA), x, y]);
        filter.camera.principal_point = intrinsics.principal_point;
    }

    /// Adds `fraction` of the readout's prior variance to `filter`.
    pub fn relax_readout(&self, filter: &mut Filter, fraction: f64) {
        let variances = self
            .compute_readout_priors()
            .map(|(_, sigma)| sigma * sigma);
        filter.add_noise(
            LENS + 2,
            &Matrix2::from_diagonal(&variances.into()),
            fraction,
        );
    }

    /// Returns the mean and standard deviation of the readout's gradient along x and y.
    fn compute_readout_priors(&self) -> [(f64, f64); 2] {
        // A sensor's rows run along its longer side. An upright frame was rotated, either way.
        let along_rows = (0.0, 0.1 * READOUT_SIGMA);
        let readout = if self.frame_size.x >= self.frame_size.y {
            [along_rows, (READOUT_SECONDS, READOUT_SIGMA)]
        } else {
            [(0.0, READOUT_SECONDS + READOUT_SIGMA), along_rows]
        };
        let scale = self.compute_intrinsics().focal_length / self.frame_size.min().max(1.0);
        readout.map(|(mean, sigma)| (mean * scale, sigma * scale))
    }

    /// Returns false if the focal length of `filter` has diverged.
    pub fn is_lens_plausible(&self, filter: &Filter) -> bool {
        let focal_ratio = filter.camera.values[LENS].exp() / self.frame_size.max();
        self.reported_focal_length.is_some()
            || (MIN_FOCAL_RATIO..MAX_FOCAL_RATIO).contains(&focal_ratio)
    }
}
