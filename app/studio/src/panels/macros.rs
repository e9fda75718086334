//! Edits gesture macros. Each change is previewed on the stage after the story reloads.

use egui::{Align2, Button, Frame, Rect, RichText, Sense, Slider, Ui, vec2};
use picnic_compiler::edit::{Macro, MixEntry, MixParameters};
use picnic_story::{Location, ObjectKind, Story};

use super::widgets::{draw_caption, set_accessible_name, show_dropdown, show_text_field};
use super::{PanelContext, UiAction};
use crate::theme::{BORDER_COLOUR, GOLD, SURFACE, TEXT_COLOUR};

#[derive(Default)]
pub(super) struct MacroEditor {
    selected_name: String,
    actor_name: String,
    new_name: String,
    /// The index and unsaved values of the component whose slider is being dragged.
    dragged_component: Option<(usize, MixParameters)>,
    has_pending_edit: bool,
    is_preview_due: bool,
}

impl MacroEditor {
    pub fn handle_story_reload(&mut self) {
        self.is_preview_due = std::mem::take(&mut self.has_pending_edit);
    }

    pub fn show_panel(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let (story, sources, action_count) =
            (context.story(), context.sources(), context.actions.len());
        let macros = &sources.macros;
        if let Some(selected_macro) = macros
            .iter()
            .find(|gesture_macro| gesture_macro.name == self.selected_name)
            .or(macros.first())
        {
            ui.horizontal(|ui| {
                let selection = show_dropdown(ui, "Macro", &selected_macro.name, || {
                    macros
                        .iter()
                        .map(|gesture_macro| gesture_macro.name.as_str())
                        .collect()
                });
                selection.inspect(|name| {
                    (self.selected_name, self.dragged_component) = ((*name).to_owned(), None)
                });
                self.show_preview_controls(ui, context, selected_macro);
            });
            ui.add_enabled_ui(context.can_edit(), |ui| {
                self.show_components(ui, context, selected_macro)
            });
        } else {
            ui.weak("A macro is a gesture that is mixed from others. This story has none of its own yet.");
        }
        ui.separator();
        ui.horizontal(|ui| {
            show_text_field(ui, &mut self.new_name, "A new macro's name", 160.0);
            let name = self.new_name.trim().to_owned();
            let is_new = !name.is_empty()
                && story.gestures.find(&name).is_none()
                && story.moods.find(&name).is_none();
            ui.add_enabled_ui(is_new && context.can_edit(), |ui| {
                if let Some(first_gesture) =
                    show_dropdown(ui, "Its first gesture", "starts with…", || {
                        list_mixable_gestures(story, &name)
                    })
                {
                    context.request_edit(
                        format!("Add {name}"),
                        sources.add_mix_entry(&name, first_gesture),
                    );
                    (self.selected_name, self.new_name) = (name, String::new());
                }
            });
        });
        self.has_pending_edit |= context.actions[action_count..]
            .iter()
            .any(|action| matches!(action, UiAction::Edit(..)));
    }

    fn show_preview_controls(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext,
        selected_macro: &Macro,
    ) {
        let story = context.story();
        let visible_objects = context
            .state()
            .view()
            .iter_objects()
            .filter(|entry| matches!(entry.1.location, Location::Spot(_)));
        let mut actors: Vec<_> = visible_objects.map(|entry| entry.0).collect();
        actors.sort_by_key(|&object| story.objects[object].kind != ObjectKind::Character);
        let Some(&actor) = actors
            .iter()
            .find(|&&object| story.objects.name(object) == self.actor_name)
            .or(actors.first())
        else {
            ui.weak("Nobody is on the mat to show it.");
            return;
        };
        let is_requested =
            ui.button("▶ Preview").clicked() | std::mem::take(&mut self.is_preview_due);
        ui.label("by");
        let selection = show_dropdown(ui, "Who shows it", story.objects.name(actor), || {
            actors
                .iter()
                .map(|&object| story.objects.name(object))
                .collect()
        });
        selection.inspect(|name| self.actor_name = (*name).to_owned());
        if let Some(gesture) = story
            .gestures
            .find(&selected_macro.name)
            .filter(|_| is_requested)
        {
            context.push_action(UiAction::Preview(actor, gesture));
        }
    }

    fn show_components(&mut self, ui: &mut Ui, context: &mut PanelContext, selected_macro: &Macro) {
        let (story, sources) = (context.story(), context.sources());
        let get_end_time = |mix: &MixParameters| mix.delay_seconds + get_duration(story, mix);
        let total_seconds = selected_macro
            .entries
            .iter()
            .map(|component| get_end_time(&component.parameters))
            .fold(2.0, f32::max);
        for (index, component) in selected_macro.entries.iter().enumerate() {
            Frame::new()
                .stroke((1.0, BORDER_COLOUR))
                .corner_radius(9)
                .inner_margin(7)
                .show(ui, |ui| {
                    ui.push_id(index, |ui| {
                        self.show_component(
                            ui,
                            context,
                            (selected_macro, index, component),
                            total_seconds,
                        )
                    });
                });
        }
        if let Some(gesture) = show_dropdown(ui, "Mix in a gesture", "Mix in…", || {
            list_mixable_gestures(story, &selected_macro.name)
        }) {
            context.request_edit(
                format!("Mix {gesture} into {}", selected_macro.name),
                sources.add_mix_entry(&selected_macro.name, gesture),
            );
        }
    }

    fn show_component(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext,
        (gesture_macro, index, component): (&Macro, usize, &MixEntry),
        total_seconds: f32,
    ) {
        let (story, sources, gesture_number) = (context.story(), context.sources(), index + 1);
        let mut mix = self
            .dragged_component
            .take_if(|drag_state| drag_state.0 == index)
            .map_or(component.parameters.clone(), |drag_state| drag_state.1);
        ui.horizontal(|ui| {
            let selection = show_dropdown(
                ui,
                &format!("Gesture {gesture_number}"),
                &mix.gesture,
                || list_mixable_gestures(story, &gesture_macro.name),
            );
            selection.inspect(|name| mix.gesture = (*name).to_owned());
            let remove_button = ui.add_enabled(gesture_macro.entries.len() > 1, Button::new("🗑"));
            if set_accessible_name(remove_button, format!("Remove gesture {gesture_number}"))
                .clicked()
            {
                context.request_edit(
                    format!("Take {} out of {}", mix.gesture, gesture_macro.name),
                    sources.remove_mix_entry(component),
                );
            }
            draw_time_bar(
                ui,
                mix.delay_seconds / total_seconds,
                get_duration(story, &mix) / total_seconds,
                &format!("{:.1} s", get_duration(story, &mix)),
            );
        });
        let mut is_dragging = false;
        ui.horizontal(|ui| {
            ui.spacing_mut().slider_width = (ui.available_width() / 3.0 - 105.0).max(30.0);
            for (name, value, range) in [
                ("after", &mut mix.delay_seconds, 0.0..=3.0),
                ("speed", &mut mix.speed, 0.25..=3.0),
                ("strength", &mut mix.strength, -2.0..=2.0),
            ] {
                ui.label(RichText::new(name).weak().small());
                let slider = Slider::new(value, range)
                    .clamping(egui::SliderClamping::Never)
                    .max_decimals(2);
                let slider = ui.add(slider.update_while_editing(false));
                is_dragging |= slider.is_pointer_button_down_on();
                set_accessible_name(slider, format!("{name} {gesture_number}"));
            }
        });
        if is_dragging {
            self.dragged_component = Some((index, mix));
        } else if mix != component.parameters {
            context.request_edit(
                format!("Remix {}", gesture_macro.name),
                sources.update_mix_entry(component, &mix),
            );
        }
    }
}

/// Returns the gestures defined before `macro_name`, sorted by name. A macro can include only
/// these.
fn list_mixable_gestures<'a>(story: &'a Story, macro_name: &str) -> Vec<&'a str> {
    let mut names: Vec<_> = story
        .gestures
        .names()
        .take_while(|name| *name != macro_name)
        .collect();
    names.sort_unstable();
    names
}

fn get_duration(story: &Story, mix: &MixParameters) -> f32 {
    let gesture = story.gestures.find(&mix.gesture);
    gesture.map_or(0.0, |id| {
        story.gestures[id].duration_seconds() / mix.speed.max(0.1)
    })
}

/// Draws a component's time range. `start` and `length` are fractions of the macro's duration.
fn draw_time_bar(ui: &mut Ui, start: f32, length: f32, text: &str) {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 18.0), Sense::hover());
    let lane = response.rect;
    let bar = Rect::from_min_size(
        lane.lerp_inside(vec2(start, 0.0)),
        vec2(length * lane.width(), lane.height()),
    );
    painter.rect_filled(lane, 5, SURFACE);
    painter.rect_filled(bar, 5, GOLD);
    draw_caption(
        &painter,
        (bar.center(), Align2::CENTER_CENTER),
        text,
        11.0,
        bar.width(),
        TEXT_COLOUR,
    );
}
