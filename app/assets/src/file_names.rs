//! Classifies a story's files by name.

use picnic_audio::AudioFormat;
use unicode_normalization::UnicodeNormalization;

const IMAGE_EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "webp", "heic", "heif"];
const LICENCE_WORDS: [&str; 15] = [
    "attribution",
    "attributions",
    "authors",
    "cc0",
    "copying",
    "copyright",
    "credits",
    "licence",
    "licences",
    "license",
    "licenses",
    "notice",
    "notices",
    "ofl",
    "unlicense",
];
const NOTE_WORDS: [&str; 5] = ["changelog", "note", "notes", "readme", "todo"];
/// Extensions of plain-text files, including the suffixes of `COPYING.LESSER` and
/// `dragon.glb.license`.
const TEXT_EXTENSIONS: [&str; 12] = [
    "", "txt", "md", "markdown", "rst", "htm", "html", "license", "lesser", "lib", "mit", "apache",
];
const DOCUMENT_EXTENSIONS: [&str; 5] = ["doc", "docx", "odt", "pdf", "rtf"];

/// Returns the lower-case stem and extension of the last component of `path`.
pub fn split_name(path: &str) -> (String, String) {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    // The digits in `LICENSE-2.0` are not an extension.
    let parts = name.rsplit_once('.');
    let parts = parts.filter(|(_, extension)| extension.contains(char::is_alphabetic));
    let (stem, extension) = parts.unwrap_or((&name, ""));
    (stem.to_owned(), extension.to_owned())
}

/// Returns the stem of an audio file's `path`, with its directory, and the format that its extension
/// names. Returns `None` for hidden files, such as the AppleDouble `._` files that macOS writes to
/// removable drives.
pub fn split_audio_extension(path: &str) -> Option<(&str, AudioFormat)> {
    let (stem, extension) = path.rsplit_once('.')?;
    let format = AudioFormat::from_extension(extension)?;
    (!path.split('/').any(|part| part.starts_with('.'))).then_some((stem, format))
}

/// Returns true if `path` has the extension of a picture that a story can use.
pub fn is_image(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| {
        (IMAGE_EXTENSIONS.iter()).any(|known| known.eq_ignore_ascii_case(extension))
    })
}

/// Returns the path that a file had before conversion, which appends an extension: `music.mp3` for
/// `music.mp3.ogg`, and `mat.HEIC` for `mat.HEIC.jpg`. Returns any other `path` unchanged.
pub fn get_original_path(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, "ogg")) if split_audio_extension(stem).is_some() => stem,
        Some((stem, "jpg" | "png")) if is_image(stem) => stem,
        _ => path,
    }
}

/// Returns true if the first component of `path` is `directory`, ignoring case.
pub fn is_in_directory(path: &str, directory: &str) -> bool {
    strip_directory(path, directory).is_some()
}

/// Returns the rest of `path` if its first component is `directory`, ignoring case.
pub(crate) fn strip_directory<'a>(path: &'a str, directory: &str) -> Option<&'a str> {
    let (first_component, rest) = path.split_once('/')?;
    first_component
        .eq_ignore_ascii_case(directory)
        .then_some(rest)
}

/// Returns `path` in the form in which paths are compared: lower case, NFC and `/`-separated.
pub(crate) fn fold_path(path: &str) -> String {
    path.nfc()
        .collect::<String>()
        .to_lowercase()
        .replace('\\', "/")
}

/// Returns true if `path` is a licence or credits file: plain text in `licenses/` or with one of
/// `LICENCE_WORDS` in its name, or a document whose whole name is one of those words.
pub fn is_licence(path: &str) -> bool {
    let (stem, extension) = split_name(path);
    if DOCUMENT_EXTENSIONS.contains(&&*extension) {
        return LICENCE_WORDS.contains(&&*stem);
    }
    let directory = path.rsplit('/').nth(1).unwrap_or_default().to_lowercase();
    let has_licence_name = has_word(&format!("{stem} {extension}"), &LICENCE_WORDS)
        || stem.starts_with("cc-by")
        || LICENCE_WORDS.contains(&&*directory);
    has_licence_name && TEXT_EXTENSIONS.contains(&&*extension)
}

/// Returns true if the lower-case `word` is one such as `license` or `credits`.
pub fn is_licence_word(word: &str) -> bool {
    LICENCE_WORDS.contains(&word)
}

/// Returns true if the name marks a file as being about the story: a README, notes or a licence.
pub fn is_documentation(path: &str) -> bool {
    let (stem, _) = split_name(path);
    has_word(&stem, &NOTE_WORDS) || has_word(&stem, &LICENCE_WORDS) || is_licence(path)
}

fn has_word(name: &str, words: &[&str]) -> bool {
    (name.split(|character: char| !character.is_alphanumeric())).any(|word| words.contains(&word))
}
