//! Passes that read the main file's fields: title, mat, music, language, fonts and cover.

use picnic_story::diagnostic::Span;
use picnic_story::{FileName, Story};

use crate::lower::intern_music;
use crate::source::STORY_VERSION;
use crate::syntax::ast::File;
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::parse_names;

const MAX_COVER_OBJECTS: usize = 3;
const MAX_TITLE_LENGTH: usize = 120;
const MAX_FONTS: usize = 4;
pub(crate) const DEFAULT_MAT: &str = "meadow";
const DEFAULT_LANGUAGE: &str = "en";

/// The languages that a story may state by name instead of by code.
const LANGUAGE_NAMES: [(&str, &str); 24] = [
    ("arabic", "ar"),
    ("chinese", "zh"),
    ("czech", "cs"),
    ("danish", "da"),
    ("dutch", "nl"),
    ("english", "en"),
    ("finnish", "fi"),
    ("french", "fr"),
    ("german", "de"),
    ("greek", "el"),
    ("hebrew", "he"),
    ("hindi", "hi"),
    ("hungarian", "hu"),
    ("italian", "it"),
    ("japanese", "ja"),
    ("korean", "ko"),
    ("norwegian", "no"),
    ("polish", "pl"),
    ("portuguese", "pt"),
    ("russian", "ru"),
    ("spanish", "es"),
    ("swedish", "sv"),
    ("turkish", "tr"),
    ("ukrainian", "uk"),
];

pub(super) fn lower_header<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let (main_file, other_files) = (&files[0], &files[1..]);
    let main_name = if main_file.is_play {
        "story.txt"
    } else {
        "story.ron"
    };
    let version = format!("version: {STORY_VERSION},");
    let required_fields = match main_file.is_play {
        true => vec![(main_file.title, "Title: My Story")],
        false => vec![
            (main_file.version, version.as_str()),
            (main_file.title, "title: \"My Story\","),
            (main_file.mat, "mat: \"meadow\","),
        ],
    };
    for (_, example) in required_fields
        .into_iter()
        .filter(|entry| entry.0.is_none())
    {
        parser.report_error(
            Span::START,
            format!("`{main_name}` needs a line such as `{example}`"),
            None,
        );
    }
    story.title =
        (main_file.title.and_then(|slice| parse_title(parser, slice))).unwrap_or_default();
    story.mat = match main_file.mat {
        Some(slice) => parser.parse_file_name(slice),
        None => FileName {
            name: DEFAULT_MAT.to_owned(),
            origin: Span::START,
        },
    };
    story.initial_music = main_file.music.map(|slice| {
        let file = parser.parse_file_name(slice);
        intern_music(parser, file)
    });
    let language = main_file
        .language
        .and_then(|slice| parse_language(parser, slice));
    story.language = language.unwrap_or(DEFAULT_LANGUAGE.to_owned());
    for (&slice, count) in files.iter().flat_map(|file| &file.fonts).zip(1..) {
        if count == MAX_FONTS + 1 {
            parser.reject::<()>(slice, format!("a story may have at most {MAX_FONTS} fonts"));
        }
        story.fonts.push(parser.parse_file_name(slice));
    }
    let misplaced_fields = (other_files.iter()).flat_map(|file| {
        [
            file.title,
            file.mat,
            file.music,
            file.language,
            file.cover,
            file.priority,
        ]
    });
    for misplaced_field in misplaced_fields.flatten() {
        parser.reject::<()>(
            misplaced_field,
            format!("this field belongs in `{main_name}`"),
        );
    }
}

fn parse_title<'a>(parser: &mut Parser<'a>, slice: SourceSlice<'a>) -> Option<String> {
    let title = parser.parse_text(slice)?;
    let length = title.chars().count();
    if length > MAX_TITLE_LENGTH || title.contains(char::is_control) {
        let message = format!(
            "a title must be one line of at most {MAX_TITLE_LENGTH} characters, with no control characters; found {length} characters"
        );
        return parser.reject(slice, message);
    }
    Some(title)
}

/// Parses a language's English name or its code, and returns the code in lower case.
fn parse_language<'a>(parser: &mut Parser<'a>, slice: SourceSlice<'a>) -> Option<String> {
    let text = parser
        .parse_text(slice)?
        .to_ascii_lowercase()
        .replace('_', "-");
    if let Some((_, code)) = LANGUAGE_NAMES.iter().find(|entry| entry.0 == text) {
        return Some((*code).to_owned());
    }
    let is_subtag = |(index, subtag): (usize, &str)| {
        (2..=if index == 0 { 3 } else { 8 }).contains(&subtag.len())
            && subtag.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    if text.split('-').enumerate().all(is_subtag) {
        return Some(text);
    }
    parser.reject(
        slice,
        "expected a language code, such as `en`, `pl` or `pt-BR`",
    )
}

pub(super) fn resolve_cover<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let names = (files[0].cover.and_then(|slice| parse_names(parser, slice))).unwrap_or_default();
    if let Some(&name) = names.get(MAX_COVER_OBJECTS) {
        let message = format!(
            "a cover may have at most {MAX_COVER_OBJECTS} characters and props; found {}",
            names.len()
        );
        parser.reject::<()>(name, message);
    }
    let resolve_object = |name| parser.resolve_name(name, "character or prop", &story.objects);
    story.cover = names.into_iter().filter_map(resolve_object).collect();
}
