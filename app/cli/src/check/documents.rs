//! Finds documents that look like part of a story, and that the loader does not read.

use std::collections::BTreeSet;

use picnic_analysis::check::{Finding, FindingKind};
use picnic_assets::AssetSource;
use picnic_assets::file_names::{is_documentation, split_name};
use picnic_compiler::{MAX_FILE_BYTES, is_story_file};

use super::FileFindings;
use crate::loader::StorySource;

const WORD_PROCESSOR_EXTENSIONS: [&str; 11] = [
    "doc", "docm", "docx", "fdx", "fodt", "gdoc", "odt", "pages", "rtf", "rtfd", "wps",
];
/// Extensions that count as documents only in `dialogues/` and `languages/`.
const OTHER_DOCUMENT_EXTENSIONS: [&str; 13] = [
    "", "csv", "fountain", "htm", "html", "markdown", "md", "ods", "pdf", "po", "text", "txt",
    "xlsx",
];
/// On macOS, documents of these types may be directories.
const BUNDLE_SUFFIXES: [&str; 2] = [".pages/", ".rtfd/"];
const SAVE_AS_DIALOGUE_HELP: &str =
    "save it as plain text in `dialogues/`, with a name that ends in `.txt`";

/// Returns a finding for each unloaded document: a problem if the path suggests that the document
/// belongs to the story, otherwise a note.
pub(super) fn find_ignored_documents(source: &StorySource) -> FileFindings {
    let mut documents = FileFindings::default();
    let story_paths = source.paths().filter(|path| is_story_file(path));
    let loaded_names: BTreeSet<_> = story_paths.map(remove_extensions).collect();
    let other_paths = source.paths().filter(|path| !is_story_file(path));
    for path in other_paths.map(get_document_path).collect::<BTreeSet<_>>() {
        let Some((is_problem, help)) = classify_document(source, path) else {
            continue;
        };
        let message = format!(
            "{}/{path} is not read as part of the story\n  = help: {help}",
            source.name()
        );
        // A story file of the same name was probably exported from this document.
        if is_problem && !loaded_names.contains(&remove_extensions(path)) {
            let message =
                format!("{message}; if the file is unrelated, move it out of the story directory");
            (documents.problems).push(Finding::from_error(FindingKind::IgnoredDocument, &message));
        } else {
            (documents.notes).push(Finding::from_note(FindingKind::IgnoredDocument, &message));
        }
    }
    documents
}

/// Returns true if [`find_ignored_documents`] reports the unloaded file at `path`.
pub fn is_ignored_document(source: &StorySource, path: &str) -> bool {
    !is_story_file(path) && classify_document(source, get_document_path(path)).is_some()
}

/// Returns `(is_problem, help)` for the file at `path`, or `None` if it is not a document.
fn classify_document(source: &StorySource, path: &str) -> Option<(bool, String)> {
    let (stem, extension) = split_name(path);
    let is_system_file = stem.starts_with("~$") || !picnic_assets::pack::is_packable_path(path);
    if is_system_file || is_documentation(path) {
        return None;
    }
    let is_word_processed = WORD_PROCESSOR_EXTENSIONS.contains(&&*extension);
    let is_document = is_word_processed || OTHER_DOCUMENT_EXTENSIONS.contains(&&*extension);
    let directory = path
        .split_once('/')
        .map(|(top_directory, _)| top_directory.to_lowercase());
    let inner_extension = stem.rsplit_once('.').map(|(_, inner_suffix)| inner_suffix);
    Some(match (directory.as_deref(), inner_extension) {
        _ if !is_document => return None,
        (_, Some(inner_suffix @ ("ron" | "po"))) => (
            true,
            format!("save it as plain text, with a name that ends in `.{inner_suffix}`"),
        ),
        (Some("languages"), _) => (
            true,
            "a translation is a PO file in `languages/`, which `picnic translate` writes".into(),
        ),
        (directory, _) if extension == "po" => (
            matches!(directory, None | Some("dialogues" | "language")),
            "move it into `languages/`".into(),
        ),
        (Some("dialogues"), _) => (true, SAVE_AS_DIALOGUE_HELP.into()),
        (directory, _) if is_word_processed || has_dialogue_heading(source, path) => (
            matches!(directory, Some("arcs" | "dialog" | "dialogs" | "dialogue"))
                || directory.is_none() && !is_word_processed,
            SAVE_AS_DIALOGUE_HELP.into(),
        ),
        _ => return None,
    })
}

fn has_dialogue_heading(source: &StorySource, path: &str) -> bool {
    let bytes = source.read(path, MAX_FILE_BYTES).unwrap_or_default();
    // Dropping these bytes leaves the ASCII of any encoding, including UTF-16.
    let ascii_bytes = bytes.iter().filter(|&&byte| byte != 0 && byte.is_ascii());
    let text: String = ascii_bytes
        .map(|byte| char::from(byte.to_ascii_lowercase()))
        .collect();
    text.lines()
        .any(|line| line.trim_start().starts_with("dialogue:"))
}

/// Returns the path of the bundle that holds `path`, or else `path`.
fn get_document_path(path: &str) -> &str {
    let lowercase_path = path.to_ascii_lowercase();
    let find_end = |suffix: &&str| Some(lowercase_path.find(suffix)? + suffix.len() - 1);
    &path[..BUNDLE_SUFFIXES
        .iter()
        .find_map(find_end)
        .unwrap_or(path.len())]
}

fn remove_extensions(path: &str) -> String {
    let name_start = path.rfind('/').map_or(0, |index| index + 1);
    let (mut stem, _) = split_name(path);
    if let Some((inner_stem, "ron" | "po" | "txt")) = stem.rsplit_once('.') {
        stem = inner_stem.to_owned();
    }
    path[..name_start].to_lowercase() + &stem
}
