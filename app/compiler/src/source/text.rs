//! Decodes and normalises source files.

use picnic_story::Diagnostics;
use picnic_story::diagnostic::SourceFile;
use picnic_story::ron_text::{normalize_source, normalize_text};

use super::encoding::decode_bytes;
use super::{FileFormat, MAX_FILE_BYTES};

/// Decodes a RON file.
pub(crate) fn decode_ron(path: &str, bytes: &[u8]) -> Result<SourceFile, Diagnostics> {
    decode_source(path, bytes, FileFormat::Ron)
}

/// Decodes and normalises a file in any encoding that its `format` allows.
pub(crate) fn decode_source(
    path: &str,
    bytes: &[u8],
    format: FileFormat,
) -> Result<SourceFile, Diagnostics> {
    if bytes.len() > MAX_FILE_BYTES {
        let megabytes = MAX_FILE_BYTES >> 20;
        let message = format!(
            "the file has {} bytes, over the limit of {megabytes} MB; split it into several files",
            bytes.len()
        );
        return Err(Diagnostics::from_file_error(path, message));
    }
    let decoded_text = decode_bytes(bytes, format)
        .map_err(|message| Diagnostics::from_file_error(path, message))?;
    let text = match format {
        // No-break spaces are preserved, because translations are written back to the file.
        FileFormat::Translation => normalize_text(&decoded_text.text),
        FileFormat::Ron | FileFormat::Play => normalize_source(&decoded_text.text),
    };
    if text.trim().is_empty() {
        return Err(Diagnostics::from_file_error(path, "the file is empty"));
    }
    Ok(SourceFile {
        path: path.to_owned(),
        // RON rejects a final comment that has no line ending.
        text: format!("{}\n", text.trim_end()),
    })
}
