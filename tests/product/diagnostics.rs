//! Tests of `picnic check` on invalid, ignored or confusable files.

use serde_json::{Value, json};

use crate::support::{TestWorkspace, assert_in_order, get_project_path};

/// Returns the standard output and standard error of checking `story`.
fn run_check(workspace: &TestWorkspace, options: &[&str]) -> [String; 2] {
    let mut command = workspace.build_command(&["check", "story", "--effort", "0.01"]);
    let output = command.args(options).output().unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

fn get_report(workspace: &TestWorkspace) -> Value {
    serde_json::from_str(&run_check(workspace, &["--json"])[0]).unwrap()
}

fn list_field(findings: &Value, kind: &str, field: &str) -> Vec<Value> {
    let findings = findings.as_array().unwrap().iter();
    (findings
        .filter(|finding| finding["kind"] == kind)
        .map(|finding| finding[field].clone()))
    .collect()
}

#[test]
fn each_load_error_is_counted_and_located() {
    let workspace = TestWorkspace::new();
    for error_count in [2, 25] {
        let steps = "Wait(1), Say(Nobody, \"Hello\"),\n".repeat(error_count);
        workspace.write_file(
            "story/story.ron",
            format!(
                "(version: 1, title: \"T\", mat: \"meadow\", arcs: {{A: (steps: [\n{steps}])}})"
            ),
        );
        let [stdout, stderr] = run_check(&workspace, &[]);
        assert!(
            stdout.contains(&format!("story: {error_count} problems")),
            "{stdout}"
        );
        assert_eq!(
            stderr,
            format!("error: the check found {error_count} problems\n")
        );
        let lines = list_field(&get_report(&workspace)["problems"], "mistake", "line");
        assert_eq!(lines, Vec::from_iter((2..error_count + 2).map(Value::from)));
    }
}

#[test]
fn reports_ignored_documents_without_changing_transcript() {
    let workspace = TestWorkspace::new();
    workspace.create_ron_story("story");
    let transcript = workspace.run_successfully(&["rehearse", "story"]);
    let unreported_paths = [
        "README.md",
        "LICENSE",
        "notes.docx",
        "ideas.txt",
        "dialogues/README.md",
        "dialogues/~$part2.docx",
        "dialogues/snack.txt~",
        "dialogues/Thumbs.db",
    ];
    let notes = ["dialogues/snack.docx", "drafts/old.txt", "outline.odt"];
    let problems = [
        "arcs/end.ron.txt",
        "dialogues/part2.rtf",
        "dialogues/part3.TXT.docx",
        "dialogues/part4",
        "dialogues/part5.pages",
        "es.po",
        "languages/fr.po.txt",
        "part6.txt",
    ];
    for path in unreported_paths {
        workspace.write_file(&format!("story/{path}"), "Some text");
    }
    for path in notes {
        workspace.write_file(&format!("story/{path}"), "Dialogue: Two");
    }
    let [stdout, _] = run_check(&workspace, &[]);
    assert_in_order(
        &stdout,
        &["note[ignored-document]", "outline.odt", "no problems"],
    );
    for path in problems {
        let inner_path = if path.ends_with(".pages") {
            "/Index.xml"
        } else {
            ""
        };
        workspace.write_file(&format!("story/{path}{inner_path}"), "Dialogue: Two");
    }
    let report = get_report(&workspace);
    for (list, paths) in [("problems", &problems[..]), ("notes", &notes)] {
        let build_message = |path| json!(format!("story/{path} is not read as part of the story"));
        let messages = list_field(&report[list], "ignored-document", "message");
        assert_eq!(messages, Vec::from_iter(paths.iter().map(build_message)));
    }
    assert_eq!(
        workspace.run_successfully(&["rehearse", "story"]),
        transcript
    );
}

#[test]
fn reports_misnamed_main_file() {
    let workspace = TestWorkspace::new();
    workspace.write_file("story/story.ron.txt", "()");
    let [stdout, _] = run_check(&workspace, &[]);
    assert_in_order(
        &stdout,
        &[
            "has no `story.txt` or `story.ron`",
            "story/story.ron.txt",
            "ends in `.ron`",
        ],
    );
}

#[test]
fn reports_card_cropped_from_mat() {
    let workspace = TestWorkspace::new();
    workspace.copy_bears("story");
    let list_messages = || {
        list_field(
            &get_report(&workspace)["problems"],
            "similar-pictures",
            "message",
        )
    };
    assert_eq!(list_messages(), Vec::<Value>::new());
    let mat = image::open(get_project_path("markers/meadow/meadow.png")).unwrap();
    (mat.crop_imm(700, 400, 400, 400)
        .save(workspace.path("story/crop.png")))
    .unwrap();
    workspace.replace_in_file(
        "story/story.ron",
        "picture: \"honey\"",
        "picture: \"crop.png\"",
    );
    let expected = "the tracker cannot distinguish this card from the mat `meadow`";
    assert_eq!(list_messages(), [expected]);
}
