//! Reads JSON Lines files.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use serde::de::DeserializeOwned;

/// Maximum size of one line. A one-minute stroke serialises to about 100 kB.
const MAX_LINE_BYTES: u64 = 4 << 20;

/// Calls `handle_record` for each non-blank line of `path`. Parse errors include the line number.
pub fn read_records<T: DeserializeOwned>(
    path: &Path,
    mut handle_record: impl FnMut(T) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let format_read_error = || format!("cannot read {}", path.display());
    let mut file = BufReader::new(File::open(path).with_context(format_read_error)?);
    let mut line = Vec::new();
    for line_number in 1_u64.. {
        line.clear();
        let mut bounded_reader = file.by_ref().take(MAX_LINE_BYTES + 1);
        if bounded_reader
            .read_until(b'\n', &mut line)
            .with_context(format_read_error)?
            == 0
        {
            break;
        }
        let format_location = || format!("{}, line {line_number}", path.display());
        if let Some(value) = parse_line(&line).with_context(format_location)? {
            handle_record(value)?;
        }
    }
    Ok(())
}

fn parse_line<T: DeserializeOwned>(line: &[u8]) -> anyhow::Result<Option<T>> {
    ensure!(
        line.len() as u64 <= MAX_LINE_BYTES,
        "the line is longer than {} MiB",
        MAX_LINE_BYTES >> 20
    );
    let Some(text) = str::from_utf8(line)
        .ok()
        .filter(|text| !text.contains('\0'))
    else {
        bail!("the line is not UTF-8 text; save the file as UTF-8");
    };
    let text = text.trim_start_matches('\u{feff}').trim_end();
    if text.is_empty() {
        return Ok(None);
    }
    ensure!(
        text.trim_start().starts_with('{') && text.trim_start() != "{",
        "expected one {{...}} object on each line"
    );
    serde_json::from_str(text).map(Some).map_err(|error| {
        // serde_json sees a single line, so its line number is always 1.
        anyhow!(
            error
                .to_string()
                .replace(" at line 1 column ", " at column ")
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(serde::Deserialize)]
    struct Record {
        n: u8,
    }

    fn read_numbers(bytes: &[u8]) -> Result<Vec<u8>, String> {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("my línes.jsonl");
        std::fs::write(&path, bytes).unwrap();
        let mut numbers = Vec::new();
        let result = read_records(&path, |line: Record| {
            numbers.push(line.n);
            Ok(())
        });
        result
            .map(|()| numbers)
            .map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn accepts_bom_crlf_and_blank_lines() {
        let text = "\u{feff}{\"n\": 1}\r\n\r\n  {\"n\": 2, \"note\": \"é\"}";
        assert_eq!(read_numbers(text.as_bytes()), Ok(vec![1, 2]));
    }

    #[test]
    fn errors_include_path_line_and_cause() {
        let oversized_line = vec![b' '; MAX_LINE_BYTES as usize + 1];
        for (bytes, message) in [
            (
                &b"{\"n\": 1}\n\n{}"[..],
                "line 3: missing field `n` at column 2",
            ),
            (b"{\n\"n\": 1\n}", "line 1: expected one {...} object"),
            (b"[1]", "line 1: expected one {...} object"),
            (b"\xff\xfe{\0", "line 1: the line is not UTF-8"),
            (&oversized_line, "line 1: the line is longer than 4 MiB"),
        ] {
            let error = read_numbers(bytes).unwrap_err();
            assert!(
                error.contains(&format!("my línes.jsonl, {message}")),
                "{error}"
            );
        }
    }
}
