//! Tests that no command's output replaces a file of another kind.

use std::fs;

use crate::support::{TestWorkspace, get_project_path};

fn split_arguments(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// Returns a directory with a story whose mat is `story/mat.png`.
fn create_story() -> TestWorkspace {
    let workspace = TestWorkspace::new();
    workspace.create_ron_story("story");
    let mat = image::open(get_project_path("markers/honey/honey.png")).unwrap();
    mat.thumbnail(200, 200)
        .save(workspace.path("story/mat.png"))
        .unwrap();
    workspace.replace_in_file("story/story.ron", "\"meadow\"", "\"mat.png\"");
    workspace
}

fn assert_not_overwritten(workspace: &TestWorkspace, command: &str, path: &str, cause: &str) {
    let original_bytes = fs::read(workspace.path(path)).unwrap();
    let message = workspace.run_expecting_error(&split_arguments(&format!("{command} {path}")));
    assert!(
        message.contains(path) && message.contains(cause),
        "{message}"
    );
    assert!(
        fs::read(workspace.path(path)).unwrap() == original_bytes,
        "{command}"
    );
}

#[test]
fn output_overwrites_only_empty_or_same_format_file() {
    let workspace = create_story();
    let commands = [
        ("print story -o", "out.pdf"),
        ("export story --svg", "out.svg"),
        ("export story --json", "out.json"),
        ("pack story -o", "out.zip"),
        ("rate story/mat.png -o", "out.png"),
    ];
    for (command, path) in commands {
        workspace.write_file(path, "A month's work");
        assert_not_overwritten(&workspace, command, path, "is not replaced");
        workspace.write_file(path, "");
        for _ in 0..2 {
            workspace.run_successfully(&split_arguments(&format!("{command} {path}")));
        }
    }
    assert_not_overwritten(
        &workspace,
        "print story -o",
        "story/story.ron",
        "is not a PDF",
    );
    assert_not_overwritten(&workspace, "print story -o", "out.zip", "is not a PDF");
    assert_not_overwritten(
        &workspace,
        "export story --svg",
        "out.json",
        "is not a graph",
    );
    assert_not_overwritten(
        &workspace,
        "translate story pl --output",
        "out.pdf",
        "choose another name",
    );
}

#[test]
fn output_preserves_unrelated_file_of_same_format() {
    let workspace = create_story();
    workspace.write_file("package.json", r#"{ "name": "site" }"#);
    assert_not_overwritten(
        &workspace,
        "export story --json",
        "package.json",
        "is not a story",
    );
    workspace.write_file("logo.svg", r#"<?xml version="1.0"?><svg/>"#);
    assert_not_overwritten(
        &workspace,
        "export story --svg",
        "logo.svg",
        "is not a graph",
    );
    workspace.run_tool("python3 -m zipfile --create backup.zip story");
    assert_not_overwritten(&workspace, "pack story -o", "backup.zip", "is not a pack");

    fs::copy(workspace.path("story/mat.png"), workspace.path("copy.png")).unwrap();
    assert_not_overwritten(
        &workspace,
        "rate copy.png -o",
        "story/mat.png",
        "is used by the story",
    );
    workspace.write_file("photo.jpg", crate::pack_contents::build_private_jpeg(1));
    assert_not_overwritten(&workspace, "rate copy.png -o", "photo.jpg", "without EXIF");
    for _ in 0..2 {
        workspace.run_successfully(&split_arguments("rate copy.png -o story/weak.jpg"));
    }
}

#[test]
fn generated_script_overwrites_only_generated_script() {
    let workspace = TestWorkspace::new();
    workspace.write_file(
        "stuck/story.ron",
        r#"(version: 1, title: "T", mat: "meadow", spots: {a: (0, 0)},
        characters: {Ann: (toy: fox, at: a)}, variables: {never: Flag},
        arcs: {A: (steps: [Until(never), End(done)])})"#,
    );
    let command = split_arguments("check stuck --effort 0.01 --scripts out");
    for _ in 0..2 {
        assert!(
            workspace
                .run_expecting_error(&command)
                .contains("the check found")
        );
    }
    let script = workspace
        .path("out")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    fs::write(script.path(), "// My own script\n()").unwrap();
    assert!(
        workspace
            .run_expecting_error(&command)
            .contains("is not a script from")
    );
    assert_eq!(fs::read(script.path()).unwrap(), b"// My own script\n()");
}

#[cfg(feature = "player")]
#[test]
fn screenshot_and_recording_do_not_overwrite_story_files() {
    let workspace = create_story();
    assert_not_overwritten(
        &workspace,
        "play story --screenshot",
        "story/story.ron",
        "is not a PNG",
    );
    assert_not_overwritten(
        &workspace,
        "play story --screenshot",
        "story/mat.png",
        "is used by the story",
    );
    assert_not_overwritten(
        &workspace,
        "play story --record",
        "story/story.ron",
        "is not an MP4",
    );
}
