//! Rates a marker's trackability by running the tracker on simulated imaging conditions.

mod texture_analysis;
mod trial;

use image::RgbImage;

use crate::error::TrackerError;
use crate::marker_image::MarkerImage;
use texture_analysis::TextureAnalysis;
pub use trial::TestCondition;

/// The minimum scores for two, three, four and five stars.
const STAR_THRESHOLDS: [f32; 4] = [0.25, 0.55, 0.8, 0.95];
/// A condition with a lower score is listed in the reasons.
const WEAK_SCORE_THRESHOLD: f32 = 0.85;
/// A marker with fewer pixels on its longer side prints visibly blurred.
const MIN_PRINT_SIDE: u32 = 500;

/// A marker's trackability score, with explanations.
pub struct MarkerRating {
    /// The star rating, from 1 to 5.
    pub stars: u8,
    /// The mean of `trials`.
    pub score: f32,
    /// The tracking accuracy under each condition, from 0 to 1.
    pub trials: Vec<(TestCondition, f32)>,
    /// Parent-facing sentences that describe weaknesses and remedies.
    pub reasons: Vec<String>,
    /// The marker with red stripes over its textureless areas.
    pub weak_area_overlay: RgbImage,
}

impl MarkerRating {
    /// Runs the tracker on simulated frames of `marker`. Deterministic; takes one or two seconds.
    pub fn evaluate(marker: &MarkerImage) -> Result<Self, TrackerError> {
        let results = trial::run_trials(marker)?;
        let texture = TextureAnalysis::new(marker);
        let score = results.scores.iter().map(|(_, score)| score).sum::<f32>()
            / results.scores.len() as f32;

        let mut reasons = Vec::new();
        if results.has_false_matches {
            reasons.push(
                "Parts of it look alike, so the camera mixes them up. Avoid repeats and symmetry."
                    .into(),
            );
        }
        if texture.is_low_contrast() {
            reasons.push(
                "It is faint in grey, which is how the camera sees it. Add light against dark."
                    .into(),
            );
        }
        if let Some((plain_fraction, location)) = texture.find_plain_region() {
            let percent = (20.0 * plain_fraction).round() * 5.0;
            reasons.push(format!("About {percent}% of it is plain or only smooth lines, {location}. Add small shapes there."));
        }
        let (width, height) = marker.rgb().dimensions();
        if width.max(height) < MIN_PRINT_SIDE {
            reasons.push(format!(
                "At {width} by {height} pixels it will print blurred. Use a larger copy."
            ));
        }
        let weak_conditions = results
            .scores
            .iter()
            .filter(|(_, score)| *score < WEAK_SCORE_THRESHOLD);
        let weak_conditions: Vec<_> = weak_conditions
            .map(|(condition, _)| condition.description())
            .collect();
        reasons.push(match &weak_conditions[..] {
            [] => "It holds steady near and far, in dim light, shaken and half covered.".into(),
            [condition_text] => format!("It may wobble or be lost {condition_text}."),
            [leading @ .., last] => {
                format!("It may wobble or be lost {} or {last}.", leading.join(", "))
            }
        });
        Ok(Self {
            stars: 1 + STAR_THRESHOLDS
                .iter()
                .filter(|&&threshold| score >= threshold)
                .count() as u8,
            score,
            trials: results.scores,
            reasons,
            weak_area_overlay: texture.render_overlay(),
        })
    }
}
