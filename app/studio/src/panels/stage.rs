//! Shows the stage texture, forwards touches to it, and overlays load diagnostics.

use egui::{Color32, Frame, Label, Rect, RichText, ScrollArea, Sense, Stroke, Ui, UiBuilder, vec2};

use super::widgets::{FULL_UV_RECT, PointerTracker, set_accessible_name};
use super::{PanelContext, UiAction};
use crate::theme::{BACKGROUND, RED};

#[derive(Default)]
pub(super) struct StagePanel {
    pointer_tracker: PointerTracker,
}

impl StagePanel {
    pub fn show_panel(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let (available_rect, stage) = (ui.available_rect_before_wrap(), context.view.stage);
        let scale = (available_rect.size() / stage.size).min_elem().max(0.01);
        let rect = Rect::from_center_size(available_rect.center(), stage.size * scale);
        set_accessible_name(ui.allocate_rect(rect, Sense::click_and_drag()), "The stage");
        ui.painter()
            .image(stage.texture, rect, FULL_UV_RECT, Color32::WHITE);
        let mut touch_rect = rect;
        if let Some(diagnostics) = context.diagnostics {
            let max_rect =
                Rect::from_min_size(available_rect.min, available_rect.size() * vec2(1.0, 0.55))
                    .shrink(6.0);
            touch_rect.min.y = show_diagnostics(
                &mut ui.new_child(UiBuilder::new().max_rect(max_rect)),
                diagnostics,
            )
            .bottom();
        }
        // While mirroring, touch input comes from the phone only.
        if !context.is_mirroring {
            for (phase, position) in self.pointer_tracker.poll_touches(ui, touch_rect) {
                context.push_action(UiAction::Touch(
                    phase,
                    ((position - rect.min) / scale).into(),
                ));
            }
        }
    }
}

fn show_diagnostics(ui: &mut Ui, diagnostics: &str) -> Rect {
    let frame = Frame::new().fill(BACKGROUND).stroke(Stroke::new(2.0, RED));
    let output = frame.corner_radius(10).inner_margin(10).show(ui, |ui| {
        ui.take_available_width();
        ui.colored_label(
            RED,
            "The story has an error, so the last valid version keeps playing.",
        );
        ScrollArea::both().show(ui, |ui| {
            ui.add(
                Label::new(RichText::new(diagnostics).monospace())
                    .extend()
                    .selectable(true),
            )
        });
    });
    output.response.rect
}
