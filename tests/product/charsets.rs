//! `translate` honours a PO file's charset, and leaves a file that it cannot decode untouched.

use crate::support::TestWorkspace;

const PO_PATH: &str = "tale/languages/cs.po";
const TRANSLATE_ARGUMENTS: [&str; 5] = ["translate", "tale", "cs", "--output", PO_PATH];

/// Writes a story whose translation is "Dobrý večer, děti." in ISO-8859-2, labelled `charset`.
fn create_story(charset: &str) -> (TestWorkspace, Vec<u8>) {
    let workspace = TestWorkspace::new();
    workspace.write_file(
        "tale/story.ron",
        r#"(version: 1, title: "Tale", mat: "meadow", spots: { here: (0, 0) },
            characters: { Ann: (toy: fox, at: here) },
            arcs: { Main: (steps: [Say(Ann, "Good evening."), End(done)]) })"#,
    );
    let header = format!("msgid \"\"\nmsgstr \"Content-Type: text/plain; charset={charset}\\n\"\n");
    let entry = b"msgid \"Good evening.\"\nmsgstr \"Dobr\xfd ve\xe8er, d\xecti.\"\n";
    let po = [header.as_bytes(), entry].concat();
    workspace.write_file(PO_PATH, &po);
    (workspace, po)
}

#[test]
fn translate_converts_a_declared_charset_to_utf8() {
    let (workspace, _) = create_story("ISO-8859-2");
    workspace.run_successfully(&TRANSLATE_ARGUMENTS);
    let po = std::fs::read_to_string(workspace.path(PO_PATH)).unwrap();
    assert!(po.contains("charset=UTF-8"), "{po}");
    assert!(po.contains("msgstr \"Dobrý večer, děti.\""), "{po}");
}

#[test]
fn translate_does_not_overwrite_a_file_that_it_cannot_decode() {
    let (workspace, original) = create_story("CHARSET");
    let message = workspace.run_expecting_error(&TRANSLATE_ARGUMENTS);
    assert!(message.contains("cs.po: line 4 is not UTF-8"), "{message}");
    assert_eq!(std::fs::read(workspace.path(PO_PATH)).unwrap(), original);
}
