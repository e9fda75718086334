//! `picnic sense`.

mod statistics;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use picnic_gestures::{GestureRecognizer, Interaction, Touch, TouchPhase};
use serde::{Deserialize, Serialize};
use statistics::TraceStatistics;

use crate::json_lines;

/// Frame rate at which the recogniser is advanced between samples, as in the app.
const FRAMES_PER_SECOND: f64 = 60.0;
/// Every timeout in the recogniser expires within this many frames without a sample.
const MAX_IDLE_FRAMES: u8 = 60;

/// Prints the taps, long presses, strokes and shakes in a recording
#[derive(clap::Args)]
#[command(after_help = "Example: picnic sense trace.jsonl")]
pub struct Args {
    /// Samples, one a line: {"t": 0.1, "accel": [x, y, z]} or {"t": 0.2, "touch": "down", "id": 1, "at": [x, y]}
    #[arg(value_name = "TRACE.jsonl")]
    trace: PathBuf,
}

#[derive(Deserialize)]
struct SampleRecord {
    t: f64,
    accel: Option<[f32; 3]>,
    touch: Option<String>,
    /// The touch ID. It is a float, because some writers serialise 1 as 1.0.
    #[serde(default)]
    id: f64,
    at: Option<[f32; 2]>,
}

#[derive(Deserialize)]
#[serde(try_from = "SampleRecord")]
struct Sample {
    time: f64,
    acceleration: Option<[f32; 3]>,
    touch: Option<Touch>,
}

impl TryFrom<SampleRecord> for Sample {
    type Error = String;

    fn try_from(record: SampleRecord) -> Result<Self, String> {
        let touch = record.touch.as_ref().map(|phase_name| {
            let phase = match phase_name.to_lowercase().as_str() {
                "down" => TouchPhase::Down,
                "move" => TouchPhase::Move,
                "up" => TouchPhase::Up,
                "cancel" => TouchPhase::Cancel,
                _ => {
                    return Err(format!(
                        "`touch` is {phase_name:?}, not down, move, up or cancel"
                    ));
                }
            };
            let position = match (record.at, phase) {
                (Some(position), _) => position,
                // The recogniser treats NaN as the touch's last position.
                (None, TouchPhase::Up | TouchPhase::Cancel) => [f32::NAN; 2],
                (None, _) => return Err("missing field `at`".to_owned()),
            };
            Ok(Touch {
                id: record.id.to_bits(),
                phase,
                position,
                time: record.t,
            })
        });
        Ok(Self {
            time: record.t,
            acceleration: record.accel,
            touch: touch.transpose()?,
        })
    }
}

#[derive(Serialize)]
struct InteractionRecord {
    t: f64,
    interaction: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<[f32; 2]>,
}

pub fn run_command(args: Args) -> anyhow::Result<()> {
    if let Some(warning) = replay_trace(&args.trace, &mut io::stdout().lock())?.get_warning() {
        eprintln!("warning: {}: {warning}", args.trace.display());
    }
    Ok(())
}

fn replay_trace(trace: &Path, writer: &mut impl Write) -> anyhow::Result<TraceStatistics> {
    let (mut recognizer, mut statistics) =
        (GestureRecognizer::new(&[]), TraceStatistics::default());
    let mut previous_time = None;
    json_lines::read_records(
        trace,
        |Sample {
             time,
             acceleration,
             touch,
         }| {
            statistics.add_sample(time, acceleration, touch.is_some());
            if let Some(previous_time) = previous_time.replace(time) {
                advance_idle_frames(&mut recognizer, previous_time, time, writer)?;
            }
            write_interaction(
                writer,
                time,
                acceleration.and_then(|sample| recognizer.handle_acceleration(time, sample)),
            )?;
            write_interaction(
                writer,
                time,
                touch.and_then(|touch| recognizer.handle_touch(touch, &[])),
            )?;
            write_interaction(writer, time, recognizer.advance(time))
        },
    )?;
    previous_time.map_or(Ok(()), |last_time| {
        advance_idle_frames(&mut recognizer, last_time, f64::INFINITY, writer)
    })?;
    Ok(statistics)
}

fn advance_idle_frames(
    recognizer: &mut GestureRecognizer,
    start_time: f64,
    end_time: f64,
    writer: &mut impl Write,
) -> anyhow::Result<()> {
    (1..=MAX_IDLE_FRAMES)
        .map(|frame| ((start_time + f64::from(frame) / FRAMES_PER_SECOND) * 1e3).round() / 1e3)
        .take_while(|&time| time < end_time)
        .try_for_each(|time| write_interaction(writer, time, recognizer.advance(time)))
}

fn write_interaction(
    writer: &mut impl Write,
    time: f64,
    interaction: Option<Interaction>,
) -> anyhow::Result<()> {
    let (interaction, position) = match interaction {
        None => return Ok(()),
        Some(Interaction::Tap { position, .. }) => ("tap", Some(position)),
        Some(Interaction::LongPress { position, .. }) => ("long_press", Some(position)),
        Some(Interaction::Throw { position, .. }) => ("throw", Some(position)),
        Some(Interaction::Stroke { .. } | Interaction::PendingStroke { .. }) => ("stroke", None),
        Some(Interaction::ShakeStart) => ("shake_start", None),
        Some(Interaction::ShakeEnd) => ("shake_end", None),
    };
    Ok(writeln!(
        writer,
        "{}",
        serde_json::to_string(&InteractionRecord {
            t: time,
            interaction,
            at: position
        })?
    )?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replay_to_lines(trace: &str) -> anyhow::Result<Vec<String>> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, trace)?;
        let mut writer = Vec::new();
        replay_trace(file.path(), &mut writer)?;
        Ok(String::from_utf8(writer)?
            .lines()
            .map(str::to_owned)
            .collect())
    }

    #[test]
    fn reports_touches_at_recognition_time() {
        let trace = r#"{"t": 0, "touch": "down", "id": 1, "at": [5, 6], "force": 1}
            {"t": 0.1, "touch": "UP", "id": 1.0}
            {"t": 1.001, "touch": "down", "id": 1, "at": [7, 8]}
            {"t": 3, "touch": "up", "id": 1, "at": [7, 8]}
            {"t": 3.5, "gyro": [0, 0, 0]}
            {"t": 4, "touch": "down", "id": 2, "at": [0, 0]}
            {"t": 4.2, "touch": "up", "id": 2, "at": [200, 0]}"#;
        let lines = replay_to_lines(trace).unwrap();
        assert_eq!(lines.len(), 3);
        assert_eq!(lines[0], r#"{"t":0.1,"interaction":"tap","at":[5.0,6.0]}"#);
        assert!(lines[1].starts_with(r#"{"t":1.7"#) && lines[1].contains("long_press"));
        assert_eq!(lines[2], r#"{"t":4.2,"interaction":"stroke"}"#);
    }

    #[test]
    fn ends_shake_at_end_of_trace() {
        let format_sample = |time| {
            format!(
                "{{\"t\": {time}, \"accel\": {:?}}}\n",
                picnic_gestures::simulate_shake(time)
            )
        };
        let trace: String = (0..50)
            .map(|step| format_sample(f64::from(step) / 50.0))
            .collect();
        let lines = replay_to_lines(&trace).unwrap();
        assert!(
            matches!(&lines[..], [start, end] if start.contains("shake_start") && end.contains("shake_end"))
        );
    }

    #[test]
    fn warns_about_wrong_units_and_keys() {
        let get_warning = |key: &str, step: f64, gravity: f32| {
            let format_sample = |index| {
                format!(
                    "{{\"t\": {}, \"{key}\": [0, 0, {gravity}]}}\n",
                    f64::from(index) * step
                )
            };
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, (0..50).map(format_sample).collect::<String>()).unwrap();
            replay_trace(file.path(), &mut Vec::new())
                .unwrap()
                .get_warning()
        };
        assert_eq!(get_warning("accel", 0.1, 9.8), None);
        assert!(
            get_warning("accel", 10.0, 9.8)
                .unwrap()
                .contains("in seconds")
        );
        assert!(get_warning("accel", 0.1, 1.0).unwrap().contains("m/s²"));
        assert!(get_warning("acc", 0.1, 9.8).unwrap().contains("no line"));
    }

    #[test]
    fn reports_invalid_touch_records() {
        let get_error = |trace| format!("{:#}", replay_to_lines(trace).unwrap_err());
        assert!(
            get_error(r#"{"t": 0, "touch": "press"}"#)
                .contains(r#"line 1: `touch` is "press", not down"#)
        );
        assert!(get_error(r#"{"t": 0, "touch": "down"}"#).contains("line 1: missing field `at`"));
    }
}
