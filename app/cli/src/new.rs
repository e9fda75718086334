//! `picnic new`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use picnic_assets::AssetSource;

use crate::loader::{self, StorySource};

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/app/cli/template");

/// Starts a small story that already plays and passes `picnic check`
#[derive(clap::Args)]
#[command(after_help = "Example: picnic new my-story")]
pub struct Args {
    /// The directory to create. The story's title is derived from its name
    #[arg(value_name = "NAME")]
    directory: PathBuf,
    /// Copy this story instead of the template: a built-in name, a directory or a pack
    #[arg(long, value_name = "STORY")]
    from: Option<PathBuf>,
}

pub fn run_command(args: Args) -> Result<()> {
    let (directory, display_path) = (&args.directory, args.directory.display());
    let is_available = directory
        .read_dir()
        .map_or(!directory.exists(), |mut entries| entries.next().is_none());
    ensure!(
        is_available,
        "{display_path} already exists and is not an empty directory; choose another name"
    );
    let files = match &args.from {
        Some(story) => read_all_files(&loader::open_story(story)?.source)?,
        None => render_template(&derive_title(&std::path::absolute(directory)?))?,
    };
    for (path, bytes) in files {
        let path = directory.join(path);
        (path.parent().map_or(Ok(()), std::fs::create_dir_all))
            .and_then(|()| picnic_assets::atomic_write::create_file(&path, &bytes))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    writeln!(std::io::stdout(), "{display_path}")?;
    eprintln!(
        "Now try: picnic studio {}",
        crate::shell::quote_path(directory)
    );
    Ok(())
}

fn read_all_files(source: &StorySource) -> Result<Vec<(String, Vec<u8>)>> {
    let read_file = |path: &str| {
        Ok((
            path.to_owned(),
            source.read(path, picnic_assets::MAX_IMAGE_BYTES)?,
        ))
    };
    source.paths().map(read_file).collect()
}

fn render_template(title: &str) -> Result<Vec<(String, Vec<u8>)>> {
    let substitute_title = |(path, bytes)| {
        Ok((
            path,
            String::from_utf8(bytes)?.replace("TITLE", title).into(),
        ))
    };
    read_all_files(&StorySource::from_embedded(&TEMPLATE))?
        .into_iter()
        .map(substitute_title)
        .collect()
}

/// Converts the directory's name to title case: `the-lost-sock` becomes "The Lost Sock".
fn derive_title(directory: &Path) -> String {
    let name = directory.file_name().unwrap_or_default().to_string_lossy();
    let capitalize = |word: &str| {
        let mut characters = word.chars();
        let first_letter = characters.next()?.to_uppercase();
        Some(first_letter.chain(characters).collect::<String>())
    };
    let words = name.split(|character: char| {
        character.is_whitespace() || character.is_control() || "-_".contains(character)
    });
    let title = words.filter_map(capitalize).collect::<Vec<_>>().join(" ");
    if title.is_empty() {
        "My Story".to_owned()
    } else {
        title
    }
}
