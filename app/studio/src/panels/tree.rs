//! Shows the behaviour tree. Running narrative nodes expand automatically unless the user has
//! toggled them.

use std::collections::HashMap;

use egui::{Align2, Color32, Id, Sense, Ui, pos2, vec2};
use picnic_analysis::inspect::{self, NodeStatus, TreeNode};

use super::PanelContext;
use super::widgets::{draw_caption, draw_dot, set_accessible_name};
use crate::theme::{BLUE, BORDER_COLOUR, GOLD, GREEN, RED, SURFACE, TEXT_COLOUR, WEAK_TEXT_COLOUR};

const STATUS_STYLES: [(NodeStatus, &str, Color32); 5] = [
    (NodeStatus::Running, "running", BLUE),
    (NodeStatus::Succeeded, "succeeded", GREEN),
    (NodeStatus::Failed, "failed", RED),
    (NodeStatus::Halted, "halted", GOLD),
    (NodeStatus::Idle, "idle", BORDER_COLOUR),
];
const INDENT: f32 = 15.0;

#[derive(Default)]
pub(super) struct TreePanel {
    expansion_overrides: HashMap<Id, bool>,
}

impl TreePanel {
    pub fn show_panel(&mut self, ui: &mut Ui, context: &PanelContext) {
        ui.horizontal(|ui| {
            for (_, name, colour) in STATUS_STYLES {
                draw_dot(ui, colour);
                ui.small(name);
            }
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        let [input, state, narrative] = inspect::build_tree(context.story(), context.state());
        for (node, auto_expands) in [(input, false), (state, false), (narrative, true)] {
            self.show_node(ui, &node, Id::new(&node.label), 0, auto_expands);
        }
    }

    fn show_node(&mut self, ui: &mut Ui, node: &TreeNode, id: Id, depth: u8, auto_expands: bool) {
        let is_running = node.status == NodeStatus::Running;
        let is_expanded = self
            .expansion_overrides
            .get(&id)
            .copied()
            .unwrap_or(auto_expands && is_running);
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 19.0), Sense::click());
        let Some(&(_, status, colour)) = STATUS_STYLES.iter().find(|style| style.0 == node.status)
        else {
            return;
        };
        if ui.is_rect_visible(rect) {
            let (painter, left) = (ui.painter(), rect.left() + INDENT * f32::from(depth));
            if response.hovered() || is_running && auto_expands && node.children.is_empty() {
                painter.rect_filled(rect, 5, SURFACE);
            }
            let get_anchor =
                |x_offset: f32| (pos2(left + x_offset, rect.center().y), Align2::LEFT_CENTER);
            if !node.children.is_empty() {
                draw_caption(
                    painter,
                    get_anchor(1.0),
                    if is_expanded { "⏷" } else { "⏵" },
                    11.0,
                    INDENT,
                    WEAK_TEXT_COLOUR,
                );
            }
            painter.circle_filled(get_anchor(19.0).0, 4.5, colour);
            let text_colour = if is_running {
                TEXT_COLOUR
            } else {
                WEAK_TEXT_COLOUR
            };
            draw_caption(
                painter,
                get_anchor(29.0),
                &node.label,
                13.0,
                rect.right() - left - 31.0,
                text_colour,
            );
        }
        let location_suffix = node
            .location
            .as_ref()
            .map(|location| format!("\n{location}"))
            .unwrap_or_default();
        let response = set_accessible_name(response, format!("{}, {status}", node.label));
        if response
            .on_hover_text(format!("{}{location_suffix}", node.label))
            .clicked()
        {
            self.expansion_overrides.insert(id, !is_expanded);
        }
        for (index, child) in node.children.iter().enumerate().filter(|_| is_expanded) {
            self.show_node(
                ui,
                child,
                id.with(index),
                depth.saturating_add(1),
                auto_expands,
            );
        }
    }
}
