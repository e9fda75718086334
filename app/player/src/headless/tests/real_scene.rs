//! A story under a simulated hand and blocks, whose exact foreground replaces the tracker's.

use bevy::prelude::*;
use picnic_story::Pose;
use picnic_vision::{
    Frame, RestingObject, SimulatedBlock, SimulatedCamera, SimulatedHand, Viewpoint,
};

use super::scripted_phone::{FRAME_SIZE, ScriptedPhone};
use super::test_support::stories::load_story_assets;
use crate::render::PuppetPose;
use crate::scene::{Actor, ObjectTransform, ObjectTransforms};
use crate::session::{LoadedStory, StorySession};
use crate::tracking::DEFAULT_VIEWPOINT;

const DECLARATIONS: &str = "Title: Real things
Spots:
    left: -0.38, 0.05
    middle: 0, 0.05
    right: 0.38, 0.05
    bridge: on top of the block at middle
    hideout: behind the block at middle
Props:
    block: block, size 0.14, in the tray
Scenery:
    the fox: oval (0.26, 0.13) to (0.41, 0.25), breathes
Characters:";
const VIEWPOINT: Viewpoint = DEFAULT_VIEWPOINT;
pub const FRAME_SECONDS: f32 = 1.0 / 30.0;

/// Loads a play of `rows`, in which Ann, a bear, starts at `spot`.
pub fn load_play(spot: &str, rows: &str) -> LoadedStory {
    let text = format!(
        "{DECLARATIONS}\n    Ann: bear, size 0.27, at {spot}\n\n\
        Dialogue: Main\nStarts: at the beginning\n{rows}\n(Wait 600 seconds.)\nThe end"
    );
    load_story_assets(
        "real",
        [("story.txt".to_owned(), text.as_bytes().into())]
            .into_iter()
            .collect(),
    )
}

/// Returns a hand that hides a character at the middle spot, moved by `offset`.
pub fn create_hand(offset: Vec2) -> SimulatedHand {
    SimulatedHand {
        centre: (Vec2::new(0.05, 0.14) + offset).into(),
        height: 0.19,
        ..default()
    }
}

pub fn create_block(centre: [f32; 2]) -> SimulatedBlock {
    SimulatedBlock {
        shape: RestingObject {
            id: 1,
            centre,
            half_size: [0.09, 0.06],
            yaw: 0.3,
            height: 0.12,
        },
        colour: [214, 60, 150],
    }
}

pub struct RealScene {
    pub phone: ScriptedPhone,
    pub camera: SimulatedCamera,
}

impl RealScene {
    pub fn start(spot: &str, rows: &str) -> Self {
        let story = load_play(spot, rows);
        let camera = SimulatedCamera::new(&story.mat, FRAME_SIZE.x as u32, FRAME_SIZE.y as u32);
        let mut phone = ScriptedPhone::start(story);
        (phone.anchor.pose.rotation, phone.anchor.pose.translation) = VIEWPOINT.compute_pose();
        Self { phone, camera }
    }

    pub fn run_for(&mut self, seconds: f32) {
        self.phone.foreground = self.camera.compute_true_foreground(&VIEWPOINT, 8);
        self.phone.run_for(seconds);
    }

    pub fn step_frame(&mut self) {
        self.run_for(1.01 * FRAME_SECONDS);
    }

    /// Shows `hand` for `seconds`.
    pub fn hold_hand(&mut self, hand: Option<SimulatedHand>, seconds: f32) {
        self.camera.foreground.hand = hand;
        self.run_for(seconds);
    }

    /// Makes `blocks` the only ones, and runs for `seconds`.
    pub fn set_blocks(&mut self, blocks: &[SimulatedBlock], seconds: f32) {
        self.camera.foreground.blocks = blocks.to_vec();
        self.run_for(seconds);
    }

    /// Runs for `seconds` with the anchor's pose extended and no foreground.
    pub fn lose_mat_for(&mut self, seconds: f32) {
        (self.phone.is_mat_measured, self.phone.foreground) = (false, default());
        self.phone.run_for(seconds);
        self.phone.is_mat_measured = true;
    }

    pub fn count_lines(&self, text: &str) -> usize {
        self.phone.app.get_transcript().matches(text).count()
    }

    pub fn get_transform(&self, name: &str) -> ObjectTransform {
        let app = &self.phone.app;
        let id = app.resource::<StorySession>().story().objects.find(name);
        app.resource::<ObjectTransforms>()[id.unwrap()]
    }

    /// Returns Ann's position.
    pub fn get_position(&self) -> Vec3 {
        self.get_transform("Ann").transform.translation
    }

    /// Returns Ann's pose.
    pub fn get_pose(&mut self) -> Pose {
        let world = self.phone.app.world_mut();
        let mut actors = world.query_filtered::<(&Name, &PuppetPose), With<Actor>>();
        let actor = actors.iter(world).find(|actor| actor.0.as_str() == "Ann");
        actor.unwrap().1.pose
    }

    /// Saves a screenshot over the simulated camera's frame, if `PICNIC_STILLS` is set.
    pub fn save_screenshot(&mut self, name: &str) {
        if std::env::var_os("PICNIC_STILLS").is_some() {
            let mut frame = Frame::default();
            self.camera.render_frame(&VIEWPOINT, &[], &mut frame);
            self.phone.set_frame(frame);
            self.phone.app.save_screenshot(name);
        }
    }
}
