//! Normalises word-processor typography, so that a play parses the same however it was saved.

use picnic_locale::needs_explicit_word_breaks;
use picnic_story::Diagnostics;
use picnic_story::diagnostic::SourceFile;

use super::{FileFormat, text};

pub(crate) fn decode_play(path: &str, bytes: &[u8]) -> Result<SourceFile, Diagnostics> {
    let document_signatures: [&[u8]; 4] = [b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF"];
    if document_signatures
        .iter()
        .any(|signature| bytes.starts_with(signature))
    {
        return Err(Diagnostics::from_file_error(
            path,
            "the file is an RTF, Word or PDF document; save it again as plain text",
        ));
    }
    let mut source = text::decode_source(path, bytes, FileFormat::Play)?;
    source.text = normalize_typography(&source.text);
    Ok(source)
}

pub(crate) fn normalize_typography(text: &str) -> String {
    let mut output = String::with_capacity(text.len());
    let mut is_in_indentation = true;
    for character in text.chars() {
        is_in_indentation = character == '\n' || is_in_indentation && character.is_whitespace();
        match character {
            '\t' if is_in_indentation => output.push_str("    "),
            '‘' | '’' | '‚' | '‛' | 'ʼ' => output.push('\''),
            '“' | '”' | '„' | '‟' => output.push('"'),
            '…' => output.push_str("..."),
            '：' => output.push(':'),
            '（' => output.push('('),
            '）' => output.push(')'),
            '\u{2010}' | '\u{2011}' => output.push('-'),
            // The last two are Wingdings arrows, which Word substitutes for `-->` and `==>`.
            '→' | '⇒' | '➔' | '➜' | '⟶' | '\u{f0e0}' | '\u{f0e8}' => {
                output.push_str("->")
            }
            '\n' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => output.push('\n'),
            '\u{200b}' if output.ends_with(needs_explicit_word_breaks) => output.push(character),
            '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' => {}
            _ if character.is_whitespace() => output.push(' '),
            _ if character.is_control() => {}
            _ => output.push(character),
        }
    }
    for arrow in ["-->", "–>", "—>", "==>", "=>"] {
        output = output.replace(arrow, "->");
    }
    output
}
