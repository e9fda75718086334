//! Counts the renderer's own batches for crowded stages.

use std::sync::Arc;

use picnic_compiler::compile_story;
use picnic_story::{Script, Story};
use picnic_vision::MarkerImage;

use super::test_support::stories::load_bundled_story;
use crate::{AppConfig, HeadlessApp, LoadedStory, RenderStatistics};

#[test]
fn twenty_bears_use_at_most_100_draw_calls() {
    let spots: String = (0..20)
        .map(|index| {
            format!(
                "s{index}: ({}, {}),",
                (index % 5) as f32 * 0.18 - 0.36,
                (index / 5) as f32 * 0.15 - 0.25
            )
        })
        .collect();
    let bears: String = (0..20)
        .map(|index| format!(r##"b{index}: (toy: bear, wears: [scarf, sun_hat], size: 0.15, at: s{index}, colours: {{ fur: "#{:02x}8040" }}),"##, index * 12))
        .collect();
    let story = format!(
        r#"(version: 1, title: "Crowd", mat: "meadow", spots: {{ {spots} }}, characters: {{ {bears} }},
        arcs: {{ Main: (steps: Say(b0, "Hello, everyone!")) }})"#
    );
    let story = compile_story("crowd", [("story.ron", story.as_bytes())]);
    let RenderStatistics {
        draw_call_count,
        opaque_count,
        transparent_count,
        ..
    } = measure_story(story.unwrap());
    assert!(
        opaque_count > 20 * 25 && transparent_count >= 20 * 4,
        "expected over 500 opaque and 80 transparent parts; got {opaque_count} and {transparent_count}"
    );
    assert!(draw_call_count <= 100, "{draw_call_count} draw calls");
}

#[test]
fn honey_heist_uses_at_most_100_draw_calls() {
    let RenderStatistics {
        draw_call_count,
        opaque_count,
        ..
    } = measure_story(load_bundled_story("honey-heist", |_| true, &[]));
    assert!(
        opaque_count > 19 * 25,
        "expected over 475 opaque parts; got {opaque_count}"
    );
    assert!(draw_call_count <= 100, "{draw_call_count} draw calls");
}

fn measure_story(story: Story) -> RenderStatistics {
    let mat = MarkerImage::decode(include_bytes!("../../../../../markers/meadow/meadow.png"));
    let mut config = AppConfig::new(LoadedStory::new(Arc::new(story), mat.unwrap(), Vec::new()));
    config.window_size = Some([480, 270]);
    let mut headless = HeadlessApp::new(&config).unwrap();
    headless.capture_screenshot(Script::default()).unwrap();
    headless.measure_rendering().unwrap()
}
