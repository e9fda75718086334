//! `picnic voice`: synthesises the lines that have no recording.

mod actors;
#[cfg(test)]
mod cast_tests;
mod kokoro;
mod list;
mod mastering;
mod plan;
mod request;
mod synthesis;
#[cfg(test)]
mod tests;
mod text_normalization;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use kokoro::Kokoro;
use picnic_assets::AssetSource;
use picnic_story::Id;
use picnic_story::model::{SpeechLanguage, Translation};
use plan::RecordingPlan;

use crate::language::resolve_language;
use crate::loader::{self, StoryAssets};
use crate::recording_messages::warn_of_reworded_recordings;

/// Synthesises the lines that have no recording, with a text-to-speech engine that it installs
/// itself.
///
/// Only new and changed lines are recorded, into voices/made in the story directory. A person's
/// recording is never overwritten or deleted.
#[derive(clap::Args)]
#[command(after_help = "Example: picnic voice my-story")]
pub struct Args {
    /// A story directory
    story: PathBuf,
    /// Record nothing, and print every line as CSV, with the file name for a voice actor to use
    #[arg(long)]
    list: bool,
    /// Synthesise or list the lines of this translation, instead of the story's own
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Synthesise a language other than English or Spanish, although it is pronounced as English
    #[arg(long, conflicts_with = "list")]
    english_actors: bool,
}

pub fn run_command(args: Args) -> Result<()> {
    if args.list {
        let assets = loader::open_story(&args.story)?;
        let plan = build_plan(&assets, find_translation(&assets, &args)?)?;
        return Ok(list::write_csv(&plan, &mut io::stdout().lock())?);
    }
    let cache_directory =
        dirs::cache_dir().context("cannot locate the user's cache directory; set HOME")?;
    let cache_directory = cache_directory.join("picnic/voice");
    let _lock = acquire_lock(&cache_directory)
        .with_context(|| format!("cannot write in {}", cache_directory.display()))?;
    let assets = loader::open_story(&args.story)?;
    let root = assets.source.root().with_context(|| {
        let name = args.story.display();
        format!("{name} is built in or packed, so it is read-only; expected a story directory")
    })?;
    let language = find_translation(&assets, &args)?;
    let code = assets.story.get_language_code(language);
    ensure!(
        SpeechLanguage::from_code(code).is_some() || args.english_actors,
        "cannot synthesise {} in the language `{code}`: the actors speak only English and Spanish; \
         record the lines that `picnic voice --list` prints, or pass --english-actors",
        assets.source.name()
    );
    let plan = build_plan(&assets, language)?;
    let summary = synthesis::execute_plan(plan, root, &mut Kokoro::new(cache_directory))?;
    println!("{summary}");
    Ok(())
}

fn build_plan(assets: &StoryAssets, language: Option<Id<Translation>>) -> Result<RecordingPlan> {
    let plan = RecordingPlan::new(assets, language)?;
    for warning in &plan.warnings {
        eprintln!("warning: {}/{warning}", assets.source.name());
    }
    warn_of_reworded_recordings(assets);
    Ok(plan)
}

/// Returns the translation that `--language` names, or `None` for the story's own language.
fn find_translation(assets: &StoryAssets, args: &Args) -> Result<Option<Id<Translation>>> {
    let Some(code) = &args.language else {
        return Ok(None);
    };
    let story = &assets.story;
    let known_languages: Vec<_> = story.iter_caption_languages().collect();
    let code = resolve_language(code, &known_languages)?;
    Ok(story.find_voice_language(code).flatten())
}

/// Takes an exclusive file lock. Concurrent runs would corrupt the installation or lose index rows.
fn acquire_lock(cache_directory: &Path) -> io::Result<File> {
    fs::create_dir_all(cache_directory)?;
    let lock_file = File::create(cache_directory.join("lock"))?;
    if lock_file.try_lock().is_err() {
        eprintln!("Waiting for another `picnic voice` to finish");
        lock_file.lock()?;
    }
    Ok(lock_file)
}
