//! Fits the shading and the glare across the mat, and infers the light's direction from them.

use nalgebra::{Matrix6, Vector2, Vector3, Vector6};

use super::print_samples::ObservedSample;
use crate::tracking_result::DEFAULT_LIGHT_SLOPE;

const ITERATION_COUNT: usize = 4;
/// The luma residual that quarters a sample's weight, relative to the fitted contrast.
const OUTLIER_THRESHOLD: f32 = 0.16;
/// The prior's weight on the gradients being zero, in samples.
const GRADIENT_PRIOR_WEIGHT: f32 = 0.05;
/// The relative gradient of the luma, per mat width, that counts as much as the default direction.
/// A lens's vignetting causes smaller ones.
const SIGNIFICANT_SHADING: f32 = 0.16;
/// Likewise for the gradient of the black level.
const SIGNIFICANT_GLARE: f32 = 0.2;
/// The light's horizontal offset per unit of height when the shading is significant, and the limit
/// for glare. A lower light would cast shadows over the whole stage.
const MAX_LIGHT_SLOPE: f32 = 0.9;

/// How the print's luma varies across the mat. Gradients are per mat width.
pub struct Shading {
    /// The gradient of the diffuse light, relative to its mean.
    pub diffuse_gradient: Vector2<f32>,
    /// The gradient of the black level, which only glare raises.
    pub glare_gradient: Vector2<f32>,
}

/// Fits `observed = black(position) + contrast(position) * printed`, both linear in the position, by
/// iteratively reweighted least squares. Lowers the weights of the outliers in `samples`.
pub fn fit_shading(samples: &mut [ObservedSample]) -> Option<Shading> {
    let positions = samples.iter().map(|sample| sample.print.position);
    let centroid = positions.sum::<Vector2<f32>>() / samples.len() as f32;
    let compute_features = |sample: &ObservedSample| {
        let (offset, luma) = (sample.print.position - centroid, sample.print.luma);
        let (x, y) = (offset.x, offset.y);
        Vector6::new(1.0, luma, x, y, luma * x, luma * y)
    };
    let mut model = Vector6::zeros();
    for _ in 0..ITERATION_COUNT {
        let mut matrix = Matrix6::from_diagonal_element(GRADIENT_PRIOR_WEIGHT);
        let mut products = Vector6::zeros();
        for sample in &*samples {
            let features = compute_features(sample);
            let weighted_features = features * sample.weight;
            matrix += weighted_features * features.transpose();
            products += weighted_features * sample.luma;
        }
        model = matrix.cholesky()?.solve(&products);
        let inverse_threshold = 1.0 / (OUTLIER_THRESHOLD * model[1].max(0.15));
        for sample in &mut *samples {
            let residual = (sample.luma - model.dot(&compute_features(sample))) * inverse_threshold;
            sample.weight = sample.print.weight / (1.0 + residual * residual).powi(2);
        }
    }
    // The two gradients are poorly separated on a print with few tones, but their sum at the mean
    // tone is not.
    let mean_luma =
        samples.iter().map(|sample| sample.print.luma).sum::<f32>() / samples.len() as f32;
    let black_gradient = Vector2::new(model[2], model[3]);
    let contrast_gradient = Vector2::new(model[4], model[5]);
    let mean_gradient = black_gradient + contrast_gradient * mean_luma;
    // Glare brightens the mean tone and the black level, and not the contrast.
    let is_glare =
        black_gradient.dot(&mean_gradient) > 0.0 && black_gradient.dot(&contrast_gradient) <= 0.0;
    Some(Shading {
        diffuse_gradient: mean_gradient / (model[0] + model[1] * mean_luma).max(0.25),
        glare_gradient: mean_gradient * f32::from(is_glare),
    })
}

/// Evidence for the light's direction, which can be averaged over frames: the weighted sum of slopes
/// in x and y, and the sum of their weights in z.
pub type LightEvidence = Vector3<f32>;

impl Shading {
    /// Returns the evidence of one frame, whose camera is at `camera_position` in mat coordinates.
    pub fn compute_light_evidence(&self, camera_position: Vector3<f32>) -> LightEvidence {
        // The mat is brighter on the side of a nearby lamp.
        let shading = self.diffuse_gradient / SIGNIFICANT_SHADING;
        let shading_evidence =
            (shading * shading.norm() * MAX_LIGHT_SLOPE).push(shading.norm_squared());
        // Glare is the light's mirror image, at the edge toward which the black level rises.
        let glare = self.glare_gradient / SIGNIFICANT_GLARE;
        let glare_point = glare.try_normalize(1e-6).unwrap_or_default() / 2.0;
        let mirror_slope = (glare_point - camera_position.xy()) / camera_position.z.abs().max(0.1);
        let glare_slope = mirror_slope.cap_magnitude(MAX_LIGHT_SLOPE);
        if glare.norm() > 1.0 {
            glare_slope.push(1.0) * shading.norm_squared()
        } else {
            shading_evidence
        }
    }
}

/// Returns the light's horizontal offset per unit of height, given the mean `evidence`.
pub fn compute_light_slope(evidence: LightEvidence) -> Vector2<f32> {
    (DEFAULT_LIGHT_SLOPE + evidence.xy()) / (1.0 + evidence.z)
}
