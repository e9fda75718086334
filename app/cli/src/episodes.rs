//! `picnic episodes`.

use std::io::Write;

use anyhow::{Context, Result};
use picnic_player::EpisodeLibrary;
use picnic_story::Episode;

use crate::{input, loader};

/// Lists the episodes that children have directed, the newest first
#[derive(clap::Args)]
#[command(
    after_help = "Example: picnic episodes\nTo export the first: picnic play --episode 1 --record show.mp4"
)]
pub struct Args {}

pub fn run_command(_: Args) -> Result<()> {
    let episodes = load_episodes()?;
    if episodes.episodes().is_empty() {
        eprintln!("There are no episodes yet. A game of dominoes makes one.");
    }
    let mut stdout = std::io::stdout().lock();
    for (episode, number) in episodes.episodes().iter().zip(1..) {
        writeln!(stdout, "{number:>2}  {}", format_episode(episode))?;
    }
    Ok(())
}

/// Loads the episode with the 1-based `number` that `picnic episodes` prints.
pub fn load_episode(number: usize) -> Result<Episode> {
    let episodes = load_episodes()?;
    let episode = (number.checked_sub(1)).and_then(|index| episodes.episodes().get(index));
    episode.cloned().with_context(|| {
        let episode_count = episodes.episodes().len();
        format!(
            "there is no episode {number}; `picnic episodes` lists the {episode_count} on the shelf"
        )
    })
}

fn load_episodes() -> Result<EpisodeLibrary> {
    let file =
        loader::get_config_directory().map(|directory| directory.join(EpisodeLibrary::FILE_NAME));
    let Some(file) = file.filter(|path| path.exists()) else {
        return Ok(EpisodeLibrary::default());
    };
    let bytes = input::read_file(&file, EpisodeLibrary::MAX_BYTES)?;
    EpisodeLibrary::from_bytes(&bytes).with_context(|| format!("{} cannot be read", file.display()))
}

fn format_episode(episode: &Episode) -> String {
    let (title, story) = (episode.title(), episode.story_title());
    let mut text = match episode.scene_names().count() {
        1 => format!("{title} ({story}), 1 scene"),
        scene_count => format!("{title} ({story}), {scene_count} scenes"),
    };
    text.extend((episode.director.as_ref()).map(|name| format!(", directed by {name}")));
    text.extend((episode.signature()).map(|signature| format!(", signed {signature}")));
    // A terminal would interpret control characters from the file.
    text.replace(char::is_control, " ")
}
