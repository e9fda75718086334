//! Executes each code block of `docs/write/tutorial.md` in order.

use std::path::Path;
use std::process::Command;

use crate::support::{TestWorkspace, assert_in_order, get_project_path};

/// These commands block or download a synthesiser, and are tested separately.
const SKIPPED_COMMANDS: [&str; 2] = ["picnic studio ", "picnic voice "];

#[test]
fn tutorial_commands_produce_documented_output() {
    let workspace = TestWorkspace::new();
    let mat_image = image::open(get_project_path("markers/orchard/orchard.png"))
        .unwrap()
        .fliph()
        .into_rgb8();
    std::fs::create_dir(workspace.path("Pictures")).unwrap();
    mat_image.save(workspace.path("Pictures/rug.jpg")).unwrap();
    let binary_directory = Path::new(env!("CARGO_BIN_EXE_picnic")).parent().unwrap();
    let path = format!(
        "{}:{}",
        binary_directory.display(),
        std::env::var("PATH").unwrap()
    );

    let tutorial = std::fs::read_to_string(get_project_path("docs/write/tutorial.md")).unwrap();
    let mut last_output = String::new();
    for block in tutorial.split("```").skip(1).step_by(2) {
        let (kind, text) = block.split_once('\n').unwrap();
        match kind.split_once(" file=") {
            Some(("diff", file)) => {
                let select_diff_side = |excluded_prefix| {
                    text.lines()
                        .filter(|line| !line.starts_with(excluded_prefix))
                        .map(|line| &line[1..])
                        .collect::<Vec<_>>()
                };
                workspace.replace_in_file(
                    file,
                    &select_diff_side('+').join("\n"),
                    &select_diff_side('-').join("\n"),
                );
            }
            Some((_, file)) => workspace.write_file(file, text),
            None if kind == "text" => {
                assert_in_order(&last_output, &text.lines().collect::<Vec<_>>())
            }
            None => {
                for line in text.lines().filter(|line| {
                    !SKIPPED_COMMANDS
                        .iter()
                        .any(|prefix| line.starts_with(prefix))
                }) {
                    let mut shell = Command::new("sh");
                    shell
                        .args(["-c", &format!("{line} 2>&1")])
                        .current_dir(workspace.path(""));
                    let output = shell
                        .env("PATH", &path)
                        .env("HOME", workspace.path(""))
                        .output()
                        .unwrap();
                    last_output = String::from_utf8(output.stdout).unwrap();
                    assert_eq!(
                        output.status.code(),
                        Some(i32::from(kind == "sh fails")),
                        "{line}\n{last_output}"
                    );
                }
            }
        }
    }
    assert_in_order(&last_output, &["snow-day.picnic: no problems"]);
}
