//! `picnic tiles`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use picnic_compiler::{MAX_FILE_BYTES, compile_library};
use picnic_story::{DealOptions, Library, TileFaces};

use crate::{input, loader};

/// Deals a hand of dominoes, proves that no child can get stuck with it, and prints every way
/// through it
#[derive(clap::Args)]
#[command(after_help = "Example: picnic tiles dominoes --game rewrite --theme wind --choices")]
pub struct Args {
    /// A built-in name, a story directory, a pack, or a file of annotated scenes
    library: PathBuf,
    /// How tiles match
    #[arg(long, value_enum, ignore_case = true, default_value_t = Game::Implicit)]
    game: Game,
    /// What the tiles depict, if not what the story starts with
    #[arg(long, value_enum, ignore_case = true)]
    faces: Option<Faces>,
    /// Use only scenes on this theme, and those that have none
    #[arg(long)]
    theme: Option<String>,
    /// The number of tiles
    #[arg(long, value_name = "N", default_value_t = 6)]
    count: usize,
    /// Require at least two ways through the hand
    #[arg(long)]
    choices: bool,
    /// The random seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Game {
    /// Who ends one scene, and who starts the next
    Explicit,
    /// Everyone in one scene, and everyone in the next
    Implicit,
    /// Who leaves, and who arrives
    Rewrite,
}

#[derive(Clone, Copy, ValueEnum)]
enum Faces {
    Characters,
    Props,
}

pub fn run_command(args: Args) -> Result<()> {
    let path = &args.library;
    if is_scene_library_file(path) {
        let bytes = input::read_file(path, MAX_FILE_BYTES)?;
        print_deal(
            &compile_library(&path.display().to_string(), &bytes)?,
            TileFaces::Characters,
            &args,
        )
    } else {
        let story = loader::open_story(path)?.story;
        let default_faces = story.dominoes.settings.faces.get_initial_value();
        print_deal(story.library(), default_faces, &args)
    }
}

fn is_scene_library_file(path: &Path) -> bool {
    let is_manifest = (path.file_name()).is_some_and(|file_name| {
        picnic_compiler::MAIN_FILE_NAMES
            .iter()
            .any(|name| file_name.eq_ignore_ascii_case(name))
    });
    let is_whole_story = is_manifest || picnic_assets::pack::is_pack(path);
    !is_whole_story && (path.is_file() || path.extension().is_some() && !path.is_dir())
}

fn print_deal(library: &Library, default_faces: TileFaces, args: &Args) -> Result<()> {
    let name = args.library.display();
    ensure!(
        library.scene_names().next().is_some(),
        "{name} has no scenes for dominoes"
    );
    let game = match args.game {
        Game::Explicit => picnic_story::MatchRule::Explicit,
        Game::Implicit => picnic_story::MatchRule::Implicit,
        Game::Rewrite => picnic_story::MatchRule::Rewrite,
    };
    let mut request = DealOptions::new(game, args.count);
    request.faces = match args.faces {
        Some(Faces::Characters) => TileFaces::Characters,
        Some(Faces::Props) => TileFaces::Props,
        None => default_faces,
    };
    (request.theme, request.has_choices) = (args.theme.clone(), args.choices);
    let deal = library
        .deal_hand(&request, args.seed)
        .with_context(|| name.to_string())?;
    let text = match args.json {
        true => deal.to_json(library) + "\n",
        false => deal.format_outline(library),
    };
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}
