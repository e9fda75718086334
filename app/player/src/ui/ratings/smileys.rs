//! The smiley scale.

use bevy::prelude::*;
use picnic_locale::tr;

use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::ui::drawing::UiPainter;
use crate::ui::drawing::mesh_page::MeshPage;
use crate::ui::drawing::shapes::ShapeStyle;
use crate::ui::theme::{CREAM, DARK_BROWN, GREEN, PINK};

/// One colour for all faces, so that colour does not bias the rating.
const FACE_COLOUR: [u8; 3] = [255, 212, 84];

pub(super) fn draw_smileys(
    painter: &mut UiPainter,
    (page, size): (MeshPage, Vec2),
    rating: Option<u8>,
    selection_scale: f32,
) {
    let is_portrait = size.y > size.x;
    let heading = page.to_screen(0.0, 12.0 - size.y / 2.0);
    painter.labels.draw_announced_text(
        tr!(painter.texts, "How was it?"),
        heading,
        size.x * page.unit,
        8.0 * page.unit,
    );
    for value in 1..=5_u8 {
        let step = f32::from(value) - 3.0;
        let centre = match is_portrait {
            true => page.to_screen(0.0, 7.0 - 35.0 * step),
            false => page.to_screen(39.0 * step, -1.0),
        };
        let radius = 15.5 * page.unit;
        painter
            .hit_areas
            .add_disc(ButtonId::Rating(value), UiLayer::Menu, centre, radius);
        let emphasis = if rating == Some(value) {
            selection_scale
        } else {
            0.0
        };
        let ring_radius = radius * (1.0 + 0.24 * emphasis);
        painter
            .shapes
            .draw_disc(UiLayer::Menu, centre, ring_radius, GREEN, 1.0);
        draw_face(
            painter,
            (centre, radius * (1.0 + 0.08 * emphasis)),
            step / 2.0,
        );
    }
}

/// Draws one face. `happiness` is from -1 to 1.
fn draw_face(painter: &mut UiPainter, (centre, radius): (Vec2, f32), happiness: f32) {
    let to_screen = |offset_x: f32, offset_y: f32| centre + Vec2::new(offset_x, offset_y) * radius;
    let shapes = &mut painter.shapes;
    shapes.draw_disc(UiLayer::Menu, centre, 1.01 * radius, DARK_BROWN, 1.0);
    shapes.draw_disc(UiLayer::Menu, centre, 0.95 * radius, FACE_COLOUR, 1.0);
    for side in [-1.0, 1.0] {
        let eye_size = Vec2::new(0.19, 0.28) * radius;
        let style = ShapeStyle::new(DARK_BROWN, 1.0, 1.0);
        shapes.draw_rect(
            UiLayer::Menu,
            to_screen(0.32 * side, -0.2),
            eye_size,
            0.0,
            style,
        );
        let highlight_position = to_screen(0.32 * side - 0.025, -0.26);
        shapes.draw_disc(UiLayer::Menu, highlight_position, 0.04 * radius, CREAM, 1.0);
        if happiness > 0.9 {
            shapes.draw_disc(
                UiLayer::Menu,
                to_screen(0.64 * side, 0.0),
                0.14 * radius,
                PINK,
                0.5,
            );
        } else if happiness < -0.9 {
            let brow = [to_screen(0.2 * side, -0.56), to_screen(0.5 * side, -0.42)];
            shapes.draw_line(UiLayer::Menu, &brow, 0.07 * radius, DARK_BROWN);
        }
    }
    let sample_mouth = |step: i8| {
        let x = f32::from(step) / 6.0;
        let width = 0.32 + 0.16 * happiness.abs();
        to_screen(width * x, 0.4 + 0.36 * happiness * (0.55 - x * x))
    };
    let mouth: Vec<_> = (-6..=6).map(sample_mouth).collect();
    shapes.draw_line(UiLayer::Menu, &mouth, 0.09 * radius, DARK_BROWN);
}
