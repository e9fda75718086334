//! Edits one beat's text and links.

use egui::{Button, Id, Label, RichText, TextEdit, Ui};
use picnic_compiler::Command;
use picnic_compiler::edit::{Beat, Dialogue, LinkKind, NewLink};

use crate::panels::widgets::{set_accessible_name, show_dropdown, show_text_field};
use crate::panels::{PanelContext, UiAction};

const TEXT_EDITOR_LABEL: &str = "The beat's text";

#[derive(Default)]
pub(super) struct BeatEditor {
    /// The name of the dialogue that the beat is in.
    dialogue_name: String,
    /// The beat's text in the source file; `edited_text` is the text in the editor.
    saved_text: String,
    edited_text: String,
    link_target: String,
    choice_picture: String,
    choice_text: String,
}

impl BeatEditor {
    /// Saves `edited_text` once the editor loses focus. Returns the beat's old and new names if an
    /// edit was requested.
    pub fn commit_text<'a>(
        &mut self,
        ui: &Ui,
        context: &mut PanelContext<'a>,
    ) -> Option<(&'a str, String)> {
        if self.edited_text == self.saved_text
            || ui.memory(|memory| memory.has_focus(Id::new(TEXT_EDITOR_LABEL)))
        {
            return None;
        }
        let (sources, previous_text) = (
            context.sources(),
            std::mem::replace(&mut self.saved_text, self.edited_text.clone()),
        );
        let dialogue =
            (sources.dialogues.iter()).find(|dialogue| dialogue.name == self.dialogue_name)?;
        let beat = dialogue
            .beats
            .iter()
            .find(|beat| beat.text == previous_text)?;
        context.request_edit(
            format!("Rewrite {}", beat.name),
            sources.rewrite_beat(dialogue, beat, &self.edited_text),
        );
        Some((
            &beat.name,
            dialogue.parse_beat_name(&self.edited_text)?.to_owned(),
        ))
    }

    pub fn show_panel(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext,
        dialogue: &Dialogue,
        beat_index: usize,
    ) {
        let (beat, sources, can_edit) = (
            &dialogue.beats[beat_index],
            context.sources(),
            context.can_edit(),
        );
        if self.saved_text != beat.text || self.dialogue_name != dialogue.name {
            self.dialogue_name.clone_from(&dialogue.name);
            (self.saved_text, self.edited_text) = (beat.text.clone(), beat.text.clone());
        }
        ui.horizontal(|ui| {
            ui.label(RichText::new(&beat.name).size(15.0));
            if ui.button("Jump here").clicked() {
                context.push_action(UiAction::Execute(Command::jump_to(&format!(
                    "{}/{}",
                    dialogue.name, beat.name
                ))));
            }
            // The click removes focus from the editor, which triggers `commit_text`.
            ui.add_enabled(
                self.edited_text != self.saved_text,
                Button::new("Save the text"),
            )
            .on_disabled_hover_text(
                "It is saved. So is whatever you type, once you click elsewhere.",
            );
            if ui
                .add_enabled(can_edit && beat_index > 0, Button::new("Remove the beat"))
                .on_disabled_hover_text("A dialogue keeps its first beat.")
                .clicked()
            {
                context.request_edit(
                    format!("Remove {}", beat.name),
                    sources.remove_beat(dialogue, beat),
                );
            }
        });
        let text_edit = TextEdit::multiline(&mut self.edited_text)
            .id(Id::new(TEXT_EDITOR_LABEL))
            .code_editor()
            .desired_rows(3)
            .desired_width(f32::INFINITY);
        set_accessible_name(ui.add(text_edit.interactive(can_edit)), TEXT_EDITOR_LABEL);
        ui.add_enabled_ui(can_edit, |ui| {
            show_links(ui, context, dialogue, beat);
            self.show_new_link_form(ui, context, dialogue, beat);
        });
    }

    fn show_new_link_form(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext,
        dialogue: &Dialogue,
        beat: &Beat,
    ) {
        let story = context.story();
        ui.label(
            RichText::new("A new link. With no words it is a Go to, and a new name makes a beat.")
                .weak()
                .small(),
        );
        ui.horizontal(|ui| {
            let selected_text = if self.choice_picture.is_empty() {
                "picture"
            } else {
                &self.choice_picture
            };
            let selection = show_dropdown(ui, "The choice's picture", selected_text, || {
                story.objects.names().chain(story.shapes.names()).collect()
            });
            selection.inspect(|name| self.choice_picture = (*name).to_owned());
            show_text_field(ui, &mut self.choice_text, "The choice's words", 150.0);
            show_text_field(ui, &mut self.link_target, "To which beat", 110.0);
            let (target, has_text) = (
                self.link_target.trim().to_owned(),
                !self.choice_text.trim().is_empty(),
            );
            let is_complete = !target.is_empty() && (!has_text || !self.choice_picture.is_empty());
            if ui
                .add_enabled(is_complete, Button::new("Add the link"))
                .on_disabled_hover_text(
                    "Name the beat that it leads to. A choice needs a picture too.",
                )
                .clicked()
            {
                let choice =
                    has_text.then(|| (self.choice_picture.clone(), self.choice_text.clone()));
                let label = format!("Link {} to {target}", beat.name);
                context.request_edit(
                    label,
                    context.sources().add_link(
                        dialogue,
                        beat,
                        &NewLink {
                            target_name: target,
                            choice,
                        },
                    ),
                );
                (self.link_target, self.choice_text) = Default::default();
            }
        });
    }
}

fn show_links(ui: &mut Ui, context: &mut PanelContext, dialogue: &Dialogue, beat: &Beat) {
    let sources = context.sources();
    for (link, link_number) in beat.links.iter().zip(1..) {
        ui.horizontal(|ui| {
            let remove_button = ui
                .add_enabled(link.can_be_removed(), Button::new("🗑"))
                .on_disabled_hover_text(
                    "It shares its row with others. Change it in the text above.",
                );
            if set_accessible_name(remove_button, format!("Remove link {link_number}")).clicked() {
                context.request_edit(
                    format!("Unlink {} from {}", beat.name, link.target_name),
                    sources.remove_link(dialogue, link),
                );
            }
            let list_beat_names = || {
                dialogue
                    .beats
                    .iter()
                    .map(|candidate| candidate.name.as_str())
                    .collect()
            };
            if let Some(target) = show_dropdown(
                ui,
                &format!("Where link {link_number} leads"),
                &link.target_name,
                list_beat_names,
            ) {
                context.request_edit(
                    format!("Link {} to {target}", beat.name),
                    sources.redirect_link(dialogue, link, target),
                );
            }
            let description = match link.kind {
                LinkKind::Choice => format!("by the choice “{}”", link.label),
                LinkKind::GoTo if link.label.is_empty() => "with no choice".to_owned(),
                LinkKind::GoTo => format!("if {}", link.label),
                LinkKind::After => "comes before this".to_owned(),
            };
            ui.add(Label::new(RichText::new(description).weak()).truncate());
        });
    }
}
