//! `picnic strokes`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use picnic_gestures::{DrawingRecognizer, Shape};
use serde::Deserialize;
use serde_json::json;

use crate::json_lines;

/// Upper bound on the template file's records. A story has a few dozen.
const MAX_TEMPLATES: usize = 10_000;

/// Prints the name of the shape that each stroke matches, or null if none does
#[derive(clap::Args)]
#[command(after_help = "Example: picnic strokes --templates shapes.jsonl strokes.jsonl")]
pub struct Args {
    /// Examples of the shapes, one a line: {"name": "star", "points": [[x, y], ...]}
    #[arg(long, value_name = "TEMPLATES.jsonl")]
    templates: PathBuf,
    /// The strokes, one a line: {"points": [[x, y], ...]}, or {"strokes": [POINTS, ...]} for a drawing of several
    #[arg(value_name = "STROKES.jsonl")]
    strokes: PathBuf,
}

#[derive(Deserialize)]
struct TemplateRecord {
    name: String,
    points: TemplatePoints,
}

/// A polyline with at least two distinct points.
#[derive(Deserialize)]
#[serde(try_from = "Vec<[f32; 2]>")]
struct TemplatePoints(Vec<[f32; 2]>);

impl TryFrom<Vec<[f32; 2]>> for TemplatePoints {
    type Error = &'static str;

    fn try_from(points: Vec<[f32; 2]>) -> Result<Self, Self::Error> {
        if points.windows(2).any(|segment| segment[0] != segment[1]) {
            Ok(Self(points))
        } else {
            Err("a template needs at least two different points")
        }
    }
}

#[derive(Deserialize)]
struct DrawingRecord {
    points: Option<Vec<[f32; 2]>>,
    /// Parsed only if `points` is absent, because unknown keys beside `points` are ignored.
    strokes: Option<serde_json::Value>,
}

/// The strokes of one drawing.
#[derive(Deserialize)]
#[serde(try_from = "DrawingRecord")]
struct Drawing(Vec<Vec<[f32; 2]>>);

impl TryFrom<DrawingRecord> for Drawing {
    type Error = String;

    fn try_from(record: DrawingRecord) -> Result<Self, String> {
        let strokes: Vec<_> = match (record.points, record.strokes) {
            (Some(points), _) => vec![points],
            (None, Some(strokes)) => serde_json::from_value(strokes)
                .map_err(|error| format!("`strokes` is not a list of point lists: {error}"))?,
            (None, None) => return Err("missing field `points` or `strokes`".to_owned()),
        };
        if strokes.len() > DrawingRecognizer::MAX_STROKES {
            return Err(format!(
                "a drawing may have at most {} strokes; found {}",
                DrawingRecognizer::MAX_STROKES,
                strokes.len()
            ));
        }
        Ok(Self(strokes))
    }
}

pub fn run_command(args: Args) -> anyhow::Result<()> {
    classify_strokes(&args, &mut io::stdout().lock())
}

fn classify_strokes(args: &Args, writer: &mut impl Write) -> anyhow::Result<()> {
    let recogniser = DrawingRecognizer::new(&read_shapes(&args.templates)?);
    json_lines::read_records(&args.strokes, |Drawing(strokes)| {
        Ok(writeln!(
            writer,
            "{}",
            json!({ "name": recogniser.recognize_drawing(&strokes) })
        )?)
    })
}

fn read_shapes(path: &Path) -> anyhow::Result<Vec<Shape>> {
    let mut shapes = Vec::new();
    json_lines::read_records(path, |TemplateRecord { name, points }| {
        ensure!(
            shapes.len() < MAX_TEMPLATES,
            "{} has more than {MAX_TEMPLATES} templates",
            path.display()
        );
        shapes.push(Shape {
            name,
            examples: vec![points.0],
        });
        Ok(())
    })?;
    ensure!(!shapes.is_empty(), "{} has no templates", path.display());
    Ok(shapes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classify_to_string(templates: &str, strokes: &str) -> anyhow::Result<String> {
        let directory = tempfile::tempdir()?;
        let args = Args {
            templates: directory.path().join("t.jsonl"),
            strokes: directory.path().join("s.jsonl"),
        };
        std::fs::write(&args.templates, templates)?;
        std::fs::write(&args.strokes, strokes)?;
        let mut writer = Vec::new();
        classify_strokes(&args, &mut writer)?;
        Ok(String::from_utf8(writer)?)
    }

    #[test]
    fn prints_result_for_every_stroke() {
        let templates = r#"{"name": "the \"v\"", "points": [[0, 0], [1, 2], [2, 0]], "by": "me"}"#;
        let strokes = r#"{"points": [[200, 5], [100, 190], [0, 0]]}
            {"points": [[0, 0], [90, 0]]}
            {"points": []}"#;
        assert_eq!(
            classify_to_string(templates, strokes).unwrap(),
            "{\"name\":\"the \\\"v\\\"\"}\n{\"name\":null}\n{\"name\":null}\n"
        );
    }

    #[test]
    fn reads_drawings_of_several_strokes() {
        let templates = r#"{"name": "v", "points": [[0, 0], [1, 2], [2, 0]]}"#;
        let drawings = r#"{"strokes": [[[20, 0], [10, 20]], [[0, 0], [10, 20]]]}
            {"strokes": [[[0, 0], [0, 20]], [[20, 0], [20, 20]]]}
            {"points": [[0, 0], [1, 2], [2, 0]], "strokes": 1}"#;
        assert_eq!(
            classify_to_string(templates, drawings).unwrap(),
            "{\"name\":\"v\"}\n{\"name\":null}\n{\"name\":\"v\"}\n"
        );
        let too_many = json!({ "strokes": vec![[[0, 0]]; 17] }).to_string();
        for (line, expected) in [
            (
                too_many.as_str(),
                "line 1: a drawing may have at most 16 strokes; found 17",
            ),
            (
                r#"{"strokes": 1}"#,
                "line 1: `strokes` is not a list of point lists",
            ),
            ("{}", "line 1: missing field `points` or `strokes`"),
        ] {
            let message = format!("{:#}", classify_to_string(templates, line).unwrap_err());
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn rejects_empty_and_degenerate_templates() {
        let get_error = |templates| format!("{:#}", classify_to_string(templates, "").unwrap_err());
        assert!(get_error("\n").ends_with("t.jsonl has no templates"));
        let message = get_error(r#"{"name": "dot", "points": [[1, 1], [1, 1]]}"#);
        assert!(
            message.contains("t.jsonl, line 1: a template needs at least two different points"),
            "{message}"
        );
    }
}
