//! Command-line tests of plays, translations and the log.

use crate::support::{TestWorkspace, assert_in_order, get_project_path};

const STORY: &str = r#"(version: 1, title: "Tea", mat: "meadow",
    spots: { left: (-0.2, 0), right: (0.3, 0), table: (0.1, 0) },
    characters: { Juno: (toy: fox, at: left), Moss: (toy: tortoise, at: right) },
    props: { bun: (toy: bun, at: table), apple: (toy: apple, at: Away), blanket: (toy: blanket, at: Away) },
    variables: { raining: Flag, hungry: Flag, tired: Flag, eaten: Count(0, 3) },
)"#;

/// Returns the first code block below `heading` in the page at `path`.
fn read_manual_example(path: &str, heading: &str) -> String {
    let page = std::fs::read_to_string(get_project_path(path)).unwrap();
    let (_, section) = page.split_once(heading).unwrap();
    let (_, remaining_text) = section
        .split_once("```")
        .unwrap()
        .1
        .split_once('\n')
        .unwrap();
    remaining_text.split_once("```").unwrap().0.to_owned()
}

fn create_tea_story() -> TestWorkspace {
    let workspace = TestWorkspace::new();
    workspace.write_file("tea/story.ron", STORY);
    workspace.write_file(
        "tea/Dialogues/Thé time.TXT",
        read_manual_example("docs/write/dialogues.md", "# Dialogues"),
    );
    workspace.write_file("tea/Dialogues/~$é time.txt", [0; 9]);
    workspace.write_file("tea/notes.txt", "This is no play.");
    workspace
}

#[test]
fn manual_dialogue_examples_run() {
    let workspace = create_tea_story();
    assert_in_order(
        &workspace.run_successfully(&["rehearse", "tea", "--follow-hints"]),
        &[
            "Juno: Hello! Are you hungry?",
            "The pictures are bun, apple",
            "chooses \"A sticky bun?\"",
            "Moss: You can have all of the apple.",
            "The end: Shared",
        ],
    );
    workspace.write_file("ron/story.ron", STORY);
    workspace.write_file(
        "ron/tea.ron",
        read_manual_example("docs/reference/ron.md", "## Dialogues"),
    );
    assert!(
        workspace
            .run_successfully(&["rehearse", "ron"])
            .contains("-- tea/indoors")
    );
}

#[test]
fn translate_preserves_existing_translations_and_other_files() {
    let (workspace, file) = (create_tea_story(), "tea/languages/fr.po");
    let translate_arguments = ["translate", "tea", "fr", "--output", file];
    workspace.run_successfully(&translate_arguments);
    workspace.replace_in_file(
        file,
        "\"Half each!\"\nmsgstr \"\"",
        "\"Half each!\"\nmsgstr \"Moitié-moitié !\"",
    );
    workspace.replace_in_file("tea/Dialogues/Thé time.TXT", "An apple?", "A red apple?");
    workspace.run_successfully(&translate_arguments);
    let po = std::fs::read_to_string(workspace.path(file)).unwrap();
    assert!(
        po.contains("Moitié-moitié !") && po.contains("A red apple?"),
        "{po}"
    );

    workspace.write_file("fr.po", &po);
    for (language, path) in [("de", file), ("fr", "fr.po"), ("fr", "tea/story.ron")] {
        let message =
            workspace.run_expecting_error(&["translate", "tea", language, "--output", path]);
        assert!(message.contains("unmerged translations"), "{message}");
    }
    assert_eq!(workspace.run_successfully(&["translate", "tea", "fr"]), po);

    // `bears` resolves to the built-in story, which does not load this file.
    let shadowed_path = "bears/languages/fr.po";
    workspace.write_file(shadowed_path, &po);
    let message =
        workspace.run_expecting_error(&["translate", "bears", "fr", "--output", shadowed_path]);
    assert!(message.contains("unmerged translations"), "{message}");
}

#[test]
fn prints_v1_log_as_csv_or_json() {
    let workspace = TestWorkspace::new();
    assert!(
        workspace
            .run_expecting_error(&["log"])
            .contains("there is no log")
    );
    let log = r#"(version:1,rows:[("Tea",(seconds:5.0,event:choice,what:"Eat?",beat:Some("Tea/Eat"),took:Some(2.5)))])"#;
    workspace.write_file("log.ron", log);
    assert!(
        workspace
            .run_successfully(&["log", "log.ron"])
            .ends_with("\"Tea\",5,choice,\"Eat?\",\"Tea/Eat\",2.5\r\n")
    );
    let json: serde_json::Value =
        serde_json::from_str(&workspace.run_successfully(&["log", "log.ron", "--json"])).unwrap();
    assert_eq!(json["entries"][0]["beat"], "Tea/Eat");
    workspace.write_file("log.ron", &log[..40]);
    assert!(
        workspace
            .run_expecting_error(&["log", "log.ron"])
            .contains("log.ron:")
    );
}
