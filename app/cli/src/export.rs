//! `picnic export`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use picnic_analysis::export;

use crate::loader;
use crate::output::{self, OutputKind};

/// Writes a story's graph as SVG, and its compiled form as JSON
#[derive(clap::Args)]
#[command(after_help = "Example: picnic export stuck-kite --svg kite.svg")]
#[command(group = clap::ArgGroup::new("form").args(["svg", "json"]).required(true).multiple(true))]
pub struct Args {
    /// A built-in name, a story directory or a pack
    story: PathBuf,
    /// Write the graph here. With no FILE, print it
    #[arg(long, value_name = "FILE")]
    svg: Option<Option<PathBuf>>,
    /// Write the compiled story here. With no FILE, print it
    #[arg(long, value_name = "FILE")]
    json: Option<Option<PathBuf>>,
}

pub fn run_command(args: Args) -> Result<()> {
    let story = loader::open_story(&args.story)?.story;
    let svg = args
        .svg
        .map(|path| (path, export::export_svg(&story), OutputKind::Graph));
    let json = args
        .json
        .map(|path| (path, export::export_json(&story), OutputKind::CompiledStory));
    for (path, text, kind) in svg.into_iter().chain(json) {
        let Some(path) = path else {
            std::io::stdout().write_all(text.as_bytes())?;
            continue;
        };
        output::write_output(&path, kind, text.as_bytes())?;
        writeln!(std::io::stdout(), "{}", path.display())?;
    }
    Ok(())
}
