//! Shows the transcript. Clicking a line seeks to its tick.

use egui::{Label, RichText, ScrollArea, Sense, Ui};

use super::widgets::format_ticks;
use super::{PanelContext, UiAction};
use crate::theme::{BLUE, GREEN, RED, TEXT_COLOUR, WEAK_TEXT_COLOUR};
use crate::timeline::SeekTarget;

pub(super) fn show_panel(ui: &mut Ui, context: &mut PanelContext) {
    if context.is_mirroring {
        let speech = context.state().view().speech();
        let current_line = speech.map(|speech| {
            format!(
                "{}: {}",
                context.story().objects.name(speech.speaker),
                context.story().line_text(speech.line)
            )
        });
        ui.label(current_line.unwrap_or_default());
        return;
    }
    let (lines, current_tick) = (
        &context.timeline.history().lines,
        context.playthrough.tick_count(),
    );
    let lines = &lines[..lines.partition_point(|line| line.tick <= current_tick)];
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = 17.0;
    let scroll_area = ScrollArea::vertical()
        .id_salt("transcript")
        .auto_shrink(false)
        .stick_to_bottom(true);
    scroll_area.show_rows(ui, 17.0, lines.len(), |ui, visible_range| {
        for line in &lines[visible_range] {
            let colour = match line.text.chars().next() {
                Some('>') => BLUE,
                Some('=') => GREEN,
                Some('!') => RED,
                Some(' ' | '-' | '?') => WEAK_TEXT_COLOUR,
                _ => TEXT_COLOUR,
            };
            ui.horizontal(|ui| {
                ui.label(
                    RichText::new(format_ticks(line.tick))
                        .monospace()
                        .small()
                        .color(WEAK_TEXT_COLOUR),
                );
                let text =
                    RichText::new(line.text.trim_start_matches(['>', '=', '-', '?', '!', ' ']))
                        .color(colour);
                if ui
                    .add(Label::new(text).truncate().sense(Sense::click()))
                    .clicked()
                {
                    context.push_action(UiAction::Seek(SeekTarget::Tick(line.tick)));
                }
            });
        }
    });
}
