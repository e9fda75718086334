//! A stage of plain props on a scripted phone, for tests that measure pixels.

use bevy::prelude::*;
use image::RgbImage;
use picnic_compiler::compile_story;

use super::scripted_phone::ScriptedPhone;
use super::test_support::stories::{load_story_assets, read_story_files};
use crate::session::LoadedStory;
use crate::tracking::ViewProjection;

/// The balls' diameter, in mat widths.
pub const BALL_SIZE: f32 = 0.16;
/// The value of every channel of the fake camera's frames.
pub const FRAME_GREY: f32 = 90.0;

/// Starts a story with a ball of `colour` and `finish` at each of `positions`, which are those of
/// their lowest points.
pub fn start_balls(positions: &[Vec3], colour: &str, finish: &str) -> ScriptedPhone {
    start_balls_with_step(positions, colour, finish, "Hold")
}

/// Like [`start_balls`], and runs `step`.
pub fn start_balls_with_step(
    positions: &[Vec3],
    colour: &str,
    finish: &str,
    step: &str,
) -> ScriptedPhone {
    let (mut spots, mut props) = (String::new(), String::new());
    for (index, Vec3 { x, y, z }) in positions.iter().enumerate() {
        spots += &format!("spot_{index}: ({x}, {z}, {y}),");
        props += &format!("ball_{index}: (toy: orb, size: {BALL_SIZE}, at: spot_{index}),");
    }
    let source = format!(
        r#"(version: 1, title: "Balls", mat: "meadow", spots: {{ {spots} }}, props: {{ {props} }},
        toys: {{ orb: (parts: [(at: (0, 0.5, 0), size: 1, colour: "{colour}", finish: {finish})]) }},
        arcs: {{ Main: (steps: [{step}]) }})"#
    );
    let story = compile_story("balls", [("story.ron", source.as_bytes())]).unwrap();
    let mat = load_story_assets("bears", read_story_files("bears")).mat;
    let mut phone = ScriptedPhone::start(LoadedStory::new(story.into(), mat, Vec::new()));
    phone.run_for(0.5);
    phone
}

pub fn compute_ball_centre(position: Vec3) -> Vec3 {
    position + Vec3::Y * BALL_SIZE / 2.0
}

/// A rendered frame with its projection.
pub struct StageImage {
    image: RgbImage,
    projection: ViewProjection,
}

impl StageImage {
    /// Delivers `phone`'s current fields, and renders.
    pub fn capture(phone: &mut ScriptedPhone) -> Self {
        phone.run_for(0.1);
        Self {
            image: phone.app.headless.render_frame().unwrap(),
            projection: *phone.app.resource(),
        }
    }

    /// Returns the sRGB colour at `offset` pixels from the projection of `point`.
    pub fn get_colour(&self, point: Vec3, offset: IVec2) -> Vec3 {
        let pixel = (self.projection.project(point).as_ivec2() + offset).as_uvec2();
        self.image[pixel.into()].0.map(f32::from).into()
    }

    /// Returns the colours along a line through the projection of `point`, `radius` steps each way.
    pub fn scan_line(&self, point: Vec3, step: IVec2, radius: i32) -> Vec<Vec3> {
        (-radius..=radius)
            .map(|index| self.get_colour(point, index * step))
            .collect()
    }
}
