//! Draws domino tiles and portraits.

use bevy::prelude::*;
use picnic_story::{Id, MatchRule, StoryObject, Tile, TileHalf};

use super::shapes::ShapeStyle;
use super::{UiPainter, icons};
use crate::render::UiLayer;
use crate::scene::layout_half;
use crate::ui::theme::{CREAM, DARK_BROWN, GREEN, PINK};

/// Shared by a tile's left half and the match target.
pub(crate) const MATCH_COLOUR: [u8; 3] = [255, 226, 138];
const NEXT_COLOUR: [u8; 3] = [200, 234, 248];
const REMOVED_COLOUR: [u8; 3] = [255, 208, 216];
const ADDED_COLOUR: [u8; 3] = [204, 238, 190];
const BACK_COLOUR: [u8; 3] = [52, 132, 196];

/// A rotated rectangle on a UI layer, in logical pixels.
#[derive(Clone, Copy)]
pub(crate) struct OrientedRect {
    pub layer: UiLayer,
    pub centre: Vec2,
    pub size: Vec2,
    /// Radians, clockwise.
    pub angle: f32,
}

impl OrientedRect {
    /// Converts `fraction`, from -0.5 to 0.5 on each local axis, to screen coordinates.
    pub fn to_screen(self, fraction: Vec2) -> Vec2 {
        self.centre + Vec2::from_angle(self.angle).rotate(fraction * self.size)
    }
}

impl UiPainter<'_> {
    pub(crate) fn draw_domino(&mut self, game: MatchRule, tile: Tile, rect: OrientedRect) {
        let height = rect.size.y;
        self.draw_blank_tile(rect, [CREAM, BACK_COLOUR]);
        let half_colours = match game {
            MatchRule::Rewrite => [REMOVED_COLOUR, ADDED_COLOUR],
            _ => [MATCH_COLOUR, NEXT_COLOUR],
        };
        let halves = [(tile.left, -1.0), (tile.right, 1.0)];
        for ((half, side), colour) in halves.into_iter().zip(half_colours) {
            let margin = 0.06 * height;
            let inner_rect = OrientedRect {
                centre: rect.to_screen(Vec2::X * side * (0.25 - 0.25 * margin / rect.size.x)),
                size: rect.size * Vec2::new(0.5, 1.0) - Vec2::new(1.5, 2.0) * margin,
                ..rect
            };
            self.draw_rounded_rect(inner_rect, 0.0, ShapeStyle::new(colour, 1.0, 0.28));
            self.draw_tile_half(half, inner_rect);
            if game == MatchRule::Rewrite && !half.is_empty() {
                let (icon, colour): (icons::Icon, _) = match side < 0.0 {
                    true => (icons::draw_minus, PINK),
                    false => (icons::draw_plus, GREEN),
                };
                let corner = rect.to_screen(Vec2::new(0.25 * side + 0.14, -0.52));
                self.draw_badge(rect.layer, icon, colour, (corner, 0.19 * height));
            }
        }
    }

    /// Draws a blank tile with its face colour, back colour and shadow.
    pub(crate) fn draw_blank_tile(
        &mut self,
        rect: OrientedRect,
        [face_colour, back_colour]: [[u8; 3]; 2],
    ) {
        for (offset_y, colour, opacity) in [
            (0.12, DARK_BROWN, 0.35),
            (0.07, back_colour, 1.0),
            (0.0, face_colour, 1.0),
        ] {
            let centre = rect.centre + Vec2::Y * offset_y * rect.size.y;
            let style = ShapeStyle::new(colour, opacity, 0.34);
            self.draw_rounded_rect(OrientedRect { centre, ..rect }, 0.0, style);
        }
    }

    /// Draws `rect`, expanded by `margin` pixels on every side.
    pub(crate) fn draw_rounded_rect(&mut self, rect: OrientedRect, margin: f32, style: ShapeStyle) {
        let size = rect.size + 2.0 * margin;
        self.shapes
            .draw_rect(rect.layer, rect.centre, size, rect.angle, style);
    }

    pub(crate) fn draw_tile_half(&mut self, half: TileHalf, rect: OrientedRect) {
        let side_length = rect.size.element_sum() / 2.0;
        for (object, position, width) in layout_half(half) {
            let centre = rect.to_screen(position);
            let size = Vec2::splat(width * side_length);
            self.draw_portrait(
                object,
                OrientedRect {
                    centre,
                    size,
                    ..rect
                },
            );
        }
    }

    /// Draws the portrait of `object` on a disc with a cream border.
    pub(crate) fn draw_framed_portrait(
        &mut self,
        object: Id<StoryObject>,
        layer: UiLayer,
        (centre, radius): (Vec2, f32),
    ) {
        self.shapes
            .draw_panel(layer, centre, Vec2::splat(2.0 * radius), radius);
        self.shapes
            .draw_disc(layer, centre, 0.88 * radius, MATCH_COLOUR, 1.0);
        let rect = OrientedRect {
            layer,
            centre,
            size: Vec2::splat(1.56 * radius),
            angle: 0.0,
        };
        self.draw_portrait(object, rect);
    }

    pub(crate) fn draw_portrait(&mut self, object: Id<StoryObject>, rect: OrientedRect) {
        // Compensate for perspective stretching near the edge of a wide field of view.
        let view_tangent = (rect.centre - self.projection.screen_size / 2.0).length()
            / self.projection.focal_length;
        let side_length = rect.size.y * view_tangent.atan().cos().sqrt();
        let mut transform =
            rect.layer
                .compute_toy_transform(&self.projection, rect.centre, side_length);
        transform.translation += transform.up() * transform.scale.y / 2.0;
        transform.rotate_local_x(-0.17);
        transform.rotate_local_z(-rect.angle);
        self.portraits.request_portrait(object, transform);
    }
}
