//! Edits the example strokes from which shapes are recognised.

use egui::{Align2, Button, Painter, Pos2, Rect, RichText, Sense, Shape, Stroke, Ui, Vec2, vec2};

use super::PanelContext;
use super::widgets::{PointerTracker, draw_caption, set_accessible_name, show_text_field};
use crate::PointerPhase;
use crate::theme::{BLUE, GREEN, SURFACE, TEXT_COLOUR, WEAK_TEXT_COLOUR};

const PAD_SIZE: f32 = 220.0;
const THUMBNAIL_SIZE: f32 = 58.0;

#[derive(Default)]
pub(super) struct ShapeEditor {
    name: String,
    pointer_tracker: PointerTracker,
    /// Points of the current stroke, relative to the pad's top-left corner.
    stroke: Vec<[f32; 2]>,
}

impl ShapeEditor {
    pub fn show_panel(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        ui.horizontal(|ui| {
            self.show_drawing_pad(ui);
            ui.vertical(|ui| self.show_save_form(ui, context));
        });
        let sources = context.sources();
        for shape in &sources.shapes {
            ui.separator();
            ui.selectable_value(
                &mut self.name,
                shape.name.clone(),
                RichText::new(&shape.name).size(15.0),
            );
            ui.horizontal_wrapped(|ui| {
                for (index, example) in shape.examples.iter().enumerate() {
                    let (response, painter) =
                        ui.allocate_painter(Vec2::splat(THUMBNAIL_SIZE), Sense::click());
                    painter.rect_filled(response.rect, 8, SURFACE);
                    draw_thumbnail(&painter, response.rect.shrink(7.0), example);
                    let can_remove = shape.examples.len() > 1 && context.can_edit();
                    if can_remove && response.hovered() {
                        draw_caption(
                            &painter,
                            (response.rect.right_top(), Align2::RIGHT_TOP),
                            "🗑",
                            13.0,
                            20.0,
                            TEXT_COLOUR,
                        );
                    }
                    if set_accessible_name(
                        response,
                        format!("Remove example {} of {}", index + 1, shape.name),
                    )
                    .clicked()
                        && can_remove
                    {
                        context.request_edit(
                            format!("Remove an example of {}", shape.name),
                            sources.remove_example(shape, index),
                        );
                    }
                }
            });
        }
    }

    fn show_drawing_pad(&mut self, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(Vec2::splat(PAD_SIZE), Sense::drag());
        let rect = set_accessible_name(response, "The drawing pad").rect;
        for (phase, position) in self.pointer_tracker.poll_touches(ui, rect) {
            if phase == PointerPhase::Down {
                self.stroke.clear();
            }
            self.stroke.push((rect.clamp(position) - rect.min).into());
        }
        painter.rect_filled(rect, 12, SURFACE);
        if self.stroke.is_empty() {
            draw_caption(
                &painter,
                (rect.center(), Align2::CENTER_CENTER),
                "Draw here, in one stroke",
                13.5,
                PAD_SIZE,
                WEAK_TEXT_COLOUR,
            );
        }
        draw_stroke(
            &painter,
            self.stroke
                .iter()
                .map(|&point| rect.min + point.into())
                .collect(),
            4.0,
        );
    }

    fn show_save_form(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        ui.weak("Draw a shape a few times, as children might. The first example is the one that a character demonstrates.");
        show_text_field(ui, &mut self.name, "The shape's name", 160.0);
        let name = self.name.trim();
        let is_ready = self.stroke.len() > 2 && !name.is_empty() && context.can_edit();
        if ui
            .add_enabled(is_ready, Button::new("Keep this example"))
            .on_disabled_hover_text("Draw on the pad, and name the shape.")
            .clicked()
            && let Some(edit) = context
                .sources()
                .add_example(name, &std::mem::take(&mut self.stroke))
        {
            context.request_edit(format!("Add an example of {name}"), edit);
        }
    }
}

fn draw_thumbnail(painter: &Painter, rect: Rect, example: &[[f32; 2]]) {
    let points: Vec<_> = example.iter().map(Pos2::from).collect();
    let bounds = Rect::from_points(&points);
    let scale = rect.size() / bounds.size().max(vec2(1e-6, 1e-6));
    draw_stroke(
        painter,
        points
            .iter()
            .map(|&point| rect.center() + (point - bounds.center()) * scale.min_elem())
            .collect(),
        2.0,
    );
}

/// Draws `points` as a polyline with a dot at the first point.
fn draw_stroke(painter: &Painter, mut points: Vec<Pos2>, width: f32) {
    points.dedup();
    let start = points.first().copied();
    painter.add(Shape::line(points, Stroke::new(width, BLUE)));
    start.map(|point| painter.circle_filled(point, 1.4 * width, GREEN));
}
