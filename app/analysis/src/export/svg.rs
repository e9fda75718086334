//! Renders a [`StoryGraph`] as SVG.

use std::fmt::Write;

use super::compute_layered_layout;
use super::graph::{StoryGraph, VertexKind};

const VERTEX_SIZE: [f32; 2] = [190.0, 52.0];
const CELL_SIZE: [f32; 2] = [214.0, 124.0];
const MAX_ROW_WIDTH: usize = 10;
const MARGIN: f32 = 70.0;

const STYLE: &str = "text{font:11px Fredoka,sans-serif;fill:#4a2c1e;text-anchor:middle}\
.name{font-size:15px;font-weight:600}.title{font-size:26px;font-weight:600}\
.label{font-style:italic;paint-order:stroke;stroke:#fffbf0;stroke-width:4px}\
rect{stroke:#4a2c1e;stroke-opacity:.35}.way{fill:none;stroke:#a08c78;stroke-width:1.5;marker-end:url(#tip)}\
.back{stroke-dasharray:5 4}";

const LEGEND: [(VertexKind, &str); 5] = [
    (VertexKind::Arc, "arc"),
    (VertexKind::Director, "director"),
    (VertexKind::Scene, "scene"),
    (VertexKind::Beat, "beat"),
    (VertexKind::Ending, "ending"),
];

fn get_fill_colour(kind: VertexKind) -> &'static str {
    match kind {
        VertexKind::Arc => "#ffd76e",
        VertexKind::Scene => "#ffffff",
        VertexKind::Director => "#c9e8b8",
        VertexKind::Beat => "#cfeaf6",
        VertexKind::Ending => "#ffc2d1",
    }
}

/// Escapes `input` for XML, and truncates it with an ellipsis after `max_characters`.
fn escape_text(input: &str, max_characters: usize) -> String {
    let mut text = String::new();
    let is_allowed =
        |character: &char| !character.is_control() && !matches!(character, '\u{fffe}' | '\u{ffff}');
    for (index, character) in input.chars().filter(is_allowed).enumerate() {
        match character {
            _ if index == max_characters => return text + "…",
            '<' => text.push_str("&lt;"),
            '>' => text.push_str("&gt;"),
            '&' => text.push_str("&amp;"),
            _ => text.push(character),
        }
    }
    text
}

pub(super) fn render_graph(title: &str, graph: &StoryGraph) -> String {
    let edges: Vec<_> = graph
        .edges
        .iter()
        .map(|edge| (edge.source, edge.target))
        .collect();
    let cells = compute_layered_layout(graph.vertices.len(), &edges, MAX_ROW_WIDTH);
    let [column, row] =
        [0, 1].map(|axis| cells.iter().fold(0.0_f32, |max, cell| max.max(cell[axis])));
    let width = (2.0 * column + 1.0).max(2.0) * CELL_SIZE[0] + 2.0 * MARGIN;
    let height = (row + 1.0) * CELL_SIZE[1] + MARGIN;
    let get_centre = |vertex: usize| {
        let [column, row] = cells[vertex];
        [
            width / 2.0 + column * CELL_SIZE[0],
            MARGIN + 40.0 + row * CELL_SIZE[1],
        ]
    };
    let (mut edge_markup, mut label_markup, mut vertex_markup) =
        (String::new(), String::new(), String::new());
    for edge in &graph.edges {
        let ([x0, y0], [x1, y1]) = (get_centre(edge.source), get_centre(edge.target));
        let (path, class, [x, y]) = if y1 > y0 {
            let (y0, y1) = (y0 + VERTEX_SIZE[1] / 2.0, y1 - VERTEX_SIZE[1] / 2.0);
            // A vertical edge that skips a row curves around the vertex in between.
            let curve_offset = if y1 - y0 > CELL_SIZE[1] && x0 == x1 {
                0.75 * VERTEX_SIZE[0]
            } else {
                0.0
            };
            let (middle, x2, x3) = ((y0 + y1) / 2.0, x0 + curve_offset, x1 + curve_offset);
            let label_position = [0.16 * x0 + 0.84 * x1 + 0.5 * curve_offset, y1 - 20.0];
            (
                format!("M{x0} {y0}C{x2} {middle} {x3} {middle} {x1} {y1}"),
                "way",
                label_position,
            )
        } else {
            let side = if x0 + x1 < width { -1.0 } else { 1.0 };
            let (x0, x1) = (
                x0 + side * VERTEX_SIZE[0] / 2.0,
                x1 + side * VERTEX_SIZE[0] / 2.0,
            );
            let (x2, x3, y0, y1) = (x0 + side * 60.0, x1 + side * 60.0, y0 + 8.0, y1 - 8.0);
            let label_position = [(x0 + x1) / 2.0 + side * 45.0, (y0 + y1) / 2.0];
            (
                format!("M{x0} {y0}C{x2} {y0} {x3} {y1} {x1} {y1}"),
                "way back",
                label_position,
            )
        };
        _ = writeln!(edge_markup, r#"<path class="{class}" d="{path}"/>"#);
        if !edge.label.is_empty() {
            let (tooltip, truncated_label) = (
                escape_text(&edge.label, usize::MAX),
                escape_text(&edge.label, 30),
            );
            _ = writeln!(
                label_markup,
                r#"<g><title>{tooltip}</title><text class="label" x="{x}" y="{y}">{truncated_label}</text></g>"#
            );
        }
    }
    for (index, vertex) in graph.vertices.iter().enumerate() {
        let ([x, y], [box_width, box_height]) = (get_centre(index), VERTEX_SIZE);
        let (left, top, fill) = (
            -box_width / 2.0,
            -box_height / 2.0,
            get_fill_colour(vertex.kind),
        );
        let tooltip = escape_text(
            &format!("{}: {}", vertex.title, vertex.subtitle),
            usize::MAX,
        );
        let (name, subtitle) = (
            escape_text(&vertex.title, 20),
            escape_text(&vertex.subtitle, 27),
        );
        let baseline = if subtitle.is_empty() { 5 } else { -3 };
        _ = writeln!(
            vertex_markup,
            r#"<g transform="translate({x} {y})"><title>{tooltip}</title><rect x="{left}" y="{top}" width="{box_width}" height="{box_height}" rx="14" fill="{fill}"/><text class="name" y="{baseline}">{name}</text><text y="15">{subtitle}</text></g>"#
        );
    }
    for (index, (kind, name)) in LEGEND.into_iter().enumerate() {
        let (x, fill) = (
            width / 2.0 + 84.0 * (index as f32 - 2.0),
            get_fill_colour(kind),
        );
        let (swatch_x, y) = (x - 30.0, height - 14.0);
        _ = writeln!(
            vertex_markup,
            r#"<circle cx="{swatch_x}" cy="{y}" r="7" fill="{fill}" stroke="gray"/><text x="{x}" y="{y}" dx="4" dy="4">{name}</text>"#
        );
    }
    let (title, middle) = (escape_text(title, 200), width / 2.0);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<title>{title}</title><style>{STYLE}</style>
<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z" fill="#a08c78"/></marker>
<path d="M0 0H{width}V{height}H0z" fill="#fffbf0"/><text class="title" x="{middle}" y="48">{title}</text>
{edge_markup}{vertex_markup}{label_markup}</svg>
"##
    )
}
