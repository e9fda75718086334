//! Tests the SVG and JSON exports.

use picnic_analysis::export;
use serde_json::{Value, json};

use crate::support::{load_built_in_story, load_play};

const PLAY_SOURCE: &str = "Dialogue: Tom & <Jerry>\nStarts: at the beginning\nAnn (sad, to Bob): Is 1 < 2?\n* (cake) </text><script> -> Cake\nBeat: Cake\nThe end: Fed";

#[test]
fn svg_contains_every_beat_and_escapes_text() {
    let svg = export::export_svg(&load_play("()", PLAY_SOURCE).unwrap());
    assert!(
        svg.contains(">Tom &amp; &lt;Jerry&gt;<") && svg.contains("&lt;/text&gt;&lt;script&gt;")
    );
    assert!(!svg.contains("<script") && svg.contains(">Fed<"));
    let kite = load_built_in_story("stuck-kite");
    let svg = export::export_svg(&kite);
    for beat in kite.beats.names() {
        assert!(
            svg.contains(&format!("<title>{}: ", beat.split_once('/').unwrap().1)),
            "{beat}"
        );
    }
}

#[test]
fn json_export_names_every_step_and_link() {
    let document: Value =
        serde_json::from_str(&export::export_json(&load_play("()", PLAY_SOURCE).unwrap())).unwrap();
    assert_eq!(
        (&document["version"], &document["endings"]),
        (&json!(1), &json!(["Fed"]))
    );
    let beat = &document["beats"][0];
    assert_eq!(beat["choices"][0]["to"], "Tom & <Jerry>/Cake");
    let scene = document["scenes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|scene| scene["name"] == beat["scene"])
        .unwrap();
    let line = &scene["steps"]["children"][0];
    assert_eq!(
        [&line["node"], &line["words"], &line["mood"], &line["to"]],
        ["Say", "Is 1 < 2?", "sad", "Bob"]
    );
    assert_eq!(
        line["written"],
        json!({ "file": "tale/dialogues/play.txt", "line": 3 })
    );
}

#[test]
fn layout_has_unique_positions_and_downward_acyclic_edges() {
    let mut rng = fastrand::Rng::with_seed(2);
    for node_count in 1..60 {
        let mut edges: Vec<_> = (0..2 * node_count)
            .map(|_| (rng.usize(..node_count), rng.usize(..node_count)))
            .collect();
        let positions = export::compute_layered_layout(node_count, &edges, 4);
        assert!(
            (0..node_count).all(|index| !positions[..index].contains(&positions[index])
                && positions[index][0].abs() <= 1.5)
        );
        edges.retain(|edge| edge.0 < edge.1);
        let positions = export::compute_layered_layout(node_count, &edges, 4);
        assert!(
            edges
                .iter()
                .all(|&(source_index, target_index)| positions[source_index][1]
                    < positions[target_index][1])
        );
    }
}
