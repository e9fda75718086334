//! A full-screen page made of shapes, for menus that show toys.

use bevy::prelude::*;

use super::UiPainter;
use super::shapes::ShapeStyle;
use crate::render::UiLayer;
use crate::ui::theme::LIGHT_BLUE;

/// The corner radius of a page's panel, in page units.
pub(crate) const PAGE_CORNER_RADIUS: f32 = 6.0;
/// The minimum space between a page's panel and the edge of the safe area, in page units.
const PAGE_MARGIN: f32 = 4.0;

/// Returns the pixels per page unit at which a page of `size` units fits `safe_area`.
pub(crate) fn compute_page_unit(safe_area: Rect, size: Vec2) -> f32 {
    (safe_area.size() / (size + 2.0 * PAGE_MARGIN)).min_element()
}

/// A page's coordinate system, with the origin at its centre.
#[derive(Clone, Copy)]
pub(crate) struct MeshPage {
    centre: Vec2,
    /// Logical pixels per page unit.
    pub unit: f32,
}

impl MeshPage {
    /// Covers the stage, and draws a panel of `size` page units.
    pub fn draw_background(painter: &mut UiPainter, size: Vec2) -> Self {
        let screen_size = painter.projection.screen_size;
        let safe_area = painter.projection.safe_area();
        let centre = safe_area.center();
        let unit = compute_page_unit(safe_area, size);
        let style = ShapeStyle::new(LIGHT_BLUE, 1.0, 0.0);
        let shapes = &mut painter.shapes;
        shapes.draw_rect(
            UiLayer::Menu,
            screen_size / 2.0,
            screen_size + 4.0,
            0.0,
            style,
        );
        shapes.draw_panel(
            UiLayer::Menu,
            centre,
            size * unit,
            PAGE_CORNER_RADIUS * unit,
        );
        Self { centre, unit }
    }

    /// Converts a point in page units to logical pixels.
    pub fn to_screen(self, x: f32, y: f32) -> Vec2 {
        self.centre + Vec2::new(x, y) * self.unit
    }
}
