//! The pose of the simulated camera, and the mat, cards, hand and blocks on the simulated table.

use bevy::prelude::*;
use picnic_platform::desktop::{CardPosition, SimulatedScene};
use picnic_vision::{SimulatedForeground, Viewpoint};

use crate::tracking::DEFAULT_VIEWPOINT;

/// Seconds after manual steering before the camera director takes over.
const MANUAL_CONTROL_SECONDS: f32 = 6.0;
/// The minimum camera distance, in mat widths.
const MIN_DISTANCE: f32 = 0.5;
/// The maximum distance of the aim point from the mat's centre, in mat widths.
const MAX_AIM_DISTANCE: f32 = 1.3;

#[derive(Resource)]
pub(crate) struct SimulatedCameraRig {
    viewpoint: Viewpoint,
    /// The aim offset caused by a simulated shake.
    pub shake_offset: Vec2,
    /// The story whose mat is on the table, modulo the number of stories.
    story_index: usize,
    cards: Vec<usize>,
    pub foreground: SimulatedForeground,
    idle_seconds: f32,
}

impl Default for SimulatedCameraRig {
    fn default() -> Self {
        Self {
            viewpoint: DEFAULT_VIEWPOINT,
            shake_offset: Vec2::ZERO,
            story_index: 0,
            cards: Vec::new(),
            foreground: default(),
            idle_seconds: MANUAL_CONTROL_SECONDS,
        }
    }
}

impl SimulatedCameraRig {
    /// Applies manual steering: orbit and elevation in radians, and the logarithm of the distance
    /// ratio.
    pub fn steer(&mut self, orbit_delta: f32, elevation_delta: f32, zoom_delta: f32) {
        if [orbit_delta, elevation_delta, zoom_delta] != [0.0; 3] {
            self.idle_seconds = 0.0;
        }
        self.move_by(orbit_delta, elevation_delta, zoom_delta);
    }

    /// Moves the camera like [`SimulatedCameraRig::steer`], without counting as manual steering.
    pub fn move_by(&mut self, orbit_delta: f32, elevation_delta: f32, zoom_delta: f32) {
        self.viewpoint.orbit += orbit_delta;
        self.viewpoint.tilt = (self.viewpoint.tilt - elevation_delta).clamp(0.1, 1.15);
        self.viewpoint.distance =
            (self.viewpoint.distance * zoom_delta.exp()).clamp(MIN_DISTANCE, 3.0);
    }

    /// Moves the aim point by `delta`, with x to the right and y up the screen.
    pub fn move_aim(&mut self, delta: Vec2) {
        self.idle_seconds = 0.0;
        let delta = Vec2::from_angle(-self.viewpoint.orbit).rotate(delta * Vec2::new(1.0, -1.0));
        let aim =
            (Vec2::from_slice(&self.viewpoint.target) + delta).clamp_length_max(MAX_AIM_DISTANCE);
        aim.write_to_slice(&mut self.viewpoint.target);
    }

    /// Clears the table and switches to the next story's mat.
    pub fn select_next_mat(&mut self) {
        self.select_mat(self.story_index + 1);
    }

    /// Clears the table and switches to the mat of `story_index`.
    pub fn select_mat(&mut self, story_index: usize) {
        self.story_index = story_index;
        self.cards.clear();
        self.foreground.blocks.clear();
    }

    /// Adds card `card_index` to the table, or removes it if it is there.
    pub fn toggle_card(&mut self, card_index: usize) {
        match self.cards.iter().position(|&index| index == card_index) {
            Some(position) => _ = self.cards.remove(position),
            None => self.cards.push(card_index),
        }
    }

    /// Advances the idle timer by `seconds`, and returns true if manual steering has timed out.
    pub(super) fn advance_idle_timer(&mut self, seconds: f32) -> bool {
        self.idle_seconds += seconds;
        self.idle_seconds >= MANUAL_CONTROL_SECONDS
    }

    /// Returns the scene to render. `distance_scales` has each story's factor on the default
    /// distance, which fades out towards `MIN_DISTANCE`.
    pub(super) fn to_scene(&self, distance_scales: &[f32]) -> SimulatedScene {
        let table_index = self.story_index % distance_scales.len();
        let (mut viewpoint, default_distance) = (self.viewpoint, DEFAULT_VIEWPOINT.distance);
        viewpoint.target[0] += self.shake_offset.x;
        viewpoint.target[1] += self.shake_offset.y;
        let fraction =
            ((viewpoint.distance - MIN_DISTANCE) / (default_distance - MIN_DISTANCE)).min(1.0);
        viewpoint.distance += fraction * default_distance * (distance_scales[table_index] - 1.0);
        let position_card = |&card_index: &usize| {
            let (row, column) = (card_index / 3, card_index % 3);
            let centre = [[0.03, -0.3, 0.33][column], 0.13 - 0.3 * row as f32];
            CardPosition { card_index, centre }
        };
        SimulatedScene {
            viewpoint,
            table_index,
            cards: self.cards.iter().map(position_card).collect(),
            foreground: self.foreground.clone(),
        }
    }
}
