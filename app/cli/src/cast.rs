//! `picnic cast`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use picnic_compiler::compile_builtin_cast;
use picnic_gltf::Models;
use picnic_player::{ContactSheet, ContactSheetRenderer};

use crate::{loader, output};

/// Draws every character in every mood and gesture, and every prop
#[derive(clap::Args)]
#[command(after_help = "Example: picnic cast bears --output sheets")]
pub struct Args {
    /// A built-in name, a story directory or a pack [default: the built-in cast]
    story: Option<PathBuf>,
    /// The output directory
    #[arg(long, short, value_name = "DIR", default_value = "picnic-cast")]
    output: PathBuf,
    /// Draw only the moods, shuffled and numbered, and print the key
    #[arg(long)]
    unlabelled: bool,
    /// The seed of the shuffle [default: new]
    #[arg(long, value_name = "N", requires = "unlabelled")]
    seed: Option<u64>,
}

pub fn run_command(args: Args) -> Result<()> {
    let (story, models) = match &args.story {
        Some(name) => loader::open_story(name).map(|assets| (assets.story, assets.models))?,
        None => (Arc::new(compile_builtin_cast()?), Models::default()),
    };
    let (sheets, answer_key) = if args.unlabelled {
        ContactSheet::create_unlabelled(&story, args.seed.unwrap_or_else(|| fastrand::u64(..)))
    } else {
        (ContactSheet::create_all(&story), Vec::new())
    };
    ensure!(
        !sheets.is_empty(),
        "the story has no characters or props to draw"
    );
    std::fs::create_dir_all(&args.output)
        .with_context(|| format!("cannot create the directory {}", args.output.display()))?;
    let (mut renderer, mut stdout) = (
        ContactSheetRenderer::new()?.with_models(models),
        std::io::stdout(),
    );
    for sheet in &sheets {
        let path = args.output.join(format!("{}.png", sheet.name));
        output::write_image(&path, &renderer.render_sheet(sheet)?)?;
        writeln!(stdout, "{}", path.display())?;
    }
    for (label, number) in answer_key.iter().zip(1..) {
        writeln!(stdout, "{number:>3} {label}")?;
    }
    Ok(())
}
