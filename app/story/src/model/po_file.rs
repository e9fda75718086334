//! Writes a translation as a gettext PO file.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use super::{PoEntry, Story, Translation};

const NAME_COMMENT: &str = "#. Optional: a name that parents see.";
const APP_TEXT_COMMENT: &str = "#. Optional: a text of the app, for parents.";
const KIT_TEXT_COMMENT: &str = "#. Optional: a text of the printed kit.";

impl Story {
    /// Formats a PO file of every translatable text, with the existing translations for `language`.
    /// Entries whose source text no longer exists are appended as obsolete.
    pub fn format_po_file(&self, language: &str) -> String {
        self.format_po_file_with_app_texts(language, &[])
    }

    /// Like [`Story::format_po_file`], with an entry for the `msgid` of each of `app_texts`.
    pub fn format_po_file_with_app_texts(&self, language: &str, app_texts: &[&PoEntry]) -> String {
        let (empty, mut output) = (Translation::default(), String::new());
        let translation = self.find_language(language).unwrap_or(&empty);
        let entries = &translation.entries;
        let header = PoEntry {
            text: format!(
                "Project-Id-Version: {}\nLanguage: {language}\nMIME-Version: 1.0\n\
                 Content-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n",
                self.title
            ),
            ..PoEntry::default()
        };
        let is_header = |message: &&PoEntry| message.id.is_empty() && message.context.is_none();
        let existing_header = entries.values().flatten().find(is_header);
        write_header(&mut output, existing_header.unwrap_or(&header));
        let (mut written_ids, untranslated) = (HashSet::new(), vec![PoEntry::default()]);
        for (source_text, generated_comments) in self.list_po_texts(language, app_texts) {
            let messages = entries.get(&source_text).unwrap_or(&untranslated);
            if !written_ids.insert(source_text.clone()) {
                continue;
            }
            for message in messages {
                let comments = (message.comments.iter()).filter(|comment| {
                    !self.is_generated_comment(comment) && !generated_comments.contains(comment)
                });
                let comments = comments.chain(&generated_comments);
                write_entry(&mut output, "", comments, &source_text, message);
            }
        }
        let unused_messages = (entries.iter())
            .filter(|(id, _)| !written_ids.contains(id.as_str()))
            .flat_map(|(_, messages)| messages)
            .filter(|message| !is_header(message));
        for message in unused_messages.chain(&translation.superseded) {
            let comments = || {
                message
                    .comments
                    .iter()
                    .filter(|comment| !self.is_generated_comment(comment))
            };
            let has_text = message.iter_texts().any(|text| !text.is_empty());
            if has_text || comments().next().is_some() {
                write_entry(&mut output, "#~ ", comments(), &message.id, message);
            }
        }
        if !translation.trailing_comments.is_empty() {
            _ = writeln!(output, "\n{}", translation.trailing_comments.join("\n"));
        }
        output
    }

    /// Lists each `msgid` of the file for `language`, with its generated comments.
    fn list_po_texts(&self, language: &str, app_texts: &[&PoEntry]) -> Vec<(String, Vec<String>)> {
        let mut texts = Vec::new();
        if self.is_own_language(language) && !self.has_language(language) {
            texts.extend(self.iter_stock_ids().map(|id| (id.to_owned(), Vec::new())));
        } else {
            let mut speakers: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for utterance in self.list_utterances() {
                let names = speakers.entry(self.line_text(utterance.line)).or_default();
                names.push(self.objects.name(utterance.speaker));
            }
            for text in self.list_translatable_texts() {
                let comment = (speakers.get(text)).map(|names| format!("#. {}", names.join(", ")));
                texts.push((text.to_owned(), Vec::from_iter(comment)));
            }
            let names = self.list_displayed_names().into_iter();
            texts.extend(names.map(|name| (name, vec![NAME_COMMENT.to_owned()])));
        }
        texts.extend(app_texts.iter().map(|entry| {
            let notes = entry.comments.iter().filter(|line| line.starts_with("#."));
            let comment = match entry.is_used_by("print") {
                true => KIT_TEXT_COMMENT,
                false => APP_TEXT_COMMENT,
            };
            let comments = [comment.to_owned()].into_iter();
            (entry.id.clone(), comments.chain(notes.cloned()).collect())
        }));
        texts
    }

    /// Returns true if `comment` says what kind of text an entry is, or only lists its speakers.
    fn is_generated_comment(&self, comment: &str) -> bool {
        let is_object = |name| self.objects.find(name).is_some();
        [NAME_COMMENT, APP_TEXT_COMMENT, KIT_TEXT_COMMENT].contains(&comment)
            || (comment.strip_prefix("#. ")).is_some_and(|names| names.split(", ").all(is_object))
    }
}

fn quote_po_string(text: &str) -> String {
    let mut output = String::from('"');
    for character in text.chars() {
        match character {
            '\\' | '"' | '\n' | '\t' | '\r' => output.extend(character.escape_default()),
            _ if character.is_ascii_control() => _ = write!(output, "\\{:03o}", character as u8),
            _ => output.push(character),
        }
    }
    output + "\""
}

fn write_header(output: &mut String, header: &PoEntry) {
    // The output is always UTF-8, regardless of the input encoding.
    const CONTENT_TYPE: &str = "Content-Type: text/plain; charset=UTF-8";
    output.extend(header.comments.iter().map(|comment| format!("{comment}\n")));
    output.push_str("msgid \"\"\nmsgstr \"\"\n");
    let mut fields: Vec<_> = header.text.lines().collect();
    let is_content_type = |field: &str| field.to_ascii_lowercase().starts_with("content-type:");
    match fields.iter_mut().find(|field| is_content_type(field)) {
        Some(field) => *field = CONTENT_TYPE,
        None => fields.push(CONTENT_TYPE),
    }
    for field in fields {
        _ = writeln!(output, "{}", quote_po_string(&format!("{field}\n")));
    }
}

fn write_entry<'a>(
    output: &mut String,
    prefix: &str,
    comments: impl Iterator<Item = &'a String>,
    source_text: &str,
    message: &PoEntry,
) {
    output.push('\n');
    let mut comments: Vec<_> = comments.collect();
    // References, free comments, extracted comments, flags, and then the previous `msgid`.
    comments.sort_by_key(|comment| match comment.as_bytes() {
        [_, b':', ..] => 0,
        [_, b'.', ..] => 2,
        [_, b',', ..] => 3,
        [_, b'|' | b'~', ..] => 4,
        _ => 1,
    });
    for comment in comments {
        // A previous `msgid` is marked obsolete exactly when its entry is.
        _ = match comment.strip_prefix("#|").or(comment.strip_prefix("#~|")) {
            Some(previous) if prefix.is_empty() => writeln!(output, "#|{previous}"),
            Some(previous) => writeln!(output, "#~|{previous}"),
            None => writeln!(output, "{comment}"),
        };
    }
    let mut write_field = |keyword: &str, text: &str| {
        _ = writeln!(output, "{prefix}{keyword} {}", quote_po_string(text));
    };
    if let Some(context) = &message.context {
        write_field("msgctxt", context);
    }
    write_field("msgid", source_text);
    let Some(plural_id) = &message.plural_id else {
        return write_field("msgstr", &message.text);
    };
    write_field("msgid_plural", plural_id);
    for (index, text) in message.iter_texts().enumerate() {
        write_field(&format!("msgstr[{index}]"), text);
    }
}
