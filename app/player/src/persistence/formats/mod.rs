//! The stored formats. Their field names are fixed by the files that releases have written, so they
//! are separate from the runtime types.

mod episodes;
mod play_time;
mod recent;
mod settings;

use anyhow::{Context, Result, ensure};
pub(super) use play_time::StoredPlayTime;
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Parses RON `bytes` of at most `max_bytes`. The version is checked against `max_version` first,
/// since a newer file may have any schema.
fn read_versioned<T: DeserializeOwned>(
    bytes: &[u8],
    max_version: u32,
    max_bytes: usize,
) -> Result<T> {
    #[derive(Deserialize)]
    #[serde(rename = "Versioned")]
    struct VersionHeader {
        #[serde(default)]
        version: u32,
    }
    ensure!(
        bytes.len() <= max_bytes,
        "file size of {} bytes exceeds the limit of {} kB",
        bytes.len(),
        max_bytes >> 10
    );
    let text = str::from_utf8(bytes).context("the file is not valid UTF-8")?;
    let text = text.trim_start_matches('\u{feff}');
    let version = ron::from_str(text).map_or(0, |header: VersionHeader| header.version);
    ensure!(
        version <= max_version,
        "the file has format version {version}; expected at most {max_version}; update Picnic"
    );
    Ok(ron::from_str(text)?)
}
