//! Shows and edits the blackboard's facts.

use egui::{DragValue, Grid, RichText, Ui};
use picnic_analysis::inspect::{self, Fact};

use super::widgets::{set_accessible_name, show_dropdown, show_text_field};
use super::{PanelContext, UiAction};

#[derive(Default)]
pub(super) struct BlackboardPanel {
    filter: String,
}

impl BlackboardPanel {
    pub fn show_panel(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        show_text_field(ui, &mut self.filter, "Find a name", 200.0);
        let (story, filter) = (context.story(), self.filter.to_lowercase());
        let matches_filter = |name: &str| name.to_lowercase().contains(filter.trim());
        let facts = inspect::list_facts(story, context.state());
        let (variables, object_facts) =
            facts.split_at(facts.partition_point(|fact| fact.owner.is_none()));
        Grid::new("variables")
            .striped(true)
            .min_col_width(130.0)
            .show(ui, |ui| {
                // Internal variables have names in parentheses and are hidden.
                for fact in variables
                    .iter()
                    .filter(|fact| matches_filter(&fact.name) && !fact.name.starts_with('('))
                {
                    ui.label(&fact.name);
                    show_value_editor(ui, context, fact, &fact.name);
                    ui.end_row();
                }
            });
        ui.separator();
        Grid::new("things")
            .striped(true)
            .min_col_width(90.0)
            .show(ui, |ui| {
                for heading in ["", "At", "Feels"] {
                    ui.label(RichText::new(heading).weak().small());
                }
                ui.end_row();
                for owner_facts in
                    object_facts.chunk_by(|first, second| first.owner == second.owner)
                {
                    if let Some(name) = owner_facts[0]
                        .owner
                        .map(|owner| story.objects.name(owner))
                        .filter(|name| matches_filter(name))
                    {
                        show_object_row(ui, context, name, owner_facts);
                        ui.end_row();
                    }
                }
            });
    }
}

fn show_object_row(ui: &mut Ui, context: &mut PanelContext, name: &str, facts: &[Fact]) {
    let (basic_facts, attributes) =
        facts.split_at(facts.partition_point(|fact| !fact.is_attribute()));
    ui.label(name);
    for column in 0..2 {
        match basic_facts.get(column) {
            Some(fact) => show_value_editor(ui, context, fact, &format!("{name} {}", fact.name)),
            None => _ = ui.label(""),
        }
    }
    if !attributes.is_empty() {
        let active_attributes = attributes
            .iter()
            .filter(|fact| fact.value == "true")
            .map(|fact| fact.name.as_str());
        let combo_box = egui::ComboBox::from_id_salt(name)
            .selected_text(active_attributes.collect::<Vec<_>>().join(", "));
        combo_box.width(150.0).truncate().show_ui(ui, |ui| {
            for fact in attributes {
                let mut is_set = fact.value == "true";
                if ui.checkbox(&mut is_set, &fact.name).changed() {
                    context.push_action(UiAction::Execute(
                        fact.create_set_command(context.story(), &is_set.to_string()),
                    ));
                }
            }
        });
    }
}

fn show_value_editor(ui: &mut Ui, context: &mut PanelContext, fact: &Fact, name: &str) {
    let story = context.story();
    let new_value = if let Some((range, mut count)) =
        fact.get_range(story).zip(fact.value.parse::<i32>().ok())
    {
        let has_changed = ui
            .add(DragValue::new(&mut count).range(range).speed(0.05))
            .changed();
        has_changed.then(|| count.to_string())
    } else if let Ok(mut flag) = fact.value.parse::<bool>() {
        let has_changed = set_accessible_name(ui.checkbox(&mut flag, ""), name).changed();
        has_changed.then(|| flag.to_string())
    } else {
        show_dropdown(ui, name, &fact.value, || fact.get_allowed_values(story)).map(str::to_owned)
    };
    if let Some(new_value) = new_value {
        context.push_action(UiAction::Execute(
            fact.create_set_command(story, &new_value),
        ));
    }
}
