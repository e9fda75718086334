//! Story export: the graph as SVG, and the compiled form as JSON.

mod graph;
mod json;
mod layout;
mod svg;

pub use json::export_json;
pub use layout::compute_layered_layout;

use picnic_story::Story;

/// Renders the graph of the story's arcs, scenes, beats and endings as SVG.
pub fn export_svg(story: &Story) -> String {
    svg::render_graph(&story.title, &graph::StoryGraph::from_story(story))
}
