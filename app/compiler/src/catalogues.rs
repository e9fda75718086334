//! The app's own texts: its catalogues, and the stories' translations of those that it lacks.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use picnic_locale::{
    CATALOGUES, Localizer, SOURCE_LANGUAGE, find_best_language, format_language_tag,
    have_same_placeholders,
};
use picnic_story::Story;
use picnic_story::diagnostic::SourceFile;
use picnic_story::model::{PoEntry, Translation};

use crate::syntax::parser::Parser;
use crate::syntax::po_file::parse_po_file;

/// The references of the texts that are chosen at run time. The others are `story` and `ios`.
const APP_COMPONENTS: [&str; 3] = ["player", "page", "print"];

static PARSED_CATALOGUES: LazyLock<BTreeMap<&str, Translation>> = LazyLock::new(|| {
    let parse = |&(code, text): &(&'static str, &str)| {
        let sources = [SourceFile {
            path: format!("{code}.po"),
            text: text.to_owned(),
        }];
        let mut parser = Parser::new(&sources);
        let translation = parse_po_file(&mut parser, &sources[0]).unwrap_or_default();
        (parser.abort_if_errors()).expect("a built-in catalogue is a valid PO file");
        (code, translation)
    };
    CATALOGUES.iter().map(parse).collect()
});

/// Yields the languages of the app's own texts.
pub fn iter_built_in_languages<'a>() -> impl Iterator<Item = &'a str> {
    [SOURCE_LANGUAGE]
        .into_iter()
        .chain(CATALOGUES.iter().map(|entry| entry.0))
}

/// Returns true if the app has its own texts for a reader of `language`.
pub fn is_built_in_language(language: &str) -> bool {
    find_best_language(&[language], &Vec::from_iter(iter_built_in_languages())).is_some()
}

/// Returns the catalogue for a reader of `language`. English has none.
pub fn find_catalogue(language: &str) -> Option<&'static Translation> {
    let code = find_best_language(&[language], &Vec::from_iter(iter_built_in_languages()))?;
    (code != SOURCE_LANGUAGE).then(|| &PARSED_CATALOGUES[code])
}

/// Lists the texts that a story's translation can supply, in the order of the first catalogue. Every
/// catalogue has all of them.
pub fn list_app_texts() -> Vec<&'static PoEntry> {
    let entries = PARSED_CATALOGUES[CATALOGUES[0].0]
        .entries
        .values()
        .flatten();
    let is_app_text = |entry: &&PoEntry| APP_COMPONENTS.iter().any(|name| entry.is_used_by(name));
    let mut texts: Vec<_> = entries.filter(is_app_text).collect();
    texts.sort_by_key(|entry| entry.origin);
    texts
}

/// Yields each app text that `translation` has with the right placeholders.
fn iter_supplied_texts(translation: &Translation) -> impl Iterator<Item = (&'static str, String)> {
    list_app_texts()
        .into_iter()
        .filter_map(|PoEntry { id, .. }| {
            let text = &translation.find_entry(id)?.caption;
            have_same_placeholders(id, text).then(|| (id.as_str(), text.clone()))
        })
}

/// Lists the app's languages, and then those for which one of `stories` supplies any app text.
pub fn list_app_languages<'a>(stories: &[&'a Story]) -> Vec<&'a str> {
    let mut codes = Vec::from_iter(iter_built_in_languages());
    for story in stories {
        // A line or a name may happen to equal a text of the app.
        let is_story_text =
            |id| story.lines.find(id).is_some() || story.list_displayed_names().contains(id);
        for (id, translation) in story.languages.iter() {
            let code = story.languages.name(id);
            let is_new = !is_built_in_language(code) && !codes.contains(&code);
            if is_new && iter_supplied_texts(translation).any(|(id, _)| !is_story_text(id)) {
                codes.push(code);
            }
        }
    }
    codes
}

/// Returns the app's texts in the first of `preferences` that the app or one of `stories` has, or
/// else in English. A story cannot reword a language that the app has.
pub fn create_localizer(stories: &[&Story], preferences: &[impl AsRef<str>]) -> Localizer {
    let code = find_best_language(preferences, &list_app_languages(stories));
    let Some(code) = code.filter(|&code| code != SOURCE_LANGUAGE) else {
        return Localizer::default();
    };
    // Later texts replace earlier ones, so the first story comes last.
    let supplied = stories
        .iter()
        .rev()
        .filter_map(|story| story.find_language(code));
    let translations = supplied.chain(find_catalogue(code));
    Localizer {
        language: format_language_tag(code),
        texts: translations.flat_map(iter_supplied_texts).collect(),
    }
}
