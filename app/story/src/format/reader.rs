//! Reads the versioned RON files that the app stores: saves, logs and episodes.

use std::ops::Range;

use serde::de::DeserializeOwned;

use crate::diagnostic::{Diagnostic, Diagnostics, SourceFile, Span};
use crate::ron_text::{
    MAX_STORED_NESTING, create_ron_options, explain_ron_error, find_excess_nesting, find_version,
    normalize_source,
};

/// Maximum size of a stored file, in bytes.
const MAX_STORED_BYTES: usize = 2 << 20;

/// Parses a stored RON file, rejecting one whose version is above `max_version`. `path` is used
/// only in diagnostics.
pub(crate) fn parse_versioned<T: DeserializeOwned>(
    path: &str,
    bytes: &[u8],
    max_version: u32,
) -> Result<T, Diagnostics> {
    let text = decode_text(bytes).map_err(|message| Diagnostics::from_file_error(path, message))?;
    parse_text(&text, max_version).map_err(|(range, message)| {
        let span = Span {
            file: 0,
            start: range.start as u32,
            end: range.end as u32,
        };
        let source = SourceFile {
            path: path.to_owned(),
            text,
        };
        Diagnostics::from_diagnostics(
            &[source],
            vec![Diagnostic {
                span,
                message,
                help: None,
            }],
        )
    })
}

/// Decodes UTF-8, or the UTF-16 in which a text editor may have saved the file again.
fn decode_text(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() > MAX_STORED_BYTES {
        return Err(format!(
            "file size of {} bytes exceeds the limit of {} MB",
            bytes.len(),
            MAX_STORED_BYTES >> 20
        ));
    }
    // A trailing odd byte is ignored: tools that append a final newline add one, even to UTF-16.
    let decode_utf16 = |to_code_unit: fn([u8; 2]) -> u16| {
        let code_units: Vec<_> = bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(to_code_unit)
            .collect();
        String::from_utf16(&code_units).map_err(|_| "the file is not valid UTF-16 text".to_owned())
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => decode_utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => decode_utf16(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let valid_prefix = &bytes[..error.utf8_error().valid_up_to()];
            let line = valid_prefix.split(|&byte| byte == b'\n').count();
            format!("line {line} is not UTF-8 text; save the file again as UTF-8")
        })?,
    };
    match normalize_source(&text).trim_end() {
        "" => Err("the file is empty; expected RON text".to_owned()),
        // RON rejects a final comment that has no line ending.
        text => Ok(format!("{text}\n")),
    }
}

/// Parses `text`. The error is a byte range of `text` and a message.
fn parse_text<T: DeserializeOwned>(
    text: &str,
    max_version: u32,
) -> Result<T, (Range<usize>, String)> {
    if let Some(offset) = find_excess_nesting(text, MAX_STORED_NESTING) {
        let message = format!("bracket nesting depth exceeds the limit of {MAX_STORED_NESTING}");
        return Err((offset..offset + 1, message));
    }
    if let Some(version_text) = find_version(text) {
        let start = version_text.as_ptr().addr() - text.as_ptr().addr();
        let range = start..start + version_text.len();
        match ron::from_str::<u32>(version_text) {
            Ok(0) | Err(_) => {
                return Err((
                    range,
                    format!(
                        "`version` is invalid; expected an integer from 1 to {}",
                        u32::MAX
                    ),
                ));
            }
            Ok(version) if version > max_version => {
                let message = format!(
                    "the file has format version {version}; expected at most {max_version}; update Picnic"
                );
                return Err((range, message));
            }
            Ok(_) => {}
        }
    }
    create_ron_options()
        .from_str(text)
        .map_err(|error| explain_ron_error(text, &error))
}
