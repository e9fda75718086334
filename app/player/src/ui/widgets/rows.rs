//! The layout of each kind of [`Row`].

use bevy::prelude::*;

use super::PageBuilder;
use crate::ui::parents::{Control, Row};
use crate::ui::theme::{LIGHT_BLUE, WOOD_COLOUR, to_colour};

const LABEL_WIDTH: f32 = 43.0;
const LABEL_FONT_SIZE: f32 = 5.0;
const CONTROL_GAP: f32 = 1.5;
const WARNING_COLOUR: [u8; 3] = [192, 28, 74];

impl PageBuilder<'_> {
    pub(super) fn spawn_row(&mut self, body: Entity, row: &Row) {
        match row {
            Row::Note { text, is_warning } => {
                let note = self.spawn_text(body, text, 4.0, Justify::Left);
                let colour = TextColor(to_colour(WARNING_COLOUR));
                self.commands.entity(note).insert_if(colour, || *is_warning);
            }
            Row::Answer { label, text } => self.spawn_answer(body, label, text),
            Row::Options { label, controls } | Row::Buttons { label, controls } => {
                self.spawn_labelled_pills(body, label, controls);
            }
            Row::TextInput { label, control, .. } => {
                self.spawn_labelled_pills(body, label, std::slice::from_ref(control));
            }
            Row::Switch { control } => {
                let row = self.spawn_label(body, &control.label, false);
                self.spawn_switch(row, control);
            }
            Row::Keys { controls } => {
                let row = Node {
                    column_gap: self.to_length(if controls.len() > 5 { 0.5 } else { 2.0 }),
                    flex_grow: 1.0,
                    max_height: self.to_length(19.0),
                    ..default()
                };
                let row = self.spawn_node(body, row);
                for control in controls {
                    self.spawn_key(row, control);
                }
            }
            Row::Facts { sections } => self.spawn_facts(body, sections),
        }
    }

    /// Spawns a row that starts with `label`, and returns it. If `is_stacked`, the label is above
    /// the rest.
    fn spawn_label(&mut self, body: Entity, label: &str, is_stacked: bool) -> Entity {
        let (flex_direction, align_items, label_width) = match is_stacked {
            true => (FlexDirection::Column, AlignItems::Stretch, auto()),
            false if self.is_portrait => (FlexDirection::Row, AlignItems::Center, percent(72)),
            false => (
                FlexDirection::Row,
                AlignItems::Center,
                self.to_length(LABEL_WIDTH),
            ),
        };
        let row = Node {
            flex_direction,
            align_items,
            flex_shrink: 0.0,
            row_gap: self.to_length(CONTROL_GAP),
            ..default()
        };
        let row = self.spawn_node(body, row);
        let label_node = Node {
            width: label_width,
            flex_shrink: 0.0,
            ..default()
        };
        let text = self.spawn_text(row, label, LABEL_FONT_SIZE, Justify::Left);
        self.commands.entity(text).insert(label_node);
        row
    }

    fn spawn_labelled_pills(&mut self, body: Entity, label: &str, controls: &[Control]) {
        let row = self.spawn_label(body, label, self.is_portrait);
        let pills = Node {
            flex_wrap: FlexWrap::Wrap,
            flex_grow: 1.0,
            column_gap: self.to_length(CONTROL_GAP),
            row_gap: self.to_length(CONTROL_GAP),
            ..default()
        };
        let pills = self.spawn_node(row, pills);
        for control in controls {
            self.spawn_pill(pills, control);
        }
    }

    fn spawn_answer(&mut self, body: Entity, label: &str, text: &str) {
        if !label.is_empty() {
            self.spawn_text(body, label, 6.0, Justify::Left);
        }
        let field = Node {
            height: self.to_length(14.0),
            flex_shrink: 0.0,
            justify_content: JustifyContent::Center,
            align_items: AlignItems::Center,
            border_radius: BorderRadius::all(self.to_length(4.0)),
            ..default()
        };
        let colour = to_colour(LIGHT_BLUE).with_alpha(0.4);
        let field = self.spawn_node(body, (field, BackgroundColor(colour)));
        self.spawn_text(field, text, 7.5, Justify::Center);
    }

    /// Fills the page's remaining height with columns of sections.
    fn spawn_facts(&mut self, body: Entity, sections: &[(String, String)]) {
        let columns = Node {
            flex_direction: FlexDirection::Column,
            flex_wrap: FlexWrap::Wrap,
            flex_grow: 1.0,
            flex_basis: px(0),
            min_height: px(0),
            align_content: AlignContent::Start,
            row_gap: self.to_length(1.0),
            ..default()
        };
        let columns = self.spawn_node(body, columns);
        for (heading, text) in sections {
            let section = Node {
                width: percent(if self.is_portrait { 50.0 } else { 33.3 }),
                flex_direction: FlexDirection::Column,
                ..default()
            };
            let section = self.spawn_node(columns, section);
            let heading = self.spawn_text(section, heading, 3.6, Justify::Left);
            self.commands
                .entity(heading)
                .insert(TextColor(to_colour(WOOD_COLOUR)));
            self.spawn_text(section, text, 3.0, Justify::Left);
        }
    }
}
