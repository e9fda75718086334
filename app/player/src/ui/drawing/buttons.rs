//! Draws the round icon buttons.

use bevy::prelude::*;

use super::shapes::ShapeQueue;
use super::{UiPainter, icons};
use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::ui::theme::{BLUE, GREEN, PINK};

/// Returns the default layer, colour and icon of `button`.
pub(crate) fn get_button_appearance(button: ButtonId) -> (UiLayer, [u8; 3], icons::Icon) {
    match button {
        ButtonId::Restart => (UiLayer::Tray, PINK, icons::draw_restart),
        ButtonId::VirtualTable => (UiLayer::Tray, BLUE, icons::draw_table),
        ButtonId::Camera => (UiLayer::Tray, BLUE, icons::draw_camera),
        ButtonId::StoryPicker => (UiLayer::Menu, GREEN, icons::draw_books),
        ButtonId::Drawer => (UiLayer::Menu, BLUE, icons::draw_drawer),
        ButtonId::NextPage => (UiLayer::Menu, BLUE, icons::draw_next_page),
        ButtonId::PreviousPage => (UiLayer::Menu, BLUE, icons::draw_previous_page),
        ButtonId::NextAlbumPage => (UiLayer::Menu, BLUE, icons::draw_right_chevron),
        ButtonId::PreviousAlbumPage => (UiLayer::Menu, BLUE, icons::draw_left_chevron),
        ButtonId::Backspace => (UiLayer::Menu, BLUE, icons::draw_backspace),
        ButtonId::ParentGate => (UiLayer::Menu, BLUE, icons::draw_cog),
        ButtonId::Submit => (UiLayer::Menu, GREEN, icons::draw_check_mark),
        _ => (UiLayer::Menu, PINK, icons::draw_cross),
    }
}

impl UiPainter<'_> {
    /// Returns the button position in the bottom corner on the dominant hand's side, above the tray
    /// in portrait.
    pub(crate) fn get_bottom_corner(&self) -> Vec2 {
        let safe_area = self.projection.safe_area();
        let unit = self.projection.ui_unit();
        let is_narrow = safe_area.width() < 130.0 * unit;
        self.get_edge_position(
            15.0,
            safe_area.max.y - if is_narrow { 38.0 } else { 15.0 } * unit,
        )
    }

    /// Returns the position of the drawer's button, and of the gate's on the shelf.
    pub(crate) fn get_top_corner(&self) -> Vec2 {
        let top = self.projection.safe_area().min.y;
        self.get_edge_position(8.5, top + 8.5 * self.projection.ui_unit())
    }

    /// Returns the button position in the top corner opposite the drawer button.
    pub(crate) fn get_opposite_top_corner(&self) -> Vec2 {
        let safe_area = self.projection.safe_area();
        let near_corner =
            self.get_edge_position(10.5, safe_area.min.y + 10.5 * self.projection.ui_unit());
        near_corner.with_x(2.0 * safe_area.center().x - near_corner.x)
    }

    /// Draws `button` with its default icon and registers its hit area.
    pub(crate) fn draw_button(&mut self, button: ButtonId, centre: Vec2, radius: f32) {
        let (layer, colour, icon) = get_button_appearance(button);
        self.draw_badge(layer, icon, colour, (centre, radius));
        self.hit_areas.add_disc(button, layer, centre, radius);
    }

    /// Draws `icon` on a coloured disc with a cream border.
    pub(crate) fn draw_badge(
        &mut self,
        layer: UiLayer,
        icon: icons::Icon,
        colour: [u8; 3],
        disc: (Vec2, f32),
    ) {
        self.shapes.draw_badge(layer, icon, colour, disc);
    }
}

impl ShapeQueue {
    /// Draws `icon` on a coloured disc with a cream border.
    pub(crate) fn draw_badge(
        &mut self,
        layer: UiLayer,
        icon: icons::Icon,
        colour: [u8; 3],
        (centre, radius): (Vec2, f32),
    ) {
        self.draw_panel(layer, centre, Vec2::splat(2.0 * radius), radius);
        self.draw_disc(layer, centre, 0.88 * radius, colour, 1.0);
        icons::draw_icon(icon, self, layer, (centre, radius), colour);
    }
}
