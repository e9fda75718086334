//! Selects a file's character encoding, and decodes it.

use super::charset::{Charset, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use super::{FileFormat, windows_1252};

/// A file's text, including any byte-order mark, and the encoding that it was stored in.
pub(crate) struct DecodedText {
    pub text: String,
    pub encoding: Charset,
}

/// Decodes `bytes`. Every `format` may be Unicode, a translation may declare a charset, and a play
/// or a translation may be Windows-1252. The error names the line and the cause.
pub(crate) fn decode_bytes(bytes: &[u8], format: FileFormat) -> Result<DecodedText, String> {
    let describe_error = |encoding: Charset, line: usize| {
        let name = encoding.name();
        format!("line {line} is not {name} text; save the file again as UTF-8")
    };
    if let Some(encoding) = find_unicode_encoding(bytes) {
        // Tools that append a final newline add a single byte, even to UTF-16.
        let has_stray_byte = encoding != UTF_8 && !bytes.len().is_multiple_of(2);
        let stripped_bytes = bytes.strip_suffix(b"\n").filter(|_| has_stray_byte);
        return decode_as(stripped_bytes.unwrap_or(bytes), encoding)
            .map_err(|line| describe_error(encoding, line));
    }
    let declared_encoding = (format == FileFormat::Translation)
        .then(|| find_declared_encoding(bytes))
        .flatten();
    // Valid UTF-8 overrides a stale header. ISO-2022-JP is seven-bit, so it is always valid UTF-8.
    let utf8_error_line = match decode_as(bytes, UTF_8) {
        Ok(decoded_text) if declared_encoding != Some(ISO_2022_JP) || !bytes.is_ascii() => {
            return Ok(decoded_text);
        }
        Ok(_) => 1,
        Err(line) => line,
    };
    match (format, declared_encoding) {
        (FileFormat::Ron, _) => Err(describe_error(UTF_8, utf8_error_line)),
        (_, None) => decode_western(bytes),
        (_, Some(encoding)) => decode_legacy(bytes, encoding).or_else(|line| {
            decode_western(bytes).map_err(|_| {
                let name = encoding.name();
                format!(
                    "line {line} is not {name} text, which the header declares; \
                     correct its `charset`, or save the file again as UTF-8"
                )
            })
        }),
    }
}

/// Encodes edited `text` in its original `encoding` if that reads back unchanged, else as UTF-8.
pub(crate) fn encode_text(text: &str, encoding: Charset, format: FileFormat) -> Vec<u8> {
    let bytes = encoding.encode(text);
    match decode_bytes(&bytes, format) {
        Ok(decoded_text) if decoded_text.text == text => bytes,
        // The byte-order mark tells a word processor that the file is now Unicode.
        _ => format!("\u{feff}{text}").into(),
    }
}

/// Returns the encoding that a byte-order mark states, or that NUL bytes at the start imply.
fn find_unicode_encoding(bytes: &[u8]) -> Option<Charset> {
    match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Some(UTF_16BE),
        [0xef, 0xbb, 0xbf, ..] => Some(UTF_8),
        _ => None,
    }
}

/// Returns the encoding that a PO header's `charset` names, unless it is a placeholder or ASCII.
pub(crate) fn find_declared_encoding(bytes: &[u8]) -> Option<Charset> {
    let text = String::from_utf8_lossy(bytes);
    let lines = text.split(['\r', '\n']).map(str::trim);
    let mut lines = lines.skip_while(|line| !line.starts_with("msgstr"));
    let first_line = lines.next()?;
    let continuation = lines.take_while(|line| line.is_empty() || line.starts_with('"'));
    let header: String = [first_line].into_iter().chain(continuation).collect();
    let header = header.replace('"', "").to_ascii_lowercase();
    let (_, value) = header.split_once("charset=")?;
    let label = match value.split(['\\', ';']).next()?.trim() {
        "ascii" | "us-ascii" | "ansi_x3.4-1968" => return None,
        // gettext's names that the Encoding Standard spells differently.
        "cp874" => "windows-874",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "macroman" => "macintosh",
        label => label,
    };
    // A header that can be read as ASCII is not in UTF-16.
    Charset::from_label(label).map(|charset| match charset {
        UTF_16LE | UTF_16BE => UTF_8,
        _ => charset,
    })
}

/// Decodes `bytes` without replacement characters. The error is the first malformed line's number.
fn decode_as(bytes: &[u8], encoding: Charset) -> Result<DecodedText, usize> {
    match encoding.decode(bytes) {
        Ok(text) => Ok(DecodedText { text, encoding }),
        Err(text) => Err(get_line_number(&text, text.len())),
    }
}

/// Like [`decode_as`], but C1 controls are errors: single-byte encodings map unused bytes to them.
fn decode_legacy(bytes: &[u8], encoding: Charset) -> Result<DecodedText, usize> {
    let decoded_text = decode_as(bytes, encoding)?;
    match decoded_text
        .text
        .find(|character| matches!(character, '\u{80}'..='\u{9f}'))
    {
        Some(offset) => Err(get_line_number(&decoded_text.text, offset)),
        None => Ok(decoded_text),
    }
}

/// Decodes `bytes` as Windows-1252, unless they appear to be in another legacy encoding.
fn decode_western(bytes: &[u8]) -> Result<DecodedText, String> {
    let encoding = WINDOWS_1252;
    let text = (encoding.decode(bytes)).expect("every byte is a character of Windows-1252");
    let Some(mismatch) = windows_1252::find_mismatch(bytes, &text) else {
        return Ok(DecodedText { text, encoding });
    };
    let line = get_line_number(&text, mismatch.offset);
    let likely_name =
        (mismatch.likely_encoding).map_or("Mac Roman or a DOS code page", Charset::name);
    Err(format!(
        "line {line} is not UTF-8 or Windows-1252 text; its encoding may be {likely_name}; \
         save the file again as UTF-8"
    ))
}

/// Returns the number, from 1, of the line that holds byte `offset`, for any line ending.
fn get_line_number(text: &str, offset: usize) -> usize {
    let preceding_text = &text[..offset];
    preceding_text.matches(['\r', '\n']).count() - preceding_text.matches("\r\n").count() + 1
}
