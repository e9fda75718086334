//! Tests that edits are written to the source files and can be undone.

use egui::{Key, Modifiers, vec2};

use crate::fixture::StudioFixture;

const PLAY_PATH: &str = "dialogues/snack.txt";

/// Asserts that `edit` replaces only `old_text` with `new_text` in `file`, that undo restores every
/// byte, and that redo reapplies it.
#[track_caller]
fn assert_undoable_edit(
    fixture: &mut StudioFixture,
    file: &str,
    [old_text, new_text]: [&str; 2],
    edit: impl FnOnce(&mut StudioFixture),
) {
    let (original_files, text) = (fixture.read_files(), fixture.read_file(file));
    assert!(text.contains(old_text) && text.contains("//"));
    edit(fixture);
    assert_eq!(
        fixture.read_file(file),
        text.replacen(old_text, new_text, 1)
    );
    fixture.reload_story();
    fixture.click("Undo");
    assert_eq!(fixture.read_files(), original_files);
    fixture.reload_story();
    fixture
        .harness
        .key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    fixture.reload_story();
    assert_eq!(
        fixture.read_file(file),
        text.replacen(old_text, new_text, 1)
    );
    fixture.reload_story();
}

#[test]
fn dragging_link_redirects_dialogue() {
    let mut fixture = StudioFixture::new();
    fixture.click("Dialogue");
    assert_undoable_edit(
        &mut fixture,
        PLAY_PATH,
        ["crunch!\nGo to: Thanks", "crunch!\nGo to: Bun"],
        |fixture| {
            fixture.drag(
                fixture.get_centre("Link from Apple to Thanks"),
                fixture.get_centre("Beat Bun"),
            );
        },
    );
    fixture.click("Beat Apple");
    fixture.click("Jump here");
    fixture.run_seconds(30.0);
    assert!(fixture.has_label("sticky owl"));
}

#[test]
fn adds_rewrites_and_removes_beat() {
    let mut fixture = StudioFixture::new();
    let original_text = fixture.read_file(PLAY_PATH);
    fixture.click("Dialogue");
    fixture.click("Beat Snack time");
    fixture.click("The choice's picture");
    fixture.click("drum");
    fixture.type_text("The choice's words", "A tune?");
    fixture.type_text("To which beat", "Tune");
    fixture.click("Add the link");
    fixture.reload_story();
    let expected_text =
        original_text.replace("-> Bun\n", "-> Bun\n* (drum) A tune? -> Tune\n") + "\nBeat: Tune\n";
    assert_eq!(fixture.read_file(PLAY_PATH), expected_text);

    fixture.click("Beat Tune");
    fixture.type_text("The beat's text", "\nOtto: Tra la!");
    fixture.click("Save the text");
    fixture.reload_story();
    assert_eq!(
        fixture.read_file(PLAY_PATH),
        expected_text + "Otto: Tra la!\n"
    );
    fixture.click("Remove the beat");
    assert_eq!(fixture.read_file(PLAY_PATH), original_text);
}

#[test]
fn unreachable_beat_error_can_be_fixed_in_graph() {
    let mut fixture = StudioFixture::new();
    fixture.click("Dialogue");
    fixture.drag(
        fixture.get_centre("Link from Snack time to Bun"),
        fixture.get_centre("Beat Thanks"),
    );
    fixture.reload_story();
    assert!(fixture.has_label("this beat is unreachable"));
    fixture.run_seconds(3.5);
    assert_eq!(fixture.get_speech_text(), "My tummy is rumbling.");
    fixture.drag(
        fixture.get_centre("New link from Snack time"),
        fixture.get_centre("Beat Bun"),
    );
    fixture.reload_story();
    assert!(!fixture.has_label("this beat is unreachable"));
}

#[test]
fn drag_moves_spot_and_click_does_not() {
    let mut fixture = StudioFixture::new();
    fixture.click("Spots");
    let (left, right, original_files) = (
        fixture.get_centre("Spot left"),
        fixture.get_centre("Spot right"),
        fixture.read_files(),
    );
    fixture.drag_along(&[left + vec2(6.0, 0.0)]);
    assert_eq!(fixture.read_files(), original_files);
    let width = (right.x - left.x) / 0.34;
    assert_undoable_edit(
        &mut fixture,
        "story.ron",
        ["left: (-0.17, 0.02)", "left: (-0.27, 0.22)"],
        |fixture| {
            fixture.drag(left, left + width * vec2(-0.1, 0.2));
        },
    );
    let spots = &fixture.playthrough().story().spots;
    assert_eq!(spots[spots.find("left").unwrap()].position, [-0.27, 0.22]);
}

#[test]
fn spot_is_dragged_off_mat_and_raised() {
    let mut fixture = StudioFixture::new();
    fixture.click("Spots");
    let (left, right) = (
        fixture.get_centre("Spot left"),
        fixture.get_centre("Spot right"),
    );
    let width = (right.x - left.x) / 0.34;
    fixture.drag(left, left + width * vec2(0.0, 0.8));
    fixture.reload_story();
    assert!(fixture.has_label("In the room"));
    for (old_text, new_text) in [("0.82)", "0.82, 0.5)"), ("0.82, 0.5)", "0.82, 1)")] {
        assert_undoable_edit(&mut fixture, "story.ron", [old_text, new_text], |fixture| {
            let start = fixture.get_centre("Height");
            fixture.drag(start, start + vec2(50.0, 0.0));
        });
    }
}

#[test]
fn edits_and_previews_macro() {
    let mut fixture = StudioFixture::new();
    fixture.click("Macros");
    let count_previews = |fixture: &StudioFixture| {
        fixture
            .harness
            .state()
            .outputs
            .iter()
            .filter(|output| output.preview.is_some())
            .count()
    };
    fixture.click("▶ Preview");
    assert_eq!(count_previews(&fixture), 1);
    assert_undoable_edit(
        &mut fixture,
        "story.ron",
        ["(gesture: wave,", "(gesture: bow,"],
        |fixture| {
            fixture.click("Gesture 2");
            fixture.click("bow");
        },
    );
    assert_eq!(
        count_previews(&fixture),
        2,
        "expected an automatic preview after the edit"
    );
    assert_undoable_edit(
        &mut fixture,
        "story.ron",
        ["(gesture: bounce)", "(gesture: bounce, after: 3)"],
        |fixture| {
            let slider = fixture.get_centre("after 1");
            fixture.drag(slider - vec2(30.0, 0.0), slider + vec2(300.0, 0.0));
        },
    );
}

#[test]
fn undoing_first_shape_deletes_its_file() {
    let mut fixture = StudioFixture::new();
    let original_files = fixture.read_files();
    fixture.click("Shapes");
    let pad = fixture.get_centre("The drawing pad");
    fixture.drag_along(&[
        pad + vec2(-50.0, -50.0),
        pad + vec2(0.0, 50.0),
        pad + vec2(50.0, -50.0),
    ]);
    fixture.type_text("The shape's name", "vee");
    fixture.click("Keep this example");
    fixture.reload_story();
    let shapes = &fixture.playthrough().story().shapes;
    assert_eq!(
        shapes[shapes.find("vee").unwrap()].examples,
        [[[0.0, 0.0], [50.0, 100.0], [100.0, 0.0]]]
    );
    fixture.click("Undo");
    assert_eq!(fixture.read_files(), original_files);
}

#[test]
fn external_changes_are_never_overwritten() {
    let mut fixture = StudioFixture::new();
    fixture.click("Spots");
    let left = fixture.get_centre("Spot left");
    fixture.drag(left, left + vec2(0.0, 40.0));
    let external_text = fixture.read_file("story.ron") + "// An hour's work.\n";
    fixture.write_file("story.ron", &external_text);
    let right = fixture.get_centre("Spot right");
    fixture.drag(right, right + vec2(0.0, 40.0));
    assert!(fixture.has_label("has been changed in another editor"));
    fixture.reload_story();
    fixture.click("Undo");
    assert_eq!(fixture.read_file("story.ron"), external_text);
}

#[test]
fn reload_preserves_position_and_syntax_error_disables_only_editors() {
    let mut fixture = StudioFixture::new();
    fixture.run_seconds(3.5);
    fixture.write_file(
        PLAY_PATH,
        fixture
            .read_file(PLAY_PATH)
            .replace("What shall we give him?", "Any ideas?"),
    );
    fixture.reload_story();
    assert_eq!(fixture.get_speech_text(), "My tummy is rumbling.");
    let invalid_source = fixture
        .read_file("story.ron")
        .replace("spots: {", "spots: {{");
    fixture.write_file("story.ron", &invalid_source);
    fixture.reload_story();
    fixture.run_seconds(2.0);
    assert_eq!(fixture.get_speech_text(), "Any ideas?");
    assert!(fixture.has_label("tale/story.ron:"));
    fixture.click("Spots");
    let left = fixture.get_centre("Spot left");
    fixture.drag(left, left + vec2(0.0, 40.0));
    assert_eq!(fixture.read_file("story.ron"), invalid_source);
}

#[test]
fn beat_text_is_saved_on_focus_loss() {
    let mut fixture = StudioFixture::new();
    fixture.click("Dialogue");
    for (typed_text, click_target) in [(" Yum!", "Beat Thanks"), (" Ta!", "Spots")] {
        if click_target != "Spots" {
            fixture.click("Beat Bun");
        }
        fixture.type_text("The beat's text", &format!("\nOtto:{typed_text}"));
        assert!(!fixture.read_file(PLAY_PATH).contains(typed_text));
        fixture.click(click_target);
        fixture.reload_story();
        assert_eq!(fixture.read_file(PLAY_PATH).matches(typed_text).count(), 1);
    }
}

#[test]
fn conflicting_undo_is_dropped_from_stack() {
    let mut fixture = StudioFixture::new();
    let original_text = fixture.read_file(PLAY_PATH);
    fixture.click("Dialogue");
    fixture.drag(
        fixture.get_centre("Link from Apple to Thanks"),
        fixture.get_centre("Beat Bun"),
    );
    fixture.click("Spots");
    let left = fixture.get_centre("Spot left");
    fixture.drag(left, left + vec2(0.0, 40.0));
    fixture.write_file("story.ron", fixture.read_file("story.ron") + "// Mine.\n");
    fixture.reload_story();
    assert!(fixture.has_label("Reloaded"));
    fixture.click("Undo");
    assert!(
        fixture.has_label("has been changed in another editor")
            && fixture.read_file(PLAY_PATH) != original_text
    );
    fixture.click("Undo");
    assert_eq!(fixture.read_file(PLAY_PATH), original_text);
}
