//! Languages and fonts in `check`, `rehearse`, `print`, `pack` and `publish`.

use serde_json::Value;

use crate::published_site::{Site, create_workspace};
use crate::support::{TestWorkspace, assert_in_order, get_project_path};

/// Writes the story `small`, whose `line` is on row 4 of its play. `fields` are added to its header.
fn write_story(workspace: &TestWorkspace, fields: &str, line: &str) {
    let header = format!(
        r#"(version: 1, {fields} mat: "meadow", spots: {{left: (-0.17, 0.0)}},
        characters: {{Ann: (toy: rabbit, at: left)}})"#
    );
    workspace.write_file("small/story.ron", header);
    let play = format!("Dialogue: Talk\nStarts: at the beginning\n\nAnn: {line}\nThe end: Done\n");
    workspace.write_file("small/dialogues/talk.txt", play);
}

/// Returns the findings of `kind` that `check` reports for the story `small`.
fn list_findings(workspace: &TestWorkspace, kind: &str) -> Vec<Value> {
    let output = (workspace
        .build_command(&["check", "small", "--json"])
        .output())
    .unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let findings = ["problems", "notes"].map(|key| report[key].as_array().unwrap().clone());
    (findings
        .concat()
        .into_iter()
        .filter(|finding| finding["kind"] == kind))
    .collect()
}

fn extract_pdf_text(workspace: &TestWorkspace, arguments: &[&str]) -> String {
    workspace.run_successfully(&[&["print", "--output", "kit.pdf"], arguments].concat());
    workspace.run_tool("pdftotext kit.pdf -")
}

#[test]
fn check_names_each_character_that_no_font_draws() {
    let workspace = TestWorkspace::new();
    write_story(&workspace, r#"title: "Small","#, "Привет, żółw, αρκούδα!");
    workspace.run_successfully(&["check", "small"]);

    write_story(&workspace, r#"title: "Small","#, "Hello 🐻!");
    let po_file = "# 猫\nmsgid \"Hello 🐻!\"\nmsgstr \"\"\n\"こんにちは、熊さん。\"\n";
    workspace.write_file("small/languages/ja.po", po_file);
    let findings = list_findings(&workspace, "missing-glyph");
    let summaries: Vec<_> = (findings.iter())
        .map(|finding| {
            format!(
                "{}:{} {}",
                finding["file"], finding["line"], finding["message"]
            )
        })
        .collect();
    assert_in_order(
        &summaries.concat(),
        &[
            "talk.txt\":4",
            "`🐻` (U+1F43B",
            "ja.po\":4",
            "`こ` (U+3053",
            "`熊`",
        ],
    );
    assert!(!summaries.concat().contains('猫'));
}

#[test]
fn story_font_is_checked_packed_and_printed() {
    let workspace = TestWorkspace::new();
    let fields = r#"title: "熊さん", language: "ja", fonts: ["Japanese.ttf"],"#;
    write_story(&workspace, fields, "こんにちは、熊さん。");
    let error = workspace.run_expecting_error(&["rehearse", "small"]);
    assert_in_order(&error, &["font not found", "story.ron:1"]);
    workspace.write_file("small/fonts/japanese.ttf", "wOF2");
    let error = workspace.run_expecting_error(&["rehearse", "small"]);
    assert_in_order(&error, &["fonts/japanese.ttf", "WOFF", "story.ron:1"]);

    let font = std::fs::read(get_project_path("tests/fixtures/fonts/japanese.ttf")).unwrap();
    workspace.write_file("small/fonts/japanese.ttf", font);
    workspace.run_successfully(&["pack", "small", "--output", "small.picnic"]);
    workspace.run_successfully(&["check", "small.picnic"]);
    assert!(extract_pdf_text(&workspace, &["small.picnic"]).contains("熊さん"));
}

#[test]
fn check_points_to_the_file_that_rewords_built_in_texts() {
    let workspace = TestWorkspace::new();
    write_story(
        &workspace,
        r#"title: "Mały miś", language: "pl","#,
        "Cześć!",
    );
    let command = "translate small pl --output small/languages/pl.po";
    let notes = list_findings(&workspace, "english-text");
    assert_in_order(
        notes[0]["text"].as_str().unwrap(),
        &["built-in lines", command],
    );

    workspace.run_successfully(&Vec::from_iter(command.split(' ')));
    let path = "small/languages/pl.po";
    let template = std::fs::read_to_string(workspace.path(path)).unwrap();
    let fill_entry = |entry: &str| match entry.split_once("msgid \"").unwrap().1.split_once("\"\n")
    {
        Some((id, "msgstr \"\"" | "msgstr \"\"\n")) => {
            entry.replace("msgstr \"\"", &format!("msgstr \"Ż {id}\""))
        }
        _ => entry.to_owned(),
    };
    workspace.write_file(
        path,
        Vec::from_iter(template.split("\n\n").map(fill_entry)).join("\n\n"),
    );
    assert!(list_findings(&workspace, "english-text").is_empty());
    workspace.run_successfully(&["check", "small"]);
    assert_in_order(
        &extract_pdf_text(&workspace, &["small"]),
        &["Mały miś", "Ż Open Picnic"],
    );

    workspace.replace_in_file(path, "Ż by {name}", "Ż by {imię}");
    let problems = list_findings(&workspace, "missing-translation");
    assert_in_order(
        problems[0]["text"].as_str().unwrap(),
        &["placeholders", "pl.po:", "{imię}"],
    );
}

#[test]
fn check_notes_thai_without_word_breaks() {
    let workspace = TestWorkspace::new();
    for (separator, expected_count) in [("", 1), ("\u{200b}", 0)] {
        write_story(
            &workspace,
            r#"title: "Small","#,
            &["หมีชอบกิน"; 5].join(separator),
        );
        assert_eq!(
            list_findings(&workspace, "no-word-breaks").len(),
            expected_count
        );
    }
}

#[test]
fn rehearse_and_print_take_a_known_language() {
    let workspace = TestWorkspace::new();
    let rehearse = |code| {
        workspace.run_successfully(&["rehearse", "bears", "--script", "bees", "--language", code])
    };
    assert!(rehearse("es-MX").contains("Pip: ¡Abejas! ¡Corre!"));
    assert!(rehearse("en").contains("Pip: Bees! Run!"));
    let text = extract_pdf_text(&workspace, &["bears", "--language", "es"]);
    assert_in_order(&text, &["Los dos osos", "Abre Picnic", "Miel"]);

    let image_path = get_project_path("markers/meadow/meadow.png");
    for arguments in [
        &["rehearse", "bears"][..],
        &["print", "bears", "--output", "unknown.pdf"],
        &[
            "print",
            image_path.to_str().unwrap(),
            "--output",
            "unknown.pdf",
        ],
    ] {
        let error = workspace.run_expecting_error(&[arguments, &["--language", "fr"]].concat());
        assert_in_order(&error, &["\"fr\"", "expected one of en, es."]);
    }
    assert!(!workspace.path("unknown.pdf").exists());
}

#[test]
fn site_has_each_language_and_does_not_store_the_extended_font() {
    let workspace = create_workspace();
    write_story(&workspace, r#"title: "Osito", language: "es","#, "¡Hola!");
    let po_file = "msgid \"Osito\"\nmsgstr \"Мишка\"\nmsgid \"Close\"\nmsgstr \"Закрыть\"";
    workspace.write_file("small/languages/ru.po", po_file);
    let site = Site::publish(&workspace, &["small", "tale"]);
    let (manifest, story) = (&site.manifest, &site.manifest["stories"][0]);
    assert_eq!(
        [&manifest["title"], &manifest["language"]],
        ["Osito y Tale", "es"]
    );
    let close_texts = ["es", "ru"].map(|tag| &manifest["texts"][tag]["Close"]);
    assert_eq!(close_texts, ["Cerrar", "Закрыть"]);
    assert_eq!(story["translatedTitles"]["ru"], "Мишка");
    assert_eq!(story["needsFont"], false);
    assert!(!site.get_file(&manifest["fontPath"]).is_empty());
    assert!(!(manifest["offlinePaths"].as_array().unwrap()).contains(&manifest["fontPath"]));
    for (paths, expected_text) in [
        (&story["printPaths"], "Abre Picnic"),
        (&story["translatedPrintPaths"]["en"], "Open Picnic"),
        (&story["translatedPrintPaths"]["ru"], "Мишка"),
    ] {
        let command = format!("pdftotext site/{} -", paths["a4"].as_str().unwrap());
        assert!(workspace.run_tool(&command).contains(expected_text));
    }
}

#[test]
fn print_warns_of_kit_texts_that_stay_in_english() {
    let workspace = TestWorkspace::new();
    workspace.run_successfully(&["new", "tale"]);
    let po_text = workspace.run_successfully(&["translate", "tale", "el"]);
    assert!(po_text.contains("a text of the printed kit"));
    workspace.write_file(
        "tale/languages/el.po",
        "msgid \"Tale\"\nmsgstr \"Παραμύθι\"\n",
    );
    let has_warning = |code| {
        let arguments = ["print", "tale", "--output", "kit.pdf", "--language", code];
        let output = workspace.build_command(&arguments).output().unwrap();
        assert!(output.status.success());
        String::from_utf8_lossy(&output.stderr).contains("are in English")
    };
    assert_eq!(["el", "es", "en"].map(has_warning), [true, false, false]);
}
