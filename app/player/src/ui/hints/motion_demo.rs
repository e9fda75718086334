//! Demonstrations of how to move the device.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::render::UiLayer;
use crate::scene::compute_yaw;
use crate::ui::drawing::shapes::{ShapeStyle, sample_arc};
use crate::ui::drawing::{UiPainter, icons};
use crate::ui::theme::{BLUE, CREAM, DARK_BROWN, GOLD, LIGHT_BLUE};

/// Returns a position beside the stage that hides no character.
fn get_demo_position(painter: &UiPainter) -> Vec2 {
    painter.get_edge_position(22.0, painter.projection.safe_area().center().y)
}

/// Draws a phone held in landscape by two gloves.
fn draw_phone(painter: &mut UiPainter, centre: Vec2, scale: f32, angle: f32) {
    let mut draw_part = |position: Vec2, size: Vec2, roundness, colour| {
        let position = Vec2::from_angle(angle).rotate(position);
        let style = ShapeStyle::new(colour, 1.0, roundness);
        painter.shapes.draw_rect(
            UiLayer::Menu,
            centre + position * scale,
            size * scale,
            angle,
            style,
        );
    };
    draw_part(Vec2::ZERO, Vec2::new(30.0, 17.4), 0.5, CREAM);
    draw_part(Vec2::ZERO, Vec2::new(28.4, 15.8), 0.45, DARK_BROWN);
    draw_part(Vec2::ZERO, Vec2::new(25.4, 13.0), 0.3, LIGHT_BLUE);
    for side in [-1.0, 1.0] {
        draw_part(Vec2::new(2.9 * side, -3.2), Vec2::splat(3.2), 1.0, GOLD);
    }
    draw_part(Vec2::new(0.0, 0.5), Vec2::new(8.6, 7.6), 1.0, GOLD);
    for side in [-1.0, 1.0] {
        draw_part(
            Vec2::new(1.7 * side, 0.0),
            Vec2::splat(1.1),
            1.0,
            DARK_BROWN,
        );
        for (outline_width, colour) in [(1.1, DARK_BROWN), (0.0, CREAM)] {
            draw_part(
                Vec2::new(15.4 * side, 3.6),
                Vec2::new(6.6, 10.5) + outline_width,
                1.0,
                colour,
            );
            draw_part(
                Vec2::new(12.8 * side, 1.4),
                Vec2::new(7.0, 3.4) + outline_width,
                1.0,
                colour,
            );
        }
    }
    draw_part(Vec2::new(0.0, 1.7), Vec2::new(1.6, 1.1), 1.0, DARK_BROWN);
}

fn draw_stroke(painter: &mut UiPainter, points: &[Vec2]) {
    let unit = painter.projection.ui_unit();
    painter
        .shapes
        .draw_line(UiLayer::Menu, points, 3.0 * unit, CREAM);
    painter
        .shapes
        .draw_line(UiLayer::Menu, points, 1.8 * unit, BLUE);
}

fn draw_chevron(painter: &mut UiPainter, tip: Vec2, direction: Vec2) {
    let arm_offset = 4.0 * painter.projection.ui_unit() * direction;
    draw_stroke(
        painter,
        &[
            tip - arm_offset + arm_offset.perp(),
            tip,
            tip - arm_offset - arm_offset.perp(),
        ],
    );
}

pub(super) fn draw_shake_demo(painter: &mut UiPainter, seconds: f32) {
    let centre = get_demo_position(painter);
    let unit = painter.projection.ui_unit();
    let rate = if painter.settings.is_motion_reduced {
        7.0
    } else {
        17.0
    };
    let shake_offset = (rate * seconds).sin() * (2.0 * (2.6 * seconds).sin() + 1.2).clamp(0.0, 1.0);
    for turn_fraction in [0.0, 0.5] {
        for (radius, sweep) in [(16.0, 0.9), (20.5, 0.5)] {
            let wave = sample_arc(
                centre,
                radius * unit,
                turn_fraction * TAU - sweep / 2.0,
                sweep,
            );
            draw_stroke(painter, &wave.into_iter().step_by(4).collect::<Vec<_>>());
        }
    }
    draw_phone(
        painter,
        centre + Vec2::Y * 3.0 * unit * shake_offset,
        unit,
        0.14 * shake_offset,
    );
}

/// `movement` is as in [`Demonstration::MoveDevice`](super::Demonstration::MoveDevice).
pub(super) fn draw_move_demo(painter: &mut UiPainter, movement: Vec2, seconds: f32) {
    let centre = get_demo_position(painter);
    let unit = painter.projection.ui_unit();
    let progress = EaseFunction::SmoothStep.sample_clamped(seconds % 2.0 / 1.4) - 0.5;
    // Moving closer is drawn as moving toward the stage and shrinking.
    let inward_direction = Vec2::NEG_X * painter.settings.get_handedness_sign();
    // Moving away starts farther from the edge, to stay on screen.
    let centre = centre + inward_direction * 12.0 * unit * (-movement.x).max(0.0);
    let direction = inward_direction * movement.x + Vec2::NEG_Y * movement.y;
    for step in [20.0, 26.0] {
        draw_chevron(
            painter,
            centre + direction * (step + 4.0 * progress) * unit,
            direction,
        );
    }
    let scale = (0.85 - 0.35 * movement.x * progress) * unit;
    draw_phone(
        painter,
        centre + direction * (14.0 * progress - 6.0) * unit,
        scale,
        0.0,
    );
}

/// Draws footprints along the mat's edge, starting from the player's current position.
pub(super) fn draw_walk_demo(painter: &mut UiPainter, movement: f32, seconds: f32) {
    const STEP_COUNT: u8 = 6;
    let unit = painter.projection.ui_unit();
    let eye = painter.projection.camera_transform.translation;
    let bearing = compute_yaw(eye);
    let safe_area = painter.projection.safe_area().inflate(-7.0 * unit);
    let project_orbit_point = |painter: &UiPainter, angle: f32, radius: f32| {
        let (sin, cos) = (bearing + movement * angle).sin_cos();
        painter
            .projection
            .project(Vec3::new(sin, 0.0, cos) * radius)
    };
    let mut candidate_angles = (60..120_u8).map(|index| f32::from(index) / 100.0);
    let start_angle = candidate_angles
        .find(|&angle| safe_area.contains(project_orbit_point(painter, angle, 0.61)))
        .unwrap_or(0.85);
    let project_step = |painter: &UiPainter, step: f32, radius: f32| {
        project_orbit_point(painter, start_angle + 0.17 * step, radius)
            .clamp(safe_area.min, safe_area.max.max(safe_area.min))
    };
    let visible_step_count = (3.5 * seconds) % (f32::from(STEP_COUNT) + 5.0) + 1.0;
    for step in (0..STEP_COUNT).filter(|&index| f32::from(index) < visible_step_count) {
        let radius = if step % 2 == 0 { 0.58 } else { 0.64 };
        let position = project_step(painter, step.into(), radius);
        let heading_direction = (project_step(painter, f32::from(step) + 0.5, radius) - position)
            .normalize_or(Vec2::NEG_Y);
        for (outline_width, colour) in [(1.4, CREAM), (0.0, BLUE)] {
            for (forward_offset, size) in [(1.6, Vec2::new(6.0, 4.2)), (-3.4, Vec2::splat(3.0))] {
                let centre = position + heading_direction * forward_offset * unit;
                let style = ShapeStyle::new(colour, 1.0, 1.0);
                painter.shapes.draw_rect(
                    UiLayer::Menu,
                    centre,
                    (size + outline_width) * unit,
                    heading_direction.to_angle(),
                    style,
                );
            }
        }
    }
    let end = project_step(painter, f32::from(STEP_COUNT) + 1.0, 0.61);
    let radius = (7.0 + 0.4 * painter.sample_pulse(5.0)) * unit;
    painter.draw_badge(UiLayer::Menu, icons::draw_eye, BLUE, (end, radius));
}

/// Draws a reticle at the centre of the view, with chevrons toward `target`.
pub(super) fn draw_aim_demo(painter: &mut UiPainter, target: Vec2, seconds: f32) {
    let screen_centre = painter.projection.screen_size / 2.0;
    let unit = painter.projection.ui_unit();
    for quarter in 0..4_u8 {
        let corner = sample_arc(
            screen_centre,
            10.0 * unit,
            (f32::from(quarter) + 0.22) * TAU / 4.0,
            0.14 * TAU,
        );
        draw_stroke(painter, &corner.into_iter().step_by(6).collect::<Vec<_>>());
    }
    let (direction, distance) = (target - screen_centre).normalize_and_length();
    for step in (0..3_u8).map(|index| (17.0 + 7.0 * (f32::from(index) + seconds % 1.0)) * unit) {
        if step < distance {
            draw_chevron(painter, screen_centre + direction * step, direction);
        }
    }
}
