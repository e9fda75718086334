//! Shows the planner's current plan and the alternative paths.

use egui::{Color32, Frame, Label, RichText, Ui};
use picnic_analysis::inspect::{self, PlannerReport};
use picnic_story::State;

use super::PanelContext;
use crate::theme::{GOLD, LIGHT_BLUE, SURFACE};

/// Ticks between refreshes while the story runs. Planning is too slow to repeat on every frame.
const REFRESH_INTERVAL_TICKS: u64 = 10;

#[derive(Default)]
pub(super) struct PlannerPanel {
    cached_state: Option<(u64, State)>,
    plans: Option<PlannerReport>,
}

impl PlannerPanel {
    pub fn show_panel(&mut self, ui: &mut Ui, context: &PanelContext) {
        let (current_tick, state) = (context.playthrough.tick_count(), context.state());
        let is_fresh = |(tick, cached_state): &(u64, State)| {
            cached_state == state
                || !context.is_paused && current_tick.abs_diff(*tick) < REFRESH_INTERVAL_TICKS
        };
        if !self.cached_state.as_ref().is_some_and(is_fresh) {
            (self.cached_state, self.plans) = (
                Some((current_tick, state.clone())),
                inspect::report_planner(context.story(), state),
            );
        }
        let Some(plans) = &self.plans else {
            ui.weak("No story web is playing.");
            return;
        };
        show_event_list(ui, "Playing", &plans.running_events, GOLD);
        show_event_list(ui, "The plan", &plans.plan, LIGHT_BLUE);
        if plans.paths.is_empty() {
            ui.weak("No goal can be reached until the world changes.");
        }
        for (index, path) in plans.paths.iter().enumerate() {
            show_event_list(
                ui,
                &format!("Path {}, which costs {}", index + 1, path.cost),
                &path.events,
                SURFACE,
            );
        }
    }
}

fn show_event_list(ui: &mut Ui, heading: &str, events: &[String], fill: Color32) {
    if events.is_empty() {
        return;
    }
    ui.label(RichText::new(heading).size(15.0));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 4.0);
        for event in events {
            let label = RichText::new(event).size(12.0);
            let width = ui
                .painter()
                .layout_no_wrap(event.clone(), egui::FontId::proportional(12.0), fill)
                .size()
                .x;
            if width + 16.0 > ui.available_size_before_wrap().x {
                ui.end_row();
            }
            let chip = Frame::new()
                .fill(fill)
                .corner_radius(8)
                .inner_margin(egui::Margin::symmetric(7, 3));
            chip.show(ui, |ui| ui.add(Label::new(label).extend()));
        }
    });
    ui.add_space(8.0);
}
