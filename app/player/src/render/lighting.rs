//! Converts the tracker's estimate of the room's light to the stage's, within limits that keep faces
//! readable.

use bevy::prelude::*;
use picnic_vision::Appearance;

use super::renderer::{ColourResponse, Lighting};
use super::ui_camera::UiCamera;
use crate::schedule::AppSystems;
use crate::tracking::TrackingState;

const LUMA_WEIGHTS: Vec3 = Vec3::new(0.299, 0.587, 0.114);
/// The fraction of the room's dimming that the toys follow, and the limits of their white level.
const DIMMING_FRACTION: f32 = 0.85;
const BRIGHTNESS_LIMITS: [f32; 2] = [0.6, 1.0];
/// The weight of the surroundings in the light's colour, and the limits of each channel relative to
/// the luma.
const SURROUND_WEIGHT: f32 = 0.25;
const TINT_LIMITS: [f32; 2] = [0.72, 1.22];
/// The fraction of the print's black level that is the camera's flare and not the ink, and its limit.
const FLARE_FRACTION: f32 = 0.55;
const MAX_BLACK_LEVEL: f32 = 0.15;
/// A grey print says nothing about the camera.
const SATURATION_LIMITS: [f32; 2] = [0.85, 1.0];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Saturation>()
        .add_systems(Update, update_lighting.in_set(AppSystems::SyncMeshes));
}

/// The stage's colour saturation, from 0 (sepia) to 1.
#[derive(Resource, Clone, Copy, PartialEq)]
pub(crate) struct Saturation(pub f32);

impl Default for Saturation {
    fn default() -> Self {
        Self(1.0)
    }
}

fn update_lighting(
    tracking: Res<TrackingState>,
    saturation: Res<Saturation>,
    mut cameras: Query<&mut Lighting, Without<UiCamera>>,
) {
    for mut lighting in &mut cameras {
        *lighting = compute_lighting(tracking.appearance(), 1.0 - saturation.0);
    }
}

fn compute_lighting(appearance: &Appearance, sepia: f32) -> Lighting {
    let print_response = ColourResponse {
        white_level: appearance.white_level.into(),
        black_level: appearance.black_level.into(),
        saturation: appearance.saturation,
    };
    let surround_colour = Vec3::from(appearance.surround_colour);
    let toy_response = compute_toy_response(&print_response, surround_colour);
    let [x, y, z] = appearance.light_direction;
    Lighting {
        print_response,
        toy_response,
        direction: Vec3::new(x, -z, y),
        room_weight: 1.0,
        bounce_colour: (surround_colour / toy_response.white_level)
            .clamp(Vec3::ZERO, Vec3::ONE)
            .powf(2.2),
        sepia,
    }
}

fn compute_toy_response(print: &ColourResponse, surround_colour: Vec3) -> ColourResponse {
    let clamp = |value: f32, [min, max]: [f32; 2]| value.clamp(min, max);
    // The offset keeps a nearly black colour neutral.
    let compute_tint = |colour: Vec3| {
        let colour = colour.max(Vec3::ZERO) + 0.02;
        colour / colour.dot(LUMA_WEIGHTS)
    };
    let tint = compute_tint(print.white_level).lerp(compute_tint(surround_colour), SURROUND_WEIGHT);
    let tint = tint.map(|value| clamp(value, TINT_LIMITS));
    let brightness = 1.0.lerp(print.white_level.dot(LUMA_WEIGHTS), DIMMING_FRACTION);
    let flare = FLARE_FRACTION * print.black_level.dot(LUMA_WEIGHTS);
    ColourResponse {
        // A clipped channel would flatten the shading.
        white_level: tint * clamp(brightness, BRIGHTNESS_LIMITS).min(1.05 / tint.max_element()),
        saturation: clamp(print.saturation, SATURATION_LIMITS),
        black_level: tint * flare.clamp(0.0, MAX_BLACK_LEVEL),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn toys_keep_their_contrast_and_colour_in_any_light() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let mut sample_colour = || [(); 3].map(|()| 1.75 * rng.f32() - 0.25);
            let appearance = Appearance {
                white_level: sample_colour(),
                black_level: sample_colour(),
                surround_colour: sample_colour(),
                saturation: sample_colour()[0],
                ..default()
            };
            let lighting = compute_lighting(&appearance, 0.0);
            let response = lighting.toy_response;
            let contrast = response.white_level - response.black_level;
            assert!(contrast.min_element() > 0.3, "{response:?}");
            assert!(response.white_level.max_element() < 1.06, "{response:?}");
            assert!(response.saturation > 0.8 && lighting.bounce_colour.is_finite());
        }
    }
}
