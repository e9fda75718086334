//! Draws beats as nodes and links as curves. A link can be dragged to another beat.

use egui::epaint::CubicBezierShape;
use egui::{
    Align2, Color32, CursorIcon, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2,
    vec2,
};
use picnic_analysis::export::compute_layered_layout;
use picnic_compiler::edit::{Dialogue, LinkKind, NewLink};

use crate::panels::PanelContext;
use crate::panels::widgets::{draw_caption, set_accessible_name};
use crate::theme::{
    BACKGROUND, BLUE, BORDER_COLOUR, GOLD, GREEN, LIGHT_BLUE, RED, TEXT_COLOUR, WEAK_TEXT_COLOUR,
    blend_with_background,
};

const NODE_SIZE: Vec2 = vec2(116.0, 32.0);
const CELL_SIZE: Vec2 = vec2(128.0, 68.0);
const PORT_SIZE: f32 = 14.0;

#[derive(Default)]
pub(super) struct DialogueGraph {
    /// Index of the beat that was active in the previous frame.
    previous_active_beat: Option<usize>,
    /// The beat names and column count for which `cell_positions` was computed. Redirecting a link
    /// does not trigger a new layout.
    layout_key: (Vec<String>, usize),
    cell_positions: Vec<[f32; 2]>,
}

impl DialogueGraph {
    /// Draws `dialogue`, highlighting `active_beat` and `selected_beat`. Returns the index of a
    /// clicked beat.
    pub fn show_graph(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext,
        dialogue: &Dialogue,
        [active_beat, selected_beat]: [Option<usize>; 2],
    ) -> Option<usize> {
        let node_rects = self.allocate_nodes(ui, dialogue);
        for (source_index, beat) in dialogue.beats.iter().enumerate() {
            for (link_index, link) in beat.links.iter().enumerate() {
                let Some(target_index) = dialogue.find_beat(&link.target_name) else {
                    continue;
                };
                let is_selected =
                    selected_beat == Some(source_index) || selected_beat == Some(target_index);
                let stroke = if is_selected {
                    Stroke::new(2.0, get_link_colour(link.kind))
                } else {
                    Stroke::new(1.2, blend_with_background(get_link_colour(link.kind), 0.45))
                };
                let source_port =
                    get_port_position(dialogue, &node_rects, source_index, link_index);
                let target_port = match source_port.y < node_rects[target_index].top() {
                    true => node_rects[target_index].center_top(),
                    false => {
                        node_rects[target_index].center_bottom()
                            + vec2(
                                (source_port.x - node_rects[target_index].center().x).signum()
                                    * NODE_SIZE.x
                                    / 3.0,
                                0.0,
                            )
                    }
                };
                match link.kind {
                    LinkKind::After => {
                        draw_link_curve(ui.painter(), target_port, source_port, stroke)
                    }
                    _ => draw_link_curve(ui.painter(), source_port, target_port, stroke),
                }
            }
        }
        let mut clicked_beat = None;
        for (beat_index, (beat, &rect)) in dialogue.beats.iter().zip(&node_rects).enumerate() {
            let response = set_accessible_name(
                ui.interact(rect, ui.id().with(beat_index), Sense::click()),
                format!("Beat {}", beat.name),
            );
            let fill = if active_beat == Some(beat_index) {
                GOLD
            } else if response.contains_pointer() {
                LIGHT_BLUE
            } else {
                Color32::WHITE
            };
            let outline = if selected_beat == Some(beat_index) {
                Stroke::new(2.0, TEXT_COLOUR)
            } else {
                Stroke::new(1.0, BORDER_COLOUR)
            };
            ui.painter()
                .rect(rect, 9, fill, outline, StrokeKind::Inside);
            draw_caption(
                ui.painter(),
                (rect.center() - vec2(0.0, 2.0), Align2::CENTER_CENTER),
                &beat.name,
                12.5,
                NODE_SIZE.x - 8.0,
                TEXT_COLOUR,
            );
            clicked_beat = clicked_beat.or(response.clicked().then_some(beat_index));
            show_ports(ui, context, dialogue, beat_index, &node_rects);
        }
        if let Some(active_beat) = active_beat
            .filter(|_| self.previous_active_beat != active_beat && selected_beat.is_none())
        {
            ui.scroll_to_rect(node_rects[active_beat].expand2(CELL_SIZE), None);
        }
        self.previous_active_beat = active_beat;
        clicked_beat
    }

    fn allocate_nodes(&mut self, ui: &mut Ui, dialogue: &Dialogue) -> Vec<Rect> {
        let names = dialogue
            .beats
            .iter()
            .map(|beat| beat.name.clone())
            .collect();
        let layout_key = (
            names,
            (ui.available_width() / CELL_SIZE.x).max(1.0) as usize,
        );
        if layout_key != self.layout_key {
            self.cell_positions =
                compute_layered_layout(dialogue.beats.len(), &list_edges(dialogue), layout_key.1);
            self.layout_key = layout_key;
        }
        let row_count = self
            .cell_positions
            .iter()
            .fold(0.0, |max_row, cell| cell[1].max(max_row))
            + 1.0;
        let (area, _) = ui.allocate_exact_size(
            vec2(ui.available_width(), row_count * CELL_SIZE.y),
            Sense::hover(),
        );
        let top = area.center_top() + vec2(0.0, CELL_SIZE.y / 2.0);
        (self.cell_positions.iter())
            .map(|cell| Rect::from_center_size(top + Vec2::from(cell) * CELL_SIZE, NODE_SIZE))
            .collect()
    }
}

fn get_link_colour(kind: LinkKind) -> Color32 {
    match kind {
        LinkKind::Choice => BLUE,
        LinkKind::GoTo => WEAK_TEXT_COLOUR,
        LinkKind::After => GREEN,
    }
}

fn list_edges(dialogue: &Dialogue) -> Vec<(usize, usize)> {
    let edges = dialogue
        .beats
        .iter()
        .enumerate()
        .flat_map(|(beat_index, beat)| {
            beat.links.iter().filter_map(move |link| {
                let linked_index = dialogue.find_beat(&link.target_name)?;
                Some(if link.kind == LinkKind::After {
                    (linked_index, beat_index)
                } else {
                    (beat_index, linked_index)
                })
            })
        });
    edges.collect()
}

/// Returns the position of the port for `link_index`: on the top edge if the target is above, else
/// on the bottom edge. An index past the last link gives the port for a new link.
fn get_port_position(
    dialogue: &Dialogue,
    node_rects: &[Rect],
    beat_index: usize,
    link_index: usize,
) -> Pos2 {
    let (node_rect, links) = (node_rects[beat_index], &dialogue.beats[beat_index].links);
    let Some(link) = links.get(link_index) else {
        return node_rect.right_center();
    };
    let is_upward = dialogue
        .find_beat(&link.target_name)
        .is_some_and(|target_index| node_rects[target_index].top() < node_rect.top());
    let gap = PORT_SIZE.min(NODE_SIZE.x / 2.0 / links.len() as f32);
    match is_upward {
        true => node_rect.right_top() - vec2(PORT_SIZE + gap * link_index as f32, 0.0),
        false => {
            node_rect.center_bottom()
                + vec2(
                    gap * (link_index as f32 - (links.len() - 1) as f32 / 2.0),
                    0.0,
                )
        }
    }
}

fn show_ports(
    ui: &mut Ui,
    context: &mut PanelContext,
    dialogue: &Dialogue,
    source_index: usize,
    node_rects: &[Rect],
) {
    let (beat, sources) = (&dialogue.beats[source_index], context.sources());
    for (link_index, link) in beat
        .links
        .iter()
        .map(Some)
        .chain(context.can_edit().then_some(None))
        .enumerate()
    {
        let position = get_port_position(dialogue, node_rects, source_index, link_index);
        let sense = if context.can_edit() {
            Sense::drag()
        } else {
            Sense::hover()
        };
        let handle = ui.interact(
            Rect::from_center_size(position, Vec2::splat(PORT_SIZE)),
            ui.id().with((source_index, link_index)),
            sense,
        );
        let (name, tooltip) = match link {
            Some(link) => (
                format!("Link from {} to {}", beat.name, link.target_name),
                format!("{} › {}", link.label, link.target_name),
            ),
            None => (
                format!("New link from {}", beat.name),
                "Drag to a beat to add a Go to".to_owned(),
            ),
        };
        let handle = set_accessible_name(handle, name)
            .on_hover_cursor(CursorIcon::Grab)
            .on_hover_text(tooltip);
        let radius = if handle.hovered() { 6.5 } else { 4.5 };
        match link {
            Some(link) => {
                let fill = if dialogue.find_beat(&link.target_name).is_some() {
                    get_link_colour(link.kind)
                } else {
                    RED
                };
                ui.painter()
                    .circle(position, radius, fill, (1.0, BACKGROUND))
            }
            None => ui
                .painter()
                .circle(position, radius - 1.0, BACKGROUND, (1.0, BORDER_COLOUR)),
        };
        let Some(pointer) = handle.interact_pointer_pos() else {
            continue;
        };
        draw_link_curve(
            &ui.ctx().debug_painter(),
            position,
            pointer,
            Stroke::new(2.5, RED),
        );
        let target = node_rects.iter().position(|rect| rect.contains(pointer));
        let Some(target_index) =
            target.filter(|_| handle.drag_stopped() && pointer.distance(position) > PORT_SIZE)
        else {
            continue;
        };
        let target_name = dialogue.beats[target_index].name.clone();
        let label = format!("Link {} to {target_name}", beat.name);
        match link {
            Some(link) => {
                context.request_edit(label, sources.redirect_link(dialogue, link, &target_name))
            }
            None => context.request_edit(
                label,
                sources.add_link(
                    dialogue,
                    beat,
                    &NewLink {
                        target_name,
                        choice: None,
                    },
                ),
            ),
        }
    }
}

/// Draws an arrow. A curve that spans more than one row is offset sideways to avoid the nodes in
/// between.
fn draw_link_curve(painter: &Painter, start: Pos2, end: Pos2, stroke: Stroke) {
    let (height, direction) = ((end.y - start.y).abs(), (end.y - start.y).signum());
    let is_occluded = height > CELL_SIZE.y && (end.x - start.x).abs() < NODE_SIZE.x / 2.0;
    let (lateral_offset, control_offset) = (
        if is_occluded { NODE_SIZE.x } else { 0.0 },
        direction * (height / 2.0).min(50.0),
    );
    let points = [
        start,
        start + vec2(lateral_offset, control_offset),
        end + vec2(lateral_offset, -control_offset),
        end,
    ];
    painter.add(CubicBezierShape::from_points_stroke(
        points,
        false,
        Color32::TRANSPARENT,
        stroke,
    ));
    let arrowhead = [0.0, -4.0, 4.0]
        .map(|offset: f32| end + vec2(offset * direction, -1.5 * offset.abs() * direction));
    painter.add(Shape::convex_polygon(
        arrowhead.into(),
        stroke.color,
        Stroke::NONE,
    ));
}
