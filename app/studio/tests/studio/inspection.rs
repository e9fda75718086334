//! Tests the inspection panels.

use egui::{Key, vec2};
use picnic_studio::PointerPhase;

use crate::fixture::StudioFixture;

#[test]
fn arc_and_tree_panels_update_after_jump() {
    let mut fixture = StudioFixture::new();
    assert!(fixture.has_label("Idle: drumming is false"));
    fixture.click("Jump to Dance");
    assert!(fixture.has_label("Waits: Dance has higher priority, and holds Hazel; it will resume"));
    fixture.click("Tree");
    assert!(
        fixture.has_label("Act(Otto, jig), running") && fixture.has_label("Snack time, halted")
    );
    assert!(!fixture.has_label("Shake, Tap(drum)"));
    fixture.click("Input, running");
    assert!(fixture.has_label("Shake, Tap(drum), idle"));
}

#[test]
fn blackboard_panel_edits_facts() {
    let mut fixture = StudioFixture::new();
    fixture.click("Blackboard");
    fixture.click("drumming");
    assert!(fixture.is_playing("Dance"));
    for prop in ["apple at", "bun at"] {
        fixture.click(prop);
        fixture.click("middle");
    }
    assert!(fixture.has_label("This rule is broken: there is only one snack"));
}

#[test]
fn typed_command_executes_or_reports_error() {
    let mut fixture = StudioFixture::new();
    fixture.type_text("Type a step, such as Shake", "Tap(drum)");
    fixture.harness.key_press(Key::Enter);
    fixture.run_seconds(0.1);
    assert!(fixture.is_playing("Dance"));
    fixture.type_text("Type a step, such as Shake", "Do(Tap(drun))");
    fixture.harness.key_press(Key::Enter);
    fixture.run_seconds(0.1);
    assert!(fixture.has_label("called `drun`"));
}

#[test]
fn interval_and_planner_panels_show_heist_state() {
    let mut fixture = StudioFixture::from_story("stories/honey-heist", None);
    fixture.click("Intervals");
    assert!(fixture.has_label("the_want, now") && fixture.has_label("the_key, future"));
    // The interval ends with a request, which times out after 35 s.
    fixture.run_seconds(62.0);
    assert!(fixture.has_label("the_want, past"));
    fixture.click("Planner");
    assert!(fixture.has_label("No story web is playing"));
    fixture.run_seconds(45.0);
    assert!(fixture.has_label("The plan") && fixture.has_label("Path 2, which costs"));
}

#[test]
fn only_stage_emits_touches_in_texture_pixels() {
    let mut fixture = StudioFixture::new();
    fixture.click("Tree");
    let centre = fixture.get_centre("The stage");
    fixture.drag_along(&[centre, centre + vec2(10.0, 0.0)]);
    let touches: Vec<_> = fixture
        .harness
        .state()
        .outputs
        .iter()
        .flat_map(|output| &output.touches)
        .collect();
    assert_eq!(
        Vec::from_iter(touches.iter().map(|touch| touch.0)),
        [PointerPhase::Down, PointerPhase::Moved, PointerPhase::Up]
    );
    assert_eq!(touches[0].1.map(f32::round), [320.0, 180.0]);
}
