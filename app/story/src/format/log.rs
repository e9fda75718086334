//! The schemas of `log.ron` and of its JSON and CSV exports.

use serde::{Deserialize, Serialize};

pub(crate) const LOG_VERSION: u32 = 1;
pub(crate) const LOG_CSV_HEADER: [&str; 6] = ["story", "seconds", "event", "what", "beat", "took"];

#[derive(Serialize, Deserialize)]
pub(crate) struct LogFile {
    pub version: u32,
    /// Each entry with the title of its story.
    pub rows: Vec<(String, StoredLogEntry)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredLogEntry {
    pub seconds: f64,
    pub event: StoredLogEvent,
    #[serde(rename = "what")]
    pub detail: String,
    pub beat: Option<String>,
    #[serde(rename = "took")]
    pub response_seconds: Option<f64>,
}

/// One element of `entries` in the JSON export.
#[derive(Serialize)]
pub(crate) struct LogJsonRow<'a> {
    pub story: &'a str,
    #[serde(flatten)]
    pub entry: StoredLogEntry,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StoredLogEvent {
    Start,
    Choice,
    Input,
    Tap,
    Drawer,
    Hint,
    Ending,
    Tile,
    TileChoice,
    WrongTile,
    TakeBack,
    Smiley,
    Ladder,
}

impl StoredLogEvent {
    /// Returns the value of the CSV `event` column, which equals the serialised name.
    pub fn to_csv_cell(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
