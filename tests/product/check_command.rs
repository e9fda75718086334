//! Tests of `picnic check`, `picnic new` and `picnic export`.

use serde_json::{Value, json};

use crate::support::{TestWorkspace, assert_in_order};

/// Runs `picnic check --json` and returns one report per story and whether the command succeeded.
fn run_check_json(workspace: &TestWorkspace, arguments: &[&str]) -> (Vec<Value>, bool) {
    let mut command = workspace.build_command(&["check", "--json", "--scripts", "found"]);
    let output = command.args(arguments).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    let reports = str::from_utf8(&output.stdout).unwrap().lines();
    (
        reports
            .map(|line| serde_json::from_str(line).unwrap())
            .collect(),
        output.status.success(),
    )
}

/// Returns the only problem of `story`, and panics if there is not exactly one.
#[track_caller]
fn get_single_problem(workspace: &TestWorkspace, story: &str) -> Value {
    let (reports, has_passed) = run_check_json(workspace, &[story]);
    let [problem] = &reports[0]["problems"].as_array().unwrap()[..] else {
        panic!("{:#}", reports[0]);
    };
    assert!(!has_passed);
    problem.clone()
}

#[test]
fn built_in_stories_pass_and_two_are_checked_exhaustively() {
    let (reports, has_passed) = run_check_json(&TestWorkspace::new(), &[]);
    for report in &reports {
        assert_eq!(report["problems"], json!([]), "{report:#}");
        assert_eq!(report["arcs"], report["arcs_reached"]);
        assert!(report["states"].as_u64().unwrap() > 1000);
    }
    let exhaustive_stories = reports
        .iter()
        .filter(|report| report["exhaustive"] == true)
        .map(|report| &report["story"]);
    assert_eq!(Vec::from_iter(exhaustive_stories), ["bears", "stuck-kite"]);
    assert!(has_passed && reports.len() == 4);
}

#[test]
fn sampled_check_is_not_reported_as_proof() {
    let stdout = TestWorkspace::new().run_successfully(&["check", "bears", "--effort", "0.01"]);
    assert_in_order(
        &stdout,
        &[
            "bears: no problems",
            "not a proof",
            "Explored: ",
            "Sampled: ",
            "4 random games",
        ],
    );
    assert!(!stdout.contains("Exhaustive") && !stdout.contains("every one"));
}

#[test]
fn new_story_with_special_characters_passes_and_is_not_overwritten() {
    let workspace = TestWorkspace::new();
    let name = "zoë's \"lost\" sock";
    workspace.run_successfully(&["new", name]);
    assert_in_order(
        &workspace.run_successfully(&["check", name]),
        &["no problems", "Exhaustive"],
    );
    assert_eq!(workspace.run_tool("find . -name *.ron"), "");
    assert_in_order(
        &workspace.run_successfully(&["rehearse", name, "--script", "apple"]),
        &["Dance begins", "The end"],
    );
    let exported_story: Value =
        serde_json::from_str(&workspace.run_successfully(&["export", name, "--json"])).unwrap();
    assert_eq!(exported_story["title"], "Zoë's \"lost\" Sock");
    assert!(
        workspace
            .run_expecting_error(&["new", name])
            .contains("already exists")
    );

    workspace.run_successfully(&["export", name, "--svg", "graph.svg"]);
    let story = format!("{name}/story.txt");
    assert!(
        workspace
            .run_expecting_error(&["export", name, "--json", &story])
            .contains("already exists")
    );
    let parser_script = "import xml.dom.minidom as x; print(len(x.parse('graph.svg').getElementsByTagName('rect')))";
    workspace.write_file("parse.py", parser_script);
    assert_eq!(workspace.run_tool("python3 parse.py").trim(), "8");
}

#[test]
fn reports_dead_end_with_source_and_replayable_script() {
    let workspace = TestWorkspace::new();
    workspace.create_ron_story("my story");
    workspace.replace_in_file(
        "my story/story.ron",
        "Set(drumming, false),",
        "Until(Not(drumming)),",
    );
    let output = workspace
        .build_command(&["check", "my story", "--scripts", "found"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    let expected_parts = [
        "problem[dead-end]",
        "my story/story.ron:",
        "Until(Not(drumming))",
        "rehearse 'my story' --script found/1-dead-end.ron",
        "3 problems",
    ];
    assert_in_order(str::from_utf8(&output.stdout).unwrap(), &expected_parts);
    let transcript =
        workspace.run_successfully(&["rehearse", "my story", "--script", "found/1-dead-end.ron"]);
    assert_in_order(
        &transcript,
        &["shakes the phone", "Dance begins", "waits for the player"],
    );
    #[cfg(feature = "player")]
    workspace.run_successfully(&[
        "play",
        "my story",
        "--script",
        "found/1-dead-end.ron",
        "--screenshot",
        "end.png",
        "--size",
        "320x180",
    ]);
    assert!(
        workspace
            .run_expecting_error(&["check", "my story", "--scripts", "my story/found"])
            .contains("is inside the story directory")
    );
}

#[test]
fn reports_missing_recording_with_reproduction_script() {
    let workspace = TestWorkspace::new();
    workspace.run_successfully(&["new", "copy", "--from", "bears"]);
    let voice_directories = workspace
        .path("copy/voices/made")
        .read_dir()
        .unwrap()
        .flatten();
    let mut paths = voice_directories.flat_map(|entry| {
        entry
            .path()
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .chain([entry.path()])
    });
    std::fs::remove_file(
        paths
            .find(|path| path.to_string_lossy().contains("bees-run"))
            .unwrap(),
    )
    .unwrap();
    let problem = get_single_problem(&workspace, "copy");
    assert_eq!(
        [&problem["kind"], &problem["file"]],
        ["missing-recording", "copy/arcs/bees.ron"]
    );
    let transcript = workspace.run_successfully(&[
        "rehearse",
        "copy",
        "--script",
        problem["script_file"].as_str().unwrap(),
    ]);
    assert!(transcript.contains("Pip: Bees! Run!"));
}

#[test]
fn reports_missing_corrupt_or_weak_mat_with_line_number() {
    let workspace = TestWorkspace::new();
    workspace.create_ron_story("tale");
    workspace.replace_in_file("tale/story.ron", "mat: \"meadow\"", "mat: \"rug.png\"");
    let get_kind_and_line = || {
        let problem = get_single_problem(&workspace, "tale");
        json!([problem["kind"], problem["line"]])
    };
    assert_eq!(get_kind_and_line(), json!(["missing-picture", 6]));
    workspace.write_file("tale/rug.png", "not a picture");
    assert_eq!(get_kind_and_line(), json!(["missing-picture", 6]));
    let gradient_image =
        image::RgbImage::from_fn(800, 600, |_, y| [90, 140 + (y / 8) as u8, 230].into());
    gradient_image.save(workspace.path("tale/rug.png")).unwrap();
    assert_eq!(get_kind_and_line(), json!(["weak-mat", 6]));
}

#[test]
fn continues_after_load_error_or_failing_script() {
    let workspace = TestWorkspace::new();
    for name in ["slip", "stale", "sound"] {
        workspace.create_ron_story(name);
    }
    workspace.replace_in_file("slip/story.ron", "toy: owl", "toy: olw");
    workspace.replace_in_file("stale/scripts/apple.ron", "Choose(apple), Ends", "Ends");
    let (reports, has_passed) = run_check_json(&workspace, &["slip", "nowhere", "stale", "sound"]);
    let kinds = reports
        .iter()
        .map(|report| report["problems"][0]["kind"].clone());
    assert_eq!(
        kinds.collect::<Value>(),
        json!(["mistake", "mistake", "failing-script", null])
    );
    assert!(!has_passed && reports[0]["exhaustive"] == false);
}

#[test]
fn reports_empty_generated_recording() {
    let workspace = TestWorkspace::new();
    workspace.run_successfully(&["new", "mine", "--from", "bears"]);
    let mut recordings = workspace
        .path("mine/voices/made/Pip")
        .read_dir()
        .unwrap()
        .flatten();
    let recording = recordings.next().unwrap();
    std::fs::write(recording.path(), "").unwrap();
    let output = (workspace
        .build_command(&["check", "mine", "--effort", "0.01"])
        .output())
    .unwrap();
    let name = recording.file_name().display().to_string();
    let expected_parts = ["problem[missing-recording]", &name, "1 problem"];
    assert_in_order(str::from_utf8(&output.stdout).unwrap(), &expected_parts);
}
