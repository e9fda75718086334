//! The playback controls and the timeline strip.

use egui::{Align, Align2, Button, Color32, Layout, Rect, Sense, Stroke, Ui, pos2, remap, vec2};
use picnic_story::TICKS_PER_SECOND;

use super::widgets::{draw_caption, format_ticks, set_accessible_name, show_text_field};
use super::{PanelContext, UiAction};
use crate::theme::{BLUE, GOLD, LIGHT_BLUE, RED, SURFACE, TEXT_COLOUR};
use crate::timeline::SeekTarget;

/// The strip's duration is rounded up to a multiple of this tick count, so that it rarely rescales.
const STRIP_STEP_TICKS: u64 = 30 * TICKS_PER_SECOND as u64;
const LANE_COUNT: usize = 2;
const LANE_HEIGHT: f32 = 17.0;
const ARC_COLOURS: [Color32; 5] = [
    GOLD,
    LIGHT_BLUE,
    Color32::from_rgb(196, 228, 160),
    Color32::from_rgb(250, 196, 200),
    Color32::from_rgb(216, 200, 240),
];

#[derive(Default)]
pub(super) struct TransportPanel {
    script_name: String,
}

impl TransportPanel {
    pub fn show_panel(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        if context.is_mirroring {
            ui.colored_label(
                BLUE,
                "This is the phone's playthrough. Inputs, jumps and changes go to the phone.",
            );
            return;
        }
        ui.horizontal(|ui| {
            show_buttons(ui, context);
            show_branch_selector(ui, context);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.show_save_script_form(ui, context)
            });
        });
        show_timeline_strip(ui, context);
    }

    fn show_save_script_form(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let save_button = ui.add_enabled(
            context.project.is_writable(),
            Button::new("Keep as a script"),
        );
        if save_button
            .on_hover_text("Writes this branch, up to now, into scripts/. It is then a test.")
            .on_disabled_hover_text("Scripts can be saved only in a story directory.")
            .clicked()
        {
            context.push_action(UiAction::SaveScript(self.script_name.clone()));
        }
        show_text_field(ui, &mut self.script_name, "its name", 90.0);
    }
}

fn show_buttons(ui: &mut Ui, context: &mut PanelContext) {
    let current_tick = context.playthrough.tick_count();
    let (icon, name) = if context.is_paused {
        ("▶", "Play")
    } else {
        ("⏸", "Pause")
    };
    for (icon, name, action) in [
        (
            "⏮",
            "Back to the start",
            UiAction::Seek(SeekTarget::Tick(0)),
        ),
        (
            "⏪",
            "Back one event",
            UiAction::Seek(SeekTarget::PreviousEvent),
        ),
        (
            "‹",
            "Back one tick",
            UiAction::Seek(SeekTarget::Tick(current_tick.saturating_sub(1))),
        ),
        (icon, name, UiAction::SetPaused(!context.is_paused)),
        (
            "›",
            "On one tick",
            UiAction::Seek(SeekTarget::Tick(current_tick + 1)),
        ),
        ("⏩", "On one event", UiAction::Seek(SeekTarget::NextEvent)),
    ] {
        let button = Button::new(icon)
            .min_size(vec2(30.0, 0.0))
            .selected(name == "Play");
        if set_accessible_name(ui.add(button), name)
            .on_hover_text(name)
            .clicked()
        {
            context.push_action(action);
        }
    }
    ui.monospace(format_ticks(current_tick));
}

fn show_branch_selector(ui: &mut Ui, context: &mut PanelContext) {
    let (branches, current_index) = context.timeline.branches();
    if branches.len() < 2 {
        return;
    }
    let combo_box = egui::ComboBox::from_id_salt("branches")
        .selected_text(format!("Branch {}", current_index + 1));
    let output = combo_box.width(80.0).show_ui(ui, |ui| {
        for (index, branch) in branches.iter().enumerate() {
            let (start_time, end_time) = (
                format_ticks(branch.fork_tick.unwrap_or(0)),
                format_ticks(branch.end_tick),
            );
            if ui
                .selectable_label(
                    index == current_index,
                    format!("Branch {}, from {start_time} to {end_time}", index + 1),
                )
                .clicked()
            {
                context.push_action(UiAction::Seek(SeekTarget::Branch(index)));
            }
        }
    });
    set_accessible_name(output.response, "Branches");
}

/// Draws arcs as bars and commands as dots. A click or drag seeks to that tick.
fn show_timeline_strip(ui: &mut Ui, context: &mut PanelContext) {
    let (history, current_tick) = (context.timeline.history(), context.playthrough.tick_count());
    let size = vec2(ui.available_width(), LANE_COUNT as f32 * LANE_HEIGHT + 14.0);
    let (response, painter) = ui.allocate_painter(size, Sense::click_and_drag());
    let (rect, tick_range) = (
        response.rect,
        0.0..=((history.end_tick / STRIP_STEP_TICKS + 1) * STRIP_STEP_TICKS) as f32,
    );
    let tick_to_x = |tick: u64| remap(tick as f32, tick_range.clone(), rect.shrink(4.0).x_range());
    painter.rect_filled(rect, 6, SURFACE);
    let mut lane_end_ticks = [0; LANE_COUNT];
    for span in &history.arcs {
        let (start, end) = (
            span.start.unwrap_or(0),
            span.end.unwrap_or(history.end_tick),
        );
        let lane = lane_end_ticks
            .iter()
            .position(|&lane_end| lane_end <= start)
            .unwrap_or(LANE_COUNT - 1);
        lane_end_ticks[lane] = span.end.unwrap_or(u64::MAX);
        let top = rect.top() + 11.0 + lane as f32 * LANE_HEIGHT;
        let bar = Rect::from_min_max(
            pos2(tick_to_x(start), top),
            pos2(
                tick_to_x(end).max(tick_to_x(start) + 2.0),
                top + LANE_HEIGHT - 1.0,
            ),
        );
        let arc_index = context
            .story()
            .arcs
            .names()
            .position(|name| name == span.name);
        painter.rect_filled(
            bar,
            4,
            ARC_COLOURS[arc_index.unwrap_or(0) % ARC_COLOURS.len()],
        );
        if bar.width() > 22.0 {
            draw_caption(
                &painter,
                (bar.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER),
                &span.name,
                11.0,
                bar.width() - 6.0,
                TEXT_COLOUR,
            );
        }
    }
    for &(tick, _) in &history.commands {
        painter.circle_filled(pos2(tick_to_x(tick), rect.top() + 6.0), 3.0, BLUE);
    }
    painter.vline(
        tick_to_x(current_tick),
        rect.y_range(),
        Stroke::new(2.0, RED),
    );
    if let Some(pointer) = set_accessible_name(response, "The timeline").interact_pointer_pos() {
        let tick = remap(pointer.x, rect.shrink(4.0).x_range(), tick_range).max(0.0) as u64;
        context.push_action(UiAction::Seek(SeekTarget::Tick(tick.min(history.end_tick))));
    }
}
