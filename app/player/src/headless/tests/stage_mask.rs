//! The tracker's mask hides the parts of the stage that are behind a real thing.

use bevy::prelude::*;
use picnic_platform::QuarterRotation;
use picnic_vision::{MaskTexel, OcclusionMask};

use super::scripted_phone::{FRAME_SIZE, ScriptedPhone};
use super::stage_fixture::{
    BALL_SIZE, FRAME_GREY, StageImage, compute_ball_centre, start_balls, start_balls_with_step,
};
use crate::scene::FramingController;
use crate::tracking::PanZoom;

const TEXEL_SIZE: u32 = 4;

/// Returns `point` in the coordinates of the tracker's mat.
fn to_mat_point(point: Vec3) -> Vec3 {
    Vec3::new(point.x, point.z, -point.y)
}

/// Sets a mask that covers `radius` texels around `point` in the frame, `depth_offset` behind it.
fn cover_point(
    phone: &mut ScriptedPhone,
    point: Vec3,
    radius: u32,
    depth_offset: f32,
    coverage: u8,
) {
    let [width, height] = FRAME_SIZE.as_uvec2().to_array();
    let pose = phone.anchor.pose;
    let point = to_mat_point(point);
    let pixel = pose.project_point(point.into(), 0.85 * FRAME_SIZE.x, width, height);
    let depth = Vec3::from(pose.rotation[2]).dot(point) + pose.translation[2] + depth_offset;
    let side = 2 * radius + 3;
    let create_texel = |index: u32| {
        let is_inside = [index % side, index / side].map(|value| (1..side - 1).contains(&value));
        MaskTexel {
            coverage: coverage * u8::from(is_inside == [true; 2]),
            depth: (depth / MaskTexel::DEPTH_UNIT).round() as u8,
            is_hand: true,
        }
    };
    phone.foreground.mask = OcclusionMask {
        texel_size: TEXEL_SIZE,
        origin: (Vec2::from(pixel).as_uvec2() / TEXEL_SIZE - radius - 1).into(),
        size: [side; 2],
        texels: (0..side * side).map(create_texel).collect(),
        ..default()
    };
}

/// Returns how far the colour at `point` is from the bare frame's.
fn measure_visibility(image: &StageImage, point: Vec3) -> f32 {
    (image.get_colour(point, IVec2::ZERO) - FRAME_GREY)
        .abs()
        .max_element()
}

#[test]
fn hand_hides_toy_and_its_shadow_by_its_coverage_and_only_in_its_frames() {
    let mut phone = start_balls(&[Vec3::ZERO], "#ff00ff", "Plush");
    let (centre, shadow) = (compute_ball_centre(Vec3::ZERO), Vec3::new(0.1, 0.0, 0.0));
    let [bare, half, hidden] = [0, 128, 255].map(|coverage| {
        cover_point(&mut phone, centre, 20, -0.3, coverage);
        let image = StageImage::capture(&mut phone);
        [centre, shadow].map(|point| measure_visibility(&image, point))
    });
    assert_eq!(hidden, [0.0; 2]);
    for (bare, half) in bare.into_iter().zip(half) {
        assert!(
            bare > 15.0 && (0.2..0.8).contains(&(half / bare)),
            "{half} of {bare}"
        );
    }
    phone.foreground = default();
    assert!(measure_visibility(&StageImage::capture(&mut phone), centre) > 60.0);
}

#[test]
fn block_hides_only_the_toy_behind_it() {
    let positions = [
        Vec3::new(-0.12, 0.0, 0.2),
        Vec3::new(0.12, 0.0, -0.2),
        Vec3::new(-0.1, 0.1, -0.05),
    ];
    let mut phone = start_balls(&positions, "#ff00ff", "Plush");
    let block_top = positions[2];
    cover_point(&mut phone, block_top.with_x(0.0), 32, 0.0, 255);
    let image = StageImage::capture(&mut phone);
    let [in_front, behind, on_top] =
        positions.map(|position| measure_visibility(&image, compute_ball_centre(position)));
    let foot = measure_visibility(&image, block_top + Vec3::Y * 0.1 * BALL_SIZE);
    assert_eq!(behind, 0.0);
    assert!(
        in_front.min(on_top).min(foot) > 50.0,
        "{in_front} {on_top} {foot}"
    );
}

#[test]
fn mask_follows_frame_rotation_and_pan() {
    let positions = [Vec3::new(0.13, 0.0, -0.1), Vec3::new(-0.13, 0.0, 0.0)];
    let mut phone = start_balls_with_step(&positions, "#ff00ff", "Plush", "Shot(Medium, [ball_0])");
    let centre = compute_ball_centre(positions[0]);
    cover_point(&mut phone, centre, 2, -0.3, 255);
    for (degrees, is_panned) in [
        (0, false),
        (90, false),
        (180, false),
        (270, false),
        (0, true),
    ] {
        phone.device.state().frame_rotation = QuarterRotation::from_degrees(degrees);
        (phone.app.world_mut().resource_mut::<FramingController>()).has_simulated_camera =
            is_panned;
        phone.run_for(if is_panned { 4.0 } else { 0.1 });
        assert_eq!(*phone.app.resource::<PanZoom>() != PanZoom::NONE, is_panned);
        let image = StageImage::capture(&mut phone);
        // The shot's spotlight tints the frame, so only magenta counts.
        let [left, middle, right] = [-0.06, 0.0, 0.06].map(|x: f32| {
            let colour = image.get_colour(centre + Vec3::X * x, IVec2::ZERO);
            colour.xz().min_element() - colour.y
        });
        assert!(
            middle < 10.0 && left.min(right) > 50.0,
            "{degrees}°: {left} {middle} {right}"
        );
    }
}
