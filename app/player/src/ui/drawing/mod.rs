//! Immediate-mode drawing, for the screens that mix flat shapes with toys.

pub(super) mod action_button;
pub(super) mod buttons;
pub(super) mod domino;
pub(super) mod hosts;
pub(super) mod icons;
pub(super) mod labels;
pub(super) mod mesh_page;
pub(super) mod shapes;
pub(super) mod stickers;
pub(super) mod thumbnails;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::input::HitAreas;
use crate::scene::PortraitRequests;
use crate::session::{AppTexts, Settings};
use crate::tracking::ViewProjection;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        shapes::plugin,
        labels::plugin,
        hosts::plugin,
        stickers::plugin,
        thumbnails::plugin,
    ));
}

/// The draw queues of the current frame. Anything not queued again in the next frame disappears.
#[derive(SystemParam)]
pub(super) struct UiPainter<'w> {
    pub projection: Res<'w, ViewProjection>,
    pub time: Res<'w, Time>,
    pub shapes: ResMut<'w, shapes::ShapeQueue>,
    pub labels: ResMut<'w, labels::Labels>,
    pub hit_areas: ResMut<'w, HitAreas>,
    pub hosts: ResMut<'w, hosts::Hosts>,
    pub thumbnails: ResMut<'w, thumbnails::Thumbnails>,
    pub stickers: ResMut<'w, stickers::StickerQueue>,
    pub portraits: ResMut<'w, PortraitRequests>,
    pub settings: Res<'w, Settings>,
    pub texts: Res<'w, AppTexts>,
}

impl UiPainter<'_> {
    /// Returns a sine wave of `rate` radians per second, or 0 if reduced motion is on.
    pub fn sample_pulse(&self, rate: f32) -> f32 {
        let is_motion_reduced = self.settings.is_motion_reduced;
        if is_motion_reduced {
            0.0
        } else {
            (rate * self.time.elapsed_secs_wrapped()).sin()
        }
    }

    /// Returns the point at `y` that is `inset` layout units from the edge on the dominant hand's
    /// side.
    pub fn get_edge_position(&self, inset: f32, y: f32) -> Vec2 {
        let safe_area = self.projection.safe_area();
        let offset_x = safe_area.width() / 2.0 - inset * self.projection.ui_unit();
        Vec2::new(
            safe_area.center().x + self.settings.get_handedness_sign() * offset_x,
            y,
        )
    }
}
