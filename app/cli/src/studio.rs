//! `picnic studio`.

mod pairing;
#[cfg(feature = "player")]
mod storage;
mod watch;
#[cfg(feature = "player")]
mod window;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use pairing::StudioServer;
use picnic_assets::format_error;

use crate::loader::{self, StoryAssets, has_story_manifest, list_built_in_stories};

/// Plays a story beside its live tree, a timeline and its editors, and reloads it when it is saved
#[derive(clap::Args)]
#[command(after_help = "Example: picnic studio my-story")]
pub struct Args {
    /// A story directory. A built-in name or a pack opens read-only [default: the story in this
    /// directory, or else the first built-in one]
    story: Option<PathBuf>,
    #[cfg(feature = "player")]
    #[command(flatten)]
    window: window::Args,
    #[command(flatten)]
    pairing: pairing::Args,
}

pub fn run_command(args: Args) -> Result<()> {
    let current_story = has_story_manifest(Path::new(".")).then(|| ".".into());
    let name = (args
        .story
        .or(current_story)
        .or(list_built_in_stories().next()))
    .unwrap_or_default();
    let assets = loader::open_story(&name)?;
    let is_pairing = args.pairing.is_requested();
    let server = Arc::new(StudioServer::new(args.pairing, &assets)?);
    #[cfg(feature = "player")]
    if picnic_player::has_display() {
        return window::open_window(args.window, name, assets, server);
    }
    anyhow::ensure!(
        is_pairing,
        "there is no display for the studio's window; with --pair it serves a phone without one"
    );
    serve_without_window(name, &assets, server)
}

fn serve_without_window(
    name: PathBuf,
    assets: &StoryAssets,
    server: Arc<StudioServer>,
) -> Result<()> {
    let watcher_server = server.clone();
    watch::spawn_watcher(name, assets, move |assets| {
        watcher_server.publish_story(&assets);
        let message = assets.map_or_else(
            |error| format_error(&error),
            |_| "The story is reloaded.".into(),
        );
        pairing::print_status(&message);
        true
    })?;
    server.listen_if_requested()?;
    pairing::print_status("The phone's transcript follows, until Ctrl-C.");
    loop {
        std::thread::park();
    }
}
