//! Lists each arc with its status and the reason for it.

use egui::{Align, Frame, Layout, RichText, Ui};
use picnic_analysis::inspect::{self, ArcStatus};
use picnic_compiler::Command;

use super::widgets::{draw_dot, set_accessible_name};
use super::{PanelContext, UiAction};
use crate::theme::{BACKGROUND, BORDER_COLOUR, GOLD, GREEN, SURFACE};

pub(super) fn show_panel(ui: &mut Ui, context: &mut PanelContext) {
    ui.label(
        RichText::new("Highest first. An arc interrupts the lower ones that need any of its cast.")
            .weak()
            .small(),
    );
    for arc in inspect::report_arcs(context.story(), context.state()) {
        let (colour, fill, status_label) = match arc.status {
            ArcStatus::Playing => (GREEN, SURFACE, "Plays"),
            ArcStatus::Waiting => (GOLD, BACKGROUND, "Waits"),
            ArcStatus::Idle => (BORDER_COLOUR, BACKGROUND, "Idle"),
        };
        Frame::new()
            .fill(fill)
            .stroke((1.0, BORDER_COLOUR))
            .corner_radius(9)
            .inner_margin(7)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.horizontal(|ui| {
                    draw_dot(ui, colour);
                    ui.label(RichText::new(&arc.name).size(15.0))
                        .on_hover_text(arc.location.to_string());
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        if set_accessible_name(ui.button("Jump"), format!("Jump to {}", arc.name))
                            .clicked()
                        {
                            context.push_action(UiAction::Execute(Command::jump_to(&arc.name)));
                        }
                    });
                });
                ui.weak(format!("{status_label}: {}", arc.reason));
            });
    }
}
