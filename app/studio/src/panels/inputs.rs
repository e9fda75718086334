//! Sends a typed command or any of the story's inputs.

use egui::{Button, Key, RichText, ScrollArea, Ui};
use picnic_analysis::inspect;
use picnic_compiler::Command;
use picnic_story::Playthrough;

use super::widgets::show_text_field;
use super::{PanelContext, UiAction};
use crate::theme::RED;

#[derive(Default)]
pub(super) struct InputsPanel {
    command_text: String,
    /// The error from the last submitted `command_text`.
    error: Option<String>,
}

impl InputsPanel {
    pub fn show_panel(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        ui.take_available_space();
        let response = show_text_field(
            ui,
            &mut self.command_text,
            "Type a step, such as Shake",
            f32::INFINITY,
        );
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            self.error = None;
            match parse_command(self.command_text.trim(), context.playthrough) {
                Ok(command) => {
                    self.command_text.clear();
                    context.push_action(UiAction::Execute(command));
                }
                Err(error) => self.error = Some(error),
            }
            response.request_focus();
        }
        if let Some(error) = self
            .error
            .as_ref()
            .filter(|_| !self.command_text.is_empty())
        {
            ui.label(RichText::new(error).color(RED).small());
        }
        ui.label(RichText::new("The player…").weak().small());
        ScrollArea::vertical()
            .id_salt("inputs")
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
                    for option in inspect::list_inputs(context.story(), context.state()) {
                        let label = RichText::new(option.description).size(12.0);
                        let button = match option.has_effect {
                            true => Button::new(label),
                            false => Button::new(label.weak()).fill(egui::Color32::TRANSPARENT),
                        };
                        if ui
                            .add(button)
                            .on_hover_text(option.command.as_str())
                            .clicked()
                        {
                            context.push_action(UiAction::Execute(option.command));
                        }
                    }
                });
            });
    }
}

/// Parses `command_text` as a full command, or else as the argument of `Do`, `Change` or `Jump`.
fn parse_command(command_text: &str, playthrough: &Playthrough) -> Result<Command, String> {
    const COMMAND_KINDS: [&str; 3] = ["Do", "Change", "Jump"];
    let try_command = |text: String| {
        let command = Command::from(text);
        command
            .execute(&mut playthrough.clone(), &mut Vec::new())
            .map(|()| command)
    };
    let has_command_kind = command_text
        .split_once('(')
        .is_some_and(|parts| COMMAND_KINDS.contains(&parts.0));
    let result = match has_command_kind {
        true => try_command(command_text.to_owned()),
        false => try_command(format!("Do({command_text})")).or_else(|error| {
            let mut fallbacks = COMMAND_KINDS[1..]
                .iter()
                .map(|kind| try_command(format!("{kind}({command_text})")));
            fallbacks.find_map(Result::ok).ok_or(error)
        }),
    };
    result.map_err(|diagnostics| diagnostics.summary().to_owned())
}
