//! A timed log of player actions, for play-testing.

mod logger;

pub use logger::{InputSource, Logger};

use crate::csv_export::{CsvField, LineEnding, format_csv};
use crate::diagnostic::Diagnostics;
use crate::format::log::{
    LOG_CSV_HEADER, LOG_VERSION, LogFile, LogJsonRow, StoredLogEntry, StoredLogEvent,
};
use crate::format::{convert_enum, convert_struct, parse_versioned};

/// Maximum rows per file. Later entries go into the next segment.
const MAX_ROWS: usize = 2000;
/// Maximum length of each text field, so that a full segment stays within the file size limit.
const MAX_TEXT_BYTES: usize = 300;

/// The kind of a [`LogEntry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LogEvent {
    /// A story started or resumed, or logging was enabled during one.
    Start,
    /// The player took one of a dialogue's choices.
    Choice,
    /// The player gave any other input that the story handled.
    Input,
    /// The player tapped a prop or a hint's picture in place of a gesture.
    Tap,
    /// A parent gave an input from the drawer.
    Drawer,
    /// A character gave a hint.
    Hint,
    /// The story ended.
    Ending,
    /// The player placed the only matching tile.
    Tile,
    /// The player placed one of several matching tiles.
    TileChoice,
    /// The player placed a tile that did not match.
    WrongTile,
    /// The player went back to a choice between tiles.
    TakeBack,
    /// The player rated a story, from 1 for the saddest face to 5.
    Smiley,
    /// The player ranked a story, from 1 for the lowest rung to 7.
    Ladder,
}

/// One row of the log.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LogEntry {
    /// Story time in seconds. It does not advance while tracking is lost.
    pub seconds: f64,
    /// The kind of entry.
    pub event: LogEvent,
    /// The text of a choice or hint, the input's description, the tile, the rating or the ending's
    /// name.
    pub detail: String,
    /// The beat that a choice led to, or the scene that a tile led to.
    pub beat: Option<String>,
    /// Seconds from the offer of a choice or turn to the player's response.
    pub response_seconds: Option<f64>,
}

/// The entries of every story that has been played on one device, or one segment of them.
#[derive(Clone, Debug, Default)]
pub struct Log {
    rows: Vec<(String, LogEntry)>,
}

convert_enum! {
    LogEvent, StoredLogEvent:
    Start, Choice, Input, Tap, Drawer, Hint, Ending, Tile, TileChoice, WrongTile, TakeBack,
    Smiley, Ladder
}
convert_struct! { LogEntry, StoredLogEntry: seconds, event, detail, beat, response_seconds }

impl Log {
    /// File name of the first segment.
    pub const FILE_NAME: &str = "log.ron";
    /// File name for the output of [`Log::to_csv`].
    pub const CSV_FILE_NAME: &str = "picnic-log.csv";
    /// File name for the output of [`Log::to_json`].
    pub const JSON_FILE_NAME: &str = "picnic-log.json";

    /// Returns the file name of segment `index`: `log.ron`, `log-2.ron` and so on. The log is
    /// segmented so that adding an entry rewrites only the last file.
    pub fn format_segment_name(index: usize) -> String {
        match index {
            0 => Self::FILE_NAME.to_owned(),
            _ => format!("log-{}.ron", index + 1),
        }
    }

    /// Returns true if the next entry belongs in a new segment.
    pub fn is_full(&self) -> bool {
        self.rows.len() >= MAX_ROWS
    }

    /// Adds the entries of a later segment.
    pub fn append(&mut self, later_segment: Self) {
        self.rows.extend(later_segment.rows);
    }

    /// Parses the output of [`Log::to_ron`]. `path` appears in diagnostics.
    pub fn from_bytes(path: &str, bytes: &[u8]) -> Result<Self, Diagnostics> {
        let file: LogFile = parse_versioned(path, bytes, LOG_VERSION)?;
        let rows = file.rows.into_iter();
        Ok(Self {
            rows: rows.map(|(title, entry)| (title, entry.into())).collect(),
        })
    }

    /// Serialises the log as RON.
    pub fn to_ron(&self) -> String {
        let rows = self.rows.iter().cloned();
        let file = LogFile {
            version: LOG_VERSION,
            rows: rows.map(|(title, entry)| (title, entry.into())).collect(),
        };
        ron::to_string(&file).expect("every field of LogFile should be serialisable as RON")
    }

    /// Returns the number of entries.
    pub fn entry_count(&self) -> usize {
        self.rows.len()
    }

    /// Appends `entry` for the story `title`, truncating its text fields.
    pub fn add_entry(&mut self, title: &str, mut entry: LogEntry) {
        let mut title = title.to_owned();
        for text in [&mut title, &mut entry.detail]
            .into_iter()
            .chain(&mut entry.beat)
        {
            text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        }
        self.rows.push((title, entry));
    }

    /// Returns a JSON object with `version` and `entries`.
    pub fn to_json(&self) -> String {
        let rows = self.rows.iter().map(|(story, entry)| LogJsonRow {
            story,
            entry: entry.clone().into(),
        });
        let entries: Vec<_> = rows.collect();
        let document = serde_json::json!({ "version": LOG_VERSION, "entries": entries });
        format!("{document:#}\n")
    }

    /// Returns CSV with a header row. It starts with a byte-order mark, so that spreadsheets detect
    /// UTF-8.
    pub fn to_csv(&self) -> String {
        let rows = self.rows.iter().map(|(story, entry)| {
            let empty_field = CsvField::Literal(String::new());
            let response_seconds = entry.response_seconds.as_ref().map(f64::to_string);
            [
                CsvField::Text(story),
                CsvField::Literal(entry.seconds.to_string()),
                CsvField::Literal(StoredLogEvent::from(entry.event).to_csv_cell()),
                CsvField::Text(&entry.detail),
                entry.beat.as_deref().map_or(empty_field, CsvField::Text),
                CsvField::Literal(response_seconds.unwrap_or_default()),
            ]
        });
        let csv = format_csv(LOG_CSV_HEADER, rows, LineEnding::CrLf);
        format!("\u{feff}{csv}")
    }
}
