//! Finds the names that a play defines by using them, before any name is resolved.

use super::blocks::Header;
use super::pattern::{
    is_phrase, match_any, match_pattern, split_bracketed, split_commas, split_sentences,
    strip_article,
};
use super::rows::{split_speech, strip_bullet, strip_heading};
use crate::syntax::ast::Mentions;
use crate::syntax::parser::SourceSlice;

/// Maximum number of bracketed groups that are scanned in a row.
const MAX_BRACKETS: usize = 4;

/// Returns `clause` without a final `for good`, and whether it had one.
pub(crate) fn strip_for_good(clause: SourceSlice<'_>) -> (SourceSlice<'_>, bool) {
    let has_suffix = clause.0.ends_with("good") || clause.0.ends_with("ever");
    let rest = has_suffix.then(|| match_any(clause, &["_ for good|ever", "_ forever"]));
    (rest.flatten()).map_or((clause, false), |rest| {
        (SourceSlice(rest.0.trim_end_matches(',')), true)
    })
}

pub(super) fn scan_row<'a>(mentions: &mut Mentions<'a>, row: SourceSlice<'a>) {
    let brackets = row.0.match_indices(['(', '[']);
    let groups =
        brackets.filter_map(|(offset, _)| Some((offset, split_bracketed(&row.0[offset..])?)));
    for (offset, (contents, rest)) in groups.take(MAX_BRACKETS) {
        if is_spoken(&row.0[..offset], rest) {
            continue;
        }
        if rest.contains("->") || strip_heading(row, "offer").is_some() {
            // A choice that a movement of the phone takes shows the phone, unless it has a picture.
            let picture = split_commas(contents).next();
            let trigger = picture.and_then(|picture| match_any(picture, &["when _"]));
            let phone = trigger
                .and_then(|text| text.0.matches("phone").next())
                .map(SourceSlice);
            mentions.pictures.extend(phone.or(picture));
        }
        // A single word is a mood or a gesture.
        let sentences = contents.contains(' ').then(|| split_sentences(contents));
        for sentence in sentences.into_iter().flatten() {
            // A comma may precede `for good`, which belongs to the last clause.
            let (sentence, is_persistent) = strip_for_good(sentence);
            let mut clauses = split_commas(sentence.0).peekable();
            while let Some(clause) = clauses.next() {
                scan_clause(mentions, clause, is_persistent && clauses.peek().is_none());
            }
        }
    }
    if let Some(effects) = strip_heading(row, "effects") {
        (super::directors::split_clauses(effects).into_iter())
            .for_each(|clause| scan_clause(mentions, clause, false));
    }
    if mentions.narrator.is_none() && row.0.contains("arrator") {
        mentions.narrator = find_narrator(row);
    }
}

/// Returns true if the brackets between `prefix` and `rest` are among the words of a line.
fn is_spoken(prefix: &str, rest: &str) -> bool {
    let words = prefix
        .rsplit_once(':')
        .map_or("", |(_, words)| words.trim_start());
    words.starts_with(char::is_alphanumeric) && !rest.contains(':') && !rest.contains("->")
}

/// Returns the speaker of `row` if it is the narrator.
fn find_narrator(row: SourceSlice<'_>) -> Option<SourceSlice<'_>> {
    let row = strip_bullet(row.0).map_or(row, SourceSlice);
    let row = Header::parse(row).map_or(row, |(_, rest)| rest);
    // The speaker may follow a heading such as `Hint:`.
    let (first_head, rest) = split_speech(row.0)?;
    let heads = [Some(first_head), split_speech(rest).map(|(head, _)| head)];
    let names = heads
        .into_iter()
        .flatten()
        .filter_map(|head| head.split(['(', '[']).next());
    (names.map(|name| strip_article(SourceSlice(name.trim()))))
        .find(|&name| is_phrase(name, &["narrator"]))
}

fn scan_clause<'a>(mentions: &mut Mentions<'a>, clause: SourceSlice<'a>, is_persistent: bool) {
    let clause = match_any(clause, &["then|meanwhile _"]).unwrap_or(clause);
    let (clause, has_suffix) = strip_for_good(clause);
    let is_persistent = is_persistent || has_suffix;
    let counter = || {
        (match_pattern(clause, "add _ to _"))
            .or_else(|| match_pattern(clause, "take|subtract _ from _"))
            .or_else(|| match_pattern(clause, "set _ to _").map(|[name, value]| [value, name]))
    };
    let variable = if let Some(flag) = match_any(clause, &["remember _"]) {
        mentions.flags.push(flag);
        flag
    } else if let Some([value, name]) = counter() {
        (mentions.counters).extend(value.to_integer().map(|value| (strip_article(name), value)));
        name
    } else if let Some(flag) = match_any(clause, &["forget _"]) {
        flag
    } else {
        return scan_operand(mentions, clause);
    };
    (mentions.persistent_variables).extend(is_persistent.then_some(variable));
}

fn scan_operand<'a>(mentions: &mut Mentions<'a>, clause: SourceSlice<'a>) {
    let match_object = |pattern| match_pattern(clause, pattern).map(|[_, object]| object);
    if let Some(picture) = match_any(clause, &["about _"]) {
        mentions.pictures.push(picture);
    } else if let Some(speaker) = match_any(clause, &["said by _"]).map(strip_article) {
        mentions.narrator =
            (mentions.narrator).or(is_phrase(speaker, &["narrator"]).then_some(speaker));
    } else if let Some(memory) = match_any(clause, &["flash back to _"]) {
        mentions.memories.push(strip_article(memory));
    } else if clause.0.contains("ount") {
        let group = match_any(clause, &["count _"]).or_else(|| match_object("_ counts _"));
        mentions.counted_groups.extend(group.map(strip_article));
    }
    if clause.0.contains("become") {
        mentions
            .attributes
            .extend(match_object("_ becomes|become _").map(strip_article));
    }
}
