//! The dialogue editor: a graph of beats above an editor for the selected beat.

mod beat;
mod graph;

use egui::{Frame, Panel, RichText, ScrollArea, Ui};
use picnic_analysis::inspect;

use super::PanelContext;
use super::widgets::show_dropdown;

#[derive(Default)]
pub(super) struct DialogueEditor {
    /// The dialogue to show; `None` selects the active dialogue.
    selected_dialogue: Option<String>,
    selected_beat: Option<String>,
    graph: graph::DialogueGraph,
    beat_editor: beat::BeatEditor,
}

impl DialogueEditor {
    /// Saves pending beat text. Called at the end of every frame, whichever tab is visible.
    pub fn commit_text(&mut self, ui: &Ui, context: &mut PanelContext) {
        if let Some((old_name, new_name)) = self.beat_editor.commit_text(ui, context)
            && self.selected_beat.as_deref() == Some(old_name)
        {
            self.selected_beat = Some(new_name);
        }
    }

    pub fn show_panel(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let (story, dialogues) = (context.story(), &context.sources().dialogues);
        let active_beats = inspect::get_current_beats(story, context.state()).into_iter();
        let active_beats: Vec<_> = active_beats
            .filter_map(|beat| story.beats.name(beat).split_once('/'))
            .collect();
        let dialogue_name = self
            .selected_dialogue
            .as_deref()
            .or(active_beats.first().map(|beat| beat.0));
        let Some(dialogue) = dialogues
            .iter()
            .find(|dialogue| Some(dialogue.name.as_str()) == dialogue_name)
            .or(dialogues.first())
        else {
            ui.weak("This story has no dialogue. To add one, write a play in dialogues/NAME.txt.");
            return;
        };
        ui.horizontal(|ui| {
            if let Some(selection) = show_dropdown(ui, "Which dialogue", &dialogue.name, || {
                dialogues
                    .iter()
                    .map(|dialogue| dialogue.name.as_str())
                    .collect()
            }) {
                (self.selected_dialogue, self.selected_beat) = (Some(selection.to_owned()), None);
            }
            ui.label(
                RichText::new(
                    "Click a beat to edit it. Drag a dot to another beat to move its link.",
                )
                .weak()
                .small(),
            );
        });
        let selected_beat = self
            .selected_beat
            .as_deref()
            .and_then(|name| dialogue.find_beat(name));
        if let Some(selected_beat) = selected_beat {
            let panel = Panel::bottom("beat")
                .frame(Frame::new().inner_margin(4))
                .resizable(true);
            panel
                .default_size(0.48 * ui.available_height())
                .show(ui, |ui| {
                    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                        self.beat_editor
                            .show_panel(ui, context, dialogue, selected_beat)
                    });
                });
        }
        let active_beat = active_beats
            .iter()
            .find(|beat| beat.0 == dialogue.name)
            .and_then(|beat| dialogue.find_beat(beat.1));
        let scroll_area = ScrollArea::both()
            .id_salt(&dialogue.name)
            .auto_shrink(false);
        if let Some(clicked_beat) = scroll_area
            .show(ui, |ui| {
                self.graph
                    .show_graph(ui, context, dialogue, [active_beat, selected_beat])
            })
            .inner
        {
            self.selected_dialogue = Some(dialogue.name.clone());
            self.selected_beat = (Some(clicked_beat) != selected_beat)
                .then(|| dialogue.beats[clicked_beat].name.clone());
        }
    }
}
