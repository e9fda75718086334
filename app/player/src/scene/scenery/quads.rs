//! Converts the state of the scenery to the quads that show it.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use picnic_story::Table;
use picnic_story::model::{SceneryMotion, SceneryPiece};

use super::PieceState;
use super::motion::{RESPONSE_SECONDS, get_bounds, get_hinge, get_idle_seconds};
use crate::render::{QuadKind, SceneryQuad, compute_cell_bounds, get_cover_cell};
use crate::scene::{StageContext, compute_yaw};

/// Below this `rise` a piece fades into its print.
const FADE_RISE: f32 = 0.15;
/// In mat widths: the cardboard's thickness, and the gap in front of a face for its details.
const THICKNESS: f32 = 0.004;
const DETAIL_GAP: f32 = 0.0015;
const WATER_PERIOD_SECONDS: f32 = 12.0;
const WAKE_PERIOD_SECONDS: f32 = 1.8;
/// The diameter of the ripple from a tap, in mat widths.
const TAP_RIPPLE_SIZE: f32 = 0.16;
/// An eye's width and height, as fractions of the distance between the two.
const EYE_SIZE: Vec2 = Vec2::new(0.47, 0.52);
/// Seconds from rising until the eyes open, between blinks, and of a blink.
const WAKING_DELAY_SECONDS: f32 = 0.8;
const BLINK_PERIOD_SECONDS: f32 = 3.4;
const BLINK_SECONDS: f32 = 0.15;

/// Returns the transform of a quad that covers `bounds`, `z` in front of the picture's plane.
fn place_quad(bounds: Rect, z: f32) -> Transform {
    let centre = bounds.center();
    Transform::from_xyz(centre.x, -centre.y, z).with_scale(bounds.size().extend(1e-3))
}

pub(super) fn build_quads(
    pieces: &Table<SceneryPiece>,
    states: &[PieceState],
    stage: &StageContext,
) -> Vec<SceneryQuad> {
    let mut quads = Vec::new();
    let ground = Transform::from_rotation(Quat::from_rotation_x(-FRAC_PI_2));
    for ((id, piece), state) in pieces.iter().zip(states).filter(|entry| entry.1.rise > 0.0) {
        let (bounds, seconds) = (compute_cell_bounds(piece), get_idle_seconds(piece, stage));
        let mut add_quad = |kind, transform, phase| {
            quads.push(SceneryQuad {
                kind,
                cell: match kind {
                    QuadKind::Cover => get_cover_cell(id.index()),
                    _ => id.index(),
                },
                transform,
                opacity: match kind {
                    QuadKind::Water | QuadKind::Ripple => state.rise,
                    _ => state.rise / FADE_RISE,
                },
                phase,
            })
        };
        let cell = place_quad(bounds, 0.0);
        if piece.motion == SceneryMotion::Ripples {
            let phase = (seconds / WATER_PERIOD_SECONDS).fract();
            add_quad(QuadKind::Water, ground * cell, phase);
            if state.response_seconds > 0.0 {
                let ripple = Rect::from_center_size(state.tap_point, Vec2::splat(TAP_RIPPLE_SIZE));
                let phase = 1.0 - state.response_seconds / RESPONSE_SECONDS;
                add_quad(QuadKind::Ripple, ground * place_quad(ripple, 0.0), phase);
            }
            continue;
        }
        add_quad(QuadKind::Patch, ground * cell, 0.0);
        let backing = place_quad(bounds, -THICKNESS);
        add_quad(QuadKind::Backing, state.transform * backing, 0.0);
        add_quad(QuadKind::Face, state.transform * cell, 0.0);
        if let Some([left, right]) = piece.eyes.map(|eyes| eyes.map(Vec2::from))
            && state.delay_seconds < -WAKING_DELAY_SECONDS
            && seconds % BLINK_PERIOD_SECONDS < BLINK_PERIOD_SECONDS - BLINK_SECONDS
        {
            for centre in [left, right] {
                let eye = Rect::from_center_size(centre, EYE_SIZE * left.distance(right));
                add_quad(
                    QuadKind::Eye,
                    state.transform * place_quad(eye, DETAIL_GAP),
                    0.0,
                );
            }
        }
        if let Some(parent) = piece.parent {
            let cover = states[parent.index()].transform * place_quad(bounds, DETAIL_GAP);
            add_quad(QuadKind::Cover, cover, 0.0);
            continue;
        }
        if piece.motion == SceneryMotion::Swims {
            let hinge = get_hinge(piece);
            let base = (state.transform * Vec3::new(hinge.x, -hinge.y, 0.0)).with_y(0.0);
            let yaw = compute_yaw(state.transform.right().cross(Vec3::Y));
            let footing = Transform::from_translation(base)
                .with_rotation(Quat::from_rotation_y(yaw))
                * ground;
            let width = piece.scale * get_bounds(piece).width();
            let wake = footing.with_scale(Vec3::new(1.5 * width, 0.8 * width, 1e-3));
            add_quad(
                QuadKind::Ripple,
                wake,
                (seconds / WAKE_PERIOD_SECONDS).fract(),
            );
        }
    }
    quads
}
