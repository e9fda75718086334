//! Charts the intervals of recent network runs against time.

use egui::{Align2, Rect, RichText, Sense, Stroke, Ui, pos2, remap, vec2};
use picnic_story::TICKS_PER_SECOND;

use super::PanelContext;
use super::widgets::{draw_caption, draw_dot, format_ticks, set_accessible_name};
use crate::history::NetworkRun;
use crate::theme::{BLUE, BORDER_COLOUR, GOLD, RED, SURFACE, TEXT_COLOUR, WEAK_TEXT_COLOUR};

const MAX_VISIBLE_RUNS: usize = 4;
const NAME_COLUMN_WIDTH: f32 = 130.0;
const MIN_CHART_TICKS: u64 = 10 * TICKS_PER_SECOND as u64;

pub(super) fn show_panel(ui: &mut Ui, context: &PanelContext) {
    if context.is_mirroring {
        for interval in picnic_analysis::inspect::report_intervals(context.story(), context.state())
        {
            ui.label(format!(
                "{}: {} is {:?}",
                interval.network, interval.name, interval.phase
            ));
        }
        return;
    }
    let current_tick = context.playthrough.tick_count();
    let runs = context.timeline.history().networks.iter().rev();
    let mut runs = runs
        .filter(|run| run.span.start <= Some(current_tick))
        .take(MAX_VISIBLE_RUNS)
        .peekable();
    if runs.peek().is_none() {
        ui.weak("No network of intervals has played yet.");
        return;
    }
    ui.horizontal(|ui| {
        for (name, colour) in [
            ("action", GOLD),
            ("sensor", BLUE),
            ("still to come", BORDER_COLOUR),
        ] {
            draw_dot(ui, colour);
            ui.small(name);
        }
    });
    runs.for_each(|run| show_run_chart(ui, run, current_tick));
}

fn show_run_chart(ui: &mut Ui, run: &NetworkRun, current_tick: u64) {
    let (start, end) = (
        run.span.start.unwrap_or(0),
        run.span.end.unwrap_or(current_tick).min(current_tick),
    );
    ui.horizontal(|ui| {
        ui.label(RichText::new(&run.span.name).size(15.0));
        ui.weak(format!(
            "{} to {}",
            format_ticks(start),
            if end == current_tick {
                "now".into()
            } else {
                format_ticks(end)
            }
        ));
    });
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let tick_range = start as f32..=(start + (end - start).max(MIN_CHART_TICKS) * 9 / 8) as f32;
        for span in &run.intervals {
            let (response, painter) =
                ui.allocate_painter(vec2(ui.available_width(), 18.0), Sense::hover());
            let (row, start_tick) = (
                response.rect,
                span.start.filter(|&tick| tick <= current_tick),
            );
            let lane = row.with_min_x(row.left() + NAME_COLUMN_WIDTH);
            let tick_to_x =
                |tick: u64| remap(tick as f32, tick_range.clone(), lane.shrink(3.0).x_range());
            painter.rect_filled(lane, 4, SURFACE);
            draw_caption(
                &painter,
                (row.left_center(), Align2::LEFT_CENTER),
                &span.name,
                12.5,
                NAME_COLUMN_WIDTH - 4.0,
                if start_tick.is_some() {
                    TEXT_COLOUR
                } else {
                    WEAK_TEXT_COLOUR
                },
            );
            let end_tick = span.end.unwrap_or(end).min(end);
            let (left, right, colour) = match start_tick {
                Some(tick) => (
                    tick_to_x(tick),
                    tick_to_x(end_tick).max(tick_to_x(tick) + 5.0),
                    if span.is_sensor { BLUE } else { GOLD },
                ),
                None => (tick_to_x(end) + 6.0, lane.right() - 3.0, BORDER_COLOUR),
            };
            painter.rect_filled(
                Rect::from_min_max(pos2(left, row.top() + 2.0), pos2(right, row.bottom() - 2.0)),
                4,
                colour,
            );
            if end == current_tick {
                painter.vline(
                    tick_to_x(current_tick),
                    row.y_range(),
                    Stroke::new(1.5, RED),
                );
            }
            let tense = match (start_tick, span.end.filter(|&tick| tick <= current_tick)) {
                (None, _) => "future",
                (_, None) if end == current_tick => "now",
                _ => "past",
            };
            set_accessible_name(response, format!("{}, {tense}", span.name));
        }
    });
    ui.add_space(8.0);
}
