//! The quoted strings of a PO file, which have C's escapes.

use crate::source::charset::Charset;

const INVALID_QUOTES_MESSAGE: &str =
    "expected a string in straight quotes, with `\\\"` for an embedded quote";

/// Returns the bytes of the quoted `string`: UTF-8 for its characters, and one byte for each numeric
/// escape. An escaped character may continue in the next string, so they are not decoded yet.
pub(crate) fn unquote_string(string: &str) -> Result<Vec<u8>, String> {
    let quoted_text = string
        .strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'));
    let mut remaining_text = quoted_text.ok_or(INVALID_QUOTES_MESSAGE)?;
    let mut bytes = Vec::new();
    while let Some(offset) = remaining_text.find(['"', '\\']) {
        bytes.extend(remaining_text[..offset].bytes());
        let escape = remaining_text[offset..].strip_prefix('\\');
        let (byte, length) = parse_escape(escape.ok_or(INVALID_QUOTES_MESSAGE)?)?;
        bytes.push(byte);
        remaining_text = &remaining_text[offset + 1 + length..];
    }
    bytes.extend(remaining_text.bytes());
    Ok(bytes)
}

/// Parses the escape at the start of `text`, which follows a backslash. Returns its byte and its
/// length in `text`.
fn parse_escape(text: &str) -> Result<(u8, usize), String> {
    let parse_number = |start: usize, radix: u32, max_digits: usize| {
        let digits = text[start..].chars().take(max_digits);
        let end = start + digits.take_while(|digit| digit.is_digit(radix)).count();
        match u8::from_str_radix(&text[start..end], radix) {
            Ok(byte @ 1..) => Ok((byte, end)),
            _ => Err(format!(
                "the escape `\\{:.12}` is not a byte from 1 to 255; write the character itself",
                &text[..end]
            )),
        }
    };
    let byte = match text.chars().next().ok_or(INVALID_QUOTES_MESSAGE)? {
        '0'..='7' => return parse_number(0, 8, 3),
        'x' => return parse_number(1, 16, usize::MAX),
        'a' => 0x07,
        'b' => 0x08,
        't' => b'\t',
        'n' => b'\n',
        'v' => 0x0b,
        'f' => 0x0c,
        'r' => b'\r',
        character if character.is_ascii_alphanumeric() => {
            return Err(format!(
                "`\\{character}` is not a PO escape; write the character itself, or `\\\\` for a backslash"
            ));
        }
        _ => text.as_bytes()[0],
    };
    Ok((byte, 1))
}

/// Decodes `bytes` from [`unquote_string`] as UTF-8 if they are valid, else in `escape_encoding`.
pub(crate) fn decode_string(
    bytes: &[u8],
    escape_encoding: Option<Charset>,
) -> Result<String, &'static str> {
    (str::from_utf8(bytes).ok().map(str::to_owned))
        .or_else(|| escape_encoding?.decode(bytes).ok())
        .ok_or("the numeric escapes of this string are not valid UTF-8; write the characters themselves")
}
