//! Fits the white level, black level and saturation with which the camera shows the print.

use nalgebra::{Matrix2, Matrix3, Vector2, Vector3};

use super::print_samples::ObservedSample;

/// The saturation is searched from 0 to 1.5 in steps of this size.
const SATURATION_STEP: f32 = 0.025;
const SATURATION_STEP_COUNT: u8 = 60;
/// The priors' weights, as fractions of the samples' total weight. They decide what the print cannot,
/// such as the white level of a channel that it lacks.
const NEUTRAL_PRIOR_WEIGHT: f32 = 0.002;
const SATURATION_PRIOR_WEIGHT: f32 = 0.000_2;
/// A sample with this much chroma has half the weight, since inks differ most in saturated colours.
const HALF_WEIGHT_CHROMA: f32 = 0.25;

/// The fields of the same names in [`Appearance`](super::Appearance).
pub struct ColourResponse {
    pub white_level: Vector3<f32>,
    pub black_level: Vector3<f32>,
    pub saturation: f32,
}

/// One channel's normal equations in the features 1, printed luma and printed chroma.
#[derive(Clone, Copy, Default)]
struct ChannelMoments {
    matrix: Matrix3<f32>,
    products: Vector3<f32>,
}

impl ChannelMoments {
    fn add_sample(&mut self, features: Vector3<f32>, value: f32, weight: f32) {
        self.matrix += features * weight * features.transpose();
        self.products += features * (weight * value);
    }

    /// Returns the black level and contrast for `saturation`, and their cost up to a constant.
    fn solve_levels(&self, saturation: f32) -> Option<(Vector2<f32>, f32)> {
        let tone = Vector3::new(0.0, 1.0, saturation);
        let tone_moments = self.matrix * tone;
        let matrix = Matrix2::new(
            self.matrix.m11,
            tone_moments.x,
            tone_moments.x,
            tone.dot(&tone_moments),
        );
        let products = Vector2::new(self.products.x, tone.dot(&self.products));
        let levels = matrix.try_inverse()? * products;
        Some((levels, -levels.dot(&products)))
    }
}

/// Returns the weighted least-squares fit to `samples`, or `None` if they are all of one tone.
pub fn fit_colour_response(samples: &[ObservedSample]) -> Option<ColourResponse> {
    let mut channels = [ChannelMoments::default(); 3];
    let mut luma_moments = ChannelMoments::default();
    for sample in samples {
        let chroma = sample.print.colour.add_scalar(-sample.print.luma);
        let weight = sample.weight / (1.0 + chroma.norm_squared() / HALF_WEIGHT_CHROMA.powi(2));
        let features = Vector3::new(1.0, sample.print.luma, 0.0);
        luma_moments.add_sample(features, sample.luma, weight);
        for (index, moments) in channels.iter_mut().enumerate() {
            let features = features + Vector3::z() * chroma[index];
            moments.add_sample(features, sample.colour[index], weight);
        }
    }
    let total_weight = luma_moments.matrix.m11;
    let (luma_levels, _) = luma_moments.solve_levels(0.0)?;
    for moments in &mut channels {
        for luma in [0.0, 1.0] {
            let value = luma_levels.x + luma_levels.y * luma;
            let weight = NEUTRAL_PRIOR_WEIGHT * total_weight;
            moments.add_sample(Vector3::new(1.0, luma, 0.0), value, weight);
        }
    }
    let prior_weight = SATURATION_PRIOR_WEIGHT * total_weight * luma_levels.y.powi(2);
    let fit_levels = |step: u8| {
        let saturation = f32::from(step) * SATURATION_STEP;
        let mut cost = prior_weight * (saturation - 1.0).powi(2);
        let (mut black_level, mut white_level) = (Vector3::zeros(), Vector3::zeros());
        for (index, moments) in channels.iter().enumerate() {
            let (levels, channel_cost) = moments.solve_levels(saturation)?;
            (black_level[index], white_level[index]) = (levels.x, levels.sum());
            cost += channel_cost;
        }
        let response = ColourResponse {
            white_level,
            black_level,
            saturation,
        };
        cost.is_finite().then_some((response, cost))
    };
    let fits = (0..=SATURATION_STEP_COUNT).filter_map(fit_levels);
    Some(fits.min_by(|a, b| a.1.total_cmp(&b.1))?.0)
}
