//! Stories that import from a built-in story or a directory.

use crate::support::{TestWorkspace, assert_in_order, get_project_path};

const LIBRARY: &str = "Characters:\n    Juno: fox\n\nScene: greet\nJuno: Hello from the library!\n";
const STORY: &str = "Title: Visit\nImport: Pip from bears\nImport: ../shared\n
Dialogue: Hello\nStarts: at the beginning\nJuno: Who is there?\nPip: It is me.\nThe end: Met\n";

#[test]
fn pack_plays_without_the_imported_directory() {
    let workspace = TestWorkspace::new();
    workspace.write_file("shared/library.txt", LIBRARY);
    workspace.write_file("shared/sounds/spare.wav", "");
    workspace.write_file("visit/story.txt", STORY);
    workspace.write_file("visit/scripts/met.txt", "The end: Met\n");
    let report = workspace.run_successfully(&["check", "visit"]);
    assert!(!report.contains("is not used"), "{report}");

    workspace.run_successfully(&["pack", "visit"]);
    std::fs::remove_dir_all(workspace.path("shared")).unwrap();
    let transcript = workspace.run_successfully(&["rehearse", "visit.picnic", "--script", "met"]);
    assert_in_order(&transcript, &["Who is there?", "It is me."]);
    let error = workspace.run_expecting_error(&["rehearse", "visit"]);
    assert_in_order(&error, &["../shared", "story.txt:3"]);
}

#[test]
fn check_ignores_imported_recordings_of_unused_lines() {
    let workspace = TestWorkspace::new();
    let story = "Title: Visit\nImport: the scenes from dominoes\n\nDialogue: Hello\nStarts: at the beginning\nThe end: Met\n";
    workspace.write_file("visit/story.txt", story);
    let report = workspace.run_successfully(&["check", "visit"]);
    assert!(!report.contains("unused-file"), "{report}");
}

#[test]
fn check_starts_from_every_memory_of_earlier_plays() {
    let story = get_project_path("tests/stories/goats");
    let report = TestWorkspace::new().run_successfully(&["check", story.to_str().unwrap()]);
    assert_in_order(&report, &["different memories of earlier plays"]);
}
