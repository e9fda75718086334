//! PO file parser. Existing crates do not report error positions.

use std::collections::HashSet;

use picnic_story::Story;
use picnic_story::diagnostic::SourceFile;
use picnic_story::model::{PoEntry, Translation};
use picnic_story::ron_text::normalize_source;

use crate::source::charset::Charset;
use crate::source::encoding::find_declared_encoding;
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::po_string::{decode_string, unquote_string};

/// Maximum length of a translation: twice that of a source line.
const MAX_CHARACTERS: usize = 600;

#[derive(Clone, Copy)]
enum Keyword {
    Context,
    Id,
    PluralId,
    Text,
    PluralText(usize),
}

/// A keyword with its string and continuation strings.
struct Field<'a> {
    keyword: Keyword,
    first_line: SourceSlice<'a>,
    bytes: Vec<u8>,
}

#[derive(Default)]
struct Entry<'a> {
    fields: Vec<Field<'a>>,
    /// Holds the comments and flags until `fields` are decoded into it.
    message: PoEntry,
}

impl Entry<'_> {
    fn last_keyword(&self) -> Option<Keyword> {
        self.fields.last().map(|field| field.keyword)
    }

    fn has_text(&self) -> bool {
        matches!(
            self.last_keyword(),
            Some(Keyword::Text | Keyword::PluralText(_))
        )
    }
}

/// Parses the PO file `source` into `story`. The file stem is the language code.
pub(crate) fn parse_translation<'a>(
    parser: &mut Parser<'a>,
    source: &'a SourceFile,
    story: &mut Story,
) {
    let Some(translation) = parse_po_file(parser, source) else {
        return;
    };
    let file = source.path.rsplit('/').next().unwrap_or_default();
    let code = file[..file.len() - ".po".len()].to_lowercase();
    if story.languages.find_normalized(&code).is_some() {
        parser.reject::<()>(
            SourceSlice(&source.text),
            format!("another translation file has the language code `{code}`"),
        );
    }
    story.languages.intern(&code, translation);
}

pub(crate) fn parse_po_file<'a>(
    parser: &mut Parser<'a>,
    source: &'a SourceFile,
) -> Option<Translation> {
    let mut entries = parse_entries(parser, &source.text)?;
    // Other characters have already been converted to UTF-8, so only in an ASCII file can a string's
    // bytes be in the declared charset.
    let escape_encoding =
        find_declared_encoding(source.text.as_bytes()).filter(|_| source.text.is_ascii());
    let (mut translation, mut keys) = (Translation::default(), HashSet::new());
    entries.sort_by_key(|entry| entry.message.is_obsolete);
    for entry in entries {
        let Some(start) = entry.fields.first().map(|field| field.first_line) else {
            translation.trailing_comments = entry.message.comments;
            continue;
        };
        let Some(message) = decode_entry(parser, entry, escape_encoding) else {
            continue;
        };
        let id = normalize_caption(&message.id);
        let is_duplicate = !keys.insert((id.clone(), message.context.clone()));
        let messages = translation.entries.entry(id).or_default();
        let has_current_entry = messages.first().is_some_and(|first| !first.is_obsolete);
        if message.is_obsolete && (is_duplicate || has_current_entry) {
            translation.superseded.push(message);
        } else if is_duplicate {
            parser.reject::<()>(start, "this `msgid` is in the file twice");
        } else {
            messages.push(message);
        }
    }
    Some(translation)
}

/// Splits `text` into entries. Comments at its end form an entry with no fields.
fn parse_entries<'a>(parser: &mut Parser<'a>, text: &'a str) -> Option<Vec<Entry<'a>>> {
    let (mut entries, mut entry) = (Vec::new(), Entry::default());
    for full_line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let obsolete_text = full_line
            .strip_prefix("#~")
            .filter(|line| !line.starts_with('|'));
        let line = obsolete_text.map_or(full_line, str::trim_start);
        if entry.has_text() && !line.starts_with('"') && !line.starts_with("msgstr") {
            entries.push(std::mem::take(&mut entry));
        }
        entry.message.is_obsolete |= obsolete_text.is_some();
        if let Err(error_message) = parse_line(&mut entry, line) {
            return parser.reject(SourceSlice(line), error_message);
        }
    }
    if let Some(field) = entry.fields.first().filter(|_| !entry.has_text()) {
        return parser.reject(field.first_line, "this entry has no `msgstr`");
    }
    entries.push(entry);
    Some(entries)
}

fn parse_line<'a>(entry: &mut Entry<'a>, line: &'a str) -> Result<(), String> {
    if let Some(comment) = line.strip_prefix('#') {
        entry.message.is_fuzzy |= comment.starts_with(',') && comment.contains("fuzzy");
        entry.message.comments.push(line.to_owned());
        return Ok(());
    }
    if line.is_empty() {
        return Ok(());
    }
    let (name, string) = line.split_at(line.find('"').unwrap_or(line.len()));
    match entry.fields.last_mut() {
        Some(field) if name.is_empty() => field.bytes.extend(unquote_string(string)?),
        _ => entry.fields.push(Field {
            keyword: parse_keyword(name.trim(), entry.last_keyword())?,
            first_line: SourceSlice(line),
            bytes: unquote_string(string)?,
        }),
    }
    Ok(())
}

/// Parses `name`, which must be a keyword that may follow `previous_keyword` in an entry.
fn parse_keyword(name: &str, previous_keyword: Option<Keyword>) -> Result<Keyword, String> {
    let expect_plural_text = |index: usize| match format!("msgstr[{index}]") {
        expected_name if expected_name == name => Ok(Keyword::PluralText(index)),
        expected_name => Err(format!("expected `{expected_name} \"...\"`")),
    };
    match (previous_keyword, name) {
        (None, "msgctxt") => Ok(Keyword::Context),
        (None | Some(Keyword::Context), "msgid") => Ok(Keyword::Id),
        (Some(Keyword::Id), "msgid_plural") => Ok(Keyword::PluralId),
        (Some(Keyword::Id), "msgstr") => Ok(Keyword::Text),
        (Some(Keyword::Id), _) => Err("expected `msgstr \"...\"`".into()),
        (Some(Keyword::PluralId), _) => expect_plural_text(0),
        (Some(Keyword::PluralText(index)), _) => expect_plural_text(index + 1),
        _ => Err("expected `msgid \"...\"`".into()),
    }
}

fn decode_entry(
    parser: &mut Parser,
    entry: Entry,
    escape_encoding: Option<Charset>,
) -> Option<PoEntry> {
    let mut message = entry.message;
    for field in &entry.fields {
        let text = match decode_string(&field.bytes, escape_encoding) {
            Ok(text) => text,
            Err(error_message) => return parser.reject(field.first_line, error_message),
        };
        match field.keyword {
            Keyword::Context => message.context = Some(text),
            Keyword::Id => message.id = text,
            Keyword::PluralId => message.plural_id = Some(text),
            Keyword::Text | Keyword::PluralText(0) => {
                message.origin = parser.get_span(field.first_line);
                message.text = text;
            }
            Keyword::PluralText(_) => message.plural_texts.push(text),
        }
    }
    let character_count = message.text.chars().count();
    if !message.id.is_empty() && character_count > MAX_CHARACTERS {
        let error_message = format!(
            "a translation may have at most {MAX_CHARACTERS} characters; found {character_count}"
        );
        return parser.reject(entry.fields[0].first_line, error_message);
    }
    message.caption = normalize_caption(&message.text);
    Some(message)
}

/// Normalises `text` like a source line, and replaces control characters other than tabs and line
/// feeds with spaces.
fn normalize_caption(text: &str) -> String {
    let is_unprintable = |character: char| character.is_control() && !"\t\n".contains(character);
    normalize_source(&text.replace(is_unprintable, " "))
}
