//! Synchronises the episodes with the store.

use bevy::prelude::*;

use super::StorageProvider;
use super::storage::Storage;
use super::stored_file::StoredFile;
use crate::schedule::EraseEpisodes;
use crate::session::EpisodeLibrary;

pub(super) struct EpisodesFile {
    file: StoredFile,
    is_erasure_pending: bool,
}

impl Default for EpisodesFile {
    fn default() -> Self {
        Self {
            file: StoredFile::new(EpisodeLibrary::FILE_NAME),
            is_erasure_pending: false,
        }
    }
}

pub(super) fn sync_episodes<K: StorageProvider>(
    mut episodes: ResMut<EpisodeLibrary>,
    mut erase_requests: MessageReader<EraseEpisodes>,
    mut episodes_file: Local<EpisodesFile>,
    mut storage: Storage<K>,
) {
    episodes_file.is_erasure_pending |= erase_requests.read().last().is_some();
    let is_modified = episodes_file.is_erasure_pending || episodes.has_unsaved();
    if !storage.is_due(is_modified) {
        return;
    }
    _ = storage.with_store(|access| {
        let _lock = is_modified.then(|| access.store.lock()).transpose()?;
        if episodes_file.is_erasure_pending {
            episodes_file.file.remove(access)?;
            episodes_file.is_erasure_pending = false;
        }
        if let Some(latest) = (episodes_file
            .file
            .read_changes(access, EpisodeLibrary::from_bytes)?)
        .into_value()
        {
            episodes.merge(latest);
        }
        if episodes.has_unsaved() {
            episodes_file.file.write(access, episodes.to_ron()?)?;
            episodes.mark_saved();
        }
        Ok(())
    });
}
