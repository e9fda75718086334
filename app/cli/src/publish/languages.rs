//! The languages that a site's page is shown in.

use picnic_compiler::catalogues::{create_localizer, list_app_languages, list_app_texts};
use picnic_locale::Localizer;
use picnic_story::Story;
use serde_json::Value;

/// Returns the app's texts in each language that it or one of `stories` has.
pub fn list_localizers(stories: &[&Story]) -> Vec<Localizer> {
    let codes = list_app_languages(stories).into_iter();
    codes
        .map(|code| create_localizer(stories, &[code]))
        .collect()
}

/// Returns `BuildManifest.texts` of web/src/manifest.d.ts.
pub fn collect_page_texts(localizers: &[Localizer]) -> Value {
    let mut entries = list_app_texts();
    entries.retain(|entry| entry.is_used_by("page"));
    let collect_texts = |Localizer { language, texts }: &Localizer| {
        let translations = (entries.iter())
            .filter_map(|entry| Some((entry.id.clone(), texts.get(&*entry.id)?.clone())));
        (language.clone(), Value::from_iter(translations))
    };
    localizers.iter().map(collect_texts).collect()
}
