//! A story's own language, its built-in lines, and the app's texts that it supplies.

use picnic_compiler::catalogues::{create_localizer, list_app_languages, list_app_texts};
use picnic_compiler::compile_story;
use picnic_locale::tr;
use picnic_story::model::StockLine;
use picnic_story::{Story, THE_END};

/// Compiles a story whose one line is "Hej!". `po_files` has a code and a content for each file.
fn compile_in_language(language: &str, po_files: &[(&str, &str)]) -> Story {
    let story = format!(
        r#"(version: 1, title: "Small", mat: "meadow", language: "{language}", spots: {{here: (0, 0)}},
        characters: {{SadAnn: (toy: rabbit, at: here)}}, arcs: {{Shake: (steps: [Say(SadAnn, "Hej!")])}})"#
    );
    let paths: Vec<_> = po_files
        .iter()
        .map(|file| format!("languages/{}.po", file.0))
        .collect();
    let files = paths
        .iter()
        .zip(po_files)
        .map(|(path, file)| (&**path, file.1.as_bytes()));
    compile_story("small", files.chain([("story.ron", story.as_bytes())])).unwrap()
}

fn get_tap_hint(story: &Story) -> &str {
    story.line_text(StockLine::Tap.find_line(story).unwrap())
}

#[test]
fn spanish_story_has_no_english_line() {
    for language in ["es", "es-MX"] {
        let story = compile_in_language(language, &[]);
        assert_eq!(get_tap_hint(&story), "¡Dale un toquecito!");
        assert_eq!(story.get_stock_text(THE_END), "Fin");
        let texts = story.list_translatable_texts();
        assert!(
            story.iter_stock_ids().all(|id| !texts.contains(&id)),
            "{texts:?}"
        );
    }
}

#[test]
fn translation_takes_built_in_lines_from_the_app() {
    let po_file = "msgid \"Hej!\"\nmsgstr \"Hi!\"";
    let story = compile_in_language("es", &[("en", po_file), ("fr", po_file)]);
    assert_eq!(
        story.translate(get_tap_hint(&story), "en"),
        "Give it a tap!"
    );
    assert_eq!(story.translate("Fin", "en"), THE_END);
    assert_eq!(story.find_translation("Fin", "fr"), None);

    let po_file = "msgid \"The End\"\nmsgstr \"Colorín colorado\"";
    let story = compile_in_language("en", &[("es_MX", po_file)]);
    let language = story.select_language(&["fr", "es-AR"]);
    assert_eq!(
        story.translate(get_tap_hint(&story), language),
        "¡Dale un toquecito!"
    );
    assert_eq!(story.translate(THE_END, language), "Colorín colorado");
}

#[test]
fn file_for_own_language_rewords_built_in_lines() {
    let template =
        compile_in_language("pl", &[]).format_po_file_with_app_texts("pl", &list_app_texts());
    assert!(!template.contains("Hej!") && template.contains("msgid \"For grown-ups\""));
    let po_file = template.replace("a tap!\"\nmsgstr \"\"", "a tap!\"\nmsgstr \"Dotknij!\"");

    let story = compile_in_language("pl", &[("pl", &po_file)]);
    assert_eq!(get_tap_hint(&story), "Dotknij!");
    assert_eq!(story.languages().count(), 0);
    assert_eq!(
        story.format_po_file_with_app_texts("pl", &list_app_texts()),
        po_file
    );
    assert!(story.format_po_file("de").contains("msgid \"Dotknij!\""));
}

#[test]
fn story_of_unstated_language_keeps_its_english_translation() {
    let story = compile_in_language("en", &[("en", "msgid \"Hej!\"\nmsgstr \"Hi!\"")]);
    assert_eq!(
        story.translate("Hej!", story.select_language(&["en-GB"])),
        "Hi!"
    );
    assert!(
        story
            .format_po_file("en")
            .contains("\nmsgid \"Hej!\"\nmsgstr \"Hi!\"")
    );
}

#[test]
fn story_supplies_app_texts_only_for_a_language_that_the_app_lacks() {
    let po_file = "msgid \"Erase\"\nmsgstr \"Usuń\"\nmsgid \"by {name}\"\nmsgstr \"od {imię}\"";
    // The arc's name happens to be a text of the app.
    let name_file = "msgid \"Shake\"\nmsgstr \"Secouer\"";
    let story = compile_in_language("en", &[("pl", po_file), ("es", po_file), ("fr", name_file)]);
    assert_eq!(list_app_languages(&[&story]), ["en", "es", "pl"]);
    let polish = create_localizer(&[&story], &["fr", "pl-PL", "es"]);
    assert_eq!((&*polish.language, &*tr!(polish, "Erase")), ("pl", "Usuń"));
    assert_eq!(tr!(polish, "by {name}", name = "Ola"), "by Ola");
    assert_eq!(tr!(create_localizer(&[&story], &["es"]), "Erase"), "Borrar");
}

#[test]
fn names_are_translated_where_the_file_has_them() {
    let story = compile_in_language("en", &[("es", "msgid \"Sad ann\"\nmsgstr \"Ana triste\"")]);
    assert_eq!(
        Vec::from_iter(story.list_displayed_names()),
        ["Sad ann", "Shake"]
    );
    assert_eq!(story.translate_name("SadAnn", "es"), "Ana triste");
    assert_eq!(story.translate_name("beach_ball", "es"), "beach ball");
}
