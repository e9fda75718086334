//! Gives the stage the camera frame's softness, motion blur and grain, and fades it without a pose.

use bevy::prelude::*;

use super::renderer::Composite;
use crate::schedule::AppSystems;
use crate::tracking::{StageWarp, TrackingState, ViewProjection};

/// The blur that the bilinear magnification of a frame adds, in its pixels.
const MAGNIFICATION_SIGMA: f32 = 0.4;
/// The limits that keep a face readable: of the blur and the streak as fractions of the screen's
/// shorter side, and of the grain in sRGB values.
const MAX_BLUR_SIGMA: f32 = 0.003;
const MAX_STREAK_LENGTH: f32 = 0.03;
const MAX_GRAIN_SIGMA: f32 = 0.03;
/// The height in mat widths whose motion blur the whole stage gets, and the range of its depth.
const STREAK_HEIGHT: f32 = 0.1;
const STREAK_DEPTHS: [f32; 2] = [0.3, 4.0];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, update_composite.in_set(AppSystems::SyncMeshes));
}

fn update_composite(
    tracking: Res<TrackingState>,
    projection: Res<ViewProjection>,
    mut composite: Single<&mut Composite>,
) {
    let (appearance, size) = (tracking.appearance(), projection.screen_size);
    let frame_pixel_size = tracking.compute_cover_scale(size);
    let compute_streak = |fraction: Vec2| {
        let velocity = (projection.warp.as_ref())
            .map_or_default(|warp| compute_screen_velocity(&projection, warp, fraction * size));
        let max_length = MAX_STREAK_LENGTH * size.min_element();
        (velocity * appearance.exposure_seconds).clamp_length_max(max_length) / size.y
    };
    let streak = compute_streak(Vec2::splat(0.5));
    let magnification_blur = MAGNIFICATION_SIGMA * (frame_pixel_size - 1.0).clamp(0.0, 1.0);
    let blur_sigma = frame_pixel_size * appearance.blur_sigma.hypot(magnification_blur);
    **composite = Composite {
        streak,
        streak_change_x: compute_streak(Vec2::new(1.0, 0.5)) - streak,
        streak_change_y: compute_streak(Vec2::new(0.5, 1.0)) - streak,
        blur_sigma: blur_sigma.min(MAX_BLUR_SIGMA * size.min_element()) / size.y,
        // The objects of a cleared stage scale in instead of fading in.
        opacity: match tracking.is_stage_cleared() {
            true => 1.0,
            false => 1.0 - tracking.fade_fraction,
        },
        grain_sigma: appearance.noise_sigma.min(MAX_GRAIN_SIGMA),
        grain_size: frame_pixel_size / size.y,
        grain_seed: tracking.frame_count,
    };
}

/// Returns the velocity of the stage's image at `pixel`, in pixels per second.
fn compute_screen_velocity(projection: &ViewProjection, warp: &StageWarp, pixel: Vec2) -> Vec2 {
    const STEP_SECONDS: f32 = 0.002;
    let origin = projection.camera_transform.translation;
    let descent = origin.y - projection.unproject(pixel, 1.0).y;
    let depth = (origin.y - STREAK_HEIGHT) / descent.max(1e-3);
    let point = projection.unproject(pixel, depth.clamp(STREAK_DEPTHS[0], STREAK_DEPTHS[1]));
    let frame_point =
        StageWarp::AXIS_FLIP * Vec3::from(warp.world_from_camera.inverse_transform_point(point));
    let frame_velocity = Vec3::from(warp.distortion.angular_velocity).cross(frame_point)
        + Vec3::from(warp.distortion.velocity);
    let velocity = warp.world_from_camera.rotation * (StageWarp::AXIS_FLIP * frame_velocity);
    (projection.project_pinhole(point + velocity * STEP_SECONDS) - pixel) / STEP_SECONDS
}
