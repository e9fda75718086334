//! The ranking ladder: the child places this game between the least favourite (blue) and the most
//! favourite (red). In landscape it is slanted, to spread the rungs.

use bevy::prelude::*;
use picnic_locale::tr;
use picnic_story::Story;

use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::scene::is_standing_character;
use crate::ui::drawing::domino::OrientedRect;
use crate::ui::drawing::mesh_page::MeshPage;
use crate::ui::drawing::{UiPainter, icons};
use crate::ui::theme::{BLUE, GOLD, LIGHT_BLUE};

const RUNG_COUNT: u8 = 7;
const RUNG_COLOUR: [u8; 3] = [222, 164, 98];
const RAIL_COLOUR: [u8; 3] = [176, 116, 66];
const RED: [u8; 3] = [232, 70, 60];

pub(super) fn draw_ladder(
    painter: &mut UiPainter,
    story: &Story,
    (page, size): (MeshPage, Vec2),
    rating: Option<u8>,
    selection_scale: f32,
) {
    let unit = page.unit;
    let is_portrait = size.y > size.x;
    let to_screen = |[landscape, portrait]: [(f32, f32); 2]| {
        let (offset_x, offset_y) = if is_portrait { portrait } else { landscape };
        page.to_screen(offset_x, offset_y)
    };
    let bottom = to_screen([(-88.0, 26.0), (0.0, 89.0)]);
    let top = to_screen([(88.0, -31.0), (0.0, -89.0)]);
    let compute_rung_centre = |number: f32| bottom.lerp(top, number / f32::from(RUNG_COUNT + 1));
    let half_rung = (top - bottom).normalize_or_zero().perp() * 10.0 * unit;
    for number in 1..=RUNG_COUNT {
        let centre = compute_rung_centre(number.into());
        let ends = [centre - half_rung, centre + half_rung];
        painter
            .shapes
            .draw_line(UiLayer::Menu, &ends, 4.0 * unit, RUNG_COLOUR);
        painter
            .hit_areas
            .add_disc(ButtonId::Rating(number), UiLayer::Menu, centre, 11.0 * unit);
    }
    for side in [half_rung, -half_rung] {
        let rail = [
            compute_rung_centre(0.5) + side,
            compute_rung_centre(7.5) + side,
        ];
        painter
            .shapes
            .draw_line(UiLayer::Menu, &rail, 3.2 * unit, RAIL_COLOUR);
    }
    painter.draw_badge(
        UiLayer::Menu,
        icons::draw_thumb_down,
        BLUE,
        (bottom, 10.0 * unit),
    );
    painter.draw_badge(UiLayer::Menu, icons::draw_heart, RED, (top, 10.0 * unit));
    let notes = [
        (
            tr!(painter.texts, "Least favourite"),
            [(-84.0, 41.0), (-28.0, 92.0)],
        ),
        (
            tr!(painter.texts, "Most favourite"),
            [(86.0, -8.0), (28.0, -90.0)],
        ),
    ];
    for (text, position) in notes {
        let width = if is_portrait { 24.0 } else { 34.0 } * unit;
        painter
            .labels
            .draw_text(text, to_screen(position), width, 4.2 * unit);
        painter.labels.limit_last_height(11.0 * unit);
    }
    let (heading, width) = match is_portrait {
        true => (page.to_screen(-29.0, -26.0), 28.0),
        false => (page.to_screen(-18.0, -35.0), 90.0),
    };
    painter.labels.draw_text(
        tr!(painter.texts, "Where does this game go?"),
        heading,
        width * unit,
        6.2 * unit,
    );

    // The game's token is the first character's portrait. It starts beside the ladder.
    let unrated_position =
        to_screen([(-66.0, -20.0), (-29.0, 0.0)]) + Vec2::Y * unit * painter.sample_pulse(4.0);
    let centre = rating.map_or(unrated_position, |rating| {
        compute_rung_centre(rating.into())
    });
    let radius = 12.0 * unit * rating.map_or(1.0, |_| 0.6.lerp(1.0, selection_scale));
    painter
        .shapes
        .draw_disc(UiLayer::Menu, centre, radius, GOLD, 1.0);
    painter
        .shapes
        .draw_disc(UiLayer::Menu, centre, 0.86 * radius, LIGHT_BLUE, 1.0);
    let mut objects = story.objects.iter();
    if let Some((object, _)) = objects.find(|entry| is_standing_character(entry.1)) {
        let rect = OrientedRect {
            layer: UiLayer::Menu,
            centre,
            size: Vec2::splat(1.45 * radius),
            angle: 0.0,
        };
        painter.draw_portrait(object, rect);
    }
}
