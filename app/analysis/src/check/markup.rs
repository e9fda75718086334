//! Markup from ink, Yarn, Twine, Ren'Py, Markdown or HTML in lines and choices.

use picnic_story::Story;
use picnic_story::diagnostic::Span;

use super::finding::{Finding, FindingBuilder, FindingKind};

const MARKUP_HELP: &str =
    "Picnic has no markup: delete it, and use `If`, stage directions or choices";

/// Opening and closing delimiters that are markup around any text.
const BRACKETS: [(&str, &str); 4] = [("<<", ">>"), ("[[", "]]"), ("[", "]"), ("/*", "*/")];
/// Delimiters that are markup where they enclose whole words.
const EMPHASIS_DELIMITERS: [&str; 10] = ["***", "**", "*", "__", "_", "~~", "`", "''", "//", "@@"];
/// Tokens that are markup anywhere.
const TOKENS: [&str; 10] = ["{", "}", "<<", ">>", "[[", "]]", "<>", "<!--", "->", " // "];

/// Returns a problem for each line or choice that holds markup.
pub(super) fn find_foreign_markup(story: &Story) -> Vec<Finding> {
    let findings = story.lines.iter().filter_map(|(id, line)| {
        let markup = find_markup(story.line_text(id))?;
        let message = format!("`{markup}` is another tool's markup, and would be shown and spoken");
        let span = narrow_span(story, line.origin, markup);
        Some(
            FindingBuilder::new(FindingKind::ForeignMarkup, span, message)
                .with_help(MARKUP_HELP)
                .build_problem(story),
        )
    });
    findings.collect()
}

/// Returns the span of `markup` within `span`, or `span` itself if wrapping or escapes altered the
/// text.
fn narrow_span(story: &Story, span: Span, markup: &str) -> Span {
    let source = &story.sources[usize::from(span.file)].text;
    let offset = source[span.start as usize..span.end as usize].find(markup);
    offset.map_or(span, |offset| Span {
        start: span.start + offset as u32,
        end: span.start + (offset + markup.len()) as u32,
        ..span
    })
}

/// Returns the first markup in `text`.
fn find_markup(text: &str) -> Option<&str> {
    text.char_indices().find_map(|(offset, _)| {
        let (preceding_text, rest) = text.split_at(offset);
        let is_word_start = !preceding_text
            .ends_with(|character: char| character.is_alphanumeric() || character == ':');
        let length = (match_delimited(rest, "{", "}"))
            .or_else(|| {
                BRACKETS
                    .iter()
                    .find_map(|pair| match_delimited(rest, pair.0, pair.1))
            })
            .or_else(|| {
                TOKENS
                    .iter()
                    .find(|token| rest.starts_with(**token))
                    .map(|token| token.len())
            })
            .or_else(|| match_emphasis(rest).filter(|_| is_word_start))
            .or_else(|| match_sigil(rest, is_word_start))?;
        Some(rest[..length].trim())
    })
}

/// Returns the length of a prefix of `text` that runs from `open` to `close`.
fn match_delimited(text: &str, open: &str, close: &str) -> Option<usize> {
    Some(open.len() + text.strip_prefix(open)?.find(close)? + close.len())
}

/// Returns the length of a prefix such as `**very**`.
fn match_emphasis(text: &str) -> Option<usize> {
    EMPHASIS_DELIMITERS.iter().find_map(|delimiter| {
        let (contents, _) = text.strip_prefix(delimiter)?.split_once(delimiter)?;
        (contents.contains(char::is_alphanumeric) && contents.trim() == contents)
            .then_some(contents.len() + 2 * delimiter.len())
    })
}

/// Returns the length of a prefix such as `<b>`, `$name`, `#tag`, `&amp;`, `%(name)s` or `\n`.
fn match_sigil(text: &str, is_word_start: bool) -> Option<usize> {
    let (sigil, rest) = text.split_at_checked(1)?;
    let tail =
        rest.trim_start_matches(|character: char| character.is_alphanumeric() || character == '_');
    let name = &rest[..rest.len() - tail.len()];
    let is_identifier =
        name.starts_with(|character: char| character.is_alphabetic() || character == '_');
    match sigil {
        "<" if is_identifier || rest.starts_with('/') => match_delimited(text, "<", ">"),
        "$" | "#" if is_identifier && is_word_start => Some(1 + name.len()),
        // An ink tag, as in `# mood: happy`.
        "#" if is_word_start && rest.starts_with(' ') && rest.contains(':') => Some(text.len()),
        "\\" if is_identifier => Some(1 + name.len()),
        "&" if is_identifier && tail.starts_with(';') => Some(2 + name.len()),
        "&" => match_delimited(text, "&#", ";"),
        "%" if is_word_start && matches!(name, "s" | "d") => Some(2),
        "%" => match_delimited(text, "%(", ")s").or_else(|| match_delimited(text, "%(", ")")),
        // A Harlowe macro.
        "(" if matches!(name, "set" | "if" | "either" | "print" | "goto")
            && tail.starts_with(':') =>
        {
            match_delimited(text, "(", ")")
        }
        _ => None,
    }
}
