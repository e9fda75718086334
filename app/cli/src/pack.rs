//! `picnic pack`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use picnic_assets::AssetSource;
use picnic_assets::pack::{EXTENSION, MediaConverter, collect_files, is_pack, write_pack};

use crate::loader;
use crate::output::{self, OutputKind};
use crate::recording_messages::{remove_control_characters, warn_of_reworded_recordings};

/// Packs a story into one file that any Picnic opens
#[derive(clap::Args)]
#[command(after_help = "Example: picnic pack my-story --output gift.picnic")]
pub struct Args {
    /// A built-in name, a story directory, or a zip of one
    story: PathBuf,
    /// The output file [default: the story's name with .picnic, in this directory]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run_command(args: Args) -> Result<()> {
    // Load the story and decode its images first, so that an unusable pack is never written.
    let assets = loader::open_story(&args.story)?;
    assets.load_mat_image()?;
    assets.load_card_images()?;
    let story_source = &assets.source;
    let output = args.output.unwrap_or_else(|| {
        let source_path = story_source
            .root()
            .unwrap_or(Path::new(story_source.name()));
        let name = if is_pack(source_path) {
            source_path.file_stem()
        } else {
            source_path.file_name()
        };
        Path::new(name.unwrap_or("story".as_ref())).with_added_extension(EXTENSION)
    });
    let display_path = output.display();
    ensure!(
        is_pack(&output),
        "{display_path} has the wrong extension; expected .{EXTENSION}"
    );
    ensure!(
        !output::is_same_file(&args.story, &output),
        "{display_path} is both the input and the output; choose another --output"
    );
    let contents = collect_files(&assets, &mut MediaConverter::default())?;
    let pack = write_pack(&contents.files);
    let pack = pack.with_context(|| format!("{} cannot be packed", story_source.name()))?;
    output::write_output(&output, OutputKind::Pack, &pack)?;
    warn_of_reworded_recordings(&assets);
    for path in story_source
        .paths()
        .filter(|path| !contents.packed_paths.contains_key(*path))
    {
        let path = remove_control_characters(path);
        writeln!(
            std::io::stderr(),
            "Left out, because the story does not use it: {path}"
        )?;
    }
    Ok(writeln!(std::io::stdout(), "{display_path}")?)
}
