//! Polls a story's directory and its imports for changes.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use picnic_assets::AssetSource;

use crate::loader::{self, StoryAssets, StorySource};

/// Polling works on every file system and with every editor's way of saving, and is cheap for a
/// story's few files.
const POLL_INTERVAL: Duration = Duration::from_millis(120);

type DirectorySnapshot = Vec<(String, Option<(u64, SystemTime)>)>;

/// Reloads the story at `name` after each change, until `on_reload` returns false. Does nothing if
/// `assets` is built in or packed.
pub fn spawn_watcher(
    name: PathBuf,
    assets: &StoryAssets,
    mut on_reload: impl FnMut(Result<StoryAssets>) -> bool + Send + 'static,
) -> Result<()> {
    let mut roots = assets.source.list_roots();
    if roots.is_empty() {
        return Ok(());
    }
    let take_snapshots =
        |roots: &[PathBuf]| -> Vec<_> { roots.iter().map(|root| take_snapshot(root)).collect() };
    let mut loaded_snapshot = take_snapshots(&roots);
    let poll_loop = move || {
        let mut previous_snapshot = loaded_snapshot.clone();
        loop {
            std::thread::sleep(POLL_INTERVAL);
            let snapshot = take_snapshots(&roots);
            // Debounce: an editor may still be writing, so two consecutive snapshots must match.
            if snapshot == previous_snapshot && snapshot != loaded_snapshot {
                loaded_snapshot.clone_from(&snapshot);
                let source = loader::open_source(&name);
                // The edit may have added or removed an import.
                if let Some(new_roots) = source
                    .as_ref()
                    .ok()
                    .map(StorySource::list_roots)
                    .filter(|new_roots| *new_roots != roots)
                {
                    loaded_snapshot = take_snapshots(&new_roots);
                    roots = new_roots;
                }
                if !on_reload(source.and_then(StoryAssets::open)) {
                    return;
                }
            }
            previous_snapshot = snapshot;
        }
    };
    let thread = std::thread::Builder::new().name("watcher".into());
    thread
        .spawn(poll_loop)
        .context("cannot spawn the file watcher thread")?;
    Ok(())
}

fn take_snapshot(root: &Path) -> DirectorySnapshot {
    let Ok(source) = StorySource::from_directory(root) else {
        return DirectorySnapshot::new();
    };
    let get_size_and_mtime = |path: &str| {
        let metadata = root.join(path).metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    };
    source
        .paths()
        .map(|path| (path.to_owned(), get_size_and_mtime(path)))
        .collect()
}
