//! Tests seeking, branching and script export.

use picnic_compiler::compile_script;
use picnic_story::{Playthrough, ScriptRunner, ScriptStatus};

use crate::fixture::StudioFixture;

#[test]
fn pauses_and_steps_by_tick_and_event() {
    let mut fixture = StudioFixture::new();
    fixture.click("Pause");
    fixture.run_seconds(5.0);
    fixture.click("On one tick");
    assert_eq!(fixture.playthrough().tick_count(), 4);
    fixture.click("On one event");
    assert_eq!(fixture.get_speech_text(), "My tummy is rumbling.");
    fixture.click("Back one tick");
    assert_eq!(
        fixture.get_speech_text(),
        "Hello! I'm Hazel, and this is Otto."
    );
    fixture.click("Back one event");
    assert_eq!(fixture.playthrough().tick_count(), 1);
}

#[test]
fn seek_restores_exact_state() {
    for (story, input) in [
        ("bears", "shakes the phone"),
        ("dominoes", "shakes the phone"),
        ("honey-heist", "taps sillier"),
    ] {
        let (mut fixture, mut states) = (
            StudioFixture::from_story(&format!("stories/{story}"), None),
            Vec::new(),
        );
        for second in 0..70 {
            states.push(fixture.playthrough().state().clone());
            (0..30).for_each(|_| {
                fixture
                    .harness
                    .state_mut()
                    .playthrough
                    .tick(&mut Vec::new());
                states.push(fixture.playthrough().state().clone());
            });
            states.pop();
            if second == 20 {
                fixture.click(input);
            }
        }
        fixture.run_seconds(0.0);
        let strip_centre = fixture.get_centre("The timeline");
        for x_offset in [-100.0, -300.0, 120.0, 3.0, -187.0] {
            fixture.drag_along(&[strip_centre + egui::vec2(x_offset, 0.0)]);
            let tick = fixture.playthrough().tick_count() as usize;
            assert!(
                tick < 2000 && *fixture.playthrough().state() == states[tick - 3],
                "{story} at {tick}"
            );
        }
    }
}

#[test]
fn input_after_rewind_forks_branch() {
    let mut fixture = StudioFixture::new();
    fixture.run_seconds(12.0);
    fixture.click("chooses \"A crunchy apple?\"");
    fixture.run_seconds(1.0);
    let apple_state = fixture.playthrough().state().clone();
    for _ in 0..3 {
        fixture.click("Back one event");
    }
    fixture.click("chooses \"A sticky bun?\"");
    fixture.click("Play");
    fixture.run_seconds(30.0);
    assert!(fixture.has_label("sticky owl") && !fixture.has_label("Crunch, crunch!"));
    fixture.click("Branches");
    fixture.click("Branch 1, from 0:00.0 to 0:13.1");
    assert!(*fixture.playthrough().state() == apple_state);
}

#[test]
fn saved_script_replays_and_never_overwrites_existing_file() {
    let mut fixture = StudioFixture::from_story("stories/bears", None);
    fixture.run_seconds(4.0);
    fixture.click("throws beach_ball to Pip");
    fixture.run_seconds(40.0);
    fixture.click("Jump to Bees");
    fixture.run_seconds(3.0);
    fixture.type_text("its name", "my way");
    fixture.click("Keep as a script");
    let text = fixture.read_file("scripts/my way.ron");
    let story = fixture.playthrough().story().clone();
    let mut runner = ScriptRunner::new(compile_script(&story, "kept", text.as_bytes()).unwrap());
    let mut replay = Playthrough::new(story, 77);
    while runner.tick(&mut replay, &mut Vec::new()).unwrap() == ScriptStatus::Running {}
    assert!(replay.state() == fixture.playthrough().state(), "{text}");

    fixture.run_seconds(1.0);
    fixture.click("Keep as a script");
    assert!(fixture.has_label("already exists") && fixture.read_file("scripts/my way.ron") == text);
    fixture.type_text("its name", "/../../out");
    fixture.click("Keep as a script");
    assert!(fixture.has_label("a script needs a name"));
}

#[test]
fn seek_works_after_story_reload() {
    let mut fixture = StudioFixture::new();
    fixture.run_seconds(12.0);
    let file = "dialogues/snack.txt";
    fixture.write_file(
        file,
        fixture
            .read_file(file)
            .replace("My tummy is rumbling.", "I could eat a tree."),
    );
    fixture.reload_story();
    fixture.click("Back to the start");
    fixture.click("Play");
    fixture.run_seconds(3.6);
    assert_eq!(fixture.get_speech_text(), "I could eat a tree.");
}
