//! Translations, stored as gettext PO files.

use std::collections::{BTreeMap, HashSet};

use picnic_locale::{find_best_language, is_same_language};

use super::Story;
use crate::diagnostic::Span;

/// The caption shown when a story ends. It is translated with the lines.
pub const THE_END: &str = "The End";

/// The contents of one PO file.
#[derive(Debug, Default)]
pub struct Translation {
    /// The entries of each `msgid`, one per `msgctxt`, in file order. The header's key is empty.
    pub entries: BTreeMap<String, Vec<PoEntry>>,
    /// Obsolete entries whose `msgid` is also in `entries`.
    pub superseded: Vec<PoEntry>,
    /// Comments after the last entry.
    pub trailing_comments: Vec<String>,
    /// The app's translations of the story's built-in lines, for those that `entries` lacks.
    pub stock_texts: BTreeMap<String, &'static str>,
    /// True if the file is in the story's own language, and holds only built-in texts.
    pub is_rewording: bool,
}

impl Translation {
    /// Returns the displayed entry for `id`: the one without a `msgctxt`, or else the first.
    pub fn find_entry(&self, id: &str) -> Option<&PoEntry> {
        (self.entries.get(id)?.iter())
            .filter(|entry| !entry.is_fuzzy && !entry.text.is_empty())
            .min_by_key(|entry| entry.context.is_some())
    }
}

/// One entry, with everything that is needed to write it back.
#[derive(Debug, Default)]
pub struct PoEntry {
    /// The `msgctxt`, if any.
    pub context: Option<String>,
    /// The `msgid`.
    pub id: String,
    /// The `msgid_plural`, if any.
    pub plural_id: Option<String>,
    /// The `msgstr`, or `msgstr[0]` if there is a `plural_id`.
    pub text: String,
    /// The forms from `msgstr[1]` on. A line has no count, so they are never displayed.
    pub plural_texts: Vec<String>,
    /// `text` with plain spaces, for display.
    pub caption: String,
    /// True if the entry has the `fuzzy` flag. Such entries are not displayed.
    pub is_fuzzy: bool,
    /// True if the entry is commented out with `#~`.
    pub is_obsolete: bool,
    /// Comments and flags of every kind, each with its `#`.
    pub comments: Vec<String>,
    /// The first row of the `msgstr`.
    pub origin: Span,
}

impl PoEntry {
    /// Returns true if a `#:` comment names `component`.
    pub fn is_used_by(&self, component: &str) -> bool {
        let references = (self.comments.iter()).filter_map(|line| line.strip_prefix("#:"));
        (references.flat_map(str::split_whitespace)).any(|name| name == component)
    }

    /// Yields the `msgstr`, or every plural form.
    pub(super) fn iter_texts(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.text).chain(&self.plural_texts)
    }
}

impl Story {
    /// Yields the lower-case codes of the story's translations.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        let translations = self.languages.iter().filter(|(_, file)| !file.is_rewording);
        translations.map(|(id, _)| self.languages.name(id))
    }

    /// Translates `source_text` (a line, a title or a name) into `language`. Returns it
    /// unchanged if there is no translation.
    pub fn translate<'a>(&'a self, source_text: &'a str, language: &str) -> &'a str {
        self.find_translation(source_text, language)
            .unwrap_or(source_text)
    }

    /// Returns the translation of `source_text` into `language`, if there is one.
    pub fn find_translation(&self, source_text: &str, language: &str) -> Option<&str> {
        let translation = self
            .find_language(language)
            .filter(|file| !file.is_rewording)?;
        (translation
            .find_entry(source_text)
            .map(|entry| &*entry.caption))
        .or_else(|| translation.stock_texts.get(source_text).copied())
    }

    /// Lists every displayed text once.
    pub fn list_translatable_texts(&self) -> Vec<&str> {
        let lines = self
            .list_utterances()
            .into_iter()
            .map(|utterance| self.line_text(utterance.line));
        let episodes = (self.library().scenes.iter()).filter_map(|scene| scene.episode.as_deref());
        let texts = [&self.title, self.get_stock_text(THE_END)]
            .into_iter()
            .chain(episodes)
            .chain(self.iter_sticker_titles(true))
            .chain(lines);
        let mut unique_texts = HashSet::from([""]);
        texts.filter(|text| unique_texts.insert(*text)).collect()
    }

    /// Yields the titles of the stickers that the story declares, or of its default stickers.
    pub(super) fn iter_sticker_titles(&self, is_declared: bool) -> impl Iterator<Item = &str> {
        let stickers = self.stickers.iter().map(|(_, sticker)| sticker);
        (stickers.filter(move |sticker| sticker.origin.is_some() == is_declared))
            .map(|sticker| sticker.title.as_str())
    }

    /// Returns true if the story has a translation for `code`, ignoring case and punctuation.
    pub fn has_language(&self, code: &str) -> bool {
        (self.find_language(code)).is_some_and(|file| !file.is_rewording)
    }

    /// Returns true if `code` is the language that the story is written in.
    pub fn is_own_language(&self, code: &str) -> bool {
        is_same_language(&self.language, code)
    }

    /// Yields the story's own language, and then those of its translations.
    pub fn iter_caption_languages(&self) -> impl Iterator<Item = &str> {
        [self.language.as_str()].into_iter().chain(self.languages())
    }

    /// Returns the caption language that best suits `preferences`, or else the story's own.
    pub fn select_language(&self, preferences: &[impl AsRef<str>]) -> &str {
        let candidates: Vec<_> = self.iter_caption_languages().collect();
        find_best_language(preferences, &candidates).unwrap_or(&self.language)
    }

    /// Returns the PO file for `language`.
    pub fn find_language(&self, language: &str) -> Option<&Translation> {
        Some(&self.languages[self.languages.find_normalized(language)?])
    }
}
