//! `picnic translate`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use picnic_assets::AssetSource;
use picnic_compiler::catalogues::{is_built_in_language, list_app_texts};

use crate::loader;
use crate::output;

/// Writes a story's lines as a gettext PO file, merged with the language's existing translations
#[derive(clap::Args)]
#[command(after_help = "Example: picnic translate my-story es --output my-story/languages/es.po")]
pub struct Args {
    /// A built-in name, a story directory or a pack
    story: PathBuf,
    /// The language's code, such as es or pt_BR. The story's own language lists only the built-in texts, to reword them
    #[arg(value_parser = parse_language_code)]
    language: String,
    /// The output file. The story reads languages/LANGUAGE.po [default: standard output]
    #[arg(long, value_name = "PO")]
    output: Option<PathBuf>,
}

fn parse_language_code(text: &str) -> Result<String, String> {
    let is_allowed =
        |character: char| character.is_ascii_alphanumeric() || "_-@".contains(character);
    ((2..=20).contains(&text.len()) && text.chars().all(is_allowed))
        .then(|| text.to_owned())
        .ok_or_else(|| {
            "expected a language code of 2 to 20 characters, such as es or pt_BR".to_owned()
        })
}

pub fn run_command(args: Args) -> Result<()> {
    let assets = loader::open_story(&args.story)?;
    let app_texts = match is_built_in_language(&args.language) {
        true => Vec::new(),
        false => list_app_texts(),
    };
    let po_text = (assets.story).format_po_file_with_app_texts(&args.language, &app_texts);
    let Some(path) = args.output else {
        return Ok(std::io::stdout().write_all(po_text.as_bytes())?);
    };
    // Only the story's own PO file for this language was merged, so no other file may be replaced.
    let name = path.file_name().unwrap_or_default();
    let relative_path = format!("languages/{}", name.display());
    let existing_relative_path = assets
        .source
        .paths()
        .find(|story_path| story_path.eq_ignore_ascii_case(&relative_path));
    let existing_path = assets
        .source
        .root()
        .zip(existing_relative_path)
        .map(|(root, relative_path)| root.join(relative_path));
    let is_merged = existing_path
        .is_some_and(|existing_path| output::is_same_file(&path, &existing_path))
        && path
            .file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case(&args.language))
        && path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("po"));
    anyhow::ensure!(
        is_merged || !path.is_file(),
        "{} may contain unmerged translations; move it into the story's languages directory, or choose another name",
        path.display()
    );
    // A symlink in an untrusted story must not redirect the write.
    let is_symlink_in_story = |candidate: &Path| {
        let parent_directory = Path::new(".")
            .join(candidate)
            .parent()
            .and_then(|parent| parent.canonicalize().ok());
        candidate.is_symlink()
            && parent_directory
                .zip(assets.source.root())
                .is_some_and(|(parent, root)| parent.starts_with(root))
    };
    if let Some(link) = path
        .ancestors()
        .find(|ancestor| is_symlink_in_story(ancestor))
    {
        anyhow::bail!(
            "{} is a symbolic link; expected a regular file or directory",
            link.display()
        );
    }
    (path.parent().map_or(Ok(()), std::fs::create_dir_all))
        .and_then(|()| picnic_assets::atomic_write::replace_file(&path, po_text.as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))?;
    Ok(writeln!(std::io::stdout(), "{}", path.display())?)
}
