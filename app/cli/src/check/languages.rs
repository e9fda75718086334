//! Checks that a story's texts can be drawn, and that its built-in texts are in its languages.

use std::collections::BTreeMap;

use picnic_analysis::check::{Finding, FindingKind};
use picnic_compiler::catalogues::{is_built_in_language, list_app_texts};
use picnic_locale::fonts::{EXTENDED_FONT, MAIN_FONT, Typeface};
use picnic_locale::{format_language_tag, have_same_placeholders, needs_explicit_word_breaks};
use picnic_story::diagnostic::Span;
use picnic_story::model::PoEntry;
use picnic_story::{FileName, Story};

use super::report::format_count;
use crate::loader::StoryAssets;
use crate::shell;

/// About one row of a speech bubble. A longer run without a break is split at any character.
const MAX_UNBROKEN_CHARACTERS: usize = 30;

/// A displayed text, and a position at or before its source. A name has no position of its own.
type LocatedText = (String, Span);

/// Returns the problems: characters that no font has, and placeholders that a translation changed.
pub fn find_problems(assets: &StoryAssets) -> Vec<Finding> {
    [check_characters(assets), check_placeholders(&assets.story)].concat()
}

/// Returns the notes: built-in texts that are still English, and lines that cannot be wrapped.
pub fn find_notes(story: &Story, story_path: &std::path::Path) -> Vec<Finding> {
    let notes = [
        describe_english_texts(story, story_path),
        check_word_breaks(story),
    ];
    notes.into_iter().flatten().collect()
}

fn list_texts(story: &Story) -> Vec<LocatedText> {
    let lines =
        (story.lines.iter()).map(|(id, line)| (story.line_text(id).to_owned(), line.origin));
    let titles = story.list_translatable_texts().into_iter();
    let titles = titles.filter(|text| story.lines.find(text).is_none());
    let names = titles
        .map(str::to_owned)
        .chain(story.list_displayed_names());
    let mut texts: Vec<_> = lines.chain(names.map(|name| (name, Span::START))).collect();
    let app_ids = list_app_texts().into_iter().map(|entry| entry.id.as_str());
    let source_texts = texts.iter().map(|text| text.0.as_str());
    let ids = source_texts
        .chain(app_ids)
        .chain(story.iter_stock_ids().map(|id| id as &str));
    let find_entries =
        |id| (story.languages.iter()).filter_map(move |(_, file)| file.find_entry(id));
    let translations: Vec<_> = (ids.flat_map(find_entries))
        .map(|entry| (entry.caption.clone(), entry.origin))
        .collect();
    texts.extend(translations);
    texts
}

/// Returns the first occurrence of `character`, in either case, at or after `start`.
fn locate_character(story: &Story, character: char, start: Span) -> Span {
    let is_match = |other: char| other.to_lowercase().eq(character.to_lowercase());
    let find_in_file = |file: u16| {
        let offset = if file == start.file {
            start.start as usize
        } else {
            0
        };
        let text = &story.sources[usize::from(file)].text[offset..];
        let (index, matched_text) = text.match_indices(is_match).next()?;
        Some(Span {
            file,
            start: (offset + index) as u32,
            end: (offset + index + matched_text.len()) as u32,
        })
    };
    (start.file..story.sources.len() as u16)
        .find_map(find_in_file)
        .unwrap_or(start)
}

fn create_problem(
    story: &Story,
    origin: Span,
    kind: FindingKind,
    message: String,
    help: &str,
) -> Finding {
    let reference = FileName {
        origin,
        ..FileName::default()
    };
    Finding::from_file_reference(story, &reference, kind, message, help)
}

/// Returns one finding for each file that has characters that no font draws.
fn check_characters(assets: &StoryAssets) -> Vec<Finding> {
    const MAX_LISTED_CHARACTERS: usize = 12;
    let story = &assets.story;
    let fonts = [MAIN_FONT, EXTENDED_FONT].into_iter();
    let fonts = fonts.chain(assets.fonts.iter().map(|font| &*font.bytes));
    let typefaces: Vec<_> = fonts.flat_map(Typeface::parse).collect();
    let is_missing = |&character: &char| !typefaces.iter().any(|font| font.can_draw(character));
    let mut spans = BTreeMap::new();
    for (text, origin) in list_texts(story) {
        for character in text.chars().filter(is_missing) {
            (spans.entry((origin.file, character)))
                .or_insert_with(|| locate_character(story, character, origin));
        }
    }
    let mut occurrences: Vec<_> = spans.into_iter().map(|(key, span)| (span, key.1)).collect();
    occurrences.sort();
    occurrences.dedup();
    let create_finding = |group: &[(Span, char)]| {
        let describe = |&(span, character): &(Span, char)| {
            let line = span.to_location(&story.sources).line;
            format!(
                "`{character}` (U+{:04X}, line {line})",
                u32::from(character)
            )
        };
        let names: Vec<_> = group
            .iter()
            .take(MAX_LISTED_CHARACTERS)
            .map(describe)
            .collect();
        let mut message = format!("no font can draw {}", names.join(", "));
        if group.len() > names.len() {
            message += &format!(" and {} more", group.len() - names.len());
        }
        let help = "a box would be shown; replace the character, or bring a font that has it, with a row such as `Font: Baloo.ttf`. Colour emoji are not supported";
        create_problem(story, group[0].0, FindingKind::MissingGlyph, message, help)
    };
    (occurrences
        .chunk_by(|a, b| a.0.file == b.0.file)
        .map(create_finding))
    .collect()
}

fn check_placeholders(story: &Story) -> Vec<Finding> {
    let app_texts = list_app_texts();
    let files = story.languages.iter().map(|(_, file)| file);
    let entries = files.flat_map(|file| {
        app_texts
            .iter()
            .filter_map(|text| file.find_entry(&text.id))
    });
    let create_finding = |entry: &PoEntry| {
        let message = format!("the placeholders differ from those of {:?}", entry.id);
        let help = "copy each `{name}` unchanged, in any order; until then the English is shown";
        create_problem(
            story,
            entry.origin,
            FindingKind::MissingTranslation,
            message,
            help,
        )
    };
    (entries.filter(|entry| !have_same_placeholders(&entry.id, &entry.caption)))
        .map(create_finding)
        .collect()
}

fn describe_english_texts(story: &Story, story_path: &std::path::Path) -> Option<Finding> {
    let app_texts = list_app_texts();
    let describe_language = |code: &str| {
        let file = story.find_language(code);
        let is_missing = |id: &str| file.and_then(|file| file.find_entry(id)).is_none();
        let app_count = app_texts.iter().filter(|text| is_missing(&text.id)).count();
        let stock_ids = story
            .iter_stock_ids()
            .filter(|_| story.is_own_language(code));
        let stock_count = stock_ids
            .filter(|id| !story.stock_texts.contains_key(id))
            .count();
        let parts = [(stock_count, "built-in line"), (app_count, "text")];
        let parts: Vec<_> = (parts
            .into_iter()
            .zip([" that the child hears", " for parents"]))
        .filter(|((count, _), _)| *count > 0)
        .map(|((count, noun), suffix)| format_count(count, noun) + suffix)
        .collect();
        // A pack is read-only, so the command names the directory that it was made from.
        let story_path = match story_path.is_file() {
            true => &story_path.with_extension(""),
            false => story_path,
        };
        let file_path = shell::quote_path(&story_path.join(format!("languages/{code}.po")));
        let story_path = shell::quote_path(story_path);
        (!parts.is_empty()).then(|| {
            format!(
                "in `{}`, English is shown for {}\n  = help: run `picnic translate {story_path} {code} --output {file_path}`, and fill in each `msgstr`",
                format_language_tag(code),
                parts.join(" and ")
            )
        })
    };
    let codes = story
        .iter_caption_languages()
        .filter(|code| !is_built_in_language(code));
    let texts: Vec<_> = codes.filter_map(describe_language).collect();
    (!texts.is_empty()).then(|| Finding::from_note(FindingKind::EnglishText, &texts.join("\n  ")))
}

fn check_word_breaks(story: &Story) -> Option<Finding> {
    let (_, origin) = list_texts(story).into_iter().find(|(text, _)| {
        let mut runs = text.split(|character| !needs_explicit_word_breaks(character));
        runs.any(|run| run.chars().count() > MAX_UNBROKEN_CHARACTERS)
    })?;
    let text = format!(
        "word boundaries are not detected in Thai, Lao, Burmese or Khmer, so a caption may wrap inside a word\n --> {}\n  = help: put a space or a zero-width space (U+200B) between words",
        origin.to_location(&story.sources)
    );
    Some(Finding::from_note(FindingKind::NoWordBreaks, &text))
}
