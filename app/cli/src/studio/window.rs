//! Opens the studio window and sends it each reloaded story.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use anyhow::Result;
use picnic_assets::{AssetSource, format_error};
use picnic_player::{AppConfig, CameraSource, LoadedStory, StoryUpdate, StudioConfig};

use super::pairing::StudioServer;
use super::storage::DirectoryStorage;
use super::watch;
use crate::loader::{StoryAssets, StorySource};
use crate::play;

#[derive(clap::Args)]
#[group(id = "window")]
pub struct Args {
    /// `simulated`, a webcam's number, or a video file
    #[arg(long, value_name = "simulated|N|VIDEO", default_value = "simulated")]
    camera: PathBuf,
    /// The stage's size in pixels, which is then fitted into the window
    #[arg(long, value_name = "WxH", value_parser = play::parse_size, default_value = "960x540")]
    size: [u32; 2],
    /// The random seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

/// Runs the studio until its window is closed.
pub fn open_window(
    args: Args,
    name: PathBuf,
    assets: StoryAssets,
    server: Arc<StudioServer>,
) -> Result<()> {
    let mut config = AppConfig::new(LoadedStory::from_assets(&assets, assets.load_mat_image()?)?);
    let source: CameraSource = play::parse_camera_source(args.camera);
    (config.camera_source, config.window_size, config.seed) = (source, Some(args.size), args.seed);
    let (sender, reloads) = mpsc::channel();
    let root = assets.source.root().map(Path::to_owned);
    let studio_config = StudioConfig {
        name: assets.source.name().to_owned(),
        storage: (root.clone()).map(|root| Box::new(DirectoryStorage::new(root)) as _),
        files: assets.source.read_story_files()?,
        updates: reloads,
        pairing: Some(server.clone()),
    };
    let watcher_server = server.clone();
    watch::spawn_watcher(name, &assets, move |assets| {
        watcher_server.publish_story(&assets);
        let files = root.as_deref().and_then(|directory| {
            StorySource::from_directory(directory)
                .ok()?
                .read_story_files()
                .ok()
        });
        let loaded_story =
            assets.and_then(|assets| LoadedStory::from_assets(&assets, assets.load_mat_image()?));
        let loaded_story = loaded_story.map_err(|error| format_error(&error));
        match &loaded_story {
            Ok(_) => play::print_transcript_line("        -- The story is reloaded"),
            Err(message) => eprintln!("{message}"),
        }
        sender
            .send(StoryUpdate {
                files,
                loaded_story,
            })
            .is_ok()
    })?;
    server.listen_if_requested()?;
    picnic_player::run_studio(config, studio_config, play::print_transcript_line)
}
