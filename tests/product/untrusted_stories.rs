//! Checks that an untrusted story cannot access files outside its directory or exhaust resources.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::{TestWorkspace, get_project_path};

fn create_workspace_with_story() -> TestWorkspace {
    let workspace = TestWorkspace::new();
    workspace.create_ron_story("tale");
    workspace
}

#[test]
fn rejects_asset_paths_outside_story_directory() {
    let workspace = create_workspace_with_story();
    workspace.write_file(
        "private.png",
        fs::read(get_project_path("markers/honey/honey.png")).unwrap(),
    );
    let absolute_path = workspace.path("private.png").display().to_string();
    let text = fs::read_to_string(workspace.path("tale/story.ron")).unwrap();
    for external_path in ["../private.png", &absolute_path] {
        for (old_text, new_text) in [
            ("\"meadow\"", format!("{external_path:?}")),
            ("\"stroll\"", format!("{external_path:?}")),
            (
                "props: {",
                format!("toys: {{ spy: (model: {external_path:?}) }}, props: {{"),
            ),
        ] {
            workspace.write_file("tale/story.ron", text.replacen(old_text, &new_text, 1));
            let stderr = workspace.run_expecting_error(&["pack", "tale"]);
            assert!(
                stderr.contains("tale/story.ron:") && stderr.contains("directory"),
                "{stderr}"
            );
        }
    }
}

#[test]
fn pack_rejects_symlinks_to_private_files() {
    for target in ["../diary.txt", ".git/config"] {
        let workspace = create_workspace_with_story();
        workspace.write_file(&format!("tale/{target}"), "Dear diary");
        symlink(target, workspace.path("tale/LICENSE.txt")).unwrap();
        assert!(
            workspace
                .run_expecting_error(&["pack", "tale"])
                .contains("link whose target is hidden or outside")
        );
        assert!(!workspace.path("tale.picnic").exists());
    }
}

#[test]
fn translate_does_not_write_through_symlink() {
    let workspace = create_workspace_with_story();
    workspace.write_file("theirs/es.po", "A month's work");
    symlink("../theirs", workspace.path("tale/languages")).unwrap();
    for language in ["es", "fr"] {
        let output = format!("tale/languages/{language}.po");
        workspace.run_expecting_error(&["translate", "tale", language, "--output", &output]);
    }
    assert_eq!(
        fs::read(workspace.path("theirs/es.po")).unwrap(),
        b"A month's work"
    );
    assert!(!workspace.path("theirs/fr.po").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn rejects_oversized_stories_within_memory_and_cpu_limits() {
    let recursive_scenes = "(scenes: { a: (steps: Play(b, [])), b: (steps: Play(a, [])) })";
    let busy_loop = "(arcs: { Spin: (steps: Forever(Set(drumming, false))) })";
    let spaces = " ".repeat(2 << 20);
    for (file_count, text, cause) in [
        (1, recursive_scenes, "plays itself recursively"),
        (1, busy_loop, "never waits"),
        (1, &"[".repeat(1 << 20), "nested more than 40 deep"),
        (1, &" ".repeat(3 << 20), "limit of 2 MB"),
        (499, &spaces, "bytes; expected at most 16 MB"),
        (600, "()", "story files; expected at most 500"),
    ] {
        let workspace = create_workspace_with_story();
        workspace.write_file("tale/0.ron", text);
        for index in 1..file_count {
            fs::hard_link(
                workspace.path("tale/0.ron"),
                workspace.path(&format!("tale/{index}.ron")),
            )
            .unwrap();
        }
        let limited_command = "ulimit -d 300000 -t 10 && exec \"$0\" rehearse tale";
        let mut shell = Command::new("bash");
        shell.args(["-c", limited_command, env!("CARGO_BIN_EXE_picnic")]);
        let output = shell.current_dir(workspace.path("")).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && stderr.contains(cause),
            "{cause}: {stderr:.500}"
        );
    }
}
