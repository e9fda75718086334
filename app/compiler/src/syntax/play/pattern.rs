//! Matches English against patterns such as `_ walks|walk to _`. Every result is a slice of the text.

use picnic_story::{Id, Table};

use crate::syntax::parser::SourceSlice;

/// Maximum number of words matched. Real sentences are shorter, and backtracking over more is slow.
const MAX_WORDS: usize = 40;

/// The extensions by which a word is recognised as a file name.
pub(crate) const MODEL_EXTENSIONS: &[&str] = &["glb", "gltf"];
pub(crate) const PICTURE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "webp", "heic", "heif"];
const AUDIO_EXTENSIONS: &[&str] = &["m4a", "mp3", "flac", "wav", "ogg", "oga", "opus", "aac"];

/// Returns the slice of `text` from the start of `first` to the end of `last`, both subslices of
/// `text`.
pub(crate) fn join_slices<'a>(text: &'a str, first: &str, last: &str) -> &'a str {
    let get_offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    &text[get_offset(first)..get_offset(last) + last.len()]
}

/// Returns the text captured by each `_` in `pattern`, or `None` if `text` does not match.
pub(crate) fn match_pattern<'a, const N: usize>(
    text: SourceSlice<'a>,
    pattern: &str,
) -> Option<[SourceSlice<'a>; N]> {
    let mut captures = [text; N];
    // A text of this length cannot have too many words, so they need not be counted.
    let is_short =
        || text.0.len() <= 2 * MAX_WORDS || text.0.split_whitespace().nth(MAX_WORDS).is_none();
    let can_match = !pattern.starts_with('_') || is_short();
    (can_match && match_words(text.0.trim(), pattern, &mut captures) && is_short())
        .then_some(captures)
}

/// Returns the first word of `text`, which has no leading whitespace, and the remaining words.
fn split_first_word(text: &str) -> (&str, &str) {
    // A play's whitespace has been normalised to ASCII.
    let length = text.bytes().position(|byte| byte.is_ascii_whitespace());
    let (word, rest) = text.split_at(length.unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

fn match_words<'a>(text: &'a str, pattern: &str, captures: &mut [SourceSlice<'a>]) -> bool {
    if text.is_empty() || pattern.is_empty() {
        return text.is_empty() && pattern.is_empty();
    }
    let ((expected, pattern), (word, mut rest)) =
        (split_first_word(pattern), split_first_word(text));
    if expected != "_" {
        let word = word.trim_end_matches([',', ':']).as_bytes();
        let mut alternatives = expected.as_bytes().split(|&byte| byte == b'|');
        return alternatives.any(|alternative| alternative.eq_ignore_ascii_case(word))
            && match_words(rest, pattern, captures);
    }
    let (capture, captures) = captures
        .split_first_mut()
        .expect("`N` must equal the number of `_` in the pattern");
    for _ in 0..MAX_WORDS {
        if match_words(rest, pattern, captures) {
            capture.0 = text[..text.len() - rest.len()].trim_ascii_end();
            return true;
        } else if rest.is_empty() {
            break;
        }
        rest = split_first_word(rest).1;
    }
    false
}

/// Returns the capture of the first of `patterns` that matches `text`. Each has one `_`.
pub(crate) fn match_any<'a>(text: SourceSlice<'a>, patterns: &[&str]) -> Option<SourceSlice<'a>> {
    (patterns.iter()).find_map(|pattern| Some(match_pattern::<1>(text, pattern)?[0]))
}

/// Returns true if `text` matches one of `phrases`, which have no `_`.
pub(crate) fn is_phrase(text: SourceSlice, phrases: &[&str]) -> bool {
    (phrases.iter()).any(|phrase| match_pattern::<0>(text, phrase).is_some())
}

/// Removes a leading `the`, `a` or `an`.
pub(crate) fn strip_article(text: SourceSlice<'_>) -> SourceSlice<'_> {
    match_any(text, &["the|a|an _"]).unwrap_or(text)
}

/// Returns true if `name` ends in one of `extensions`, ignoring case.
pub(crate) fn has_extension(name: SourceSlice, extensions: &[&str]) -> bool {
    (name.name().rsplit_once('.')).is_some_and(|(_, actual)| {
        extensions
            .iter()
            .any(|entry| entry.eq_ignore_ascii_case(actual))
    })
}

/// Splits a list such as `Ann, Bob and Cy` into names. `conjunction` is a pattern word.
pub(crate) fn split_list<'a>(text: SourceSlice<'a>, conjunction: &str) -> Vec<SourceSlice<'a>> {
    (split_at_word(text, conjunction).into_iter())
        .flat_map(|part| split_commas(part.0))
        .collect()
}

/// Splits `text` at each occurrence of `word`.
pub(crate) fn split_at_word<'a>(mut text: SourceSlice<'a>, word: &str) -> Vec<SourceSlice<'a>> {
    let (pattern, mut parts) = (format!("_ {word} _"), Vec::new());
    while let Some([first, rest]) = match_pattern(text, &pattern) {
        parts.push(SourceSlice(first.0.trim_end_matches(',')));
        text = rest;
    }
    parts.push(text);
    parts
}

/// Splits `text` at commas into trimmed, non-empty items.
pub(crate) fn split_commas(text: &str) -> impl Iterator<Item = SourceSlice<'_>> {
    (text
        .split(',')
        .map(str::trim)
        .filter(|item| !item.is_empty()))
    .map(SourceSlice)
}

/// Like [`split_commas`], but commas inside parentheses do not split.
pub(crate) fn split_outer_commas(text: &str) -> impl Iterator<Item = SourceSlice<'_>> {
    let mut depth = 0;
    let is_separator = move |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth <= 0
    };
    let items = text.split(is_separator).map(str::trim);
    items.filter(|item| !item.is_empty()).map(SourceSlice)
}

/// Splits a stage direction into sentences without terminators. The full stops in `1.5`, `Mrs.`
/// and `creak.mp3` do not split.
pub(crate) fn split_sentences(text: &str) -> Vec<SourceSlice<'_>> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (offset, terminator) in text.match_indices(['.', '!', ';']) {
        let word = text[start..offset].rsplit(' ').next().unwrap_or_default();
        let is_title = ["Mr", "Mrs", "Ms", "Dr", "St"].contains(&word);
        let is_decimal_point = text[offset + 1..].starts_with(|next: char| next.is_ascii_digit());
        let next_word = text[offset + 1..]
            .split(|next: char| !next.is_alphanumeric())
            .next();
        let is_extension = (AUDIO_EXTENSIONS.iter().chain(PICTURE_EXTENSIONS))
            .any(|extension| next_word.is_some_and(|word| extension.eq_ignore_ascii_case(word)));
        if terminator != "." || !(is_title || is_decimal_point || is_extension) {
            sentences.push(SourceSlice(text[start..offset].trim()));
            start = offset + 1;
        }
    }
    sentences.push(SourceSlice(text[start..].trim()));
    sentences.retain(|sentence| !sentence.0.is_empty());
    sentences
}

/// Splits `text` that starts with a bracket into the bracket's contents and the remainder.
pub(crate) fn split_bracketed(text: &str) -> Option<(&str, &str)> {
    let (contents, rest) = text.strip_prefix(['(', '['])?.split_once([')', ']'])?;
    Some((contents.trim(), rest.trim()))
}

/// Looks up `phrase` in `table`, ignoring the inflection of its first word: `shakes her head`
/// matches `shake_head`, and `happily` matches `happy`.
pub(crate) fn find_inflected<T>(phrase: &str, table: &Table<T>) -> Option<Id<T>> {
    const SUFFIXES: [(&str, &str); 9] = [
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ing", ""),
        ("ing", "e"),
        ("ed", ""),
        ("ed", "e"),
        ("ly", ""),
        ("ily", "y"),
    ];
    table.find_normalized(phrase).or_else(|| {
        let phrase = phrase.to_lowercase();
        let mut words = phrase.split_whitespace();
        let first = words.next()?;
        let rest: String =
            (words.filter(|word| !["his", "her", "its", "their"].contains(word))).collect();
        let stems = SUFFIXES.iter().filter_map(|(suffix, replacement)| {
            Some(first.strip_suffix(suffix)?.to_owned() + replacement)
        });
        // Removes a doubled consonant, as in `nodding`.
        let undoubled_stem = (first.strip_suffix("ing").or(first.strip_suffix("ed")))
            .and_then(|stem| Some(stem[..stem.char_indices().last()?.0].to_owned()));
        let mut stems = [first.to_owned()]
            .into_iter()
            .chain(stems)
            .chain(undoubled_stem);
        stems.find_map(|stem| table.find_normalized(&(stem + &rest)))
    })
}
