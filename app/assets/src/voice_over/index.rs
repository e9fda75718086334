//! The index of generated recordings, which gives line durations before any audio is fetched.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result, bail, ensure};

use super::{RecordingName, Recordings};

const HEADER_PREFIX: &str = "picnic voices, version ";
const VERSION: u32 = 1;
/// Written in place of the request hash for a user's recording.
const USER_RECORDED_MARKER: &str = "person";

/// A TSV file with a version header and one row per recording, so that concurrent edits merge.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RecordingIndex(pub BTreeMap<RecordingName, IndexEntry>);

/// Metadata of one file in `voices/made/`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IndexEntry {
    /// Duration of the audio in milliseconds.
    pub duration_ms: u32,
    /// Hash of the synthesis parameters, or `None` if a user supplied the file.
    pub request_hash: Option<u64>,
    /// Hash of the file's bytes.
    pub content_hash: u64,
}

impl RecordingIndex {
    /// Path of the index, relative to the story directory.
    pub const PATH: &str = "voices/made/index.tsv";

    /// Returns true if `path` equals [`RecordingIndex::PATH`], ignoring case.
    pub fn is_index_path(path: &str) -> bool {
        path.eq_ignore_ascii_case(Self::PATH)
    }

    /// Parses the format that `Display` writes.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        const HELP: &str = "restore it, or move its directory away and run `picnic voice` again";
        let text = String::from_utf8_lossy(bytes);
        let mut rows = text.trim_start_matches('\u{feff}').lines().zip(1..);
        let version = rows.next().and_then(|(header, _)| {
            header
                .strip_prefix(HEADER_PREFIX)?
                .trim()
                .parse::<u32>()
                .ok()
        });
        let Some(version) = version else {
            bail!("the index does not begin with `{HEADER_PREFIX}{VERSION}`; {HELP}");
        };
        ensure!(
            version <= VERSION,
            "the index has version {version}; expected at most {VERSION}; update Picnic"
        );
        let entries =
            (rows.filter(|(text, _)| !text.trim().is_empty())).map(|(text, line_number)| {
                parse_row(text).with_context(|| format!("line {line_number} is not a valid row (name, milliseconds, request hash, content hash); {HELP}"))
            });
        entries.collect::<Result<_>>().map(Self)
    }
}

fn parse_row(text: &str) -> Option<(RecordingName, IndexEntry)> {
    let [name, duration_ms, request_hash, content_hash] =
        text.trim().split('\t').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let parse_hex = |text| u64::from_str_radix(text, 16).ok();
    let max_duration_ms = (Recordings::MAX_LINE_SECONDS * 1000.0) as u32;
    let entry = IndexEntry {
        duration_ms: duration_ms
            .parse()
            .ok()
            .filter(|&duration| duration <= max_duration_ms)?,
        request_hash: if request_hash == USER_RECORDED_MARKER {
            None
        } else {
            Some(parse_hex(request_hash)?)
        },
        content_hash: parse_hex(content_hash)?,
    };
    Some((RecordingName::new(name.to_owned()), entry))
}

impl fmt::Display for RecordingIndex {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{HEADER_PREFIX}{VERSION}")?;
        self.0.iter().try_for_each(|(name, entry)| {
            let request_hash = (entry.request_hash)
                .map_or(USER_RECORDED_MARKER.to_owned(), |hash| {
                    format!("{hash:016x}")
                });
            writeln!(
                formatter,
                "{name}\t{}\t{request_hash}\t{:016x}",
                entry.duration_ms, entry.content_hash
            )
        })
    }
}
