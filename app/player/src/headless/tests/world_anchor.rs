//! The stage follows the world anchor: its extended pose, confidence, distortion and height field.

use bevy::prelude::*;
use picnic_compiler::compile_story;
use picnic_story::Location;
use picnic_vision::{FrameDistortion, HeightField};

use super::scripted_phone::{FRAME_SIZE, ScriptedPhone};
use super::test_support::stories::{load_story_assets, read_story_files};
use crate::scene::FramingController;
use crate::session::{LoadedStory, StorySession};
use crate::tracking::{PanZoom, TrackingState, ViewProjection};

const DOT_SIZE: f32 = 0.04;
/// Each dot's position in mat widths: to the right, toward the player and up.
const DOT_POSITIONS: [[f32; 3]; 4] = [
    [-0.42, 0.2, 0.0],
    [0.36, -0.24, 0.0],
    [0.1, 0.05, 0.0],
    [-0.25, -0.1, 0.25],
];

/// Starts a story of magenta spheres that runs `steps`.
fn start_dots(steps: &str) -> ScriptedPhone {
    let (mut spots, mut props) = (String::new(), String::new());
    for (index, [x, y, height]) in DOT_POSITIONS.into_iter().enumerate() {
        spots += &format!("spot_{index}: ({x}, {y}, {height}),");
        props += &format!("dot_{index}: (toy: dot, size: {DOT_SIZE}, at: spot_{index}),");
    }
    let source = format!(
        r##"(version: 1, title: "Dots", mat: "meadow", spots: {{ {spots} }}, props: {{ {props} }},
        toys: {{ dot: (parts: [(at: (0, 0.5, 0), size: 1, colour: "#ff00ff")]) }},
        arcs: {{ Main: (steps: [{steps}]) }})"##
    );
    let story = compile_story("dots", [("story.ron", source.as_bytes())]).unwrap();
    let mat = load_story_assets("bears", read_story_files("bears")).mat;
    ScriptedPhone::start(LoadedStory::new(story.into(), mat, Vec::new()))
}

/// Returns the centres of the magenta pixels in a new frame.
fn find_dot_pixels(phone: &mut ScriptedPhone) -> Vec<Vec2> {
    find_tinted_pixels(phone, 50)
}

/// Returns the centres of the pixels whose red and blue exceed their green by over `min_tint`.
fn find_tinted_pixels(phone: &mut ScriptedPhone, min_tint: u8) -> Vec<Vec2> {
    let image = phone.app.headless.render_frame().unwrap();
    (image.enumerate_pixels())
        .filter(|(.., pixel)| pixel[0].min(pixel[2]).saturating_sub(pixel[1]) > min_tint)
        .map(|(x, y, _)| UVec2::new(x, y).as_vec2() + 0.5)
        .collect()
}

#[test]
fn toys_are_drawn_and_hit_where_anchor_projects_them() {
    let mut phone = start_dots("Shot(Medium, [dot_2])");
    // A dot's centroid is biased toward its lit side, unless that faces the camera.
    phone.appearance.light_direction = [0.0, 0.6, -0.8];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut sample = |limit: f32| limit * (2.0 * rng.f32() - 1.0);
    for case_index in 0..8 {
        phone.anchor.distortion = FrameDistortion {
            radial: sample(0.15),
            readout: [sample(0.03), sample(0.05)],
            angular_velocity: [(); 3].map(|()| sample(2.5)),
            angular_acceleration: [(); 3].map(|()| sample(60.0)),
            velocity: [(); 3].map(|()| sample(1.5)),
        };
        phone.anchor.height_field = HeightField {
            half_size: [0.5, 0.35],
            heights: [[(); HeightField::COLUMNS]; HeightField::ROWS]
                .map(|row| row.map(|()| 0.02 + sample(0.012))),
        };
        let is_panned = case_index >= 6;
        (phone.app.world_mut().resource_mut::<FramingController>()).has_simulated_camera =
            is_panned;
        phone.run_for(if is_panned { 4.0 } else { 0.5 });
        assert_eq!(*phone.app.resource::<PanZoom>() != PanZoom::NONE, is_panned);

        let dot_pixels = find_tinted_pixels(&mut phone, 15);
        let projection = *phone.app.resource::<ViewProjection>();
        let unpanned = projection.without_pan();
        for (index, [x, y, height]) in DOT_POSITIONS.into_iter().enumerate() {
            if is_panned && index != 2 {
                continue;
            }
            let centre = [x, y, -height - DOT_SIZE / 2.0];
            let [width, height] = FRAME_SIZE.as_uvec2().into();
            let frame_pixel =
                (phone.anchor).project_point(centre, unpanned.focal_length, width, height);
            // Pixel centres are at integers for the tracker, and at half-integers on the screen.
            let frame_pixel = Vec2::from(frame_pixel.unwrap()) + 0.5;
            let expected = projection.project_pinhole(unpanned.unproject(frame_pixel, 1.0));
            let is_near = |pixel: &&Vec2| pixel.distance(expected) < 30.0;
            let pixels: Vec<_> = dot_pixels.iter().filter(is_near).collect();
            let drawn = pixels.iter().copied().sum::<Vec2>() / pixels.len() as f32;
            let target = phone.app.find_target(&format!("dot_{index}"));
            assert!(
                drawn.distance(expected) < 0.6 && target.distance(expected) < 2.5,
                "case {case_index}, dot {index}: drawn at {drawn}, hit at {target}; expected {expected}"
            );
        }
    }
}

#[test]
fn toy_that_distortion_moves_into_view_is_not_culled() {
    let mut phone = start_dots("Hold");
    phone.aim_at(Vec3::new(1.09, 0.0, 0.32));
    let mut count_pixels = |radial| {
        phone.anchor.distortion.radial = radial;
        phone.run_for(0.5);
        find_dot_pixels(&mut phone).len()
    };
    assert_eq!(count_pixels(0.0), 0);
    assert!(count_pixels(-0.45) > 30);
}

#[test]
fn stage_stays_while_extended_and_fades_without_pose() {
    let mut phone = start_dots("Wait(5), End(done)");
    phone.is_mat_measured = false;
    phone.run_for(3.0);
    let dot_position = phone.app.find_target("dot_2");
    let mut measure_brightness = |confidence| {
        phone.anchor.confidence = confidence;
        phone.run_for(0.2);
        phone.app.sample_mean_colour(dot_position).z
    };
    let [full, half, none] = [1.0, 0.5, 0.0].map(&mut measure_brightness);
    assert!(
        full > half + 2.0 && half > none + 2.0,
        "{full} {half} {none}"
    );
    measure_brightness(1.0);
    assert!(!find_dot_pixels(&mut phone).is_empty());

    phone.has_anchor = false;
    phone.app.is_shaking = true;
    phone.run_for(0.15);
    assert_eq!(find_dot_pixels(&mut phone).len(), 0);
    (phone.has_anchor, phone.app.is_shaking) = (true, false);
    phone.run_for(1.0);
    assert!(phone.app.has_ended() && !phone.app.resource::<TrackingState>().is_lost());
}

#[test]
fn card_is_lifted_only_while_mat_is_measured() {
    let mut phone = ScriptedPhone::start(load_story_assets("bears", read_story_files("bears")));
    let is_card_laid = |phone: &ScriptedPhone| {
        let session = phone.app.resource::<StorySession>();
        session
            .view()
            .object(session.story().cards[0].prop)
            .location
            != Location::Player
    };
    phone.is_card_measured = true;
    phone.run_for(1.0);
    assert!(is_card_laid(&phone));
    (phone.is_card_measured, phone.is_mat_measured) = (false, false);
    phone.run_for(4.0);
    assert!(is_card_laid(&phone));
    phone.is_mat_measured = true;
    phone.run_for(2.0);
    assert!(!is_card_laid(&phone));
}
