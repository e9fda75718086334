//! Tests of the studio in a window on a virtual display.

use std::cell::Cell;

use crate::support::TestWorkspace;
use crate::window_driver::WindowDriver;

// Widget positions in pixels, for the story that `picnic new` creates.
const DIALOGUE_TAB: [i32; 2] = [814, 88];
const SPOTS_TAB: [i32; 2] = [876, 88];
const MACROS_TAB: [i32; 2] = [929, 88];
const SHAPES_TAB: [i32; 2] = [990, 88];
const UNDO_BUTTON: [i32; 2] = [1196, 20];
const APPLE_LINK_HANDLE: [i32; 2] = [941, 259];
const BUN_NODE: [i32; 2] = [1069, 242];
const LEFT_SPOT: [i32; 2] = [923, 346];
const FIRST_DELAY_HANDLE: [i32; 2] = [790, 190];
const DRAWING_PAD: [i32; 2] = [850, 230];
const SHAPE_NAME_FIELD: [i32; 2] = [1040, 176];
const SAVE_SHAPE_BUTTON: [i32; 2] = [1030, 204];
const JUMP_TO_DANCE_BUTTON: [i32; 2] = [1239, 152];
const REWIND_BUTTON: [i32; 2] = [23, 484];
const PLAY_BUTTON: [i32; 2] = [131, 484];
const FIRST_CHOICE: [i32; 2] = [306, 395];

const RELOADED_MESSAGE: &str = "The story is reloaded";
const STORY_FILES: [&str; 3] = [
    "tale/story.ron",
    "tale/dialogues/snack.txt",
    "tale/shapes.ron",
];

fn launch_studio() -> WindowDriver {
    let workspace = TestWorkspace::new();
    workspace.create_ron_story("tale");
    // Add a byte order mark and CRLF line endings, as Notepad does.
    for file in &STORY_FILES[..2] {
        let text = std::fs::read_to_string(workspace.path(file)).unwrap();
        workspace.write_file(file, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    let mut window = WindowDriver::launch_app(workspace, "studio tale --size 320x180", "1280x800");
    window.wait_for_line("My tummy is rumbling");
    window.focus();
    window
}

/// Drags along `path`. Each point needs its own frame, so the pauses grow with `attempt`.
fn drag_slowly(window: &WindowDriver, path: &[[i32; 2]], attempt: usize) {
    let pause = format!("sleep {}", 0.4 * (attempt + 1) as f32);
    let moves: Vec<_> = path
        .iter()
        .map(|[x, y]| format!("mousemove {x} {y} {pause}"))
        .collect();
    window.run_xdotool(&format!(
        "{} mousedown 1 {pause} {} mouseup 1 {pause}",
        moves[0],
        moves[1..].join(" ")
    ));
}

fn click_at(window: &WindowDriver, [x, y]: [i32; 2]) {
    window.run_xdotool(&format!("mousemove {x} {y} sleep 0.3 click 1 sleep 0.5"));
}

fn read_story_files(window: &WindowDriver) -> [Option<String>; 3] {
    STORY_FILES.map(|path| std::fs::read_to_string(window.workspace.path(path)).ok())
}

/// Repeats `edit` until a file changes, waits for the reload, and returns the files' contents.
fn retry_edit(
    window: &mut WindowDriver,
    edit: impl Fn(&WindowDriver, usize),
) -> [Option<String>; 3] {
    let original_files = read_story_files(window);
    window.retry_until_line(&[RELOADED_MESSAGE], |window, attempt| {
        if read_story_files(window) == original_files {
            edit(window, attempt);
        }
    });
    read_story_files(window)
}

/// Returns the only line of `after` that differs from `before`.
#[track_caller]
fn get_changed_line(before: &Option<String>, after: &Option<String>) -> String {
    let [before, after] =
        [before, after].map(|text| Vec::from_iter(text.as_ref().unwrap().split("\r\n")));
    let changed_lines: Vec<_> = before
        .iter()
        .zip(&after)
        .filter(|(old_line, new_line)| old_line != new_line)
        .collect();
    assert_eq!(
        (before.len(), changed_lines.len()),
        (after.len(), 1),
        "{changed_lines:?}"
    );
    changed_lines[0].1.trim().to_owned()
}

#[test]
fn edits_link_spot_macro_and_shape_and_undo_restores_bytes() {
    let mut window = launch_studio();
    let initial_files = read_story_files(&window);
    let after_link_edit = retry_edit(&mut window, |window, attempt| {
        click_at(window, DIALOGUE_TAB);
        drag_slowly(window, &[APPLE_LINK_HANDLE, BUN_NODE], attempt);
    });
    assert_eq!(
        get_changed_line(&initial_files[1], &after_link_edit[1]),
        "Go to: Bun"
    );
    let after_spot_edit = retry_edit(&mut window, |window, attempt| {
        click_at(window, SPOTS_TAB);
        drag_slowly(
            window,
            &[LEFT_SPOT, [LEFT_SPOT[0] - 49, LEFT_SPOT[1] + 49]],
            attempt,
        );
    });
    assert_eq!(
        get_changed_line(&after_link_edit[0], &after_spot_edit[0]),
        "left: (-0.27, 0.12),"
    );
    let after_macro_edit = retry_edit(&mut window, |window, attempt| {
        click_at(window, MACROS_TAB);
        drag_slowly(
            window,
            &[
                FIRST_DELAY_HANDLE,
                [FIRST_DELAY_HANDLE[0] + 200, FIRST_DELAY_HANDLE[1]],
            ],
            attempt,
        );
    });
    assert_eq!(
        get_changed_line(&after_spot_edit[0], &after_macro_edit[0]),
        "(gesture: bounce, after: 3),"
    );
    let after_shape_edit = retry_edit(&mut window, |window, _| {
        click_at(window, SHAPES_TAB);
        window.drag_along_path(
            &[[-50, -50], [0, 50], [50, -50]]
                .map(|[x, y]| [DRAWING_PAD[0] + x, DRAWING_PAD[1] + y]),
        );
        click_at(window, SHAPE_NAME_FIELD);
        window.run_xdotool("key ctrl+a v e e");
        click_at(window, SAVE_SHAPE_BUTTON);
    });
    let shapes = after_shape_edit[2].as_deref().unwrap();
    assert!(
        shapes.contains("vee: [") && shapes.contains("[(0, 0), (50, 100), (100, 0)]"),
        "{shapes}"
    );

    // The frames that handle the shortcuts also register this hover, so no click needs a retry, which
    // could undo twice.
    window.run_xdotool(&format!("mousemove {} {}", UNDO_BUTTON[0], UNDO_BUTTON[1]));
    // Each shortcut is pressed and released within one frame.
    for (shortcut, expected_files) in [
        ("ctrl+z", &after_macro_edit),
        ("ctrl+shift+z", &after_shape_edit),
    ] {
        window.run_xdotool(&format!("key --delay 0 {shortcut}"));
        window.wait_for_line(RELOADED_MESSAGE);
        assert_eq!(&read_story_files(&window), expected_files);
    }
    for expected_files in [
        after_macro_edit,
        after_spot_edit,
        after_link_edit,
        initial_files,
    ] {
        window.run_xdotool("click 1");
        window.wait_for_line(RELOADED_MESSAGE);
        assert_eq!(read_story_files(&window), expected_files);
    }
}

#[test]
fn supports_jump_rewind_and_stage_input_despite_load_error() {
    let mut window = launch_studio();
    window.retry_until_line(&["Dance begins"], |window, _| {
        click_at(window, JUMP_TO_DANCE_BUTTON)
    });
    let rewind_count = Cell::new(0);
    window.retry_until_line(&["Hello! I'm Hazel"], |window, _| {
        rewind_count.update(|count| count + 1);
        click_at(window, REWIND_BUTTON);
        click_at(window, PLAY_BUTTON);
    });
    window
        .workspace
        .replace_in_file(STORY_FILES[1], "Crunch, crunch!", "What a nice apple.");
    window.wait_for_line(RELOADED_MESSAGE);
    window
        .workspace
        .replace_in_file(STORY_FILES[0], "toy: owl", "toy: olw");
    window.retry_until_line(&["chooses \"A crunchy apple?\""], |window, _| {
        click_at(window, FIRST_CHOICE)
    });
    window.wait_for_line("Otto: What a nice apple.");
    // Only the launch and a rewind start the story. A slow app may handle a retried rewind too.
    let start_count = (window.received_lines.iter())
        .filter(|line| line.contains("Hello! I'm Hazel"))
        .count();
    assert!(
        (2..=1 + rewind_count.get()).contains(&start_count),
        "{start_count} starts after {rewind_count:?} rewinds"
    );
}
