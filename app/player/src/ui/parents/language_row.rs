//! The settings row that lists the languages.

use picnic_compiler::catalogues::iter_built_in_languages;
use picnic_locale::{find_best_language, format_language_name, format_language_tag, tr};

use super::page::{Control, Row};
use crate::input::ButtonId;
use crate::session::{AppTexts, Settings, StoryCatalog};

/// Returns the tags of the app's languages, the stories' and the chosen one, in order.
pub(super) fn list_language_tags(catalog: &StoryCatalog, settings: &Settings) -> Vec<String> {
    let stories = || catalog.config.stories.iter().map(|entry| &entry.story);
    let codes = stories().flat_map(|story| story.iter_caption_languages());
    let codes = codes.chain(iter_built_in_languages());
    let mut tags: Vec<_> = (codes.chain([settings.language.as_str()]))
        .filter(|code| ![Settings::DEVICE_LANGUAGE, Settings::AS_WRITTEN].contains(code))
        .map(format_language_tag)
        .collect();
    tags.sort();
    tags.dedup();
    // A story that does not state its language may have a translation with the default's code.
    if stories().any(|story| story.has_language(&story.language)) {
        tags.push(Settings::AS_WRITTEN.into());
    }
    tags
}

pub(super) fn describe_languages(
    catalog: &StoryCatalog,
    settings: &Settings,
    texts: &AppTexts,
) -> Row {
    let tags = list_language_tags(catalog, settings);
    let candidates: Vec<_> = tags.iter().map(String::as_str).collect();
    let mut preferences = catalog.list_preferred_languages(settings);
    preferences.push(&catalog.current_story().story.language);
    if settings.language == Settings::AS_WRITTEN {
        preferences.insert(0, Settings::AS_WRITTEN);
    }
    let selected_tag = find_best_language(&preferences, &candidates);
    let options = candidates.iter().enumerate().map(|(index, &tag)| {
        let name = match tag {
            Settings::AS_WRITTEN => tr!(texts, "As written"),
            _ => format_language_name(tag),
        };
        Control::new(ButtonId::Language(index), name).with_selection(Some(tag) == selected_tag)
    });
    Row::new_options(tr!(texts, "Language"), options)
}
