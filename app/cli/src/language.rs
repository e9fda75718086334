//! The `--language` option.

use anyhow::{Context, Result};
use picnic_compiler::catalogues::iter_built_in_languages;
use picnic_locale::{find_best_language, format_language_tag};
use picnic_story::Story;

/// Returns the one of `known_codes` that suits `code`. Otherwise the error lists them.
pub fn resolve_language<'a>(code: &str, known_codes: &[&'a str]) -> Result<&'a str> {
    find_best_language(&[code], known_codes).with_context(|| {
        let mut tags: Vec<_> = known_codes.iter().copied().map(format_language_tag).collect();
        tags.sort();
        tags.dedup();
        format!(
            "--language {code:?} is unknown; expected one of {}. `picnic translate` starts a new translation",
            tags.join(", ")
        )
    })
}

/// Fails unless `code` suits the app's own texts or the captions of one of `stories`.
pub fn validate_language(code: &str, stories: &[&Story]) -> Result<()> {
    let story_codes = stories
        .iter()
        .flat_map(|story| story.iter_caption_languages());
    resolve_language(
        code,
        &Vec::from_iter(story_codes.chain(iter_built_in_languages())),
    )
    .map(drop)
}
