//! Shows the camera frame with the outline of each tracked marker.

use egui::{Color32, Sense, Shape, Stroke, Ui, Vec2};

use super::PanelContext;
use super::widgets::{FULL_UV_RECT, draw_dot};
use crate::theme::{BLUE, BORDER_COLOUR, GREEN};

pub(super) fn show_panel(ui: &mut Ui, context: &PanelContext) {
    let Some(tracking) = &context.view.tracking else {
        ui.weak("There is no camera.");
        return;
    };
    let (story, frame) = (context.story(), tracking.frame);
    let scale = ui.available_width() / frame.size.x;
    let (response, painter) = ui.allocate_painter(frame.size * scale, Sense::hover());
    painter.image(frame.texture, response.rect, FULL_UV_RECT, Color32::WHITE);
    let cards = story.cards.iter().map(|card| {
        (
            format!("The card of {}", story.objects.name(card.prop)),
            BLUE,
        )
    });
    for ((name, colour), marker) in [("The mat".to_owned(), GREEN)]
        .into_iter()
        .chain(cards)
        .zip(&tracking.markers)
    {
        ui.horizontal_wrapped(|ui| {
            let Some(marker) = marker else {
                draw_dot(ui, BORDER_COLOUR);
                ui.weak(format!("{name} is not in view."));
                return;
            };
            let corners = marker
                .corners
                .map(|corner| response.rect.min + Vec2::from(corner) * scale);
            for stroke in [Stroke::new(5.0, Color32::WHITE), Stroke::new(2.5, colour)] {
                painter.add(Shape::closed_line(corners.into(), stroke));
            }
            // Mark the top-left corner to show the marker's orientation.
            painter.circle(corners[0], 6.0, colour, (2.0, Color32::WHITE));
            draw_dot(ui, colour);
            let (distance, tilt, light_percent) =
                (marker.distance, marker.tilt, 100.0 * marker.brightness);
            ui.label(format!(
                "{name} is {distance:.2} widths away, at {tilt:.0}°, in {light_percent:.0} % light."
            ));
        });
    }
    ui.weak(format!(
        "The frame is {} by {}, and the focal length {:.0} pixels.",
        frame.size.x, frame.size.y, tracking.focal_length
    ));
}
