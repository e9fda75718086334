//! The toolbar: story title, undo and redo buttons, and the status message.

use egui::{Align, Button, Key, KeyboardShortcut, Label, Layout, Modifiers, RichText, Ui};

use super::{PanelContext, UiAction};
use crate::theme::{GREEN, RED};

const UNDO_SHORTCUT: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Z);
const REDO_SHORTCUT: KeyboardShortcut =
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z);

pub(super) fn show_toolbar(ui: &mut Ui, context: &mut PanelContext) {
    ui.horizontal(|ui| {
        ui.heading(&context.story().title);
        ui.weak(context.project.name());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let [undo_label, redo_label] = context.project.get_undo_redo_labels();
            // Redo is tested first, because the undo shortcut also matches when Shift is held.
            for (label, edit_label, shortcut, action) in [
                ("Redo", redo_label, REDO_SHORTCUT, UiAction::Redo),
                ("Undo", undo_label, UNDO_SHORTCUT, UiAction::Undo),
            ] {
                let button = ui.add_enabled(edit_label.is_some(), Button::new(label));
                let button = button.on_hover_text(format!(
                    "{} ({})",
                    edit_label.unwrap_or_default(),
                    ui.ctx().format_shortcut(&shortcut)
                ));
                let is_typing = ui.ctx().egui_wants_keyboard_input();
                if button.clicked()
                    || !is_typing && ui.input_mut(|input| input.consume_shortcut(&shortcut))
                {
                    context.push_action(action);
                }
            }
            let (message, colour) = match context.status_message {
                Some(Ok(message)) => (message, GREEN),
                Some(Err(message)) => (message, RED),
                None => return,
            };
            let first_line = message.lines().next().unwrap_or_default();
            let label = ui.add(
                Label::new(RichText::new(first_line).color(colour))
                    .truncate()
                    .show_tooltip_when_elided(false),
            );
            label.on_hover_text(RichText::new(message).monospace());
        });
    });
}
