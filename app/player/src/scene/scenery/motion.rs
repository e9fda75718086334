//! Computes a piece's transform: its rise, its idle motion and its response to a tap.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;
use picnic_story::model::{SceneryMotion, SceneryPiece};

use super::PieceState;
use crate::scene::StageContext;

pub(super) const RESPONSE_SECONDS: f32 = 1.0;
/// The hinge's spring, per second squared and per second. It overshoots by about a fifth.
const STIFFNESS: f32 = 150.0;
const DAMPING: f32 = 10.0;
/// The longest time step at which that spring is accurate.
const MAX_STEP_SECONDS: f32 = 0.04;
/// The angle in radians by which a piece leans back from a camera that is directly above it.
const MAX_LEAN: f32 = 0.8;
/// How much a piece resists turning toward the camera. It is never seen more than this many
/// radians from its front.
const YAW_LAG: f32 = 0.55;
/// In mat widths: the height of a flying piece, and the gap in front of a mounted piece's parent.
const HOVER_HEIGHT: f32 = 0.06;
const MOUNT_GAP: f32 = 0.01;

/// A displacement in the picture's plane.
#[derive(Default)]
struct PiecePose {
    offset: Vec2,
    /// In radians, anticlockwise.
    roll: f32,
    /// The change of the scale along each axis.
    stretch: Vec2,
}

pub(super) fn get_bounds(piece: &SceneryPiece) -> Rect {
    let [min, max] = piece.compute_bounds();
    Rect::from_corners(min.into(), max.into())
}

/// Returns the middle of the bottom edge of `piece`, in mat coordinates.
pub(super) fn get_hinge(piece: &SceneryPiece) -> Vec2 {
    let bounds = get_bounds(piece);
    bounds.center().with_y(bounds.max.y)
}

/// Returns the idle animation's time for `piece`, which differs between pieces.
pub(super) fn get_idle_seconds(piece: &SceneryPiece, stage: &StageContext) -> f32 {
    let [x, y] = piece.outline[0];
    match stage.settings.is_motion_reduced {
        true => 0.0,
        false => stage.time.elapsed_secs_wrapped() + 37.0 * (x + y).abs(),
    }
}

/// Returns a parabola that is 1 at a `progress` of 0.5, and 0 outside 0 to 1.
fn compute_jump_height(progress: f32) -> f32 {
    (4.0 * progress * (1.0 - progress)).max(0.0)
}

fn compute_idle_pose(piece: &SceneryPiece, seconds: f32) -> PiecePose {
    let (mut pose, size) = (PiecePose::default(), get_bounds(piece).size());
    let wave = |frequency: f32| (frequency * seconds).sin();
    match piece.motion {
        SceneryMotion::Stands | SceneryMotion::Spins | SceneryMotion::Ripples => {}
        SceneryMotion::Sways => pose.roll = 0.035 * wave(1.3) + 0.01 * wave(3.1),
        SceneryMotion::Breathes => pose.stretch = Vec2::new(-0.015, 0.035) * wave(2.2),
        SceneryMotion::Hops => {
            let progress = seconds % 3.6 / 0.4;
            let height = compute_jump_height(progress - 1.0);
            let crouch = compute_jump_height(progress) + compute_jump_height(progress - 2.0);
            pose.offset.y = 0.3 * size.y * height;
            pose.stretch = Vec2::new(-0.07, 0.1) * (height - crouch);
        }
        SceneryMotion::Swims => {
            pose.offset.x = 0.022 * wave(0.7);
            pose.roll = 0.06 * wave(2.3);
        }
        SceneryMotion::Flies | SceneryMotion::Flutters => {
            pose.offset = Vec2::new(0.025 * wave(0.6), HOVER_HEIGHT + 0.012 * wave(1.7));
            pose.roll = 0.08 * wave(1.1);
            if piece.motion == SceneryMotion::Flutters {
                pose.stretch.x = -0.55 * wave(6.0).powi(2);
            }
        }
    }
    pose
}

/// Adds the response to a tap, of which `remaining_seconds` are left.
fn add_response(pose: &mut PiecePose, motion: SceneryMotion, remaining_seconds: f32) {
    let seconds = RESPONSE_SECONDS - remaining_seconds;
    let wobble = remaining_seconds / RESPONSE_SECONDS * (16.0 * seconds).sin();
    pose.stretch += Vec2::new(-0.1, 0.16) * wobble;
    match motion {
        SceneryMotion::Stands | SceneryMotion::Spins | SceneryMotion::Ripples => {}
        SceneryMotion::Sways => pose.roll += 0.16 * wobble,
        SceneryMotion::Breathes => pose.offset.y += 0.04 * compute_jump_height(seconds / 0.4),
        _ => {
            let progress = (seconds / 0.6).min(1.0);
            pose.offset.y += 0.07 * compute_jump_height(progress);
            // A change of width stands for one turn about the vertical axis.
            pose.stretch.x = (1.0 + pose.stretch.x) * (TAU * progress).cos() - 1.0;
        }
    }
}

/// Returns the transform that scales by `scale` and then applies `pose`, both about `pivot`.
fn apply_pose(pose: &PiecePose, pivot: Vec2, scale: f32) -> Transform {
    let pivot = Vec3::new(pivot.x, -pivot.y, 0.0);
    let transform = Transform {
        translation: pivot + pose.offset.extend(0.0),
        rotation: Quat::from_rotation_z(pose.roll),
        scale: (scale * (1.0 + pose.stretch)).extend(1.0),
    };
    transform * Transform::from_translation(-pivot)
}

/// Returns the transform that rotates `piece` about its hinge, by `rise` of the way to upright.
fn compute_hinge_transform(piece: &SceneryPiece, stage: &StageContext, rise: f32) -> Transform {
    let hinge = get_hinge(piece);
    let position = hinge.extend(0.0).xzy();
    let to_camera = (stage.projection.camera_transform.translation - position).normalize_or_zero();
    let azimuth = stage.compute_yaw_to_camera(position);
    let yaw = rise.min(1.0) * (azimuth - YAW_LAG * azimuth.sin());
    let pitch = rise * (FRAC_PI_2 - MAX_LEAN * to_camera.y.powi(3)) - FRAC_PI_2;
    let rotation = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch);
    Transform::from_translation(position).with_rotation(rotation)
        * Transform::from_xyz(-hinge.x, hinge.y, 0.0)
}

/// Returns the transform of `piece` when it is upright and at rest.
pub(super) fn compute_upright_transform(piece: &SceneryPiece, stage: &StageContext) -> Transform {
    let pose = compute_idle_pose(piece, 0.0);
    compute_hinge_transform(piece, stage, 1.0) * apply_pose(&pose, get_hinge(piece), piece.scale)
}

/// Advances `state` by one frame. A mounted piece follows its `parent`.
pub(super) fn advance_piece(
    state: &mut PieceState,
    piece: &SceneryPiece,
    stage: &StageContext,
    parent: Option<&PieceState>,
) {
    let (delta_seconds, is_reduced) = (stage.time.delta_secs(), stage.settings.is_motion_reduced);
    state.delay_seconds -= delta_seconds;
    state.response_seconds = (state.response_seconds - delta_seconds).max(0.0);
    let (target, step) = (
        f32::from(state.delay_seconds <= 0.0),
        delta_seconds.min(MAX_STEP_SECONDS),
    );
    state.rise_velocity +=
        (STIFFNESS * (target - state.rise) - DAMPING * state.rise_velocity) * step;
    state.rise += state.rise_velocity * step;
    if is_reduced || state.rise < 0.0 {
        (state.rise, state.rise_velocity) = (f32::from(is_reduced) * target, 0.0);
    }
    state.rise = parent.map_or(state.rise, |parent| parent.rise);

    let mut pose = compute_idle_pose(piece, get_idle_seconds(piece, stage));
    let mut pivot = get_hinge(piece);
    if is_reduced {
        pose.stretch += 0.06 * compute_jump_height(state.response_seconds / RESPONSE_SECONDS);
    } else {
        add_response(&mut pose, piece.motion, state.response_seconds);
        state.spin_angle -= delta_seconds * (0.9 + 12.0 * state.response_seconds);
        state.spin_angle %= TAU;
    }
    if piece.motion == SceneryMotion::Spins {
        (pose.roll, pivot) = (state.spin_angle, get_bounds(piece).center());
    }
    let weight = state.rise.min(1.0);
    pose = PiecePose {
        offset: weight * pose.offset,
        roll: weight * pose.roll,
        stretch: weight * pose.stretch,
    };
    let local = apply_pose(&pose, pivot, 1.0_f32.lerp(piece.scale, state.rise));
    state.transform = match parent {
        Some(parent) => parent.transform * Transform::from_xyz(0.0, 0.0, MOUNT_GAP) * local,
        None if piece.motion == SceneryMotion::Ripples => {
            compute_hinge_transform(piece, stage, 0.0)
        }
        None => compute_hinge_transform(piece, stage, state.rise) * local,
    };
}
