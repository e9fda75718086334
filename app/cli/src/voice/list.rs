//! Lists a story's lines as CSV, for a voice actor.

use std::io::{self, Write};

use picnic_assets::voice_over::MatchKind;
use picnic_story::csv_export::{CsvField, LineEnding, format_csv};

use super::plan::{RecordingPlan, RecordingStatus};

const HEADER: [&str; 5] = ["speaker", "file", "words", "status", "playing"];

pub fn write_csv(plan: &RecordingPlan, writer: &mut impl Write) -> io::Result<()> {
    let user_paths = Vec::from_iter(plan.lines.iter().map(|line| line.name.to_user_path()));
    let records = plan.lines.iter().zip(&user_paths).map(|(line, user_path)| {
        let fallback_path = line.fallback_path.as_deref().unwrap_or_default();
        let (status, active_path) = match &line.status {
            RecordingStatus::UserRecorded(path, MatchKind::Reworded) => ("reworded", path.as_str()),
            RecordingStatus::UserRecorded(path, _) => ("person", path.as_str()),
            RecordingStatus::Generated(recording) => ("made", recording.path.as_str()),
            RecordingStatus::Outdated(recording) => ("outdated", recording.path.as_str()),
            RecordingStatus::Missing => ("missing", fallback_path),
            RecordingStatus::Silent => ("silent", fallback_path),
            RecordingStatus::Untranslated => ("untranslated", fallback_path),
        };
        [
            CsvField::Text(&line.speaker),
            CsvField::Text(user_path),
            CsvField::Text(&line.text),
            CsvField::Literal(status.to_owned()),
            CsvField::Text(active_path),
        ]
    });
    writer.write_all(format_csv(HEADER, records, LineEnding::Lf).as_bytes())
}
