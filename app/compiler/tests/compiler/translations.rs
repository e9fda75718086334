use picnic_compiler::compile_story;
use picnic_story::{Diagnostics, Story, THE_END};

use crate::support::{BASE_SOURCE, load_built_in_story};

const SOURCE: &str = r#"(arcs: { Main: (steps: [Say(Ann, "Say \"hi\"."), Say(Bob, "Bye.")]) })"#;

fn load_with_po(po: impl AsRef<[u8]>) -> Result<Story, Diagnostics> {
    let files = [
        ("story.ron", BASE_SOURCE.as_bytes()),
        ("plot.ron", SOURCE.as_bytes()),
        ("Languages/pt_BR.PO", po.as_ref()),
    ];
    compile_story("tale", files)
}

const PO_SOURCE: &str = r#"# By a model.
msgid ""
msgstr ""
"Language: pt_BR\n"

# Keep it short.
#: somewhere:1
msgid "Say \"hi\"."
msgstr ""
"Diga "
"\"olá\"."

#, fuzzy
msgid "Bye."
msgstr "Talvez."

msgid "Cut."
msgstr "Cortado."
"#;

#[test]
fn translates_line_unless_entry_is_missing_or_fuzzy() {
    let latin1_bytes: Vec<_> = PO_SOURCE.chars().map(|character| character as u8).collect();
    for story in [
        load_with_po(PO_SOURCE),
        load_with_po(format!("\u{feff}{}", PO_SOURCE.replace('\n', "\r\n"))),
        load_with_po(latin1_bytes),
    ] {
        let story = story.unwrap();
        assert_eq!(story.languages().collect::<Vec<_>>(), ["pt_br"]);
        assert_eq!(story.translate("Say \"hi\".", "pt-BR"), "Diga \"olá\".");
        assert_eq!(story.translate("Say \"hi\".", "fr"), "Say \"hi\".");
        assert_eq!(story.translate("Bye.", "pt_br"), "Bye.");
        assert_eq!(story.translate(THE_END, "pt_br"), THE_END);
    }
}

#[test]
fn po_export_preserves_existing_translations() {
    let po = load_with_po(PO_SOURCE).unwrap().format_po_file("pt_BR");
    for expected_entry in [
        "# By a model.\nmsgid \"\"\nmsgstr \"\"\n\"Language: pt_BR\\n\"\n",
        "# Keep it short.\n#. Ann\nmsgid \"Say \\\"hi\\\".\"\nmsgstr \"Diga \\\"olá\\\".\"\n",
        "#. Bob\n#, fuzzy\nmsgid \"Bye.\"\nmsgstr \"Talvez.\"\n",
        "#. Ann, Bob\nmsgid \"Just tap here!\"\nmsgstr \"\"\n",
        "#~ msgid \"Cut.\"\n#~ msgstr \"Cortado.\"\n",
    ] {
        assert!(po.contains(expected_entry), "{expected_entry} in {po}");
    }
    assert_eq!(load_with_po(&po).unwrap().format_po_file("pt_BR"), po);
}

#[test]
fn po_errors_report_location_and_cause() {
    for (old_text, new_text, location, expected_cause) in [
        (
            "\"Talvez.\"",
            "“Talvez.”",
            ":15:1",
            "expected `msgstr \"...\"`",
        ),
        ("Talvez.", "Tal\"vez.", ":15:1", "straight quotes"),
        (
            "msgstr \"Talvez.\"",
            "",
            ":17:1",
            "expected `msgstr \"...\"`",
        ),
        ("msgstr \"Cortado.\"", "", ":17:1", "has no `msgstr`"),
        ("Cut.", "Bye.", ":17:1", "twice"),
        ("Talvez.", r"\u00e9", ":15:1", r"`\u` is not a PO escape"),
        ("Talvez.", r"\xe9a", ":15:1", r"`\xe9a` is not a byte"),
        ("Talvez.", r"\400", ":15:1", r"`\400` is not a byte"),
        ("Talvez.", r"\0", ":15:1", r"`\0` is not a byte"),
        ("Talvez.", r"\xz", ":15:1", r"`\x` is not a byte"),
        ("Talvez.", r"Talvez.\", ":15:1", "straight quotes"),
        (
            "msgstr \"Tal",
            "msgstr[0] \"Tal",
            ":15:1",
            "expected `msgstr \"...\"`",
        ),
        (
            "msgstr \"Tal",
            "msgid_plural \"\"\nmsgstr \"Tal",
            ":16:1",
            "expected `msgstr[0]",
        ),
        (
            "msgstr \"Tal",
            "msgid_plural \"\"\nmsgstr[0] \"\"\nmsgstr[2] \"Tal",
            ":17:1",
            "expected `msgstr[1]",
        ),
    ] {
        let message = load_with_po(PO_SOURCE.replace(old_text, new_text))
            .unwrap_err()
            .to_string();
        assert!(
            message.contains(location) && message.contains(expected_cause),
            "{message}"
        );
    }
}

/// Asserts that the PO file of `blocks` translates "Bye." as `expected`, and that rewriting it
/// preserves every block and the translation.
#[track_caller]
fn assert_translates_and_preserves(blocks: &[&str], expected: &str) {
    let story = load_with_po(blocks.join("\n")).unwrap();
    assert_eq!(story.translate("Bye.", "pt_br"), expected);
    let po = story.format_po_file("pt_BR");
    for block in blocks {
        assert!(po.contains(&format!("\n{block}")), "{block} in {po}");
    }
    let reloaded_story = load_with_po(&po).unwrap();
    assert_eq!(reloaded_story.translate("Bye.", "pt_br"), expected);
    assert_eq!(reloaded_story.format_po_file("pt_BR"), po);
}

#[test]
fn entry_without_context_or_else_first_translated_entry_is_displayed() {
    let untranslated = "msgctxt \"new\"\nmsgid \"Bye.\"\nmsgstr \"\"\n";
    let formal = "msgctxt \"formal\"\nmsgid \"Bye.\"\nmsgstr \"Adeus.\"\n";
    let informal = "msgctxt \"informal\"\nmsgid \"Bye.\"\nmsgstr \"Tchau.\"\n";
    let without_context = "msgid \"Bye.\"\nmsgstr \"Até logo.\"\n";
    let obsolete = "#~ msgid \"Bye.\"\n#~ msgstr \"Fui.\"\n";
    let not_header = "#~ msgctxt \"blank\"\n#~ msgid \"\"\n#~ msgstr \"Nada.\"\n";
    assert_translates_and_preserves(&[obsolete, untranslated, formal, informal], "Adeus.");
    assert_translates_and_preserves(&[not_header, formal, without_context], "Até logo.");
    let error = load_with_po([formal, informal, formal].join("\n")).unwrap_err();
    let message = error.to_string();
    assert!(
        message.contains(":9:1") && message.contains("twice"),
        "{message}"
    );
}

#[test]
fn plural_entry_displays_its_first_form() {
    let blocks = [
        "msgid \"Bye.\"\nmsgid_plural \"Bye, all.\"\nmsgstr[0] \"Tchau.\"\nmsgstr[1] \"Tchau, gente.\"\n",
        "#~ msgid \"Bee\"\n#~ msgid_plural \"Bees\"\n#~ msgstr[0] \"\"\n#~ msgstr[1] \"Abelhas\"\n",
    ];
    assert_translates_and_preserves(&blocks, "Tchau.");
}

#[test]
fn bears_spanish_translation_is_complete() {
    let story = load_built_in_story("bears");
    let po = story.format_po_file("es");
    assert!(po.contains("model-translated"));
    assert_eq!(po.matches("msgstr \"\"\n").count(), 1, "{po}");
    assert!(!po.contains("#~") && !po.contains("fuzzy"), "{po}");
}
