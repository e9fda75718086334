//! `picnic model`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use picnic_compiler::compile_builtin_cast;
use picnic_gltf::{MAX_BYTES, Model};
use picnic_story::Activity;
use serde::Serialize;

use crate::input;

/// Lists a model's clips, nodes and size
#[derive(clap::Args)]
#[command(after_help = "Example: picnic model knight.glb")]
pub struct Args {
    /// A .glb or .gltf
    file: PathBuf,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    /// The triangles that are drawn.
    triangles: usize,
    /// The width, height and length, as multiples of the height.
    size: [f32; 3],
    /// The direction of the model's front in its file.
    faces: &'static str,
    long_bodied: bool,
    clips: Vec<ClipReport<'a>>,
    nodes: Vec<NodeReport<'a>>,
}

#[derive(Serialize)]
struct ClipReport<'a> {
    name: &'a str,
    seconds: f32,
    /// The activities, built-in gestures and built-in moods that play the clip.
    used_for: Vec<String>,
    /// The distance per cycle of a gait, in heights.
    stride: Option<f32>,
}

#[derive(Serialize)]
struct NodeReport<'a> {
    name: &'a str,
    triangles: usize,
    hidden: bool,
}

pub fn run_command(args: Args) -> Result<()> {
    let model = read_model(&args.file)?;
    let report = build_report(&model)?;
    let mut stdout = std::io::stdout().lock();
    if args.json {
        writeln!(stdout, "{}", serde_json::to_string(&report)?)?;
    } else {
        write_report(&mut stdout, &report)?;
    }
    Ok(())
}

/// Reads the model as if the root of its file system were a story's directory, so that it can
/// refer to a texture in a sibling directory.
fn read_model(path: &Path) -> Result<Model> {
    let bytes = input::read_file(path, MAX_BYTES)?;
    let absolute_path = std::path::absolute(path)?;
    let root = absolute_path.ancestors().last().unwrap_or(&absolute_path);
    let components = absolute_path.strip_prefix(root)?.iter();
    let relative_path = Vec::from_iter(components.map(|name| name.to_string_lossy())).join("/");
    let read_external =
        |external_path: &str| input::read_file(&root.join(external_path), MAX_BYTES);
    Model::read(&relative_path, &bytes, read_external).with_context(|| path.display().to_string())
}

fn build_report(model: &Model) -> Result<Report<'_>> {
    let round = |number: f32| (number * 100.0).round() / 100.0;
    let mut clips = Vec::from_iter((model.iter_clips().enumerate()).map(
        |(index, (name, seconds))| ClipReport {
            name,
            seconds: round(seconds),
            used_for: Vec::new(),
            stride: model.get_stride(index).map(round),
        },
    ));
    let cast = compile_builtin_cast()?;
    let activities = Activity::ALL.map(|activity| (activity.name(), model.get_clip(activity)));
    let names = cast.gestures.names().chain(cast.moods.names());
    for (name, clip) in
        (activities.into_iter()).chain(names.map(|name| (name, model.find_clip(name))))
    {
        if let Some(clip) = clip {
            clips[clip].used_for.push(name.to_owned());
        }
    }
    let nodes = model.mesh_nodes().iter().map(|node| NodeReport {
        name: &node.name,
        triangles: node.triangle_count,
        hidden: node.is_hidden,
    });
    let quarter_turns = (model.front_degrees() / 90.0).round().rem_euclid(4.0);
    Ok(Report {
        triangles: (model.surfaces().iter())
            .map(|surface| surface.indices.len() / 3)
            .sum(),
        size: model.size().map(round),
        faces: ["front", "right", "back", "left"][quarter_turns as usize],
        long_bodied: model.is_long_bodied(),
        clips,
        nodes: nodes.collect(),
    })
}

/// Returns `name` without the control characters that a terminal would execute.
fn format_name(name: &str) -> String {
    match name {
        "" => "(unnamed)".to_owned(),
        _ => name.replace(char::is_control, "\u{fffd}"),
    }
}

fn write_report(output: &mut impl Write, report: &Report) -> std::io::Result<()> {
    let [width, _, length] = report.size;
    writeln!(output, "Triangles: {}", report.triangles)?;
    writeln!(
        output,
        "Size:      {width} wide and {length} long, for a height of 1"
    )?;
    let body = if report.long_bodied {
        "long, as on four legs"
    } else {
        "upright"
    };
    writeln!(output, "Body:      {body}")?;
    writeln!(output, "Faces:     {}", report.faces)?;

    let names = (report.clips.iter().map(|clip| clip.name))
        .chain(report.nodes.iter().map(|node| node.name));
    let name_lengths = names.map(|name| format_name(name).chars().count());
    let name_width = name_lengths.max().unwrap_or_default().min(60);
    writeln!(output, "\nClips: {}", report.clips.len())?;
    for clip in &report.clips {
        let (name, uses) = (format_name(clip.name), clip.used_for.join(", "));
        let row = format!("  {name:name_width$}  {:5.2} s  {uses}", clip.seconds);
        writeln!(output, "{}", row.trim_end())?;
    }
    writeln!(
        output,
        "\nNodes that a story can hide or show: {}",
        report.nodes.len()
    )?;
    for node in &report.nodes {
        let note = if node.hidden {
            "  hidden unless shown"
        } else {
            ""
        };
        let name = format_name(node.name);
        writeln!(
            output,
            "  {name:name_width$}  {:5} triangles{note}",
            node.triangles
        )?;
    }
    Ok(())
}
